//! Types that are measured in bits. The expected bytes are written as the bits that flow.

mod computed;
mod errors;
mod lists;
mod nesting;
mod presence;

use crate::support::*;

/// The bytes of these binary digits, from the top of each byte, filled up with zeros.
pub fn top(digits: &str) -> Vec<u8> {
    let bits: Vec<u8> = digits.bytes().filter(|digit| *digit != b' ').map(|digit| digit - b'0').collect();
    bits.chunks(8).map(|bits| bits.iter().enumerate().map(|(index, bit)| bit << (7 - index)).sum()).collect()
}

/// The same from the bottom, so each number is written lowest bit first.
pub fn bottom(digits: &str) -> Vec<u8> {
    top(digits).into_iter().map(u8::reverse_bits).collect()
}

layouts! {
    #[wire(bits, big)]
    pub struct Eleven(#[wire(repr = u1)] pub bool, #[wire(repr = u10)] pub u16);

    #[wire(bits, big)]
    pub struct Five(#[wire(repr = i5)] pub i8);
}
