//! The cursor that codecs read from, and its ways to fail.

use super::bookmark::Element;
use super::{Mode, Reader};
use crate::error::{BAD_AMOUNT, Cause, DecodeError, DecodeErrorKind, Outcome, Site, Stop};
use crate::layout::{BitCursor, Empties, Rivals, Shape};

/// Each primitive checks its own bounds; [`require`](Self::require) lets the optimiser drop those checks.
pub struct Input<'de, M> {
    pub(crate) reader: Reader<'de>,
    pub(crate) site: Site,
    pub(crate) element: Element,
    pub(crate) bits: BitCursor,
    pub(crate) mode: M,
}

impl<'de, M: Mode> Input<'de, M> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(reader: Reader<'de>, mode: M) -> Self {
        Self { reader, site: Site::NONE, element: Element::NONE, bits: BitCursor::EMPTY, mode }
    }

    /// The offset of the next byte.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn mark(&self) -> usize {
        self.reader.offset()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn rest(&self) -> &'de [u8] {
        self.reader.rest
    }

    /// Whether the input ends at a length, so that more of it cannot help.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_bounded(&self) -> bool {
        self.reader.lengths > 0
    }

    /// Whether the pass has to say why it fails.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_careful(&self) -> bool {
        self.mode.report().is_some()
    }

    /// Names the field that comes next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn at(&mut self, site: u16) -> &mut Self {
        self.site.number = site;
        if M::TRACED {
            self.mode.rename(self.site);
        }
        self
    }

    /// The one bounds check for a run of `len` bytes. A careful pass goes on, to find the field that fails.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn require(&mut self, len: usize) -> Outcome {
        #[inline(never)]
        fn outlined(input: &mut Input<'_, impl Mode>, len: usize) -> Outcome {
            input.require_inline(len)
        }
        if M::OUTLINES { outlined(self, len) } else { self.require_inline(len) }
    }

    /// The same inside a length, where a careful pass has nothing to learn from it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn require_enclosed(&mut self, len: usize) -> Outcome {
        if M::OUTLINES { Ok(()) } else { self.require_inline(len) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn require_inline(&mut self, len: usize) -> Outcome {
        match self.mode.report() {
            _ if len <= self.rest().len() => {}
            None => return Err(Stop::now()),
            Some(report) => report.floor.set(self.mark().saturating_add(len).max(report.floor.get())),
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take_array<const N: usize>(&mut self) -> Outcome<&'de [u8; N]> {
        let Some((bytes, rest)) = self.rest().split_first_chunk() else { return Err(self.short(N)) };
        self.reader.rest = rest;
        Ok(bytes)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take(&mut self, len: usize) -> Outcome<&'de [u8]> {
        let Some((bytes, rest)) = self.rest().split_at_checked(len) else { return Err(self.short(len)) };
        self.reader.rest = rest;
        Ok(bytes)
    }

    /// Whether `bytes` come next. If the input ends in the middle of them, it is too early to say.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn starts_with(&self, bytes: &[u8]) -> Outcome<bool> {
        match self.rest().get(..bytes.len()) {
            Some(next) => Ok(next == bytes),
            None if !self.is_bounded() && bytes.starts_with(self.rest()) => Err(self.short(self.rest().len() + 1)),
            None => Ok(false),
        }
    }

    /// Refuses, from the prefix at `prefix` alone, a length that no value of this shape has.
    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    pub(crate) fn check_len(&self, prefix: usize, len: usize, shape: Shape) -> Outcome {
        // A careful pass over bytes that are present goes on, to name the field that they end in.
        if shape.allows(len) || (self.is_careful() && len <= self.rest().len()) {
            return Ok(());
        }
        Err(self.fail(prefix, Cause::Limit(DecodeErrorKind::InvalidLength, len as u64, shape.min as u64)))
    }

    /// Makes the input end after the next `len` bytes, and returns those that follow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn enter(&mut self, len: usize) -> Outcome<&'de [u8]> {
        let (inside, after) = (self.take(len)?, self.rest());
        (self.reader.rest, self.reader.lengths) = (inside, self.reader.lengths.wrapping_add(1));
        Ok(after)
    }

    /// Goes on with what [`enter`](Self::enter) returned. All the bytes before must have been read.
    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    pub fn leave(&mut self, after: &'de [u8]) -> Outcome {
        self.nothing_left(self.rest().len())?;
        self.reader.notes.close(self.reader.lengths);
        (self.reader.rest, self.reader.lengths) = (after, self.reader.lengths.wrapping_sub(1));
        Ok(())
    }

    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    pub(crate) fn nothing_left(&self, left: usize) -> Outcome {
        if left == 0 {
            return Ok(());
        }
        Err(self.fail(self.mark(), Cause::Number(DecodeErrorKind::Leftover, false, left as u64)))
    }

    /// Notes that the next value was chosen by ruling out `magics`, which may be longer than it is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn note_rivals(&mut self, magics: &'static [&'static [u8]], ruled_out: u32) {
        let (start, notes) = (self.mark(), &mut self.reader.notes);
        notes.rivals_within = self.reader.lengths;
        if let Some(earlier) = notes.rivals.replace(Rivals { start, magics, ruled_out }) {
            notes.reach = notes.reach.max(earlier.reach(self.reader.whole));
        }
    }

    /// Counts an element that took no bytes against what the input so far pays for.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn count_empty(&mut self) -> Outcome {
        self.count_empties(Empties::ONE)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn count_empties(&mut self, empties: Empties) -> Outcome {
        self.reader.notes.empties = self.reader.notes.empties.then(empties, self.mark());
        if self.reader.notes.empties.are_allowed() {
            return Ok(());
        }
        Err(self.refuse(self.mark(), DecodeErrorKind::TooLong, Empties::TOO_MANY))
    }

    /// Hands the cursor to a user's codec, and checks the size that it promised, if any.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn custom<T>(
        &mut self,
        fixed_len: Option<usize>,
        body: impl FnOnce(&mut Reader<'de>) -> Result<T, DecodeError>,
    ) -> Outcome<T> {
        let (start, mut reader) = (self.mark(), self.reader.fork());
        let value = match body(&mut reader) {
            Ok(value) => value,
            Err(error) => {
                self.reader.notes.is_too_deep |= error.kind() == DecodeErrorKind::TooDeep;
                return Err(self.report(start, self.is_bounded(), error));
            }
        };
        // A codec can overwrite its reader with an unrelated one, so only the amount that it read is believed.
        let len = self.rest().len().saturating_sub(reader.rest.len());
        if fixed_len.is_some_and(|promised| promised != len) {
            return Err(self.refuse(start, DecodeErrorKind::Invalid, "the codec did not read its `FIXED_LEN`"));
        }
        reader.rest = &self.rest()[len..];
        self.reader.follow(reader);
        Ok(value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn report(&self, start: usize, bounded: bool, error: DecodeError) -> Stop {
        match self.mode.report() {
            Some(report) => report.error.record(error.locate(start, bounded)),
            None => Stop::now(),
        }
    }

    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    pub(crate) fn fail(&self, start: usize, cause: Cause<DecodeErrorKind>) -> Stop {
        match self.mode.report() {
            Some(report) => report.fail(start, self.is_bounded(), cause),
            None => Stop::now(),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn refuse(&self, start: usize, kind: DecodeErrorKind, message: &'static str) -> Stop {
        self.fail(start, Cause::Message(kind, message))
    }

    /// What an expression gave, if that is valid.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn amount<T>(&self, amount: Option<T>) -> Outcome<T> {
        let Some(amount) = amount else {
            return Err(self.refuse(self.mark(), DecodeErrorKind::OutOfRange, BAD_AMOUNT));
        };
        Ok(amount)
    }

    /// Fails because `len` bytes do not follow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn short(&self, len: usize) -> Stop {
        #[cold]
        #[inline(never)]
        fn outlined(input: &Input<'_, impl Mode>, len: usize) -> Stop {
            input.short_inline(len)
        }
        if M::OUTLINES { outlined(self, len) } else { self.short_inline(len) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn short_inline(&self, len: usize) -> Stop {
        self.fail(self.mark(), Cause::Needed(DecodeErrorKind::Incomplete, len.saturating_sub(self.rest().len())))
    }
}
