//! `Computed` fields.

use protoenc::InternetChecksum;

use crate::support::*;

#[test]
fn len_of_bounds_a_later_field() {
    layouts! {
        #[wire(big)]
        struct Frame<'a> {
            #[wire(len_of = payload, repr = u24)]
            length: Computed,
            kind: u8,
            #[wire(pad = u1, repr = u31)]
            stream: u32,
            payload: &'a [u8],
        }
    }
    both(Frame { length: Computed, kind: 6, stream: 1, payload: b"hi" }, b"\0\0\x02\x06\0\0\0\x01hi");
    incomplete::<Frame>(b"\0\x01\0\x06\0\0\0\x01", 256);
}

#[test]
fn lengths_can_all_come_first() {
    layouts! {
        struct Record<'a> {
            #[wire(len_of = key, repr = leb128)]
            key_len: Computed,
            #[wire(len_of = value, repr = u8, max = 3)]
            value_len: Computed,
            key: &'a str,
            value: &'a str,
        }
    }
    let record = |key, value| Record { key_len: Computed, value_len: Computed, key, value };
    both(record("a", "bc"), b"\x01\x02abc");
    refused(record("", "abcd"), Write::TooLong, "Record.value_len");
    malformed::<Record>(b"\x01\x04", Read::TooLong, "Record.value_len", 1);
}

#[test]
fn a_range_may_include_its_own_field_or_lie_before_it() {
    layouts! {
        struct Own(u8, #[wire(len_of = .., repr = leb128)] Computed, String);
        struct Before(#[wire(cstr)] String, u8, #[wire(len_of = _0..=_1, repr = u8)] Computed);
        struct Exact(#[wire(len_of = _1.., repr = u8)] Computed, u8, #[wire(cstr)] String);
    }
    both(Own(9, Computed, "x".repeat(125)), &filled(b"\x09\x7f", 125));
    both(Own(9, Computed, "x".repeat(126)), &filled(b"\x09\x81\x01", 126));
    malformed::<Own>(b"\x09\x01", Read::InvalidLength, "Own.1", 1);
    both(Before("a".into(), 9, Computed), b"a\0\x09\x03");
    malformed::<Before>(b"a\0\x09\x02", Read::Mismatch, "Before.2", 3);
    malformed::<Exact>(b"\x03\x09\0\0", Read::Leftover, "Exact.0", 3);
    malformed::<Exact>(b"\x02\x09a\0", Read::Truncated, "Exact.2", 2);
}

#[test]
fn ranges_may_overlap_without_nesting() {
    layouts! {
        struct Overlap<'a> {
            #[wire(len_of = a..=b, repr = u8)]
            front: Computed,
            #[wire(len_of = b..=c, repr = u8)]
            back: Computed,
            a: u8,
            b: &'a str,
            c: &'a str,
        }
    }
    both(Overlap { front: Computed, back: Computed, a: 9, b: "b", c: "cc" }, b"\x02\x03\x09bcc");
    assert_eq!(Overlap::decode(b"\x03\x01\x09bcc").unwrap_err().needed(), None);
}

#[test]
fn count_of_counts_elements_or_fields() {
    layouts! {
        #[wire(big)]
        struct Lists<'a> {
            #[wire(count_of = names, repr = u4)]
            name_count: Computed,
            #[wire(count_of = ids, repr = u4, bias = 1)]
            id_count: Computed,
            #[wire(each(cstr))]
            names: Vec<&'a str>,
            ids: Vec<u16>,
            #[wire(count_is = *name_count)]
            flags: Vec<bool>,
        }
        #[wire(ctx = bool)]
        struct Row(#[wire(count_of = _1.., repr = u8)] Computed, u8, #[wire(skip)] u8, #[wire(when = ctx)] u8);
    }
    let lists = |names, ids, flags| Lists { name_count: Computed, id_count: Computed, names, ids, flags };
    both(lists(vec!["a"], vec![1, 2], vec![true]), b"\x13a\0\0\x01\0\x02\x01");
    refused(lists(vec![], vec![0; 15], vec![]), Write::TooLong, "Lists.id_count");
    refused(lists(vec!["a"], vec![], vec![]), Write::Mismatch, "Lists.flags");
    both_with(true, Row(Computed, 8, 0, 9), &[2, 8, 9]);
    both_with(false, Row(Computed, 8, 0, 0), &[1, 8]);
    assert_eq!(Row::decode_with(false, &[2, 8, 9]).unwrap_err().kind(), Read::Mismatch);
}

#[test]
fn tag_of_moves_an_enums_tag() {
    layouts! {
        #[wire(big, tag_type = u16)]
        enum Body {
            #[wire(tag = 1)] Number(u16),
            #[wire(tag = 300)] Far,
            #[wire(other)] Unknown(u16, #[wire(rest)] Vec<u8>),
        }
        struct Record(#[wire(tag_of = _3, repr = u8)] Computed, u8, #[wire(len_of = _3, repr = u8)] Computed, Body);
    }
    both(Body::Number(2), &[0, 1, 0, 2]);
    both(Record(Computed, 9, Computed, Body::Number(2)), &[1, 9, 2, 0, 2]);
    both(Record(Computed, 9, Computed, Body::Unknown(7, vec![8])), &[7, 9, 1, 8]);
    refused(Record(Computed, 9, Computed, Body::Far), Write::OutOfRange, "Record.0");
    refused(Record(Computed, 9, Computed, Body::Unknown(1, vec![0, 2])), Write::Ambiguous, "Record.3::Unknown");
}

#[test]
fn value_sees_later_fields_and_is_verified() {
    layouts! {
        struct Flagged {
            #[wire(value = extra.is_some(), repr = u1)]
            has_extra: Computed,
            #[wire(value = number / 2, repr = u7)]
            half: Computed,
            number: u8,
            #[wire(some_if = *has_extra == 1)]
            extra: Option<u8>,
        }
    }
    both(Flagged { has_extra: Computed, half: Computed, number: 6, extra: Some(9) }, &[0x83, 6, 9]);
    both(Flagged { has_extra: Computed, half: Computed, number: 6, extra: None }, &[3, 6]);
    malformed::<Flagged>(&[4, 6], Read::Mismatch, "Flagged.half", 0);
}

#[test]
fn a_checksum_covers_itself_as_zero_and_the_finished_lengths() {
    layouts! {
        #[wire(big)]
        struct Packet<'a> {
            #[wire(checksum = InternetChecksum, over = .., repr = u16)]
            outer: Computed,
            #[wire(len_of = data, repr = u16)]
            length: Computed,
            #[wire(checksum = InternetChecksum, over = data, repr = u16)]
            inner: Computed,
            data: &'a [u8],
        }
    }
    // The words of RFC 1071's example add up to ddf2. With its complement they add up to ffff, which leaves the length.
    let packet = Packet { outer: Computed, length: Computed, inner: Computed, data: b"\0\x01\xf2\x03\xf4\xf5\xf6\xf7" };
    let bytes = b"\xff\xf7\0\x08\x22\x0d\0\x01\xf2\x03\xf4\xf5\xf6\xf7";
    both(packet, bytes);
    for bit in 0..8 * bytes.len() {
        let mut damaged = *bytes;
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(Packet::decode_exact(&damaged).is_err(), "bit {bit}");
    }
    malformed::<Packet>(b"\0\x01\0\0\xff\xff", Read::WrongChecksum, "Packet.outer", 0);
}

#[test]
fn computed_fields_work_under_when_and_in_variants_in_lists() {
    layouts! {
        #[wire(ctx = bool, tag_type = u8)]
        enum Item {
            Text {
                #[wire(when = ctx, len_of = text, repr = u8)]
                length: Computed,
                kind: u8,
                #[wire(cstr)]
                text: String,
            },
        }
        #[wire(ctx = bool)]
        struct Items(#[wire(count = u8)] Vec<Item>);
    }
    let items = || Items(["a", "bc"].map(|text| Item::Text { length: Computed, kind: 9, text: text.into() }).into());
    both_with(true, items(), b"\x02\0\x02\x09a\0\0\x03\x09bc\0");
    both_with(false, items(), b"\x02\0\x09a\0\0\x09bc\0");
}

#[test]
fn a_computed_field_keeps_its_reserved_bits() {
    layouts! {
        #[wire(big)]
        struct Inset(#[wire(len_of = _1, pad = u4, repr = u8, pad_after = u4)] Computed, Vec<u8>);
    }
    both(Inset(Computed, vec![7]), &[0x00, 0x10, 7]);
}

#[test]
fn an_open_end_closes_with_its_own_length_where_another_begins_or_ends() {
    layouts! {
        struct Open(#[wire(rest)] Vec<u8>);
        struct Adjacent(
            #[wire(len_of = _2, repr = u8)] Computed,
            #[wire(len_of = _3, repr = u8)] Computed,
            Open,
            Open,
            u8,
        );
        struct Nested(
            #[wire(len_of = _2..=_3, repr = u8)] Computed,
            #[wire(len_of = _3, repr = u8)] Computed,
            Open,
            (),
            u8,
        );
    }
    both(Adjacent(Computed, Computed, Open(vec![7]), Open(vec![8, 8]), 9), &[1, 2, 7, 8, 8, 9]);
    both(Nested(Computed, Computed, Open(vec![8, 8]), (), 9), &[2, 0, 8, 8, 9]);
}

#[test]
fn the_internet_checksum_is_that_of_rfc_1071_at_every_length_and_cut() {
    fn by_the_book(bytes: &[u8]) -> u16 {
        let word = |pair: &[u8]| u64::from(pair[0]) * 256 + u64::from(*pair.get(1).unwrap_or(&0));
        let mut sum: u64 = bytes.chunks(2).map(word).sum();
        while sum > 0xffff {
            sum = sum % 0x1_0000 + sum / 0x1_0000;
        }
        !(sum as u16)
    }
    #[derive(WireEncode)]
    #[wire(big, ctx = usize)]
    struct Summed<'a>(
        #[wire(checksum = protoenc::InternetChecksum, over = _1, repr = u16)] Computed,
        #[wire(len_is = ctx)] &'a [u8],
        #[wire(rest)] &'a [u8],
    );

    let mixed = (0..600_001u32).map(|index| (index.wrapping_mul(0x9e37_79b9) >> 24) as u8).collect();
    for all in [vec![0; 600_001], vec![0xff; 600_001], mixed] {
        for bytes in (0..200).chain([1500, 600_001]).map(|len| &all[..len]) {
            let expected = by_the_book(bytes);
            for after in [&b""[..], b"more"] {
                let message = Summed(Computed, bytes, after).encode_to_vec_with(bytes.len()).unwrap();
                assert_eq!(message[..2], expected.to_be_bytes());
            }
            for cut in [0, 1, 2, 7].map(|cut| bytes.len().min(cut)) {
                let mut sum = protoenc::InternetChecksum::new();
                sum.update(&bytes[..cut]);
                sum.update(&bytes[cut..]);
                assert_eq!(sum.finish(), expected, "{} bytes, cut at {cut}", bytes.len());
            }
        }
    }
}
