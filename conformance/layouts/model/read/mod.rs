//! The model's decoder. An error is the name of its kind, and a position is a number of bits.

mod content;
mod numbers;
mod slots;
mod types;

use std::borrow::Cow;

use super::Value;
use super::bits::{bit_at, bytes_at};
use super::layout::*;
use super::scope::Scope;

pub const FREE_EMPTY_ELEMENTS: usize = 1024;
const MAX_DEPTH: usize = 128;

type Read<T = Value> = Result<T, &'static str>;

impl Layout {
    /// The message at the start of `bytes` and its size, or the errors of which a decoder may give any.
    pub fn read(&self, ctx: u8, bytes: &[u8]) -> Result<(Value, usize), Vec<&'static str>> {
        let mut reader = Reader::new(self, bytes);
        let result = reader.nested(0, ctx, None).map(|value| (value, reader.at.div_ceil(8)));
        reader.finish(result)
    }

    /// Whether reading passes over a `Lazy` whose bytes are not its elements.
    pub fn passes_over_an_error(&self, ctx: u8, bytes: &[u8]) -> bool {
        let mut reader = Reader::new(self, bytes);
        _ = reader.nested(0, ctx, None);
        reader.has_passed_an_error
    }

    /// The message, for a reader who knows that no more bytes will come.
    pub fn read_within_a_length(&self, ctx: u8, bytes: &[u8]) -> Result<Value, Vec<&'static str>> {
        let mut reader = Reader::new(self, bytes);
        let result = reader.within(bytes.len(), |reader| reader.nested(0, ctx, None));
        reader.finish(result)
    }
}

fn require(holds: bool, kind: &'static str) -> Read<()> {
    if holds { Ok(()) } else { Err(kind) }
}

/// What the rest of its type, or its own outer attributes, tell a value.
#[derive(Clone, Copy, Default)]
struct Given {
    count: Option<usize>,
    tag: Option<i128>,
    /// The bytes that `rest` leaves.
    kept: usize,
    /// What may follow text or a list that has no end of its own.
    filling: Option<Filling>,
}

/// At most so many of this byte.
#[derive(Clone, Copy)]
struct Filling {
    byte: u8,
    most: usize,
}

struct Reader<'a> {
    layout: &'a Layout,
    bytes: &'a [u8],
    at: usize,
    /// That of the innermost type.
    lsb_first: bool,
    /// Where each enclosing length or `rest` ends, and how many of them are `rest`, which more input could extend.
    ends: Vec<usize>,
    rests: usize,
    /// Computed fields that are wrong. A decoder may verify them late, so reading goes on.
    complaints: Vec<&'static str>,
    empty_elements: usize,
    depth: usize,
    has_passed_an_error: bool,
}

impl<'a> Reader<'a> {
    fn new(layout: &'a Layout, bytes: &'a [u8]) -> Self {
        Self {
            layout,
            bytes,
            at: 0,
            lsb_first: false,
            ends: Vec::new(),
            rests: 0,
            complaints: Vec::new(),
            empty_elements: 0,
            depth: 0,
            has_passed_an_error: false,
        }
    }

    fn finish<T>(mut self, result: Read<T>) -> Result<T, Vec<&'static str>> {
        self.complaints.extend(result.as_ref().err());
        result.ok().filter(|_| self.complaints.is_empty()).ok_or(self.complaints)
    }

    fn is_in_a_length(&self) -> bool {
        self.ends.len() > self.rests
    }

    fn end(&self) -> usize {
        self.ends.last().copied().unwrap_or(8 * self.bytes.len())
    }

    fn bits_left(&self) -> usize {
        self.end() - self.at
    }

    fn bytes_left(&self) -> usize {
        self.bits_left() / 8
    }

    /// The next bytes, up to `len` of them.
    fn peek(&self, len: usize) -> Cow<'a, [u8]> {
        bytes_at(self.bytes, self.at, len.min(self.bytes_left()), self.lsb_first)
    }

    fn rest(&self) -> Cow<'a, [u8]> {
        self.peek(usize::MAX)
    }

    fn short(&self) -> &'static str {
        if self.is_in_a_length() { "Truncated" } else { "Incomplete" }
    }

    fn skip(&mut self, bits: usize) -> Read<()> {
        require(bits <= self.bits_left(), self.short())?;
        self.at += bits;
        Ok(())
    }

    fn bit(&mut self) -> Read<bool> {
        self.skip(1).map(|()| bit_at(self.bytes, self.at - 1, self.lsb_first))
    }

    fn take(&mut self, len: usize) -> Read<Cow<'a, [u8]>> {
        let bytes = self.peek(len);
        self.skip(len.saturating_mul(8)).map(|()| bytes)
    }

    /// Whether `marker` comes next. Outside any length, input that ends within it cannot tell.
    fn sees(&self, marker: &[u8]) -> Read<bool> {
        let next = self.peek(marker.len());
        let is_undecided = !self.is_in_a_length() && next.len() < marker.len() && marker.starts_with(&next);
        require(!is_undecided, "Incomplete").map(|()| *next == *marker)
    }

    fn magic(&mut self, magic: &Magic, scope: Scope<'_>) -> Read<()> {
        let magic = scope.magic(magic);
        require(magic.starts_with(&self.peek(magic.len())), "WrongMagic")?;
        self.skip(8 * magic.len())
    }

    fn fill(&mut self, fillers: &[Filler], scope: Scope<'_>) -> Read<()> {
        fillers.iter().try_for_each(|filler| match filler {
            Filler::Magic(magic) => self.magic(magic, scope),
            Filler::AlignOrEnd(_) => self.skip(scope.width(filler, self.at).min(self.bits_left())),
            Filler::Pad(_) | Filler::Bits(_) | Filler::Align(_) => self.skip(scope.width(filler, self.at)),
        })
    }

    fn open(&mut self, len: usize) -> Read<()> {
        require(len <= self.bytes_left(), self.short())?;
        self.ends.push(self.at + 8 * len);
        Ok(())
    }

    /// Skips the bits that fill up a length.
    fn close(&mut self) -> Read<()> {
        require(self.bytes_left() == 0, "Leftover")?;
        self.at = self.ends.pop().unwrap();
        Ok(())
    }

    fn within<T>(&mut self, len: usize, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        self.open(len)?;
        let result = read(self)?;
        self.close().map(|()| result)
    }
}
