//! What every layout has to pass.

use std::fmt::Debug;

use protoenc::{DecodeError, DecodeErrorKind, WireDecode, WireEncode};

/// Asserts that `value` and `bytes` are each other's encoding and decoding, and all of [`assert_decodes`].
#[track_caller]
pub fn assert_layout<'de, T, C: Copy>(ctx: C, value: &T, bytes: &'de [u8])
where
    T: WireEncode<Context = C> + WireDecode<'de, Context = C> + PartialEq + Debug,
{
    assert_eq!(value.encode_to_vec_with(ctx).unwrap(), bytes);
    assert_eq!(value.encoded_len_with(ctx).unwrap(), bytes.len());
    assert_decodes(ctx, value, bytes);
}

/// Asserts that `bytes` decode to `value`, and that wherever they are cut, the decoder asks for more, but never for
/// more than is missing.
#[track_caller]
pub fn assert_decodes<'de, T: WireDecode<'de> + PartialEq + Debug>(ctx: T::Context, value: &T, bytes: &'de [u8]) {
    assert_eq!(&T::decode_exact_with(ctx, bytes).unwrap(), value);
    for cut in 0..bytes.len() {
        let error = T::decode_with(ctx, &bytes[..cut]).unwrap_err();
        let missing = bytes.len() - cut;
        assert!(error.needed().is_some_and(|needed| (1..=missing).contains(&needed)), "{missing} missing: {error}");
    }
}

/// Asserts an error that no more input can mend.
#[track_caller]
pub fn assert_malformed<T: Debug>(result: Result<T, DecodeError>, kind: DecodeErrorKind, path: &str) {
    let error = result.unwrap_err();
    assert_eq!((error.kind(), error.path().to_string().as_str(), error.needed()), (kind, path, None), "{error}");
}

/// A copy of `bytes` with `patch` written at `offset`.
pub fn patched(bytes: &[u8], offset: usize, patch: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[offset..][..patch.len()].copy_from_slice(patch);
    bytes
}

/// The bytes that these hex digits stand for. White space is ignored.
pub fn hex(digits: &str) -> Vec<u8> {
    let digits: String = digits.split_whitespace().collect();
    (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap()).collect()
}
