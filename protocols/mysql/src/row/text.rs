//! Rows in the text format, which answer `COM_QUERY`.

use protoenc::__plumbing::Escaped;
use protoenc::{DecodeError, EncodeError, FieldDecode, FieldEncode, Reader, WireDecode, WireEncode, Writer};

use super::{FromRow, MISCOUNTED, Row, view};
use crate::value::sum;
use crate::{Text, Value, ValueType};

/// One row of a query's result. It is encoded from any [`Row`], and decoded as [`TextValues`].
///
/// ```
/// use protoenc::{Iter, WireDecode, WireEncode};
/// use protoenc_mysql::{TextRow, TextValues};
///
/// let values = "7,,pen".split(',').map(|value| (!value.is_empty()).then_some(value));
/// let bytes = TextRow::new(Iter(values)).encode_to_vec()?;
///
/// let row = TextRow::<TextValues>::decode_exact(&bytes)?;
/// assert!(row.values.iter().eq([Some(&b"7"[..]), None, Some(b"pen")]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(__advice = "the values must be a `Row`, or to be decoded a `FromRow`; a cell needs `ToValue` or `FromValue`")]
pub struct TextRow<R> {
    /// One for each column.
    #[wire(rest, with = AllText)]
    pub values: R,
}

impl<R: Row> TextRow<R> {
    /// The row of these values.
    #[inline]
    pub const fn new(values: R) -> Self {
        Self { values }
    }
}

/// The values of a decoded [`TextRow`]: a checked view of the input, which iterates without allocating.
#[derive(Clone, Copy)]
pub struct TextValues<'a>(Cursor<'a>);

/// The iterator over [`TextValues`]. `None` is NULL.
#[derive(Clone)]
pub struct TextIter<'a>(Cursor<'a>);

#[derive(Clone, Copy)]
struct Cursor<'a> {
    bytes: &'a [u8],
    len: usize,
}

impl<'a> TextValues<'a> {
    /// How many there are.
    #[inline]
    pub const fn len(&self) -> usize {
        self.0.len
    }

    /// Whether there are none.
    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.0.len == 0
    }

    /// The values in order.
    #[inline]
    pub const fn iter(&self) -> TextIter<'a> {
        TextIter(self.0)
    }

    /// The values as typed fields, as from [`FromRow::from_text`].
    ///
    /// # Errors
    ///
    /// If `T` takes another number of values, or one does not suit its field.
    #[inline]
    pub fn parse<T: FromRow<'a>>(&self) -> Result<T, DecodeError> {
        T::from_text(self.0.bytes)
    }

    /// The same for columns of these `types`, as from [`FromRow::from_typed_text`].
    ///
    /// # Errors
    ///
    /// If `T` or `types` has another number of values, or one does not suit its field.
    #[inline]
    pub fn parse_typed<T: FromRow<'a>>(&self, types: &[ValueType]) -> Result<T, DecodeError> {
        T::from_typed_text(types, self.0.bytes)
    }
}

view!(TextValues, TextIter, Option<&'a [u8]>, |value| value.map(Escaped));

impl<'a> Iterator for TextIter<'a> {
    type Item = Option<&'a [u8]>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<Self::Item> {
        let len = self.0.len.checked_sub(1)?;
        let (value, bytes) = Text::split(self.0.bytes)?;
        self.0 = Cursor { bytes, len };
        Some(value)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len, Some(self.0.len))
    }
}

/// [`Text`] for one value after another.
#[doc(hidden)]
#[derive(Debug)]
pub struct AllText;

impl<R: Row, C> FieldEncode<R, C> for AllText {
    const ONE_PASS: bool = R::ONE_PASS;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encoded_len(row: &R, _: C) -> Result<usize, EncodeError> {
        let mut len = 0;
        row.try_for_each(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |value| {
                len = sum(len, Text::encoded_len(&value, ())?)?;
                Ok(())
            },
        )?;
        Ok(len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode(row: &R, _: C, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        row.try_for_each(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |value| Text::encode(&value, (), writer),
        )
    }
}

impl<'de: 'a, 'a, C> FieldDecode<'de, TextValues<'a>, C> for AllText {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode(_: C, reader: &mut Reader<'de>) -> Result<TextValues<'a>, DecodeError> {
        let mut all = Cursor { bytes: reader.remaining(), len: 0 };
        let mut unchecked = all.bytes;
        while let Some((_, rest)) = Text::split(unchecked) {
            (unchecked, all.len) = (rest, all.len + 1);
        }
        reader.take_bytes(all.bytes.len() - unchecked.len())?;
        if !unchecked.is_empty() {
            <Text as FieldDecode<'de, Value<'a>>>::decode((), reader).map_err(|error| error.at_index(all.len))?;
        }
        Ok(TextValues(all))
    }
}

#[inline]
pub(super) fn parse<'a, T: FromRow<'a>>(payload: &'a [u8]) -> Result<T, DecodeError> {
    #[derive(WireDecode)]
    struct TextRow<T> {
        #[wire(rest, with = Fields)]
        values: T,
    }

    struct Fields;

    impl<'a, T: FromRow<'a>, C> FieldDecode<'a, T, C> for Fields {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn decode(_: C, reader: &mut Reader<'a>) -> Result<T, DecodeError> {
            T::from_values(
                #[cfg_attr(not(debug_assertions), inline(always))]
                || <Text as FieldDecode<'a, Value<'a>>>::decode((), reader),
            )
        }
    }

    TextRow::decode_exact(payload).map(|row| row.values)
}

#[inline]
pub(super) fn parse_typed<'a, T: FromRow<'a>>(types: &[ValueType], payload: &'a [u8]) -> Result<T, DecodeError> {
    let (mut columns, mut unread) = (types.iter(), payload);
    let fields = T::from_typed_values(
        #[cfg_attr(not(debug_assertions), inline(always))]
        || {
            let (Some(&value_type), Some((text, rest))) = (columns.next(), Text::split(unread)) else {
                return Err(DecodeError::custom("the row has fewer columns than there are fields"));
            };
            unread = rest;
            Ok((text.map_or(Value::Null, Value::Bytes), value_type))
        },
    );
    if fields.is_ok() && unread.is_empty() && columns.next().is_none() {
        return fields;
    }
    decode_counted(types.len(), payload)?;
    fields?;
    Err(DecodeError::custom("the row has more columns than there are fields").in_field(&"TextRow.values"))
}

/// Decodes a row of a result that has this many `columns`.
#[inline]
pub(crate) fn decode_counted(columns: usize, payload: &[u8]) -> Result<TextRow<TextValues<'_>>, DecodeError> {
    let row = TextRow::<TextValues<'_>>::decode_exact(payload)?;
    if row.values.len() == columns {
        return Ok(row);
    }
    Err(DecodeError::custom(MISCOUNTED).in_field(&"TextRow.values"))
}
