//! MySQL's decimals, dates, times and UUIDs, from text and from their binary forms, into our types and other crates'.
#![no_main]

use std::fmt::{Debug, Display};
use std::str;

use protoenc::WireEncode;
use protoenc_mysql::*;

fn text(value: impl ToValue) -> Option<Vec<u8>> {
    Some(TextRow::new([value]).encode_to_vec().ok()?.split_off(1))
}

/// Reads a `T`, which then has to read back the same from both formats, unless it is one that MySQL cannot hold.
fn read<T>(value: Value<'_>, column_type: ColumnType) -> Option<T>
where
    T: ToValue + for<'a> FromValue<'a> + PartialEq + Debug,
{
    let (read, types) = (T::from_value(value).ok()?, [column_type.into()]);
    if let Some(text) = text(&read) {
        assert_eq!(T::from_value(Value::Bytes(&text)).unwrap(), read);
        let binary = BinaryRow::new(&types, [&read]).encode_to_vec().unwrap();
        let again = BinaryRow::decode_exact(&types, &binary).unwrap().values.iter().next().unwrap();
        assert_eq!(T::from_value(again).unwrap(), read);
    }
    Some(read)
}

/// The standard library's floats are the oracle.
fn decimal(bytes: &[u8], scale: u8) -> Option<(Decimal, f64)> {
    let number = read::<Decimal>(Value::Bytes(bytes), ColumnType::NEWDECIMAL)?;
    let float: f64 = str::from_utf8(bytes.trim_ascii()).unwrap().parse().unwrap();
    assert_eq!(number.to_string().parse(), Ok(float));
    if let Some(unscaled) = number.unscaled() {
        assert_eq!(text(Decimal::new(unscaled, number.scale())), text(number));
        assert_eq!(
            Decimal::new(unscaled, scale as i8).to_string().parse::<f64>(),
            format!("{unscaled}e{}", -i32::from(scale as i8)).parse()
        );
    }
    if let Some(rescaled) = number.with_scale(scale) {
        assert_eq!((rescaled, rescaled.scale() as u8, rescaled.to_string().parse()), (number, scale, Ok(float)));
    }
    if let Some(theirs) = read::<rust_decimal::Decimal>(Value::Bytes(bytes), ColumnType::NEWDECIMAL) {
        assert_eq!(theirs.to_string().parse(), Ok(number));
    }
    Some((number, float))
}

fn printed_as_displayed(value: impl ToValue + Display + Sync, decimals: u8) {
    if let Some(text) = text(&value) {
        assert_eq!(text, value.to_string().as_bytes());
    }
    if let Some(padded) = text(PaddedTime(&value, decimals % 8)) {
        let trimmed = |text: &str| match text.split_once('.') {
            Some((whole, fraction)) => format!("{whole}.{}", fraction.trim_end_matches('0')),
            None => format!("{text}."),
        };
        assert_eq!(trimmed(str::from_utf8(&padded).unwrap()), trimmed(&value.to_string()));
    }
}

/// chrono and jiff are each other's oracle.
fn times(value: Value<'_>, decimals: u8) {
    fn agree<A, B>(value: Value<'_>, column_type: ColumnType)
    where
        A: ToValue + for<'a> FromValue<'a> + PartialEq + Debug,
        B: ToValue + for<'a> FromValue<'a> + PartialEq + Debug,
    {
        assert_eq!(read::<A>(value, column_type).map(text), read::<B>(value, column_type).map(text));
    }
    agree::<chrono::NaiveDate, jiff::civil::Date>(value, ColumnType::DATE);
    agree::<chrono::NaiveTime, jiff::civil::Time>(value, ColumnType::TIME);
    agree::<chrono::NaiveDateTime, jiff::civil::DateTime>(value, ColumnType::DATETIME);
    agree::<chrono::TimeDelta, jiff::SignedDuration>(value, ColumnType::TIME);
    let instant = read::<chrono::DateTime<chrono::Utc>>(value, ColumnType::TIMESTAMP);
    if let Ok(zoned) = jiff::ZonedDateTime::from_value(value) {
        assert_eq!(instant.map(|instant| instant.timestamp_micros()), Some(zoned.timestamp().as_microsecond()));
    }
    if let Ok(moment) = DateTime::from_value(value) {
        printed_as_displayed(moment, decimals);
        printed_as_displayed(moment.date, decimals);
    }
    if let Ok(time) = Time::from_value(value) {
        printed_as_displayed(time, decimals);
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&scale, data)) = data.split_first() else { return };
    let mut numbers = data.splitn(2, |&byte| byte == b',').filter_map(|bytes| decimal(bytes, scale));
    if let (Some((a, float_a)), Some((b, float_b))) = (numbers.next(), numbers.next()) {
        assert!(float_a == float_b || Some(a.cmp(&b)) == float_a.partial_cmp(&float_b));
    }
    read::<uuid::Uuid>(Value::Bytes(data), ColumnType::STRING);
    times(Value::Bytes(data), scale);

    let payload = [&[0, 0], data].concat();
    for column_type in [ColumnType::DATE, ColumnType::DATETIME, ColumnType::TIME, ColumnType::DOUBLE] {
        let types = [column_type.into()];
        for value in BinaryRow::decode_exact(&types, &payload).into_iter().flat_map(|row| row.values) {
            times(value, scale);
            if let (Value::Double(float), Some(number)) = (value, read::<Decimal>(value, ColumnType::NEWDECIMAL)) {
                assert_eq!(number.to_string().parse(), Ok(float));
            }
        }
    }
});
