//! Messages on byte streams.

pub mod io;
pub mod plumbing;
#[cfg(feature = "tokio")]
pub mod tokio;

use crate::error::{DecodeError, DecodeErrorKind, Detail};
use crate::{Borrowing, Source, WireDecode};

/// The default limit on one message.
const DEFAULT_MAX_LEN: usize = 16 << 20;
/// The room that a buffer may keep between messages.
const KEPT_CAPACITY: usize = 256 << 10;

/// Remembers what the last attempt to decode was waiting for, so that a message which trickles in is not decoded again
/// for every byte.
#[derive(Clone, Copy, Debug)]
struct Progress {
    max_len: usize,
    /// How many bytes the last attempt had, and how many the next one needs.
    tried: usize,
    wanted: usize,
    /// A byte that has to come first, and how far it has been looked for.
    awaited: Option<(u8, usize)>,
}

impl Progress {
    const fn new(max_len: usize) -> Self {
        Self { max_len, tried: 0, wanted: 1, awaited: None }
    }

    fn is_worth_trying(&mut self, bytes: &[u8]) -> bool {
        let Some((byte, searched)) = &mut self.awaited else { return bytes.len() >= self.wanted };
        let has_come = bytes.get(*searched..).is_none_or(|new| new.contains(byte));
        *searched = bytes.len();
        // Trying now and then without it finds text that is over its limit.
        has_come || bytes.len() >= self.max_len.min(self.tried.saturating_mul(2))
    }

    /// The message at the start of `bytes` and its length, or `None` if more bytes are needed.
    fn attempt<'de, T: WireDecode<'de>>(
        &mut self,
        ctx: T::Context,
        bytes: &'de [u8],
    ) -> Result<Option<(T, usize)>, DecodeError> {
        if !self.is_worth_trying(bytes) {
            return Ok(None);
        }
        let too_long = |len: usize| {
            let detail = Detail::Limit { value: len as u64, limit: self.max_len as u64 };
            DecodeError::detailed(DecodeErrorKind::TooLong, detail)
        };
        let outcome = match Source::new(bytes).decode_with::<T>(ctx) {
            Ok((_, rest)) if rest.len() == bytes.len() => {
                Err(DecodeError::custom("a message on a stream must take at least one byte"))
            }
            Ok((_, rest)) if bytes.len() - rest.len() > self.max_len => Err(too_long(bytes.len() - rest.len())),
            Ok((message, rest)) => Ok(Some((message, bytes.len() - rest.len()))),
            Err(error) => match error.needed().map(|needed| bytes.len().saturating_add(needed)) {
                Some(wanted) if wanted <= self.max_len => {
                    let awaited = error.awaited_terminator().and_then(<[u8]>::last).map(|byte| (*byte, bytes.len()));
                    *self = Self { tried: bytes.len(), wanted, awaited, ..*self };
                    return Ok(None);
                }
                Some(wanted) => Err(too_long(wanted).at_place_of(error)),
                None => Err(error),
            },
        };
        *self = Self::new(self.max_len);
        outcome
    }

    /// The error for a stream that ends after `bytes`.
    fn cut_short<'de, T: WireDecode<'de>>(ctx: T::Context, bytes: &'de [u8]) -> DecodeError {
        T::decode_with(ctx, bytes).err().unwrap_or(DecodeError::incomplete(1))
    }
}
