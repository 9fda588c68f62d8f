//! Rust types from values.

use std::str::{self, FromStr};

use protoenc::{DecodeError, DecodeErrorKind};

use super::{Date, DateTime, Decimal, Time, Value, WriteValue, computed, parse};
use crate::{ColumnType, ValueType};

/// A type that can be made from a value in either format.
///
/// Numbers, dates and times are also parsed from [`Value::Bytes`], which is how the text format delivers them and how
/// many clients send parameters. A number of another kind is taken if nothing is lost, such as the `DOUBLE` 5 for an
/// integer; and so is a `DATETIME` at midnight for a [`Date`].
pub trait FromValue<'a>: Sized {
    /// Converts the value.
    ///
    /// # Errors
    ///
    /// If it is of another kind, is NULL where that has no place, or does not fit.
    fn from_value(value: Value<'a>) -> Result<Self, DecodeError>;

    /// Converts a value whose type is known. Only the type says that the bytes of a `BIT` are not digits, so a type
    /// that wraps a number should pass this call on too.
    ///
    /// # Errors
    ///
    /// As for [`from_value`](Self::from_value).
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_typed_value(value: Value<'a>, value_type: ValueType) -> Result<Self, DecodeError> {
        let _ = value_type;
        Self::from_value(value)
    }
}

/// The number in a `BIT` column, for places that do not know the column's type, such as a struct of
/// [`Text`](crate::Text) fields. An integer there would take the bytes for digits.
///
/// ```
/// use protoenc_mysql::{Bits, FromValue, Value};
///
/// assert_eq!(Bits::from_value(Value::Bytes(b"1"))?, Bits(49));
/// # Ok::<(), protoenc::DecodeError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bits(pub u64);

impl FromValue<'_> for Bits {
    fn from_value(value: Value<'_>) -> Result<Self, DecodeError> {
        match value {
            Value::Bytes(bytes) if bytes.len() > 8 => Err(out_of_range()),
            Value::Bytes(bytes) => Ok(Self(bytes.iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte)))),
            // An expression such as `bits | 1` has an integer's type.
            _ => u64::from_value(value).map(Self),
        }
    }
}

#[cold]
fn wrong_kind(value: Value<'_>) -> DecodeError {
    DecodeError::custom(if value.is_null() { "the value is NULL" } else { "the value is of another type" })
}

/// Reads what a computed value writes, for a value that has not crossed the wire.
#[cold]
pub(super) fn from_computed<T: for<'a> FromValue<'a>>(value: &dyn WriteValue) -> Result<T, DecodeError> {
    T::from_value(Value::Bytes(&written(value)?))
}

#[cold]
fn written(value: &dyn WriteValue) -> Result<Vec<u8>, DecodeError> {
    computed::to_vec(value).map_err(DecodeError::custom_owned)
}

fn out_of_range() -> DecodeError {
    DecodeError::new(DecodeErrorKind::OutOfRange)
}

#[inline]
fn parsed<T>(value: Option<T>) -> Result<T, DecodeError> {
    value.ok_or_else(|| DecodeError::new(DecodeErrorKind::InvalidValue))
}

#[inline]
fn parse_integer<T: FromStr + TryFrom<i128>>(text: &[u8]) -> Result<T, DecodeError> {
    parsed(parse::plain(text).or_else(|| rarer_integer(Value::Bytes(text)).ok()?.try_into().ok()))
}

/// A whole number in a form that a server does not send for an integer column.
#[cold]
fn rarer_integer(value: Value<'_>) -> Result<i128, DecodeError> {
    match value {
        Value::Int(number) => Ok(number.into()),
        Value::UInt(number) => Ok(number.into()),
        Value::Float(number) if number.fract() == 0.0 => Ok(number as i128),
        Value::Double(number) if number.fract() == 0.0 => Ok(number as i128),
        Value::Float(_) | Value::Double(_) => Err(DecodeError::custom("the value is not a whole number")),
        Value::Bytes(text) => parsed(parse::whole_number(text)),
        Value::Computed(value) => parsed(parse::whole_number(&written(value)?)),
        _ => Err(wrong_kind(value)),
    }
}

/// `from_typed_value` for the types that are numbers.
macro_rules! reads_bits {
    () => {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn from_typed_value(value: Value<'_>, value_type: ValueType) -> Result<Self, DecodeError> {
            match value {
                Value::Bytes(bytes) if value_type.column_type == ColumnType::BIT => from_bits(bytes),
                _ => Self::from_value(value),
            }
        }
    };
}

#[inline(never)]
fn from_bits<T: FromValue<'static>>(bytes: &[u8]) -> Result<T, DecodeError> {
    T::from_value(Value::UInt(Bits::from_value(Value::Bytes(bytes))?.0))
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl FromValue<'_> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_value(value: Value<'_>) -> Result<Self, DecodeError> {
                let number = match value {
                    Value::Int(number) => i128::from(number),
                    Value::UInt(number) => i128::from(number),
                    Value::Bytes(text) => return parse_integer(text),
                    _ => rarer_integer(value)?,
                };
                number.try_into().map_err(|_| out_of_range())
            }

            reads_bits!();
        }
    )*};
}

integers!(i8, i16, i32, i64, u8, u16, u32, u64);

/// Any integer but zero is true, as in SQL.
impl FromValue<'_> for bool {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_value(value: Value<'_>) -> Result<Self, DecodeError> {
        match value {
            Value::Int(number) => Ok(number != 0),
            Value::UInt(number) => Ok(number != 0),
            // The last two are a `BIT(1)`, which no digits can be mistaken for.
            Value::Bytes([byte @ (b'0' | b'1' | 0 | 1)]) => Ok(byte & 1 != 0),
            _ => Ok(rarer_integer(value)? != 0),
        }
    }

    reads_bits!();
}

macro_rules! floats {
    ($($type:ty: $($variant:ident),*;)*) => {$(
        impl FromValue<'_> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_value(value: Value<'_>) -> Result<Self, DecodeError> {
                #[cold]
                #[inline]
                fn rarer(value: Value<'_>) -> Result<$type, DecodeError> {
                    let exact = match value {
                        Value::Bytes(text) => {
                            let number: $type = parsed(parse::plain(text.trim_ascii()))?;
                            // Rust reads a number that is too large as infinity.
                            (number.is_finite() || !text.iter().any(u8::is_ascii_digit)).then_some(number)
                        }
                        Value::Double(number) => Some(number as $type).filter(|&near| f64::from(near) == number),
                        Value::Computed(value) => return from_computed(value),
                        _ => {
                            let number = rarer_integer(value)?;
                            Some(number as $type).filter(|&near| near as i128 == number)
                        }
                    };
                    exact.ok_or_else(out_of_range)
                }
                match value {
                    $(Value::$variant(number) => Ok(number.into()),)*
                    Value::Bytes(text) => match parse::plain::<Self>(text) {
                        Some(number) if number.is_finite() => Ok(number),
                        _ => rarer(value),
                    },
                    _ => rarer(value),
                }
            }

            reads_bits!();
        }
    )*};
}

floats! {
    f32: Float;
    f64: Float, Double;
}

/// A float gives the fewest digits that read back the same, as it does in the text format.
impl FromValue<'_> for Decimal {
    fn from_value(value: Value<'_>) -> Result<Self, DecodeError> {
        let float = |text: &str| text.strip_suffix(".0").unwrap_or(text).parse();
        match value {
            Value::Bytes(text) => Self::parse(text),
            Value::Float(number) => float(zmij::Buffer::new().format(number)),
            Value::Double(number) => float(zmij::Buffer::new().format(number)),
            Value::Computed(value) => from_computed(value),
            _ => rarer_integer(value).map(|number| Self::new(number, 0)),
        }
    }

    reads_bits!();
}

macro_rules! from_value {
    ($($type:ty $(where $lifetime:lifetime)? { $($pattern:pat => $result:expr,)* })*) => {$(
        impl<'de $(: $lifetime, $lifetime)?> FromValue<'de> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_value(value: Value<'de>) -> Result<Self, DecodeError> {
                match value {
                    $($pattern => $result,)*
                    _ => Err(wrong_kind(value)),
                }
            }
        }
    )*};
}

from_value! {
    &'a [u8] where 'a {
        Value::Bytes(bytes) => Ok(bytes),
    }
    Vec<u8> {
        Value::Bytes(bytes) => Ok(bytes.to_vec()),
        Value::Computed(value) => written(value),
    }
    &'a str where 'a {
        Value::Bytes(text) => str::from_utf8(text).map_err(|_| DecodeError::new(DecodeErrorKind::InvalidUtf8)),
    }
    Date {
        Value::Date(date) => Ok(date),
        Value::DateTime(moment) => only_date(moment),
        Value::Bytes(text) => only_date(parsed(parse::date_time(text))?),
        Value::Computed(value) => from_computed(value),
    }
    DateTime {
        Value::Date(date) => Ok(date.into()),
        Value::DateTime(moment) => Ok(moment),
        Value::Bytes(text) => parsed(parse::date_time(text)),
        Value::Computed(value) => from_computed(value),
    }
    Time {
        Value::Time(time) => Ok(time),
        Value::Bytes(text) => parsed(parse::time(text)),
        Value::Computed(value) => from_computed(value),
    }
}

/// Many drivers have no type for a date alone, and send its midnight.
fn only_date(moment: DateTime) -> Result<Date, DecodeError> {
    parsed((moment == moment.date.into()).then_some(moment.date))
}

impl FromValue<'_> for String {
    #[inline]
    fn from_value(value: Value<'_>) -> Result<Self, DecodeError> {
        match value {
            Value::Computed(value) => from_computed(value),
            _ => <&str>::from_value(value).map(str::to_owned),
        }
    }
}

impl<'de: 'a, 'a> FromValue<'de> for Value<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_value(value: Value<'de>) -> Result<Self, DecodeError> {
        Ok(value)
    }
}

impl<'a, T: FromValue<'a>> FromValue<'a> for Option<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_value(value: Value<'a>) -> Result<Self, DecodeError> {
        if value.is_null() { Ok(None) } else { T::from_value(value).map(Some) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_typed_value(value: Value<'a>, value_type: ValueType) -> Result<Self, DecodeError> {
        if value.is_null() { Ok(None) } else { T::from_typed_value(value, value_type).map(Some) }
    }
}
