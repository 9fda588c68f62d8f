//! Messages that end earlier or later than those of current servers and their clients.

use protoenc::{EncodeErrorKind, WireDecode};
use protoenc_mysql::*;

use crate::layouts::{assert_layout, statement};
use crate::support::{CLASSIC, EncodeTwice, MODERN, captured, hex};

fn greeting() -> Vec<u8> {
    captured("mysql9-cli-text.txt", "HandshakeV10")[0][4..].to_vec()
}

#[test]
fn a_greetings_plugin_may_lack_its_nul_or_have_bytes_after_it() {
    let usual = greeting();
    for bytes in [&usual[..usual.len() - 1], &[&usual[..], b"\0more"].concat()] {
        let greeting = HandshakeV10::decode_exact(bytes).unwrap();
        assert_eq!(greeting.auth_plugin, b"caching_sha2_password");
        assert_eq!(greeting.encode_twice().unwrap(), usual);
    }
}

#[test]
fn a_greeting_may_end_after_its_first_flags_but_not_inside_what_follows() {
    let whole = greeting();
    let flags_end = whole.iter().position(|&byte| byte == 0).unwrap() + 1 + 4 + 9 + 2;
    let short = HandshakeV10::decode_exact(&whole[..flags_end]).unwrap();
    assert_eq!((short.capabilities().bits(), short.scramble().len(), short.auth_plugin), (0xf7ff, 8, &b""[..]));
    assert_eq!(HandshakeV10::decode_exact(&short.encode_twice().unwrap()).unwrap(), short);
    for len in (0..flags_end + 16 + 13).filter(|&len| len != flags_end) {
        assert!(HandshakeV10::decode_exact(&whole[..len]).is_err(), "{len}");
    }

    let whole = HandshakeV10::decode_exact(&whole).unwrap();
    let kind = |greeting: HandshakeV10<'_>| Packet::new(0, greeting).encode_twice().unwrap_err().kind();
    assert_eq!(kind(HandshakeV10 { scramble_end: b"", ..whole }), EncodeErrorKind::Mismatch);
    assert_eq!(kind(HandshakeV10 { auth_plugin: b"a\0b", ..whole }), EncodeErrorKind::Ambiguous);
}

#[test]
fn a_login_ends_with_the_last_agreed_field() {
    let (plugin, attributes) = (Capabilities::PLUGIN_AUTH, Capabilities::CONNECT_ATTRS);
    let head = format!("01821800 00000000 2d {} 'root' 00 00", "00".repeat(23));
    for (offer, sent, read) in [
        // Go's driver 1.8 sends its attributes whether or not they were offered.
        (plugin, "'p' 00 04 01'a' 01'b'", "'p' 00"),
        (Capabilities::empty(), "'p' 00 04 01'a' 01'b'", ""),
        (plugin | attributes, "'p' 00 04 01'a' 01'b' 'xx'", "'p' 00 04 01'a' 01'b'"),
        (plugin | attributes, "'p'", "'p' 00"),
    ] {
        let bytes = hex(&format!("{head} {sent}"));
        let login = HandshakeResponse41::decode_exact_with(CLASSIC | offer, &bytes).unwrap();
        assert_eq!(login.encode_twice_with(CLASSIC | offer).unwrap(), hex(&format!("{head} {read}")));

        if offer.contains(plugin) {
            let bytes = hex(&format!("'root' 00 00 00 2d00 {sent}"));
            let change = ChangeUser::decode_exact_with(CLASSIC | offer, &bytes).unwrap();
            assert_eq!((change.auth_plugin, change.attributes), (login.auth_plugin, login.attributes));
        }
    }
    let cut = hex(&format!("{head} 'p' 00 05 01'a' 01'b'"));
    let error = HandshakeResponse41::decode_exact_with(CLASSIC | plugin | attributes, &cut).unwrap_err();
    assert!(error.to_string().contains("HandshakeResponse41.attributes"), "{error}");
}

#[test]
fn bytes_after_the_last_parameter_are_kept() {
    let seven = [Parameter::new(ColumnType::TINY, &7)];
    let execute = Execute { unread: &[0], ..Execute::new(1, Parameters::new(&seven)) };
    assert_layout(statement(CLASSIC, 1, &[]), execute, &hex("01000000 00 01000000 00 01 0100 07 00"));
}

#[test]
fn a_prepare_ok_may_end_before_its_warnings() {
    let expected = PrepareOk { statement_id: 1, columns: 2, parameters: 3, warnings: 0, metadata_follows: true };
    for capabilities in [CLASSIC, Capabilities::OPTIONAL_RESULTSET_METADATA] {
        let decode = |tail| PrepareOk::decode_exact_with(capabilities, &hex(&format!("00 01000000 0200 0300 {tail}")));
        assert_eq!((decode("00"), decode("00 0000")), (Ok(expected), Ok(expected)));
        assert!(decode("00 01").is_err());
    }
}

#[test]
fn the_info_of_an_ok_may_lack_its_length_as_in_the_manuals() {
    let bytes = hex("00 01 00 0200 0000 'Rows matched: 1'");
    assert_eq!(OkPacket::decode_exact_with(CLASSIC, &bytes).unwrap().info, Some(&b"Rows matched: 1"[..]));
    assert!(OkPacket::decode_exact_with(MODERN, &bytes).is_err());
}
