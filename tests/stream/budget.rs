//! The work of finding a message's end, in the bytes that its attempts have before them.

use std::cell::Cell;
use std::io::{self, Read};

use bytes::BytesMut;
use protoenc::io::MessageReader;
use protoenc::tokio::{FrameCodec, WireCodec};
use protoenc::{DecodeError, DecodeErrorKind, FieldDecode, Reader, WireDecode};
use tokio_util::codec::Decoder;

use crate::messages::cause;

thread_local! {
    static SCANNED: Cell<usize> = const { Cell::new(0) };
}

/// Reads nothing, and counts the bytes that are before it.
struct Probe;

impl<'de, C> FieldDecode<'de, (), C> for Probe {
    fn decode(_: C, reader: &mut Reader<'de>) -> Result<(), DecodeError> {
        SCANNED.set(SCANNED.get() + reader.remaining().len());
        Ok(())
    }
}

#[derive(WireDecode, Debug)]
struct Mail(#[wire(with = Probe)] (), #[wire(until = b"\r\n.\r\n")] Vec<u8>);

#[derive(WireDecode, Debug)]
struct Items(#[wire(with = Probe)] (), #[wire(until = b"\0", each(len = u8))] Vec<Vec<u8>>);

/// The bytes of `count` items of `len` bytes each.
fn items(count: usize, len: u8) -> Vec<u8> {
    [vec![len - 1; count * usize::from(len)], vec![0]].concat()
}

/// Hands over its bytes so many at a time, and then stalls: a reader that waits for more than the message fails.
struct Pieces<'a>(&'a [u8], usize);

impl Read for Pieces<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(self.1);
        if self.0.is_empty() { Err(io::ErrorKind::TimedOut.into()) } else { self.0.read(&mut buffer[..len]) }
    }
}

fn decode_in_pieces(mut codec: impl Decoder<Error = io::Error>, bytes: &[u8], size: usize) -> io::Result<usize> {
    let (mut buffer, mut found) = (BytesMut::new(), 0);
    for piece in bytes.chunks(size) {
        buffer.extend_from_slice(piece);
        while codec.decode(&mut buffer)?.is_some() {
            found += 1;
        }
    }
    Ok(found)
}

#[test]
fn text_up_to_a_long_terminator_is_linear_even_if_it_is_full_of_near_misses() {
    for line in [&b"a line of an ordinary mail, fifty bytes long.   \r\n"[..], b"\n", b"\r\n.\r", b"\r\n..\r\n"] {
        for size in [1, 7, 1460] {
            let text = [&line.repeat(100_000 / line.len()), &b"end"[..]].concat();
            let bytes = [&text[..], b"\r\n.\r\n"].concat();
            let assert_linear = || {
                // The attempts double in size, and one that fails may read the bytes twice.
                let scanned = SCANNED.take();
                assert!((bytes.len()..6 * bytes.len()).contains(&scanned), "{scanned} bytes, {size} at a time");
            };
            assert!(MessageReader::new(Pieces(&bytes, size)).read::<Mail>().unwrap().unwrap().1 == text);
            assert_linear();
            assert_eq!(decode_in_pieces(WireCodec::<Mail>::new(), &bytes, size).unwrap(), 1);
            assert_linear();
            assert_eq!(decode_in_pieces(FrameCodec::<Mail>::new(), &bytes, size).unwrap(), 1);
            assert_linear();
        }
    }
}

#[test]
fn a_terminator_is_seen_at_once_wherever_the_reads_cut_it() {
    for len in 0..24 {
        let text = &b"\r\n.\r\r\n.x\r\n\r\n..\r\n\r\r\r\r\n\n\n\n"[..len];
        let bytes = [text, b"!\r\n.\r\n"].concat();
        for size in 1..=bytes.len() {
            assert_eq!(MessageReader::new(Pieces(&bytes, size)).read::<Mail>().unwrap().unwrap().1, bytes[..=len]);
        }
    }
}

#[test]
fn a_list_without_a_length_is_refused_once_it_has_used_its_budget() {
    const PASSES: usize = 8;
    let bytes = items(4000, 50);
    let assert_refused = |error: io::Error| {
        assert!(cause(&error, DecodeErrorKind::TooLong).starts_with("Items"));
        assert!(error.to_string().contains("max_passes"), "{error}");
        let scanned = SCANNED.take();
        assert!(scanned < 2 * (PASSES + 2) * (64 << 10), "{scanned}");
    };
    let reader = |size| MessageReader::new(Pieces(&bytes, size)).max_passes(PASSES).max_len(1 << 20);
    assert_refused(reader(1460).read::<Items>().unwrap_err());
    assert_refused(reader(1).read_borrowed::<Items>().unwrap_err());
    assert_refused(decode_in_pieces(WireCodec::<Items>::new().max_passes(PASSES).clone(), &bytes, 1460).unwrap_err());
    let mut codec = FrameCodec::<Items>::new().max_passes(PASSES).max_len(1 << 20);
    codec.set_context(());
    assert_refused(decode_in_pieces(codec, &bytes, 1460).unwrap_err());

    assert_eq!(reader(32 << 10).read::<Items>().unwrap().unwrap().1.len(), 4000);
}

#[test]
fn each_message_has_a_budget_of_its_own() {
    let bytes = items(400, 50).repeat(20);
    assert_eq!(decode_in_pieces(WireCodec::<Items>::new().max_passes(8), &bytes, 1460).unwrap(), 20);
}

/// Asks for one more byte until it has found a zero at the end, which is as often as any list can be tried.
struct Insatiable;

impl<'de, C> FieldDecode<'de, (), C> for Insatiable {
    fn decode(_: C, reader: &mut Reader<'de>) -> Result<(), DecodeError> {
        match reader.remaining() {
            all @ [.., 0] => reader.take_bytes(all.len()).map(drop),
            _ => Err(DecodeError::incomplete(1)),
        }
    }
}

#[derive(WireDecode, Debug)]
struct Worst(#[wire(with = Insatiable)] ());

#[test]
fn the_default_budget_takes_what_the_guide_says() {
    for (size, taken, refused) in [(1460, 2_900_000, 3_100_000), (1, 11_000, 12_000)] {
        let decode = |codec: WireCodec<Worst>, count: usize| decode_in_pieces(codec, &items(count / 2, 2), size);
        assert_eq!(decode(WireCodec::new(), taken).unwrap(), 1);
        cause(&decode(WireCodec::new(), refused).unwrap_err(), DecodeErrorKind::TooLong);
        assert_eq!(decode(WireCodec::new().max_passes(usize::MAX), refused).unwrap(), 1);
    }
}
