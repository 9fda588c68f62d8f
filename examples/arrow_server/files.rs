//! The kinds of file, each read a batch at a time. All of this blocks.

use std::fs::File;
use std::io::Read;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_csv::reader::Format;
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::SchemaRef;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

use crate::ipc;
use crate::support::net::Failure;

/// The rows of a batch from Parquet or CSV. An Arrow file's batches are as its writer made them.
const BATCH_ROWS: usize = 1024;

/// A file whose schema is known.
pub struct Source {
    path: PathBuf,
    kind: Kind,
    pub schema: SchemaRef,
}

impl Source {
    pub fn open(path: PathBuf) -> Result<Self, Failure> {
        catch_panic(|| {
            let kind = Kind::of(&path)?;
            let schema = kind.read(&path)?.schema();
            if schema.fields().is_empty() {
                return Err("it has no columns".into());
            }
            Ok(Self { path, kind, schema })
        })
    }

    /// Starts at the first row.
    pub fn read(&self) -> Result<Reader, Failure> {
        catch_panic(|| self.kind.read(&self.path).map(Reader))
    }
}

pub struct Reader(Box<dyn RecordBatchReader + Send>);

impl Reader {
    pub fn next_batch(&mut self) -> Result<Option<RecordBatch>, Failure> {
        catch_panic(|| Ok(self.0.next().transpose()?))
    }
}

enum Kind {
    Parquet,
    ArrowFile,
    ArrowStream,
    Csv(SchemaRef),
}

impl Kind {
    /// CSV is known by its extension and starts with the names of its columns. It is read to its end here, so that
    /// their types fit every row. The other kinds are known by their first bytes.
    fn of(path: &Path) -> Result<Self, Failure> {
        let (file, mut magic) = (File::open(path)?, Vec::new());
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) {
            let (schema, _) = Format::default().with_header(true).infer_schema(file, None)?;
            return Ok(Self::Csv(Arc::new(schema)));
        }
        (&file).take(4).read_to_end(&mut magic)?;
        match &magic[..] {
            b"PAR1" => Ok(Self::Parquet),
            b"ARRO" => ipc::check_file(&file).map(|()| Self::ArrowFile),
            ipc::MARKER => ipc::check_stream(&file).map(|()| Self::ArrowStream),
            _ => Err("it is neither Parquet nor Arrow, and its name does not end with .csv".into()),
        }
    }

    fn read(&self, path: &Path) -> Result<Box<dyn RecordBatchReader + Send>, Failure> {
        let file = File::open(path)?;
        Ok(match self {
            Self::Parquet => {
                Box::new(ParquetRecordBatchReaderBuilder::try_new(file)?.with_batch_size(BATCH_ROWS).build()?)
            }
            Self::ArrowFile => Box::new(FileReader::try_new_buffered(file, None)?),
            Self::ArrowStream => Box::new(StreamReader::try_new_buffered(file, None)?),
            Self::Csv(schema) => {
                let builder = arrow_csv::ReaderBuilder::new(schema.clone()).with_header(true);
                Box::new(builder.with_batch_size(BATCH_ROWS).build(file)?)
            }
        })
    }
}

/// The readers panic on some damaged files.
fn catch_panic<T>(read: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    panic::catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err("it is damaged".into()))
}
