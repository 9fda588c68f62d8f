//! `COPY`, and the replication streams that are framed like it.

use protoenc::{List, WireDecode, WireEncode};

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

/// Part of a copy's data, from either side.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"d", len = i32, includes_self)]
pub struct CopyData<'a> {
    /// One row from a server. A client may cut the stream anywhere, even into empty parts.
    #[wire(rest)]
    pub data: &'a [u8],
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
