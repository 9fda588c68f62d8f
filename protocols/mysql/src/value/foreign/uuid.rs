//! uuid's identifiers.

use protoenc::{DecodeError, DecodeErrorKind, EncodeError};
use uuid::Uuid;

use crate::value::from_value::from_computed;
use crate::{FromValue, ToValue, Value, ValueWriter, WriteValue};

impl WriteValue for Uuid {
    #[inline]
    fn write_value(&self, out: &mut ValueWriter<'_>) -> Result<(), EncodeError> {
        out.put_bytes(self.as_hyphenated().encode_lower(&mut Uuid::encode_buffer()).as_bytes())
    }
}

/// Text with hyphens in both formats, as MariaDB sends a `UUID`. For a `BINARY(16)`, send `as_bytes()`.
impl ToValue for Uuid {
    #[inline]
    fn to_value(&self) -> Value<'_> {
        Value::Computed(self)
    }
}

/// From text, or from the 16 bytes of a `BINARY(16)`.
impl FromValue<'_> for Uuid {
    #[inline]
    fn from_value(value: Value<'_>) -> Result<Self, DecodeError> {
        if let Value::Computed(value) = value {
            return from_computed(value);
        }
        let bytes = <&[u8]>::from_value(value)?;
        let uuid = bytes.try_into().map(Self::from_bytes).or_else(|_| Self::try_parse_ascii(bytes));
        uuid.map_err(|_| DecodeError::new(DecodeErrorKind::InvalidValue))
    }
}
