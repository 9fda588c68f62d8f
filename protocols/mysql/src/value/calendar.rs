//! Dates and times as counts of days and microseconds, under the Gregorian calendar.

use protoenc::__plumbing::{civil_from_days, days_from_civil};

use super::{Date, DateTime, Time};

const SECOND: i64 = 1_000_000;
const DAY: i64 = 86_400 * SECOND;

/// 0000-01-01 and 9999-12-31.
const DAYS: std::ops::RangeInclusive<i64> = -719_528..=2_932_896;

/// 838:59:59.999999.
const LONGEST_TIME: u64 = 839 * 3600 * SECOND as u64 - 1;

impl Date {
    /// The date so many days after 1970-01-01, or `None` outside the years 0 to 9999.
    ///
    /// ```
    /// use protoenc_mysql::Date;
    ///
    /// assert_eq!(Date::from_unix_days(-1), Some(Date { year: 1969, month: 12, day: 31 }));
    /// assert_eq!(Date::default().unix_days(), None);
    /// ```
    #[inline]
    pub fn from_unix_days(days: i64) -> Option<Self> {
        let (year, month, day) = DAYS.contains(&days).then(|| civil_from_days(days))?;
        Some(Self { year: year as u16, month, day })
    }

    /// The days since 1970-01-01, or `None` if there is no such date, as with a zero month or day.
    #[inline]
    pub fn unix_days(self) -> Option<i64> {
        days_from_civil(self.year.into(), self.month, self.day).filter(|days| DAYS.contains(days))
    }
}

impl DateTime {
    /// The time in UTC so many microseconds after 1970 began, or `None` outside the years 0 to 9999.
    ///
    /// ```
    /// use protoenc_mysql::DateTime;
    ///
    /// let moment = DateTime::from_unix_micros(-1).unwrap();
    /// assert_eq!(moment.to_string(), "1969-12-31 23:59:59.999999");
    /// assert_eq!(moment.unix_micros(), Some(-1));
    /// ```
    #[inline]
    pub fn from_unix_micros(micros: i64) -> Option<Self> {
        let date = Date::from_unix_days(micros.div_euclid(DAY))?;
        let (hour, minute, second, microsecond) = clock(micros.rem_euclid(DAY) as u64);
        Some(Self { date, hour, minute, second, microsecond, zone_offset: None })
    }

    /// The microseconds since 1970 began, or `None` if there is no such date or time of day. Without a
    /// [`zone_offset`](Self::zone_offset) it is taken to be in UTC.
    #[inline]
    pub fn unix_micros(self) -> Option<i64> {
        let local = self.date.unix_days()? * DAY + clock_micros(self.hour, self.minute, self.second, self.microsecond)?;
        Some(local - i64::from(self.zone_offset.unwrap_or(0)) * 60 * SECOND)
    }
}

impl Time {
    /// A span of so many microseconds, or `None` from 839 hours on, either way. MySQL's columns end at 838:59:59, and
    /// MariaDB's take that second's fractions too.
    ///
    /// ```
    /// use protoenc_mysql::Time;
    ///
    /// let time = Time::from_micros(-90_000_500_000).unwrap();
    /// assert_eq!(time.to_string(), "-25:00:00.500000");
    /// assert_eq!(time.micros(), Some(-90_000_500_000));
    /// ```
    #[inline]
    pub fn from_micros(micros: i64) -> Option<Self> {
        let span = Some(micros.unsigned_abs()).filter(|&span| span <= LONGEST_TIME)?;
        let (hours, minutes, seconds, microseconds) = clock(span % DAY as u64);
        Some(Self { negative: micros < 0, days: (span / DAY as u64) as u32, hours, minutes, seconds, microseconds })
    }

    /// The span in microseconds, or `None` if a field is out of its range or the span is too long for an `i64`.
    #[inline]
    pub fn micros(self) -> Option<i64> {
        let rest = clock_micros(self.hours, self.minutes, self.seconds, self.microseconds)?;
        let span = i64::from(self.days).checked_mul(DAY)?.checked_add(rest)?;
        Some(if self.negative { -span } else { span })
    }
}

/// Splits less than a day.
#[inline]
fn clock(micros: u64) -> (u8, u8, u8, u32) {
    let seconds = (micros / SECOND as u64) as u32;
    ((seconds / 3600) as u8, (seconds / 60 % 60) as u8, (seconds % 60) as u8, (micros % SECOND as u64) as u32)
}

#[inline]
fn clock_micros(hours: u8, minutes: u8, seconds: u8, microseconds: u32) -> Option<i64> {
    let is_valid = hours < 24 && minutes < 60 && seconds < 60 && i64::from(microseconds) < SECOND;
    let seconds = (i64::from(hours) * 60 + i64::from(minutes)) * 60 + i64::from(seconds);
    is_valid.then(|| seconds * SECOND + i64::from(microseconds))
}
