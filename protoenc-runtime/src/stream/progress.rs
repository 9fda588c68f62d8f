//! Finding the end of a message that arrives in pieces.

use crate::decode::{Source, WireDecode};
use crate::error::{Cause, DecodeError, DecodeErrorKind};

/// A shorter message gets the budget of one this long, so that it may come a byte at a time.
const SHORTEST_BUDGETED: usize = 64 << 10;
const OVER_BUDGET: &str = "the message arrives in so many pieces that finding its end takes more than `max_passes`";

/// What one message may cost.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    pub(super) max_len: usize,
    pub(super) max_passes: usize,
    pub(super) nesting: Nesting,
}

/// The settings of each message's [`Source`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Nesting {
    pub(super) max_depth: u32,
    pub(super) max_stack: Option<usize>,
}

impl Nesting {
    #[inline]
    pub(super) fn limit(self, source: Source<'_>) -> Source<'_> {
        let source = source.max_depth(self.max_depth);
        self.max_stack.map_or(source, |bytes| source.max_stack(bytes))
    }
}

impl Limits {
    pub(super) const DEFAULT: Self = Self {
        max_len: 16 << 20,
        max_passes: 1024,
        nesting: Nesting { max_depth: Source::DEFAULT_MAX_DEPTH, max_stack: None },
    };

    pub(super) const fn with_max_depth(self, max_depth: u32) -> Self {
        Self { nesting: Nesting { max_depth, ..self.nesting }, ..self }
    }

    pub(super) const fn with_max_stack(self, bytes: usize) -> Self {
        Self { nesting: Nesting { max_stack: Some(bytes), ..self.nesting }, ..self }
    }
}

/// Decoding cannot be resumed, so each attempt starts from the message's first byte. This remembers what the last one
/// was waiting for, so that the next is made only when it can get further.
#[derive(Clone, Copy, Debug)]
pub(super) struct Progress {
    pub(super) limits: Limits,
    /// How many bytes the last attempt had, and how many the next one needs.
    tried: usize,
    wanted: usize,
    /// A terminator that has to come first, and how far it has been looked for.
    awaited: Option<(&'static [u8], usize)>,
    /// The bytes of all the attempts at this message together.
    spent: u64,
}

impl Progress {
    pub(super) const fn new(limits: Limits) -> Self {
        Self { limits, tried: 0, wanted: 1, awaited: None, spent: 0 }
    }

    fn is_worth_trying(&mut self, bytes: &[u8]) -> bool {
        let Some((terminator, searched)) = &mut self.awaited else { return bytes.len() >= self.wanted };
        // It may have begun in the bytes that were searched already.
        let unsearched = bytes.get(searched.saturating_sub(terminator.len() - 1)..);
        let has_come = unsearched.is_none_or(|unsearched| contains(unsearched, terminator));
        *searched = bytes.len();
        // Trying now and then without it finds text that is over its limit.
        has_come || bytes.len() >= self.limits.max_len.min(self.tried.saturating_mul(2))
    }

    /// The message at the start of `bytes` and its length, or `None` if more bytes are needed.
    pub(super) fn attempt<'de, T: WireDecode<'de>>(
        &mut self,
        ctx: T::Context,
        bytes: &'de [u8],
    ) -> Result<Option<(T, usize)>, DecodeError> {
        if !self.is_worth_trying(bytes) {
            return Ok(None);
        }
        let outcome = match self.source(bytes).decode_with::<T>(ctx) {
            Ok((message, rest)) => match bytes.len() - rest.len() {
                0 => Err(DecodeError::custom("a message on a stream must take at least one byte")),
                len if len > self.limits.max_len => Err(DecodeError::from_cause(self.too_long(len))),
                len => Ok(Some((message, len))),
            },
            Err(error) => match self.wait(bytes.len(), error) {
                Ok(()) => return Ok(None),
                Err(error) => Err(error),
            },
        };
        *self = Self::new(self.limits);
        outcome
    }

    /// Notes what an attempt on `tried` bytes lacked, unless more of them cannot help or would cost too much.
    fn wait(&mut self, tried: usize, error: DecodeError) -> Result<(), DecodeError> {
        let Some(needed) = error.needed() else { return Err(error) };
        let (wanted, spent) = (tried.saturating_add(needed), self.spent.saturating_add(tried as u64));
        if wanted > self.limits.max_len {
            return Err(error.restate(self.too_long(wanted)));
        }
        if spent / tried.max(SHORTEST_BUDGETED) as u64 > self.limits.max_passes as u64 {
            return Err(error.restate(Cause::Message(DecodeErrorKind::TooLong, OVER_BUDGET)));
        }
        let awaited = error.awaited_terminator().map(|terminator| (terminator, tried));
        *self = Self { limits: self.limits, tried, wanted, awaited, spent };
        Ok(())
    }

    fn too_long(&self, len: usize) -> Cause<DecodeErrorKind> {
        Cause::Limit(DecodeErrorKind::TooLong, len as u64, self.limits.max_len as u64)
    }

    /// The error for a stream that ends after `bytes`.
    pub(super) fn cut_short<'de, T: WireDecode<'de>>(&self, ctx: T::Context, bytes: &'de [u8]) -> DecodeError {
        self.source(bytes).decode_with::<T>(ctx).err().unwrap_or(DecodeError::incomplete(1))
    }

    #[inline]
    pub(super) fn source<'de>(&self, bytes: &'de [u8]) -> Source<'de> {
        self.limits.nesting.limit(Source::new(bytes))
    }
}

fn contains(bytes: &[u8], terminator: &[u8]) -> bool {
    match terminator {
        [byte] => bytes.contains(byte),
        _ => bytes.windows(terminator.len()).any(|window| window[0] == terminator[0] && window == terminator),
    }
}
