//! `cargo bench --bench end_to_end`: the `pg_server` example beside an equivalent pgwire server, under `pgbench`;
//! and then Arrow batches from our encoder and from arrow-pg's.
//!
//! Needs Linux, for the servers' CPU time, and `pgbench` and `psql` on the path. Everything stays on loopback.

mod arrow;
mod pgwire_server;
#[path = "../../examples/sessions/postgres/mod.rs"]
mod postgres;
mod server;
#[path = "../../examples/support/mod.rs"]
mod support;

use std::env;
use std::path::Path;
use std::process::{Command, ExitCode};

use protoenc_benches::{Options, Table, figure, repository};
use server::Server;

const SERVE_PGWIRE: &str = "--serve-pgwire";

struct Load {
    name: &'static str,
    title: &'static str,
    query: &'static str,
    rows: f64,
    /// How many clients `pgbench` runs, and when it stops.
    pgbench: &'static [&'static str],
}

const MANY_CLIENTS: &[&str] = &["--client=80", "--time=2"];

const LOADS: [Load; 3] = [
    Load { name: "wide", title: "`wide`, 80 clients", query: "select * from wide", rows: 1.0, pgbench: MANY_CLIENTS },
    Load {
        name: "wide_long",
        title: "`wide_long`, 80 clients",
        query: "select * from wide_long",
        rows: 1.0,
        pgbench: MANY_CLIENTS,
    },
    Load {
        name: "orders",
        title: "`orders`, 1,000,000 rows, one client",
        query: "select * from orders limit 1000000",
        rows: 1e6,
        pgbench: &["--client=1", "--transactions=3"],
    },
];

fn main() -> ExitCode {
    if env::args().any(|arg| arg == SERVE_PGWIRE) {
        return pgwire_server::run();
    }
    if let Some(status) = env::args().find_map(|arg| arrow::serve(&arg)) {
        return status;
    }
    let options = Options::from_args();
    if LOADS.iter().any(|load| options.selects(load.name)) {
        measure(&options);
    }
    arrow::measure(&options);
    ExitCode::SUCCESS
}

fn measure(options: &Options) {
    let servers = [
        Server::start(pg_server().args(["--port", "0"])),
        Server::start(Command::new(env::current_exe().unwrap()).arg(SERVE_PGWIRE)),
    ];
    for query in ["select * from wide", "select * from wide_long", "select * from orders limit 10000"] {
        // pgwire writes a whole float as `42.0`, where PostgreSQL and `pg_server` write `42`.
        let [ours, theirs] = servers.each_ref().map(|server| server.psql(query).replace(".0|", "|"));
        assert!(ours == theirs, "the servers answer `{query}` differently");
    }

    let mut table = Table::new(&["Load", "Rows per"], &["`pg_server`", "pgwire", "Ratio"]);
    for load in LOADS.iter().filter(|load| options.selects(load.name)) {
        eprintln!("{}", load.name);
        let rounds: Vec<_> = (0..options.rounds.unwrap_or(5))
            .map(|_| servers.each_ref().map(|server| server.pgbench(load.query, load.pgbench)))
            .collect();
        for (measure, (title, per)) in [(load.title, "second"), ("", "second of server CPU")].into_iter().enumerate() {
            let [ours, theirs] =
                [0, 1].map(|server| median(rounds.iter().map(|round| round[server][measure])) * load.rows);
            table.row([title.into(), per.into(), rounded(ours), rounded(theirs), figure(ours / theirs)]);
        }
    }
    options.publish("end_to_end", &table.to_string());
}

fn median(rates: impl Iterator<Item = f64>) -> f64 {
    let mut rates: Vec<f64> = rates.collect();
    rates.sort_by(f64::total_cmp);
    rates[rates.len() / 2]
}

/// Runs differ by several percent, so three digits are plenty.
fn rounded(rate: f64) -> String {
    figure(format!("{rate:.2e}").parse().unwrap())
}

fn pg_server() -> Command {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["build", "--release", "--package", "protoenc-tests", "--example", "pg_server", "--target-dir"])
        .arg(target);
    assert!(cargo.current_dir(repository()).status().unwrap().success(), "pg_server does not build");
    Command::new(target.join("release/examples/pg_server"))
}
