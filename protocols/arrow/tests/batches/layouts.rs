//! The same values give the same bytes, however Arrow holds them.

use std::collections::HashMap;

use arrow_array::types::{Int8Type, UInt64Type};
use arrow_array::*;
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{DataType, Field, Schema};
use fastrand::Rng;
use protoenc::WireDecode;
use protoenc_arrow::postgres::{Format, RowEncoder};
use protoenc_postgres::{DataRow, Type, Values};

use crate::support::*;

/// Each tile of them has a longer limit than the one before.
fn strings() -> Vec<Option<String>> {
    let mut rng = Rng::with_seed(3);
    let mut text = |most| (rng.u8(..6) != 0).then(|| (0..rng.usize(..=most)).map(|_| rng.alphanumeric()).collect());
    [0, 12, 16, 17, 32, 33, 64, 65, 260, 2000, 5].into_iter().flat_map(|most| [(); 64].map(|()| text(most))).collect()
}

#[track_caller]
fn same(a: ArrayRef, b: ArrayRef) {
    let around =
        |column: ArrayRef| batch([column.clone(), array(Int32Array::from_iter_values(0..column.len() as i32)), column]);
    for way in ALL {
        assert!(way.encode(&around(a.clone())) == way.encode(&around(b.clone())), "{way:?} of {}", b.data_type());
    }
}

#[test]
fn the_layouts_of_strings_and_bytes() {
    let text = strings();
    let bytes = || text.iter().map(|text| text.as_deref().map(str::as_bytes));
    same(array(StringArray::from_iter(&text)), array(LargeStringArray::from_iter(&text)));
    same(array(StringArray::from_iter(&text)), array(StringViewArray::from_iter(&text)));
    same(array(BinaryArray::from_iter(bytes())), array(LargeBinaryArray::from_iter(bytes())));
    same(array(BinaryArray::from_iter(bytes())), array(BinaryViewArray::from_iter(bytes())));
    let triples = || bytes().map(|bytes| bytes?.get(..3));
    let fixed = FixedSizeBinaryArray::try_from_sparse_iter_with_size(triples(), 3).unwrap();
    same(array(BinaryArray::from_iter(triples().skip(5))), array(fixed.slice(5, text.len() - 5)));
}

#[test]
fn slices_and_empty_batches() {
    let text = strings();
    let flags = || text.iter().map(|text| text.as_ref().map(|text| text.len() % 2 == 0));
    for (start, len) in [(0, 0), (9, 0), (1, 1), (7, 64), (63, 130), (500, 204)] {
        same(
            array(StringArray::from_iter(&text[start..][..len])),
            array(StringArray::from_iter(&text).slice(start, len)),
        );
        same(
            array(StringArray::from_iter(&text[start..][..len])),
            array(StringViewArray::from_iter(&text).slice(start, len)),
        );
        same(
            array(BooleanArray::from_iter(flags().skip(start).take(len))),
            array(BooleanArray::from_iter(flags()).slice(start, len)),
        );
    }
    assert!(ALL.iter().all(|way| way.encode(&batch([new_empty_array(&DataType::Utf8)])).is_empty()));
}

#[test]
fn dictionaries_with_nulls_among_keys_and_values() {
    let (text, mut rng) = (strings(), Rng::with_seed(4));
    let keys: Vec<_> = (0..300).map(|_| (rng.u8(..5) != 0).then(|| rng.u64(..text.len() as u64))).collect();
    let looked_up = || keys.iter().map(|key| text[(*key)? as usize].as_deref());
    // What lies under a NULL key need not be in the dictionary.
    let raw = keys.iter().map(|key| key.unwrap_or(u64::MAX)).collect();
    let keys = UInt64Array::new(raw, Some(keys.iter().map(Option::is_some).collect()));
    let dictionary = |values| array(DictionaryArray::<UInt64Type>::new(keys.clone(), values));
    same(array(StringArray::from_iter(looked_up())), dictionary(array(StringArray::from_iter(&text))));

    let length = |text: Option<&str>| text.map(|text| text.len() as i64);
    let lengths = dictionary(array(Int64Array::from_iter(text.iter().map(|text| length(text.as_deref())))));
    same(array(Int64Array::from_iter(looked_up().map(length))), lengths.clone());
    same(lengths.slice(0, 100), array(DictionaryArray::<Int8Type>::new((0..100).collect(), lengths)));
}

#[test]
fn columns_of_nothing_but_nulls() {
    let dictionary = DataType::Dictionary(Box::new(DataType::Int8), Box::new(DataType::Utf8));
    for data_type in [DataType::Null, DataType::Float64, DataType::new_list(DataType::Utf8, true), dictionary] {
        let batch = batch([new_null_array(&data_type, 70)]);
        assert_eq!(Way::PostgresText.encode(&batch), b"D\0\0\0\x0a\0\x01\xff\xff\xff\xff".repeat(70));
        assert_eq!(Way::MysqlBinary.encode(&batch), Vec::from_iter((1..=70).flat_map(|id| [2, 0, 0, id, 0, 4])));
    }
}

#[test]
fn what_lies_under_a_null_is_neither_sent_nor_refused() {
    let nulls = Some(NullBuffer::from(vec![true, false]));
    let text = StringArray::new(OffsetBuffer::from_lengths([2, 3]), b"okn\0l".into(), nulls.clone());
    same(array(StringArray::from(vec![Some("ok"), None])), array(text));
    same(array(Date64Array::from(vec![Some(0), None])), array(Date64Array::new(vec![0, i64::MAX].into(), nulls)));
}

#[test]
fn each_column_has_its_own_format_and_rows_can_be_visited() {
    let batch = batch([
        array(Int16Array::from(vec![5, 6])),
        array(Int16Array::from(vec![5, 6])),
        array(BinaryArray::from(vec![Some(&b"\x01"[..]), None])),
    ]);
    let encoder = RowEncoder::new(&batch.schema(), &[Format::TEXT, Format::BINARY, Format::TEXT]).unwrap();
    assert!(encoder.description().fields.iter().map(|field| field.format.0).eq([0, 1, 0]));

    let (mut out, mut visited) = (Vec::new(), Vec::new());
    encoder.encode(&batch, &mut out).unwrap();
    let (first, _) = DataRow::<Values>::decode(&out).unwrap();
    assert!(first.values.iter().eq([&b"5"[..], b"\0\x05", b"\\x01"].map(Some)));
    encoder.encode_each(&batch, |values| visited.push(values.to_vec())).unwrap();
    assert_eq!(
        visited,
        [&b"\0\0\0\x015\0\0\0\x02\0\x05\0\0\0\x04\\x01"[..], b"\0\0\0\x016\0\0\0\x02\0\x06\xff\xff\xff\xff"]
    );
}

#[test]
fn rows_without_columns() {
    let options = RecordBatchOptions::new().with_row_count(Some(2));
    let batch = RecordBatch::try_new_with_options(Schema::empty().into(), vec![], &options).unwrap();
    assert_eq!(Way::PostgresText.encode(&batch), b"D\0\0\0\x06\0\0".repeat(2));
}

#[test]
fn extension_types() {
    let named = |field: Field, name: &str| {
        field.with_metadata(HashMap::from([("ARROW:extension:name".to_owned(), name.to_owned())]))
    };
    let schema = Schema::new(vec![
        named(Field::new("id", DataType::FixedSizeBinary(16), true), "arrow.uuid"),
        named(Field::new("doc", DataType::Utf8, true), "arrow.json"),
    ]);
    let encoder = RowEncoder::new(&schema, &[]).unwrap();
    assert!(encoder.description().fields.iter().map(|field| field.type_oid).eq([Type::UUID.oid, Type::JSON.oid]));

    let id = 0xa0eebc99_9c0b_4ef8_bb6d_6bb9bd380a11_u128.to_be_bytes();
    let batch = batch([
        array(FixedSizeBinaryArray::try_from_iter([id].into_iter()).unwrap()),
        array(StringArray::from(vec!["{}"])),
    ]);
    let text = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11";
    assert_eq!(first_values(&Way::PostgresText.encode_as(&schema, &batch).unwrap()), some([text]));
    assert_eq!(
        Way::Copy.encode_as(&schema, &batch).unwrap(),
        [&b"\0\x02\0\0\0\x10"[..], &id, b"\0\0\0\x02{}"].concat()
    );
    assert_eq!(Way::MysqlText.encode_as(&schema, &batch).unwrap()[5..], *format!("{text}\x02{{}}").as_bytes());
}
