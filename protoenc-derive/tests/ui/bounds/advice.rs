//! A type argument that does not suit, where a function's bound asks for a layout. The compiler adds notes of its own.

use protoenc::WireEncode;

#[derive(WireEncode)]
#[wire(tag_type = u8)]
enum Maybe<T> {
    Just(T),
}

fn send(_: impl WireEncode) {}

fn main() {
    send(Maybe::Just(1u16));
}
