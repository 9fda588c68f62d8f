//! What nesting and refusing cost, counted by `validate` and by codecs.

use std::cell::Cell;

use protoenc::{DecodeError, EncodeError, FieldDecode, FieldEncode, List, Reader, Writer};

use crate::support::*;

thread_local! {
    static VISITS: Cell<usize> = const { Cell::new(0) };
}

fn visit<T>(_: &T) -> bool {
    VISITS.set(VISITS.get() + 1);
    true
}

fn visits(work: impl FnOnce()) -> usize {
    VISITS.take();
    work();
    VISITS.take()
}

#[test]
fn a_value_that_is_refused_through_codecs_is_sized_once() {
    #[derive(WireEncode)]
    #[wire(tag_type = u8)]
    enum Node {
        Leaf(#[wire(len = u8)] Vec<u8>),
        Wrapped(#[wire(with = Inner)] Box<Node>),
    }
    struct Inner;
    impl FieldEncode<Box<Node>> for Inner {
        fn encoded_len(node: &Box<Node>, (): ()) -> Result<usize, EncodeError> {
            visit(node);
            node.encoded_len()
        }

        fn encode(node: &Box<Node>, (): (), writer: &mut Writer<'_>) -> Result<(), EncodeError> {
            writer.put(node)
        }
    }
    let node = (0..20).fold(Node::Leaf(vec![0; 256]), |node, _| Node::Wrapped(node.into()));
    assert_eq!(visits(|| assert_eq!(node.encode_to_vec().unwrap_err().kind(), Write::TooLong)), 20);
}

fn leb128(len: usize) -> Vec<u8> {
    if len < 128 { vec![len as u8] } else { vec![len as u8 | 0x80, (len >> 7) as u8] }
}

/// Each pass walks each level's list, and each walk decodes what is below it. Measuring at each level would multiply
/// that by the depth again.
#[test]
fn encoding_nested_decoded_lists_costs_a_walk_a_level() {
    macro_rules! nodes {
        ($($leaf:literal, $head:literal: #[wire($($outer:tt)*)] ($($field:tt)*);)*) => {$({
            #[derive(WireEncode, WireDecode, Clone)]
            #[wire(ctx = u8, validate = visit, $($outer)*)]
            struct Node<'a>($($field)* List<'a, Node<'a>>);

            let (leaves, depth) = (100, 40);
            let framed = |payload: Vec<u8>| [leb128(payload.len()), payload].concat();
            let first = [&$head.map(|_: u8| leaves as u8)[..], &$leaf.repeat(leaves)].concat();
            let bytes = (1..depth).fold(framed(first), |inner, _| framed([&$head[..], &inner].concat()));
            let node = Node::decode_exact_with(0, &bytes).unwrap();
            let cold = visits(|| assert_eq!(node.encode_to_vec_with(0).unwrap(), bytes));
            assert!(cold <= 3 * (depth + 2) * (leaves + depth), "{cold}");
            writes_with(0, &node, &bytes);
        })*};
    }
    nodes! {
        b"\0", b"": #[wire()] (#[wire(len = leb128)]);
        b"\x01\0", b"\x01": #[wire(len = leb128)] (#[wire(count = u8)]);
        b"\0", b"": #[wire()] (#[wire(len_of = _1, repr = leb128)] Computed,);
    }
}

#[test]
fn a_codec_in_such_a_list_still_knows_its_position() {
    /// Writes its position, which has to be even.
    struct Position<const ONE_PASS: bool>;
    impl<const ONE_PASS: bool> FieldEncode<(), u8> for Position<ONE_PASS> {
        const ONE_PASS: bool = ONE_PASS;

        fn encoded_len((): &(), _: u8) -> Result<usize, EncodeError> {
            Ok(1)
        }

        fn encode((): &(), _: u8, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
            visit(&());
            if writer.position() % 2 == 1 {
                return Err(EncodeError::custom("odd"));
            }
            writer.put_u8(writer.position() as u8)
        }
    }
    impl<const ONE_PASS: bool> FieldDecode<'_, (), u8> for Position<ONE_PASS> {
        fn decode(_: u8, reader: &mut Reader<'_>) -> Result<(), DecodeError> {
            reader.take_u8().map(drop)
        }
    }
    layouts! {
        #[wire(ctx = u8)]
        struct Places<'a>(#[wire(count = u8, each(len = leb128, with = Position<false>))] List<'a, ()>);
        #[wire(ctx = u8)]
        struct InOnePass<'a>(#[wire(count = u8, each(len = leb128, with = Position<true>))] List<'a, ()>);
    }
    let (input, output) = (b"\x02\x01x\x01x", b"\x02\x01\x02\x01\x04");
    writes_with(0, &InOnePass::decode_exact_with(0, input).unwrap(), output);
    let places = Places::decode_exact_with(0, input).unwrap();
    writes_with(0, &places, output);
    assert_eq!(visits(|| drop(places.encode_to_vec_with(0))), 2, "without `ONE_PASS`, each is written once");
}

#[test]
fn a_warm_buffer_is_not_filled_with_what_a_limit_will_refuse() {
    #[derive(WireEncode, Clone)]
    #[wire(validate = visit)]
    struct Block(#[wire(len = u8)] Vec<u8>);

    macro_rules! messages {
        ($(#[wire($($outer:tt)*)] ($($head:tt)*) $make:expr;)*) => {$({
            #[derive(WireEncode)]
            #[wire(big, $($outer)*)]
            struct Message($($head)*);

            let message: Message = $make(vec![Block(vec![1; 99]); 10_000]);
            let refuse = |room| visits(|| drop(message.encode(&mut with_room(room)).unwrap_err()));
            // Each limit is reached within 700 blocks.
            assert!(refuse(1 << 21) <= refuse(0) + 700, "{}", stringify!($($outer)* $($head)*));
        })*};
    }
    messages! {
        #[wire(len = u16)] (#[wire(count = u32)] Vec<Block>) Message;
        #[wire(len = u32, max = 50_000)] (#[wire(count = u32)] Vec<Block>) Message;
        #[wire()] (#[wire(len = u16)] Vec<Block>) Message;
        #[wire()] (#[wire(len_is = 100)] Vec<Block>) Message;
        #[wire()] (#[wire(rest, max = 100)] Vec<Block>) Message;
        #[wire()] (#[wire(until = b"\xff", max = 100)] Vec<Block>) Message;
        #[wire()] (#[wire(len_of = _2, repr = u16)] Computed, u8, Vec<Block>) |blocks| Message(Computed, 0, blocks);
        #[wire()] (#[wire(count = u32)] Vec<Block>, #[wire(len_of = _0, repr = u16)] Computed) |blocks| Message(blocks, Computed);
    }
}
