//! Finding the end of a message from its first bytes.

use protoenc::WireDecode;

use super::{Kind, Step};
use crate::{Error, ProtocolVersion};

/// The length field at the start of `input`, once it has arrived.
#[inline]
fn length(input: &[u8], min: usize, limit: usize) -> Result<Option<usize>, Error> {
    let Some(field) = input.first_chunk().copied().map(i32::from_be_bytes) else { return Ok(None) };
    match usize::try_from(field) {
        Ok(len) if len > limit => Err(Error::TooLong { len, limit }),
        Ok(len) if len >= min => Ok(Some(len)),
        _ => Err(Error::InvalidLength(field)),
    }
}

#[inline]
pub(super) fn tagged(kind: Kind, input: &[u8], limit: usize) -> Result<Step, Error> {
    Ok(match length(&input[1..], 4, limit)? {
        Some(len) if len < input.len() => Step::Frame(kind, 1 + len),
        _ => Step::Incomplete,
    })
}

pub(super) fn untagged(input: &[u8], limit: usize) -> Result<Step, Error> {
    let Some(len) = length(input, 8, limit)? else { return Ok(Step::Incomplete) };
    let Ok((code, _)) = ProtocolVersion::decode(&input[4..]) else { return Ok(Step::Incomplete) };
    if input.len() < len {
        return Ok(Step::Incomplete);
    }
    let kind = match code {
        ProtocolVersion::SSL_REQUEST => Kind::SslRequest,
        ProtocolVersion::GSSENC_REQUEST => Kind::GssEncRequest,
        ProtocolVersion::CANCEL_REQUEST => Kind::CancelRequest,
        version if version.major < 3 => return Err(Error::UnsupportedVersion(version)),
        _ => Kind::StartupMessage,
    };
    Ok(Step::Frame(kind, len))
}

/// The only message that must be searched for its end. The small limit bounds what repeating the search can cost.
pub(super) fn error_v2(input: &[u8], limit: usize) -> Result<Step, Error> {
    match input[1..].iter().take(limit).position(|&byte| byte == 0) {
        Some(text_len) => Ok(Step::Frame(Kind::ErrorResponseV2, text_len + 2)),
        None if input.len() > limit => Err(Error::TooLong { len: input.len(), limit }),
        None => Ok(Step::Incomplete),
    }
}
