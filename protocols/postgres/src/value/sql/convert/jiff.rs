//! The feature `jiff`.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, ZonedDateTime, civil};

use super::super::time::{HOUR, MINUTE, SECOND};
use super::{conversions, decode_as, encode_as, values, whole_micros};
use crate::{Date, Interval, Time, Timestamp, Timestamptz, ValueError};

const OUT_OF_RANGE: ValueError = ValueError("the value is out of range for jiff");

/// A span as long as the interval, whatever its signs.
fn magnitude(interval: Interval) -> Result<Span, jiff::Error> {
    let (months, days, micros) = (i64::from(interval.months()), i64::from(interval.days()), interval.micros());
    Span::new()
        .try_years(months.abs() / 12)?
        .try_months(months.abs() % 12)?
        .try_days(days.abs())?
        .try_hours((micros / HOUR).abs())?
        .try_minutes((micros % HOUR / MINUTE).abs())?
        .try_seconds((micros % MINUTE / SECOND).abs())?
        .try_milliseconds((micros % SECOND / 1000).abs())?
        .try_microseconds((micros % 1000).abs())
}

conversions! {
    civil::Date => Date: |date| {
        Self::from_ymd(date.year().into(), date.month() as u8, date.day() as u8).ok_or(Self::OUT_OF_RANGE)
    };
    Date => civil::Date: |date| {
        let (year, month, day) = date.ymd().ok_or(ValueError::INFINITE)?;
        year.try_into().ok().and_then(|year| Self::new(year, month as i8, day as i8).ok()).ok_or(OUT_OF_RANGE)
    };
    civil::Time => Time: |time| {
        let seconds = (i64::from(time.hour()) * 60 + i64::from(time.minute())) * 60 + i64::from(time.second());
        Ok(Self(seconds * SECOND + i64::from(whole_micros(time.subsec_nanosecond())?)))
    };
    Time => civil::Time: |time| {
        let (hour, minute, second, micro) = time.hms_micro();
        let time = Self::new(hour as i8, minute as i8, second as i8, micro as i32 * 1000);
        time.map_err(|_| ValueError("jiff has no time 24:00:00"))
    };
    civil::DateTime => Timestamp: |moment| {
        let time = moment.time().try_into()?;
        moment.date().try_into().ok().and_then(|date| Self::from_date_time(date, time)).ok_or(Self::OUT_OF_RANGE)
    };
    Timestamp => civil::DateTime: |moment| {
        let (date, time) = moment.date_time().ok_or(ValueError::INFINITE)?;
        Ok(Self::from_parts(date.try_into()?, time.try_into()?))
    };
    jiff::Timestamp => Timestamptz: |instant| {
        whole_micros(instant.subsec_nanosecond())?;
        Self::from_unix_micros(instant.as_microsecond()).ok_or(Self::OUT_OF_RANGE)
    };
    Timestamptz => jiff::Timestamp: |instant| {
        let (seconds, micros) = instant.unix().ok_or(ValueError::INFINITE)?;
        Self::new(seconds, micros as i32 * 1000).map_err(|_| OUT_OF_RANGE)
    };
    /// The zone is not kept.
    ZonedDateTime => Timestamptz: |moment| moment.timestamp().try_into();
    /// The zone is UTC.
    Timestamptz => ZonedDateTime: |instant| Ok(Self::new(instant.try_into()?, TimeZone::UTC));
    SignedDuration => Interval: |duration| Self::from_duration(duration.as_secs().into(), duration.subsec_nanos());
    /// A day is 24 hours. Months are an error.
    Interval => SignedDuration: |interval| interval.to_duration().map(|(seconds, nanos)| Self::new(seconds, nanos as i32));
    /// A year is 12 months, and a week 7 days.
    Span => Interval: |span| {
        if span.get_nanoseconds() % 1000 != 0 {
            return Err(ValueError::TOO_PRECISE);
        }
        let parts = [
            (span.get_hours().into(), HOUR),
            (span.get_minutes(), MINUTE),
            (span.get_seconds(), SECOND),
            (span.get_milliseconds(), 1000),
            (span.get_microseconds(), 1),
            (span.get_nanoseconds() / 1000, 1),
        ];
        let micros: i128 = parts.into_iter().map(|(count, unit)| i128::from(count) * i128::from(unit)).sum();
        let (months, days) = (i32::from(span.get_years()) * 12 + span.get_months(), span.get_weeks() * 7 + span.get_days());
        Ok(Self::new(months, days, micros.try_into().map_err(|_| Self::OUT_OF_RANGE)?))
    };
    /// A span has one sign, so parts with different signs are an error.
    Interval => Span: |interval| {
        if !interval.is_finite() {
            return Err(ValueError::INFINITE);
        }
        let signs = [interval.months().into(), interval.days().into(), interval.micros()].map(i64::signum);
        if signs.contains(&-1) && signs.contains(&1) {
            return Err(ValueError("the parts of the `interval` differ in sign, which those of a `Span` cannot"));
        }
        let span = magnitude(interval).map_err(|_| OUT_OF_RANGE)?;
        Ok(if signs.contains(&-1) { span.negate() } else { span })
    };
}

values! {
    civil::Date => Date;
    civil::Time => Time;
    civil::DateTime => Timestamp;
    jiff::Timestamp => Timestamptz;
    SignedDuration => Interval;
    Span => Interval;
}

encode_as!([] ZonedDateTime => Timestamptz, |moment: &ZonedDateTime| Timestamptz::try_from(moment.timestamp()));
decode_as!(ZonedDateTime => Timestamptz);
