//! What `Debug` makes of bytes.

use std::io::{self, Read};

use protoenc::__plumbing::Escaped;
use protoenc::io::{MessageReader, MessageWriter};

#[test]
fn bytes_are_shown_as_text_that_cannot_break_a_log_line() {
    let shown = |bytes| format!("{:?}", Escaped(bytes));
    assert_eq!(shown("select 'é', \"a\\b\"".as_bytes()), r#""select 'é', \"a\\b\"""#);
    assert_eq!(shown(b"\0\x01\r\n\x1b\x7f\xff\xc3"), r#""\0\x01\r\n\x1b\x7f\xff\xc3""#);
    assert_eq!(shown("\u{85}\u{2028}\u{202e}".as_bytes()), r#""\u{85}\u{2028}\u{202e}""#);
}

#[test]
fn a_reader_and_a_writer_show_only_how_many_bytes_they_hold() {
    let mut writer = MessageWriter::new(io::sink());
    writer.queue(b"secret").unwrap();
    assert_eq!(format!("{writer:?}"), "MessageWriter { inner: Sink, queued: 6 }");

    let mut reader = MessageReader::new(io::repeat(77).take(7));
    assert_eq!(reader.read::<u8>().unwrap(), Some(77));
    let shown = format!("{reader:?}");
    assert!(shown.contains("buffered: 6") && !shown.contains("77, 77"), "{shown}");
}
