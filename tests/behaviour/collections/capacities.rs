//! arrayvec and smallvec, and what any type of a fixed capacity has to pass.

use arrayvec::{ArrayString, ArrayVec};
use smallvec::SmallVec;

use super::*;

layouts! {
    pub struct Cstr<T>(#[wire(cstr)] pub T);

    pub struct Padded<T>(#[wire(nul_padded = 4)] pub T);

    pub struct LenIs<T>(u8, #[wire(len_is = 3)] T);

    #[wire(big)]
    pub struct Wide<T>(#[wire(utf16, len = u8)] pub T);
}

/// Checks text or bytes that hold an `é` under every end of text.
macro_rules! every_end_of_text {
    ($($text:expr),*) => {$(
        every_end!($text, "é".as_bytes());
        both(Cstr($text), "é\0".as_bytes());
        both(Padded($text), "é\0\0".as_bytes());
    )*};
}

/// Each input stops where a `max` of 2 would refuse it.
macro_rules! holds_two_bytes {
    ($($type:ty),*) => {$(
        malformed::<Len<$type>>(b"\x03", Read::TooLong, "Len.0", 0);
        malformed::<Count<$type>>(b"\x03", Read::TooLong, "Count.0", 0);
        malformed::<CountOf<$type>>(b"\x03", Read::TooLong, "CountOf.list", 1);
        malformed::<LenIs<$type>>(b"\0", Read::TooLong, "LenIs.1", 1);
        malformed::<Until<$type>>(b"abc", Read::TooLong, "Until.0", 0);
        malformed::<Rest<$type>>(b"abc", Read::TooLong, "Rest.0", 0);
        malformed::<Cstr<$type>>(b"abc", Read::TooLong, "Cstr.0", 0);
        malformed::<Padded<$type>>(b"abc\0", Read::TooLong, "Padded.0", 0);
    )*};
}

#[cfg(feature = "heapless")]
pub(super) use {every_end_of_text, holds_two_bytes};

#[test]
fn they_take_every_end() {
    every_end!(ArrayVec::from([1u16, 0x203]), b"\0\x01\x02\x03");
    every_end!(ArrayVec::from([(1u8, true), (2, false)]), b"\x01\x01\x02\0");
    every_end_of_text!(ArrayString::<3>::from("é").unwrap(), ArrayVec::from([0xc3u8, 0xa9]));
    every_end_of_text!(SmallVec::<[u8; 1]>::from("é".as_bytes()));
    malformed::<Len<ArrayString<4>>>(b"\x02a\xff", Read::InvalidUtf8, "Len.0", 2);
}

#[test]
fn a_capacity_is_refused_as_early_as_a_max() {
    holds_two_bytes!(ArrayVec<u8, 2>, ArrayString<2>);
    malformed::<Len<ArrayVec<u16, 2>>>(b"\x06", Read::TooLong, "Len.0", 0);
    malformed::<Until<ArrayVec<u16, 2>>>(b"aabbc", Read::TooLong, "Until.0", 4);
    malformed::<Rest<ArrayVec<u16, 2>>>(b"aabbc", Read::TooLong, "Rest.0", 0);
    malformed::<Count<ArrayVec<u8, 0>>>(b"\x01", Read::TooLong, "Count.0", 0);
    let error = Count::<ArrayVec<u16, 2>>::decode(b"\x09").unwrap_err();
    assert_eq!(error.to_string(), "Count.0: the length or count is too large: 9, and the limit is 2, at byte 0");
}

#[test]
fn elements_of_varying_size_are_refused_at_the_one_too_many() {
    malformed::<Len<ArrayVec<Cstr<&str>, 2>>>(b"\x05a\0\0b\0", Read::TooLong, "Len.0[2]", 4);
}

#[test]
fn a_lower_max_still_holds() {
    layouts! {
        struct Short(#[wire(len = u8, max = 1)] ArrayString<4>);
    }
    malformed::<Short>(b"\x02", Read::TooLong, "Short.0", 0);
    refused(Short("ab".try_into().unwrap()), Write::TooLong, "Short.0");
}

#[test]
fn they_take_fill_and_utf16() {
    layouts! {
        struct Spaces(#[wire(padded = 4, fill = b' ')] ArrayString<2>);
        struct Bytes(#[wire(padded = 4, fill = b' ')] ArrayVec<u8, 2>);
    }
    both(Spaces("ab".try_into().unwrap()), b"ab  ");
    both(Bytes(ArrayVec::from(*b"ab")), b"ab  ");
    both(Wide(ArrayString::<2>::from("é").unwrap()), b"\x02\0\xe9");
    malformed::<Spaces>(b"abc ", Read::TooLong, "Spaces.0", 0);
    malformed::<Bytes>(b"abc ", Read::TooLong, "Bytes.0", 0);
    malformed::<Wide<ArrayString<1>>>(b"\x02\0\xe9", Read::TooLong, "Wide.0", 1);
}
