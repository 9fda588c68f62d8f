//! Values that are written once under a length, and text that is formatted in place.

use std::cell::Cell;
use std::fmt::{self, Write as _};

use protoenc::{EncodeError, FieldEncode, Formatted, OnePassIter, Writer};

use crate::support::*;
use crate::varints::{SMALL, everywhere, framed, leb128};

/// Counts how often it is formatted.
#[derive(Clone, Copy)]
struct Counted<'a>(&'a Cell<usize>, u32);

impl fmt::Display for Counted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.set(self.0.get() + 1);
        write!(f, "<{}>", self.1)
    }
}

/// The counts that a buffer with room and a slice come to.
fn counts(count: &Cell<usize>, value: &impl WireEncode<Context = ()>, bytes: &[u8]) -> [usize; 2] {
    everywhere(value, bytes);
    count.take();
    let warm = value.encode(&mut with_room(bytes.len())).map(|_| count.take());
    let slice = value.encode_to_slice(&mut vec![0; bytes.len()]).map(|_| count.take());
    [warm.unwrap(), slice.unwrap()]
}

#[test]
fn an_iterator_that_does_not_know_its_count_is_walked_once() {
    #[derive(WireEncode)]
    #[wire(big, len = u16)]
    struct Row<L>(#[wire(count = leb128, each(len = u8))] L);

    let (walked, formatted) = (&Cell::new(0), &Cell::new(0));
    for cells in [1, 5, 127, 128, 300] {
        let odd = (0..2 * cells).filter(|number| (walked.set(walked.get() + 1), number % 2 == 1).1);
        let row = Row(OnePassIter(odd.map(|number| Formatted(Counted(formatted, number)))));
        let texts = (0..cells).flat_map(|index| framed(format!("<{}>", 2 * index + 1).as_bytes()));
        let payload = [leb128(cells.into()), texts.collect()].concat();
        let bytes = [&(payload.len() as u16).to_be_bytes(), &payload[..]].concat();
        // A small build sizes what it writes to a slice, and counts the items in both passes.
        let (cells, passes) = (cells as usize, if SMALL { 2 } else { 1 });
        assert_eq!(counts(formatted, &row, &bytes), [cells, passes * cells]);
        assert_eq!(counts(walked, &row, &bytes), [2 * cells, passes * passes * 2 * cells]);
    }
}

#[test]
fn a_count_that_comes_last_leaves_padding_and_bits_in_their_places() {
    #[derive(WireEncode)]
    struct Before<L>(#[wire(count = u8, each(align = 2))] L);
    #[derive(WireEncode)]
    struct After<L>(#[wire(count = u8, each(align_after = 4))] L);
    #[derive(WireEncode, Clone, Copy)]
    struct Gear(#[wire(flag = u1, repr = u3, align_after = 1)] Option<u8>);
    #[derive(WireEncode)]
    #[wire(bits, big)]
    struct First<L>(#[wire(count = u32)] L);
    #[derive(WireEncode)]
    #[wire(bits, big)]
    struct Later<L>(#[wire(repr = u4)] u8, #[wire(repr = u4)] u8, #[wire(count = u8)] L);

    let numbers = [1u8, 2].into_iter().filter(|_| true);
    everywhere(&Before(OnePassIter(numbers.clone())), &[2, 0, 1, 0, 2]);
    everywhere(&After(OnePassIter(numbers.clone())), &[2, 1, 0, 0, 2, 0, 0, 0]);
    let gears = OnePassIter(numbers.map(|number| Gear(Some(number))));
    everywhere(&First(gears.clone()), &[0, 0, 0, 2, 0x90, 0xa0]);
    everywhere(&Later(0xa, 0xb, gears), &[0xab, 2, 0x90, 0xa0]);
    let exact = OnePassIter([Gear(Some(1)), Gear(None)]);
    everywhere(&Later(0xa, 0xb, exact), &[0xab, 2, 0x90, 0]);
}

#[test]
fn a_value_under_varint_lengths_is_formatted_once() {
    #[derive(WireEncode)]
    #[wire(len = leb128)]
    struct Framed<T>([u8; 125], #[wire(len = leb128)] Formatted<T>);

    let count = &Cell::new(0);
    let bytes = framed(&[&[0; 125][..], b"\x04<42>"].concat());
    let found = counts(count, &Framed([0; 125], Formatted(Counted(count, 42))), &bytes);
    assert!(SMALL || found == [1, 1], "{found:?}");
}

#[test]
fn a_count_that_comes_last_is_checked_like_any_other() {
    #[derive(WireEncode)]
    struct Few<L>(#[wire(count = u8, min = 2)] L);
    #[derive(WireEncode)]
    struct Open(#[wire(rest)] [u8; 1]);
    #[derive(Clone)]
    struct Lies(u8);
    impl Iterator for Lies {
        type Item = u8;

        fn next(&mut self) -> Option<u8> {
            self.0 = self.0.checked_sub(1)?;
            Some(self.0)
        }

        fn size_hint(&self) -> (usize, Option<usize>) {
            (2, Some(2))
        }
    }

    let items = |count: usize| (0..count).filter(|_| true).map(|_| 7u8);
    writes(Few(OnePassIter(items(2))), b"\x02\x07\x07");
    refused(Few(OnePassIter(items(1))), Write::TooShort, "Few.0");
    refused(Few(OnePassIter(items(256))), Write::TooLong, "Few.0");
    refused(Few(OnePassIter(Lies(3))), Write::SizeChanged, "Few.0[2]");
    let open = Few(OnePassIter(items(2).map(|byte| Open([byte]))));
    assert_eq!(open.encode(&mut with_room(99)).unwrap_err().kind(), Write::Ambiguous);
}

#[test]
fn an_iterator_is_cloned_only_to_be_walked() {
    #[derive(WireEncode)]
    struct All<L>(#[wire(rest, each(len = u8))] L);
    struct Cloned<'a>(&'a Cell<usize>);
    impl Clone for Cloned<'_> {
        fn clone(&self) -> Self {
            self.0.set(self.0.get() + 1);
            Self(self.0)
        }
    }
    impl IntoIterator for Cloned<'_> {
        type Item = Formatted<u8>;
        type IntoIter = std::array::IntoIter<Formatted<u8>, 1>;

        fn into_iter(self) -> Self::IntoIter {
            [Formatted(7)].into_iter()
        }
    }

    let clones = Cell::new(0);
    assert_eq!((All(OnePassIter(Cloned(&clones))).encoded_len(), clones.get()), (Ok(2), 1));
}

#[test]
fn formatting_that_fails_names_its_field() {
    struct Fails;
    impl fmt::Display for Fails {
        fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
            Err(fmt::Error)
        }
    }
    #[derive(WireEncode)]
    struct Text<T>(#[wire(len = u8)] Formatted<T>);

    refused(Text(Formatted(Fails)), Write::Invalid, "Text.0");
    refused(Text(Formatted("x".repeat(256))), Write::TooLong, "Text.0");
}

#[test]
fn a_codec_can_format_and_leave_its_size_to_the_writer() {
    /// A number in so many places, backwards.
    struct Backwards;
    impl FieldEncode<usize> for Backwards {
        const ONE_PASS: bool = true;

        fn encoded_len(places: &usize, (): ()) -> Result<usize, EncodeError> {
            Writer::measure(|writer| Self::encode(places, (), writer))
        }

        fn encode(places: &usize, (): (), writer: &mut Writer<'_>) -> Result<(), EncodeError> {
            write!(writer, "{:0places$}", 12).map_err(|_| EncodeError::custom("no room"))?;
            writer.written_mut().reverse();
            writer.put(&[b'.'; 4])
        }
    }
    #[derive(WireEncode)]
    struct Text(#[wire(len = leb128, with = Backwards)] usize);

    for places in [2, 508, 509, 513, 40_000] {
        everywhere(&Text(places), &framed(format!("21{}....", "0".repeat(places - 2)).as_bytes()));
    }
    assert_eq!(Writer::measure(|_| Err(EncodeError::custom("no"))), Err(EncodeError::custom("no")));
}
