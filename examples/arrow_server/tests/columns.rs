//! A column of every type that has a mapping, and what each protocol should make of it.

use std::sync::Arc;

use arrow_array::types::*;
use arrow_array::*;
use arrow_buffer::{IntervalDayTime, IntervalMonthDayNano, NullBuffer, OffsetBuffer, i256};
use arrow_schema::{DataType, Field};
use mysql::Value;
use mysql::consts::ColumnType::{self, *};

/// Its first row has a value, and its second is NULL.
pub struct Column {
    pub field: Field,
    pub array: ArrayRef,
    pub postgres_type: &'static str,
    pub postgres_text: &'static str,
    pub mysql_type: ColumnType,
    pub mysql_text: &'static str,
    /// What a binary row holds, where that is not the text.
    pub mysql_value: Option<Value>,
}

impl Column {
    fn binary(self, value: Value) -> Self {
        Self { mysql_value: Some(value), ..self }
    }

    fn extension(self, name: &str) -> Self {
        let metadata = [("ARROW:extension:name".into(), name.into()), ("ARROW:extension:metadata".into(), "".into())];
        Self { field: self.field.with_metadata(metadata.into()), ..self }
    }
}

fn column(
    name: &str,
    array: impl Array + 'static,
    (postgres_type, postgres_text): (&'static str, &'static str),
    (mysql_type, mysql_text): (ColumnType, &'static str),
) -> Column {
    let field = Field::new(name, array.data_type().clone(), true);
    Column { field, array: Arc::new(array), postgres_type, postgres_text, mysql_type, mysql_text, mysql_value: None }
}

fn one<T: ArrowPrimitiveType>(value: T::Native) -> PrimitiveArray<T> {
    [Some(value), None].into_iter().collect()
}

pub fn all() -> Vec<Column> {
    [numbers(), times(), strings(), lists()].into_iter().flatten().collect()
}

fn numbers() -> Vec<Column> {
    fn decimal<T: DecimalType>(
        name: &str,
        unscaled: T::Native,
        (precision, scale): (u8, i8),
        text: &'static str,
    ) -> Column {
        let array = one::<T>(unscaled).with_precision_and_scale(precision, scale).unwrap();
        column(name, array, ("numeric", text), (MYSQL_TYPE_NEWDECIMAL, text))
    }
    fn integer<T: ArrowPrimitiveType>(
        name: &str,
        value: T::Native,
        types: (&'static str, ColumnType),
        text: &'static str,
    ) -> Column {
        let binary = text.parse().map_or_else(|_| Value::UInt(text.parse().unwrap()), Value::Int);
        column(name, one::<T>(value), (types.0, text), (types.1, text)).binary(binary)
    }
    let half = <Float16Type as ArrowPrimitiveType>::Native::from_f32(-1.5);
    let wide = i256::from_string("123456789012345678901234567890123456789012345").unwrap();
    vec![
        column("nothing", NullArray::new(2), ("text", "NULL"), (MYSQL_TYPE_NULL, "NULL")).binary(Value::NULL),
        column("bool", BooleanArray::from(vec![Some(true), None]), ("bool", "t"), (MYSQL_TYPE_TINY, "1"))
            .binary(Value::Int(1)),
        integer::<Int8Type>("i8", i8::MIN, ("int2", MYSQL_TYPE_TINY), "-128"),
        integer::<Int16Type>("i16", i16::MIN, ("int2", MYSQL_TYPE_SHORT), "-32768"),
        integer::<Int32Type>("i32", i32::MIN, ("int4", MYSQL_TYPE_LONG), "-2147483648"),
        integer::<Int64Type>("i64", i64::MIN, ("int8", MYSQL_TYPE_LONGLONG), "-9223372036854775808"),
        integer::<UInt8Type>("u8", u8::MAX, ("int2", MYSQL_TYPE_TINY), "255"),
        integer::<UInt16Type>("u16", u16::MAX, ("int4", MYSQL_TYPE_SHORT), "65535"),
        integer::<UInt32Type>("u32", u32::MAX, ("int8", MYSQL_TYPE_LONG), "4294967295"),
        integer::<UInt64Type>("u64", u64::MAX, ("numeric", MYSQL_TYPE_LONGLONG), "18446744073709551615"),
        column("f16", one::<Float16Type>(half), ("float4", "-1.5"), (MYSQL_TYPE_FLOAT, "-1.5"))
            .binary(Value::Float(-1.5)),
        column("f32", one::<Float32Type>(0.1), ("float4", "0.1"), (MYSQL_TYPE_FLOAT, "0.1")).binary(Value::Float(0.1)),
        column("f64", one::<Float64Type>(2.5e20), ("float8", "2.5e+20"), (MYSQL_TYPE_DOUBLE, "2.5e20"))
            .binary(Value::Double(2.5e20)),
        decimal::<Decimal32Type>("decimal32", -5, (9, 2), "-0.05"),
        decimal::<Decimal64Type>("decimal64", 123, (18, -2), "12300"),
        decimal::<Decimal128Type>("decimal128", 123_456_789_012_345_678_901_230, (38, 4), "12345678901234567890.1230"),
        decimal::<Decimal256Type>("decimal256", wide, (60, 5), "1234567890123456789012345678901234567890.12345"),
    ]
}

fn times() -> Vec<Column> {
    // 2024-02-29 13:14:15 UTC.
    const DAYS: i32 = 19_782;
    const TIME: i64 = 13 * 3600 + 14 * 60 + 15;
    const SECONDS: i64 = DAYS as i64 * 86_400 + TIME;

    fn date<T: ArrowPrimitiveType>(name: &str, value: T::Native) -> Column {
        let (text, binary) = ("2024-02-29", Value::Date(2024, 2, 29, 0, 0, 0, 0));
        column(name, one::<T>(value), ("date", text), (MYSQL_TYPE_DATE, text)).binary(binary)
    }
    fn time<T: ArrowPrimitiveType>(name: &str, value: T::Native, text: &'static str, micros: u32) -> Column {
        let binary = Value::Time(false, 0, 13, 14, 15, micros);
        column(name, one::<T>(value), ("time", text), (MYSQL_TYPE_TIME, text)).binary(binary)
    }
    fn timestamp<T: ArrowTimestampType>(name: &str, value: i64, text: &'static str, micros: u32) -> Column {
        let binary = Value::Date(2024, 2, 29, 13, 14, 15, micros);
        column(name, one::<T>(value), ("timestamp", text), (MYSQL_TYPE_DATETIME, text)).binary(binary)
    }
    fn duration<T: ArrowPrimitiveType>(name: &str, value: T::Native, text: &'static str, micros: u32) -> Column {
        let binary = Value::Time(true, 1, 1, 0, 1, micros);
        column(name, one::<T>(value), ("interval", text), (MYSQL_TYPE_TIME, text)).binary(binary)
    }
    fn interval<T: ArrowPrimitiveType>(name: &str, value: T::Native, text: &'static str, iso: &'static str) -> Column {
        column(name, one::<T>(value), ("interval", text), (MYSQL_TYPE_VAR_STRING, iso))
    }
    let zoned = one::<TimestampSecondType>(SECONDS).with_timezone("+05:30");
    let mixed = IntervalMonthDayNano::new(1, -2, 3_000_004_000);
    vec![
        date::<Date32Type>("date32", DAYS),
        date::<Date64Type>("date64", i64::from(DAYS) * 86_400_000),
        time::<Time32SecondType>("time_s", TIME as i32, "13:14:15", 0),
        time::<Time32MillisecondType>("time_ms", TIME as i32 * 1000 + 123, "13:14:15.123", 123_000),
        time::<Time64MicrosecondType>("time_us", TIME * 1_000_000 + 123_456, "13:14:15.123456", 123_456),
        time::<Time64NanosecondType>("time_ns", TIME * 1_000_000_000 + 1000, "13:14:15.000001", 1),
        timestamp::<TimestampSecondType>("at_s", SECONDS, "2024-02-29 13:14:15", 0),
        timestamp::<TimestampMillisecondType>("at_ms", SECONDS * 1000 + 123, "2024-02-29 13:14:15.123", 123_000),
        timestamp::<TimestampMicrosecondType>("at_us", SECONDS * 1_000_000 + 7, "2024-02-29 13:14:15.000007", 7),
        timestamp::<TimestampNanosecondType>("at_ns", SECONDS * 1_000_000_000 + 9000, "2024-02-29 13:14:15.000009", 9),
        column(
            "zoned",
            zoned,
            ("timestamptz", "2024-02-29 13:14:15+00"),
            (MYSQL_TYPE_TIMESTAMP, "2024-02-29 13:14:15"),
        )
        .binary(Value::Date(2024, 2, 29, 13, 14, 15, 0)),
        duration::<DurationSecondType>("duration_s", -90_001, "-25:00:01", 0),
        duration::<DurationMillisecondType>("duration_ms", -90_001_002, "-25:00:01.002", 2000),
        duration::<DurationMicrosecondType>("duration_us", -90_001_000_003, "-25:00:01.000003", 3),
        duration::<DurationNanosecondType>("duration_ns", -90_001_000_004_000, "-25:00:01.000004", 4),
        interval::<IntervalYearMonthType>("months", 14, "1 year 2 mons", "P1Y2M"),
        interval::<IntervalDayTimeType>("days", IntervalDayTime::new(3, 3_600_500), "3 days 01:00:00.5", "P3DT1H0.5S"),
        interval::<IntervalMonthDayNanoType>("mixed", mixed, "1 mon -2 days +00:00:03.000004", "P1M-2DT3.000004S"),
    ]
}

fn strings() -> Vec<Column> {
    const TEXT: &str = "crème brûlée, twice";
    const UUID: &str = "00112233-4455-6677-8899-aabbccddeeff";
    const JSON: &str = r#"{"a": [1, null]}"#;

    fn text(name: &str, array: impl Array + 'static) -> Column {
        column(name, array, ("text", TEXT), (MYSQL_TYPE_VAR_STRING, TEXT))
    }
    fn bytes(name: &str, array: impl Array + 'static) -> Column {
        column(name, array, ("bytea", r"\x01617f"), (MYSQL_TYPE_VAR_STRING, "\x01a\x7f"))
    }
    let fixed = |value: &[u8]| {
        FixedSizeBinaryArray::try_from_sparse_iter_with_size([Some(value), None].into_iter(), value.len() as i32)
    };
    let (words, data) = ([Some(TEXT), None], [Some(&b"\x01a\x7f"[..]), None]);
    let uuid = fixed(&0x00112233_4455_6677_8899_aabbccddeeff_u128.to_be_bytes()).unwrap();
    let prices = DictionaryArray::new(one::<UInt16Type>(1), Arc::new(Int32Array::from(vec![5, 70])));
    vec![
        text("utf8", StringArray::from_iter(words)),
        text("large_utf8", LargeStringArray::from_iter(words)),
        text("utf8_view", StringViewArray::from_iter(words)),
        bytes("binary", BinaryArray::from_iter(data)),
        bytes("large_binary", LargeBinaryArray::from_iter(data)),
        bytes("binary_view", BinaryViewArray::from_iter(data)),
        bytes("fixed_binary", fixed(b"\x01a\x7f").unwrap()),
        column("uuid", uuid, ("uuid", UUID), (MYSQL_TYPE_VAR_STRING, UUID)).extension("arrow.uuid"),
        column("json", StringArray::from(vec![Some(JSON), None]), ("json", JSON), (MYSQL_TYPE_VAR_STRING, JSON))
            .extension("arrow.json"),
        text("dictionary", DictionaryArray::<Int8Type>::from_iter(words)),
        column("coded_numbers", prices, ("int4", "70"), (MYSQL_TYPE_LONG, "70")).binary(Value::Int(70)),
    ]
}

fn lists() -> Vec<Column> {
    fn numbers(name: &str, array: impl Array + 'static) -> Column {
        column(name, array, ("_int4", "{1,NULL,3}"), (MYSQL_TYPE_VAR_STRING, "[1,null,3]"))
    }
    fn list_of(values: impl Array + 'static) -> ListArray {
        let item = Arc::new(Field::new_list_field(values.data_type().clone(), true));
        ListArray::new(item, OffsetBuffer::from_lengths([values.len(), 0]), Arc::new(values), nulls())
    }
    fn nulls() -> Option<NullBuffer> {
        Some(vec![true, false].into())
    }
    let rows = || [Some([Some(1), None, Some(3)]), None];
    let (item, values) = (
        Arc::new(Field::new_list_field(DataType::Int32, true)),
        Arc::new(Int32Array::from(vec![Some(9), Some(1), None, Some(3)])),
    );
    let square =
        ListArray::from_iter_primitive::<Int64Type, _, _>([Some([Some(1), Some(2)]), Some([Some(3), Some(4)])]);
    let words = StringArray::from(vec!["a b", "", "\"", "c"]);
    vec![
        numbers("list", ListArray::from_iter_primitive::<Int32Type, _, _>(rows())),
        numbers("large_list", LargeListArray::from_iter_primitive::<Int32Type, _, _>(rows())),
        numbers("fixed_list", FixedSizeListArray::from_iter_primitive::<Int32Type, _, _>(rows(), 3)),
        numbers(
            "list_view",
            ListViewArray::new(item.clone(), vec![1, 0].into(), vec![3, 0].into(), values.clone(), nulls()),
        ),
        numbers(
            "large_list_view",
            LargeListViewArray::new(item, vec![1, 0].into(), vec![3, 0].into(), values, nulls()),
        ),
        column("square", list_of(square), ("_int8", "{{1,2},{3,4}}"), (MYSQL_TYPE_VAR_STRING, "[[1,2],[3,4]]")),
        column(
            "words",
            list_of(words),
            ("_text", r#"{"a b","","\"",c}"#),
            (MYSQL_TYPE_VAR_STRING, r#"["a b","","\"","c"]"#),
        ),
    ]
}
