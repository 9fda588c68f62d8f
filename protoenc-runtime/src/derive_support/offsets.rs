//! Reading the fields that `offset_of` points at.

use crate::codec::prelude::*;

/// Stands where a reader jumps. A writer goes straight on.
#[derive(Clone, Copy, Default)]
pub struct Seek;

impl<C> Encode<Seek, C> for () {
    const SHAPE: Shape = Shape::UNKNOWN;

    #[inline]
    fn write(&self, _: Seek, _: C, _: &mut Output<'_, impl Pass>) -> Outcome {
        Ok(())
    }
}

/// What a type with offsets has read so far.
pub struct Offsets {
    start: usize,
    /// Just after the furthest byte.
    end: usize,
    /// Where the last jump led.
    landing: usize,
    /// The bytes before that jump, each as often as it was read.
    read: usize,
}

impl Offsets {
    /// For a type that begins at `start`.
    #[inline]
    pub fn new(start: usize) -> Self {
        Self { start, end: start, landing: start, read: 0 }
    }

    /// Accounts for what has been read since the last jump.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn depart(&mut self, mark: usize) {
        if mark > self.landing {
            (self.end, self.read) = (self.end.max(mark), self.read.saturating_add(mark - self.landing));
        }
    }
}

impl<M: Mode> Input<'_, M> {
    /// Goes to the `offset` that the field at `pointer` holds.
    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    pub fn seek(&mut self, offsets: &mut Offsets, pointer: usize, offset: usize) -> Outcome {
        offsets.depart(self.mark());
        offsets.landing = offsets.start.saturating_add(offset);
        self.jump(offsets, pointer, 0)
    }

    /// Goes to the end of the type. Its gaps count as read, since a checksum may cover them.
    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    pub fn rejoin(&mut self, mut offsets: Offsets) -> Outcome {
        offsets.depart(self.mark());
        offsets.landing = offsets.end;
        self.jump(&offsets, offsets.start, (offsets.end - offsets.start).saturating_sub(offsets.read))
    }

    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    fn jump(&mut self, offsets: &Offsets, blamed: usize, skipped: usize) -> Outcome {
        let (from, to, limit) = (self.mark(), offsets.landing, self.mark() + self.rest().len());
        let Some(rest) = self.reader.whole.get(to..limit) else {
            return Err(self.fail(blamed, Cause::Needed(DecodeErrorKind::Incomplete, to.saturating_sub(limit))));
        };
        if !self.reader.notes.jumps.jump([offsets.start, offsets.end], [from, to], skipped) {
            return Err(self.refuse(blamed, DecodeErrorKind::TooLong, Jumps::TOO_MANY));
        }
        if to != from {
            // A copy of these bytes might not be accepted in another message.
            self.reader.anchored.set(true);
        }
        self.reader.rest = rest;
        Ok(())
    }
}
