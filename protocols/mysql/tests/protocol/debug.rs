//! What `Debug` puts in a log.

use protoenc::WireDecode;
use protoenc_mysql::*;

use crate::conversation::lines;
use crate::support::{captures, hex};

#[test]
fn nothing_that_a_client_authenticates_with_is_printed() {
    let options = format!("01820800 00000001 2d {}", "00".repeat(23));
    let text = format!(
        "S 0 $GREETING \n C 1 - {options} 'me' 00 07'hunter2' 'p' 00
         S 2 - fe 'mysql_clear_password' 00 \n C 3 - 'hunter2' \n S 4 - 01 04 \n C 5 - 'hunter2' \n S 6 $OK
         C 0 - 11 'me' 00 07'hunter2' 00"
    );
    let (mut conversation, mut log) = (Conversation::new(), String::new());
    for line in lines(&text) {
        conversation.feed(line.direction, &line.bytes);
        log += &format!("{conversation:?}");
        log += &format!("{:?}", conversation.next_message(line.direction).unwrap().unwrap());
    }
    assert!(!log.contains("hunter") && !log.contains("104, 117"), "{log}");
    assert_eq!((log.matches("<redacted>").count(), log.matches(r#"user: "me""#).count()), (4, 2));
}

#[test]
fn text_is_escaped_and_types_have_names() {
    let (text, binary) = (hex("03'a' 0a ff fb"), hex("00 00 01'b'"));
    let types = [ColumnType::VAR_STRING.into()];
    let cases: [(&dyn std::fmt::Debug, &str); 7] = [
        (&Command::query("SET \"é\""), r#"Query { attributes: [], query: "SET \"é\"" }"#),
        (&Command::Ping, "Ping"),
        (&ErrPacket::new(1064, b"42000", "no"), r#"ErrPacket { code: 1064, sqlstate: Some("42000"), message: "no" }"#),
        (&TextRow::<TextValues>::decode_exact(&text).unwrap(), r#"TextRow { values: [Some("a\n\xff"), None] }"#),
        (&BinaryRow::decode_exact(&types, &binary).unwrap().values, r#"[Bytes("b")]"#),
        (&LazyRow::new(1, b"\x01c"), r#"LazyRow { columns: 1, payload: "\x01c" }"#),
        (&[ColumnType(12), ColumnType(99)], "[DATETIME, ColumnType(99)]"),
    ];
    for (value, expected) in cases {
        assert_eq!(format!("{value:?}"), expected);
    }
}

#[test]
fn no_captured_message_prints_a_list_of_bytes() {
    for (file, lines) in captures() {
        let mut conversation = Conversation::new();
        for line in lines {
            let printed = format!("{:?}", conversation.decode(line.direction, &line.bytes).unwrap().unwrap().0);
            let starts_list = |(at, _)| printed[at + 1..].starts_with(|next: char| next.is_ascii_digit());
            let is_quoted =
                |at: usize| printed[..at].replace("\\\\", "").replace("\\\"", "").matches('"').count() % 2 == 1;
            let list = printed.match_indices('[').find(|&found| starts_list(found) && !is_quoted(found.0));
            assert!(list.is_none(), "{file}: {printed}");
        }
    }
}
