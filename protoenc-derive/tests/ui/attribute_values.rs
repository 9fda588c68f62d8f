//! Values that an attribute does not take.

use protoenc::{WireDecode, WireEncode};

#[derive(WireEncode, WireDecode)]
#[wire(big)]
struct Values {
    #[wire(len)] // error
    missing: String,
    #[wire(cstr = true)] // error
    needless: String,
    #[wire(len = 4)] // error
    number: String,
    #[wire(len = usize)] // error
    native: String,
    #[wire(len = leb182)] // error
    varint: String,
    size: u8,
    #[wire(len = size)] // error
    field: String,
    #[wire(when = "size > 0")] // error
    quoted: u8,
    #[wire(magic = "ab")] // error
    text: u8,
    #[wire(magic = 7)] // error
    integer: u8,
    #[wire(pad = 1.5)] // error
    fraction: u8,
    #[wire(align = 0)] // error
    aligned: u8,
    #[wire(len = u8, null = -1)] // error
    null: Option<String>,
    #[wire(len = u8, min = 4, max = 2)] // error
    limits: String,
    #[wire(count = u8, each = cstr)] // error
    each: Vec<String>,
}

fn main() {}
