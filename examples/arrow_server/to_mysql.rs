//! Batches as MySQL results.

use std::sync::Arc;

use protoenc_arrow::mysql::RowEncoder;
use protoenc_mysql::ColumnDefinition41;

use crate::catalog::{Planner, Query};
use crate::mysql::{Connection, Cursor, Engine, Fault, Format, Plan, flush};
use crate::problem::Problem;
use crate::scan::Scan;
use crate::support::net::BATCH;
use crate::support::query::lowercase_words;

pub struct Described {
    query: Query,
    /// Only for its columns, which are the same for text and binary rows.
    encoder: RowEncoder,
}

impl Engine for Planner {
    type Plan = Arc<Described>;

    fn plan(&self, sql: &[u8]) -> Result<Arc<Described>, Fault> {
        let query = self.query(sql, "?")?;
        Ok(Arc::new(Described { encoder: encoder(&query, Format::Text)?, query }))
    }

    /// Text is always UTF-8 here, and nothing is written.
    fn has_no_effect(&self, sql: &[u8]) -> bool {
        matches!(
            &*lowercase_words(sql),
            "set names utf8mb4" | "set autocommit = 0" | "set autocommit = 1" | "begin" | "commit" | "rollback"
        )
    }
}

fn encoder(query: &Query, format: Format) -> Result<RowEncoder, Problem> {
    let encoder = match format {
        Format::Text => RowEncoder::text(query.schema()),
        Format::Binary => RowEncoder::binary(query.schema()),
    };
    let encoder = encoder.map_err(Problem::Mapping)?;
    Ok(if query.round_nanoseconds { encoder.round_nanoseconds() } else { encoder })
}

impl Plan for Arc<Described> {
    type Cursor = Rows;

    fn has_parameter(&self) -> bool {
        self.query.has_parameter()
    }

    fn definitions(&self) -> impl ExactSizeIterator<Item = ColumnDefinition41<'_>> + Send {
        let table = self.query.table_name().as_bytes();
        self.encoder.columns().into_iter().map(move |column| ColumnDefinition41 { table, org_table: table, ..column })
    }

    fn open(&self, parameter: Option<u64>, format: Format) -> Result<Rows, Fault> {
        Ok(Rows { encoder: encoder(&self.query, format)?, scan: self.query.scan(parameter)? })
    }
}

pub struct Rows {
    encoder: RowEncoder,
    scan: Scan,
}

impl Cursor for Rows {
    async fn send_rows(&mut self, mut max_rows: u64, connection: &mut Connection) -> Result<bool, Fault> {
        loop {
            // The rows bypass the codec, so it is told how many packets they took. A slice that fails takes none.
            let (mut sequence, out) = (connection.codec().sequence(), connection.write_buffer_mut());
            match self.scan.encode_next(max_rows, |slice| self.encoder.encode(slice, &mut sequence, out))? {
                0 => return Ok(!self.scan.is_finished()),
                rows => max_rows -= rows,
            }
            connection.codec_mut().set_sequence(sequence);
            // This is where a slow client holds the scan up.
            if connection.write_buffer().len() >= BATCH {
                flush(connection).await?;
            }
        }
    }
}

impl From<Problem> for Fault {
    fn from(problem: Problem) -> Self {
        let (code, sqlstate) = match problem {
            Problem::Syntax | Problem::MissingParameter => (1064, b"42000"),
            Problem::UnknownTable { .. } => (1146, b"42S02"),
            Problem::BadFile { .. } => (1024, b"HY000"),
            Problem::Mapping(_) => (1235, b"42000"),
            Problem::Value(_) => (1264, b"22003"),
            Problem::TooManyScans => (1041, b"HY000"),
        };
        Self::new(code, sqlstate, problem.to_string())
    }
}
