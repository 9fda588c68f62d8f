//! Habits from other libraries, and types that protoenc does not know. `../advice.rs` follows the advice for each.

use std::collections::LinkedList;

use protoenc::{WireDecode, WireEncode};

#[derive(WireEncode, WireDecode)]
#[wire(endian = "big")] // error
struct Quoted {
    n: u16,
    #[wire(count = "n")] // error
    items: Vec<u8>,
    #[wire(until = "\r\n")] // error
    line: String,
    #[wire(padded = 4, fill = " ")] // error
    name: String,
}

#[derive(WireEncode, WireDecode)]
struct Closures {
    #[wire(map = |wire: u8| wire + 1)] // error
    mapped: u8,
    #[wire(until = |byte: &u8| *byte == 0)] // error
    bare: Vec<u8>,
    #[wire(until = "|byte: &u8| *byte == 0")] // error
    quoted: Vec<u8>,
}

#[derive(WireEncode, WireDecode)]
struct Unknown {
    #[wire(count = u8)]
    counted: LinkedList<u8>, // error
    #[wire(len = u8)]
    measured: LinkedList<u8>, // error
}

#[derive(WireEncode, WireDecode)]
#[wire(tag_type = u8)]
enum Maybe<T> {
    Nothing,
    Just(T),
}

#[derive(WireEncode, WireDecode)]
struct Holder(Maybe<u16>); // error

fn main() {}
