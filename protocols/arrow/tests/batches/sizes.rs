//! Long batches, long rows and wide tables.

use arrow_array::*;
use protoenc::WireEncode;
use protoenc_arrow::mysql::{RowEncoder, Sequence};
use protoenc_mysql::{BinaryRow, MAX_PACKET_LEN, TextRow};
use protoenc_postgres::DataRow;

use crate::lists::lists;
use crate::support::*;

#[test]
fn memory_beyond_the_output_does_not_grow_with_the_batch() {
    fn peak<const ROWS: usize>(way: Way, long: usize, room: usize) -> u64 {
        let text = array(StringArray::from_iter_values(
            (0..ROWS).map(|row| "x".repeat(if row == 3 { long } else { row % 300 })),
        ));
        let numbers = array(Int64Array::from_iter_values(0..ROWS as i64));
        let keys = Int32Array::from_iter_values(0..ROWS as i32);
        let batch = batch([
            numbers.clone(),
            array(DictionaryArray::new(keys, text.clone())),
            text,
            lists([Some(1); ROWS], numbers),
        ]);
        let (schema, mut out) = (batch.schema(), Vec::with_capacity(room));
        let used = allocation_counter::measure(|| assert!(way.append(&schema, &batch, &mut out).is_ok()));
        // A new output is reserved at its exact size, while no tile is held.
        used.bytes_max.saturating_sub(if room == 0 { out.len() as u64 } else { 0 })
    }
    for &way in ALL {
        for room in [0, 1 << 23] {
            assert_eq!(peak::<256>(way, 300, room), peak::<5000>(way, 1 << 20, room), "{way:?}");
        }
    }
}

#[test]
fn sizing_a_long_element_takes_no_more_memory_than_the_output() {
    let batch = batch([lists([Some(1)], array(StringArray::from(vec!["\"x".repeat(150_000)])))]);
    let mut out = Vec::new();
    let used =
        allocation_counter::measure(|| assert!(Way::PostgresText.append(&batch.schema(), &batch, &mut out).is_ok()));
    assert_eq!(first_values(&out), some([&format!("{{\"{}\"}}", "\\\"x".repeat(150_000))]));
    assert!(used.bytes_max < out.len() as u64 + 10_000, "{used:?}");
}

#[test]
fn an_encoder_makes_room_for_as_much_as_its_last_batch_took() {
    let rows = |count, len| batch([array(BinaryArray::from_iter_values(vec![vec![0; len]; count]))]);
    let encoder = RowEncoder::text(&rows(0, 0).schema()).unwrap();
    let capacity =
        |batch, mut out: Vec<u8>| encoder.encode(&batch, &mut Sequence(0), &mut out).map(|_| out.capacity()).unwrap();
    // A row takes five bytes more than its value.
    assert_eq!(capacity(rows(100, 75), Vec::new()), 8000);
    assert_eq!(capacity(rows(100, 75), Vec::with_capacity(8000)), 8000);
    assert_eq!(capacity(rows(0, 0), Vec::new()), 0);
    assert_eq!(capacity(rows(10, 75), Vec::new()), 900);
    assert_eq!(capacity(rows(100, 0), Vec::new()), 900);
}

#[test]
fn a_mysql_row_of_16_mib_is_split() {
    // With its prefix and the number, the first length fills a text row's packet exactly, and the second a binary one's.
    for len in [MAX_PACKET_LEN - 6, MAX_PACKET_LEN - 7, MAX_PACKET_LEN + 100] {
        let long = vec![7; len];
        let values = [&b"a"[..], &long, b"b"];
        let batch = batch([array(Int8Array::from(vec![1; 3])), array(BinaryArray::from(values.to_vec()))]);
        for (is_binary, encoder) in
            [(false, RowEncoder::text(&batch.schema())), (true, RowEncoder::binary(&batch.schema()))]
        {
            let (encoder, mut sequence, mut out) = (encoder.unwrap(), Sequence(254), Vec::new());
            encoder.encode(&batch, &mut sequence, &mut out).unwrap();

            let types: Vec<_> = encoder.columns().iter().map(|column| column.value_type()).collect();
            let (mut counted, mut expected) = (Sequence(254), Vec::new());
            for row in values.map(|bytes| [protoenc_mysql::Value::Int(1), protoenc_mysql::Value::Bytes(bytes)]) {
                match is_binary {
                    true => counted.encode(&BinaryRow::new(&types, row), &mut expected).unwrap(),
                    false => counted.encode(&TextRow::new(row), &mut expected).unwrap(),
                };
            }
            assert!(out == expected && sequence == counted, "{len} bytes");
            assert_eq!(sequence.0, if len == MAX_PACKET_LEN - 7 && !is_binary { 1 } else { 2 });
        }
    }
}

#[test]
fn a_table_too_wide_for_a_whole_tile() {
    let longest = "w".repeat(250);
    let values = [Some(&*longest), None, Some("v"), Some(&*longest), Some("")];
    for columns in [1600, 9000] {
        let batch = batch(vec![array(StringArray::from(values.to_vec())); columns]);
        let expected = values.map(|value| DataRow::new(vec![value; columns]).encode_to_vec().unwrap()).concat();
        assert!(Way::PostgresText.encode(&batch) == expected);
    }
}
