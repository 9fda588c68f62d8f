//! `padded` and `pad_to`: a value that is filled up behind.

use super::filler::skip;
use super::length::{read_enclosed, unvetted_len, write_enclosed};
use super::limits::Limit;
use super::prelude::*;
use super::text::padding;
use super::{DecodeItems, Eagerly, EncodeItems, ReadEnd, WriteEnd};

#[cfg_attr(not(debug_assertions), inline(always))]
fn byte(fill: impl Amount) -> Option<u8> {
    u8::try_from(fill.get()?).ok()
}

/// A value in `A` bytes, of which it leaves the last to the fill `F`.
#[derive(Clone, Copy, Default)]
pub struct Padded<A, F, K>(pub A, pub F, pub K);

impl<T: Encode<K, C> + ?Sized, A: Amount, F: Amount, K: Copy, C: Copy> Encode<Padded<A, F, K>, C> for T {
    const SHAPE: Shape = Shape::of(A::SIZE);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, Padded(room, fill, inner): Padded<A, F, K>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        if let Some(len) = unvetted_len::<A, _, _, _>(self, (inner, ctx), out)? {
            padding(room, len, out)?;
        }
        // The fill is inside the span, since a reader of the value sees it.
        let (fill, start, span) = (out.amount(byte(fill))?, out.mark(), out.begin_nested(room.saturated()));
        out.write_filled(self, inner, ctx)?;
        let gap = out.gap(padding(room, out.mark() - start, out)?)?;
        if fill != 0 {
            out.revisit(&gap).fill(fill);
        }
        out.enclose(span).map(drop)
    }
}

impl<'de, T: Decode<'de, K, C>, A: Amount, F, K, C> Decode<'de, Padded<A, F, K>, C> for T {
    const SHAPE: Shape = Shape::of(A::SIZE);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(Padded(room, _, inner): Padded<A, F, K>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        let after = input.enter(().read_given(room, input)?)?;
        let value = input.read_filled(inner, ctx)?;
        skip(input.rest().len(), input)?;
        input.leave(after).map(|()| value)
    }
}

/// A value, and zeros up to a multiple of `A` bytes.
#[derive(Clone, Copy, Default)]
pub struct PadTo<A, K>(pub A, pub K);

/// How many bytes `len` is short of a multiple.
#[cfg_attr(not(debug_assertions), inline(always))]
fn shortfall(len: usize, multiple: impl Amount) -> Option<usize> {
    let multiple = usize::try_from(multiple.size()?).ok()?;
    Some((multiple - len.checked_rem(multiple)?) % multiple)
}

impl<T: Encode<K, C> + ?Sized, A: Amount, K, C> Encode<PadTo<A, K>, C> for T {
    const SHAPE: Shape = T::SHAPE.aligned::<A>();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, PadTo(multiple, inner): PadTo<A, K>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        let start = out.mark();
        out.write_filled(self, inner, ctx)?;
        out.put_zeros(out.amount(shortfall(out.mark() - start, multiple))?)
    }
}

impl<'de, T: Decode<'de, K, C>, A: Amount, K, C> Decode<'de, PadTo<A, K>, C> for T {
    const SHAPE: Shape = T::SHAPE.aligned::<A>();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(PadTo(multiple, inner): PadTo<A, K>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        let start = input.mark();
        let value = input.read_filled(inner, ctx)?;
        skip(input.amount(shortfall(input.mark() - start, multiple))?, input).map(|()| value)
    }
}

/// The end of a value that has none of its own: bytes of `F` up to a multiple of `M`, or any number of them if that is 0.
#[derive(Clone, Copy, Default)]
pub struct Fill<F, M>(pub F, pub M);

impl<F: Amount, M: Amount> Fill<F, M> {
    /// The most bytes that can be fill.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn most(self) -> usize {
        self.1.saturated().wrapping_sub(1)
    }

    /// Where the fill starts.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn find(self, input: &Input<'_, impl Mode>) -> Outcome<FillAt> {
        let (fill, rest) = (input.amount(byte(self.0))?, input.rest());
        let len = rest.iter().rev().take(self.most()).take_while(|byte| **byte == fill).count();
        Ok(FillAt(input.mark() + rest.len() - len))
    }

    /// Refuses the value from `start` on if a reader would take its last `len` bytes for fill.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check(self, start: usize, len: usize, out: &mut Output<'_, impl Pass>) -> Outcome {
        let (fill, end) = (out.amount(byte(self.0))?, out.mark());
        let is_lost = end > start
            && len + shortfall(end - start, self.1).unwrap_or(0) <= self.most()
            && out.since(end.saturating_sub(len)).iter().all(|byte| *byte == fill);
        out.unambiguous(!is_lost, "the value ends with its fill, which a reader would drop")
    }
}

/// The end of a list whose fill starts at this offset. Its last element may reach beyond that.
#[derive(Clone, Copy)]
struct FillAt(usize);

impl ReadEnd for FillAt {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn byte_len(self, input: &Input<'_, impl Mode>) -> Outcome<usize> {
        Ok(self.0.saturating_sub(input.mark()))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_at(self, _: usize, input: &Input<'_, impl Mode>) -> Outcome<bool> {
        Ok(input.mark() >= self.0)
    }
}

/// Keeps the size of the last element.
#[derive(Clone, Copy)]
struct LastLen(usize);

impl WriteEnd for LastLen {
    const IS_LAX: bool = false;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn element(&mut self, start: usize, out: &mut Output<'_, impl Pass>) -> Outcome {
        self.0 = out.mark() - start;
        Open.element(start, out)
    }
}

/// Elements up to the point where only fill remains. An array has all of its own.
#[derive(Clone, Copy, Default)]
pub struct UpToFill<F, E>(pub F, pub E);

const fn up_to_fill(element: Flow, count: Option<usize>) -> Flow {
    if count.is_some() { element.list(count) } else { element.bytewise() }
}

impl<T: EncodeItems<E, C> + ?Sized, F: Amount, M: Amount, E, C> Encode<UpToFill<Fill<F, M>, E>, C> for T {
    const SHAPE: Shape = T::SHAPE;
    const FLOW: Flow = up_to_fill(T::ELEMENT, T::LEN);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, UpToFill(fill, each): UpToFill<Fill<F, M>, E>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        if const { T::LEN.is_some() } {
            return self.write_items(each, ctx, &mut Closed, out).map(drop);
        }
        let (start, mut last) = (out.mark(), LastLen(T::WIDTH.unwrap_or(0)));
        if const { T::WIDTH.is_some() } {
            self.write_items(each, ctx, &mut Open, out)?;
        } else {
            self.write_items(each, ctx, &mut last, out)?;
        }
        fill.check(start, last.0, out)
    }
}

impl<'de, T: DecodeItems<'de, E, C, Reads = Eagerly>, F: Amount, M: Amount, E, C>
    Decode<'de, UpToFill<Fill<F, M>, E>, C> for T
{
    const SHAPE: Shape = T::SHAPE;
    const FLOW: Flow = up_to_fill(T::ELEMENT, T::LEN);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(UpToFill(fill, each): UpToFill<Fill<F, M>, E>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        if const { T::LEN.is_some() } {
            T::read_items(each, ctx, Open, input)
        } else {
            T::read_items(each, ctx, fill.find(input)?, input)
        }
    }
}

/// A value that is not a list, such as a `decimal`, in the bytes before the fill.
#[derive(Clone, Copy, Default)]
pub struct BeforeFill<F, K>(pub F, pub K);

impl<T: Encode<K, C> + ?Sized, F: Amount, M: Amount, K, C> Encode<BeforeFill<Fill<F, M>, K>, C> for T {
    const SHAPE: Shape = T::SHAPE.or_more();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, codec: BeforeFill<Fill<F, M>, K>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        let start = out.mark();
        write_enclosed(self, (codec.1, ctx), usize::MAX, out)?;
        codec.0.check(start, 1, out)
    }
}

impl<'de, T: Decode<'de, K, C>, F: Amount, M: Amount, K, C> Decode<'de, BeforeFill<Fill<F, M>, K>, C> for T {
    const SHAPE: Shape = T::SHAPE.or_more();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(codec: BeforeFill<Fill<F, M>, K>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        read_enclosed((codec.1, ctx), codec.0.find(input)?.byte_len(input)?, input)
    }
}
