//! The limits on what is remembered between messages.

use allocation_counter::measure;
use protoenc_mysql::Direction::{Client, Server};
use protoenc_mysql::*;

use crate::conversation::lines;
use crate::support::{MODERN, assert_in_order, established, exchange, hex, packets};

fn limits(queued_commands: usize, statements: usize) -> Limits {
    let mut limits = Limits::default();
    (limits.queued_commands, limits.statements) = (queued_commands, statements);
    limits
}

#[test]
fn a_command_over_the_limit_waits_until_there_is_room() {
    let mut conversation = Conversation::established(MODERN, limits(2, 0));
    assert_in_order(&mut conversation, &lines("C 0 COM_PING 0e \n C 0 COM_PING 0e \n C 0 COM_STMT_CLOSE 19 01000000"));
    let last = lines("C 0 COM_STATISTICS 09");
    let error = exchange(&mut conversation, Client, &last[0].bytes).unwrap_err();
    assert_eq!(error.to_string(), "the commands that wait for an answer are over the limit of 2");
    assert!(conversation.awaits_peer(Client));

    assert_in_order(&mut conversation, &lines("S 1 $OK"));
    assert_eq!(exchange(&mut conversation, Client, &[]).unwrap(), last);
    assert_in_order(&mut conversation, &lines("S 1 $OK \n S 1 StatisticsResponse 'x'"));
}

#[test]
fn a_limit_of_zero_still_lets_one_exchange_run() {
    let text = "S 0 $GREETING \n C 1 $LOGIN \n S 2 OldAuthSwitchRequest fe \n C 3 AuthSwitchResponse \n S 4 $OK
                C 0 COM_QUERY 03 \n S 1 LocalInfileRequest fb
                C 2 LocalInfileData 01 \n C 3 LocalInfileData \n S 4 $OK";
    assert_in_order(&mut Conversation::with_limits(limits(0, 0)), &lines(text));
}

#[test]
fn the_default_bounds_the_queue_and_its_memory_is_given_back() {
    let (mut conversation, close) = (established(MODERN), packets(0, &hex("19 01000000")));
    let (ping, ok) = (lines("C 0 COM_PING 0e"), lines("S 1 $OK"));
    let counted = measure(|| {
        assert_in_order(&mut conversation, &ping);
        assert_eq!((0..100_000).take_while(|_| conversation.decode(Client, &close).is_ok()).count(), 65_536);
        assert_in_order(&mut conversation, &ok);
    });
    assert!(counted.bytes_max < 4 << 20 && counted.bytes_current < 64 << 10, "{counted:?}");
}

#[test]
fn open_statements_are_limited() {
    let prepare = |id| format!("C 0 COM_STMT_PREPARE 16 \n S 1 COM_STMT_PREPARE_OK 00 0{id}000000 0000 0000 00 0000\n");
    let mut conversation = Conversation::established(MODERN, limits(1, 2));
    let sent =
        lines(&[prepare(1), prepare(2), "C 0 COM_STMT_CLOSE 19 01000000\n".into(), prepare(3), prepare(4)].concat());
    let (last, allowed) = sent.split_last().unwrap();
    assert_in_order(&mut conversation, allowed);
    assert!(matches!(exchange(&mut conversation, Server, &last.bytes), Err(Error::TooManyStatements { limit: 2, .. })));
}

#[test]
fn the_types_of_an_endless_run_of_definitions_are_not_kept() {
    let mut conversation = established(MODERN);
    assert_in_order(&mut conversation, &lines("C 0 COM_STMT_EXECUTE 17 01000000 00 01000000"));
    let error = exchange(&mut conversation, Server, &packets(1, &hex("fd 000001"))).unwrap_err();
    assert!(error.to_string().contains("ColumnCount.count"), "{error}");
}

#[cfg(feature = "tokio")]
#[test]
fn a_codec_writes_nothing_over_a_limit_and_goes_on() {
    use tokio_util::codec::{Decoder, Encoder};

    let ([mut client, mut server], mut wire) = (crate::codec::logged_in(limits(0, 0)), bytes::BytesMut::new());
    client.encode(Command::StmtPrepare { query: b"" }, &mut wire).unwrap();
    assert!(matches!(client.encode(Command::Ping, &mut wire), Err(Error::TooManyCommands { .. })));
    assert!(server.decode(&mut wire).unwrap().is_some() && wire.is_empty() && server.awaits_answer());

    let prepared = PrepareOk { statement_id: 1, columns: 0, parameters: 0, warnings: 0, metadata_follows: true };
    assert!(matches!(server.encode(prepared, &mut wire), Err(Error::TooManyStatements { .. })));
    server.encode(ErrPacket::new(1461, b"42000", ""), &mut wire).unwrap();
    assert_eq!(wire, packets(1, &hex("ff b505 '#42000'")));
}
