//! How much a decoding pass keeps track of. The mode is a type, so a pass pays only for what it uses.

use core::cell::Cell;
use core::fmt::Debug;

use super::Line;
use crate::error::{Cause, DecodeError, DecodeErrorKind, Site, Slot, Step, Stop};

pub trait Mode: Copy {
    /// Whether each field is read by a function that all fields of its type and layout share.
    const OUTLINES: bool;
    /// Whether it tells `explain` what it reads.
    const TRACED: bool = false;

    /// Where failures go. A pass that has such a place checks field by field; the other checks a run at once.
    fn report(&self) -> Option<&Report>;

    // These are called only if `TRACED`.
    fn enter(self, _step: Step) {}
    fn rename(self, _site: Site) {}
    fn leave(self) {}
    fn show(self, _line: Line<'_>) {}
    /// Gives the last line a role.
    fn label(self, _role: &'static str) {}
    /// Adds a name to the last line's value.
    fn describe(self, _value: &dyn Debug) {}
}

/// What a careful pass has learnt.
pub struct Report {
    pub(super) error: Slot<DecodeError>,
    /// How long the input has to be at least.
    pub(super) floor: Cell<usize>,
}

impl Report {
    #[inline]
    pub(crate) fn new() -> Self {
        Self { error: Slot::new(), floor: Cell::new(0) }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn fail(&self, start: usize, bounded: bool, cause: Cause<DecodeErrorKind>) -> Stop {
        self.error.record(DecodeError::from_cause(cause).locate(start, bounded))
    }

    #[cold]
    #[cfg_attr(small, inline(always))]
    pub(crate) fn error(&self, input_len: usize) -> DecodeError {
        self.error.take().need_at_least(self.floor.get().saturating_sub(input_len))
    }
}

/// The pass that only succeeds or fails. A small build does without it.
#[derive(Clone, Copy)]
pub(crate) struct Fast;

impl Mode for Fast {
    const OUTLINES: bool = false;

    #[inline]
    fn report(&self) -> Option<&Report> {
        None
    }
}

/// The pass that says why it fails.
#[derive(Clone, Copy)]
pub(crate) struct Careful<'r, const OUTLINES: bool>(pub(crate) &'r Report);

impl<const OUTLINES: bool> Mode for Careful<'_, OUTLINES> {
    const OUTLINES: bool = OUTLINES;

    #[inline]
    fn report(&self) -> Option<&Report> {
        Some(self.0)
    }
}
