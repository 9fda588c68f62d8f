use std::io::Cursor;

use binrw::BinRead;
use bytes::BytesMut;
use fallible_iterator::FallibleIterator;
use pgwire::messages::{DecodeContext, Message as _};
use postgres_protocol::message::backend::Message;
use protoenc::{Lazy, List, WireDecode};
use protoenc_benches::{Contest, Decoders, Entry};
use protoenc_postgres::{FieldDescription, Fields, LazyRowDescription, RowDescription};

use super::{BinrwDescription, Column, Columns, to_pgwire};
use crate::workloads::data::sum;

pub fn short_names() -> Contest {
    contest("RowDescription, 101 short names", &super::short_names().repeat(10), [1.8, 10.0, 7.0])
}

pub fn varied_names() -> Contest {
    contest("RowDescription, 1,000 different tables", &super::varied_names(), [1.8, 1.0, 1.0])
}

fn contest(title: &str, tables: &[Columns], [postgres_protocol, pgwire, binrw]: [f64; 3]) -> Contest {
    Decoders::new(title, tables.iter().map(to_pgwire), |description, out| description.encode(out).unwrap())
        .with(Entry::protoenc("protoenc, `Lazy`, `&str` names"), with_protoenc_str_lazy)
        .with_consuming(Entry::peer("postgres-protocol").floor(postgres_protocol), with_postgres_protocol)
        .with_consuming(Entry::peer("pgwire").floor(pgwire), with_pgwire)
        .with(Entry::peer("binrw").floor(binrw), with_binrw)
        .with(Entry::protoenc("protoenc, `LazyRowDescription`"), with_protoenc)
        .with(Entry::protoenc("protoenc, `List`"), with_protoenc_list)
        .with(Entry::protoenc("protoenc, `List`, `&str` names"), with_protoenc_str_list)
        .with(Entry::protoenc("protoenc, `Vec`, `&str` names"), with_protoenc_str_vec)
        .finish()
}

#[inline(always)]
fn add_field(sum: u64, f: FieldDescription) -> u64 {
    let type_sum = sum!(f.type_oid, f.type_size, f.type_modifier);
    sum!(sum, f.name.as_bytes().len(), f.table_oid, f.column_number, type_sum, f.format.0)
}

#[inline(never)]
fn with_protoenc(frame: &[u8]) -> u64 {
    LazyRowDescription::decode_exact(frame).unwrap().iter().map(Result::unwrap).fold(0, add_field)
}

#[inline(never)]
fn with_protoenc_list(frame: &[u8]) -> u64 {
    RowDescription::<Fields>::decode_exact(frame).unwrap().fields.iter().fold(0, add_field)
}

#[derive(WireDecode)]
#[wire(big, magic = b"T", len = i32, includes_self)]
struct Plain<L>(#[wire(count = u16)] L);

#[inline(always)]
fn add(sum: u64, c: Column) -> u64 {
    sum!(sum, c.name.len(), c.table, c.column, c.type_oid, c.type_len, c.type_mod, c.format)
}

#[inline(never)]
fn with_protoenc_str_lazy(frame: &[u8]) -> u64 {
    Plain::<Lazy<Column>>::decode_exact(frame).unwrap().0.iter().map(Result::unwrap).fold(0, add)
}

#[inline(never)]
fn with_protoenc_str_list(frame: &[u8]) -> u64 {
    Plain::<List<Column>>::decode_exact(frame).unwrap().0.iter().fold(0, add)
}

#[inline(never)]
fn with_protoenc_str_vec(frame: &[u8]) -> u64 {
    Plain::<Vec<Column>>::decode_exact(frame).unwrap().0.into_iter().fold(0, add)
}

#[inline(never)]
fn with_postgres_protocol(buffer: &mut BytesMut) -> u64 {
    let Some(Message::RowDescription(body)) = Message::parse(buffer).unwrap() else { panic!("no RowDescription") };
    let sum = body.fields().fold(0, |sum, f| {
        let type_sum = sum!(f.type_oid(), f.type_size(), f.type_modifier());
        Ok(sum!(sum, f.name().len(), f.table_oid(), f.column_id(), type_sum, f.format()))
    });
    sum.unwrap()
}

#[inline(never)]
fn with_pgwire(buffer: &mut BytesMut) -> u64 {
    let description = pgwire::messages::data::RowDescription::decode(buffer, &DecodeContext::default());
    description.unwrap().unwrap().fields.iter().fold(0, |sum, f| {
        sum!(sum, f.name.len(), f.table_id, f.column_id, f.type_id, f.type_size, f.type_modifier, f.format_code)
    })
}

#[inline(never)]
fn with_binrw(frame: &[u8]) -> u64 {
    let columns = BinrwDescription::read(&mut Cursor::new(frame)).unwrap().columns;
    columns
        .iter()
        .fold(0, |sum, c| sum!(sum, c.name.len(), c.table, c.column, c.type_oid, c.type_len, c.type_mod, c.format))
}
