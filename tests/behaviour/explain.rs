//! What `explain` says about good and bad input.

use protoenc::{explain, explain_with};

use crate::support::*;

layouts! {
    #[wire(big, magic = b"M", tag_type = u8, len = u8)]
    enum Message<'a> {
        Row {
            #[wire(repr = u1)]
            last: bool,
            #[wire(repr = u7)]
            kind: u8,
            #[wire(count = u8, each(len = i8, null = -1))]
            cells: Vec<Option<&'a str>>,
        },
    }
}

/// The table's rows, without their alignment.
fn rows(table: impl ToString) -> Vec<String> {
    table.to_string().lines().skip(1).map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn every_byte_gets_its_field_and_value() {
    let explanation = explain::<Message>(b"M\0\x06\x80\x02\xff\x02hi!");
    assert_eq!(explanation.error(), None);
    assert_eq!(
        rows(explanation),
        [
            "0 4d Message (magic) b\"M\"",
            "1 00 Message (tag) 0 = Row",
            "2 06 Message::Row (length) 6",
            "3 1....... Message::Row.last 1",
            "3 .0000000 Message::Row.kind 0",
            "4 02 Message::Row.cells (count) 2",
            "5 ff Message::Row.cells[0] None",
            "6 02 Message::Row.cells[1] (length) 2",
            "7 68 69 Message::Row.cells[1] \"hi\"",
            "9 21 (after the message)",
        ]
    );
}

#[test]
fn bad_input_shows_how_far_decoding_got() {
    let input = b"M\0\x04\x80\x01\x01\xff";
    let explanation = explain::<Message>(input);
    assert_eq!(explanation.error(), Message::decode(input).err().as_ref());
    assert_eq!(
        rows(explanation)[6..],
        [
            "5 01 Message::Row.cells[0] (length) 1",
            "6 ff (not decoded)",
            "error: Message::Row.cells[0]: the text is not UTF-8, at byte 6",
        ]
    );
}

#[test]
fn a_long_field_is_cut_short() {
    layouts! { #[wire(ctx = usize)] struct Blob<'a>(#[wire(len_is = ctx)] &'a [u8]); }
    let rows = rows(explain_with::<Blob>(100_000, &filled(b"", 100_000)));
    assert_eq!((rows.len(), &*rows[8]), (9, "64 (99936 more)"));
    assert!(rows[0].ends_with("xxx...") && rows[0].len() < 120, "{}", rows[0]);
}

#[test]
fn reserved_bits_are_not_shown_as_part_of_their_neighbour() {
    layouts! {
        #[wire(big)]
        struct Frame(#[wire(pad = u1, repr = u15)] u16, #[wire(pad = u4, len = u4)] Vec<u8>);
    }
    assert_eq!(
        rows(explain::<Frame>(b"\x80\x05\xf1x")),
        ["0 .0000000 00000101 Frame.0 5", "2 ....0001 Frame.1 (length) 1", "3 78 Frame.1 b\"x\""]
    );
}

#[test]
fn the_bits_after_a_failure_are_not_shown_as_padding() {
    layouts! {
        #[wire(big, bits)]
        struct Flags(#[wire(repr = u2)] u8, #[wire(repr = u3)] std::num::NonZeroU8);
        struct Record(#[wire(padded = 2)] Flags);
    }
    let rows = rows(explain::<Record>(b"\xc7\0"));
    assert!(rows.last().unwrap().starts_with("error: Record.0.1") && !rows.concat().contains("padding"), "{rows:?}");
}
