//! `arrow_server`'s sessions and encoder, with batches from memory.

use std::process::ExitCode;

use futures_util::SinkExt;
use protoenc_arrow::postgres::RowEncoder;
use protoenc_postgres::{Error, Format};

use super::{LINEITEM, SLICE_ROWS, parse, slices};
use crate::postgres::fault::Fault;
use crate::postgres::{self, Allowance, Command, Connection, Engine, Plan, Portal, flush};
use crate::support::net::{self, BATCH};

#[tokio::main]
pub async fn run() -> ExitCode {
    net::serve(0, |socket| postgres::serve(socket, Lineitem, Allowance::DEFAULT)).await
}

struct Lineitem;

#[derive(Clone)]
struct Rows {
    encoder: RowEncoder,
    count: usize,
}

impl Engine for Lineitem {
    type Plan = Rows;

    fn plan(&self, sql: &[u8]) -> Result<Command<Rows>, Fault> {
        let (format, count) = parse(sql);
        Ok(Command::Select(Rows { encoder: RowEncoder::new(LINEITEM.schema_ref(), &[format]).unwrap(), count }))
    }
}

// Only simple queries come here, and they have no parameters, formats or row limits.
impl Plan for Rows {
    type Portal = Self;

    fn has_parameter(&self) -> bool {
        false
    }

    fn column_count(&self) -> usize {
        LINEITEM.num_columns()
    }

    fn bind(&self, _: Option<u64>, _: &[Format]) -> Result<Self, Fault> {
        Ok(self.clone())
    }
}

impl Portal for Rows {
    async fn describe(&mut self, connection: &mut Connection) -> Result<(), Error> {
        connection.feed(self.encoder.description()).await
    }

    async fn send_rows(&mut self, _: u64, connection: &mut Connection) -> Result<u64, Fault> {
        for slice in slices(self.count, SLICE_ROWS) {
            self.encoder.encode(&slice, connection.write_buffer_mut()).unwrap();
            if connection.write_buffer().len() >= BATCH {
                flush(connection).await?;
            }
        }
        Ok(self.count as u64)
    }
}
