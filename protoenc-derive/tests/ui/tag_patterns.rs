//! Patterns and bytes as tags.

use protoenc::{WireDecode, WireEncode};

#[derive(WireEncode, WireDecode)]
#[wire(tag_type = u8)]
enum Patterns {
    #[wire(tag = 9..=18)] // error
    Range(u8),
    #[wire(tags = 20..=29)]
    Twenties(u8),
    #[wire(tags = 1 | 29..40)] // error
    Overlap(u8),
    #[wire(tags = 250..=256)] // error
    Wide(u8),
    #[wire(tags = 60..60)] // error
    Empty(u8),
    #[wire(tags = _)] // error
    Wild(u8),
}

#[derive(WireEncode, WireDecode)]
#[wire(tag_type = u8)]
enum Constants {
    #[wire(tags = 250..=u8::MAX)]
    High(u8),
    #[wire(tag = 251)] // error
    Inside,
}

#[derive(WireEncode, WireDecode)]
#[wire(tag_type = [u8; 2])]
enum Bytes {
    #[wire(tag = b"abc")] // error
    Long,
    #[wire(tag = 1)] // error
    Number,
    Bare, // error
}

#[derive(WireEncode, WireDecode)]
#[wire(tag_type = [u8; 17])] // error
enum Huge {}

#[derive(WireEncode, WireDecode)]
#[wire(tag_type = u8)]
enum Either {
    #[wire(tag = 1 | 2)]
    Three,
}

fn main() {}
