//! A file of many batches takes the memory of a few. `PROTOENC_MEGABYTES` sets the size of the files.

use std::io::Write;
use std::net::TcpStream;
use std::pin::pin;
use std::sync::Arc;
use std::{env, fs};

use arrow_array::{BinaryArray, DictionaryArray, Int8Array};
use futures_util::StreamExt;
use mysql::prelude::Queryable;
use parquet::file::properties::WriterProperties;
use protoenc::WireEncode;
use protoenc_conformance::process::Example;
use protoenc_mysql::{Capabilities, Command};
use protoenc_postgres::{Query, StartupMessage, StartupParameter};

use crate::driver::Driver;
use crate::support::{self, Files, batch};

const ROW_BYTES: usize = 512;
const BATCH_ROWS: usize = 1024;

/// The most that the server may take: half of a table of the default size.
const ALLOWED_KB: usize = 12 << 10;

/// The bytes in each table, and the files of tables with these names.
fn files(tables: &[&str]) -> (usize, Files) {
    let megabytes = env::var("PROTOENC_MEGABYTES").map_or(24, |megabytes| megabytes.parse().unwrap());
    let (files, bytes, line) = (Files::new(), megabytes << 20, "x".repeat(ROW_BYTES));
    let lines = batch([("line", Arc::new(BinaryArray::from(vec![line.as_bytes(); BATCH_ROWS])))]);
    let batches = vec![lines; bytes / ROW_BYTES / BATCH_ROWS];
    for &table in tables {
        match table {
            "parquet" => {
                files.parquet(table, &batches, WriterProperties::builder().set_dictionary_enabled(false).build())
            }
            "file" => files.arrow(table, &batches),
            "stream" => files.arrow_stream(table, &batches),
            "csv" => files.write("csv.csv", format!("line\n{}", format!("{line}\n").repeat(bytes / ROW_BYTES))),
            // One small batch whose rows are each 128 KiB on the wire.
            _ => {
                let value = Arc::new(BinaryArray::from_iter_values([vec![0; 128 << 10]]));
                let lines = DictionaryArray::new(Int8Array::from(vec![0; bytes >> 17]), value);
                files.arrow(table, &[batch([("line", Arc::new(lines))])]);
            }
        }
    }
    (bytes, files)
}

/// The most memory that the server has had, in kB. The code that it has paged in is left out.
fn peak(server: &Example) -> usize {
    let status = fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap();
    let field = |name| status.split_once(name).unwrap().1.split_whitespace().next().unwrap().parse::<usize>().unwrap();
    field("VmHWM:").saturating_sub(field("RssFile:"))
}

/// Waits until the server has the file of `table` open, or has not.
fn await_file(server: &mut Example, table: &str, open: bool) {
    let folder = format!("/proc/{}/fd", server.process.id());
    let mut is_file = |entry: fs::DirEntry| fs::read_link(entry.path()).is_ok_and(|path| path.ends_with(table));
    assert!(server.process.wait_until(|| fs::read_dir(&folder).unwrap().flatten().any(&mut is_file) == open));
}

#[tokio::test]
async fn postgresql_clients_that_read_stall_or_vanish_cost_a_batch_each() {
    let tables = ["parquet", "file", "stream", "csv", "dictionary"];
    let (bytes, files) = files(&tables);
    let mut server = files.serve("postgres");

    // This one stalls while the other reads.
    let mut requests = StartupMessage::new(&[StartupParameter::new("user", "guest")]).encode_to_vec().unwrap();
    Query::new("select * from parquet").encode(&mut requests).unwrap();
    let mut stalled = TcpStream::connect(server.address).unwrap();
    stalled.write_all(&requests).unwrap();
    await_file(&mut server, "parquet", true);

    let client = support::postgres(&server).await;
    for table in tables {
        let rows = client.query_raw(&format!("select * from {table}"), [0; 0]).await.unwrap();
        let (mut rows, mut read) = (pin!(rows), 0);
        while let Some(row) = rows.next().await {
            let row = row.unwrap();
            read += if table == "csv" { row.get::<_, &str>(0).len() } else { row.get::<_, &[u8]>(0).len() };
        }
        assert_eq!(read, bytes, "{table}");
        assert!(peak(&server) < ALLOWED_KB, "{} kB after {table}", peak(&server));
    }
    drop(stalled);
    await_file(&mut server, "parquet", false);
    server.assert_healthy();
}

#[test]
fn mysql_clients_that_read_stall_or_vanish_cost_a_batch_each() {
    let (bytes, files) = files(&["stream"]);
    let mut server = files.serve("mysql");

    let mut stalled = Driver::connect(server.port(), Capabilities::MYSQL);
    stalled.send(Command::query("select * from stream"));
    stalled.receive();
    await_file(&mut server, "stream", true);

    let read = support::mysql(&server).query_fold("select * from stream", 0, |read, line: Vec<u8>| read + line.len());
    assert_eq!(read.unwrap(), bytes);
    assert!(peak(&server) < ALLOWED_KB, "{} kB", peak(&server));
    drop(stalled);
    await_file(&mut server, "stream", false);
    server.assert_healthy();
}
