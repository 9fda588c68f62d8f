//! `len`, `len_is` and `rest`: a value that ends where its bytes do.

use super::Int;
use super::limits::Limit;
use super::prefix::{Prefix, Scaling};
use super::prelude::*;
use crate::collections::check_capacity;

/// `len = INT`.
#[derive(Clone, Copy, Default)]
pub struct Len<P, K>(pub P, pub K);

impl<T, I, L, S, K, C> Encode<Len<Prefix<I, L, S>, K>, C> for T
where
    T: Encode<K, C> + ?Sized,
    I: Int<C>,
    L: Limit,
    S: Scaling,
    K: Copy,
    C: Copy,
{
    const SHAPE: Shape = I::SHAPE.then(T::SHAPE.filled());

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, Len(prefix, inner): Len<Prefix<I, L, S>, K>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        if let Some(bytes) = self.as_bytes(inner) {
            return prefix.put_with(bytes, ctx, out);
        }
        let length = prefix.open_measured(
            ctx,
            out,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |out| out.write_filled(self, inner, ctx),
        )?;
        out.write_filled(self, inner, ctx)?;
        prefix.close(Ok(length), ctx, out)
    }
}

impl<'de, T: Decode<'de, K, C>, I: Int<C>, L: Limit, S: Scaling, K, C: Copy> Decode<'de, Len<Prefix<I, L, S>, K>, C>
    for T
{
    const SHAPE: Shape = I::SHAPE.then(T::SHAPE.filled());

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(Len(prefix, inner): Len<Prefix<I, L, S>, K>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        let after = if const { T::MAX_LEN == usize::MAX } {
            prefix.enter("length", T::SHAPE.size(), ctx, input)?
        } else {
            let (start, len) = (input.mark(), prefix.read("length", ctx, input)?);
            check_capacity(len, T::MAX_LEN, start, input)?;
            input.enter(len)?
        };
        let value = input.read_filled(inner, ctx)?;
        input.leave(after).map(|()| value)
    }
}

/// Writes a value whose end a reader will know, and returns its length. The caller refuses more than `most` bytes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn write_enclosed<T: Encode<K, C> + ?Sized, K, C>(
    value: &T,
    (codec, ctx): (K, C),
    most: usize,
    out: &mut Output<'_, impl Pass>,
) -> Outcome<usize> {
    let span = out.begin_nested(most);
    out.write_filled(value, codec, ctx)?;
    out.enclose(span)
}

/// Reads a value from exactly the next `len` bytes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn read_enclosed<'de, T: Decode<'de, K, C>, K, C>(
    (codec, ctx): (K, C),
    len: usize,
    input: &mut Input<'de, impl Mode>,
) -> Outcome<T> {
    let after = input.enter(len)?;
    let value = input.read_filled(codec, ctx)?;
    input.leave(after).map(|()| value)
}

/// The size of a value that its codec fits into the constant `A`, if the write pass has to check that first.
///
/// The size pass does not visit a list's elements of a fixed size. One that is too long would then fail for want of
/// room, which does not say why.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn unvetted_len<A: Amount, T: Encode<K, C> + ?Sized, K, C>(
    value: &T,
    (codec, ctx): (K, C),
    out: &mut Output<'_, impl Pass>,
) -> Outcome<Option<usize>> {
    if const { A::SIZE.is_none() } || out.sizes() || out.is_trial() {
        return Ok(None);
    }
    let len = out.measure(
        #[cfg_attr(not(debug_assertions), inline(always))]
        |out| out.write_filled(value, codec, ctx),
    );
    len.map(Some)
}

/// `len_is = expr`.
#[derive(Clone, Copy, Default)]
pub struct LenIs<A, L, K>(pub A, pub L, pub K);

impl<T: Encode<K, C> + ?Sized, A: Amount, L: Limit, K: Copy, C: Copy> Encode<LenIs<A, L, K>, C> for T {
    const SHAPE: Shape = if A::SIZE.is_some() { Shape::of(A::SIZE) } else { T::SHAPE.or_more() };

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, LenIs(given, limits, inner): LenIs<A, L, K>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        if let Some(len) = unvetted_len::<A, _, _, _>(self, (inner, ctx), out)? {
            limits.check_given(len, given, out)?;
        }
        limits.check_given(write_enclosed(self, (inner, ctx), given.saturated(), out)?, given, out)
    }
}

impl<'de, T: Decode<'de, K, C>, A: Amount, L: Limit, K, C> Decode<'de, LenIs<A, L, K>, C> for T {
    const SHAPE: Shape = if A::SIZE.is_some() { Shape::of(A::SIZE) } else { T::SHAPE.or_more() };

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(LenIs(given, limits, inner): LenIs<A, L, K>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        let len = limits.read_given(given, input)?;
        check_capacity(len, T::MAX_LEN, input.mark(), input)?;
        input.check_len(input.mark(), len, T::SHAPE)?;
        read_enclosed((inner, ctx), len, input)
    }
}

/// `rest`: all that is left, but for the bytes that the following fields keep.
#[derive(Clone, Copy, Default)]
pub struct Rest<Kept, L, K>(pub Kept, pub L, pub K);

/// It may start inside a byte, unless limits count its bytes.
const fn rest_flow<L: Limit>(value: Flow) -> Flow {
    (if L::NONE { value.apart() } else { Flow::BYTES.then(value) }).then(Flow::FILL)
}

impl<T: Encode<K, C> + ?Sized, Kept: Amount, L: Limit, K, C> Encode<Rest<Kept, L, K>, C> for T {
    const FLOW: Flow = rest_flow::<L>(T::FLOW);
    const SHAPE: Shape = T::SHAPE.or_more();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, Rest(kept, limits, inner): Rest<Kept, L, K>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        limits.check(write_enclosed(self, (inner, ctx), limits.max(), out)? as u64, out)?;
        out.leave_open(kept.size().unwrap_or(0) as usize);
        Ok(())
    }
}

impl<'de, T: Decode<'de, K, C>, Kept: Amount, L: Limit, K, C> Decode<'de, Rest<Kept, L, K>, C> for T {
    const FLOW: Flow = rest_flow::<L>(T::FLOW);
    const SHAPE: Shape = T::SHAPE.or_more();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(Rest(kept, limits, inner): Rest<Kept, L, K>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        let (all, kept) = (input.rest(), ().read_given(kept, input)?);
        let min = limits.range().and_then(|(min, _)| usize::try_from(min).ok()).unwrap_or(0);
        if all.len() < kept || (!input.is_bounded() && all.len() - kept < min) {
            return Err(input.short(kept.saturating_add(min)));
        }
        let (own, after) = all.split_at(all.len() - kept);
        limits.verify(own.len() as u64, input.mark(), input)?;
        // Not `read_enclosed`: at the end of the input, a value that is cut short can still be completed.
        input.reader.rest = own;
        let value = input.read_filled(inner, ctx)?;
        input.nothing_left(input.rest().len())?;
        input.reader.rest = after;
        input.reader.notes.open(input.reader.lengths);
        Ok(value)
    }
}
