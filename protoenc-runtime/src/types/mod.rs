//! The types that can be fields.

#[doc(hidden)]
#[path = "collection/mod.rs"]
pub mod __collection;
mod array;
#[cfg(feature = "alloc")]
mod encoded;
mod iter;
mod list;
mod number;
mod pointer;
mod scalar;
mod sequence;
mod text;
mod tuple;

#[cfg(feature = "alloc")]
pub use encoded::Encoded;
pub use iter::{Iter, OnePassIter};
pub use list::{Lazy, LazyIter, List, ListIter};
pub use scalar::Computed;

/// Makes the plain layout of a type stand for another codec, which `$codec` builds from the byte order `$order`.
macro_rules! plain {
    (Encode [$($generics:tt)*] $type:ty, $place:ident, |$order:ident| -> $Codec:ty $codec:block) => {
        impl<$($generics)* O: Copy, F: $place, C: Copy> Encode<Plain<O, F>, C> for $type
        where
            Self: Encode<$Codec, C>,
        {
            const SHAPE: Shape = <Self as Encode<$Codec, C>>::SHAPE;
            const FLOW: Flow = <Self as Encode<$Codec, C>>::FLOW;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write(&self, Plain($order, _): Plain<O, F>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
                <Self as Encode<$Codec, C>>::write(self, $codec, ctx, out)
            }

            #[inline]
            fn as_bytes(&self, Plain($order, _): Plain<O, F>) -> Option<&[u8]> {
                <Self as Encode<$Codec, C>>::as_bytes(self, $codec)
            }
        }
    };
    (Decode [$($generics:tt)*] $type:ty, $place:ident, |$order:ident| -> $Codec:ty $codec:block) => {
        impl<'de, $($generics)* O: Copy, F: $place, C: Copy> Decode<'de, Plain<O, F>, C> for $type
        where
            Self: Decode<'de, $Codec, C>,
        {
            const SHAPE: Shape = <Self as Decode<'de, $Codec, C>>::SHAPE;
            const FLOW: Flow = <Self as Decode<'de, $Codec, C>>::FLOW;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read(Plain($order, _): Plain<O, F>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
                <Self as Decode<'de, $Codec, C>>::read($codec, ctx, input)
            }

            #[cfg(feature = "alloc")]
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read_boxed(Plain($order, _): Plain<O, F>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<alloc::boxed::Box<Self>> {
                <Self as Decode<'de, $Codec, C>>::read_boxed($codec, ctx, input)
            }
        }
    };
    ($direction:ident items [$($generics:tt)*] $type:ty, $place:ident) => {
        plain!($direction [$($generics)*] $type, $place, |order| -> Items<Each<Plain<O, Closed>>, Open> {
            Items(Each(Plain(order, Closed)), Open)
        });
    };
}

/// Gives a type that needs no byte order and no context the users' calls.
macro_rules! standalone {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> WireEncode for $type {
            type Context = ();
        }

        #[diagnostic::do_not_recommend]
        impl<$($generics)*> WireDecode<'_> for $type {
            type Context = ();
        }
    )*};
}

mod prelude {
    pub(super) use super::{plain, standalone};
    pub(super) use crate::codec::prelude::*;
    pub(super) use crate::codec::*;
    pub(super) use crate::decode::WireDecode;
    pub(super) use crate::encode::WireEncode;
}
use {plain, standalone};
