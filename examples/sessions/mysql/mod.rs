//! The MySQL side of a server, for any [`Engine`]. It takes any user with any password, and answers queries and
//! prepared statements, with cursors.

mod session;
mod statements;

use std::sync::atomic::{AtomicU32, Ordering};

use futures_util::SinkExt;
use protoenc_mysql::{Body, Codec, ColumnDefinition41, Error};
use tokio::net::TcpStream;
use tokio_util::codec::Framed;

use crate::support::net::Failure;
use session::Session;

/// A client's socket, with the one buffer that all its replies are encoded into.
pub type Connection = Framed<TcpStream, Codec>;

/// What makes sense of a session's queries.
pub trait Engine {
    type Plan: Plan;

    fn plan(&self, sql: &[u8]) -> Result<Self::Plan, Fault>;

    /// Whether `sql` asks for nothing that is not so already, and gets an OK.
    fn has_no_effect(&self, _sql: &[u8]) -> bool {
        false
    }
}

/// A query that gives rows. It is cheap to clone.
pub trait Plan: Clone {
    type Cursor: Cursor;

    /// Whether it ends with `limit ?`.
    fn has_parameter(&self) -> bool;

    fn definitions(&self) -> impl ExactSizeIterator<Item = ColumnDefinition41<'_>> + Send;

    /// Fails if the query has a parameter and is given none.
    fn open(&self, parameter: Option<u64>, format: Format) -> Result<Self::Cursor, Fault>;
}

/// Queries are answered with text rows, and prepared statements with binary ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Binary,
}

/// A query with its parameter filled in, and how far it has run.
pub trait Cursor {
    /// Sends the remaining rows, or `max_rows` of them, and returns whether there may be more.
    async fn send_rows(&mut self, max_rows: u64, connection: &mut Connection) -> Result<bool, Fault>;
}

/// Why a command failed.
pub enum Fault {
    /// The client gets an ERR, and the connection goes on.
    Refusal { code: u16, sqlstate: [u8; 5], message: String },
    /// The connection ends.
    Connection(Error),
}

impl Fault {
    pub fn new(code: u16, sqlstate: &[u8; 5], message: impl Into<String>) -> Self {
        Self::Refusal { code, sqlstate: *sqlstate, message: message.into() }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Connection(error)
    }
}

/// Answers a client until it leaves.
pub async fn serve(socket: TcpStream, engine: impl Engine) -> Result<(), Failure> {
    static CONNECTIONS: AtomicU32 = AtomicU32::new(1);
    Session::new(socket, engine).run(CONNECTIONS.fetch_add(1, Ordering::Relaxed)).await
}

/// Sends all that has been encoded so far.
pub async fn flush(connection: &mut Connection) -> Result<(), Error> {
    SinkExt::<Body<'_>>::flush(connection).await
}
