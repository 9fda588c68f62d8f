use std::{fmt, io};

use protoenc::__plumbing::error_conversions;
use protoenc::{DecodeError, EncodeError};

use crate::{Direction, ProtocolVersion};

/// Why a message could not be read or written.
///
/// A connection can go on after [`Malformed`](Self::Malformed) and [`Encode`](Self::Encode). After any other error in
/// reading, nothing says where the next message starts.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A whole message arrived, but its contents do not fit its layout.
    #[non_exhaustive]
    Malformed {
        /// The size of the message with its header: how far to skip.
        len: usize,
        /// The field at fault, and what is wrong with it.
        error: DecodeError,
    },
    /// A length field is over its [limit](crate::Limits).
    #[non_exhaustive]
    TooLong {
        /// What the field says.
        len: usize,
        /// The most that it may say.
        limit: usize,
    },
    /// A length field is negative, or too small to cover the header.
    InvalidLength(i32),
    /// A message starts with a byte that this side cannot send, either at all or at this point.
    #[non_exhaustive]
    Unexpected {
        /// Who sent it.
        direction: Direction,
        /// Its first byte.
        tag: u8,
    },
    /// The client asks for a protocol before 3.0, whose messages have no length.
    UnsupportedVersion(ProtocolVersion),
    /// The bytes belong to TLS or GSSAPI encryption. What is inside it is a conversation of its own.
    Encrypted,
    /// A value does not fit its message. Nothing was written.
    Encode(EncodeError),
    /// The stream failed, or ended inside a message.
    Io(io::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed { error, .. } => write!(f, "malformed message: {error}"),
            Self::TooLong { len, limit } => write!(f, "message length {len} is over the limit of {limit}"),
            Self::InvalidLength(len) => write!(f, "invalid message length {len}"),
            Self::Unexpected { direction, tag } => {
                write!(f, "unexpected message type `{}` from the {direction}", tag.escape_ascii())
            }
            Self::UnsupportedVersion(version) => write!(f, "unsupported protocol version {version}"),
            Self::Encrypted => f.write_str("the connection is encrypted"),
            Self::Encode(error) => write!(f, "cannot encode the message: {error}"),
            Self::Io(error) => error.fmt(f),
        }
    }
}

error_conversions!(Error);
