//! The `pg_server` example.

use protoenc::{List, WireEncode};
use protoenc_conformance::process::{self, Example};
use protoenc_postgres::*;
use tokio_postgres::error::SqlState;
use tokio_postgres::{NoTls, SimpleQueryMessage, types};

use crate::programs::{Postgres, assert_pgbench, client, psql};
use crate::wire::{self, Client, bind, execute, parse};

#[allow(dead_code, reason = "only the rows are needed")]
#[path = "../../../examples/support/tables.rs"]
mod tables;

use tables::Order;

fn start() -> Example {
    Example::start("pg_server", &[])
}

/// A row of `orders` as text, by way of the standard library's formatting.
fn cells(order: Order) -> [Option<String>; 8] {
    let Order { id, customer_id, product, quantity, price, paid, coupon, note } = order;
    let text = |value: &dyn ToString| Some(value.to_string());
    let paid = if paid { "t" } else { "f" };
    let (coupon, note) = (coupon.map(|coupon| coupon.to_string()), note.map(String::from));
    [text(&id), text(&customer_id), text(&product), text(&quantity), text(&price), text(&paid), coupon, note]
}

#[test]
fn psql_prints_all_three_tables_and_outlives_an_error() {
    let server = start();
    let Some(mut psql) = psql(server.port()) else { return };
    let script = "select * from wide;\nselect 1;\nSELECT  *\nFROM Wide_Long;\nselect * from orders limit 3000";
    let output = process::output(&mut psql, script.as_bytes());

    let wide = |cell: fn(usize) -> String| (0..101).map(cell).collect::<Vec<_>>().join("|");
    let values = wide(|index| index.to_string());
    let mut expected = vec![wide(|index| format!("c{index}")), values.clone(), "(1 row)".into()];
    expected.extend([wide(|index| format!("a_rather_long_descriptive_column_name_number_{index:03}")), values]);
    expected.extend(["(1 row)".into(), "id|customer_id|product|quantity|price|paid|coupon|note".into()]);
    expected.extend((0..3000).map(|row| cells(Order::nth(row)).map(|cell| cell.unwrap_or("NULL".into())).join("|")));
    expected.push("(3000 rows)".into());
    assert_eq!(String::from_utf8(output.stdout).unwrap().lines().collect::<Vec<_>>(), expected);
    assert!(String::from_utf8(output.stderr).unwrap().starts_with("ERROR:  this server only answers"));
}

#[test]
fn pgbench_runs_clean_with_80_clients() {
    let server = start();
    let script =
        "\\set n random(0, 50)\nselect * from wide;\nselect * from wide_long;\nselect * from orders limit :n;\n";
    for mode in ["simple", "extended", "prepared"] {
        let Some(mut pgbench) = client("pgbench", server.port()) else { return };
        assert_pgbench(pgbench.args(["-n", "-c", "80", "-t", "5", "-M", mode, "-f", "-"]), script, 400);
    }
    assert_eq!(server.log(), "");
}

#[tokio::test]
async fn tokio_postgres_runs_prepared_statements() {
    let server = start();
    let config = format!("host=127.0.0.1 port={} user=anyone", server.port());
    let (client, connection) = tokio_postgres::connect(&config, NoTls).await.unwrap();
    tokio::spawn(connection);

    let statement = client.prepare("select * from orders limit $1").await.unwrap();
    assert_eq!(statement.params(), [types::Type::INT8]);
    for limit in [0_i64, 2000] {
        let rows = client.query(&statement, &[&limit]).await.unwrap();
        assert_eq!(rows.len() as i64, limit);
        for (row, order) in rows.iter().zip((0..).map(Order::nth)) {
            let first = (row.get("id"), row.get("customer_id"), row.get("product"), row.get("quantity"));
            assert_eq!(first, (order.id, order.customer_id, order.product, order.quantity));
            let last = (row.get("price"), row.get("paid"), row.get("coupon"), row.get("note"));
            assert_eq!(last, (order.price, order.paid, order.coupon, order.note));
        }
    }
    let typed = client.query_typed("select * from orders limit $1", &[(&3_i16, types::Type::INT2)]).await.unwrap();
    assert_eq!(typed.len(), 3);

    let error = client.query(&statement, &[&-1_i64]).await.unwrap_err();
    assert_eq!(error.code(), Some(&SqlState::INVALID_ROW_COUNT_IN_LIMIT_CLAUSE));
    assert_eq!(client.prepare("select 1").await.unwrap_err().code(), Some(&SqlState::FEATURE_NOT_SUPPORTED));

    let wide = client.query_one("select * from wide_long;", &[]).await.unwrap();
    assert!((0..wide.len()).map(|column| wide.get::<_, i32>(column)).eq(0..101));
    let simple = client.simple_query("select * from wide").await.unwrap();
    assert!(matches!(&simple[1], SimpleQueryMessage::Row(row) if row.get("c100") == Some("100")));
}

#[test]
fn each_column_has_its_own_format() {
    let server = start();
    let formats = [1, 0, 0, 1, 0, 1, 0, 0].map(Format);
    let mut client = Client::session(server.port());
    client.send(parse("", "select * from orders limit 1", &[])).send(bind("", "", &[], &formats));
    client.send(Describe { target: Target::Portal, name: "".into() }).send(execute("", 0)).send(Flush);

    let order = Order::nth(0);
    let mut expected = cells(order).map(|cell| cell.map(String::into_bytes));
    expected[0] = Some(order.id.to_be_bytes().into());
    expected[3] = Some(order.quantity.to_be_bytes().into());
    expected[5] = Some(vec![order.paid.into()]);
    let (mut described, mut sent) = (Vec::new(), Vec::new());
    client.receive(|message| {
        match message {
            Message::Backend(Backend::RowDescription(row)) => {
                described.extend(row.fields.iter().map(|field| field.format))
            }
            Message::Backend(Backend::DataRow(row)) => sent.extend(row.values.iter().map(|cell| cell.map(Vec::from))),
            _ => {}
        }
        sent.is_empty()
    });
    assert_eq!((described, sent), (formats.to_vec(), expected.to_vec()));
}

/// Each batch is followed by a Sync, and must get the same kinds of reply as from PostgreSQL.
#[test]
fn edge_cases_of_the_extended_protocol_match_a_real_server() {
    let Some(postgres) = Postgres::start() else { return };
    let server = start();
    let (mut real, mut example) = (Client::session(postgres.port), Client::session(server.port()));
    let table = "create table orders as select 1 a, 2 b, 3 c, 4 d, 5 e, 6 f, 7 g, 8 h from generate_series(1, 9)";
    assert_eq!(real.send(Query::new(table)).replies(), ["SELECT 9", "ReadyForQuery"]);

    let (sql, four) = ("select * from orders limit $1", &[Some(&b"4"[..])]);
    let long = "n".repeat(100);
    let describe = |target, name: &'static str| Frontend::Describe(Describe { target, name: name.into() });
    let close = |target, name: &'static str| Frontend::Close(Close { target, name: name.into() });
    let batches: &[&[Frontend]] = &[
        &[parse("s", sql, &[]), describe(Target::Statement, "s")],
        &[parse("s", sql, &[]), describe(Target::Statement, "s")],
        &[bind("p", "s", four, &[]), execute("p", 3), execute("p", 1), execute("p", 1), execute("p", 0)],
        &[execute("p", 0)],
        &[bind("", "s", four, &[Format::BINARY]), describe(Target::Portal, ""), execute("", -1)],
        &[bind("p", "s", four, &[]), bind("p", "s", four, &[])],
        &[bind("p", "s", four, &[]), close(Target::Portal, "p"), describe(Target::Portal, "p")],
        &[bind("", "s", &[], &[]), Frontend::Query(Query::new("")), execute("", 0)],
        &[bind("", "s", &[Some(b"four")], &[])],
        &[bind("", "s", &[Some(b" +4 ")], &[]), execute("", 0)],
        &[bind("", "s", four, &[Format::TEXT; 2])],
        &[parse(&long[..63], sql, &[]), parse(&long[..62], sql, &[]), parse(&long, sql, &[])],
        &[bind(&long[..64], &long[..70], four, &[]), execute(&long[..63], 0), execute(&long[..62], 0)],
        &[parse("", sql, &[Type::TEXT.oid])],
        &[parse("", " ; ", &[]), describe(Target::Statement, ""), bind("", "", &[], &[]), execute("", 0)],
        &[describe(Target::Other(b'?'), "s")],
        &[Frontend::CopyData(CopyData { data: b"stray" }), Frontend::CopyDone(CopyDone)],
        &[close(Target::Statement, "s"), close(Target::Statement, "s"), bind("", "s", four, &[])],
    ];
    let encode =
        |batch: &[Frontend]| batch.iter().flat_map(|message| message.encode_to_vec().unwrap()).collect::<Vec<_>>();
    let batches = batches.iter().map(|batch| encode(batch)).chain([b"E\0\0\0\x0a\0\0\0\0\0!".to_vec()]);
    let simple = [&b"Q\0\0\0\x05\0"[..], b"Q\0\0\0\x06\0!", &Query::new(sql).encode_to_vec().unwrap()].map(Vec::from);
    for bytes in batches.map(|batch| [&batch[..], b"S\0\0\0\x04"].concat()).chain(simple) {
        assert_eq!(example.send_bytes(&bytes).replies(), real.send_bytes(&bytes).replies(), "{}", bytes.escape_ascii());
    }
}

#[test]
fn newer_versions_are_negotiated_down_and_other_majors_refused() {
    let server = start();
    let parameters = [StartupParameter::new("user", "a"), StartupParameter::new("_pq_.new", "on")];
    let startup =
        |major, minor| StartupMessage { version: ProtocolVersion { major, minor }, parameters: List::new(&parameters) };
    let mut first = Vec::new();
    Client::connect(server.port()).send(startup(3, 9)).receive(|message| message.encode(&mut first).unwrap() == 0);
    assert_eq!(first, b"v\0\0\0\x15\0\x03\0\x02\0\0\0\x01_pq_.new\0");
    for major in [2, 4] {
        assert_eq!(Client::connect(server.port()).send(startup(major, 0)).replies(), ["FATAL 0A000"]);
    }
}

#[test]
fn it_survives_garbage_and_vanishing_clients() {
    let mut server = start();
    let mut bystander = Client::session(server.port());
    wire::misbehave(server.port());
    let replies = bystander.send(Query::new("select * from wide")).replies();
    assert_eq!(replies, ["RowDescription", "DataRow", "SELECT 1", "ReadyForQuery"]);
    server.assert_healthy();
}
