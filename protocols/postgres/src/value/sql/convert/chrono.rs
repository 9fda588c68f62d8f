//! The feature `chrono`.

use chrono::{
    DateTime, Datelike, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, TimeZone, Timelike, Utc,
};

use super::{conversions, decode_as, encode_as, values, whole_micros};
use crate::{Date, Interval, Time, Timestamp, Timestamptz, ValueError};

const OUT_OF_RANGE: ValueError = ValueError("the value is out of range for chrono");

/// chrono's number for 1970-01-01.
const UNIX_EPOCH_FROM_CE: i64 = 719_163;

#[inline]
fn naive(parts: Option<(Date, Time)>) -> Result<NaiveDateTime, ValueError> {
    let (date, time) = parts.ok_or(ValueError::INFINITE)?;
    Ok(NaiveDateTime::new(date.try_into()?, time.try_into()?))
}

#[inline]
fn parts(moment: NaiveDateTime, out_of_range: ValueError) -> Result<(Date, Time), ValueError> {
    Ok((moment.date().try_into().map_err(|_| out_of_range)?, moment.time().try_into()?))
}

#[inline]
fn instant<Tz: TimeZone>(moment: &DateTime<Tz>) -> Result<Timestamptz, ValueError> {
    let (date, time) = parts(moment.naive_utc(), Timestamptz::OUT_OF_RANGE)?;
    Timestamptz::from_date_time(date, time).ok_or(Timestamptz::OUT_OF_RANGE)
}

/// The zone is not kept.
impl<Tz: TimeZone> TryFrom<DateTime<Tz>> for Timestamptz {
    type Error = ValueError;

    #[inline]
    fn try_from(moment: DateTime<Tz>) -> Result<Self, ValueError> {
        instant(&moment)
    }
}

conversions! {
    NaiveDate => Date: |date| {
        Self::from_unix_days(i64::from(date.num_days_from_ce()) - UNIX_EPOCH_FROM_CE).ok_or(Self::OUT_OF_RANGE)
    };
    Date => NaiveDate: |date| {
        let (year, month, day) = date.ymd().ok_or(ValueError::INFINITE)?;
        Self::from_ymd_opt(year, month.into(), day.into()).ok_or(OUT_OF_RANGE)
    };
    NaiveTime => Time: |time| {
        // chrono has a leap second as a fraction of one second or more.
        let micro = whole_micros(time.nanosecond() as i32)? as u32;
        let time = Self::from_hms_micro(time.hour() as u8, time.minute() as u8, time.second() as u8, micro);
        time.ok_or(ValueError("PostgreSQL has no leap seconds"))
    };
    Time => NaiveTime: |time| {
        let (hour, minute, second, micro) = time.hms_micro();
        let time = Self::from_hms_micro_opt(hour.into(), minute.into(), second.into(), micro);
        time.ok_or(ValueError("chrono has no time 24:00:00"))
    };
    NaiveDateTime => Timestamp: |moment| {
        let (date, time) = parts(moment, Self::OUT_OF_RANGE)?;
        Self::from_date_time(date, time).ok_or(Self::OUT_OF_RANGE)
    };
    Timestamp => NaiveDateTime: |moment| naive(moment.date_time());
    Timestamptz => DateTime<Utc>: |instant| naive(instant.date_time()).map(|moment| moment.and_utc());
    /// The offset is zero.
    Timestamptz => DateTime<FixedOffset>: |instant| DateTime::<Utc>::try_from(instant).map(Self::from);
    TimeDelta => Interval: |delta| Self::from_duration(delta.num_seconds().into(), delta.subsec_nanos());
    /// A day is 24 hours. Months are an error.
    Interval => TimeDelta: |interval| {
        let (seconds, nanos) = interval.to_duration()?;
        Self::new(seconds, nanos).ok_or(OUT_OF_RANGE)
    };
}

values! {
    NaiveDate => Date;
    NaiveTime => Time;
    NaiveDateTime => Timestamp;
    TimeDelta => Interval;
}

encode_as!([Tz: TimeZone] DateTime<Tz> => Timestamptz, instant);
decode_as!(DateTime<Utc> => Timestamptz);
decode_as!(DateTime<FixedOffset> => Timestamptz);
