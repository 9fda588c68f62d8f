//! A user's program, which `.ci/packages` builds outside the workspace. It knows `protoenc` under another name.

use std::error::Error;
use std::sync::Arc;

use arrow_array::{ArrayRef, Int8Array, RecordBatch};
use protoenc_arrow::postgres::RowEncoder;
use protoenc_mysql::{Sequence, TextRow};
use protoenc_postgres::DataRow;
use wire::{WireDecode, WireEncode};

#[derive(WireEncode, WireDecode, Debug, PartialEq)]
#[wire(crate = wire, big, magic = b"G", len = u16)]
struct Greeting<'a> {
    id: u32,
    #[wire(cstr)]
    name: &'a str,
}

fn main() -> Result<(), Box<dyn Error>> {
    let greeting = Greeting { id: 7, name: "hi" };
    let bytes = greeting.encode_to_vec()?;
    assert_eq!(bytes, b"G\0\x07\0\0\0\x07hi\0");
    assert_eq!(Greeting::decode_exact(&bytes)?, greeting);

    assert_eq!(DataRow::new(&[Some("7")][..]).encode_to_vec()?, b"D\0\0\0\x0b\0\x01\0\0\0\x017");

    let mut packet = Vec::new();
    Sequence(3).encode(&TextRow::new([7]), &mut packet)?;
    assert_eq!(packet, b"\x02\0\0\x03\x017");

    let column = Arc::new(Int8Array::from(vec![7])) as ArrayRef;
    let (batch, mut rows) = (RecordBatch::try_from_iter([("id", column)])?, Vec::new());
    RowEncoder::new(&batch.schema(), &[])?.encode(&batch, &mut rows)?;
    assert_eq!(rows, b"D\0\0\0\x0b\0\x01\0\0\0\x017");
    Ok(())
}
