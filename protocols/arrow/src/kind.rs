//! What a column's values mean, however Arrow lays them out.

use arrow_schema::{DataType, Field, TimeUnit};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Null,
    Bool,
    Int { bytes: u8, is_signed: bool },
    Float32,
    Float64,
    Decimal { precision: u8, scale: i8 },
    Date { in_millis: bool },
    Time(TimeUnit),
    Timestamp { unit: TimeUnit, has_zone: bool },
    Duration(TimeUnit),
    Interval,
    Text,
    Json,
    Bytes,
    Uuid,
    List(Box<Kind>),
}

impl Kind {
    /// The error is the type, perhaps that of a list's elements, which has no mapping.
    pub(crate) fn of(field: &Field) -> Result<Self, &DataType> {
        Self::of_values(field.data_type(), field.extension_type_name())
    }

    fn of_values<'a>(data_type: &'a DataType, extension: Option<&str>) -> Result<Self, &'a DataType> {
        use DataType::*;
        Ok(match *data_type {
            Null => Self::Null,
            Boolean => Self::Bool,
            Int8 | Int16 | Int32 | Int64 | UInt8 | UInt16 | UInt32 | UInt64 => {
                let bytes = data_type.primitive_width().ok_or(data_type)? as u8;
                Self::Int { bytes, is_signed: data_type.is_signed_integer() }
            }
            Float16 | Float32 => Self::Float32,
            Float64 => Self::Float64,
            Decimal32(precision, scale)
            | Decimal64(precision, scale)
            | Decimal128(precision, scale)
            | Decimal256(precision, scale) => Self::Decimal { precision, scale },
            Date32 => Self::Date { in_millis: false },
            Date64 => Self::Date { in_millis: true },
            Time32(unit @ (TimeUnit::Second | TimeUnit::Millisecond))
            | Time64(unit @ (TimeUnit::Microsecond | TimeUnit::Nanosecond)) => Self::Time(unit),
            Timestamp(unit, ref zone) => {
                Self::Timestamp { unit, has_zone: zone.as_ref().is_some_and(|zone| !zone.is_empty()) }
            }
            Duration(unit) => Self::Duration(unit),
            Interval(_) => Self::Interval,
            Utf8 | LargeUtf8 | Utf8View if extension == Some("arrow.json") => Self::Json,
            Utf8 | LargeUtf8 | Utf8View => Self::Text,
            FixedSizeBinary(16) if extension == Some("arrow.uuid") => Self::Uuid,
            Binary | LargeBinary | BinaryView | FixedSizeBinary(_) => Self::Bytes,
            Dictionary(ref keys, ref values) if keys.is_dictionary_key_type() => Self::of_values(values, extension)?,
            List(ref item)
            | LargeList(ref item)
            | ListView(ref item)
            | LargeListView(ref item)
            | FixedSizeList(ref item, _) => Self::List(Box::new(Self::of(item)?)),
            _ => return Err(data_type),
        })
    }

    /// What is inside all the levels of lists, and how many levels there are.
    pub(crate) fn innermost(&self) -> (&Self, usize) {
        let (mut kind, mut depth) = (self, 0);
        while let Self::List(item) = kind {
            (kind, depth) = (item, depth + 1);
        }
        (kind, depth)
    }
}

/// How many digits of a second the unit has, up to the six that the protocols hold.
pub(crate) fn decimals(unit: TimeUnit) -> u8 {
    match unit {
        TimeUnit::Second => 0,
        TimeUnit::Millisecond => 3,
        TimeUnit::Microsecond | TimeUnit::Nanosecond => 6,
    }
}
