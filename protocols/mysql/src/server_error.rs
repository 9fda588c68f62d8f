//! An ERR that outlives the input.

use std::borrow::Cow;
use std::{fmt, str};

use crate::ErrPacket;

/// An owned [`ErrPacket`], which is a [`std::error::Error`]. It displays as the command-line clients print it.
///
/// ```
/// use protoenc_mysql::{ErrPacket, ServerError};
///
/// fn refuse(packet: ErrPacket<'_>) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
///     Err(ServerError::from(packet).into())
/// }
///
/// let error = refuse(ErrPacket::new(1046, b"3D000", "No database selected")).unwrap_err();
/// assert_eq!(error.to_string(), "ERROR 1046 (3D000): No database selected");
/// assert_eq!(error.downcast_ref().map(ServerError::code), Some(1046));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct ServerError {
    code: u16,
    sqlstate: Option<[u8; 5]>,
    message: Box<[u8]>,
}

impl ServerError {
    /// The server's error number.
    pub const fn code(&self) -> u16 {
        self.code
    }

    /// The SQLSTATE, if there is one and it is text.
    pub fn sqlstate(&self) -> Option<&str> {
        str::from_utf8(self.sqlstate.as_ref()?).ok()
    }

    /// The message, with U+FFFD for bytes that are not UTF-8.
    pub fn message(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.message)
    }

    /// The packet that it was made from, byte for byte, to read or to send on.
    pub fn packet(&self) -> ErrPacket<'_> {
        ErrPacket { code: self.code, sqlstate: self.sqlstate, message: &self.message }
    }
}

impl From<ErrPacket<'_>> for ServerError {
    fn from(ErrPacket { code, sqlstate, message }: ErrPacket<'_>) -> Self {
        Self { code, sqlstate, message: message.into() }
    }
}

impl From<&ErrPacket<'_>> for ServerError {
    fn from(packet: &ErrPacket<'_>) -> Self {
        Self::from(*packet)
    }
}

impl fmt::Display for ServerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ERROR {}", self.code)?;
        if let Some(sqlstate) = &self.sqlstate {
            write!(f, " ({})", sqlstate.escape_ascii())?;
        }
        write!(f, ": {}", self.message())
    }
}

impl fmt::Debug for ServerError {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ServerError").field(&self.packet()).finish()
    }
}

impl std::error::Error for ServerError {}
