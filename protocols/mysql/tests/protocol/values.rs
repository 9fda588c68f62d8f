//! Typed values and rows, in both formats.

use std::borrow::Cow;
use std::fmt::Debug;

use protoenc::{DecodeErrorKind, EncodeErrorKind, Iter, WireDecode, WireEncode};
use protoenc_mysql::*;

use crate::support::{EncodeTwice, hex};

#[derive(Clone, Debug, PartialEq, WireEncode, WireDecode)]
#[wire(each(with = Text))]
pub struct Item<'a> {
    id: u64,
    delta: i16,
    price: f64,
    weight: Option<f32>,
    name: &'a str,
    in_stock: bool,
    picture: Option<&'a [u8]>,
}
row!(impl Row + FromRow for Item<'a> { id, delta, price, weight, name, in_stock, picture });

pub const ITEM: Item<'static> =
    Item { id: u64::MAX, delta: -300, price: 100.0, weight: Some(0.1), name: "pen", in_stock: true, picture: None };

pub const ITEM_TYPES: [ValueType; 7] = [
    ValueType::unsigned(ColumnType::LONGLONG),
    ValueType::signed(ColumnType::INT24),
    ValueType::signed(ColumnType::DOUBLE),
    ValueType::signed(ColumnType::FLOAT),
    ValueType::signed(ColumnType::VAR_STRING),
    ValueType::signed(ColumnType::TINY),
    ValueType::signed(ColumnType::BLOB),
];

#[test]
fn a_struct_as_a_text_row() {
    let bytes = hex("14'18446744073709551615' 04'-300' 03'100' 03'0.1' 03'pen' 01'1' fb");
    assert_eq!(ITEM.encode_twice().unwrap(), bytes);
    assert_eq!(TextRow::new(ITEM).encode_twice().unwrap(), bytes);
    assert_eq!(Item::decode_exact(&bytes).unwrap(), ITEM);
    assert_eq!(TextRow::<TextValues>::decode_exact(&bytes).unwrap().values.parse::<Item>().unwrap(), ITEM);
}

#[test]
fn a_struct_as_a_binary_row_whose_seventh_column_needs_a_second_byte() {
    let bytes = hex("00 0001 ffffffffffffffff d4feffff 0000000000005940 cdcccc3d 03'pen' 01");
    assert_eq!(BinaryRow::new(&ITEM_TYPES, ITEM).encode_twice().unwrap(), bytes);
    assert_eq!(BinaryRow::decode_exact(&ITEM_TYPES, &bytes).unwrap().values.parse::<Item>().unwrap(), ITEM);
}

#[test]
fn errors_name_the_field_or_the_position() {
    let error = TextRow::new(Item { price: f64::NAN, ..ITEM }).encode_twice().unwrap_err();
    assert_eq!(error.path().innermost(), Some("Item.price"));

    let mut types = ITEM_TYPES;
    types[1] = ColumnType::TINY.into();
    let error = BinaryRow::new(&types, ITEM).encode_twice().unwrap_err();
    assert_eq!((error.kind(), error.path().innermost()), (EncodeErrorKind::OutOfRange, Some("Item.delta")));

    let error = BinaryRow::new(&types[..2], [Value::UInt(1), Value::Bytes(b"1")]).encode_twice().unwrap_err();
    assert_eq!(error.path().to_string(), "BinaryRow.values[1]");

    for (bytes, field) in
        [("01'1' 05'40000'", "Item.delta"), ("fb", "Item.id"), ("01'1' 01'1' 01'1' fb 01ff", "Item.name")]
    {
        assert_eq!(Item::from_text(&hex(bytes)).unwrap_err().path().innermost(), Some(field));
    }
}

#[test]
fn a_struct_must_take_every_column() {
    #[derive(Debug, PartialEq)]
    struct One {
        value: Option<String>,
    }
    row!(impl FromRow for One { value });

    let types = [ColumnType::STRING.into(); 2];
    assert_eq!(One::from_binary(&types[..1], &hex("00 00 01'a'")).unwrap(), One { value: Some("a".into()) });
    assert!(One::from_binary(&types, &hex("00 0c")).is_err());
    assert!(One::from_binary(&[], &hex("00 00")).is_err());
    assert_eq!(One::from_text(&hex("fb fb")).unwrap_err().kind(), DecodeErrorKind::Leftover);
    assert!(One::from_text(b"").is_err());
}

#[test]
fn every_kind_of_list_gives_the_same_row() {
    let bytes = hex("01'a' 02'bc'");
    assert_eq!(TextRow::new(["a", "bc"]).encode_twice().unwrap(), bytes);
    assert_eq!(TextRow::new(&[&b"a"[..], b"bc"][..]).encode_twice().unwrap(), bytes);
    assert_eq!(TextRow::new(vec![Cow::Borrowed("a"), Cow::Owned("bc".into())]).encode_twice().unwrap(), bytes);
    assert_eq!(TextRow::new(Iter("a bc".split(' ').map(String::from))).encode_twice().unwrap(), bytes);
}

#[test]
fn integers_fit_their_column_exactly_or_are_refused() {
    for (column_type, bytes) in
        [(ColumnType::TINY, 1), (ColumnType::YEAR, 2), (ColumnType::INT24, 4), (ColumnType::LONGLONG, 8)]
    {
        let half = 1_i128 << (8 * bytes - 1);
        for (value_type, range) in
            [(ValueType::signed(column_type), -half..half), (ValueType::unsigned(column_type), 0..2 * half)]
        {
            for number in [range.start - 1, range.start, range.end - 1, range.end] {
                let Ok(value) = number.try_into().map(Value::Int).or(number.try_into().map(Value::UInt)) else {
                    continue;
                };
                let encoded = BinaryRow::new(&[value_type], [value]).encode_twice().ok();
                assert_eq!(
                    encoded,
                    range.contains(&number).then(|| [&[0, 0], &number.to_le_bytes()[..bytes]].concat())
                );
            }
        }
    }
}

#[track_caller]
pub fn assert_forms<T: ToValue + for<'a> FromValue<'a> + PartialEq + Debug>(
    value: T,
    of: ColumnType,
    text: &str,
    binary: &str,
) {
    assert_eq!(TextRow::new([&value]).encode_twice().unwrap()[1..], *text.as_bytes());
    assert_eq!(T::from_value(Value::Bytes(text.as_bytes())).unwrap(), value);
    let (types, bytes) = ([of.into()], hex(&format!("0000 {binary}")));
    assert_eq!(BinaryRow::new(&types, [&value]).encode_twice().unwrap(), bytes);
    let decoded = BinaryRow::decode_exact(&types, &bytes).unwrap().values.iter().next().unwrap();
    assert_eq!(T::from_value(decoded).unwrap(), value);
}

#[test]
fn dates_and_times_at_every_length() {
    assert_forms(Date::default(), ColumnType::DATE, "0000-00-00", "00");
    let date = Date { year: 2010, month: 10, day: 17 };
    assert_forms(date, ColumnType::DATE, "2010-10-17", "04 da070a11");
    assert_forms(DateTime::from(date), ColumnType::DATETIME, "2010-10-17 00:00:00", "04 da070a11");
    let moment = DateTime { hour: 19, minute: 27, second: 30, ..date.into() };
    assert_forms(moment, ColumnType::TIMESTAMP, "2010-10-17 19:27:30", "07 da070a11 131b1e");
    let precise = DateTime { microsecond: 1, ..moment };
    assert_forms(precise, ColumnType::DATETIME, "2010-10-17 19:27:30.000001", "0b da070a11 131b1e 01000000");
    let zoned = DateTime { zone_offset: Some(-30), ..moment };
    assert_forms(zoned, ColumnType::DATETIME, "2010-10-17 19:27:30-00:30", "0d da070a11 131b1e 00000000 e2ff");

    assert_forms(Time::default(), ColumnType::TIME, "00:00:00", "00");
    let time = Time { negative: true, days: 34, hours: 22, minutes: 59, seconds: 58, microseconds: 0 };
    assert_forms(time, ColumnType::TIME, "-838:59:58", "08 01 22000000 163b3a");
    assert_forms(
        Time { microseconds: 1, ..time },
        ColumnType::TIME,
        "-838:59:58.000001",
        "0c 01 22000000 163b3a 01000000",
    );
    assert_eq!(Time::from_value(Value::Bytes(b"00:00:00.5")).unwrap().microseconds, 500_000);
}

#[test]
fn bad_dates_and_times_are_refused() {
    for (column_type, good) in [(ColumnType::DATETIME, &[0, 4, 7, 11, 13][..]), (ColumnType::TIME, &[0, 8, 12])] {
        for len in 0..20 {
            let bytes = [&[0, 0, len as u8], &[0; 20][..len]].concat();
            assert_eq!(BinaryRow::decode_exact(&[column_type.into()], &bytes).is_ok(), good.contains(&len), "{len}");
        }
    }
    for text in
        ["", "2024-01", "2024-01-256", "2024-01-02 03:04", "2024-01-02 03:04:05.1234567", "2024-01-02 03:04:05."]
    {
        assert!(DateTime::from_value(Value::Bytes(text.as_bytes())).is_err(), "{text}");
    }
    assert!(TextRow::new([Time { microseconds: 1_000_000, ..Time::default() }]).encode_twice().is_err());
}

#[test]
fn floats_read_back_exactly() {
    for number in [0.0, -0.0, 0.1, 1e15, 1e21, 1.0e-7, f64::MAX, f64::MIN_POSITIVE, -5e-324] {
        let bytes = TextRow::new([number]).encode_twice().unwrap();
        assert_eq!(usize::from(bytes[0]), bytes.len() - 1);
        assert_eq!(std::str::from_utf8(&bytes[1..]).unwrap().parse::<f64>().unwrap().to_bits(), number.to_bits());
    }
    assert!(TextRow::new([f32::INFINITY]).encode_twice().is_err());
}

#[test]
fn a_lazy_row_ends_with_its_fault() {
    let walk = |columns, bytes| {
        let describe = |item: Result<Option<&[u8]>, protoenc::DecodeError>| match item {
            Ok(value) => format!("{:?}", value.map(<[u8]>::len)),
            Err(error) => error.path().to_string(),
        };
        LazyRow::new(columns, &hex(bytes)).iter().map(describe).collect::<Vec<_>>()
    };
    assert_eq!(walk(3, "00 fb fc0100'x'"), ["Some(0)", "None", "Some(1)"]);
    assert_eq!(walk(2, "fb"), ["None", "TextRow.values"]);
    assert_eq!(walk(1, "fb fb"), ["None", "TextRow.values"]);
    for bad in ["fb 02'x'", "fb ff", "fb fc01"] {
        assert_eq!(walk(3, bad), ["None", "TextRow.values[1].bytes"]);
    }
}
