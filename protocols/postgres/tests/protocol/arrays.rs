//! Arrays. Expected values are what PostgreSQL 18 prints and sends.

use std::cell::Cell;

use allocation_counter::measure;
use protoenc::{DecodeError, EncodeError, WireEncode, Writer};
use protoenc_postgres::*;

use crate::support::EncodeTwice;

/// A row's tag, length and count, and the length of its first value.
const BEFORE_VALUE: usize = 11;

fn text(value: impl EncodeValue<Text>) -> Result<String, EncodeError> {
    Ok(String::from_utf8(TextRow::new([value]).encode_twice()?.split_off(BEFORE_VALUE)).unwrap())
}

fn binary(value: impl EncodeValue<Binary>) -> Result<Vec<u8>, EncodeError> {
    Ok(BinaryRow::new([value]).encode_twice()?.split_off(BEFORE_VALUE))
}

fn from_text<T: for<'a> DecodeValue<'a, Text>>(text: &str) -> Result<T, DecodeError> {
    T::decode_value(text.as_bytes())
}

fn from_binary<'a, T: DecodeValue<'a, Binary>>(bytes: &'a [u8]) -> Result<T, DecodeError> {
    T::decode_value(bytes)
}

fn words(words: &[i32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

#[test]
fn dimensions_bounds_and_nulls_go_both_ways() {
    let dimensions = [Dimension { len: 2, lower_bound: 0 }, Dimension { len: 2, lower_bound: -1 }];
    let grid = Array::new(&dimensions, vec![Some(1_i16), None, Some(3), Some(-4)]).unwrap();
    let printed = "[0:1][-1:0]={{1,NULL},{3,-4}}";
    let sent =
        [&words(&[2, 1, 21, 2, 0, 2, -1])[..], b"\0\0\0\x02\0\x01\xff\xff\xff\xff\0\0\0\x02\0\x03\0\0\0\x02\xff\xfc"];
    let sent = sent.concat();
    assert_eq!((text(&grid).unwrap().as_str(), &binary(&grid).unwrap()), (printed, &sent));
    assert_eq!((from_text(printed), from_binary(&sent)), (Ok(grid.clone()), Ok(grid)));
    assert_eq!(
        from_text::<Array<i16>>(printed).unwrap_err().to_string(),
        "[1]: the value is NULL, but the field is not an `Option`"
    );
}

#[test]
fn every_empty_array_is_the_same() {
    let flat = [Dimension { len: 3, lower_bound: 5 }, Dimension::new(0)];
    for dimensions in [&flat[..], &[]] {
        let array = ArrayWriter::new(Type::INT4, dimensions, [0; 0]);
        assert_eq!((text(array).unwrap().as_str(), binary(array).unwrap()), ("{}", words(&[0, 0, 23])));
        assert_eq!(Array::<i32>::new(dimensions, vec![]), Ok(Array::default()));
    }
    assert_eq!(from_text("{{},{}}"), Ok(Array::<i32>::default()));
    assert_eq!(from_binary(&words(&[1, 0, 23, 0, 1])), Ok(Array::<i32>::default()));
}

#[test]
fn elements_are_quoted_as_by_the_server() {
    let plain = ["", "NULL", "nUll", "NULLS", "a b", "a,b", "a;b", "{", "}", "\"", "\\", "a\"b\\c", "\x0b", "ß"];
    let array: Array<_> = plain.iter().map(|text| Some(text.to_string())).chain([None]).collect();
    let printed =
        r#"{"","NULL","nUll",NULLS,"a b","a,b",a;b,"{","}","\"","\\","a\"b\\c","VT",ß,NULL}"#.replace("VT", "\x0b");
    assert_eq!(text(&array).unwrap(), printed);
    assert_eq!(from_text(&printed), Ok(array));

    assert_eq!(text(Array::from(vec![&b"\0\xff"[..], b""])).unwrap(), r#"{"\\x00ff","\\x"}"#);
    let times = Array::from(vec![Timestamp::from_unix(946_684_800, 0).unwrap(), Timestamp::INFINITY]);
    assert_eq!(text(times).unwrap(), r#"{"2000-01-01 00:00:00",infinity}"#);
    let boxes = ArrayWriter::new(Type::BOX, const { &[Dimension::new(2)] }, ["(1,1),(0,0)", "(3,3),(2,2)"]);
    assert_eq!(text(boxes).unwrap(), "{(1,1),(0,0);(3,3),(2,2)}");
    assert!(!Array::<String>::accepts(Type::BOX_ARRAY, Format::TEXT));
}

#[test]
fn text_may_be_spelled_freely_but_not_wrongly() {
    let array = from_text::<Array<Option<String>>>(r#" [4] = { a b , " c" ,N\ULL\  , null } "#).unwrap();
    assert!(array.iter().map(Option::as_deref).eq([Some("a b"), Some(" c"), Some("NULL "), None]));
    for (bad, fault) in [
        ("1", "does not start with"),
        ("{1", "ends before"),
        ("{1,}", "is missing"),
        ("{\"1\"2}", "delimiter is missing"),
        ("{1}2", "text follows"),
        ("{{1},{2,3}}", "differ in length"),
        ("{{1},2}", "differ in length"),
        ("{1,{}}", "differ in length"),
        ("[2]={1}", "do not match"),
        ("[2147483647:2147483647]={1}", "subscript"),
        ("{1,x}", "[1]: the value is not an integer"),
        ("{1\0}", "NUL"),
        (&"{".repeat(100_000), "more than 6 dimensions"),
    ] {
        let error = from_text::<Array<i32>>(bad).unwrap_err().to_string();
        assert!(error.contains(fault), "{bad}: {error}");
    }
}

#[test]
fn binary_elements_borrow_and_must_have_the_right_type() {
    let sent = [&words(&[1, 0, 25, 2, 1])[..], b"\0\0\0\x01a\0\0\0\0"].concat();
    assert_eq!(from_binary::<Array<&str>>(&sent).unwrap()[..], ["a", ""]);
    for end in 0..sent.len() {
        assert_eq!(from_binary::<Array<&str>>(&sent[..end]).unwrap_err().needed(), None);
    }
    let error = from_binary::<Array<f64>>(&words(&[1, 0, 20, 1, 1, 8, 0, 1])).unwrap_err();
    assert_eq!(error.to_string(), "the array's elements have another type, `int8`");
}

#[test]
fn hostile_dimensions_allocate_next_to_nothing() {
    let huge =
        [&[1, 0, 23, 100_000_000, 1][..], &[2, 0, 23, 65_536, 1, 65_536, 1], &[1, 0, 23, -1, 1], &[i32::MAX, 0, 23]];
    let huge = huge.map(words);
    let counted = measure(|| {
        for bytes in &huge {
            assert!(Value::decode(Type::INT4_ARRAY, Format::BINARY, Some(bytes)).is_err());
        }
        assert!(from_text::<Array<i32>>("[1:100000000]={1}").is_err());
    });
    assert!(counted.bytes_max < 1000, "{counted:?}");
}

#[test]
fn a_shape_that_the_server_would_refuse_is_not_written() {
    let high = Dimension { len: 2, lower_bound: i32::MAX - 1 };
    for (element, dimensions, fault) in [
        (Type::INT4, &[Dimension::new(1)][..], "as many elements"),
        (Type::INT4, &[Dimension::new(3)], "as many elements"),
        (Type::INT4, &[], "as many elements"),
        (Type::INT4, &[Dimension::new(1); 7], "more than 6"),
        (Type::INT4, &[Dimension::new(usize::MAX); 2], "134,217,727"),
        (Type::INT4, &[Dimension::new(1 << 27)], "134,217,727"),
        (Type::INT4, &[high], "subscript"),
        (Type::INT4_ARRAY, &[Dimension::new(2)], "cannot be arrays"),
    ] {
        let array = ArrayWriter::new(element, dimensions, [1, 2]);
        for error in [text(array).unwrap_err(), binary(array).unwrap_err()] {
            assert!(error.to_string().contains(fault), "{dimensions:?}: {error}");
        }
    }
    assert!(Array::new(&[Dimension::new(3)], vec![1, 2]).is_err());
}

/// Counts how often it is written, and relies on having its writer to itself.
struct Reversed<'a>(&'a Cell<usize>);

impl EncodeValue<Text> for Reversed<'_> {
    const ONE_PASS: bool = true;

    fn value_len(&self) -> Result<usize, EncodeError> {
        Ok(3)
    }

    fn encode_value(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        self.0.set(self.0.get() + 1);
        writer.put_bytes(b"a\"b")?;
        writer.written_mut().reverse();
        Ok(())
    }
}

#[test]
fn each_element_is_formatted_once_and_nothing_is_allocated() {
    let (writes, dimensions) = (Cell::new(0), [1, 2, 1, 1, 1, 1].map(Dimension::new));
    let row = TextRow::new([ArrayWriter::new(Type::TEXT, &dimensions, (0..2).map(|_| Reversed(&writes)))]);
    let mut out = Vec::with_capacity(100);
    assert_eq!(measure(|| _ = row.encode(&mut out).unwrap()).count_total, 0);
    assert_eq!((&out[BEFORE_VALUE..], writes.get()), (&br#"{{{{{{"b\"a"}}}},{{{{"b\"a"}}}}}}"#[..], 2));
    assert_eq!(measure(|| assert_eq!(row.encoded_len(), Ok(out.len()))).count_total, 0);

    for room in 0..out.len() {
        assert!(row.encode_to_slice(&mut vec![0; room]).is_err());
        let mut cramped = Vec::with_capacity(room);
        row.encode(&mut cramped).unwrap();
        assert_eq!(cramped, out);
    }
}

#[test]
fn a_list_of_plain_numbers_is_still_inferred_as_bytes() {
    assert_eq!(text(vec![1, 2]).unwrap(), r"\x0102");
    assert_eq!(binary([1, 2]).unwrap(), [1, 2]);
    assert_eq!(from_text::<Vec<_>>(r"\x01").unwrap(), [1]);
}
