//! Conversions, fill, digits and offsets that have no meaning.

use protoenc::{Computed, WireDecode, WireEncode};

#[derive(Clone)]
struct Opaque;

#[derive(WireEncode, WireDecode)]
struct Alone {
    #[wire(into = |n| *n)] // error
    a: u8,
    #[wire(fill = b' ', cstr)] // error
    b: String,
    #[wire(or_end)] // error
    c: u8,
    #[wire(padded = 4, pad_to = 2)] // error
    d: u8,
    #[wire(padded = 4, fill = 256)] // error
    e: String,
    #[wire(trim_zeros = 4)] // error
    f: u8,
    #[wire(big, utf16)] // error
    g: String,
    #[wire(repr = ascii(radix = 16))] // error
    h: u8,
    #[wire(repr = ascii(until = b"a", radix = 16))] // error
    i: u8,
    #[wire(magic = 256u8)] // error
    j: u8,
}

#[derive(WireEncode, WireDecode)]
#[wire(magic = 0xcafeu16)] // error
struct NoOrder;

#[derive(WireEncode, WireDecode)]
struct Types {
    #[wire(via = u8)] // error
    unconverted: Opaque,
    #[wire(via = String)] // error
    endless: Box<str>,
    #[wire(flag = u8)]
    always: u8, // error
}

#[derive(WireDecode)]
#[wire(big)]
struct Borrowed<'a>(#[wire(utf16, rest)] &'a str); // error

#[derive(WireEncode, WireDecode)]
#[wire(via = u8, into = |own| own.0, from = Self)]
struct Converted(#[wire(repr = u8)] u8); // error

#[derive(WireEncode, WireDecode)]
struct NotLast {
    #[wire(offset_of = a, repr = u8)]
    at: Computed,
    a: u8,
    b: u8, // error
}

#[derive(WireEncode, WireDecode)]
struct Varying {
    #[wire(offset_of = a, repr = leb128)] // error
    at: Computed,
    a: u8,
}

#[derive(WireEncode, WireDecode)]
struct Partly {
    #[wire(len_of = ..=a, repr = u8)] // error
    len: Computed,
    #[wire(offset_of = a, repr = u8)]
    a_at: Computed,
    #[wire(offset_of = b, repr = u8)]
    b_at: Computed,
    a: u8,
    b: u8,
}

#[derive(WireDecode)]
#[wire(ctx = protoenc::Endian, endian = ctx)]
enum Ordered {
    #[wire(magic = 1u16)]
    One, // error
    Other(u8),
}

fn main() {}
