//! Bit runs that do not make whole bytes.

use protoenc::{WireDecode, WireEncode};

#[derive(WireEncode, WireDecode)]
struct Interrupted {
    #[wire(repr = u3)] // error
    flags: u8,
    next: u8,
}

#[derive(WireEncode, WireDecode)]
#[wire(big)]
struct Unfinished {
    #[wire(repr = u4)]
    high: u8,
    #[wire(repr = u9)] // error
    low: u16,
}

#[derive(WireEncode, WireDecode)]
#[wire(tag_type = u2)]
enum Tag {
    A, // error
    B,
}

#[derive(WireEncode, WireDecode)]
struct NoInteger {
    #[wire(repr = u4)]
    high: f32, // error
    #[wire(repr = u4)]
    low: u8,
}

fn main() {}
