use std::fmt;

use protoenc::__plumbing::FeedBuffer;

use crate::framing::{Framing, Step};
use crate::{Error, Limits, Message};

/// Who sent some bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// The client, or frontend.
    Client,
    /// The server, or backend.
    Server,
}

impl Direction {
    /// The other side.
    #[must_use]
    pub const fn opposite(self) -> Self {
        match self {
            Self::Client => Self::Server,
            Self::Server => Self::Client,
        }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Client => "client",
            Self::Server => "server",
        })
    }
}

/// Follows both sides of one connection, and says what each message is.
///
/// Bytes alone cannot: a tag means different things from each side, the first messages have none, and `p` is four
/// messages. Give it what each side sends, cut anywhere and interleaved in any way. It does not judge whether the
/// messages make sense in their order.
///
/// ```
/// use protoenc_postgres::{Conversation, Direction};
///
/// let mut conversation = Conversation::new();
/// let mut names = Vec::new();
/// for (direction, bytes) in [
///     (Direction::Client, &b"\0\0\0\x08\x04\xd2\x16\x2f"[..]),
///     (Direction::Server, b"N"),
///     (Direction::Client, b"\0\0\0\x12\0\x03\0\0user\0"),
///     (Direction::Client, b"app\0\0"),
///     (Direction::Server, b"R\0\0\0\x08\0\0\0\x03"),
///     (Direction::Client, b"p\0\0\0\x07pw\0"),
/// ] {
///     conversation.feed(direction, bytes);
///     while let Some(message) = conversation.next_message(direction)? {
///         names.push(message.name());
///     }
/// }
/// assert_eq!(
///     names,
///     ["SSLRequest", "SSLResponse", "StartupMessage", "AuthenticationCleartextPassword", "PasswordMessage"]
/// );
/// # Ok::<(), protoenc_postgres::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Conversation {
    framing: Framing,
    /// Indexed by direction.
    buffers: [FeedBuffer; 2],
}

impl Conversation {
    /// A connection from its first byte, with the default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// A connection from its first byte.
    pub fn with_limits(limits: Limits) -> Self {
        Self { framing: Framing::new(limits), ..Self::default() }
    }

    /// A connection that is past authentication, taken up between two messages.
    pub fn established(limits: Limits) -> Self {
        Self { framing: Framing::established(limits), ..Self::default() }
    }

    /// Says that any encryption is taken off before the bytes get here, as in a decrypted capture. Once the server has
    /// accepted a request for it, the client's next message is then read rather than being [`Error::Encrypted`].
    ///
    /// A server should start a new conversation inside the encryption instead. This one cannot tell what came through
    /// it from plain bytes that someone slipped in behind the request.
    #[must_use]
    pub fn with_plain_bytes(mut self) -> Self {
        self.framing.is_plain = true;
        self
    }

    /// The limits in force.
    pub fn limits(&self) -> &Limits {
        &self.framing.limits
    }

    /// Keeps a copy of more bytes from one side, for [`next_message`](Self::next_message).
    pub fn feed(&mut self, direction: Direction, bytes: &[u8]) {
        self.buffers[direction as usize].push(bytes);
    }

    /// The next message among the bytes fed from one side.
    ///
    /// `None` means that more bytes are needed from that side or, while it [awaits its peer](Self::awaits_peer), that
    /// the other side's messages must be taken first.
    ///
    /// # Errors
    ///
    /// A [malformed](Error::Malformed) message is skipped, so the next call goes on after it. Any other error repeats.
    #[inline]
    pub fn next_message(&mut self, direction: Direction) -> Result<Option<Message<'_>>, Error> {
        let buffer = &mut self.buffers[direction as usize];
        match self.framing.step(direction, buffer.waiting())? {
            Step::Frame(kind, len) => kind.decode(buffer.take(len)).map(Some),
            Step::Incomplete | Step::Early => {
                buffer.compact();
                Ok(None)
            }
        }
    }

    /// The message at the start of `input`, and the bytes after it, for callers that have a buffer of their own.
    ///
    /// Nothing is copied or kept: after `None`, call again with the same bytes and more. Bytes that were
    /// [fed](Self::feed) play no part.
    ///
    /// # Errors
    ///
    /// To go on after a [malformed](Error::Malformed) message, skip as many bytes as the error says.
    #[inline]
    pub fn decode<'a>(
        &mut self,
        direction: Direction,
        input: &'a [u8],
    ) -> Result<Option<(Message<'a>, &'a [u8])>, Error> {
        let Step::Frame(kind, len) = self.framing.step(direction, input)? else { return Ok(None) };
        let (frame, rest) = input.split_at(len);
        Ok(Some((kind.decode(frame)?, rest)))
    }

    /// How many bytes fed from one side have not been taken as messages.
    pub fn buffered(&self, direction: Direction) -> usize {
        self.buffers[direction as usize].waiting().len()
    }

    /// Whether this side's next bytes may have no meaning until the other side has spoken: the server's before the
    /// client opens, and the client's before an encryption request is answered or an authentication method is named.
    ///
    /// No limit applies to such bytes, so stop reading from that side meanwhile. Once the other side has refused the
    /// connection or cannot be followed any more, nothing waits for it: such bytes are an error.
    pub fn awaits_peer(&self, direction: Direction) -> bool {
        self.framing.awaits_peer(direction)
    }
}
