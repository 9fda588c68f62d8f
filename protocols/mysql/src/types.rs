//! The types of columns and parameters.

use protoenc::{WireDecode, WireEncode};

use crate::Capabilities;

/// A type code. Values of a code that is not listed here are read as strings, as the servers read them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, WireEncode, WireDecode)]
pub struct ColumnType(pub u8);

impl ColumnType {
    /// `DECIMAL` before MySQL 5.0.
    pub const DECIMAL: Self = Self(0);
    /// `TINYINT` and `BOOL`.
    pub const TINY: Self = Self(1);
    /// `SMALLINT`.
    pub const SHORT: Self = Self(2);
    /// `INT`.
    pub const LONG: Self = Self(3);
    /// `FLOAT`.
    pub const FLOAT: Self = Self(4);
    /// `DOUBLE`.
    pub const DOUBLE: Self = Self(5);
    /// The type of a bare `NULL`.
    pub const NULL: Self = Self(6);
    /// `TIMESTAMP`.
    pub const TIMESTAMP: Self = Self(7);
    /// `BIGINT`.
    pub const LONGLONG: Self = Self(8);
    /// `MEDIUMINT`, which takes four bytes.
    pub const INT24: Self = Self(9);
    /// `DATE`.
    pub const DATE: Self = Self(10);
    /// `TIME`.
    pub const TIME: Self = Self(11);
    /// `DATETIME`.
    pub const DATETIME: Self = Self(12);
    /// `YEAR`, which takes two bytes.
    pub const YEAR: Self = Self(13);
    /// `VARCHAR` as a parameter; columns have [`VAR_STRING`](Self::VAR_STRING).
    pub const VARCHAR: Self = Self(15);
    /// `BIT`.
    pub const BIT: Self = Self(16);
    /// MySQL's `VECTOR`.
    pub const VECTOR: Self = Self(242);
    /// MySQL's `JSON`. MariaDB's is a [`BLOB`](Self::BLOB).
    pub const JSON: Self = Self(245);
    /// `DECIMAL`, which is text in both formats.
    pub const NEWDECIMAL: Self = Self(246);
    /// `ENUM` inside a server; columns have [`STRING`](Self::STRING) and a flag.
    pub const ENUM: Self = Self(247);
    /// `SET` inside a server; columns have [`STRING`](Self::STRING) and a flag.
    pub const SET: Self = Self(248);
    /// `TINYBLOB` as a parameter.
    pub const TINY_BLOB: Self = Self(249);
    /// `MEDIUMBLOB` as a parameter.
    pub const MEDIUM_BLOB: Self = Self(250);
    /// `LONGBLOB` as a parameter.
    pub const LONG_BLOB: Self = Self(251);
    /// A `BLOB` or `TEXT` column of any size.
    pub const BLOB: Self = Self(252);
    /// `VARCHAR` and `VARBINARY`.
    pub const VAR_STRING: Self = Self(253);
    /// `CHAR`, `BINARY`, `ENUM` and `SET`.
    pub const STRING: Self = Self(254);
    /// The spatial types.
    pub const GEOMETRY: Self = Self(255);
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
