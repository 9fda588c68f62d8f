//! The MySQL definition of each kind of column. Lengths are those that a server gives for the same type.

use arrow_schema::{DataType, Field};
use protoenc_mysql::{ColumnDefinition41, ColumnFlags, ColumnType};

use crate::kind::{Kind, decimals};
use crate::plan::Plan;

const BINARY_COLLATION: u16 = 63;

/// Arrow's strings have no limit. Clients size buffers and tables by this, and take longer values all the same.
const STRING_LENGTH: u32 = 65_535;

pub(super) fn definitions(plan: &Plan) -> impl Iterator<Item = ColumnDefinition41<'_>> {
    plan.fields.iter().zip(&plan.kinds).map(|(field, kind)| {
        let mut column = definition(field.name(), kind);
        column.flags.set(ColumnFlags::NOT_NULL, is_never_null(field));
        column
    })
}

/// Arrow does not count a NULL among a dictionary's values against the field.
fn is_never_null(field: &Field) -> bool {
    !field.is_nullable() && !matches!(field.data_type(), DataType::Null | DataType::Dictionary(..))
}

fn definition<'a>(name: &'a str, kind: &Kind) -> ColumnDefinition41<'a> {
    let sized =
        |column_type, column_length| ColumnDefinition41 { column_length, ..ColumnDefinition41::new(name, column_type) };
    let timed = |column_type, whole: u32, unit| {
        let decimals = decimals(unit);
        let fraction = u32::from(decimals) + u32::from(decimals > 0);
        ColumnDefinition41 { decimals, flags: ColumnFlags::BINARY, ..sized(column_type, whole + fraction) }
    };
    match *kind {
        Kind::Null => sized(ColumnType::NULL, 0),
        Kind::Bool => sized(ColumnType::TINY, 1),
        Kind::Int { bytes, is_signed } => {
            let (column_type, unsigned, signed) = match bytes {
                1 => (ColumnType::TINY, 3, 4),
                2 => (ColumnType::SHORT, 5, 6),
                4 => (ColumnType::LONG, 10, 11),
                _ => (ColumnType::LONGLONG, 20, 20),
            };
            let unsigned = ColumnDefinition41 { flags: ColumnFlags::UNSIGNED, ..sized(column_type, unsigned) };
            if is_signed { sized(column_type, signed) } else { unsigned }
        }
        Kind::Float32 => sized(ColumnType::FLOAT, 12),
        Kind::Float64 => sized(ColumnType::DOUBLE, 22),
        // A negative scale becomes zeros before the point.
        Kind::Decimal { precision, scale } => {
            ColumnDefinition41::decimal(name, precision.saturating_add(scale.min(0).unsigned_abs()), scale.max(0) as u8)
        }
        Kind::Date { .. } => ColumnDefinition41 { flags: ColumnFlags::BINARY, ..sized(ColumnType::DATE, 10) },
        Kind::Time(unit) | Kind::Duration(unit) => timed(ColumnType::TIME, 10, unit),
        Kind::Timestamp { unit, has_zone: false } => timed(ColumnType::DATETIME, 19, unit),
        Kind::Timestamp { unit, has_zone: true } => timed(ColumnType::TIMESTAMP, 19, unit),
        Kind::Bytes => ColumnDefinition41 {
            collation: BINARY_COLLATION,
            flags: ColumnFlags::BINARY,
            ..sized(ColumnType::VAR_STRING, STRING_LENGTH)
        },
        // A character counts as four bytes.
        Kind::Uuid => sized(ColumnType::VAR_STRING, 4 * 36),
        Kind::Interval | Kind::Text | Kind::Json | Kind::List(_) => sized(ColumnType::VAR_STRING, STRING_LENGTH),
    }
}
