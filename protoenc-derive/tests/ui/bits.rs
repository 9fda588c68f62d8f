//! Bits that may not fit together.

use protoenc::{Computed, WireDecode, WireEncode};

#[derive(WireEncode, WireDecode)]
#[wire(bits, big)]
struct Three(#[wire(repr = u3)] u8);

#[derive(WireEncode, WireDecode)]
#[wire(bits, little, lsb_first)]
struct Bottom(#[wire(repr = u5)] u8);

#[derive(WireEncode, WireDecode)]
#[wire(bits, little)] // error
struct NoDirection(#[wire(repr = u3)] u8, u16);

#[derive(WireEncode, WireDecode)]
#[wire(big)]
struct Unfinished(u8, Three); // error

#[derive(WireEncode, WireDecode)]
#[wire(big)]
struct Interrupted(Three, u8, #[wire(repr = u5)] u8); // error

#[derive(WireEncode, WireDecode)]
#[wire(big)]
struct Opposed(Three, Bottom); // error

#[derive(WireEncode, WireDecode)]
#[wire(little)]
struct OtherOrder(#[wire(align_after = 1)] Three); // error

#[derive(WireEncode, WireDecode)]
struct Elements(#[wire(count = u8, each(repr = u4))] Vec<u8>); // error

#[derive(WireEncode, WireDecode)]
struct Crossing(#[wire(each(repr = u6))] [u8; 4]); // error

#[derive(WireEncode, WireDecode)]
struct Optional(bool, #[wire(repr = u4, when = *_0)] u8, #[wire(repr = u4)] u8); // error

#[derive(WireEncode, WireDecode)]
#[wire(bits, big)]
struct Borrowed<'a>(#[wire(flag = u1)] Option<Three>, #[wire(len = u8)] &'a str); // error

#[derive(WireEncode, WireDecode)]
#[wire(big)]
struct Covered { // error
    #[wire(len_of = three, repr = u8)]
    len: Computed,
    three: Three,
    five: [Three; 7],
}

#[derive(WireEncode, WireDecode)]
#[wire(big)]
struct Terminated(#[wire(until = b"\0")] Vec<Three>); // error

#[derive(WireEncode, WireDecode)]
#[wire(little, lsb_first)]
struct Golomb(#[wire(repr = exp_golomb, align_after = 1)] u8); // error

#[derive(WireEncode, WireDecode)]
#[wire(bits, big)]
struct Recursive<'a>(#[wire(cstr)] &'a str, #[wire(flag = u1)] Option<Box<Self>>); // error

#[derive(WireEncode, WireDecode)]
#[wire(bits, big)]
struct Payload(#[wire(len = exp_golomb, each(repr = u4))] Vec<u8>); // error

#[derive(WireEncode, WireDecode)]
struct Width(#[wire(bits = 4)] u8); // error

fn main() {}
