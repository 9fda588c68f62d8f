//! What `Debug` puts in a log.

use std::fmt::Debug;

use protoenc::{List, WireDecode};
use protoenc_postgres::*;

use crate::support::captures;

#[track_caller]
fn assert_shown(value: impl Debug, expected: &str) {
    assert_eq!(format!("{value:?}"), expected);
}

#[test]
fn secrets_are_redacted() {
    let data = &b"swordfish"[..];
    assert_shown(PasswordMessage { password: data.into() }, "PasswordMessage { password: <redacted> }");
    assert_shown(
        SaslInitialResponse { mechanism: "OAUTHBEARER".into(), data: Some(data) },
        r#"SaslInitialResponse { mechanism: "OAUTHBEARER", data: Some(<redacted>) }"#,
    );
    assert_shown(SaslResponse { data }, "SaslResponse { data: <redacted> }");
    assert_shown(GssResponse { data }, "GssResponse { data: <redacted> }");
    assert_shown(
        CancelRequest { process_id: 7, secret_key: data },
        "CancelRequest { process_id: 7, secret_key: <redacted> }",
    );
    assert_shown(
        BackendKeyData { process_id: 7, secret_key: data },
        "BackendKeyData { process_id: 7, secret_key: <redacted> }",
    );
    assert_shown(AuthenticationRequest::Md5Password { salt: [1; 4] }, "Md5Password { salt: <redacted> }");
    assert_shown(AuthenticationRequest::GssContinue { data }, "GssContinue { data: <redacted> }");
    assert_shown(AuthenticationRequest::SaslContinue { data }, "SaslContinue { data: <redacted> }");
    assert_shown(AuthenticationRequest::SaslFinal { data }, "SaslFinal { data: <redacted> }");
    assert_shown(AuthenticationRequest::Other { code: 99, data }, "Other { code: 99, data: <redacted> }");
}

#[test]
fn cells_are_text_in_any_kind_of_list() {
    let bytes = b"D\0\0\0\x16\0\x03\0\0\0\x04S\"\0\xff\xff\xff\xff\xff\0\0\0\0";
    let values = r#"{ values: [Some("S\"\0\xff"), None, Some("")] }"#;
    let row = DataRow::<Values>::decode_exact(bytes).unwrap();
    assert_shown(row, &format!("DataRow {values}"));
    assert_shown(DataRow::<Vec<Option<Vec<u8>>>>::decode_exact(bytes).unwrap(), &format!("DataRow {values}"));
    assert_shown(LazyRow::decode_exact(bytes).unwrap(), &format!("LazyRow {values}"));
    assert!(format!("{:#?}", Backend::DataRow(row)).contains(r#"Some("S\"\0\xff")"#));

    assert_shown(DataRow::new([Some("Some([65])")]), r#"DataRow { values: [Some("Some([65])")] }"#);
    assert_shown(CopyData { data: b"1\tpen\n" }, r#"CopyData { data: "1\tpen\n" }"#);
    assert_shown(
        FunctionCallResponse { result: Some(b"\0\x01") },
        r#"FunctionCallResponse { result: Some("\0\x01") }"#,
    );
}

#[test]
fn a_lazy_row_shows_its_fault_after_the_values_before_it() {
    let shown = format!("{:?}", LazyRow::decode_exact(b"D\0\0\0\x0b\0\x02\0\0\0\x017").unwrap());
    assert!(shown.starts_with(r#"LazyRow { values: [Some("7"), DecodeError(Truncated"#), "{shown}");
}

#[test]
fn types_and_formats_have_names() {
    assert_shown([Format::TEXT, Format::BINARY, Format(7)], "[TEXT, BINARY, Format(7)]");
    assert_shown([Type::INT4, Type { oid: 23, size: 2 }], "[INT4, Type { oid: 23, size: 2 }]");
    assert_shown(
        Parse { statement: "".into(), query: "select $1, $2".into(), parameter_types: List::new(&[25, 16_384]) },
        r#"Parse { statement: "", query: "select $1, $2", parameter_types: [TEXT, 16384] }"#,
    );
    assert!(format!("{:?}", FieldDescription::new("paid", Type::BOOL)).contains("type_oid: BOOL"));
}

#[test]
fn no_captured_message_is_shown_as_a_list_of_bytes() {
    let mut shown = 0;
    for (file, lines) in captures() {
        let mut conversation = Conversation::new();
        for line in lines {
            let text = format!("{:?}", conversation.decode(line.direction, &line.bytes).unwrap().unwrap().0);
            // Types that have no name are numbers, and quoted text may hold anything.
            let unquoted: String = text.replace(r"\\", "").replace(r#"\""#, "").split('"').step_by(2).collect();
            let lists = unquoted.split('[').skip(1).filter(|_| !text.contains("parameter_types"));
            assert!(!lists.into_iter().any(|list| list.starts_with(char::is_numeric)), "{file}: {text}");
            shown += 1;
        }
    }
    assert!(shown > 1000, "{shown}");
}
