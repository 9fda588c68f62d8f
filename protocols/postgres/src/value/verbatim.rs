//! Text in either format, and bytes in the binary one.

use std::borrow::Cow;

use protoenc::{DecodeError, DecodeErrorKind, EncodeError, Writer};

use crate::{Binary, DecodeValue, EncodeValue, Str};

/// Types that are written as their bytes, in the formats given.
macro_rules! encode_verbatim {
    ($([$($generics:tt)*] $format:ty, $type:ty;)*) => {$(
        impl<$($generics)*> EncodeValue<$format> for $type {
            const ONE_PASS: bool = true;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn value_len(&self) -> Result<usize, EncodeError> {
                Ok(AsRef::<[u8]>::as_ref(self).len())
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn encode_value(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                writer.put_bytes(self.as_ref())
            }
        }
    )*};
}

encode_verbatim! {
    [F] F, str;
    [F] F, Str<'_>;
    [] Binary, [u8];
}

/// The server takes no NUL in text, whatever the format and the encoding.
#[inline]
fn without_nul(text: &[u8]) -> Result<&[u8], DecodeError> {
    if text.contains(&0) { Err(DecodeError::custom("the text contains a NUL")) } else { Ok(text) }
}

impl<'de: 'a, 'a, F> DecodeValue<'de, F> for Str<'a> {
    #[inline]
    fn decode_value(bytes: &'de [u8]) -> Result<Self, DecodeError> {
        without_nul(bytes).map(Str::from_bytes)
    }
}

impl<'de: 'a, 'a, F> DecodeValue<'de, F> for &'a str {
    #[inline]
    fn decode_value(bytes: &'de [u8]) -> Result<Self, DecodeError> {
        std::str::from_utf8(without_nul(bytes)?).map_err(|_| DecodeError::new(DecodeErrorKind::InvalidUtf8))
    }
}

impl<'de: 'a, 'a, F> DecodeValue<'de, F> for Cow<'a, str> {
    #[inline]
    fn decode_value(bytes: &'de [u8]) -> Result<Self, DecodeError> {
        <&str as DecodeValue<F>>::decode_value(bytes).map(Cow::Borrowed)
    }
}

impl<F> DecodeValue<'_, F> for String {
    fn decode_value(bytes: &[u8]) -> Result<Self, DecodeError> {
        <&str as DecodeValue<F>>::decode_value(bytes).map(String::from)
    }
}

impl<'de: 'a, 'a> DecodeValue<'de, Binary> for &'a [u8] {
    #[inline]
    fn decode_value(bytes: &'de [u8]) -> Result<Self, DecodeError> {
        Ok(bytes)
    }
}

impl DecodeValue<'_, Binary> for Vec<u8> {
    fn decode_value(bytes: &[u8]) -> Result<Self, DecodeError> {
        Ok(bytes.to_vec())
    }
}
