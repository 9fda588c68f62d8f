//! `bytea` in text format.

use protoenc::{DecodeError, EncodeError, EncodeErrorKind, Writer};

use crate::{DecodeValue, EncodeValue, Text};

const HEX_PREFIX: [u8; 2] = *b"\\x";

/// Arithmetic in place of a table, so that a loop of it is vectorised.
#[inline]
pub(super) fn hex(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 15].map(|digit| digit + if digit < 10 { b'0' } else { b'a' - 10 })
}

/// Always the hex form, which is the server's default.
impl EncodeValue<Text> for [u8] {
    const ONE_PASS: bool = true;

    #[inline]
    fn value_len(&self) -> Result<usize, EncodeError> {
        let len = self.len().checked_mul(2).and_then(|digits| digits.checked_add(HEX_PREFIX.len()));
        len.ok_or_else(|| EncodeError::new(EncodeErrorKind::Overflow))
    }

    #[inline]
    fn encode_value(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        // Whole blocks, so that the loop is vectorised.
        const BLOCK: usize = 16;
        writer.put_array(HEX_PREFIX)?;
        let mut rest = self;
        while let Some((block, tail)) = rest.split_first_chunk::<BLOCK>() {
            writer.put_bytes(block.map(hex).as_flattened())?;
            rest = tail;
        }
        rest.iter().try_for_each(|&byte| writer.put_array(hex(byte)))
    }
}

/// Either form, since `bytea_output` lets a session choose.
impl DecodeValue<'_, Text> for Vec<u8> {
    fn decode_value(bytes: &[u8]) -> Result<Self, DecodeError> {
        let value = bytes.strip_prefix(&HEX_PREFIX).map_or_else(|| from_escapes(bytes), from_hex);
        value.ok_or_else(|| DecodeError::custom("the value is not a `bytea` in hex or escape form"))
    }
}

/// White space may stand between bytes, but not between the two digits of one.
fn from_hex(mut text: &[u8]) -> Option<Vec<u8>> {
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
    let mut bytes = Vec::with_capacity(text.len() / 2);
    loop {
        text = match *text {
            [] => return Some(bytes),
            [b' ' | b'\t' | b'\n' | b'\r', ref rest @ ..] => rest,
            [high, low, ref rest @ ..] => {
                bytes.push(digit(high)? << 4 | digit(low)?);
                rest
            }
            [_] => return None,
        };
    }
}

fn from_escapes(mut text: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(text.len());
    loop {
        let (byte, len) = match *text {
            [] => return Some(bytes),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high @ b'0'..=b'3', middle @ b'0'..=b'7', low @ b'0'..=b'7', ..] => {
                ((high & 7) << 6 | (middle & 7) << 3 | low & 7, 4)
            }
            [b'\\' | 0, ..] => return None,
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        text = &text[len..];
    }
}
