//! A table's rows, in slices that are small enough to encode and send one at a time.

use std::sync::Arc;

use arrow_array::RecordBatch;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::block_in_place;

use crate::catalog::Table;
use crate::files::Reader;
use crate::problem::Problem;
use crate::support::net::{BATCH, Failure};

/// How many scans a session may have under way. Each holds a file and a batch.
pub const MAX_OPEN: usize = 16;

const MAX_SLICE_ROWS: usize = 1024;

pub struct Scan {
    table: Arc<Table>,
    open_files: Arc<Semaphore>,
    /// From the first row until the last.
    reader: Option<(Reader, OwnedSemaphorePermit)>,
    /// What is left of the batch that was read last.
    rest: Option<RecordBatch>,
    /// How many rows have been encoded, and where to stop.
    position: u64,
    end: u64,
    /// How many rows should fill the output buffer, to judge by the last slice.
    slice_rows: usize,
}

impl Scan {
    /// The file is not opened until a row is asked for.
    pub fn new(table: Arc<Table>, limit: u64, open_files: Arc<Semaphore>) -> Self {
        Self { table, open_files, reader: None, rest: None, position: 0, end: limit, slice_rows: 1 }
    }

    pub fn is_finished(&self) -> bool {
        self.position == self.end
    }

    /// Gives the next slice, of at most `max_rows`, to `encode`, which returns how many bytes it wrote. Returns the
    /// number of rows, which is 0 at the end.
    pub fn encode_next(
        &mut self,
        max_rows: u64,
        encode: impl FnOnce(&RecordBatch) -> Result<usize, protoenc_arrow::Error>,
    ) -> Result<u64, Problem> {
        let wanted = max_rows.min(self.end - self.position).min(self.slice_rows as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        let Some(batch) = self.take_batch()? else {
            (self.end, self.reader) = (self.position, None);
            return Ok(0);
        };
        let rows = wanted.min(batch.num_rows());
        // Encoding counts rows from the start of the slice, and the client counts from the start of the table.
        let bytes =
            encode(&batch.slice(0, rows)).map_err(|error| Problem::Value(error.offset_rows(self.position as usize)))?;
        self.slice_rows = (rows * BATCH).div_ceil(bytes.max(1)).min(MAX_SLICE_ROWS);
        self.position += rows as u64;
        if self.is_finished() {
            self.reader = None;
        } else if rows < batch.num_rows() {
            self.rest = Some(batch.slice(rows, batch.num_rows() - rows));
        }
        Ok(rows as u64)
    }

    /// The next rows, of which there is at least one. While it waits for the disk, other tasks move to another thread.
    fn take_batch(&mut self) -> Result<Option<RecordBatch>, Problem> {
        if let Some(rest) = self.rest.take() {
            return Ok(Some(rest));
        }
        let bad_file = |error: Failure| Problem::BadFile { table: self.table.name.clone(), reason: error.to_string() };
        let (reader, _) = match &mut self.reader {
            Some(open) => open,
            closed => {
                let permit = self.open_files.clone().try_acquire_owned().map_err(|_| Problem::TooManyScans)?;
                closed.insert((block_in_place(|| self.table.source.read()).map_err(bad_file)?, permit))
            }
        };
        loop {
            match block_in_place(|| reader.next_batch()).map_err(bad_file)? {
                Some(batch) if batch.num_rows() == 0 => {}
                batch => return Ok(batch),
            }
        }
    }
}
