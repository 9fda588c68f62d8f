//! Reading values by their description.

use std::any::type_name;
use std::borrow::Borrow;
use std::fmt::Display;

use protoenc::{DecodeError, ListIter};

use super::cell::DecodeCell;
use super::{Columns, MISCOUNTED_FORMATS, covers, format_at};
use crate::{FieldDescription, Format, RowDescription, Type, Values};

/// What a row or a Bind's parameters can be read as: a `Vec`, a tuple of up to 12, or a struct with
/// [`row!`](crate::row!).
///
/// Each value is read as a [`Value`](crate::Value), or as any type that has [`Typed`](crate::Typed) and
/// [`DecodeValue`](crate::DecodeValue) for both formats. A `Vec` of such a type takes an array of one dimension whose
/// subscripts start at 1.
#[diagnostic::on_unimplemented(
    message = "a PostgreSQL row cannot be read as `{Self}`",
    note = "use `Vec<Value>`, a tuple such as `(i32,)`, or a struct with `row!(impl FromRow for ...)`"
)]
pub trait FromRow<'a>: Sized {
    #[doc(hidden)]
    fn from_cells(cells: &mut Cells<'a, '_>) -> Result<Self, DecodeError>;
}

impl<'a, T: DecodeCell<'a>> FromRow<'a> for Vec<T> {
    fn from_cells(cells: &mut Cells<'a, '_>) -> Result<Self, DecodeError> {
        let mut values = Self::with_capacity(cells.columns.len());
        for _ in cells.columns {
            values.push(cells.take()?);
        }
        Ok(values)
    }
}

/// Reads the rows of a result by its [`RowDescription`], which it outlives.
///
/// A value is read only as a type that [accepts](crate::Typed::accepts) its column's, and an error names the column.
///
/// ```
/// use protoenc::{WireDecode, WireEncode};
/// use protoenc_postgres::{DataRow, FieldDescription, Format, MixedRow, RowDescription, RowReader, Type, Value, Values};
///
/// let columns = [FieldDescription::new("id", Type::INT8), FieldDescription::new("price", Type::FLOAT8)];
/// let reader = RowReader::new(&RowDescription::new(columns)).with_formats(&[Format::BINARY])?;
///
/// let bytes = MixedRow::new(&[Format::BINARY], (1_i64, 2.5)).encode_to_vec()?;
/// let row = DataRow::<Values>::decode_exact(&bytes)?;
/// assert_eq!(reader.read::<Vec<Value>>(row.values)?, [Value::Int8(1), Value::Float8(2.5)]);
/// assert_eq!(reader.read::<(i64, f64)>(row.values)?, (1, 2.5));
/// assert_eq!(
///     reader.read::<(f64, i64)>(row.values).unwrap_err().to_string(),
///     "column 1 (`id`): `int8` in binary format cannot be read as `f64`"
/// );
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct RowReader {
    columns: Vec<Column>,
}

impl RowReader {
    /// The reader for rows of these types and formats.
    pub fn new<'d, F>(description: &RowDescription<F>) -> Self
    where
        F: IntoIterator<Item: Borrow<FieldDescription<'d>>> + Clone,
    {
        let column = |field: &FieldDescription<'_>| Column {
            name: Some(field.name.to_string()),
            data_type: field.data_type(),
            format: field.format,
        };
        Self { columns: description.fields.0.clone().into_iter().map(|field| column(field.borrow())).collect() }
    }

    /// Takes the result formats of a Bind in place of the description's. That of a prepared statement needs this, since
    /// it says text for every column.
    ///
    /// # Errors
    ///
    /// If the number of formats is not 0, 1 or that of the columns.
    pub fn with_formats(mut self, formats: &[Format]) -> Result<Self, DecodeError> {
        if !covers(formats, self.columns.len()) {
            return Err(DecodeError::custom(MISCOUNTED_FORMATS));
        }
        for (index, column) in self.columns.iter_mut().enumerate() {
            column.format = format_at(formats, index);
        }
        Ok(self)
    }

    /// Reads the values of one row.
    ///
    /// # Errors
    ///
    /// If their number is wrong, or one is malformed or does not suit its field.
    #[inline]
    pub fn read<'a, R: FromRow<'a>>(&self, values: Values<'a>) -> Result<R, DecodeError> {
        read(&self.columns, values)
    }

    /// Checks that the rows can be read as `R`, before there are any. See [`Columns::check`].
    ///
    /// # Errors
    ///
    /// If the number of columns differs, or for the first whose type or format does not suit its field.
    pub fn check<R: Columns>(&self) -> Result<(), DecodeError> {
        let fields = R::fields();
        expect_fields(fields.len(), &self.columns)?;
        for (index, (column, field)) in self.columns.iter().zip(fields).enumerate() {
            if !column.format.is_among(R::FORMAT) {
                let format = column.format.label();
                return Err(column.blame(index, format_args!("the field `{}` does not read {format}", field.name)));
            }
            if !(field.accepts)(column.data_type, column.format) {
                return Err(column.refuse(index, field.rust_type));
            }
        }
        Ok(())
    }
}

/// A column, or without a name a parameter.
#[derive(Clone, Debug)]
pub(super) struct Column {
    pub name: Option<String>,
    pub data_type: Type,
    pub format: Format,
}

impl Column {
    #[cold]
    fn blame(&self, index: usize, fault: impl Display) -> DecodeError {
        let number = index + 1;
        match &self.name {
            Some(name) => DecodeError::custom_owned(format_args!("column {number} (`{name}`): {fault}")),
            None => DecodeError::custom_owned(format_args!("parameter ${number}: {fault}")),
        }
    }

    #[cold]
    fn refuse(&self, index: usize, rust_type: &str) -> DecodeError {
        let (data_type, format) = (self.data_type.label(), self.format.label());
        self.blame(index, format_args!("{data_type} in {format} cannot be read as `{rust_type}`"))
    }
}

#[inline]
fn expect_fields(fields: usize, columns: &[Column]) -> Result<(), DecodeError> {
    match columns.len() {
        values if values == fields => Ok(()),
        values => Err(DecodeError::custom_owned(format_args!("there are {values} values for {fields} fields"))),
    }
}

#[inline]
pub(super) fn read<'a, R: FromRow<'a>>(columns: &[Column], values: Values<'a>) -> Result<R, DecodeError> {
    let (found, described) = (values.len(), columns.len());
    if found != described {
        return Err(DecodeError::custom_owned(format_args!("the row has {found} values for {described} columns")));
    }
    R::from_cells(&mut Cells { columns, values: values.iter(), index: 0 })
}

/// The values of a row, one for each of the columns.
pub struct Cells<'a, 'c> {
    columns: &'c [Column],
    values: ListIter<'a, Option<&'a [u8]>>,
    index: usize,
}

impl<'a> Cells<'a, '_> {
    /// Fails unless there are so many values. It comes before [`take`](Self::take).
    #[inline]
    pub fn expect(&self, fields: usize) -> Result<(), DecodeError> {
        expect_fields(fields, self.columns)
    }

    /// Reads the next value.
    #[inline]
    pub fn take<T: DecodeCell<'a>>(&mut self) -> Result<T, DecodeError> {
        let (index, column) = (self.index, &self.columns[self.index]);
        self.index += 1;
        if !T::reads(column.data_type, column.format) {
            return Err(column.refuse(index, type_name::<T>()));
        }
        let bytes = self.values.next().flatten();
        T::decode_cell(column.data_type, column.format, bytes).map_err(|error| column.blame(index, error))
    }
}
