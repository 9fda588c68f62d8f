//! Each error names its column and row. `Way::encode_as` checks that the output stays as it was.

use std::mem::MaybeUninit;

use arrow_array::*;
use arrow_schema::{DataType, Field, Fields, Schema};
use protoenc_arrow::postgres::{CopyEncoder, Format, RowEncoder};
use protoenc_arrow::{ErrorKind, mysql};

use crate::lists::lists;
use crate::support::*;

/// `column` has its bad value in row 200, and the column before it has late cells that are good.
#[track_caller]
fn refused(ways: &[Way], column: ArrayRef, reason: &str) {
    let batch = batch([array(StringArray::from_iter_values(vec!["long ".repeat(60); column.len()])), column]);
    for way in ALL {
        match way.encode_as(&batch.schema(), &batch) {
            Ok(_) => assert!(!ways.contains(way), "{way:?} takes {}", batch.column(1).data_type()),
            Err(error) => {
                assert!(ways.contains(way), "{way:?}: {error}");
                assert_eq!((error.kind(), error.column(), error.row()), (ErrorKind::Value, Some("c1"), Some(200)));
                assert_eq!(error.to_string(), format!("column `c1`, row 200: {reason}"), "{way:?}");
            }
        }
    }
}

fn with_bad<T: Default + Clone>(bad: T) -> Vec<T> {
    (0..210).map(|row| if row < 200 { T::default() } else { bad.clone() }).collect()
}

#[test]
fn values_that_neither_protocol_holds() {
    let nanos = "the protocol holds only whole microseconds, and the encoder does not round nanoseconds";
    refused(ALL, array(TimestampNanosecondArray::from(with_bad(1001))), nanos);
    refused(ALL, array(DurationNanosecondArray::from(with_bad(-1))), nanos);
    refused(ALL, array(Date64Array::from(with_bad(1))), "the date has a time of day");
    refused(ALL, array(DurationSecondArray::from(with_bad(i64::MAX))), "the time is more than 64 bits of microseconds");
    for bad in [-1, 86_401] {
        refused(ALL, array(Time32SecondArray::from(with_bad(bad))), "the time is not between 00:00:00 and 24:00:00");
    }
}

#[test]
fn values_that_mysql_cannot_hold() {
    refused(MYSQL, array(Float64Array::from(with_bad(f64::NAN))), "MySQL has no NaN and no infinity");
    refused(MYSQL, array(Float32Array::from(with_bad(f32::INFINITY))), "MySQL has no NaN and no infinity");
    refused(MYSQL, array(Date32Array::from(with_bad(2_932_897))), "MySQL has only the years 0 to 9999");
    refused(
        MYSQL,
        array(TimestampSecondArray::from(with_bad(-719_529 * 86_400))),
        "MySQL has only the years 0 to 9999",
    );
    refused(MYSQL, array(DurationSecondArray::from(with_bad(839 * 3600))), "MySQL's TIME ends before 839 hours");
    refused(
        MYSQL,
        lists([Some(1); 210], array(Float64Array::from(with_bad(f64::NAN)))),
        "MySQL has no NaN and no infinity",
    );
}

#[test]
fn text_with_a_nul_in_any_layout_and_at_any_place() {
    let reason = "PostgreSQL's text cannot have a NUL";
    for len in [0, 11, 15, 31, 63, 64, 249, 250, 600] {
        let text = with_bad("x".repeat(len) + "\0");
        refused(POSTGRES, array(StringArray::from(text.clone())), reason);
        refused(POSTGRES, array(StringViewArray::from(text)), reason);
    }
    refused(POSTGRES, lists([Some(1); 210], array(StringArray::from(with_bad("\0")))), reason);
}

#[test]
fn nested_lists_that_are_no_array() {
    let reason = "the lists in a PostgreSQL array have to be of one length, and cannot be NULL";
    for (place, odd) in [(401, Some(0)), (400, Some(0)), (401, None), (400, None)] {
        let inner = lists::<420>(
            std::array::from_fn(|index| if index == place { odd } else { Some(1) }),
            array(Int8Array::from(vec![0; 420])),
        );
        refused(POSTGRES, lists([Some(2); 210], inner), reason);
    }
}

#[test]
fn values_that_take_far_more_room_than_their_arrays() {
    let empty = FixedSizeListArray::try_new_with_length(
        Field::new_list_field(DataType::Null, true).into(),
        0,
        array(NullArray::new(0)),
        None,
        1 << 30,
    );
    let nested = batch([lists([Some(1 << 30)], array(empty.unwrap()))]);
    let error = Way::Copy.encode_as(&nested.schema(), &nested).unwrap_err();
    assert_eq!(error.to_string(), "column `c0`, row 0: the array has more than 134,217,727 elements");

    for unscaled in [arrow_buffer::i256::ONE, arrow_buffer::i256::from_parts(0, 1)] {
        let decimals = Decimal256Array::from(with_bad(unscaled)).with_precision_and_scale(76, -90).unwrap();
        refused(MYSQL, array(decimals), "a DECIMAL has at most 81 digits");
    }
}

#[test]
fn a_value_or_a_row_of_2_gib() {
    // Nothing touches these zeros, so they take no memory.
    let bytes = array(BinaryArray::new(
        arrow_buffer::OffsetBuffer::from_lengths([0, 1 << 30]),
        vec![0_u8; 1 << 30].into(),
        None,
    ));
    let batch = batch([bytes.clone(), bytes]);
    for (way, column) in [(Way::PostgresText, Some("c0")), (Way::PostgresBinary, None), (Way::CopyFrames, None)] {
        let error = way.encode_as(&batch.schema(), &batch).unwrap_err();
        assert_eq!((error.kind(), error.column(), error.row()), (ErrorKind::Value, column, Some(1)), "{error}");
    }
}

#[test]
fn the_ends_of_every_integer_are_errors_or_values_but_never_a_panic() {
    for end in [i64::MIN, i64::MAX] {
        for column in [
            array(TimestampSecondArray::from(vec![end])),
            array(TimestampMillisecondArray::from(vec![end])),
            array(Date64Array::from(vec![end])),
            array(Date32Array::from(vec![(end >> 32) as i32])),
            array(Time64MicrosecondArray::from(vec![end])),
            array(DurationMillisecondArray::from(vec![end])),
        ] {
            let batch = batch([column]);
            assert!(ALL.iter().all(|way| way.encode_as(&batch.schema(), &batch).unwrap_err().row() == Some(0)));
        }
    }
    assert_eq!(
        postgres_text(array(TimestampMicrosecondArray::from(vec![i64::MAX]))),
        some(["294247-01-10 04:00:54.775807"])
    );
    assert_eq!(
        postgres_text(array(DurationMicrosecondArray::from(vec![i64::MIN]))),
        some(["-2562047788:00:54.775808"])
    );
}

#[test]
fn batches_that_do_not_match_the_schema() {
    let batch = batch([array(Int32Array::from(vec![1, 2])), array(Int64Array::from(vec![Some(1), None]))]);
    let (id, total) = (Field::new("id", DataType::Int32, false), Field::new("total", DataType::Int64, true));
    for (fields, message) in [
        (vec![id.clone()], "column `c1`: the schema has 1 columns, and the batch has 2"),
        (vec![id.clone(), total.clone(), id.clone()], "column `id`: the schema has 3 columns, and the batch has 2"),
        (
            vec![id.clone(), total.clone().with_data_type(DataType::Float64)],
            "column `total`: the schema has Float64, and the batch has Int64",
        ),
        (
            vec![id.clone(), total.clone().with_nullable(false)],
            "column `total`, row 1: the value is NULL, and the schema allows none",
        ),
    ] {
        for way in ALL {
            let error = way.encode_as(&Schema::new(fields.clone()), &batch).unwrap_err();
            assert_eq!((error.kind(), &*error.to_string()), (ErrorKind::Mismatch, message));
        }
    }
    assert_eq!(Way::Copy.encode_as(&Schema::new(vec![id, total]), &batch), Ok(Way::Copy.encode(&batch)));
}

#[test]
fn schemas_and_formats_that_cannot_be_sent() {
    let schema = |name: &str, data_type, count| Schema::new(vec![Field::new(name, data_type, true); count]);
    let kind_and_column = |error: protoenc_arrow::Error| (error.kind(), error.column().map(String::from));
    let unsupported = (ErrorKind::Unsupported, Some("a".into()));

    let structs = schema("a", DataType::new_list(DataType::Struct(Fields::empty()), true), 1);
    assert_eq!(RowEncoder::new(&structs, &[]).unwrap_err().to_string(), "column `a`: the type Struct() has no mapping");
    assert_eq!(kind_and_column(mysql::RowEncoder::text(&structs).unwrap_err()), unsupported);
    let deep = (0..7).fold(DataType::Int8, |item, _| DataType::new_list(item, true));
    assert_eq!(kind_and_column(RowEncoder::new(&schema("a", deep, 1), &[]).unwrap_err()), unsupported);
    assert_eq!(kind_and_column(CopyEncoder::binary(&schema("a", DataType::Int8, 32_768)).unwrap_err()), unsupported);
    assert_eq!(RowEncoder::new(&schema("a\0", DataType::Int8, 1), &[]).unwrap_err().kind(), ErrorKind::Unsupported);
    assert_eq!(mysql::RowEncoder::binary(&Schema::empty()).unwrap_err().kind(), ErrorKind::Unsupported);

    let three = schema("a", DataType::Int8, 3);
    assert_eq!(kind_and_column(RowEncoder::new(&three, &[Format::TEXT; 2]).unwrap_err()), (ErrorKind::Formats, None));
    assert_eq!(
        kind_and_column(RowEncoder::new(&three, &[Format(2)]).unwrap_err()),
        (ErrorKind::Formats, Some("a".into()))
    );
}

#[test]
fn a_row_can_be_counted_from_the_start_of_a_result() {
    let batch = batch([array(Date64Array::from(vec![0, 1]))]);
    assert_eq!(Way::Copy.encode_as(&batch.schema(), &batch).unwrap_err().offset_rows(8192).row(), Some(8193));
}

#[test]
#[allow(unsafe_code, reason = "a sink has to be implemented")]
fn an_output_that_cannot_grow() {
    struct Full;

    // SAFETY: it never gives out any room.
    unsafe impl protoenc::Sink for Full {
        fn reserve(&mut self, _: usize) -> Option<&mut [MaybeUninit<u8>]> {
            None
        }

        unsafe fn commit(&mut self, _: usize) {}
    }

    let batch = batch([array(Int8Array::from(vec![1]))]);
    let error = RowEncoder::new(&batch.schema(), &[]).unwrap().encode(&batch, &mut Full).unwrap_err();
    assert_eq!((error.kind(), error.row()), (ErrorKind::OutOfMemory, None));
}
