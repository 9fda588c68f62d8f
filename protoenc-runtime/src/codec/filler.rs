//! `magic`, `pad` and `align`: bytes that stand for no value. Each is a layout of `()`.

use super::limits::Limit;
use super::prelude::*;

#[derive(Clone, Copy, Default)]
pub struct Magic<B>(pub B);

impl<B: Literal, C> Encode<Magic<B>, C> for () {
    const SHAPE: Shape = Shape::exactly(B::BYTES.len());
    const MAGIC: &'static [u8] = B::BYTES;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, _: Magic<B>, _: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        out.put_block(B::BYTES)
    }
}

impl<'de, B: Literal, C> Decode<'de, Magic<B>, C> for () {
    const SHAPE: Shape = Shape::exactly(B::BYTES.len());
    const MAGIC: &'static [u8] = B::BYTES;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(_: Magic<B>, _: C, input: &mut Input<'de, impl Mode>) -> Outcome {
        let start = input.mark();
        match input.rest().split_at_checked(B::BYTES.len()) {
            Some((bytes, rest)) if bytes == B::BYTES => input.reader.rest = rest,
            None if input.is_careful() && shared_len(B::BYTES, input.rest()) == input.rest().len() => {
                return Err(input.short(B::BYTES.len()));
            }
            _ => return Err(input.fail(start, Cause::Bare(DecodeErrorKind::WrongMagic))),
        }
        input.show_bytes("magic", B::BYTES);
        Ok(())
    }
}

/// A number as a magic, in a byte order that is chosen at run time: `B` if that is big-endian, and otherwise `L`.
#[derive(Clone, Copy)]
pub struct OrderedMagic<B, L, O>(pub B, pub L, pub O);

impl<B: Literal, L: Literal, O: ByteOrder, C> Encode<OrderedMagic<B, L, O>, C> for () {
    const SHAPE: Shape = Shape::exactly(B::BYTES.len());

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, magic: OrderedMagic<B, L, O>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        if magic.2.is_big() { self.write(Magic(magic.0), ctx, out) } else { self.write(Magic(magic.1), ctx, out) }
    }
}

impl<'de, B: Literal, L: Literal, O: ByteOrder, C> Decode<'de, OrderedMagic<B, L, O>, C> for () {
    const SHAPE: Shape = Shape::exactly(B::BYTES.len());

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(magic: OrderedMagic<B, L, O>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome {
        if magic.2.is_big() { Self::read(Magic(magic.0), ctx, input) } else { Self::read(Magic(magic.1), ctx, input) }
    }
}

/// Passes over padding, whatever it holds.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn skip(len: usize, input: &mut Input<'_, impl Mode>) -> Outcome {
    let start = input.mark();
    input.take(len)?;
    if len > 0 {
        input.show(start, "padding", None);
    }
    Ok(())
}

#[derive(Clone, Copy, Default)]
pub struct Pad<A>(pub A);

impl<A: Amount, C> Encode<Pad<A>, C> for () {
    const SHAPE: Shape = Shape::of(A::SIZE);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, Pad(len): Pad<A>, _: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        out.put_padding(out.amount(len.size())?)
    }
}

impl<'de, A: Amount, C> Decode<'de, Pad<A>, C> for () {
    const SHAPE: Shape = Shape::of(A::SIZE);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(Pad(len): Pad<A>, _: C, input: &mut Input<'de, impl Mode>) -> Outcome {
        skip(().read_given(len, input)?, input)
    }
}

/// Padding up to a multiple of `A`, counted from the mark where the declaring type starts.
#[derive(Clone, Copy)]
pub struct Align<A>(pub A, pub usize);

impl<A: Amount> Align<A> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn gap(self, mark: usize) -> Pad<Dyn> {
        let offset = mark.wrapping_sub(self.1) as u64;
        let gap = self.0.size().and_then(|align| Some(offset.checked_next_multiple_of(align)? - offset));
        Pad(Dyn::new(gap))
    }
}

impl<A: Amount, C> Encode<Align<A>, C> for () {
    const SHAPE: Shape = Shape::UNKNOWN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, align: Align<A>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        self.write(align.gap(out.mark()), ctx, out)
    }
}

impl<'de, A: Amount, C> Decode<'de, Align<A>, C> for () {
    const SHAPE: Shape = Shape::UNKNOWN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(align: Align<A>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome {
        Self::read(align.gap(input.mark()), ctx, input)
    }
}

/// `or_end`: alignment that a reader does without, as far as the enclosing length or the input ends first.
#[derive(Clone, Copy)]
pub struct OrEnd<F>(pub F);

impl<A: Amount, C> Encode<OrEnd<Align<A>>, C> for () {
    const SHAPE: Shape = Shape::UNKNOWN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, OrEnd(align): OrEnd<Align<A>>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        self.write(align, ctx, out)
    }
}

impl<'de, A: Amount, C> Decode<'de, OrEnd<Align<A>>, C> for () {
    const SHAPE: Shape = Shape::UNKNOWN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(OrEnd(align): OrEnd<Align<A>>, _: C, input: &mut Input<'de, impl Mode>) -> Outcome {
        let (len, left) = (().read_given(align.gap(input.mark()).0, input)?, input.rest().len());
        if len > left {
            // Anywhere else, the bytes that follow would be taken for the padding.
            input.reader.anchored.set(true);
        }
        skip(len.min(left), input)
    }
}

/// A filler and then a value.
#[derive(Clone, Copy, Default)]
pub struct Before<F, K>(pub F, pub K);

impl<T: Encode<K, C> + ?Sized, F, K, C: Copy> Encode<Before<F, K>, C> for T
where
    (): Encode<F, C>,
{
    const SHAPE: Shape = <() as Encode<F, C>>::SHAPE.then(T::SHAPE);
    const FLOW: Flow = <() as Encode<F, C>>::FLOW.then(T::FLOW);
    const MAGIC: &'static [u8] = <() as Encode<F, C>>::MAGIC;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, Before(filler, inner): Before<F, K>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        ().write(filler, ctx, out)?;
        self.write(inner, ctx, out)
    }
}

impl<'de, T: Decode<'de, K, C>, F, K, C: Copy> Decode<'de, Before<F, K>, C> for T
where
    (): Decode<'de, F, C>,
{
    const SHAPE: Shape = <() as Decode<'de, F, C>>::SHAPE.then(T::SHAPE);
    const FLOW: Flow = <() as Decode<'de, F, C>>::FLOW.then(T::FLOW);
    const MAGIC: &'static [u8] = <() as Decode<'de, F, C>>::MAGIC;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(Before(filler, inner): Before<F, K>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        <()>::read(filler, ctx, input)?;
        T::read(inner, ctx, input)
    }
}

/// A value and then a filler.
#[derive(Clone, Copy, Default)]
pub struct After<F, K>(pub F, pub K);

impl<T: Encode<K, C> + ?Sized, F, K, C: Copy> Encode<After<F, K>, C> for T
where
    (): Encode<F, C>,
{
    const SHAPE: Shape = T::SHAPE.then(<() as Encode<F, C>>::SHAPE);
    const FLOW: Flow = T::FLOW.then(<() as Encode<F, C>>::FLOW);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, After(filler, inner): After<F, K>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        self.write(inner, ctx, out)?;
        ().write(filler, ctx, out)
    }
}

impl<'de, T: Decode<'de, K, C>, F, K, C: Copy> Decode<'de, After<F, K>, C> for T
where
    (): Decode<'de, F, C>,
{
    const SHAPE: Shape = T::SHAPE.then(<() as Decode<'de, F, C>>::SHAPE);
    const FLOW: Flow = T::FLOW.then(<() as Decode<'de, F, C>>::FLOW);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(After(filler, inner): After<F, K>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        let value = T::read(inner, ctx, input)?;
        <()>::read(filler, ctx, input).map(|()| value)
    }
}
