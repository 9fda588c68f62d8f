//! The SQL types that Rust has no type for.

mod convert;
mod date;
mod error;
mod inet;
mod interval;
mod json;
mod numeric;
mod parse;
mod print;
mod time;
mod timestamp;
mod typed;
mod uuid;

pub use self::date::Date;
pub use self::error::ValueError;
pub use self::inet::Inet;
pub use self::interval::Interval;
pub use self::json::{Json, Jsonb};
pub use self::numeric::Numeric;
pub use self::time::Time;
pub use self::timestamp::{OffsetTimestamptz, Timestamp, Timestamptz};
pub use self::uuid::Uuid;

/// Implements both directions of the binary format for a type of `$len` bytes. `$from` checks the range.
macro_rules! fixed_binary {
    ($type:ty, $name:literal, $len:literal, $into:expr, $from:expr) => {
        impl $crate::EncodeValue<$crate::Binary> for $type {
            const ONE_PASS: bool = true;
            const VALUE_LEN: Option<usize> = Some($len);

            #[inline]
            fn value_len(&self) -> Result<usize, protoenc::EncodeError> {
                Ok($len)
            }

            #[inline]
            fn encode_value(&self, writer: &mut protoenc::Writer<'_>) -> Result<(), protoenc::EncodeError> {
                let into: fn(Self) -> [u8; $len] = $into;
                writer.put_array(into(*self))
            }
        }

        impl $crate::DecodeValue<'_, $crate::Binary> for $type {
            #[inline]
            fn decode_value(bytes: &[u8]) -> Result<Self, protoenc::DecodeError> {
                let from: fn([u8; $len]) -> Option<Self> = $from;
                let error = match bytes.try_into().map(from) {
                    Ok(Some(value)) => return Ok(value),
                    Ok(None) => concat!("the value is out of range for `", $name, "`"),
                    Err(_) => concat!("the value does not have the size of `", $name, "`"),
                };
                Err(protoenc::DecodeError::custom(error))
            }
        }
    };
}

use fixed_binary;
