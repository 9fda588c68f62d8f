//! Dates and times as counts and as text. The day numbers are MariaDB's `datediff`.

use std::fmt::Display;

use protoenc_mysql::*;

use crate::support::{EncodeTwice, hex};

const DAY: i64 = 86_400_000_000;

pub fn text(value: impl ToValue) -> Result<String, String> {
    let bytes = TextRow::new([value]).encode_twice().map_err(|error| error.to_string())?;
    assert_eq!(usize::from(bytes[0]), bytes.len() - 1);
    Ok(String::from_utf8(bytes[1..].to_vec()).unwrap())
}

#[test]
fn counts_become_dates_and_times_up_to_the_ends_of_their_ranges() {
    for (days, shown) in
        [(-719_162, "0001-01-01"), (0, "1970-01-01"), (19_782, "2024-02-29"), (2_932_896, "9999-12-31")]
    {
        let (date, moment) =
            (Date::from_unix_days(days).unwrap(), DateTime::from_unix_micros(days * DAY + DAY - 1).unwrap());
        assert_eq!((text(date).unwrap(), date.unix_days()), (shown.to_owned(), Some(days)));
        assert_eq!(text(moment).unwrap(), format!("{shown} 23:59:59.999999"));
        assert_eq!(moment.unix_micros(), Some(days * DAY + DAY - 1));
    }
    assert_eq!(Date::from_unix_days(-719_162 - 366), Some(Date { year: 0, month: 1, day: 1 }));
    for days in [i64::MIN, -719_162 - 367, 2_932_897, i64::MAX] {
        assert_eq!((Date::from_unix_days(days), DateTime::from_unix_micros(days.saturating_mul(DAY))), (None, None));
    }
    let limit = 839 * 3_600_000_000;
    for (micros, shown) in
        [(0, "00:00:00"), (-1, "-00:00:00.000001"), (DAY, "24:00:00"), (1 - limit, "-838:59:59.999999")]
    {
        let time = Time::from_micros(micros).unwrap();
        assert_eq!((text(time).unwrap(), time.micros()), (shown.to_owned(), Some(micros)));
    }
    assert_eq!([i64::MIN, -limit, limit, i64::MAX].map(Time::from_micros), [None; 4]);
}

#[test]
fn what_is_in_no_calendar_has_no_count() {
    let micros = |text: &str| DateTime::from_value(Value::Bytes(text.as_bytes())).unwrap().unix_micros();
    assert_eq!(micros("1970-01-01 01:00:00+01:00"), Some(0));
    for text in ["0000-00-00", "2024-01-00", "2023-02-29", "10000-01-01", "2024-01-01 24:00:00", "2024-01-01 00:00:60"]
    {
        assert_eq!(micros(text), None, "{text}");
    }
    assert_eq!(Time { days: u32::MAX, ..Time::default() }.micros(), None);
    assert_eq!(Time { microseconds: 1_000_000, ..Time::default() }.micros(), None);
}

#[test]
fn the_text_is_what_display_gives_however_wide_a_field_is() {
    #[track_caller]
    fn check(value: impl ToValue + Display) {
        assert_eq!(text(&value), Ok(value.to_string()));
    }
    let bytes = [0, 9, 99, 100, 255];
    for (a, b, c) in bytes.iter().flat_map(|&a| bytes.iter().flat_map(move |&b| bytes.map(|c| (a, b, c)))) {
        for (wide, microsecond) in [(0, 0), (4, 1), (41, 999_999), (9999, 0), (10_000, 120_000)] {
            let date = Date { year: wide, month: c, day: b };
            check(date);
            check(DateTime { date, hour: a, minute: 1, second: 2, microsecond, zone_offset: None });
            check(DateTime {
                hour: a,
                minute: b,
                second: c,
                zone_offset: (wide > 9).then_some(-90),
                ..DateTime::default()
            });
            for negative in [false, true] {
                check(Time {
                    negative,
                    days: wide.into(),
                    hours: a,
                    minutes: b,
                    seconds: c,
                    microseconds: microsecond,
                });
            }
        }
    }
}

#[test]
fn a_padded_time_has_its_columns_decimals_and_loses_none() {
    let moment = DateTime { microsecond: 120_000, ..Date { year: 2010, month: 10, day: 17 }.into() };
    let types = [ColumnType::DATETIME.into()];
    for (decimals, fraction) in [(2, "12"), (3, "120"), (6, "120000"), (31, "120000")] {
        let padded = PaddedTime(moment, decimals);
        assert_eq!(text(padded).unwrap(), format!("2010-10-17 00:00:00.{fraction}"));
        assert_eq!(BinaryRow::new(&types, [padded]).encode_twice().unwrap(), hex("0000 0b da070a11 000000 c0d40100"));
    }
    for padded in [PaddedTime(moment, 0), PaddedTime(moment, 1)] {
        let binary = BinaryRow::new(&types, [padded]).encode_twice().unwrap_err().to_string();
        assert_eq!(binary, "BinaryRow.values[0]: the time has more decimals than its column");
        assert_eq!(text(padded), Err(binary.replace("Binary", "Text")));
    }
    let hour = Time { negative: true, hours: 1, ..Time::default() };
    assert_eq!(
        [0, 1, 7].map(|decimals| text(PaddedTime(hour, decimals)).unwrap()),
        ["-01:00:00", "-01:00:00.0", "-01:00:00"]
    );
    for other in [Value::Null, Value::Int(1), Value::Date(moment.date)] {
        assert_eq!(PaddedTime(other, 2).to_value(), other);
    }
}
