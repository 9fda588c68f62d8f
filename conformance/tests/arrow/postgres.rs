//! Rows, descriptions and binary COPY, against PostgreSQL's.

use std::ops::Range;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, TimeUnit};
use fastrand::Rng;
use protoenc::{WireDecode, WireEncode};
use protoenc_arrow::postgres::{CopyEncoder, RowEncoder};
use protoenc_postgres::*;

use crate::cells::Cell;
use crate::postgres_programs::Postgres;
use crate::postgres_sql::{DOMAIN, answers, literal, run, session, sql_type, tagged};
use crate::postgres_wire::{Client, bind, execute, parse};
use crate::tables::{Table, field, tables};

#[test]
fn batches_are_sent_as_postgres_sends_their_values() {
    let Some(postgres) = Postgres::start() else { return };
    let client = &mut session(postgres.port);
    let mut has_been_wide = false;
    for table in tables(DOMAIN, 12, |_| true) {
        let columns = table.columns(sql_type);
        run(
            client,
            &format!("create temp table t (n int4, {columns}); create temp table loaded (n serial, {columns})"),
        );
        run(client, &format!("insert into t values {}", table.values(literal)));
        let mixed: Vec<_> = (0..table.cells.len()).map(|index| Format((index % 2) as i16)).collect();
        for formats in [&[][..], &[Format::BINARY], &mixed] {
            check_rows(client, &table, "t", formats);
        }
        if let Some((wide, from)) = (!has_been_wide).then(|| table.widened()).flatten() {
            check_rows(client, &wide, &from, &[]);
            has_been_wide = true;
        }
        check_copy(client, &table);
        run(client, "drop table t, loaded");
    }
    assert!(has_been_wide);
    values_that_the_server_refuses_are_errors(client);
}

fn select(table: &Table, from: &str) -> String {
    format!("select {} from {from} order by n", table.columns(|_| String::new()))
}

fn slices(table: &Table) -> impl Iterator<Item = (&Range<usize>, RecordBatch)> {
    table.slices.iter().map(|rows| (rows, table.batch.slice(rows.start, rows.len())))
}

/// What `encode` appends to an output that has other bytes in it, and in its spare room.
fn appended(encode: impl FnOnce(&mut Vec<u8>) -> Result<usize, protoenc_arrow::Error>) -> Vec<u8> {
    let mut out = vec![0xaa; 5000];
    out.truncate(3);
    let len = encode(&mut out).unwrap();
    assert_eq!((&out[..3], out.len()), (&[0xaa; 3][..], 3 + len));
    out.split_off(3)
}

fn check_rows(client: &mut Client, table: &Table, from: &str, formats: &[Format]) {
    client.send(parse("", &select(table, from), &[])).send(bind("", "", &[], formats));
    client.send(Describe { target: Target::Portal, name: "".into() }).send(execute("", 0)).send(SyncMessage);
    let messages = answers(client).unwrap();
    let encoder = RowEncoder::new(table.batch.schema_ref(), formats).unwrap();
    let encoder = if table.has_nanos { encoder.round_nanoseconds() } else { encoder };

    let description = tagged(b'T', &messages).remove(0);
    let fields = RowDescription::<Fields>::decode_exact(&description).unwrap().fields.iter();
    let fields: Vec<_> = fields.map(|field| FieldDescription { table_oid: 0, column_number: 0, ..field }).collect();
    assert_eq!(*encoder.description().fields, fields, "{}", table.label);

    let theirs = tagged(b'D', &messages);
    let values: Vec<_> = theirs.iter().map(|row| row[7..].to_vec()).collect();
    for (rows, batch) in slices(table) {
        table.assert_rows(&format!("{formats:?}"), rows, &appended(|out| encoder.encode(&batch, out)), &theirs);
        let mut each = Vec::new();
        encoder.encode_each(&batch, |values| each.push(values.to_vec())).unwrap();
        assert!(each == values[rows.clone()], "encode_each, {formats:?}, {}", table.label);
    }
}

fn check_copy(client: &mut Client, table: &Table) {
    let mut copy_out =
        |from| tagged(b'd', &run(client, &format!("copy ({}) to stdout (format binary)", select(table, from))));
    let messages = copy_out("t");
    let mut tuples: Vec<_> = messages[..messages.len() - 1].iter().map(|message| message[5..].to_vec()).collect();
    // The server's first message has the header too.
    tuples[0].drain(..19);
    let frames: Vec<_> = tuples.iter().map(|data| CopyData { data }.encode_to_vec().unwrap()).collect();

    let encoder = CopyEncoder::binary(table.batch.schema_ref()).unwrap();
    let encoder = if table.has_nanos { encoder.round_nanoseconds() } else { encoder };
    for (rows, batch) in slices(table) {
        table.assert_rows("COPY", rows, &appended(|out| encoder.encode(&batch, out)), &tuples);
        table.assert_rows("framed COPY", rows, &appended(|out| encoder.encode_frames(&batch, out)), &frames);
    }

    client.send(Query::new(&format!("copy loaded ({}) from stdin (format binary)", table.columns(|_| String::new()))));
    client
        .send(CopyData::of(CopyHeader::default()))
        .send_bytes(&appended(|out| encoder.encode_frames(&table.batch, out)));
    answers(client.send(CopyData::of(CopyTrailer)).send(CopyDone)).unwrap();
    let [loaded, inserted] = ["loaded", "t"].map(|from| tagged(b'D', &run(client, &select(table, from))));
    table.assert_rows("loaded by COPY", &table.slices[0], &loaded.concat(), &inserted);
}

/// Each pair is a value that the server takes, and a neighbour that it does not.
fn values_that_the_server_refuses_are_errors(client: &mut Client) {
    let ((first, last), end) = (DOMAIN.dates, (DOMAIN.last_timestamp_day + 1) * 86_400);
    let numbers = |good, step: i128| (Cell::of(good), Cell::of(good + step));
    let ints = |len| Cell::List(vec![Cell::of(1); len]);
    let list = |item| DataType::new_list(item, true);
    let square = Cell::List(vec![ints(2), ints(2)]);
    for (data_type, (good, bad)) in [
        (DataType::Date32, numbers(first, -1)),
        (DataType::Date64, numbers(last * 86_400_000, 86_400_000)),
        (DataType::Time64(TimeUnit::Microsecond), numbers(86_400_000_000, 1)),
        (DataType::Time32(TimeUnit::Second), numbers(0, -1)),
        (DataType::Timestamp(TimeUnit::Second, None), numbers(end - 1, 1)),
        (DataType::Timestamp(TimeUnit::Microsecond, Some("UTC".into())), numbers(first * 86_400_000_000, -1)),
        (DataType::Duration(TimeUnit::Millisecond), numbers(DOMAIN.longest_micros / 1000, 1)),
        (DataType::Utf8, (Cell::Bytes(b"a\x01".into()), Cell::Bytes(b"a\0".into()))),
        (DataType::Utf8View, (Cell::Bytes(vec![1; 300]), Cell::Bytes([vec![1; 299], vec![0]].concat()))),
        (list(list(DataType::Int8)), (square.clone(), Cell::List(vec![ints(2), ints(1)]))),
        (list(list(DataType::Int8)), (square, Cell::List(vec![ints(2), Cell::Null]))),
    ] {
        let field = field(data_type);
        let [takes_good, takes_bad] =
            [&good, &bad].map(|cell| answers(client.send(Query::new(&format!("select {}", literal(&field, cell))))));
        assert!(takes_good.is_ok() && takes_bad.is_err(), "{field}: {takes_good:?}, {takes_bad:?}");

        let mut cells = vec![good; 200];
        cells[130] = bad;
        let Table { batch, .. } = Table::new(vec![field.clone()], vec![cells], &mut Rng::with_seed(0));
        for format in [Format::TEXT, Format::BINARY] {
            let (encoder, mut out) = (RowEncoder::new(batch.schema_ref(), &[format]).unwrap(), b"kept".to_vec());
            let error = encoder.encode(&batch, &mut out).unwrap_err();
            assert_eq!((error.column(), error.row(), &out[..]), (Some("c0"), Some(130), &b"kept"[..]), "{field}");
        }
    }
}
