//! The two kinds of connection.

use std::thread;
use std::time::{Duration, SystemTime};

use protoenc::{WireDecode, WireEncode};
use protoenc_postgres::replication::*;
use protoenc_postgres::*;

use crate::wire::Client;

pub fn now() -> Timestamptz {
    Timestamptz::from_system_time_floor(SystemTime::now()).unwrap()
}

/// An ordinary session.
pub struct Sql(Client);

impl Sql {
    pub fn connect(port: u16) -> Self {
        let mut sql = Self(Client::session(port));
        sql.run("set timezone = 'UTC'");
        sql
    }

    /// The first value of the last row, or the error.
    pub fn try_run(&mut self, sql: &str) -> Result<String, String> {
        let mut result = Ok(String::new());
        self.0.send(Query::new(sql)).receive(|message| {
            match message {
                Message::Backend(Backend::DataRow(row)) => {
                    let value = row.values.iter().next().flatten().unwrap_or_default();
                    result = Ok(String::from_utf8(value.to_vec()).unwrap());
                }
                Message::Backend(Backend::ErrorResponse(error)) => result = Err(format!("{sql}: {error:?}")),
                _ => {}
            }
            message.name() != "ReadyForQuery"
        });
        result
    }

    pub fn run(&mut self, sql: &str) -> String {
        self.try_run(sql).unwrap()
    }

    pub fn get<T: for<'de> DecodeValue<'de, Text>>(&mut self, sql: &str) -> T {
        T::decode_value(self.run(sql).as_bytes()).unwrap()
    }

    /// The server answers neither a status update nor feedback, so their effect has to be polled for.
    pub fn wait_for(&mut self, sql: &str, expected: &str) {
        for _ in 0..6000 {
            if self.run(sql) == expected {
                return;
            }
            thread::sleep(Duration::from_millis(10));
        }
        assert_eq!(self.run(sql), expected);
    }
}

/// A replication connection.
pub struct Feed {
    pub client: Client,
    /// Of pgoutput's protocol. Even versions get their values in binary.
    pub version: u8,
    decoder: LogicalDecoder,
    marker: Sql,
}

impl Feed {
    pub fn connect(port: u16, mode: &str) -> Self {
        let parameters = [("user", "trusted"), ("database", "postgres"), ("replication", mode)];
        let mut client = Client::connect(port);
        client.send(StartupMessage::new(&parameters.map(|(name, value)| StartupParameter::new(name, value))));
        assert_eq!(client.replies().last().unwrap(), "ReadyForQuery");
        Self { client, version: 0, decoder: LogicalDecoder::new(), marker: Sql::connect(port) }
    }

    /// Asks for all that the `version` has.
    pub fn logical(port: u16, version: u8) -> Self {
        let mut feed = Self { version, ..Self::connect(port, "database") };
        let options = match version {
            1 => "",
            2 => ", binary 'true', streaming 'on'",
            3 => ", streaming 'on', two_phase 'on'",
            _ => ", binary 'true', streaming 'parallel', two_phase 'on'",
        };
        feed.marker.run(&format!("select pg_create_logical_replication_slot('v{version}', 'pgoutput')"));
        feed.client.send(Query::new(&format!(
            "START_REPLICATION SLOT v{version} LOGICAL 0/0 \
             (proto_version '{version}', publication_names 'shop', messages 'true'{options})"
        )));
        feed.client.receive(|message| message.name() != "CopyBothResponse");
        feed
    }

    pub fn next(&mut self) -> PrimaryMessage<'static> {
        let mut payload = Vec::new();
        self.client.receive(|message| match message {
            Message::Backend(Backend::CopyBothResponse(_)) => true,
            Message::Backend(Backend::CopyData(piece)) => {
                payload = piece.data.to_vec();
                false
            }
            _ => panic!("{message:?}"),
        });
        let payload = payload.leak();
        let message = PrimaryMessage::decode_exact(payload).unwrap();
        assert_eq!(message.encode_to_vec().unwrap(), payload);
        message
    }

    /// All that the server has to say about what has been done so far, even in a transaction that is still open.
    pub fn drain(&mut self) -> Vec<LogicalMessage<'static>> {
        // The commit flushes the log, which the server would not read otherwise.
        self.marker.run("select pg_logical_emit_message(false, 'marker', ''); insert into shop.ballast values ('')");
        let mut messages = Vec::new();
        loop {
            let PrimaryMessage::XLogData(wal) = self.next() else { continue };
            let data = self.decoder.decode(wal.data).unwrap();
            let again = XLogData { start: wal.start, wal_end: wal.wal_end, sent_at: wal.sent_at, data };
            assert_eq!(again.encode_to_vec(), wal.encode_to_vec(), "{data:?}");
            if let Some(end) = end_of(data) {
                assert_eq!(end, wal.start, "{data:?}");
            }
            match (messages.last(), data) {
                (_, LogicalMessage::CustomMessage(message)) if message.prefix == "marker" => return messages,
                // The ballast is not published, and leaves streams and, before PostgreSQL 15, transactions empty.
                (Some(LogicalMessage::StreamStart(_)), LogicalMessage::StreamStop(_))
                | (Some(LogicalMessage::Begin(_)), LogicalMessage::Commit(_)) => drop(messages.pop()),
                _ => messages.push(data),
            }
        }
    }

    pub fn stop(&mut self) {
        assert!(self.client.send(CopyDone).replies().ends_with(&["START_REPLICATION".into(), "ReadyForQuery".into()]));
    }

    /// An `int4` as this feed has it.
    pub fn int(&self, value: i32) -> TupleValue<'static> {
        match self.version % 2 {
            0 => TupleValue::Binary(value.to_be_bytes().to_vec().leak()),
            _ => TupleValue::Text(value.to_string().leak().as_bytes()),
        }
    }

    /// Text or an enum's label as this feed has it.
    pub fn text<'a>(&self, text: &'a str) -> TupleValue<'a> {
        if self.version.is_multiple_of(2) {
            TupleValue::Binary(text.as_bytes())
        } else {
            TupleValue::Text(text.as_bytes())
        }
    }
}

/// The place that the server also puts in the XLogData around a message.
fn end_of(message: LogicalMessage<'_>) -> Option<Lsn> {
    match message {
        LogicalMessage::Commit(Commit { end_lsn, .. })
        | LogicalMessage::StreamCommit(StreamCommit { end_lsn, .. })
        | LogicalMessage::Prepare(Prepare { end_lsn, .. })
        | LogicalMessage::StreamPrepare(StreamPrepare { end_lsn, .. })
        | LogicalMessage::CommitPrepared(CommitPrepared { end_lsn, .. })
        | LogicalMessage::RollbackPrepared(RollbackPrepared { end_lsn, .. }) => Some(end_lsn),
        LogicalMessage::StreamAbort(abort) => abort.abort_lsn,
        _ => None,
    }
}
