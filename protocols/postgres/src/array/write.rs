//! Writing an array as the server's `array_out` and `array_send` do.

use protoenc::{EncodeError, EncodeErrorKind, FieldEncode, Writer};

use super::dimension::{self, MAX_DIMENSIONS, MISCOUNTED};
use super::quote::{element_len, put_element};
use super::{Dimension, delimiter};
use crate::{Binary, EncodeValue, Text, Type};

/// An array that is written from an iterator, with a type and a shape that are known only at run time.
///
/// Each element is formatted once, straight into the frame, and quoted there if it has to be. Nothing is allocated,
/// except that sizing a message makes a copy of each element that has more than 512 bytes of text, one at a time.
///
/// ```
/// use protoenc::WireEncode;
/// use protoenc_postgres::{ArrayWriter, Dimension, TextRow, Type};
///
/// let dimensions = [Dimension::new(2), Dimension::new(2)];
/// let words = "a,b c,,null".split(',').map(|word| (!word.is_empty()).then_some(word));
/// let row = TextRow::new([ArrayWriter::new(Type::TEXT, &dimensions, words)]).encode_to_vec()?;
/// assert!(row.ends_with(br#"{{a,"b c"},{NULL,"null"}}"#));
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ArrayWriter<'a, I> {
    element: Type,
    dimensions: &'a [Dimension],
    elements: I,
}

impl<'a, I: IntoIterator + Clone> ArrayWriter<'a, I> {
    /// An array of the type `element`, whose `elements` come with the last subscript changing fastest.
    ///
    /// With no dimensions, or one of length 0, it is the empty array. Encoding fails if there are more or fewer elements
    /// than the dimensions say, or if those exceed the server's limits.
    #[inline]
    pub const fn new(element: Type, dimensions: &'a [Dimension], elements: I) -> Self {
        Self { element, dimensions, elements }
    }

    /// The dimensions as they are sent, and the number of elements.
    #[inline]
    fn shape(&self) -> Result<(&'a [Dimension], usize), EncodeError> {
        if self.element.element().is_some() {
            return Err(EncodeError::custom("an array's elements cannot be arrays; give it more dimensions"));
        }
        let count = dimension::count(self.dimensions).map_err(EncodeError::custom)?;
        Ok((if count == 0 { &[] } else { self.dimensions }, count))
    }

    /// Visits `count` elements, and fails if there are others.
    #[inline]
    fn try_for_each(
        &self,
        count: usize,
        mut visit: impl FnMut(&I::Item) -> Result<(), EncodeError>,
    ) -> Result<(), EncodeError> {
        let mut elements = self.elements.clone().into_iter();
        for index in 0..count {
            let element = elements.next().ok_or_else(|| EncodeError::custom(MISCOUNTED))?;
            visit(&element).map_err(|error| error.at_index(index))?;
        }
        elements.next().map_or(Ok(()), |_| Err(EncodeError::custom(MISCOUNTED)))
    }
}

fn add(total: &mut usize, len: usize) -> Result<(), EncodeError> {
    *total = total.checked_add(len).ok_or_else(|| EncodeError::new(EncodeErrorKind::Overflow))?;
    Ok(())
}

impl<I: IntoIterator<Item: EncodeValue<Binary>> + Clone> EncodeValue<Binary> for ArrayWriter<'_, I> {
    const ONE_PASS: bool = <I::Item as EncodeValue<Binary>>::ONE_PASS;

    fn value_len(&self) -> Result<usize, EncodeError> {
        let (dimensions, count) = self.shape()?;
        let mut len = 12 + 8 * dimensions.len();
        self.try_for_each(count, |element| add(&mut len, <Binary as FieldEncode<_>>::encoded_len(element, ())?))?;
        Ok(len)
    }

    fn encode_value(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        let (dimensions, count) = self.shape()?;
        // Whether there are NULLs is known only after the elements.
        let flag = writer.written_mut().len() + 7;
        writer.put_array([0, 0, 0, dimensions.len() as u8, 0, 0, 0, 0])?;
        writer.put_array(self.element.oid.to_be_bytes())?;
        for dimension in dimensions {
            writer.put_array((dimension.len as u32).to_be_bytes())?;
            writer.put_array(dimension.lower_bound.to_be_bytes())?;
        }
        let mut has_nulls = false;
        self.try_for_each(count, |element| {
            has_nulls |= element.is_null();
            <Binary as FieldEncode<_>>::encode(element, (), writer)
        })?;
        writer.written_mut()[flag] = has_nulls.into();
        Ok(())
    }
}

impl<I: IntoIterator<Item: EncodeValue<Text>> + Clone> EncodeValue<Text> for ArrayWriter<'_, I> {
    const ONE_PASS: bool = <I::Item as EncodeValue<Text>>::ONE_PASS;

    fn value_len(&self) -> Result<usize, EncodeError> {
        let (dimensions, count) = self.shape()?;
        // A pair of braces for each list at any depth, and a delimiter between any two elements.
        let (mut lists, mut len) = (1, count.saturating_sub(1) + 2);
        for dimension in dimensions.iter().take(dimensions.len().saturating_sub(1)) {
            lists *= dimension.len;
            len += 2 * lists;
        }
        if has_bounds(dimensions) {
            len += Writer::measure(|writer| put_bounds(dimensions, writer))?;
        }
        let delimiter = delimiter(self.element);
        self.try_for_each(count, |element| add(&mut len, element_len(element, delimiter)?))?;
        Ok(len)
    }

    fn encode_value(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        let (dimensions, count) = self.shape()?;
        if has_bounds(dimensions) {
            put_bounds(dimensions, writer)?;
        }
        let (depth, delimiter) = (dimensions.len().max(1), delimiter(self.element));
        let (innermost, outer) = dimensions.split_last().map_or((0, dimensions), |(last, outer)| (last.len, outer));
        let (mut subscripts, mut left_in_list) = ([0; MAX_DIMENSIONS], innermost);
        put_repeated(b'{', depth, writer)?;
        self.try_for_each(count, |element| {
            put_element(element, delimiter, writer)?;
            left_in_list -= 1;
            if left_in_list > 0 {
                return writer.put_u8(delimiter);
            }
            left_in_list = innermost;
            match 1 + advance(&mut subscripts, outer) {
                ended if ended == depth => Ok(()),
                ended => put_between_lists(ended, delimiter, writer),
            }
        })?;
        put_repeated(b'}', depth, writer)
    }
}

/// Steps to the next innermost list, and returns how many of the lists around it end first.
fn advance(subscripts: &mut [usize], dimensions: &[Dimension]) -> usize {
    let mut ended = 0;
    for (subscript, dimension) in subscripts.iter_mut().zip(dimensions).rev() {
        *subscript += 1;
        if *subscript < dimension.len {
            break;
        }
        *subscript = 0;
        ended += 1;
    }
    ended
}

fn put_between_lists(ended: usize, delimiter: u8, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
    put_repeated(b'}', ended, writer)?;
    writer.put_u8(delimiter)?;
    put_repeated(b'{', ended, writer)
}

#[inline]
fn put_repeated(byte: u8, times: usize, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
    (0..times).try_for_each(|_| writer.put_u8(byte))
}

#[inline]
fn has_bounds(dimensions: &[Dimension]) -> bool {
    dimensions.iter().any(|dimension| dimension.lower_bound != 1)
}

fn put_bounds(dimensions: &[Dimension], writer: &mut Writer<'_>) -> Result<(), EncodeError> {
    for &Dimension { len, lower_bound } in dimensions {
        writer.put_fmt(format_args!("[{lower_bound}:{}]", lower_bound + (len as i32 - 1)))?;
    }
    writer.put_u8(b'=')
}
