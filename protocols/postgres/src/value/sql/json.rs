//! `json` and `jsonb`.

use std::fmt;
use std::str::FromStr;

use protoenc::{DecodeError, EncodeError, Writer};

use super::parse::json::check;
use crate::{Binary, DecodeValue, EncodeValue, Text, ValueError};

/// A `json`: its text, in a `&str`, a `String` or a `Cow<str>`.
///
/// Encoding writes the text as it is, without looking at it. Decoding and `parse` check that it is JSON.
///
/// ```
/// use protoenc_postgres::{DecodeValue, Json, Text};
///
/// let decode = <Json<&str> as DecodeValue<Text>>::decode_value;
/// assert_eq!(decode(b"[1, 2]")?, Json("[1, 2]"));
/// assert!(decode(b"[1, 2").is_err());
/// # Ok::<(), protoenc::DecodeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Json<T = String>(pub T);

/// A `jsonb`: its text, as for [`Json`]. In binary format, a version byte comes first.
///
/// Decoding also refuses what the server cannot store: `\u0000`, half of a surrogate pair, and a number that is too
/// large for `numeric`. The text is kept as it is, whereas the server sorts the keys and sets its own spaces.
///
/// ```
/// use protoenc::WireEncode;
/// use protoenc_postgres::{BinaryRow, Jsonb};
///
/// assert!(BinaryRow::new(&[Jsonb("{}")][..]).encode_to_vec()?.ends_with(b"\0\0\0\x03\x01{}"));
/// assert!(r#""\u0000""#.parse::<Jsonb>().is_err());
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Jsonb<T = String>(pub T);

const VERSION: [u8; 1] = [1];
const UNKNOWN_VERSION: &str = "the `jsonb` does not start with the version 1";

macro_rules! formats {
    ($($type:ident, $format:ty, $prefix:expr;)*) => {$(
        impl<T: AsRef<str>> EncodeValue<$format> for $type<T> {
            const ONE_PASS: bool = true;

            #[inline]
            fn value_len(&self) -> Result<usize, EncodeError> {
                Ok($prefix.len() + self.0.as_ref().len())
            }

            #[inline]
            fn encode_value(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                writer.put_array($prefix)?;
                writer.put_bytes(self.0.as_ref().as_bytes())
            }
        }

        impl<'de, T: DecodeValue<'de, Text>> DecodeValue<'de, $format> for $type<T> {
            fn decode_value(bytes: &'de [u8]) -> Result<Self, DecodeError> {
                let text = bytes.strip_prefix(&$prefix).ok_or_else(|| DecodeError::custom(UNKNOWN_VERSION))?;
                check(text, Self::IS_JSONB).map_err(ValueError::decoding)?;
                T::decode_value(text).map(Self)
            }
        }
    )*};
}

formats! {
    Json, Text, *b"";
    Json, Binary, *b"";
    Jsonb, Text, *b"";
    Jsonb, Binary, VERSION;
}

macro_rules! texts {
    ($($type:ident: $is_jsonb:literal),*) => {$(
        impl<T> $type<T> {
            const IS_JSONB: bool = $is_jsonb;
        }

        /// Checks the text as decoding does.
        impl FromStr for $type {
            type Err = ValueError;

            fn from_str(text: &str) -> Result<Self, ValueError> {
                check(text.as_bytes(), Self::IS_JSONB).map(|()| Self(text.into()))
            }
        }

        impl<T: AsRef<str>> fmt::Display for $type<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self.0.as_ref(), f)
            }
        }
    )*};
}

texts!(Json: false, Jsonb: true);
