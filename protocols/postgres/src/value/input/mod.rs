//! Reading values in text format as PostgreSQL 15's input functions do. Clients write many spellings that the server
//! takes but never prints.

mod hex_float;

use std::str::{self, FromStr};

use protoenc::DecodeError;

use self::hex_float::Layout;
use crate::{DecodeValue, Text};

/// Without the white space around it, as C has that: `trim_ascii` would leave a vertical tab.
fn trim(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t'..=b'\r', rest @ ..] | [rest @ .., b' ' | b'\t'..=b'\r'] = text {
        text = rest;
    }
    text
}

/// Whether there is a minus, and what follows the sign.
fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [sign @ (b'+' | b'-'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    }
}

#[inline]
fn parse<T: FromStr>(text: &[u8]) -> Option<T> {
    str::from_utf8(text).ok()?.parse().ok()
}

/// Reads a number as C's `strtoull` does, which wraps a negative one around.
fn wrapping(negative: bool, digits: &[u8], radix: u32) -> Option<u64> {
    let digits = str::from_utf8(digits).ok().filter(|digits| !digits.starts_with('+'))?;
    let magnitude = u64::from_str_radix(digits, radix).ok()?;
    Some(if negative { magnitude.wrapping_neg() } else { magnitude })
}

#[cold]
fn padded_integer<T: FromStr>(text: &[u8]) -> Option<T> {
    parse(trim(text))
}

/// Drivers that keep an OID in a signed integer send the upper half as negative numbers.
#[cold]
fn oid(text: &[u8]) -> Option<u32> {
    let (negative, digits) = split_sign(trim(text));
    let wide = wrapping(negative, digits, 10)?;
    u32::try_from(wide).ok().or_else(|| i32::try_from(wide as i64).ok().map(|signed| signed as u32))
}

/// Takes C's prefixes for hex and octal. Where PostgreSQL 15 makes up a number for anything else, this refuses it, as
/// later versions do.
#[cold]
fn xid8(text: &[u8]) -> Option<u64> {
    match split_sign(trim(text)) {
        (negative, [b'0', b'x' | b'X', digits @ ..]) => wrapping(negative, digits, 16),
        (negative, digits @ [b'0', ..]) => wrapping(negative, digits, 8),
        (negative, digits) => wrapping(negative, digits, 10),
    }
}

macro_rules! integers {
    ($($type:ty: $plain:expr, $unusual:expr;)*) => {$(
        impl DecodeValue<'_, Text> for $type {
            #[inline]
            fn decode_value(bytes: &[u8]) -> Result<Self, DecodeError> {
                let error = concat!("the value is not an integer that fits `", stringify!($type), "`");
                $plain(bytes).or_else(|| $unusual(bytes)).ok_or_else(|| DecodeError::custom(error))
            }
        }
    )*};
}

#[inline]
fn plain_xid8(text: &[u8]) -> Option<u64> {
    parse(text).filter(|_| matches!(text, [b'1'..=b'9', ..] | [b'0']))
}

integers! {
    i16: parse, padded_integer;
    i32: parse, padded_integer;
    i64: parse, padded_integer;
    u32: parse, oid;
    u64: plain_xid8, xid8;
}

macro_rules! floats {
    ($($type:ty),*) => {$(
        impl DecodeValue<'_, Text> for $type {
            #[inline]
            fn decode_value(bytes: &[u8]) -> Result<Self, DecodeError> {
                #[cold]
                fn unusual(text: &[u8]) -> Option<$type> {
                    let layout = Layout { digits: <$type>::MANTISSA_DIGITS, max_exponent: <$type>::MAX_EXP };
                    let (negative, unsigned) = split_sign(text);
                    let magnitude = match unsigned {
                        [b'0', b'x' | b'X', hex @ ..] => <$type>::from_bits(hex_float::bits(hex, layout)? as _),
                        _ if is_nan_with_payload(unsigned) => <$type>::NAN,
                        _ => return decimal(text),
                    };
                    Some(if negative { -magnitude } else { magnitude })
                }
                let error = concat!("the value is not a number that fits `", stringify!($type), "`");
                decimal(bytes).or_else(|| unusual(trim(bytes))).ok_or_else(|| DecodeError::custom(error))
            }
        }
    )*};
}

floats!(f32, f64);

/// `parse` rounds a number that is out of range to infinity or zero. The server refuses it.
#[inline]
fn decimal<T: FromStr + Into<f64> + Copy>(text: &[u8]) -> Option<T> {
    let is_significant = |byte: &u8| matches!(byte, b'1'..=b'9');
    let has_significant_digit = || text.iter().take_while(|byte| !matches!(byte, b'e' | b'E')).any(is_significant);
    parse(text).filter(|value: &T| {
        let wide: f64 = (*value).into();
        !((wide.is_infinite() || wide == 0.0) && has_significant_digit())
    })
}

/// Whether it is like `nan(1)`. What is in the brackets means whatever the server's C library likes.
fn is_nan_with_payload(text: &[u8]) -> bool {
    let Some((start, [payload @ .., b')'])) = text.split_at_checked(4) else { return false };
    start.eq_ignore_ascii_case(b"nan(") && payload.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
}

impl DecodeValue<'_, Text> for bool {
    #[inline]
    fn decode_value(bytes: &[u8]) -> Result<Self, DecodeError> {
        match bytes {
            b"t" => Ok(true),
            b"f" => Ok(false),
            _ => spelled_bool(trim(bytes)).ok_or_else(|| DecodeError::custom("the value is not a `bool`")),
        }
    }
}

/// Any start of a word will do, in any case, if no other word has it.
fn spelled_bool(text: &[u8]) -> Option<bool> {
    const WORDS: [(&str, bool); 8] = [
        ("true", true),
        ("false", false),
        ("yes", true),
        ("no", false),
        ("on", true),
        ("off", false),
        ("1", true),
        ("0", false),
    ];
    let starts = |word: &str| word.as_bytes().get(..text.len()).is_some_and(|start| start.eq_ignore_ascii_case(text));
    let mut candidates = WORDS.into_iter().filter(|(word, _)| starts(word));
    let (_, value) = candidates.next()?;
    candidates.next().is_none().then_some(value)
}
