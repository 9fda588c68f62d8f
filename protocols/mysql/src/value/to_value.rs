//! Rust types as values.

use std::borrow::Cow;

use super::{Date, DateTime, Time, Value};

/// A type that can be sent as a value, in both formats. One that has no bytes to borrow writes them as a
/// [`WriteValue`](crate::WriteValue).
///
/// ```
/// use protoenc::WireEncode;
/// use protoenc_mysql::{TextRow, ToValue, Value};
///
/// struct UserId(u32);
///
/// impl ToValue for UserId {
///     fn to_value(&self) -> Value<'_> {
///         self.0.to_value()
///     }
/// }
///
/// assert_eq!(TextRow::new([UserId(42)]).encode_to_vec()?, b"\x0242");
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
pub trait ToValue {
    /// The value to send.
    fn to_value(&self) -> Value<'_>;
}

macro_rules! to_value {
    ($($type:ty => |$this:ident| $value:expr;)*) => {$(
        impl ToValue for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn to_value(&self) -> Value<'_> {
                let $this = self;
                $value
            }
        }
    )*};
}

to_value! {
    Value<'_> => |value| *value;
    bool => |flag| Value::Int((*flag).into());
    f32 => |number| Value::Float(*number);
    f64 => |number| Value::Double(*number);
    [u8] => |bytes| Value::Bytes(bytes);
    Vec<u8> => |bytes| Value::Bytes(bytes);
    str => |text| Value::Bytes(text.as_bytes());
    String => |text| Value::Bytes(text.as_bytes());
    Date => |date| Value::Date(*date);
    DateTime => |moment| Value::DateTime(*moment);
    Time => |time| Value::Time(*time);
}

impl<const N: usize> ToValue for [u8; N] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn to_value(&self) -> Value<'_> {
        Value::Bytes(self)
    }
}

impl<T: ToValue> ToValue for Option<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn to_value(&self) -> Value<'_> {
        match self {
            Some(value) => value.to_value(),
            None => Value::Null,
        }
    }
}

macro_rules! pointers {
    ($($pointer:ty $(where T: $bound:path)?),*) => {$(
        impl<T: ToValue + ?Sized $(+ $bound)?> ToValue for $pointer {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn to_value(&self) -> Value<'_> {
                (**self).to_value()
            }
        }
    )*};
}

pointers!(&T, Box<T>, std::sync::Arc<T>, Cow<'_, T> where T: ToOwned);

macro_rules! integers {
    ($variant:ident: $($type:ty),*) => {
        to_value! { $($type => |number| Value::$variant((*number).into());)* }
    };
}

integers!(Int: i8, i16, i32, i64);
integers!(UInt: u8, u16, u32, u64);
