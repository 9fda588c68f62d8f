//! Reading from a copy of some input that has been made longer.

use core::fmt::Debug;

use super::{Decode, Input, Line, Mode, Reader, Report};
use crate::error::{Outcome, Site, Step};

/// What a mode is told.
enum Event<'e> {
    Enter(Step),
    Rename(Site),
    Leave,
    Show(Line<'e>),
    Label(&'static str),
    Describe(&'e dyn Debug),
}

/// The mode in which `explain` reads a copy. It hides the outer mode's type, which a recursive type would nest for ever.
#[derive(Clone, Copy)]
struct Copied<'m> {
    report: Option<&'m Report>,
    tell: &'m dyn Fn(Event<'_>),
}

impl Mode for Copied<'_> {
    const OUTLINES: bool = true;
    const TRACED: bool = true;

    fn report(&self) -> Option<&Report> {
        self.report
    }

    fn enter(self, step: Step) {
        (self.tell)(Event::Enter(step));
    }

    fn rename(self, site: Site) {
        (self.tell)(Event::Rename(site));
    }

    fn leave(self) {
        (self.tell)(Event::Leave);
    }

    fn show(self, line: Line<'_>) {
        (self.tell)(Event::Show(line));
    }

    fn label(self, role: &'static str) {
        (self.tell)(Event::Label(role));
    }

    fn describe(self, value: &dyn Debug) {
        (self.tell)(Event::Describe(value));
    }
}

/// Tells `mode` about a copy in terms of the `len` bytes at `start` that it was made from.
fn relay(mode: impl Mode, start: usize, len: usize, event: Event<'_>) {
    match event {
        Event::Enter(step) => mode.enter(step),
        Event::Rename(site) => mode.rename(site),
        Event::Leave => mode.leave(),
        Event::Label(role) => mode.label(role),
        Event::Describe(value) => mode.describe(value),
        // Padding that is not in the input says nothing.
        Event::Show(line) if line.bytes.start >= len && line.role == "padding" => {}
        Event::Show(line) => {
            let bytes = start + line.bytes.start.min(len)..start + line.bytes.end.min(len);
            mode.show(Line { mask: line.mask.filter(|_| line.bytes.end <= len), bytes, ..line });
        }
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
            let tell = |event: Event<'_>| relay(self.mode, start, len, event);
            self.read_in(reader, Copied { report: self.mode.report(), tell: &tell }, (codec, ctx))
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
