//! Parameters as MariaDB 10.11 and MySQL 9.6 read them.

use protoenc::WireDecode;
use protoenc_mysql::Direction::Client;
use protoenc_mysql::*;

use crate::conversation::lines;
use crate::layouts::statement;
use crate::support::{CLASSIC, EncodeTwice, MODERN, assert_in_order, established, hex, packets};

#[test]
fn long_data_counts_although_its_null_bit_is_set_and_the_bit_is_passed_on() {
    let mut conversation = established(MODERN);
    let before =
        "C 0 COM_STMT_PREPARE 16 \n S 1 COM_STMT_PREPARE_OK 00 01000000 0000 0200 00 0000 \n S 2 $INT \n S 3 $INT
                  C 0 COM_STMT_SEND_LONG_DATA 18 01000000 0000 'hello'";
    assert_in_order(&mut conversation, &lines(before));
    let sent = packets(0, &hex("17 01000000 00 01000000 01 01 fb00 0100 07"));
    // The first execution uses the data up.
    for first in [None, Some(Value::Null)] {
        let message = conversation.decode(Client, &sent).unwrap().unwrap().0;
        let Body::Command(Command::StmtExecute(execute)) = message.body else { panic!("{message:?}") };
        assert!(execute.parameters.unwrap().iter().map(|parameter| parameter.value).eq([first, Some(Value::Int(7))]));
        assert_eq!(message.encode_twice().unwrap(), sent);
    }
}

#[test]
fn a_null_is_refused_where_the_server_would_use_long_data() {
    let mut known = StatementContext::new(1, &[]);
    known.long_data = &[0];
    let null = [Parameter::new(ColumnType::BLOB, &Value::Null)];
    let outcome = Execute::new(1, Parameters::new(&null)).encode_twice_with(CommandContext::new(CLASSIC, Some(known)));
    assert_eq!(outcome.unwrap_err().path().innermost(), Some("Execute.parameters"));
}

#[test]
fn types_that_servers_misread_are_replaced_but_decoded_ones_are_passed_on() {
    let (seven, text) = (Value::Int(7), Value::Bytes(b"a"));
    for (column_type, value, bytes, to_mariadb, to_mysql) in [
        (ColumnType::INT24, seven, "07000000", "03", "03"),
        (ColumnType::YEAR, seven, "0700", "02", "02"),
        (ColumnType::BIT, text, "01'a'", "fc", "fc"),
        (ColumnType::GEOMETRY, text, "01'a'", "fc", "fc"),
        (ColumnType::ENUM, text, "01'a'", "fe", "fe"),
        (ColumnType::SET, text, "01'a'", "fe", "fe"),
        (ColumnType::JSON, text, "01'a'", "fe", "f5"),
        (ColumnType::VECTOR, text, "01'a'", "fc", "f2"),
    ] {
        let types = [ValueType::unsigned(column_type)];
        let (parameters, values) = ([Parameter::new(types[0], &value)], [BulkValue::Value(value)]);
        let single = |code: &str| hex(&format!("01000000 00 01000000 00 01 {code}80 {bytes}"));
        let bulk = |code: &str| hex(&format!("01000000 8000 {code}80 00 {bytes}"));
        let (ctx, execute) = (statement(CLASSIC, 1, &[]), Execute::new(1, Parameters::new(&parameters)));
        assert_eq!(execute.encode_twice_with(ctx).unwrap(), single(to_mariadb));
        assert_eq!(execute.encode_twice_with((CLASSIC | Capabilities::MYSQL).into()).unwrap(), single(to_mysql));
        assert_eq!(
            BulkExecute::new(1, BulkRows::new(&types, &values)).encode_twice_with(ctx).unwrap(),
            bulk(to_mariadb)
        );

        let query = Command::Query { attributes: Parameters::new(&parameters), query: b"" };
        let expected = hex(&format!("03 01 01 00 01 {to_mysql}80 00 {bytes}"));
        assert_eq!(query.encode_twice_with(Capabilities::QUERY_ATTRIBUTES.into()).unwrap(), expected);

        let sent_last = [ValueType::unsigned(ColumnType(hex(to_mariadb)[0]))];
        let again = Execute::new(1, Parameters::new(&parameters).without_types());
        let expected = hex(&format!("01000000 00 01000000 00 00 {bytes}"));
        assert_eq!(again.encode_twice_with(statement(CLASSIC, 1, &sent_last)).unwrap(), expected);

        let code = format!("{:02x}", column_type.0);
        let (single, bulk) = (single(&code), bulk(&code));
        assert_eq!(Execute::decode_exact_with(ctx, &single).unwrap().encode_twice_with(ctx).unwrap(), single);
        assert_eq!(BulkExecute::decode_exact_with(ctx, &bulk).unwrap().encode_twice_with(ctx).unwrap(), bulk);
    }
}

#[test]
fn any_byte_but_zero_announces_types_as_it_does_to_mysql() {
    let bytes = hex("01000000 00 01000000 00 02 0100 07");
    let execute = Execute::decode_exact_with(statement(CLASSIC, 1, &[]), &bytes).unwrap();
    assert!(execute.parameters.unwrap().iter().eq([Parameter::new(ColumnType::TINY, &7)]));
}
