//! Integers of a fixed width, alone or in a bit run.

use core::marker::PhantomData;

use super::{FromInt, Int, Integer, Target, convert};
use crate::codec::prelude::*;
use crate::decode::Line;
use crate::encode::Gap;

/// `BITS` bits, `SHIFT` bits above the bottom of an integer of `BYTES` bytes. It is signed if `T` is.
#[derive(Clone, Copy, Default)]
pub struct Fixed<T, O, const BYTES: usize, const BITS: u32, const SHIFT: u32>(O, PhantomData<T>);

impl<T: Integer, O: ByteOrder, const BYTES: usize, const BITS: u32, const SHIFT: u32> Fixed<T, O, BYTES, BITS, SHIFT> {
    const ONES: u128 = u128::MAX >> (128 - BITS);
    const SIGNED: bool = T::TARGET.signed;

    #[inline]
    pub fn new(order: O) -> Self {
        Self(order, PhantomData)
    }

    /// The run's bytes. It swaps in the narrowest type, where the optimiser finds a single instruction.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn bytes(self, run: u128) -> [u8; BYTES] {
        macro_rules! through {
            ($int:ty) => {{
                let run = run as $int;
                let big = (run << (<$int>::BITS - 8 * BYTES as u32)).to_be_bytes();
                resized(&if self.0.is_big() { big } else { run.to_le_bytes() })
            }};
        }
        match BYTES {
            ..=2 => through!(u16),
            3..=4 => through!(u32),
            5..=8 => through!(u64),
            _ => through!(u128),
        }
    }

    /// Writes the whole run.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn store(self, run: u128, out: &mut Output<'_, impl Pass>) -> Outcome {
        out.put_array(self.bytes(run))
    }

    /// Reads the whole run.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn load(self, input: &mut Input<'_, impl Mode>) -> Outcome<u128> {
        Ok(self.run(input.take_array()?))
    }

    /// The same two for a run between `bits` types, which may leave it `lsb_first` or not inside a byte.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn store_in(self, lsb_first: Option<bool>, run: u128, out: &mut Output<'_, impl Pass>) -> Outcome {
        if let Some(lsb_first) = lsb_first {
            out.put_bits(lsb_first, run, 8 * BYTES as u32)
        } else {
            self.store(run, out)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn load_in(self, lsb_first: Option<bool>, input: &mut Input<'_, impl Mode>) -> Outcome<u128> {
        if let Some(lsb_first) = lsb_first { input.take_bits(lsb_first, 8 * BYTES as u32) } else { self.load(input) }
    }

    /// The reverse of [`bytes`](Self::bytes).
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, bytes: &[u8; BYTES]) -> u128 {
        macro_rules! through {
            ($int:ty) => {{
                let padded = resized(bytes);
                let big = <$int>::from_be_bytes(padded) >> (<$int>::BITS - 8 * BYTES as u32);
                (if self.0.is_big() { big } else { <$int>::from_le_bytes(padded) }).into()
            }};
        }
        match BYTES {
            ..=2 => through!(u16),
            3..=4 => through!(u32),
            5..=8 => through!(u64),
            _ => through!(u128),
        }
    }

    /// A field's share of the run. Only the write pass checks it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn pack<V: ToInt + ?Sized>(self, value: &V, out: &Output<'_, impl Pass>) -> Outcome<u128> {
        if out.sizes() {
            return Ok(0);
        }
        Ok((Int::<()>::checked(self, value, out)?.bits() & Self::ONES) << SHIFT)
    }

    /// Adds a field's share to a run that has been left as a gap.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn merge<'w, V: ToInt + ?Sized>(self, gap: &Gap<'w>, value: &V, out: &mut Output<'w, impl Pass>) -> Outcome {
        let share = self.pack(value, out)?;
        let Some(bytes) = out.revisit(gap).first_chunk_mut() else { return out.confirm(false) };
        *bytes = self.bytes(self.run(bytes) | share);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn extract(run: u128) -> Wide {
        if Self::SIGNED {
            Wide::signed(((run >> SHIFT) << (128 - BITS)) as i128 >> (128 - BITS))
        } else {
            Wide::unsigned((run >> SHIFT) & Self::ONES)
        }
    }

    /// A field of the run that has just been read.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn unpack<V: FromInt, M: Mode>(self, run: u128, input: &Input<'_, M>) -> Outcome<V> {
        let (value, end) = (Self::extract(run), input.mark());
        if M::TRACED && input.bits.len > 0 {
            let after = if input.bits.lsb_first { 8 * BYTES as u32 - SHIFT - BITS } else { SHIFT };
            input.show_earlier_bits(after + BITS, after, "", Some(&value));
        } else if M::TRACED {
            let mask = self.bytes(Self::ONES << SHIFT);
            input.mode.show(Line {
                bytes: end - BYTES..end,
                mask: (BITS as usize != 8 * BYTES).then_some(&mask),
                lsb_first: !self.0.is_big(),
                role: "",
                value: Some(&value),
            });
        }
        convert(end - BYTES, value, input)
    }
}

impl<T: Integer, O: ByteOrder, C, const BYTES: usize, const BITS: u32, const SHIFT: u32> Int<C>
    for Fixed<T, O, BYTES, BITS, SHIFT>
{
    type Value = T;
    const SHAPE: Shape = Shape::exactly(BYTES);
    const MAX: u128 = Self::ONES >> Self::SIGNED as u32;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn accepts(self, value: Wide) -> bool {
        value.fits(BITS, Self::SIGNED)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(self, value: Wide, _: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        self.store((value.bits() & Self::ONES) << SHIFT, out)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill<'w>(self, gap: &Gap<'w>, value: Wide, _: C, out: &mut Output<'w, impl Pass>) -> Outcome {
        let Some(bytes) = out.revisit(gap).first_chunk_mut() else { return out.confirm(false) };
        *bytes = self.bytes((value.bits() & Self::ONES) << SHIFT);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(self, _: Target, _: C, input: &mut Input<'_, impl Mode>) -> Outcome<Wide> {
        self.load(input).map(Self::extract)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn mask(self) -> [u8; 16] {
        resized(&self.bytes(Self::ONES << SHIFT))
    }

    fn is_little(self) -> bool {
        !self.0.is_big()
    }
}

/// `bytes` cut short or filled up with zeros. Unlike `copy_from_slice`, this leaves no call in a small build.
#[cfg_attr(not(debug_assertions), inline(always))]
fn resized<const FROM: usize, const TO: usize>(bytes: &[u8; FROM]) -> [u8; TO] {
    let mut resized = [0; TO];
    match (resized.first_chunk_mut(), bytes.first_chunk()) {
        (_, Some(first)) => resized = *first,
        (Some(first), None) => *first = *bytes,
        (None, None) => {}
    }
    resized
}
