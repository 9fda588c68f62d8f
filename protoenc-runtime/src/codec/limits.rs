//! `min` and `max`, and the lengths and counts that expressions give.

use super::prelude::*;

#[derive(Clone, Copy, Default)]
pub struct Limits<Min, Max>(pub Min, pub Max);

/// [`Limits`], or `()` for none.
pub trait Limit: Copy {
    const NONE: bool = false;

    /// `None` if an expression gave no valid size.
    fn range(self) -> Option<(u64, u64)>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check(self, value: u64, out: &Output<'_, impl Pass>) -> Outcome {
        if Self::NONE {
            return Ok(());
        }
        match out.amount(self.range())? {
            (_, max) if value > max => Err(out.fail(Cause::Limit(EncodeErrorKind::TooLong, value, max))),
            (min, _) if value < min => Err(out.fail(Cause::Limit(EncodeErrorKind::TooShort, value, min))),
            _ => Ok(()),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn verify(self, value: u64, start: usize, input: &Input<'_, impl Mode>) -> Outcome {
        if Self::NONE {
            return Ok(());
        }
        match input.amount(self.range())? {
            (_, max) if value > max => Err(input.fail(start, Cause::Limit(DecodeErrorKind::TooLong, value, max))),
            (min, _) if value < min => Err(input.fail(start, Cause::Limit(DecodeErrorKind::TooShort, value, min))),
            _ => Ok(()),
        }
    }

    /// The upper limit. A bad one is left for the checks to report.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn max(self) -> usize {
        self.range().and_then(|(_, max)| usize::try_from(max).ok()).unwrap_or(usize::MAX)
    }

    /// Checks a length or count against the one that an expression gave, and then against the limits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check_given(self, found: usize, given: impl Amount, out: &Output<'_, impl Pass>) -> Outcome {
        let found = found as u64;
        let expected = if given.is_deferred() { found } else { out.amount(given.size())? };
        if found != expected {
            return Err(out.fail(Cause::Differs(EncodeErrorKind::Mismatch, found, expected)));
        }
        self.check(found, out)
    }

    /// The length or count that an expression gave.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_given(self, given: impl Amount, input: &Input<'_, impl Mode>) -> Outcome<usize> {
        let size = input.amount(given.size())?;
        self.verify(size, input.mark(), input)?;
        // A run-time amount saturates at the largest length, which no input has either.
        input.amount((size < isize::MAX as u64).then_some(size as usize))
    }
}

impl Limit for () {
    const NONE: bool = true;

    #[inline]
    fn range(self) -> Option<(u64, u64)> {
        Some((0, u64::MAX))
    }
}

impl<Min: Amount, Max: Amount> Limit for Limits<Min, Max> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn range(self) -> Option<(u64, u64)> {
        let min = if self.0.is_deferred() { 0 } else { self.0.size()? };
        Some((min, if self.1.is_deferred() { u64::MAX } else { self.1.size()? }))
    }
}
