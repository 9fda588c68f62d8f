//! heapless, arrayvec and smallvec.

use allocation_counter::measure;
use arrayvec::{ArrayString, ArrayVec};
use heapless::index_map::FnvIndexMap;
use heapless::index_set::FnvIndexSet;
use heapless::{Deque, LinearMap, String, Vec};
use protoenc::Sink;
use smallvec::SmallVec;

use super::{Count, CountOf, Len, Rest, Two, Until, every_end};
use crate::support::*;

layouts! {
    struct Cstr<T>(#[wire(cstr)] T);

    struct Padded<T>(#[wire(nul_padded = 4)] T);

    struct LenIs<T>(u8, #[wire(len_is = 3)] T);
}

#[test]
fn every_collection_takes_every_end() {
    every_end!(Vec::<u16, 2>::from([1, 0x203]), b"\0\x01\x02\x03");
    every_end!(Vec::<u8, 9, u8>::from([1, 2]), b"\x01\x02");
    every_end!(Vec::<bool, 2>::from([true, false]), b"\x01\0");
    every_end!(ArrayVec::from([1u16, 0x203]), b"\0\x01\x02\x03");
    every_end!(ArrayVec::from([(1u8, true), (2, false)]), b"\x01\x01\x02\0");
    every_end!(FnvIndexSet::<u8, 2>::from_iter([9, 1]), b"\x09\x01");
    every_end!(FnvIndexMap::<u8, u8, 2>::from_iter([(9, 1), (2, 3)]), b"\x09\x01\x02\x03");
    every_end!(LinearMap::<u8, u8, 2>::from_iter([(9, 1), (2, 3)]), b"\x09\x01\x02\x03");
    let mut deque = Deque::<u16, 2>::new();
    deque.push_back(2).and(deque.push_front(1)).unwrap();
    every_end!(deque, b"\0\x01\0\x02");
}

#[test]
fn strings_and_bytes_take_every_end_of_text() {
    macro_rules! text {
        ($($text:expr),*) => {$(
            every_end!($text, "é".as_bytes());
            both(Cstr($text), "é\0".as_bytes());
            both(Padded($text), "é\0\0".as_bytes());
        )*};
    }
    text!(String::<2>::try_from("é").unwrap(), ArrayString::<3>::from("é").unwrap());
    text!(Vec::<u8, 2>::from([0xc3, 0xa9]), ArrayVec::from([0xc3u8, 0xa9]), SmallVec::<[u8; 1]>::from("é".as_bytes()));
    malformed::<Len<String<4>>>(b"\x02a\xff", Read::InvalidUtf8, "Len.0", 2);
}

/// Each input stops where a `max` of 2 would refuse it.
#[test]
fn a_capacity_is_refused_as_early_as_a_max() {
    macro_rules! two_bytes {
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
    two_bytes!(Vec<u8, 2>, String<2>, ArrayVec<u8, 2>, ArrayString<2>);
    malformed::<Len<Vec<u16, 2>>>(b"\x06", Read::TooLong, "Len.0", 0);
    malformed::<Len<LinearMap<u8, u16, 2>>>(b"\x07", Read::TooLong, "Len.0", 0);
    malformed::<Until<Deque<u16, 2>>>(b"aabbc", Read::TooLong, "Until.0", 4);
    malformed::<Rest<ArrayVec<u16, 2>>>(b"aabbc", Read::TooLong, "Rest.0", 0);
    malformed::<Count<Vec<u8, 0>>>(b"\x01", Read::TooLong, "Count.0", 0);
    let error = Count::<Vec<u16, 2>>::decode(b"\x09").unwrap_err();
    assert_eq!(error.to_string(), "Count.0: the length or count is too large: 9, and the limit is 2, at byte 0");
}

#[test]
fn elements_of_varying_size_are_refused_at_the_one_too_many() {
    malformed::<Len<Vec<Cstr<&str>, 2>>>(b"\x05a\0\0b\0", Read::TooLong, "Len.0[2]", 4);
}

#[test]
fn a_lower_max_still_holds() {
    layouts! {
        struct Short(#[wire(len = u8, max = 1)] String<4>);
    }
    malformed::<Short>(b"\x02", Read::TooLong, "Short.0", 0);
    refused(Short("ab".try_into().unwrap()), Write::TooLong, "Short.0");
}

#[test]
fn numbers_of_every_count_are_copied_in_either_order() {
    layouts! {
        #[wire(little)]
        struct Little<L>(#[wire(count = u8)] L);
    }
    for count in 0..=70u8 {
        let numbers = || (0..count).map(|index| u32::from_be_bytes([1, 2, 3, index]));
        let big: std::vec::Vec<_> = [count].into_iter().chain(numbers().flat_map(u32::to_be_bytes)).collect();
        let little: std::vec::Vec<_> = [count].into_iter().chain(numbers().flat_map(u32::to_le_bytes)).collect();
        reads(&big, Count(numbers().collect::<Vec<_, 70>>()));
        reads(&big, Count(numbers().collect::<SmallVec<[_; 8]>>()));
        reads(&little, Little(numbers().collect::<ArrayVec<_, 70>>()));
    }
}

#[test]
fn byte_vectors_are_outputs() {
    fn fill(out: &mut (impl Sink + AsRef<[u8]> + ?Sized)) {
        assert_eq!(Len("abc").encode(out), Ok(4));
        assert_eq!(Len("abcd").encode(out).unwrap_err().kind(), Write::OutOfMemory);
        assert_eq!(Cstr("a\0").encode(out).unwrap_err().kind(), Write::Ambiguous);
        assert_eq!(Two([1u16, 2]).encode(out), Ok(4));
        assert_eq!(out.as_ref(), b"\x03abc\0\x01\0\x02");
    }
    fill(&mut Vec::<u8, 8, u8>::new());
    fill(Vec::<u8, 8>::new().as_mut_view());
    fill(&mut ArrayVec::<u8, 8>::new());

    let mut out = SmallVec::<[u8; 4]>::new();
    Len("abc").encode(&mut out).unwrap();
    assert!(!out.spilled());
    Len("de").encode(&mut out).unwrap();
    assert_eq!(&out[..], b"\x03abc\x02de");
}

#[test]
fn nothing_is_allocated() {
    let counted = measure(|| {
        let (input, mut out) = (b"\x02\x01a\0\x02bc\0", Vec::<u8, 8>::new());
        let map = Count::<LinearMap<u8, Cstr<String<2>>, 2>>::decode_exact(input).unwrap();
        map.encode(&mut out).unwrap();
        assert_eq!(out, *input);
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn they_take_fill_and_utf16() {
    layouts! {
        struct Spaces(#[wire(padded = 4, fill = b' ')] String<2>);
        struct Bytes(#[wire(padded = 4, fill = b' ')] ArrayVec<u8, 2>);
        #[wire(big)]
        struct Wide<T>(#[wire(utf16, len = u8)] T);
    }
    both(Spaces(String::<2>::try_from("ab").unwrap()), b"ab  ");
    both(Bytes(ArrayVec::from(*b"ab")), b"ab  ");
    both(Wide(ArrayString::<2>::from("é").unwrap()), b"\x02\0\xe9");
    malformed::<Spaces>(b"abc ", Read::TooLong, "Spaces.0", 0);
    malformed::<Bytes>(b"abc ", Read::TooLong, "Bytes.0", 0);
    malformed::<Wide<String<1>>>(b"\x02\0\xe9", Read::TooLong, "Wide.0", 1);
}
