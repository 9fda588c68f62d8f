//! The types of chrono, jiff, uuid and rust_decimal.

use std::fmt::Debug;

use protoenc_mysql::*;

use crate::support::EncodeTwice;
use crate::times::text;
use crate::values::assert_forms;

struct Cell<'a> {
    value: &'a dyn ToValue,
}
row!(impl Row for Cell<'a> { value });

#[track_caller]
fn assert_refused(value: impl ToValue, column_type: ColumnType, reason: &str) {
    let row = Cell { value: &value };
    for encoded in [TextRow::new(&row).encode_twice(), BinaryRow::new(&[column_type.into()], &row).encode_twice()] {
        let error = encoded.unwrap_err();
        assert!(error.path().innermost() == Some("Cell.value") && error.to_string().contains(reason), "{error}");
    }
}

fn read<T: for<'a> FromValue<'a>>(text: &str) -> Option<T> {
    T::from_value(Value::Bytes(text.as_bytes())).ok()
}

#[track_caller]
fn assert_unread<T: for<'a> FromValue<'a> + Debug + PartialEq>(texts: &[&str]) {
    for text in texts {
        assert_eq!(read::<T>(text), None, "{text}");
    }
    assert!(T::from_value(Value::Null).is_err());
}

const NO_DATES: &[&str] = &["0000-00-00", "2024-00-01", "2024-01-00", "2023-02-29", "10000-01-01", "65535-255-255"];
const NO_MOMENTS: &[&str] = &["0000-00-00 00:00:00", "2024-01-02 24:00:00", "2016-12-31 23:59:60"];
const NO_TIMES_OF_DAY: &[&str] = &["24:00:00", "-00:00:01", "00:60:00", "23:59:60"];
const MOMENT: [&str; 2] = ["2010-10-17 19:27:30.000001", "0b da070a11 131b1e 01000000"];
const ZONED: &str = "2010-10-17 21:27:30.000001+02:00";
const SPAN: [&str; 2] = ["-838:59:58.000001", "0c 01 22000000 163b3a 01000000"];
const SPAN_MICROS: i64 = -3_020_398_000_001;

#[test]
fn chrono_types() {
    use chrono::{FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, SubsecRound, TimeDelta, Utc};

    let day = NaiveDate::from_ymd_opt(2010, 10, 17).unwrap();
    let moment = day.and_hms_micro_opt(19, 27, 30, 1).unwrap();
    let zoned = moment.and_utc().with_timezone(&FixedOffset::east_opt(7200).unwrap());
    assert_forms(day, ColumnType::DATE, "2010-10-17", "04 da070a11");
    assert_forms(moment.time(), ColumnType::TIME, "19:27:30.000001", "0c 00 00000000 131b1e 01000000");
    assert_forms(moment, ColumnType::DATETIME, MOMENT[0], MOMENT[1]);
    assert_forms(moment.and_utc(), ColumnType::TIMESTAMP, MOMENT[0], MOMENT[1]);
    assert_forms(zoned, ColumnType::TIMESTAMP, MOMENT[0], MOMENT[1]);
    assert_forms(TimeDelta::microseconds(SPAN_MICROS), ColumnType::TIME, SPAN[0], SPAN[1]);
    assert_eq!(
        read::<chrono::DateTime<FixedOffset>>(ZONED).map(|read| (read, *read.offset())),
        Some((zoned, *zoned.offset()))
    );

    for year in [-1, 10_000] {
        let day = NaiveDate::from_ymd_opt(year, 1, 1).unwrap();
        assert_refused(day, ColumnType::DATE, "year");
        assert_refused(NaiveDateTime::from(day).and_utc(), ColumnType::TIMESTAMP, "year");
    }
    let (leap, fine) = (day.and_hms_micro_opt(23, 59, 59, 1_000_000).unwrap(), moment + TimeDelta::nanoseconds(1));
    assert_refused(leap, ColumnType::DATETIME, "leap");
    assert_refused(leap.time(), ColumnType::TIME, "leap");
    assert_refused(PaddedTime(fine, 6), ColumnType::DATETIME, "round");
    assert_eq!(text(fine.round_subsecs(6)).unwrap(), MOMENT[0]);
    assert_refused(TimeDelta::nanoseconds(-1), ColumnType::TIME, "round");
    for span in [TimeDelta::hours(839), TimeDelta::MIN, TimeDelta::MAX] {
        assert_refused(span, ColumnType::TIME, "839 hours");
    }

    assert_unread::<NaiveDate>(&[NO_DATES, &[MOMENT[0]]].concat());
    assert_unread::<NaiveDateTime>(&[NO_DATES, NO_MOMENTS, &[ZONED]].concat());
    assert_unread::<chrono::DateTime<Utc>>(&[NO_DATES, NO_MOMENTS].concat());
    assert_unread::<NaiveTime>(NO_TIMES_OF_DAY);
    assert_unread::<TimeDelta>(&["00:60:00", "99999999999:00:00"]);
}

#[test]
fn jiff_types() {
    use jiff::tz::{TimeZone, offset};
    use jiff::{SignedDuration, Timestamp, Unit, ZonedDateTime, civil};

    let moment = civil::date(2010, 10, 17).at(19, 27, 30, 1000);
    let instant = Timestamp::from_microsecond(1_287_343_650_000_001).unwrap();
    let zoned = ZonedDateTime::new(instant, TimeZone::fixed(offset(2)));
    assert_forms(moment.date(), ColumnType::DATE, "2010-10-17", "04 da070a11");
    assert_forms(moment.time(), ColumnType::TIME, "19:27:30.000001", "0c 00 00000000 131b1e 01000000");
    assert_forms(moment, ColumnType::DATETIME, MOMENT[0], MOMENT[1]);
    assert_forms(instant, ColumnType::TIMESTAMP, MOMENT[0], MOMENT[1]);
    assert_forms(zoned.clone(), ColumnType::TIMESTAMP, MOMENT[0], MOMENT[1]);
    assert_forms(SignedDuration::from_micros(SPAN_MICROS), ColumnType::TIME, SPAN[0], SPAN[1]);
    assert_eq!(read::<ZonedDateTime>(ZONED).map(|read| (read.timestamp(), read.offset())), Some((instant, offset(2))));
    let last = Timestamp::new(Timestamp::MAX.as_second(), 999_999_000).unwrap();
    for instant in [last, Timestamp::from_microsecond(-1).unwrap()] {
        assert_eq!(read(&text(instant).unwrap()), Some(instant));
    }

    assert_refused(civil::date(-1, 12, 31), ColumnType::DATE, "year");
    assert_refused(Timestamp::MIN, ColumnType::TIMESTAMP, "year");
    let fine = moment.date().at(19, 27, 30, 1001);
    assert_refused(fine, ColumnType::DATETIME, "round");
    assert_eq!(text(fine.round(Unit::Microsecond).unwrap()).unwrap(), MOMENT[0]);
    for span in [SignedDuration::from_hours(-839), SignedDuration::from_secs(i64::MIN)] {
        assert_refused(span, ColumnType::TIME, "839 hours");
    }

    assert_unread::<civil::Date>(NO_DATES);
    assert_unread::<civil::DateTime>(&[NO_DATES, NO_MOMENTS, &[ZONED]].concat());
    assert_unread::<Timestamp>(&[NO_DATES, NO_MOMENTS, &["9999-12-31 23:59:59"]].concat());
    assert_unread::<civil::Time>(NO_TIMES_OF_DAY);
}

#[test]
fn uuids() {
    let (id, shown) =
        (uuid::Uuid::from_u128(0x123e4567_e89b_12d3_a456_426614174000), "123e4567-e89b-12d3-a456-426614174000");
    assert_forms(id, ColumnType::STRING, shown, &format!("24 '{shown}'"));
    assert_eq!([id.as_bytes().to_value(), id.to_value()].map(FromValue::from_value), [Ok(id), Ok(id)]);
    assert!(BinaryRow::new(&[ColumnType::LONGLONG.into()], [id]).encode_twice().is_err());
    assert_unread::<uuid::Uuid>(&["", &shown[1..], &shown.replace('e', "g")]);
}

#[test]
fn rust_decimals() {
    use rust_decimal::Decimal as Theirs;

    assert_forms(Theirs::new(-1250, 2), ColumnType::NEWDECIMAL, "-12.50", "06 '-12.50'");
    assert_eq!(text(Theirs::MIN).unwrap(), "-79228162514264337593543950335");
    assert_eq!(text(-Theirs::new(0, 1)).unwrap(), "0.0");
    assert_eq!(Theirs::from_value(Theirs::MAX.to_value()), Ok(Theirs::MAX));

    // Zeroes go until the rest fits.
    let zeroes = "0".repeat(30);
    for (whole, scale) in [("0", 28), ("1", 28), ("-8", 27), ("79228162514264337593543950335", 0)] {
        let number = read::<Theirs>(&format!("{whole}.{zeroes}")).unwrap();
        assert_eq!((number, number.scale()), (whole.parse().unwrap(), scale));
    }
    assert_unread::<Theirs>(&["79228162514264337593543950336", "1e-29", "8.0000000000000000000000000001", "1e60"]);
}
