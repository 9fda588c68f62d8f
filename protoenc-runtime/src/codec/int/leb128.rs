//! Varints of seven bits a byte.

use super::varint::VARINT;
use super::{Int, Target};
use crate::codec::prelude::*;
use crate::raw::rarely;

/// Seven bits a byte, lowest first.
#[derive(Clone, Copy, Default)]
pub struct Leb128;

#[cfg_attr(not(debug_assertions), inline(always))]
fn leb128_len(value: u128) -> usize {
    if value < 0x80 {
        return 1;
    }
    // A multiplication by 37/256 divides these few values by 7 exactly.
    let bits = u64::try_from(value).map_or_else(|_| value.ilog2(), |value| (value | 1).ilog2());
    if bits < 64 { (bits as usize * 37 / 256) + 1 } else { bits as usize / 7 + 1 }
}

/// The top bit of each byte of a word.
const TOPS: u64 = u64::MAX / 0xff * 0x80;

/// The lowest 56 bits, seven to a byte. Each step splits every lane in two.
#[cfg_attr(not(debug_assertions), inline(always))]
fn spread(value: u64) -> u64 {
    let halves = (value & 0x0fff_ffff) | (value & 0x00ff_ffff_f000_0000) << 4;
    // Adding the upper part of a lane three times more, or once more, moves it up by two bits or by one.
    let quarters = halves + (halves & 0x0fff_c000_0fff_c000) * 3;
    quarters + (quarters & 0x3f80_3f80_3f80_3f80)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn write_bytewise(mut value: u128, out: &mut Output<'_, impl Pass>) -> Outcome {
    while value > u64::MAX.into() {
        out.put_array([value as u8 | 0x80])?;
        value >>= 7;
    }
    let mut value = value as u64;
    while value >= 0x80 {
        out.put_array([value as u8 | 0x80])?;
        value >>= 7;
    }
    out.put_array([value as u8])
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn write_leb128(mut value: u128, out: &mut Output<'_, impl Pass>) -> Outcome {
    if out.sizes() {
        let len = if out.is_glance() { 1 } else { leb128_len(value) };
        return out.add_small(len);
    }
    if value < 0x80 {
        return out.put_array([value as u8]);
    }
    if SMALL {
        return write_bytewise(value, out);
    }
    while value > u64::MAX.into() {
        out.put_array((spread(value as u64) | TOPS).to_le_bytes())?;
        value >>= 56;
    }
    let mut value = value as u64;
    if value >> 56 != 0 {
        out.put_array((spread(value) | TOPS).to_le_bytes())?;
        value >>= 56;
        // The 64th bit is both the ninth byte's flag and the value of the tenth.
        return out.put_word(value | 0x100, 1 + (value >> 7) as usize);
    }
    // Without LZCNT, counting from the top of a word takes AMD's processors several times as long.
    let bytes = spread(value);
    let unused = (bytes | 1).swap_bytes().trailing_zeros() as usize / 8;
    /// The flags of a varint that leaves so many bytes of its word unused.
    const FLAGS: &[u64; 8] = &[TOPS >> 8, TOPS >> 16, TOPS >> 24, TOPS >> 32, TOPS >> 40, TOPS >> 48, TOPS >> 56, 0];
    out.put_word(bytes | FLAGS[unused], 8 - unused)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_leb128(bits: u32, input: &mut Input<'_, impl Mode>) -> Outcome<u128> {
    let (start, [first]) = (input.mark(), *input.take_array()?);
    if first < 0x80 {
        return Ok(first.into());
    }
    let (mut low, mut high, mut shift) = (u64::from(first & 0x7f), 0, 7);
    while shift < bits {
        let [byte] = *input.take_array()?;
        // The last byte that the target has room for may neither continue nor use more bits than are left.
        if bits - shift <= 7 && byte >> (bits - shift) != 0 {
            break;
        }
        if bits <= 64 {
            low |= u64::from(byte & 0x7f) << shift;
        } else {
            high |= u128::from(byte & 0x7f) << shift;
        }
        if byte < 0x80 {
            return Ok(high | u128::from(low));
        }
        shift += 7;
    }
    Err(input.refuse(start, DecodeErrorKind::OutOfRange, "the varint overflows its type"))
}

impl<C> Int<C> for Leb128 {
    type Value = u64;
    const SHAPE: Shape = VARINT;
    const IS_UNSIGNED_VARINT: bool = true;
    const MAX: u128 = u128::MAX;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn accepts(self, value: Wide) -> bool {
        !value.is_negative()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn width(self, value: Wide, _: C) -> Option<usize> {
        let value = value.bits();
        if SMALL || value < 0x80 {
            return Some(leb128_len(value));
        }
        rarely();
        Some(if value < 0x4000 { 2 } else { leb128_len(value) })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_small(self, value: Wide, _: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        let value = value.bits();
        if SMALL || out.sizes() || value < 0x80 {
            return write_leb128(value, out);
        }
        rarely();
        if value < 0x4000 {
            out.put_array([value as u8 | 0x80, (value >> 7) as u8])
        } else {
            write_bytewise(value, out)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(self, value: Wide, _: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        write_leb128(value.bits(), out)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(self, target: Target, _: C, input: &mut Input<'_, impl Mode>) -> Outcome<Wide> {
        read_leb128(target.bits, input).map(Wide::unsigned)
    }
}

/// 0, -1, 1, -2 and so on as 0, 1, 2, 3, then as [`Leb128`].
#[derive(Clone, Copy, Default)]
pub struct ZigZag;

#[cfg_attr(not(debug_assertions), inline(always))]
fn zigzag(value: Wide) -> u128 {
    let value = value.bits() as i128;
    match i64::try_from(value) {
        Ok(value) => (((value << 1) ^ (value >> 63)) as u64).into(),
        Err(_) => ((value << 1) ^ (value >> 127)) as u128,
    }
}

impl<C> Int<C> for ZigZag {
    type Value = i64;
    const SHAPE: Shape = VARINT;
    const MAX: u128 = i128::MAX as u128;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn accepts(self, value: Wide) -> bool {
        value.get().is_some()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn width(self, value: Wide, _: C) -> Option<usize> {
        Some(leb128_len(zigzag(value)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(self, value: Wide, _: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        write_leb128(zigzag(value), out)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(self, target: Target, _: C, input: &mut Input<'_, impl Mode>) -> Outcome<Wide> {
        // An unsigned target needs one more bit, for the sign that it does not use.
        let value = read_leb128(128.min(target.bits + u32::from(!target.signed)), input)?;
        Ok(Wide::signed((value >> 1) as i128 ^ -((value & 1) as i128)))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn leb128_takes_a_byte_for_every_seven_bits() {
        for bits in 1..=128u32 {
            assert_eq!(super::leb128_len(1 << (bits - 1)), bits.div_ceil(7) as usize, "{bits} bits");
        }
    }
}
