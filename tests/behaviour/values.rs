//! `flag`, `padded`, `pad_to`, `trim_zeros`, `utf16`, `ascii` and `last`.

use protoenc::{Iter, List};

use crate::support::*;

/// Each row of `explain` as its offset, field and value.
fn rows<'a, T: WireDecode<'a, Context = ()>>(bytes: &'a [u8]) -> Vec<String> {
    let explanation = protoenc::explain::<T>(bytes);
    let rows = explanation.rows().iter();
    rows.map(|row| format!("{} {} {}", row.bytes().start, row.field(), row.value()).trim_end().into()).collect()
}

mod ascii;
mod filled;
mod utf16;

#[test]
fn a_flag_is_zero_or_one() {
    layouts! {
        #[wire(big)]
        struct Flags<'a>(
            #[wire(flag = u8)] Option<u16>,
            #[wire(magic = b"<", flag = u16, len = u8, magic_after = b">")] Option<&'a str>,
            #[wire(count = u8, each(pad = u7, flag = u1))] Vec<Option<u8>>,
        );
        struct Nested(#[wire(flag = leb128, repr = u8, null = 0)] Option<Option<u8>>);
    }
    both(Flags(Some(7), Some("a"), vec![None, Some(9)]), b"\x01\0\x07<\0\x01\x01a>\x02\0\x01\x09");
    both(Flags(None, None, vec![]), b"\0<\0\0>\0");
    malformed::<Flags>(b"\x02\0\x07", Read::InvalidValue, "Flags.0", 0);
    malformed::<Flags>(b"\0<\x01\0", Read::InvalidValue, "Flags.1", 2);
    both(Nested(Some(None)), &[1, 0]);
    assert_eq!(rows::<Nested>(&[1, 5]), ["0 Nested.0 (flag) 1", "1 Nested.0 5"]);
}

layouts! {
    /// RFC 3032, section 2.1.
    #[derive(Copy)]
    #[wire(big)]
    struct Label {
        #[wire(repr = u20)] label: u32,
        #[wire(repr = u3)] class: u8,
        #[wire(repr = u1)] is_bottom: bool,
        ttl: u8,
    }
}

const fn label(label: u32, is_bottom: bool) -> Label {
    Label { label, class: 0, is_bottom, ttl: 64 }
}

#[test]
fn a_list_ends_with_the_element_that_says_so() {
    layouts! {
        struct Stack(#[wire(last = |entry| entry.is_bottom, max = 2)] Vec<Label>, u8);
        struct Borrowed<'a>(#[wire(last = |entry| entry.is_bottom)] List<'a, Label>, u8);
    }
    let (labels, bytes) = ([label(18, false), label(16, true)], b"\x00\x01\x20\x40\x00\x01\x01\x40\x45");
    both(Stack(labels.into(), 0x45), bytes);
    both(Borrowed(List::new(&labels), 0x45), bytes);
    writes(Borrowed::decode_exact(bytes).unwrap(), bytes);
    refused(Stack(vec![], 0), Write::TooShort, "Stack.0");
    refused(Stack(vec![label(1, true), label(2, true)], 0), Write::Mismatch, "Stack.0[0]");
    refused(Stack(vec![label(1, false), label(2, false)], 0), Write::Mismatch, "Stack.0[1]");
    refused(Stack(vec![label(1, false), label(2, false), label(3, true)], 0), Write::TooLong, "Stack.0");
    malformed::<Stack>(&[0; 12], Read::TooLong, "Stack.0", 8);
}

#[test]
fn last_nests_sees_fields_and_takes_any_list() {
    fn is_high(byte: &u8) -> bool {
        *byte >= 0x80
    }
    layouts! {
        struct Nested(u8, #[wire(last = |bytes| bytes[0] == *_0, each(last = is_high))] Vec<Vec<u8>>);
        struct Empty(#[wire(last = |()| false)] Vec<()>);
    }
    #[derive(WireEncode)]
    struct Counting(#[wire(last = |n: &u8| *n == 2)] Iter<std::ops::Range<u8>>);

    both(Nested(7, vec![vec![1, 0x81], vec![0x82], vec![7, 0x83]]), &[7, 1, 0x81, 0x82, 7, 0x83]);
    writes(Counting(Iter(0..3)), &[0, 1, 2]);
    refused(Counting(Iter(0..2)), Write::Mismatch, "Counting.0[1]");
    malformed::<Empty>(&[], Read::Leftover, "Empty.0", 0);
}
