//! Arrow batches from memory to `pgbench`, by three servers: ours, pgwire with arrow-pg, and pgwire with our encoder.

#[allow(dead_code, reason = "only one table is served")]
#[path = "../../workloads/arrow/batches.rs"]
mod batches;
mod ours;
mod with_pgwire;

use std::env;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Command, ExitCode};
use std::sync::LazyLock;

use arrow_array::RecordBatch;
use protoenc::WireEncode;
use protoenc_benches::{Options, Table, figure};
use protoenc_postgres::{Backend, Conversation, Direction, Format, Message, Query, StartupMessage, StartupParameter};

use crate::server::Server;
use crate::support::query::{Limit, Select};
use crate::{median, rounded};
use with_pgwire::Encoder;

/// The arguments that make this program one of the servers, in the order of the table's columns.
const SERVERS: [&str; 3] = ["--serve-arrow", "--serve-pgwire-arrow-pg", "--serve-pgwire-arrow"];

/// How many times a query repeats the batch.
const REPEATS: usize = 32;

/// Our encoder is given slices of about the 64 KiB that all three servers send at a time.
const SLICE_ROWS: usize = 384;

/// The same in every process. It has no whole decimals, for which arrow-pg sends other bytes than PostgreSQL.
static LINEITEM: LazyLock<RecordBatch> = LazyLock::new(|| {
    fastrand::seed(1);
    batches::lineitem_with_fractions()
});

/// Runs the server that `arg` names, if it names one.
pub fn serve(arg: &str) -> Option<ExitCode> {
    Some(match SERVERS.iter().position(|&server| server == arg)? {
        0 => ours::run(),
        1 => with_pgwire::run(Encoder::ArrowPg),
        _ => with_pgwire::run(Encoder::Ours),
    })
}

pub fn measure(options: &Options) {
    let loads = [("arrow_text", "text"), ("arrow_binary", "binary")];
    let loads: Vec<_> = loads.into_iter().filter(|(name, _)| options.selects(name)).collect();
    if loads.is_empty() {
        return;
    }
    let servers = SERVERS.map(|arg| Server::start(Command::new(env::current_exe().unwrap()).arg(arg)));
    let heads = ["protoenc", "pgwire, arrow-pg", "Ratio", "pgwire, our encoder", "Ratio"];
    let mut table = Table::new(&["Format", "Rows per"], &heads);
    for (name, format) in loads {
        eprintln!("{name}");
        let query = |rows: usize| format!("select * from {format} limit {rows}");
        let sample = LINEITEM.num_rows() + 1000;
        let [ours, others @ ..] = servers.each_ref().map(|server| ask(server, &query(sample)));
        assert_eq!(ours.rows.len(), sample);
        assert!(others.iter().all(|other| *other == ours), "the servers send different {format} results");

        let rows = REPEATS * LINEITEM.num_rows();
        let rounds: Vec<_> = (0..options.rounds.unwrap_or(5))
            .map(|_| servers.each_ref().map(|server| server.pgbench(&query(rows), &["--client=1", "--time=3"])))
            .collect();
        for (measure, (title, per)) in [(format, "second"), ("", "second of server CPU")].into_iter().enumerate() {
            let [ours, theirs, mixed] =
                [0, 1, 2].map(|server| median(rounds.iter().map(|round| round[server][measure])) * rows as f64);
            let figures =
                [rounded(ours), rounded(theirs), figure(ours / theirs), rounded(mixed), figure(mixed / theirs)];
            table.row([title.into(), per.into()].into_iter().chain(figures));
        }
    }
    options.publish("end_to_end_arrow", &table.to_string());
}

/// The format and the number of rows of `select * from text limit N` or `select * from binary limit N`.
///
/// `pgbench` cannot ask for binary results, but it takes them, as it would from a binary cursor.
fn parse(sql: &[u8]) -> (Format, usize) {
    match Select::parse(sql, "$1") {
        Some(Select { table: b"text", limit: Some(Limit::Rows(rows)) }) => (Format::TEXT, rows as usize),
        Some(Select { table: b"binary", limit: Some(Limit::Rows(rows)) }) => (Format::BINARY, rows as usize),
        _ => panic!("the benchmark has no query `{}`", sql.escape_ascii()),
    }
}

/// The batch again and again, in slices of at most `slice_rows`, until they hold `rows`.
fn slices(rows: usize, slice_rows: usize) -> impl Iterator<Item = RecordBatch> {
    let mut given = 0;
    std::iter::from_fn(move || {
        let start = given % LINEITEM.num_rows();
        let len = slice_rows.min(rows - given).min(LINEITEM.num_rows() - start);
        given += len;
        (len > 0).then(|| LINEITEM.slice(start, len))
    })
}

#[derive(PartialEq)]
struct Answer {
    /// The name, the type and the format of each.
    columns: Vec<(String, u32, Format)>,
    rows: Vec<Vec<u8>>,
}

fn ask(server: &Server, query: &str) -> Answer {
    let mut socket = TcpStream::connect((Ipv4Addr::LOCALHOST, server.port)).unwrap();
    let (mut conversation, mut columns, mut rows) = (Conversation::new(), Vec::new(), Vec::new());
    let startup = StartupMessage::new(&[StartupParameter::new("user", "bench")]).encode_to_vec();
    for request in [startup.unwrap(), Query::new(query).encode_to_vec().unwrap()] {
        conversation.decode(Direction::Client, &request).unwrap();
        socket.write_all(&request).unwrap();
        loop {
            match conversation.next_message(Direction::Server).unwrap() {
                Some(Message::Backend(Backend::RowDescription(description))) => {
                    let fields = description.fields.iter();
                    columns = fields.map(|field| (field.name.to_string(), field.type_oid, field.format)).collect();
                }
                Some(Message::Backend(Backend::DataRow(row))) => rows.push(row.encode_to_vec().unwrap()),
                Some(Message::Backend(Backend::ReadyForQuery(_))) => break,
                Some(_) => {}
                None => {
                    let mut chunk = [0; 16 * 1024];
                    let len = socket.read(&mut chunk).unwrap();
                    assert!(len > 0, "the server hung up");
                    conversation.feed(Direction::Server, &chunk[..len]);
                }
            }
        }
    }
    Answer { columns, rows }
}
