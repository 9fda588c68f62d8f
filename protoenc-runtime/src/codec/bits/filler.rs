//! `magic`, `pad` and `align` among bits.

use crate::codec::prelude::*;

#[derive(Clone, Copy, Default)]
pub struct BitMagic<B, const LSB_FIRST: bool>(pub B);

impl<B: Literal, C, const LSB_FIRST: bool> Encode<BitMagic<B, LSB_FIRST>, C> for () {
    const SHAPE: Shape = Shape::of_bits(8).times(B::BYTES.len());
    const FLOW: Flow = Flow::of_bytes(Some(LSB_FIRST), B::BYTES.len());
    const MAGIC: &'static [u8] = B::BYTES;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, _: BitMagic<B, LSB_FIRST>, _: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        out.put_flowing(LSB_FIRST, B::BYTES)
    }
}

impl<'de, B: Literal, C, const LSB_FIRST: bool> Decode<'de, BitMagic<B, LSB_FIRST>, C> for () {
    const SHAPE: Shape = <() as Encode<BitMagic<B, LSB_FIRST>, C>>::SHAPE;
    const FLOW: Flow = <() as Encode<BitMagic<B, LSB_FIRST>, C>>::FLOW;
    const MAGIC: &'static [u8] = B::BYTES;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(_: BitMagic<B, LSB_FIRST>, _: C, input: &mut Input<'de, impl Mode>) -> Outcome {
        let start = input.bit_mark();
        for byte in B::BYTES {
            let found = input.take_bits(LSB_FIRST, 8);
            if input.relocate(start, found)? != u128::from(*byte) {
                return Err(input.fail(start.bytes, Cause::Bare(DecodeErrorKind::WrongMagic)));
            }
        }
        input.show_bits(start, "magic", Some(&format_args!("b\"{}\"", B::BYTES.escape_ascii())));
        Ok(())
    }
}

/// `A` times `UNIT` reserved bits.
#[derive(Clone, Copy, Default)]
pub struct BitPad<A, const UNIT: u32, const LSB_FIRST: bool>(pub A);

impl<A: Amount, C, const UNIT: u32, const LSB_FIRST: bool> Encode<BitPad<A, UNIT, LSB_FIRST>, C> for () {
    const SHAPE: Shape =
        if let Some(len) = A::SIZE { Shape::of_bits(UNIT as usize).times(len) } else { Shape::UNKNOWN };
    const FLOW: Flow = Flow::bits(LSB_FIRST, UNIT, true).list(A::SIZE);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, BitPad(len): BitPad<A, UNIT, LSB_FIRST>, _: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        out.put_zero_bits(LSB_FIRST, out.amount(len.size())?.saturating_mul(UNIT.into()))
    }
}

impl<'de, A: Amount, C, const UNIT: u32, const LSB_FIRST: bool> Decode<'de, BitPad<A, UNIT, LSB_FIRST>, C> for () {
    const SHAPE: Shape = <() as Encode<BitPad<A, UNIT, LSB_FIRST>, C>>::SHAPE;
    const FLOW: Flow = <() as Encode<BitPad<A, UNIT, LSB_FIRST>, C>>::FLOW;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(BitPad(len): BitPad<A, UNIT, LSB_FIRST>, _: C, input: &mut Input<'de, impl Mode>) -> Outcome {
        input.skip_bits(LSB_FIRST, input.amount(len.size())?.saturating_mul(UNIT.into()))
    }
}

/// Zeros up to the next byte boundary.
#[derive(Clone, Copy, Default)]
pub struct FillByte;

impl<C> Encode<FillByte, C> for () {
    const SHAPE: Shape = Shape::UNKNOWN;
    const FLOW: Flow = Flow::FILL;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, _: FillByte, _: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        out.fill_byte()
    }
}

impl<'de, C> Decode<'de, FillByte, C> for () {
    const SHAPE: Shape = Shape::UNKNOWN;
    const FLOW: Flow = Flow::FILL;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(_: FillByte, _: C, input: &mut Input<'de, impl Mode>) -> Outcome {
        input.skip_fill();
        Ok(())
    }
}
