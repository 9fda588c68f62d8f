//! chrono's dates, times and spans.

use chrono::{Datelike, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, TimeZone, Timelike, Utc};
use protoenc::DecodeError;

use super::times::{self, Checked, held, to_value};
use crate::{Date, DateTime, FromValue, Time, Value};

to_value! {
    NaiveDate => Date |day| date(*day);
    NaiveTime => Time |time| time_of_day(*time);
    NaiveDateTime => DateTime |moment| date_time(*moment);
    /// It is sent in UTC, without an offset.
    [Tz: TimeZone] chrono::DateTime<Tz> => DateTime |moment| date_time(moment.naive_utc());
    TimeDelta => Time |span| times::span(span.num_seconds(), span.subsec_nanos());
}

#[inline]
fn date(date: NaiveDate) -> Checked<Date> {
    times::date(date.year(), date.month() as u8, date.day() as u8)
}

#[inline]
fn time_of_day(time: NaiveTime) -> Checked<Time> {
    times::time_of_day(time.hour() as u8, time.minute() as u8, time.second() as u8, time.nanosecond())
}

#[inline]
fn date_time(moment: NaiveDateTime) -> Checked<DateTime> {
    times::date_time(date(moment.date()), time_of_day(moment.time()))
}

impl FromValue<'_> for NaiveDate {
    #[inline]
    fn from_value(value: Value<'_>) -> Result<Self, DecodeError> {
        let Date { year, month, day } = times::read_date(value)?;
        held(Self::from_ymd_opt(year.into(), month.into(), day.into()))
    }
}

impl FromValue<'_> for NaiveTime {
    #[inline]
    fn from_value(value: Value<'_>) -> Result<Self, DecodeError> {
        let Time { hours, minutes, seconds, microseconds, .. } = times::read_time_of_day(value)?;
        held(Self::from_hms_micro_opt(hours.into(), minutes.into(), seconds.into(), microseconds))
    }
}

impl FromValue<'_> for NaiveDateTime {
    #[inline]
    fn from_value(value: Value<'_>) -> Result<Self, DecodeError> {
        let DateTime { date, hour, minute, second, microsecond, .. } = times::read_local(value)?;
        let date = held(NaiveDate::from_ymd_opt(date.year.into(), date.month.into(), date.day.into()))?;
        held(date.and_hms_micro_opt(hour.into(), minute.into(), second.into(), microsecond))
    }
}

/// A time without an offset is taken to be in UTC.
impl FromValue<'_> for chrono::DateTime<Utc> {
    #[inline]
    fn from_value(value: Value<'_>) -> Result<Self, DecodeError> {
        held(Self::from_timestamp_micros(times::read_instant(value)?.0))
    }
}

/// A time without an offset is taken to be in UTC.
impl FromValue<'_> for chrono::DateTime<FixedOffset> {
    #[inline]
    fn from_value(value: Value<'_>) -> Result<Self, DecodeError> {
        let (micros, offset) = times::read_instant(value)?;
        Ok(held(chrono::DateTime::from_timestamp_micros(micros))?.with_timezone(&held(FixedOffset::east_opt(offset))?))
    }
}

impl FromValue<'_> for TimeDelta {
    #[inline]
    fn from_value(value: Value<'_>) -> Result<Self, DecodeError> {
        times::read_span(value).map(Self::microseconds)
    }
}
