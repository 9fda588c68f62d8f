//! The standard library's times and addresses.

use std::net::IpAddr;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::{conversions, values, whole_micros};
use crate::{Inet, Interval, Timestamptz, ValueError};

/// The seconds since 1970, and the nanoseconds after them.
fn unix(time: SystemTime) -> Option<(i64, u32)> {
    match time.duration_since(UNIX_EPOCH).map_err(|error| error.duration()) {
        Ok(after) => Some((after.as_secs().try_into().ok()?, after.subsec_nanos())),
        Err(before) => {
            let seconds = 0_i64.checked_sub_unsigned(before.as_secs())?;
            match before.subsec_nanos() {
                0 => Some((seconds, 0)),
                nanos => Some((seconds.checked_sub(1)?, 1_000_000_000 - nanos)),
            }
        }
    }
}

impl Timestamptz {
    /// The last microsecond that is not after `time`, or `None` if that is out of range. `TryFrom` refuses a time
    /// between two microseconds, which is what most clocks give.
    ///
    /// ```
    /// use std::time::{Duration, UNIX_EPOCH};
    ///
    /// use protoenc_postgres::Timestamptz;
    ///
    /// let time = UNIX_EPOCH + Duration::from_nanos(1_900);
    /// assert!(Timestamptz::try_from(time).is_err());
    /// assert_eq!(Timestamptz::from_system_time_floor(time), Timestamptz::from_unix_micros(1));
    /// ```
    pub fn from_system_time_floor(time: SystemTime) -> Option<Self> {
        unix(time).and_then(|(seconds, nanos)| Self::from_unix(seconds, nanos / 1000))
    }
}

conversions! {
    SystemTime => Timestamptz: |time| {
        let (seconds, nanos) = unix(time).ok_or(Self::OUT_OF_RANGE)?;
        Self::from_unix(seconds, whole_micros(nanos as i32)? as u32).ok_or(Self::OUT_OF_RANGE)
    };
    Timestamptz => SystemTime: |instant| {
        let (seconds, micros) = instant.unix().ok_or(ValueError::INFINITE)?;
        let whole = Duration::from_secs(seconds.unsigned_abs());
        let time = if seconds < 0 { UNIX_EPOCH.checked_sub(whole) } else { UNIX_EPOCH.checked_add(whole) };
        let time = time.and_then(|time| time.checked_add(Duration::from_micros(micros.into())));
        time.ok_or(ValueError("the value is out of range for `SystemTime`"))
    };
    Duration => Interval: |duration| Self::from_duration(duration.as_secs().into(), duration.subsec_nanos() as i32);
    /// A day is 24 hours. Months are an error.
    Interval => Duration: |interval| {
        let (seconds, nanos) = interval.to_duration()?;
        Ok(Self::new(seconds.try_into().map_err(|_| ValueError("a `Duration` cannot be negative"))?, nanos))
    };
    /// Only a single host converts. [`Inet::addr`] drops a prefix.
    Inet => IpAddr: |inet| {
        let error = ValueError("the `inet` has a network's prefix, which an `IpAddr` cannot hold");
        if inet == inet.addr().into() { Ok(inet.addr()) } else { Err(error) }
    };
}

values! {
    SystemTime => Timestamptz;
    Duration => Interval;
    IpAddr => Inet;
}
