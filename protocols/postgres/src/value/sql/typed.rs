//! Which [`Type`] each of the SQL types is.

use super::{Date, Inet, Interval, Json, Jsonb, Numeric, OffsetTimestamptz, Time, Timestamp, Timestamptz, Uuid};
use crate::{Format, Type, Typed};

macro_rules! exactly {
    ($($type:ty: $own:ident;)*) => {$(
        impl Typed for $type {
            const TYPE: Type = Type::$own;
        }
    )*};
}

exactly! {
    Date: DATE;
    Time: TIME;
    Timestamp: TIMESTAMP;
    Timestamptz: TIMESTAMPTZ;
    OffsetTimestamptz: TIMESTAMPTZ;
    Interval: INTERVAL;
    Uuid: UUID;
}

/// Types that are also read from others: in any format, or in text format only.
macro_rules! also {
    ($($(#[$doc:meta])* [$($generics:tt)*] $type:ty: $($any:ident)|+ $(, in text $($text:ident)|+)?;)*) => {$(
        $(#[$doc])*
        impl<$($generics)*> Typed for $type {
            const TYPE: Type = [$(Type::$any),+][0];

            #[inline]
            fn accepts(data_type: Type, format: Format) -> bool {
                let in_text: &[u32] = &[$($(Type::$text.oid),+)?];
                [$(Type::$any.oid),+].contains(&data_type.oid) || format == Format::TEXT && in_text.contains(&data_type.oid)
            }
        }
    )*};
}

also! {
    /// It also reads a `cidr`.
    [] Inet: INET | CIDR;
    /// In text format it also reads the integers.
    [] Numeric: NUMERIC, in text INT2 | INT4 | INT8;
    /// In text format it also reads a `jsonb`.
    [T] Json<T>: JSON, in text JSONB;
    /// In text format it also reads a `json`.
    [T] Jsonb<T>: JSONB, in text JSON;
}
