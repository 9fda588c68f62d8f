//! Variants that cannot be told apart.

use protoenc::{WireDecode, WireEncode};

#[derive(WireEncode, WireDecode)]
#[wire(tag_type = u8)]
enum Literals {
    #[wire(tag = 1)]
    A,
    #[wire(tag = 1)] // error
    B,
    #[wire(tag = 256)] // error
    C,
    #[wire(tag = b"D")] // error
    D,
    #[wire(other)]
    E(u8),
    #[wire(other)] // error
    F(u8),
}

const ONE: u16 = 1;
const WIDE: u16 = 300;

#[derive(WireEncode, WireDecode)]
#[wire(tag_type = u8)]
enum Constants {
    #[wire(tag = 1)]
    A,
    #[wire(tag = ONE)] // error
    B,
    #[wire(tag = WIDE)] // error
    C,
}

#[derive(WireEncode, WireDecode)]
#[wire(tag_type = u8)]
enum Forgetful {
    Known,
    #[wire(tags = 1..=5)] // error
    Unknown,
}

#[derive(WireEncode, WireDecode)]
enum NoTagType {
    A(u8),
    B(i8), // error
    C(bool),
}

#[derive(WireEncode, WireDecode)]
enum Magics {
    #[wire(magic = b"a")]
    Short,
    #[wire(magic = b"ab")]
    Long, // error
}

#[derive(WireEncode, WireDecode)]
#[wire(magic = b"p")]
struct Password;

#[derive(WireEncode, WireDecode)]
enum Wrapped {
    First(Password),
    Second(Password), // error
}

#[derive(WireEncode, WireDecode)]
enum Kind {
    A,
    B,
}

#[derive(WireEncode, WireDecode)]
struct Holder {
    kind: Kind, // error
}

fn main() {}
