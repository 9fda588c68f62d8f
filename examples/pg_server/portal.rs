//! Results: their description and their rows.

use std::ops::Range;

use bytes::BytesMut;
use futures_util::SinkExt;
use protoenc::{Computed, EncodeError, Iter, WireEncode};
use protoenc_postgres::{ByFormat, Error, FieldDescription, Format, RowDescription, Type};

use crate::postgres::fault::Fault;
use crate::postgres::{Connection, Plan, Portal, flush};
use crate::support::net::BATCH;
use crate::support::query::{Limit, Query};
use crate::support::tables::{Kind, Order, WIDE_ROW};

/// A set bit for each column that the client wants in binary. No table here has more than 128.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Formats(u128);

impl Formats {
    const TEXT: Self = Self(0);
    const BINARY: Self = Self(u128::MAX);

    #[inline(always)]
    fn of(self, column: usize) -> Format {
        if self.0 >> column & 1 == 0 { Format::TEXT } else { Format::BINARY }
    }
}

impl FromIterator<Format> for Formats {
    fn from_iter<I: IntoIterator<Item = Format>>(formats: I) -> Self {
        let (mut text, mut binary) = (0, 0);
        for (column, format) in formats.into_iter().enumerate() {
            *if format == Format::TEXT { &mut text } else { &mut binary } |= 1_u128 << column;
        }
        if text == 0 { Self::BINARY } else { Self(binary) }
    }
}

/// A DataRow of `orders`. Nearly all clients want one format throughout, and get code that tests for none.
#[derive(WireEncode)]
#[wire(big, magic = b"D", len = i32, includes_self, ctx = Formats, specialize(Formats::TEXT, Formats::BINARY))]
struct OrderRow<'a> {
    #[wire(count_of = id.., repr = u16)]
    columns: Computed,
    #[wire(with = ByFormat, ctx = ctx.of(0))]
    id: i64,
    #[wire(with = ByFormat, ctx = ctx.of(1))]
    customer_id: i32,
    #[wire(with = ByFormat, ctx = ctx.of(2))]
    product: &'a str,
    #[wire(with = ByFormat, ctx = ctx.of(3))]
    quantity: i16,
    #[wire(with = ByFormat, ctx = ctx.of(4))]
    price: f64,
    #[wire(with = ByFormat, ctx = ctx.of(5))]
    paid: bool,
    #[wire(with = ByFormat, ctx = ctx.of(6))]
    coupon: Option<i32>,
    #[wire(with = ByFormat, ctx = ctx.of(7))]
    note: Option<&'a str>,
}

impl From<Order> for OrderRow<'_> {
    #[inline]
    fn from(Order { id, customer_id, product, quantity, price, paid, coupon, note }: Order) -> Self {
        Self { columns: Computed, id, customer_id, product, quantity, price, paid, coupon, note }
    }
}

/// The DataRow of the wide tables.
#[derive(WireEncode)]
#[wire(big, magic = b"D", len = i32, includes_self, ctx = Formats, specialize(Formats::TEXT, Formats::BINARY))]
struct WideRow<'a> {
    #[wire(count = u16, each(with = ByFormat, ctx = ctx.of(index)))]
    values: &'a [i32],
}

impl Plan for Query {
    type Portal = Rows;

    fn has_parameter(&self) -> bool {
        Query::has_parameter(*self)
    }

    fn column_count(&self) -> usize {
        self.columns().len()
    }

    fn bind(&self, parameter: Option<u64>, formats: &[Format]) -> Result<Rows, Fault> {
        let count = match *self {
            Query::Wide | Query::WideLong => 1,
            Query::Orders(Limit::Rows(limit)) => limit,
            Query::Orders(Limit::Parameter) => parameter.unwrap_or(0),
        };
        let formats = if formats.is_empty() { Formats::TEXT } else { formats.iter().copied().collect() };
        Ok(Rows { query: *self, formats, unsent: 0..count })
    }
}

pub struct Rows {
    query: Query,
    formats: Formats,
    /// The numbers of the rows that have not been sent.
    unsent: Range<u64>,
}

impl Portal for Rows {
    async fn describe(&mut self, connection: &mut Connection) -> Result<(), Error> {
        let (columns, formats) = (self.query.columns(), self.formats);
        let fields = (0..columns.len()).map(move |index| FieldDescription {
            format: formats.of(index),
            ..FieldDescription::new(&columns[index].name, data_type(columns[index].kind))
        });
        connection.feed(RowDescription::new(Iter(fields))).await
    }

    async fn send_rows(&mut self, max_rows: u64, connection: &mut Connection) -> Result<u64, Fault> {
        let count = max_rows.min(self.unsent.end - self.unsent.start);
        let mut rows = self.unsent.start..self.unsent.start + count;
        self.unsent.start = rows.end;
        loop {
            write_batch(self.query, self.formats, &mut rows, connection.write_buffer_mut()).map_err(Error::from)?;
            if rows.is_empty() {
                return Ok(count);
            }
            flush(connection).await?;
        }
    }
}

/// Takes rows off `rows` and encodes them until the buffer holds a batch.
fn write_batch(query: Query, formats: Formats, rows: &mut Range<u64>, out: &mut BytesMut) -> Result<(), EncodeError> {
    for row in rows {
        match query {
            Query::Orders(_) => OrderRow::from(Order::nth(row)).encode_with(formats, out)?,
            Query::Wide | Query::WideLong => WideRow { values: &*WIDE_ROW }.encode_with(formats, out)?,
        };
        if out.len() >= BATCH {
            break;
        }
    }
    Ok(())
}

fn data_type(kind: Kind) -> Type {
    match kind {
        Kind::Bool => Type::BOOL,
        Kind::I16 => Type::INT2,
        Kind::I32 => Type::INT4,
        Kind::I64 => Type::INT8,
        Kind::F64 => Type::FLOAT8,
        Kind::Text => Type::TEXT,
    }
}
