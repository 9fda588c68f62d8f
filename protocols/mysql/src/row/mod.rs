//! The rows of a result, and the lists of values that they are made from.

mod binary;
mod lazy;
mod text;

use protoenc::{DecodeError, EncodeError, Iter, OnePassIter};

pub use self::binary::{BinaryIter, BinaryRow, BinaryValues};
pub use self::lazy::LazyRow;
pub(crate) use self::text::decode_counted;
pub use self::text::{TextIter, TextRow, TextValues};
use crate::{ToValue, Value, ValueType};

const MISCOUNTED: &str = "the row does not have one value for each column";

/// The values of one row, for a [`TextRow`] or a [`BinaryRow`].
///
/// Slices, arrays, `Vec`s, [`Iter`]s and [`OnePassIter`]s of any [`ToValue`] type are rows, and so are decoded values.
/// [`row!`](crate::row!) makes a struct one.
pub trait Row {
    /// Whether going through the values changes nothing, even if it stops halfway. If so, a row that fits its output's
    /// spare capacity is written without being sized: see [`FieldEncode::ONE_PASS`](protoenc::FieldEncode::ONE_PASS).
    const ONE_PASS: bool = false;

    /// Gives `visit` each value in order, the same ones every time.
    ///
    /// # Errors
    ///
    /// The first that `visit` returns.
    fn try_for_each(&self, visit: impl FnMut(Value<'_>) -> Result<(), EncodeError>) -> Result<(), EncodeError>;
}

/// A type that is made from the values of one row, in either format. [`row!`](crate::row!) implements it for a struct.
pub trait FromRow<'a>: Sized {
    /// Calls `next` once for each column.
    ///
    /// # Errors
    ///
    /// The first that `next` returns, or one for a value that does not suit its field.
    fn from_values(next: impl FnMut() -> Result<Value<'a>, DecodeError>) -> Result<Self, DecodeError>;

    /// The same where the columns' types are known, for [`FromValue::from_typed_value`](crate::FromValue).
    ///
    /// # Errors
    ///
    /// As for [`from_values`](Self::from_values).
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_typed_values(
        mut next: impl FnMut() -> Result<(Value<'a>, ValueType), DecodeError>,
    ) -> Result<Self, DecodeError> {
        Self::from_values(
            #[cfg_attr(not(debug_assertions), inline(always))]
            || next().map(|(value, _)| value),
        )
    }

    /// Decodes the payload of a text row, in one pass. It cannot tell the bytes of a `BIT` from digits: use
    /// [`from_typed_text`](Self::from_typed_text) or a field of [`Bits`](crate::Bits) for such a column.
    ///
    /// # Errors
    ///
    /// If the row is malformed, has another number of values, or has one that does not suit its field.
    #[inline]
    fn from_text(payload: &'a [u8]) -> Result<Self, DecodeError> {
        text::parse(payload)
    }

    /// Decodes the payload of a text row whose columns have these `types`, in one pass.
    ///
    /// # Errors
    ///
    /// If the row is malformed, has another number of values, or has one that does not suit its field.
    #[inline]
    fn from_typed_text(types: &[ValueType], payload: &'a [u8]) -> Result<Self, DecodeError> {
        text::parse_typed(types, payload)
    }

    /// Decodes the payload of a binary row whose columns have these `types`, in one pass.
    ///
    /// # Errors
    ///
    /// If the row is malformed, has another number of values, or has one that does not suit its field.
    #[inline]
    fn from_binary(types: &[ValueType], payload: &'a [u8]) -> Result<Self, DecodeError> {
        binary::parse(types, payload)
    }
}

/// Implements [`Row`], [`FromRow`] or both for a struct, given all its fields in column order.
///
/// The same struct then serves both formats, and an error names its field.
///
/// ```
/// use protoenc::WireEncode;
/// use protoenc_mysql::{BinaryRow, ColumnType, FromRow, TextRow, row};
///
/// #[derive(Debug, PartialEq)]
/// struct Item<'a> {
///     id: i32,
///     name: &'a str,
///     price: Option<f64>,
/// }
/// row!(impl Row + FromRow for Item<'a> { id, name, price });
///
/// let item = Item { id: 7, name: "pen", price: None };
/// let types = [ColumnType::LONG.into(), ColumnType::VAR_STRING.into(), ColumnType::DOUBLE.into()];
///
/// let text = TextRow::new(&item).encode_to_vec()?;
/// assert_eq!(text, b"\x017\x03pen\xfb");
/// assert_eq!(Item::from_text(&text)?, item);
///
/// let binary = BinaryRow::new(&types, &item).encode_to_vec()?;
/// assert_eq!(binary, b"\0\x10\x07\0\0\0\x03pen");
/// assert_eq!(Item::from_binary(&types, &binary)?, item);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[macro_export]
macro_rules! row {
    (impl Row + FromRow for $($row:tt)+) => {
        $crate::row!(impl Row for $($row)+);
        $crate::row!(impl FromRow for $($row)+);
    };
    (impl Row for $name:ident $(<$lifetime:lifetime>)? { $($field:ident),+ $(,)? }) => {
        impl $(<$lifetime>)? $crate::Row for $name $(<$lifetime>)? {
            const ONE_PASS: bool = true;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn try_for_each(
                &self,
                mut visit: impl ::core::ops::FnMut($crate::Value<'_>) -> $crate::__private::Encoding,
            ) -> $crate::__private::Encoding {
                let Self { $($field),+ } = self;
                $(visit($crate::ToValue::to_value($field))
                    .map_err(|error| error.in_field($crate::row!(@site $name $field)))?;)+
                ::core::result::Result::Ok(())
            }
        }
    };
    (impl FromRow for $name:ident $(<$lifetime:lifetime>)? { $($field:ident),+ $(,)? }) => {
        impl<'row $(: $lifetime, $lifetime)?> $crate::FromRow<'row> for $name $(<$lifetime>)? {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_values(
                mut next: impl ::core::ops::FnMut() -> $crate::__private::Decoding<$crate::Value<'row>>,
            ) -> $crate::__private::Decoding<Self> {
                ::core::result::Result::Ok(Self {
                    $($field: match next() {
                        ::core::result::Result::Ok(value) => $crate::FromValue::from_value(value),
                        ::core::result::Result::Err(error) => ::core::result::Result::Err(error),
                    }
                    .map_err(|error| error.in_field($crate::row!(@site $name $field)))?,)+
                })
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_typed_values(
                mut next: impl ::core::ops::FnMut()
                    -> $crate::__private::Decoding<($crate::Value<'row>, $crate::ValueType)>,
            ) -> $crate::__private::Decoding<Self> {
                ::core::result::Result::Ok(Self {
                    $($field: match next() {
                        ::core::result::Result::Ok((value, value_type)) => {
                            $crate::FromValue::from_typed_value(value, value_type)
                        }
                        ::core::result::Result::Err(error) => ::core::result::Result::Err(error),
                    }
                    .map_err(|error| error.in_field($crate::row!(@site $name $field)))?,)+
                })
            }
        }
    };
    (@site $name:ident $field:ident) => {
        &::core::concat!(::core::stringify!($name), ".", ::core::stringify!($field))
    };
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn visit_all(
    values: impl IntoIterator<Item: ToValue>,
    mut visit: impl FnMut(Value<'_>) -> Result<(), EncodeError>,
) -> Result<(), EncodeError> {
    for (index, value) in values.into_iter().enumerate() {
        visit(value.to_value()).map_err(|error| error.at_index(index))?;
    }
    Ok(())
}

macro_rules! rows {
    ($([$($parameter:tt)*] $type:ty, $one_pass:literal => |$this:ident| $values:expr;)*) => {$(
        impl<$($parameter)*> Row for $type {
            const ONE_PASS: bool = $one_pass;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn try_for_each(&self, visit: impl FnMut(Value<'_>) -> Result<(), EncodeError>) -> Result<(), EncodeError> {
                let $this = self;
                visit_all($values, visit)
            }
        }
    )*};
}

rows! {
    [T: ToValue] [T], true => |slice| slice;
    [T: ToValue, const N: usize] [T; N], true => |array| array;
    [T: ToValue] Vec<T>, true => |vec| vec;
    [I: IntoIterator<Item: ToValue> + Clone] Iter<I>, false => |iter| iter.0.clone();
    [I: IntoIterator<Item: ToValue> + Clone] OnePassIter<I>, true => |iter| iter.0.clone();
    [] TextValues<'_>, true => |values| values;
    [] BinaryValues<'_>, true => |values| values;
}

impl<R: Row + ?Sized> Row for &R {
    const ONE_PASS: bool = R::ONE_PASS;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn try_for_each(&self, visit: impl FnMut(Value<'_>) -> Result<(), EncodeError>) -> Result<(), EncodeError> {
        (**self).try_for_each(visit)
    }
}

/// Gives a checked view the traits of a list, from its `iter`. Items are printed through `$show`.
macro_rules! view {
    ($view:ident, $iter:ident, $item:ty $(, $show:expr)?) => {
        impl<'a> IntoIterator for $view<'a> {
            type Item = $item;
            type IntoIter = $iter<'a>;

            #[inline]
            fn into_iter(self) -> $iter<'a> {
                self.iter()
            }
        }

        impl<'a> IntoIterator for &$view<'a> {
            type Item = $item;
            type IntoIter = $iter<'a>;

            #[inline]
            fn into_iter(self) -> $iter<'a> {
                self.iter()
            }
        }

        impl PartialEq for $view<'_> {
            fn eq(&self, other: &Self) -> bool {
                self.iter().eq(other.iter())
            }
        }

        impl std::fmt::Debug for $view<'_> {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.iter().fmt(f)
            }
        }

        impl std::fmt::Debug for $iter<'_> {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_list().entries(self.clone()$(.map($show))?).finish()
            }
        }

        impl ExactSizeIterator for $iter<'_> {}

        impl std::iter::FusedIterator for $iter<'_> {}
    };
}
pub(crate) use view;
