//! Serves Parquet, CSV and Arrow files as tables, to PostgreSQL and MySQL clients on one port. It answers
//! `select * from NAME [limit N]`, simple or prepared, for any user, and holds one batch of a file at a time.
//!
//! ```text
//! cargo run --release --example arrow_server -- --port 5433 trips.parquet zones.csv
//! psql -h 127.0.0.1 -p 5433 -c 'select * from trips limit 5'
//! mariadb -h 127.0.0.1 -P 5433 -e 'select * from zones'
//! ```
//!
//! `to_postgres.rs` and `to_mysql.rs` are where batches become rows.

mod catalog;
mod files;
mod ipc;
#[path = "../sessions/mysql/mod.rs"]
mod mysql;
mod options;
#[path = "../sessions/postgres/mod.rs"]
mod postgres;
mod problem;
mod scan;
#[path = "../support/mod.rs"]
mod support;
mod to_mysql;
mod to_postgres;

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpStream;

use catalog::{Catalog, Planner};
use options::{Options, Protocol};
use support::net::{self, Failure};

/// How long a client has to stay silent to be taken for MySQL's.
const SILENCE: Duration = Duration::from_millis(250);

#[tokio::main]
async fn main() -> ExitCode {
    let Options { port, protocol, round_nanoseconds, files } = Options::from_env();
    let catalog = match Catalog::open(files) {
        Ok(catalog) => Arc::new(catalog),
        Err(error) => {
            net::log(format_args!("error: {error}"));
            return ExitCode::FAILURE;
        }
    };
    net::serve(port, |socket| serve(socket, protocol, Planner::new(catalog.clone(), round_nanoseconds))).await
}

async fn serve(socket: TcpStream, protocol: Option<Protocol>, planner: Planner) -> Result<(), Failure> {
    let protocol = match protocol {
        Some(protocol) => protocol,
        None => detect(&socket).await,
    };
    match protocol {
        Protocol::Postgres => postgres::serve(socket, planner, postgres::Allowance::DEFAULT).await,
        Protocol::Mysql => mysql::serve(socket, planner).await,
    }
}

/// A PostgreSQL client speaks as soon as it has connected, and a MySQL client waits to be greeted.
async fn detect(socket: &TcpStream) -> Protocol {
    match tokio::time::timeout(SILENCE, socket.peek(&mut [0])).await {
        Ok(_) => Protocol::Postgres,
        Err(_) => Protocol::Mysql,
    }
}
