use protoenc::{Lazy, WireDecode, WireEncode};

#[derive(WireEncode, WireDecode)]
struct NoLength<'a> {
    #[wire(count = u8)]
    items: Lazy<'a, u8>, // error
}

#[derive(WireEncode, WireDecode)]
#[wire(len = u8)]
struct NotLast<'a> {
    #[wire(until = b"\0")]
    items: Lazy<'a, u8>, // error
    after: u8,
}

#[derive(WireDecode)]
#[wire(len = u8)]
struct Padded<'a> {
    #[wire(count = u8, align_after = 4)]
    items: Lazy<'a, u8>, // error
}

#[derive(WireDecode)]
struct Inner<'a> {
    #[wire(len = u8, each(count = u8))]
    rows: Lazy<'a, Lazy<'a, u8>>, // error
}

#[derive(WireEncode, WireDecode)]
struct NoEnd<'a> {
    items: Lazy<'a, u8>, // error
}

fn main() {}
