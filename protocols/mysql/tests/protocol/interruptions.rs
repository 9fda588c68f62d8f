//! Commands without an answer, and answers out of turn, as MariaDB 10.11 and MySQL 9.6 send them.

use protoenc_mysql::Direction::{Client, Server};
use protoenc_mysql::*;

use crate::conversation::lines;
use crate::support::{MODERN, assert_follows, assert_in_order, capture, established, exchange, hex, packets};

const PREPARE: &str = "C 0 COM_STMT_PREPARE 16 'do 1'";
const PREPARED: &str = "S 1 COM_STMT_PREPARE_OK 00 01000000 0000 0000 00 0000";
const REFUSAL: &str = "S 1 ERR ff 2b07 '#HY000Malformed communication packet.'";
const TOO_LARGE: &str = "ERR ff 8104 '#08S01Got a packet bigger than max_allowed_packet bytes'";

fn logged_in(file: &str) -> Conversation {
    let (mut conversation, lines) = (Conversation::new(), capture(file));
    assert_in_order(&mut conversation, &lines[..=lines.iter().position(|line| line.name == "OK").unwrap()]);
    conversation
}

#[track_caller]
fn assert_script(mut conversation: Conversation, parts: &[&str]) {
    assert_in_order(&mut conversation, &lines(&parts.join("\n")));
    assert!(!conversation.awaits_answer());
}

#[test]
fn a_command_with_a_spare_byte_is_malformed_but_servers_carry_it_out() {
    let execute = packets(0, &hex("17 01000000 00 01000000"));
    for end in ["C 0 - 19 01000000 00", "C 0 - 1f 00 \n S 1 $OK"] {
        let mut conversation = established(MODERN);
        assert_in_order(&mut conversation, &lines(&[PREPARE, PREPARED, end].join("\n")));
        assert!(!conversation.awaits_answer());
        let body = conversation.decode(Client, &execute).unwrap().unwrap().0.body;
        assert!(matches!(body, Body::Command(Command::StmtExecute(Execute { parameters: None, .. }))), "{end}");
    }
    for exchange in [
        "C 0 - 19 01000000 00",
        "C 0 - 09 00 \n S 1 StatisticsResponse 'Uptime: 1'",
        "C 0 - 1c 01000000 01000000 00 \n S 1 BinaryRow 00 00 07 \n S 2 $END",
        "C 0 - 04 't' \n S 1 $INT fb \n S 2 $END",
        "C 0 - 11 'me' 00 00 00 2d \n S 1 AuthSwitchRequest fe 'p' 00 \n C 2 AuthSwitchResponse \n S 3 $OK",
    ] {
        assert_script(established(MODERN), &[exchange, PREPARE, PREPARED]);
    }
}

#[test]
fn a_command_that_is_too_short_and_has_no_answer_is_refused_only_by_mysql() {
    for short in ["C 0 - 19 01", "C 0 - 18 01000000 00"] {
        for script in [
            &[short, PREPARE, PREPARED][..],
            &[short, PREPARE, "S 1 $ERR"],
            &[short, REFUSAL, PREPARE, PREPARED],
            &["C 0 COM_PING 0e", short, short, PREPARE, "S 1 $OK", REFUSAL, REFUSAL, PREPARED],
        ] {
            assert_script(established(MODERN), script);
        }
        // Here the ERR is for the execution.
        assert_script(logged_in("mariadb-cli-text.txt"), &[short, "C 0 - 17 01", REFUSAL]);
        assert_script(logged_in("mysql9-cli-text.txt"), &[short, "C 0 - 17 01", REFUSAL, REFUSAL]);

        let mut conversation = logged_in("mysql9-cli-text.txt");
        assert_in_order(&mut conversation, &lines(short));
        assert!(conversation.awaits_answer() && conversation.next_sequence(Server) == 1);
    }
}

#[test]
fn quit_may_be_answered() {
    for answer in ["", "S 1 $OK", "S 1 $ERR"] {
        assert_follows(&established(MODERN), &lines(&format!("C 0 COM_QUIT 01 \n {answer}")));
    }
}

#[test]
fn an_err_may_cut_a_long_message_short() {
    let long = packets(0, &vec![3; 0x100_0010]);
    for (sent, sequence) in [(&long[..10], 1), (&long[..0x100_0010], 2)] {
        let refusal = lines(&format!("S {sequence} {TOO_LARGE}"));
        let (mut fed, mut direct) = (established(MODERN), established(MODERN));
        fed.feed(Client, sent);
        assert!(direct.decode(Client, sent).unwrap().is_none());
        for conversation in [&mut fed, &mut direct] {
            assert_eq!(conversation.next_sequence(Server), sequence);
            assert_in_order(conversation, &refusal);
        }
    }

    let mut conversation = Conversation::new();
    assert_in_order(&mut conversation, &lines("S 0 $GREETING"));
    conversation.feed(Client, &hex("ffff0001 01"));
    assert_in_order(&mut conversation, &lines(&format!("S 2 {TOO_LARGE}")));

    let long_data = "C 0 COM_STMT_SEND_LONG_DATA 18 01000000 0000 'x'";
    assert_script(established(MODERN), &[long_data, &format!("S 1 {TOO_LARGE}")]);
}

#[test]
fn any_other_err_waits_for_the_command_that_it_answers() {
    let query = packets(0, &hex("03 'nonsense'"));
    for (fed, answer) in [(6, "S 1 $ERR".to_owned()), (0, format!("S 1 {TOO_LARGE}"))] {
        let (mut conversation, answer) = (established(MODERN), lines(&answer));
        conversation.feed(Client, &query[..fed]);
        assert!(exchange(&mut conversation, Server, &answer[0].bytes).unwrap().is_empty());
        assert_eq!(exchange(&mut conversation, Client, &query[fed..]).unwrap().len(), 1);
        assert_eq!(exchange(&mut conversation, Server, &[]).unwrap(), answer);
        assert!(!conversation.awaits_answer());
    }
}

#[test]
fn an_err_may_cut_a_file_short_whose_other_pieces_are_still_no_commands() {
    let text = format!(
        "C 0 COM_QUERY 03 'load' \n S 1 LocalInfileRequest fb 'f'
         C 2 LocalInfileData 01 \n C 3 LocalInfileData 19 \n C 4 LocalInfileData 0e
         S 3 {TOO_LARGE}
         C 5 LocalInfileData 17 \n C 6 LocalInfileData"
    );
    assert_follows(&established(MODERN), &lines(&text));
}

#[cfg(feature = "tokio")]
#[test]
fn a_codec_numbers_its_refusal_of_a_long_message_by_the_headers_read() {
    use tokio_util::codec::{Decoder, Encoder};

    let long = packets(0, &vec![3; 2 * MAX_PACKET_LEN]);
    for (limit, sequence) in [(1000, 1), (20 << 20, 2)] {
        let ([_, mut server], mut wire) = (crate::codec::logged_in(Limits::at_most(limit)), bytes::BytesMut::new());
        assert!(matches!(server.decode(&mut long[..].into()), Err(Error::TooLong { .. })));
        server.encode(ErrPacket::new(1153, b"08S01", ""), &mut wire).unwrap();
        assert_eq!(wire, packets(sequence, &hex("ff 8104 '#08S01'")));
    }
}
