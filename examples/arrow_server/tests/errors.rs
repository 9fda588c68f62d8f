//! Each failure reaches the client as an error, and the connection goes on.

use std::fs;
use std::sync::Arc;

use arrow_array::{ArrayRef, Int32Array, StructArray, TimestampNanosecondArray};
use arrow_ipc::writer::IpcWriteOptions;
use arrow_ipc::{CompressionType, MetadataVersion};
use mysql::prelude::Queryable;
use protoenc_mysql::{Capabilities, Command, ExecuteFlags, Parameters};

use crate::driver::Driver;
use crate::support::{self, Files, batch, ids, mysql_error, mysql_rows, postgres_error, postgres_rows};

/// The one row of `fine` that is no whole number of microseconds.
const BAD_ROW: i64 = 5000;

/// A query, its SQLSTATE from PostgreSQL's protocol, its number from MySQL's, and a part of the message.
const FAILURES: [(&str, &str, &str, &str); 11] = [
    ("select 1", "0A000", "1064", "only answers `select * from NAME [limit N]`"),
    ("select * from good limit -1", "0A000", "1064", "only answers"),
    ("begin ; select * from good", "0A000", "1064", "only answers"),
    ("select * from missing", "42P01", "1146", "there is no table \"missing\", only \"cut\", "),
    ("select * from garbage", "58030", "1024", "\"garbage\": it is neither Parquet nor Arrow"),
    ("select * from empty", "58030", "1024", "\"empty\": it has no columns"),
    ("select * from ragged", "58030", "1024", "cannot read the file of \"ragged\""),
    ("select * from cut", "58030", "1024", "cannot read the file of \"cut\""),
    ("select * from gone", "58030", "1024", "cannot read the file of \"gone\""),
    ("select * from nested", "0A000", "1235", "column `point`"),
    ("select * from fine", "22000", "1264", "column `at`, row 5000"),
];

fn files() -> Files {
    let files = Files::new();
    files.arrow("good.arrow", &ids(&[2]));
    files.arrow("gone.arrow", &ids(&[2]));
    files.write("garbage.parquet", "a,b\n1,2\n");
    files.write("empty.csv", "");
    files.write("ragged.csv", "a,b\n1,2\n3\n");

    files.arrow_stream("cut.arrows", &ids(&[1000, 1000]));

    let point = StructArray::try_from(vec![("x", Arc::new(Int32Array::from(vec![1])) as ArrayRef)]).unwrap();
    files.arrow("nested.arrow", &[batch([("point", Arc::new(point))])]);

    let nanos = (0..6000).map(|row| if row == BAD_ROW { 1_999 } else { row * 1000 });
    let fine = batch([("at", Arc::new(TimestampNanosecondArray::from_iter_values(nanos)))]);
    files.parquet("fine.parquet", &[fine], Default::default());
    files
}

/// Happens while the server runs. The first batch of `cut` stays whole, so its error comes after rows.
fn spoil(files: &Files) {
    fs::remove_file(files.path("gone.arrow")).unwrap();
    let whole = fs::read(files.path("cut.arrows")).unwrap();
    files.write("cut.arrows", &whole[..whole.len() - 4000]);
}

#[track_caller]
fn assert_error(error: &str, code: &str, part: &str) {
    assert!(error.starts_with(code) && error.contains(part), "`{error}` is not {code} with `{part}`");
}

#[tokio::test]
async fn a_postgresql_session_outlives_every_error() {
    let files = files();
    let mut server = files.serve("postgres");
    spoil(&files);
    let client = support::postgres(&server).await;
    for (sql, sqlstate, _, part) in FAILURES {
        assert_error(&postgres_rows(&client, sql).await.unwrap_err(), sqlstate, part);
        assert_error(&postgres_error(client.query(sql, &[]).await.unwrap_err()), sqlstate, part);
        assert_eq!(postgres_rows(&client, "select * from good").await.unwrap(), ["0", "1"]);
    }
    assert_error(&postgres_rows(&client, "select * from good limit $1").await.unwrap_err(), "42P02", "$1");
    // A limit stops short of what would fail.
    assert_eq!(postgres_rows(&client, "select * from fine limit 5000").await.unwrap().len(), 5000);
    assert_eq!(postgres_rows(&client, "select * from cut limit 1000").await.unwrap().len(), 1000);
    assert!(server.log().contains("warning: cannot read"));
    server.assert_healthy();
}

#[test]
fn a_mysql_session_outlives_every_error() {
    let files = files();
    let mut server = files.serve("mysql");
    spoil(&files);
    let mut client = support::mysql(&server);
    for (sql, _, number, part) in FAILURES {
        assert_error(&mysql_rows(&mut client, sql).unwrap_err(), number, part);
        assert_error(&mysql_error(client.exec::<mysql::Row, _, _>(sql, ()).unwrap_err()), number, part);
        assert_eq!(mysql_rows(&mut client, "select * from good").unwrap(), ["0", "1"]);
    }
    assert_error(&mysql_rows(&mut client, "select * from good limit ?").unwrap_err(), "1064", "parameter");
    for sql in ["SET NAMES utf8mb4", "SET AUTOCOMMIT = 0", "commit;"] {
        client.query_drop(sql).unwrap();
    }
    assert_error(&mysql_rows(&mut client, "set names latin1").unwrap_err(), "1064", "only answers");
    server.assert_healthy();
}

#[tokio::test]
async fn a_portal_or_a_cursor_that_has_failed_does_not_go_on() {
    let files = files();
    let server = files.serve("postgres");
    let mut client = support::postgres(&server).await;
    let transaction = client.transaction().await.unwrap();
    let portal = transaction.bind("select * from fine", &[]).await.unwrap();
    assert_eq!(transaction.query_portal(&portal, 5000).await.unwrap().len(), 5000);
    assert_error(&postgres_error(transaction.query_portal(&portal, 1).await.unwrap_err()), "22000", "row 5000");
    assert_error(&postgres_error(transaction.query_portal(&portal, 1).await.unwrap_err()), "34000", "does not exist");

    let server = files.serve("mysql");
    let mut driver = Driver::connect(server.port(), Capabilities::MYSQL);
    let statement_id = driver.prepare("select * from fine");
    driver.execute(statement_id, ExecuteFlags::CURSOR_READ_ONLY, Parameters::new(&[]));
    driver.send(Command::StmtFetch { statement_id, rows: 5000 });
    assert_eq!(driver.answers(5001)[5000], "1970-01-01 00:00:00.004999");
    for error in ["ERR 1264", "ERR 1421"] {
        driver.send(Command::StmtFetch { statement_id, rows: 1 });
        driver.expect(&[error]);
    }
}

#[tokio::test]
async fn nanoseconds_are_rounded_on_request() {
    let (files, sql, rounded) = (files(), "select * from fine", "1970-01-01 00:00:00.000002");
    let server = files.serve_with(&["--round-nanoseconds", "--protocol=postgres"]);
    assert_eq!(postgres_rows(&support::postgres(&server).await, sql).await.unwrap()[BAD_ROW as usize], rounded);
    let server = files.serve_with(&["--round-nanoseconds", "--protocol=mysql"]);
    let mut client = support::mysql(&server);
    assert_eq!(mysql_rows(&mut client, sql).unwrap()[BAD_ROW as usize], rounded);
    let values: Vec<mysql::Value> = client.exec(sql, ()).unwrap();
    assert_eq!(values[BAD_ROW as usize], mysql::Value::Date(1970, 1, 1, 0, 0, 0, 2));
}

#[tokio::test]
async fn damage_to_any_byte_of_a_file_leaves_the_session_alive() {
    let (source, files) = (Files::new(), Files::new());
    let (rows, options) = (ids(&[3]), IpcWriteOptions::try_new(8, false, MetadataVersion::V5).unwrap());
    source.parquet("parquet", &rows, Default::default());
    source.arrow_with("file", &rows, options.try_with_compression(Some(CompressionType::LZ4_FRAME)).unwrap());
    source.arrow_stream("stream", &rows);
    let mut tables = Vec::new();
    for kind in ["parquet", "file", "stream"] {
        let whole = fs::read(source.path(kind)).unwrap();
        for index in 0..whole.len() {
            // This makes a length huge, whether it was small or -1.
            let mut damaged = whole.clone();
            damaged[index] ^= if damaged[index] == 0xff { 0xd5 } else { 0x55 };
            tables.push(format!("{kind}_{index}"));
            files.write(&tables[tables.len() - 1], damaged);
        }
    }
    let server = files.serve("postgres");
    let (client, mut refused) = (support::postgres(&server).await, 0);
    for table in &tables {
        // This panics unless the answer is rows or an ordinary error.
        refused += usize::from(postgres_rows(&client, &format!("select * from {table}")).await.is_err());
    }
    assert!(refused > 0 && refused < tables.len());
}
