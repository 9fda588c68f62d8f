//! What an encoder keeps of its schema.

use arrow_array::{Array, RecordBatch};
use arrow_schema::{Field, Fields, Schema};

use crate::column::Column;
use crate::forecast::Forecast;
use crate::kind::Kind;
use crate::{Error, ErrorKind};

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub(crate) fields: Fields,
    pub(crate) kinds: Vec<Kind>,
    pub(crate) rounds: bool,
    pub(crate) forecast: Forecast,
}

impl Plan {
    pub(crate) fn new(schema: &Schema, most_columns: usize) -> Result<Self, Error> {
        let fields = schema.fields().clone();
        if let Some(excess) = fields.get(most_columns) {
            return Err(unsupported(excess, format_args!("a row has at most {most_columns} columns")));
        }
        let kinds = fields.iter().map(|field| {
            Kind::of(field).map_err(|inner| unsupported(field, format_args!("the type {inner} has no mapping")))
        });
        Ok(Self { kinds: kinds.collect::<Result<_, _>>()?, fields, rounds: false, forecast: Forecast::default() })
    }

    /// The batch's columns, if they are the schema's. Names are not compared, so a schema can give aliases.
    pub(crate) fn columns<'a>(&'a self, batch: &'a RecordBatch) -> Result<Vec<Column<'a>>, Error> {
        let (expected, found) = (self.fields.len(), batch.num_columns());
        if expected != found {
            let longer = if expected > found { &self.fields } else { batch.schema_ref().fields() };
            let message = format!("the schema has {expected} columns, and the batch has {found}");
            return Err(Error::new(ErrorKind::Mismatch, message).in_column(longer[expected.min(found)].name()));
        }
        let columns = self.fields.iter().zip(&self.kinds).zip(batch.columns());
        columns
            .map(|((field, kind), array)| view(field, kind, array).map_err(|error| error.in_column(field.name())))
            .collect()
    }
}

fn view<'a>(field: &Field, kind: &'a Kind, array: &'a dyn Array) -> Result<Column<'a>, Error> {
    let (expected, found) = (field.data_type(), array.data_type());
    if !same_type(expected, found) {
        return Err(Error::new(
            ErrorKind::Mismatch,
            format_args!("the schema has {expected}, and the batch has {found}"),
        ));
    }
    let forbidden = array.nulls().filter(|nulls| !field.is_nullable() && nulls.null_count() > 0);
    if let Some(row) = forbidden.and_then(|nulls| nulls.iter().position(|is_valid| !is_valid)) {
        return Err(Error::new(ErrorKind::Mismatch, "the value is NULL, and the schema allows none").in_row(row));
    }
    Column::new(kind, array).ok_or_else(|| Error::new(ErrorKind::Unsupported, "the array is not one of Arrow's own"))
}

/// Readers differ on what they call a list's elements, and on whether those may be NULL. Neither changes the bytes.
fn same_type(expected: &arrow_schema::DataType, found: &arrow_schema::DataType) -> bool {
    use arrow_schema::DataType::*;
    match (expected, found) {
        (List(a), List(b))
        | (LargeList(a), LargeList(b))
        | (ListView(a), ListView(b))
        | (LargeListView(a), LargeListView(b)) => same_type(a.data_type(), b.data_type()),
        (FixedSizeList(a, m), FixedSizeList(b, n)) => m == n && same_type(a.data_type(), b.data_type()),
        (Dictionary(m, a), Dictionary(n, b)) => m == n && same_type(a, b),
        _ => expected == found,
    }
}

pub(crate) fn unsupported(field: &Field, message: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Unsupported, message).in_column(field.name())
}
