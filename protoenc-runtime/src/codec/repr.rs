//! `repr = INT`.

use super::prelude::*;
use super::{FromInt, Int, convert};

#[derive(Clone, Copy, Default)]
pub struct Repr<I>(pub I);

impl<T: ToInt + ?Sized, I: Int<C>, C> Encode<Repr<I>, C> for T {
    const SHAPE: Shape = I::SHAPE;
    const FLOW: Flow = I::FLOW;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, Repr(int): Repr<I>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        int.write(int.checked(self, out)?, ctx, out)
    }
}

impl<'de, T: FromInt, I: Int<C>, C> Decode<'de, Repr<I>, C> for T {
    const SHAPE: Shape = I::SHAPE;
    const FLOW: Flow = I::FLOW;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(Repr(int): Repr<I>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        let (start, value) = (input.bit_mark(), int.read_shown(T::TARGET, "", ctx, input)?);
        if const { I::FLOW.has_bits } {
            return input.locate(start, convert(start.bytes, value, input));
        }
        convert(start.bytes, value, input)
    }
}
