//! The PostgreSQL side of a server, for any [`Engine`]. It takes any user without a password, answers simple queries
//! and prepared statements, declines encryption and ignores requests to cancel.

#![allow(dead_code, reason = "each server uses its own part of this module")]

pub mod fault;
mod named;
mod parameters;
mod session;
mod startup;

use futures_util::SinkExt;
use protoenc_postgres::{Codec, Error, ErrorField, ErrorResponse, Format, Limits, Message, ParameterStatus};
use tokio::net::TcpStream;
use tokio_util::codec::Framed;

use crate::support::net::{BATCH, Failure};
use fault::Fault;

/// A client's socket, with the one buffer that all its replies are encoded into.
pub type Connection = Framed<TcpStream, Codec>;

/// What makes sense of a session's queries.
pub trait Engine {
    type Plan: Plan;

    /// What to report at the start, beyond the settings that every driver looks for.
    const SETTINGS: &[ParameterStatus<'_>] = &[];

    /// `sql` is not empty, and has no semicolon at its end.
    fn plan(&self, sql: &[u8]) -> Result<Command<Self::Plan>, Fault>;
}

/// What a statement does.
pub enum Command<T> {
    Empty,
    /// Starts a transaction, which here means only that portals outlive a ReadyForQuery.
    Begin,
    /// Ends it, with this tag.
    End(&'static str),
    Select(T),
}

/// A query that gives rows.
pub trait Plan {
    type Portal: Portal;

    /// Whether it ends with `limit $1`.
    fn has_parameter(&self) -> bool;

    fn column_count(&self) -> usize;

    /// `formats` has one for each column, or none for text throughout. Nothing runs yet.
    fn bind(&self, parameter: Option<u64>, formats: &[Format]) -> Result<Self::Portal, Fault>;
}

/// A query with its parameter filled in, and how far it has run.
pub trait Portal {
    /// Sends the RowDescription. It takes `&mut self` so that a portal need not be `Sync`, which few readers are.
    async fn describe(&mut self, connection: &mut Connection) -> Result<(), Error>;

    /// Sends the remaining rows, or `max_rows` of them, and returns how many there were.
    async fn send_rows(&mut self, max_rows: u64, connection: &mut Connection) -> Result<u64, Fault>;
}

/// What a client can make the server hold, in bytes.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// For one message.
    pub message: usize,
    /// For its statements, and again for its portals.
    pub prepared: usize,
}

impl Allowance {
    pub const DEFAULT: Self = Self { message: 64 << 20, prepared: 1 << 20 };
}

/// Answers a client until it leaves.
pub async fn serve<E: Engine>(socket: TcpStream, engine: E, allowance: Allowance) -> Result<(), Failure> {
    // What the server itself says is short, and must get through even if it is that the limit is too low.
    let mut limits = Limits::at_most(allowance.message);
    limits.server = Limits::default().server;
    let mut connection = Framed::new(socket, Codec::server().with_limits(limits));
    connection.set_backpressure_boundary(BATCH);
    let outcome = match startup::accept(&mut connection, E::SETTINGS).await {
        Ok(true) => session::run(&mut connection, engine, allowance.prepared).await,
        other => other.map(drop),
    };
    let Err(Fault { sqlstate, message, .. }) = outcome else { return Ok(()) };
    // The client may be gone, so this is only an attempt.
    let _ = connection.send(ErrorResponse::new(&ErrorField::required("FATAL", sqlstate, &message))).await;
    Err(message.into())
}

/// Sends all that has been encoded so far.
pub async fn flush(connection: &mut Connection) -> Result<(), Error> {
    SinkExt::<Message<'_>>::flush(connection).await
}
