//! `len` among bits.

use crate::codec::Int;
use crate::codec::limits::Limit;
use crate::codec::prefix::{Prefix, Scaling};
use crate::codec::prelude::*;
use crate::collections::check_capacity;

/// A length in bytes, whose payload starts wherever the prefix ends and is filled up to a whole number of them.
#[derive(Clone, Copy, Default)]
pub struct BitLen<P, K>(pub P, pub K);

impl<T, I, L, S, K, C> Encode<BitLen<Prefix<I, L, S>, K>, C> for T
where
    T: Encode<K, C> + ?Sized,
    I: Int<C>,
    L: Limit,
    S: Scaling,
    K: Copy,
    C: Copy,
{
    const SHAPE: Shape = Shape { two_pass: T::SHAPE.two_pass, ..Shape::UNKNOWN };
    const FLOW: Flow = I::FLOW.then(T::FLOW.enclosed());

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(
        &self,
        BitLen(prefix, inner): BitLen<Prefix<I, L, S>, K>,
        ctx: C,
        out: &mut Output<'_, impl Pass>,
    ) -> Outcome {
        // Its flow lets a payload start inside a byte only if that leaves its width the same.
        let len = out
            .measure_bits(
                0,
                #[cfg_attr(not(debug_assertions), inline(always))]
                |out| self.write(inner, ctx, out),
            )?
            .div_ceil(8);
        let len = usize::try_from(len).unwrap_or(usize::MAX);
        prefix.0.write(prefix.encode(len, ctx, out)?.0, ctx, out)?;
        if out.sizes() {
            return out.add(len);
        }
        let (start, payload) = (out.bit_mark(), out.begin_nested(usize::MAX));
        self.write(inner, ctx, out)?;
        out.fill_from(start)?;
        out.enclose(payload)?;
        out.confirm(out.bits_since(start) / 8 == len as u64)
    }
}

impl<'de, T: Decode<'de, K, C>, I: Int<C>, L: Limit, S: Scaling, K, C: Copy> Decode<'de, BitLen<Prefix<I, L, S>, K>, C>
    for T
{
    const SHAPE: Shape = Shape::UNKNOWN;
    const FLOW: Flow = I::FLOW.then(T::FLOW.enclosed());

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(
        BitLen(prefix, inner): BitLen<Prefix<I, L, S>, K>,
        ctx: C,
        input: &mut Input<'de, impl Mode>,
    ) -> Outcome<T> {
        let (at, len) = (input.mark(), prefix.read("length", ctx, input)?);
        check_capacity(len, T::MAX_LEN, at, input)?;
        // The payload ends as far into its last byte as it starts into its first.
        let (start, after) = (input.bit_mark(), input.enter(len)?);
        let value = T::read(inner, ctx, input)?;
        input.skip_fill_from(start)?;
        input.leave(after).map(|()| value)
    }
}
