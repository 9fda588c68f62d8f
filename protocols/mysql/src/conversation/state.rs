//! Where a connection stands, and whose turn it is.

use std::collections::VecDeque;

use super::interruptions::Interruptions;
use super::kind::{Kind, Label, Shape};
use super::statements::Statements;
use super::wrapping::Wrapping;
use crate::packet::Extent;
use crate::{Capabilities, Direction, Error, Limits, ValueType};

/// The room for waiting commands that is kept after a burst, so that ordinary traffic does not allocate.
const KEPT_QUEUE: usize = 1024;

/// What the server owes for a command.
#[derive(Clone, Copy, Debug)]
pub(super) enum Reply {
    /// OK, EOF or ERR.
    Status,
    /// The same, and success closes every statement.
    Reset,
    Statistics,
    FieldList,
    Prepare,
    Results(Format),
    Fetch {
        statement_id: u32,
    },
    Authentication,
    Replication,
    /// Nothing; but the statement's earlier results still need it, so it closes only in its turn.
    Close {
        statement_id: u32,
    },
    /// Nothing, or MySQL's ERR for a command that is too short and otherwise has no answer.
    Refusal,
}

/// The format of a result's rows.
#[derive(Clone, Copy, Debug)]
pub(super) enum Format {
    Text,
    Binary { statement_id: u32, cursor: bool },
}

/// What a run of definitions describes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Group {
    /// The parameters of a new statement, whose `columns` come next.
    Parameters {
        statement_id: u32,
        columns: u16,
        metadata_follows: bool,
    },
    PreparedColumns {
        statement_id: u32,
    },
    Result {
        format: Format,
        columns: u64,
    },
}

/// The rows of a result.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rows {
    pub(super) kind: Kind,
    pub(super) format: Format,
    /// Another result follows, whatever the end of this one says.
    pub(super) more: bool,
    /// An ordinary OK may come in place of the first row.
    pub(super) may_be_cut_short: bool,
}

/// What comes next.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Step {
    #[default]
    Greeting,
    Login,
    /// `answer` is what to call the client's next message.
    Authentication {
        turn: Direction,
        answer: Kind,
    },
    Idle,
    Reply(Reply),
    Definitions {
        group: Group,
        left: u64,
    },
    DefinitionsEnd(Group),
    Rows(Rows),
    Upload(Format),
}

impl Step {
    pub(super) const AUTHENTICATING: Self =
        Self::Authentication { turn: Direction::Server, answer: Kind::AuthMoreDataResponse };
}

#[derive(Clone, Debug, Default)]
pub(crate) struct State {
    pub(crate) limits: Limits,
    /// None before the greeting, then the server's offer, then what both sides have.
    pub(crate) capabilities: Capabilities,
    pub(super) step: Step,
    /// The next id of the exchange under way.
    pub(crate) sequence: u8,
    /// Commands that wait behind that exchange, each with the id that its reply starts at.
    pub(super) pipeline: VecDeque<(Reply, u8)>,
    pub(super) statements: Statements,
    /// The types in the definitions that are arriving.
    pub(super) defined: Vec<ValueType>,
    /// What each side's last message is decoded with.
    pub(crate) shapes: [Shape; 2],
    /// Whether each side's next message was last found to be early.
    pub(crate) early: [bool; 2],
    /// Whether the greeting was seen, and was MariaDB's.
    pub(super) is_mariadb: bool,
    pub(super) interruptions: Interruptions,
    pub(super) wrapping: Wrapping,
}

impl State {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { limits, ..Self::default() }
    }

    pub(crate) fn established(capabilities: Capabilities, limits: Limits) -> Self {
        let mut state = Self { capabilities, step: Step::Idle, ..Self::new(limits) };
        state.wrapping.agree_on(capabilities);
        state
    }

    #[inline]
    pub(crate) fn limit(&self, direction: Direction) -> usize {
        match (self.step, direction) {
            (Step::Greeting, _) | (Step::Login, Direction::Client) => self.limits.handshake,
            (_, Direction::Client) => self.limits.client,
            (_, Direction::Server) => self.limits.server,
        }
    }

    /// The id for a message that this side sends now.
    #[inline]
    pub(crate) fn next_sequence(&self, direction: Direction) -> u8 {
        let client_is_asked =
            matches!(self.step, Step::Login | Step::Upload(_) | Step::Authentication { turn: Direction::Client, .. });
        match direction {
            Direction::Server if client_is_asked || matches!(self.step, Step::Idle) => self.interrupting_sequence(),
            Direction::Client if !client_is_asked => 0,
            _ => self.sequence,
        }
    }

    pub(crate) fn awaits_answer(&self) -> bool {
        !matches!(self.step, Step::Greeting | Step::Login | Step::Idle) || self.interruptions.refusals > 0
    }

    /// The message at the start of `input`, if it is whole and its turn has come.
    #[inline]
    pub(crate) fn measure(&mut self, direction: Direction, input: &[u8]) -> Result<Option<Extent>, Error> {
        if self.wrapping.is_suspected(direction) {
            self.check_wrapping(direction, input)?;
        }
        let measured = Extent::measure(input, self.limit(direction));
        let Ok(Some(extent)) = measured else {
            self.early[direction as usize] = false;
            if direction == Direction::Client {
                self.note_unfinished(input);
            }
            return measured;
        };
        if direction == Direction::Client {
            self.interruptions.unfinished = None;
        }
        let early = !self.is_due(direction, extent.sequence, extent.first_chunk(input));
        self.early[direction as usize] = early;
        if early {
            return Ok(None);
        }
        if direction == Direction::Client {
            self.check_queue(extent.sequence).inspect_err(|_| self.early[direction as usize] = true)?;
        }
        if self.wrapping.is_suspected(direction) {
            self.note_plain_message(direction, input);
        }
        Ok(Some(extent))
    }

    /// Whether enough has been heard from the other side to say what a message is.
    #[inline]
    fn is_due(&self, direction: Direction, sequence: u8, head: &[u8]) -> bool {
        match direction {
            Direction::Client => self.is_client_due(sequence, head),
            Direction::Server => self.is_server_due(sequence, head),
        }
    }

    /// Moves past a message, and says what it is.
    #[inline]
    pub(crate) fn advance(&mut self, direction: Direction, extent: Extent, payload: &[u8]) -> Result<Label, Error> {
        let capabilities = self.capabilities;
        let kind = match direction {
            Direction::Client => self.client_sent(extent, payload),
            Direction::Server => self.server_sent(extent, payload)?,
        };
        Ok(Label { kind, capabilities, extent })
    }

    /// Moves past a message of this end's own, which cannot be put off until it is due.
    #[cfg(feature = "tokio")]
    #[inline]
    pub(crate) fn send(&mut self, direction: Direction, extent: Extent, head: &[u8]) -> Result<(), Error> {
        // A client knows its statement without the server's answer, and a server may hang up at any time.
        let is_exempt = match direction {
            Direction::Client => extent.sequence == 0 && !matches!(self.step, Step::Greeting),
            Direction::Server => head.first() == Some(&0xff),
        };
        if !is_exempt && !self.is_due(direction, extent.sequence, head) {
            return Err(Error::Unexpected { direction, tag: head.first().copied() });
        }
        if direction == Direction::Client {
            self.check_queue(extent.sequence)?;
        }
        // A message that is refused is not sent, so its id is still free.
        let sequence = self.sequence;
        self.advance(direction, extent, head).map(drop).inspect_err(|_| self.sequence = sequence)
    }

    pub(super) fn expect(&mut self, reply: Reply, sequence: u8) {
        self.pipeline.push_back((reply, sequence));
        if matches!(self.step, Step::Idle) {
            self.finish_exchange();
        }
    }

    /// Turns to the next command that has a reply.
    pub(super) fn finish_exchange(&mut self) {
        (self.step, self.sequence) = loop {
            match self.pipeline.pop_front() {
                None => {
                    self.pipeline.shrink_to(KEPT_QUEUE);
                    break (Step::Idle, 0);
                }
                Some((Reply::Refusal, _)) => {
                    self.interruptions.refusals = self.interruptions.refusals.saturating_add(1)
                }
                Some((Reply::Close { statement_id }, _)) => self.statements.close(statement_id),
                Some((Reply::Authentication, sequence)) => break (Step::AUTHENTICATING, sequence),
                Some((reply, sequence)) => break (Step::Reply(reply), sequence),
            }
        };
    }
}
