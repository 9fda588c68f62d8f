//! Wire integers that take the next bits.

use core::marker::PhantomData;

use crate::codec::prelude::*;
use crate::codec::{Int, Integer, Target, convert};

/// `BITS` bits, which are signed if `T` is. Whole bytes are in the byte order `O`. Unless it `CROSSES`, the type gives
/// its bits no direction from one byte to the next, so they have to fit into one.
#[derive(Clone, Copy, Default)]
pub struct BitInt<T, O, const LSB_FIRST: bool, const BITS: u32, const CROSSES: bool>(O, PhantomData<T>);

impl<T: Integer, O: ByteOrder, const LSB_FIRST: bool, const BITS: u32, const CROSSES: bool>
    BitInt<T, O, LSB_FIRST, BITS, CROSSES>
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(order: O) -> Self {
        Self(order, PhantomData)
    }

    /// From a number to the bits that flow, and back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ordered(self, bits: u128) -> u128 {
        if BITS % 8 == 0 && self.0.is_big() == LSB_FIRST { bits.swap_bytes() >> (128 - BITS) } else { bits }
    }

    // A computed field's integer is a run by itself, so these have the names that they have for `Fixed`.

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn pack<V: ToInt + ?Sized>(self, value: &V, out: &Output<'_, impl Pass>) -> Outcome<u128> {
        if out.sizes() { Ok(0) } else { Int::<()>::checked(self, value, out).map(Wide::bits) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn store(self, bits: u128, out: &mut Output<'_, impl Pass>) -> Outcome {
        out.put_bits(LSB_FIRST, self.ordered(bits), BITS)
    }

    /// Writes zeros, for [`merge`](Self::merge) to fill in.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn gap(self, out: &mut Output<'_, impl Pass>) -> Outcome<BitMark> {
        let start = out.bit_mark();
        self.store(0, out).map(|()| start)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn merge<V: ToInt + ?Sized>(self, gap: &BitMark, value: &V, out: &mut Output<'_, impl Pass>) -> Outcome {
        out.fill_bits(*gap, LSB_FIRST, self.ordered(self.pack(value, out)?), BITS)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take(self, input: &mut Input<'_, impl Mode>) -> Outcome<T> {
        convert(input.mark(), self.read_shown(T::TARGET, "", (), input)?, input)
    }
}

impl<T: Integer, O: ByteOrder, C, const LSB_FIRST: bool, const BITS: u32, const CROSSES: bool> Int<C>
    for BitInt<T, O, LSB_FIRST, BITS, CROSSES>
{
    type Value = T;
    const SHAPE: Shape = Shape::of_bits(BITS as usize);
    const FLOW: Flow = Flow::bits(LSB_FIRST, BITS, CROSSES);
    const MAX: u128 = u128::MAX >> (128 - BITS) >> T::TARGET.signed as u32;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn accepts(self, value: Wide) -> bool {
        value.fits(BITS, T::TARGET.signed)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(self, value: Wide, _: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        self.store(value.bits(), out)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(self, _: Target, _: C, input: &mut Input<'_, impl Mode>) -> Outcome<Wide> {
        let bits = self.ordered(input.take_bits(LSB_FIRST, BITS)?);
        Ok(if T::TARGET.signed {
            Wide::signed((bits << (128 - BITS)) as i128 >> (128 - BITS))
        } else {
            Wide::unsigned(bits)
        })
    }
}

/// H.264's `ue(v)`, or if `T` is signed its `se(v)`: a code from 1 up, after a zero for each of its bits but the first.
#[derive(Clone, Copy, Default)]
pub struct ExpGolomb<T>(PhantomData<T>);

impl<T: Integer, C> Int<C> for ExpGolomb<T> {
    type Value = T;
    const SHAPE: Shape = Shape::UNKNOWN;
    const FLOW: Flow = Flow::bits(false, 1, true).then(Flow::bits(false, 2, true).repeated());
    const MAX: u128 = if T::TARGET.signed { i64::MAX as u128 } else { u64::MAX as u128 - 1 };

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn accepts(self, value: Wide) -> bool {
        let max = <Self as Int<C>>::MAX as i128;
        value.get().is_some_and(|value| value <= max && value >= if T::TARGET.signed { -max } else { 0 })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(self, value: Wide, _: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        let code = match value.key() as i64 {
            value if !T::TARGET.signed => (value as u64).wrapping_add(1),
            value => value.unsigned_abs() << 1 | u64::from(value <= 0),
        };
        out.put_golomb(code)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(self, _: Target, _: C, input: &mut Input<'_, impl Mode>) -> Outcome<Wide> {
        let (start, code) = (input.bit_mark(), input.take_golomb());
        let Some(code) = input.relocate(start, code)? else {
            return Err(input.refuse(
                start.bytes,
                DecodeErrorKind::OutOfRange,
                "the Exp-Golomb code has more than 64 bits",
            ));
        };
        Ok(Wide::signed(match code {
            _ if !T::TARGET.signed => (code - 1).into(),
            _ if code % 2 == 0 => (code / 2).into(),
            _ => -i128::from(code / 2),
        }))
    }
}
