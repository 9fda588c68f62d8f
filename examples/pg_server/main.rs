//! A PostgreSQL server with three made-up tables. It takes any user without a password, answers simple queries and
//! prepared statements, declines encryption and ignores requests to cancel.
//!
//! ```text
//! cargo run --release --example pg_server -- --port 5433
//! psql -h 127.0.0.1 -p 5433 -c 'select * from orders limit 5'
//! ```

mod portal;
#[path = "../sessions/postgres/mod.rs"]
mod postgres;
#[path = "../support/mod.rs"]
mod support;

use std::process::ExitCode;

use postgres::fault::{self, Fault};
use postgres::{Allowance, Command, Engine};
use support::args::{LimitOption, ServerArgs};
use support::net;
use support::query::{Query, SUPPORTED};

#[tokio::main]
async fn main() -> ExitCode {
    let limits = [
        LimitOption {
            name: "--max-message",
            default: Allowance::DEFAULT.message,
            meaning: "the bytes of one message from a client",
        },
        LimitOption {
            name: "--max-prepared",
            default: Allowance::DEFAULT.prepared,
            meaning: "the bytes of a session's statements, and of its portals",
        },
    ];
    let (args, [message, prepared]) = ServerArgs::with_limits("pg_server", 5433, limits);
    net::serve(args.port, |socket| postgres::serve(socket, Tables, Allowance { message, prepared })).await
}

struct Tables;

impl Engine for Tables {
    type Plan = Query;

    fn plan(&self, sql: &[u8]) -> Result<Command<Query>, Fault> {
        Query::parse(sql, "$1").map(Command::Select).ok_or_else(|| Fault::new(fault::FEATURE_NOT_SUPPORTED, SUPPORTED))
    }
}
