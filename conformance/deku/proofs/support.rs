//! What every layout has to pass.

use std::fmt::Debug;

use protoenc::{DecodeError, DecodeErrorKind, EncodeErrorKind, WireDecode, WireEncode};

/// Asserts that `value` and `bytes` are each other's encoding and decoding, and that wherever the bytes are cut, the
/// decoder asks for more, but never for more than is missing.
#[track_caller]
pub fn assert_layout<'de, T, C: Copy>(ctx: C, value: &T, bytes: &'de [u8])
where
    T: WireEncode<Context = C> + WireDecode<'de, Context = C> + PartialEq + Debug,
{
    assert_eq!(value.encode_to_vec_with(ctx).unwrap(), bytes, "{value:?}");
    assert_eq!(value.encoded_len_with(ctx).unwrap(), bytes.len());
    assert_eq!(&T::decode_exact_with(ctx, bytes).unwrap(), value);
    for cut in 0..bytes.len() {
        let error = T::decode_with(ctx, &bytes[..cut]).unwrap_err();
        let missing = bytes.len() - cut;
        assert!(error.needed().is_some_and(|needed| (1..=missing).contains(&needed)), "{missing} missing: {error}");
    }
}

/// Asserts an error that no more input can mend, at a byte and perhaps a bit of it.
#[track_caller]
pub fn assert_malformed<T: Debug>(result: Result<T, DecodeError>, kind: DecodeErrorKind, path: &str, at: Position) {
    let error = result.unwrap_err();
    let found = (error.kind(), &*error.path().to_string(), (error.offset(), error.bit()), error.needed());
    assert_eq!(found, (kind, path, at, None), "{error}");
}

pub type Position = (usize, Option<u8>);

#[track_caller]
pub fn assert_refused(value: &impl WireEncode<Context = ()>, kind: EncodeErrorKind, path: &str) {
    let error = value.encode_to_vec().unwrap_err();
    assert_eq!((error.kind(), &*error.path().to_string()), (kind, path), "{error}");
}

pub fn hex(text: &str) -> Vec<u8> {
    let digits = Vec::from_iter(text.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_digit(16).unwrap() as u8));
    digits.chunks(2).map(|pair| pair[0] << 4 | pair[1]).collect()
}

/// The bytes of a text of `0`s and `1`s, from the top bit and filled up with zeros.
pub fn binary(text: &str) -> Vec<u8> {
    let bits = Vec::from_iter(text.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_digit(2).unwrap() as u8));
    bits.chunks(8).map(|byte| byte.iter().zip((0..8).rev()).map(|(bit, shift)| bit << shift).sum()).collect()
}

/// Overwrites `width` bits from `start`, counted from the top of the first byte, as specifications do.
pub fn set_bits(bytes: &mut [u8], start: usize, width: usize, value: u64) {
    for (position, shift) in (start..).zip((0..width).rev()) {
        let (byte, mask) = (&mut bytes[position / 8], 0x80 >> (position % 8));
        *byte = if value >> shift & 1 == 1 { *byte | mask } else { *byte & !mask };
    }
}
