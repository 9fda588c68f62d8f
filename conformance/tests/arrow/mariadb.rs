//! Rows and column definitions, against MariaDB's.

use std::sync::Arc;

use arrow_array::{ArrayRef, Int32Array, RecordBatch, StringArray};
use arrow_schema::{DataType, Field};
use protoenc::WireDecode;
use protoenc_arrow::mysql::RowEncoder;
use protoenc_mysql::{Capabilities, ColumnDefinition41, ColumnFlags, ColumnType, Sequence};

use crate::cells::{Cell, float, value_type};
use crate::mariadb_sql::{DOMAIN, Session, literal, packets, sql_type, text_values};
use crate::mysql_programs::Database;
use crate::tables::{Table, join, tables};

pub fn encoder(table: &Table, is_binary: bool) -> RowEncoder {
    let schema = table.batch.schema_ref();
    let encoder = if is_binary { RowEncoder::binary(schema) } else { RowEncoder::text(schema) }.unwrap();
    if table.has_nanos { encoder.round_nanoseconds() } else { encoder }
}

fn select(table: &Table, from: &str) -> String {
    let is_null = |field: &Field| *value_type(field.data_type()) == DataType::Null;
    let columns = table.fields().map(|field| format!("{} {}", if is_null(field) { "null" } else { "" }, field.name()));
    format!("select {} from {from} order by n", join(columns))
}

#[test]
fn batches_are_sent_as_mariadb_sends_their_values() {
    let Some(database) = Database::shared() else { return };
    let session = &mut Session::connect(database.port, "batches");
    let mut has_been_wide = false;
    for table in tables(DOMAIN, 16, |field| sql_type(field).is_some()) {
        let nullity = |field: &Field| if field.is_nullable() { " null" } else { " not null" };
        let columns = table.columns(|field| sql_type(field).unwrap() + nullity(field));
        session.run(&format!("create temporary table declared (n int, {columns})"));
        // A TIMESTAMP is sent as a DATETIME is, but holds only the years from 1970 to 2038.
        session.run(&format!("create temporary table t (n int, {})", columns.replace("timestamp", "datetime")));
        session.run(&format!("insert into t values {}", table.values(literal)));
        for is_binary in [false, true] {
            check_definitions(session, &table, is_binary);
            check_rows(session, &table, "t", is_binary);
        }
        if let Some((wide, from)) = (!has_been_wide).then(|| table.widened()).flatten() {
            check_rows(session, &wide, &from, true);
            has_been_wide = true;
        }
        session.run("drop table declared, t");
    }
    assert!(has_been_wide);
}

fn check_definitions(session: &mut Session, table: &Table, is_binary: bool) {
    let essence = |column: &ColumnDefinition41<'_>| {
        // Arrow's strings have no length to declare, and the server calls a TIMESTAMP unsigned.
        let length = (column.column_type != ColumnType::VAR_STRING).then_some(column.column_length);
        let is_unsigned = column.flags.contains(ColumnFlags::UNSIGNED) && column.column_type != ColumnType::TIMESTAMP;
        let flags = (is_unsigned, column.flags.contains(ColumnFlags::NOT_NULL));
        (column.name.to_vec(), column.column_type, length, column.decimals, column.collation == 63, flags)
    };
    let definitions = session.select(&select(table, "declared"), is_binary).definitions;
    let theirs = definitions
        .iter()
        .map(|packet| ColumnDefinition41::decode_exact_with(Capabilities::empty(), &packet[4..]).unwrap());
    let ours: Vec<_> = encoder(table, is_binary).columns().iter().map(essence).collect();
    assert_eq!(ours, theirs.map(|column| essence(&column)).collect::<Vec<_>>(), "{}", table.label);
}

fn check_rows(session: &mut Session, table: &Table, from: &str, is_binary: bool) {
    let (encoder, mut theirs) = (encoder(table, is_binary), session.select(&select(table, from), is_binary).rows);
    let first = theirs[0][3];
    for (index, rows) in table.slices.iter().enumerate() {
        let (mut sequence, mut out) = (Sequence(first.wrapping_add(rows.start as u8)), b"kept".to_vec());
        let len = encoder.encode(&table.batch.slice(rows.start, rows.len()), &mut sequence, &mut out).unwrap();
        assert_eq!((&out[..4], out.len(), sequence.0), (&b"kept"[..], 4 + len, first.wrapping_add(rows.end as u8)));
        if index == 0 && !is_binary {
            for (row, (ours, theirs)) in packets(&out[4..]).into_iter().zip(&mut theirs).enumerate() {
                allow_longer_floats(table, row, ours, theirs);
            }
        }
        table.assert_rows(if is_binary { "binary" } else { "text" }, rows, &out[4..], &theirs);
    }
}

/// The server rounds a FLOAT to six digits. Where that is not the value, ours is put in its place if it reads back.
fn allow_longer_floats(table: &Table, row: usize, ours: &[u8], theirs: &mut Vec<u8>) {
    let read = |text: &[u8]| std::str::from_utf8(text).ok()?.parse::<f32>().ok();
    let (mut payload, mut at) = (Vec::new(), 4);
    for (column, (field, (our, their))) in
        table.fields().zip(text_values(ours).into_iter().zip(text_values(theirs))).enumerate()
    {
        let len = their.map_or(1, |text| text.len() + if text.len() < 251 { 1 } else { 3 });
        match (value_type(field.data_type()), &table.cells[column][row], our, their) {
            (data_type @ (DataType::Float16 | DataType::Float32), &Cell::Number(bits), Some(our), Some(their)) => {
                let value = float(data_type, bits) as f32;
                let is_rounded = read(their) != Some(value) || value.is_subnormal();
                let text = if is_rounded && read(our) == Some(value) { our } else { their };
                payload.extend([&[text.len() as u8], text].concat());
            }
            _ => payload.extend(&theirs[at..at + len]),
        }
        at += len;
    }
    *theirs = [&payload.len().to_le_bytes()[..3], &theirs[3..4], &payload].concat();
}

#[test]
fn rows_of_16_mib_are_split_as_mariadb_splits_them() {
    let Some(database) = Database::shared() else { return };
    let session = &mut Session::connect(database.port, "long_rows");
    // With what else is in their rows, these fill a packet exactly, and then go beyond it.
    for (is_binary, len) in [(false, 0xff_ffff - 6), (true, 0xff_ffff - 10), (false, 0x100_0000)] {
        let lens = [3, len, 251];
        let batch = RecordBatch::try_from_iter([
            ("text", Arc::new(StringArray::from_iter_values(lens.map(|len| "a".repeat(len)))) as ArrayRef),
            ("n", Arc::new(Int32Array::from(vec![1, 2, 3]))),
        ])
        .unwrap();
        session.run("create temporary table t (n int primary key, len int)");
        session.run(&format!("insert into t values (1, 3), (2, {len}), (3, 251)"));
        let theirs = session.select("select repeat('a', len), n from t", is_binary).rows;
        session.run("drop table t");
        assert_eq!(theirs.len(), 4);

        let encoder = if is_binary { RowEncoder::binary } else { RowEncoder::text }(batch.schema_ref()).unwrap();
        let (mut sequence, mut out) = (Sequence(theirs[0][3]), Vec::new());
        encoder.encode(&batch, &mut sequence, &mut out).unwrap();
        assert!(out == theirs.concat() && sequence.0 == theirs[3][3] + 1, "{len} bytes");
    }
}
