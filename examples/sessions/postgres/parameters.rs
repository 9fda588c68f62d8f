//! The formats and the parameter of a Bind.

use protoenc::{DecodeError, List};
use protoenc_postgres::{Binary, DecodeValue, Format, Text, Type};

use super::fault::{self, Fault};

/// The format of each of `count` parameters or columns.
pub fn formats(list: List<'_, Format>, count: usize, of: &'static str) -> Result<impl Iterator<Item = Format>, Fault> {
    if let Some(Format(code)) = list.iter().find(|format| ![Format::TEXT, Format::BINARY].contains(format)) {
        return Err(Fault::new(fault::INVALID_PARAMETER_VALUE, format!("unsupported format code {code}")));
    }
    let mismatch =
        || Fault::new(fault::PROTOCOL_VIOLATION, format!("Bind has {} formats for {count} {of}", list.len()));
    Format::expand(list, count).ok_or_else(mismatch)
}

pub fn read_limit(value: Option<&[u8]>, format: Format, type_oid: u32) -> Result<u64, Fault> {
    let invalid = || Fault::new(fault::INVALID_ROW_COUNT_IN_LIMIT, "the limit must not be negative or NULL");
    let value = value.ok_or_else(invalid)?;
    let limit = match type_oid {
        oid if oid == Type::INT2.oid => read::<i16>(value, format).map(i64::from),
        oid if oid == Type::INT4.oid => read::<i32>(value, format).map(i64::from),
        _ => read::<i64>(value, format),
    };
    let sqlstate =
        if format == Format::TEXT { fault::INVALID_TEXT_REPRESENTATION } else { fault::INVALID_BINARY_REPRESENTATION };
    limit.map_err(|error| Fault::new(sqlstate, format!("parameter $1: {error}")))?.try_into().map_err(|_| invalid())
}

fn read<'a, T: DecodeValue<'a, Text> + DecodeValue<'a, Binary>>(
    value: &'a [u8],
    format: Format,
) -> Result<T, DecodeError> {
    match format {
        Format::TEXT => DecodeValue::<Text>::decode_value(value),
        _ => DecodeValue::<Binary>::decode_value(value),
    }
}
