//! `flag = INT`: an `Option` that says itself whether it is `Some`.

use super::prelude::*;
use super::{FromInt, Int, Optional, Repr, convert};

/// 0 in the integer `I`, or 1 and then the value.
#[derive(Clone, Copy, Default)]
pub struct Flagged<I, K>(pub I, pub K);

impl<T: Optional<Inner: Encode<K, C>> + ?Sized, I: Int<C>, K, C: Copy> Encode<Flagged<I, K>, C> for T {
    const SHAPE: Shape = I::SHAPE.or_more();
    const FLOW: Flow = I::FLOW.then(<T::Inner as Encode<K, C>>::FLOW.optional());

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, Flagged(int, inner): Flagged<I, K>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        let value = self.as_option();
        value.is_some().write(Repr(int), ctx, out)?;
        let Some(value) = value else { return Ok(()) };
        value.write(inner, ctx, out)
    }
}

impl<'de, T: Decode<'de, K, C>, I: Int<C>, K, C: Copy> Decode<'de, Flagged<I, K>, C> for Option<T> {
    const SHAPE: Shape = I::SHAPE.or_more();
    const FLOW: Flow = I::FLOW.then(T::FLOW.optional());

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(Flagged(int, inner): Flagged<I, K>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
        if convert(input.mark(), int.read_shown(I::Value::TARGET, "flag", ctx, input)?, input)? {
            let (start, value) = (input.bit_mark(), T::read(inner, ctx, input).map(Some));
            if const { T::FLOW.has_bits } { input.locate(start, value) } else { value }
        } else {
            Ok(None)
        }
    }
}
