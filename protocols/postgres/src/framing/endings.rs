//! The client's messages that have no fields, and whose end the server does not check.

use super::Kind;
use crate::{CopyDone, Frontend, GssEncRequest, Message, SslRequest, Terminate};

/// What the server reads a frame as, if it only has spare bytes that the server passes over. Those are dropped.
#[cold]
pub(super) fn forgive(kind: Kind, frame: &[u8]) -> Option<Message<'static>> {
    // Anything but zeros behind a request's code is more likely a CancelRequest with one wrong bit.
    let is_padded = || frame.iter().skip(8).all(|byte| *byte == 0);
    match (kind, frame) {
        (Kind::Frontend, [b'X', ..]) => Some(Message::Frontend(Frontend::Terminate(Terminate))),
        (Kind::Frontend, [b'c', ..]) => Some(Message::Frontend(Frontend::CopyDone(CopyDone))),
        (Kind::SslRequest, _) if is_padded() => Some(Message::SslRequest(SslRequest)),
        (Kind::GssEncRequest, _) if is_padded() => Some(Message::GssEncRequest(GssEncRequest)),
        _ => None,
    }
}
