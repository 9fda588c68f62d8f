//! Where the server does not check a message's end, neither does a conversation. The conformance tests ask a real one.

use protoenc_postgres::Direction::{Client, Server};
use protoenc_postgres::*;

use crate::support::{SSL_REQUEST, exchange, frame};

#[test]
fn what_the_server_passes_over_is_dropped() {
    let read = |mut conversation: Conversation, bytes: &[u8]| {
        let lines = exchange(&mut conversation, Client, bytes).unwrap();
        lines.into_iter().flat_map(|line| line.bytes).collect::<Vec<_>>()
    };
    for tag in *b"Xc" {
        let sent = [frame(tag, b"spare"), frame(b'S', b"")].concat();
        assert_eq!(
            read(Conversation::established(Limits::default()), &sent),
            [frame(tag, b""), frame(b'S', b"")].concat()
        );
    }
    assert_eq!(read(Conversation::new(), b"\0\0\0\x09\x04\xd2\x16\x2f\0"), SSL_REQUEST);
    assert_eq!(read(Conversation::new(), b"\0\0\0\x09\x04\xd2\x16\x30\0"), b"\0\0\0\x08\x04\xd2\x16\x30");
}

#[test]
fn other_endings_are_malformed() {
    for (direction, bytes) in [
        (Client, frame(b'f', b"why")),
        (Client, frame(b'f', b"why\0not\0")),
        (Client, frame(b'H', b"!")),
        (Server, frame(b'c', b"!")),
    ] {
        let outcome = exchange(&mut Conversation::established(Limits::default()), direction, &bytes);
        assert!(matches!(outcome, Err(Error::Malformed { .. })), "{outcome:?}");
    }
    for ending in [&b"user\0app\0"[..], b"user\0app\0\0\0", b"user\0app\0\0x\0\0", b""] {
        let startup = &frame(0, &[b"\0\x03\0\0", ending].concat())[1..];
        let outcome = exchange(&mut Conversation::new(), Client, startup);
        assert!(matches!(outcome, Err(Error::Malformed { .. })), "{outcome:?}");
    }
}
