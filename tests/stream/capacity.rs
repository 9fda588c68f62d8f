//! Giving memory back must not leave a buffer smaller than its owner made it.

use std::collections::VecDeque;
use std::fmt::Debug;
use std::io::{self, Read};
use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::{Buf, Bytes, BytesMut};
use futures_util::StreamExt;
use protoenc::WireEncode;
use protoenc::io::MessageReader;
use protoenc::tokio::{FrameCodec, WireCodec, release_excess};
use protoenc_mysql as mysql;
use protoenc_postgres as postgres;
use tokio::io::{AsyncRead, ReadBuf};
use tokio_util::codec::{Decoder, Encoder, FramedRead};

use crate::messages::{Borrowed, Message, Owned, blob};

const SMALL_MESSAGES: usize = 50_000;

/// Hands over one message and then many small ones, as fast as it is asked to. It counts the reads of the latter.
struct Bursts {
    bursts: VecDeque<Bytes>,
    reads: usize,
}

impl Bursts {
    fn new(first: Vec<u8>, small: &[u8]) -> Self {
        Self { bursts: [first.into(), small.repeat(SMALL_MESSAGES).into()].into(), reads: 0 }
    }

    fn next(&mut self, room: usize) -> Bytes {
        self.bursts.retain(|burst| !burst.is_empty());
        self.reads += usize::from(self.bursts.len() == 1);
        self.bursts.front_mut().map(|burst| burst.split_to(room.min(burst.len()))).unwrap_or_default()
    }
}

impl Read for Bursts {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.next(buffer.len()).as_ref().read(buffer)
    }
}

impl AsyncRead for Bursts {
    fn poll_read(mut self: Pin<&mut Self>, _: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        buffer.put_slice(&self.next(buffer.remaining()));
        Poll::Ready(Ok(()))
    }
}

async fn assert_reads_fill_the_buffer<D: Decoder<Error: Debug>>(codec: impl Fn() -> D, message: fn(u32) -> Vec<u8>) {
    let small = message(40);
    for capacity in [8 << 10, 1 << 20] {
        for first in [40, 300_000, 3 << 20] {
            let mut stream = FramedRead::with_capacity(Bursts::new(message(first), &small), codec(), capacity);
            assert_eq!((&mut stream).map(Result::unwrap).count().await, 1 + SMALL_MESSAGES);
            let (reads, fewest) = (stream.get_ref().reads, (small.len() * SMALL_MESSAGES).div_ceil(capacity));
            assert!(reads.abs_diff(fewest) <= 2, "{reads} reads, not {fewest}, into {capacity} bytes after {first}");
        }
    }
}

#[tokio::test]
async fn the_generic_codecs_read_a_buffer_at_a_time_after_any_message() {
    assert_reads_fill_the_buffer(WireCodec::<Owned>::new, blob).await;
    assert_reads_fill_the_buffer(FrameCodec::<Borrowed>::new, blob).await;
}

#[tokio::test]
async fn the_postgres_codec_reads_a_buffer_at_a_time_after_any_message() {
    let client = || {
        let mut codec = postgres::Codec::client();
        codec.encode(postgres::StartupMessage::new(&[]), &mut BytesMut::new()).unwrap();
        codec.decode(&mut b"R\0\0\0\x08\0\0\0\0"[..].into()).unwrap().unwrap();
        codec
    };
    let copy_data = |len: u32| [b"d", &(len + 4).to_be_bytes()[..], &vec![0; len as usize]].concat();
    assert_reads_fill_the_buffer(client, copy_data).await;
}

#[tokio::test]
async fn the_mysql_codec_reads_a_buffer_at_a_time_after_any_message() {
    let server = || {
        let mut codec = mysql::Codec::server();
        let greeting = mysql::HandshakeV10::new("8", 1, mysql::Capabilities::MYSQL, b"twenty random bytes!\0", "x");
        codec.encode(greeting, &mut BytesMut::new()).unwrap();
        let mut login = BytesMut::from(&[34, 0, 0, 1, 1, 0x82][..]);
        login.resize(38, 0);
        codec.decode(&mut login).unwrap().unwrap();
        codec.encode(mysql::OkPacket::default(), &mut BytesMut::new()).unwrap();
        codec
    };
    // COM_STMT_SEND_LONG_DATA, which gets no answer.
    let long_data = |len: u32| [&len.to_le_bytes()[..], &[0x18], &vec![1; len as usize - 1]].concat();
    assert_reads_fill_the_buffer(server, long_data).await;
}

#[test]
fn a_blocking_reader_reads_a_buffer_at_a_time_after_any_message() {
    let reads = |first: Vec<u8>| {
        let mut reader = MessageReader::new(Bursts::new(first, &blob(40)));
        while reader.read_borrowed::<Borrowed>().unwrap().is_some() {}
        reader.get_ref().reads
    };
    // The small message is all that is left in the buffer when that shrinks.
    assert_eq!(reads([blob(300_000), blob(40)].concat()), reads(blob(40)));
}

/// The size of the whole allocation, once everything in it has been written out.
fn flushed_capacity(output: &mut BytesMut) -> usize {
    output.advance(output.len());
    assert!(output.try_reclaim(output.capacity() + 1));
    output.capacity()
}

#[test]
fn a_write_buffer_returns_to_its_own_capacity() {
    let huge = "x".repeat(3 << 20);
    for capacity in [8 << 10, 1 << 20] {
        let (mut codec, mut output) = (WireCodec::<Owned>::new(), BytesMut::with_capacity(capacity));
        for text in ["small", &huge] {
            codec.encode(Message::Blob(text), &mut output).unwrap();
            output.advance(output.len());
        }
        codec.encode(Message::Blob("small"), &mut output).unwrap();
        assert_eq!(flushed_capacity(&mut output), capacity);

        // The codec sees nothing of these two.
        for text in [&huge, "doubles the buffer"] {
            Message::Blob(text).encode(&mut output).unwrap();
        }
        output.advance(output.len());
        codec.encode(Message::Blob("small"), &mut output).unwrap();
        assert_eq!(flushed_capacity(&mut output), capacity);
    }
}

#[test]
fn release_excess_leaves_room_for_ordinary_reads() {
    let mut buffer = BytesMut::with_capacity(1 << 20);
    buffer.extend_from_slice(b"left");
    release_excess(&mut buffer);
    assert_eq!((&buffer[..], buffer.capacity()), (&b"left"[..], 8 << 10));
}
