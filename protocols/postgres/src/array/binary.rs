//! Reading an array in binary format, as the server's `array_recv` does.

use protoenc::{DecodeError, List, WireDecode};

use super::dimension::{self, Dimension, MAX_DIMENSIONS, TOO_MANY_DIMENSIONS};
use crate::Type;
use crate::value::Raw;

#[derive(WireDecode)]
#[wire(big, validate = Self::is_possible)]
struct ArrayHeader {
    dimensions: u32,
    /// 1 if there may be NULLs. The server does not rely on it.
    flags: u32,
    element_oid: u32,
}

impl ArrayHeader {
    fn is_possible(&self) -> Result<(), &'static str> {
        if self.dimensions > MAX_DIMENSIONS as u32 {
            return Err(TOO_MANY_DIMENSIONS);
        }
        if self.flags > 1 { Err("the array's flags are neither 0 nor 1") } else { Ok(()) }
    }
}

#[derive(WireDecode)]
#[wire(big)]
struct ArrayShape<'a> {
    header: ArrayHeader,
    /// A length and a lower bound each.
    #[wire(count_is = header.dimensions)]
    dimensions: List<'a, (u32, i32)>,
}

/// An array whose header has been read.
pub(super) struct Input<'de> {
    pub element: Type,
    /// How many elements follow. The bytes have room for their lengths at least.
    pub count: usize,
    dimensions: Vec<Dimension>,
    rest: &'de [u8],
}

/// A value is always whole, so no error may say that more input would help.
#[cold]
fn for_good(error: DecodeError) -> DecodeError {
    if error.needed().is_some() { DecodeError::custom(CUT_SHORT) } else { DecodeError::custom_owned(error) }
}

const CUT_SHORT: &str = "the array ends early";

impl<'de> Input<'de> {
    pub fn new(bytes: &'de [u8]) -> Result<Self, DecodeError> {
        let (shape, rest) = ArrayShape::decode(bytes).map_err(for_good)?;
        let dimension = |(len, lower_bound)| Dimension { len: len as usize, lower_bound };
        let mut dimensions: Vec<_> = shape.dimensions.iter().map(dimension).collect();
        let count = dimension::count(&dimensions).map_err(DecodeError::custom)?;
        if count > rest.len() / size_of::<i32>() {
            return Err(DecodeError::custom(CUT_SHORT));
        }
        if count == 0 {
            dimensions.clear();
        }
        Ok(Self { element: Type::with_oid(shape.header.element_oid), count, dimensions, rest })
    }

    /// The next element, with `None` for NULL.
    #[inline]
    pub fn next(&mut self) -> Result<Option<&'de [u8]>, DecodeError> {
        let (Raw(element), rest) = Raw::decode(self.rest)
            .map_err(|_| DecodeError::custom("the element's length is below -1, or past the end of the array"))?;
        self.rest = rest;
        Ok(element)
    }

    pub fn finish(self) -> Result<Vec<Dimension>, DecodeError> {
        if self.rest.is_empty() { Ok(self.dimensions) } else { Err(DecodeError::custom("bytes follow the array")) }
    }
}
