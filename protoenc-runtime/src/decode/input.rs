//! The cursor that generated code reads from.

use core::fmt::Debug;

use super::{Line, Mode, Reader};
use crate::codec::{TOO_MANY_EMPTY, empty_allowance};
use crate::error::{BAD_AMOUNT, DecodeError, DecodeErrorKind, Detail, Site, Step, Stop};
use crate::int::{FromInt, Int, Wide};
use crate::validate::Validator;

/// Each primitive checks its own bounds; [`require`](Self::require) lets the optimiser drop those checks.
pub struct Input<'de, M> {
    pub(crate) reader: Reader<'de>,
    site: Site,
    pub(crate) mode: M,
}

impl<'de, M: Mode> Input<'de, M> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(reader: Reader<'de>, mode: M) -> Self {
        Self { reader, site: &"", mode }
    }

    /// The offset of the next byte.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn mark(&self) -> u64 {
        self.reader.offset() as u64
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn rest(&self) -> &'de [u8] {
        self.reader.rest
    }

    /// Names the field that comes next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn at(&mut self, site: Site) -> &mut Self {
        self.site = site;
        if M::TRACED {
            self.mode.rename(site);
        }
        self
    }

    /// Reads a derived type, one level deeper, and adds its current field to the path of an error.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn record<T>(&mut self, site: Site, body: impl FnOnce(&mut Self) -> Result<T, Stop>) -> Result<T, Stop> {
        let (outer, depth_left) = (core::mem::replace(&mut self.site, site), self.reader.depth_left);
        if M::TRACED {
            self.mode.enter(Step::Site(site));
        }
        let result = if depth_left == 0 {
            Err(self.fail(self.mark(), DecodeErrorKind::TooDeep, Detail::None))
        } else {
            self.reader.depth_left = depth_left - 1;
            body(self)
        };
        self.leave(Step::Site(self.site), result.is_err());
        (self.site, self.reader.depth_left) = (outer, depth_left);
        result
    }

    /// Reads an element of a list, and adds its index to the path of an error.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn element<T>(
        &mut self,
        index: usize,
        body: impl FnOnce(&mut Self) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        if M::TRACED {
            self.mode.enter(Step::Index(index));
        }
        let result = body(self);
        self.leave(Step::Index(index), result.is_err());
        result
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn leave(&self, step: Step, failed: bool) {
        if M::TRACED {
            self.mode.leave();
        }
        if let (true, Some(findings)) = (failed, self.mode.findings()) {
            findings.trail.unwind(step);
        }
    }

    /// Runs `body` in a function that the compiler is free not to inline. It gets a copy of the cursor, so that the
    /// original can stay in registers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn apart<T>(&mut self, body: impl FnOnce(&mut Self) -> Result<T, Stop>) -> Result<T, Stop> {
        #[inline]
        fn run<'de, M: Mode, T>(
            reader: &mut Reader<'de>,
            mode: M,
            body: impl FnOnce(&mut Input<'de, M>) -> Result<T, Stop>,
        ) -> Result<T, Stop> {
            let mut input = Input::new(reader.fork(), mode);
            let result = body(&mut input);
            reader.follow(input.reader);
            result
        }
        let mut reader = self.reader.fork();
        let result = run(&mut reader, self.mode, body);
        self.reader.follow(reader);
        result
    }

    /// Hands the cursor to a user's codec, and checks the size that it promised, if any.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn custom<T>(
        &mut self,
        promised: Option<usize>,
        body: impl FnOnce(&mut Reader<'de>) -> Result<T, DecodeError>,
    ) -> Result<T, Stop> {
        let (start, mut reader) = (self.mark(), self.reader.fork());
        let value = match body(&mut reader) {
            Ok(value) => value,
            Err(error) => return Err(self.report(start, self.reader.bounded, || error)),
        };
        // A codec can overwrite its reader with an unrelated one, so only the amount that it read is believed.
        let len = self.rest().len().saturating_sub(reader.rest.len());
        if promised.is_some_and(|promised| promised != len) {
            return Err(self.refuse(start, DecodeErrorKind::Invalid, "the codec did not read its `FIXED_LEN`"));
        }
        reader.rest = &self.rest()[len..];
        self.reader.follow(reader);
        Ok(value)
    }

    /// The one bounds check for a run of `len` bytes. A careful pass goes on, to find the field that fails.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn require(&mut self, len: usize) -> Result<(), Stop> {
        match self.mode.findings() {
            _ if len <= self.rest().len() => {}
            None => return Err(Stop(())),
            Some(findings) => findings.floor.set(self.reader.offset().saturating_add(len).max(findings.floor.get())),
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take_array<const N: usize>(&mut self) -> Result<&'de [u8; N], Stop> {
        let Some((bytes, rest)) = self.rest().split_first_chunk() else { return Err(self.short(N)) };
        self.reader.rest = rest;
        Ok(bytes)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take(&mut self, len: usize) -> Result<&'de [u8], Stop> {
        let Some((bytes, rest)) = self.rest().split_at_checked(len) else { return Err(self.short(len)) };
        self.reader.rest = rest;
        Ok(bytes)
    }

    /// Whether `bytes` come next. If the input ends in the middle of them, it is too early to say.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn starts_with(&self, bytes: &[u8]) -> Result<bool, Stop> {
        match self.rest().get(..bytes.len()) {
            Some(next) => Ok(next == bytes),
            None if !self.reader.bounded && bytes.starts_with(self.rest()) => Err(self.short(self.rest().len() + 1)),
            None => Ok(false),
        }
    }

    /// Reads something and goes back to before it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn peek<T>(&mut self, body: impl FnOnce(&mut Self) -> Result<T, Stop>) -> Result<T, Stop> {
        let rest = self.rest();
        let value = body(self)?;
        self.reader.rest = rest;
        Ok(value)
    }

    /// Counts an element that took no bytes against what the input so far pays for.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn count_empty(&mut self) -> Result<(), Stop> {
        self.reader.empty_elements += 1;
        if self.reader.empty_elements <= empty_allowance(self.reader.offset()) {
            return Ok(());
        }
        Err(self.refuse(self.mark(), DecodeErrorKind::TooLong, TOO_MANY_EMPTY))
    }

    /// Reads an enum's tag.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn tag<I: Int<C>, C>(&mut self, int: I, ctx: C) -> Result<Wide, Stop> {
        let start = self.mark();
        let tag = int.read(I::Value::TARGET, ctx, self)?;
        self.show_int(start, "tag", int, tag);
        Ok(tag)
    }

    /// Looks at a tag that opens a bit run, which its variant goes on to read.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn peek_tag<I: Int<()>>(&mut self, int: I) -> Result<Wide, Stop> {
        self.peek(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |input| int.read(I::Value::TARGET, (), input),
        )
    }

    /// The number that was read at `start`, as the field's type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn convert<T: FromInt>(&self, start: u64, value: Wide) -> Result<T, Stop> {
        T::from_int(value).ok_or_else(|| self.fail(start, T::OTHERWISE, Detail::number(value)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn validate<T, C, A>(&self, start: u64, value: &T, ctx: C, check: impl Validator<T, C, A>) -> Result<(), Stop> {
        check.run(value, ctx).map_err(|detail| self.fail(start, DecodeErrorKind::Invalid, detail))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn unknown_tag(&self, start: u64, tag: Wide) -> Stop {
        self.fail(start, DecodeErrorKind::UnknownTag, Detail::number(tag))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn report(&self, start: u64, bounded: bool, error: impl FnOnce() -> DecodeError) -> Stop {
        match self.mode.findings() {
            Some(findings) => findings.trail.record(error().place(start as usize, bounded)),
            None => Stop::silently(),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn fail(&self, start: u64, kind: DecodeErrorKind, detail: Detail) -> Stop {
        match self.mode.findings() {
            Some(findings) => findings.fail(start, self.reader.bounded, kind, detail),
            None => Stop::silently(),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn refuse(&self, start: u64, kind: DecodeErrorKind, message: &'static str) -> Stop {
        self.fail(start, kind, Detail::Message(message))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn bad_amount(&self) -> Stop {
        self.refuse(self.mark(), DecodeErrorKind::OutOfRange, BAD_AMOUNT)
    }

    /// Fails because `len` bytes do not follow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn short(&self, len: usize) -> Stop {
        let bytes = len.saturating_sub(self.rest().len());
        self.fail(self.mark(), DecodeErrorKind::Incomplete, Detail::Needed { bytes })
    }

    /// Tells `explain` what the bytes from `start` to here are.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn show(&self, start: u64, role: &'static str, value: Option<&dyn Debug>) {
        if M::TRACED {
            self.mode.show(Line { bytes: start as usize..self.reader.offset(), mask: None, role, value });
        }
    }

    /// As [`show`](Self::show), for a number that may share its bytes with reserved bits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn show_int<C>(&self, start: u64, role: &'static str, int: impl Int<C>, value: Wide) {
        if M::TRACED {
            let (bytes, mask) = (start as usize..self.reader.offset(), int.mask());
            let mask = mask.get(..bytes.len()).filter(|mask| mask.iter().any(|bits| *bits != 0xff));
            self.mode.show(Line { bytes, mask, role, value: Some(&value) });
        }
    }

    /// Tells `explain` what the number that it showed last means.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn describe(&self, value: Option<&dyn Debug>) {
        if let (true, Some(value)) = (M::TRACED, value) {
            self.mode.describe(value);
        }
    }

    /// Tells `explain` what the number that it showed last is to its field or type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn label(&self, role: &'static str) {
        if M::TRACED {
            self.mode.label(role);
        }
    }

    /// Tells `explain` which variant the tag that it showed last has chosen.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn chosen(&self, variant: &'static str) {
        if M::TRACED {
            self.mode.describe(&format_args!("{variant}"));
        }
    }
}

impl<'de> Reader<'de> {
    /// Takes over the progress of a copy. The other fields are left alone, so the optimiser still knows them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn follow(&mut self, copy: Self) {
        (self.rest, self.anchored, self.open) = (copy.rest, copy.anchored, copy.open);
        self.empty_elements = copy.empty_elements;
    }
}
