//! Why a conversation cannot go on.

use std::{fmt, io};

use protoenc::__plumbing::error_conversions;
use protoenc::{DecodeError, EncodeError};

use crate::Direction;

/// Why a message could not be read or written.
///
/// A connection can go on after an error in encoding, after [`TooManyCommands`](Self::TooManyCommands), and after a
/// [`Malformed`](Self::Malformed) message from the client, which the server answers with an ERR if it
/// [awaits an answer](crate::Conversation::awaits_answer). After any other error it should be closed.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A whole message arrived, but its contents do not fit its layout.
    #[non_exhaustive]
    Malformed {
        /// The size of the message with its headers: how far to skip.
        len: usize,
        /// The field at fault, and what is wrong with it.
        error: DecodeError,
    },
    /// A message's headers add up to more than its [limit](crate::Limits).
    #[non_exhaustive]
    TooLong {
        /// What the headers so far say.
        len: usize,
        /// The most that they may say.
        limit: usize,
    },
    /// The packets of one long message are not numbered in order.
    #[non_exhaustive]
    OutOfSequence {
        /// The id that was due.
        expected: u8,
        /// The id that came.
        found: u8,
    },
    /// A message that this side cannot send at this point.
    #[non_exhaustive]
    Unexpected {
        /// Who sent it.
        direction: Direction,
        /// Its first byte, unless it is empty.
        tag: Option<u8>,
    },
    /// The server has started a stream of replication, which this crate does not follow.
    Replication,
    /// A value does not fit its message. Nothing was written.
    Encode(EncodeError),
    /// The stream failed, or ended inside a message.
    Io(io::Error),
    /// The client has sent more commands ahead of their answers than the [limit](crate::Limits::queued_commands). The
    /// command is not consumed: take it again after the server has answered an earlier one.
    #[non_exhaustive]
    TooManyCommands {
        /// The most that may wait.
        limit: usize,
    },
    /// A `COM_STMT_PREPARE_OK` would open more statements than the [limit](crate::Limits::statements).
    #[non_exhaustive]
    TooManyStatements {
        /// The most that may be open.
        limit: usize,
    },
    /// The bytes after an `SslRequest` are TLS records, not the packets inside them.
    Encrypted,
    /// Compression was agreed, and the bytes after the login are compressed packets, not the packets inside them.
    Compressed,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed { error, .. } => write!(f, "malformed message: {error}"),
            Self::TooLong { len, limit } => write!(f, "message length {len} is over the limit of {limit}"),
            Self::OutOfSequence { expected, found } => write!(f, "packet {found} where {expected} was due"),
            Self::Unexpected { direction, tag: Some(tag) } => {
                write!(f, "unexpected message starting with {tag:#04x} from the {direction}")
            }
            Self::Unexpected { direction, tag: None } => write!(f, "unexpected empty message from the {direction}"),
            Self::Replication => f.write_str("replication streams are not supported"),
            Self::Encode(error) => write!(f, "cannot encode the message: {error}"),
            Self::Io(error) => error.fmt(f),
            Self::TooManyCommands { limit } => {
                write!(f, "the commands that wait for an answer are over the limit of {limit}")
            }
            Self::TooManyStatements { limit } => write!(f, "the open statements are over the limit of {limit}"),
            Self::Encrypted => f.write_str("the connection is encrypted with TLS: decrypt its bytes first"),
            Self::Compressed => f.write_str("the connection is compressed: decompress its bytes first"),
        }
    }
}

error_conversions!(Error);
