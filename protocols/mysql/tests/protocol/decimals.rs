//! `DECIMAL`. The texts and the columns' lengths are MariaDB 10.11's.

use std::collections::HashSet;

use protoenc::DecodeErrorKind;
use protoenc_mysql::*;

use crate::support::{EncodeTwice, hex};

fn decimal(text: &str) -> Decimal {
    text.parse().unwrap()
}

#[test]
fn the_point_is_placed_by_the_scale_in_both_formats() {
    for (unscaled, scale, text) in [
        (0, 0, "0"),
        (0, 3, "0.000"),
        (0, -128, "0"),
        (-5, 1, "-0.5"),
        (-5, 3, "-0.005"),
        (1250, 2, "12.50"),
        (100_000_000, 8, "1.00000000"),
        (-12, -3, "-12000"),
        (1 << 64, 0, "18446744073709551616"),
        (i128::MIN, 38, "-1.70141183460469231731687303715884105728"),
        (i128::MAX, 39, "0.170141183460469231731687303715884105727"),
    ] {
        let (number, bytes) = (Decimal::new(unscaled, scale), hex(&format!("{:02x} '{text}'", text.len())));
        assert_eq!((number.to_string(), decimal(text)), (text.to_owned(), number));
        assert_eq!(TextRow::new([number]).encode_twice().unwrap(), bytes);
        assert_eq!(BinaryRow::new(&[ColumnType::NEWDECIMAL.into()], [number]).encode_twice().unwrap()[2..], bytes);
        if scale >= 0 {
            assert_eq!((decimal(text).unscaled(), decimal(text).scale()), (Some(unscaled), scale));
        }
    }
    assert_eq!(decimal("170141183460469231731687303715884105728").unscaled(), None);
    assert_eq!(format!("{:>6}|{:+}|{:06}", decimal("1.5"), decimal("2"), decimal("-1.5")), "   1.5|+2|-001.5");
}

#[test]
fn all_81_digits_are_kept_wherever_the_point_is_and_no_more_are_taken() {
    let digits = "123456789".repeat(9);
    for point in 0..=81 {
        let (whole, fraction) = digits.split_at(point);
        let text = format!("-{whole:0>1}.{fraction}");
        assert_eq!(decimal(&text).to_string(), text.trim_end_matches('.'));
        assert_eq!(format!("{text}1").parse::<Decimal>().unwrap_err().kind(), DecodeErrorKind::OutOfRange);
    }
    for text in ["1e81", "1e-82", "0e-82", "1e2147483647", "1e-2147483648"] {
        assert_eq!(text.parse::<Decimal>().unwrap_err().kind(), DecodeErrorKind::OutOfRange, "{text}");
    }
}

#[test]
fn a_scale_that_makes_too_many_digits_is_an_error_that_names_the_field() {
    struct Order {
        price: Decimal,
    }
    row!(impl Row for Order { price });

    assert_eq!(TextRow::new([Decimal::new(1, -80), Decimal::new(1, 81)]).encode_twice().unwrap().len(), 82 + 84);
    for (unscaled, scale, shown) in [(1, -81, "1e81"), (-15, 82, "-15e-82"), (7, i8::MIN, "7e128")] {
        let order = Order { price: Decimal::new(unscaled, scale) };
        assert_eq!((order.price.to_string(), order.price.unscaled()), (shown.to_owned(), Some(unscaled)));
        let text = TextRow::new(&order).encode_twice().unwrap_err();
        let binary = BinaryRow::new(&[ColumnType::NEWDECIMAL.into()], &order).encode_twice().unwrap_err();
        assert_eq!([text.path().innermost(), binary.path().innermost()], [Some("Order.price"); 2]);
    }
    assert_eq!(Decimal::new(10_i128.pow(30), 100).with_scale(70), Some(decimal("1e-70")));
}

#[test]
fn other_spellings_and_other_numbers_are_read() {
    for (text, plain) in
        [(" +5 ", "5"), ("0001.00", "1.00"), ("-0.00", "0.00"), (".5", "0.5"), ("5.", "5"), ("1.50E1", "15.0")]
    {
        assert_eq!(decimal(text).to_string(), plain);
    }
    for text in ["", ".", "-", "e1", "1e", "1.2.3", "1 2", "--1", "NaN", "1_0", "١"] {
        assert_eq!(text.parse::<Decimal>().unwrap_err().kind(), DecodeErrorKind::InvalidValue, "{text}");
    }
    let read = |value| Decimal::from_value(value).map(|number| number.to_string()).ok();
    assert_eq!(read(Value::UInt(u64::MAX)).unwrap(), "18446744073709551615");
    assert_eq!([Value::Float(0.1), Value::Double(-5.0)].map(|value| read(value).unwrap()), ["0.1", "-5"]);
    for value in [Value::Null, Value::Double(f64::NAN), Value::Double(1e300), Value::Time(Time::default())] {
        assert_eq!(read(value), None);
    }
    assert_eq!(Decimal::from_typed_value(Value::Bytes(b"1"), ColumnType::BIT.into()), Ok(decimal("49")));
}

#[test]
fn rescaling_drops_only_zeroes() {
    let rescaled = |text, scale| decimal(text).with_scale(scale).map(|number| number.to_string());
    assert_eq!(
        [rescaled("-1.500", 1), rescaled("0.00", 0), rescaled("0", 2)].map(Option::unwrap),
        ["-1.5", "0", "0.00"]
    );
    assert_eq!([rescaled("1.05", 1), rescaled("0.001", 0), rescaled("1", 81), rescaled("0", 255)], [const { None }; 4]);
}

#[test]
fn numbers_are_ordered_and_hashed_by_value() {
    let ascending = ["-1e80", "-10", "-9.99", "-0.01", "0", "1e-81", "0.1", "0.11", "1", "1.000001", "9", "10"];
    for (i, a) in ascending.into_iter().map(decimal).enumerate() {
        for (j, b) in ascending.into_iter().map(decimal).enumerate() {
            assert_eq!(a.cmp(&b), i.cmp(&j), "{a} {b}");
        }
    }
    assert_eq!(HashSet::from(["1.5", "1.50", "0", "-0.0", "150", "1.5e2"].map(decimal)).len(), 3);
}

#[test]
fn a_columns_length_counts_its_sign_and_its_point() {
    for (precision, scale, column_length) in [(65, 0, 66), (38, 38, 40), (1, 0, 2), (10, 2, 12)] {
        let column = ColumnDefinition41::decimal("", precision, scale);
        assert_eq!((column.column_length, column.precision()), (column_length, Some(precision)));
    }
    let unsigned = ColumnDefinition41 { flags: ColumnFlags::UNSIGNED, ..ColumnDefinition41::decimal("", 1, 2) };
    assert_eq!(ColumnDefinition41 { column_length: 11, ..unsigned }.precision(), Some(10));
    assert_eq!(ColumnDefinition41 { column_length: u32::MAX, ..unsigned }.precision(), None);
    assert_eq!(ColumnDefinition41 { column_type: ColumnType::LONG, ..unsigned }.precision(), None);
    assert_eq!(ColumnDefinition41::new("", ColumnType::NEWDECIMAL).precision(), None);
}
