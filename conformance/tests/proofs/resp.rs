//! RESP2, the protocol of Redis, against redis-protocol.

use protoenc::{DecodeErrorKind, EncodeErrorKind, WireDecode, WireEncode};
use redis_protocol::resp2::types::{OwnedFrame, Resp2Frame};
use redis_protocol::resp2::{decode::decode, encode::encode};

use crate::support::{assert_layout, assert_malformed};

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(tag_type = u8)]
enum Value<'a> {
    #[wire(tag = b'+')]
    SimpleString(#[wire(until = b"\r\n")] &'a str),
    #[wire(tag = b'-')]
    Error(#[wire(until = b"\r\n")] &'a str),
    #[wire(tag = b':')]
    Integer(#[wire(repr = ascii(until = b"\r\n"))] i64),
    #[wire(tag = b'$')]
    BulkString(#[wire(null = b"-1\r\n")] Option<Bulk<'a>>),
    #[wire(tag = b'*')]
    Array(#[wire(count = ascii(until = b"\r\n"), null = -1)] Option<Vec<Value<'a>>>),
}

/// A type of its own, since a null string has no second line.
#[derive(WireEncode, WireDecode, Debug, PartialEq)]
struct Bulk<'a>(#[wire(len = ascii(until = b"\r\n"), max = 512 << 20, magic_after = b"\r\n")] &'a [u8]);

fn bulk(bytes: &[u8]) -> Value<'_> {
    Value::BulkString(Some(Bulk(bytes)))
}

fn their_frame(value: &Value<'_>) -> OwnedFrame {
    match value {
        Value::SimpleString(text) => OwnedFrame::SimpleString(text.as_bytes().to_vec()),
        Value::Error(text) => OwnedFrame::Error((*text).into()),
        Value::Integer(number) => OwnedFrame::Integer(*number),
        Value::BulkString(Some(Bulk(bytes))) => OwnedFrame::BulkString(bytes.to_vec()),
        Value::Array(Some(values)) => OwnedFrame::Array(values.iter().map(their_frame).collect()),
        Value::BulkString(None) | Value::Array(None) => OwnedFrame::Null,
    }
}

#[test]
fn every_type_has_the_same_bytes() {
    let nested = Value::Array(Some(vec![Value::Array(Some(vec![Value::Integer(1)])), Value::BulkString(None)]));
    let texts =
        [Value::SimpleString("OK"), Value::Error("ERR unknown command"), bulk(b""), bulk(b"a\r\nb"), bulk(&[0; 1000])];
    let numbers = [0, 9, 10, -1000, i64::MAX, i64::MIN + 1].map(Value::Integer);
    let arrays = [Value::Array(Some(vec![])), Value::Array(Some((0..12).map(|_| bulk(b"GET")).collect())), nested];
    for value in texts.into_iter().chain(numbers).chain(arrays) {
        let theirs = their_frame(&value);
        let mut bytes = vec![0; theirs.encode_len(false) + 1];
        let len = encode(&mut bytes, &theirs, false).unwrap();
        assert_layout((), &value, &bytes[..len]);
    }
}

#[test]
fn a_length_of_minus_one_is_null() {
    for (value, bytes) in [(Value::BulkString(None), b"$-1\r\n"), (Value::Array(None), b"*-1\r\n")] {
        assert_layout((), &value, bytes);
        assert_eq!(decode(bytes).unwrap(), Some((OwnedFrame::Null, 5)));
    }
}

#[test]
fn bad_input_names_its_field() {
    assert_malformed(Value::decode(b":12x\r\n"), DecodeErrorKind::InvalidValue, "Value::Integer");
    assert_malformed(Value::decode(b"*-2\r\n"), DecodeErrorKind::InvalidLength, "Value::Array");
    assert_malformed(Value::decode(b"$1\r\nab\r\n"), DecodeErrorKind::WrongMagic, "Value::BulkString.0");
    assert_malformed(Value::decode(b"$536870913\r\n"), DecodeErrorKind::TooLong, "Value::BulkString.0");
    assert_eq!(Value::decode(&b"*1\r\n".repeat(1000)).unwrap_err().kind(), DecodeErrorKind::TooDeep);
}

#[test]
fn a_simple_string_cannot_smuggle_a_second_reply() {
    assert_eq!(Value::SimpleString("OK\r\n+OK").encode_to_vec().unwrap_err().kind(), EncodeErrorKind::Ambiguous);
}
