//! `numeric`.

mod binary;
mod groups;
mod parse;
mod text;

use std::hash::{Hash, Hasher};

use protoenc::EncodeError;

use self::groups::{Groups, Scratch};
use super::ValueError;

/// The most digits that the server keeps behind the point.
const MAX_SCALE: u16 = 16_383;

const TOO_MANY_DIGITS: ValueError =
    ValueError("a `numeric` has at most 131072 digits before the point and 16383 behind it");

/// A `numeric`: a decimal number with up to 131,072 digits before the point and 16,383 behind it, NaN or an infinity.
///
/// It carries a value, and does no arithmetic. It keeps the zeros at the end of a fraction, and two are equal if they
/// are printed the same: `1.5` is not `1.50`, and NaN is NaN. A value of up to 38 digits takes no heap.
///
/// ```
/// use protoenc_postgres::Numeric;
///
/// assert_eq!(Numeric::new(-1250, 2).to_string(), "-12.50");
/// assert_eq!("1.2e3".parse(), Ok(Numeric::from(1200)));
/// assert_eq!("0.5".parse::<Numeric>()?.to_unscaled(2), Some(50));
/// # Ok::<(), protoenc_postgres::ValueError>(())
/// ```
#[derive(Clone)]
pub struct Numeric(Repr);

#[derive(Clone)]
enum Repr {
    Small { unscaled: i128, scale: i16 },
    Large(Groups<Box<[u16]>>),
    Special(Special),
}

/// Each has the number that stands in the place of a sign in binary format.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(u16)]
enum Special {
    NaN = 0xc000,
    Infinity = 0xd000,
    NegInfinity = 0xf000,
}

impl Numeric {
    /// `NaN`.
    pub const NAN: Self = Self(Repr::Special(Special::NaN));
    /// `Infinity`, which needs PostgreSQL 14.
    pub const INFINITY: Self = Self(Repr::Special(Special::Infinity));
    /// `-Infinity`, which needs PostgreSQL 14.
    pub const NEG_INFINITY: Self = Self(Repr::Special(Special::NegInfinity));

    /// `unscaled` divided by ten to the power of `scale`, with `scale` digits behind the point. A negative scale puts
    /// zeros before the point. With a scale over 16,383, encoding fails.
    #[inline]
    pub const fn new(unscaled: i128, scale: i16) -> Self {
        Self(Repr::Small { unscaled, scale })
    }

    /// Whether it is a number, and not NaN or an infinity.
    #[inline]
    pub const fn is_finite(&self) -> bool {
        !matches!(self.0, Repr::Special(_))
    }

    /// How many digits are printed behind the point.
    #[inline]
    pub fn scale(&self) -> u16 {
        match &self.0 {
            Repr::Small { scale, .. } => (*scale).max(0) as u16,
            Repr::Large(groups) => groups.scale,
            Repr::Special(_) => 0,
        }
    }

    /// The value times ten to the power of `scale`, as a decimal column of that scale stores it. `None` unless that is
    /// a whole number that fits.
    pub fn to_unscaled(&self, scale: i16) -> Option<i128> {
        match self.0 {
            Repr::Small { unscaled, scale: own } if own == scale => Some(unscaled),
            _ => self.groups(&mut Scratch::default()).ok()?.to_unscaled(scale),
        }
    }

    /// The nearest `f64`, which is an infinity for a number beyond all others.
    pub fn to_f64(&self) -> f64 {
        self.to_string().parse().unwrap_or(f64::NAN)
    }

    /// The one form that all equal numbers share.
    #[inline]
    fn groups<'a>(&'a self, scratch: &'a mut Scratch) -> Result<Groups<&'a [u16]>, Special> {
        match self.0 {
            Repr::Small { unscaled, scale } => Ok(Groups::split(unscaled, scale, scratch)),
            Repr::Large(ref groups) => Ok(groups.with(&*groups.digits)),
            Repr::Special(special) => Err(special),
        }
    }

    #[inline]
    fn check_scale(&self) -> Result<(), EncodeError> {
        if self.scale() > MAX_SCALE { Err(TOO_MANY_DIGITS.encoding()) } else { Ok(()) }
    }
}

/// Zero.
impl Default for Numeric {
    fn default() -> Self {
        Self::new(0, 0)
    }
}

impl PartialEq for Numeric {
    fn eq(&self, other: &Self) -> bool {
        self.groups(&mut Scratch::default()) == other.groups(&mut Scratch::default())
    }
}

impl Eq for Numeric {}

impl Hash for Numeric {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.groups(&mut Scratch::default()).hash(state);
    }
}

macro_rules! from_integers {
    ($($type:ty),*) => {$(
        impl From<$type> for Numeric {
            #[inline]
            fn from(value: $type) -> Self {
                Self::new(value.into(), 0)
            }
        }
    )*};
}

from_integers!(i8, i16, i32, i64, i128, u8, u16, u32, u64);
