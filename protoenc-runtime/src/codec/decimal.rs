//! `decimal`: an integer as ASCII digits.

use super::int::number;
use super::prelude::*;
use super::{FromInt, convert};

const E8: u64 = 100_000_000;
const E16: u64 = E8 * E8;
const ZEROS: u64 = u64::from_ne_bytes([b'0'; 8]);

/// With `CANONICAL`, leading zeros and `-0` are refused.
#[derive(Clone, Copy, Default)]
pub struct Decimal<const CANONICAL: bool>;

#[cfg_attr(not(debug_assertions), inline(always))]
fn magnitude(value: Wide) -> u128 {
    value.get().map_or(value.bits(), i128::unsigned_abs)
}

/// The number of digits, without a branch: the bit length gives it to within one.
#[cfg_attr(not(debug_assertions), inline(always))]
fn digits(value: u64) -> usize {
    const POWERS: &[u64; 20] = &{
        let (mut powers, mut index) = ([0; 20], 1);
        while index < 20 {
            powers[index] = 10u64.pow(index as u32);
            index += 1;
        }
        powers
    };
    let at_least = (((value | 1).ilog2() as usize + 1) * 1233) >> 12;
    at_least + usize::from(value >= POWERS[at_least])
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn text_len(value: Wide) -> usize {
    let magnitude = magnitude(value);
    usize::from(value.is_negative()) + u64::try_from(magnitude).map_or_else(|_| magnitude.ilog10() as usize + 1, digits)
}

/// The values of the eight digits of a number below 10^8, the first in the lowest byte. Each step splits every lane in
/// two.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn eight_digits(value: u64) -> u64 {
    /// Keeps each quotient in the lower half of its lane, and puts the remainder in the upper half.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn split(lanes: u64, quotients: u64, divisor: u64, half: u32) -> u64 {
        (lanes << half).wrapping_sub(quotients.wrapping_mul((divisor << half) - 1))
    }
    let fours = split(value, (value * 109_951_163) >> 40, 10_000, 32);
    let twos = split(fours, ((fours * 10_486) >> 20) & 0x0000_007f_0000_007f, 100, 16);
    split(twos, ((twos * 103) >> 10) & 0x000f_000f_000f_000f, 10, 8)
}

/// The digits of a number below 10^8 without leading zeros, and how many there are.
#[cfg_attr(not(debug_assertions), inline(always))]
fn first_group(value: u64) -> (u64, usize) {
    let digits = eight_digits(value);
    let zeros = (digits | 1 << 56).trailing_zeros() & !7;
    ((digits | ZEROS) >> zeros, 8 - zeros as usize / 8)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn next_group(value: u64) -> [u8; 8] {
    (eight_digits(value) | ZEROS).to_le_bytes()
}

/// For more than 16 digits.
#[inline(never)]
fn put_long(value: u128, out: &mut Output<'_, impl Pass>) -> Outcome {
    let (head, tail) = match u64::try_from(value) {
        Ok(value) => ((value / E16).into(), value % E16),
        Err(_) => (value / u128::from(E16), (value % u128::from(E16)) as u64),
    };
    match u64::try_from(head) {
        Ok(head @ ..E16) => put_short(head, out)?,
        _ => put_long(head, out)?,
    }
    out.put_array(next_group(tail / E8))?;
    out.put_array(next_group(tail % E8))
}

/// For up to 16 digits.
#[cfg_attr(not(debug_assertions), inline(always))]
fn put_short(value: u64, out: &mut Output<'_, impl Pass>) -> Outcome {
    if value < E8 {
        let (digits, len) = first_group(value);
        return out.put_word(digits, len);
    }
    // Eight more digits follow, so there is room.
    let (digits, len) = first_group(value / E8);
    out.put_leading(digits.to_le_bytes(), len)?;
    out.put_array(next_group(value % E8))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn put_decimal(value: Wide, out: &mut Output<'_, impl Pass>) -> Outcome {
    // A digit always follows, so there is room to store the sign whether or not it stays.
    out.put_leading([b'-'], usize::from(value.is_negative()))?;
    match u64::try_from(magnitude(value)) {
        Ok(value @ ..E16) => put_short(value, out),
        _ => out.outline(move |out| put_long(magnitude(value), out)),
    }
}

impl<T: ToInt + ?Sized, C, const CANONICAL: bool> Encode<Decimal<CANONICAL>, C> for T {
    const SHAPE: Shape = Shape::at_least(1);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, _: Decimal<CANONICAL>, _: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        let value = number(self, out)?;
        if !out.sizes() {
            return put_decimal(value, out);
        }
        let len = if out.is_glance() { 1 } else { text_len(value) };
        out.add_small(len)
    }
}

impl<'de, T: FromInt, C, const CANONICAL: bool> Decode<'de, Decimal<CANONICAL>, C> for T {
    const SHAPE: Shape = Shape::at_least(1);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(_: Decimal<CANONICAL>, _: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        let (start, text) = (input.mark(), input.rest());
        let (negative, digits) = text.strip_prefix(b"-").map_or((false, text), |digits| (true, digits));
        if digits.is_empty() && !input.is_bounded() {
            return Err(input.short(text.len() + 1));
        }
        if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
            return Err(input.refuse(start, DecodeErrorKind::InvalidValue, "the text is not a decimal integer"));
        }
        if CANONICAL && digits[0] == b'0' && text.len() > 1 {
            return Err(input.fail(start, Cause::Bare(DecodeErrorKind::NotCanonical)));
        }
        // Nineteen digits cannot overflow 64 bits.
        let (head, tail) = digits.split_at(digits.len().min(19));
        let head = head.iter().fold(0u64, |value, digit| value * 10 + u64::from(digit - b'0'));
        let magnitude = tail
            .iter()
            .try_fold(u128::from(head), |value, digit| value.checked_mul(10)?.checked_add((digit - b'0').into()));
        let value = magnitude.and_then(|magnitude| {
            if negative {
                0i128.checked_sub_unsigned(magnitude).map(Wide::signed)
            } else {
                Some(Wide::unsigned(magnitude))
            }
        });
        let Some(value) = value else { return Err(input.fail(start, Cause::Bare(DecodeErrorKind::OutOfRange))) };
        input.take(text.len())?;
        input.show(start, "", Some(&value));
        convert(start, value, input)
    }
}
