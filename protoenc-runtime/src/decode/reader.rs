//! The position in the input, which is also what users' codecs read from.

use core::cell::Cell;

use super::{Careful, Input, Report, Stack, WireDecode};
use crate::error::{DecodeError, Fault};
use crate::layout::{Empties, Jumps, NoContext, Rivals, SMALL};

/// The buffer that the input is part of, if decoded `Bytes` can share it.
#[cfg(feature = "bytes")]
pub(crate) type Owner<'de> = Option<&'de bytes::Bytes>;
#[cfg(not(feature = "bytes"))]
pub(crate) type Owner<'de> = Option<&'de core::convert::Infallible>;

/// What has been noticed so far. Most of it says whether the bytes would mean the same if they were copied elsewhere.
#[derive(Clone, Copy)]
pub(crate) struct Notes {
    /// If a value has taken all that was left of a length which has yet to end: how many lengths enclose that value.
    pub(crate) open_within: Option<u32>,
    /// The last value that was chosen by looking at bytes which may lie beyond it.
    pub(crate) rivals: Option<Rivals>,
    /// How many lengths enclose that value, the innermost of which limits the look.
    pub(crate) rivals_within: u32,
    /// How far the choice of any earlier such value has looked.
    pub(crate) reach: usize,
    pub(crate) empties: Empties,
    pub(crate) jumps: Jumps,
    /// What `last` has said of the element that has just been read.
    pub(crate) was_last: bool,
    /// Whether nesting has been refused. A careful pass takes other amounts of stack, so it may not find that again.
    pub(crate) is_too_deep: bool,
}

impl Notes {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn open(&mut self, lengths: u32) {
        self.open_within = self.open_within.or(Some(lengths));
    }

    /// Notes that the innermost of `lengths` ends.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn close(&mut self, lengths: u32) {
        self.open_within = self.open_within.filter(|within| *within < lengths);
    }
}

/// Where a [`FieldDecode`](crate::FieldDecode) or an [`IntCodec`](crate::IntCodec) reads.
///
/// It ends where the enclosing length does. Its errors tell incomplete input from malformed input, so a codec only
/// has to pass them on.
pub struct Reader<'de> {
    /// The unread part of `whole`, up to the end of the enclosing length.
    pub(crate) rest: &'de [u8],
    pub(crate) whole: &'de [u8],
    /// How many lengths enclose `rest`.
    pub(crate) lengths: u32,
    /// Whether a codec has looked at its surroundings, so that its bytes may mean something else in another place.
    pub(crate) anchored: Cell<bool>,
    pub(crate) notes: Notes,
    pub(super) depth_left: u32,
    pub(super) stack: Stack,
    pub(crate) owner: Owner<'de>,
}

impl<'de> Reader<'de> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(whole: &'de [u8], depth_left: u32, stack: Stack, owner: Owner<'de>) -> Self {
        let notes = Notes {
            open_within: None,
            rivals: None,
            rivals_within: 0,
            reach: 0,
            empties: Empties::NONE,
            jumps: Jumps::NONE,
            was_last: false,
            is_too_deep: false,
        };
        Self { rest: whole, whole, lengths: 0, anchored: Cell::new(false), notes, depth_left, stack, owner }
    }

    /// The last rivals, unless a length has ended since, which hides what follows from them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn open_rivals(&self) -> Option<Rivals> {
        self.notes.rivals.filter(|_| self.notes.rivals_within <= self.lengths)
    }

    /// Takes over the progress of a fork. The other fields are left alone, so the optimiser still knows them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn follow(&mut self, fork: Self) {
        (self.rest, self.anchored, self.notes) = (fork.rest, fork.anchored, fork.notes);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn fork(&self) -> Self {
        Self { anchored: self.anchored.clone(), ..*self }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn offset(&self) -> usize {
        self.rest.as_ptr().addr().wrapping_sub(self.whole.as_ptr().addr())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn short(&self, len: usize) -> DecodeError {
        #[cold]
        #[inline(never)]
        fn error(needed: usize, offset: usize, bounded: bool) -> DecodeError {
            DecodeError::incomplete(needed).locate(offset, bounded)
        }
        error(len - self.rest.len(), self.offset(), self.lengths > 0).marked()
    }

    /// Reads one byte.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take_u8(&mut self) -> Result<u8, DecodeError> {
        self.take_array().map(|[byte]| byte)
    }

    /// Reads an array, such as the argument of `from_be_bytes`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take_array<const N: usize>(&mut self) -> Result<[u8; N], DecodeError> {
        let Some((bytes, rest)) = self.rest.split_first_chunk() else { return Err(self.short(N)) };
        self.rest = rest;
        Ok(*bytes)
    }

    /// Borrows the next `len` bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take_bytes(&mut self, len: usize) -> Result<&'de [u8], DecodeError> {
        let Some((bytes, rest)) = self.rest.split_at_checked(len) else { return Err(self.short(len)) };
        self.rest = rest;
        Ok(bytes)
    }

    /// Borrows everything up to the end of the enclosing length, or of the input.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take_rest(&mut self) -> &'de [u8] {
        let bytes;
        (bytes, self.rest) = self.rest.split_at(self.rest.len());
        bytes
    }

    /// Reads a derived value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take<T: WireDecode<'de, Context: NoContext>>(&mut self) -> Result<T, DecodeError> {
        self.take_with(NoContext::NONE)
    }

    /// Reads a derived value that takes a context.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take_with<T: WireDecode<'de>>(&mut self, ctx: T::Context) -> Result<T, DecodeError> {
        // Careful from the start: a second pass here would double the work at each level of a recursive codec.
        let report = Report::new();
        let mut input = Input::new(self.fork(), Careful::<SMALL>(&report));
        let result = input.descend().and_then(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |_| input.message(ctx),
        );
        let Ok(value) = result else { return Err(report.error(self.whole.len()).marked()) };
        self.follow(input.reader);
        Ok(value)
    }

    /// The bytes that are left, without reading them.
    #[inline]
    pub fn remaining(&self) -> &'de [u8] {
        self.rest
    }

    /// The offset of the next byte in [`input`](Self::input).
    #[inline]
    pub fn position(&self) -> usize {
        self.anchored.set(true);
        self.offset()
    }

    /// The whole input, for formats that point into it, as DNS names do.
    #[inline]
    pub fn input(&self) -> &'de [u8] {
        self.anchored.set(true);
        self.whole
    }
}

impl Clone for Reader<'_> {
    #[inline]
    fn clone(&self) -> Self {
        // There is no telling what the copy will look at.
        self.anchored.set(true);
        self.fork()
    }
}

impl core::fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Reader").field("position", &self.offset()).field("remaining", &self.rest.len()).finish()
    }
}
