//! An untagged enum of many magics: its table is built within the compiler's limit on the work for a constant.
//!
//! It has 400, or `PROTOENC_MAGICS`. CI also tries 2,000, which take minutes to compile.

use protoenc::{DecodeErrorKind, WireDecode, WireEncode};

include!(concat!(env!("OUT_DIR"), "/command.rs"));

#[test]
fn each_magic_picks_its_own_variant() {
    for index in 0..COUNT {
        let bytes = format!("COMMAND {};", index * 7 % COUNT).into_bytes();
        let command = Command::decode_exact(&bytes).unwrap();
        assert_eq!((format!("{command:?}"), command.encode_to_vec().unwrap()), (format!("V{index}"), bytes));
    }
}

#[test]
fn other_input_is_unknown_or_incomplete() {
    assert_eq!(Command::decode(b"COMMAND x;").unwrap_err().kind(), DecodeErrorKind::UnknownTag);
    assert_eq!(Command::decode(b"COMMAND 399").unwrap_err().needed(), Some(1));
}
