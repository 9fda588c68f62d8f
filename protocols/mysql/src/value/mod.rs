//! The values in rows and parameters, and their two formats.

mod binary;
mod calendar;
mod computed;
mod decimal;
mod float;
mod foreign;
mod from_value;
mod parse;
pub(crate) mod string;
mod temporal;
mod temporal_text;
mod text;
mod to_value;

use std::panic::{RefUnwindSafe, UnwindSafe};

use protoenc::__plumbing::eight_digits;
use protoenc::{DecodeError, DecodeErrorKind, EncodeError, EncodeErrorKind, Reader, WireDecode};

pub use binary::Binary;
pub(crate) use binary::NullBitmap;
pub use computed::{ValueWriter, WriteValue};
pub use decimal::Decimal;
pub use from_value::{Bits, FromValue};
pub use temporal::{Date, DateTime, Time};
pub use temporal_text::PaddedTime;
pub use text::Text;
pub use to_value::ToValue;

/// A value of any column type.
///
/// An integer has no width of its own: the [`ValueType`](crate::ValueType) of its column or parameter gives it one,
/// and it is an error if it does not fit.
#[derive(Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// NULL.
    #[default]
    Null,
    /// A signed integer.
    Int(i64),
    /// An unsigned integer.
    UInt(u64),
    /// A `FLOAT`.
    Float(f32),
    /// A `DOUBLE`.
    Double(f64),
    /// A string of text or bytes, a `DECIMAL`, `BIT`, `ENUM`, `SET`, `JSON`, `GEOMETRY` or `VECTOR`; and anything but
    /// NULL in the text format.
    Bytes(&'a [u8]),
    /// A `DATE`.
    Date(Date),
    /// A `DATETIME` or a `TIMESTAMP`.
    DateTime(DateTime),
    /// A `TIME`.
    Time(Time),
    /// A value that is computed while it is written. Decoding never gives it.
    Computed(&'a dyn WriteValue),
}

// A `Value` changes nothing itself, and a bound on `WriteValue` would shut out every `dyn Display`.
impl UnwindSafe for Value<'_> {}
impl RefUnwindSafe for Value<'_> {}

impl Value<'_> {
    /// Whether it is NULL.
    #[inline]
    pub const fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }
}

/// Adds sizes. Values can share their bytes, so the total can exceed memory.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn sum(a: usize, b: usize) -> Result<usize, EncodeError> {
    a.checked_add(b).ok_or_else(|| EncodeError::new(EncodeErrorKind::Overflow))
}

/// The digits of a number below 10^8, with leading zeroes.
#[inline]
fn eight_characters(number: u64) -> [u8; 8] {
    (eight_digits(number) | u64::from_le_bytes([b'0'; 8])).to_le_bytes()
}

/// Why the next bytes are no `T`. The fast paths only say that they are not.
#[cold]
fn complaint<'a, T: WireDecode<'a, Context = ()>>(mut reader: Reader<'a>) -> DecodeError {
    reader.take::<T>().err().unwrap_or_else(|| DecodeError::new(DecodeErrorKind::InvalidValue))
}
