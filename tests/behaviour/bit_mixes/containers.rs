//! Bits in and around pointers, lists, collections and streams.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io::Read as _;
use std::rc::Rc;

use protoenc::io::MessageReader;
use protoenc::{Encoded, Iter, Lazy, List};

use super::*;

#[test]
fn pointers_and_tuples_add_nothing() {
    layouts! {
        #[wire(big, bits)]
        struct Held(Box<Three>, Rc<Three>, (Three, u8, Three), #[wire(repr = u2)] Box<u8>);
    }
    anywhere(
        Held(Three(1).into(), Three(2).into(), (Three(3), 0x81, Three(4)), 3.into()),
        "001 010 011 10000001 100 11",
    );
}

layouts! {
    #[wire(big, bits, tag_type = u1)]
    enum Tree {
        Leaf(Three),
        Fork(Box<Tree>, Box<Tree>),
    }
}

#[test]
fn a_recursive_type_goes_on_from_any_bit() {
    let leaf = |value| Box::new(Tree::Leaf(Three(value)));
    anywhere(Tree::Fork(Tree::Fork(leaf(1), leaf(2)).into(), leaf(7)), "1 1 0 001 0 010 0 111");
    assert_eq!(Tree::decode(&[0xff; 1000]).unwrap_err().kind(), Read::TooDeep);
}

#[test]
fn each_message_of_a_stream_starts_on_a_byte_wherever_the_reads_are_cut() {
    let (leaf, bytes) = (|value| Tree::Leaf(Three(value)), top("1 0 001 0 010 1111111 0 111 1111"));
    for cut in 0..bytes.len() {
        let mut reader = MessageReader::new(bytes[..cut].chain(&bytes[cut..]));
        for expected in [Some(Tree::Fork(leaf(1).into(), leaf(2).into())), Some(leaf(7)), None] {
            assert_eq!(reader.read::<Tree>().unwrap(), expected);
        }
    }
}

#[test]
fn a_view_holds_narrow_elements_from_any_bit() {
    layouts! {
        #[wire(big, bits)]
        struct Digits<'a>(#[wire(count = u2, each(repr = u4))] List<'a, u8>);
    }
    let (alone, shifted) = (top("11 0001 0010 1111"), top("101 11 0001 0010 1111 111"));
    both(Shifted(Three(5), Digits(List::new(&[1, 2, 15])), Three(7)), &shifted);
    // A decoded view is written at another bit than it was read from.
    writes(Shifted::<Digits>::decode_exact(&shifted).unwrap().1, &alone);
    writes(Shifted(Three(5), Digits::decode_exact(&alone).unwrap(), Three(7)), &shifted);
}

#[test]
fn recursion_through_a_list_and_a_length() {
    layouts! {
        #[wire(big, bits)]
        struct Node(#[wire(count = exp_golomb)] Vec<Node>);

        #[wire(big, bits)]
        struct Chain(#[wire(flag = u1, len = u2)] Option<Box<Chain>>);
    }
    anywhere(Node(vec![Node(vec![Node(vec![])]), Node(vec![])]), "011 010 1 1");
    anywhere(Chain(Some(Chain(Some(Chain(None).into())).into())), "1 10 1 01 0 0000000 00000");
}

#[test]
fn collections_hold_narrow_elements() {
    layouts! {
        #[wire(big, bits)]
        struct Mixed {
            #[wire(count = u2)]
            queue: VecDeque<Three>,
            #[wire(count = u2, each(repr = u5))]
            set: BTreeSet<u8>,
            #[wire(count = u2, each_key(repr = u2), each_value(repr = exp_golomb))]
            map: BTreeMap<u8, u32>,
        }
    }
    let mixed = Mixed { queue: [Three(6)].into(), set: [17, 2].into(), map: [(1, 0), (3, 4)].into() };
    anywhere(mixed, "01 110 10 00010 10001 10 01 1 11 00101");
    malformed_at::<Mixed>(&top("00 10 00010 00010 00"), Read::RepeatedKey, "Mixed.set[1]", 9);
}

#[test]
fn slices_and_iterators_are_written_as_vectors_are() {
    #[derive(WireEncode)]
    #[wire(big, bits)]
    struct Digits<L>(#[wire(count = u3, each(repr = u4))] L);

    let bytes = top("011 0001 0010 1111");
    writes(Digits(&[1u8, 2, 15][..]), &bytes);
    writes(Digits(Iter([1u8, 2, 15].into_iter().filter(|_| true))), &bytes);
    writes(Digits(List::new(&[1u8, 2, 15])), &bytes);
    refused(Digits(&[1u8, 16][..]), Write::OutOfRange, "Digits.0[1]");
}

#[test]
fn views_hold_elements_of_whole_bytes_with_bits_inside() {
    layouts! {
        #[wire(big)]
        struct Cell(Three, #[wire(repr = exp_golomb, align_after = 1)] u8);

        struct Row<'a>(#[wire(count = u8)] List<'a, Cell>);
    }
    #[derive(WireDecode)]
    struct LazyRow<'a>(#[wire(count = u8, rest)] Lazy<'a, Cell>);

    let (cells, bytes) = ([Cell(Three(1), 0), Cell(Three(7), 7)], top("00000010 001 1 0000 111 0001000"));
    both(Row(List::new(&cells)), &bytes);
    writes(Row::decode_exact(&bytes).unwrap(), &bytes);
    assert!(LazyRow::decode_exact(&bytes).unwrap().0.iter().eq(cells.map(Ok)));
}

#[test]
fn an_encoded_value_is_the_whole_message() {
    writes(Encoded::new(&Shifted(Three(1), Three(2), Three(7))).unwrap(), &top("001 010 111"));
}

#[test]
fn a_list_ends_with_the_element_that_says_so() {
    layouts! {
        #[wire(big, bits)]
        struct Run(#[wire(last = |item| item.0 == 0)] Vec<Three>);
    }
    anywhere(Run(vec![Three(5), Three(1), Three(0)]), "101 001 000");
    refused(Run(vec![Three(0), Three(0)]), Write::Mismatch, "Run.0[0]");
}

#[test]
fn lists_of_lists_see_their_indices() {
    layouts! {
        #[wire(big, bits)]
        struct Stairs(#[wire(each(count_is = index + 1, each(repr = u2)))] [Vec<u8>; 3]);
    }
    anywhere(Stairs([vec![1], vec![2, 3], vec![0, 1, 2]]), "01 10 11 00 01 10");
}

#[test]
fn a_count_that_the_input_cannot_hold_is_incomplete() {
    layouts! {
        #[wire(big, bits)]
        struct Flags(#[wire(count = u36, each(repr = u1))] Vec<bool>);
    }
    // Four of the 2^30 flags are there.
    incomplete::<Flags>(&[0x04, 0, 0, 0, 0x0f], 1 << 27);
}

#[test]
fn more_than_64_parts_are_outlined_in_the_middle_of_a_byte() {
    macro_rules! wide {
        ($($a:ident $b:ident $c:ident)*) => {
            layouts! {
                #[derive(Default)]
                #[wire(big, bits, each(repr = u1))]
                struct Wide { $($a: bool, $b: bool, $c: bool,)* }
            }
        };
    }
    wide! {
        a0 a1 a2 b0 b1 b2 c0 c1 c2 d0 d1 d2 e0 e1 e2 f0 f1 f2 g0 g1 g2 h0 h1 h2 i0 i1 i2 j0 j1 j2 k0 k1 k2 l0 l1 l2
        m0 m1 m2 n0 n1 n2 o0 o1 o2 p0 p1 p2 q0 q1 q2 r0 r1 r2 s0 s1 s2 t0 t1 t2 v0 v1 v2 w0 w1 w2 x0 x1 x2
    }
    anywhere(Wide { a1: true, x0: true, x2: true, ..Wide::default() }, &format!("010 {} 101", "000".repeat(21)));
}
