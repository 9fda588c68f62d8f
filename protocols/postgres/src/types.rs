//! How columns and parameters name their type and format.

use protoenc::{List, WireDecode, WireEncode};

/// A format code. Only text and binary are defined, but the server passes others through, and so does this type.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, WireEncode, WireDecode)]
#[wire(big)]
pub struct Format(pub i16);

impl Format {
    /// Values as the type's output function prints them.
    pub const TEXT: Self = Self(0);
    /// Values as the type's send function writes them.
    pub const BINARY: Self = Self(1);

    /// The format of each of `count` values, from a list as [`Bind`](crate::Bind) and
    /// [`FunctionCall`](crate::FunctionCall) carry it: empty for all text, one entry for all values, or one for each.
    /// `None` if the list has any other length.
    ///
    /// ```
    /// use protoenc::List;
    /// use protoenc_postgres::Format;
    ///
    /// let formats = Format::expand(List::new(&[Format::BINARY]), 3).unwrap();
    /// assert!(formats.eq([Format::BINARY; 3]));
    /// assert!(Format::expand(List::new(&[Format::TEXT; 2]), 3).is_none());
    /// ```
    pub fn expand(list: List<'_, Self>, count: usize) -> Option<impl Iterator<Item = Self>> {
        let for_all = list.iter().next().unwrap_or(Self::TEXT);
        (list.len() <= 1 || list.len() == count).then(|| list.iter().chain(std::iter::repeat(for_all)).take(count))
    }
}

/// A data type, as the catalog `pg_type` has it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type {
    /// Its object id.
    pub oid: u32,
    /// The size of a value in bytes; negative if that varies.
    pub size: i16,
}

macro_rules! built_in_types {
    ($($constant:ident = $name:literal, $oid:literal, $size:literal;)*) => {
        impl Type {
            $(
                #[doc = concat!("The built-in type `", $name, "`.")]
                pub const $constant: Self = Self { oid: $oid, size: $size };
            )*

            /// Each of the constants, with its name.
            pub(crate) const BUILT_IN: &[(Self, &str)] = &[$((Self::$constant, stringify!($constant))),*];
        }
    };
}

built_in_types! {
    BOOL = "bool", 16, 1;
    BYTEA = "bytea", 17, -1;
    INT8 = "int8", 20, 8;
    INT2 = "int2", 21, 2;
    INT4 = "int4", 23, 4;
    TEXT = "text", 25, -1;
    OID = "oid", 26, 4;
    JSON = "json", 114, -1;
    FLOAT4 = "float4", 700, 4;
    FLOAT8 = "float8", 701, 8;
    UNKNOWN = "unknown", 705, -2;
    VARCHAR = "varchar", 1043, -1;
    DATE = "date", 1082, 4;
    TIMESTAMP = "timestamp", 1114, 8;
    TIMESTAMPTZ = "timestamptz", 1184, 8;
    NUMERIC = "numeric", 1700, -1;
    UUID = "uuid", 2950, 16;
    JSONB = "jsonb", 3802, -1;
}
