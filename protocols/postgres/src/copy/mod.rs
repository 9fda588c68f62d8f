//! `COPY`, and the replication streams that are framed like it.

mod binary;
mod reader;

use protoenc::{List, WireDecode, WireEncode};

pub use self::binary::{BinaryTuple, CopyHeader, CopyTrailer, CopyTuple};
pub use self::reader::CopyReader;
use crate::{Format, Str};

/// The formats of a copy's data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big)]
pub struct CopyFormats<'a> {
    /// The format of the whole. CSV counts as text.
    #[wire(repr = i8)]
    pub overall: Format,
    /// The format of each column.
    #[wire(count = u16)]
    pub columns: List<'a, Format>,
}

/// The server is ready for the client's [`CopyData`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"G", len = i32, includes_self)]
pub struct CopyInResponse<'a> {
    /// What it expects.
    pub formats: CopyFormats<'a>,
}

/// The server is about to send [`CopyData`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"H", len = i32, includes_self)]
pub struct CopyOutResponse<'a> {
    /// What it will send.
    pub formats: CopyFormats<'a>,
}

/// The server starts streaming replication, in which both sides send [`CopyData`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"W", len = i32, includes_self)]
pub struct CopyBothResponse<'a> {
    /// What both will send.
    pub formats: CopyFormats<'a>,
}

/// Part of a copy's data, from either side, as bytes. [`CopyData::of`] takes a payload that is not encoded yet.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"d", len = i32, includes_self)]
pub struct CopyData<'a> {
    /// One row from a server. A client may cut the stream anywhere, even into empty parts.
    #[wire(rest)]
    pub data: &'a [u8],
}

impl CopyData<'_> {
    /// The message that holds `data`, which is written straight into the frame.
    #[inline]
    pub const fn of<D>(data: D) -> CopyDataOf<D> {
        CopyDataOf { data }
    }
}

/// A [`CopyData`] whose payload has a layout: a part of a binary copy, a [replication](crate::replication) message, or
/// a tuple or a list of those.
///
/// ```
/// use protoenc::{WireDecode, WireEncode};
/// use protoenc_postgres::{BinaryTuple, CopyData, CopyDataOf};
///
/// let bytes = CopyData::of(BinaryTuple::new([7_i16])).encode_to_vec()?;
/// assert_eq!(bytes, b"d\0\0\0\x0c\0\x01\0\0\0\x02\0\x07");
/// assert_eq!(CopyDataOf::<BinaryTuple<Vec<i16>>>::decode_exact(&bytes)?.data.values, [7]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
// A type parameter on `CopyData` itself would stop `CopyData { data: &vec }` from coercing to a slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"d", len = i32, includes_self)]
pub struct CopyDataOf<D> {
    /// The payload. To be decoded, it has to fill the message.
    #[wire(rest)]
    pub data: D,
}

/// Either side has sent all its data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"c", len = i32, includes_self)]
pub struct CopyDone;

/// The client gives up a copy to the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"f", len = i32, includes_self)]
pub struct CopyFail<'a> {
    /// Why. The server repeats it in its error.
    pub message: Str<'a>,
}
