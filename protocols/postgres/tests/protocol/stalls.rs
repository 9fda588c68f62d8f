//! No bytes wait for a side that will never speak.

use protoenc_postgres::Direction::{Client, Server};
use protoenc_postgres::*;

use crate::support::{SSL_REQUEST, STARTUP, capture, exchange, frame};

const AUTHENTICATION_OK: &[u8] = b"R\0\0\0\x08\0\0\0\0";

#[test]
fn direct_tls_is_an_error_on_both_sides_in_either_order() {
    // A ServerHello, and an alert that refuses the handshake.
    for answer in [b"\x16\x03\x03", b"\x15\x03\x01"] {
        for first in [Client, Server] {
            let mut conversation = Conversation::new();
            conversation.feed(Client, b"\x16\x03\x01");
            conversation.feed(Server, answer);
            for side in [first, first.opposite()].repeat(2) {
                assert!(matches!(conversation.next_message(side), Err(Error::Encrypted)), "{side}");
            }
            assert!(!conversation.awaits_peer(Client) && !conversation.awaits_peer(Server));
        }
    }
}

#[test]
fn after_direct_tls_only_a_plain_opening_is_read() {
    let mut conversation = Conversation::new();
    for (side, bytes) in [(Client, &b"\x16\x03\x01"[..]), (Client, b"\x17\x03\x03\0\x10"), (Server, b"E\0\0\0\x05\0")] {
        assert!(matches!(conversation.decode(side, bytes), Err(Error::Encrypted)));
    }
    for (side, bytes) in [(Client, STARTUP), (Server, AUTHENTICATION_OK)] {
        assert_eq!(exchange(&mut conversation, side, bytes).unwrap()[0].bytes, bytes);
    }
}

#[test]
fn the_answer_to_an_opening_that_cannot_be_read_is_an_error_unless_it_refuses_it() {
    let old = &capture("v2-pg11-wide.txt")[0].bytes;
    for (opening, error) in [
        (&old[..], "unsupported protocol version 2.0"),
        (b"GET / HTTP/1.1\r\n", "unexpected message type `R` from the server"),
    ] {
        let mut conversation = Conversation::new();
        exchange(&mut conversation, Client, opening).unwrap_err();
        assert!(!conversation.awaits_peer(Server));
        assert_eq!(exchange(&mut conversation.clone(), Server, b"R\0\0\0\0").unwrap_err().to_string(), error);
        assert_eq!(exchange(&mut conversation, Server, b"EFATAL: no\n\0").unwrap()[0].name, "ErrorResponse");
    }
}

#[test]
fn what_a_client_sent_early_is_an_error_once_the_server_has_given_up() {
    for sent in [[SSL_REQUEST, STARTUP].concat(), [STARTUP, &frame(b'p', b"pw\0")].concat()] {
        for answer in [&frame(b'E', b"Mtoo many\0\0")[..], b"Ecould not fork\n\0", b"?"] {
            let mut conversation = Conversation::new();
            assert_eq!(exchange(&mut conversation, Client, &sent).unwrap().len(), 1);
            assert!(conversation.awaits_peer(Client));
            assert_eq!(exchange(&mut conversation, Server, answer).is_err(), answer == b"?");
            assert!(!conversation.awaits_peer(Client));
            assert!(matches!(conversation.next_message(Client), Err(Error::Unexpected { direction: Client, .. })));
        }
    }
}

#[test]
fn a_caller_that_decrypts_may_go_on_after_encryption_is_accepted() {
    let mut conversation = Conversation::new().with_plain_bytes();
    for (side, bytes) in [(Client, SSL_REQUEST), (Server, b"S")] {
        exchange(&mut conversation, side, bytes).unwrap();
    }
    assert!(matches!(exchange(&mut conversation.clone(), Client, b"\x16\x03\x01"), Err(Error::Encrypted)));
    for (side, bytes) in [(Client, STARTUP), (Server, AUTHENTICATION_OK)] {
        assert_eq!(exchange(&mut conversation, side, bytes).unwrap()[0].bytes, bytes);
    }
}
