//! The tokio-util codec.

use bytes::BytesMut;
use futures_util::{FutureExt, SinkExt, StreamExt};
use protoenc_mysql::Direction::{Client, Server};
use protoenc_mysql::*;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::codec::{Decoder, Encoder, Framed};

use crate::support::{EncodeTwice, capture, captures, hex, packets};

async fn socket_pair() -> (TcpStream, TcpStream) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let near = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
    let far = listener.accept().await.unwrap().0;
    near.set_nodelay(true).and(far.set_nodelay(true)).unwrap();
    (near, far)
}

fn codec(side: Direction) -> Codec {
    if side == Client { Codec::client() } else { Codec::server() }
}

/// A client's end and a server's, past the login.
pub fn logged_in(limits: Limits) -> [Codec; 2] {
    let mut ends = [Client, Server].map(|side| codec(side).with_limits(limits));
    for line in &capture("mariadb-cli-text.txt")[..3] {
        let frame = ends[line.direction.opposite() as usize].decode(&mut line.bytes[..].into()).unwrap().unwrap();
        ends[line.direction as usize].encode(frame.message().unwrap(), &mut BytesMut::new()).unwrap();
    }
    ends
}

#[tokio::test]
async fn either_end_reads_messages_split_at_every_byte_of_a_socket() {
    for (file, side) in
        [("mariadb-prepared.txt", Client), ("mysql9-prepared.txt", Server), ("mysql9-cli-text.txt", Client)]
    {
        let (near, mut far) = socket_pair().await;
        let (mut framed, mut conversation) = (Framed::new(near, codec(side)), Conversation::new());
        for line in capture(file) {
            let expected = conversation.decode(line.direction, &line.bytes).unwrap().unwrap().0;
            if line.direction == side {
                framed.send(expected).await.unwrap();
                let mut sent = vec![0; line.bytes.len()];
                far.read_exact(&mut sent).await.unwrap();
                assert_eq!(sent, line.bytes);
                continue;
            }
            let (last, start) = line.bytes.split_last().unwrap();
            for (count, &byte) in (1..).zip(start) {
                far.write_u8(byte).await.unwrap();
                while framed.read_buffer().len() < count {
                    framed.get_ref().readable().await.unwrap();
                    assert!(tokio::task::unconstrained(framed.next()).now_or_never().is_none());
                }
            }
            far.write_u8(*last).await.unwrap();
            assert_eq!(framed.next().await.unwrap().unwrap().message().unwrap(), expected);
        }
    }
}

#[test]
fn bare_payloads_get_the_sequence_ids_of_real_peers() {
    for (file, lines) in captures() {
        let mut ends = [Client, Server].map(codec);
        for line in lines {
            let frame = ends[line.direction.opposite() as usize].decode(&mut line.bytes[..].into()).unwrap().unwrap();
            assert_eq!(
                frame.lazy_row().is_some_and(|row| row.iter().all(|value| value.is_ok())),
                line.name == "TextRow"
            );
            let mut wire = BytesMut::new();
            ends[line.direction as usize].encode(frame.message().unwrap().body, &mut wire).unwrap();
            assert!(wire == line.bytes, "{file}: {}", line.name);
        }
    }
}

#[test]
fn a_frame_keeps_its_types_while_later_ones_are_decoded() {
    let (mut ends, mut frames) = ([Client, Server].map(codec), Vec::new());
    let lines = capture("mariadb-prepared.txt");
    for line in &lines {
        let frame = ends[line.direction.opposite() as usize].decode(&mut line.bytes[..].into()).unwrap().unwrap();
        ends[line.direction as usize].encode(frame.message().unwrap(), &mut BytesMut::new()).unwrap();
        frames.push(frame);
    }
    assert!(
        frames
            .iter()
            .map(|frame| frame.message().unwrap().encode_twice().unwrap())
            .eq(lines.into_iter().map(|line| line.bytes))
    );
}

#[test]
fn limits_hold_in_both_directions() {
    let [mut client, mut server] = logged_in(Limits::at_most(1000));
    let mut wire = BytesMut::from(&b"old"[..]);
    assert!(matches!(
        client.encode(Command::query(&"x".repeat(1000)), &mut wire),
        Err(Error::TooLong { len: 1001, .. })
    ));
    assert_eq!(wire, b"old"[..]);
    assert!(matches!(server.decode(&mut hex("e9030000")[..].into()), Err(Error::TooLong { len: 1001, .. })));

    // An answer that nothing asked for waits, but what piles up behind it is limited too.
    let mut early = BytesMut::from(&packets(1, &[0; 7])[..]);
    assert!(client.decode(&mut early).unwrap().is_none() && client.must_speak());
    early.resize(3000, 0);
    assert!(matches!(client.decode(&mut early), Err(Error::TooLong { .. })));
}

#[test]
fn a_message_out_of_turn_is_not_written() {
    let ([_, mut server], mut wire) = (logged_in(Limits::default()), BytesMut::new());
    assert!(matches!(server.encode(OkPacket::default(), &mut wire), Err(Error::Unexpected { .. })));
    assert!(matches!(Codec::client().encode(Command::Ping, &mut wire), Err(Error::Unexpected { .. })));
    assert!(wire.is_empty());

    server.decode(&mut packets(0, &[0x0e])[..].into()).unwrap().unwrap();
    assert!(matches!(server.encode(TextRow::new([1]), &mut wire), Err(Error::Unexpected { .. })));
    server.encode(OkPacket::default(), &mut wire).unwrap();
    assert_eq!(wire, packets(1, &[0; 7]));
}

#[test]
fn a_claim_reserves_nothing_and_a_hang_up_inside_it_is_an_error() {
    let ([_, mut server], mut input) = (logged_in(Limits::default()), BytesMut::from(&hex("ffffff00 03")[..]));
    assert_eq!(allocation_counter::measure(|| assert!(server.decode(&mut input).unwrap().is_none())).count_total, 0);
    assert!(matches!(server.decode_eof(&mut input), Err(Error::Io(_))));
}

#[test]
fn both_buffers_are_given_back_after_a_huge_message() {
    let ([mut client, mut server], sql) = (logged_in(Limits::default()), "x".repeat(17 << 20));
    let (mut output, mut input) = (BytesMut::new(), BytesMut::new());
    let counted = allocation_counter::measure(|| {
        for sql in [&*sql, "do 1"] {
            client.encode(Command::query(sql), &mut output).unwrap();
            input.extend_from_slice(&output);
            bytes::Buf::advance(&mut output, input.len());
            let frame = server.decode(&mut input).unwrap().unwrap();
            assert!(frame.message().unwrap().body == Body::Command(Command::query(sql)));
            drop(frame);
            assert!(server.decode(&mut input).unwrap().is_none());
        }
    });
    assert!(counted.bytes_max > 34 << 20 && counted.bytes_current < 1 << 20, "{counted:?}");
}
