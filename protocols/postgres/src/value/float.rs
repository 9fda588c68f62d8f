//! Floats in text format, as PostgreSQL 12 and later print them by default: with the fewest digits that are strictly
//! nearer to the value than to either of its neighbours.

use std::fmt::{self, LowerExp};
use std::io::Write;
use std::str::{self, FromStr};

use protoenc::{EncodeError, Writer};

use crate::{EncodeValue, Text};

trait Float: zmij::Float + Into<f64> + LowerExp + FromStr + PartialOrd + Copy {
    /// The magnitudes, zero aside, that are printed without an exponent.
    const PLAIN: std::ops::Range<Self>;
    /// How many decimal digits always survive a trip through this type.
    const DIGITS: u32;

    fn magnitude(self) -> Self;

    /// The value as `significand * 2^exponent`, whatever its sign. Not meant for subnormal numbers.
    fn split(self) -> (u64, i32);
}

macro_rules! floats {
    ($($type:ty: $plain:expr;)*) => {$(
        impl Float for $type {
            const PLAIN: std::ops::Range<Self> = $plain;
            const DIGITS: u32 = <$type>::DIGITS;

            #[inline]
            fn magnitude(self) -> Self {
                self.abs()
            }

            fn split(self) -> (u64, i32) {
                let stored = Self::MANTISSA_DIGITS - 1;
                let bits = u64::from(self.abs().to_bits());
                (bits & ((1 << stored) - 1) | 1 << stored, (bits >> stored) as i32 - (Self::MAX_EXP - 1) - stored as i32)
            }
        }

        impl EncodeValue<Text> for $type {
            const ONE_PASS: bool = true;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn value_len(&self) -> Result<usize, EncodeError> {
                match FixedPoint::new(*self) {
                    Some(number) => number.len(),
                    None => Ok(print(*self, &mut Default::default()).len()),
                }
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn encode_value(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                match FixedPoint::new(*self) {
                    Some(number) => number.encode(writer),
                    None => writer.put_bytes(print(*self, &mut Default::default())),
                }
            }
        }
    )*};
}

floats! {
    f32: 1e-4..1e6;
    f64: 1e-4..1e15;
}

/// A number with at most four decimals, as most stored ones are. Its size is known without searching for the shortest
/// digits, which would otherwise be done twice: once to size the row and once to write it.
struct FixedPoint {
    negative: bool,
    whole: u64,
    /// Four digits' values, the first in the lowest byte.
    decimals: u32,
}

impl FixedPoint {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new<T: Float>(value: T) -> Option<Self> {
        let (signed, magnitude): (f64, f64) = (value.into(), value.magnitude().into());
        let scaled = (magnitude * 1e4 + 0.5) as i64;
        // The division rounds as parsing the digits would. No two numbers this short parse to the same float, so if
        // these digits give the value back, they are the shortest.
        (scaled < 10_i64.pow(T::DIGITS) && scaled as f64 / 1e4 == magnitude).then(|| {
            let (whole, fraction) = (scaled as u64 / 10_000, (scaled as u64 % 10_000) as u32);
            let pairs = (fraction / 100) | (fraction % 100) << 16;
            let tens = (pairs * 103) >> 10 & 0x000f_000f;
            Self { negative: signed.is_sign_negative(), whole, decimals: tens | (pairs - tens * 10) << 8 }
        })
    }

    /// The size of the point and the decimals, without zeroes at the end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fraction_len(&self) -> usize {
        usize::from(self.decimals != 0) + 4 - self.decimals.leading_zeros() as usize / 8
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn len(&self) -> Result<usize, EncodeError> {
        Ok(usize::from(self.negative) + EncodeValue::<Text>::value_len(&self.whole)? + self.fraction_len())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        if self.negative {
            writer.put_u8(b'-')?;
        }
        EncodeValue::<Text>::encode_value(&self.whole, writer)?;
        let fraction = u64::from(self.decimals | 0x3030_3030) << 8 | u64::from(b'.');
        writer.put_bytes(&fraction.to_le_bytes()[..self.fraction_len()])
    }
}

#[inline]
fn print<T: Float>(value: T, (shortest, scratch): &mut (zmij::Buffer, Scratch)) -> &[u8] {
    if !T::PLAIN.contains(&value.magnitude()) {
        return print_with_exponent(value, scratch);
    }
    let text = shortest.format_finite(value).as_bytes();
    text.strip_suffix(b".0").unwrap_or(text)
}

fn print_with_exponent<T: Float>(value: T, scratch: &mut Scratch) -> &[u8] {
    let wide: f64 = value.into();
    if wide.is_nan() {
        return b"NaN";
    }
    if wide.is_infinite() {
        return if wide < 0.0 { b"-Infinity" } else { b"Infinity" };
    }
    // No decimal below one is a halfway point, so there only the exponent's second digit can be missing.
    let mut shortest = zmij::Buffer::new();
    match shortest.format_finite(value).as_bytes() {
        [digits @ .., b'e', b'-', exponent] => return scratch.join([digits, b"e-0", &[*exponent]]),
        text @ ([.., b'e', b'-', _, _] | [.., b'e', b'-', _, _, _]) => return scratch.join([text]),
        _ => {}
    }
    let Decimal { digits, exponent } = Decimal::strictly_nearest(value.magnitude());
    let sign = if wide < 0.0 { "-" } else { "" };
    let width = digits.ilog10();
    let (first, others) = (digits / 10_u64.pow(width), digits % 10_u64.pow(width));
    let exponent = exponent + width as i32;
    match width as usize {
        0 => scratch.print(format_args!("{sign}{first}e{exponent:+03}")),
        width => scratch.print(format_args!("{sign}{first}.{others:0width$}e{exponent:+03}")),
    }
    .as_bytes()
}

/// Room for the longest float, `-2.2250738585072014e-308`.
#[derive(Default)]
struct Scratch([u8; 24]);

impl Scratch {
    fn join<const N: usize>(&mut self, parts: [&[u8]; N]) -> &[u8] {
        let len = parts.iter().fold(0, |len, part| {
            self.0[len..][..part.len()].copy_from_slice(part);
            len + part.len()
        });
        &self.0[..len]
    }

    fn print(&mut self, text: fmt::Arguments<'_>) -> &str {
        let mut free = &mut self.0[..];
        free.write_fmt(text).expect("no float is longer");
        let unused = free.len();
        str::from_utf8(&self.0[..self.0.len() - unused]).expect("floats are printed in ASCII")
    }
}

/// A positive `digits * 10^exponent`, with no zero at the end of the digits.
#[derive(Clone, Copy)]
struct Decimal {
    digits: u64,
    exponent: i32,
}

impl Decimal {
    /// Shortest-digit algorithms may stop exactly halfway to the next float, trusting the reader to round to even.
    /// PostgreSQL does not trust it, and prints `1e23` as `9.999999999999999e+22`.
    fn strictly_nearest<T: Float>(value: T) -> Self {
        let mut decimal = Self::parse(zmij::Buffer::new().format_finite(value));
        let mut scratch = Scratch::default();
        for precision in decimal.digits.ilog10() as usize + 1..17 {
            if !decimal.is_halfway_from(value) {
                break;
            }
            let longer = scratch.print(format_args!("{value:.precision$e}"));
            if longer.parse().ok() == Some(value) {
                decimal = Self::parse(longer);
            }
        }
        decimal
    }

    /// Reads what a float formatter has printed, with or without an exponent.
    fn parse(text: &str) -> Self {
        let (number, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let all = whole.bytes().chain(fraction.bytes());
        let mut digits = all.fold(0, |digits, digit| digits * 10 + u64::from(digit - b'0'));
        let mut exponent = exponent.parse::<i32>().expect("an exponent is an integer") - fraction.len() as i32;
        while digits % 10 == 0 {
            digits /= 10;
            exponent += 1;
        }
        Self { digits, exponent }
    }

    /// A halfway point is `(2 * significand ± 1) * 2^(exponent - 1)`, so this compares odd parts and powers of two.
    /// One with a fraction has more digits than the value itself, and is never chosen.
    fn is_halfway_from(self, value: impl Float) -> bool {
        let (significand, exponent) = value.split();
        let twos = self.digits.trailing_zeros();
        let fives = u32::try_from(self.exponent).ok().and_then(|exponent| 5_u64.checked_pow(exponent));
        let Some(odd) = fives.and_then(|fives| fives.checked_mul(self.digits >> twos)) else { return false };
        match exponent - (self.exponent + twos as i32) {
            1 => odd.abs_diff(2 * significand) == 1,
            // Just below a power of two, floats are twice as dense.
            2 => significand.is_power_of_two() && odd == 4 * significand - 1,
            _ => false,
        }
    }
}
