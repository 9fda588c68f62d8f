//! `each_key(...)` and `each_value(...)`: the layout of a map's entry, or of a pair in a list.

use super::prelude::*;

/// A key in the layout `K`, and then its value in the layout `V`.
#[derive(Clone, Copy, Default)]
pub struct Entry<K, V>(pub K, pub V);

/// An entry that a map lends. Unlike a tuple of references, it has the shape and the layouts of what it points to.
pub struct Pair<'m, A, B>(pub &'m A, pub &'m B);

impl<A: Encode<K, C>, B: Encode<V, C>, K, V, C: Copy> Encode<Entry<K, V>, C> for Pair<'_, A, B> {
    const SHAPE: Shape = A::SHAPE.then(B::SHAPE);
    const FLOW: Flow = A::FLOW.then(B::FLOW);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, Entry(key, value): Entry<K, V>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        out.require_here(const { A::SHAPE.then(B::SHAPE).min })?;
        self.0.write(key, ctx, out)?;
        self.1.write(value, ctx, out)
    }
}

/// The same bytes as a tuple's.
impl<A, B, O: Copy, F, C: Copy> Encode<Plain<O, F>, C> for Pair<'_, A, B>
where
    A: Encode<Plain<O, Closed>, C>,
    B: Encode<Plain<O, Closed>, C>,
{
    const SHAPE: Shape = A::SHAPE.then(B::SHAPE);
    const FLOW: Flow = A::FLOW.then(B::FLOW);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, Plain(order, _): Plain<O, F>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        self.write(Entry(Plain(order, Closed), Plain(order, Closed)), ctx, out)
    }
}

impl<A: Encode<K, C>, B: Encode<V, C>, K, V, C: Copy> Encode<Entry<K, V>, C> for (A, B) {
    const SHAPE: Shape = A::SHAPE.then(B::SHAPE);
    const FLOW: Flow = A::FLOW.then(B::FLOW);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, codec: Entry<K, V>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        Pair(&self.0, &self.1).write(codec, ctx, out)
    }
}

/// For an `Iter` over a slice of pairs.
impl<T: Encode<Entry<K, V>, C>, K, V, C> Encode<Entry<K, V>, C> for &T {
    const SHAPE: Shape = Shape::UNKNOWN;
    const FLOW: Flow = T::FLOW;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, codec: Entry<K, V>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        T::write(self, codec, ctx, out)
    }
}

impl<'de, A: Decode<'de, K, C>, B: Decode<'de, V, C>, K, V, C: Copy> Decode<'de, Entry<K, V>, C> for (A, B) {
    const SHAPE: Shape = A::SHAPE.then(B::SHAPE);
    const FLOW: Flow = A::FLOW.then(B::FLOW);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(Entry(key, value): Entry<K, V>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
        input.require(const { A::SHAPE.then(B::SHAPE).min })?;
        Ok((A::read(key, ctx, input)?, B::read(value, ctx, input)?))
    }
}
