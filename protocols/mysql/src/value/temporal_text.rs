//! Dates and times in the text format.

use std::fmt::Display;
use std::io::Write;

use protoenc::{EncodeError, EncodeErrorKind};

use super::float::Room;
use super::{Date, DateTime, Time, ToValue, Value, ValueWriter, WriteValue, eight_characters};

/// A time and its column's [`decimals`](crate::ColumnDefinition41::decimals): as text it has exactly that many digits
/// after the point, as from a server. A bare time has six, or none on a whole second.
///
/// A time with more digits than that is an error in both formats, since clients would drop them. Nothing changes for
/// other values, for a time with a zone offset, or for more than six decimals, which mean that they float. So every
/// cell of a row may be wrapped.
///
/// ```
/// use protoenc::WireEncode;
/// use protoenc_mysql::{PaddedTime, TextRow, Time};
///
/// let time = Time { seconds: 1, microseconds: 500_000, ..Time::default() };
/// assert_eq!(TextRow::new([PaddedTime(time, 3)]).encode_to_vec()?, b"\x0c00:00:01.500");
/// assert!(TextRow::new([PaddedTime(time, 0)]).encode_to_vec().is_err());
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PaddedTime<T>(pub T, pub u8);

impl<T: ToValue + Sync> ToValue for PaddedTime<T> {
    #[inline]
    fn to_value(&self) -> Value<'_> {
        match self.0.to_value() {
            Value::DateTime(DateTime { zone_offset: None, .. }) | Value::Time(_) if self.1 <= 6 => {
                Value::Computed(self)
            }
            other => other,
        }
    }
}

impl<T: ToValue + Sync> WriteValue for PaddedTime<T> {
    fn write_value(&self, out: &mut ValueWriter<'_>) -> Result<(), EncodeError> {
        let (value, decimals, room) = (self.0.to_value(), self.1, &mut [0; 64]);
        let digits = fraction(value, decimals)?;
        out.put_bytes(match value {
            Value::Time(span) => time(&Time { microseconds: 0, ..span }, room)?,
            Value::DateTime(moment) => date_time(&DateTime { microsecond: 0, ..moment }, room)?,
            _ => b"",
        })?;
        out.put_bytes(end_with_fraction(digits, decimals, room, 0))
    }

    fn binary_value(&self) -> Option<Value<'_>> {
        Some(self.0.to_value()).filter(|&value| fraction(value, self.1).is_ok())
    }
}

/// The six digits of a time's fraction, if all but the first `decimals` are zero.
fn fraction(value: Value<'_>, decimals: u8) -> Result<[u8; 6], EncodeError> {
    let digits = match value {
        Value::DateTime(DateTime { microsecond, zone_offset: None, .. }) if decimals <= 6 => six_digits(microsecond)?,
        Value::Time(time) if decimals <= 6 => six_digits(time.microseconds)?,
        _ => return Err(EncodeError::custom("the value is not a time that can be padded")),
    };
    if digits[decimals.into()..].iter().any(|&digit| digit != b'0') {
        return Err(EncodeError::custom("the time has more decimals than its column"));
    }
    Ok(digits)
}

// Each of these three leaves a field that is wider than usual to `Display`.

#[inline(never)]
pub(super) fn date<'a>(&date: &Date, room: &'a mut Room) -> Result<&'a [u8], EncodeError> {
    if !put_date(date, room) {
        return displayed(&date, room);
    }
    Ok(&room[..10])
}

#[inline(never)]
pub(super) fn date_time<'a>(&moment: &DateTime, room: &'a mut Room) -> Result<&'a [u8], EncodeError> {
    let DateTime { date, hour, minute, second, microsecond, zone_offset } = moment;
    let digits = six_digits(microsecond)?;
    if zone_offset.is_some() || hour.max(minute).max(second) > 99 || !put_date(date, room) {
        return displayed(&moment, room);
    }
    room[10] = b' ';
    room[11..19].copy_from_slice(&punctuated(hour.into(), minute, second, b':')[2..]);
    Ok(end_with_fraction(digits, if microsecond == 0 { 0 } else { 6 }, room, 19))
}

#[inline(never)]
pub(super) fn time<'a>(&time: &Time, room: &'a mut Room) -> Result<&'a [u8], EncodeError> {
    let Time { negative, days, hours, minutes, seconds, microseconds } = time;
    let (digits, hours) = (six_digits(microseconds)?, u64::from(days) * 24 + u64::from(hours));
    if hours > 999 || minutes.max(seconds) > 99 {
        return displayed(&time, room);
    }
    room[..10].copy_from_slice(&punctuated(hours as u16, minutes, seconds, b':'));
    let first_digit = if hours > 99 { 1 } else { 2 };
    room[first_digit - 1] = b'-';
    let text = end_with_fraction(digits, if microseconds == 0 { 0 } else { 6 }, room, 10);
    Ok(&text[first_digit - usize::from(negative)..])
}

#[inline]
fn put_date(Date { year, month, day }: Date, room: &mut Room) -> bool {
    let is_usual = year <= 9999 && month.max(day) <= 99;
    if is_usual {
        room[..10].copy_from_slice(&punctuated(year, month, day, b'-'));
    }
    is_usual
}

/// Four digits, two and two, with a `mark` between them.
#[inline]
fn punctuated(first: u16, second: u8, third: u8, mark: u8) -> [u8; 10] {
    let [a, b, c, d, e, f, g, h] =
        eight_characters(u64::from(first) * 10_000 + u64::from(second) * 100 + u64::from(third));
    [a, b, c, d, mark, e, f, mark, g, h]
}

#[inline]
fn six_digits(microseconds: u32) -> Result<[u8; 6], EncodeError> {
    // A seventh digit would make the fraction ten times smaller.
    if microseconds > 999_999 {
        return Err(EncodeError::new(EncodeErrorKind::OutOfRange));
    }
    let [_, _, digits @ ..] = eight_characters(microseconds.into());
    Ok(digits)
}

/// The first `len` bytes of `room`, and after them a point and `decimals` digits, if there are any.
#[inline]
fn end_with_fraction(digits: [u8; 6], decimals: u8, room: &mut Room, len: usize) -> &[u8] {
    if decimals == 0 {
        return &room[..len];
    }
    room[len] = b'.';
    room[len + 1..len + 7].copy_from_slice(&digits);
    &room[..len + 1 + usize::from(decimals)]
}

#[cold]
fn displayed<'a>(value: &dyn Display, room: &'a mut Room) -> Result<&'a [u8], EncodeError> {
    let mut unused = &mut room[..];
    write!(unused, "{value}").map_err(|_| EncodeError::new(EncodeErrorKind::OutOfRange))?;
    let unused = unused.len();
    Ok(&room[..room.len() - unused])
}
