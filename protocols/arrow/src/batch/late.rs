//! A row with late cells, which is put together in the output.

use protoenc::{EncodeError, FieldEncode, WireEncode, Writer};

use super::{Batch, Dialect, Filled, Gaps};
use crate::cell::Cell;

/// Such a row, without its header.
#[derive(WireEncode)]
pub(crate) struct Body<'a, D: Dialect>(#[wire(with = Interleaved)] Pieces<'a, D>);

impl<'a, D: Dialect> Body<'a, D> {
    /// `None` for a row that the kernels have written in full.
    #[inline]
    pub(super) fn of(batch: &'a Batch<'a, D>, filled: &'a Filled, row: usize) -> Option<Self> {
        (filled.late >> row & 1 != 0).then_some(Self(Pieces { batch, filled, row }))
    }
}

struct Interleaved;

struct Pieces<'a, D> {
    batch: &'a Batch<'a, D>,
    filled: &'a Filled,
    row: usize,
}

impl<D: Dialect> Pieces<'_, D> {
    /// Gives `visit` each late cell with its column, after the bytes that come before it. Returns those after the last.
    #[inline]
    fn try_for_each(
        &self,
        mut visit: impl FnMut(&[u8], usize, Cell<'_>) -> Result<(), EncodeError>,
    ) -> Result<&[u8], EncodeError> {
        let Self { batch, filled: Filled { tile, gaps, first, .. }, row } = *self;
        let (bytes, mut done) = (tile.row(row), 0);
        for &Gaps { index, ref places, .. } in gaps.iter().filter(|gaps| gaps.rows >> row & 1 != 0) {
            let place = places[row] as usize - tile.start(row);
            let cell = Cell { column: &batch.columns[index], row: first + row, rounds: batch.dialect.plan().rounds };
            visit(&bytes[done..place], index, cell).inspect_err(|_| batch.failed_column.set(Some(index)))?;
            done = place;
        }
        Ok(&bytes[done..])
    }
}

impl<D: Dialect> FieldEncode<Pieces<'_, D>> for Interleaved {
    const ONE_PASS: bool = true;

    fn encoded_len(pieces: &Pieces<'_, D>, (): ()) -> Result<usize, EncodeError> {
        let mut total = 0_usize;
        let last = pieces.try_for_each(|before, index, cell| {
            total = total.saturating_add(before.len()).saturating_add(pieces.batch.dialect.cell_len(index, cell)?);
            Ok(())
        })?;
        Ok(total.saturating_add(last.len()))
    }

    fn encode(pieces: &Pieces<'_, D>, (): (), writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        let last = pieces.try_for_each(|before, index, cell| {
            writer.put_bytes(before)?;
            pieces.batch.dialect.put_cell(index, cell, writer)
        })?;
        writer.put_bytes(last)
    }
}
