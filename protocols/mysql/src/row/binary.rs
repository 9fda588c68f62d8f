//! Rows in the binary format, which answer `COM_STMT_EXECUTE` and `COM_STMT_FETCH`.

use std::marker::PhantomData;

use protoenc::{DecodeError, EncodeError, FieldDecode, FieldEncode, Reader, WireDecode, WireEncode, Writer};

use super::{FromRow, MISCOUNTED, Row, view};
use crate::value::{NullBitmap, sum};
use crate::{Binary, ColumnType, Value, ValueType};

type Nulls = NullBitmap<2>;

/// One row of a prepared statement's result. It is encoded from any [`Row`], and decoded as [`BinaryValues`].
///
/// A row with another number of values than `types`, or with a value that does not fit its type, is an error.
///
/// ```
/// use protoenc::WireEncode;
/// use protoenc_mysql::{BinaryRow, ColumnType, Value, ValueType};
///
/// let types = [ValueType::unsigned(ColumnType::SHORT), ValueType::signed(ColumnType::VAR_STRING)];
/// let bytes = BinaryRow::new(&types, [Value::UInt(7), Value::Null]).encode_to_vec()?;
/// assert_eq!(bytes, b"\0\x08\x07\0");
///
/// let row = BinaryRow::decode_exact(&types, &bytes)?;
/// assert!(row.values.iter().eq([Value::UInt(7), Value::Null]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode)]
#[wire(magic = b"\0")]
#[wire(__advice = "the values must be a `Row`; a cell of your own type needs `ToValue`")]
pub struct BinaryRow<'a, R> {
    /// The type of each column, from [`ColumnDefinition41::value_type`](crate::ColumnDefinition41::value_type).
    #[wire(skip)]
    pub types: &'a [ValueType],
    /// One for each column.
    #[wire(with = AllBinary, ctx = *types)]
    pub values: R,
}

impl<'a, R: Row> BinaryRow<'a, R> {
    /// The row of these values, in columns of these types.
    #[inline]
    pub const fn new(types: &'a [ValueType], values: R) -> Self {
        Self { types, values }
    }
}

impl<'a> BinaryRow<'a, BinaryValues<'a>> {
    /// Checks the payload of a row whose columns have these `types`.
    ///
    /// # Errors
    ///
    /// If it does not hold exactly one value for each.
    #[inline]
    pub fn decode_exact(types: &'a [ValueType], payload: &'a [u8]) -> Result<Self, DecodeError> {
        let values = BinaryValues { types, payload };
        if !values.is_sound() {
            explain::<()>(types, payload)?;
        }
        Ok(Self { types, values })
    }
}

/// The values of a decoded [`BinaryRow`]: a checked view of the input, which iterates without allocating.
#[derive(Clone, Copy)]
pub struct BinaryValues<'a> {
    types: &'a [ValueType],
    payload: &'a [u8],
}

impl<'a> BinaryValues<'a> {
    /// The quick check. Only a row that fails it is decoded, to say what is wrong.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_sound(&self) -> bool {
        let Some((columns, bytes)) = Columns::split(self.types, self.payload) else { return false };
        columns
            .flatten()
            .try_fold(bytes, |bytes, value_type| Binary::skip(value_type, bytes))
            .is_some_and(<[u8]>::is_empty)
    }

    /// How many there are.
    #[inline]
    pub const fn len(&self) -> usize {
        self.types.len()
    }

    /// Whether there are none.
    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.types.is_empty()
    }

    /// The values in order. Those of a `BIT` column are bytes: see [`Bits`](crate::Bits).
    #[inline]
    pub fn iter(&self) -> BinaryIter<'a> {
        let (nulls, bytes) = self.payload[1..].split_at(Nulls::len(self.len()));
        BinaryIter { columns: Columns { types: self.types, nulls, index: 0 }, bytes }
    }

    /// The values as typed fields.
    ///
    /// # Errors
    ///
    /// If `T` takes another number of values, or one does not suit its field.
    #[inline]
    pub fn parse<T: FromRow<'a>>(&self) -> Result<T, DecodeError> {
        T::from_binary(self.types, self.payload)
    }
}

view!(BinaryValues, BinaryIter, Value<'a>);

/// The iterator over [`BinaryValues`].
#[derive(Clone)]
pub struct BinaryIter<'a> {
    columns: Columns<'a>,
    bytes: &'a [u8],
}

impl<'a> Iterator for BinaryIter<'a> {
    type Item = Value<'a>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<Value<'a>> {
        let Some(value_type) = self.columns.next()? else { return Some(Value::Null) };
        let (value, bytes) = Binary::split(value_type, self.bytes)?;
        self.bytes = bytes;
        Some(value)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.columns.types.len() - self.columns.index;
        (len, Some(len))
    }
}

/// Yields the type of each value, or `None` for a NULL.
#[derive(Clone)]
struct Columns<'a> {
    types: &'a [ValueType],
    nulls: &'a [u8],
    index: usize,
}

impl<'a> Columns<'a> {
    /// The columns of a row, and the bytes of its values.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn split<'de: 'a>(types: &'a [ValueType], payload: &'de [u8]) -> Option<(Self, &'de [u8])> {
        let (nulls, bytes) = payload.strip_prefix(b"\0")?.split_at_checked(Nulls::len(types.len()))?;
        Some((Self { types, nulls, index: 0 }, bytes))
    }
}

impl Iterator for Columns<'_> {
    type Item = Option<ValueType>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<Option<ValueType>> {
        let value_type = *self.types.get(self.index)?;
        let is_null = Nulls::get(self.nulls, self.index);
        self.index += 1;
        Some((!is_null).then_some(value_type))
    }
}

/// The NULL bitmap, then [`Binary`] for one value after another.
#[doc(hidden)]
#[derive(Debug)]
pub struct AllBinary;

/// Gives `visit` each value with its position and its type.
#[cfg_attr(not(debug_assertions), inline(always))]
fn visit_typed(
    row: &impl Row,
    types: &[ValueType],
    mut visit: impl FnMut(usize, Value<'_>, ValueType) -> Result<(), EncodeError>,
) -> Result<(), EncodeError> {
    let mut index = 0;
    row.try_for_each(
        #[cfg_attr(not(debug_assertions), inline(always))]
        |value| {
            let Some(&value_type) = types.get(index) else { return Err(EncodeError::custom(MISCOUNTED)) };
            index += 1;
            visit(index - 1, value, value_type)
        },
    )?;
    if index == types.len() { Ok(()) } else { Err(EncodeError::custom(MISCOUNTED)) }
}

impl<R: Row> FieldEncode<R, &[ValueType]> for AllBinary {
    const ONE_PASS: bool = R::ONE_PASS;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encoded_len(row: &R, types: &[ValueType]) -> Result<usize, EncodeError> {
        let mut len = Nulls::len(types.len());
        visit_typed(
            row,
            types,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |_, value, value_type| {
                if !value.is_null() {
                    len = sum(len, Binary::encoded_len(&value, value_type)?)?;
                }
                Ok(())
            },
        )?;
        Ok(len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode(row: &R, types: &[ValueType], writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        // Up to 14 columns need no call to `memset`.
        match Nulls::len(types.len()) {
            1 => writer.put_u8(0),
            2 => writer.put_array([0; 2]),
            len => writer.put_zeros(len),
        }?;
        visit_typed(
            row,
            types,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |index, value, value_type| {
                if value.is_null() {
                    Nulls::set(writer.written_mut(), index);
                    return Ok(());
                }
                Binary::encode(&value, value_type, writer)
            },
        )
    }
}

type Typed<'a> = (Value<'a>, ValueType);

/// A NULL is the same in any column.
const NULL: Typed<'static> = (Value::Null, ValueType::signed(ColumnType::NULL));

/// What is decoded from the values of a row: typed fields, or only the fact that they are sound.
trait Fields<'a>: Sized {
    fn read(columns: usize, next: impl FnMut() -> Result<Typed<'a>, DecodeError>) -> Result<Self, DecodeError>;
}

impl<'a, T: FromRow<'a>> Fields<'a> for T {
    fn read(_: usize, next: impl FnMut() -> Result<Typed<'a>, DecodeError>) -> Result<Self, DecodeError> {
        T::from_typed_values(next)
    }
}

impl<'a> Fields<'a> for () {
    fn read(columns: usize, mut next: impl FnMut() -> Result<Typed<'a>, DecodeError>) -> Result<Self, DecodeError> {
        for index in 0..columns {
            next().map_err(|error| error.at_index(index))?;
        }
        Ok(())
    }
}

#[inline]
pub(super) fn parse<'a, T: FromRow<'a>>(types: &[ValueType], payload: &'a [u8]) -> Result<T, DecodeError> {
    if let Some((mut columns, mut bytes)) = Columns::split(types, payload) {
        let fields = T::from_typed_values(
            #[cfg_attr(not(debug_assertions), inline(always))]
            || {
                let Some(column) = columns.next() else { return Err(DecodeError::custom(MISCOUNTED)) };
                let Some(value_type) = column else { return Ok(NULL) };
                let Some((value, rest)) = Binary::split(value_type, bytes) else {
                    return Err(DecodeError::custom(MISCOUNTED));
                };
                bytes = rest;
                Ok((value, value_type))
            },
        );
        if fields.is_ok() && bytes.is_empty() && columns.next().is_none() {
            return fields;
        }
    }
    explain(types, payload)
}

/// Decodes a row that the quick way has refused, to say where and why.
#[cold]
fn explain<'a, T: Fields<'a>>(types: &[ValueType], payload: &'a [u8]) -> Result<T, DecodeError> {
    #[derive(WireDecode)]
    #[wire(magic = b"\0", ctx = &'t [ValueType])]
    struct BinaryRow<'t, T> {
        #[wire(skip)]
        _types: PhantomData<&'t ()>,
        #[wire(rest, with = Values)]
        values: T,
    }

    struct Values;

    impl<'a, T: Fields<'a>> FieldDecode<'a, T, &[ValueType]> for Values {
        fn decode(types: &[ValueType], reader: &mut Reader<'a>) -> Result<T, DecodeError> {
            let mut columns = Columns { types, nulls: reader.take_bytes(Nulls::len(types.len()))?, index: 0 };
            let fields = T::read(types.len(), || match columns.next() {
                Some(Some(value_type)) => Ok((Binary::decode(value_type, reader)?, value_type)),
                Some(None) => Ok(NULL),
                None => Err(DecodeError::custom("the row has fewer columns than there are fields")),
            })?;
            columns
                .next()
                .map_or(Ok(fields), |_| Err(DecodeError::custom("the row has more columns than there are fields")))
        }
    }

    BinaryRow::decode_exact_with(types, payload).map(|row| row.values)
}
