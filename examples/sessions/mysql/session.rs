//! One connection, from the greeting to its last command.

use futures_util::{SinkExt, StreamExt};
use protoenc_mysql::{
    Body, Capabilities, Codec, ColumnCount, ColumnDefinition41, ColumnType, Command, EofPacket, ErrPacket, Error,
    HandshakeV10, Limits, OkHeader, OkPacket, Payload, Status, TextRow, Value,
};
use tokio::net::TcpStream;
use tokio_util::codec::Framed;

use super::statements::Statements;
use super::{Connection, Cursor, Engine, Fault, Format, Plan, flush};
use crate::support::net::{BATCH, Failure};
use crate::support::query;

const OFFER: Capabilities = Capabilities::MYSQL
    .union(Capabilities::LONG_FLAG)
    .union(Capabilities::CONNECT_WITH_DB)
    .union(Capabilities::TRANSACTIONS)
    .union(Capabilities::MULTI_RESULTS)
    .union(Capabilities::PS_MULTI_RESULTS)
    .union(Capabilities::CONNECT_ATTRS)
    .union(Capabilities::PLUGIN_AUTH_LENENC_CLIENT_DATA)
    .union(Capabilities::DEPRECATE_EOF)
    .union(Capabilities::QUERY_ATTRIBUTES);

/// MySQL's default `max_allowed_packet`.
const MAX_MESSAGE: usize = 64 << 20;

const UNKNOWN_COMMAND: ErrPacket<'static> = ErrPacket::new(1047, b"08S01", "unknown command");
const OUT_OF_ORDER: ErrPacket<'static> = ErrPacket::new(1156, b"08S01", "got packets out of order");
const NO_TLS: ErrPacket<'static> = ErrPacket::new(1043, b"08S01", "TLS is not available");

pub struct Session<E: Engine> {
    pub engine: E,
    pub connection: Connection,
    pub statements: Statements<E::Plan>,
}

impl<E: Engine> Session<E> {
    pub fn new(socket: TcpStream, engine: E) -> Self {
        let mut connection = Framed::new(socket, Codec::server().with_limits(Limits::at_most(MAX_MESSAGE)));
        // The one output buffer is sent whenever it gets this full, so a result of any size needs no more memory.
        connection.set_backpressure_boundary(BATCH);
        Self { engine, connection, statements: Statements::new() }
    }

    pub async fn run(mut self, connection_id: u32) -> Result<(), Failure> {
        // No password is checked, so the scramble need not be random.
        let greeting = HandshakeV10::new(
            "8.0.40-protoenc",
            connection_id,
            OFFER,
            b"any password will do\0",
            "mysql_native_password",
        );
        self.connection.send(greeting).await?;
        let outcome = self.serve().await;
        if let Err(error) = &outcome {
            let code = if matches!(error, Error::TooLong { .. }) { 1153 } else { 1835 };
            // The client may be gone, so this is only an attempt.
            let _ = self.connection.send(ErrPacket::new(code, b"08S01", &error.to_string())).await;
        }
        Ok(outcome?)
    }

    async fn serve(&mut self) -> Result<(), Error> {
        while let Some(frame) = self.connection.next().await.transpose()? {
            match (frame.sequence(), frame.message()?.body) {
                (1, Body::HandshakeResponse(_)) => self.send_ok().await?,
                (1, Body::SslRequest(_)) => return self.connection.send(NO_TLS).await,
                (0, Body::Command(Command::Quit)) => break,
                (0, Body::Command(command)) => match self.answer(command).await {
                    Ok(()) => {}
                    Err(Fault::Refusal { code, sqlstate, message }) => {
                        self.send(ErrPacket::new(code, &sqlstate, &message)).await?
                    }
                    Err(Fault::Connection(error)) => return Err(error),
                },
                _ => return self.connection.send(OUT_OF_ORDER).await,
            }
            flush(&mut self.connection).await?;
        }
        Ok(())
    }

    async fn answer(&mut self, command: Command<'_>) -> Result<(), Fault> {
        match command {
            Command::Query { query: sql, .. } => self.query(sql).await?,
            Command::StmtPrepare { query: sql } => self.prepare(sql).await?,
            Command::StmtExecute(execute) => self.execute(execute).await?,
            Command::StmtFetch { statement_id, rows } => self.fetch(statement_id, rows).await?,
            Command::StmtReset { statement_id } => self.reset(statement_id).await?,
            Command::StmtClose { statement_id } => self.statements.close(statement_id),
            // It has no answer. The execution that follows lacks its value, and is refused.
            Command::StmtSendLongData { .. } => {}
            Command::ResetConnection | Command::ChangeUser(_) => {
                self.statements.close_all();
                self.send_ok().await?;
            }
            Command::Ping | Command::InitDb { .. } => self.send_ok().await?,
            _ => self.send(UNKNOWN_COMMAND).await?,
        }
        Ok(())
    }

    async fn query(&mut self, sql: &[u8]) -> Result<(), Fault> {
        if let Some((column, value)) = setting(query::statement(sql)) {
            self.send(ColumnCount::new(1)).await?;
            self.send_definitions([column].into_iter()).await?;
            self.send(TextRow::new([value])).await?;
            return Ok(self.send_end(Status::empty()).await?);
        }
        if self.engine.has_no_effect(query::statement(sql)) {
            return Ok(self.send_ok().await?);
        }
        let plan = self.engine.plan(sql)?;
        self.send_result(&plan, plan.open(None, Format::Text)?).await
    }

    /// Sends a whole result set. An error may take the place of any of its rows.
    pub async fn send_result(&mut self, plan: &E::Plan, mut cursor: impl Cursor) -> Result<(), Fault> {
        let columns = plan.definitions();
        self.send(ColumnCount::new(columns.len())).await?;
        self.send_definitions(columns).await?;
        cursor.send_rows(u64::MAX, &mut self.connection).await?;
        Ok(self.send_end(Status::empty()).await?)
    }

    pub async fn send_definitions(
        &mut self,
        columns: impl Iterator<Item = ColumnDefinition41<'_>>,
    ) -> Result<(), Error> {
        for column in columns {
            self.send(column).await?;
        }
        if self.deprecates_eof() { Ok(()) } else { self.send_end(Status::empty()).await }
    }

    pub async fn send_end(&mut self, status: Status) -> Result<(), Error> {
        let status = status | Status::AUTOCOMMIT;
        if self.deprecates_eof() {
            self.send(OkPacket { header: OkHeader::Eof, ..OkPacket::new(status) }).await
        } else {
            self.send(EofPacket::new(status)).await
        }
    }

    /// Encodes a message into the output buffer. The codec numbers it.
    pub async fn send(&mut self, payload: impl Payload) -> Result<(), Error> {
        self.connection.feed(payload).await
    }

    pub async fn send_ok(&mut self) -> Result<(), Error> {
        self.send(OkPacket::new(Status::AUTOCOMMIT)).await
    }

    fn deprecates_eof(&self) -> bool {
        self.connection.codec().capabilities().contains(Capabilities::DEPRECATE_EOF)
    }
}

/// Drivers ask for these while they connect, and give up on an error.
fn setting(sql: &[u8]) -> Option<(ColumnDefinition41<'static>, Value<'static>)> {
    let (name, column_type, value) = if sql.eq_ignore_ascii_case(b"select @@max_allowed_packet") {
        ("@@max_allowed_packet", ColumnType::LONGLONG, Value::UInt(MAX_MESSAGE as u64))
    } else if sql.eq_ignore_ascii_case(b"select @@socket") {
        ("@@socket", ColumnType::VAR_STRING, Value::Bytes(b""))
    } else {
        return None;
    };
    Some((ColumnDefinition41::new(name, column_type), value))
}
