//! Keeps a mistake that has been reported from causing further errors.

use super::super::never;
use crate::codec::prelude::*;
use crate::codec::{Count, FromInt, Optional, Tagged, Target, UNKNOWN_MAGIC};

/// Lets types and values through unchanged if `SOUND`, and otherwise replaces them with [`Reported`].
pub struct Gate<const SOUND: bool>;

pub type Gated<G, T> = <G as Through<T>>::Passed;

pub trait Through<T> {
    type Passed;

    fn pass(value: T) -> Self::Passed;

    fn back(passed: Self::Passed) -> T;
}

impl<T> Through<T> for Gate<true> {
    type Passed = T;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pass(value: T) -> T {
        value
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn back(passed: T) -> T {
        passed
    }
}

impl<T> Through<T> for Gate<false> {
    type Passed = Reported;

    fn pass(_: T) -> Reported {
        Reported
    }

    fn back(_: Reported) -> T {
        never()
    }
}

/// A codec for every type, and a value for every use. It occurs only in programs that do not compile.
#[derive(Default)]
pub struct Reported;

#[diagnostic::do_not_recommend]
impl<T: ?Sized, C> Encode<Reported, C> for T {
    const SHAPE: Shape = Shape::EMPTY;
    const FLOW: Flow = Flow::REPORTED;
    const MAGIC: &'static [u8] = UNKNOWN_MAGIC;

    fn write(&self, _: Reported, _: C, _: &mut Output<'_, impl Pass>) -> Outcome {
        never()
    }
}

#[diagnostic::do_not_recommend]
impl<'de, T, C> Decode<'de, Reported, C> for T {
    const SHAPE: Shape = Shape::EMPTY;
    const FLOW: Flow = Flow::REPORTED;
    const MAGIC: &'static [u8] = UNKNOWN_MAGIC;

    fn read(_: Reported, _: C, _: &mut Input<'de, impl Mode>) -> Outcome<T> {
        never()
    }
}

#[diagnostic::do_not_recommend]
impl ToInt for Reported {
    fn to_int(&self) -> Option<Wide> {
        never()
    }
}

#[diagnostic::do_not_recommend]
impl FromInt for Reported {
    const TARGET: Target = u8::TARGET;
    const OTHERWISE: DecodeErrorKind = DecodeErrorKind::Invalid;

    fn from_int(_: Wide) -> Option<Self> {
        never()
    }
}

#[diagnostic::do_not_recommend]
impl Tagged for Reported {
    fn tag(&self) -> Option<Wide> {
        never()
    }
}

#[diagnostic::do_not_recommend]
impl Count for Reported {
    fn count(&self) -> usize {
        never()
    }
}

#[diagnostic::do_not_recommend]
impl Optional for Reported {
    type Inner = ();

    fn as_option(&self) -> Option<&()> {
        never()
    }
}
