//! Arrays, in both formats.

mod binary;
mod dimension;
mod quote;
mod text;
mod write;

use std::ops::Deref;

use protoenc::{DecodeError, EncodeError, Writer};

pub use self::dimension::Dimension;
pub use self::write::ArrayWriter;
use crate::{Binary, DecodeValue, EncodeValue, Format, Text, Type, Typed};

/// An array with its dimensions. It dereferences to its elements, with the last subscript changing fastest.
///
/// Elements that may be NULL are `Option`s. To be read from text format they have to own their contents, as `String`
/// does, because they are unescaped first. [`ArrayWriter`] writes an array that has not been collected.
///
/// ```
/// use protoenc::WireEncode;
/// use protoenc_postgres::{Array, DecodeValue, Dimension, Text, TextRow};
///
/// let words = Array::from(vec![Some("a b"), None]);
/// assert!(TextRow::new([words]).encode_to_vec()?.ends_with(br#"{"a b",NULL}"#));
///
/// let grid = <Array<i32> as DecodeValue<Text>>::decode_value(b"[0:1][1:3]={{1,2,3},{4,5,6}}")?;
/// assert_eq!(grid.dimensions(), [Dimension { len: 2, lower_bound: 0 }, Dimension::new(3)]);
/// assert_eq!(grid[..], [1, 2, 3, 4, 5, 6]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Array<T> {
    /// There are none if there are no elements.
    dimensions: Vec<Dimension>,
    elements: Vec<T>,
}

impl<T> Array<T> {
    /// An array of any shape. One without elements has no dimensions, as on the server.
    ///
    /// # Errors
    ///
    /// If there are more or fewer elements than the dimensions say, or if those exceed the server's limits.
    pub fn new(dimensions: &[Dimension], elements: Vec<T>) -> Result<Self, EncodeError> {
        if dimension::count(dimensions).map_err(EncodeError::custom)? != elements.len() {
            return Err(EncodeError::custom(dimension::MISCOUNTED));
        }
        Ok(Self::from_checked(dimensions, elements))
    }

    fn from_checked(dimensions: &[Dimension], elements: Vec<T>) -> Self {
        Self { dimensions: if elements.is_empty() { Vec::new() } else { dimensions.to_vec() }, elements }
    }

    /// The dimensions, outermost first.
    pub fn dimensions(&self) -> &[Dimension] {
        &self.dimensions
    }

    /// The elements, without the dimensions.
    pub fn into_vec(self) -> Vec<T> {
        self.elements
    }

    /// The array of the same shape with `convert` applied to each element.
    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Array<U> {
        Array { dimensions: self.dimensions, elements: self.elements.into_iter().map(convert).collect() }
    }

    pub(crate) fn writer(&self, element: Type) -> ArrayWriter<'_, &[T]> {
        ArrayWriter::new(element, &self.dimensions, &self.elements)
    }

    /// Reads text format, given how to read an element without its quotes and backslashes.
    pub(crate) fn from_text(
        element: Type,
        bytes: &[u8],
        mut read: impl FnMut(Option<&[u8]>) -> Result<T, DecodeError>,
    ) -> Result<Self, DecodeError> {
        let mut elements = Vec::new();
        let dimensions = text::read(bytes, delimiter(element), &mut |bytes| {
            elements.push(read(bytes).map_err(|error| error.at_index(elements.len()))?);
            Ok(())
        })?;
        Ok(Self { dimensions, elements })
    }

    /// Reads binary format, which names the type of its elements.
    pub(crate) fn from_binary<'de>(
        accepts: impl FnOnce(Type) -> bool,
        bytes: &'de [u8],
        mut read: impl FnMut(Option<&'de [u8]>) -> Result<T, DecodeError>,
    ) -> Result<Self, DecodeError> {
        let mut input = binary::Input::new(bytes)?;
        if !accepts(input.element) {
            let found = input.element.label();
            return Err(DecodeError::custom_owned(format_args!("the array's elements have another type, {found}")));
        }
        let mut elements = Vec::with_capacity(input.count);
        for index in 0..input.count {
            elements.push(input.next().and_then(&mut read).map_err(|error| error.at_index(index))?);
        }
        Ok(Self { dimensions: input.finish()?, elements })
    }
}

/// The empty array.
impl<T> Default for Array<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

/// One dimension, with subscripts from 1.
impl<T> From<Vec<T>> for Array<T> {
    fn from(elements: Vec<T>) -> Self {
        Self::from_checked(&[Dimension::new(elements.len())], elements)
    }
}

/// Refuses an array whose shape would be lost: one of several dimensions, or whose subscripts do not start at 1.
impl<T> TryFrom<Array<T>> for Vec<T> {
    type Error = DecodeError;

    fn try_from(array: Array<T>) -> Result<Self, DecodeError> {
        match array.dimensions() {
            [] | [Dimension { lower_bound: 1, .. }] => Ok(array.elements),
            _ => Err(DecodeError::custom("a `Vec` holds one dimension with subscripts from 1; this needs an `Array`")),
        }
    }
}

impl<T> FromIterator<T> for Array<T> {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        Vec::from_iter(elements).into()
    }
}

impl<T> Deref for Array<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.elements
    }
}

impl<T> IntoIterator for Array<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.elements.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a Array<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.elements.iter()
    }
}

macro_rules! typed {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl<T: Typed, $($generics)*> Typed for $type {
            const TYPE: Type = T::TYPE.array().expect("the elements' type has no built-in array type");

            fn accepts(data_type: Type, format: Format) -> bool {
                match data_type.element() {
                    Some(element) => T::accepts(element, format) && delimiter(element) == delimiter(T::TYPE),
                    // It may be an array of an enum, say. If it is none, reading it fails.
                    None => data_type.name().is_none() && format == Format::TEXT && T::accepts(data_type, format),
                }
            }
        }
    )*};
}

typed! {
    [] Array<T>;
    [] Vec<T>;
    [] [T];
    [const N: usize] [T; N];
}

macro_rules! encode {
    ($($format:ty),*) => {$(
        impl<T: Typed + EncodeValue<$format>> EncodeValue<$format> for Array<T> {
            const ONE_PASS: bool = T::ONE_PASS;

            fn value_len(&self) -> Result<usize, EncodeError> {
                EncodeValue::<$format>::value_len(&self.writer(T::TYPE))
            }

            fn encode_value(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                EncodeValue::<$format>::encode_value(&self.writer(T::TYPE), writer)
            }
        }
    )*};
}

encode!(Text, Binary);

impl<T: Typed + for<'element> DecodeValue<'element, Text>> DecodeValue<'_, Text> for Array<T> {
    fn decode_value(bytes: &[u8]) -> Result<Self, DecodeError> {
        Self::from_text(T::TYPE, bytes, |bytes| bytes.map_or_else(T::decode_null, T::decode_value))
    }
}

impl<'de, T: Typed + DecodeValue<'de, Binary>> DecodeValue<'de, Binary> for Array<T> {
    fn decode_value(bytes: &'de [u8]) -> Result<Self, DecodeError> {
        let accepts = |element| T::accepts(element, Format::BINARY);
        Self::from_binary(accepts, bytes, |bytes| bytes.map_or_else(T::decode_null, T::decode_value))
    }
}

/// What stands between elements in text format. The text of a `box` has commas of its own.
#[inline]
fn delimiter(element: Type) -> u8 {
    if element.oid == Type::BOX.oid { b';' } else { b',' }
}

/// White space as the server has it, which unlike `is_ascii_whitespace` includes the vertical tab.
#[inline]
const fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}
