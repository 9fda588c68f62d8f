//! A conversation takes a client's message with an odd ending if a real server does, unless data would be lost.

use std::io::{Read, Write};
use std::net::TcpStream;

use protoenc::{List, WireEncode};
use protoenc_postgres::*;

use crate::programs::{PASSWORD, Postgres};
use crate::wire::{Client, RawMessage, bind, execute, parse, startup};

/// The message with spare bytes, and if it has a body, with its last byte missing or changed.
fn odd_endings(message: impl WireEncode<Context = ()>) -> Vec<Vec<u8>> {
    let bytes = message.encode_to_vec().unwrap();
    let (tag, framed) = bytes.split_at(usize::from(bytes[0] != 0));
    let body = &framed[4..];
    let mut bodies = [&b"\0"[..], b"!", b"\0\0", b"a\0b\0"].map(|spare| [body, spare].concat()).to_vec();
    if let [start @ .., 0] = body {
        bodies.extend([start.to_vec(), [start, b"!"].concat()]);
    }
    bodies.iter().map(|body| [tag, &(body.len() as u32 + 4).to_be_bytes(), body].concat()).collect()
}

#[track_caller]
fn assert_agree(mut conversation: Conversation, bytes: &[u8], replies: &[String]) {
    let is_refused = replies.iter().any(|reply| reply.ends_with("08P01"));
    let ours = conversation.decode(Direction::Client, bytes).map(Option::unwrap);
    let would_lose_data = match bytes[0] {
        0 => bytes.ends_with(b"!") || bytes.ends_with(b"b\0"),
        tag => tag == b'f',
    };
    assert_eq!(ours.is_err(), is_refused || would_lose_data, "{}: {ours:?}, but {replies:?}", bytes.escape_ascii());
}

#[test]
fn odd_endings_are_read_as_the_server_reads_them() {
    let Some(postgres) = Postgres::start() else { return };
    opening(postgres.port);
    in_a_session(postgres.port);
}

fn opening(port: u16) {
    for bytes in odd_endings(startup("trusted")) {
        let mut client = Client::connect(port);
        assert_agree(Conversation::new(), &bytes, &client.send_bytes(&bytes).replies());
    }
    for bytes in [odd_endings(SslRequest), odd_endings(GssEncRequest)].concat() {
        let (mut socket, mut answer) = (TcpStream::connect(("127.0.0.1", port)).unwrap(), [0]);
        socket.write_all(&bytes).and_then(|()| socket.read_exact(&mut answer)).unwrap();
        assert!(b"SGN".contains(&answer[0]));
        assert_agree(Conversation::new(), &bytes, &[]);
    }
    for bytes in odd_endings(PasswordMessage { password: PASSWORD.into() }) {
        let (mut conversation, RawMessage(opening)) = (Conversation::new(), startup("plain"));
        conversation.decode(Direction::Client, &opening).unwrap();
        conversation.decode(Direction::Server, b"R\0\0\0\x08\0\0\0\x03").unwrap();
        assert_agree(conversation, &bytes, &Client::connect(port).send_bytes(&opening).send_bytes(&bytes).replies());
    }
}

fn in_a_session(port: u16) {
    const PG_BACKEND_PID: u32 = 2026;
    let (argument_formats, arguments) = (List::new(&[]), List::new(&[]));
    let call = FunctionCall { function_oid: PG_BACKEND_PID, argument_formats, arguments, result_format: Format::TEXT };
    for message in [
        parse("", "select", &[]),
        bind("p", "", &[], &[]),
        execute("", 0),
        Frontend::Close(Close { target: Target::Portal, name: "".into() }),
        Frontend::CopyDone(CopyDone),
        Frontend::CopyFail(CopyFail { message: "why".into() }),
        Frontend::Describe(Describe { target: Target::Portal, name: "".into() }),
        Frontend::Flush(Flush),
        Frontend::FunctionCall(call),
        Frontend::Query(Query::new("select")),
        Frontend::Sync(SyncMessage),
        Frontend::Terminate(Terminate),
    ] {
        // A changed last byte would only be another count.
        let has_count = matches!(message, Frontend::Parse(_) | Frontend::Bind(_));
        for bytes in odd_endings(message).into_iter().take(if has_count { 5 } else { 6 }) {
            let mut client = Client::session(port);
            if matches!(message, Frontend::CopyDone(_) | Frontend::CopyFail(_)) {
                client.send(Query::new("create temp table t (); copy t from stdin"));
            } else {
                client.send(parse("", "select", &[])).send(bind("", "", &[], &[]));
            }
            let replies = client.send_bytes(&[&bytes[..], b"S\0\0\0\x04"].concat()).replies();
            assert_agree(Conversation::established(Limits::default()), &bytes, &replies);
        }
    }
}
