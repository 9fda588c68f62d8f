//! Typed values, written straight into a row's frame.

mod any;
mod any_from;
mod bytea;
mod cell;
mod float;
mod input;
mod number;
pub(crate) mod sql;
mod typed;
mod verbatim;
mod wrapper;

use protoenc::{DecodeError, EncodeError, Writer};

pub use self::any::Value;
pub(crate) use self::cell::{Bare, Raw, UNKNOWN_FORMAT};
pub use self::typed::Typed;

/// A field codec for one value of a row, with its length, in text format as the server prints it.
///
/// It takes every type that implements [`EncodeValue<Text>`] or [`DecodeValue<Text>`]. A struct of such fields is a
/// `DataRow` once it has that message's header:
///
/// ```
/// use protoenc::{Computed, WireDecode, WireEncode};
/// use protoenc_postgres::Text;
///
/// #[derive(Debug, PartialEq, WireEncode, WireDecode)]
/// #[wire(big, magic = b"D", len = i32, includes_self, each(with = Text))]
/// struct Item<'a> {
///     #[wire(count_of = id.., repr = u16)]
///     columns: Computed,
///     id: i64,
///     name: &'a str,
///     price: Option<f64>,
/// }
///
/// let item = Item { columns: Computed, id: 7, name: "pen", price: None };
/// let bytes = item.encode_to_vec()?;
/// assert_eq!(bytes, b"D\0\0\0\x16\0\x03\0\0\0\x017\0\0\0\x03pen\xff\xff\xff\xff");
/// assert_eq!(Item::decode_exact(&bytes)?, item);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Text;

/// A field codec like [`Text`], for the binary format.
#[derive(Clone, Copy, Debug, Default)]
pub struct Binary;

/// A field codec that is [`Text`] or [`Binary`] as its context, a [`Format`](crate::Format), says. Clients choose a
/// format for each column, so a server needs this for prepared statements.
///
/// ```
/// use protoenc::{Computed, WireEncode};
/// use protoenc_postgres::{ByFormat, Format};
///
/// #[derive(WireEncode)]
/// #[wire(big, magic = b"D", len = i32, includes_self, ctx = [Format; 2])]
/// struct Point {
///     #[wire(count_of = x.., repr = u16)]
///     columns: Computed,
///     #[wire(with = ByFormat, ctx = ctx[0])]
///     x: i16,
///     #[wire(with = ByFormat, ctx = ctx[1])]
///     y: i16,
/// }
///
/// let bytes = Point { columns: Computed, x: 5, y: 5 }.encode_to_vec_with([Format::TEXT, Format::BINARY])?;
/// assert_eq!(bytes, b"D\0\0\0\x11\0\x02\0\0\0\x015\0\0\0\x02\0\x05");
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ByFormat;

/// A value that can be written in the format `F`, which is [`Text`] or [`Binary`].
///
/// | Rust | PostgreSQL |
/// |---|---|
/// | `bool` | `bool` |
/// | `i16`, `i32`, `i64` | `int2`, `int4`, `int8` |
/// | `u32`, `u64` | `oid`, `xid8` |
/// | `f32`, `f64` | `float4`, `float8` |
/// | `str`, `String`, [`Str`](crate::Str) | `text`, `varchar`; in text format, any type |
/// | `[u8]`, `[u8; N]`, `Vec<u8>` | `bytea` |
/// | [`Date`](crate::Date), [`Time`](crate::Time), [`Timestamp`](crate::Timestamp), [`Timestamptz`](crate::Timestamptz), [`Interval`](crate::Interval), [`Numeric`](crate::Numeric), [`Uuid`](crate::Uuid), [`Json`](crate::Json), [`Jsonb`](crate::Jsonb), [`Inet`](crate::Inet) | the type of that name |
/// | [`Array`](crate::Array), [`ArrayWriter`](crate::ArrayWriter) | an array |
/// | [`Value`] | any type |
/// | `Option` | NULL for `None` |
///
/// ```
/// use protoenc::{EncodeError, WireEncode, Writer};
/// use protoenc_postgres::{Binary, BinaryRow, EncodeValue};
///
/// struct MacAddress([u8; 6]);
///
/// impl EncodeValue<Binary> for MacAddress {
///     fn value_len(&self) -> Result<usize, EncodeError> {
///         Ok(6)
///     }
///
///     fn encode_value(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
///         writer.put_array(self.0)
///     }
/// }
///
/// assert_eq!(BinaryRow::new(&[MacAddress([1; 6])][..]).encoded_len()?, 17);
/// # Ok::<(), EncodeError>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be written as a PostgreSQL value in the format `{F}`",
    note = "use `bool`, `i16`, `i32`, `i64`, `u32`, `u64`, a float, text, bytes, one of this crate's SQL types or an `Option` of one, or implement `EncodeValue`",
    note = "a list becomes an array with `Array::from`"
)]
pub trait EncodeValue<F> {
    /// The size of every value of this type, if they all have the same and none is NULL.
    const VALUE_LEN: Option<usize> = None;

    /// Whether [`encode_value`](Self::encode_value) refuses all that [`value_len`](Self::value_len) does, which lets a
    /// row be written without being sized: see [`FieldEncode::ONE_PASS`](protoenc::FieldEncode::ONE_PASS).
    const ONE_PASS: bool = false;

    /// Whether this is NULL. The other methods are not called if it is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_null(&self) -> bool {
        false
    }

    /// The size of the value, without its length.
    fn value_len(&self) -> Result<usize, EncodeError>;

    /// Writes the value, without its length.
    fn encode_value(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError>;
}

/// A value that can be read from the format `F`, which is [`Text`] or [`Binary`].
///
/// The types are those of [`EncodeValue`], except that `bytea` in text format needs a `Vec<u8>` to be unescaped into.
/// Each takes what PostgreSQL 15 takes for its type, such as `TRUE` or ` 5 `, and not only what the server prints.
///
/// ```
/// use protoenc_postgres::{DecodeValue, Text};
///
/// assert_eq!(<i32 as DecodeValue<Text>>::decode_value(b"-42")?, -42);
/// # Ok::<(), protoenc::DecodeError>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read as a PostgreSQL value in the format `{F}`",
    note = "`bytea` in text format needs a `Vec<u8>`; for a type of your own, implement `DecodeValue`",
    note = "an array needs an `Array`, in text format with elements that borrow nothing, such as `String`"
)]
pub trait DecodeValue<'de, F>: Sized {
    /// Reads a value from all of its bytes, without its length.
    fn decode_value(bytes: &'de [u8]) -> Result<Self, DecodeError>;

    /// What NULL reads as. By default it is an error.
    #[inline]
    fn decode_null() -> Result<Self, DecodeError> {
        Err(DecodeError::custom("the value is NULL, but the field is not an `Option`"))
    }
}
