//! Floats like `0x1.8p-3`, which the server takes because C's `strtod` does.

use super::split_sign;

/// The parameters of an IEEE 754 type: its `MANTISSA_DIGITS` and `MAX_EXP`.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) digits: u32,
    pub(super) max_exponent: i32,
}

/// The bits of the float nearest to what follows `0x`. `None` if that is no number, or is out of range.
pub(super) fn bits(text: &[u8], layout: Layout) -> Option<u64> {
    let mut parts = text.splitn(2, |byte| matches!(byte, b'p' | b'P'));
    let (number, mut exponent) = (parts.next()?, parts.next().map_or(Some(0), binary_exponent)?);
    let mut parts = number.splitn(2, |byte| *byte == b'.');
    let (whole, fraction) = (parts.next()?, parts.next().unwrap_or_default());
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut significand = 0_u64;
    for &byte in whole.iter().chain(fraction) {
        let digit = u64::from(char::from(byte).to_digit(16)?);
        if significand >> 60 == 0 {
            significand = significand << 4 | digit;
        } else {
            // So far down, a digit can only break a tie.
            significand |= u64::from(digit != 0);
            exponent += 4;
        }
    }
    if significand == 0 { Some(0) } else { round(significand, exponent - 4 * fraction.len() as i64, layout) }
}

fn binary_exponent(text: &[u8]) -> Option<i64> {
    // More than the digits of any message could make up for.
    const HUGE: i64 = 1 << 40;
    let (negative, digits @ [_, ..]) = split_sign(text) else { return None };
    let push = |sum: i64, byte: &u8| Some(HUGE.min(sum * 10 + i64::from(char::from(*byte).to_digit(10)?)));
    digits.iter().try_fold(0, push).map(|magnitude| if negative { -magnitude } else { magnitude })
}

/// Rounds `significand * 2^exponent` to nearest, ties to even. `None` if that gives zero or infinity.
fn round(significand: u64, exponent: i64, layout: Layout) -> Option<u64> {
    let (stored, max_exponent) = (i64::from(layout.digits - 1), i64::from(layout.max_exponent));
    let min_exponent = 2 - max_exponent;
    // Subnormal numbers have the exponent of the smallest normal one.
    let top = min_exponent.max(exponent + i64::from(significand.ilog2()));
    let dropped = top - stored - exponent;
    if top >= max_exponent || dropped > 64 {
        return None;
    }
    // The whole part is in the upper half, and what is rounded away in the lower.
    let scaled = u128::from(significand) << (64 - dropped);
    let (kept, lost) = ((scaled >> 64) as u64, scaled as u64);
    let rounds_up = lost > 1 << 63 || (lost == 1 << 63 && kept % 2 == 1);
    // The leading bit of a normal number, and any carry, add to the exponent's field.
    let bits = (((top - min_exponent) as u64) << stored) + kept + u64::from(rounds_up);
    let infinity = (2 * max_exponent as u64 - 1) << stored;
    (bits != 0 && bits < infinity).then_some(bits)
}
