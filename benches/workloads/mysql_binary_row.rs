//! The payload of a MySQL binary row of eight values, whose types are known only at run time.

use std::hint::black_box;
use std::sync::Arc;

use mysql_common::io::ParseBuf;
use mysql_common::packets::{Column, NullBitmap};
use mysql_common::proto::{Binary, MySerialize};
use mysql_common::row::RowDeserializer;
use mysql_common::value::{ServerSide, Value as PeerValue};
use protoenc::WireEncode;
use protoenc_benches::{Contest, Decoders, Encoders, Entry};
use protoenc_mysql::{BinaryRow, ColumnType, Value, ValueType};

use super::data::{self, ROWS, sum};
use super::unchecked::{Cursor, append};

const TITLE: &str = "MySQL binary row, 8 values";

/// The integers are all `BIGINT`, because mysql_common writes no other width.
const TYPES: &[ValueType] = &[INT, INT, TEXT, INT, ValueType::signed(ColumnType::DOUBLE), TEXT, INT, TEXT];
const INT: ValueType = ValueType::signed(ColumnType::LONGLONG);
const TEXT: ValueType = ValueType::signed(ColumnType::VAR_STRING);

type Row = &'static [Value<'static>];

fn rows() -> Vec<Row> {
    let rng = &mut data::rng();
    let row = |index| {
        [
            Value::Int(1_000_000 + index),
            Value::Int(rng.i64(1..250_000)),
            Value::Bytes(data::text(rng, 3..=24).as_bytes()),
            Value::Int(rng.i64(1..25)),
            Value::Double(rng.f64() * 500.0),
            Value::Bytes(data::text(rng, 3..=9).as_bytes()),
            if rng.u8(..4) == 0 { Value::Int(rng.i64(1000..10_000)) } else { Value::Null },
            if rng.bool() { Value::Bytes(data::text(rng, 4..=36).as_bytes()) } else { Value::Null },
        ]
    };
    Vec::from_iter((0..ROWS as i64).flat_map(row)).leak().chunks(TYPES.len()).collect()
}

fn to_mysql_common(row: Row) -> Vec<PeerValue> {
    let value = |value: &Value| match *value {
        Value::Int(number) => PeerValue::Int(number),
        Value::Double(number) => PeerValue::Double(number),
        Value::Bytes(bytes) => PeerValue::Bytes(bytes.into()),
        _ => PeerValue::NULL,
    };
    row.iter().map(value).collect()
}

pub fn encode() -> Contest {
    Encoders::new(TITLE)
        .with(Entry::PROTOENC, rows(), encode_with_protoenc)
        .with(Entry::UNCHECKED, rows(), encode_unchecked)
        .with(Entry::peer("mysql_common by field"), rows().into_iter().map(to_mysql_common), |row, out| {
            encode_with_mysql_common(row, out)
        })
        .finish()
}

#[inline(never)]
fn encode_with_protoenc(row: &Row, out: &mut Vec<u8>) {
    BinaryRow::new(black_box(TYPES), *row).encode(out).unwrap();
}

#[inline(never)]
fn encode_unchecked(row: &Row, out: &mut Vec<u8>) {
    let types = black_box(TYPES);
    assert_eq!(row.len(), types.len());
    let bitmap_len = (row.len() + 2).div_ceil(8);
    let text_len: usize = row.iter().map(|value| if let Value::Bytes(bytes) = value { bytes.len() } else { 0 }).sum();
    // SAFETY: no number or prefix takes more than 9 bytes, and the last word of zeroes stays within the slack.
    unsafe {
        append(out, 1 + bitmap_len + 9 * row.len() + text_len, |at| {
            at.put([0]);
            let bitmap = at.skip(bitmap_len);
            let mut zeroes = bitmap;
            while zeroes.since(bitmap) < bitmap_len {
                zeroes.put([0; 8]);
            }
            for (index, (value, &value_type)) in row.iter().zip(types).enumerate() {
                if let Value::Null = value {
                    bitmap.or((index + 2) / 8, 1 << ((index + 2) % 8));
                } else if !put_value(at, value, value_type) {
                    return false;
                }
            }
            true
        });
    }
}

/// Checks the value against its type, but knows only the three types that this table has.
#[inline(always)]
unsafe fn put_value(at: &mut Cursor, value: &Value, value_type: ValueType) -> bool {
    // SAFETY: the caller leaves room for the value.
    unsafe {
        match (*value, value_type.column_type) {
            (Value::Int(number), ColumnType::LONGLONG) if number >= 0 || !value_type.is_unsigned() => {
                at.put(number.to_le_bytes());
            }
            (Value::Double(number), ColumnType::DOUBLE) => at.put(number.to_le_bytes()),
            (Value::Bytes(bytes), ColumnType::VAR_STRING) => at.lenenc_bytes(bytes),
            _ => return false,
        }
    }
    true
}

/// mysql_common has no encoder for rows, only for their parts, and does not check a value against its column's type.
#[inline(never)]
fn encode_with_mysql_common(row: &[PeerValue], out: &mut Vec<u8>) {
    let bitmap = out.len() + 1;
    out.resize(bitmap + NullBitmap::<ServerSide>::bitmap_len(row.len()), 0);
    for (index, value) in row.iter().enumerate() {
        match value {
            PeerValue::NULL => NullBitmap::<ServerSide, _>::from_bytes(&mut out[bitmap..]).set(index, true),
            _ => value.serialize(out),
        }
    }
}

pub fn decode() -> Contest {
    let columns: Arc<[Column]> = TYPES.iter().map(|ty| Column::new(ty.column_type.0.try_into().unwrap())).collect();
    Decoders::new(TITLE, rows(), |row, out| encode_with_mysql_common(&to_mysql_common(row), out))
        .with(Entry::PROTOENC, decode_with_protoenc)
        .with(Entry::peer("mysql_common, `Row`"), move |payload| decode_with_mysql_common(payload, &columns))
        .finish()
}

#[inline(never)]
fn decode_with_protoenc(payload: &[u8]) -> u64 {
    BinaryRow::decode_exact(black_box(TYPES), payload).unwrap().values.iter().fold(0, |sum, value| match value {
        Value::Int(number) => sum!(sum, number),
        Value::Double(number) => sum!(sum, number.to_bits()),
        Value::Bytes(bytes) => sum!(sum, bytes.len()),
        _ => sum,
    })
}

#[inline(never)]
fn decode_with_mysql_common(payload: &[u8], columns: &Arc<[Column]>) -> u64 {
    let row = ParseBuf(payload).parse::<RowDeserializer<ServerSide, Binary>>(columns.clone()).unwrap().into_inner();
    (0..row.len()).fold(0, |sum, index| match &row[index] {
        PeerValue::Int(number) => sum!(sum, *number),
        PeerValue::Double(number) => sum!(sum, number.to_bits()),
        PeerValue::Bytes(bytes) => sum!(sum, bytes.len()),
        _ => sum,
    })
}
