//! Converts between the model's values and Rust's. What a value borrows is leaked, so that every type is `'static`.

use std::any::{Any, TypeId};
use std::collections::HashMap;

pub use crate::model::Value;
use crate::prelude::*;

pub trait Mirror: Clone + 'static {
    /// `None` if it holds an `Encoded` whose message is refused, or a hash table that would list it in another order.
    fn build(value: &Value, decoded: &Decoded) -> Option<Self>;

    fn reflect(&self, decoded: &mut Decoded) -> Value;
}

/// The `List`, `Lazy` and `Encoded` values that reflecting has come across. Building uses one of them wherever it has the
/// right type and value, which puts it among other neighbours, in another field or under another context.
#[derive(Default)]
pub struct Decoded(HashMap<(TypeId, Value), Box<dyn Any>>);

impl Decoded {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn keep<T: Mirror>(&mut self, original: &T, value: Value) -> Value {
        self.0.insert((TypeId::of::<T>(), value.clone()), Box::new(original.clone()));
        value
    }

    pub fn find<T: Mirror>(&self, value: &Value) -> Option<T> {
        self.0.get(&(TypeId::of::<T>(), value.clone()))?.downcast_ref().cloned()
    }
}

/// Implements [`Mirror`] for a generated type, given each variant's index, shape and fields.
macro_rules! mirror {
    ($type:ty $(, $variant:literal => ($($shape:tt)*) [$($field:ident),*])*) => {
        #[allow(unused_variables, unused_mut)]
        impl $crate::mirror::Mirror for $type {
            fn build(value: &$crate::mirror::Value, decoded: &$crate::mirror::Decoded) -> Option<Self> {
                let (variant, fields) = value.fields();
                let mut fields = fields.iter();
                match variant {
                    $($variant => {
                        $(let $field = $crate::mirror::Mirror::build(fields.next().unwrap(), decoded)?;)*
                        Some($($shape)*)
                    })*
                    _ => unreachable!(),
                }
            }

            fn reflect(&self, decoded: &mut $crate::mirror::Decoded) -> $crate::mirror::Value {
                match self {$(
                    $($shape)* => $crate::mirror::Value::Fields(
                        $variant,
                        vec![$($crate::mirror::Mirror::reflect($field, decoded)),*],
                    ),
                )*}
            }
        }
    };
}
pub(crate) use mirror;

/// Implements [`Mirror`] for types that hold no others, given the two conversions.
macro_rules! leaves {
    ($($($type:ty),*: |$value:pat_param| $build:expr, |$this:pat_param| $reflect:expr;)*) => {$(
        leaves!(@each [$($type),*] $value, $build, $this, $reflect);
    )*};
    (@each [$($type:ty),*] $value:pat_param, $build:expr, $this:pat_param, $reflect:expr) => {$(
        #[allow(clippy::useless_conversion, clippy::unnecessary_cast, reason = "several types share a conversion")]
        impl Mirror for $type {
            fn build($value: &Value, _: &Decoded) -> Option<Self> {
                Some($build)
            }

            fn reflect(&self, _: &mut Decoded) -> Value {
                let $this = self;
                $reflect
            }
        }
    )*};
}

fn leaked_text(value: &Value) -> &'static str {
    value.text().to_owned().leak()
}

fn leaked_bytes(value: &Value) -> &'static [u8] {
    Vec::from_iter(value.items().iter().map(|byte| byte.number() as u8)).leak()
}

fn int(number: impl Into<i128>) -> Value {
    Value::Int(number.into())
}

leaves! {
    (): |_| (), |_| Value::Unit;
    Computed: |_| Self, |_| Value::Unit;
    u8, u16, u32, u64, i8, i16, i32, i64, i128: |value| value.number() as Self, |this| int(*this);
    f32, f64: |value| Self::from_bits(value.number() as _), |this| int(this.to_bits());
    bool: |value| value.number() == 1, |this| int(*this);
    char: |value| Self::from_u32(value.number() as u32).unwrap(), |this| int(*this as u32);
    Ipv4Addr: |value| Self::from_bits(value.number() as u32), |this| int(this.to_bits());
    NonZeroU16: |value| Self::new(value.number() as u16).unwrap(), |this| int(this.get());
    Color: |value| [Self::Red, Self::Green, Self::Blue][value.number() as usize - 1], |this| int(*this as u8);
    Id: |value| Self(value.number() as u16), |this| int(this.0);
    Flags: |value| Self::from_bits_retain(value.number() as u16), |this| int(this.bits());
    &'static str, String, Box<str>, Cow<'static, str>, Arc<str>:
        |value| leaked_text(value).into(), |this| Value::Text(this.to_string());
    heapless::String<6>, ArrayString<6>:
        |value| value.text().try_into().unwrap(), |this| Value::Text(this.to_string());
    &'static [u8], Cow<'static, [u8]>, Bytes:
        |value| leaked_bytes(value).into(), |this| Value::List(this.iter().copied().map(int).collect());
}
