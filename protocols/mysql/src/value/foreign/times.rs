//! What the libraries of dates and times have in common: what they hold and MySQL does not, and the reverse.

use protoenc::DecodeError;

use crate::value::computed::Refusal;
use crate::{Date, DateTime, FromValue, Time, Value};

pub(super) type Checked<T> = Result<T, &'static Refusal>;

/// A library's type as a value, given a conversion to one of ours that may be refused.
macro_rules! to_value {
    ($($(#[$doc:meta])* $([$($generics:tt)*])? $type:path => $variant:ident |$this:ident| $checked:expr;)*) => {$(
        $(#[$doc])*
        impl $(<$($generics)*>)? $crate::ToValue for $type {
            #[inline]
            fn to_value(&self) -> $crate::Value<'_> {
                let $this = self;
                match $checked {
                    Ok(value) => $crate::Value::$variant(value),
                    Err(refusal) => $crate::Value::Computed(refusal),
                }
            }
        }
    )*};
}
pub(super) use to_value;

#[inline]
pub(super) fn date(year: i32, month: u8, day: u8) -> Checked<Date> {
    if (0..=9999).contains(&year) {
        Ok(Date { year: year as u16, month, day })
    } else {
        Err(&Refusal("the year is not from 0 to 9999"))
    }
}

#[inline]
pub(super) fn time_of_day(hours: u8, minutes: u8, seconds: u8, nanoseconds: u32) -> Checked<Time> {
    Ok(Time { hours, minutes, seconds, microseconds: whole_micros(nanoseconds)?, ..Time::default() })
}

#[inline]
pub(super) fn date_time(date: Checked<Date>, time: Checked<Time>) -> Checked<DateTime> {
    let (date, Time { hours, minutes, seconds, microseconds, .. }) = (date?, time?);
    Ok(DateTime { date, hour: hours, minute: minutes, second: seconds, microsecond: microseconds, zone_offset: None })
}

/// The two parts have the same sign.
#[inline]
pub(super) fn span(seconds: i64, nanoseconds: i32) -> Checked<Time> {
    let fraction = i64::from(whole_micros(nanoseconds.unsigned_abs())?) * i64::from(nanoseconds.signum());
    Time::from_micros(seconds.saturating_mul(1_000_000).saturating_add(fraction))
        .ok_or(&Refusal("a TIME is shorter than 839 hours"))
}

#[inline]
fn whole_micros(nanoseconds: u32) -> Checked<u32> {
    match nanoseconds {
        1_000_000_000.. => Err(&Refusal("MySQL has no leap seconds")),
        _ if nanoseconds % 1000 != 0 => Err(&Refusal("the time is not a whole number of microseconds: round it first")),
        _ => Ok(nanoseconds / 1000),
    }
}

/// Finishes a conversion to a library's type.
#[inline]
pub(super) fn held<T>(converted: Option<T>) -> Result<T, DecodeError> {
    converted.ok_or_else(|| DecodeError::custom("the field's type has no such date or time"))
}

/// A date that is in the calendar.
#[inline]
pub(super) fn read_date(value: Value<'_>) -> Result<Date, DecodeError> {
    let date = Date::from_value(value)?;
    held(date.unix_days().and(Some(date)))
}

/// A time from midnight to before the next.
#[inline]
pub(super) fn read_time_of_day(value: Value<'_>) -> Result<Time, DecodeError> {
    let time = Time::from_value(value)?;
    held(time.micros().filter(|micros| (0..86_400_000_000).contains(micros)).and(Some(time)))
}

/// A date and a time that are in the calendar, for a type that has no zone.
#[inline]
pub(super) fn read_local(value: Value<'_>) -> Result<DateTime, DecodeError> {
    let moment = DateTime::from_value(value)?;
    if moment.zone_offset.is_some() {
        return Err(DecodeError::custom("the time has a zone offset, which the field's type would lose"));
    }
    held(moment.unix_micros().and(Some(moment)))
}

/// Microseconds since 1970 began, and seconds east of UTC.
#[inline]
pub(super) fn read_instant(value: Value<'_>) -> Result<(i64, i32), DecodeError> {
    let moment = DateTime::from_value(value)?;
    Ok((held(moment.unix_micros())?, i32::from(moment.zone_offset.unwrap_or(0)) * 60))
}

/// In microseconds.
#[inline]
pub(super) fn read_span(value: Value<'_>) -> Result<i64, DecodeError> {
    held(Time::from_value(value)?.micros())
}
