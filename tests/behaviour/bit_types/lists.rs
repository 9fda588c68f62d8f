//! Elements that are not whole bytes.

use std::collections::BTreeMap;

use protoenc::{Iter, List};

use super::{Eleven, Five, bottom, top};
use crate::support::*;

layouts! {
    #[wire(big)]
    struct Letters(#[wire(each(repr = u6))] [u8; 4]);

    #[wire(little, lsb_first)]
    struct Coils<L>(#[wire(count_is = 10, each(repr = u1), align_after = 1)] L);

    struct Nibbles(#[wire(count = u4, each(repr = u4), align_after = 1)] Vec<u8>, u8);

    #[wire(big)]
    struct Fives(#[wire(count = u8, align_after = 1)] Vec<Five>, [Eleven; 8]);

    #[wire(big)]
    struct Open(#[wire(len = u8, each(repr = u6))] Vec<u8>, u8);

    #[wire(bits, big)]
    struct Rest(#[wire(repr = u2)] u8, #[wire(rest)] Vec<Eleven>);

    #[wire(bits, big)]
    struct Owned(#[wire(len = u3)] Vec<u8>, #[wire(count = exp_golomb)] String, #[wire(len = u2)] Five, Five);

    #[wire(bits, big)]
    struct Nested(#[wire(count = u2, each(count = u2, each(repr = u3, null = 7)))] Vec<Vec<Option<u8>>>);

    #[wire(bits, big)]
    struct Map(#[wire(count = u2, each_key(repr = u3), each_value(repr = u1))] BTreeMap<u8, bool>);

    #[wire(bits, big)]
    struct Viewed<'a>(Five, #[wire(count = u4)] List<'a, Eleven>, Five);

    #[wire(bits, big)]
    struct Nothings(#[wire(count = u20, each(when = false, repr = u1))] Vec<bool>);

    #[wire(bits, big)]
    struct Units(u32, #[wire(count = u16)] Vec<()>, u8);
}

#[test]
fn elements_follow_each_other() {
    both(Letters([1, 2, 3, 63]), &top("000001 000010 000011 111111"));
    assert_eq!(Letters::FIXED_LEN, Some(3));
    refused(Letters([0, 64, 0, 0]), Write::OutOfRange, "Letters.0[1]");
    both(Nibbles(vec![1, 2], 7), &[0x21, 0x20, 7]);
    both(Nibbles(vec![9], 7), &[0x19, 7]);
    let elevens = std::array::from_fn(|_| Eleven(true, 1));
    both(Fives(vec![Five(-1)], elevens), &top(&("00000001 11111000".to_owned() + &"1 0000000001".repeat(8))));
    both(Nested(vec![vec![Some(1), None], vec![]]), &top("10 10 001 111 00"));
    both(Map([(1, true), (6, false)].into()), &top("10 001 1 110 0"));
}

#[test]
fn any_list_holds_them() {
    let coils = [true, false, true, true, false, false, true, true, true, false];
    assert_eq!(bottom("1011001110"), [0xcd, 0x01]);
    both(Coils(coils.to_vec()), &[0xcd, 0x01]);
    both(Coils(coils), &[0xcd, 0x01]);
    both(Coils(List::new(&coils)), &[0xcd, 0x01]);
    writes(Coils(Iter(coils.into_iter())), &[0xcd, 0x01]);
}

#[test]
fn a_decoded_list_starts_inside_a_byte() {
    let (items, bytes) = ([Eleven(true, 5), Eleven(false, 1023)], top("00001 0010 1 0000000101 0 1111111111 00010"));
    both(Viewed(Five(1), List::new(&items), Five(2)), &bytes);
    writes(Viewed::decode_exact(&bytes).unwrap(), &bytes);
}

#[test]
fn without_a_count_the_fill_must_be_less_than_an_element() {
    both(Open(vec![1, 2], 7), &top("00000010 000001 000010 0000 00000111"));
    both(Open(vec![1, 2, 3, 4], 7), &top("00000011 000001 000010 000011 000100 00000111"));
    refused(Open(vec![1, 2, 3], 7), Write::Ambiguous, "Open.0");
    both_open(Rest(3, vec![Eleven(true, 0)]), &top("11 1 0000000000"));
    both_open(Rest(3, vec![]), &top("11"));
}

#[test]
fn owned_bytes_and_text_start_anywhere() {
    let bytes = top("010 10000001 00000010 010 01100001 01 00001000 00010");
    both(Owned(vec![0x81, 2], "a".into(), Five(1), Five(2)), &bytes);
    malformed::<Owned>(&top("000 1 10 00001000 00000000 00010"), Read::Leftover, "Owned.2", 2);
    assert_eq!(Owned::decode(&top("000 010 11111111 01 00001000 00010")).unwrap_err().kind(), Read::InvalidUtf8);
}

#[test]
fn elements_without_bits_are_limited() {
    assert_eq!(Nothings::decode(&[0xff; 3]).unwrap_err().kind(), Read::TooLong);
    refused(Nothings(vec![false; 5000]), Write::TooLong, "Nothings.0[1040]");
    both(Units(1, vec![(); 1024 + 6 * 8], 2), &[0, 0, 0, 1, 4, 0x30, 2]);
    refused(Units(1, vec![(); 1073], 2), Write::TooLong, "Units.1[1072]");
}
