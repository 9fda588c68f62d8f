//! What differs between the protocols.

use protoenc::{EncodeError, WireEncode, Writer};

use super::Body;
use crate::cell::Cell;
use crate::column::{Rows, Strings};
use crate::kind::Kind;
use crate::plan::Plan;
use crate::tile::{Late, Tile};

/// One protocol's rows. A column is known by its index, and `sequence` is MySQL's count of packets.
pub(crate) trait Dialect: Sized {
    fn plan(&self) -> &Plan;

    /// What comes between a row's header and its cells, as it is without NULLs.
    fn head(&self) -> Vec<u8>;

    /// Runs the kernel for a column of booleans, numbers or times.
    fn numbers(&self, index: usize, kind: &Kind, words: &[i64], tile: &mut Tile) -> Late;

    fn strings(&self, index: usize, kind: &Kind, strings: Strings<'_>, rows: Rows<'_>, tile: &mut Tile) -> Late;

    fn null(&self, index: usize, row: usize, tile: &mut Tile);

    fn cell_len(&self, index: usize, cell: Cell<'_>) -> Result<usize, EncodeError>;

    fn put_cell(&self, index: usize, cell: Cell<'_>, writer: &mut Writer<'_>) -> Result<(), EncodeError>;

    fn header_len(&self) -> usize;

    /// Writes the header of a row that has `len` bytes and no late cells.
    fn header(&self, len: usize, sequence: &mut u8, writer: &mut Writer<'_>) -> Result<(), EncodeError>;

    /// Frames any other row, and hands it to [`put_or_size`].
    fn late_row(
        &self,
        body: &Body<'_, Self>,
        sequence: &mut u8,
        writer: Option<&mut Writer<'_>>,
    ) -> Result<usize, EncodeError>;
}

/// Writes a row if there is a writer. Returns its size.
pub(crate) fn put_or_size(
    row: &impl WireEncode<Context = ()>,
    writer: Option<&mut Writer<'_>>,
) -> Result<usize, EncodeError> {
    let Some(writer) = writer else { return row.encoded_len() };
    let start = writer.written_mut().len();
    writer.put(row)?;
    Ok(writer.written_mut().len() - start)
}
