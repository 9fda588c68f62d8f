//! Conversions to [`Value`].

use std::borrow::Cow;

use crate::{Array, Date, Inet, Interval, Json, Jsonb, Numeric, Time, Timestamp, Timestamptz, Typed, Uuid, Value};

macro_rules! variants {
    ($($variant:ident: $($type:ty),+;)*) => {$($(
        impl<'a> From<$type> for Value<'a> {
            #[inline]
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )+)*};
}

variants! {
    Bool: bool;
    Int2: i16;
    Int4: i32;
    Int8: i64;
    Oid: u32;
    Xid8: u64;
    Float4: f32;
    Float8: f64;
    Numeric: Numeric;
    Text: &'a str, &'a String, String, Cow<'a, str>;
    Bytea: &'a [u8], &'a Vec<u8>, Vec<u8>, Cow<'a, [u8]>;
    Date: Date;
    Time: Time;
    Timestamp: Timestamp;
    Timestamptz: Timestamptz;
    Interval: Interval;
    Uuid: Uuid;
    Inet: Inet;
}

impl<'a, const N: usize> From<&'a [u8; N]> for Value<'a> {
    #[inline]
    fn from(bytes: &'a [u8; N]) -> Self {
        bytes.as_slice().into()
    }
}

impl<'a, T: Into<Cow<'a, str>>> From<Json<T>> for Value<'a> {
    fn from(Json(text): Json<T>) -> Self {
        Self::Json(Json(text.into()))
    }
}

impl<'a, T: Into<Cow<'a, str>>> From<Jsonb<T>> for Value<'a> {
    fn from(Jsonb(text): Jsonb<T>) -> Self {
        Self::Jsonb(Jsonb(text.into()))
    }
}

/// NULL for `None`.
impl<T: Into<Self>> From<Option<T>> for Value<'_> {
    #[inline]
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, T::into)
    }
}

impl<T: Typed + Into<Self>> From<Array<T>> for Value<'_> {
    fn from(array: Array<T>) -> Self {
        Self::Array(T::TYPE, Box::new(array.map(T::into)))
    }
}

/// An array of one dimension.
impl<T: Typed + Into<Self>> From<Vec<T>> for Value<'_> {
    fn from(elements: Vec<T>) -> Self {
        Array::from(elements).into()
    }
}

/// An array of one dimension.
impl<T: Typed + Clone + Into<Self>> From<&[T]> for Value<'_> {
    fn from(elements: &[T]) -> Self {
        elements.to_vec().into()
    }
}
