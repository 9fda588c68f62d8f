//! Batches as PostgreSQL results.

use futures_util::SinkExt;
use protoenc_arrow::postgres::RowEncoder;
use protoenc_postgres::{Error, Format, ParameterStatus};

use crate::catalog::{Planner, Query};
use crate::postgres::fault::{self, Fault};
use crate::postgres::{Command, Connection, Engine, Plan, Portal, flush};
use crate::problem::Problem;
use crate::scan::Scan;
use crate::support::net::BATCH;
use crate::support::query::lowercase_words;

impl Engine for Planner {
    type Plan = Query;

    const SETTINGS: &[ParameterStatus<'_>] = &[ParameterStatus::new("IntervalStyle", "postgres")];

    fn plan(&self, sql: &[u8]) -> Result<Command<Query>, Fault> {
        if let Some(command) = transaction_command(sql) {
            return Ok(command);
        }
        let query = self.query(sql, "$1")?;
        // A column that has no mapping is reported when the statement is prepared.
        RowEncoder::new(query.schema(), &[]).map_err(Problem::Mapping)?;
        Ok(Command::Select(query))
    }
}

impl Plan for Query {
    type Portal = Rows;

    fn has_parameter(&self) -> bool {
        Query::has_parameter(self)
    }

    fn column_count(&self) -> usize {
        self.schema().fields().len()
    }

    fn bind(&self, parameter: Option<u64>, formats: &[Format]) -> Result<Rows, Fault> {
        let encoder = RowEncoder::new(self.schema(), formats).map_err(Problem::Mapping)?;
        let encoder = if self.round_nanoseconds { encoder.round_nanoseconds() } else { encoder };
        Ok(Rows { encoder, scan: self.scan(parameter)? })
    }
}

pub struct Rows {
    encoder: RowEncoder,
    scan: Scan,
}

impl Portal for Rows {
    async fn describe(&mut self, connection: &mut Connection) -> Result<(), Error> {
        connection.feed(self.encoder.description()).await
    }

    async fn send_rows(&mut self, max_rows: u64, connection: &mut Connection) -> Result<u64, Fault> {
        let mut sent = 0;
        loop {
            // A slice that fails leaves nothing in the buffer, so the error follows a whole row.
            let out = connection.write_buffer_mut();
            match self.scan.encode_next(max_rows - sent, |slice| self.encoder.encode(slice, out))? {
                0 => return Ok(sent),
                rows => sent += rows,
            }
            // This is where a slow client holds the scan up.
            if connection.write_buffer().len() >= BATCH {
                flush(connection).await?;
            }
        }
    }
}

/// Drivers read a result in parts only inside a transaction. Nothing is written here, so its modes make no difference.
fn transaction_command(sql: &[u8]) -> Option<Command<Query>> {
    match lowercase_words(sql).split(' ').collect::<Vec<_>>()[..] {
        _ if sql.contains(&b';') => None,
        ["begin", ..] | ["start", "transaction", ..] => Some(Command::Begin),
        ["commit" | "end"] | ["commit" | "end", "transaction" | "work"] => Some(Command::End("COMMIT")),
        ["rollback"] | ["rollback", "transaction" | "work"] => Some(Command::End("ROLLBACK")),
        _ => None,
    }
}

impl From<Problem> for Fault {
    fn from(problem: Problem) -> Self {
        let sqlstate = match problem {
            Problem::Syntax | Problem::Mapping(_) => fault::FEATURE_NOT_SUPPORTED,
            Problem::MissingParameter => fault::UNDEFINED_PARAMETER,
            Problem::UnknownTable { .. } => fault::UNDEFINED_TABLE,
            Problem::BadFile { .. } => fault::IO_ERROR,
            Problem::Value(_) => fault::DATA_EXCEPTION,
            Problem::TooManyScans => fault::PROGRAM_LIMIT_EXCEEDED,
        };
        Self::new(sqlstate, problem.to_string())
    }
}
