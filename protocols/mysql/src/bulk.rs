//! MariaDB's execution of one statement for many rows of values.

use std::fmt;

use protoenc::{DecodeError, EncodeError, FieldDecode, FieldEncode, Reader, WireDecode, WireEncode, Writer};

use crate::parameters::{Types, are_sent_alike, pop};
use crate::value::sum;
use crate::{Binary, Capabilities, CommandContext, Value, ValueType};

bitflags::bitflags! {
    /// Options of a [`BulkExecute`]. Unknown bits are kept.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, WireEncode, WireDecode)]
    #[wire(little)]
    pub struct BulkFlags: u16 {
        /// Answer with a result set that has each row's id and count.
        const SEND_UNIT_RESULTS = 64;
        /// The types come before the rows. Without it, those that were sent last apply.
        const SEND_TYPES_TO_SERVER = 128;

        const _ = !0;
    }
}

/// The fields of [`Command::StmtBulkExecute`](crate::Command::StmtBulkExecute).
///
/// ```
/// use protoenc::WireEncode;
/// use protoenc_mysql::{BulkExecute, BulkRows, BulkValue, ColumnType, CommandContext, Value};
///
/// let (types, values) = ([ColumnType::TINY.into()], [BulkValue::Value(Value::Int(7)), BulkValue::Default]);
/// let bulk = BulkExecute::new(1, BulkRows::new(&types, &values));
/// assert_eq!(bulk.encode_to_vec_with(CommandContext::default())?, b"\x01\0\0\0\x80\0\x01\0\0\x07\x02");
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, PartialEq, WireEncode, WireDecode)]
#[wire(little, ctx = CommandContext<'a>, validate = Self::has_one_body)]
pub struct BulkExecute<'a> {
    /// The statement.
    pub statement_id: u32,
    /// Options.
    pub flags: BulkFlags,
    /// `None` if the statement or its types are unknown, or it has no parameters. That is the server's to refuse.
    #[wire(with = Rows, ctx = (ctx, flags.contains(BulkFlags::SEND_TYPES_TO_SERVER)))]
    pub rows: Option<BulkRows<'a>>,
    /// The bytes of unknown rows.
    #[wire(rest)]
    pub unread: &'a [u8],
}

impl<'a> BulkExecute<'a> {
    /// Runs a statement for each of `rows`, and sends their types.
    pub const fn new(statement_id: u32, rows: BulkRows<'a>) -> Self {
        Self { statement_id, flags: BulkFlags::SEND_TYPES_TO_SERVER, rows: Some(rows), unread: &[] }
    }

    fn has_one_body(&self) -> Result<(), &'static str> {
        if self.rows.is_some() && !self.unread.is_empty() { Err("bytes follow the last row") } else { Ok(()) }
    }
}

/// One value of a bulk execution. Its indicator byte does the work of a NULL bitmap.
#[derive(Clone, Copy, Debug, PartialEq, WireEncode, WireDecode)]
#[wire(tag_type = u8, ctx = ValueType)]
#[non_exhaustive]
pub enum BulkValue<'a> {
    /// A value other than NULL.
    #[wire(tag = 0)]
    Value(#[wire(with = Binary)] Value<'a>),
    /// NULL.
    #[wire(tag = 1)]
    Null,
    /// The column's default.
    #[wire(tag = 2)]
    Default,
    /// The default in an `INSERT`; no change in an `UPDATE`.
    #[wire(tag = 3)]
    Ignore,
}

/// The rows of a [`BulkExecute`]: slices to encode, or a checked view of decoded input. Neither allocates.
#[derive(Clone, Copy)]
pub struct BulkRows<'a> {
    types: Types<'a>,
    values: Values<'a>,
}

#[derive(Clone, Copy)]
enum Values<'a> {
    Slice(&'a [BulkValue<'a>]),
    Wire(&'a [u8]),
}

impl<'a> BulkRows<'a> {
    /// `values` holds one row after another, each with a value for each of `types`. Those that MariaDB does not take as
    /// parameters are sent as [others](crate::Parameters::new).
    pub const fn new(types: &'a [ValueType], values: &'a [BulkValue<'a>]) -> Self {
        Self { types: Types::Known(types), values: Values::Slice(values) }
    }

    /// The type of each parameter.
    pub fn types(&self) -> impl Iterator<Item = ValueType> + Clone + use<'a> {
        self.types.map(|declaration| declaration.value_type)
    }

    /// The values of one row after another.
    pub fn values(&self) -> impl Iterator<Item = BulkValue<'a>> + Clone + use<'a> {
        self.typed_values().map(|(_, value)| value)
    }

    fn typed_values(&self) -> impl Iterator<Item = (ValueType, BulkValue<'a>)> + Clone + use<'a> {
        let mut values = self.values;
        self.types().cycle().map_while(move |value_type| match &mut values {
            Values::Slice(values) => Some((value_type, pop(values)?)),
            Values::Wire(bytes) => {
                let value;
                (value, *bytes) = BulkValue::decode_with(value_type, bytes).ok()?;
                Some((value_type, value))
            }
        })
    }
}

impl PartialEq for BulkRows<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.types().eq(other.types()) && self.values().eq(other.values())
    }
}

impl fmt::Debug for BulkRows<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.typed_values()).finish()
    }
}

/// The types, if the context's flag says so, and then rows to the end.
struct Rows;

type RowsContext<'a> = (CommandContext<'a>, bool);

impl Rows {
    /// Returns how many values a row has.
    fn check(rows: &BulkRows<'_>, (ctx, sends_types): RowsContext<'_>) -> Result<usize, EncodeError> {
        let width = rows.types().count();
        if width == 0 || rows.values().count() % width != 0 {
            return Err(EncodeError::custom("the values do not make whole rows"));
        }
        if ctx.statement.is_some_and(|statement| {
            usize::from(statement.parameters) != width || !sends_types && !are_sent_alike(rows.types(), statement.types)
        }) {
            return Err(EncodeError::custom("the types differ from the statement's"));
        }
        Ok(width)
    }
}

impl<'a> FieldEncode<Option<BulkRows<'_>>, RowsContext<'a>> for Rows {
    const ONE_PASS: bool = true;

    fn encoded_len(rows: &Option<BulkRows<'_>>, (ctx, sends_types): RowsContext<'a>) -> Result<usize, EncodeError> {
        let Some(rows) = rows else { return Ok(0) };
        let width = Self::check(rows, (ctx, sends_types))?;
        let types = if sends_types { 2 * width } else { 0 };
        rows.typed_values().try_fold(types, |len, (value_type, value)| sum(len, value.encoded_len_with(value_type)?))
    }

    fn encode(
        rows: &Option<BulkRows<'_>>,
        (ctx, sends_types): RowsContext<'a>,
        writer: &mut Writer<'_>,
    ) -> Result<(), EncodeError> {
        let Some(rows) = rows else { return Ok(()) };
        Self::check(rows, (ctx, sends_types))?;
        if sends_types {
            for value_type in rows.types() {
                writer.put(&match rows.values {
                    Values::Slice(_) => value_type.as_parameter(Capabilities::empty()),
                    Values::Wire(_) => value_type,
                })?;
            }
        }
        rows.typed_values().try_for_each(|(value_type, value)| writer.put_with(value_type, &value))
    }
}

impl<'de: 'a, 'a> FieldDecode<'de, Option<BulkRows<'a>>, RowsContext<'a>> for Rows {
    fn decode(
        (ctx, sends_types): RowsContext<'a>,
        reader: &mut Reader<'de>,
    ) -> Result<Option<BulkRows<'a>>, DecodeError> {
        let Some(statement) = ctx.statement.filter(|statement| statement.parameters > 0) else { return Ok(None) };
        let width = usize::from(statement.parameters);
        let types = match statement.types.get(..width) {
            _ if sends_types => Types::decode(width, false, reader)?,
            Some(types) => Types::Known(types),
            None => return Ok(None),
        };
        let values = Values::Wire(reader.remaining());
        while !reader.remaining().is_empty() {
            for declaration in types {
                reader.take_with::<BulkValue<'a>>(declaration.value_type)?;
            }
        }
        Ok(Some(BulkRows { types, values }))
    }
}
