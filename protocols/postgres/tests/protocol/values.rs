//! Typed values. The conformance tests compare many more with a real server's.

use std::borrow::Cow;
use std::fmt::Debug;
use std::sync::Arc;

use protoenc::{Computed, WireDecode, WireEncode};
use protoenc_postgres::*;

use crate::support::{EncodeTwice, frame};

fn row(cells: &[Option<&[u8]>]) -> Vec<u8> {
    let mut body = (cells.len() as u16).to_be_bytes().to_vec();
    for cell in cells {
        body.extend(cell.map_or(-1, |cell| cell.len() as i32).to_be_bytes());
        body.extend(cell.unwrap_or_default());
    }
    frame(b'D', &body)
}

#[track_caller]
fn assert_text<T: EncodeValue<Text> + for<'de> DecodeValue<'de, Text> + Debug>(value: T, text: &str) {
    let bytes = TextRow { values: [&value] }.encode_twice().unwrap();
    assert!(bytes == row(&[Some(text.as_bytes())]), "{value:?} is not {text} but {}", bytes[11..].escape_ascii());
    // Compared as printed, so that NaN equals itself and the zeroes differ.
    assert_eq!(format!("{:?}", T::decode_value(text.as_bytes()).unwrap()), format!("{value:?}"));
}

#[test]
fn integers_and_bools_as_text() {
    assert_text(i16::MIN, "-32768");
    assert_text(0, "0");
    assert_text(i64::MIN, "-9223372036854775808");
    assert_text(4_000_000_000_u32, "4000000000");
    assert_text(u64::MAX, "18446744073709551615");
    assert_text(true, "t");
    assert_text(Some(false), "f");
}

#[test]
fn floats_as_the_server_prints_them() {
    for (value, text) in [
        (0.0, "0"),
        (-0.0, "-0"),
        (100.0, "100"),
        (-12.5, "-12.5"),
        (0.1 + 0.2, "0.30000000000000004"),
        (0.0001, "0.0001"),
        (0.00001, "1e-05"),
        (999_999_999_999_999.0, "999999999999999"),
        (1e15, "1e+15"),
        (1e23, "9.999999999999999e+22"),
        (f64::MAX, "1.7976931348623157e+308"),
        (-f64::MIN_POSITIVE, "-2.2250738585072014e-308"),
        (5e-324, "5e-324"),
        (f64::NAN, "NaN"),
        (f64::INFINITY, "Infinity"),
        (f64::NEG_INFINITY, "-Infinity"),
    ] {
        assert_text(value, text);
    }
    for (value, text) in [(0.1_f32, "0.1"), (999_999.0, "999999"), (1e6, "1e+06"), (f32::MAX, "3.4028235e+38")] {
        assert_text(value, text);
    }
}

#[test]
fn bytes_as_text() {
    assert_text(Vec::new(), r"\x");
    let all: Vec<u8> = (0..=255).chain([10]).collect();
    assert_text(all.clone(), &all.iter().fold(r"\x".to_owned(), |text, byte| text + &format!("{byte:02x}")));
    assert_eq!(<Vec<u8> as DecodeValue<Text>>::decode_value(br"a\\\000\377").unwrap(), b"a\\\0\xff");
}

#[test]
fn owned_and_borrowed_values_agree() {
    let expected = row(&[Some(b"ab")]);
    assert_eq!(TextRow { values: [String::from("ab")] }.encode_twice().unwrap(), expected);
    assert_eq!(TextRow { values: [Cow::from("ab")] }.encode_twice().unwrap(), expected);
    assert_eq!(TextRow { values: [Str::new("ab")] }.encode_twice().unwrap(), expected);
    assert_eq!(BinaryRow { values: [Arc::<str>::from("ab")] }.encode_twice().unwrap(), expected);
    assert_eq!(BinaryRow { values: [b"ab"] }.encode_twice().unwrap(), expected);
}

/// Each value is what PostgreSQL 15 makes of the spelling.
#[test]
fn spellings_that_only_clients_write() {
    fn read<T: for<'de> DecodeValue<'de, Text>, const N: usize>(spellings: [&str; N]) -> [T; N] {
        spellings.map(|text| T::decode_value(text.as_bytes()).unwrap_or_else(|error| panic!("{text:?}: {error}")))
    }
    assert_eq!(read::<bool, 6>(["TRUE", "true", " tR ", "Yes", "on", "1"]), [true; 6]);
    assert_eq!(read::<bool, 6>(["FALSE", "false", "n", "of", "OFF\n", "0"]), [false; 6]);
    assert_eq!(read::<i32, 3>([" 5 ", "+05", "\x0b5\x0c"]), [5; 3]);
    assert_eq!(read::<u32, 3>(["-1", " -2147483648", "010"]), [u32::MAX, 1 << 31, 10]);
    assert_eq!(read::<u64, 3>(["-1", "0x10 ", "010"]), [u64::MAX, 16, 8]);
    assert_eq!(read::<f64, 4>([" 1.5 ", "-0x1.8p1", "0x.1", "+INF\t"]), [1.5, -3.0, 0.0625, f64::INFINITY]);
    assert!(read::<f32, 2>(["nan(1)", " -NaN"]).iter().all(|value| value.is_nan()));
    assert_eq!(read::<Vec<u8>, 1>(["\\x DE\nad "]), [b"\xde\xad"]);
    assert!(<bool as DecodeValue<Binary>>::decode_value(&[2]).unwrap());
}

#[test]
fn unreadable_values_are_errors() {
    fn refuses<F, T: for<'de> DecodeValue<'de, F>>(inputs: &[&[u8]]) -> bool {
        inputs.iter().all(|input| T::decode_value(input).is_err())
    }
    assert!(refuses::<Text, i16>(&[b"", b"32768", b"1.0", b"1 1", b"0x1", b"\xff"]));
    assert!(refuses::<Text, f32>(&[b"", b"1e39", b"1e-50", b"one", b"0x", b"0x1p128", b"0x1p-150"]));
    assert!(refuses::<Text, bool>(&[b"", b"x", b"tt", b"o"]));
    assert!(refuses::<Text, String>(&[b"\xff", b"a\0"]));
    assert!(refuses::<Binary, String>(&[b"\xff", b"a\0"]));
    assert!(refuses::<Text, u32>(&[b"4294967296", b"-2147483649", b"-+1"]));
    assert!(refuses::<Text, Vec<u8>>(&[br"\x0", br"\x0g", br"\", br"\400"]));
    assert!(refuses::<Binary, i32>(&[&[0; 3], &[0; 5]]));
    assert!(refuses::<Binary, bool>(&[b"", &[0, 1]]));
}

#[derive(Debug, PartialEq, WireEncode, WireDecode)]
#[wire(big, magic = b"D", len = i32, includes_self, ctx = Format, each(with = ByFormat))]
pub struct Item<'a> {
    #[wire(count_of = id.., repr = u16)]
    columns: Computed,
    id: i32,
    name: &'a str,
    price: f64,
    sold: bool,
    stock: Option<i16>,
    note: Option<&'a str>,
}

pub const ITEM: Item =
    Item { columns: Computed, id: -2, name: "pen", price: 1.5, sold: true, stock: Some(3), note: None };
const ITEM_AS_TEXT: [Option<&[u8]>; 6] = [Some(b"-2"), Some(b"pen"), Some(b"1.5"), Some(b"t"), Some(b"3"), None];

#[test]
fn a_struct_in_both_formats() {
    let binary: [Option<&[u8]>; 6] =
        [Some(b"\xff\xff\xff\xfe"), Some(b"pen"), Some(b"\x3f\xf8\0\0\0\0\0\0"), Some(b"\x01"), Some(b"\0\x03"), None];
    for (format, bytes) in [(Format::TEXT, row(&ITEM_AS_TEXT)), (Format::BINARY, row(&binary))] {
        assert_eq!(ITEM.encode_twice_with(format).unwrap(), bytes);
        assert_eq!(Item::decode_exact_with(format, &bytes).unwrap(), ITEM);
    }
    assert!(ITEM.encode_twice_with(Format(7)).unwrap_err().to_string().contains("Item.id"));
}

#[test]
fn a_row_that_does_not_fit_the_struct_names_the_field() {
    let error = |cells: &[_]| Item::decode_exact_with(Format::TEXT, &row(cells)).unwrap_err().to_string();
    let mut cells = ITEM_AS_TEXT;
    assert!(error(&cells[..5]).contains("Item."), "{}", error(&cells[..5]));
    cells[2] = None;
    assert!(error(&cells).contains("Item.price") && error(&cells).contains("NULL"), "{}", error(&cells));
}
