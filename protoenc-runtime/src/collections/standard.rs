//! Slices, pointers to collections, and the collections of `alloc` and `std`.

use core::borrow::Borrow;

use super::CollectionEncode;
use super::walks::walk;

walk!(slice[T][T], T);
walk!(slice [T, const N: usize] [T; N], T);

macro_rules! through {
    ($([$($lifetime:lifetime)?] $pointer:ty $(: $bound:path)?),*) => {$(
        impl<$($lifetime,)? L: CollectionEncode + ?Sized $(+ $bound)?> CollectionEncode for $pointer {
            type Item = L::Item;

            #[inline]
            fn items(&self) -> impl Iterator<Item = impl Borrow<L::Item>> {
                L::items(self)
            }

            #[inline]
            fn item_count(&self) -> usize {
                L::item_count(self)
            }

            #[inline]
            fn contiguous_items(&self) -> Option<&[L::Item]> {
                L::contiguous_items(self)
            }
        }
    )*};
}

through!([] &L, [] &mut L);

#[cfg(feature = "alloc")]
mod owned {
    use alloc::borrow::{Cow, ToOwned};
    use alloc::collections::{BTreeMap, BTreeSet, VecDeque};
    use alloc::{boxed::Box, rc::Rc, vec::Vec};

    use super::{Borrow, CollectionEncode, walk};
    use crate::collections::{CollectionDecode, unique};
    use crate::error::DecodeError;
    use crate::raw::Number;

    through!([] Box<L>, [] Rc<L>, ['a] Cow<'a, L>: ToOwned);
    #[cfg(target_has_atomic = "ptr")]
    through!([] alloc::sync::Arc<L>);

    walk!(slice [T] Vec<T>, T);
    walk!(deque [T] VecDeque<T>);
    walk!(list [T] BTreeSet<T>, T);
    walk!(map [K, V] BTreeMap<K, V>);

    impl<T> CollectionDecode for Vec<T> {
        type Item = T;

        #[inline]
        fn for_items(expected: usize) -> Self {
            Self::with_capacity(expected)
        }

        #[inline]
        fn add_item(&mut self, item: T) -> Result<(), DecodeError> {
            self.push(item);
            Ok(())
        }

        #[inline]
        fn from_numbers<K>(number: Number<T, K>, codec: K, bytes: &[u8]) -> Option<Self> {
            Some(number.vec(codec, bytes))
        }
    }

    impl<T> CollectionDecode for VecDeque<T> {
        type Item = T;

        #[inline]
        fn for_items(expected: usize) -> Self {
            Self::with_capacity(expected)
        }

        #[inline]
        fn add_item(&mut self, item: T) -> Result<(), DecodeError> {
            self.push_back(item);
            Ok(())
        }

        #[inline]
        fn from_numbers<K>(number: Number<T, K>, codec: K, bytes: &[u8]) -> Option<Self> {
            Some(number.vec(codec, bytes).into())
        }
    }

    impl<T: Ord> CollectionDecode for BTreeSet<T> {
        type Item = T;

        #[inline]
        fn for_items(_: usize) -> Self {
            Self::new()
        }

        #[inline]
        fn add_item(&mut self, item: T) -> Result<(), DecodeError> {
            unique(self.insert(item))
        }
    }

    impl<K: Ord, V> CollectionDecode for BTreeMap<K, V> {
        type Item = (K, V);

        #[inline]
        fn for_items(_: usize) -> Self {
            Self::new()
        }

        #[inline]
        fn add_item(&mut self, (key, value): (K, V)) -> Result<(), DecodeError> {
            unique(self.insert(key, value).is_none())
        }
    }
}

#[cfg(feature = "std")]
mod hashed {
    use core::hash::{BuildHasher, Hash};
    use std::collections::{HashMap, HashSet};

    use super::walk;
    use crate::collections::{CollectionDecode, unique};
    use crate::error::DecodeError;

    walk!(list [T, S] HashSet<T, S>, T);
    walk!(map [K, V, S] HashMap<K, V, S>);

    impl<T: Eq + Hash, S: BuildHasher + Default> CollectionDecode for HashSet<T, S> {
        type Item = T;

        #[inline]
        fn for_items(expected: usize) -> Self {
            Self::with_capacity_and_hasher(expected, S::default())
        }

        #[inline]
        fn add_item(&mut self, item: T) -> Result<(), DecodeError> {
            unique(self.insert(item))
        }
    }

    impl<K: Eq + Hash, V, S: BuildHasher + Default> CollectionDecode for HashMap<K, V, S> {
        type Item = (K, V);

        #[inline]
        fn for_items(expected: usize) -> Self {
            Self::with_capacity_and_hasher(expected, S::default())
        }

        #[inline]
        fn add_item(&mut self, (key, value): (K, V)) -> Result<(), DecodeError> {
            unique(self.insert(key, value).is_none())
        }
    }
}
