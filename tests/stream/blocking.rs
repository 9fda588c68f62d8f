//! `MessageReader` and `MessageWriter`.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;

use protoenc::io::{MessageReader, MessageWriter};
use protoenc::{DecodeErrorKind, EncodeError, EncodeErrorKind};

use crate::messages::*;
use crate::sockets::{Cut, Split, cuts, pair, receiving, stalled_after};

fn reader(bytes: &[u8], cut: Cut) -> MessageReader<Split<TcpStream>> {
    MessageReader::new(Split::new(receiving(bytes), cut))
}

/// All that the peer of a writer gets from `write`.
fn written(write: impl FnOnce(&mut MessageWriter<TcpStream>)) -> Vec<u8> {
    let ((ours, mut peer), mut bytes) = (pair(), Vec::new());
    let mut writer = MessageWriter::new(ours);
    write(&mut writer);
    drop(writer.into_inner().unwrap());
    peer.read_to_end(&mut bytes).unwrap();
    bytes
}

#[test]
fn messages_split_at_every_byte() {
    for cut in cuts(BYTES.len()) {
        let (mut owning, mut lending) = (reader(BYTES, cut), reader(BYTES, cut));
        for message in messages().map(Some).into_iter().chain([None]) {
            assert_eq!(owning.read::<Owned>().unwrap(), message, "{cut:?}");
        }
        for message in messages().map(Borrowed).map(Some).into_iter().chain([None]) {
            assert_eq!(lending.read_borrowed::<Borrowed>().unwrap(), message, "{cut:?}");
        }
    }
}

#[test]
fn each_message_has_its_own_context() {
    for cut in cuts(VERSIONED_BYTES.len()) {
        let (mut owning, mut lending) = (reader(VERSIONED_BYTES, cut), reader(VERSIONED_BYTES, cut));
        for (version, message) in versioned::<String>() {
            assert_eq!(owning.read_with(version).unwrap(), Some(message), "{cut:?}");
        }
        for (version, message) in versioned() {
            let read = lending.read_borrowed_with::<BorrowedVersioned, _>(version).unwrap();
            assert_eq!(read, Some(BorrowedVersioned(message)), "{cut:?}");
        }
    }
    let [(old, first), (new, second)] = versioned::<&str>();
    let bytes = written(|writer| writer.queue_with(old, &first).and_then(|()| writer.send_with(new, &second)).unwrap());
    assert_eq!(bytes, VERSIONED_BYTES);
}

#[test]
fn a_message_is_delivered_without_waiting_for_more() {
    for (index, end) in ENDS.into_iter().enumerate() {
        let (socket, _peer) = stalled_after(&BYTES[..end]);
        let mut reader = MessageReader::new(Split::new(socket, Cut::Everywhere));
        for message in messages().into_iter().take(index + 1) {
            assert_eq!(reader.read::<Owned>().unwrap(), Some(message));
        }
    }
}

#[test]
fn a_stream_may_end_only_between_messages() {
    for len in 1..BYTES.len() {
        let (mut owning, mut lending) = (reader(&BYTES[..len], Cut::At(0)), reader(&BYTES[..len], Cut::Everywhere));
        for _ in ENDS.iter().filter(|end| **end <= len) {
            assert!(
                owning.read::<Owned>().unwrap().is_some() && lending.read_borrowed::<Borrowed>().unwrap().is_some()
            );
        }
        for last in
            [owning.read::<Owned>().map(|it| it.is_none()), lending.read_borrowed::<Borrowed>().map(|it| it.is_none())]
        {
            if ENDS.contains(&len) {
                assert!(last.unwrap());
            } else {
                cause(&last.unwrap_err(), DecodeErrorKind::Incomplete);
            }
        }
    }
}

#[test]
fn an_oversized_message_is_refused_while_its_sender_stalls() {
    for (start, field) in oversized() {
        for cut in [Cut::At(0), Cut::Everywhere] {
            let (socket, _peer) = stalled_after(&start);
            let mut reader = MessageReader::new(Split::new(socket, cut)).max_len(MAX_LEN);
            assert_eq!(cause(&reader.read::<Owned>().unwrap_err(), DecodeErrorKind::TooLong), field);
            cause(&reader.read_borrowed::<Borrowed>().unwrap_err(), DecodeErrorKind::TooLong);
        }
    }
}

#[test]
fn the_limit_is_exact_however_the_bytes_arrive() {
    let bytes = [blob(59), blob(60)].concat();
    for cut in cuts(bytes.len()) {
        let mut reader = reader(&bytes, cut).max_len(MAX_LEN);
        assert_eq!(reader.read().unwrap(), Some(Message::Blob("x".repeat(59))));
        cause(&reader.read::<Owned>().unwrap_err(), DecodeErrorKind::TooLong);
    }
}

#[test]
fn the_default_limit_is_16_mib() {
    let header = |len: u32| [b"B", &(len - 5).to_be_bytes()[..]].concat();
    cause(&reader(&header(16 << 20), Cut::At(0)).read::<Owned>().unwrap_err(), DecodeErrorKind::Incomplete);
    cause(&reader(&header((16 << 20) + 1), Cut::At(0)).read::<Owned>().unwrap_err(), DecodeErrorKind::TooLong);
}

#[test]
fn a_malformed_message_is_reported_and_not_consumed() {
    let (socket, _peer) = stalled_after(b"PN\xff\0");
    let mut reader = MessageReader::new(socket);
    assert_eq!(reader.read::<Owned>().unwrap(), Some(Message::Ping));
    assert_eq!(cause(&reader.read::<Owned>().unwrap_err(), DecodeErrorKind::InvalidUtf8), "Message::Name");
    assert_eq!(reader.buffered(), b"N\xff\0");
}

#[test]
fn a_message_of_no_bytes_is_an_error_rather_than_an_endless_supply() {
    cause(&reader(b"P", Cut::At(0)).read::<()>().unwrap_err(), DecodeErrorKind::Invalid);
}

#[test]
fn a_read_goes_on_after_the_socket_would_block() {
    for cut in 1..ENDS[0] {
        let (socket, mut peer) = stalled_after(&BYTES[..cut]);
        socket.set_nonblocking(true).unwrap();
        let mut reader = MessageReader::new(socket);
        while reader.buffered().len() < cut {
            assert_eq!(reader.read::<Owned>().unwrap_err().kind(), ErrorKind::WouldBlock);
        }
        peer.write_all(&BYTES[cut..]).unwrap();
        reader.get_ref().set_nonblocking(false).unwrap();
        assert_eq!(reader.read::<Owned>().unwrap(), Some(Message::Blob("hello".into())));
    }
}

#[test]
fn a_refused_message_leaves_nothing_among_the_queued_ones() {
    let bytes = written(|writer| {
        for message in messages::<&str>() {
            writer.queue(&message).unwrap();
            let error = writer.queue(&Message::Name("a\0b")).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::InvalidInput);
            assert_eq!(error.downcast::<EncodeError>().unwrap().kind(), EncodeErrorKind::Ambiguous);
        }
    });
    assert_eq!(bytes, BYTES);
}

#[test]
fn a_flush_goes_on_after_the_socket_would_block() {
    let ((socket, mut peer), text) = (pair(), "x".repeat(100_000));
    socket.set_nonblocking(true).unwrap();
    let (mut writer, mut sent) = (MessageWriter::new(socket), 0);
    let error = loop {
        sent += 1;
        if let Err(error) = writer.send(&Message::Blob(&text)) {
            break error;
        }
    };
    assert_eq!(error.kind(), ErrorKind::WouldBlock);

    writer.get_ref().set_nonblocking(false).unwrap();
    let flusher = std::thread::spawn(move || writer.flush());
    let mut bytes = Vec::new();
    peer.read_to_end(&mut bytes).unwrap();
    flusher.join().unwrap().unwrap();
    assert!(bytes == blob(100_000).repeat(sent));
}

/// Takes nothing until it is opened.
#[derive(Default)]
struct Gate {
    is_open: bool,
    passed: Vec<u8>,
}

impl Write for Gate {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        if self.is_open { self.passed.write(bytes) } else { Err(ErrorKind::WouldBlock.into()) }
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_failed_send_keeps_every_message_that_can_be_encoded_and_a_failed_queue_keeps_none() {
    let (mut writer, text) = (MessageWriter::new(Gate::default()), "x".repeat(20_000));
    for _ in 0..3 {
        assert_eq!(writer.send(&Message::Blob(&text)).unwrap_err().kind(), ErrorKind::WouldBlock);
    }
    assert!(writer.send(&Message::Name("a\0b")).unwrap_err().downcast::<EncodeError>().is_ok());
    assert_eq!(writer.queue(&Message::Blob(&text)).unwrap_err().kind(), ErrorKind::WouldBlock);
    assert_eq!(writer.queued().len(), 3 * 20_005);

    writer.get_mut().is_open = true;
    writer.flush().unwrap();
    assert!(writer.queued().is_empty() && writer.get_ref().passed == blob(20_000).repeat(3));
}
