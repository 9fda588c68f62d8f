//! MySQL's text rows beside opensrv-mysql.
//!
//! That crate writes rows only inside a session, so each batch gets one, in memory. That adds about twenty packets to 8,192.

use std::io;
use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, Int32Type, Int64Type};
use arrow_array::{Array, Date32Array, Decimal128Array, Int32Array, Int64Array, RecordBatch, StringArray};
use arrow_schema::DataType;
use opensrv_mysql::{
    AsyncMysqlIntermediary, AsyncMysqlShim, Column, ColumnFlags, ColumnType, ParamParser, QueryResultWriter, RowWriter,
    StatementMetaWriter,
};
use protoenc_arrow::mysql::{RowEncoder, Sequence};
use protoenc_benches::{Contest, Encoders, Entry, Output};
use tokio::io::AsyncReadExt;

use super::{Table, by_row, several};

pub fn rows(table: Table) -> Contest {
    let batches = several(table);
    let encoder = RowEncoder::text(&batches[0].schema()).unwrap();
    // The count, the definitions and an EOF come first, from 1.
    let first = Sequence(batches[0].num_columns() as u8 + 3);
    let ours = move |batch: &RecordBatch, out: &mut Vec<u8>| _ = encoder.encode(batch, &mut { first }, out).unwrap();
    by_row(Encoders::new(format!("{}, MySQL text", table.0)).with(Entry::PROTOENC, batches.clone(), ours).with(
        Entry::peer("opensrv-mysql").floor(5.0),
        batches,
        with_opensrv,
    ))
}

/// All that the server sent. Only the rows are compared.
#[derive(Default)]
struct Session {
    bytes: Vec<u8>,
    rows: Range<usize>,
}

impl AsRef<[u8]> for Session {
    fn as_ref(&self) -> &[u8] {
        &self.bytes[self.rows.clone()]
    }
}

impl AsMut<[u8]> for Session {
    fn as_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[self.rows.clone()]
    }
}

impl Output for Session {
    fn reset(&mut self) {
        self.bytes.clear();
    }
}

#[inline(never)]
fn with_opensrv(batch: &RecordBatch, out: &mut Session) {
    const EOF_LEN: usize = 9;
    // A login with PROTOCOL_41 and SECURE_CONNECTION, and a query. The server misreads two packets that come together.
    let login = [&b"\x24\0\0\x01\0\x82\0\0\0\0\0\x01\x21"[..], &[0; 23], b"u\0\x01p"].concat();
    let client = AsyncReadExt::chain(&login[..], &b"\x02\0\0\0\x03q"[..]);
    futures::executor::block_on(AsyncMysqlIntermediary::run_on(Server(batch), client, &mut out.bytes)).unwrap();
    // A greeting and an OK come before the result.
    let next = |at: usize, _| at + 4 + usize::from(out.bytes[at]);
    out.rows = (0..batch.num_columns() + 4).fold(0, next)..out.bytes.len() - EOF_LEN;
}

struct Server<'a>(&'a RecordBatch);

/// Each array is downcast once for the batch.
enum Typed<'a> {
    Int32(&'a Int32Array),
    Int64(&'a Int64Array),
    Decimal(&'a Decimal128Array),
    Date(&'a Date32Array),
    Text(&'a StringArray),
}

impl<'a> Typed<'a> {
    fn new(array: &'a dyn Array) -> Self {
        match array.data_type() {
            DataType::Int32 => Self::Int32(array.as_primitive::<Int32Type>()),
            DataType::Int64 => Self::Int64(array.as_primitive::<Int64Type>()),
            DataType::Decimal128(..) => Self::Decimal(array.as_primitive()),
            DataType::Date32 => Self::Date(array.as_primitive::<Date32Type>()),
            _ => Self::Text(array.as_string()),
        }
    }

    fn write(&self, row: usize, rows: &mut RowWriter<'_, &mut Vec<u8>>) -> io::Result<()> {
        match *self {
            Self::Int32(array) => rows.write_col(array.is_valid(row).then(|| array.value(row))),
            Self::Int64(array) => rows.write_col(array.is_valid(row).then(|| array.value(row))),
            Self::Decimal(array) => rows.write_col(array.is_valid(row).then(|| array.value_as_string(row))),
            Self::Date(array) => rows.write_col(array.is_valid(row).then(|| array.value_as_date(row).unwrap())),
            Self::Text(array) => rows.write_col(array.is_valid(row).then(|| array.value(row))),
        }
    }
}

#[async_trait::async_trait]
impl<'w> AsyncMysqlShim<&'w mut Vec<u8>> for Server<'_> {
    type Error = io::Error;

    async fn on_query<'a>(&'a mut self, _: &'a str, results: QueryResultWriter<'a, &'w mut Vec<u8>>) -> io::Result<()> {
        // Text rows do not look at the columns' types.
        let column = Column {
            table: String::new(),
            column: "c".into(),
            coltype: ColumnType::MYSQL_TYPE_VAR_STRING,
            colflags: ColumnFlags::empty(),
        };
        let columns = vec![column; self.0.num_columns()];
        let arrays: Vec<Typed<'_>> = self.0.columns().iter().map(|array| Typed::new(array)).collect();
        let mut rows = results.start(&columns).await?;
        for row in 0..self.0.num_rows() {
            arrays.iter().try_for_each(|array| array.write(row, &mut rows))?;
            rows.end_row().await?;
        }
        rows.finish().await
    }

    async fn on_prepare<'a>(&'a mut self, _: &'a str, _: StatementMetaWriter<'a, &'w mut Vec<u8>>) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    async fn on_execute<'a>(
        &'a mut self,
        _: u32,
        _: ParamParser<'a>,
        _: QueryResultWriter<'a, &'w mut Vec<u8>>,
    ) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    async fn on_close<'a>(&'a mut self, _: u32)
    where
        &'w mut Vec<u8>: 'async_trait,
    {
    }
}
