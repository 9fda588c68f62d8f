//! Exchanges that the captures lack.

use protoenc_mysql::Direction::{Client, Server};
use protoenc_mysql::*;

use crate::support::{CLASSIC, MODERN, assert_follows, established, exchange, script};

/// Expands the words that the scripts share.
pub fn lines(text: &str) -> Vec<crate::support::Line> {
    let column = |code| format!("ColumnDefinition41 03'def' 00 00 00 01'c' 00 0c 3f00 00000000 {code} 0000 00 0000");
    let zeroes = |count| "00".repeat(count);
    let greeting = format!(
        "HandshakeV10 0a '8' 00 01000000 'scramble' 00 018a 2d 0200 0810 15 {} 'twelve bytes' 00 'p' 00",
        zeroes(10)
    );
    let options = |flags| format!("{flags} 00000001 2d {}", zeroes(23));
    let text = text
        .replace("$INT", &column("03"))
        .replace("$TINY", &column("01"))
        .replace("$OK", "OK 00 00 00 0200 0000")
        .replace("$END", "OK fe 00 00 0200 0000")
        .replace("$EOF", "EOF fe 0000 0200")
        .replace("$ERR", "ERR ff 2804 '#42000no'")
        .replace("$GREETING", &greeting)
        .replace("$SSL", &format!("SSLRequest {}", options("018a0800")))
        .replace("$LOGIN", &format!("HandshakeResponse41 {} 'me' 00 00 'p' 00", options("01820800")))
        .replace("$FACTORS", &format!("HandshakeResponse41 {} 'me' 00 00 'p' 00", options("01820810")));
    script(&text)
}

#[track_caller]
fn assert_login(text: &str) {
    assert_follows(&Conversation::new(), &lines(text));
}

/// Also checks that the last exchange is over.
#[track_caller]
pub fn assert_commands(capabilities: Capabilities, text: &str) {
    let then_statistics = "\nC 0 COM_STATISTICS 09 \n S 1 StatisticsResponse 'Uptime: 1'";
    assert_follows(&established(capabilities), &lines(&(text.to_owned() + then_statistics)));
}

#[test]
fn logins() {
    assert_login("S 0 ERR ff 1004 'Too many connections'");
    assert_login("S 0 $GREETING \n S 1 $ERR");
    assert_login("S 0 $GREETING \n C 1 $SSL \n C 2 $LOGIN \n S 3 $OK");
    assert_login(
        "S 0 $GREETING \n C 1 $LOGIN \n S 2 OldAuthSwitchRequest fe \n C 3 AuthSwitchResponse 'x' 00 \n S 4 $OK",
    );
    assert_login(
        "S 0 $GREETING
         C 1 $FACTORS
         S 2 AuthMoreData 01 03
         S 3 AuthNextFactor 02 'other' 00 'data'
         C 4 AuthSwitchResponse 01
         S 5 $OK",
    );
}

#[test]
fn plugins_may_leave_out_the_marker_send_nothing_or_speak_twice() {
    assert_login(
        "S 0 $GREETING
         C 1 $LOGIN
         S 2 AuthSwitchRequest fe 'dialog' 00
         C 3 AuthSwitchResponse
         S 4 AuthMoreData 02 'Code: '
         C 5 AuthMoreDataResponse 0e
         C 6 AuthMoreDataResponse 00
         S 7 AuthMoreData 01 'last token'
         S 8 $OK
         C 0 COM_PING 0e
         S 1 $OK",
    );
}

#[test]
fn a_command_may_follow_the_login_at_once() {
    assert_login("S 0 $GREETING \n C 1 $LOGIN \n C 0 COM_STATISTICS 09 \n S 2 $OK \n S 1 StatisticsResponse 'x'");
}

#[test]
fn rarer_commands_get_their_answers() {
    for (capabilities, end) in [(CLASSIC, "$EOF"), (MODERN, "$END")] {
        let text = "C 0 COM_FIELD_LIST 04 't' 00 \n S 1 $INT fb \n S 2 $INT 01'7' \n S 3 $LAST
                    C 0 COM_DEBUG 0d \n S 1 $LAST
                    C 0 COM_QUERY 03 'shutdown' \n S 1 $LAST
                    C 0 COM_REFRESH 07 01 \n S 1 $OK
                    C 0 COM_UNKNOWN 12 \n S 1 $ERR
                    C 9 COM_PING 0e \n S 10 $ERR";
        let lines = lines(&text.replace("$LAST", end));
        let mut conversation = established(capabilities);
        for line in lines {
            assert_eq!(exchange(&mut conversation, line.direction, &line.bytes).unwrap(), [line]);
        }
    }
}

#[test]
fn errors_end_whatever_is_under_way() {
    assert_commands(
        MODERN,
        "C 0 COM_QUERY 03 'x' \n S 1 ColumnCount 01 \n S 2 $INT \n S 3 TextRow 00 \n S 4 $ERR
         C 0 COM_QUERY 03 'x' \n S 1 ColumnCount 02 \n S 2 $INT \n S 3 $ERR",
    );
    assert_follows(&established(MODERN), &lines("S 0 ERR ff bf0f '#HY000idle'"));
}

#[test]
fn code_65535_is_a_progress_report_only_if_that_was_agreed() {
    assert_commands(MODERN, "C 0 COM_QUERY 03 'x' \n S 1 ERR ff ffff '#45000'");
    let capabilities = MODERN | Capabilities::MARIADB_PROGRESS;
    assert_commands(capabilities, "C 0 COM_QUERY 03 'x' \n S 1 ProgressReport ffffff 01 01 02 102700 00 \n S 2 $OK");
}

#[test]
fn file_data_may_look_like_anything() {
    assert_commands(
        CLASSIC,
        "C 0 COM_QUERY 03 'load'
         S 1 LocalInfileRequest fb 'f'
         C 2 LocalInfileData 01
         C 3 LocalInfileData ff
         C 4 LocalInfileData
         S 5 OK 00 00 00 0a00 0000
         S 6 ColumnCount 01 \n S 7 $INT \n S 8 $EOF \n S 9 TextRow fb \n S 10 $EOF",
    );
}

#[test]
fn pipelined_commands_are_answered_in_order_and_a_statement_closes_in_its_turn() {
    assert_commands(
        MODERN | Capabilities::MARIADB_CACHE_METADATA,
        "C 0 COM_STMT_PREPARE 16 'x' \n S 1 COM_STMT_PREPARE_OK 00 07000000 0100 0000 00 0000 \n S 2 $INT
         C 0 COM_QUERY 03 'x'
         C 0 COM_STMT_EXECUTE 17 07000000 00 01000000
         C 0 COM_STMT_CLOSE 19 07000000
         C 0 COM_PING 0e
         S 1 $OK
         S 1 ColumnCount 01 00 \n S 2 BinaryRow 00 00 05000000 \n S 3 $END
         S 1 $OK",
    );
}

#[test]
fn an_execution_waits_for_the_statement_that_it_names() {
    let sent = lines(
        "C 0 COM_STMT_PREPARE 16 'do ?'
         C 0 COM_STMT_EXECUTE 17 ffffffff 00 01000000 00 01 0100 2a
         S 1 COM_STMT_PREPARE_OK 00 07000000 0000 0100 00 0000
         S 1 $ERR",
    );
    let value = [Parameter::new(ColumnType::TINY, &42)];
    for (answer, parameters) in [(&sent[2], Some(Parameters::new(&value))), (&sent[3], None)] {
        let mut conversation = established(MODERN);
        let both = [&sent[0].bytes[..], &sent[1].bytes].concat();
        assert_eq!(exchange(&mut conversation, Client, &both).unwrap(), sent[..1]);
        assert!(conversation.awaits_peer(Client));

        exchange(&mut conversation, Server, &answer.bytes).unwrap();
        let body = conversation.next_message(Client).unwrap().unwrap().body;
        assert!(matches!(body, Body::Command(Command::StmtExecute(execute)) if execute.parameters == parameters));
        assert!(!conversation.awaits_peer(Client));
    }
}

#[test]
fn statements_end_with_the_session() {
    for end in [
        "C 0 COM_STMT_CLOSE 19 07000000",
        "C 0 COM_RESET_CONNECTION 1f \n S 1 $OK",
        "C 0 COM_CHANGE_USER 11 00 00 00 \n S 1 $OK",
    ] {
        let mut conversation = established(MODERN);
        for line in
            lines(&format!("C 0 COM_STMT_PREPARE 16 \n S 1 COM_STMT_PREPARE_OK 00 07000000 0000 0000 00 0000 \n {end}"))
        {
            exchange(&mut conversation, line.direction, &line.bytes).unwrap();
        }
        let execute = &script("C 0 COM_STMT_EXECUTE 17 07000000 00 01000000")[0].bytes;
        let body = conversation.decode(Client, execute).unwrap().unwrap().0.body;
        assert!(matches!(body, Body::Command(Command::StmtExecute(Execute { parameters: None, .. }))), "{end}");
    }
}

#[test]
fn cached_types_are_those_sent_last_and_skipped_definitions_keep_their_eof() {
    assert_commands(
        CLASSIC | Capabilities::MARIADB_CACHE_METADATA,
        "C 0 COM_STMT_PREPARE 16 'x' \n S 1 COM_STMT_PREPARE_OK 00 07000000 0100 0000 00 0000 \n S 2 $INT \n S 3 $EOF
         C 0 COM_STMT_EXECUTE 17 07000000 00 01000000
         S 1 ColumnCount 01 01 \n S 2 $TINY \n S 3 $EOF \n S 4 BinaryRow 00 00 05 \n S 5 $EOF
         C 0 COM_STMT_EXECUTE 17 07000000 00 01000000
         S 1 ColumnCount 01 00 \n S 2 $EOF \n S 3 BinaryRow 00 00 05 \n S 4 $EOF",
    );
}

#[test]
fn rows_pass_although_no_definition_was_ever_sent() {
    assert_commands(
        CLASSIC | Capabilities::OPTIONAL_RESULTSET_METADATA,
        "C 0 COM_QUERY 03 'x' \n S 1 ColumnCount 01 00 \n S 2 $EOF \n S 3 TextRow 01'5' \n S 4 $EOF
         C 0 COM_STMT_PREPARE 16 'x' \n S 1 COM_STMT_PREPARE_OK 00 07000000 0100 0100 00 0000 00 \n S 2 $EOF \n S 3 $EOF
         C 0 COM_STMT_EXECUTE 17 07000000 00 01000000 01 01 0600
         S 1 ColumnCount 01 00 \n S 2 $EOF \n S 3 BinaryRow 00 00 05 \n S 4 $EOF",
    );
}

#[test]
fn a_statement_that_had_a_cursor_may_end_with_an_ordinary_ok() {
    let text = "C 0 COM_STMT_PREPARE 16 'x' \n S 1 COM_STMT_PREPARE_OK 00 07000000 0000 0000 00 0000
                C 0 COM_STMT_EXECUTE 17 07000000 01 01000000 \n S 1 ColumnCount 01 \n S 2 $INT \n S 3 $OPEN
                C 0 COM_STMT_EXECUTE 17 07000000 00 01000000 \n S 1 ColumnCount 01 \n S 2 $INT \n S 3 $OK";
    assert_commands(CLASSIC, &text.replace("$OPEN", "EOF fe 0000 4200"));
    assert_commands(MODERN, &text.replace("$OPEN", "OK fe 00 00 4200 0000"));
}

#[test]
fn what_cannot_be_followed_is_an_error() {
    let last = |text: &str| {
        let mut conversation = established(MODERN);
        lines(text).iter().map(|line| exchange(&mut conversation, line.direction, &line.bytes)).last().unwrap()
    };
    assert!(matches!(last("C 0 - 12 \n S 1 - 00 'event'"), Err(Error::Replication)));
    assert!(matches!(last("C 0 - 0e \n S 1 - 07"), Err(Error::Unexpected { direction: Server, tag: Some(7), .. })));
    for row in ["fb", "fb fb fb", "fb 05'x'"] {
        let text = format!("C 0 - 03 \n S 1 - 02 \n S 2 $INT \n S 3 $INT \n S 4 - {row}");
        assert!(matches!(last(&text), Err(Error::Malformed { .. })), "{row}");
    }
}

#[test]
fn a_malformed_command_is_skipped_and_still_gets_its_answer() {
    // Connector/Python leaves out the type of a NULL attribute.
    let sent = lines("C 0 COM_QUERY 03 01 01 01 01 01'a' 'do 1' \n S 1 $ERR \n C 0 COM_PING 0e");
    let mut conversation = established(MODERN | Capabilities::QUERY_ATTRIBUTES);
    let error = exchange(&mut conversation, Client, &sent[0].bytes).unwrap_err();
    assert!(
        matches!(error, Error::Malformed { len: 15, .. }) && error.to_string().contains("Query.attributes"),
        "{error}"
    );
    for line in &sent[1..] {
        assert_eq!(exchange(&mut conversation, line.direction, &line.bytes).unwrap(), std::slice::from_ref(line));
    }
}
