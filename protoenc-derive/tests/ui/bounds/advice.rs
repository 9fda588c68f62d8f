//! Type arguments that do not suit, found where the type is used. The compiler adds notes of its own.

use std::collections::LinkedList;

use protoenc::{WireDecode, WireEncode};

#[derive(WireEncode, WireDecode)]
#[wire(tag_type = u8)]
enum Maybe<T> {
    Just(T),
}

#[derive(WireEncode)]
#[wire(__advice = "a cell needs `Cell`")]
struct Row<L>(#[wire(count = u8)] L);

fn send(_: impl WireEncode) {}

fn main() {
    send(Maybe::Just(1u16));
    let _ = Maybe::<u16>::decode(&[]);
    let _ = Row(LinkedList::<u8>::new()).encode_to_vec();
}
