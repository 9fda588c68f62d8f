use binrw::BinWrite;
use binrw::io::NoSeek;
use bytes::{BufMut, BytesMut};
use deku::{DekuWrite, DekuWriter};
use pgwire::messages::Message;
use protoenc::WireEncode;
use protoenc_benches::{Contest, Encoders, Entry, Scratch};
use speedy::Writable;

use super::{BinrwColumn, BinrwDescription, Column, Columns, Description, to_pgwire, to_protoenc};
use crate::workloads::unchecked::{append, has_shuffles};

pub fn short_names() -> Contest {
    let tables = super::short_names();
    contest("RowDescription, 101 short names", &tables, [2.5, 3.2, 4.8, 1.4])
        .with(Entry::own_format("wincode").floor(2.8), tables.clone(), with_wincode)
        .with(Entry::peer("deku").floor(7.5), tables.iter().map(to_deku), with_deku)
        .with(Entry::protoenc("protoenc into `BytesMut`"), tables.iter().map(to_protoenc), with_protoenc_bytes_mut)
        .with(Entry::protoenc("protoenc, plain structs"), tables.into_iter().map(Plain), with_protoenc_plain)
        .finish()
}

pub fn long_names() -> Contest {
    contest("RowDescription, 101 names of 48 bytes", &super::long_names(), [1.0, 2.7, 4.0, 1.1]).finish()
}

pub fn varied_names() -> Contest {
    contest("RowDescription, 1,000 different tables", &super::varied_names(), [1.0; 4]).finish()
}

fn contest(title: &str, tables: &[Columns], [bytes_mut, pgwire, binrw, speedy]: [f64; 4]) -> Encoders {
    assert!(has_shuffles(), "the unchecked baseline needs SSSE3");
    Encoders::new(title)
        .with(Entry::PROTOENC, tables.iter().map(to_protoenc), with_protoenc)
        .with(Entry::UNCHECKED, tables.to_vec(), unchecked)
        .with(Entry::peer("`BytesMut` by field").floor(bytes_mut), tables.to_vec(), with_bytes_mut)
        .with(Entry::peer("pgwire").floor(pgwire), tables.iter().map(to_pgwire), with_pgwire)
        .with(Entry::peer("binrw").floor(binrw), tables.iter().map(to_binrw), with_binrw)
        .with(Entry::own_format("speedy").floor(speedy), tables.to_vec(), with_speedy)
}

#[inline(never)]
fn with_protoenc(description: &Description, out: &mut Vec<u8>) {
    description.encode(out).unwrap();
}

#[inline(never)]
fn with_protoenc_bytes_mut(description: &Description, out: &mut BytesMut) {
    description.encode(out).unwrap();
}

#[derive(WireEncode)]
#[wire(big, magic = b"T", len = i32, includes_self)]
struct Plain<'a>(#[wire(count = u16)] &'a [Column<'a>]);

#[inline(never)]
fn with_protoenc_plain(description: &Plain, out: &mut Vec<u8>) {
    description.encode(out).unwrap();
}

#[inline(always)]
fn length(columns: Columns) -> usize {
    6 + columns.iter().map(|column| column.name.len() + 19).sum::<usize>()
}

#[inline(never)]
fn unchecked(columns: &Columns, out: &mut Vec<u8>) {
    let (count, len) = (u16::try_from(columns.len()).unwrap(), i32::try_from(length(columns)).unwrap());
    // SAFETY: the tag and the `len` bytes that `length` counts are all that is written, and `contest` has seen to SSSE3.
    unsafe {
        append(out, 1 + len as usize, |at| {
            at.put(*b"T");
            at.put(len.to_be_bytes());
            at.put(count.to_be_bytes());
            for column in *columns {
                if !at.cstr(column.name.as_bytes()) {
                    return false;
                }
                // In the order in which the fields lie in memory, so that they are one load.
                let shorts = u64::from(column.column as u16) | u64::from(column.type_len as u16) << 16;
                let first = u64::from(column.table) | u64::from(column.type_oid) << 32;
                let second = u64::from(column.type_mod as u32) | shorts << 32;
                at.shuffled([first, second], [3, 2, 1, 0, 13, 12, 7, 6, 5, 4, 15, 14, 11, 10, 9, 8]);
                at.put(column.format.to_be_bytes());
            }
            true
        });
    }
}

#[inline(never)]
fn with_bytes_mut(columns: &Columns, out: &mut BytesMut) {
    let start = out.len();
    out.put_slice(b"T\0\0\0\0");
    out.put_u16(columns.len() as u16);
    for column in *columns {
        out.put_slice(column.name.as_bytes());
        out.put_u8(0);
        out.put_u32(column.table);
        out.put_i16(column.column);
        out.put_u32(column.type_oid);
        out.put_i16(column.type_len);
        out.put_i32(column.type_mod);
        out.put_i16(column.format);
    }
    let len = (out.len() - start - 1) as u32;
    out[start + 1..start + 5].copy_from_slice(&len.to_be_bytes());
}

#[inline(never)]
fn with_pgwire(description: &pgwire::messages::data::RowDescription, out: &mut BytesMut) {
    description.encode(out).unwrap();
}

fn to_binrw(columns: &Columns) -> BinrwDescription {
    let column = |&Column { name, table, column, type_oid, type_len, type_mod, format }| BinrwColumn {
        name: name.into(),
        table,
        column,
        type_oid,
        type_len,
        type_mod,
        format,
    };
    BinrwDescription { columns: columns.iter().map(column).collect() }
}

/// A `Vec` behind `NoSeek` is two to three times as fast as a `Cursor`, for binrw and for deku.
#[inline(never)]
fn with_binrw(description: &BinrwDescription, out: &mut Vec<u8>) {
    description.write(&mut NoSeek::new(out)).unwrap();
}

/// deku stores lengths and counts in the value, so here they are worked out ahead of the timing.
#[derive(DekuWrite)]
#[deku(magic = b"T")]
struct DekuDescription {
    #[deku(endian = "big")]
    len: i32,
    #[deku(endian = "big")]
    count: u16,
    columns: Vec<DekuColumn>,
}

#[derive(DekuWrite)]
#[deku(endian = "big")]
struct DekuColumn {
    // Left to itself, deku writes a `CString` a byte at a time.
    #[deku(writer = "deku::writer.write_bytes(self.name.as_bytes_with_nul())")]
    name: std::ffi::CString,
    table: u32,
    column: i16,
    type_oid: u32,
    type_len: i16,
    type_mod: i32,
    format: i16,
}

fn to_deku(columns: &Columns) -> DekuDescription {
    let column = |&Column { name, table, column, type_oid, type_len, type_mod, format }| DekuColumn {
        name: std::ffi::CString::new(name).unwrap(),
        table,
        column,
        type_oid,
        type_len,
        type_mod,
        format,
    };
    let (len, count) = (length(columns) as i32, columns.len() as u16);
    DekuDescription { len, count, columns: columns.iter().map(column).collect() }
}

#[inline(never)]
fn with_deku(description: &DekuDescription, out: &mut Vec<u8>) {
    description.to_writer(&mut deku::writer::Writer::new(NoSeek::new(out)), ()).unwrap();
}

#[inline(never)]
fn with_speedy(columns: &Columns, out: &mut Vec<u8>) {
    columns.write_to_stream(out).unwrap();
}

#[inline(never)]
fn with_wincode(columns: &Columns, out: &mut Scratch) {
    let capacity = out.space.len();
    let mut space = &mut *out.space;
    wincode::serialize_into(&mut space, *columns).unwrap();
    out.len = capacity - space.len();
}
