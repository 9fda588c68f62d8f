//! Varints of every width, and the payloads that move to make room for them.

use std::cell::{Cell, RefCell};

use protoenc::{DecodeError, EncodeError, FieldEncode, IntCodec, Reader, Writer};

use crate::support::*;

/// Whether this is a build for size, which measures where others move.
pub const SMALL: bool = protoenc::__private::SMALL;

/// As DWARF's specification gives it.
pub fn leb128(mut value: u128) -> Vec<u8> {
    let mut bytes = Vec::new();
    loop {
        let low = (value % 128) as u8;
        value /= 128;
        bytes.push(if value == 0 { low } else { low + 128 });
        if value == 0 {
            return bytes;
        }
    }
}

pub fn framed(payload: &[u8]) -> Vec<u8> {
    [&leb128(payload.len() as u128), payload].concat()
}

/// Every output gives `bytes`, and a slice of any size keeps what follows them.
#[track_caller]
pub fn everywhere(value: &impl WireEncode<Context = ()>, bytes: &[u8]) {
    writes_with((), value, bytes);
    assert_eq!(value.encode_to_vec().as_deref(), Ok(bytes));
    for spare in [0, 1, 7, 40] {
        let mut slice = vec![0xaa; bytes.len() + spare];
        assert_eq!(value.encode_to_slice(&mut slice), Ok(bytes.len()));
        assert_eq!(slice, [bytes, &vec![0xaa; spare]].concat());
    }
    assert_eq!(value.encode_to_slice(&mut vec![0; bytes.len() - 1]).unwrap_err().kind(), Write::BufferTooSmall);
}

layouts! {
    struct Unsigned(#[wire(repr = leb128)] u128);
    struct Long(#[wire(repr = leb128)] u64);
    struct Short(#[wire(repr = leb128)] u32);
    struct Signed(#[wire(repr = zigzag)] i64);
}

#[test]
fn every_width_is_written_and_read() {
    let patterns = [u128::MAX, 1 << 127, 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835];
    for value in (0..128).flat_map(|shift| patterns.map(|pattern| pattern >> shift)) {
        let bytes = leb128(value);
        everywhere(&Unsigned(value), &bytes);
        for after in [&[][..], &[0; 9], &[0xff; 9]] {
            let input = [&bytes, after].concat();
            assert_eq!(Unsigned::decode(&input), Ok((Unsigned(value), after)));
            assert_eq!(Long::decode(&input).ok(), value.try_into().ok().map(|value| (Long(value), after)));
            assert_eq!(Short::decode(&input).ok(), value.try_into().ok().map(|value| (Short(value), after)));
        }
        if let Ok(value) = u64::try_from(value) {
            everywhere(&Long(value), &bytes);
            let half = (value / 2) as i64;
            both(Signed(if value % 2 == 0 { half } else { -half - 1 }), &bytes);
        }
    }
}

#[test]
fn a_prefix_of_any_width_gets_its_room() {
    /// Only the text is seen before the payload is written.
    #[derive(WireEncode)]
    struct Payload(#[wire(len = u32, big)] Vec<u8>, #[wire(each(repr = leb128), rest)] Vec<u8>);
    #[derive(WireEncode)]
    struct Leb<'a>(#[wire(len = leb128)] (u8, Payload), &'a [u8; 1]);
    #[derive(WireEncode)]
    struct Lenenc(#[wire(len = lenenc)] (u8, Payload));
    #[derive(WireEncode)]
    #[wire(len = leb128, includes_self)]
    struct Inclusive(u8, Payload);

    let edges = (120..=129).chain(249..=252).chain(16_380..=16_385).chain([65_535, 65_536]);
    // The items make the prefix wider than the text alone would: by one step, and in the last case by two.
    for (len, items) in edges.flat_map(|len| [(len, 0), (len, 1), (len, 300.min(len - 5))]).chain([(16_384, 16_379)]) {
        let text = len - 5 - items;
        let payload = || Payload(vec![b't'; text], (0..items).map(|item| item as u8 % 128).collect());
        let bytes = [&[9][..], &(text as u32).to_be_bytes(), &payload().0, &payload().1].concat();
        everywhere(&Leb((9, payload()), b"!"), &[framed(&bytes), b"!".into()].concat());
        let [a, b, c, _] = (len as u32).to_le_bytes();
        let head: &[u8] = match len {
            ..251 => &[a],
            251..0x1_0000 => &[0xfc, a, b],
            _ => &[0xfd, a, b, c],
        };
        everywhere(&Lenenc((9, payload())), &[head, &bytes].concat());
        let head = (1..).find_map(|width| Some(leb128((len + width) as u128)).filter(|head| head.len() == width));
        everywhere(&Inclusive(9, payload()), &[head.unwrap(), bytes].concat());
    }
}

#[derive(WireEncode)]
#[wire(tag_type = u8)]
enum Tree<T> {
    Leaf(T),
    Branch(#[wire(len = leb128)] Vec<Tree<T>>),
    Bytes(#[wire(rest)] Vec<u8>),
}

fn nest<T>(levels: usize, tree: Tree<T>) -> Tree<T> {
    (0..levels).fold(tree, |inner, _| Tree::Branch(vec![inner]))
}

/// The bytes of a tree, and where each leaf's own are. Those are `leaf`.
fn model<T>(tree: &Tree<T>, leaf: &[u8]) -> (Vec<u8>, Vec<usize>) {
    match tree {
        Tree::Leaf(_) => ([&[0], leaf].concat(), vec![1]),
        Tree::Bytes(bytes) => ([&[2], &bytes[..]].concat(), Vec::new()),
        Tree::Branch(children) => {
            let (mut payload, mut places) = (Vec::new(), Vec::new());
            for (bytes, inner) in children.iter().map(|child| model(child, leaf)) {
                places.extend(inner.iter().map(|place| payload.len() + place));
                payload.extend(bytes);
            }
            let bytes = [vec![1], framed(&payload)].concat();
            let head = bytes.len() - payload.len();
            (bytes, places.iter().map(|place| head + place).collect())
        }
    }
}

#[test]
fn payloads_of_any_size_nest_to_any_depth() {
    for (levels, len) in [(200, 0), (100, 16_300), (3, 40_000), (150, 40_000)] {
        let tree = nest::<u8>(levels, Tree::Bytes((0..len).map(|index| (index % 251) as u8).collect()));
        everywhere(&tree, &model(&tree, &[]).0);
    }
}

/// Notes where it is written.
struct Placed<const ONE_PASS: bool, const IS_FIXED: bool>;

type Places = RefCell<Vec<usize>>;

impl<const ONE_PASS: bool, const IS_FIXED: bool> FieldEncode<&Places> for Placed<ONE_PASS, IS_FIXED> {
    const ONE_PASS: bool = ONE_PASS;
    const FIXED_LEN: Option<usize> = if IS_FIXED { Some(70) } else { None };

    fn encoded_len(_: &&Places, (): ()) -> Result<usize, EncodeError> {
        Ok(70)
    }

    fn encode(places: &&Places, (): (), writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        places.borrow_mut().push(writer.position());
        writer.put_zeros(70)
    }
}

struct Through;

impl<T: WireEncode<Context = ()>> FieldEncode<T> for Through {
    fn encoded_len(value: &T, (): ()) -> Result<usize, EncodeError> {
        value.encoded_len()
    }

    fn encode(value: &T, (): (), writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.put(value)
    }
}

#[track_caller]
fn knows_its_places<T: WireEncode<Context = ()>>(places: &Places, is_once: bool, leaf: impl Fn() -> T) {
    #[derive(WireEncode)]
    struct Wrapped<T>(#[wire(with = Through)] T);
    #[derive(WireEncode)]
    struct Measured<T>(T, #[wire(len_of = _0, repr = leb128)] Computed);

    let pair = || Tree::Branch(vec![Tree::Leaf(leaf()), nest(2, Tree::Leaf(leaf()))]);
    // The last two have more wide prefixes than the size pass can note.
    let row = |count| Tree::Branch((0..count).map(|_| pair()).collect());
    for tree in [pair(), nest(100, row(3)), nest(2, row(200)), nest(140, pair())] {
        let (bytes, expected) = model(&tree, &[0; 70]);
        let check = |out: Vec<u8>| {
            let found = places.take();
            assert!(out.starts_with(&bytes) && found.ends_with(&expected), "{found:?}");
            assert!(!is_once || found == expected, "{found:?}");
        };
        let mut warm = Vec::with_capacity(2 * bytes.len());
        tree.encode(&mut warm).unwrap();
        check(warm);
        check(tree.encode_to_vec().unwrap());
        check(Wrapped(&tree).encode_to_vec().unwrap());
        check(Measured(&tree, Computed).encode_to_vec().unwrap());
    }
}

#[test]
fn a_codec_is_told_its_final_position() {
    #[derive(WireEncode)]
    struct Wary<'a>(#[wire(with = Placed<false, false>)] &'a Places);
    #[derive(WireEncode)]
    struct Quick<'a>(#[wire(with = Placed<true, false>)] &'a Places);
    /// The size pass does not visit these elements.
    #[derive(WireEncode)]
    struct Unvisited<'a>(#[wire(each(with = Placed<false, true>))] [&'a Places; 1]);

    let places = &Places::default();
    knows_its_places(places, true, || Wary(places));
    knows_its_places(places, true, || Unvisited([places]));
    knows_its_places(places, false, || Quick(places));
}

#[test]
fn so_is_an_integer_of_the_users() {
    thread_local!(static PLACE: Cell<usize> = const { Cell::new(0) });
    struct Varint<const ONE_PASS: bool>;
    impl<const ONE_PASS: bool> IntCodec for Varint<ONE_PASS> {
        type Value = u32;
        const ONE_PASS: bool = ONE_PASS;

        fn encoded_len(value: u32, (): ()) -> Result<usize, EncodeError> {
            Ok(leb128(value.into()).len())
        }

        fn encode(value: u32, (): (), writer: &mut Writer<'_>) -> Result<(), EncodeError> {
            PLACE.set(writer.position());
            writer.put_bytes(&leb128(value.into()))
        }

        fn decode((): (), _: &mut Reader<'_>) -> Result<u32, DecodeError> {
            Err(DecodeError::custom("it is only written"))
        }
    }
    #[derive(WireEncode)]
    struct Wary(#[wire(len = Varint<false>)] (u8, [u8; 199]));
    #[derive(WireEncode)]
    struct Quick(#[wire(len = Varint<true>)] (u8, [u8; 199]));

    let bytes = model(&nest(1, Tree::Leaf(())), &framed(&[7; 200])).0;
    for room in [0, 300] {
        let (mut wary, mut quick) = (Vec::with_capacity(room), Vec::with_capacity(room));
        nest(1, Tree::Leaf(Wary((7, [7; 199])))).encode(&mut wary).unwrap();
        assert_eq!((&wary, PLACE.take()), (&bytes, 4));
        nest(1, Tree::Leaf(Quick((7, [7; 199])))).encode(&mut quick).unwrap();
        assert_eq!((&quick, PLACE.take()), (&bytes, 4));
    }
}

#[test]
fn elements_without_bytes_are_paid_for_by_all_of_a_prefix() {
    layouts! {
        struct Outer(#[wire(len = leb128)] Inner);
        #[wire(big)]
        struct Inner(#[wire(count = u16)] Vec<()>, #[wire(rest, each(repr = leb128))] Vec<u8>);
    }
    // 1,024 are free, and there are four bytes before them.
    let bytes = |count: u16| framed(&[&count.to_be_bytes()[..], &[1; 200]].concat());
    both(Outer(Inner(vec![(); 1056], vec![1; 200])), &bytes(1056));
    refused(Outer(Inner(vec![(); 1057], vec![1; 200])), Write::TooLong, "Outer.0.0[1056]");
}
