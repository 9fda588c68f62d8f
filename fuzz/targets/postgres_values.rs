//! PostgreSQL's values and arrays, in both formats: what decodes is written again, and reads back as the same.
#![no_main]

use std::time::SystemTime;

use protoenc::WireEncode;
use protoenc_postgres::*;

const ROW_HEADER: usize = 11;

/// `1e131071` is long in text format, and would take most of the time.
const LONGEST: usize = 20_000;

const TYPES: [Type; 20] = [
    Type::BOOL,
    Type::INT2,
    Type::INT8,
    Type::OID,
    Type::FLOAT4,
    Type::FLOAT8,
    Type::NUMERIC,
    Type::TEXT,
    Type::BYTEA,
    Type::DATE,
    Type::TIME,
    Type::TIMESTAMP,
    Type::TIMESTAMPTZ,
    Type::INTERVAL,
    Type::UUID,
    Type::JSON,
    Type::JSONB,
    Type::INET,
    // These have no variant, and an array of boxes has its own delimiter.
    Type::BOX,
    Type::POINT,
];

/// The bytes of a value, which must be the same with and without a size pass. `None` if there are too many.
fn written(value: &(impl EncodeValue<Text> + EncodeValue<Binary>), format: Format) -> Option<Vec<u8>> {
    fn twice(row: impl WireEncode<Context = ()>) -> Option<Vec<u8>> {
        let len = Some(row.encoded_len().unwrap()).filter(|&len| len < LONGEST)?;
        let (cold, mut warm) = (row.encode_to_vec().unwrap(), Vec::with_capacity(len + 100));
        assert_eq!((row.encode(&mut warm).unwrap(), &warm), (len, &cold));
        Some(cold[ROW_HEADER..].to_vec())
    }
    if format == Format::TEXT { twice(TextRow::new([value])) } else { twice(BinaryRow::new([value])) }
}

fn check_value(data_type: Type, format: Format, bytes: &[u8]) {
    let Ok(value) = Value::decode(data_type, format, Some(bytes)) else { return };
    let scalar = data_type.element().unwrap_or(data_type);
    let is_raw = matches!(scalar, Type::BOX | Type::POINT);
    for to in [Format::TEXT, Format::BINARY].into_iter().filter(|&to| to == format || !is_raw) {
        let Some(bytes) = written(&value, to) else { continue };
        let again = Value::decode(data_type, to, Some(&bytes)).unwrap();
        // A float's NaN is not equal to itself.
        assert!(again == value || matches!(scalar, Type::FLOAT4 | Type::FLOAT8), "{value:?} became {again:?}");
        assert_eq!(written(&again, to).as_ref(), Some(&bytes));
    }
    match value {
        Value::Numeric(number) => {
            let scale = bytes.len() as i16 % 50 - 10;
            if let Some(unscaled) = number.to_unscaled(scale) {
                let own = number.scale() as i16;
                assert_eq!(Numeric::new(unscaled, scale).to_unscaled(own), number.to_unscaled(own));
            }
        }
        Value::Timestamptz(instant) => {
            let seconds = bytes.iter().fold(0_i32, |sum, &byte| (sum * 31 + i32::from(byte)) % 115_199) - 57_599;
            assert_eq!(instant.at_offset(seconds).unwrap().to_string().parse(), Ok(instant));
        }
        _ => {}
    }
}

fn check_typed<T>(format: Format, bytes: &[u8])
where
    T: EncodeValue<Text> + EncodeValue<Binary> + for<'de> DecodeValue<'de, Text> + for<'de> DecodeValue<'de, Binary>,
    T: PartialEq + std::fmt::Debug,
{
    let read = |format, bytes: &[u8]| match format {
        Format::TEXT => <T as DecodeValue<Text>>::decode_value(bytes),
        _ => <T as DecodeValue<Binary>>::decode_value(bytes),
    };
    let Ok(value) = read(format, bytes) else { return };
    for to in [Format::TEXT, Format::BINARY] {
        assert!(written(&value, to).is_none_or(|bytes| read(to, &bytes).unwrap() == value), "{value:?}");
    }
}

// The first byte chooses the format, whether it is an array, and the type.
libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [choice, bytes @ ..] = data else { return };
    let (format, is_array) = (Format((choice & 1).into()), choice & 2 != 0);
    match TYPES.get(usize::from(choice >> 2) % (TYPES.len() + 1)) {
        Some(element) if is_array => check_value(element.array().unwrap(), format, bytes),
        Some(&scalar) => check_value(scalar, format, bytes),
        None if is_array => {
            check_typed::<Array<Option<String>>>(format, bytes);
            check_typed::<Array<i32>>(format, bytes);
        }
        None => check_typed::<SystemTime>(format, bytes),
    }
});
