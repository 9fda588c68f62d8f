//! Contexts that `WireEncode::Context` or a bound cannot name.

use core::any::TypeId;

use crate::codec::prelude::*;
use crate::codec::{Elements, Identified};
use crate::encode::WireEncode;

/// A value with its context, as a message that needs none.
pub struct Under<'v, T: ?Sized, C>(pub &'v T, pub C);

impl<T: Encode<Whole, C> + ?Sized, C: Copy, O, F> Encode<Plain<O, F>, ()> for Under<'_, T, C> {
    const SHAPE: Shape = T::SHAPE;
    const FLOW: Flow = T::FLOW;
    const NAME: Option<Names> = T::NAME;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, _: Plain<O, F>, (): (), out: &mut Output<'_, impl Pass>) -> Outcome {
        self.0.write(Whole::default(), self.1, out)
    }
}

impl<T: Encode<Whole, C> + ?Sized, C: Copy> WireEncode for Under<'_, T, C> {
    type Context = ();
}

/// The calls of `WireEncode` that take a context, as methods for which that may borrow for any lifetime.
#[doc(hidden)]
#[macro_export]
macro_rules! __calls_with {
    ($lifetime:lifetime, $ctx:ty) => {
        $crate::__calls_with!($lifetime, $ctx, encoded_len_with = encoded_len[]() -> ::core::primitive::usize);
        $crate::__calls_with!(
            $lifetime, $ctx, encode_with = encode[__S: $crate::Sink + ?::core::marker::Sized](out: &mut __S)
                -> ::core::primitive::usize
        );
        $crate::__calls_with!(
            $lifetime, $ctx, encode_to_slice_with = encode_to_slice[](buffer: &mut [::core::primitive::u8])
                -> ::core::primitive::usize
        );
        $crate::__with_alloc!($crate::__calls_with!(
            $lifetime, $ctx, encode_to_vec_with = encode_to_vec[]() -> $crate::__private::ByteVec
        ););
    };
    ($lifetime:lifetime, $ctx:ty, $name:ident = $call:ident[$($generics:tt)*]($($out:ident: $Out:ty)?) -> $result:ty) => {
        #[doc = ::core::concat!("As `WireEncode::", ::core::stringify!($name), "`, for a context of any lifetime.")]
        ///
        /// # Errors
        ///
        /// The same as there.
        #[inline]
        #[allow(dead_code)]
        pub fn $name<$lifetime, $($generics)*>(
            &self,
            ctx: $ctx,
            $($out: $Out)?
        ) -> ::core::result::Result<$result, $crate::EncodeError>
        where
            Self: $crate::__private::Encode<$crate::__private::Whole, $ctx>,
        {
            $crate::WireEncode::$call(&$crate::__private::Under(self, ctx), $($out)?)
        }
    };
}

/// Keeps items if this crate has `alloc`, which the crate that they are in cannot tell.
#[cfg(feature = "alloc")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_alloc {
    ($($item:tt)*) => { $($item)* };
}

#[cfg(not(feature = "alloc"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_alloc {
    ($($item:tt)*) => {};
}

#[cfg(feature = "alloc")]
pub type ByteVec = alloc::vec::Vec<u8>;

/// Codecs that follow from the list's context and the `index`. Unlike a closure, this can be named in a bound.
pub struct ByIndex<C, K>(pub fn(C, usize) -> K);

/// The one for an index.
pub struct AtIndex<C, K>(ByIndex<C, K>, usize);

always_copy!([C, K] ByIndex<C, K>);
always_copy!([C, K] AtIndex<C, K>);

impl<C, K> Elements for ByIndex<C, K> {
    type Codec = AtIndex<C, K>;
    const UNIFORM: bool = false;

    #[inline]
    fn at(self, index: usize) -> Self::Codec {
        AtIndex(self, index)
    }
}

impl<C, K> Identified for ByIndex<C, K> {
    const ID: Option<fn() -> TypeId> = None;
}

impl<T: Encode<K, C> + ?Sized, K, C: Copy> Encode<AtIndex<C, K>, C> for T {
    const SHAPE: Shape = T::SHAPE;
    const FLOW: Flow = T::FLOW;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, AtIndex(ByIndex(codec), index): AtIndex<C, K>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        self.write(codec(ctx, index), ctx, out)
    }
}

impl<'de, T: Decode<'de, K, C>, K, C: Copy> Decode<'de, AtIndex<C, K>, C> for T {
    const SHAPE: Shape = T::SHAPE;
    const FLOW: Flow = T::FLOW;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(AtIndex(ByIndex(codec), index): AtIndex<C, K>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        T::read(codec(ctx, index), ctx, input)
    }
}
