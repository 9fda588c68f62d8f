//! Twelve device messages, read and written by the derives.
#![no_std]
#![no_main]

include!("start.rs");

use protoenc::{WireDecode, WireEncode};

#[derive(WireEncode, WireDecode)]
#[wire(big, magic = b"\x7e", tag_type = u8, len = u16)]
enum Message<'a> {
    #[wire(tag = 0)]
    M0(u8),
    #[wire(tag = 1)]
    M1(u16, u16),
    #[wire(tag = 2)]
    M2(u32, u8, u8, u8),
    #[wire(tag = 3)]
    M3(i16, i16, i16, u32),
    #[wire(tag = 4)]
    M4(u8, #[wire(len = u8)] &'a [u8]),
    #[wire(tag = 5)]
    M5(u32, u16, #[wire(len = u8)] &'a [u8]),
    #[wire(tag = 6)]
    M6(u64, i32, i32, i32, u16, u16, u8, u8),
    #[wire(tag = 7)]
    M7(u16, u8, u8, u16, u32),
    #[wire(tag = 8)]
    M8(#[wire(len = u8)] &'a [u8], #[wire(len = u8)] &'a [u8]),
    #[wire(tag = 9)]
    M9(i32, i32, u16, u16, u16, i16, u8),
    #[wire(tag = 10)]
    M10(u8, u8, u32, u32, u32, u32),
    #[wire(tag = 11)]
    M11(u32, #[wire(len = u8)] &'a [u8], u16),
}

fn read(input: &[u8]) -> Option<Message<'_>> {
    Message::decode_exact(input).ok()
}

fn write(message: &Message, out: &mut [u8]) -> Option<usize> {
    message.encode_to_slice(out).ok()
}
