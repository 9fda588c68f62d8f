//! Conversions, presence, contexts and constants among bits.

use std::net::Ipv4Addr;
use std::num::NonZeroU8;

use protoenc::Endian;

use super::*;

#[test]
fn conversions_of_a_field_and_of_a_type() {
    layouts! {
        /// Even numbers, sent as their half.
        #[wire(big, bits, via = u8, repr = u3, into = |even| even.0 / 2, from = |half| Even(2 * half))]
        struct Even(u8);

        #[wire(big, bits)]
        struct Converted(Even, #[wire(via = u8, repr = u2, flag = u1)] Option<NonZeroU8>);
    }
    anywhere(Converted(Even(12), NonZeroU8::new(3)), "110 1 11");
    anywhere(Converted(Even(2), None), "001 0");
    malformed::<Converted>(&top("001 1 00"), Read::Invalid, "Converted.1", 0);
}

#[test]
fn a_wide_flag_is_zero_or_one() {
    layouts! {
        #[wire(big, bits)]
        struct Flagged(#[wire(pad = u1, flag = u2, pad_after = u2)] Option<Three>, #[wire(flag = exp_golomb)] Option<bool>);
    }
    anywhere(Flagged(None, Some(true)), "0 00 00 010 00000001");
    anywhere(Flagged(Some(Three(7)), None), "0 01 111 00 1");
    malformed_at::<Flagged>(&top("0 10 00 1"), Read::InvalidValue, "Flagged.0", 1);
    malformed_at::<Flagged>(&top("0 00 00 010 00000010"), Read::InvalidValue, "Flagged.1", 8);
}

#[test]
fn whole_byte_values_flow() {
    layouts! {
        #[wire(big, bits, magic = b"\x81")]
        struct Whole(f32, Ipv4Addr, #[wire(little)] i16, #[wire(repr = u7)] char, #[wire(magic = 0xc001u16)] u128);
    }
    let bits = format!(
        "10000001 0 01111111 1{:022} 01111111 {:016} 00000001 11111110 11111111 1000001 11000000 00000001 1{:0126}1",
        0, 0, 0
    );
    anywhere(Whole(1.5, Ipv4Addr::LOCALHOST, -2, 'A', 1 << 127 | 1), &bits);
    malformed_at::<Shifted<Whole>>(&top(&format!("101 0{} 111", &bits[1..])), Read::WrongMagic, "Shifted.1", 3);
}

#[test]
fn the_context_chooses_widths_and_byte_order() {
    layouts! {
        #[wire(big, bits, ctx = u8, specialize(1))]
        struct Versioned(
            #[wire(when = ctx >= 2, default = 9, repr = u5)] u8,
            #[wire(endian = if ctx == 1 { Endian::Little } else { Endian::Big })] u16,
            #[wire(count_is = ctx)] Vec<Three>,
        );

        #[wire(big, bits)]
        struct Envelope(#[wire(repr = u2)] u8, #[wire(ctx = *_0)] Versioned);
    }
    anywhere(Envelope(1, Versioned(9, 0x8001, vec![Three(6)])), "01 00000001 10000000 110");
    anywhere(Envelope(2, Versioned(3, 0x8001, vec![Three(6), Three(1)])), "10 00011 10000000 00000001 110 001");
}

#[test]
fn variants_without_tags_are_chosen_by_the_context() {
    layouts! {
        #[wire(big, bits, ctx = bool)]
        enum Width {
            #[wire(when = ctx)]
            Long(#[wire(repr = u11)] u16),
            Short(Three),
        }

        #[wire(big, bits)]
        struct Id(#[wire(repr = u1)] bool, #[wire(ctx = *_0)] Width);
    }
    anywhere(Id(true, Width::Long(0x401)), "1 10000000001");
    anywhere(Id(false, Width::Short(Three(3))), "0 011");
}

#[test]
fn validation_fails_at_the_first_bit_of_its_type() {
    layouts! {
        #[wire(big, bits, validate = Self::rises)]
        struct Pair(Three, Three);
    }
    impl Pair {
        fn rises(&self) -> bool {
            self.0.0 < self.1.0
        }
    }
    anywhere(Pair(Three(1), Three(2)), "001 010");
    malformed_at::<Shifted<Pair>>(&top("101 010 001 111"), Read::Invalid, "Shifted.1", 3);
}

#[test]
fn flags_and_newtypes_take_narrow_forms() {
    bitflags::bitflags! {
        #[derive(WireEncode, WireDecode, Clone, Copy, Debug, PartialEq)]
        struct Mode: u8 { const READ = 4; const RUN = 1; }
    }
    layouts! {
        struct Id(u8);

        #[wire(big, bits)]
        struct Entry(#[wire(each(repr = u3))] [Mode; 2], #[wire(repr = exp_golomb)] Id);
    }
    anywhere(Entry([Mode::all(), Mode::READ], Id(2)), "101 100 011");
}

#[test]
fn borrowed_text_follows_an_alignment() {
    layouts! {
        #[wire(big, bits)]
        struct Label<'a>(#[wire(repr = exp_golomb)] u8, #[wire(align = 1, cstr)] &'a str, Three);
    }
    both(Label(1, "A", Three(7)), &top("010 00000 01000001 00000000 111"));
    both(Shifted(Three(5), Label(1, "A", Three(7)), Three(1)), &top("101 010 00 01000001 00000000 111 001"));
}

#[test]
fn ends_of_whole_bytes_fill_up_the_bits_inside() {
    layouts! {
        struct Enclosed(
            #[wire(padded = 2, fill = 0xff)] Three,
            #[wire(len_is = 1)] Three,
            #[wire(len = u8, pad_to = 2)] Three,
            #[wire(len = u8, trim_zeros = 4)] [Three; 4],
            #[wire(rest)] Three,
        );
    }
    let enclosed = Enclosed(Three(1), Three(2), Three(3), [4, 0, 0, 0].map(Three), Three(5));
    both_open(enclosed, &[0x20, 0xff, 0x40, 2, 0x60, 0, 1, 0x80, 0xa0]);
}

#[test]
fn a_trailing_field_starts_on_a_byte() {
    layouts! {
        #[wire(big, bits)]
        struct Optional(#[wire(align_after = 1)] Three, #[wire(trailing)] Option<Three>);
    }
    both_open(Optional(Three(1), None), &[0x20]);
    both_open(Optional(Three(1), Some(Three(0))), &[0x20, 0]);
}

#[test]
fn explain_gives_each_field_its_bits() {
    layouts! {
        #[wire(big, bits)]
        struct Shown(#[wire(flag = u1)] Option<Three>, #[wire(count = exp_golomb, each(repr = u6))] Vec<u8>);
    }
    let bytes = top("1 110 011 000001 100000");
    let explanation = protoenc::explain::<Shown>(&bytes);
    let bits = Vec::from_iter(explanation.rows().iter().map(|row| row.bits()));
    assert_eq!(bits, [0..1, 1..4, 4..7, 7..13, 13..19, 19..24], "{explanation}");
}
