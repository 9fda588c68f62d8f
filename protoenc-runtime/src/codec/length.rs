//! `len`, `len_is` and `rest`: a value that ends where its bytes do.

use super::Int;
use super::limits::Limit;
use super::prefix::{Prefix, Scaling};
use super::prelude::*;
use crate::collections::check_capacity;
use crate::encode::{Gap, Glimpse, Plan, Sizing, Span};

/// A length whose payload is being written.
pub struct Length<'w> {
    /// Where a prefix of the least width goes.
    gap: Gap<'w>,
    /// What a prefix whose width varies has been given so far.
    head: Head,
    payload: Span,
}

#[derive(Clone, Copy)]
enum Head {
    /// The gap.
    Least,
    /// This many bytes, which stand for a length that the payload has at least.
    Guessed { width: usize, len: usize },
    /// The bytes that stand for this length, which the payload has to have.
    Stated(usize),
}

/// A prefix that comes directly before its payload. A field's `len`, a type's and the usual `len_of` all use these.
impl<I: Copy, L: Limit, S: Scaling> Prefix<I, L, S> {
    /// Starts the payload, after a gap that [`close`](Self::close) fills in.
    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    pub fn open<'w, C>(self, ctx: C, out: &mut Output<'w, impl Pass>) -> Outcome<Length<'w>>
    where
        I: Int<C>,
    {
        let gap = out.gap(I::SHAPE.min)?;
        Ok(Length { gap, head: Head::Least, payload: out.begin_nested(self.most(ctx)) })
    }

    /// The same for any integer. For one whose width varies, this may size the `payload` or take a glance at it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn open_measured<'w, C: Copy>(
        self,
        ctx: C,
        out: &mut Output<'w, impl Pass>,
        payload: impl FnOnce(&mut Output<'_, Sizing>) -> Outcome,
    ) -> Outcome<Length<'w>>
    where
        I: Int<C>,
    {
        if const { I::SHAPE.fixed } || out.sizes() {
            return self.open(ctx, out);
        }
        let len = match out.plan() {
            // A user's integer is written only for the true length.
            Plan::Move if const { SMALL || I::SHAPE.min == 0 } => return self.open(ctx, out),
            Plan::Move => match out.glance(payload)? {
                Glimpse::Exactly(len) => len,
                Glimpse::AtLeast(least) => return self.open_guessed(least, ctx, out),
            },
            Plan::Known(len) => len,
            Plan::Measure => out.measure(payload)?,
        };
        self.put(self.encode(len, ctx, out)?, ctx, out)?;
        Ok(Length { gap: out.gap(0)?, head: Head::Stated(len), payload: out.begin_nested(usize::MAX) })
    }

    /// Leaves the room that a payload of `len` bytes needs, so that one which is mostly text or bytes does not move.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open_guessed<'w, C: Copy>(self, len: usize, ctx: C, out: &mut Output<'w, impl Pass>) -> Outcome<Length<'w>>
    where
        I: Int<C>,
    {
        let Some((raw, width)) = self.wide_guess(len, ctx, out) else { return self.open(ctx, out) };
        self.0.write_small(raw, ctx, out)?;
        Ok(Length { gap: out.gap(0)?, head: Head::Guessed { width, len }, payload: out.begin_nested(self.most(ctx)) })
    }

    /// Takes the whole result of opening, since moving a `Length` out of it costs a small build a copy each time.
    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    pub fn close<'w, C: Copy>(self, length: Outcome<Length<'w>>, ctx: C, out: &mut Output<'w, impl Pass>) -> Outcome
    where
        I: Int<C>,
    {
        let length = length?;
        let len = out.enclose(length.payload)?;
        if let (false, Head::Stated(stated)) = (I::SHAPE.fixed, length.head) {
            return out.confirm(stated == len);
        }
        if out.glances() && (I::SHAPE.fixed || out.is_glance()) {
            return Ok(());
        }
        let (raw, width) = self.encode_len(len, ctx, out)?;
        if const { I::SHAPE.fixed } {
            return self.0.fill(&length.gap, raw, ctx, out);
        }
        if out.sizes() {
            return out.add_prefix(I::SHAPE.min, width, len);
        }
        let room = match length.head {
            Head::Guessed { len: guess, .. } if guess == len && !S::INCLUDES_SELF => return Ok(()),
            Head::Guessed { width, .. } => width,
            _ if width == I::SHAPE.min && !SMALL => return self.0.fill(&length.gap, raw, ctx, out),
            _ => I::SHAPE.min,
        };
        out.fill_wider(
            (room, width, len),
            #[cfg_attr(not(debug_assertions), inline(always))]
            |out| self.0.write_small(raw, ctx, out),
        )
    }

    /// Writes the prefix and its payload, when that is just bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_with<C: Copy, P: Pass>(self, bytes: &[u8], ctx: C, out: &mut Output<'_, P>) -> Outcome
    where
        I: Int<C>,
    {
        if out.glances() && (I::SHAPE.fixed || out.is_glance()) {
            return out.add_small(I::SHAPE.min).and_then(|()| out.put_bytes(bytes));
        }
        let prefix = self.encode_len(crate::raw::len_of(bytes), ctx, out)?;
        let mut width = prefix.1;
        if const { I::SHAPE.min == 1 && !I::SHAPE.fixed && !P::SIZES && !SMALL } {
            // A varint is one byte for all short payloads. As a constant, that lets one check cover both.
            if width != 1 {
                crate::raw::rarely();
                self.put(prefix, ctx, out)?;
                return out.put_block(bytes);
            }
            width = 1;
        }
        out.require_both(width, bytes.len())?;
        self.put(prefix, ctx, out)?;
        out.put_bytes(bytes)
    }

    /// Reads the prefix, and makes the input end with the payload, which has the given [`Shape::size`]. Returns what follows.
    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    pub fn enter<'de, C>(
        self,
        role: &'static str,
        (min, fixed): (usize, bool),
        ctx: C,
        input: &mut Input<'de, impl Mode>,
    ) -> Outcome<&'de [u8]>
    where
        I: Int<C>,
    {
        let (start, payload) = (input.mark(), Shape { fixed, ..Shape::at_least(min) });
        input.require(min.saturating_add(I::SHAPE.min))?;
        let len = self.read(role, ctx, input)?;
        input.check_len(start, len, payload)?;
        input.enter(len)
    }
}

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
            |out| write_filled(self, (inner, ctx), out),
        )?;
        write_filled(self, (inner, ctx), out)?;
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
        let value = T::read(inner, ctx, input)?;
        if const { T::FLOW.needs_fill() } {
            input.skip_fill();
        }
        input.leave(after).map(|()| value)
    }
}

/// Writes a value that is all of a length, which is whole bytes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn write_filled<T: Encode<K, C> + ?Sized, K, C>(
    value: &T,
    (codec, ctx): (K, C),
    out: &mut Output<'_, impl Pass>,
) -> Outcome {
    value.write(codec, ctx, out)?;
    if const { T::FLOW.needs_fill() } { out.fill_byte() } else { Ok(()) }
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
    write_filled(value, (codec, ctx), out)?;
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
    let value = T::read(codec, ctx, input)?;
    if const { T::FLOW.needs_fill() } {
        input.skip_fill();
    }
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
        |out| write_filled(value, (codec, ctx), out),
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
        let value = T::read(inner, ctx, input)?;
        if const { T::FLOW.needs_fill() } {
            input.skip_fill();
        }
        input.nothing_left(input.rest().len())?;
        input.reader.rest = after;
        input.reader.notes.open(input.reader.lengths);
        Ok(value)
    }
}
