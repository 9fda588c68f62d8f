//! Fields that share a byte and may be absent.

use super::{Five, top};
use crate::support::*;

layouts! {
    #[wire(big)]
    struct Heading(#[wire(repr = u9, null = 511)] Option<u16>, #[wire(repr = u7)] u8);

    struct OneByte(#[wire(repr = u4, null = 0)] Option<u8>, #[wire(repr = u4)] u8);

    #[wire(little)]
    struct Flagged(#[wire(flag = u1, repr = u7, align_after = 1)] Option<u8>, u16);

    #[wire(big)]
    struct Announced {
        #[wire(repr = u1)]
        has: bool,
        #[wire(repr = u7)]
        kind: u8,
        #[wire(some_if = *has, repr = u5, pad_after = u3)]
        some: Option<u8>,
        #[wire(when = *kind == 1, repr = u3)]
        high: u8,
        #[wire(when = *kind == 1, repr = u5)]
        low: u8,
    }

    #[wire(bits, big)]
    struct Loose {
        #[wire(flag = u1)]
        five: Option<Five>,
        #[wire(when = five.is_none(), repr = u2, default = 3)]
        two: u8,
        #[wire(tag_of = choice, repr = u1)]
        tag: Computed,
        #[wire(repr = u1)]
        bit: bool,
        choice: Choice,
    }

    #[wire(bits, big)]
    enum Choice {
        #[wire(tag = 0)]
        Narrow(#[wire(repr = u1)] bool),
        #[wire(tag = 1)]
        Wide(u8),
    }

    #[wire(bits, big, ctx = bool)]
    enum Chosen {
        #[wire(when = ctx)]
        Five(Five),
        Byte(u8),
    }
}

#[test]
fn null_shares_a_byte() {
    both(Heading(Some(359), 1), &top("101100111 0000001"));
    both(Heading(None, 1), &top("111111111 0000001"));
    refused(Heading(Some(511), 0), Write::Ambiguous, "Heading.0");
    assert_eq!(Heading::FIXED_LEN, Some(2));
    both(OneByte(None, 7), &[0x07]);
    both(OneByte(Some(1), 7), &[0x17]);
}

#[test]
fn a_flag_is_a_bit() {
    both(Flagged(Some(3), 1), &[0x83, 1, 0]);
    both(Flagged(None, 1), &[0, 1, 0]);
}

#[test]
fn whole_bytes_that_come_and_go_need_no_alignment() {
    both(Announced { has: true, kind: 1, some: Some(1), high: 7, low: 2 }, &[0x81, 0x08, 0xe2]);
    both(Announced { has: false, kind: 0, some: None, high: 0, low: 0 }, &[0]);
}

#[test]
fn absent_bits_leave_no_gap() {
    let (tag, five) = (Computed, Some(Five(2)));
    both(Loose { five, two: 3, tag, bit: false, choice: Choice::Narrow(true) }, &top("1 00010 0 0 1"));
    both(Loose { five: None, two: 1, tag, bit: false, choice: Choice::Wide(0x81) }, &top("0 01 1 0 10000001"));
    both_with(true, Chosen::Five(Five(1)), &[0x08]);
    both_with(false, Chosen::Byte(1), &[1]);
}
