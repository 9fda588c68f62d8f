//! The three kinds of file, each read a batch at a time. All of this blocks.

use std::fs::File;
use std::io::{Read, Seek};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::SchemaRef;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

use crate::support::net::Failure;

/// The rows of a batch from Parquet or CSV. An Arrow file's batches are as its writer made them.
const BATCH_ROWS: usize = 1024;

/// A file whose schema is known.
pub struct Source {
    path: PathBuf,
    /// `None` if the file says what its columns are.
    csv: Option<arrow_csv::reader::Format>,
    pub schema: SchemaRef,
}

impl Source {
    /// CSV is known by its extension and starts with the names of its columns. It is read to its end here, so that
    /// their types fit every row. The other kinds are known by their first bytes.
    pub fn open(path: PathBuf) -> Result<Self, Failure> {
        catch_panic(|| {
            let is_csv = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
            let csv = is_csv.then(|| arrow_csv::reader::Format::default().with_header(true));
            let schema = match &csv {
                Some(format) => Arc::new(format.infer_schema(File::open(&path)?, None)?.0),
                None => read_binary(&path)?.schema(),
            };
            if schema.fields().is_empty() {
                return Err("it has no columns".into());
            }
            Ok(Self { path, csv, schema })
        })
    }

    /// Starts at the first row.
    pub fn read(&self) -> Result<Reader, Failure> {
        catch_panic(|| {
            let Some(format) = &self.csv else { return read_binary(&self.path).map(Reader) };
            let builder = arrow_csv::ReaderBuilder::new(self.schema.clone()).with_format(format.clone());
            Ok(Reader(Box::new(builder.with_batch_size(BATCH_ROWS).build(File::open(&self.path)?)?)))
        })
    }
}

pub struct Reader(Box<dyn RecordBatchReader + Send>);

impl Reader {
    pub fn next_batch(&mut self) -> Result<Option<RecordBatch>, Failure> {
        catch_panic(|| Ok(self.0.next().transpose()?))
    }
}

fn read_binary(path: &Path) -> Result<Box<dyn RecordBatchReader + Send>, Failure> {
    let (mut file, mut magic) = (File::open(path)?, Vec::new());
    (&file).take(4).read_to_end(&mut magic)?;
    file.rewind()?;
    Ok(match &magic[..] {
        b"PAR1" => Box::new(ParquetRecordBatchReaderBuilder::try_new(file)?.with_batch_size(BATCH_ROWS).build()?),
        b"ARRO" => Box::new(FileReader::try_new_buffered(file, None)?),
        b"\xff\xff\xff\xff" => Box::new(StreamReader::try_new_buffered(file, None)?),
        _ => return Err("it is neither Parquet nor Arrow, and its name does not end with .csv".into()),
    })
}

/// The readers panic on some damaged files.
fn catch_panic<T>(read: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    panic::catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err("it is damaged".into()))
}
