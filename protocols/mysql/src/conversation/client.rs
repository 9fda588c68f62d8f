//! What the client's messages are, and what they oblige the server to.

use std::mem;

use protoenc::{DecodeError, WireDecode};

use super::kind::{Kind, Shape};
use super::state::{Format, Reply, State, Step};
use super::statements::remember;
use crate::packet::Extent;
use crate::{BulkFlags, Capabilities, ClientOptions, Command, CommandContext, Direction, Error, ExecuteFlags};

const FIELD_LIST: u8 = 0x04;
const CHANGE_USER: u8 = 0x11;
const STMT_SEND_LONG_DATA: u8 = 0x18;
const STMT_CLOSE: u8 = 0x19;

/// `COM_BINLOG_DUMP`, `COM_BINLOG_DUMP_GTID` and `COM_SUBSCRIBE_GROUP_REPLICATION_STREAM`.
const STREAMS: [u8; 3] = [0x12, 0x1e, 0x21];

impl State {
    pub(super) fn is_client_due(&self, sequence: u8, head: &[u8]) -> bool {
        match self.step {
            Step::Greeting => false,
            _ if !self.is_command(sequence) => true,
            Step::Idle => true,
            // Only a command starts at 0. Anything else answers a request that is yet to be seen.
            _ => sequence == 0 && !self.needs_pending_statement(head),
        }
    }

    fn is_command(&self, sequence: u8) -> bool {
        !matches!(self.step, Step::Login | Step::Upload(_))
            && !self.continues_authentication(sequence)
            && self.interruptions.abandoned_upload != Some(sequence)
    }

    /// Fails if the client's next message is a command for which there is no room.
    pub(super) fn check_queue(&self, sequence: u8) -> Result<(), Error> {
        let limit = self.limits.queued_commands;
        let is_full = self.pipeline.len() >= limit && !matches!(self.step, Step::Idle);
        if is_full && self.is_command(sequence) { Err(Error::TooManyCommands { limit }) } else { Ok(()) }
    }

    /// Plugins decide who speaks when, and some send twice in a row, so the sequence id has the last word.
    fn continues_authentication(&self, sequence: u8) -> bool {
        let Step::Authentication { turn, .. } = self.step else { return false };
        let has_moved_on = !self.pipeline.is_empty();
        sequence == self.sequence && !has_moved_on || turn == Direction::Client && sequence != 0
    }

    fn needs_pending_statement(&self, head: &[u8]) -> bool {
        let statement_id = match self.as_server_reads(head) {
            Ok(Command::StmtExecute(execute)) => execute.statement_id,
            Ok(Command::StmtBulkExecute(bulk)) => bulk.statement_id,
            Ok(Command::StmtSendLongData { statement_id, .. } | Command::StmtReset { statement_id }) => statement_id,
            _ => return false,
        };
        self.statements.may_be_pending(statement_id)
    }

    /// Servers carry out a command whatever bytes follow its last field.
    fn as_server_reads<'a>(&self, payload: &'a [u8]) -> Result<Command<'a>, DecodeError> {
        Command::decode_with(self.capabilities.into(), payload).map(|(command, _)| command)
    }

    /// Never fails: the server goes on after a malformed message too, and decoding its fields will say what is wrong.
    pub(super) fn client_sent(&mut self, extent: Extent, payload: &[u8]) -> Kind {
        if self.interruptions.abandoned_upload.take() == Some(extent.sequence) {
            self.interruptions.abandoned_upload = (!payload.is_empty()).then_some(extent.next_sequence());
            return Kind::LocalInfileData;
        }
        let kind = match self.step {
            Step::Login => self.log_in(payload),
            Step::Authentication { answer, .. } if self.continues_authentication(extent.sequence) => {
                self.step = Step::AUTHENTICATING;
                answer
            }
            Step::Upload(format) => {
                if payload.is_empty() {
                    self.step = Step::Reply(Reply::Results(format));
                }
                Kind::LocalInfileData
            }
            _ => return self.command(extent.next_sequence(), payload),
        };
        self.sequence = extent.next_sequence();
        kind
    }

    fn log_in(&mut self, payload: &[u8]) -> Kind {
        if let Ok((options, rest)) = ClientOptions::decode(payload) {
            if rest.is_empty() && options.capabilities().contains(Capabilities::SSL) {
                self.wrapping.start_tls();
                return Kind::SslRequest;
            }
            self.capabilities &= options.capabilities();
            self.wrapping.agree_on(self.capabilities);
        }
        self.step = Step::AUTHENTICATING;
        Kind::HandshakeResponse
    }

    fn command(&mut self, reply_sequence: u8, payload: &[u8]) -> Kind {
        let mut parameters = None;
        let reply = match self.as_server_reads(payload) {
            Ok(Command::Query { .. } | Command::ProcessInfo) => Some(Reply::Results(Format::Text)),
            Ok(Command::FieldList { .. }) => Some(Reply::FieldList),
            Ok(Command::Statistics) => Some(Reply::Statistics),
            Ok(Command::ChangeUser(_)) => Some(Reply::Authentication),
            Ok(Command::ResetConnection) => Some(Reply::Reset),
            Ok(Command::StmtPrepare { .. }) => {
                self.statements.preparing();
                Some(Reply::Prepare)
            }
            Ok(Command::StmtExecute(execute)) => {
                parameters = self.execute(execute.statement_id, payload);
                let cursor = execute.flags.contains(ExecuteFlags::CURSOR_READ_ONLY);
                Some(Reply::Results(Format::Binary { statement_id: execute.statement_id, cursor }))
            }
            Ok(Command::StmtBulkExecute(bulk)) => {
                parameters = self.execute(bulk.statement_id, payload);
                Some(Reply::Results(Format::Binary { statement_id: bulk.statement_id, cursor: false }))
            }
            Ok(Command::StmtSendLongData { statement_id, parameter, .. }) => {
                if let Some(statement) = self.statements.get_mut(statement_id) {
                    statement.note_long_data(parameter);
                }
                None
            }
            Ok(Command::StmtReset { statement_id }) => {
                if let Some(statement) = self.statements.get_mut(statement_id) {
                    statement.long_data.clear();
                }
                Some(Reply::Status)
            }
            Ok(Command::StmtClose { statement_id }) => Some(Reply::Close { statement_id }),
            Ok(Command::StmtFetch { statement_id, .. }) => Some(Reply::Fetch { statement_id }),
            Ok(Command::Unknown { code, .. }) if STREAMS.contains(&code) => Some(Reply::Replication),
            // That includes `COM_QUIT`, which some servers answer before they hang up.
            Ok(_) => Some(Reply::Status),
            Err(_) => self.reply_to_malformed(payload),
        };
        self.interruptions.is_unanswered = matches!(reply, None | Some(Reply::Close { .. } | Reply::Refusal));
        if let Some(reply) = reply {
            self.expect(reply, reply_sequence);
        }
        Kind::Command { parameters }
    }

    /// A server may make sense of a command that this crate cannot, and then answers it as usual.
    fn reply_to_malformed(&self, payload: &[u8]) -> Option<Reply> {
        match payload.first().copied() {
            Some(STMT_SEND_LONG_DATA | STMT_CLOSE) => (!self.is_mariadb).then_some(Reply::Refusal),
            Some(FIELD_LIST) => Some(Reply::FieldList),
            Some(CHANGE_USER) => Some(Reply::Authentication),
            _ => Some(Reply::Results(Format::Text)),
        }
    }

    /// Sets aside what this execution is decoded with, and remembers its types for the next. Returns the statement's
    /// parameter count.
    fn execute(&mut self, statement_id: u32, payload: &[u8]) -> Option<u16> {
        // Only a client's own codec gets here early, and it has no use for the parameters.
        if self.statements.may_be_pending(statement_id) {
            return None;
        }
        let statement = self.statements.get_mut(statement_id)?;
        let shape = &mut self.shapes[Direction::Client as usize];
        *shape = Shape { types: statement.parameter_types.clone(), long_data: mem::take(&mut statement.long_data) };

        let ctx =
            CommandContext { capabilities: self.capabilities, statement: Some(shape.statement(statement.parameters)) };
        let known = &mut statement.parameter_types;
        match super::kind::command(ctx, payload) {
            Ok(Command::StmtExecute(execute)) => {
                if let Some(parameters) = execute.parameters.filter(|sent| sent.sends_types() && !sent.is_empty()) {
                    remember(known, parameters.iter().map(|parameter| parameter.value_type));
                }
            }
            Ok(Command::StmtBulkExecute(bulk)) => {
                if let Some(rows) = bulk.rows.filter(|_| bulk.flags.contains(BulkFlags::SEND_TYPES_TO_SERVER)) {
                    remember(known, rows.types());
                }
            }
            _ => {}
        }
        Some(statement.parameters)
    }
}
