//! `bits` types together with the other attributes. Bytes are spelt as their bits in wire order, a group for each field.

mod computed;
mod containers;
mod values;

use std::fmt::Debug;

use crate::support::*;

/// Bits that flow from the top of each byte, filled up with zeros.
fn top(text: &str) -> Vec<u8> {
    bottom(text).into_iter().map(u8::reverse_bits).collect()
}

/// Bits that flow from the bottom of each byte.
fn bottom(text: &str) -> Vec<u8> {
    let bits = Vec::from_iter(text.chars().filter(|&c| c != ' ').map(|c| c.to_digit(2).unwrap() as u8));
    bits.chunks(8).map(|byte| byte.iter().rfold(0, |higher, bit| higher << 1 | bit)).collect()
}

/// As `malformed`, at a bit that is counted from the start of the input.
#[track_caller]
fn malformed_at<'a, T: WireDecode<'a, Context = ()> + Debug>(bytes: &'a [u8], kind: Read, path: &str, bit: usize) {
    malformed::<T>(bytes, kind, path, bit / 8);
    let error = T::decode_exact(bytes).unwrap_err();
    assert_eq!(error.bit(), Some(bit as u8 % 8), "{error}");
}

layouts! {
    #[wire(big, bits)]
    struct Three(#[wire(repr = u3)] u8);

    /// Puts a value off the byte boundary, and a mark after it.
    #[wire(big, bits)]
    struct Shifted<T>(Three, T, Three);
}

/// The value and the bits stand for each other, alone and three bits into a byte.
#[track_caller]
fn anywhere<T>(value: T, bits: &str)
where
    T: for<'a> Wire<'a> + Clone,
    Shifted<T>: for<'a> Wire<'a>,
{
    both(value.clone(), &top(bits));
    both(Shifted(Three(5), value, Three(7)), &top(&format!("101 {bits} 111")));
}
