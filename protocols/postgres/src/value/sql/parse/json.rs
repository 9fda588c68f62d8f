//! Checks JSON's grammar, without recursion and without building anything.

use super::{Parsed, Scanner};
use crate::{Numeric, ValueError};

const MALFORMED: ValueError = ValueError("the value is not JSON");

/// Whether each open bracket is an object's. Only more than 64 of them take any heap.
#[derive(Default)]
struct Nesting {
    depth: usize,
    inner: u64,
    outer: Vec<u64>,
}

impl Nesting {
    fn open(&mut self, is_object: bool) {
        if self.depth > 0 && self.depth % 64 == 0 {
            self.outer.push(self.inner);
        }
        self.inner = self.inner << 1 | u64::from(is_object);
        self.depth += 1;
    }

    fn close(&mut self) {
        self.depth -= 1;
        self.inner = if self.depth % 64 == 0 { self.outer.pop().unwrap_or(0) } else { self.inner >> 1 };
    }

    fn is_in_object(&self) -> bool {
        self.depth > 0 && self.inner & 1 == 1
    }
}

struct Checker<'a> {
    text: Scanner<'a>,
    /// A `jsonb` stores strings and numbers by their values, and so takes fewer of them.
    is_jsonb: bool,
}

pub(in super::super) fn check(text: &[u8], is_jsonb: bool) -> Parsed<()> {
    let (mut json, mut nesting) = (Checker { text: Scanner(text), is_jsonb }, Nesting::default());
    loop {
        if nesting.is_in_object() {
            require(json.token(b'"'))?;
            json.string()?;
            require(json.token(b':'))?;
        }
        match [*b"[]", *b"{}"].into_iter().find(|&[open, _]| json.token(open)) {
            Some([_, close]) if json.token(close) => {}
            Some([open, _]) => {
                nesting.open(open == b'{');
                continue;
            }
            None => json.scalar()?,
        }
        while nesting.depth > 0 && !json.token(b',') {
            require(json.token(if nesting.is_in_object() { b'}' } else { b']' }))?;
            nesting.close();
        }
        if nesting.depth == 0 {
            json.spaces();
            return require(json.text.peek().is_none());
        }
    }
}

fn require(holds: bool) -> Parsed<()> {
    if holds { Ok(()) } else { Err(MALFORMED) }
}

impl Checker<'_> {
    fn spaces(&mut self) {
        self.text.run(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r'));
    }

    fn token(&mut self, byte: u8) -> bool {
        self.spaces();
        self.text.byte(byte)
    }

    fn scalar(&mut self) -> Parsed<()> {
        if self.token(b'"') {
            return self.string();
        }
        match self.text.run(u8::is_ascii_lowercase) {
            b"true" | b"false" | b"null" => Ok(()),
            b"" => self.number(),
            _ => Err(MALFORMED),
        }
    }

    fn number(&mut self) -> Parsed<()> {
        let (start, text) = (self.text.0, &mut self.text);
        text.byte(b'-');
        require(matches!(text.digits(), [b'0'] | [b'1'..=b'9', ..]) && text.fraction() != Some(b""))?;
        if text.byte(b'e') || text.byte(b'E') {
            text.sign();
            require(!text.digits().is_empty())?;
        }
        if self.is_jsonb { Numeric::parse(&start[..start.len() - text.0.len()]).map(drop) } else { Ok(()) }
    }

    /// What follows the opening quote.
    fn string(&mut self) -> Parsed<()> {
        loop {
            self.text.run(|byte| !matches!(byte, b'"' | b'\\' | ..b' '));
            match self.text.0 {
                [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', rest @ ..] => self.text.0 = rest,
                [b'\\', ..] => self.unicode_escape()?,
                _ => return require(self.text.byte(b'"')),
            }
        }
    }

    fn unicode_escape(&mut self) -> Parsed<()> {
        match self.code_unit().ok_or(MALFORMED)? {
            _ if !self.is_jsonb => Ok(()),
            0 => Err(ValueError("a `jsonb` cannot hold `\\u0000`")),
            0xd800..0xdc00 if matches!(self.code_unit(), Some(0xdc00..0xe000)) => Ok(()),
            0xd800..0xe000 => Err(ValueError("a `jsonb` cannot hold half of a surrogate pair")),
            _ => Ok(()),
        }
    }

    fn code_unit(&mut self) -> Option<u32> {
        let (digits, rest) = self.text.0.strip_prefix(b"\\u")?.split_first_chunk::<4>()?;
        self.text.0 = rest;
        digits.iter().try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)?))
    }
}
