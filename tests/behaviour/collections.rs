//! Collections other than `Vec`.

mod capacities;
#[cfg(feature = "heapless")]
mod heapless;
mod own;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasherDefault, DefaultHasher};

use allocation_counter::measure;
use arrayvec::ArrayVec;
use smallvec::SmallVec;

use crate::support::*;

layouts! {
    #[wire(big)]
    struct Len<L>(#[wire(len = u8)] L);

    #[wire(big)]
    struct Count<L>(#[wire(count = u8)] L);

    #[wire(big)]
    struct CountOf<L> {
        #[wire(count_of = list, repr = u8)]
        count: Computed,
        list: L,
    }

    #[wire(big)]
    struct Two<L>(#[wire(count_is = 2)] L);

    #[wire(big)]
    struct Until<L>(#[wire(until = b"\xff")] L);

    #[wire(big)]
    struct Rest<L>(#[wire(rest)] L);
}

/// Checks a collection of two elements, which are `$bytes`, under every end of a list.
macro_rules! every_end {
    ($list:expr, $bytes:expr) => {{
        let (list, bytes): (_, &[u8]) = ($list, $bytes);
        both(Len(list.clone()), &[&[bytes.len() as u8], bytes].concat());
        both(Count(list.clone()), &[&[2], bytes].concat());
        both(CountOf { count: Computed, list: list.clone() }, &[&[2], bytes].concat());
        both(Two(list.clone()), bytes);
        both(Until(list.clone()), &[bytes, b"\xff"].concat());
        both_open(Rest(list), bytes);
    }};
}
use every_end;

#[test]
fn lists_and_sets_take_every_end() {
    every_end!(VecDeque::from([1u16, 0x203]), b"\0\x01\x02\x03");
    every_end!(BTreeSet::from([0x203u16, 1]), b"\0\x01\x02\x03");
    every_end!(BTreeSet::from([7u8, 1]), b"\x01\x07");
    every_end!(SmallVec::<[u16; 1]>::from_slice(&[1, 0x203]), b"\0\x01\x02\x03");
    every_end!(SmallVec::<[bool; 4]>::from_slice(&[true, false]), b"\x01\0");
}

#[test]
fn a_map_is_each_key_and_then_its_value() {
    every_end!(BTreeMap::from([(9u8, 0x203u16), (4, 1)]), b"\x04\0\x01\x09\x02\x03");
    every_end!(BTreeMap::from([(1u8, c"a".to_owned()), (2, c"".to_owned())]), b"\x01a\0\x02\0");
}

#[test]
fn a_deque_that_wraps_round_keeps_its_order() {
    let mut deque = VecDeque::with_capacity(2);
    deque.push_back(2u8);
    deque.push_front(1);
    assert!(!deque.as_slices().1.is_empty());
    writes(Len(&deque), b"\x02\x01\x02");
    writes(Until(&deque), b"\x01\x02\xff");
    deque[1] = 0xff;
    refused(Until(&deque), Write::Ambiguous, "Until.0");
}

#[test]
fn hashed_collections_take_any_hasher() {
    let map: HashMap<u8, u16, BuildHasherDefault<DefaultHasher>> = [(1, 2), (3, 4)].into_iter().collect();
    let entries = map.iter().flat_map(|(key, value)| [*key, 0, *value as u8]);
    both(Count(map.clone()), &[2].into_iter().chain(entries).collect::<Vec<_>>());
    reads(b"\x04\0\x09\0\x01", Len(HashSet::from([1u16, 9])));
    both(Until(HashSet::from([5u8])), b"\x05\xff");
}

#[test]
fn a_repeated_key_is_refused_where_it_stands() {
    malformed::<Count<BTreeSet<u8>>>(b"\x03\x01\x02\x01", Read::RepeatedKey, "Count.0[2]", 3);
    malformed::<Len<HashSet<u16>>>(b"\x04\0\x01\0\x01", Read::RepeatedKey, "Len.0[1]", 3);
    malformed::<Until<BTreeMap<u8, u8>>>(b"\x01\x02\x01\x03", Read::RepeatedKey, "Until.0[1]", 2);
    malformed::<Count<HashMap<u8, u8>>>(b"\x09\x01\x02\x01\x02", Read::RepeatedKey, "Count.0[1]", 3);
}

#[test]
fn elements_take_attributes() {
    layouts! {
        struct Names<'a>(#[wire(count = u8, min = 1, each(cstr))] BTreeSet<&'a str>);
        struct Entries(#[wire(until = b"\0", each(len = u8))] BTreeMap<u8, bool>);
        struct Narrow(#[wire(count = u8, each(repr = u8))] VecDeque<u32>);
    }
    both(Names(["b", "a"].into()), b"\x02a\0b\0");
    refused(Names([].into()), Write::TooShort, "Names.0");
    refused(Names(["a", "b\0"].into()), Write::Ambiguous, "Names.0[1]");
    both(Entries([(7, true)].into()), b"\x02\x07\x01\0");
    refused(Narrow([1, 256].into()), Write::OutOfRange, "Narrow.0[1]");
}

#[test]
fn a_type_can_contain_itself_through_a_collection() {
    layouts! {
        struct Trie(#[wire(count = u8)] BTreeMap<u8, Trie>);
        struct Queue(#[wire(len = u8)] VecDeque<Queue>);
        struct Pair(#[wire(len = u8)] ArrayVec<Box<Pair>, 2>);
    }
    both(Trie([(7, Trie([].into()))].into()), b"\x01\x07\0");
    both(Queue([Queue([].into())].into()), b"\x01\0");
    both(Pair([Box::new(Pair(ArrayVec::new()))].into_iter().collect()), b"\x01\0");
    assert_eq!(Trie::decode(&[1; 1000]).unwrap_err().kind(), Read::TooDeep);
}

#[test]
fn a_count_reserves_nothing_that_the_input_has_not_paid_for() {
    layouts! {
        #[wire(big)]
        struct Many<L>(#[wire(count = u32)] L);
    }
    let claim = b"\x7f\xff\xff\xff\x01\x02\x03\x04\x05\x06";
    let counted = measure(|| {
        assert!(Many::<HashMap<u8, u16>>::decode(claim).unwrap_err().needed().is_some());
        assert!(Many::<HashSet<u16>>::decode(claim).unwrap_err().needed().is_some());
        assert!(Many::<VecDeque<u64>>::decode(claim).unwrap_err().needed().is_some());
        assert!(Many::<SmallVec<[u8; 4]>>::decode(claim).unwrap_err().needed().is_some());
    });
    assert!(counted.bytes_total < 1000, "{counted:?}");

    // The input has a byte for each element, but the second one is wrong.
    let input = [&1_000_000u32.to_be_bytes()[..], &[1], &vec![2; 1_000_000]].concat();
    let counted = measure(|| assert!(Many::<HashSet<bool>>::decode(&input).is_err()));
    assert!(counted.bytes_max < 300_000, "{counted:?}");
}

#[test]
fn explain_shows_each_entry() {
    let explanation = protoenc::explain::<Count<BTreeMap<u8, u16>>>(b"\x01\x07\0\x09");
    let rows: Vec<_> = explanation.rows().iter().map(|row| (row.bytes(), row.field(), row.value())).collect();
    assert_eq!(rows, [(0..1, "Count.0 (count)", "1"), (1..2, "Count.0[0]", "7"), (2..4, "Count.0[0]", "9")]);
}

#[test]
fn a_last_element_ends_any_collection() {
    layouts! {
        struct Queue(#[wire(last = |byte| byte & 0x80 != 0)] VecDeque<u8>);
        struct Set(#[wire(last = |byte| byte & 0x80 != 0)] BTreeSet<u8>);
        struct Short(#[wire(last = |byte| byte & 0x80 != 0)] ArrayVec<u8, 2>);
        struct Map(#[wire(last = |(key, _)| *key == 9)] BTreeMap<u8, bool>);
        struct Aliased(#[wire(last = |flag| flag.is_positive())] Flags);
    }
    type Flags = VecDeque<i8>;
    both(Aliased([0, 1].into()), b"\0\x01");
    both(Queue([1, 1, 0x80].into()), b"\x01\x01\x80");
    both(Set([0x80, 1].into()), b"\x01\x80");
    both(Map([(9, true), (1, false)].into()), b"\x01\0\x09\x01");
    refused(Set([0x81, 0x80].into()), Write::Mismatch, "Set.0[0]");
    refused(Map([(1, false)].into()), Write::Mismatch, "Map.0[0]");
    malformed::<Set>(b"\x01\x01", Read::RepeatedKey, "Set.0[1]", 1);
    malformed::<Short>(b"\x01\x01", Read::TooLong, "Short.0", 2);
}

#[test]
fn a_varint_length_covers_a_map_of_any_size() {
    layouts! {
        struct Varint(#[wire(len = leb128)] BTreeMap<u8, Len<String>>);
    }
    for (count, prefix) in [(0, &b"\0"[..]), (42, b"\x7e"), (43, b"\x81\x01")] {
        let entries = (0..count).flat_map(|key| [key, 1, b'x']);
        let bytes: Vec<_> = prefix.iter().copied().chain(entries).collect();
        both(Varint((0..count).map(|key| (key, Len("x".into()))).collect()), &bytes);
    }
}

#[test]
fn keys_and_values_take_attributes() {
    layouts! {
        struct Named<L>(#[wire(count = u8, each_key(cstr), each_value(repr = u8))] L);
        struct Framed(#[wire(count = u8, each(len = u8), each_value(cstr))] BTreeMap<u8, String>);
    }
    both(Named(BTreeMap::from([("b", 2u32), ("a", 1)])), b"\x02a\0\x01b\0\x02");
    both(Named(vec![("b", 2u32), ("b", 1)]), b"\x02b\0\x02b\0\x01");
    both(Framed([(7, "a".into())].into()), b"\x01\x03\x07a\0");
    refused(Named(HashMap::from([("a", 256u32)])), Write::OutOfRange, "Named.0[0]");
}

#[test]
fn elements_may_be_narrower_than_a_byte() {
    layouts! {
        #[wire(big, bits)]
        struct Nibbles(#[wire(count = u4, each(repr = u4))] ArrayVec<u8, 3>);
        #[wire(big, bits)]
        struct Set(#[wire(count = u4, each(repr = u4))] BTreeSet<u8>);
        #[wire(big, bits)]
        struct Map(#[wire(count = u8, each_key(repr = u3), each_value(repr = u1))] BTreeMap<u8, bool>);
        #[wire(big)]
        struct Filled(#[wire(len = u8, each(repr = u4))] ArrayVec<u8, 2>);
    }
    both(Nibbles([7, 8, 9].into()), b"\x37\x89");
    both(Set([9, 7].into()), b"\x27\x90");
    both(Map([(1, true), (7, false)].into()), b"\x02\x3e");
    both(Filled([7, 8].into()), b"\x01\x78");
    assert_eq!(Nibbles::decode(b"\x40").unwrap_err().kind(), Read::TooLong);
    assert_eq!(Filled::decode(b"\x02\x78\x9a").unwrap_err().kind(), Read::TooLong);
    let error = Set::decode(b"\x37\x87").unwrap_err();
    assert_eq!(error.to_string(), "Set.0[2]: the key is repeated, at byte 1, bit 4");
}
