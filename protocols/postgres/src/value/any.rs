//! A value whose type is known only at run time.

use std::borrow::Cow;

use protoenc::{DecodeError, EncodeError, Writer};

use super::UNKNOWN_FORMAT;
use crate::catalog::FIRST_UNSTABLE_OID;
use crate::{
    Array, ArrayWriter, Binary, Date, DecodeValue, EncodeValue, Format, Inet, Interval, Json, Jsonb, Numeric, Text,
    Time, Timestamp, Timestamptz, Type, Typed, Uuid,
};

/// A value of any type, for a schema that is known only at run time.
///
/// It is written in either format, and made with `From` or by [`decode`](Self::decode).
///
/// ```
/// use protoenc::WireEncode;
/// use protoenc_postgres::{Format, TextRow, Type, Value};
///
/// let row = [Value::from(7), Value::from(None::<&str>), Value::from(vec![1.5, 2.0])];
/// assert_eq!(row[2].data_type(), Type::FLOAT8_ARRAY);
/// assert!(TextRow::new(&row[..]).encode_to_vec()?.ends_with(b"{1.5,2}"));
///
/// assert_eq!(Value::decode(Type::INT2, Format::BINARY, Some(&[1, 0]))?, Value::Int2(256));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// NULL.
    #[default]
    Null,
    /// A `bool`.
    Bool(bool),
    /// An `int2`.
    Int2(i16),
    /// An `int4`.
    Int4(i32),
    /// An `int8`.
    Int8(i64),
    /// An `oid`.
    Oid(u32),
    /// An `xid8`.
    Xid8(u64),
    /// A `float4`.
    Float4(f32),
    /// A `float8`.
    Float8(f64),
    /// A `numeric`.
    Numeric(Numeric),
    /// A `text`, `varchar`, `bpchar`, `name` or `unknown`, in UTF-8.
    Text(Cow<'a, str>),
    /// A `bytea`.
    Bytea(Cow<'a, [u8]>),
    /// A `date`.
    Date(Date),
    /// A `time`.
    Time(Time),
    /// A `timestamp`.
    Timestamp(Timestamp),
    /// A `timestamptz`.
    Timestamptz(Timestamptz),
    /// An `interval`.
    Interval(Interval),
    /// A `uuid`.
    Uuid(Uuid),
    /// A `json`.
    Json(Json<Cow<'a, str>>),
    /// A `jsonb`.
    Jsonb(Jsonb<Cow<'a, str>>),
    /// An `inet`.
    Inet(Inet),
    /// An array, after the type of its elements. Encoding refuses an element of another type.
    Array(Type, Box<Array<Value<'a>>>),
    /// A value of any other type, as its bytes. A later release may give some of those types variants of their own.
    Raw {
        /// Its type.
        data_type: Type,
        /// The format of the bytes, which is the only one that it can be written in.
        format: Format,
        /// The value, without its length.
        bytes: Cow<'a, [u8]>,
    },
}

/// Evaluates `$scalar` with `$value` bound to what a variant of one type holds. The arms that follow take the others.
macro_rules! match_scalar {
    ($this:expr, $value:ident => $scalar:expr, $($others:tt)*) => {
        match_scalar!(
            @each [Bool Int2 Int4 Int8 Oid Xid8 Float4 Float8 Numeric Text Bytea Date Time Timestamp Timestamptz
                Interval Uuid Json Jsonb Inet] $this, $value, $scalar, $($others)*
        )
    };
    (@each [$($variant:ident)*] $this:expr, $value:ident, $scalar:expr, $($others:tt)*) => {
        match $this {
            $(Value::$variant($value) => $scalar,)*
            $($others)*
        }
    };
}

impl<'a> Value<'a> {
    /// Reads a value of `data_type` in `format`, with `None` for NULL.
    ///
    /// Text and bytes borrow from the input where they need no unescaping, except inside an array in text format. A
    /// type that has no variant is [`Raw`](Self::Raw), and so are the elements of a built-in array of one.
    ///
    /// # Errors
    ///
    /// If the bytes are no value of the type, or the format is neither text nor binary.
    pub fn decode(data_type: Type, format: Format, bytes: Option<&'a [u8]>) -> Result<Self, DecodeError> {
        if !format.is_among(None) {
            return Err(DecodeError::custom(UNKNOWN_FORMAT));
        }
        let Some(bytes) = bytes else { return Ok(Self::Null) };
        let known = Type::with_oid(data_type.oid);
        match known {
            Type::BOOL => read(format, bytes, Self::Bool),
            Type::INT2 => read(format, bytes, Self::Int2),
            Type::INT4 => read(format, bytes, Self::Int4),
            Type::INT8 => read(format, bytes, Self::Int8),
            Type::OID => read(format, bytes, Self::Oid),
            Type::XID8 => read(format, bytes, Self::Xid8),
            Type::FLOAT4 => read(format, bytes, Self::Float4),
            Type::FLOAT8 => read(format, bytes, Self::Float8),
            Type::NUMERIC => read(format, bytes, Self::Numeric),
            Type::TEXT | Type::VARCHAR | Type::BPCHAR | Type::NAME | Type::UNKNOWN => read(format, bytes, Self::Text),
            Type::BYTEA if format == Format::BINARY => Ok(bytes.into()),
            Type::BYTEA => read::<Vec<u8>>(format, bytes, Self::from),
            Type::DATE => read(format, bytes, Self::Date),
            Type::TIME => read(format, bytes, Self::Time),
            Type::TIMESTAMP => read(format, bytes, Self::Timestamp),
            Type::TIMESTAMPTZ => read(format, bytes, Self::Timestamptz),
            Type::INTERVAL => read(format, bytes, Self::Interval),
            Type::UUID => read(format, bytes, Self::Uuid),
            Type::JSON => read(format, bytes, Self::Json),
            Type::JSONB => read(format, bytes, Self::Jsonb),
            Type::INET => read(format, bytes, Self::Inet),
            _ => match known.element() {
                Some(element) => read_array(element, format, bytes),
                None => Ok(Self::Raw { data_type, format, bytes: bytes.into() }),
            },
        }
    }

    /// The type that it is sent as. NULL, and an array of a type that is not built in, are `unknown`, which as the type
    /// of a parameter leaves the choice to the server.
    pub fn data_type(&self) -> Type {
        fn of<T: Typed>(_: &T) -> Type {
            T::TYPE
        }
        match_scalar!(self, value => of(value),
            Self::Null => Type::UNKNOWN,
            Self::Array(element, _) => element.array().unwrap_or(Type::UNKNOWN),
            Self::Raw { data_type, .. } => *data_type,
        )
    }

    /// Whether it is NULL.
    #[inline]
    pub const fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// The same value with a copy of all that it borrows, to outlive the message that it came in.
    pub fn into_owned(self) -> Value<'static> {
        macro_rules! into_owned {
            ($($variant:ident)*) => {
                match self {
                    $(Self::$variant(value) => Value::$variant(value),)*
                    Self::Null => Value::Null,
                    Self::Text(text) => text.into_owned().into(),
                    Self::Bytea(bytes) => bytes.into_owned().into(),
                    Self::Json(Json(text)) => Json(text.into_owned()).into(),
                    Self::Jsonb(Jsonb(text)) => Jsonb(text.into_owned()).into(),
                    Self::Array(element, array) => Value::Array(element, Box::new(array.map(Self::into_owned))),
                    Self::Raw { data_type, format, bytes } => {
                        Value::Raw { data_type, format, bytes: bytes.into_owned().into() }
                    }
                }
            };
        }
        into_owned!(Bool Int2 Int4 Int8 Oid Xid8 Float4 Float8 Numeric Date Time Timestamp Timestamptz Interval Uuid Inet)
    }

    /// Whether its bytes are those of an array's element of this type.
    fn suits(&self, element: Type, format: Format) -> bool {
        fn is_same<T: Typed>(_: &T, element: Type) -> bool {
            T::accepts(element, Format::BINARY)
        }
        // In text format, text can spell a value of any type.
        let is_spelled = format == Format::TEXT && matches!(self, Self::Text(_));
        match_scalar!(self, value => is_spelled || is_same(value, element),
            Self::Null => true,
            Self::Array(..) => false,
            Self::Raw { data_type, .. } => data_type.oid == element.oid,
        )
    }
}

fn read<'a, T: DecodeValue<'a, Text> + DecodeValue<'a, Binary>>(
    format: Format,
    bytes: &'a [u8],
    variant: impl FnOnce(T) -> Value<'a>,
) -> Result<Value<'a>, DecodeError> {
    match format {
        Format::TEXT => <T as DecodeValue<Text>>::decode_value(bytes).map(variant),
        _ => <T as DecodeValue<Binary>>::decode_value(bytes).map(variant),
    }
}

fn read_array(element: Type, format: Format, bytes: &[u8]) -> Result<Value<'_>, DecodeError> {
    let array = if format == Format::TEXT {
        Array::from_text(element, bytes, |bytes| Value::decode(element, format, bytes).map(Value::into_owned))
    } else {
        // The server passes over an OID that may differ between installations.
        let accepts = |found: Type| found == element || found.oid >= FIRST_UNSTABLE_OID;
        Array::from_binary(accepts, bytes, |bytes| Value::decode(element, format, bytes))
    };
    Ok(Value::Array(element, Box::new(array?)))
}

fn checked_array<'v, 'a>(
    element: Type,
    array: &'v Array<Value<'a>>,
    format: Format,
) -> Result<ArrayWriter<'v, &'v [Value<'a>]>, EncodeError> {
    let Some(index) = array.iter().position(|value| !value.suits(element, format)) else {
        return Ok(array.writer(element));
    };
    let (found, element) = (array[index].data_type().label(), element.label());
    Err(EncodeError::custom_owned(format_args!("the element is {found}, in an array of {element}")).at_index(index))
}

fn checked_raw(bytes: &[u8], has: Format, needed: Format) -> Result<&[u8], EncodeError> {
    if has == needed { Ok(bytes) } else { Err(EncodeError::custom("the raw value is in another format")) }
}

macro_rules! encode {
    ($($format:ty: $code:expr;)*) => {$(
        impl EncodeValue<$format> for Value<'_> {
            const ONE_PASS: bool = true;

            #[inline]
            fn is_null(&self) -> bool {
                Value::is_null(self)
            }

            fn value_len(&self) -> Result<usize, EncodeError> {
                match_scalar!(self, value => EncodeValue::<$format>::value_len(value),
                    Self::Null => Ok(0),
                    Self::Array(element, array) => {
                        EncodeValue::<$format>::value_len(&checked_array(*element, array, $code)?)
                    }
                    Self::Raw { format, bytes, .. } => Ok(checked_raw(bytes, *format, $code)?.len()),
                )
            }

            fn encode_value(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                match_scalar!(self, value => EncodeValue::<$format>::encode_value(value, writer),
                    Self::Null => Ok(()),
                    Self::Array(element, array) => {
                        EncodeValue::<$format>::encode_value(&checked_array(*element, array, $code)?, writer)
                    }
                    Self::Raw { format, bytes, .. } => writer.put_bytes(checked_raw(bytes, *format, $code)?),
                )
            }
        }
    )*};
}

encode! {
    Text: Format::TEXT;
    Binary: Format::BINARY;
}
