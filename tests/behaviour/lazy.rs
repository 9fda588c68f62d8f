//! `Lazy`. A `Vec` in the same layout is the reference for what it gives and for its errors.

use std::fmt::Debug;

use protoenc::{DecodeError, EncodeError, FieldDecode, FieldEncode, Lazy, List, Reader, Source, Writer, explain};

use crate::support::*;

layouts! {
    #[wire(big)] struct Item<'a> { id: u16, #[wire(cstr)] name: &'a str }

    struct Own<L>(#[wire(len = u8)] L, u8);
    struct Given<L>(u8, #[wire(len_is = _0)] L, u8);
    struct Rest<L>(#[wire(rest)] L, u8);
    struct Ranged<L>(#[wire(len_of = _1, repr = u8)] Computed, L, u8);
    struct Counted<L>(#[wire(len = u8, count = u8)] L, u8);
    #[wire(len = u8)] struct Last<L>(u8, #[wire(count = u8, max = 3)] L, #[wire(skip)] ());
    #[wire(len = u8)] struct CountOf<L>(#[wire(count_of = _2, repr = u8)] Computed, u8, L);
    #[wire(len = u8)] struct CountIs<L>(u8, #[wire(count_is = _0)] L);
    #[wire(len = u8)] struct Ended<L>(#[wire(until = b"\xff\xff", min = 2, max = 3)] L);
    struct InBits<L>(#[wire(repr = u3)] u8, #[wire(len = u5)] L);
    #[wire(tag_type = u8, len = u8)] enum Tagged<L> { #[wire(tag = 1)] Items(#[wire(count = u8)] L) }
}

const ITEMS: [Item; 2] = [Item { id: 1, name: "a" }, Item { id: 2, name: "" }];
const BYTES: &[u8] = b"\0\x01a\0\0\x02\0";

fn all<T: Clone>(list: Lazy<T>) -> Result<Vec<T>, DecodeError> {
    let mut items = list.iter();
    let result = items.by_ref().collect();
    assert!(items.next().is_none() && items.next().is_none());
    result
}

#[track_caller]
fn fails<T: Clone + Debug>(list: Lazy<T>, kind: Read, path: &str, offset: usize) {
    let error = all(list).unwrap_err();
    assert_eq!((error.kind(), &*error.path().to_string(), error.offset(), error.needed()), (kind, path, offset, None));
}

/// The bytes, and each way to change one of them.
fn damaged(bytes: &[u8]) -> Vec<Vec<u8>> {
    let changes = (0..bytes.len()).flat_map(|at| [0, 1, 3, 0xff, bytes[at] ^ 1].map(|byte| (at, byte)));
    changes.map(|(at, byte)| [&bytes[..at], &[byte], &bytes[at + 1..]].concat()).chain([bytes.into()]).collect()
}

#[test]
fn every_end_gives_what_a_vec_does() {
    macro_rules! ends {
        ($($name:ident: $value:expr, $list:pat => $items:ident, $before:expr, $after:expr;)*) => {$(
            let bytes = [&$before[..], BYTES, $after].concat();
            both_open($value(Lazy::new(&ITEMS)), &bytes);
            for bytes in damaged(&bytes) {
                let eager = $name::<Vec<Item>>::decode_exact(&bytes);
                let Ok(message) = $name::<Lazy<Item>>::decode_exact(&bytes) else {
                    assert!(eager.is_err(), "{bytes:?}");
                    continue;
                };
                let $list = message;
                match (all($items), eager) {
                    (Ok(lazy), Ok($list)) => {
                        assert_eq!(lazy, $items);
                        writes(message, &bytes);
                    }
                    (Err(lazy), Err(eager)) => {
                        assert_eq!(message.encode_to_vec().unwrap_err().kind(), Write::Invalid);
                        match eager.kind() {
                            // A `Vec` leaves these bytes to the length, and may hope for more input.
                            Read::Leftover => assert_eq!((lazy.kind(), lazy.offset()), (Read::Leftover, eager.offset())),
                            Read::Incomplete => assert_eq!((lazy.kind(), lazy.path()), (Read::Truncated, eager.path())),
                            _ => assert_eq!(lazy, eager),
                        }
                    }
                    differing => panic!("{bytes:?} gave {differing:?}"),
                }
            }
        )*};
    }
    ends! {
        Own: |list| Own(list, 9), Own(items, _) => items, [7], &[9];
        Given: |list| Given(7, list, 9), Given(_, items, _) => items, [7], &[9];
        Rest: |list| Rest(list, 9), Rest(items, _) => items, [], &[9];
        Ranged: |list| Ranged(Computed, list, 9), Ranged(_, items, _) => items, [7], &[9];
        Counted: |list| Counted(list, 9), Counted(items, _) => items, [8, 2], &[9];
        Last: |list| Last(5, list, ()), Last(_, items, ()) => items, [9, 5, 2], &[];
        CountOf: |list| CountOf(Computed, 5, list), CountOf(_, _, items) => items, [9, 2, 5], &[];
        CountIs: |list| CountIs(2, list), CountIs(_, items) => items, [8, 2], &[];
        Ended: Ended, Ended(items) => items, [9], &[0xff, 0xff];
        InBits: |list| InBits(1, list), InBits(_, items) => items, [0x27], &[];
        Tagged: Tagged::Items, Tagged::Items(items) => items, [1, 8, 2], &[];
    }
}

#[test]
fn the_sound_elements_come_before_the_error() {
    let Counted(list, after) = Counted::<Lazy<Item>>::decode_exact(b"\x08\x03\0\x01a\0\0\x02\0!").unwrap();
    assert_eq!((list.len(), list.is_empty(), list.iter().size_hint(), after), (3, false, (0, Some(4)), b'!'));
    assert!(list.into_iter().map_while(Result::ok).eq(ITEMS) && (&list).into_iter().count() == 3);
    fails(list, Read::Truncated, "Counted.0[2].id", 9);
    refused(Own(list, 0), Write::Invalid, "Own.0[2]");
    assert!(list != Lazy::new(&ITEMS) && list == list);

    let Counted(list, _) = Counted::<Lazy<u8>>::decode_exact(b"\x03\x01\x07\x08!").unwrap();
    fails(list, Read::Leftover, "Counted.0", 3);
    assert!(format!("{list:?}").starts_with("[7, DecodeError(Leftover, "));
}

#[test]
fn a_list_without_a_count_is_read_for_its_length() {
    let lens = [&b"\0!"[..], b"\x02\x01\0!", b"\x03\x01\0\x02!", b"\x01\x02!"].map(|bytes| {
        let Own(list, _) = Own::<Lazy<bool>>::decode_exact(bytes).unwrap();
        (list.len(), list.is_empty())
    });
    assert_eq!(lens, [(0, true), (2, false), (2, false), (0, true)]);
}

#[test]
fn a_terminator_keeps_its_limits() {
    let list = |bytes| Ended::<Lazy<u8>>::decode_exact(bytes).unwrap().0;
    fails(list(b"\x03a\xff\xff"), Read::TooShort, "Ended.0", 1);
    fails(list(b"\x06abcd\xff\xff"), Read::TooLong, "Ended.0", 4);
    fails(list(b"\x02ab"), Read::Truncated, "Ended.0[2]", 3);
    fails(list(b"\x05ab\xff\xffc"), Read::Leftover, "Ended.0", 5);
    refused(Ended(Own::<Lazy<u8>>::decode_exact(b"\x02a\xff!").unwrap().0), Write::Ambiguous, "Ended.0");
}

#[test]
fn elements_get_their_attributes_context_and_index() {
    layouts! {
        #[wire(big, ctx = bool)] struct Cell(u8, #[wire(when = ctx)] u8);
        #[wire(ctx = &'a [bool])] struct Row<'a>(#[wire(len = u8, each(ctx = ctx[index]))] Lazy<'a, Cell>);
        #[wire(big)] struct Texts<'a>(#[wire(len = u8, null = 255, each(len = i16, null = -1))] Option<Lazy<'a, Option<&'a str>>>);
    }
    both_with(&[true, false][..], Row(Lazy::new(&[Cell(1, 2), Cell(3, 0)])), &[3, 1, 2, 3]);
    writes_with(&[false, true][..], &Row::decode_exact_with(&[true, false], &[3, 1, 2, 3]).unwrap(), &[3, 1, 3, 0]);
    both(Texts(Some(Lazy::new(&[Some("a"), None]))), b"\x05\0\x01a\xff\xff");
    both(Texts(None), b"\xff");
}

#[test]
fn a_decoded_list_is_copied_where_its_bytes_mean_the_same() {
    layouts! {
        struct Varints<'a>(#[wire(len = leb128, each(repr = leb128))] Lazy<'a, u16>);
        struct Listed<'a>(#[wire(rest, count = u8, each(repr = leb128))] Lazy<'a, u16>);
        #[wire(big)] struct Wide<'a>(#[wire(len = u8)] Lazy<'a, u16>);
    }
    // The longer form of 1 survives only in a copy.
    let Varints(list) = Varints::decode_exact(b"\x03\x81\0\x02").unwrap();
    writes((Varints(list), Wide(list), Listed(list)), b"\x03\x81\0\x02\x04\0\x01\0\x02\x02\x81\0\x02");
}

#[test]
fn elements_that_point_into_the_input_are_not_copied() {
    /// An offset of a byte elsewhere in the input, or 0xff and the byte itself.
    struct Pointer;
    impl FieldDecode<'_, u8> for Pointer {
        fn decode((): (), reader: &mut Reader<'_>) -> Result<u8, DecodeError> {
            let at = reader.take_u8()?;
            if at == 0xff { reader.take_u8() } else { Ok(reader.input()[usize::from(at)]) }
        }
    }
    impl FieldEncode<u8> for Pointer {
        fn encoded_len(_: &u8, (): ()) -> Result<usize, EncodeError> {
            Ok(2)
        }

        fn encode(byte: &u8, (): (), writer: &mut Writer<'_>) -> Result<(), EncodeError> {
            writer.put_array([0xff, *byte])
        }
    }
    layouts! { struct Pointers<'a>(#[wire(len = u8, each(with = Pointer))] Lazy<'a, u8>); }
    writes(<(u8, Pointers)>::decode_exact(&[7, 1, 0]).unwrap().1, &[2, 0xff, 7]);
    writes(<(u8, Own<List<Pointers>>)>::decode_exact(&[7, 2, 1, 0, 9]).unwrap().1, &[3, 2, 0xff, 7, 9]);
}

#[test]
fn lists_nest_and_an_error_has_both_indexes() {
    layouts! { struct Table<L>(#[wire(len = u8, each(len = u8, each(cstr)))] L); }
    both(Table(Lazy::new(&[Lazy::new(&["a", "b"]), Lazy::default()])), b"\x06\x04a\0b\0\0");

    let bytes = b"\x07\0\0\x04a\0\xff\0";
    let Table(rows) = Table::<Lazy<Lazy<&str>>>::decode_exact(bytes).unwrap();
    refused(Table(rows), Write::Invalid, "Table.0[2][1]");
    let lasts = [
        std::thread::spawn(move || all(rows).unwrap()[2]).join().unwrap(),
        Table::<List<Lazy<&str>>>::decode_exact(bytes).unwrap().0.iter().last().unwrap(),
        Table::<Vec<Lazy<&str>>>::decode_exact(bytes).unwrap().0[2],
    ];
    lasts.into_iter().for_each(|row| fails(row, Read::InvalidUtf8, "Table.0[2][1]", 6));
    fails(*Own::<Box<Lazy<bool>>>::decode_exact(b"\x01\x02!").unwrap().0, Read::InvalidValue, "Own.0[0]", 1);
}

#[test]
fn the_depth_limit_holds_across_iterations() {
    layouts! {
        struct Tree<'a>(#[wire(rest)] Lazy<'a, Node<'a>>);
        struct Node<'a>(u8, #[wire(rest)] List<'a, Tree<'a>>);
    }
    fn depth(Tree(nodes): Tree) -> Result<usize, DecodeError> {
        let below = all(nodes)?.first().and_then(|node| node.1.iter().next());
        below.map_or(Ok(1), |tree| Ok(2 + depth(tree)?))
    }
    let tree = |limit| Source::new(&[0; 5]).max_depth(limit).decode_exact::<Tree>().unwrap();
    assert_eq!((depth(tree(10)), depth(tree(9)).unwrap_err().kind()), (Ok(9), Read::TooDeep));

    let zeros = vec![0; 100_000];
    let endless = Tree::decode_exact(&zeros).unwrap();
    assert!(format!("{endless:?}").contains("TooDeep"));
    assert_eq!(endless.encode_to_vec().unwrap_err().kind(), Write::Invalid);
}

#[test]
fn so_does_the_stack_limit() {
    layouts! { struct Chain(#[wire(count = u8)] Vec<Chain>); }
    let bytes = [&[102, 101][..], &[1; 100], &[0, 9]].concat();
    layouts! { struct Chains<'a>(#[wire(len = u8, each(len = u8))] List<'a, Lazy<'a, Chain>>, u8); }
    let first = |stack| {
        let Chains(lists, _) = Source::new(&bytes).max_stack(stack).decode_exact().unwrap();
        all(lists.iter().next().unwrap()).map(|chains| chains.len()).map_err(|error| error.kind())
    };
    assert_eq!((first(1 << 20), first(500)), (Ok(1), Err(Read::TooDeep)));
}

#[test]
fn a_count_buys_no_work_that_the_input_has_not_paid_for() {
    layouts! {
        #[wire(big)] struct Units<'a>(#[wire(len = u8, count = u16)] Lazy<'a, ()>);
        #[wire(big)] struct Nested(#[wire(count = u16)] Vec<()>);
    }
    both(Units(Lazy::new(&[(); 1000])), b"\x02\x03\xe8");
    malformed::<Units>(b"\x02\xff\xff", Read::TooLong, "Units.0", 3);
    malformed::<[Units; 2]>(b"\x02\x03\xe8\x02\x03\xe8", Read::TooLong, "[1].0", 6);
    fails(Own::<Lazy<()>>::decode_exact(b"\x01a!").unwrap().0, Read::Leftover, "Own.0", 1);

    // What the elements hold is paid for only by the list's own bytes, which an encoder knows too.
    let late = |list| ([0u8; 200], Own(list, 0));
    let (most, more) = ([Nested(vec![(); 1040])], [Nested(vec![(); 1041])]);
    both(late(Lazy::new(&most)), &[&[0; 200][..], b"\x02\x04\x10\0"].concat());
    assert_eq!(late(Lazy::new(&more)).encode_to_vec().unwrap_err().kind(), Write::TooLong);
    let list = Own::<Lazy<Nested>>::decode_exact(b"\x04\x03\xe8\x03\xe8!").unwrap().0;
    fails(list, Read::TooLong, "Own.0[1].0", 5);
}

#[test]
fn explain_reads_the_elements() {
    for bytes in damaged(&[&[9], BYTES, &[0xff, 0xff]].concat()) {
        assert_eq!(explain::<Ended<Lazy<Item>>>(&bytes).to_string(), explain::<Ended<Vec<Item>>>(&bytes).to_string());
    }
}

#[test]
fn offsets_to_the_same_list_cannot_multiply_the_cost() {
    layouts! {
        struct Node<'a> {
            #[wire(offset_of = left, repr = u8)] left_at: Computed,
            #[wire(offset_of = right, repr = u8)] right_at: Computed,
            #[wire(len = u8)] left: Lazy<'a, Node<'a>>,
            #[wire(len = u8)] right: Lazy<'a, Node<'a>>,
        }
    }
    fn nodes(node: &Node) -> Result<usize, DecodeError> {
        node.left.iter().chain(node.right).try_fold(1, |sum, child| Ok(sum + nodes(&child?)?))
    }
    let count = |wrap: fn(Vec<u8>) -> Vec<u8>, depth| {
        let bytes = (0..depth).fold(Vec::new(), |inner, _| wrap(inner));
        nodes(&Node::decode_exact(&bytes).unwrap()).map_err(|error| error.kind())
    };
    let shared = |inner: Vec<u8>| [&[2, 2, inner.len() as u8], &inner[..]].concat();
    assert_eq!((count(shared, 1), count(shared, 60)), (Ok(1), Err(Read::TooLong)));
    assert_eq!(count(|inner| [&[3, 2, 0, inner.len() as u8], &inner[..]].concat(), 60), Ok(60));
}

#[test]
fn a_length_inside_fill_ends_it() {
    layouts! { struct Room<'a>(#[wire(padded = 6, len = u8, count = u8)] Lazy<'a, u8>, u8); }
    both(Room(Lazy::new(&[7, 0]), 9), &[3, 2, 7, 0, 0, 0, 9]);
}

#[test]
fn nothing_is_allocated() {
    let (bytes, mut out) = ([&[8, 2], BYTES, &[9]].concat(), Vec::with_capacity(100));
    let heap = allocation_counter::measure(|| {
        let message = Counted::<Lazy<Item>>::decode_exact(&bytes).unwrap();
        assert!(message.0.iter().eq(ITEMS.map(Ok)));
        message.encode(&mut out).unwrap();
    });
    assert_eq!((heap.count_total, out), (0, bytes));
}
