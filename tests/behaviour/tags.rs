//! Tag patterns, tags that are bytes, and an `other` variant without fields.

use crate::support::*;

const FIRST: u8 = 40;
const LAST: u8 = 49;
const LIST: &[u8; 4] = b"LIST";

layouts! {
    #[wire(tag_type = u8)]
    enum Ranged {
        #[wire(tags = 9..=18 | 20)]
        Position(u8, u8),
        #[wire(tag = 19)]
        Velocity,
        #[wire(tags = FIRST..=LAST | b'a'..b'c' | 250..)]
        Named { code: u8 },
        #[wire(other)]
        Unknown(u8),
    }

    #[wire(big, tag_type = u5)]
    enum Narrow {
        #[wire(tags = ..5)]
        Low(u8, #[wire(repr = u3)] u8),
        #[wire(other)]
        High(u8, #[wire(repr = u11)] u16),
    }

    enum Level {
        #[wire(tags = -3..0)]
        Below(i8),
        #[wire(tag = 0)]
        Zero,
        #[wire(other)]
        Unknown,
    }

    struct Gauge(#[wire(repr = i8)] Level);

    struct Apart {
        #[wire(tag_of = level, repr = i8)]
        tag: Computed,
        gap: u8,
        level: Level,
    }

    #[wire(ctx = bool, tag_type = u8)]
    enum Shared {
        #[wire(tags = 1..=4, when = ctx)]
        New(u8),
        #[wire(tags = 3..=6)]
        Old(u8),
    }

    #[wire(little, tag_type = [u8; 4], len = u32)]
    enum Chunk {
        #[wire(tag = b"fact")]
        Fact(u32),
        #[wire(tag = LIST)]
        List,
        #[wire(tags = b"JUNK" | b"PAD ")]
        Junk([u8; 4]),
        #[wire(other)]
        Other([u8; 4], #[wire(rest)] Vec<u8>),
    }

    #[wire(big)]
    enum Atom {
        #[wire(tag = b"mvhd")]
        Header(u16),
        #[wire(other)]
        Other([u8; 4]),
    }

    #[wire(little)]
    struct Boxed {
        #[wire(tag_of = atom, repr = [u8; 4])]
        kind: Computed,
        gap: u8,
        atom: Atom,
    }

    #[wire(tag_type = [u8; 16])]
    enum Uuid {
        #[wire(tag = b"\xff123456789abcdef")]
        Known,
        #[wire(other)]
        Unknown,
    }
}

#[test]
fn a_pattern_takes_each_of_its_tags() {
    for tag in 0..=u8::MAX {
        match tag {
            9..=18 | 20 => both(Ranged::Position(tag, 7), &[tag, 7]),
            19 => both(Ranged::Velocity, &[tag]),
            40..=49 | 97 | 98 | 250.. => both(Ranged::Named { code: tag }, &[tag]),
            _ => both(Ranged::Unknown(tag), &[tag]),
        }
    }
    both(Narrow::Low(4, 1), &[0b0010_0001]);
    both(Narrow::High(5, 0x102), &[0b0010_1001, 2]);
}

#[test]
fn a_tag_outside_its_pattern_is_refused() {
    refused(Ranged::Position(19, 0), Write::OutOfRange, "Ranged::Position");
    refused(Ranged::Named { code: b'c' }, Write::OutOfRange, "Ranged::Named");
    refused(Ranged::Unknown(20), Write::Ambiguous, "Ranged::Unknown");
    refused(Narrow::Low(5, 0), Write::OutOfRange, "Narrow::Low");
    refused(Gauge(Level::Below(0)), Write::Ambiguous, "Gauge.0");
    refused(Apart { tag: Computed, gap: 0, level: Level::Below(1) }, Write::OutOfRange, "Apart.level::Below");
}

#[test]
fn a_pattern_serves_repr_and_tag_of() {
    both(Gauge(Level::Below(-3)), &[0xfd]);
    both(Apart { tag: Computed, gap: 7, level: Level::Below(-1) }, &[0xff, 7]);
}

#[test]
fn patterns_may_overlap_under_when() {
    both_with(true, Shared::New(3), &[3]);
    both_with(false, Shared::Old(3), &[3]);
    refused_with(true, Shared::Old(3), Write::Ambiguous, "Shared::Old");
}

#[test]
fn a_unit_other_is_only_read() {
    reads(&[9], Gauge(Level::Unknown));
    reads(&[9, 7], Apart { tag: Computed, gap: 7, level: Level::Unknown });
    reads(&[0; 16], Uuid::Unknown);
    refused(Uuid::Unknown, Write::Invalid, "Uuid::Unknown");
    refused(Gauge(Level::Unknown), Write::Ambiguous, "Gauge.0");
    refused(Apart { tag: Computed, gap: 7, level: Level::Unknown }, Write::Invalid, "Apart.tag");
}

#[test]
fn bytes_keep_their_order_in_any_type() {
    both(Chunk::Fact(1), b"fact\x04\0\0\0\x01\0\0\0");
    both(Chunk::List, b"LIST\0\0\0\0");
    both(Chunk::Junk(*b"PAD "), b"PAD \0\0\0\0");
    both(Chunk::Other(*b"data", vec![7]), b"data\x01\0\0\0\x07");
    refused(Chunk::Other(*LIST, vec![]), Write::Ambiguous, "Chunk::Other");
    both(Boxed { kind: Computed, gap: 7, atom: Atom::Header(2) }, b"mvhd\x07\0\x02");
    both(Boxed { kind: Computed, gap: 7, atom: Atom::Other(*b"free") }, b"free\x07");
    both(Uuid::Known, b"\xff123456789abcdef");
}

#[test]
#[allow(deprecated, reason = "the derive warns of what this tests")]
fn an_or_in_a_tag_is_a_number() {
    #[derive(WireEncode)]
    #[wire(tag_type = u8)]
    enum Flags {
        #[wire(tag = 1 | 2)]
        Both,
    }
    writes(Flags::Both, &[3]);
}
