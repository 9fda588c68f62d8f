//! Reading an array in text format, by the grammar of PostgreSQL 17 and later.

use protoenc::DecodeError;

use super::dimension::{self, Dimension, MAX_DIMENSIONS, TOO_MANY_DIMENSIONS};
use super::is_space;

/// Takes each element, unescaped, with `None` for NULL.
type Visit<'v> = &'v mut dyn FnMut(Option<&[u8]>) -> Result<(), DecodeError>;

const UNCLOSED: &str = "the array ends before its last `}`";
const RAGGED: &str = "the array's lists differ in length or depth";

/// Visits the elements, and returns the dimensions.
pub(super) fn read(text: &[u8], delimiter: u8, visit: Visit<'_>) -> Result<Vec<Dimension>, DecodeError> {
    if text.contains(&0) {
        return refuse("the array contains a NUL");
    }
    let lens = [None; MAX_DIMENSIONS];
    let mut parser = Parser { rest: text, delimiter, lens, element_depth: None, unescaped: Vec::new(), visit };
    let stated = parser.bounds()?;
    if !parser.eat(b'{') {
        return refuse("the array does not start with `{`");
    }
    parser.list(0)?;
    if parser.peek().is_some() {
        return refuse("text follows the array's last `}`");
    }
    let lens = parser.lens.into_iter().flatten();
    if parser.element_depth.is_some_and(|depth| depth + 1 != lens.clone().count()) {
        return refuse(RAGGED);
    }
    if !stated.is_empty() && !lens.clone().eq(stated.iter().map(|dimension| dimension.len)) {
        return refuse("the array's bounds do not match its contents");
    }
    let dimensions = if stated.is_empty() { lens.map(Dimension::new).collect() } else { stated };
    Ok(if dimension::count(&dimensions).map_err(DecodeError::custom)? == 0 { Vec::new() } else { dimensions })
}

#[cold]
fn refuse<T>(message: &'static str) -> Result<T, DecodeError> {
    Err(DecodeError::custom(message))
}

struct Parser<'t, 'v> {
    rest: &'t [u8],
    delimiter: u8,
    /// The length of the lists at each depth, once one has ended there.
    lens: [Option<usize>; MAX_DIMENSIONS],
    /// The depth of the lists that hold elements, once there has been one.
    element_depth: Option<usize>,
    unescaped: Vec<u8>,
    visit: Visit<'v>,
}

impl Parser<'_, '_> {
    /// Passes over white space, and shows the byte after it.
    fn peek(&mut self) -> Option<u8> {
        self.rest = &self.rest[self.rest.iter().take_while(|byte| is_space(**byte)).count()..];
        self.rest.first().copied()
    }

    /// Takes `byte` if it comes after any white space.
    fn eat(&mut self, byte: u8) -> bool {
        self.peek();
        self.eat_adjacent(byte)
    }

    fn eat_adjacent(&mut self, byte: u8) -> bool {
        self.rest.strip_prefix(&[byte]).map(|rest| self.rest = rest).is_some()
    }

    /// Reads the likes of `[0:1][3]=`, if they are there.
    fn bounds(&mut self) -> Result<Vec<Dimension>, DecodeError> {
        let mut dimensions = Vec::new();
        while self.eat(b'[') {
            if dimensions.len() == MAX_DIMENSIONS {
                return refuse(TOO_MANY_DIMENSIONS);
            }
            let first = self.bound()?;
            let (lower_bound, upper_bound) = if self.eat_adjacent(b':') { (first, self.bound()?) } else { (1, first) };
            if !self.eat_adjacent(b']') {
                return refuse("the array's bounds lack a `]`");
            }
            if upper_bound < lower_bound {
                return refuse("an upper bound of the array is below its lower bound");
            }
            dimensions
                .push(Dimension { len: upper_bound.abs_diff(lower_bound).saturating_add(1) as usize, lower_bound });
        }
        if dimensions.is_empty() || self.eat(b'=') {
            Ok(dimensions)
        } else {
            refuse("the array's bounds lack their `=`")
        }
    }

    fn bound(&mut self) -> Result<i32, DecodeError> {
        let len = self.rest.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-')).count();
        let (number, rest) = self.rest.split_at(len);
        self.rest = rest;
        let bound = std::str::from_utf8(number).ok().and_then(|number| number.parse().ok());
        bound.map_or_else(|| refuse("a bound of the array is not an integer that fits `i32`"), Ok)
    }

    /// Reads what follows a `{`, inside `depth` other lists.
    fn list(&mut self, depth: usize) -> Result<(), DecodeError> {
        if depth == MAX_DIMENSIONS {
            return refuse(TOO_MANY_DIMENSIONS);
        }
        let mut len = 0;
        while !self.eat(b'}') {
            if len > 0 && !self.eat(self.delimiter) {
                return refuse(if self.rest.is_empty() { UNCLOSED } else { "a delimiter is missing in the array" });
            }
            if self.eat(b'{') {
                self.list(depth + 1)?;
            } else if *self.element_depth.get_or_insert(depth) == depth {
                self.element()?;
            } else {
                return refuse(RAGGED);
            }
            len += 1;
        }
        if *self.lens[depth].get_or_insert(len) == len { Ok(()) } else { refuse(RAGGED) }
    }

    /// Reads an element that starts at the next byte.
    fn element(&mut self) -> Result<(), DecodeError> {
        let is_quoted = self.eat_adjacent(b'"');
        let delimiter = self.delimiter;
        let stops = |byte: &u8| matches!(byte, b'"' | b'\\') || !is_quoted && [b'{', b'}', delimiter].contains(byte);
        // The element is what has been unescaped, and then `tail`.
        self.unescaped.clear();
        let mut tail = loop {
            let Some(end) = self.rest.iter().position(stops) else { return refuse(UNCLOSED) };
            let (plain, rest) = self.rest.split_at(end);
            match rest {
                [b'\\', byte, rest @ ..] => {
                    self.unescaped.extend_from_slice(plain);
                    self.unescaped.push(*byte);
                    self.rest = rest;
                }
                [b'\\'] => return refuse(UNCLOSED),
                [b'"' | b'{', ..] if !is_quoted => return refuse("an element without quotes contains `\"` or `{`"),
                _ => {
                    self.rest = &rest[usize::from(is_quoted)..];
                    break plain;
                }
            }
        };
        if !is_quoted {
            tail = &tail[..tail.len() - tail.iter().rev().take_while(|byte| is_space(**byte)).count()];
        }
        if !self.unescaped.is_empty() {
            self.unescaped.extend_from_slice(tail);
            return (self.visit)(Some(&self.unescaped));
        }
        if !is_quoted && tail.is_empty() {
            return refuse("an element of the array is missing");
        }
        (self.visit)((is_quoted || !tail.eq_ignore_ascii_case(b"NULL")).then_some(tail))
    }
}
