//! PostgreSQL's DataRow, from and to 101 cells that are text already.

use std::hint::black_box;
use std::sync::Arc;

use bytes::{BufMut, BytesMut};
use fallible_iterator::FallibleIterator;
use pgwire::api::Type;
use pgwire::api::results::{DataRowEncoder, FieldFormat};
use pgwire::messages::Message as _;
use pgwire::types::format::FormatOptions;
use postgres_protocol::message::backend::Message;
use protoenc::{Lazy, WireDecode, WireEncode};
use protoenc_benches::{Contest, Decoders, Encoders, Entry};
use protoenc_postgres::{DataRow, LazyRow, Values};

use super::data::{self, Cell, WIDE, weigh};
use super::unchecked::append;

const TITLE: &str = "DataRow, 101 cells of 1 to 36 bytes";

pub fn encode() -> Contest {
    let rows = data::rows(WIDE);
    let (mut encoder, options) = (DataRowEncoder::new(Arc::default()), FormatOptions::default());
    Encoders::new(TITLE)
        .with(Entry::PROTOENC, rows.iter().copied().map(DataRow::new), encode_with_protoenc)
        .with(Entry::UNCHECKED, rows.clone(), encode_unchecked)
        .with(Entry::peer("`BytesMut` by field").floor(1.5), rows.clone(), encode_with_bytes_mut)
        .with(Entry::peer("pgwire"), rows, move |row, out| encode_with_pgwire(row, &mut encoder, &options, out))
        .finish()
}

#[inline(never)]
fn encode_with_protoenc(row: &DataRow<&[Cell]>, out: &mut Vec<u8>) {
    row.encode(out).unwrap();
}

/// The size of `cells` with their prefixes and their count.
#[inline(always)]
pub fn cells_len(cells: &[Cell]) -> usize {
    2 + 4 * cells.len() + cells.iter().map(|cell| cell.map_or(0, <[u8]>::len)).sum::<usize>()
}

#[inline(never)]
fn encode_unchecked(row: &&[Cell], out: &mut Vec<u8>) {
    // If the whole fits its prefix, so does each cell.
    let (count, len) = (u16::try_from(row.len()).unwrap(), i32::try_from(4 + cells_len(row)).unwrap());
    // SAFETY: the tag and `len` bytes are all that is written.
    unsafe {
        append(out, 1 + len as usize, |at| {
            at.put(*b"D");
            at.put(len.to_be_bytes());
            at.put(count.to_be_bytes());
            row.iter().for_each(|&cell| at.cell(cell));
            true
        });
    }
}

#[inline(always)]
pub fn put_cell(cell: Option<&[u8]>, out: &mut BytesMut) {
    match cell {
        Some(bytes) => {
            out.put_i32(bytes.len() as i32);
            out.put_slice(bytes);
        }
        None => out.put_i32(-1),
    }
}

#[inline(never)]
fn encode_with_bytes_mut(row: &&[Cell], out: &mut BytesMut) {
    let start = out.len();
    out.put_slice(b"D\0\0\0\0");
    out.put_u16(row.len() as u16);
    row.iter().for_each(|&cell| put_cell(cell, out));
    let len = (out.len() - start - 1) as u32;
    out[start + 1..start + 5].copy_from_slice(&len.to_be_bytes());
}

/// As binary `bytea`, pgwire copies each cell untouched.
#[inline(never)]
fn encode_with_pgwire(row: &[Cell], encoder: &mut DataRowEncoder, options: &FormatOptions, out: &mut BytesMut) {
    for cell in row {
        encoder.encode_field_with_type_and_format(cell, &Type::BYTEA, FieldFormat::Binary, options).unwrap();
    }
    encoder.take_row().encode(out).unwrap();
}

/// pgwire is absent because it hands a row over without splitting it into cells.
pub fn decode() -> Contest {
    Decoders::new(TITLE, data::rows(WIDE), encode_with_bytes_mut)
        .with(Entry::protoenc("protoenc, `Lazy`"), decode_with_protoenc)
        .with_consuming(Entry::peer("postgres-protocol").floor(1.1), decode_with_postgres_protocol)
        .with(Entry::protoenc("protoenc, `LazyRow`"), decode_with_protoenc_lazy_row)
        .with(Entry::protoenc("protoenc, `Lazy`, passed on"), decode_with_protoenc_passed_on)
        .with(Entry::protoenc("protoenc, `List`"), decode_with_protoenc_list)
        .with(Entry::protoenc("protoenc, `Vec`"), decode_with_protoenc_vec)
        .finish()
}

#[inline(never)]
fn decode_with_protoenc(frame: &[u8]) -> u64 {
    DataRow::<Lazy<Option<&[u8]>>>::decode_exact(frame).unwrap().values.iter().map(|cell| weigh(cell.unwrap())).sum()
}

/// Where the loop does not see the list being decoded, each element costs a call.
#[inline(never)]
fn decode_with_protoenc_passed_on(frame: &[u8]) -> u64 {
    let row = black_box(DataRow::<Lazy<Option<&[u8]>>>::decode_exact(frame).unwrap());
    row.values.iter().map(|cell| weigh(cell.unwrap())).sum()
}

#[inline(never)]
fn decode_with_protoenc_lazy_row(frame: &[u8]) -> u64 {
    LazyRow::decode_exact(frame).unwrap().iter().map(|cell| weigh(cell.unwrap())).sum()
}

#[inline(never)]
fn decode_with_protoenc_list(frame: &[u8]) -> u64 {
    DataRow::<Values>::decode_exact(frame).unwrap().values.iter().map(weigh).sum()
}

#[inline(never)]
fn decode_with_protoenc_vec(frame: &[u8]) -> u64 {
    DataRow::<Vec<Option<&[u8]>>>::decode_exact(frame).unwrap().values.into_iter().map(weigh).sum()
}

#[inline(never)]
fn decode_with_postgres_protocol(buffer: &mut BytesMut) -> u64 {
    let Some(Message::DataRow(body)) = Message::parse(buffer).unwrap() else { panic!("no DataRow") };
    body.ranges().fold(0, |sum, range| Ok(sum + weigh(range.map(|range| &body.buffer()[range])))).unwrap()
}
