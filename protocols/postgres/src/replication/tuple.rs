//! The rows in pgoutput's changes.

use std::fmt;

use protoenc::__plumbing::Escaped;
use protoenc::{DecodeError, List, WireDecode, WireEncode};

use crate::{Binary, DecodeValue, Text};

/// A row: one value for each column of its [`Relation`](super::Relation).
pub type TupleData<'a> = List<'a, TupleValue<'a>>;

/// A row before an update or a delete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, tag_type = u8)]
#[non_exhaustive]
pub enum OldTuple<'a> {
    /// The columns of the replica identity, with NULL for the others.
    #[wire(tag = b'K')]
    Key(#[wire(count = u16)] TupleData<'a>),
    /// All columns, under `REPLICA IDENTITY FULL`.
    #[wire(tag = b'O')]
    Full(#[wire(count = u16)] TupleData<'a>),
}

impl<'a> OldTuple<'a> {
    /// The values of either kind.
    #[inline]
    pub const fn values(&self) -> TupleData<'a> {
        let (Self::Key(values) | Self::Full(values)) = self;
        *values
    }
}

/// One value of a row.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, tag_type = u8)]
#[non_exhaustive]
pub enum TupleValue<'a> {
    /// NULL.
    #[wire(tag = b'n')]
    Null,
    /// A value that is stored out of line and that an update left alone. It is not sent.
    #[wire(tag = b'u')]
    UnchangedToast,
    /// A value in text format.
    #[wire(tag = b't')]
    Text(#[wire(len = i32)] &'a [u8]),
    /// A value in binary format, with the option `binary 'true'`. A type without that format still comes as text.
    #[wire(tag = b'b')]
    Binary(#[wire(len = i32)] &'a [u8]),
}

impl<'a> TupleValue<'a> {
    /// Reads the value from whichever format it is in.
    ///
    /// ```
    /// use protoenc_postgres::replication::TupleValue;
    ///
    /// assert_eq!(TupleValue::Text(b"7").get::<i16>()?, 7);
    /// assert_eq!(TupleValue::Binary(b"\0\x07").get::<i16>()?, 7);
    /// assert_eq!(TupleValue::Null.get::<Option<i16>>()?, None);
    /// assert!(TupleValue::UnchangedToast.get::<Option<&str>>().is_err());
    /// # Ok::<(), protoenc::DecodeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it is not a `T`. An [unchanged](Self::UnchangedToast) value is always an error, so that it is not taken for NULL.
    #[inline]
    pub fn get<T: DecodeValue<'a, Text> + DecodeValue<'a, Binary>>(self) -> Result<T, DecodeError> {
        match self {
            Self::Null => <T as DecodeValue<Text>>::decode_null(),
            Self::UnchangedToast => Err(DecodeError::custom("the value is unchanged, and was not sent")),
            Self::Text(bytes) => <T as DecodeValue<Text>>::decode_value(bytes),
            Self::Binary(bytes) => <T as DecodeValue<Binary>>::decode_value(bytes),
        }
    }
}

impl fmt::Debug for TupleValue<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("Null"),
            Self::UnchangedToast => f.write_str("UnchangedToast"),
            Self::Text(bytes) => f.debug_tuple("Text").field(&Escaped(bytes)).finish(),
            Self::Binary(bytes) => f.debug_tuple("Binary").field(&Escaped(bytes)).finish(),
        }
    }
}
