//! A decoded `List` and an `Encoded` value are sent as one copy, which must not let through what their values would not.

use protoenc::{Encoded, List};

use crate::support::*;

layouts! {
    #[derive(Copy)]
    enum Token {
        #[wire(magic = b"\r\n")]
        Newline,
        Byte(u8),
    }

    struct Then<T>(T, #[wire(rest)] Vec<u8>);
    struct Counted<L>(#[wire(count = u8)] L);
    struct Sized<T>(#[wire(len = u8)] T);

    #[wire(big)]
    struct Units(#[wire(count = u16)] Vec<()>);
    struct Two<A, B>(A, B);
}

fn kind(value: impl WireEncode<Context = ()>) -> Option<Write> {
    let kinds = [0, 1 << 16].map(|room| value.encode(&mut with_room(room)).err().map(|error| error.kind()));
    assert_eq!(kinds[0], kinds[1]);
    kinds[0]
}

#[test]
fn a_decoded_list_is_checked_against_the_bytes_after_it() {
    let list = || Then::<Counted<List<Token>>>::decode_exact(b"\x02a\rx").unwrap().0;
    assert_eq!(kind(Then(Counted(List::new(&[Token::Byte(b'\r')])), b"\n".into())), Some(Write::Ambiguous));
    assert_eq!(kind(Then(list(), b"\n".into())), Some(Write::Ambiguous));
    writes(Then(list(), b"y".into()), b"\x02a\ry");
}

#[test]
fn so_is_one_that_ended_with_its_length() {
    layouts! { struct Bytes<'a>(#[wire(len = u8)] List<'a, Token>); }
    let Bytes(list) = Bytes::decode_exact(b"\x01\r").unwrap();
    assert_eq!(kind(Then(Counted(list), b"\n".into())), Some(Write::Ambiguous));
    writes(Two(Bytes(list), b'\n'), b"\x01\r\n");
}

#[test]
fn so_is_one_whose_last_variant_is_empty() {
    layouts! {
        enum End {
            #[wire(magic = b"\n")]
            Newline,
            None,
        }
    }
    let list = Then::<Counted<List<Two<u8, End>>>>::decode_exact(b"\x01ax").unwrap().0;
    assert_eq!(kind(Then(list, b"\n".into())), Some(Write::Ambiguous));
}

#[test]
fn so_is_one_whose_last_value_begins_its_null() {
    layouts! { struct Cells<'a>(#[wire(count = u8, each(null = b"\\N"))] List<'a, Option<u8>>); }
    let cells = Then::<Cells>::decode_exact(b"\x01\\x").unwrap().0;
    assert_eq!(kind(Then(cells, b"N".into())), Some(Write::Ambiguous));
}

#[test]
fn an_encoded_value_is_checked_against_the_bytes_after_it() {
    let made = Encoded::new(&Two(b'a', Token::Byte(b'\r'))).unwrap();
    let decoded = Two::<u8, Then<Encoded<Two<u8, Token>>>>::decode_exact(b".a\rx").unwrap().1.0;
    for encoded in [made, decoded] {
        assert_eq!(kind(Two(0u8, Then(&encoded, b"\n".into()))), Some(Write::Ambiguous));
        writes(Two(0u8, Then(&encoded, b"y".into())), b"\0a\ry");
        writes(Then(Sized(&encoded), b"\n".into()), b"\x02a\r\n");
    }
}

#[test]
fn a_length_inside_an_encoded_value_hides_what_follows() {
    let decoded = Encoded::<Sized<Token>>::decode_exact(b"\x01\r").unwrap();
    writes(Then(decoded, b"\n".into()), b"\x01\r\n");
}

#[test]
fn encoded_values_count_their_elements_without_bytes() {
    let units = Units(vec![(); 1000]);
    assert_eq!(kind(Two(&units, &units)), Some(Write::TooLong));
    for encoded in [Encoded::new(&units).unwrap(), Encoded::decode_exact(&[0x03, 0xe8]).unwrap()] {
        assert_eq!(kind(Two(&encoded, &encoded)), Some(Write::TooLong));
        assert_eq!(kind(Two(Sized(&encoded), Sized(&encoded))), Some(Write::TooLong));
        assert_eq!(kind(Two(&units, &encoded)), Some(Write::TooLong));
    }
}

/// A message may have 1,024 of them, and eight more for each byte before them.
#[test]
fn they_count_from_where_they_are_sent() {
    let late = |count| Two([0u8; 98], Units(vec![(); count]));
    let bytes = late(1824).encode_to_vec().unwrap();
    assert_eq!(kind(late(1825)), Some(Write::TooLong));
    for encoded in [Encoded::new(&late(1824)).unwrap(), Encoded::decode_exact(&bytes).unwrap()] {
        assert_eq!(kind(Two(Units(vec![(); 16]), &encoded)), None);
        assert_eq!(kind(Two(Units(vec![(); 17]), &encoded)), Some(Write::TooLong));
    }
    let Two(_, units) = Two::<[u8; 98], Encoded<Units>>::decode_exact(&bytes).unwrap();
    assert_eq!(kind(Two([0u8; 98], &units)), None);
    assert_eq!(kind(Two([0u8; 97], &units)), Some(Write::TooLong));
}

#[test]
fn a_length_after_an_open_field_does_not_close_it() {
    layouts! {
        struct Open(#[wire(rest)] Vec<u8>, #[wire(nul_padded = 2)] String);
        struct Ranged(#[wire(rest)] Vec<u8>, #[wire(len_of = _2, repr = u8)] Computed, u8);
    }
    assert_eq!(kind(Two(Encoded::<Open>::decode_exact(b"xyab").unwrap(), 9u8)), Some(Write::Ambiguous));
    assert_eq!(kind(Two(Encoded::<Ranged>::decode_exact(b"xy\x01b").unwrap(), 9u8)), Some(Write::Ambiguous));
}

#[test]
fn the_varint_lengths_in_a_decoded_list_count_as_bytes_before_them() {
    layouts! { struct Nested<'a>(#[wire(count = u8, each(len = leb128))] List<'a, Units>); }
    let bytes = [1, 2, 0x04, 0x20];
    writes(Nested::decode_exact(&bytes).unwrap(), &bytes);
}

#[test]
fn a_variant_whose_when_is_false_is_no_rival() {
    layouts! {
        #[wire(ctx = bool)]
        enum Line {
            #[wire(magic = b"\r\n", when = ctx)]
            End,
            Byte(u8),
        }
        struct Off(#[wire(ctx = false)] Line);
        struct On(#[wire(ctx = true)] Line);
    }
    writes(Two(Then::<Encoded<Off>>::decode_exact(b"\rx").unwrap().0, b'\n'), b"\r\n");
    assert_eq!(kind(Two(Then::<Encoded<On>>::decode_exact(b"\rx").unwrap().0, b'\n')), Some(Write::Ambiguous));
}
