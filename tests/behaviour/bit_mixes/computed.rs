//! Lengths, counts, tags and checksums among bits.

use protoenc::{Checksum, InternetChecksum};

use super::*;

#[test]
fn lengths_nest_and_each_is_filled_from_its_own_start() {
    layouts! {
        #[wire(big, bits)]
        struct Inner(#[wire(repr = u1)] bool, #[wire(len = u2)] Three);

        #[wire(big, bits)]
        struct Outer(#[wire(len = u3)] Inner, #[wire(repr = u1)] bool);
    }
    anywhere(Outer(Inner(true, Three(6)), true), "010 1 01 110 00000 00000 1");
    assert_eq!(Outer::decode(&top("001 1 01 110 00000 00000 1")).unwrap_err().kind(), Read::Truncated);
}

#[test]
fn a_length_in_exp_golomb_moves_its_payload() {
    layouts! {
        #[wire(big, bits)]
        struct Named(#[wire(len = exp_golomb)] String, #[wire(len = exp_golomb, count = u2, each(repr = u4))] Vec<u8>);
    }
    anywhere(Named("hi".into(), vec![1, 2]), "011 01101000 01101001 011 10 0001 0010 000000");
    anywhere(Named(String::new(), vec![]), "1 010 00 000000");
}

#[test]
fn rules_and_null_apply_to_narrow_prefixes() {
    layouts! {
        #[wire(big, bits)]
        struct Words(#[wire(len = u3, unit = 2, bias = 1, null = 0, max = 4)] Option<Vec<u16>>);
    }
    anywhere(Words(None), "000");
    anywhere(Words(Some(vec![0x8001])), "010 10000000 00000001");
    refused(Words(Some(vec![0; 3])), Write::TooLong, "Words.0");
    malformed_at::<Shifted<Words>>(&top("101 100 000"), Read::TooLong, "Shifted.1.0", 3);
}

#[test]
fn a_count_and_a_tag_stand_apart_from_their_fields() {
    layouts! {
        #[wire(big, bits)]
        enum Body {
            #[wire(tag = 0)]
            Empty,
            #[wire(tags = 1..=2)]
            Number(u8, #[wire(repr = signed_exp_golomb)] i8),
        }

        #[wire(big, bits)]
        struct Apart {
            #[wire(count_of = items, repr = u2)]
            count: Computed,
            #[wire(tag_of = body, repr = exp_golomb)]
            kind: Computed,
            #[wire(value = extra.is_some(), repr = u1)]
            has_extra: Computed,
            items: Vec<Three>,
            body: Body,
            #[wire(some_if = *has_extra == 1)]
            extra: Option<i8>,
        }
    }
    let apart = |items, body, extra| Apart { count: Computed, kind: Computed, has_extra: Computed, items, body, extra };
    anywhere(apart(vec![], Body::Empty, None), "00 1 0");
    anywhere(apart(vec![Three(1), Three(4)], Body::Number(2, -1), Some(-2)), "10 011 1 001 100 011 11111110");
    refused(apart(vec![Three(0); 4], Body::Empty, None), Write::TooLong, "Apart.count");
    malformed_at::<Apart>(&top("00 00100 0"), Read::UnknownTag, "Apart.body", 8);
}

#[test]
fn a_narrow_length_is_filled_in_after_its_range() {
    layouts! {
        #[wire(little, lsb_first)]
        struct Frame {
            #[wire(repr = u3)]
            kind: u8,
            #[wire(len_of = count..=levels, repr = u13)]
            len: Computed,
            #[wire(count_of = levels, repr = u3)]
            count: Computed,
            #[wire(each(repr = i5), align_after = 1)]
            levels: Vec<i8>,
            end: u8,
        }
    }
    let frame = Frame { kind: 1, len: Computed, count: Computed, levels: vec![-2, 3], end: 0x80 };
    both(frame, &bottom("100 0100000000000 010 01111 11000 000 00000001"));
}

#[test]
fn a_narrow_checksum_stands_before_or_after_its_range() {
    struct Nibbles(u8);

    impl<C> Checksum<C> for Nibbles {
        type Value = u8;

        fn new(_: C) -> Self {
            Self(0)
        }

        fn update(&mut self, bytes: &[u8]) {
            self.0 = bytes.iter().fold(self.0, |sum, byte| sum ^ byte);
        }

        fn finish(self) -> u8 {
            (self.0 >> 4) ^ (self.0 & 0xf)
        }
    }
    layouts! {
        #[wire(big)]
        struct Sealed {
            kind: Three,
            #[wire(checksum = Nibbles, over = digits, repr = u5)]
            before: Computed,
            #[wire(each(repr = u4))]
            digits: [u8; 4],
            #[wire(checksum = Nibbles, over = digits, pad = u1, repr = u4)]
            after: Computed,
            end: Three,
        }
    }
    let sealed = Sealed { kind: Three(1), before: Computed, digits: [2, 1, 5, 12], after: Computed, end: Three(7) };
    both(sealed, &top("001 01010 0010 0001 0101 1100 0 1010 111"));
    malformed_at::<Sealed>(&top("001 01011 0010 0001 0101 1100 0 1010 111"), Read::WrongChecksum, "Sealed.before", 3);
    malformed_at::<Sealed>(&top("001 01010 0010 0001 0101 1100 0 1011 111"), Read::WrongChecksum, "Sealed.after", 25);
}

#[test]
fn a_checksum_covers_the_fill_of_a_width_that_varies() {
    layouts! {
        #[wire(big)]
        struct Sealed {
            #[wire(count = u4, align_after = 1)]
            items: Vec<Three>,
            #[wire(checksum = InternetChecksum, over = ..sum, repr = u16)]
            sum: Computed,
        }
    }
    both(Sealed { items: vec![Three(7), Three(1)], sum: Computed }, &[0x2e, 0x40, 0xd1, 0xbf]);
    malformed::<Sealed>(&[0x2e, 0x41, 0xd1, 0xbf], Read::WrongChecksum, "Sealed.sum", 2);
}

#[test]
fn bits_are_whole_inside_a_varint_length() {
    layouts! {
        struct Outer(#[wire(len = leb128)] Inner, u8);

        #[wire(big, bits)]
        struct Inner(#[wire(count = u11, each(repr = u1))] Vec<bool>);
    }
    both(Outer(Inner(vec![true]), 9), &[2, 0x00, 0x30, 9]);
    // 1,036 bits take 130 bytes, and so a length of two.
    let bytes = [&[0x82, 0x01][..], &top(&format!("10000000001 {}", "1".repeat(1025))), &[9]].concat();
    both(Outer(Inner(vec![true; 1025]), 9), &bytes);
}

#[test]
fn an_offset_points_at_bits() {
    layouts! {
        #[wire(big)]
        struct Table {
            #[wire(repr = u4)]
            kind: u8,
            #[wire(offset_of = entry, repr = u4)]
            offset: Computed,
            entry: Shifted<[Three; 6]>,
        }
    }
    let entry = Shifted(Three(7), [1, 2, 3, 4, 5, 6].map(Three), Three(7));
    let (table, bits) = (Table { kind: 9, offset: Computed, entry }, "111 001 010 011 100 101 110 111");
    both(table.clone(), &top(&format!("1001 0001 {bits}")));
    reads(&top(&format!("1001 0010 11111111 {bits}")), table);
}
