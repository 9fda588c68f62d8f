//! The length-encoded string, which both formats are mostly made of.
//!
//! Nearly all are shorter than 251 bytes. Sizing and splitting those here takes the loop over a row a quarter fewer
//! instructions than the derived type does, which handles everything else.

use protoenc::{EncodeError, WireDecode, WireEncode, Writer};

/// The first length that does not fit in one byte. As a first byte it is the text format's NULL.
pub(crate) const NULL: u8 = 0xfb;

#[derive(WireEncode, WireDecode)]
pub(crate) struct LengthEncoded<'a> {
    #[wire(len = lenenc)]
    pub(crate) bytes: &'a [u8],
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn encoded_len(bytes: &[u8]) -> usize {
    match bytes.len() {
        len @ ..0xfb => 1 + len,
        len => len + long_prefix_len(len),
    }
}

pub(crate) fn prefix_len(len: usize) -> usize {
    if len < NULL.into() { 1 } else { long_prefix_len(len) }
}

/// Fills in a length, in the room that [`prefix_len`] asks for.
#[cold]
pub(crate) fn put_prefix(len: usize, room: &mut [u8]) -> Result<(), EncodeError> {
    #[derive(WireEncode)]
    struct Prefix(#[wire(repr = lenenc)] usize);

    Prefix(len).encode_to_slice(room).map(drop)
}

#[cold]
fn long_prefix_len(len: usize) -> usize {
    match len {
        ..0x1_0000 => 3,
        0x1_0000..0x100_0000 => 4,
        _ => 9,
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn encode(bytes: &[u8], writer: &mut Writer<'_>) -> Result<(), EncodeError> {
    writer.put(&LengthEncoded { bytes })
}

/// The string at the start of `input`, and what follows it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn split(input: &[u8]) -> Option<(&[u8], &[u8])> {
    #[cold]
    fn long(input: &[u8]) -> Option<(&[u8], &[u8])> {
        LengthEncoded::decode(input).ok().map(|(LengthEncoded { bytes }, rest)| (bytes, rest))
    }
    match input.split_first()? {
        (&len @ ..NULL, rest) => rest.split_at_checked(len.into()),
        _ => long(input),
    }
}
