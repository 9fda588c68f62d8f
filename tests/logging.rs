//! The `defmt` feature, through a logger that keeps its bytes. A log has the index of each format string in its place,
//! so these tests look for the values, in their order.
#![allow(unsafe_code, reason = "defmt's logger is an unsafe trait")]

use std::cell::RefCell;

use protoenc::{Computed, DecodeError, Encoded, Endian, Iter, Lazy, List, WireDecode, WireEncode};

thread_local!(static LOG: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });

#[defmt::global_logger]
struct Keeper;

// SAFETY: each thread has a log of its own, so there is nothing to lock.
unsafe impl defmt::Logger for Keeper {
    fn acquire() {}

    unsafe fn flush() {}

    unsafe fn release() {}

    unsafe fn write(bytes: &[u8]) {
        LOG.with_borrow_mut(|log| log.extend(bytes));
    }
}

defmt::timestamp!("");

#[track_caller]
fn logs(value: impl defmt::Format, values: &[&[u8]]) {
    defmt::println!("{}", value);
    let log = LOG.take();
    values.iter().fold(&log[..], |rest, value| {
        let found = rest.windows(value.len()).position(|window| window == *value);
        &rest[found.unwrap_or_else(|| panic!("{value:?} is not in {log:?}")) + value.len()..]
    });
}

#[derive(WireEncode, WireDecode, Debug, defmt::Format)]
struct Names<'a> {
    #[wire(count_of = names, repr = u8)]
    count: Computed,
    #[wire(each(len = u8, max = 77))]
    names: List<'a, &'a str>,
}

#[test]
fn an_error_has_its_path_its_figures_and_its_offset() {
    let (index, len, limit, offset) =
        (&1u32.to_le_bytes(), &99u64.to_le_bytes(), &77u64.to_le_bytes(), &3u32.to_le_bytes());
    logs(Names::decode(b"\x02\x01a\x63").unwrap_err(), &[b"Names.names", index, len, limit, offset]);
    let error = Names { count: Computed, names: List::new(&["", &"x".repeat(99)]) }.encode_to_vec().unwrap_err();
    logs(error, &[b"Names.names", index, len, limit]);
    logs(DecodeError::custom_owned(format!("no {}", 7)), &[b"no 7"]);
}

#[test]
fn lists_have_their_elements() {
    let names = Names::decode_exact(b"\x02\x03one\x03two").unwrap();
    logs((&names, Endian::Big), &[b"one", b"two"]);
    logs(Iter("one two".split(' ')), &[b"one", b"two"]);
    logs(Encoded::new(&names).unwrap(), &[b"\x02\x03one\x03two"]);
}

#[test]
fn a_lazy_list_ends_with_its_error() {
    #[derive(WireDecode, defmt::Format)]
    struct Words<'a>(#[wire(len = u8, each(len = u8, max = 77))] Lazy<'a, &'a str>);

    logs(Words::decode_exact(b"\x05\x03one\x63").unwrap(), &[b"one", &99u64.to_le_bytes(), &77u64.to_le_bytes()]);
}
