use std::sync::Arc;

use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_schema::Schema;
use protoenc::WireDecode;
use protoenc_arrow::Error;
use protoenc_arrow::mysql::{self, Sequence};
use protoenc_arrow::postgres::{self, Format};
use protoenc_postgres::{DataRow, Values};

pub fn array(array: impl Array + 'static) -> ArrayRef {
    Arc::new(array)
}

/// A batch with the nullable columns `c0`, `c1` and so on.
pub fn batch(columns: impl IntoIterator<Item = ArrayRef>) -> RecordBatch {
    let named = columns.into_iter().enumerate().map(|(index, column)| (format!("c{index}"), column, true));
    RecordBatch::try_from_iter_with_nullable(named).unwrap()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    PostgresText,
    PostgresBinary,
    Copy,
    CopyFrames,
    MysqlText,
    MysqlBinary,
}

pub const POSTGRES: &[Way] = &[Way::PostgresText, Way::PostgresBinary, Way::Copy, Way::CopyFrames];
pub const MYSQL: &[Way] = &[Way::MysqlText, Way::MysqlBinary];
pub const ALL: &[Way] =
    &[Way::PostgresText, Way::PostgresBinary, Way::Copy, Way::CopyFrames, Way::MysqlText, Way::MysqlBinary];

impl Way {
    pub fn append(self, schema: &Schema, batch: &RecordBatch, out: &mut Vec<u8>) -> Result<usize, Error> {
        let mut sequence = Sequence(1);
        let result = match self {
            Self::PostgresText => postgres::RowEncoder::new(schema, &[])?.encode(batch, out),
            Self::PostgresBinary => postgres::RowEncoder::new(schema, &[Format::BINARY])?.encode(batch, out),
            Self::Copy => postgres::CopyEncoder::binary(schema)?.encode(batch, out),
            Self::CopyFrames => postgres::CopyEncoder::binary(schema)?.encode_frames(batch, out),
            Self::MysqlText => mysql::RowEncoder::text(schema)?.encode(batch, &mut sequence, out),
            Self::MysqlBinary => mysql::RowEncoder::binary(schema)?.encode(batch, &mut sequence, out),
        };
        assert!(result.is_ok() || sequence == Sequence(1));
        result
    }

    /// The result, which has to be the same whether the output has no room, too little or plenty.
    pub fn encode_as(self, schema: &Schema, batch: &RecordBatch) -> Result<Vec<u8>, Error> {
        let [cold, cramped, warm] = [0, 100, 1 << 20].map(|room| {
            let mut out = Vec::with_capacity(room);
            out.extend(b"kept");
            let result = self.append(schema, batch, &mut out);
            assert_eq!((&out[..4], out.len() - 4), (&b"kept"[..], *result.as_ref().unwrap_or(&0)), "{self:?}");
            result.map(|_| out.split_off(4))
        });
        assert!(cold == cramped && cold == warm, "{self:?} depends on the room");
        cold
    }

    pub fn encode(self, batch: &RecordBatch) -> Vec<u8> {
        self.encode_as(&batch.schema(), batch).unwrap()
    }
}

/// The first value of each DataRow.
pub fn first_values(mut rows: &[u8]) -> Vec<Option<String>> {
    let values = std::iter::from_fn(|| {
        let (row, rest) = DataRow::<Values>::decode(rows).ok()?;
        rows = rest;
        Some(row.values.iter().next()?.map(|value| String::from_utf8(value.into()).unwrap()))
    });
    values.collect()
}

pub fn postgres_text(column: ArrayRef) -> Vec<Option<String>> {
    first_values(&Way::PostgresText.encode(&batch([column])))
}

/// For values of under 251 bytes.
pub fn mysql_text(column: ArrayRef) -> Vec<Option<String>> {
    let all = Way::MysqlText.encode(&batch([column]));
    let mut rows = &all[..];
    let values = std::iter::from_fn(|| {
        let (packet, rest) = rows.split_at(4 + usize::from(*rows.first()?));
        rows = rest;
        Some((packet[4] != 0xfb).then(|| String::from_utf8(packet[5..].into()).unwrap()))
    });
    values.collect()
}

pub fn some<const N: usize>(values: [&str; N]) -> Vec<Option<String>> {
    values.map(|value| Some(value.into())).into()
}
