//! Batches as the rows of a MySQL or MariaDB result set.

mod cell;
mod columns;
mod kernels;
mod layout;

use arrow_array::RecordBatch;
use arrow_schema::Schema;
use protoenc::Sink;
use protoenc_mysql::ColumnDefinition41;
pub use protoenc_mysql::Sequence;

use self::layout::Layout;
use crate::Error;
use crate::batch::Batch;

/// Writes batches of one schema as rows, with their packet headers.
///
/// ```
/// use std::sync::Arc;
///
/// use arrow_array::{ArrayRef, Int64Array, RecordBatch};
/// use protoenc_arrow::mysql::{RowEncoder, Sequence};
///
/// let batch = RecordBatch::try_from_iter([("id", Arc::new(Int64Array::from(vec![Some(7), None])) as ArrayRef)])?;
/// let encoder = RowEncoder::text(&batch.schema())?;
/// assert_eq!(encoder.columns()[0].name, b"id");
///
/// let (mut sequence, mut out) = (Sequence(3), Vec::new());
/// encoder.encode(&batch, &mut sequence, &mut out)?;
/// assert_eq!(out, b"\x02\0\0\x03\x017\x01\0\0\x04\xfb");
/// assert_eq!(sequence, Sequence(5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct RowEncoder(Layout);

impl RowEncoder {
    /// An encoder for the answer to a query.
    ///
    /// # Errors
    ///
    /// If a column's type has no [mapping](crate#types), or if there are no columns or over 65,535.
    pub fn text(schema: &Schema) -> Result<Self, Error> {
        Layout::new(schema, false).map(Self)
    }

    /// An encoder for the answer to a prepared statement.
    ///
    /// # Errors
    ///
    /// As for [`text`](Self::text).
    pub fn binary(schema: &Schema) -> Result<Self, Error> {
        Layout::new(schema, true).map(Self)
    }

    /// Rounds times to the nearest microsecond, where they would otherwise be refused. A half goes to the even side.
    #[must_use]
    pub fn round_nanoseconds(mut self) -> Self {
        self.0.plan.rounds = true;
        self
    }

    /// The definitions that go before the rows.
    pub fn columns(&self) -> Vec<ColumnDefinition41<'_>> {
        columns::definitions(&self.0.plan).collect()
    }

    /// Appends the packets of each row, counts them in `sequence`, and returns the number of bytes. A row of 16 MiB or
    /// more takes several packets.
    ///
    /// # Errors
    ///
    /// If the batch does not match the schema, if MySQL cannot hold one of its values, or if `out` cannot grow. Neither
    /// `out` nor `sequence` has changed then.
    pub fn encode(&self, batch: &RecordBatch, sequence: &mut Sequence, out: &mut impl Sink) -> Result<usize, Error> {
        encode(&self.0, batch, sequence, out)
    }
}

/// It is not generic, so a program compiles none of this crate again for its own outputs.
fn encode(layout: &Layout, batch: &RecordBatch, sequence: &mut Sequence, out: &mut dyn Sink) -> Result<usize, Error> {
    Batch::new(layout, batch)?.encode(&mut sequence.0, out)
}
