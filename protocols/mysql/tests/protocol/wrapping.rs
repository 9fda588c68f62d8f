//! TLS and compression. The wrapped bytes are the first that the command-line clients and their servers sent.

use protoenc_mysql::Direction::{Client, Server};
use protoenc_mysql::*;

use crate::conversation::lines;
use crate::support::{CLASSIC, assert_follows, assert_in_order, established, exchange, hex, packets};

const TLS: [(Direction, &str); 2] = [(Client, "16030105f1010005ed0303"), (Server, "1603030058020000540303")];

const COMPRESSED: [(Direction, &str); 5] = [
    (Client, "090000000000000500000003646f2031"),
    (Client, "050000000000000100000009"),
    (Server, "0b0000010000000700000100000002000000"),
    (Server, "3e000001b00000789ca5ccc111403010"),
    (Server, "7c0000018a000028b52ffd208a9d0300"),
];

/// A login in which both sides have `COMPRESS`.
fn compressing_login() -> Vec<crate::support::Line> {
    let mut login = lines("S 0 $GREETING \n C 1 $LOGIN \n S 2 $OK");
    login[0].bytes[20] |= 0x20;
    login[1].bytes[4] |= 0x20;
    login
}

/// The errors of both sides, after one has sent these bytes one at a time.
fn errors(mut conversation: Conversation, side: Direction, bytes: &str) -> [Error; 2] {
    for byte in hex(bytes) {
        assert!(exchange(&mut conversation, side, &[byte]).unwrap_or_default().is_empty());
    }
    [Client, Server].map(|side| conversation.next_message(side).unwrap_err())
}

#[test]
fn tls_records_are_an_error_for_both_sides() {
    let mut conversation = Conversation::new();
    assert_in_order(&mut conversation, &lines("S 0 $GREETING \n C 1 $SSL"));
    for (side, bytes) in TLS {
        for error in errors(conversation.clone(), side, bytes) {
            assert!(matches!(error, Error::Encrypted) && error.to_string().contains("TLS"), "{error}");
        }
    }
}

#[test]
fn compressed_packets_are_an_error_for_both_sides() {
    let mut followed = Conversation::new();
    assert_in_order(&mut followed, &compressing_login());
    for conversation in [followed, established(CLASSIC | Capabilities::ZSTD_COMPRESSION_ALGORITHM)] {
        for (side, bytes) in COMPRESSED {
            for error in errors(conversation.clone(), side, bytes) {
                assert!(matches!(error, Error::Compressed) && error.to_string().contains("compressed"), "{error}");
            }
        }
    }
}

#[test]
fn plain_packets_are_followed() {
    let commands = lines("C 0 COM_PING 0e \n S 1 $OK \n C 0 COM_UNKNOWN 00 0000 \n S 1 $ERR");
    assert_follows(&Conversation::new(), &[compressing_login(), commands].concat());
}

#[test]
fn a_caller_can_say_that_lookalikes_are_plain() {
    let mut login = lines("S 0 $GREETING \n C 1 $SSL \n C 2 $LOGIN \n S 3 $OK");
    let (options, rest) = login[2].bytes[4..].split_at(32);
    login[2].bytes = packets(2, &[options, &vec![b'x'; 0x01_0316 - 32 - rest.len()], rest].concat());
    assert_in_order(&mut Conversation::new().with_plain_bytes(), &login);

    let commands = lines("C 0 COM_INIT_DB 02 'abx^' \n S 1 $OK");
    assert_in_order(&mut Conversation::new().with_plain_bytes(), &[compressing_login(), commands].concat());
}

#[cfg(feature = "tokio")]
#[test]
fn both_ends_of_a_codec_notice() {
    use tokio_util::codec::{Decoder, Encoder};

    let after = |opening: &[crate::support::Line], mut ends: [Codec; 2]| {
        for line in opening {
            let frame = ends[line.direction.opposite() as usize].decode(&mut line.bytes[..].into()).unwrap().unwrap();
            ends[line.direction as usize].encode(frame.message().unwrap(), &mut bytes::BytesMut::new()).unwrap();
        }
        move |side: Direction, bytes| ends[side.opposite() as usize].clone().decode(&mut hex(bytes)[..].into())
    };
    let ends = [Codec::client(), Codec::server()];
    let decode = after(&lines("S 0 $GREETING \n C 1 $SSL"), ends.clone());
    assert!(TLS.iter().all(|&(side, bytes)| matches!(decode(side, bytes), Err(Error::Encrypted))));
    let decode = after(&compressing_login(), ends.clone());
    assert!(COMPRESSED.iter().all(|&(side, bytes)| matches!(decode(side, bytes), Err(Error::Compressed))));
    let decode = after(&compressing_login(), ends.map(Codec::with_plain_bytes));
    assert!(COMPRESSED.iter().all(|&(side, bytes)| decode(side, bytes).is_ok()));
}
