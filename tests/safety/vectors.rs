//! The spare capacity of heapless's, arrayvec's and smallvec's vectors, up to its last byte.

use arrayvec::ArrayVec;
use protoenc::{EncodeErrorKind, Sink, WireDecode, WireEncode};
use smallvec::SmallVec;

#[derive(WireEncode, WireDecode)]
#[wire(big)]
struct Big<L>(#[wire(count = u8)] L);

#[derive(WireDecode)]
#[wire(little)]
struct Little<L>(#[wire(count = u8)] L);

#[test]
fn numbers_of_every_count_are_copied_in_either_order() {
    for count in 0..=70u8 {
        let numbers: Vec<_> = (0..count).map(|index| u32::from_be_bytes([1, 2, 3, index])).collect();
        let big: Vec<_> = [count].into_iter().chain(numbers.iter().flat_map(|number| number.to_be_bytes())).collect();
        let little: Vec<_> =
            [count].into_iter().chain(numbers.iter().flat_map(|number| number.to_le_bytes())).collect();
        assert_eq!(Big::<SmallVec<[u32; 8]>>::decode_exact(&big).unwrap().0[..], numbers);
        assert_eq!(Little::<ArrayVec<u32, 70>>::decode_exact(&little).unwrap().0[..], numbers);
        #[cfg(feature = "heapless")]
        assert_eq!(Big::<heapless::Vec<u32, 70, u8>>::decode_exact(&big).unwrap().0[..], numbers);
    }
}

/// Appends a message of each length to four bytes, in an output that `make` gives and that holds `capacity`.
fn append_each_length<S: Sink + AsRef<[u8]> + ?Sized>(make: impl Fn() -> Box<S>, capacity: usize) {
    for len in 0..=70 {
        let (mut out, payload) = (make(), vec![7; len]);
        assert_eq!(Big("old").encode(&mut *out), Ok(4));
        let (result, fits) = (Big(&payload).encode(&mut *out).map_err(|error| error.kind()), 5 + len <= capacity);
        assert_eq!(result, if fits { Ok(1 + len) } else { Err(EncodeErrorKind::OutOfMemory) });
        let appended = if fits { [&[len as u8], &payload[..]].concat() } else { Vec::new() };
        assert_eq!((*out).as_ref(), [b"\x03old", &appended[..]].concat());
    }
}

#[test]
fn an_output_takes_a_message_whole_or_not_at_all() {
    append_each_length(|| Box::new(ArrayVec::<u8, 60>::new()), 60);
    append_each_length(|| Box::new(SmallVec::<[u8; 16]>::new()), usize::MAX);
    append_each_length(|| Box::new(SmallVec::<[u8; 2]>::with_capacity(40)), usize::MAX);
    #[cfg(feature = "heapless")]
    {
        append_each_length(|| Box::new(heapless::Vec::<u8, 63, u8>::new()), 63);
        append_each_length(|| Box::new(heapless::Vec::<u8, 64>::new()) as Box<heapless::VecView<u8>>, 64);
    }
}
