use protoenc::WireDecode;
use protoenc_postgres::Direction::{Client, Server};
use protoenc_postgres::*;

use crate::support::{EncodeTwice, Line, SSL_REQUEST, STARTUP, capture, captures, exchange, frame, header};

const GSSENC_REQUEST: &[u8] = b"\0\0\0\x08\x04\xd2\x16\x30";

#[test]
fn captures_in_any_chunking() {
    for (file, lines) in captures() {
        for size in [1, 7, usize::MAX] {
            let mut conversation = Conversation::new();
            let mut seen = Vec::new();
            for line in &lines {
                for chunk in line.bytes.chunks(size) {
                    seen.extend(exchange(&mut conversation, line.direction, chunk).unwrap());
                }
            }
            assert!(seen == lines, "{file} in chunks of {size}");
        }
    }
}

#[test]
fn captures_with_one_side_far_ahead_of_the_other() {
    let sent_by =
        |lines: &[Line], side| lines.iter().filter(|line| line.direction == side).cloned().collect::<Vec<_>>();
    for (file, lines) in captures() {
        for first in [Client, Server] {
            let mut conversation = Conversation::new();
            let mut seen = Vec::new();
            for side in [first, first.opposite()] {
                let stream: Vec<_> = sent_by(&lines, side).into_iter().flat_map(|line| line.bytes).collect();
                seen.extend(exchange(&mut conversation, side, &stream).unwrap());
            }
            for side in [Client, Server].repeat(3) {
                seen.extend(exchange(&mut conversation, side, b"").unwrap());
            }
            for side in [Client, Server] {
                assert!(sent_by(&seen, side) == sent_by(&lines, side), "{file}, {first} first");
                assert_eq!(conversation.buffered(side), 0);
            }
        }
    }
}

#[test]
fn captures_without_buffering() {
    for (_, lines) in captures() {
        let mut conversation = Conversation::new();
        for Line { direction, name, bytes } in lines {
            assert!(conversation.decode(direction, &bytes[..bytes.len() - 1]).unwrap().is_none());
            let input = [&bytes[..], b"next"].concat();
            let (message, rest) = conversation.decode(direction, &input).unwrap().unwrap();
            assert_eq!((message.name(), message.encode_twice().unwrap(), rest), (&*name, bytes, &b"next"[..]));
        }
    }
}

fn names(conversation: &mut Conversation, direction: Direction, bytes: &[u8]) -> Vec<String> {
    exchange(conversation, direction, bytes).unwrap().into_iter().map(|line| line.name).collect()
}

/// A conversation in which the server has sent an Authentication message with this body.
fn asked(request: &[u8]) -> Conversation {
    let mut conversation = Conversation::new();
    exchange(&mut conversation, Client, STARTUP).unwrap();
    exchange(&mut conversation, Server, &frame(b'R', request)).unwrap();
    conversation
}

#[test]
fn the_request_decides_what_p_is() {
    let reply = frame(b'p', b"x\0");
    for (code, name) in
        [(3, "PasswordMessage"), (7, "GSSResponse"), (8, "GSSResponse"), (9, "GSSResponse"), (99, "GSSResponse")]
    {
        assert_eq!(names(&mut asked(&[0, 0, 0, code]), Client, &reply), [name]);
    }

    let mut conversation = asked(b"\0\0\0\x0aSCRAM-SHA-256\0\0");
    assert_eq!(names(&mut conversation, Client, &frame(b'p', b"M\0\xff\xff\xff\xff")), ["SASLInitialResponse"]);
    for _ in 0..2 {
        assert_eq!(names(&mut conversation, Server, &frame(b'R', b"\0\0\0\x0b")), ["AuthenticationSASLContinue"]);
        assert_eq!(names(&mut conversation, Client, &reply), ["SASLResponse"]);
    }
}

#[test]
fn a_password_sent_early_waits_for_its_request() {
    let mut conversation = Conversation::new();
    assert_eq!(names(&mut conversation, Client, &[STARTUP, &frame(b'p', b"pw\0")].concat()), ["StartupMessage"]);
    assert!(conversation.awaits_peer(Client));
    exchange(&mut conversation, Server, &frame(b'R', b"\0\0\0\x03")).unwrap();
    assert!(!conversation.awaits_peer(Client));
    assert_eq!(names(&mut conversation, Client, b""), ["PasswordMessage"]);
}

#[test]
fn both_kinds_of_encryption_can_be_declined_in_turn() {
    let mut conversation = Conversation::new();
    for (request, answer) in [(GSSENC_REQUEST, "GSSENCResponse"), (SSL_REQUEST, "SSLResponse")] {
        exchange(&mut conversation, Client, request).unwrap();
        assert_eq!(names(&mut conversation, Server, b"N"), [answer]);
    }
    assert_eq!(names(&mut conversation, Client, STARTUP), ["StartupMessage"]);
    assert_eq!(names(&mut conversation, Server, &frame(b'N', b"Mhi\0\0")), ["NoticeResponse"]);
}

#[test]
fn nothing_is_read_as_plain_text_once_encryption_is_accepted() {
    for (request, answer) in [(SSL_REQUEST, b"S"), (GSSENC_REQUEST, b"G")] {
        let mut conversation = Conversation::new();
        // Plain text slipped in behind the request must not count as sent under encryption.
        assert_eq!(names(&mut conversation, Client, &[request, STARTUP].concat()).len(), 1);
        assert_eq!(names(&mut conversation, Server, answer).len(), 1);
        assert!(matches!(conversation.next_message(Client), Err(Error::Encrypted)));
        assert!(matches!(exchange(&mut conversation, Server, b"Z\0\0\0\x05I"), Err(Error::Encrypted)));
    }
    assert!(matches!(exchange(&mut Conversation::new(), Client, b"\x16\x03\x01"), Err(Error::Encrypted)));
}

#[test]
fn the_server_may_refuse_at_any_point_and_in_either_framing() {
    for opening in [&b""[..], SSL_REQUEST, STARTUP] {
        for error in [&b"Ecould not fork new process for connection\n\0"[..], &frame(b'E', b"Mtoo many\0\0")] {
            let mut conversation = Conversation::new();
            exchange(&mut conversation, Client, opening).unwrap();
            let seen: Vec<_> =
                error.chunks(1).flat_map(|byte| exchange(&mut conversation, Server, byte).unwrap()).collect();
            assert_eq!(seen, [Line { direction: Server, name: "ErrorResponse".into(), bytes: error.to_vec() }]);
        }
    }
    let endless = [&b"E"[..], &[b'x'; 10_004]].concat();
    assert!(matches!(exchange(&mut Conversation::new(), Server, &endless), Err(Error::TooLong { .. })));
}

#[test]
fn protocol_2_is_refused_by_name() {
    let startup = &capture("v2-pg11-wide.txt")[0].bytes;
    let error = exchange(&mut Conversation::new(), Client, startup).unwrap_err();
    assert_eq!(error.to_string(), "unsupported protocol version 2.0");
}

#[test]
fn a_malformed_message_is_skipped_but_a_framing_error_stays() {
    let mut conversation = asked(&[0; 4]);
    let input = [frame(b'S', b"x"), frame(b'S', b"")].concat();
    assert!(matches!(conversation.decode(Client, &input), Err(Error::Malformed { len: 6, .. })));
    assert!(matches!(exchange(&mut conversation, Client, &input), Err(Error::Malformed { .. })));
    assert_eq!(names(&mut conversation, Client, b""), ["Sync"]);

    for (bytes, error) in [
        (&header(b'Q', 3)[..], "invalid message length 3"),
        (&header(b'Q', u32::MAX), "invalid message length -1"),
        (b"Z", "unexpected message type `Z` from the client"),
        (b"p", "unexpected message type `p` from the client"),
    ] {
        let mut conversation = conversation.clone();
        assert_eq!(exchange(&mut conversation, Client, bytes).unwrap_err().to_string(), error);
        assert_eq!(conversation.next_message(Client).unwrap_err().to_string(), error);
    }
    assert!(matches!(exchange(&mut Conversation::new(), Client, b"\0\0\0\x07"), Err(Error::InvalidLength(7))));
}

#[test]
fn framing_knows_the_same_tags_as_the_message_types() {
    for tag in 0..=255 {
        let frames = |direction| asked(&[0; 4]).decode(direction, &[tag]).is_ok();
        assert_eq!(frames(Client), Frontend::decode(&[tag]).unwrap_err().needed().is_some(), "{tag}");
        assert_eq!(frames(Server), Backend::decode(&[tag]).unwrap_err().needed().is_some(), "{tag}");
    }
}

#[test]
fn default_limits_are_the_servers_and_apply_to_the_header() {
    let check = |mut conversation: Conversation, tag: Option<u8>, limit: u32| {
        let head = |len: u32| tag.into_iter().chain(len.to_be_bytes()).collect::<Vec<_>>();
        assert!(matches!(conversation.decode(Client, &head(limit)), Ok(None)), "{tag:?}");
        let error = conversation.decode(Client, &head(limit + 1)).unwrap_err();
        assert_eq!(error.to_string(), format!("message length {} is over the limit of {limit}", limit + 1));
    };
    check(Conversation::new(), None, 10_004);
    check(asked(b"\0\0\0\x03"), Some(b'p'), 65_535);
    check(asked(b"\0\0\0\x0aSCRAM-SHA-256\0\0"), Some(b'p'), 1024);
    check(asked(b"\0\0\0\x0aOAUTHBEARER\0\0"), Some(b'p'), 65_535);
    for tag in *b"QPBFd" {
        check(asked(&[0; 4]), Some(tag), 0x3fff_fffe);
    }
    for tag in *b"EDCSHXcf" {
        check(asked(&[0; 4]), Some(tag), 10_000);
    }
}

#[test]
fn the_servers_messages_have_a_limit_only_if_one_is_set() {
    assert!(matches!(asked(&[0; 4]).decode(Server, &header(b't', 262_146)), Ok(None)));
    let mut conversation = Conversation::established(Limits::at_most(100));
    assert!(matches!(conversation.decode(Server, &header(b'D', 100)), Ok(None)));
    assert!(matches!(
        conversation.decode(Server, &header(b'D', 101)),
        Err(Error::TooLong { len: 101, limit: 100, .. })
    ));
}
