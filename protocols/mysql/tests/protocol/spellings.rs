//! Values as MariaDB 10.11 and MySQL 9.6 print and read them.

use protoenc::{DecodeErrorKind, WireDecode};
use protoenc_mysql::*;

use crate::support::{EncodeTwice, hex};

fn printed(value: impl ToValue) -> String {
    String::from_utf8(TextRow::new([value]).encode_twice().unwrap()[1..].to_vec()).unwrap()
}

fn read<T: for<'a> FromValue<'a>>(text: &str) -> Option<T> {
    T::from_value(Value::Bytes(text.as_bytes())).ok()
}

#[test]
fn floats_have_the_servers_notation() {
    for text in [
        "0",
        "-0",
        "0.0001",
        "0.00001",
        "-0.0000001",
        "0.000000000000001",
        "-0.0000000000000012345678901234568",
        "1e-16",
        "5e-324",
        "100000000000000",
        "999999999999999",
        "1e15",
        "-1e15",
        "1.234567890123456e15",
        "1234567890123456.5",
        "1e100",
        "1.5e300",
    ] {
        assert_eq!(printed(text.parse::<f64>().unwrap()), text);
    }
    for text in ["0.0001", "0.0000001", "0.000000000123457", "1e-16", "9999990", "10000000", "100000000000000", "1e15"]
    {
        assert_eq!(printed(text.parse::<f32>().unwrap()), text);
    }
}

#[test]
fn a_bit_column_is_a_number_in_both_formats() {
    #[derive(Debug, PartialEq)]
    struct Flags<'a> {
        byte: u8,
        wide: Option<u64>,
        on: bool,
        set: bool,
        real: f64,
        raw: &'a [u8],
    }
    row!(impl FromRow for Flags<'a> { byte, wide, on, set, real, raw });

    let types = [ValueType::unsigned(ColumnType::BIT); 6];
    let values = "01'1' 08 ff00000000000001 0101 01'0' 02'12' 01'1'";
    let expected = Flags { byte: 49, wide: Some(0xff << 56 | 1), on: true, set: true, real: 12_594.0, raw: b"1" };
    let (text, binary) = (hex(values), hex(&format!("00 00 {values}")));
    assert_eq!(Flags::from_binary(&types, &binary).unwrap(), expected);
    assert_eq!(Flags::from_typed_text(&types, &text).unwrap(), expected);
    assert_eq!(
        TextRow::<TextValues>::decode_exact(&text).unwrap().values.parse_typed::<Flags>(&types).unwrap(),
        expected
    );
    assert_eq!(BinaryRow::decode_exact(&types, &binary).unwrap().values.iter().next(), Some(Value::Bytes(b"1")));

    let too_wide = values.replacen("01'1'", "02 0100", 1);
    for error in [
        Flags::from_binary(&types, &hex(&format!("00 00 {too_wide}"))).unwrap_err(),
        Flags::from_typed_text(&types, &hex(&too_wide)).unwrap_err(),
    ] {
        assert_eq!((error.kind(), error.path().innermost()), (DecodeErrorKind::OutOfRange, Some("Flags.byte")));
    }
    assert!(Flags::from_typed_text(&types[..5], &text).is_err());
    assert!(Flags::from_typed_text(&types, &text[..text.len() - 1]).is_err());
    assert!(Flags::from_typed_text(&[types[0]; 7], &hex(&format!("{values} fb"))).is_err());
}

#[test]
fn a_bit_field_of_a_derived_struct() {
    #[derive(Debug, PartialEq, WireDecode)]
    struct Derived(
        #[wire(with = Text)] Bits,
        #[wire(with = Text)] bool,
        #[wire(with = Text)] bool,
        #[wire(with = Binary, ctx = ValueType::unsigned(ColumnType::BIT))] u16,
    );
    assert_eq!(Derived::decode_exact(&hex("01'1' 0101 0100 01'1'")).unwrap(), Derived(Bits(49), true, false, 49));
    assert!(Bits::from_value(Value::Bytes(&[1; 9])).is_err());
}

#[test]
fn times_declare_their_microseconds() {
    for (column_type, decimals) in
        [(ColumnType::DATETIME, 6), (ColumnType::TIMESTAMP, 6), (ColumnType::TIME, 6), (ColumnType::DATE, 0)]
    {
        assert_eq!(ColumnDefinition41::new("c", column_type).decimals, decimals);
    }
}

#[test]
fn numbers_as_clients_spell_them() {
    for text in [" 5 ", "\t5\n", "+5", "5.", "5.0", "0.5e1", "50E-1", &format!("5.{}", "0".repeat(60))] {
        assert_eq!((read(text), read(text), read(text)), (Some(5_u8), Some(5_f64), Some(true)), "{text}");
    }
    for text in ["", ".", "-", "5.5", "55e-1", "0x10", "5 x", "5e", "--5", "1e19", "1e99", "1e-2147483648"] {
        assert_eq!(read::<i64>(text), None, "{text}");
    }
    assert_eq!((read("-1e3"), read("18446744073709551615")), (Some(-1000), Some(true)));
    assert_eq!((read::<f64>("1e999"), read::<f32>("1e39")), (None, None));
}

#[test]
fn a_value_of_another_kind_is_taken_if_nothing_is_lost() {
    assert_eq!(u8::from_value(Value::Double(5.0)), Ok(5));
    assert_eq!(f64::from_value(Value::Int(-(1 << 53))), Ok(-9_007_199_254_740_992.0));
    assert_eq!(f32::from_value(Value::Double(0.5)), Ok(0.5));
    assert_eq!(bool::from_value(Value::UInt(u64::MAX)), Ok(true));
    for number in [5.5, -1.0, 1e300, f64::NAN, f64::INFINITY] {
        assert!(u64::from_value(Value::Double(number)).is_err(), "{number}");
    }
    assert!(f64::from_value(Value::UInt(u64::MAX)).is_err() && f32::from_value(Value::Double(0.1)).is_err());

    let date = Date { year: 2024, month: 1, day: 2 };
    assert_eq!((Date::from_value(Value::DateTime(date.into())), read("2024-01-02 00:00:00")), (Ok(date), Some(date)));
    assert!(Date::from_value(Value::DateTime(DateTime { microsecond: 1, ..date.into() })).is_err());
}

#[test]
fn dates_and_times_as_clients_spell_them() {
    for (text, meaning) in [
        (" 2024-01-02T03:04:05 ", "2024-01-02 03:04:05"),
        ("2024/01/02 3:4:5", "2024-01-02 03:04:05"),
        ("20240102030405.5", "2024-01-02 03:04:05.500000"),
        ("240102", "2024-01-02 00:00:00"),
        ("69-1-2", "2069-01-02 00:00:00"),
        ("70.1.2", "1970-01-02 00:00:00"),
        ("0024-01-02", "0024-01-02 00:00:00"),
        ("00-00-00", "0000-00-00 00:00:00"),
    ] {
        assert_eq!(read::<DateTime>(text).unwrap().to_string(), meaning);
    }
    for (text, meaning) in [
        ("-1 02:03:04.5", "-26:03:04.500000"),
        ("1 02", "26:00:00"),
        ("1 02:03", "26:03:00"),
        ("02:03", "02:03:00"),
        ("304", "00:03:04"),
    ] {
        assert_eq!(read::<Time>(text).unwrap().to_string(), meaning);
    }
    for text in ["2024-01-02T03:04:05Z", "20241302", "20240102250000", "20240102.5", "2024010"] {
        assert_eq!(read::<DateTime>(text), None, "{text}");
    }
    for text in ["", "60", "1 x", "1 18446744073709551615"] {
        assert_eq!(read::<Time>(text), None, "{text}");
    }
}
