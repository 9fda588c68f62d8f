//! A PostgreSQL server with three made-up tables. It takes any user without a password, answers simple queries and
//! prepared statements, declines encryption and ignores requests to cancel.
//!
//! ```text
//! cargo run --release --example pg_server -- --port 5433
//! psql -h 127.0.0.1 -p 5433 -c 'select * from orders limit 5'
//! ```

mod fault;
mod named;
mod portal;
mod session;
mod startup;
#[path = "../support/mod.rs"]
mod support;

use std::process::ExitCode;

use futures_util::SinkExt;
use protoenc_postgres::{Codec, Error, ErrorField, ErrorResponse, Limits, Message};
use tokio::net::TcpStream;
use tokio_util::codec::Framed;

use fault::Fault;
use support::args::{LimitOption, ServerArgs};
use support::net::{self, Failure};

/// A client's socket, with the one buffer that all its replies are encoded into.
type Connection = Framed<TcpStream, Codec>;

/// How much output is collected before it is sent without being asked for.
const BATCH: usize = 64 * 1024;

#[tokio::main]
async fn main() -> ExitCode {
    let limits = [
        LimitOption { name: "--max-message", default: 64 << 20, meaning: "the bytes of one message from a client" },
        LimitOption {
            name: "--max-prepared",
            default: 1 << 20,
            meaning: "the bytes of a session's statements, and of its portals",
        },
    ];
    let (args, [max_message, max_prepared]) = ServerArgs::with_limits("pg_server", 5433, limits);
    // What the server itself says is short, and must get through even if it is that the limit is too low.
    let mut limits = Limits::at_most(max_message);
    limits.server = Limits::default().server;
    net::serve(args.port, |socket| serve(socket, limits, max_prepared)).await
}

async fn serve(socket: TcpStream, limits: Limits, max_prepared: usize) -> Result<(), Failure> {
    let mut connection = Framed::new(socket, Codec::server().with_limits(limits));
    connection.set_backpressure_boundary(BATCH);
    let outcome = match startup::accept(&mut connection).await {
        Ok(true) => session::run(&mut connection, max_prepared).await,
        other => other.map(drop),
    };
    let Err(Fault { sqlstate, message, .. }) = outcome else { return Ok(()) };
    // The client may be gone, so this is only an attempt.
    let _ = connection.send(ErrorResponse::new(&ErrorField::required("FATAL", sqlstate, &message))).await;
    Err(message.into())
}

/// Sends all that has been encoded so far.
async fn flush(connection: &mut Connection) -> Result<(), Error> {
    SinkExt::<Message<'_>>::flush(connection).await
}
