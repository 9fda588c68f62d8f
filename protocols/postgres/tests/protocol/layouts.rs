//! Messages and values that the captures lack, against bytes written from the manual's "Message Formats".

use protoenc::{List, WireDecode};
use protoenc_postgres::*;

use crate::support::{EncodeTwice, frame};

#[track_caller]
fn assert_backend(message: Backend<'_>, name: &str, tag: u8, body: &[u8]) {
    let bytes = frame(tag, body);
    assert_eq!(message.encode_twice().unwrap(), bytes);
    assert_eq!(Backend::decode_exact(&bytes).unwrap(), message);
    assert_eq!(message.name(), name);
}

#[track_caller]
fn assert_frontend(message: Frontend<'_>, tag: u8, body: &[u8]) {
    let bytes = frame(tag, body);
    assert_eq!(message.encode_twice().unwrap(), bytes);
    assert_eq!(Frontend::decode_exact(&bytes).unwrap(), message);
}

#[test]
fn rare_authentication_requests() {
    use AuthenticationRequest::*;
    let mechanisms = ["SCRAM-SHA-256-PLUS".into(), "OAUTHBEARER".into()];
    for (request, name, body) in [
        (KerberosV5, "AuthenticationKerberosV5", &b"\0\0\0\x02"[..]),
        (Md5Password { salt: [0, 1, 0, 2] }, "AuthenticationMD5Password", b"\0\0\0\x05\0\x01\0\x02"),
        (ScmCredential, "AuthenticationSCMCredential", b"\0\0\0\x06"),
        (Gss, "AuthenticationGSS", b"\0\0\0\x07"),
        (GssContinue { data: b"\0t" }, "AuthenticationGSSContinue", b"\0\0\0\x08\0t"),
        (Sspi, "AuthenticationSSPI", b"\0\0\0\x09"),
        (
            Sasl { mechanisms: List::new(&mechanisms) },
            "AuthenticationSASL",
            b"\0\0\0\x0aSCRAM-SHA-256-PLUS\0OAUTHBEARER\0\0",
        ),
        (SaslContinue { data: b"" }, "AuthenticationSASLContinue", b"\0\0\0\x0b"),
        (Other { code: 4, data: b"ab" }, "Authentication", b"\0\0\0\x04ab"),
    ] {
        assert_backend(Backend::Authentication(Authentication(request)), name, b'R', body);
    }
}

#[test]
fn no_sasl_data_differs_from_empty_data() {
    for (data, body) in [(None, b"M\0\xff\xff\xff\xff"), (Some(&[][..]), b"M\0\0\0\0\0")] {
        let (message, bytes) = (SaslInitialResponse { mechanism: "M".into(), data }, frame(b'p', body));
        assert_eq!(message.encode_twice().unwrap(), bytes);
        assert_eq!(SaslInitialResponse::decode_exact(&bytes).unwrap(), message);
    }
}

#[test]
fn unknown_codes_survive() {
    let status = TransactionStatus::Other(b'?');
    assert_backend(Backend::ReadyForQuery(ReadyForQuery { status }), "ReadyForQuery", b'Z', b"?");
    assert_frontend(Frontend::Close(Close { target: Target::Other(b'X'), name: "n".into() }), b'C', b"Xn\0");

    let fields = [(b'M', "first"), (b'~', ""), (b'S', "LOG"), (b'M', "second")];
    let fields = fields.map(|(code, value)| ErrorField::new(FieldCode(code), value));
    let notice = NoticeResponse::new(&fields);
    assert_backend(Backend::NoticeResponse(notice), "NoticeResponse", b'N', b"Mfirst\0~\0SLOG\0Msecond\0\0");
    assert_eq!(notice.fields.to_string(), "LOG: first");
}

#[test]
fn oids_are_unsigned_and_the_rest_of_a_column_is_signed() {
    let columns = [FieldDescription {
        name: "".into(),
        table_oid: 4_000_000_000,
        column_number: -1,
        type_oid: 4_000_000_001,
        type_size: -2,
        type_modifier: -1,
        format: Format(7),
    }];
    let body = b"\0\x01\0\xee\x6b\x28\x00\xff\xff\xee\x6b\x28\x01\xff\xfe\xff\xff\xff\xff\0\x07";
    assert_backend(Backend::RowDescription(RowDescription::new(List::new(&columns))), "RowDescription", b'T', body);
}

#[test]
fn copy_without_columns_or_data() {
    let formats = CopyFormats { overall: Format::TEXT, columns: List::new(&[]) };
    assert_backend(Backend::CopyOutResponse(CopyOutResponse { formats }), "CopyOutResponse", b'H', b"\0\0\0");
    assert_frontend(Frontend::CopyData(CopyData { data: b"" }), b'd', b"");
}

#[test]
fn row_limits() {
    let execute = |max_rows| Execute { portal: "".into(), max_rows };
    assert_frontend(Frontend::Execute(execute(-1)), b'E', b"\0\xff\xff\xff\xff");
    assert_eq!([-1, 0, 2].map(|rows| execute(rows).row_limit().map(u32::from)), [None, None, Some(2)]);
}

#[test]
fn an_empty_startup_value_does_not_end_the_list() {
    let parameters =
        [("options", ""), ("user", "a"), ("user", "b")].map(|(name, value)| StartupParameter::new(name, value));
    let bytes = b"\0\0\0\x20\0\x03\0\0options\0\0user\0a\0user\0b\0\0";
    assert_eq!(StartupMessage::new(&parameters).encode_twice().unwrap(), bytes);
    let decoded = StartupMessage::decode_exact(bytes).unwrap();
    assert_eq!(
        ["options", "user", "database"].map(|name| decoded.get(name)),
        [Some("".into()), Some("b".into()), None]
    );
}

#[test]
fn cancellation_keys_have_4_to_256_bytes() {
    for (len, valid) in [(3, false), (4, true), (256, true), (257, false)] {
        let secret_key = &vec![9; len][..];
        let key = frame(b'K', &[b"\0\0\0\x01", secret_key].concat());
        let request = &frame(0, &[b"\x04\xd2\x16\x2e\0\0\0\x01", secret_key].concat())[1..];
        assert_eq!(BackendKeyData { process_id: 1, secret_key }.encode_twice().ok(), valid.then(|| key.clone()));
        assert_eq!(CancelRequest { process_id: 1, secret_key }.encode_twice().ok(), valid.then(|| request.to_vec()));
        assert_eq!(BackendKeyData::decode_exact(&key).is_ok(), valid);
        assert_eq!(CancelRequest::decode_exact(request).is_ok(), valid);
    }
}
