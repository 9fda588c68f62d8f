//! The types of columns and parameters.

use std::fmt;

use protoenc::{WireDecode, WireEncode};

use crate::Capabilities;

/// A type code. Values of a code that is not listed here are read as strings, as the servers read them.
#[derive(Clone, Copy, PartialEq, Eq, Hash, WireEncode, WireDecode)]
pub struct ColumnType(pub u8);

/// Declares the constants, and prints a type by the name of its constant.
macro_rules! column_types {
    ($($(#[$doc:meta])* $name:ident = $code:literal;)*) => {
        impl ColumnType {
            $($(#[$doc])* pub const $name: Self = Self($code);)*
        }

        impl fmt::Debug for ColumnType {
            #[inline]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self.0 {
                    $($code => f.write_str(stringify!($name)),)*
                    code => write!(f, "ColumnType({code})"),
                }
            }
        }
    };
}

column_types! {
    /// `DECIMAL` before MySQL 5.0.
    DECIMAL = 0;
    /// `TINYINT` and `BOOL`.
    TINY = 1;
    /// `SMALLINT`.
    SHORT = 2;
    /// `INT`.
    LONG = 3;
    /// `FLOAT`.
    FLOAT = 4;
    /// `DOUBLE`.
    DOUBLE = 5;
    /// The type of a bare `NULL`.
    NULL = 6;
    /// `TIMESTAMP`.
    TIMESTAMP = 7;
    /// `BIGINT`.
    LONGLONG = 8;
    /// `MEDIUMINT`, which takes four bytes.
    INT24 = 9;
    /// `DATE`.
    DATE = 10;
    /// `TIME`.
    TIME = 11;
    /// `DATETIME`.
    DATETIME = 12;
    /// `YEAR`, which takes two bytes.
    YEAR = 13;
    /// `VARCHAR` as a parameter; columns have [`VAR_STRING`](Self::VAR_STRING).
    VARCHAR = 15;
    /// `BIT`.
    BIT = 16;
    /// MySQL's `VECTOR`.
    VECTOR = 242;
    /// MySQL's `JSON`. MariaDB's is a [`BLOB`](Self::BLOB).
    JSON = 245;
    /// `DECIMAL`, which is text in both formats.
    NEWDECIMAL = 246;
    /// `ENUM` inside a server; columns have [`STRING`](Self::STRING) and a flag.
    ENUM = 247;
    /// `SET` inside a server; columns have [`STRING`](Self::STRING) and a flag.
    SET = 248;
    /// `TINYBLOB` as a parameter.
    TINY_BLOB = 249;
    /// `MEDIUMBLOB` as a parameter.
    MEDIUM_BLOB = 250;
    /// `LONGBLOB` as a parameter.
    LONG_BLOB = 251;
    /// A `BLOB` or `TEXT` column of any size.
    BLOB = 252;
    /// `VARCHAR` and `VARBINARY`.
    VAR_STRING = 253;
    /// `CHAR`, `BINARY`, `ENUM` and `SET`.
    STRING = 254;
    /// The spatial types.
    GEOMETRY = 255;
}

/// All that decides how a value looks in the binary format. On the wire it is a parameter's two type bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, WireEncode, WireDecode)]
pub struct ValueType {
    /// The type code.
    pub column_type: ColumnType,
    /// `0x80` if integers are unsigned. No other bit has a meaning.
    pub flags: u8,
}

impl ValueType {
    const UNSIGNED: u8 = 0x80;

    /// A signed integer, or a type that is no integer.
    pub const fn signed(column_type: ColumnType) -> Self {
        Self { column_type, flags: 0 }
    }

    /// An unsigned integer.
    pub const fn unsigned(column_type: ColumnType) -> Self {
        Self { column_type, flags: Self::UNSIGNED }
    }

    /// A type with the same binary form that the server takes as a parameter.
    ///
    /// MariaDB reads no value for `INT24`, `YEAR`, `BIT` and `GEOMETRY`, so it stores NULL and misreads the parameters
    /// that follow. MySQL refuses these four, `ENUM` and `SET`. Only MySQL knows `JSON` and `VECTOR`.
    pub(crate) fn as_parameter(self, capabilities: Capabilities) -> Self {
        let is_mysql = capabilities.intersects(Capabilities::MYSQL | Capabilities::QUERY_ATTRIBUTES);
        let column_type = match self.column_type {
            ColumnType::INT24 => ColumnType::LONG,
            ColumnType::YEAR => ColumnType::SHORT,
            ColumnType::BIT | ColumnType::GEOMETRY => ColumnType::BLOB,
            ColumnType::ENUM | ColumnType::SET => ColumnType::STRING,
            ColumnType::JSON if !is_mysql => ColumnType::STRING,
            ColumnType::VECTOR if !is_mysql => ColumnType::BLOB,
            taken => taken,
        };
        Self { column_type, ..self }
    }

    /// Whether integers of this type are unsigned.
    pub const fn is_unsigned(self) -> bool {
        self.flags & Self::UNSIGNED != 0
    }
}

impl From<ColumnType> for ValueType {
    fn from(column_type: ColumnType) -> Self {
        Self::signed(column_type)
    }
}
