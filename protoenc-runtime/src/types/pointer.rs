//! Pointers, which have the layout of what they point to.
//!
//! Every recursive type passes through a pointer or a list. So a pointer claims no size, which would be circular, and
//! leaves it to the compiler whether to inline a derived type behind it.

#[cfg(feature = "alloc")]
use alloc::{borrow::Cow, borrow::ToOwned, boxed::Box, rc::Rc};

use super::prelude::*;
#[cfg(feature = "alloc")]
use crate::raw::Text;

macro_rules! encode_through {
    ($([$($lifetime:lifetime)?] $pointer:ty $(: $bound:path)?),*) => {$(
        impl<$($lifetime,)? T: Encode<Plain<O, F>, C> + ?Sized $(+ $bound)?, O, F, C> Encode<Plain<O, F>, C> for $pointer {
            const SHAPE: Shape = Shape::UNKNOWN;
            const FLOW: Flow = T::FLOW;
            const MAGIC: &'static [u8] = T::MAGIC;
            const NAME: Option<Names> = T::NAME;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write(&self, codec: Plain<O, F>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
                match T::NAME {
                    Some(_) if const { T::FLOW.has_bits } => out.outline_bits(move |out| T::write(self, codec, ctx, out)),
                    Some(_) => out.outline(#[cfg_attr(not(debug_assertions), inline(always))] move |out| T::write(self, codec, ctx, out)),
                    None => T::write(self, codec, ctx, out),
                }
            }

            #[inline]
            fn as_bytes(&self, codec: Plain<O, F>) -> Option<&[u8]> {
                T::as_bytes(self, codec)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($lifetime,)? T: WireEncode + ?Sized $(+ $bound)?> WireEncode for $pointer {
            type Context = T::Context;
            const FIXED_LEN: Option<usize> = T::FIXED_LEN;
        }

        impl<$($lifetime,)? T: Count + ?Sized $(+ $bound)?> Count for $pointer {
            const LEN: Option<usize> = T::LEN;
            const RUNS_USER_CODE: bool = T::RUNS_USER_CODE;

            #[inline]
            fn count(&self) -> usize {
                T::count(self)
            }
        }

        impl<$($lifetime,)? T: Array + ?Sized $(+ $bound)?> Array for $pointer {}

        impl<$($lifetime,)? T: EncodeItems<E, C> + ?Sized $(+ $bound)?, E, C> EncodeItems<E, C> for $pointer {
            const WIDTH: Option<usize> = T::WIDTH;
            const ELEMENT: Flow = T::ELEMENT;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write_items(&self, each: E, ctx: C, end: &mut impl WriteEnd, out: &mut Output<'_, impl Pass>) -> Outcome<usize> {
                T::write_items(self, each, ctx, end, out)
            }

            #[inline]
            fn items_as_bytes(&self) -> Option<&[u8]> {
                T::items_as_bytes(self)
            }

        }

        #[diagnostic::do_not_recommend]
        impl<$($lifetime,)? T: AsText + ?Sized $(+ $bound)?> AsText for $pointer {
            #[inline]
            fn as_text(&self) -> &[u8] {
                T::as_text(self)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($lifetime,)? T: Optional + ?Sized $(+ $bound)?> Optional for $pointer {
            type Inner = T::Inner;

            #[inline]
            fn as_option(&self) -> Option<&T::Inner> {
                T::as_option(self)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($lifetime,)? T: ToInt + ?Sized $(+ $bound)?> ToInt for $pointer {
            const IS_CONVERTED: bool = T::IS_CONVERTED;

            #[inline]
            fn to_int(&self) -> Option<Wide> {
                T::to_int(self)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($lifetime,)? T: Tagged + ?Sized $(+ $bound)?> Tagged for $pointer {
            #[inline]
            fn tag(&self) -> Option<Wide> {
                T::tag(self)
            }
        }
    )*};
}

encode_through!([] &T, [] &mut T);
#[cfg(feature = "alloc")]
encode_through!([] Box<T>, [] Rc<T>, ['a] Cow<'a, T>: ToOwned);
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
encode_through!([] alloc::sync::Arc<T>);

/// A larger value is read into a box, which keeps an array off the stack.
#[cfg(feature = "alloc")]
const LARGE: usize = 256;

#[cfg(feature = "alloc")]
macro_rules! decode_through {
    ($([$($lifetime:lifetime)?] $pointer:ty $(: $bound:path)? = $wrap:path, $unbox:expr),*) => {$(
        impl<'de, $($lifetime,)? T: Decode<'de, Plain<O, F>, C> $(+ $bound)?, O, F, C> Decode<'de, Plain<O, F>, C> for $pointer {
            const SHAPE: Shape = Shape::UNKNOWN;
            const FLOW: Flow = T::FLOW;
            const MAGIC: &'static [u8] = T::MAGIC;
            const NAME: Option<Names> = T::NAME;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read(codec: Plain<O, F>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
                let (outer, site) = (input.descend()?, input.site);
                let read = core::convert::identity(#[cfg_attr(not(debug_assertions), inline(always))] move |input: &mut Input<'de, _>| {
                    // A `Lazy` needs the name of its field. A derived type has names of its own.
                    if const { T::NAME.is_none() } {
                        input.site = site;
                    }
                    if const { size_of::<T>() > LARGE } {
                        T::read_boxed(codec, ctx, input).map($unbox)
                    } else {
                        T::read(codec, ctx, input).map($wrap)
                    }
                });
                let value = if const { T::FLOW.has_bits } { input.outline_bits(read) } else { input.outline(read) };
                input.ascend(outer);
                value
            }
        }

        #[diagnostic::do_not_recommend]
        impl<'de, $($lifetime,)? T: WireDecode<'de> $(+ $bound)?> WireDecode<'de> for $pointer {
            type Context = T::Context;
        }

        impl<'de, $($lifetime,)? T: DecodeItems<'de, E, C> $(+ $bound)?, E, C> DecodeItems<'de, E, C> for $pointer {
            type Reads = T::Reads;
            const WIDTH: Option<usize> = T::WIDTH;
            const ELEMENT: Flow = T::ELEMENT;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read_items(each: E, ctx: C, end: impl ReadEnd, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
                if const { size_of::<T>() > LARGE } {
                    T::read_items_boxed(each, ctx, end, input).map($unbox)
                } else {
                    T::read_items(each, ctx, end, input).map($wrap)
                }
            }
        }

        #[diagnostic::do_not_recommend]
        impl<'de, $($lifetime,)? T: FromText<'de> $(+ $bound)?> FromText<'de> for $pointer {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_text(text: Text<'de>, input: &Input<'de, impl Mode>) -> Outcome<Self> {
                T::from_text(text, input).map($wrap)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($lifetime,)? T: FromInt $(+ $bound)?> FromInt for $pointer {
            const TARGET: Target = T::TARGET;
            const OTHERWISE: DecodeErrorKind = T::OTHERWISE;

            #[inline]
            fn from_int(value: Wide) -> Option<Self> {
                T::from_int(value).map($wrap)
            }
        }
    )*};
}

#[cfg(feature = "alloc")]
decode_through!(
    [] Box<T> = Self::new, Self::from,
    [] Rc<T> = Self::new, Self::from,
    ['a] Cow<'a, T>: Clone = Cow::Owned, |boxed| Cow::Owned(*boxed)
);
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
decode_through!([] alloc::sync::Arc<T> = Self::new, Self::from);
