//! The payload of a MySQL text row, from and to 101 cells that are text already.

use std::hint::black_box;
use std::sync::Arc;

use bytes::BufMut;
use mysql_common::constants::ColumnType;
use mysql_common::io::{BufMutExt, ParseBuf};
use mysql_common::packets::Column;
use mysql_common::proto::Text;
use mysql_common::row::RowDeserializer;
use mysql_common::value::{ServerSide, Value};
use protoenc::{Lazy, List, WireDecode, WireEncode};
use protoenc_benches::{Contest, Decoders, Encoders, Entry};
use protoenc_mysql::{LazyRow, TextRow, TextValues};

use super::data::{self, Cell, WIDE, weigh};
use super::unchecked::append;

const TITLE: &str = "MySQL text row, 101 cells";
const NULL: u8 = 0xfb;

pub fn encode() -> Contest {
    let rows = data::rows(WIDE);
    Encoders::new(TITLE)
        .with(Entry::PROTOENC, rows.iter().copied().map(TextRow::new), encode_with_protoenc)
        .with(Entry::UNCHECKED, rows.clone(), encode_unchecked)
        .with(Entry::peer("mysql_common by field"), rows, encode_with_mysql_common)
        .finish()
}

#[inline(never)]
fn encode_with_protoenc(row: &TextRow<&[Cell]>, out: &mut Vec<u8>) {
    row.encode(out).unwrap();
}

#[inline(never)]
fn encode_unchecked(row: &&[Cell], out: &mut Vec<u8>) {
    let at_most = 9 * row.len() + row.iter().map(|cell| cell.map_or(0, <[u8]>::len)).sum::<usize>();
    // SAFETY: no prefix takes more than 9 bytes.
    unsafe {
        append(out, at_most, |at| {
            for cell in *row {
                match cell {
                    Some(bytes) => at.lenenc_bytes(bytes),
                    None => at.put([NULL]),
                }
            }
            true
        });
    }
}

/// mysql_common has no encoder for rows, only for their parts.
#[inline(never)]
fn encode_with_mysql_common(row: &&[Cell], out: &mut Vec<u8>) {
    for cell in *row {
        match cell {
            Some(bytes) => out.put_lenenc_str(bytes),
            None => out.put_u8(NULL),
        }
    }
}

pub fn decode() -> Contest {
    let columns: Arc<[Column]> = vec![Column::new(ColumnType::MYSQL_TYPE_VAR_STRING); WIDE].into();
    Decoders::new(TITLE, data::rows(WIDE), encode_with_mysql_common)
        .with(Entry::protoenc("protoenc, `Lazy`"), decode_with_protoenc)
        .with(Entry::peer("mysql_common by field"), decode_with_mysql_common_by_field)
        .with(Entry::peer("mysql_common, `Row`"), move |payload| decode_with_mysql_common(payload, &columns))
        .with(Entry::protoenc("protoenc, `LazyRow`"), decode_with_protoenc_lazy_row)
        .with(Entry::protoenc("protoenc, `List`"), decode_with_protoenc_list)
        .with(Entry::protoenc("protoenc, `TextValues`"), decode_with_protoenc_values)
        .finish()
}

#[derive(WireDecode)]
struct Cells<L>(#[wire(rest, each(len = lenenc, null = b"\xfb"))] L);

#[inline(never)]
fn decode_with_protoenc(payload: &[u8]) -> u64 {
    Cells::<Lazy<Option<&[u8]>>>::decode_exact(payload).unwrap().0.iter().map(|cell| weigh(cell.unwrap())).sum()
}

#[inline(never)]
fn decode_with_protoenc_list(payload: &[u8]) -> u64 {
    Cells::<List<Option<&[u8]>>>::decode_exact(payload).unwrap().0.iter().map(weigh).sum()
}

#[inline(never)]
fn decode_with_protoenc_lazy_row(payload: &[u8]) -> u64 {
    LazyRow::new(black_box(WIDE), payload).iter().map(|cell| weigh(cell.unwrap())).sum()
}

#[inline(never)]
fn decode_with_protoenc_values(payload: &[u8]) -> u64 {
    TextRow::<TextValues>::decode_exact(payload).unwrap().values.iter().map(weigh).sum()
}

/// A loop over mysql_common's reader, which borrows, and meets a malformed cell only after using those before it.
#[inline(never)]
fn decode_with_mysql_common_by_field(payload: &[u8]) -> u64 {
    let (mut input, mut sum) = (ParseBuf(payload), 0);
    while let Some(&first) = input.0.first() {
        if first == NULL {
            input.skip(1);
        } else {
            sum += weigh(Some(input.checked_eat_lenenc_str().unwrap()));
        }
    }
    sum
}

#[inline(never)]
fn decode_with_mysql_common(payload: &[u8], columns: &Arc<[Column]>) -> u64 {
    let row = ParseBuf(payload).parse::<RowDeserializer<ServerSide, Text>>(columns.clone()).unwrap().into_inner();
    (0..row.len()).map(|index| if let Value::Bytes(bytes) = &row[index] { weigh(Some(bytes)) } else { 0 }).sum()
}
