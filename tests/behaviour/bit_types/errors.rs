//! Errors and `explain`, to the bit.

use std::fmt::Debug;

use super::{Eleven, Five, top};
use crate::support::*;

layouts! {
    #[wire(bits, big, tag_type = u2)]
    enum Kind {
        Plain,
        #[wire(validate = |kind: &Kind| *kind != Kind::Checked(Five(0)))]
        Checked(Five),
    }

    #[wire(bits, big)]
    struct Record<'a> {
        five: Five,
        kind: Kind,
        #[wire(magic = b"M")]
        flag: bool,
        #[wire(count = u3, max = 2, each(repr = u2))]
        flags: Vec<bool>,
        #[wire(value = 1, repr = u2)]
        one: Computed,
        #[wire(align = 1, len_is = 1)]
        text: &'a str,
    }

    #[wire(bits, little, lsb_first)]
    struct Low(#[wire(repr = u3)] u8, #[wire(repr = u7)] bool);

    #[wire(bits, big)]
    struct Flagged(Five, #[wire(flag = u1, repr = u2)] Option<bool>);

    #[wire(bits, big)]
    struct Flags(#[wire(count = u20, each(repr = u1))] Vec<bool>);

    #[wire(big)]
    struct Outer(Five, Eleven);
}

#[track_caller]
fn fails<'a, T: WireDecode<'a, Context = ()> + Debug>(bytes: &'a [u8], kind: Read, path: &str, position: usize) {
    let error = T::decode(bytes).unwrap_err();
    let found = (error.kind(), error.path().to_string(), error.offset(), error.bit());
    assert_eq!(found, (kind, path.into(), position / 8, Some(position as u8 % 8)), "{error}");
}

#[test]
fn an_error_has_its_bit() {
    let fails = |digits: &str, kind, path, position| fails::<Record>(&top(digits), kind, path, position);
    fails("00000 10", Read::UnknownTag, "Record.kind", 5);
    fails("00000 01 00000", Read::Invalid, "Record.kind::Checked", 5);
    fails("00000 00 01001100", Read::WrongMagic, "Record.flag", 7);
    fails("00000 00 01001101 00000010", Read::InvalidValue, "Record.flag", 15);
    fails("00000 00 01001101 00000001 011", Read::TooLong, "Record.flags", 23);
    fails("00000 00 01001101 00000001 010 01 10", Read::InvalidValue, "Record.flags[1]", 28);
    fails("00000 00 01001101 00000001 000 10 0000 01100001", Read::Mismatch, "Record.one", 26);
    fails("00000 00 01001101 00000001 000 01 0000 11111111", Read::InvalidUtf8, "Record.text", 32);
    fails("00000 00 01001101", Read::Incomplete, "Record.flag", 15);
    self::fails::<Flagged>(&top("00000 1 10"), Read::InvalidValue, "Flagged.1", 6);
}

#[test]
fn a_short_list_asks_for_all_of_its_elements() {
    assert_eq!(Flags::decode(&top("0000 00000100 00000100 1111")).unwrap_err().needed(), Some(128));
}

#[test]
fn bits_are_counted_as_they_flow() {
    fails::<Low>(&[0b0001_0000, 0], Read::InvalidValue, "Low.1", 3);
    fails::<Outer>(&[0], Read::Incomplete, "Outer.1.1", 6);
    let message = "Low.1: the value is not one of its type: 2, at byte 0, bit 3";
    assert_eq!(Low::decode(&[0b0001_0000, 0]).unwrap_err().to_string(), message);
}

#[test]
fn explain_shows_each_fields_bits() {
    let expected = "\
offset  bytes              field      value
     0  11110...           Outer.0.0  -2
     0  .....1..           Outer.1.0  1
     0  ......00 00000011  Outer.1.1  3
";
    assert_eq!(protoenc::explain::<Outer>(&[0xf4, 3]).to_string(), expected);
    let low = protoenc::explain::<Low>(&[0x0d, 0]);
    assert_eq!(low.rows().iter().map(|row| row.bits()).collect::<Vec<_>>(), [0..3, 3..10, 10..16]);
}
