//! Values inside values: their path for errors, and the limits on their depth and their stack.

use super::bookmark::Element;
use super::{Decode, Input, Mode, Reader, WireDecode};
use crate::error::{Cause, DecodeErrorKind, Names, Outcome, Site, Step, Stop};
use crate::layout::{SMALL, Whole};
use crate::raw::stack_position;

/// How much stack nesting may still take.
#[derive(Clone, Copy)]
pub(crate) struct Stack {
    /// Where the stack was at the last level, or zero before the first.
    position: usize,
    pub(super) left: usize,
    /// A bit for each derived type that has descended. Two types may share one, which only makes the check stricter.
    types: u64,
    /// The reader's `depth_left` at the last descent.
    depth_left: u32,
}

impl Stack {
    #[inline]
    pub(crate) const fn new(limit: usize) -> Self {
        Self { position: 0, left: limit, types: 0, depth_left: 0 }
    }

    /// The same limit, against which every level counts as nothing: the position stays zero.
    #[inline]
    pub(super) const fn unmeasured(self) -> Self {
        Self { position: 0, types: u64::MAX, ..self }
    }
}

impl<'de, M: Mode> Input<'de, M> {
    /// Reads a derived type, one level deeper, and adds its current field to the path of an error.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn record<T>(&mut self, names: Names, body: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let (outer, depth_left) = (core::mem::replace(&mut self.site, Site::first(names)), self.reader.depth_left);
        if M::TRACED {
            self.mode.enter(Step::Site(self.site));
        }
        (self.reader.depth_left, self.element) = (depth_left.wrapping_sub(1), Element::NONE);
        let result = if depth_left == 0 { Err(self.too_deep()) } else { body(self) };
        if M::TRACED {
            self.mode.leave();
        }
        if let (Err(_), Some(report)) = (&result, self.mode.report()) {
            report.error.unwind_site(self.site);
        }
        (self.site, self.reader.depth_left) = (outer, depth_left);
        result
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn begin_element(&self, index: usize) {
        if M::TRACED {
            self.mode.enter(Step::Index(index));
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn end_element(&self, index: usize, has_failed: bool) {
        if M::TRACED {
            self.mode.leave();
        }
        if let (true, Some(report)) = (has_failed, self.mode.report()) {
            report.error.unwind(Step::Index(index));
        }
    }

    /// Refuses bytes after a whole message.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn nothing_follows(&self, message: Site) -> Outcome {
        let result = self.nothing_left(self.rest().len());
        if let (Err(_), Some(report)) = (&result, self.mode.report()) {
            report.error.unwind_site(message);
        }
        result
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn too_deep(&self) -> Stop {
        self.fail(self.mark(), Cause::Bare(DecodeErrorKind::TooDeep))
    }

    /// Goes into a pointer, a list or a codec, since a type can recurse only through those. If a type is inside itself,
    /// it refuses unless the stack has room for another level as large as the last. Returns what
    /// [`ascend`](Self::ascend) needs.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn descend(&mut self) -> Outcome<Stack> {
        let (outer, position) = (self.reader.stack, stack_position());
        let (bit, depth_left) = (1 << (self.site.names.len() % 64), self.reader.depth_left);
        self.reader.stack = Stack { types: outer.types | bit, depth_left, ..outer };
        if outer.types == 0 {
            self.reader.stack.position = position;
        }
        if outer.types & bit == 0 || outer.depth_left == depth_left {
            return Ok(outer);
        }
        let level = outer.position.saturating_sub(position);
        if level > outer.left / 2 {
            self.reader.notes.is_too_deep = true;
            return Err(self.too_deep());
        }
        (self.reader.stack.position, self.reader.stack.left) = (outer.position - level, outer.left - level);
        Ok(outer)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn ascend(&mut self, outer: Stack) {
        self.reader.stack = outer;
    }

    /// Reads a field whose codec is all in its type: inline, or by a shared function if the mode says so.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn field<T: Decode<'de, K, C>, K: Default, C>(&mut self, site: u16, ctx: C) -> Outcome<T> {
        if M::OUTLINES { self.outlined_field(site, ctx) } else { T::read(K::default(), ctx, self.at(site)) }
    }

    #[inline(never)]
    pub(crate) fn outlined_field<T: Decode<'de, K, C>, K: Default, C>(&mut self, site: u16, ctx: C) -> Outcome<T> {
        T::read(K::default(), ctx, self.at(site))
    }

    /// Reads a value that is all of something in whole bytes, and passes over the bits that fill its last.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read_filled<T: Decode<'de, K, C>, K, C>(&mut self, codec: K, ctx: C) -> Outcome<T> {
        let value = T::read(codec, ctx, self);
        if const { T::FLOW.needs_fill() } && value.is_ok() {
            self.skip_fill();
        }
        value
    }

    /// Reads a whole value, as the outermost one or for a user's codec.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn message<T: WireDecode<'de>>(&mut self, ctx: T::Context) -> Outcome<T> {
        if const { SMALL && !M::TRACED && !<T as Decode<Whole, T::Context>>::FLOW.needs_fill() } {
            self.outlined_field::<T, Whole, _>(self.site.number, ctx)
        } else {
            self.read_filled(Whole::default(), ctx)
        }
    }

    /// Runs `body` in a function that the compiler is free not to inline. It gets a copy of the cursor, so that the
    /// original can stay in registers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn outline<T>(&mut self, body: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        #[inline]
        fn run<'de, M: Mode, T>(
            reader: &mut Reader<'de>,
            mode: M,
            body: impl FnOnce(&mut Input<'de, M>) -> Outcome<T>,
        ) -> Outcome<T> {
            let mut input = Input::new(reader.fork(), mode);
            let result = body(&mut input);
            reader.follow(input.reader);
            result
        }
        if SMALL {
            return body(self);
        }
        let mut reader = self.reader.fork();
        let result = run(&mut reader, self.mode, body);
        self.reader.follow(reader);
        result
    }
}
