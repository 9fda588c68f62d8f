//! `time`.

use protoenc::__plumbing::eight_digits;

use super::fixed_binary;
use super::print::{Out, Printed, fill, printed};

// In microseconds.
pub(super) const SECOND: i64 = 1_000_000;
pub(super) const MINUTE: i64 = 60 * SECOND;
pub(super) const HOUR: i64 = 60 * MINUTE;
pub(super) const DAY: i64 = 24 * HOUR;

/// A `time`: a time of day to the microsecond, from `00:00:00` to `24:00:00`, both included.
///
/// ```
/// use protoenc_postgres::Time;
///
/// assert_eq!(Time::from_hms_micro(9, 30, 0, 250_000).unwrap().to_string(), "09:30:00.25");
/// assert_eq!("24:00".parse(), Ok(Time::MAX));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(pub(super) i64);

impl Time {
    /// `00:00:00`.
    pub const MIN: Self = Self(0);
    /// `24:00:00`.
    pub const MAX: Self = Self(DAY);

    /// The time so many microseconds after midnight, or `None` if that is out of range.
    #[inline]
    pub const fn from_micros(micros: i64) -> Option<Self> {
        if 0 <= micros && micros <= DAY { Some(Self(micros)) } else { None }
    }

    /// The time with this hour, minute, second and microsecond, or `None` if any is out of range.
    #[inline]
    pub const fn from_hms_micro(hour: u8, minute: u8, second: u8, micro: u32) -> Option<Self> {
        if minute >= 60 || second >= 60 || micro as i64 >= SECOND {
            return None;
        }
        Self::from_micros(hour as i64 * HOUR + minute as i64 * MINUTE + second as i64 * SECOND + micro as i64)
    }

    /// The microseconds since midnight.
    #[inline]
    pub const fn micros(self) -> i64 {
        self.0
    }

    /// The hour, the minute, the second and the microsecond.
    #[inline]
    pub const fn hms_micro(self) -> (u8, u8, u8, u32) {
        let (seconds, micro) = ((self.0 as u64 / SECOND as u64) as u32, (self.0 as u64 % SECOND as u64) as u32);
        ((seconds / 3600) as u8, (seconds / 60 % 60) as u8, (seconds % 60) as u8, micro)
    }

    #[inline]
    fn print(&self, out: &mut impl Out) -> Printed {
        print_clock(self.0 as u64, out)
    }
}

/// Prints less than 100 hours. The fraction has no zeros at its end.
#[inline]
pub(super) fn print_clock(micros: u64, out: &mut impl Out) -> Printed {
    let (seconds, fraction) = ((micros / SECOND as u64) as u32, micros % SECOND as u64);
    out.array(fill(b"00:00:00", seconds / 3600 * 1_000_000 + seconds / 60 % 60 * 1000 + seconds % 60))?;
    if fraction == 0 {
        return Ok(());
    }
    let len = 8 - eight_digits(fraction * 10).leading_zeros() as usize / 8;
    out.bytes(&fill(b".0000000", fraction as u32 * 10)[..len])
}

printed!(Time);
fixed_binary!(Time, "time", 8, |time| time.0.to_be_bytes(), |bytes| Time::from_micros(i64::from_be_bytes(bytes)));
