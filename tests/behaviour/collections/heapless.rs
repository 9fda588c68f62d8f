//! heapless.

use ::heapless::index_map::FnvIndexMap;
use ::heapless::index_set::FnvIndexSet;
use ::heapless::{Deque, LinearMap, String, Vec};

use super::capacities::*;
use super::*;

#[test]
fn every_collection_takes_every_end() {
    every_end!(Vec::<u16, 2>::from([1, 0x203]), b"\0\x01\x02\x03");
    every_end!(Vec::<u8, 9, u8>::from([1, 2]), b"\x01\x02");
    every_end!(Vec::<bool, 2>::from([true, false]), b"\x01\0");
    every_end!(FnvIndexSet::<u8, 2>::from_iter([9, 1]), b"\x09\x01");
    every_end!(FnvIndexMap::<u8, u8, 2>::from_iter([(9, 1), (2, 3)]), b"\x09\x01\x02\x03");
    every_end!(LinearMap::<u8, u8, 2>::from_iter([(9, 1), (2, 3)]), b"\x09\x01\x02\x03");
    let mut deque = Deque::<u16, 2>::new();
    deque.push_back(2).and(deque.push_front(1)).unwrap();
    every_end!(deque, b"\0\x01\0\x02");
}

#[test]
fn strings_and_bytes_take_every_end_of_text() {
    every_end_of_text!(String::<2>::try_from("é").unwrap(), Vec::<u8, 2>::from([0xc3, 0xa9]));
    both(Wide(String::<2>::try_from("é").unwrap()), b"\x02\0\xe9");
}

#[test]
fn a_capacity_is_refused_as_early_as_a_max() {
    holds_two_bytes!(Vec<u8, 2>, String<2>);
    malformed::<Count<Deque<u16, 2>>>(b"\x03", Read::TooLong, "Count.0", 0);
    malformed::<Count<FnvIndexSet<u8, 2>>>(b"\x03", Read::TooLong, "Count.0", 0);
    malformed::<Count<FnvIndexMap<u8, u8, 2>>>(b"\x03", Read::TooLong, "Count.0", 0);
    malformed::<Len<LinearMap<u8, u16, 2>>>(b"\x07", Read::TooLong, "Len.0", 0);
}

#[test]
fn a_repeated_key_is_refused() {
    malformed::<Count<FnvIndexSet<u8, 2>>>(b"\x02\x01\x01", Read::RepeatedKey, "Count.0[1]", 2);
    malformed::<Count<FnvIndexMap<u8, u8, 2>>>(b"\x02\x01\x02\x01\x03", Read::RepeatedKey, "Count.0[1]", 3);
    malformed::<Count<LinearMap<u8, u8, 2>>>(b"\x02\x01\x02\x01\x03", Read::RepeatedKey, "Count.0[1]", 3);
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
