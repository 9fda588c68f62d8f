//! The numbers and bytes that attributes take.
//!
//! A constant lives in its codec's type. That keeps the codec zero-sized, lets it into `FIXED_LEN`, and lets a `List`
//! recognise its own layout.

use core::marker::PhantomData;

use super::{ToInt, Wide, always_copy};

/// The `N` of an attribute.
pub trait Amount: Copy {
    const CONSTANT: Option<i128>;
    const SIZE: Option<usize> = match Self::CONSTANT {
        Some(value) if value >= 0 && value <= usize::MAX as i128 => Some(value as usize),
        _ => None,
    };

    #[inline]
    fn get(self) -> Option<i128> {
        Self::CONSTANT
    }

    /// `None` if the expression gave `None` or a negative value.
    #[inline]
    fn size(self) -> Option<u64> {
        self.get().filter(|value| *value >= 0).map(|value| u64::try_from(value).unwrap_or(u64::MAX))
    }

    /// The size, or `usize::MAX` if it is larger or not valid.
    #[inline]
    fn saturated(self) -> usize {
        self.size().and_then(|size| usize::try_from(size).ok()).unwrap_or(usize::MAX)
    }

    /// Whether the check that uses this amount has to wait for the write pass.
    #[inline]
    fn is_deferred(self) -> bool {
        false
    }
}

#[derive(Clone, Copy, Default)]
pub struct Const<const VALUE: i128>;

impl<const VALUE: i128> Amount for Const<VALUE> {
    const CONSTANT: Option<i128> = Some(VALUE);
}

/// An amount known only at run time. One word, so that a `List` can keep it; larger values saturate.
#[derive(Clone, Copy)]
pub struct Dyn(i64);

impl Dyn {
    const INVALID: i64 = i64::MIN;
    /// Stands for an amount that depends on the size that is being measured.
    pub const DEFERRED: Self = Self(i64::MIN + 1);

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(value: impl Operand) -> Self {
        Self(value.to_operand().map_or(Self::INVALID, |value| {
            value.get().unwrap_or(i128::MAX).clamp(i128::from(i64::MIN + 2), i128::from(i64::MAX)) as i64
        }))
    }
}

impl Amount for Dyn {
    const CONSTANT: Option<i128> = None;

    #[inline]
    fn get(self) -> Option<i128> {
        (self.0 > Self::DEFERRED.0).then_some(self.0.into())
    }

    #[inline]
    fn is_deferred(self) -> bool {
        self.0 == Self::DEFERRED.0
    }
}

/// What an expression that gives a number may return.
#[diagnostic::on_unimplemented(
    message = "this expression gives `{Self}`, which is not a number",
    label = "expected an integer, or an `Option` of one"
)]
pub trait Operand {
    fn to_operand(self) -> Option<Wide>;
}

#[diagnostic::do_not_recommend]
impl<T: ToInt> Operand for T {
    #[inline]
    fn to_operand(self) -> Option<Wide> {
        self.to_int()
    }
}

#[diagnostic::do_not_recommend]
impl<T: ToInt> Operand for Option<T> {
    #[inline]
    fn to_operand(self) -> Option<Wide> {
        self?.to_int()
    }
}

/// Constant bytes: a magic, a terminator or a null.
pub trait Literal: Copy {
    const BYTES: &'static [u8];
}

/// Up to 16 bytes, written as a big-endian number.
#[derive(Clone, Copy, Default)]
pub struct Lit<const VALUE: u128, const LEN: usize>;

impl<const VALUE: u128, const LEN: usize> Lit<VALUE, LEN> {
    const PADDED: &'static [u8; 16] = &VALUE.to_be_bytes();
}

impl<const VALUE: u128, const LEN: usize> Literal for Lit<VALUE, LEN> {
    const BYTES: &'static [u8] = Self::PADDED.split_at(16 - LEN).1;
}

/// Carries a constant that cannot be a const argument, because it uses generic parameters.
pub trait Constant<const SLOT: usize> {
    const VALUE: i128;
}

/// Carries bytes that do not fit a [`Lit`].
pub trait ConstantBytes<const SLOT: usize> {
    const BYTES: &'static [u8];
}

/// The constant that `Owner` carries in `SLOT`.
pub struct Of<Owner, const SLOT: usize>(PhantomData<fn() -> Owner>);

always_copy!([Owner, const SLOT: usize] Of<Owner, SLOT> = Self(PhantomData));

impl<Owner: Constant<SLOT>, const SLOT: usize> Amount for Of<Owner, SLOT> {
    const CONSTANT: Option<i128> = Some(Owner::VALUE);
}

impl<Owner: ConstantBytes<SLOT>, const SLOT: usize> Literal for Of<Owner, SLOT> {
    const BYTES: &'static [u8] = Owner::BYTES;
}
