//! A batch's way to the output: a tile at a time, and then a row at a time.

use std::cell::Cell as Slot;

use arrow_array::RecordBatch;
use protoenc::{EncodeError, EncodeErrorKind, FieldEncode, Sink, WireEncode, Writer};

use crate::cell::Cell;
use crate::column::{Column, Data, Rows, Strings, TILE, bits, mask};
use crate::kind::Kind;
use crate::plan::Plan;
use crate::tile::{self, ALL_LATE, Late, Tile};
use crate::{Error, ErrorKind};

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

pub(crate) struct Batch<'a, D> {
    dialect: &'a D,
    columns: Vec<Column<'a>>,
    rows: usize,
    /// The row and the column of the last failure.
    culprit: (Slot<Option<usize>>, Slot<Option<usize>>),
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
        Ok(Self { dialect, columns, rows: batch.num_rows(), culprit: Default::default() })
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
            let Some(body) = self.late_body(filled, row) else {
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
        let text = error.to_string();
        let error = match error.kind() {
            EncodeErrorKind::OutOfMemory => {
                return Error::new(ErrorKind::OutOfMemory, "there is no room for the batch");
            }
            // What comes before the colon is a path through private types.
            _ => Error::new(ErrorKind::Value, text.split_once(": ").map_or(&*text, |(_, reason)| reason)),
        };
        let error = self.culprit.0.get().into_iter().fold(error, Error::in_row);
        self.culprit
            .1
            .get()
            .map(|index| &**self.dialect.plan().fields[index].name())
            .into_iter()
            .fold(error, Error::in_column)
    }

    #[inline]
    fn for_each_row(
        &self,
        mut visit: impl FnMut(&Filled, usize) -> Result<(), EncodeError>,
    ) -> Result<(), EncodeError> {
        // A trial that ran out of room has blamed whatever it was writing.
        self.culprit.0.set(None);
        self.culprit.1.set(None);
        let tile = Tile::new(self.dialect.head(), &self.dialect.plan().kinds, self.rows);
        let (height, mut filled) = (tile.height(), Filled { tile, gaps: Vec::new(), late: 0, first: 0, len: 0 });
        for first in (0..self.rows).step_by(height) {
            (filled.first, filled.len) = (first, height.min(self.rows - first));
            self.fill(&mut filled);
            for row in 0..filled.len {
                visit(&filled, row).inspect_err(|_| self.culprit.0.set(Some(first + row)))?;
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

    /// `None` for a row that the kernels have written in full.
    #[inline]
    fn late_body<'b>(&'b self, filled: &'b Filled, row: usize) -> Option<Body<'b, D>> {
        (filled.late >> row & 1 != 0).then_some(Body(Pieces { batch: self, filled, row }))
    }
}

/// The codec of a batch, and of a row with late cells.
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
            total = total.saturating_add(match batch.late_body(filled, row) {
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
            if let Some(body) = batch.late_body(filled, row) {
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

/// A row that has late cells, without its header.
#[derive(WireEncode)]
pub(crate) struct Body<'a, D: Dialect>(#[wire(with = Tiles)] Pieces<'a, D>);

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
            visit(&bytes[done..place], index, cell).inspect_err(|_| batch.culprit.1.set(Some(index)))?;
            done = place;
        }
        Ok(&bytes[done..])
    }
}

impl<D: Dialect> FieldEncode<Pieces<'_, D>> for Tiles {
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
