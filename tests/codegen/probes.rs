//! Compiled in release mode by the test beside it, which reads the assembly.

use std::hint::black_box;

use protoenc::{DecodeError, EncodeError, FieldEncode, WireDecode, WireEncode, Writer};

#[derive(WireEncode, WireDecode)]
#[wire(big)]
pub struct Inner(u16, u32, u64, [u8; 3]);

#[derive(WireEncode, WireDecode)]
#[wire(little)]
pub struct Nested(Inner, u8, #[wire(pad = 23)] Inner, u32);

/// Text first, so that the room left for `T` is not a constant.
#[derive(WireEncode, WireDecode)]
#[wire(big)]
pub struct AfterText<'a, T>(#[wire(cstr)] &'a [u8], T);

/// Hides its size, and so keeps its field out of any run.
pub struct Unsized;

impl<C> FieldEncode<u32, C> for Unsized {
    #[inline(always)]
    fn encoded_len(_: &u32, _: C) -> Result<usize, EncodeError> {
        Ok(4)
    }

    #[inline(always)]
    fn encode(value: &u32, _: C, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.put_array(value.to_be_bytes())
    }
}

#[derive(WireEncode)]
#[wire(each(with = Unsized))]
pub struct Unhoisted(u32, u32, u32, u32, u32, u32);

macro_rules! encoders {
    ($($name:ident: $message:ty,)*) => {$(
        #[unsafe(no_mangle)]
        pub fn $name(message: &$message, out: &mut Vec<u8>) -> Result<usize, EncodeError> {
            message.encode(out)
        }
    )*};
}

encoders! {
    encode_nested: Nested,
    encode_one_after_text: AfterText<'_, u32>,
    encode_nested_after_text: AfterText<'_, Nested>,
    encode_unhoisted_after_text: AfterText<'_, Unhoisted>,
}

#[unsafe(no_mangle)]
pub fn decode_nested(bytes: &[u8]) -> Result<(Nested, &[u8]), DecodeError> {
    Nested::decode(bytes)
}

/// The test looks for these two numbers.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
pub enum Version {
    Old = 700_000_001,
    New = 700_000_002,
}

impl Version {
    fn hidden(self, index: usize) -> Self {
        black_box((self, index)).0
    }
}

#[derive(WireEncode)]
#[wire(big, ctx = Version)]
pub struct Column<'a> {
    #[wire(cstr)]
    name: &'a str,
    #[wire(when = ctx == Version::New)]
    table: u32,
    kind: u32,
}

#[derive(WireEncode)]
#[wire(big, ctx = Version, specialize(Version::Old, Version::New))]
pub struct Specialized<'a>(#[wire(count = u16)] &'a [Column<'a>]);

/// The optimiser cannot take this list's test out of its loop.
#[derive(WireEncode)]
#[wire(big, ctx = Version)]
pub struct Opaque<'a>(#[wire(count = u16, each(ctx = ctx.hidden(index)))] &'a [Column<'a>]);

#[unsafe(no_mangle)]
pub fn encode_specialized(version: Version, list: &Specialized<'_>, out: &mut Vec<u8>) -> Result<usize, EncodeError> {
    list.encode_with(version, out)
}

#[unsafe(no_mangle)]
pub fn encode_opaque(version: Version, list: &Opaque<'_>, out: &mut Vec<u8>) -> Result<usize, EncodeError> {
    list.encode_with(version, out)
}

#[derive(WireEncode)]
#[wire(big)]
pub struct Sixteen(u32, i16, u32, i16, i32);

encoders! {
    encode_sixteen: AfterText<'_, Sixteen>,
}

/// Each of these expressions can panic in a way of its own.
#[derive(WireEncode)]
pub struct Indexing(u8, [u8; 4], #[wire(when = _1[usize::from(*_0)] > 0)] u8);

#[derive(WireEncode)]
pub struct Slicing(u8, [u8; 4], #[wire(when = _1[..usize::from(*_0)].is_empty())] u8);

#[derive(WireEncode)]
pub struct Unwrapping(u8, #[wire(when = _0.checked_sub(1).unwrap() > 0)] u8);

encoders! {
    encode_indexing: Indexing,
    encode_slicing: Slicing,
    encode_unwrapping: Unwrapping,
}
