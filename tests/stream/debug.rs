//! How the protocol crates show bytes.

use protoenc::__plumbing::Escaped;

#[test]
fn bytes_are_shown_as_text_that_cannot_break_a_log_line() {
    let shown = |bytes| format!("{:?}", Escaped(bytes));
    assert_eq!(shown("select 'é', \"a\\b\"".as_bytes()), r#""select 'é', \"a\\b\"""#);
    assert_eq!(shown(b"\0\x01\r\n\x1b\x7f\xff\xc3"), r#""\0\x01\r\n\x1b\x7f\xff\xc3""#);
    assert_eq!(shown("\u{85}\u{2028}\u{202e}".as_bytes()), r#""\u{85}\u{2028}\u{202e}""#);
}
