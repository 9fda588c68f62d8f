//! The order of a struct's fields, for a macro that cannot see the struct and does not know what it derives.
//!
//! With the three traits in scope, `(&&&Sites::<T>(PhantomData)).sites()` finds the first that applies. It gives names
//! like `Type.field`, in the order of declaration and with spaces between them.

use core::marker::PhantomData;

use crate::decode::{Decode, WireDecode};
use crate::encode::{Encode, WireEncode};
use crate::error::Names;
use crate::layout::Whole;

pub struct Sites<T>(pub PhantomData<T>);

pub trait OfEncoder {
    fn sites(&self) -> Option<Names>;
}

impl<T: WireEncode> OfEncoder for &&Sites<T> {
    fn sites(&self) -> Option<Names> {
        <T as Encode<Whole, T::Context>>::NAME
    }
}

pub trait OfDecoder<'de> {
    fn sites(&self) -> Option<Names>;
}

impl<'de, T: WireDecode<'de>> OfDecoder<'de> for &Sites<T> {
    fn sites(&self) -> Option<Names> {
        <T as Decode<'de, Whole, T::Context>>::NAME
    }
}

pub trait OfNeither {
    fn sites(&self) -> Option<Names> {
        None
    }
}

impl<T> OfNeither for Sites<T> {}
