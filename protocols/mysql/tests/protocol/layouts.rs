//! The layouts of messages that the captures lack.

use std::fmt::Debug;

use protoenc::{List, WireDecode, WireEncode};
use protoenc_mysql::*;

use crate::support::{CLASSIC, EncodeTwice, MODERN, hex};

#[track_caller]
pub fn assert_layout<'a, T, C: Copy>(ctx: C, value: T, bytes: &'a [u8])
where
    T: WireEncode<Context = C> + WireDecode<'a, Context = C> + PartialEq + Debug,
{
    assert_eq!(value.encode_twice_with(ctx).unwrap(), bytes);
    assert_eq!(T::decode_exact_with(ctx, bytes).unwrap(), value);
}

pub fn statement<'a>(capabilities: Capabilities, parameters: u16, types: &'a [ValueType]) -> CommandContext<'a> {
    CommandContext::new(capabilities, Some(StatementContext::new(parameters, types)))
}

#[test]
fn rarer_commands() {
    for (command, name, bytes) in [
        (Command::FieldList { table: b"t", wildcard: b"a%" }, "COM_FIELD_LIST", "04 't' 00 'a%'"),
        (Command::Refresh { targets: 4 }, "COM_REFRESH", "07 04"),
        (Command::Shutdown { level: None }, "COM_SHUTDOWN", "08"),
        (Command::Shutdown { level: Some(0) }, "COM_SHUTDOWN", "08 00"),
        (Command::ProcessInfo, "COM_PROCESS_INFO", "0a"),
        (Command::ProcessKill { connection_id: 258 }, "COM_PROCESS_KILL", "0c 02010000"),
        (Command::Debug, "COM_DEBUG", "0d"),
        (Command::Unknown { code: 0x63, data: b"x" }, "COM_UNKNOWN", "63 'x'"),
    ] {
        assert_layout(CLASSIC.into(), command, &hex(bytes));
        assert_eq!(command.name(), name);
    }
    assert!(Command::Unknown { code: 0x03, data: b"" }.encode_twice_with(CLASSIC.into()).is_err());
}

#[test]
fn a_handshake_response_follows_the_flags_that_both_sides_have() {
    let (lenenc, zstd) = (Capabilities::PLUGIN_AUTH_LENENC_CLIENT_DATA, Capabilities::ZSTD_COMPRESSION_ALGORITHM);
    let options = ClientOptions::new(Capabilities::MYSQL | lenenc | zstd);
    let head = format!("01822804 00000040 2d {} 'me' 00", "00".repeat(23));
    let login = HandshakeResponse41 {
        options,
        user: b"me",
        auth_data: &[b'x'; 251],
        database: None,
        auth_plugin: None,
        attributes: None,
        zstd_level: None,
    };
    let data = "x".repeat(251);
    assert_layout(CLASSIC | lenenc, login, &hex(&format!("{head} fcfb00 '{data}'")));
    assert_layout(CLASSIC, login, &hex(&format!("{head} fb '{data}'")));
    assert_layout(Capabilities::PROTOCOL_41, login, &hex(&format!("{head} '{data}' 00")));
    let login = HandshakeResponse41 { auth_data: b"", auth_plugin: Some(b"p"), zstd_level: Some(3), ..login };
    assert_layout(Capabilities::all(), login, &hex(&format!("{head} 00 'p' 00 03")));
}

#[test]
fn mariadb_flags_count_only_without_the_mysql_bit() {
    let options = ClientOptions { mariadb_capabilities: 1, ..ClientOptions::new(Capabilities::empty()) };
    assert!(options.capabilities().contains(Capabilities::MARIADB_PROGRESS));
    let options = ClientOptions { common_capabilities: options.common_capabilities | 1, ..options };
    assert!(!options.capabilities().contains(Capabilities::MARIADB_PROGRESS));
}

#[test]
fn an_error_may_lack_its_state_and_its_message_may_start_with_the_marker() {
    assert_layout((), ErrPacket { code: 1040, sqlstate: None, message: b"Too many" }, &hex("ff 1004 'Too many'"));
    assert_layout((), ErrPacket::new(1644, b"45000", "#12345"), &hex("ff 6c06 '#45000#12345'"));
    assert_layout((), ErrPacket::new(1644, b"45000", ""), &hex("ff 6c06 '#45000'"));
    assert!(ErrPacket { code: 1, sqlstate: None, message: b"#12345" }.encode_twice().is_err());
}

#[test]
fn unknown_entries_survive() {
    let changes = [StateChange::Gtids { encoding: 0, gtids: b"g" }, StateChange::Other { kind: 9, data: b"xy" }];
    let status = Status::SESSION_STATE_CHANGED | Status::from_bits_retain(4);
    let ok = OkPacket { info: Some(b""), session_state: Some(List::new(&changes)), ..OkPacket::new(status) };
    assert_layout(MODERN, ok, &hex("00 00 00 0440 0000 00 09 03 03 00 01'g' 09 02'xy'"));
    assert_layout((), ExtendedMetadata::Other { kind: 7, data: b"z" }, &hex("07 01'z'"));
}

#[test]
fn optional_metadata() {
    let capabilities = Capabilities::OPTIONAL_RESULTSET_METADATA;
    assert_layout(capabilities, ColumnCount { count: 251, metadata_follows: false }, &hex("fcfb00 00"));
    let prepared = PrepareOk { statement_id: 1, columns: 2, parameters: 3, warnings: 4, metadata_follows: true };
    assert_layout(capabilities, prepared, &hex("00 01000000 0200 0300 00 0400 01"));
}

#[test]
fn an_execution_counts_its_values_only_where_a_server_looks_for_the_count() {
    let attributes = Capabilities::QUERY_ATTRIBUTES;
    let none = Execute::new(1, Parameters::default());
    assert_layout(statement(attributes, 0, &[]), none, &hex("01000000 00 01000000"));
    let counted = Execute { flags: ExecuteFlags::PARAMETER_COUNT_AVAILABLE, ..none };
    assert_layout(statement(attributes, 0, &[]), counted, &hex("01000000 08 01000000 00"));
    assert_layout(statement(CLASSIC, 0, &[]), counted, &hex("01000000 08 01000000"));
    assert_layout(statement(CLASSIC, 0, &[]), Execute { unread: &[1], ..none }, &hex("01000000 00 01000000 01"));

    let one = [Parameter::new(ValueType::unsigned(ColumnType::TINY), &200_u8)];
    let execute = Execute::new(1, Parameters::new(&one));
    assert_layout(statement(attributes, 1, &[]), execute, &hex("01000000 00 01000000 01 00 01 0180 00 c8"));
    assert!(execute.encode_twice_with(statement(attributes, 0, &[])).is_err());
    assert!(execute.encode_twice_with(statement(attributes, 2, &[])).is_err());

    let again = Execute::new(1, Parameters::new(&one).without_types());
    let bytes = hex("01000000 00 01000000 01 00 00 c8");
    assert_layout(statement(attributes, 1, &[one[0].value_type]), again, &bytes);
    assert!(again.encode_twice_with(statement(attributes, 1, &[ColumnType::LONG.into()])).is_err());
    assert_layout(statement(attributes, 1, &[]), Execute { parameters: None, unread: &bytes[9..], ..none }, &bytes);
}

#[test]
fn bulk_execution() {
    let types = [ColumnType::SHORT.into(), ColumnType::VAR_STRING.into()];
    let (seven, text) = (BulkValue::Value(Value::Int(7)), BulkValue::Value(Value::Bytes(b"hi")));
    let values = [seven, BulkValue::Null, BulkValue::Default, text, BulkValue::Ignore, BulkValue::Null];
    let bulk = BulkExecute::new(1, BulkRows::new(&types, &values));
    let rows = "000700 01  02 0002'hi'  03 01";
    assert_layout(statement(CLASSIC, 2, &[]), bulk, &hex(&format!("01000000 8000 0200 fd00 {rows}")));
    let again = BulkExecute { flags: BulkFlags::SEND_UNIT_RESULTS, ..bulk };
    assert_layout(statement(CLASSIC, 2, &types), again, &hex(&format!("01000000 4000 {rows}")));

    assert!(BulkExecute::new(1, BulkRows::new(&types, &values[..3])).encode_twice_with(CLASSIC.into()).is_err());
    assert!(BulkExecute::decode_exact_with(statement(CLASSIC, 2, &types), &hex("01000000 0000 01")).is_err());
}

#[test]
fn overlong_forms_from_other_clients_are_read() {
    let bytes = hex("'me' 00 00 00 2d00 fc0400 01'k' 01'v'");
    let change = ChangeUser::decode_exact_with(CLASSIC | Capabilities::CONNECT_ATTRS, &bytes).unwrap();
    assert!(change.attributes.unwrap().iter().eq([ConnectAttribute { name: b"k", value: b"v" }]));

    let types = [ColumnType::DATETIME.into()];
    let bytes = hex("00 00 0b e8070102 000000 00000000");
    let row = BinaryRow::decode_exact(&types, &bytes).unwrap();
    assert_eq!(row.encode_twice().unwrap(), hex("00 00 04 e8070102"));
}
