//! The Rust types that stand for a number on the wire.

use core::fmt;
use core::num::NonZero;

use crate::error::DecodeErrorKind;
use crate::layout::{ToInt, Wide};

/// The width and sign of the type that a number is read into.
#[derive(Clone, Copy)]
pub struct Target {
    pub(crate) bits: u32,
    pub(crate) signed: bool,
    /// Whether it is a length or a count, which seldom takes more than one byte.
    pub(crate) is_small: bool,
}

impl Target {
    pub(crate) const fn small(self) -> Self {
        Self { is_small: true, ..self }
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be decoded from an integer",
    note = "`repr` and `decimal` take a number, a `bool`, or a derived enum without fields or newtype of an integer",
    note = "for a list of them, write `each(repr = ...)`; an `Option` also needs `null`, `some_if` or `trailing`"
)]
#[doc(hidden)]
pub trait FromInt: Sized {
    const TARGET: Target;
    /// The error for a number that is no value of the type.
    const OTHERWISE: DecodeErrorKind = DecodeErrorKind::OutOfRange;

    fn from_int(value: Wide) -> Option<Self>;
}

/// An enum whose tag `tag_of` can take.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no tag for `tag_of` to take",
    note = "it must be a derived enum whose variants have tags"
)]
#[doc(hidden)]
pub trait Tagged {
    fn tag(&self) -> Option<Wide>;
}

/// Seals [`Integer`].
#[doc(hidden)]
pub trait Widen: Copy {
    const MAX: u128;

    fn wide(self) -> Wide;
}

/// Rust's integer types. It cannot be implemented for others.
pub trait Integer: Copy + Eq + Default + fmt::Debug + Widen + ToInt + FromInt {}

macro_rules! integers {
    ($signed:literal, $make:ident as $wide:ty: $($int:ty)*) => {$(
        impl Integer for $int {}

        impl Widen for $int {
            const MAX: u128 = <$int>::MAX as u128;

            #[inline]
            fn wide(self) -> Wide {
                Wide::$make(self as $wide)
            }
        }

        #[diagnostic::do_not_recommend]
        impl ToInt for $int {
            #[inline]
            fn to_int(&self) -> Option<Wide> {
                Some(self.wide())
            }
        }

        #[diagnostic::do_not_recommend]
        impl FromInt for $int {
            const TARGET: Target = Target { bits: <$int>::BITS, signed: $signed, is_small: false };

            #[inline]
            fn from_int(value: Wide) -> Option<Self> {
                value.fits(<$int>::BITS, $signed).then_some(value.bits() as $int)
            }
        }

        #[diagnostic::do_not_recommend]
        impl ToInt for NonZero<$int> {
            #[inline]
            fn to_int(&self) -> Option<Wide> {
                self.get().to_int()
            }
        }

        #[diagnostic::do_not_recommend]
        impl FromInt for NonZero<$int> {
            const TARGET: Target = <$int>::TARGET;
            const OTHERWISE: DecodeErrorKind = DecodeErrorKind::InvalidValue;

            #[inline]
            fn from_int(value: Wide) -> Option<Self> {
                Self::new(<$int>::from_int(value)?)
            }
        }
    )*};
}

integers!(false, unsigned as u128: u8 u16 u32 u64 u128 usize);
integers!(true, signed as i128: i8 i16 i32 i64 i128 isize);

#[diagnostic::do_not_recommend]
impl ToInt for bool {
    #[inline]
    fn to_int(&self) -> Option<Wide> {
        u8::from(*self).to_int()
    }
}

#[diagnostic::do_not_recommend]
impl FromInt for bool {
    const TARGET: Target = u8::TARGET;
    const OTHERWISE: DecodeErrorKind = DecodeErrorKind::InvalidValue;

    #[inline]
    fn from_int(value: Wide) -> Option<Self> {
        value.fits(1, false).then_some(value.bits() == 1)
    }
}

#[diagnostic::do_not_recommend]
impl ToInt for char {
    #[inline]
    fn to_int(&self) -> Option<Wide> {
        u32::from(*self).to_int()
    }
}

#[diagnostic::do_not_recommend]
impl FromInt for char {
    const TARGET: Target = u32::TARGET;
    const OTHERWISE: DecodeErrorKind = DecodeErrorKind::InvalidValue;

    #[inline]
    fn from_int(value: Wide) -> Option<Self> {
        Self::from_u32(u32::from_int(value)?)
    }
}
