//! A late cell, as one of the protocol crate's values. What MySQL has no type for becomes text.

use protoenc::EncodeError;
use protoenc_mysql::{Date, DateTime, Decimal, PaddedTime, Time, ToValue, Value, ValueWriter, WriteValue};

use crate::cell::{Cell, MICROS_IN_SECOND, Scalar};
use crate::kind::{Kind, decimals};

pub(super) fn with_value<T>(
    cell: Cell<'_>,
    visit: &mut dyn FnMut(Value<'_>) -> Result<T, EncodeError>,
) -> Result<T, EncodeError> {
    let places = match *cell.column.kind {
        Kind::Time(unit) | Kind::Duration(unit) | Kind::Timestamp { unit, .. } => decimals(unit),
        _ => 0,
    };
    let scalar = cell.get().map_err(EncodeError::custom)?;
    match scalar {
        Scalar::Null => visit(Value::Null),
        Scalar::Bool(flag) => visit(Value::Int(flag.into())),
        Scalar::Int(number) => visit(Value::Int(number)),
        Scalar::UInt(number) => visit(Value::UInt(number)),
        Scalar::Float32(number) => visit(Value::Float(finite(number)?)),
        Scalar::Float64(number) => visit(Value::Double(finite(number)?)),
        Scalar::Decimal { unscaled, scale } => visit(Decimal::new(unscaled, scale).to_value()),
        Scalar::LongDecimal(text) => visit(
            text.parse::<Decimal>().map_err(|_| EncodeError::custom("a DECIMAL has at most 81 digits"))?.to_value(),
        ),
        Scalar::Date { days } => visit(Value::Date(date(days)?)),
        Scalar::Time { micros } | Scalar::Duration { micros } => visit(PaddedTime(time(micros)?, places).to_value()),
        Scalar::Timestamp { seconds, micros } => visit(PaddedTime(date_time(seconds, micros)?, places).to_value()),
        Scalar::Text(bytes) | Scalar::Bytes(bytes) => visit(Value::Bytes(bytes)),
        Scalar::Interval { .. } | Scalar::Uuid(_) | Scalar::List(_) => visit(Value::Computed(&Spelt(scalar))),
    }
}

fn finite<F: Into<f64> + Copy>(number: F) -> Result<F, EncodeError> {
    if number.into().is_finite() { Ok(number) } else { Err(EncodeError::custom("MySQL has no NaN and no infinity")) }
}

const YEARS: &str = "MySQL has only the years 0 to 9999";

fn date(days: i64) -> Result<Date, EncodeError> {
    Date::from_unix_days(days).ok_or_else(|| EncodeError::custom(YEARS))
}

fn date_time(seconds: i64, micros: u32) -> Result<DateTime, EncodeError> {
    let all = seconds.saturating_mul(MICROS_IN_SECOND).saturating_add(micros.into());
    DateTime::from_unix_micros(all).ok_or_else(|| EncodeError::custom(YEARS))
}

fn time(micros: i64) -> Result<Time, EncodeError> {
    Time::from_micros(micros).ok_or_else(|| EncodeError::custom("MySQL's TIME ends before 839 hours"))
}

/// A value as text of its own, or as it stands inside the quotes of a JSON string.
struct Spelt<'a>(Scalar<'a>);

impl WriteValue for Spelt<'_> {
    fn write_value(&self, out: &mut ValueWriter<'_>) -> Result<(), EncodeError> {
        match self.0 {
            Scalar::Null => out.put_bytes(b"null"),
            Scalar::Bool(flag) => write!(out, "{flag}"),
            Scalar::Int(number) => write!(out, "{number}"),
            Scalar::UInt(number) => write!(out, "{number}"),
            Scalar::Float32(number) => out.put_bytes(zmij::Buffer::new().format_finite(finite(number)?).as_bytes()),
            Scalar::Float64(number) => out.put_bytes(zmij::Buffer::new().format_finite(finite(number)?).as_bytes()),
            Scalar::Decimal { unscaled, scale } => write!(out, "{}", Decimal::new(unscaled, scale)),
            Scalar::LongDecimal(ref text) => out.put_bytes(text.as_bytes()),
            Scalar::Date { days } => write!(out, "{}", date(days)?),
            Scalar::Time { micros } | Scalar::Duration { micros } => write!(out, "{}", time(micros)?),
            Scalar::Timestamp { seconds, micros } => write!(out, "{}", date_time(seconds, micros)?),
            Scalar::Interval { months, days, micros } => interval(months, days, micros, out),
            Scalar::Text(text) => escaped(text, out),
            Scalar::Bytes(bytes) => hex(bytes, out),
            Scalar::Uuid(ref bytes) => [0..4, 4..6, 6..8, 8..10, 10..16].into_iter().try_for_each(|group| {
                out.put_bytes(if group.start == 0 { b"" } else { b"-" })?;
                hex(&bytes[group], out)
            }),
            Scalar::List(ref items) => {
                out.put_bytes(b"[")?;
                for (index, item) in items.clone().enumerate() {
                    out.put_bytes(if index == 0 { b"" } else { b"," })?;
                    element(item, out)?;
                }
                out.put_bytes(b"]")
            }
        }
    }
}

fn element(item: Cell<'_>, out: &mut ValueWriter<'_>) -> Result<(), EncodeError> {
    let scalar = item.get().map_err(EncodeError::custom)?;
    let quote: &[u8] = match (item.column.kind, &scalar) {
        (Kind::Json, Scalar::Text(json)) => return out.put_bytes(json),
        (Kind::Bool | Kind::Int { .. } | Kind::Float32 | Kind::Float64 | Kind::Decimal { .. } | Kind::List(_), _)
        | (_, Scalar::Null) => b"",
        _ => b"\"",
    };
    out.put_bytes(quote)?;
    Spelt(scalar).write_value(out)?;
    out.put_bytes(quote)
}

fn escaped(text: &[u8], out: &mut ValueWriter<'_>) -> Result<(), EncodeError> {
    text.split_inclusive(|&byte| matches!(byte, ..b' ' | b'"' | b'\\')).try_for_each(|piece| match *piece {
        [ref plain @ .., last @ (b'"' | b'\\')] => out.put_bytes(plain).and_then(|()| out.put_bytes(&[b'\\', last])),
        [ref plain @ .., last @ ..b' '] => out.put_bytes(plain).and_then(|()| write!(out, "\\u{last:04x}")),
        _ => out.put_bytes(piece),
    })
}

fn hex(bytes: &[u8], out: &mut ValueWriter<'_>) -> Result<(), EncodeError> {
    bytes.iter().try_for_each(|byte| write!(out, "{byte:02x}"))
}

/// ISO 8601, with a sign on each part that is negative.
fn interval(months: i32, days: i32, micros: i64, out: &mut ValueWriter<'_>) -> Result<(), EncodeError> {
    let (minutes, rest) = (micros / (60 * MICROS_IN_SECOND), micros % (60 * MICROS_IN_SECOND));
    let is_zero = (months, days, micros) == (0, 0, 0);
    let part =
        |out: &mut ValueWriter<'_>, count: i64, unit| if count == 0 { Ok(()) } else { write!(out, "{count}{unit}") };
    out.put_bytes(b"P")?;
    [(months / 12, 'Y'), (months % 12, 'M'), (days, 'D')]
        .into_iter()
        .try_for_each(|(count, unit)| part(out, count.into(), unit))?;
    out.put_bytes(if micros != 0 || is_zero { b"T" } else { b"" })?;
    part(out, minutes / 60, 'H')?;
    part(out, minutes % 60, 'M')?;
    // A float holds these eight digits exactly enough to print them and no more.
    if rest != 0 || is_zero { write!(out, "{}S", rest as f64 / MICROS_IN_SECOND as f64) } else { Ok(()) }
}
