//! `date`.

use protoenc::__plumbing::{civil_from_days, days_from_civil};

use super::print::{Out, Printed, fill, infinity, printed};
use super::{ValueError, fixed_binary};

/// The server counts from 2000-01-01, which is this many days after 1970-01-01.
pub(super) const EPOCH_DAYS: i64 = 10_957;

/// 0001-01-01 and 9999-12-31.
const FIRST_AD: i32 = -730_119;
const LAST_OF_FOUR_DIGITS: i32 = 2_921_939;

/// A `date`: a day of the Gregorian calendar from 4714 BC to 5874897, or an infinity.
///
/// Years are numbered as in ISO 8601, where 0 is 1 BC and -1 is 2 BC.
///
/// ```
/// use protoenc_postgres::Date;
///
/// let ides = Date::from_ymd(-43, 3, 15).unwrap();
/// assert_eq!(ides.to_string(), "0044-03-15 BC");
/// assert_eq!("1970-01-02".parse::<Date>()?.unix_days(), Some(1));
/// assert!(Date::MAX < Date::INFINITY);
/// # Ok::<(), protoenc_postgres::ValueError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date(pub(super) i32);

impl Date {
    /// `4714-11-24 BC`, the first finite date.
    pub const MIN: Self = Self(-2_451_545);
    /// `5874897-12-31`, the last finite date.
    pub const MAX: Self = Self(2_145_031_948);
    /// `infinity`, which is after every other date.
    pub const INFINITY: Self = Self(i32::MAX);
    /// `-infinity`, which is before every other date.
    pub const NEG_INFINITY: Self = Self(i32::MIN);

    pub(super) const OUT_OF_RANGE: ValueError = ValueError("the value is out of range for `date`");

    /// The date so many days after 1970-01-01, or `None` if that is out of range.
    #[inline]
    pub const fn from_unix_days(days: i64) -> Option<Self> {
        let days = days.saturating_sub(EPOCH_DAYS);
        if Self::MIN.0 as i64 <= days && days <= Self::MAX.0 as i64 { Some(Self(days as i32)) } else { None }
    }

    /// The date with this year, month and day, or `None` if there is none or it is out of range.
    #[inline]
    pub const fn from_ymd(year: i32, month: u8, day: u8) -> Option<Self> {
        match days_from_civil(year, month, day) {
            Some(days) => Self::from_unix_days(days),
            None => None,
        }
    }

    /// Whether it is neither infinity.
    #[inline]
    pub const fn is_finite(self) -> bool {
        Self::MIN.0 <= self.0 && self.0 <= Self::MAX.0
    }

    /// The days since 1970-01-01, or `None` for an infinity.
    #[inline]
    pub const fn unix_days(self) -> Option<i64> {
        if self.is_finite() { Some(self.0 as i64 + EPOCH_DAYS) } else { None }
    }

    /// The year, the month and the day, or `None` for an infinity.
    #[inline]
    pub const fn ymd(self) -> Option<(i32, u8, u8)> {
        if self.is_finite() { Some(civil_from_days(self.0 as i64 + EPOCH_DAYS)) } else { None }
    }

    #[inline]
    fn print(&self, out: &mut impl Out) -> Printed {
        if !self.is_finite() {
            return infinity(self.0 < 0, out);
        }
        print_day(self.0, out)?;
        print_era(self.0, out)
    }
}

/// Prints the date that is `days` after 2000-01-01, without its era.
#[inline]
pub(super) fn print_day(days: i32, out: &mut impl Out) -> Printed {
    let (mut year, month, day) = civil_from_days(i64::from(days) + EPOCH_DAYS);
    if days < FIRST_AD {
        year = 1 - year;
    } else if days > LAST_OF_FOUR_DIGITS {
        print_myriads(year, out)?;
        year %= 10_000;
    }
    out.array(fill(b"0000-00-", year as u32 * 10_000 + u32::from(month) * 10))?;
    out.two_digits(day)
}

/// The digits of a year before its last four.
#[cold]
fn print_myriads(year: i32, out: &mut impl Out) -> Printed {
    out.number(year as u64 / 10_000)
}

#[inline]
pub(super) fn print_era(days: i32, out: &mut impl Out) -> Printed {
    if days < FIRST_AD { out.array(*b" BC") } else { Ok(()) }
}

printed!(Date);
fixed_binary!(Date, "date", 4, |date| date.0.to_be_bytes(), |bytes| {
    Some(Date(i32::from_be_bytes(bytes)))
        .filter(|&date| date.is_finite() || date == Date::INFINITY || date == Date::NEG_INFINITY)
});
