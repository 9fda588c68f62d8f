//! How much memory a peer can claim.

/// The longest payloads that a [`Conversation`](crate::Conversation) accepts, over all the packets of a message, and
/// the most that it remembers between messages.
///
/// A message is refused at the first header that takes it over its limit.
///
/// ```
/// use protoenc_mysql::{Conversation, Direction, Error, Limits};
///
/// let mut conversation = Conversation::with_limits(Limits::at_most(512));
/// conversation.feed(Direction::Server, b"\x01\x02\0\0");
/// assert!(matches!(conversation.next_message(Direction::Server), Err(Error::TooLong { len: 513, .. })));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The greeting and the handshake response, which anyone can send: 1 MiB. Their largest part, the connection
    /// attributes, ends at 64 KiB in both servers.
    pub handshake: usize,
    /// The client's other messages: 1 GiB, the highest `max_allowed_packet` of both servers.
    pub client: usize,
    /// The server's other messages: 1 GiB, the highest `max_allowed_packet` of their client libraries.
    pub server: usize,
    /// How many commands may wait behind the one that is being answered: 65,536. The next is
    /// [`TooManyCommands`](crate::Error::TooManyCommands).
    pub queued_commands: usize,
    /// How many prepared statements may be open: 65,536, four times what both servers allow by default over all their
    /// connections. The next is [`TooManyStatements`](crate::Error::TooManyStatements).
    pub statements: usize,
}

impl Limits {
    /// The defaults, each lowered to `max` if it is higher.
    pub fn at_most(max: usize) -> Self {
        Self {
            handshake: max.min(1 << 20),
            client: max.min(1 << 30),
            server: max.min(1 << 30),
            queued_commands: max.min(1 << 16),
            statements: max.min(1 << 16),
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::at_most(usize::MAX)
    }
}
