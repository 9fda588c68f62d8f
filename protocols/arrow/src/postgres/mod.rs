//! Batches as PostgreSQL's DataRows, and as the tuples of a binary `COPY`.

mod cell;
mod kernels;
mod layout;
mod types;

use arrow_array::RecordBatch;
use arrow_schema::Schema;
use protoenc::{List, Sink};
pub use protoenc_postgres::Format;
use protoenc_postgres::{CopyFormats, FieldDescription, RowDescription};

use self::layout::{Framing, Layout, Table};
use crate::Error;
use crate::batch::Batch;

/// Writes batches of one schema as DataRows.
///
/// ```
/// use std::sync::Arc;
///
/// use arrow_array::{ArrayRef, Int64Array, RecordBatch};
/// use protoenc::WireEncode;
/// use protoenc_arrow::postgres::{Format, RowEncoder};
///
/// let batch = RecordBatch::try_from_iter([("id", Arc::new(Int64Array::from(vec![Some(7), None])) as ArrayRef)])?;
/// let encoder = RowEncoder::new(&batch.schema(), &[Format::TEXT])?;
///
/// let mut out = encoder.description().encode_to_vec()?;
/// encoder.encode(&batch, &mut out)?;
/// assert!(out.ends_with(b"D\0\0\0\x0b\0\x01\0\0\0\x017D\0\0\0\x0a\0\x01\xff\xff\xff\xff"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct RowEncoder(Table);

impl RowEncoder {
    /// An encoder with the `formats` of a Bind: none for all text, one for all columns, or one for each.
    ///
    /// # Errors
    ///
    /// If a column's type has no [mapping](crate#types) or its name has a NUL, if there are over 65,535 columns, or if
    /// the formats are wrong.
    pub fn new(schema: &Schema, formats: &[Format]) -> Result<Self, Error> {
        Table::new(schema, formats, u16::MAX.into()).map(Self)
    }

    /// Rounds times to the nearest microsecond, where they would otherwise be refused. A half goes to the even side.
    #[must_use]
    pub fn round_nanoseconds(mut self) -> Self {
        self.0.plan.rounds = true;
        self
    }

    /// The message that goes before the rows.
    pub fn description(&self) -> RowDescription<Vec<FieldDescription<'_>>> {
        RowDescription::new(self.0.columns())
    }

    /// Appends a DataRow for each row, and returns the number of bytes.
    ///
    /// # Errors
    ///
    /// If the batch does not match the schema, if PostgreSQL cannot hold one of its values, or if `out` cannot grow.
    /// Nothing has been appended then.
    pub fn encode(&self, batch: &RecordBatch, out: &mut impl Sink) -> Result<usize, Error> {
        encode(&self.0, Framing::DataRow, batch, out)
    }

    /// Calls `visit` with each row's values, each behind its length: a DataRow without its header and its count. This
    /// is for a server that frames its own messages, such as one built on pgwire.
    ///
    /// # Errors
    ///
    /// As for [`encode`](Self::encode). `visit` has had the rows before the one at fault.
    pub fn encode_each(&self, batch: &RecordBatch, mut visit: impl FnMut(&[u8])) -> Result<(), Error> {
        for_each(&self.0, batch, &mut visit)
    }
}

/// Writes batches of one schema as the tuples of a `COPY`. protoenc-postgres has the `CopyHeader` that goes before
/// them, and the `CopyTrailer`.
///
/// ```
/// use std::sync::Arc;
///
/// use arrow_array::{ArrayRef, Int16Array, RecordBatch};
/// use protoenc_arrow::postgres::CopyEncoder;
///
/// let batch = RecordBatch::try_from_iter([("id", Arc::new(Int16Array::from(vec![7])) as ArrayRef)])?;
///
/// let mut out = Vec::new();
/// let encoder = CopyEncoder::binary(&batch.schema())?;
/// assert_eq!((encoder.columns()[0].type_oid, encoder.formats().columns.len()), (21, 1));
/// encoder.encode(&batch, &mut out)?;
/// assert_eq!(out, b"\0\x01\0\0\0\x02\0\x07");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct CopyEncoder(Table);

impl CopyEncoder {
    /// An encoder for `FORMAT binary`.
    ///
    /// # Errors
    ///
    /// If a column's type has no [mapping](crate#types) or its name has a NUL, or if there are over 32,767 columns.
    pub fn binary(schema: &Schema) -> Result<Self, Error> {
        Table::new(schema, &[Format::BINARY], i16::MAX as usize).map(Self)
    }

    /// Rounds times to the nearest microsecond, where they would otherwise be refused. A half goes to the even side.
    #[must_use]
    pub fn round_nanoseconds(mut self) -> Self {
        self.0.plan.rounds = true;
        self
    }

    /// The columns. A binary `COPY` converts nothing, so the table that it loads has to have exactly these types.
    pub fn columns(&self) -> Vec<FieldDescription<'_>> {
        self.0.columns()
    }

    /// What a server says in its `CopyOutResponse`.
    pub fn formats(&self) -> CopyFormats<'_> {
        CopyFormats { overall: Format::BINARY, columns: List::new(&self.0.formats) }
    }

    /// Appends a tuple for each row, as a file has them, and returns the number of bytes.
    ///
    /// # Errors
    ///
    /// As for [`RowEncoder::encode`].
    pub fn encode(&self, batch: &RecordBatch, out: &mut impl Sink) -> Result<usize, Error> {
        encode(&self.0, Framing::Bare, batch, out)
    }

    /// The same with each tuple in a CopyData of its own, which is how a server has to send them and a client may.
    ///
    /// # Errors
    ///
    /// As for [`RowEncoder::encode`].
    pub fn encode_frames(&self, batch: &RecordBatch, out: &mut impl Sink) -> Result<usize, Error> {
        encode(&self.0, Framing::CopyData, batch, out)
    }
}

// These two are not generic, so a program compiles none of this crate again for its own outputs.

fn encode(table: &Table, framing: Framing, batch: &RecordBatch, out: &mut dyn Sink) -> Result<usize, Error> {
    Batch::new(&Layout { table, framing }, batch)?.encode(&mut 0, out)
}

fn for_each(table: &Table, batch: &RecordBatch, visit: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
    Batch::new(&Layout { table, framing: Framing::Bare }, batch)?.for_each(visit)
}
