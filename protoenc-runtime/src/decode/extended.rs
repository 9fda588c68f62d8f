//! Reading from a copy of some input that has been made longer.

use core::fmt::Debug;

use super::{Decode, Input, Line, Mode, Reader, Report};
use crate::error::{Outcome, Site, Step};

/// Tells `explain` about a copy in terms of the `len` bytes at `start` that it was made from.
#[derive(Clone, Copy)]
struct Copied<M> {
    mode: M,
    start: usize,
    len: usize,
}

impl<M: Mode> Mode for Copied<M> {
    const OUTLINES: bool = M::OUTLINES;
    const TRACED: bool = M::TRACED;

    #[inline]
    fn report(&self) -> Option<&Report> {
        self.mode.report()
    }

    fn enter(self, step: Step) {
        self.mode.enter(step);
    }

    fn rename(self, site: Site) {
        self.mode.rename(site);
    }

    fn leave(self) {
        self.mode.leave();
    }

    fn show(self, line: Line<'_>) {
        let [start, end] = [line.bytes.start, line.bytes.end].map(|offset| self.start + offset.min(self.len));
        // Padding that is not in the input says nothing.
        if start < end || line.role != "padding" {
            self.mode.show(Line { bytes: start..end, ..line });
        }
    }

    fn label(self, role: &'static str) {
        self.mode.label(role);
    }

    fn describe(self, value: &dyn Debug) {
        self.mode.describe(value);
    }
}

impl<M: Mode> Input<'_, M> {
    /// Reads a value from `copy`, which begins with the `len` bytes that have just been taken.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read_extended<T: for<'copy> Decode<'copy, K, C>, K, C>(
        &mut self,
        (codec, ctx): (K, C),
        copy: &[u8],
        len: usize,
    ) -> Outcome<T> {
        let start = self.mark() - len;
        let mut reader = Reader::new(copy, self.reader.depth_left, self.reader.stack, None);
        reader.lengths = 1;
        let (value, is_too_deep) = if const { M::TRACED } {
            self.read_in(reader, Copied { mode: self.mode, start, len }, (codec, ctx))
        } else {
            self.read_in(reader, self.mode, (codec, ctx))
        };
        self.reader.notes.is_too_deep |= is_too_deep;
        if let (Err(_), Some(report)) = (&value, self.mode.report()) {
            report.error.record(report.error.take().moved(start, len));
        }
        value
    }

    /// The value, and whether nesting has been refused.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_in<'copy, T: Decode<'copy, K, C>, K, C>(
        &self,
        reader: Reader<'copy>,
        mode: impl Mode,
        (codec, ctx): (K, C),
    ) -> (Outcome<T>, bool) {
        let mut input = Input::new(reader, mode);
        input.site = self.site;
        (T::read(codec, ctx, &mut input), input.reader.notes.is_too_deep)
    }
}
