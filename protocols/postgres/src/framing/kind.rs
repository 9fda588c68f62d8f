//! Decoding a whole frame.

use protoenc::WireDecode;

use super::endings;
use crate::{Error, Message};

/// The layout that a message is decoded with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    SslRequest,
    SslResponse,
    GssEncRequest,
    GssEncResponse,
    CancelRequest,
    StartupMessage,
    ErrorResponseV2,
    PasswordMessage,
    SaslInitialResponse,
    SaslResponse,
    GssResponse,
    Frontend,
    Backend,
}

impl Kind {
    #[inline]
    pub(crate) fn decode(self, frame: &[u8]) -> Result<Message<'_>, Error> {
        let decoded = match self {
            Self::SslRequest => WireDecode::decode_exact(frame).map(Message::SslRequest),
            Self::SslResponse => WireDecode::decode_exact(frame).map(Message::SslResponse),
            Self::GssEncRequest => WireDecode::decode_exact(frame).map(Message::GssEncRequest),
            Self::GssEncResponse => WireDecode::decode_exact(frame).map(Message::GssEncResponse),
            Self::CancelRequest => WireDecode::decode_exact(frame).map(Message::CancelRequest),
            Self::StartupMessage => WireDecode::decode_exact(frame).map(Message::StartupMessage),
            Self::ErrorResponseV2 => WireDecode::decode_exact(frame).map(Message::ErrorResponseV2),
            Self::PasswordMessage => WireDecode::decode_exact(frame).map(Message::PasswordMessage),
            Self::SaslInitialResponse => WireDecode::decode_exact(frame).map(Message::SaslInitialResponse),
            Self::SaslResponse => WireDecode::decode_exact(frame).map(Message::SaslResponse),
            Self::GssResponse => WireDecode::decode_exact(frame).map(Message::GssResponse),
            Self::Frontend => WireDecode::decode_exact(frame).map(Message::Frontend),
            Self::Backend => WireDecode::decode_exact(frame).map(Message::Backend),
        };
        decoded.or_else(|error| endings::forgive(self, frame).ok_or(Error::Malformed { len: frame.len(), error }))
    }
}
