//! `interval`.

use super::print::{Out, Printed, infinity, printed};
use super::time::{HOUR, print_clock};
use super::{ValueError, fixed_binary};

/// An `interval`: months, days and microseconds, each with a sign of its own.
///
/// Two are equal if all three parts are, whereas the server's `=` takes a month for 30 days and a day for 24 hours.
///
/// ```
/// use protoenc_postgres::Interval;
///
/// let interval = Interval::new(14, -3, 1_500_000);
/// assert_eq!(interval.to_string(), "1 year 2 mons -3 days +00:00:01.5");
/// assert_eq!("P1Y2M-3DT1.5S".parse(), Ok(interval));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Interval {
    months: i32,
    days: i32,
    micros: i64,
}

impl Interval {
    /// `infinity`: each part at its largest. Before PostgreSQL 17, the server takes those parts for a finite interval,
    /// and refuses the word.
    pub const INFINITY: Self = Self::new(i32::MAX, i32::MAX, i64::MAX);
    /// `-infinity`: each part at its smallest. It too needs PostgreSQL 17.
    pub const NEG_INFINITY: Self = Self::new(i32::MIN, i32::MIN, i64::MIN);

    pub(super) const OUT_OF_RANGE: ValueError = ValueError("the value is out of range for `interval`");

    /// The interval with these parts.
    #[inline]
    pub const fn new(months: i32, days: i32, micros: i64) -> Self {
        Self { months, days, micros }
    }

    /// The months, with twelve for each year.
    #[inline]
    pub const fn months(self) -> i32 {
        self.months
    }

    /// The days.
    #[inline]
    pub const fn days(self) -> i32 {
        self.days
    }

    /// The hours, minutes and seconds, in microseconds.
    #[inline]
    pub const fn micros(self) -> i64 {
        self.micros
    }

    /// Whether it is neither infinity.
    #[inline]
    pub const fn is_finite(self) -> bool {
        !matches!(self, Self::INFINITY | Self::NEG_INFINITY)
    }

    fn print(&self, out: &mut impl Out) -> Printed {
        if !self.is_finite() {
            return infinity(self.months < 0, out);
        }
        let mut previous = 0;
        for (count, unit) in [(self.months / 12, &b" years"[..]), (self.months % 12, b" mons"), (self.days, b" days")] {
            if count != 0 {
                print_sign(previous, count < 0, out)?;
                out.number(count.unsigned_abs().into())?;
                out.bytes(&unit[..unit.len() - usize::from(count == 1)])?;
                previous = count;
            }
        }
        if self.micros == 0 && previous != 0 {
            return Ok(());
        }
        print_sign(previous, self.micros < 0, out)?;
        let (micros, hundred_hours) = (self.micros.unsigned_abs(), 100 * HOUR as u64);
        if micros >= hundred_hours {
            out.number(micros / hundred_hours)?;
        }
        print_clock(micros % hundred_hours, out)
    }
}

/// What comes between a part and the `previous` one, which is zero if there is none. Only a minus calls for a plus.
#[inline]
fn print_sign(previous: i32, negative: bool, out: &mut impl Out) -> Printed {
    if previous != 0 {
        out.array(*b" ")?;
    }
    if negative || previous < 0 { out.array(if negative { *b"-" } else { *b"+" }) } else { Ok(()) }
}

printed!(Interval);
fixed_binary!(
    Interval,
    "interval",
    16,
    |Interval { months, days, micros }| {
        (i128::from(micros) << 64 | i128::from(days as u32) << 32 | i128::from(months as u32)).to_be_bytes()
    },
    |bytes| {
        let bits = i128::from_be_bytes(bytes);
        Some(Interval { micros: (bits >> 64) as i64, days: (bits >> 32) as i32, months: bits as i32 })
    }
);
