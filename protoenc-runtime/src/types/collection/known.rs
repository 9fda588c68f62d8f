//! The collections of other crates that are field types.

#[cfg(feature = "alloc")]
mod ordered {
    use alloc::collections::{BTreeMap, BTreeSet, VecDeque};

    crate::impl_wire!([T] collection for VecDeque<T>);
    crate::impl_wire!([T] collection for BTreeSet<T>);
    crate::impl_wire!([K, V] map for BTreeMap<K, V>);
}

#[cfg(feature = "std")]
mod hashed {
    use std::collections::{HashMap, HashSet};

    crate::impl_wire!([T, S] collection for HashSet<T, S>);
    crate::impl_wire!([K, V, S] map for HashMap<K, V, S>);
}

/// Lets a vector of bytes take `cstr` and `nul_padded`, as a `Vec<u8>` does.
#[cfg(any(feature = "arrayvec", feature = "heapless", feature = "smallvec"))]
macro_rules! bytes_as_text {
    ([$($generics:tt)*] $type:ty) => {
        const _: () = {
            use $crate::collections::{CollectionDecode, check_capacity};
            use $crate::raw::Text;
            use $crate::types::prelude::*;

            #[diagnostic::do_not_recommend]
            impl<$($generics)*> AsText for $type {
                #[inline]
                fn as_text(&self) -> &[u8] {
                    self
                }
            }

            #[diagnostic::do_not_recommend]
            impl<'de, $($generics)*> FromText<'de> for $type {
                const CAPACITY: usize = Self::MAX_ITEMS;

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn from_text(text: Text<'de>, input: &Input<'de, impl Mode>) -> Outcome<Self> {
                    let bytes = <&[u8]>::from_text(text, input)?;
                    let start = input.mark() - bytes.len();
                    check_capacity(bytes.len(), Self::MAX_ITEMS, start, input)?;
                    Self::from_numbers(Number::new(|()| false), (), bytes)
                        .ok_or_else(|| input.fail(start, Cause::Bare(DecodeErrorKind::TooLong)))
                }
            }
        };
    };
}

#[cfg(feature = "heapless")]
mod of_heapless {
    use heapless::{Deque, IndexMap, IndexSet, LenType, LinearMap, String, Vec};

    crate::impl_wire!([T, const N: usize, L: LenType] collection for Vec<T, N, L>);
    crate::impl_wire!([T, const N: usize] collection for Deque<T, N>);
    crate::impl_wire!([T, S, const N: usize] collection for IndexSet<T, S, N>);
    crate::impl_wire!([K, V, S, const N: usize] map for IndexMap<K, V, S, N>);
    crate::impl_wire!([K: Eq, V, const N: usize] map for LinearMap<K, V, N>);
    crate::impl_wire!([const N: usize, L: LenType] text for String<N, L>);
    bytes_as_text!([const N: usize, L: LenType] Vec<u8, N, L>);
}

#[cfg(feature = "arrayvec")]
mod of_arrayvec {
    use arrayvec::{ArrayString, ArrayVec};

    crate::impl_wire!([T, const N: usize] collection for ArrayVec<T, N>);
    crate::impl_wire!([const N: usize] text for ArrayString<N>);
    bytes_as_text!([const N: usize] ArrayVec<u8, N>);
}

#[cfg(feature = "smallvec")]
mod of_smallvec {
    use smallvec::SmallVec;

    crate::impl_wire!([A: smallvec::Array] collection for SmallVec<A>);
    bytes_as_text!([A: smallvec::Array<Item = u8>] SmallVec<A>);
}
