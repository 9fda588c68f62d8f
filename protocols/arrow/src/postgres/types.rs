//! The PostgreSQL type of each kind of column.

use protoenc_postgres::Type;

use crate::kind::Kind;

pub(super) const MOST_DIMENSIONS: usize = 6;

/// The type of the values, or of an array's elements.
pub(super) fn element_type(kind: &Kind) -> Type {
    match kind {
        Kind::Null | Kind::Text => Type::TEXT,
        Kind::Bool => Type::BOOL,
        // There are no unsigned types, and none of one byte.
        Kind::Int { bytes, is_signed } => match bytes << u8::from(!is_signed) {
            ..=2 => Type::INT2,
            4 => Type::INT4,
            8 => Type::INT8,
            _ => Type::NUMERIC,
        },
        Kind::Float32 => Type::FLOAT4,
        Kind::Float64 => Type::FLOAT8,
        Kind::Decimal { .. } => Type::NUMERIC,
        Kind::Date { .. } => Type::DATE,
        Kind::Time(_) => Type::TIME,
        Kind::Timestamp { has_zone: false, .. } => Type::TIMESTAMP,
        Kind::Timestamp { has_zone: true, .. } => Type::TIMESTAMPTZ,
        Kind::Duration(_) | Kind::Interval => Type::INTERVAL,
        Kind::Json => Type::JSON,
        Kind::Bytes => Type::BYTEA,
        Kind::Uuid => Type::UUID,
        Kind::List(item) => element_type(item),
    }
}

/// The column's type and its modifier. `None` for lists that are nested too deeply.
pub(super) fn column_type(kind: &Kind) -> Option<(Type, i32)> {
    let (innermost, depth) = kind.innermost();
    let modifier = match *innermost {
        // The scale has 11 bits, and may be negative.
        Kind::Decimal { precision, scale } => (i32::from(precision) << 16 | i32::from(scale) & 0x7ff) + 4,
        _ => -1,
    };
    match depth {
        0 => Some((element_type(kind), modifier)),
        1..=MOST_DIMENSIONS => Some((element_type(kind).array()?, modifier)),
        _ => None,
    }
}
