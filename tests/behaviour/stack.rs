//! No input overflows the stack that a new thread has.
#![allow(dead_code, clippy::large_enum_variant)]

use std::rc::Rc;
use std::sync::Arc;

use protoenc::{DecodeError, Encoded, FieldDecode, List, Reader, Source};

use crate::support::*;

fn on_a_thread<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(2 << 20).spawn_scoped(scope, work).unwrap().join()
    })
    .unwrap()
}

#[track_caller]
fn outcome<'a, T: WireDecode<'a, Context = ()>>(bytes: &'a [u8]) -> Result<(), Read> {
    on_a_thread(|| T::decode(bytes).map(drop).map_err(|error| error.kind()))
}

struct Nested;

impl<'de, T: WireDecode<'de, Context = ()>> FieldDecode<'de, Box<T>> for Nested {
    fn decode((): (), reader: &mut Reader<'de>) -> Result<Box<T>, DecodeError> {
        reader.take().map(Box::new)
    }
}

#[test]
fn large_levels_are_too_deep_before_they_overflow() {
    macro_rules! nodes {
        ($($input:literal: $(#[$inner:meta])? $recursion:ty, $page:ty;)*) => {$({
            #[derive(WireDecode)]
            #[wire(big, tag_type = u8)]
            enum Node {
                Inner($(#[$inner])? $recursion),
                Page($page),
            }
            assert_eq!(outcome::<Node>(&$input.repeat(128)), Err(Read::TooDeep), "{}", stringify!($recursion, $page));
        })*};
    }
    nodes! {
        b"\0": Box<Node>, Box<[u8; 16384]>;
        b"\0": Box<Node>, [u8; 4096];
        b"\0": Rc<Node>, [u16; 8192];
        b"\0": Box<Node>, Box<(u8, [u8; 16384])>;
        b"\0\x01": #[wire(count = u8)] Vec<Node>, [u8; 16384];
        b"\0": #[wire(with = Nested)] Box<Node>, [u8; 16384];
        b"\0": Encoded<Node>, [u8; 16384];
    }
}

#[test]
fn so_are_those_of_a_list() {
    #[derive(WireDecode)]
    #[wire(tag_type = u8)]
    enum Node<'a> {
        Inner(#[wire(count = u8)] List<'a, Node<'a>>),
        Page([u8; 16384]),
    }
    assert_eq!(outcome::<Node>(&b"\0\x01".repeat(128)), Err(Read::TooDeep));
}

#[test]
fn small_levels_reach_the_depth_limit() {
    #[derive(WireDecode)]
    #[wire(tag_type = u8)]
    enum Node {
        Inner(Box<Node>),
        Page(Box<[u8; 16384]>),
    }
    assert_eq!(outcome::<Node>(&[&[0; 127][..], &[1; 16385]].concat()), Ok(()));
}

#[test]
fn the_limit_on_the_stack_can_be_set() {
    #[derive(WireDecode)]
    struct Tree(#[wire(count = u8)] Vec<Tree>);

    let bytes = [&[1; 99][..], &[0]].concat();
    let decode =
        |limit| Source::new(&bytes).max_stack(limit).decode_exact::<Tree>().map(drop).map_err(|error| error.kind());
    assert_eq!((decode(1000), decode(1 << 20)), (Err(Read::TooDeep), Ok(())));
}

#[test]
fn a_large_array_behind_a_pointer_stays_off_the_stack() {
    #[derive(WireDecode)]
    #[wire(big)]
    struct Block<T>(T);
    #[derive(WireDecode)]
    #[wire(big)]
    struct Counted(#[wire(count = u32)] Box<[u8; 1 << 22]>);

    let zeros = vec![0; 1 << 23];
    assert_eq!(outcome::<Block<Box<[u8; 1 << 18]>>>(&zeros), Ok(()));
    assert_eq!(outcome::<Block<Rc<[u32; 1 << 20]>>>(&zeros), Ok(()));
    assert_eq!(outcome::<Block<Arc<[(u8, u64); 1 << 17]>>>(&zeros), Ok(()));
    assert_eq!(outcome::<Counted>(&[&[0, 0x40, 0, 0], &zeros[..]].concat()), Ok(()));
    assert_eq!(outcome::<Block<Box<[u8; 1 << 22]>>>(&zeros[..100]), Err(Read::Incomplete));
}

#[test]
fn a_boxed_array_has_the_errors_of_any_other() {
    #[derive(WireDecode, Debug)]
    struct Counted<T>(#[wire(count = u8)] T);
    #[derive(WireDecode, Debug)]
    struct Ended<T>(#[wire(until = b"\x02")] T);

    type Flags = [bool; 300];
    let inputs = [vec![1; 100], vec![1; 400], [vec![1; 9], vec![2]].concat(), [vec![1; 300], vec![2]].concat()];
    for bytes in inputs.iter().map(Vec::as_slice) {
        assert_eq!(Box::<Flags>::decode(bytes).err(), Flags::decode(bytes).err());
        assert_eq!(Counted::<Box<Flags>>::decode(bytes).err(), Counted::<Flags>::decode(bytes).err());
        assert_eq!(Ended::<Box<Flags>>::decode(bytes).err(), Ended::<Flags>::decode(bytes).err());
    }
}

#[test]
fn a_type_that_does_not_recurse_has_no_limit() {
    #[derive(WireDecode)]
    struct Page([u8; 4096], #[wire(count = u8, each(count = u8, each(cstr)))] Vec<Vec<String>>);
    #[derive(WireDecode)]
    struct File(#[wire(count = u8)] Vec<Page>);

    let bytes = [&[1; 4099][..], &[0]].concat();
    assert_eq!(Source::new(&bytes).max_stack(0).decode_exact::<File>().map(drop), Ok(()));
}

#[test]
fn types_that_contain_each_other_are_too_deep_as_well() {
    #[derive(WireDecode)]
    struct Folder(#[wire(count = u8)] Vec<Entry>);
    #[derive(WireDecode)]
    #[wire(tag_type = u8)]
    enum Entry {
        Page([u8; 16384]),
        Folder(Box<Folder>),
    }
    assert_eq!(outcome::<Folder>(&[1; 128]), Err(Read::TooDeep));
}
