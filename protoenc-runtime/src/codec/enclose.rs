//! A length directly before its payload: how it opens and closes around the bytes that it counts.

use super::Int;
use super::limits::Limit;
use super::prefix::{Prefix, Scaling};
use super::prelude::*;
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
    pub(super) fn put_with<C: Copy, P: Pass>(self, bytes: &[u8], ctx: C, out: &mut Output<'_, P>) -> Outcome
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
