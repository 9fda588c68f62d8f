//! Lengths, counts and checksums among bits.

use protoenc::InternetChecksum;

use super::{Eleven, Five, bottom, top};
use crate::support::*;

layouts! {
    #[wire(little, lsb_first)]
    struct Coils {
        #[wire(count_of = coils, repr = u5)]
        count: Computed,
        #[wire(len_of = coils, repr = u11)]
        len: Computed,
        #[wire(each(repr = u1))]
        coils: Vec<bool>,
        after: u8,
    }

    #[wire(bits, big)]
    struct Trailer {
        first: Eleven,
        second: Eleven,
        #[wire(len_of = first..=second, repr = u3)]
        len: Computed,
    }

    #[wire(bits, big)]
    struct Measured {
        #[wire(len_of = first..=second, repr = exp_golomb)]
        len: Computed,
        #[wire(align = 1, repr = u8)]
        gap: u8,
        first: Five,
        #[wire(count = u2)]
        second: Vec<Five>,
    }

    #[wire(bits, big, len = u8)]
    struct Sized(Eleven, Eleven);

    #[wire(big)]
    struct Summed {
        first: Eleven,
        #[wire(repr = u5)]
        second: u8,
        #[wire(checksum = InternetChecksum, over = .., repr = u16)]
        sum: Computed,
    }
}

#[test]
fn a_range_is_filled_up() {
    let (count, len) = (Computed, Computed);
    let bytes = bottom("10010 01000000000 111111111 0000000 11100000");
    both(Coils { count, len, coils: vec![true; 9], after: 7 }, &bytes);
    let (first, second) = (Eleven(true, 0), Eleven(false, 1));
    both(Sized(first.clone(), second.clone()), &top("00000011 1 0000000000 0 0000000001"));
    both(Trailer { first, second, len }, &top("1 0000000000 0 0000000001 00 011"));
    malformed::<Trailer>(&top("1 0000000000 0 0000000001 00 010"), Read::Mismatch, "Trailer.len", 3);
}

#[test]
fn a_length_of_varying_width_is_measured_in_bits() {
    let value = Measured { len: Computed, gap: 7, first: Five(1), second: vec![Five(2), Five(3)] };
    both(value, &top("00100 000 00000111 00001 10 00010 00011"));
}

#[test]
fn a_checksum_covers_them() {
    both(Summed { first: Eleven(true, 0), second: 1, sum: Computed }, &[0x80, 0x01, 0x7f, 0xfe]);
    malformed::<Summed>(&[0x80, 0x01, 0x7f, 0xff], Read::WrongChecksum, "Summed.sum", 2);
}

#[test]
fn an_offset_may_stand_before_bits() {
    layouts! {
        #[wire(big)]
        struct Pointed(#[wire(offset_of = 3, repr = u8)] Computed, #[wire(repr = u4)] u8, #[wire(align = 1)] u8, u8);
    }
    both(Pointed(Computed, 1, 2, 3), &[3, 0x10, 2, 3]);
    assert_eq!(Pointed::decode_exact(&[4, 0x10, 2, 9, 3]), Ok(Pointed(Computed, 1, 2, 3)));
}
