//! Reading inside the ranges of `len_of` fields, which may start later than their length and overlap without nesting.

use crate::codec::prelude::*;
use crate::error::DecodeError;

/// The end that was in force when a type began. Each range is held as an offset, and checked against this.
#[derive(Clone, Copy)]
pub struct Scope {
    end: usize,
    lengths: u32,
}

impl<M: Mode> Input<'_, M> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn scope(&self) -> Scope {
        Scope { end: self.mark() + self.rest().len(), lengths: self.reader.lengths }
    }

    /// The end of a range that is `len` bytes long from `start`, of which `unread` is still to come.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn end_of(&self, scope: Scope, prefix: usize, start: usize, len: usize, unread: Shape) -> Outcome<usize> {
        let done = self.mark() - start;
        let Some(left) = len.checked_sub(done) else {
            return Err(self.fail(prefix, Cause::Limit(DecodeErrorKind::InvalidLength, len as u64, done as u64)));
        };
        self.check_len(prefix, left, unread)?;
        let present = scope.end - self.mark();
        if left > present {
            return Err(self.report(self.mark(), scope.lengths > 0, DecodeError::incomplete(left - present)));
        }
        Ok(self.mark() + left)
    }

    /// Makes the input end at the nearest of `ends`, or with the scope if there are none.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn limit<const N: usize>(&mut self, scope: Scope, ends: [Option<usize>; N]) -> Outcome {
        let nearest = ends.into_iter().flatten().reduce(usize::min);
        let Some(rest) = self.reader.whole.get(self.mark()..nearest.unwrap_or(scope.end)) else {
            return Err(self.fail(self.mark(), Cause::Bare(DecodeErrorKind::InvalidLength)));
        };
        (self.reader.rest, self.reader.lengths) = (rest, scope.lengths + u32::from(nearest.is_some()));
        Ok(())
    }

    /// Checks that a range has been read to its end, which is also as far as any field in it could be open.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn reached(&mut self, end: Option<usize>) -> Outcome {
        if end.is_some() {
            self.reader.notes.close(self.reader.lengths);
        }
        self.nothing_left(end.map_or(0, |end| end.wrapping_sub(self.mark())))
    }
}
