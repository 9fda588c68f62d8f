//! `timestamp` and `timestamptz`.

use protoenc::{EncodeError, Writer};

use super::date::{EPOCH_DAYS, print_day, print_era};
use super::print::{Out, Printed, infinity, printed};
use super::time::{DAY, SECOND, print_clock};
use super::{Date, Time, ValueError, fixed_binary};
use crate::{Binary, EncodeValue};

const EPOCH_SECONDS: i64 = EPOCH_DAYS * (DAY / SECOND);

/// 15:59:59 in seconds: the largest offset from UTC that the server reads.
pub(super) const MAX_OFFSET: u32 = 16 * 3600 - 1;

/// A `timestamp`: a date and a time of day in no zone, to the microsecond, from 4714 BC to 294276, or an infinity.
///
/// ```
/// use protoenc_postgres::Timestamp;
///
/// let moment = Timestamp::from_unix(1_700_000_000, 500_000).unwrap();
/// assert_eq!(moment.to_string(), "2023-11-14 22:13:20.5");
/// assert_eq!("2023-11-14T22:13:20.500".parse(), Ok(moment));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timestamp(i64);

/// A `timestamptz`: an instant, with the range of a [`Timestamp`]. As on the server, it keeps no zone.
///
/// It is printed in UTC, unless [`at_offset`](Self::at_offset) says otherwise. Text without an offset is read as
/// UTC too, except by [`parse_in_zone`](Self::parse_in_zone).
///
/// ```
/// use protoenc_postgres::Timestamptz;
///
/// let instant: Timestamptz = "2024-03-01T05:00+05:30".parse()?;
/// assert_eq!(instant.to_string(), "2024-02-29 23:30:00+00");
/// assert_eq!(instant.unix(), Some((1_709_249_400, 0)));
/// # Ok::<(), protoenc_postgres::ValueError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timestamptz(i64);

macro_rules! timestamps {
    ($($type:ident, $name:literal, $zone:literal;)*) => {$(
        impl $type {
            #[doc = concat!("`4714-11-24 00:00:00", $zone, " BC`, the first finite value.")]
            pub const MIN: Self = Self(Date::MIN.0 as i64 * DAY);
            #[doc = concat!("`294276-12-31 23:59:59.999999", $zone, "`, the last finite value.")]
            pub const MAX: Self = Self(106_751_983 * DAY - 1);
            /// `infinity`, which is after every other value.
            pub const INFINITY: Self = Self(i64::MAX);
            /// `-infinity`, which is before every other value.
            pub const NEG_INFINITY: Self = Self(i64::MIN);

            pub(super) const OUT_OF_RANGE: ValueError = ValueError(concat!("the value is out of range for `", $name, "`"));

            /// From microseconds since 2000, if they are in range.
            #[inline]
            pub(super) const fn finite(micros: i128) -> Option<Self> {
                let is_in_range = Self::MIN.0 as i128 <= micros && micros <= Self::MAX.0 as i128;
                if is_in_range { Some(Self(micros as i64)) } else { None }
            }

            #[doc = concat!("So many microseconds after `1970-01-01 00:00:00", $zone, "`, or `None` if that is out of range.")]
            /// An `i64` ends 30 years before [`MAX`](Self::MAX); [`from_unix`](Self::from_unix) reaches those too.
            #[inline]
            pub const fn from_unix_micros(micros: i64) -> Option<Self> {
                let since_2000 = micros.wrapping_sub(EPOCH_SECONDS * SECOND);
                if micros >= Self::MIN.0 + EPOCH_SECONDS * SECOND { Some(Self(since_2000)) } else { None }
            }

            /// So many seconds after the start of 1970, and then `micros` later. `None` if that is out of range, or if
            /// `micros` is a second or more.
            #[inline]
            pub const fn from_unix(seconds: i64, micros: u32) -> Option<Self> {
                if micros as i64 >= SECOND {
                    return None;
                }
                Self::finite((seconds as i128 - EPOCH_SECONDS as i128) * SECOND as i128 + micros as i128)
            }

            #[doc = concat!("`DATE TIME", $zone, "`, or `None` if the date is infinite or the result out of range.")]
            #[inline]
            pub const fn from_date_time(date: Date, time: Time) -> Option<Self> {
                Self::finite(date.0 as i128 * DAY as i128 + time.0 as i128)
            }

            /// Whether it is neither infinity.
            #[inline]
            pub const fn is_finite(self) -> bool {
                Self::MIN.0 <= self.0 && self.0 <= Self::MAX.0
            }

            /// The microseconds since the start of 1970, or `None` for an infinity or if they do not fit.
            #[inline]
            pub const fn unix_micros(self) -> Option<i64> {
                if self.is_finite() { self.0.checked_add(EPOCH_SECONDS * SECOND) } else { None }
            }

            /// What [`from_unix`](Self::from_unix) takes, or `None` for an infinity.
            #[inline]
            pub const fn unix(self) -> Option<(i64, u32)> {
                let (seconds, micros) = (self.0.div_euclid(SECOND), self.0.rem_euclid(SECOND));
                if self.is_finite() { Some((seconds + EPOCH_SECONDS, micros as u32)) } else { None }
            }

            /// The date and the time of day as they are printed, or `None` for an infinity.
            #[inline]
            pub const fn date_time(self) -> Option<(Date, Time)> {
                let (days, micros) = (self.0.div_euclid(DAY), self.0.rem_euclid(DAY));
                if self.is_finite() { Some((Date(days as i32), Time(micros))) } else { None }
            }
        }

        printed!($type);
        fixed_binary!($type, $name, 8, |value| value.0.to_be_bytes(), |bytes| {
            Some($type(i64::from_be_bytes(bytes))).filter(|value| value.is_finite() || matches!(value.0, i64::MIN | i64::MAX))
        });
    )*};
}

timestamps! {
    Timestamp, "timestamp", "";
    Timestamptz, "timestamptz", "+00";
}

impl Timestamp {
    #[inline]
    fn print(&self, out: &mut impl Out) -> Printed {
        print_timestamp(self.0, None, out)
    }
}

impl Timestamptz {
    /// The same instant, to be printed as by a session that is `seconds` east of UTC then. `None` for 16 hours or more
    /// either way, which the server would not read.
    #[inline]
    pub const fn at_offset(self, seconds: i32) -> Option<OffsetTimestamptz> {
        if seconds.unsigned_abs() <= MAX_OFFSET { Some(OffsetTimestamptz { instant: self, seconds }) } else { None }
    }

    #[inline]
    fn print(&self, out: &mut impl Out) -> Printed {
        print_timestamp(self.0, Some(0), out)
    }
}

/// A [`Timestamptz`] that is printed at an offset from UTC, for a session in another zone. The binary format has no
/// offset, so it is that of the instant.
///
/// ```
/// use protoenc_postgres::Timestamptz;
///
/// let instant = Timestamptz::from_unix(0, 0).unwrap();
/// assert_eq!(instant.at_offset(-12_600).unwrap().to_string(), "1969-12-31 20:30:00-03:30");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct OffsetTimestamptz {
    instant: Timestamptz,
    seconds: i32,
}

impl OffsetTimestamptz {
    #[inline]
    fn print(&self, out: &mut impl Out) -> Printed {
        print_timestamp(self.instant.0, Some(self.seconds), out)
    }
}

printed!(OffsetTimestamptz);

impl EncodeValue<Binary> for OffsetTimestamptz {
    const ONE_PASS: bool = true;
    const VALUE_LEN: Option<usize> = <Timestamptz as EncodeValue<Binary>>::VALUE_LEN;

    #[inline]
    fn value_len(&self) -> Result<usize, EncodeError> {
        EncodeValue::<Binary>::value_len(&self.instant)
    }

    #[inline]
    fn encode_value(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        EncodeValue::<Binary>::encode_value(&self.instant, writer)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn print_timestamp(micros: i64, offset: Option<i32>, out: &mut impl Out) -> Printed {
    if !Timestamp(micros).is_finite() {
        return infinity(micros < 0, out);
    }
    // `MAX` is eight days short of what an `i64` holds, which leaves room for any offset.
    let local = micros + i64::from(offset.unwrap_or(0)) * SECOND;
    let days = local.div_euclid(DAY) as i32;
    print_day(days, out)?;
    out.array(*b" ")?;
    print_clock(local.rem_euclid(DAY) as u64, out)?;
    match offset {
        None => {}
        Some(0) => out.array(*b"+00")?,
        Some(seconds) => print_offset(seconds, out)?,
    }
    print_era(days, out)
}

/// Seconds, and then minutes, are left out if they are zero.
#[inline]
fn print_offset(offset: i32, out: &mut impl Out) -> Printed {
    let seconds = offset.unsigned_abs();
    out.array(if offset < 0 { *b"-" } else { *b"+" })?;
    out.two_digits((seconds / 3600) as u8)?;
    for unit in [60, 1] {
        if seconds % (60 * unit) != 0 {
            out.array(*b":")?;
            out.two_digits((seconds / unit % 60) as u8)?;
        }
    }
    Ok(())
}
