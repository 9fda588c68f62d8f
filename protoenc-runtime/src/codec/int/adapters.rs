//! Wire integers made from others.

use super::{Int, Target};
use crate::codec::prelude::*;

/// `canonical`: reads only the form that it would write.
#[derive(Clone, Copy, Default)]
pub struct Canonical<I>(pub I);

/// An integer that never takes the value `N`, which means `None`.
#[derive(Clone, Copy, Default)]
pub struct Except<I, N>(pub I, pub N);

macro_rules! like_inner {
    () => {
        type Value = I::Value;
        const SHAPE: Shape = I::SHAPE;
        const FLOW: Flow = I::FLOW;
        const MAX: u128 = I::MAX;
        const IS_UNSIGNED_VARINT: bool = I::IS_UNSIGNED_VARINT;

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn accepts(self, value: Wide) -> bool {
            self.0.accepts(value)
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn write(self, value: Wide, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
            self.0.write(value, ctx, out)
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn write_small(self, value: Wide, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
            self.0.write_small(value, ctx, out)
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn len(self, value: Wide, ctx: C, out: &Output<'_, impl Pass>) -> Outcome<usize> {
            self.0.len(value, ctx, out)
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn mask(self) -> [u8; 16] {
            self.0.mask()
        }

        fn is_little(self) -> bool {
            self.0.is_little()
        }
    };
}

impl<I: Int<C>, C: Copy> Int<C> for Canonical<I> {
    like_inner!();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(self, target: Target, ctx: C, input: &mut Input<'_, impl Mode>) -> Outcome<Wide> {
        let (start, value) = (input.mark(), self.0.read(target, ctx, input)?);
        if self.0.width(value, ctx) == Some(input.mark() - start) {
            return Ok(value);
        }
        Err(input.fail(start, Cause::number(DecodeErrorKind::NotCanonical, value)))
    }
}

impl<I: Int<C>, N: Amount, C> Int<C> for Except<I, N> {
    like_inner!();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(self, target: Target, ctx: C, input: &mut Input<'_, impl Mode>) -> Outcome<Wide> {
        self.0.read(target, ctx, input)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_null(self, value: Wide) -> bool {
        self.1.get().is_some_and(|null| Wide::signed(null) == value)
    }
}
