//! What a result set says about its columns.

use protoenc::{List, WireDecode, WireEncode};

use crate::handshake::UTF8MB4;
use crate::{Capabilities, ColumnType, ValueType};

/// The first message of a result set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(ctx = Capabilities, validate = Self::has_columns)]
pub struct ColumnCount {
    /// How many columns there are: at least one.
    #[wire(repr = lenenc)]
    pub count: u64,
    /// Whether their definitions follow. It comes after the count, whatever MySQL's manual says.
    #[wire(
        when = ctx.intersects(Capabilities::OPTIONAL_RESULTSET_METADATA | Capabilities::MARIADB_CACHE_METADATA),
        default = true
    )]
    pub metadata_follows: bool,
}

impl ColumnCount {
    /// Announces `count` definitions.
    pub const fn new(count: usize) -> Self {
        Self { count: count as u64, metadata_follows: true }
    }

    fn has_columns(&self) -> Result<(), &'static str> {
        if self.count > 0 { Ok(()) } else { Err("a count of zero would be read as an OK") }
    }
}

/// One column of a result, or one parameter of a prepared statement.
///
/// ```
/// use protoenc::{WireDecode, WireEncode};
/// use protoenc_mysql::{Capabilities, ColumnDefinition41, ColumnType, ValueType};
///
/// let column = ColumnDefinition41 { table: b"orders", ..ColumnDefinition41::new("id", ColumnType::LONGLONG) };
/// let bytes = column.encode_to_vec_with(Capabilities::PROTOCOL_41)?;
///
/// let decoded = ColumnDefinition41::decode_exact_with(Capabilities::PROTOCOL_41, &bytes)?;
/// assert_eq!((decoded.name, decoded.value_type()), (&b"id"[..], ValueType::signed(ColumnType::LONGLONG)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(little, ctx = Capabilities)]
pub struct ColumnDefinition41<'a> {
    /// Always `def`.
    #[wire(len = lenenc)]
    pub catalog: &'a [u8],
    /// The database.
    #[wire(len = lenenc)]
    pub schema: &'a [u8],
    /// The table, as the query calls it.
    #[wire(len = lenenc)]
    pub table: &'a [u8],
    /// The table's own name.
    #[wire(len = lenenc)]
    pub org_table: &'a [u8],
    /// The column, as the query calls it.
    #[wire(len = lenenc)]
    pub name: &'a [u8],
    /// The column's own name.
    #[wire(len = lenenc)]
    pub org_name: &'a [u8],
    /// What MariaDB knows beyond `column_type`.
    #[wire(when = ctx.contains(Capabilities::MARIADB_EXTENDED_METADATA), len = lenenc)]
    pub extended: List<'a, ExtendedMetadata<'a>>,
    /// The collation of the values; 63 is binary.
    #[wire(magic = b"\x0c")]
    pub collation: u16,
    /// The most bytes that a value takes as text.
    pub column_length: u32,
    /// The type of the values.
    pub column_type: ColumnType,
    /// Keys, signedness and more.
    pub flags: ColumnFlags,
    /// Digits after the point; 31 and more mean that it floats.
    #[wire(pad_after = 2)]
    pub decimals: u8,
}

impl<'a> ColumnDefinition41<'a> {
    /// A nullable column of no table. Strings are `utf8mb4`, and all other types binary. Times have six
    /// [`decimals`](Self::decimals), since clients drop the digits that a column does not declare. For a `DECIMAL`
    /// there is [`decimal`](Self::decimal).
    pub fn new(name: &'a str, column_type: ColumnType) -> Self {
        const BINARY: u16 = 63;
        let is_text = matches!(column_type, ColumnType::VARCHAR | ColumnType::VAR_STRING | ColumnType::STRING);
        let decimals = match column_type {
            ColumnType::FLOAT | ColumnType::DOUBLE => 31,
            ColumnType::DATETIME | ColumnType::TIMESTAMP | ColumnType::TIME => 6,
            _ => 0,
        };
        Self {
            catalog: b"def",
            schema: b"",
            table: b"",
            org_table: b"",
            name: name.as_bytes(),
            org_name: b"",
            extended: List::new(&[]),
            collation: if is_text { UTF8MB4.into() } else { BINARY },
            column_length: 0,
            column_type,
            flags: ColumnFlags::empty(),
            decimals,
        }
    }

    /// A nullable, signed `DECIMAL(precision, scale)` of no table. An `UNSIGNED` one has a length of one less.
    ///
    /// ```
    /// use protoenc_mysql::ColumnDefinition41;
    ///
    /// let price = ColumnDefinition41::decimal("price", 10, 2);
    /// assert_eq!((price.precision(), price.decimals, price.column_length), (Some(10), 2, 12));
    /// ```
    pub fn decimal(name: &'a str, precision: u8, scale: u8) -> Self {
        let column = Self { decimals: scale, ..Self::new(name, ColumnType::NEWDECIMAL) };
        Self { column_length: u32::from(precision) + column.sign_and_point(), ..column }
    }

    /// How many digits a `DECIMAL` has, from its length. `None` for another type, or for a length that leaves no digit.
    pub fn precision(&self) -> Option<u8> {
        let digits = self.column_length.checked_sub(self.sign_and_point())?.try_into().ok()?;
        (matches!(self.column_type, ColumnType::NEWDECIMAL | ColumnType::DECIMAL) && digits > 0).then_some(digits)
    }

    /// What a `DECIMAL`'s length counts besides its digits.
    fn sign_and_point(&self) -> u32 {
        u32::from(!self.flags.contains(ColumnFlags::UNSIGNED)) + u32::from(self.decimals > 0)
    }

    /// What a binary row needs to know about this column.
    pub const fn value_type(&self) -> ValueType {
        if self.flags.contains(ColumnFlags::UNSIGNED) {
            ValueType::unsigned(self.column_type)
        } else {
            ValueType::signed(self.column_type)
        }
    }
}

/// A column as `COM_FIELD_LIST` describes it.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(ctx = Capabilities)]
pub struct FieldDefinition<'a> {
    /// The column.
    pub column: ColumnDefinition41<'a>,
    /// Its default value, as text.
    #[wire(len = lenenc, null = b"\xfb")]
    pub default: Option<&'a [u8]>,
}

/// One entry of [`ColumnDefinition41::extended`].
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(tag_type = u8, len = lenenc)]
#[non_exhaustive]
pub enum ExtendedMetadata<'a> {
    /// The name of the type, such as `point` or `uuid`.
    #[wire(tag = 0)]
    TypeName(#[wire(rest)] &'a [u8]),
    /// The format of the values, such as `json`.
    #[wire(tag = 1)]
    Format(#[wire(rest)] &'a [u8]),
    /// A kind of entry that this crate does not know.
    #[wire(other)]
    Other {
        /// Its kind byte.
        kind: u8,
        /// Its text.
        #[wire(rest)]
        data: &'a [u8],
    },
}

bitflags::bitflags! {
    /// Properties of a column. Unknown bits are kept.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, WireEncode, WireDecode)]
    #[wire(little)]
    pub struct ColumnFlags: u16 {
        /// It is never NULL.
        const NOT_NULL = 0x0001;
        /// It is part of the primary key.
        const PRIMARY_KEY = 0x0002;
        /// It is part of a unique key.
        const UNIQUE_KEY = 0x0004;
        /// It is part of a key that is not unique.
        const MULTIPLE_KEY = 0x0008;
        /// It is a `BLOB` or a `TEXT`.
        const BLOB = 0x0010;
        /// Its numbers have no sign.
        const UNSIGNED = 0x0020;
        /// Its numbers are padded with zeroes as text.
        const ZEROFILL = 0x0040;
        /// It compares as bytes.
        const BINARY = 0x0080;
        /// It is an `ENUM`, although its type is [`ColumnType::STRING`].
        const ENUM = 0x0100;
        /// It is `AUTO_INCREMENT`.
        const AUTO_INCREMENT = 0x0200;
        /// It is a `TIMESTAMP`.
        const TIMESTAMP = 0x0400;
        /// It is a `SET`, although its type is [`ColumnType::STRING`].
        const SET = 0x0800;
        /// It has no default value.
        const NO_DEFAULT_VALUE = 0x1000;
        /// It is set to the current time on every update.
        const ON_UPDATE_NOW = 0x2000;
        /// It is part of some key.
        const PART_KEY = 0x4000;
        /// It is a number.
        const NUM = 0x8000;

        const _ = !0;
    }
}
