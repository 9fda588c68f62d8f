//! Rows and parameters of mixed types.

use allocation_counter::measure;
use protoenc::{Computed, EncodeErrorKind, Iter, List, OnePassIter, WireDecode, WireEncode};
use protoenc_postgres::*;

use crate::support::{EncodeTwice, captures, frame};

const TEXT: Format = Format::TEXT;
const BINARY: Format = Format::BINARY;

#[derive(Debug, PartialEq)]
struct Part<'a> {
    id: i16,
    r#type: &'a str,
    sizes: Option<Vec<i32>>,
}
row!(impl Row + FromRow + Columns for Part<'a> { id, r#type, sizes });

fn part() -> Part<'static> {
    Part { id: 5, r#type: "nut", sizes: Some(vec![1, 2]) }
}

const PART_FORMATS: &[Format] = &[BINARY, TEXT, TEXT];
const PART_VALUES: &[u8] = b"\0\x03\0\0\0\x02\0\x05\0\0\0\x03nut\0\0\0\x05{1,2}";

fn describe(columns: &[(&'static str, Type, Format)]) -> RowDescription<Vec<FieldDescription<'static>>> {
    let field = |&(name, data_type, format)| FieldDescription { format, ..FieldDescription::new(name, data_type) };
    RowDescription::new(columns.iter().map(field).collect())
}

fn fault<T: std::fmt::Debug>(result: Result<T, impl ToString>) -> String {
    result.unwrap_err().to_string()
}

#[test]
fn every_kind_of_row_has_the_same_bytes_and_allocates_nothing() {
    fn assert_part<R: Row>(values: R, is_one_pass: bool) {
        let (row, mut out) = (MixedRow::new(PART_FORMATS, values), Vec::with_capacity(100));
        assert_eq!(measure(|| _ = row.encode(&mut out).unwrap()).count_total, 0);
        assert_eq!((row.encode_twice().unwrap(), R::ONE_PASS), (frame(b'D', PART_VALUES), is_one_pass));
    }
    let values = [Value::from(5_i16), "nut".into(), vec![1, 2].into()];
    assert_part(part(), true);
    assert_part((5_i16, "nut", [1, 2]), true);
    assert_part((Some(5_i16), String::from("nut"), Some(&[1, 2][..])), true);
    assert_part(&values[..], true);
    assert_part(OnePassIter(values.iter().filter(|value| **value != Value::Null)), true);
    assert_part(Iter(values.iter()), false);
}

#[test]
fn formats_are_none_one_or_one_each() {
    let encode = |formats| MixedRow::new(formats, (true, true, None::<Vec<i32>>)).encode_twice();
    let row = |first, second| frame(b'D', &[0, 3, 0, 0, 0, 1, first, 0, 0, 0, 1, second, 255, 255, 255, 255]);
    assert_eq!(encode(&[]), Ok(row(b't', b't')));
    assert_eq!(encode(&[BINARY]), Ok(row(1, 1)));
    assert_eq!(encode(&[BINARY, TEXT, TEXT]), Ok(row(1, b't')));
    for formats in [&[TEXT; 2][..], &[TEXT; 4]] {
        assert_eq!(fault(encode(formats)), "MixedRow.values: the number of formats is not 0, 1 or that of the values");
        assert!(Part::description(formats).is_err());
        assert!(RowReader::new(&Part::description(&[]).unwrap()).with_formats(formats).is_err());
        assert!(TypedBind { parameter_formats: formats, ..TypedBind::new("", part()) }.encode_twice().is_err());
    }
    let unknown = fault(MixedRow::new(&[TEXT, TEXT, Format(7)], part()).encode_twice());
    assert!(unknown.contains("sizes") && unknown.contains("neither 0"), "{unknown}");
}

#[test]
fn a_row_has_at_most_65535_values() {
    assert_eq!(MixedRow::new(&[], vec![true; 65_535]).encode_twice().unwrap()[5..7], [255, 255]);
    let endless = MixedRow::new(&[], OnePassIter(std::iter::repeat(true)));
    assert_eq!(endless.encode_twice().unwrap_err().kind(), EncodeErrorKind::TooLong);
}

#[test]
fn a_bind_states_the_formats_that_it_writes_and_is_read_back() {
    let bind = TypedBind { parameter_formats: PART_FORMATS, result_formats: &[BINARY], ..TypedBind::new("s", part()) };
    let bytes = bind.encode_twice().unwrap();
    assert_eq!(bytes, frame(b'B', &[b"\0s\0\0\x03\0\x01\0\0\0\0", PART_VALUES, b"\0\x01\0\x01"].concat()));

    let bind = Bind::decode_exact(&bytes).unwrap();
    assert_eq!(Part::type_oids(), [21, 25, 1007]);
    assert_eq!(bind.read_parameters(&[21, 25, 1007]), Ok(part()));
    let read = |bind: Bind<'_>, types| fault(bind.read_parameters::<Vec<Value<'_>>>(types));
    assert_eq!(read(bind, &[21, 25]), "the statement has 2 parameters, but the Bind has 3");
    assert_eq!(read(bind, &[21, 23, 25]), "parameter $2: the value is not an integer that fits `i32`");
    assert!(
        read(Bind { parameter_formats: List::new(&[TEXT; 2]), ..bind }, &[21, 25, 25]).contains("number of formats")
    );
    assert!(read(Bind { parameter_formats: List::new(&[Format(7)]), ..bind }, &[0, 0, 0]).contains("neither 0"));
}

#[test]
fn a_reader_names_the_column_at_fault() {
    let description = Part::description(PART_FORMATS).unwrap();
    let columns = [("id", Type::INT2, BINARY), ("type", Type::TEXT, TEXT), ("sizes", Type::INT4_ARRAY, TEXT)];
    assert_eq!(description, describe(&columns));
    let reader = RowReader::new(&description);
    let row = |sizes: &'static [u8]| [Some(&b"\0\x05"[..]), Some(b"nut"), Some(sizes)];
    let (good, grid, shifted) = (row(b"{1,2}"), row(b"{{1},{2}}"), row(b"[0:0]={1}"));
    assert_eq!(reader.read(List::new(&good)), Ok(part()));
    assert_eq!(fault(reader.read::<Part<'_>>(List::new(&good[..2]))), "the row has 2 values for 3 columns");
    assert_eq!(fault(reader.read::<(i16,)>(List::new(&good))), "there are 3 values for 1 fields");
    assert_eq!(
        fault(reader.read::<(i16, i64, &str)>(List::new(&good))),
        "column 2 (`type`): `text` in text format cannot be read as `i64`"
    );
    for row in [&grid, &shifted] {
        assert!(fault(reader.read::<Part<'_>>(List::new(row))).starts_with("column 3 (`sizes`): a `Vec` holds one"));
        assert!(reader.read::<(i16, &str, Array<i64>)>(List::new(row)).is_ok());
    }
}

#[derive(WireEncode, WireDecode)]
#[wire(big, magic = b"D", len = i32, includes_self, each(with = Text))]
struct Order {
    #[wire(count_of = id.., repr = u16)]
    columns: Computed,
    id: i64,
    price: f64,
    #[wire(via = Array<String>)]
    tags: Vec<String>,
}
row!(impl Columns for Order as Text { columns: Computed, id, price, tags });

#[test]
fn a_derived_row_is_described_and_checked() {
    let order = Order { columns: Computed, id: 1, price: 2.5, tags: vec!["a".into()] }.encode_twice().unwrap();
    assert_eq!(order, frame(b'D', b"\0\x03\0\0\0\x011\0\0\0\x032.5\0\0\0\x03{a}"));
    assert_eq!(Order::decode_exact(&order).unwrap().tags, ["a"]);

    let [id, price, tags] = [("id", Type::INT8, TEXT), ("price", Type::FLOAT8, TEXT), ("tags", Type::TEXT_ARRAY, TEXT)];
    assert_eq!(Order::description(&[]), Ok(describe(&[id, price, tags])));
    assert_eq!(fault(Order::description(&[BINARY])), "the field `id` is not written in binary format");

    let check = |columns: &[_]| Order::check(&describe(columns));
    let enums = Type { oid: 20_000, size: -1 };
    assert_eq!(check(&[("a", Type::INT4, TEXT), ("b", Type::FLOAT4, TEXT), ("c", enums, TEXT)]), Ok(()));
    assert_eq!(fault(check(&[id, price])), "there are 2 values for 3 fields");
    assert_eq!(fault(check(&[price, id, tags])), "column 1 (`price`): `float8` in text format cannot be read as `i64`");
    assert_eq!(fault(check(&[id, id, tags])), "column 2 (`id`): `int8` in text format cannot be read as `f64`");
    assert_eq!(
        fault(check(&[id, ("cost", Type::FLOAT8, BINARY), tags])),
        "column 2 (`cost`): the field `price` does not read binary format"
    );
}

#[test]
fn a_value_of_an_unknown_type_keeps_its_bytes_and_its_format() {
    let data_type = Type { oid: 20_000, size: 2 };
    let raw = Value::decode(data_type, BINARY, Some(&[0, 255])).unwrap().into_owned();
    assert_eq!(raw.data_type(), data_type);
    assert_eq!(BinaryRow::new([&raw]).encode_twice(), Ok(frame(b'D', b"\0\x01\0\0\0\x02\0\xff")));
    let error = fault(TextRow::new([&raw]).encode_twice());
    assert!(error.starts_with("TextRow.values[0]") && error.ends_with("the raw value is in another format"), "{error}");
}

#[test]
fn an_array_value_refuses_an_element_of_another_type() {
    let array = |element, value| Value::Array(element, Box::new(vec![Value::Null, value].into()));
    let encode = |format, value| MixedRow::new(&[format], [value]).encode_twice();
    for format in [TEXT, BINARY] {
        let error = fault(encode(format, array(Type::FLOAT8, Value::Int8(1))));
        assert!(error.contains("[1]") && error.ends_with("the element is `int8`, in an array of `float8`"), "{error}");
        assert!(encode(format, array(Type::TEXT, vec!["a"].into())).is_err());
        assert!(encode(format, array(Type::VARCHAR, "a".into())).is_ok());
        assert_eq!(encode(format, array(Type::POINT, "(1,2)".into())).is_ok(), format == TEXT);
    }
}

#[test]
fn captured_rows_are_read_as_values_and_written_again() {
    let mut rows = 0;
    for (file, lines) in captures().iter().filter(|(file, _)| file.contains("simple") || file.contains("wide")) {
        let (mut description, mut formats) = (None, Vec::new());
        for line in lines {
            match line.name.as_str() {
                "RowDescription" => {
                    let described = RowDescription::<Fields<'_>>::decode_exact(&line.bytes).unwrap();
                    formats = described.fields.iter().map(|field| field.format).collect();
                    description = Some(described);
                }
                "DataRow" => {
                    let values = DataRow::decode_exact(&line.bytes).unwrap().values;
                    let values: Vec<Value<'_>> = RowReader::new(&description.unwrap()).read(values).unwrap();
                    assert_eq!(MixedRow::new(&formats, values).encode_twice().unwrap(), line.bytes, "{file}");
                    rows += 1;
                }
                _ => {}
            }
        }
    }
    assert!(rows >= 10, "{rows}");
}

#[test]
fn an_owned_error_keeps_unknown_repeated_and_undecodable_fields() {
    let bytes = frame(b'E', b"SFEHLER\0VERROR\0C42P01\0Mgr\xf6\xdfe\0Z\0Magain\0\0");
    let error: Box<dyn std::error::Error + Send + Sync> =
        ServerError::from(ErrorResponse::decode_exact(&bytes).unwrap()).into();
    assert_eq!(error.to_string(), "ERROR: gr\u{fffd}\u{fffd}e (42P01)");
    let error = error.downcast::<ServerError>().unwrap();
    assert_eq!(
        (error.severity().unwrap(), error.message().unwrap()),
        ("ERROR".into(), Str::from_bytes(b"gr\xf6\xdfe"))
    );
    assert_eq!(ErrorResponse::new(&error.fields()).encode_twice(), Ok(bytes));
}

#[test]
fn a_derived_struct_has_its_own_order_however_its_fields_are_listed() {
    macro_rules! check {
        ($derive:ident) => {{
            #[derive($derive)]
            #[wire(big, magic = b"D", len = i32, includes_self, each(with = Binary))]
            #[allow(dead_code, reason = "only its description is used")]
            struct Sale<'a> {
                #[wire(count_of = id.., repr = u16)]
                columns: Computed,
                id: i64,
                r#type: &'a str,
                price: f64,
            }
            row!(impl Columns for Sale<'a> as Binary { columns: Computed, price, r#type, id });
            assert_eq!(Sale::type_oids(), [Type::INT8.oid, Type::TEXT.oid, Type::FLOAT8.oid]);
        }};
    }
    check!(WireEncode);
    check!(WireDecode);
}
