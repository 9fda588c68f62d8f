//! Users' collections, maps and strings: honest ones, and ones that break their promises.

use std::borrow::Borrow;
use std::cell::Cell;

use protoenc::{CollectionDecode, CollectionEncode, DecodeError, MapEncode, TextDecode, TextEncode};

use super::{Count, CountOf, Len, Rest, Two, Until, every_end};
use crate::support::*;

/// Up to three numbers below 32. It has no element to lend, and says nothing of a number that it has already.
#[derive(Clone, Debug, PartialEq)]
struct BitSet(u32);

impl CollectionEncode for BitSet {
    type Item = u8;

    fn items(&self) -> impl Iterator<Item = impl Borrow<u8>> {
        (0..32u8).filter(|bit| self.0 >> bit & 1 == 1)
    }
}

impl CollectionDecode for BitSet {
    type Item = u8;
    const MAX_ITEMS: usize = 3;

    fn for_items(_: usize) -> Self {
        Self(0)
    }

    fn add_item(&mut self, bit: u8) -> Result<(), DecodeError> {
        self.0 |= match bit {
            ..32 => 1 << bit,
            32 => return Err(DecodeError::incomplete(1)),
            _ => return Err(DecodeError::custom_owned(format!("there is no bit {bit}"))),
        };
        Ok(())
    }
}

protoenc::impl_wire!(collection for BitSet);

/// A map that keeps its order, and any repeated keys.
#[derive(Clone, Debug, PartialEq)]
struct Headers<V>(Vec<(u8, V)>);

impl<V> MapEncode for Headers<V> {
    type Key = u8;
    type Value = V;

    fn entries(&self) -> impl Iterator<Item = (&u8, &V)> {
        self.0.iter().map(|(key, value)| (key, value))
    }
}

impl<V> CollectionDecode for Headers<V> {
    type Item = (u8, V);

    fn for_items(expected: usize) -> Self {
        Self(Vec::with_capacity(expected))
    }

    fn add_item(&mut self, entry: (u8, V)) -> Result<(), DecodeError> {
        self.0.push(entry);
        Ok(())
    }
}

protoenc::impl_wire!([V] map for Headers<V>);

#[derive(Clone, Debug, PartialEq)]
struct Word<'a>(&'a str);

impl TextEncode for Word<'_> {
    fn wire_text(&self) -> &str {
        self.0
    }
}

impl<'de: 'a, 'a> TextDecode<'de> for Word<'a> {
    const MAX_BYTES: usize = 3;

    fn from_wire_text(text: &'de str) -> Result<Self, DecodeError> {
        if text.contains(' ') { Err(DecodeError::custom("a word has no spaces")) } else { Ok(Self(text)) }
    }
}

protoenc::impl_wire!(['a] text for Word<'a>);

#[test]
fn they_take_every_end() {
    every_end!(BitSet(0b1010), b"\x01\x03");
    every_end!(Headers(vec![(7, 1u16), (7, 2)]), b"\x07\0\x01\x07\0\x02");
    every_end!(Word("hi"), b"hi");
    both(Count(Box::new(BitSet(1))), b"\x01\0");
}

#[test]
fn they_take_fill_and_a_last_element() {
    layouts! {
        struct Bits(#[wire(last = |bit| bit.is_power_of_two())] BitSet, #[wire(padded = 2, fill = 0xff)] BitSet);
        struct Spaces<'a>(#[wire(padded = 4, fill = b' ')] Word<'a>);
    }
    both(Bits(BitSet(0b11000), BitSet(1)), b"\x03\x04\0\xff");
    both(Spaces(Word("hi")), b"hi  ");
}

#[test]
fn their_errors_get_a_path_and_an_offset() {
    let error = Count::<BitSet>::decode(b"\x02\x01\x40").unwrap_err();
    assert_eq!(error.to_string(), "Count.0[1]: there is no bit 64, at byte 2");
    malformed::<Count<BitSet>>(b"\x04", Read::TooLong, "Count.0", 0);
    malformed::<Len<Word<'_>>>(b"\x03a b", Read::Invalid, "Len.0", 1);
    malformed::<Len<Word<'_>>>(b"\x04", Read::TooLong, "Len.0", 0);
}

#[test]
fn a_collection_can_neither_drop_an_element_nor_ask_for_more_input() {
    malformed::<Count<BitSet>>(b"\x02\x01\x01", Read::Invalid, "Count.0", 1);
    malformed::<Count<BitSet>>(b"\x01\x20", Read::Truncated, "Count.0[0]", 1);
}

/// Each call takes its answer, 0 to 2, from the next digit of a script in base 3.
struct Fickle<T>(Cell<u32>, [T; 2]);

impl<T> Fickle<T> {
    fn answer(&self) -> usize {
        (self.0.replace(self.0.get() / 3) % 3) as usize
    }
}

impl<T> CollectionEncode for Fickle<T> {
    type Item = T;

    fn items(&self) -> impl Iterator<Item = impl Borrow<T>> {
        self.1[..self.answer()].iter()
    }

    fn item_count(&self) -> usize {
        self.answer()
    }

    fn contiguous_items(&self) -> Option<&[T]> {
        self.1.get(..self.answer().checked_sub(1)? + 1)
    }
}

protoenc::impl_wire!([T] collection for Fickle<T>);

struct FickleText(Fickle<()>);

impl TextEncode for FickleText {
    fn wire_text(&self) -> &str {
        ["a", "bc", "\0\0"][self.0.answer()]
    }
}

protoenc::impl_wire!(text for FickleText);

/// Under every script, `$value` fails and writes nothing, or writes what decodes as a `$plain`.
macro_rules! stays_well_formed {
    ($plain:ty, |$script:ident| $value:expr) => {{
        let mut failures = 0;
        for ($script, room) in (0..3u32.pow(7)).flat_map(|script| [0, 64].map(|room| (Cell::new(script), room))) {
            let mut out = with_room(room);
            if $value.encode(&mut out).is_ok() {
                assert!(<$plain>::decode_exact(&out[OLD.len()..]).is_ok(), "{out:?} as {}", stringify!($plain));
            } else {
                assert_eq!(out, OLD);
                failures += 1;
            }
        }
        assert!((1..2 * 3u32.pow(7)).contains(&failures), "{failures} failures as {}", stringify!($plain));
    }};
}

#[test]
fn a_fickle_collection_cannot_make_a_malformed_message() {
    layouts! {
        #[wire(big)]
        struct Varint<L>(#[wire(len = leb128)] L);
    }
    macro_rules! elements {
        ($($T:ty = $items:expr),*) => {$(
            stays_well_formed!(Len<Vec<$T>>, |script| Len(Fickle(script, $items)));
            stays_well_formed!(Varint<Vec<$T>>, |script| Varint(Fickle(script, $items)));
            stays_well_formed!(Count<Vec<$T>>, |script| Count(Fickle(script, $items)));
            stays_well_formed!(CountOf<Vec<$T>>, |script| CountOf { count: Computed, list: Fickle(script, $items) });
            stays_well_formed!(Two<Vec<$T>>, |script| Two(Fickle(script, $items)));
            stays_well_formed!(Until<Vec<$T>>, |script| Until(Fickle(script, $items)));
        )*};
    }
    elements!(u8 = [1u8, 2], u16 = [1u16, 2], Len<&str> = [Len("a"), Len("")]);
}

#[test]
fn a_fickle_string_cannot_make_a_malformed_message() {
    layouts! {
        struct Short<T>(#[wire(cstr, max = 1)] T);
        struct Padded<T>(#[wire(nul_padded = 1)] T);
    }
    let text = |script| FickleText(Fickle(script, [(); 2]));
    stays_well_formed!(Short<&str>, |script| Short(text(script)));
    stays_well_formed!(Padded<&str>, |script| Padded(text(script)));
    stays_well_formed!(Len<&str>, |script| Len(text(script)));
    stays_well_formed!(CountOf<&str>, |script| CountOf { count: Computed, list: text(script) });
}

#[test]
fn an_endless_collection_is_an_error() {
    struct Endless(usize);

    impl CollectionEncode for Endless {
        type Item = u16;

        fn items(&self) -> impl Iterator<Item = impl Borrow<u16>> {
            std::iter::repeat(1u16)
        }

        fn item_count(&self) -> usize {
            self.0
        }
    }

    protoenc::impl_wire!(collection for Endless);

    refused(Rest(Endless(2)), Write::SizeChanged, "Rest.0");
    // A 32-bit target adds sizes in 64 bits, so there only the whole message is too large.
    refused(Rest(Endless(usize::MAX)), Write::Overflow, if usize::BITS < 64 { "Rest" } else { "Rest.0" });
}
