//! Writing values of mixed types, with a format for each.

use protoenc::{EncodeError, EncodeErrorKind, FieldEncode, Iter, OnePassIter, WireEncode, Writer};

use super::cell::EncodeCell;
use super::{MISCOUNTED_FORMATS, covers, format_at};
use crate::Format;

/// The values of a [`MixedRow`] or a [`MixedTuple`], or the parameters of a [`TypedBind`](crate::TypedBind).
///
/// | Values | Row |
/// |---|---|
/// | of one Rust type, such as [`Value`](crate::Value) | a slice, an array, a `Vec`, an [`Iter`] or a [`OnePassIter`] |
/// | of several | a tuple of up to 12, or a struct with [`row!`](crate::row!) |
///
/// A value is anything that has [`EncodeValue`](crate::EncodeValue) for both formats. It may also be a `Vec`, a slice or
/// an array of a [`Typed`](crate::Typed) one, which is sent as an array. Bytes are a `bytea`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a row of PostgreSQL values",
    note = "use a tuple such as `(42,)`, a slice, a `Vec`, or a struct with `row!(impl Row for ...)`"
)]
pub trait Row {
    #[doc(hidden)]
    const ONE_PASS: bool;

    #[doc(hidden)]
    fn visit(&self, visitor: &mut impl Visit) -> Result<(), EncodeError>;
}

/// Takes the values of a row in turn.
pub trait Visit {
    /// Takes the next one.
    fn cell(&mut self, value: &impl EncodeCell) -> Result<(), EncodeError>;
}

impl<R: Row + ?Sized> Row for &R {
    const ONE_PASS: bool = R::ONE_PASS;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit(&self, visitor: &mut impl Visit) -> Result<(), EncodeError> {
        R::visit(self, visitor)
    }
}

macro_rules! lists {
    ($([$($generics:tt)*] $type:ty, $one_pass:expr => |$this:ident| $values:expr, |$value:ident| $cell:expr;)*) => {$(
        impl<T: EncodeCell, $($generics)*> Row for $type {
            const ONE_PASS: bool = $one_pass;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn visit(&self, visitor: &mut impl Visit) -> Result<(), EncodeError> {
                let $this = self;
                for (index, $value) in $values.enumerate() {
                    visitor.cell($cell).map_err(|error| error.at_index(index))?;
                }
                Ok(())
            }
        }
    )*};
}

lists! {
    [] [T], T::ONE_PASS => |list| list.iter(), |value| value;
    [] Vec<T>, T::ONE_PASS => |list| list.iter(), |value| value;
    [const N: usize] [T; N], T::ONE_PASS => |list| list.iter(), |value| value;
    [I: IntoIterator<Item = T> + Clone] Iter<I>, false => |list| list.0.clone().into_iter(), |value| &value;
    [I: IntoIterator<Item = T> + Clone] OnePassIter<I>, T::ONE_PASS => |list| list.0.clone().into_iter(), |value| &value;
}

/// A [`DataRow`](crate::DataRow) of any [`Row`], with a format for each column. Like the other rows, it is written in
/// one pass and allocates nothing.
///
/// ```
/// use protoenc::WireEncode;
/// use protoenc_postgres::{Format, MixedRow, Value};
///
/// let formats = [Format::BINARY, Format::TEXT];
/// let bytes = MixedRow::new(&formats, [Value::Int2(5), Value::Bool(true)]).encode_to_vec()?;
/// assert_eq!(bytes, b"D\0\0\0\x11\0\x02\0\0\0\x02\0\x05\0\0\0\x01t");
/// assert_eq!(MixedRow::new(&formats, (5_i16, true)).encode_to_vec()?, bytes);
///
/// assert!(MixedRow::new(&formats, (1, 2, 3)).encode_to_vec().is_err());
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode)]
#[wire(big, magic = b"D", len = i32, includes_self, bound(R: Row))]
pub struct MixedRow<'a, R> {
    /// As in a Bind: none for all text, one for all columns, or one for each. Any other number is an error.
    #[wire(skip)]
    pub formats: &'a [Format],
    /// One for each column.
    #[wire(with = Counted, ctx = *formats)]
    pub values: R,
}

impl<'a, R: Row> MixedRow<'a, R> {
    /// The row of these values in these formats.
    #[inline]
    pub const fn new(formats: &'a [Format], values: R) -> Self {
        Self { formats, values }
    }
}

/// A [`CopyTuple`](crate::CopyTuple) of any [`Row`], for a binary `COPY`.
///
/// ```
/// use protoenc::WireEncode;
/// use protoenc_postgres::MixedTuple;
///
/// assert_eq!(MixedTuple::new((7_i16, "pen")).encode_to_vec()?, b"\0\x02\0\0\0\x02\0\x07\0\0\0\x03pen");
/// assert!(MixedTuple::new(vec![true; 32_768]).encode_to_vec().is_err());
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode)]
#[wire(bound(R: Row))]
pub struct MixedTuple<R> {
    /// One for each column.
    #[wire(with = Counted<{ i16::MAX as u16 }>, ctx = &[Format::BINARY][..])]
    pub values: R,
}

impl<R: Row> MixedTuple<R> {
    /// The tuple of these values.
    #[inline]
    pub const fn new(values: R) -> Self {
        Self { values }
    }
}

/// The codec for a row's count and values.
pub(super) struct Counted<const MOST: u16 = { u16::MAX }>;

/// Gives each value its format, and then to `sink`.
struct Cursor<'a, S> {
    formats: &'a [Format],
    count: u16,
    sink: S,
}

impl<S> Cursor<'_, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_format(&mut self) -> Result<Format, EncodeError> {
        let index = self.count;
        self.count = index.checked_add(1).ok_or_else(|| EncodeError::new(EncodeErrorKind::TooLong))?;
        Ok(format_at(self.formats, index.into()))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self, most: u16) -> Result<(u16, S), EncodeError> {
        if self.count > most {
            return Err(EncodeError::new(EncodeErrorKind::TooLong));
        }
        let is_covered = covers(self.formats, self.count.into());
        if is_covered { Ok((self.count, self.sink)) } else { Err(EncodeError::custom(MISCOUNTED_FORMATS)) }
    }
}

impl Visit for Cursor<'_, usize> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn cell(&mut self, value: &impl EncodeCell) -> Result<(), EncodeError> {
        let len = value.cell_len(self.next_format()?)?;
        self.sink = self.sink.checked_add(len).ok_or_else(|| EncodeError::new(EncodeErrorKind::Overflow))?;
        Ok(())
    }
}

impl Visit for Cursor<'_, &mut Writer<'_>> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn cell(&mut self, value: &impl EncodeCell) -> Result<(), EncodeError> {
        value.encode_cell(self.next_format()?, self.sink)
    }
}

impl<R: Row, const MOST: u16> FieldEncode<R, &[Format]> for Counted<MOST> {
    const ONE_PASS: bool = R::ONE_PASS;

    #[inline]
    fn encoded_len(row: &R, formats: &[Format]) -> Result<usize, EncodeError> {
        let mut cursor = Cursor { formats, count: 0, sink: size_of::<u16>() };
        row.visit(&mut cursor)?;
        Ok(cursor.finish(MOST)?.1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode(row: &R, formats: &[Format], writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        // The count is filled in afterwards, so that an iterator is walked only once.
        writer.put_array([0; 2])?;
        let mut cursor = Cursor { formats, count: 0, sink: writer };
        row.visit(&mut cursor)?;
        let (count, writer) = cursor.finish(MOST)?;
        writer.written_mut()[..2].copy_from_slice(&count.to_be_bytes());
        Ok(())
    }
}
