//! Reading a `numeric` from text.

use super::super::parse::{Parsed, Scanner, parsed, value_of};
use super::groups::{Groups, POWERS};
use super::{MAX_SCALE, Numeric, Repr, TOO_MANY_DIGITS};
use crate::ValueError;

const MALFORMED: ValueError = ValueError("the value is not a `numeric` like `-12.5` or `1e9`");

/// The server refuses a larger one even behind a zero.
const MAX_EXPONENT: u64 = i32::MAX as u64 / 2;

impl Numeric {
    pub(in super::super) fn parse(bytes: &[u8]) -> Parsed<Self> {
        let text = &mut Scanner(bytes);
        text.spaces();
        if let Some(negative) = text.signed_word(&["infinity", "inf"]) {
            return Ok(if negative { Self::NEG_INFINITY } else { Self::INFINITY });
        }
        if text.word(&["nan"]) {
            return if text.is_done() { Ok(Self::NAN) } else { Err(MALFORMED) };
        }
        let (negative, whole, fraction) =
            (text.sign() == Some(true), text.digits(), text.fraction().unwrap_or_default());
        let (sign, exponent) = if text.word(&["e"]) { (text.sign(), text.digits()) } else { (None, &b"0"[..]) };
        if whole.is_empty() && fraction.is_empty() || exponent.is_empty() || !text.is_done() {
            return Err(MALFORMED);
        }
        let exponent = Some(value_of(exponent)).filter(|&exponent| exponent <= MAX_EXPONENT).ok_or(TOO_MANY_DIGITS)?;
        let scale = fraction.len() as i64 + if sign == Some(true) { exponent as i64 } else { -(exponent as i64) };
        if scale > MAX_SCALE.into() {
            return Err(TOO_MANY_DIGITS);
        }
        Self::from_digits(negative, whole.iter().chain(fraction).map(|digit| digit - b'0'), scale)
    }

    /// The digits as an integer, divided by 10^`scale`. Only those from the first to the last that is not zero take
    /// memory, so `1e100000` is small.
    fn from_digits(negative: bool, digits: impl DoubleEndedIterator<Item = u8> + Clone, scale: i64) -> Parsed<Self> {
        let small = digits.clone().try_fold(0_i128, |value, digit| value.checked_mul(10)?.checked_add(digit.into()));
        if let (Some(magnitude), Ok(scale)) = (small, i16::try_from(scale)) {
            return Ok(Self::new(if negative { -magnitude } else { magnitude }, scale));
        }
        // Each digit that is not zero, from the last one on, with the power of ten that it stands for.
        let significant = (-scale..).zip(digits.rev()).filter(|&(_, digit)| digit != 0);
        let (Some((lowest, _)), Some((highest, _))) = (significant.clone().next(), significant.clone().last()) else {
            return Ok(Self::default());
        };
        let weight = i16::try_from(highest >> 2).map_err(|_| TOO_MANY_DIGITS)?;
        let index = |power: i64| (i64::from(weight) - (power >> 2)) as usize;
        let mut groups = vec![0; index(lowest) + 1];
        for (power, digit) in significant {
            groups[index(power)] += u16::from(digit) * POWERS[(power & 3) as usize] as u16;
        }
        Ok(Self(Repr::Large(Groups { negative, weight, scale: scale.max(0) as u16, digits: groups.into() })))
    }
}

parsed!(Numeric, Numeric::parse);
