//! What a row's values can be: any type with both formats, and plain lists as arrays.
//!
//! `EncodeValue` and `DecodeValue` cannot take such lists themselves. Programs rely on `vec![1, 2]` being inferred as a
//! `Vec<u8>` there, and with a second choice it would silently turn from a `bytea` into an `int4[]`.

use protoenc::{DecodeError, EncodeError, FieldEncode, Writer};

use crate::value::UNKNOWN_FORMAT;
use crate::{
    Array, ArrayWriter, Binary, ByFormat, DecodeValue, Dimension, EncodeValue, Format, Text, Type, Typed, Value,
};

/// A value that can be written, with its length, in a format that is chosen at run time.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a value of a PostgreSQL row",
    note = "a type of your own needs `EncodeValue<Text>` and `EncodeValue<Binary>`, and inside an array `Typed`"
)]
pub trait EncodeCell {
    /// As in `EncodeValue`.
    const ONE_PASS: bool;

    /// The size of the value and its length.
    fn cell_len(&self, format: Format) -> Result<usize, EncodeError>;

    /// Writes the length and the value.
    fn encode_cell(&self, format: Format, writer: &mut Writer<'_>) -> Result<(), EncodeError>;
}

/// `ONE_PASS` of a field whose type a macro cannot name.
pub const fn is_one_pass<R, T: EncodeCell>(_: fn(&R) -> &T) -> bool {
    T::ONE_PASS
}

impl<T: EncodeValue<Text> + EncodeValue<Binary>> EncodeCell for T {
    const ONE_PASS: bool = <ByFormat as FieldEncode<T, Format>>::ONE_PASS;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn cell_len(&self, format: Format) -> Result<usize, EncodeError> {
        ByFormat::encoded_len(self, format)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_cell(&self, format: Format, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        ByFormat::encode(self, format, writer)
    }
}

fn with_array<T: Typed, R>(list: Option<&[T]>, then: impl FnOnce(Option<ArrayWriter<'_, &[T]>>) -> R) -> R {
    let dimensions = [Dimension::new(list.map_or(0, <[T]>::len))];
    then(list.map(|list| ArrayWriter::new(T::TYPE, &dimensions, list)))
}

macro_rules! lists {
    ($([$($generics:tt)*] $type:ty => |$this:ident| $list:expr;)*) => {$(
        impl<T: Typed + EncodeValue<Text> + EncodeValue<Binary>, $($generics)*> EncodeCell for $type {
            const ONE_PASS: bool = <T as EncodeCell>::ONE_PASS;

            fn cell_len(&self, format: Format) -> Result<usize, EncodeError> {
                let $this = self;
                with_array::<T, _>($list, |array| array.cell_len(format))
            }

            fn encode_cell(&self, format: Format, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                let $this = self;
                with_array::<T, _>($list, |array| array.encode_cell(format, writer))
            }
        }
    )*};
}

lists! {
    [] Vec<T> => |list| Some(list);
    [] &Vec<T> => |list| Some(list);
    [] &[T] => |list| Some(list);
    [const N: usize] [T; N] => |list| Some(list);
    [const N: usize] &[T; N] => |list| Some(*list);
    [] Option<Vec<T>> => |list| list.as_deref();
    [] Option<&Vec<T>> => |list| list.map(Vec::as_slice);
    [] Option<&[T]> => |list| *list;
}

/// A value that can be read given its column's type and format.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read from a PostgreSQL row",
    note = "bytes need a `Vec<u8>`, and text in an array a `String`",
    note = "a type of your own needs `Typed`, `DecodeValue<Text>` and `DecodeValue<Binary>`"
)]
pub trait DecodeCell<'a>: Sized {
    /// As in `Typed`.
    fn reads(data_type: Type, format: Format) -> bool;

    /// Reads a value without its length, with `None` for NULL.
    fn decode_cell(data_type: Type, format: Format, bytes: Option<&'a [u8]>) -> Result<Self, DecodeError>;
}

impl<'a, T: Typed + DecodeValue<'a, Text> + DecodeValue<'a, Binary>> DecodeCell<'a> for T {
    #[inline]
    fn reads(data_type: Type, format: Format) -> bool {
        T::accepts(data_type, format)
    }

    #[inline]
    fn decode_cell(_: Type, format: Format, bytes: Option<&'a [u8]>) -> Result<Self, DecodeError> {
        fn decode<'a, F, T: DecodeValue<'a, F>>(bytes: Option<&'a [u8]>) -> Result<T, DecodeError> {
            bytes.map_or_else(T::decode_null, T::decode_value)
        }
        match format {
            Format::TEXT => decode::<Text, T>(bytes),
            Format::BINARY => decode::<Binary, T>(bytes),
            _ => Err(DecodeError::custom(UNKNOWN_FORMAT)),
        }
    }
}

impl<'de: 'a, 'a> DecodeCell<'de> for Value<'a> {
    #[inline]
    fn reads(_: Type, _: Format) -> bool {
        true
    }

    #[inline]
    fn decode_cell(data_type: Type, format: Format, bytes: Option<&'de [u8]>) -> Result<Self, DecodeError> {
        Value::decode(data_type, format, bytes)
    }
}

impl<'a, T: Typed + for<'element> DecodeValue<'element, Text> + DecodeValue<'a, Binary>> DecodeCell<'a> for Vec<T> {
    fn reads(data_type: Type, format: Format) -> bool {
        Self::accepts(data_type, format)
    }

    fn decode_cell(data_type: Type, format: Format, bytes: Option<&'a [u8]>) -> Result<Self, DecodeError> {
        Array::<T>::decode_cell(data_type, format, bytes)?.try_into()
    }
}

impl<'a, T> DecodeCell<'a> for Option<Vec<T>>
where
    T: Typed + for<'element> DecodeValue<'element, Text> + DecodeValue<'a, Binary>,
{
    fn reads(data_type: Type, format: Format) -> bool {
        Self::accepts(data_type, format)
    }

    fn decode_cell(data_type: Type, format: Format, bytes: Option<&'a [u8]>) -> Result<Self, DecodeError> {
        bytes.map(|_| Vec::<T>::decode_cell(data_type, format, bytes)).transpose()
    }
}
