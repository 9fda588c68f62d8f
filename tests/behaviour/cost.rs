//! How often a value is visited, counted by its codec.

use std::cell::Cell;

use protoenc::{DecodeError, EncodeError, FieldDecode, FieldEncode, List, Reader, Writer};

use crate::support::*;
use crate::varints::SMALL;

thread_local! {
    /// The calls that sized, wrote and read.
    static VISITS: Cell<[usize; 3]> = const { Cell::new([0; 3]) };
}

fn visit(kind: usize) {
    let mut visits = VISITS.get();
    visits[kind] += 1;
    VISITS.set(visits);
}

fn visits<T>(work: impl FnOnce() -> T) -> [usize; 3] {
    VISITS.take();
    work();
    VISITS.take()
}

struct Counting;

impl FieldEncode<u8> for Counting {
    fn encoded_len(_: &u8, (): ()) -> Result<usize, EncodeError> {
        visit(0);
        Ok(1)
    }

    fn encode(byte: &u8, (): (), writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        visit(1);
        writer.put_u8(*byte)
    }
}

impl FieldDecode<'_, u8> for Counting {
    fn decode((): (), reader: &mut Reader<'_>) -> Result<u8, DecodeError> {
        visit(2);
        reader.take_u8()
    }
}

layouts! {
    struct Leaf(#[wire(with = Counting)] u8);

    #[wire(big, tag_type = u8)]
    enum Nest {
        End(Leaf),
        Fixed(#[wire(len = u16)] Box<Nest>),
        #[wire(len = u16)]
        Whole(Box<Nest>),
        Varint(#[wire(len = leb128)] Box<Nest>),
        Apart(#[wire(len_of = _1, repr = lenenc)] Computed, Box<Nest>),
    }

    #[wire(big, len = u32)]
    struct Many<L>(#[wire(count = u32)] L);
}

fn nest(levels: usize, wrap: fn(Box<Nest>) -> Nest) -> Nest {
    (0..levels).fold(Nest::End(Leaf(7)), |inner, _| wrap(inner.into()))
}

#[test]
fn fixed_prefixes_need_no_second_size_pass() {
    for wrap in [Nest::Fixed, Nest::Whole] {
        assert_eq!(visits(|| nest(20, wrap).encode_to_vec().unwrap()), [1, 1, 0]);
    }
}

#[test]
fn nor_do_varint_prefixes_unless_the_build_is_small() {
    for wrap in [Nest::Varint, |inner| Nest::Apart(Computed, inner)] {
        for levels in [1, 20, 120] {
            let sized = if SMALL { levels + 1 } else { 1 };
            assert_eq!(visits(|| nest(levels, wrap).encode_to_vec().unwrap()), [sized, 1, 0]);
        }
    }
}

#[test]
fn a_failed_decode_reads_at_most_twice_however_deep_it_is() {
    let mut bytes = nest(20, Nest::Varint).encode_to_vec().unwrap();
    assert_eq!(visits(|| Nest::decode_exact(&bytes).unwrap()), [0, 0, 1]);
    bytes.push(0);
    // A build for size has no fast pass, and reads once.
    assert!(matches!(visits(|| Nest::decode_exact(&bytes).unwrap_err()), [0, 0, 1 | 2]));
}

#[test]
fn work_grows_with_the_number_of_elements_and_no_faster() {
    for count in [100, 1000, 10_000] {
        let (many, mut bytes) = (Many(vec![Leaf(7); count]), Vec::new());
        assert_eq!(visits(|| many.encode(&mut bytes).unwrap()), [count, count, 0]);
        assert_eq!(visits(|| Many::<Vec<Leaf>>::decode_exact(&bytes).unwrap()), [0, 0, count]);
        assert_eq!(visits(|| Many::<List<Leaf>>::decode_exact(&bytes).unwrap().0.iter().count()), [0, 0, 2 * count]);
    }
}

#[test]
fn a_forwarded_list_is_not_visited() {
    let many = Many::<List<Leaf>>::decode_exact(&[0, 0, 0, 7, 0, 0, 0, 3, 1, 2, 3]).unwrap();
    assert_eq!(visits(|| writes(many, &[0, 0, 0, 7, 0, 0, 0, 3, 1, 2, 3])), [0; 3]);
}

#[test]
fn a_frame_that_arrives_a_byte_at_a_time_is_read_once() {
    let bytes = Many(vec![Leaf(7); 1000]).encode_to_vec().unwrap();
    let attempts = || (0..=bytes.len()).filter(|len| Many::<Vec<Leaf>>::decode(&bytes[..*len]).is_ok()).count();
    assert_eq!(visits(|| assert_eq!(attempts(), 1)), [0, 0, 1000]);
}

#[test]
fn a_count_buys_no_more_visits_than_there_are_bytes() {
    let [_, _, reads] = visits(|| Many::<List<Leaf>>::decode(&[0, 0, 0, 6, 0x7f, 0xff, 0xff, 0xff, 1, 2]).unwrap_err());
    assert!(matches!(reads, 3 | 6), "{reads} reads, in one pass or two");
}
