//! The tables as result sets.

use std::ops::Range;

use futures_util::SinkExt;
use protoenc_mysql::{BinaryRow, ColumnDefinition41, ColumnFlags, ColumnType, TextRow, ValueType, row};

use crate::mysql::{Connection, Cursor, Engine, Fault, Format, Plan};
use crate::support::query::{Limit, Query, SUPPORTED};
use crate::support::tables::{Column, Kind, Order, WIDE_ROW};

row!(impl Row for Order { id, customer_id, product, quantity, price, paid, coupon, note });

pub struct Tables;

impl Engine for Tables {
    type Plan = Query;

    fn plan(&self, sql: &[u8]) -> Result<Query, Fault> {
        Query::parse(sql, "?").ok_or_else(unsupported)
    }
}

fn unsupported() -> Fault {
    Fault::new(1064, b"42000", SUPPORTED)
}

impl Plan for Query {
    type Cursor = Rows;

    fn has_parameter(&self) -> bool {
        Query::has_parameter(*self)
    }

    fn definitions(&self) -> impl ExactSizeIterator<Item = ColumnDefinition41<'_>> + Send {
        self.columns().iter().map(|column| definition(self.table(), column))
    }

    fn open(&self, parameter: Option<u64>, format: Format) -> Result<Rows, Fault> {
        let count = match *self {
            Query::Wide | Query::WideLong => 1,
            Query::Orders(Limit::Rows(limit)) => limit,
            Query::Orders(Limit::Parameter) => parameter.ok_or_else(unsupported)?,
        };
        let types = (format == Format::Binary).then(|| self.definitions().map(|column| column.value_type()).collect());
        Ok(Rows { query: *self, types, unsent: 0..count })
    }
}

fn definition<'a>(table: &'a str, column: &'a Column) -> ColumnDefinition41<'a> {
    let (column_type, column_length) = match column.kind {
        Kind::Bool => (ColumnType::TINY, 1),
        Kind::I16 => (ColumnType::SHORT, 6),
        Kind::I32 => (ColumnType::LONG, 11),
        Kind::I64 => (ColumnType::LONGLONG, 20),
        Kind::F64 => (ColumnType::DOUBLE, 22),
        Kind::Text => (ColumnType::VAR_STRING, 256),
    };
    ColumnDefinition41 {
        schema: b"demo",
        table: table.as_bytes(),
        org_table: table.as_bytes(),
        org_name: column.name.as_bytes(),
        column_length,
        flags: if column.nullable { ColumnFlags::empty() } else { ColumnFlags::NOT_NULL },
        ..ColumnDefinition41::new(&column.name, column_type)
    }
}

pub struct Rows {
    query: Query,
    /// What binary rows need to know. Text rows have none.
    types: Option<Vec<ValueType>>,
    /// The numbers of the rows that have not been sent.
    unsent: Range<u64>,
}

impl Cursor for Rows {
    async fn send_rows(&mut self, max_rows: u64, connection: &mut Connection) -> Result<bool, Fault> {
        let rows = self.unsent.start..self.unsent.end.min(self.unsent.start.saturating_add(max_rows));
        self.unsent.start = rows.end;
        for number in rows {
            match (self.query, &self.types) {
                (Query::Orders(_), None) => connection.feed(TextRow::new(Order::nth(number))).await?,
                (Query::Orders(_), Some(types)) => connection.feed(BinaryRow::new(types, Order::nth(number))).await?,
                (_, None) => connection.feed(TextRow::new(&*WIDE_ROW)).await?,
                (_, Some(types)) => connection.feed(BinaryRow::new(types, &*WIDE_ROW)).await?,
            }
        }
        Ok(!self.unsent.is_empty())
    }
}
