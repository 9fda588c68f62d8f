//! A batch's way to the output: a tile at a time, and then a row at a time.

mod dialect;
mod late;

use std::cell::Cell as Slot;

use arrow_array::RecordBatch;
use protoenc::{EncodeError, EncodeErrorKind, FieldEncode, Sink, WireEncode, Writer};

pub(crate) use self::dialect::{Dialect, put_or_size};
pub(crate) use self::late::Body;
use crate::column::{Column, Data, Rows, TILE, bits, mask};
use crate::tile::{self, ALL_LATE, Late, Tile};
use crate::{Error, ErrorKind};

pub(crate) struct Batch<'a, D> {
    dialect: &'a D,
    columns: Vec<Column<'a>>,
    rows: usize,
    failed_row: Slot<Option<usize>>,
    failed_column: Slot<Option<usize>>,
}

/// The late cells of one column in a tile, and where each belongs.
struct Gaps {
    index: usize,
    rows: Late,
    places: [u32; TILE],
}

/// A tile to which all the columns have been appended.
struct Filled {
    tile: Tile,
    gaps: Vec<Gaps>,
    late: Late,
    first: usize,
    len: usize,
}

impl<'a, D: Dialect> Batch<'a, D> {
    pub(crate) fn new(dialect: &'a D, batch: &'a RecordBatch) -> Result<Self, Error> {
        let columns = dialect.plan().columns(batch)?;
        Ok(Self {
            dialect,
            columns,
            rows: batch.num_rows(),
            failed_row: Slot::new(None),
            failed_column: Slot::new(None),
        })
    }

    /// Appends all the rows or none, as one message. Returns their size.
    pub(crate) fn encode(&self, sequence: &mut u8, mut out: &mut dyn Sink) -> Result<usize, Error> {
        let forecast = &self.dialect.plan().forecast;
        forecast.prepare(self.rows, out);
        let whole = Whole(Numbered { batch: self, first: *sequence, next: Slot::new(*sequence) });
        let len = whole.encode(&mut out).map_err(|error| self.explain(&error))?;
        forecast.note(self.rows, len);
        *sequence = whole.0.next.get();
        Ok(len)
    }

    /// Gives `visit` the cells of each row.
    pub(crate) fn for_each(&self, visit: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        let mut whole = Vec::new();
        let done = self.for_each_row(|filled, row| {
            let Some(body) = Body::of(self, filled, row) else {
                visit(&filled.tile.row(row)[filled.tile.head_len()..]);
                return Ok(());
            };
            whole.clear();
            body.encode(&mut whole).map(|_| visit(&whole[filled.tile.head_len()..]))
        });
        done.map_err(|error| self.explain(&error))
    }

    #[cold]
    fn explain(&self, error: &EncodeError) -> Error {
        if error.kind() == EncodeErrorKind::OutOfMemory {
            return Error::new(ErrorKind::OutOfMemory, "there is no room for the batch");
        }
        // What comes before the colon is a path through private types.
        let text = error.to_string();
        let mut error = Error::new(ErrorKind::Value, text.split_once(": ").map_or(&*text, |(_, reason)| reason));
        if let Some(index) = self.failed_column.get() {
            error = error.in_column(self.dialect.plan().fields[index].name());
        }
        if let Some(row) = self.failed_row.get() {
            error = error.in_row(row);
        }
        error
    }

    #[inline]
    fn for_each_row(
        &self,
        mut visit: impl FnMut(&Filled, usize) -> Result<(), EncodeError>,
    ) -> Result<(), EncodeError> {
        // A trial that ran out of room has blamed whatever it was writing.
        self.failed_row.set(None);
        self.failed_column.set(None);
        let tile = Tile::new(self.dialect.head(), &self.dialect.plan().kinds, self.rows);
        let (height, mut filled) = (tile.height(), Filled { tile, gaps: Vec::new(), late: 0, first: 0, len: 0 });
        for first in (0..self.rows).step_by(height) {
            (filled.first, filled.len) = (first, height.min(self.rows - first));
            self.fill(&mut filled);
            for row in 0..filled.len {
                visit(&filled, row).inspect_err(|_| self.failed_row.set(Some(first + row)))?;
            }
        }
        Ok(())
    }

    fn fill(&self, Filled { tile, gaps, late: any_late, first, len }: &mut Filled) {
        let (dialect, all, mut words) = (self.dialect, mask(*len), [0; TILE]);
        tile.restart();
        gaps.clear();
        *any_late = 0;
        for (index, column) in self.columns.iter().enumerate() {
            let (kind, places, mut late) = (column.kind, tile.ends, ALL_LATE);
            let valid = column.find_all(Rows::Run { first: *first, len: *len }, all, &mut |data, rows| match data {
                Data::Numbers(numbers) => {
                    let words = tile::load(kind, numbers, rows, dialect.plan().rounds, &mut words);
                    late = dialect.numbers(index, kind, words, tile);
                }
                Data::Strings(strings) => late = dialect.strings(index, kind, *strings, rows, tile),
                _ => {}
            });
            // Kernels write whatever lies under a NULL, which costs less than a test for each cell.
            for row in bits(all & !valid) {
                tile.ends[row] = places[row];
                dialect.null(index, row, tile);
            }
            if late & valid != 0 {
                gaps.push(Gaps { index, rows: late & valid, places });
                *any_late |= late & valid;
            }
        }
    }
}

struct Tiles;

#[derive(WireEncode)]
struct Whole<'a, D: Dialect>(#[wire(with = Tiles)] Numbered<'a, D>);

struct Numbered<'a, D> {
    batch: &'a Batch<'a, D>,
    /// The sequence ids of the first packet, and of the one after the last.
    first: u8,
    next: Slot<u8>,
}

impl<D: Dialect> FieldEncode<Numbered<'_, D>> for Tiles {
    const ONE_PASS: bool = true;

    fn encoded_len(Numbered { batch, .. }: &Numbered<'_, D>, (): ()) -> Result<usize, EncodeError> {
        let mut total = 0_usize;
        batch.for_each_row(|filled, row| {
            total = total.saturating_add(match Body::of(batch, filled, row) {
                Some(body) => batch.dialect.late_row(&body, &mut 0, None)?,
                None => batch.dialect.header_len() + filled.tile.row(row).len(),
            });
            Ok(())
        })?;
        Ok(total)
    }

    #[inline(never)]
    fn encode(
        Numbered { batch, first, next }: &Numbered<'_, D>,
        (): (),
        writer: &mut Writer<'_>,
    ) -> Result<(), EncodeError> {
        let mut sequence = *first;
        batch.for_each_row(|filled, row| {
            if let Some(body) = Body::of(batch, filled, row) {
                return batch.dialect.late_row(&body, &mut sequence, Some(writer)).map(drop);
            }
            let bytes = filled.tile.row(row);
            batch.dialect.header(bytes.len(), &mut sequence, writer)?;
            writer.put_bytes(bytes)
        })?;
        next.set(sequence);
        Ok(())
    }
}
