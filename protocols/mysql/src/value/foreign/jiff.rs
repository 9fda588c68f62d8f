//! jiff's dates, times and spans.

use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp, ZonedDateTime, civil};
use protoenc::DecodeError;

use super::times::{self, Checked, held, to_value};
use crate::{Date, DateTime, FromValue, Time, Value};

to_value! {
    civil::Date => Date |day| date(*day);
    civil::Time => Time |time| time_of_day(*time);
    civil::DateTime => DateTime |moment| date_time(*moment);
    /// It is sent in UTC, without an offset.
    Timestamp => DateTime |moment| date_time(Offset::UTC.to_datetime(*moment));
    /// It is sent in UTC, without an offset.
    ZonedDateTime => DateTime |moment| date_time(Offset::UTC.to_datetime(moment.timestamp()));
    SignedDuration => Time |span| times::span(span.as_secs(), span.subsec_nanos());
}

#[inline]
fn date(date: civil::Date) -> Checked<Date> {
    times::date(date.year().into(), date.month() as u8, date.day() as u8)
}

#[inline]
fn time_of_day(time: civil::Time) -> Checked<Time> {
    times::time_of_day(time.hour() as u8, time.minute() as u8, time.second() as u8, time.subsec_nanosecond() as u32)
}

#[inline]
fn date_time(moment: civil::DateTime) -> Checked<DateTime> {
    times::date_time(date(moment.date()), time_of_day(moment.time()))
}

impl FromValue<'_> for civil::Date {
    #[inline]
    fn from_value(value: Value<'_>) -> Result<Self, DecodeError> {
        let Date { year, month, day } = times::read_date(value)?;
        held(Self::new(year as i16, month as i8, day as i8).ok())
    }
}

impl FromValue<'_> for civil::Time {
    #[inline]
    fn from_value(value: Value<'_>) -> Result<Self, DecodeError> {
        let Time { hours, minutes, seconds, microseconds, .. } = times::read_time_of_day(value)?;
        held(Self::new(hours as i8, minutes as i8, seconds as i8, microseconds as i32 * 1000).ok())
    }
}

impl FromValue<'_> for civil::DateTime {
    #[inline]
    fn from_value(value: Value<'_>) -> Result<Self, DecodeError> {
        let DateTime { date, hour, minute, second, microsecond, .. } = times::read_local(value)?;
        let date = held(civil::Date::new(date.year as i16, date.month as i8, date.day as i8).ok())?;
        let time = held(civil::Time::new(hour as i8, minute as i8, second as i8, microsecond as i32 * 1000).ok())?;
        Ok(Self::from_parts(date, time))
    }
}

/// A time without an offset is taken to be in UTC.
impl FromValue<'_> for Timestamp {
    #[inline]
    fn from_value(value: Value<'_>) -> Result<Self, DecodeError> {
        held(Self::from_microsecond(times::read_instant(value)?.0).ok())
    }
}

/// A time without an offset is taken to be in UTC.
impl FromValue<'_> for ZonedDateTime {
    #[inline]
    fn from_value(value: Value<'_>) -> Result<Self, DecodeError> {
        let (micros, offset) = times::read_instant(value)?;
        let zone = TimeZone::fixed(held(Offset::from_seconds(offset).ok())?);
        Ok(Self::new(held(Timestamp::from_microsecond(micros).ok())?, zone))
    }
}

impl FromValue<'_> for SignedDuration {
    #[inline]
    fn from_value(value: Value<'_>) -> Result<Self, DecodeError> {
        times::read_span(value).map(Self::from_micros)
    }
}
