//! `count` and `count_is`: a list with a known number of elements.

use super::limits::Limit;
use super::list::Locates;
use super::prefix::{Prefix, Scaling};
use super::prelude::*;
use super::{DecodeItems, EncodeItems, Int, ReadEnd, WriteEnd};
use crate::collections::check_capacity;

/// The end of a list whose count a reader knows.
impl ReadEnd for usize {
    #[inline]
    fn count(self) -> Option<usize> {
        Some(self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn byte_len(self, _: &Input<'_, impl Mode>) -> Outcome<usize> {
        Ok(self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_at(self, index: usize, _: &Input<'_, impl Mode>) -> Outcome<bool> {
        Ok(index == self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty_element(self, input: &mut Input<'_, impl Mode>) -> Outcome {
        input.count_empty()
    }
}

/// Something that writes or checks a list's count before its elements.
trait Head: Copy {
    fn put(self, count: usize, out: &mut Output<'_, impl Pass>) -> Outcome;
}

/// The end of a list that is written after its count.
#[derive(Clone, Copy)]
struct AfterHead<H>(H);

impl<H: Head> WriteEnd for AfterHead<H> {
    const NEEDS_COUNT: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin(&mut self, count: usize, out: &mut Output<'_, impl Pass>) -> Outcome {
        self.0.put(count, out)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn element(&mut self, start: usize, out: &mut Output<'_, impl Pass>) -> Outcome {
        // Bytes pay for it even while they wait in the bit cursor.
        let position = start + usize::from(out.bit_mark().bits / 8);
        if out.mark() == start { out.count_empties(Empties::ONE, position) } else { Ok(()) }
    }
}

/// `count = INT`. `F` is [`Open`] if a length ends with the list.
#[derive(Clone, Copy, Default)]
pub struct Counted<P, E, F>(pub P, pub E, pub F);

impl<I: Int<C>, L: Limit, S: Scaling, C: Copy> Head for (Prefix<I, L, S>, C) {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put(self, count: usize, out: &mut Output<'_, impl Pass>) -> Outcome {
        let (prefix, ctx) = self;
        prefix.put(prefix.encode(count, ctx, out)?, ctx, out)
    }
}

impl<T, I: Int<C>, L: Limit, S: Scaling, E, F, C: Copy> Encode<Counted<Prefix<I, L, S>, E, F>, C> for T
where
    T: EncodeItems<E, C> + ?Sized,
{
    const SHAPE: Shape = I::SHAPE.then(T::SHAPE);
    const FLOW: Flow = I::FLOW.then(T::ELEMENT.list(T::LEN));

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, codec: Counted<Prefix<I, L, S>, E, F>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        self.write_items(codec.1, ctx, &mut AfterHead((codec.0, ctx)), out).map(drop)
    }
}

impl<'de, T, I: Int<C>, L: Limit, S: Scaling, E, F, C: Copy> Decode<'de, Counted<Prefix<I, L, S>, E, F>, C> for T
where
    T: DecodeItems<'de, E, C>,
    F: Locates<T::Reads>,
{
    const SHAPE: Shape = I::SHAPE.then(T::SHAPE);
    const FLOW: Flow = I::FLOW.then(T::ELEMENT.list(T::LEN));

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(codec: Counted<Prefix<I, L, S>, E, F>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        let (start, count) = (input.mark(), codec.0.read("count", ctx, input)?);
        check_capacity(count, T::CAPACITY, start, input)?;
        T::read_items(codec.1, ctx, count, input)
    }
}

/// `count_is = expr`, and the list of a `count_of`.
#[derive(Clone, Copy, Default)]
pub struct CountIs<A, L, E, F>(pub A, pub L, pub E, pub F);

impl<A: Amount, L: Limit> Head for CountIs<A, L, (), ()> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put(self, count: usize, out: &mut Output<'_, impl Pass>) -> Outcome {
        self.1.check_given(count, self.0, out)
    }
}

/// Only plain numbers make a fixed size here: asking other elements would be circular in a recursive type.
const fn shape(count: Option<usize>, width: Option<usize>, otherwise: Shape) -> Shape {
    match (count, width) {
        (Some(count), Some(width)) => Shape::exactly(width).times(count),
        _ => otherwise,
    }
}

impl<T: EncodeItems<E, C> + ?Sized, A: Amount, L: Limit, E, F, C> Encode<CountIs<A, L, E, F>, C> for T {
    const SHAPE: Shape = shape(A::SIZE, T::WIDTH, T::SHAPE);
    const FLOW: Flow = T::ELEMENT.list(if T::LEN.is_some() { T::LEN } else { A::SIZE });

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(
        &self,
        CountIs(given, limits, each, _): CountIs<A, L, E, F>,
        ctx: C,
        out: &mut Output<'_, impl Pass>,
    ) -> Outcome {
        self.write_items(each, ctx, &mut AfterHead(CountIs(given, limits, (), ())), out).map(drop)
    }
}

impl<'de, T: DecodeItems<'de, E, C>, A: Amount, L: Limit, E, F: Locates<T::Reads>, C>
    Decode<'de, CountIs<A, L, E, F>, C> for T
{
    const SHAPE: Shape = shape(A::SIZE, T::WIDTH, T::SHAPE);
    const FLOW: Flow = T::ELEMENT.list(if T::LEN.is_some() { T::LEN } else { A::SIZE });

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(
        CountIs(given, limits, each, _): CountIs<A, L, E, F>,
        ctx: C,
        input: &mut Input<'de, impl Mode>,
    ) -> Outcome<T> {
        T::read_items(each, ctx, limits.read_given(given, input)?, input)
    }
}
