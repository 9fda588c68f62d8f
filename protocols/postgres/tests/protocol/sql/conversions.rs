//! Other libraries' types take a value exactly or not at all.

use std::net::IpAddr;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::*;

fn read<T: for<'de> DecodeValue<'de, Text>>(text: &str) -> Result<T, protoenc::DecodeError> {
    T::decode_value(text.as_bytes())
}

#[track_caller]
fn assert_unread<T: for<'de> DecodeValue<'de, Text> + Debug>(text: &str, message: &str) {
    let error = read::<T>(text).unwrap_err().to_string();
    assert!(error.contains(message), "{error}");
}

#[track_caller]
fn assert_unwritten(value: impl EncodeValue<Text> + EncodeValue<Binary>, message: &str) {
    for result in [TextRow::new([&value]).encode_twice(), BinaryRow::new([&value]).encode_twice()] {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn standard_library() {
    let before = UNIX_EPOCH - Duration::from_nanos(100);
    assert_unwritten(before, "microseconds");
    assert_eq!(Timestamptz::from_system_time_floor(before), Timestamptz::from_unix_micros(-1));
    assert_unread::<SystemTime>("infinity", "an infinity");

    assert_eq!(read("1 day -00:00:00.5"), Ok(Duration::from_millis(86_399_500)));
    assert_unwritten(Duration::from_nanos(1), "microseconds");
    assert_unwritten(Duration::from_secs(u64::MAX), "out of range");
    assert_unread::<Duration>("-00:00:00.000001", "negative");
    assert_unread::<Duration>("1 mon", "no fixed length");
    assert_unread::<Duration>("infinity", "an infinity");
    assert_unread::<IpAddr>("10.0.0.1/8", "prefix");
}

#[cfg(feature = "chrono")]
#[test]
fn chrono() {
    use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, SubsecRound, TimeDelta, Utc};

    let leap = NaiveDate::from_ymd_opt(2016, 12, 31).unwrap().and_hms_milli_opt(23, 59, 59, 1000).unwrap();
    assert_unwritten(leap.time(), "leap second");
    assert_unwritten(leap, "leap second");
    assert_unwritten(leap.and_utc(), "leap second");
    let precise = DateTime::from_timestamp(0, 1_500).unwrap();
    assert_unwritten(precise, "microseconds");
    assert_eq!(Timestamptz::try_from(precise.round_subsecs(6)).ok(), Timestamptz::from_unix_micros(2));
    assert_unwritten(TimeDelta::nanoseconds(-1), "microseconds");
    assert_unwritten(TimeDelta::days(200_000_000), "out of range for `interval`");
    assert_unwritten(NaiveDate::MIN, "out of range for `date`");
    assert_unwritten(NaiveDateTime::MIN, "out of range for `timestamp`");

    assert_unread::<NaiveDate>("300000-01-01", "out of range for chrono");
    assert_unread::<NaiveDate>("-infinity", "an infinity");
    assert_unread::<NaiveTime>("24:00", "24:00:00");
    assert_unread::<DateTime<Utc>>("294276-01-01", "out of range for chrono");
}

#[cfg(feature = "jiff")]
#[test]
fn jiff() {
    use jiff::{SignedDuration, Span, Unit, civil};

    let precise = jiff::Timestamp::new(-1, -1_600).unwrap();
    assert_unwritten(precise, "microseconds");
    let rounded = precise.round(Unit::Microsecond).unwrap();
    assert_eq!(Timestamptz::try_from(rounded).ok(), Timestamptz::from_unix_micros(-1_000_002));
    assert_unwritten(civil::time(0, 0, 0, 1), "microseconds");
    assert_unwritten(SignedDuration::from_nanos(-1), "microseconds");
    assert_unwritten(Span::new().nanoseconds(1), "microseconds");
    assert_unwritten(civil::Date::MIN, "out of range for `date`");
    assert_unwritten(jiff::Timestamp::MIN, "out of range for `timestamptz`");

    let span = Span::new().years(1).months(2).days(3).hours(25).milliseconds(500).negate();
    assert_eq!(read::<Span>("-1 years -2 mons -3 days -25:00:00.5").unwrap().fieldwise(), span);
    assert_unread::<Span>("1 day -01:00", "differ in sign");
    assert_unread::<Span>("20000 years", "out of range for jiff");
    assert_unread::<Span>("-infinity", "an infinity");
    assert_unread::<civil::Time>("24:00", "24:00:00");
    assert_unread::<civil::Date>("67560-01-01", "out of range for jiff");
    assert_unread::<jiff::Timestamp>("10000-01-01", "out of range for jiff");
}

#[cfg(feature = "rust_decimal")]
#[test]
fn rust_decimal() {
    use rust_decimal::Decimal;

    let parts = |text: &str| read::<Decimal>(text).map(|decimal| (decimal.mantissa(), decimal.scale()));
    assert_eq!(parts("-1.50"), Ok((-150, 2)));
    assert_eq!(parts(&format!("1.5{:040}", 0)), Ok((15 * 10_i128.pow(27), 28)));
    for text in ["79228162514264337593543950336", "1e-29", "9.9999999999999999999999999999", "1e1000"] {
        assert_unread::<Decimal>(text, "too many digits");
    }
    assert_unread::<Decimal>("NaN", "NaN");
}
