//! What the server's messages are, up to the start of a result set.

use std::mem;

use protoenc::{DecodeError, WireDecode};

use super::kind::{Kind, decode};
use super::state::{Format, Group, Reply, State, Step};
use crate::packet::Extent;
use crate::{AuthMoreData, Capabilities, ColumnCount, Direction, Error, HandshakeV10, PrepareOk};

/// One message from the server.
#[derive(Clone, Copy)]
pub(super) struct Received<'a> {
    pub(super) payload: &'a [u8],
    extent: Extent,
    capabilities: Capabilities,
}

impl<'a> Received<'a> {
    pub(super) fn decode<T: WireDecode<'a, Context: From<Capabilities>>>(self) -> Result<T, Error> {
        decode(self.capabilities, self.payload).map_err(|error| self.malformed(error))
    }

    fn malformed(self, error: DecodeError) -> Error {
        Error::Malformed { len: self.extent.wire_len, error }
    }

    pub(super) fn unexpected(self) -> Error {
        Error::Unexpected { direction: Direction::Server, tag: self.payload.first().copied() }
    }

    /// EOF or OK, if it ends a list. A text row starts with the same byte if its first value has 16 MiB or more; and
    /// the length cannot tell an OK, which may carry session state, from any shorter row.
    #[inline]
    pub(super) fn end_marker(self) -> Option<Kind> {
        const EOF_LEN: usize = 5;
        let is_ok = self.capabilities.contains(Capabilities::DEPRECATE_EOF) && self.payload.len() != EOF_LEN;
        (self.payload.first() == Some(&0xfe) && self.extent.packets == 1).then_some(if is_ok {
            Kind::Ok
        } else {
            Kind::Eof
        })
    }
}

impl State {
    #[inline]
    pub(super) fn is_server_due(&self, sequence: u8, head: &[u8]) -> bool {
        match self.step {
            // Out of turn the server can only send an ERR. Its id shows that no message of the client has come before.
            Step::Login | Step::Idle | Step::Upload(_) => {
                sequence == self.sequence && head.first() == Some(&0xff) || self.interrupts(head)
            }
            Step::Authentication { turn: Direction::Client, .. } => sequence == self.sequence || self.interrupts(head),
            _ => true,
        }
    }

    #[inline]
    pub(super) fn server_sent(&mut self, extent: Extent, payload: &[u8]) -> Result<Kind, Error> {
        let message = Received { payload, extent, capabilities: self.capabilities };
        let due_sequence = mem::replace(&mut self.sequence, extent.next_sequence());
        match self.step {
            _ if payload.first() == Some(&0xff) => Ok(self.error(due_sequence, payload)),
            Step::Rows(rows) => self.row(rows, message),
            Step::Definitions { group, left } => self.definition(group, left, message),
            Step::DefinitionsEnd(group) => self.definitions_end(group, message),
            Step::Reply(reply) => self.reply(reply, message),
            Step::Greeting => {
                self.capabilities = message.decode::<HandshakeV10<'_>>()?.capabilities();
                self.is_mariadb = !self.capabilities.contains(Capabilities::MYSQL);
                self.step = Step::Login;
                Ok(Kind::Handshake)
            }
            Step::Authentication { .. } => Ok(self.authenticate(message)),
            Step::Login | Step::Idle | Step::Upload(_) => Err(message.unexpected()),
        }
    }

    fn error(&mut self, due_sequence: u8, payload: &[u8]) -> Kind {
        if payload.starts_with(b"\xff\xff\xff") && self.capabilities.contains(Capabilities::MARIADB_PROGRESS) {
            return Kind::ProgressReport;
        }
        if self.is_refusal(payload) {
            // The answer to the next command is still to start.
            self.sequence = due_sequence;
            self.interruptions.refusals -= 1;
            return Kind::Err;
        }
        self.interruptions.refusals = 0;
        match self.step {
            Step::Reply(Reply::Prepare) => self.statements.prepared(None),
            Step::Upload(_) => self.interruptions.abandoned_upload = Some(due_sequence),
            _ => {}
        }
        self.finish_exchange();
        Kind::Err
    }

    fn authenticate(&mut self, message: Received<'_>) -> Kind {
        self.interruptions.refusals = 0;
        let (kind, answer) = match message.payload {
            [0x00, ..] => {
                self.statements.close_all();
                self.finish_exchange();
                return Kind::Ok;
            }
            [0xfe] => (Kind::OldAuthSwitchRequest, Kind::AuthSwitchResponse),
            [0xfe, ..] => (Kind::AuthSwitchRequest, Kind::AuthSwitchResponse),
            // MariaDB's dialog plugin starts its prompts with the same byte.
            [0x02, ..] if self.capabilities.contains(Capabilities::MULTI_FACTOR_AUTHENTICATION) => {
                (Kind::AuthNextFactor, Kind::AuthSwitchResponse)
            }
            _ => (Kind::AuthMoreData, Kind::AuthMoreDataResponse),
        };
        let goes_on = message.decode().is_ok_and(|data: AuthMoreData<'_>| data == AuthMoreData::FAST_AUTH_SUCCESS);
        self.step = Step::Authentication { turn: if goes_on { Direction::Server } else { Direction::Client }, answer };
        kind
    }

    fn reply(&mut self, reply: Reply, message: Received<'_>) -> Result<Kind, Error> {
        self.interruptions.refusals = 0;
        let kind = match (reply, message.payload.first()) {
            (Reply::Results(format), _) => return self.result(format, message),
            (Reply::Prepare, _) => return self.prepared(message),
            (Reply::Fetch { statement_id }, _) => return self.fetched(statement_id, message),
            (Reply::Replication, _) => return Err(Error::Replication),
            (Reply::FieldList, _) => match message.end_marker() {
                Some(kind) => kind,
                None => return Ok(Kind::FieldDefinition),
            },
            (Reply::Statistics, _) => Kind::StatisticsResponse,
            (Reply::Reset, Some(0x00)) => {
                self.statements.close_all();
                Kind::Ok
            }
            (_, Some(0x00)) => Kind::Ok,
            _ => message.end_marker().ok_or_else(|| message.unexpected())?,
        };
        self.finish_exchange();
        Ok(kind)
    }

    fn prepared(&mut self, message: Received<'_>) -> Result<Kind, Error> {
        let ok @ PrepareOk { statement_id, columns, parameters, metadata_follows, .. } = message.decode()?;
        if self.statements.len() >= self.limits.statements {
            return Err(Error::TooManyStatements { limit: self.limits.statements });
        }
        self.statements.prepared(Some(ok));
        let group = Group::Parameters { statement_id, columns, metadata_follows };
        self.start_definitions(group, parameters.into(), metadata_follows);
        Ok(Kind::PrepareOk)
    }

    fn result(&mut self, format: Format, message: Received<'_>) -> Result<Kind, Error> {
        match (message.payload.first(), message.end_marker()) {
            (Some(0x00), _) => self.end_result(Kind::Ok, format, false, message),
            // `SHUTDOWN` succeeds this way.
            (_, Some(kind)) => self.end_result(kind, format, false, message),
            (Some(0xfb), _) => {
                self.step = Step::Upload(format);
                Ok(Kind::LocalInfileRequest)
            }
            _ => {
                let ColumnCount { count, metadata_follows } = message.decode()?;
                // The type of each column is kept for the rows.
                if matches!(format, Format::Binary { .. }) && count > u16::MAX.into() {
                    let error = DecodeError::custom("a statement has at most 65,535 columns");
                    return Err(message.malformed(error.in_field(&"ColumnCount.count")));
                }
                self.start_definitions(Group::Result { format, columns: count }, count, metadata_follows);
                Ok(Kind::ColumnCount)
            }
        }
    }
}
