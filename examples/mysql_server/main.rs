//! A MySQL server with three tables, for any user and any password. It takes queries and prepared statements.
//!
//! ```text
//! cargo run --release --example mysql_server -- --port 3307
//! mariadb -h 127.0.0.1 -P 3307 -e 'select * from orders limit 5'
//! ```

#[path = "../sessions/mysql/mod.rs"]
mod mysql;
mod results;
#[path = "../support/mod.rs"]
mod support;

use std::process::ExitCode;

use results::Tables;
use support::args::ServerArgs;

#[tokio::main]
async fn main() -> ExitCode {
    let args = ServerArgs::from_env("mysql_server", 3307);
    support::net::serve(args.port, |socket| mysql::serve(socket, Tables)).await
}
