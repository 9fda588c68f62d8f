//! What is allocated, counted on the test's own thread.

use allocation_counter::measure;
use bytes::{Bytes, BytesMut};
use protoenc::{Encoded, Iter, List};

use crate::support::*;

layouts! {
    #[wire(big, magic = b"D", len = i32, includes_self)]
    struct Row<V>(#[wire(count = u32, each(len = lenenc, null = b"\xfb"))] V);

    #[wire(big)]
    struct Counted<T>(#[wire(count = u32)] Vec<T>);
}

const CELLS: [Option<&str>; 3] =
    [Some("cell"), None, Some("a cell that is longer than the inline copies, which end at 64 bytes")];

#[test]
fn a_warm_buffer_or_a_slice_needs_no_allocation() {
    let (mut vec, mut shared, mut slice) = (Vec::with_capacity(1000), BytesMut::with_capacity(1000), [0; 100]);
    let encoded = Encoded::new(&Row(CELLS)).unwrap();
    let counted = measure(|| {
        Row(CELLS).encode(&mut vec).unwrap();
        Row(Iter(CELLS.iter().filter(|cell| cell.is_some()))).encode(&mut vec).unwrap();
        Row(List::new(&CELLS)).encode(&mut shared).unwrap();
        encoded.encode(&mut shared).unwrap();
        Row(&CELLS[..]).encode_to_slice(&mut slice).unwrap();
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_new_or_cold_buffer_gets_one_allocation() {
    let row = Row(vec![CELLS[2]; 1000]);
    let len = 9 + 1000 * (1 + CELLS[2].unwrap().len()) as u64;
    let counted = measure(|| drop(row.encode_to_vec().unwrap()));
    assert_eq!((counted.count_total, counted.bytes_total), (1, len));
    assert_eq!(measure(|| assert!(row.encode(&mut Vec::new()).is_ok())).count_total, 1);
    assert_eq!(measure(|| assert!(row.encode(&mut BytesMut::new()).is_ok())).count_total, 1);
    assert_eq!(measure(|| drop(Encoded::new(&row).unwrap())).count_total, 1);
}

#[test]
fn borrowed_decoding_iterating_and_forwarding_allocate_nothing() {
    let (input, mut out) = (Bytes::from(Row(CELLS).encode_to_vec().unwrap()), Vec::with_capacity(100));
    // The first clone of a `Bytes` allocates its count.
    let input = input.clone();
    let counted = measure(|| {
        let row = Row::<List<Option<&str>>>::decode_exact(&input).unwrap();
        assert!(row.0.iter().eq(CELLS));
        row.encode(&mut out).unwrap();
        let (shared, _) = Row::<List<Option<Bytes>>>::decode_shared(&input).unwrap();
        assert_eq!(shared.0.iter().flatten().count(), 2);
        assert!(Row::<List<Option<&str>>>::decode(&input[..20]).is_err());
    });
    assert_eq!((counted.count_total, &out[..]), (0, &input[..]));
}

#[test]
fn a_claim_without_its_bytes_reserves_nothing() {
    layouts! { #[wire(big)] struct Text(#[wire(len = u32)] String); }
    let counted = measure(|| {
        assert!(Row::<Vec<Option<String>>>::decode(b"D\x40\0\0\0").is_err());
        assert!(Row::<Vec<Option<String>>>::decode(b"D\0\0\0\x08\x7f\xff\xff\xff").is_err());
        assert!(Text::decode(b"\x40\0\0\0").is_err());
        assert!(Counted::<u8>::decode(b"\x40\0\0\0").is_err());
        assert!(Counted::<u64>::decode(b"\x40\0\0\0").is_err());
        assert!(Counted::<Text>::decode(b"\x40\0\0\0").is_err());
        assert!(Counted::<Box<u8>>::decode(b"\x40\0\0\0").is_err());
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn elements_without_bytes_cannot_fill_memory() {
    layouts! { struct Hollow(#[wire(skip)] [u64; 8]); }
    let counted = measure(|| {
        assert_eq!(Counted::<Hollow>::decode(b"\x7f\xff\xff\xff").unwrap_err().kind(), Read::TooLong);
        assert_eq!(Counted::<()>::decode(b"\x7f\xff\xff\xff").unwrap_err().kind(), Read::TooLong);
        // Each inner list would be allowed by itself.
        let lists = [0, 0, 3, 0].repeat(769);
        assert_eq!(Counted::<Counted<Hollow>>::decode(&lists).unwrap_err().kind(), Read::TooLong);
    });
    assert!(counted.bytes_max < 1 << 19, "{counted:?}");
}

#[test]
fn nested_counts_cannot_each_claim_the_same_bytes() {
    layouts! { #[wire(big)] struct Tree(#[wire(count = u32)] Vec<Tree>); }
    // Every level claims 200,000 elements, which the bytes after it could hold.
    let input = [0, 3, 0x0d, 0x40].repeat(250_000);
    let counted = measure(|| assert_eq!(Tree::decode(&input).unwrap_err().kind(), Read::TooDeep));
    assert!(counted.bytes_max < 10 * input.len() as u64, "{counted:?}");
}

/// Clippy objects to a user's error of 128 bytes, and that usually holds one of these beside something else.
#[test]
fn errors_are_no_larger_than_104_bytes() {
    assert!(size_of::<protoenc::DecodeError>().max(size_of::<protoenc::EncodeError>()) <= 104);
}
