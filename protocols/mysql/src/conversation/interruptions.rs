//! The ERRs that answer no command in its turn: those with which a server hangs up, and MySQL's refusals of commands
//! that otherwise have no answer.

use super::state::{State, Step};
use crate::Direction;
use crate::packet::Extent;

/// `ER_MALFORMED_PACKET`.
const MALFORMED: u16 = 1835;

/// Shutdown; a message that is too large, out of order, unreadable or too slow; `KILL`; and MySQL's idle timeout.
fn is_hang_up(code: u16) -> bool {
    matches!(code, 1053 | 1153..=1161 | 1927 | 4031)
}

fn error_code(head: &[u8]) -> Option<u16> {
    let [0xff, low, high, ..] = *head else { return None };
    Some(u16::from_le_bytes([low, high]))
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Interruptions {
    /// The id after the headers of a client's message that is not whole, or is too long. A server that gives up on
    /// the message has counted them.
    pub(super) unfinished: Option<u8>,
    /// The client's last command has no answer, so an ERR about it comes while the server seems idle.
    pub(super) is_unanswered: bool,
    /// How many refusals may come before the next answer.
    pub(super) refusals: usize,
    /// The id of the next piece of a file that the client may still be sending after an ERR.
    pub(super) abandoned_upload: Option<u8>,
}

impl State {
    /// Notes how much has arrived of the client's next message.
    pub(crate) fn note_unfinished(&mut self, input: &[u8]) {
        self.interruptions.unfinished = Extent::sequence_after_headers(input, self.limit(Direction::Client));
    }

    /// Whether this ERR, which comes in the client's turn, is about something that the client has been seen to send.
    /// Any other may answer a command that is yet to be fed.
    pub(super) fn interrupts(&self, head: &[u8]) -> bool {
        let Interruptions { unfinished, is_unanswered, .. } = self.interruptions;
        let is_sending = unfinished.is_some() || is_unanswered || matches!(self.step, Step::Upload(_));
        is_sending && error_code(head).is_some_and(is_hang_up) || self.is_refusal(head)
    }

    pub(super) fn is_refusal(&self, head: &[u8]) -> bool {
        self.interruptions.refusals > 0 && error_code(head) == Some(MALFORMED)
    }

    /// The id of an ERR that the server sends in the client's turn.
    pub(super) fn interrupting_sequence(&self) -> u8 {
        let Interruptions { unfinished, refusals, .. } = self.interruptions;
        unfinished.unwrap_or(if refusals > 0 { 1 } else { self.sequence })
    }
}
