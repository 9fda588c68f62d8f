//! The payload of MySQL's ColumnDefinition41.

use std::hint::black_box;

use mysql_common::constants;
use mysql_common::io::ParseBuf;
use mysql_common::packets::Column;
use mysql_common::proto::MySerialize;
use protoenc::{WireDecode, WireEncode};
use protoenc_benches::{Contest, Decoders, Encoders, Entry};
use protoenc_mysql::{Capabilities, ColumnDefinition41, ColumnFlags, ColumnType};

use super::data::{self, ROWS, sum};
use super::unchecked::append;

const TITLE: &str = "MySQL ColumnDefinition41";

/// Known only at run time, as on a connection.
fn capabilities() -> Capabilities {
    black_box(Capabilities::PROTOCOL_41)
}

/// The columns of a hundred tables, one table after another.
fn columns() -> Vec<ColumnDefinition41<'static>> {
    let rng = &mut data::rng();
    let mut table = &b""[..];
    let column = |index| {
        if index % 10 == 0 {
            table = data::text(rng, 4..=20).as_bytes();
        }
        let name = data::text(rng, 2..=20);
        let column_type = [ColumnType::LONG, ColumnType::VAR_STRING, ColumnType::DATETIME][rng.usize(..3)];
        ColumnDefinition41 {
            schema: b"shop",
            table,
            org_table: table,
            org_name: name.as_bytes(),
            column_length: rng.u32(1..1024),
            flags: if rng.bool() { ColumnFlags::NOT_NULL } else { ColumnFlags::empty() },
            ..ColumnDefinition41::new(name, column_type)
        }
    };
    (0..ROWS).map(column).collect()
}

fn to_mysql_common(column: &ColumnDefinition41) -> Column {
    // mysql_common writes the length before the collation, the reverse of the protocol and of its own decoder.
    // Dealing the six bytes out differently gets the right bytes from it for the same work.
    let six_bytes = u64::from(column.collation) | u64::from(column.column_length) << 16;
    Column::new(column.column_type.0.try_into().unwrap())
        .with_schema(column.schema)
        .with_table(column.table)
        .with_org_table(column.org_table)
        .with_name(column.name)
        .with_org_name(column.org_name)
        .with_column_length(six_bytes as u32)
        .with_character_set((six_bytes >> 32) as u16)
        .with_flags(constants::ColumnFlags::from_bits_retain(column.flags.bits()))
        .with_decimals(column.decimals)
}

pub fn encode() -> Contest {
    Encoders::new(TITLE)
        .with(Entry::PROTOENC, columns(), encode_with_protoenc)
        .with(Entry::UNCHECKED, columns(), encode_unchecked)
        .with(Entry::peer("mysql_common").floor(1.3), columns().iter().map(to_mysql_common), encode_with_mysql_common)
        .finish()
}

#[inline(never)]
fn encode_with_protoenc(column: &ColumnDefinition41, out: &mut Vec<u8>) {
    column.encode_with(capabilities(), out).unwrap();
}

#[inline(never)]
fn encode_unchecked(column: &ColumnDefinition41, out: &mut Vec<u8>) {
    assert!(!capabilities().contains(Capabilities::MARIADB_EXTENDED_METADATA));
    let &ColumnDefinition41 { catalog, schema, table, org_table, name, org_name, .. } = column;
    let text_len = catalog.len() + schema.len() + table.len() + org_table.len() + name.len() + org_name.len();
    // SAFETY: six strings with prefixes of at most 9 bytes are followed by 13 bytes.
    unsafe {
        append(out, text_len + 6 * 9 + 13, |at| {
            at.lenenc_bytes(catalog);
            at.lenenc_bytes(schema);
            at.lenenc_bytes(table);
            at.lenenc_bytes(org_table);
            at.lenenc_bytes(name);
            at.lenenc_bytes(org_name);
            at.put([0x0c]);
            at.put(column.collation.to_le_bytes());
            at.put(column.column_length.to_le_bytes());
            at.put([column.column_type.0]);
            at.put(column.flags.bits().to_le_bytes());
            at.put([column.decimals, 0, 0]);
            true
        });
    }
}

#[inline(never)]
fn encode_with_mysql_common(column: &Column, out: &mut Vec<u8>) {
    column.serialize(out);
}

pub fn decode() -> Contest {
    Decoders::new(TITLE, columns().iter().map(to_mysql_common), encode_with_mysql_common)
        .with(Entry::PROTOENC, decode_with_protoenc)
        .with(Entry::peer("mysql_common"), decode_with_mysql_common)
        .with(Entry::protoenc("protoenc, known values only"), decode_with_protoenc_known)
        .finish()
}

#[inline(never)]
fn decode_with_protoenc(payload: &[u8]) -> u64 {
    add_up(ColumnDefinition41::decode_exact_with(capabilities(), payload).unwrap())
}

/// Refuses the catalogs, types and flags that mysql_common refuses, which `protoenc-mysql` passes on.
#[inline(never)]
fn decode_with_protoenc_known(payload: &[u8]) -> u64 {
    let c = ColumnDefinition41::decode_exact_with(capabilities(), payload).unwrap();
    assert!(c.catalog == b"def");
    assert!(constants::ColumnType::try_from(c.column_type.0).is_ok());
    assert!(constants::ColumnFlags::try_from(c.flags.bits()).is_ok());
    add_up(c)
}

#[inline(always)]
fn add_up(c: ColumnDefinition41) -> u64 {
    let text = sum!(c.schema.len(), c.table.len(), c.org_table.len(), c.name.len(), c.org_name.len());
    sum!(text, c.collation, c.column_length, c.column_type.0, c.flags.bits(), c.decimals)
}

#[inline(never)]
fn decode_with_mysql_common(payload: &[u8]) -> u64 {
    let c: Column = ParseBuf(payload).parse(()).unwrap();
    let tables = sum!(c.schema_ref().len(), c.table_ref().len(), c.org_table_ref().len());
    let text = sum!(tables, c.name_ref().len(), c.org_name_ref().len());
    sum!(text, c.character_set(), c.column_length(), c.column_type(), c.flags().bits(), c.decimals())
}
