//! Telling messages apart by what came before them.

mod client;
mod interruptions;
pub(crate) mod kind;
mod results;
mod server;
pub(crate) mod state;
mod statements;
mod wrapping;

use std::fmt;

use protoenc::__plumbing::FeedBuffer;

use self::state::State;
use crate::{Capabilities, Error, Limits, Message};

/// Who sent some bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// The client.
    Client,
    /// The server.
    Server,
}

impl Direction {
    /// The other side.
    #[must_use]
    pub const fn opposite(self) -> Self {
        if matches!(self, Self::Client) { Self::Server } else { Self::Client }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Client { "client" } else { "server" })
    }
}

/// Follows both sides of one connection, and says what each message is.
///
/// Bytes alone cannot: `00` opens an OK, a prepared statement's answer and a row; `fe` and `fb` have as many meanings;
/// and an execution does not repeat its statement's types. Give it what each side sends, cut anywhere. A client may
/// send commands without waiting for their answers.
///
/// TLS and compression wrap the packets, so take them off first. Bytes that are still wrapped give
/// [`Error::Encrypted`] or [`Error::Compressed`], for both sides from then on.
///
/// ```
/// use protoenc_mysql::{Body, Capabilities, Conversation, Direction, Limits};
///
/// let mut conversation = Conversation::established(Capabilities::PROTOCOL_41, Limits::default());
/// conversation.feed(Direction::Client, b"\x05\0\0\0\x03do");
/// assert!(conversation.next_message(Direction::Client)?.is_none());
/// conversation.feed(Direction::Client, b" 1");
/// assert_eq!(conversation.next_message(Direction::Client)?.unwrap().name(), "COM_QUERY");
///
/// conversation.feed(Direction::Server, b"\x07\0\0\x01\0\x03\0\x02\0\0\0");
/// let answer = conversation.next_message(Direction::Server)?.unwrap();
/// assert!(matches!(answer.body, Body::Ok(ok) if ok.affected_rows == 3));
/// # Ok::<(), protoenc_mysql::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Conversation {
    state: State,
    /// Indexed by direction.
    buffers: [FeedBuffer; 2],
    /// Where `decode`, which cannot change its input, joins the packets of a long message.
    joined: FeedBuffer,
}

impl Conversation {
    /// A connection from its first byte, with the default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// A connection from its first byte.
    pub fn with_limits(limits: Limits) -> Self {
        Self { state: State::new(limits), ..Self::default() }
    }

    /// A connection that is past authentication, taken up before a command. `capabilities` are those of both sides.
    pub fn established(capabilities: Capabilities, limits: Limits) -> Self {
        Self { state: State::established(capabilities, limits), ..Self::default() }
    }

    /// Says that any TLS and compression are taken off before the bytes get here.
    ///
    /// Without this, the first message after either was agreed is checked for their headers. A plain one passes too,
    /// unless it happens to start the same way, as a login of 66,326 bytes does.
    #[must_use]
    pub fn with_plain_bytes(mut self) -> Self {
        self.state.expect_plain_bytes();
        self
    }

    /// The limits in force.
    pub fn limits(&self) -> &Limits {
        &self.state.limits
    }

    /// The context for the next message: the server's offer after the greeting, and after the handshake response the
    /// flags that both sides have.
    pub fn capabilities(&self) -> Capabilities {
        self.state.capabilities
    }

    /// The sequence id for a message that this side sends now. For an ERR that cuts the client's message short, it
    /// follows the headers that were read.
    pub fn next_sequence(&self, direction: Direction) -> u8 {
        self.state.next_sequence(direction)
    }

    /// Keeps a copy of more bytes from one side, for [`next_message`](Self::next_message).
    pub fn feed(&mut self, direction: Direction, bytes: &[u8]) {
        self.buffers[direction as usize].push(bytes);
        if direction == Direction::Client {
            // The server's next message may refuse these bytes before anyone has asked for them.
            self.state.note_unfinished(self.buffers[direction as usize].waiting());
        }
    }

    /// The next message among the bytes fed from one side.
    ///
    /// `None` means that more bytes are needed from that side or, if it then [awaits its peer](Self::awaits_peer),
    /// that the other side's messages must be taken first.
    ///
    /// # Errors
    ///
    /// If a message is over a limit, malformed, out of place or still wrapped. After a [malformed](Error::Malformed)
    /// one from the client, the next call goes on behind it.
    #[inline]
    pub fn next_message(&mut self, direction: Direction) -> Result<Option<Message<'_>>, Error> {
        let buffer = &mut self.buffers[direction as usize];
        let Some(extent) = self.state.measure(direction, buffer.waiting())? else {
            buffer.compact();
            return Ok(None);
        };
        let payload = extent.join(buffer.take(extent.wire_len));
        let label = self.state.advance(direction, extent, payload)?;
        label.decode(&self.state.shapes[direction as usize], payload).map(Some)
    }

    /// The message at the start of `input`, and the bytes after it, for callers that have a buffer of their own.
    ///
    /// After `None`, call again with the same bytes and more. Bytes that were [fed](Self::feed) play no part. Only a
    /// message of several packets is copied, to join them. The message also borrows the conversation, which holds the
    /// types of rows and parameters.
    ///
    /// # Errors
    ///
    /// As for [`next_message`](Self::next_message). To go on after a malformed message, skip as many bytes as the
    /// error says.
    #[inline]
    pub fn decode<'message, 'input: 'message>(
        &'message mut self,
        direction: Direction,
        input: &'input [u8],
    ) -> Result<Option<(Message<'message>, &'input [u8])>, Error> {
        self.joined.compact();
        let Some(extent) = self.state.measure(direction, input)? else { return Ok(None) };
        let (frame, rest) = input.split_at(extent.wire_len);
        let payload = if extent.packets == 1 {
            extent.first_chunk(frame)
        } else {
            self.joined.push(frame);
            extent.join(self.joined.take(frame.len()))
        };
        let label = self.state.advance(direction, extent, payload)?;
        Ok(Some((label.decode(&self.state.shapes[direction as usize], payload)?, rest)))
    }

    /// How many bytes fed from one side have not been taken as messages.
    pub fn buffered(&self, direction: Direction) -> usize {
        self.buffers[direction as usize].waiting().len()
    }

    /// Whether the last attempt to take a message from this side found one that has no meaning until the other side
    /// has spoken: an answer before its question, an execution before the statement's `COM_STMT_PREPARE_OK`, or one of
    /// [too many](Error::TooManyCommands) commands.
    ///
    /// No limit applies to the bytes behind that message, so stop reading from that side meanwhile.
    pub fn awaits_peer(&self, direction: Direction) -> bool {
        self.state.early[direction as usize]
    }

    /// Whether the server has yet to answer something that the client has sent.
    ///
    /// A server asks this after a [malformed](Error::Malformed) command. The client reads no answer to
    /// `COM_STMT_CLOSE` or `COM_STMT_SEND_LONG_DATA`, and would take an ERR for the answer to its next command. Only
    /// MySQL sends one all the same, if the command is too short.
    pub fn awaits_answer(&self) -> bool {
        self.state.awaits_answer()
    }
}
