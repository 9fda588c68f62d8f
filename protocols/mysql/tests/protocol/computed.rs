//! Values that are computed while they are written.

use std::fmt::{self, Display};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use allocation_counter::measure;
use protoenc::{EncodeError, EncodeErrorKind, Formatted, Iter, OnePassIter, WireEncode};
use protoenc_mysql::*;

use crate::support::{CLASSIC, EncodeTwice, hex, packets};

const STRING: ValueType = ValueType::signed(ColumnType::VAR_STRING);

/// Displays its text in pieces, and counts how often.
struct Counted<'a>(&'a str, AtomicUsize);

impl Display for Counted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1.fetch_add(1, Relaxed);
        (0..self.0.len()).step_by(100).try_for_each(|at| f.write_str(&self.0[at..self.0.len().min(at + 100)]))
    }
}

/// Writes what its closure does, and has its second field as a binary value.
struct Scripted<'a, F>(F, Option<Value<'a>>);

fn scripted<F: Fn(&mut ValueWriter<'_>) -> Result<(), EncodeError>>(write: F) -> Scripted<'static, F> {
    Scripted(write, None)
}

impl<F: Fn(&mut ValueWriter<'_>) -> Result<(), EncodeError> + Sync> WriteValue for Scripted<'_, F> {
    fn write_value(&self, out: &mut ValueWriter<'_>) -> Result<(), EncodeError> {
        self.0(out)
    }

    fn binary_value(&self) -> Option<Value<'_>> {
        self.1
    }
}

struct Line<'a> {
    id: u8,
    text: Value<'a>,
    end: &'a str,
}
row!(impl Row for Line<'a> { id, text, end });

fn letters(len: usize) -> String {
    "abcdefghijklmnopqrstuvw".repeat(len / 23 + 1)[..len].to_owned()
}

/// Checks the bytes with no room, with any room near what they take, and that enough room means one formatting and no
/// allocation.
#[track_caller]
fn assert_written<T: WireEncode>(message: &T, ctx: T::Context, value: &Counted<'_>, expected: &[u8]) {
    assert!(message.encode_to_vec_with(ctx).unwrap() == expected);
    for room in expected.len().saturating_sub(9)..=expected.len() + 1 {
        let mut out = Vec::with_capacity(room);
        assert!(message.encode_with(ctx, &mut out).is_ok() && out == expected, "{room}");
    }
    let mut out = Vec::with_capacity(expected.len() + 64);
    value.1.store(0, Relaxed);
    assert_eq!(measure(|| assert!(message.encode_with(ctx, &mut out).is_ok())).count_total, 0);
    assert!(out == expected);
    assert_eq!(value.1.load(Relaxed), 1);
    assert_eq!(measure(|| assert_eq!(message.encoded_len_with(ctx), Ok(expected.len()))).count_total, 0);
}

#[test]
fn a_value_of_any_length_is_formatted_once_wherever_it_stands() {
    #[derive(WireEncode)]
    struct Fields<T>(#[wire(with = Text)] T);
    #[derive(WireEncode)]
    struct BinaryField<T: ToValue>(#[wire(with = Binary, ctx = STRING)] T);

    let lengths = [(0, "00"), (250, "fa"), (251, "fcfb00"), (513, "fc0102"), (65_535, "fcffff"), (65_536, "fd000001")];
    for (len, prefix) in lengths {
        let text = letters(len);
        let counted = Counted(&text, AtomicUsize::new(0));
        let value = Formatted(&counted);
        let around = |before: &str, after: &str| hex(&format!("{before} {prefix} '{text}' {after}"));

        assert_written(&Fields(value), (), &counted, &around("", ""));
        assert_written(&BinaryField(value), (), &counted, &around("", ""));
        assert_written(&TextRow::new([None, Some(value), None]), (), &counted, &around("fb", "fb"));
        assert_written(&TextRow::new(OnePassIter([&counted].iter().map(Formatted))), (), &counted, &around("", ""));
        assert!(TextRow::new(Iter([value])).encode_twice().unwrap() == around("", ""));
        let row = BinaryRow::new(&[STRING; 3], [None, Some(value), None]);
        assert_written(&row, (), &counted, &around("00 14", ""));

        let line = Line { id: 7, text: value.to_value(), end: "z" };
        assert_written(&Packet::new(3, TextRow::new(&line)), (), &counted, &packets(3, &around("01'7'", "01'z'")));
        let types = [ColumnType::TINY.into(), STRING, STRING];
        assert_written(&BinaryRow::new(&types, &line), (), &counted, &around("00 00 07", "01'z'"));

        let parameters = [Parameter::new(STRING, &value), Parameter::new(STRING, &Value::Null)];
        let execute = Command::StmtExecute(Execute::new(1, Parameters::new(&parameters)));
        let expected = around("17 01000000 00 01000000 02 01 fd00 fd00", "");
        assert_written(&execute, CLASSIC.into(), &counted, &expected);
        assert_written(&Packet::new(0, Body::Command(execute)), CLASSIC, &counted, &packets(0, &expected));
        let query = Command::Query { attributes: Parameters::new(&parameters[..1]), query: b"q" };
        assert_written(
            &query,
            Capabilities::QUERY_ATTRIBUTES.into(),
            &counted,
            &around("03 0101 00 01 fd00 00", "'q'"),
        );
        let values = [BulkValue::Value(value.to_value()), BulkValue::Null];
        let bulk = Command::StmtBulkExecute(BulkExecute::new(1, BulkRows::new(&[STRING], &values)));
        assert_written(&bulk, CLASSIC.into(), &counted, &around("fa 01000000 8000 fd00 00", "01"));
    }
}

#[test]
fn a_value_of_16_mib_gets_the_longest_length_and_is_split() {
    for (len, prefix) in [(0xff_ffff, "fdffffff"), (0x100_0000, "fe0000000100000000")] {
        let text = letters(len);
        let expected = packets(9, &[&hex(prefix), text.as_bytes(), b"\xfb"].concat());
        assert!(Packet::new(9, TextRow::new([Some(Formatted(&text)), None])).encode_twice().unwrap() == expected);
    }
}

#[test]
fn a_slice_holds_a_value_exactly_and_keeps_its_tail() {
    let text = letters(300);
    let (row, expected) = (TextRow::new([Formatted(&text)]), hex(&format!("fc2c01 '{text}'")));
    for room in 298..310 {
        let mut buffer = vec![0xee; room];
        match row.encode_to_slice(&mut buffer) {
            Ok(len) => assert_eq!((&buffer[..len], &buffer[len..]), (&expected[..], &vec![0xee; room - 303][..])),
            Err(error) => assert_eq!((error.kind(), room < 303), (EncodeErrorKind::BufferTooSmall, true)),
        }
    }
}

#[test]
fn a_refusal_names_its_field_and_leaves_the_output_alone() {
    let refusing = scripted(|out| out.put_bytes(b"half").and(Err(EncodeError::custom("no"))));
    let line = Line { id: 7, text: Value::Computed(&refusing), end: "" };
    let mut out = Vec::with_capacity(100);
    out.push(1);
    let error = TextRow::new(&line).encode(&mut out).unwrap_err();
    assert_eq!((error.path().innermost(), &out[..]), (Some("Line.text"), &[1][..]));
    for column_type in [ColumnType::BLOB, ColumnType::DATE] {
        let error = BinaryRow::new(&[column_type.into()], [line.text]).encode_twice().unwrap_err();
        assert_eq!(error.to_string(), "BinaryRow.values[0]: no");
    }
    let parameters = [Parameter::new(STRING, "fine"), Parameter::new(STRING, &line.text)];
    let error = Execute::new(1, Parameters::new(&parameters)).encode_twice_with(CLASSIC.into()).unwrap_err();
    assert_eq!(error.to_string(), "Execute.parameters[1]: no");
}

#[test]
fn a_value_that_misbehaves_never_gives_a_wrong_message() {
    struct Failing;
    impl Display for Failing {
        fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
            Err(fmt::Error)
        }
    }
    assert_eq!(TextRow::new([Formatted(Failing)]).encode_twice().unwrap_err().kind(), EncodeErrorKind::Invalid);

    let careless = scripted(|out| out.put_bytes(&[b'a'; 100]).or(Ok(())).and(out.put_bytes(b"b")));
    let mut out = Vec::with_capacity(20);
    TextRow::new([Value::Computed(&careless)]).encode(&mut out).unwrap();
    assert_eq!(out, hex(&format!("65 '{}b'", "a".repeat(100))));

    for lengths in [[3, 4], [4, 3], [250, 251], [251, 250]] {
        let calls = AtomicUsize::new(0);
        let fickle = scripted(|out| out.put_bytes(&[0; 251][..lengths[calls.fetch_add(1, Relaxed)]]));
        let error = TextRow::new([Value::Computed(&fickle)]).encode_to_vec().unwrap_err();
        assert_eq!(error.kind(), EncodeErrorKind::SizeChanged);
    }
}

#[test]
fn a_type_that_is_no_string_takes_the_binary_value() {
    let binary = |value: Option<Value<'_>>, column_type: ColumnType| {
        let zero_filled = Scripted(scripted(|out| write!(out, "{:05}", 300)).0, value);
        BinaryRow::new(&[column_type.into()], [Value::Computed(&zero_filled)]).encode_twice().ok()
    };
    assert_eq!(binary(Some(Value::Int(300)), ColumnType::SHORT), Some(hex("0000 2c01")));
    assert_eq!(binary(Some(Value::Int(300)), ColumnType::STRING), Some(hex("0000 05'00300'")));
    assert_eq!(binary(Some(Value::Int(300)), ColumnType::TINY), None);
    for value in [None, Some(Value::Null), Some(Value::Computed(&Formatted(1)))] {
        assert_eq!(binary(value, ColumnType::SHORT), None);
    }
}

#[test]
fn computed_values_are_compared_shown_and_converted_by_what_they_write() {
    fn keeps_its_traits<T: Copy + PartialEq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>(value: T) -> T {
        value
    }
    let seven = keeps_its_traits(Formatted(7).to_value());
    assert_eq!(keeps_its_traits(Parameter::new(STRING, &Formatted("7"))).value, Some(seven));
    assert_ne!(seven, Formatted(8).to_value());
    assert_eq!(format!("{seven:?}"), format!("{:?}", Value::Bytes(b"7")).replace("Bytes", "Computed"));
    assert_eq!((u8::from_value(seven), String::from_value(seven)), (Ok(7), Ok("7".into())));
    assert_eq!((f32::from_value(Formatted(0.5).to_value()), Vec::from_value(seven)), (Ok(0.5), Ok(vec![b'7'])));
    assert_eq!(Date::from_value(Formatted("2024-01-02").to_value()), Ok(Date { year: 2024, month: 1, day: 2 }));
    assert!(<&str>::from_value(seven).is_err());
}
