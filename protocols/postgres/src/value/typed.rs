//! Which PostgreSQL types go with which Rust types.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use crate::{Format, Str, Type};

/// A Rust type that knows which [`Type`] it is sent as, and which it can be read from.
///
/// It lets a type be the element of an array, and lets a row be described and checked.
///
/// | Rust | Is sent as | Is also read from | And in text format from |
/// |---|---|---|---|
/// | `i32`, `i64` | `int4`, `int8` | | narrower integers; `oid` for `i64` |
/// | `u32` | `oid` | `xid`, `cid` | |
/// | `f32`, `f64` | `float4`, `float8` | | integers that always fit; `float4` for `f64` |
/// | text | `text` | `varchar`, `bpchar`, `name`, `json`, `xml`, `refcursor`, `cstring`, `unknown` | any type |
/// | bytes | `bytea` | | |
///
/// ```
/// use protoenc_postgres::{Format, Type, Typed};
///
/// assert_eq!(Option::<i64>::TYPE, Type::INT8);
/// assert!(i64::accepts(Type::INT4, Format::TEXT));
/// assert!(!i64::accepts(Type::FLOAT8, Format::BINARY));
///
/// struct MacAddress([u8; 6]);
///
/// impl Typed for MacAddress {
///     const TYPE: Type = Type::MACADDR;
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say which PostgreSQL type it is",
    note = "for a type of your own, implement `Typed`"
)]
pub trait Typed {
    /// The type that it is sent as.
    const TYPE: Type;

    /// Whether a value of `data_type` in `format` means the same when it is read as this type. By default only
    /// [`TYPE`](Self::TYPE) does.
    #[inline]
    fn accepts(data_type: Type, format: Format) -> bool {
        let _ = format;
        data_type.oid == Self::TYPE.oid
    }
}

macro_rules! typed {
    ($($type:ty: $own:ident $(| $same:ident)* $(, in text $($printed:ident)|+)?;)*) => {$(
        impl Typed for $type {
            const TYPE: Type = Type::$own;

            #[inline]
            fn accepts(data_type: Type, format: Format) -> bool {
                let in_text: &[u32] = &[$($(Type::$printed.oid),+)?];
                [Type::$own.oid $(, Type::$same.oid)*].contains(&data_type.oid)
                    || format == Format::TEXT && in_text.contains(&data_type.oid)
            }
        }
    )*};
}

typed! {
    bool: BOOL;
    i16: INT2;
    i32: INT4, in text INT2;
    i64: INT8, in text INT2 | INT4 | OID;
    u32: OID | XID | CID;
    u64: XID8;
    f32: FLOAT4, in text INT2;
    f64: FLOAT8, in text INT2 | INT4 | FLOAT4;
    [u8]: BYTEA;
}

impl Typed for str {
    const TYPE: Type = Type::TEXT;

    #[inline]
    fn accepts(data_type: Type, format: Format) -> bool {
        use Type as T;
        const SENT_AS_TEXT: [Type; 9] =
            [T::TEXT, T::VARCHAR, T::BPCHAR, T::NAME, T::JSON, T::XML, T::REFCURSOR, T::CSTRING, T::UNKNOWN];
        format == Format::TEXT || SENT_AS_TEXT.iter().any(|known| known.oid == data_type.oid)
    }
}

macro_rules! typed_through {
    ($([$($generics:tt)*] $outer:ty => $inner:ty;)*) => {$(
        impl<$($generics)*> Typed for $outer {
            const TYPE: Type = <$inner>::TYPE;

            #[inline]
            fn accepts(data_type: Type, format: Format) -> bool {
                <$inner>::accepts(data_type, format)
            }
        }
    )*};
}

typed_through! {
    [T: Typed] Option<T> => T;
    [T: Typed + ?Sized] &T => T;
    [T: Typed + ?Sized] Box<T> => T;
    [T: Typed + ?Sized] Rc<T> => T;
    [T: Typed + ?Sized] Arc<T> => T;
    [T: Typed + ToOwned + ?Sized] Cow<'_, T> => T;
    [] String => str;
    [] Str<'_> => str;
    [] Vec<u8> => [u8];
    [const N: usize] [u8; N] => [u8];
}
