//! Errors without `alloc`. Every other test of the core builds with it.

use protoenc::{DecodeError, DecodeErrorKind, EncodeError, EncodeErrorKind, WireDecode, WireEncode};

#[derive(Debug, WireEncode, WireDecode)]
#[wire(big, magic = b"\x7e")]
struct Frame<'a> {
    address: u16,
    body: Body<'a>,
}

#[derive(Debug, WireEncode, WireDecode)]
struct Body<'a> {
    #[wire(len = u8, max = 3)]
    name: &'a [u8],
}

#[test]
fn an_error_is_a_few_words() {
    assert!(size_of::<DecodeError>() <= 48, "{}", size_of::<DecodeError>());
    assert!(size_of::<EncodeError>() <= 40, "{}", size_of::<EncodeError>());
}

#[test]
fn an_error_names_the_innermost_field() {
    let error = Frame::decode_exact(b"\x7e\0\x01\x04abcd").unwrap_err();
    assert_eq!((error.kind(), error.offset()), (DecodeErrorKind::TooLong, 3));
    assert!(error.to_string().starts_with("Body.name: "), "{error}");

    let error = Frame { address: 1, body: Body { name: b"abcd" } }.encode_to_slice(&mut [0; 16]).unwrap_err();
    assert_eq!((error.kind(), error.path().innermost()), (EncodeErrorKind::TooLong, Some("Body.name")));
}
