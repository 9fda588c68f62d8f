//! One type for every integer, so that each range check is written once. Inlining narrows it again.

use core::fmt;

/// Any `i128` or `u128`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[doc(hidden)]
pub struct Wide {
    bits: i128,
    /// Whether it is above `i128::MAX`, so that `bits` reads as negative.
    huge: bool,
}

#[doc(hidden)]
impl Wide {
    #[inline]
    pub const fn signed(value: i128) -> Self {
        Self { bits: value, huge: false }
    }

    #[inline]
    pub const fn unsigned(value: u128) -> Self {
        Self { bits: value as i128, huge: value > i128::MAX as u128 }
    }

    #[inline]
    pub(crate) const fn get(self) -> Option<i128> {
        if self.huge { None } else { Some(self.bits) }
    }

    /// What a `match` on a tag compares.
    #[inline]
    pub const fn key(self) -> i128 {
        self.bits
    }

    /// In two's complement.
    #[inline]
    pub(crate) const fn bits(self) -> u128 {
        self.bits as u128
    }

    #[inline]
    pub(crate) const fn is_negative(self) -> bool {
        self.bits < 0 && !self.huge
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) const fn fits(self, bits: u32, signed: bool) -> bool {
        if signed {
            let max = i128::MAX >> (128 - bits);
            !self.huge && self.bits >= !max && self.bits <= max
        } else {
            !self.is_negative() && self.bits() <= u128::MAX >> (128 - bits)
        }
    }
}

#[diagnostic::do_not_recommend]
impl ToInt for Wide {
    #[inline]
    fn to_int(&self) -> Option<Wide> {
        Some(*self)
    }
}

impl fmt::Debug for Wide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.huge { self.bits().fmt(f) } else { self.bits.fmt(f) }
    }
}

/// A value that is a number on the wire.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be encoded as an integer",
    note = "`repr` and `decimal` take a number, a `bool`, or a derived enum without fields or newtype of an integer",
    note = "for a list of them, write `each(repr = ...)`; an `Option` also needs `null`, `some_if` or `trailing`"
)]
#[doc(hidden)]
pub trait ToInt {
    /// Whether it is a `via` that gives the number, and may refuse to.
    const IS_CONVERTED: bool = false;

    /// `None` if the number would read back as another value.
    fn to_int(&self) -> Option<Wide>;
}
