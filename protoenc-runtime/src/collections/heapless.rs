//! The collections and the string of heapless.

use core::hash::{BuildHasher, Hash};

use heapless::{Deque, IndexMap, IndexSet, LenType, LinearMap, String, Vec};

use super::walks::walk;
use super::{CollectionDecode, TextDecode, TextEncode, full, unique};
use crate::error::DecodeError;
use crate::raw::Number;

walk!(slice [T, const N: usize, L: LenType] Vec<T, N, L>, T);
walk!(deque [T, const N: usize] Deque<T, N>);
walk!(list [T, S, const N: usize] IndexSet<T, S, N>, T);
walk!(map [K, V, S, const N: usize] IndexMap<K, V, S, N>);
walk!(map [K: Eq, V, const N: usize] LinearMap<K, V, N>);

impl<T, const N: usize, L: LenType> CollectionDecode for Vec<T, N, L> {
    type Item = T;
    const MAX_ITEMS: usize = N;

    #[inline]
    fn for_items(_: usize) -> Self {
        Self::new()
    }

    #[inline]
    fn add_item(&mut self, item: T) -> Result<(), DecodeError> {
        self.push(item).map_err(full)
    }

    #[inline]
    fn from_numbers<K>(number: Number<T, K>, codec: K, bytes: &[u8]) -> Option<Self> {
        number.collect(codec, bytes)
    }
}

impl<T, const N: usize> CollectionDecode for Deque<T, N> {
    type Item = T;
    const MAX_ITEMS: usize = N;

    #[inline]
    fn for_items(_: usize) -> Self {
        Self::new()
    }

    #[inline]
    fn add_item(&mut self, item: T) -> Result<(), DecodeError> {
        self.push_back(item).map_err(full)
    }
}

impl<T: Eq + Hash, S: BuildHasher + Default, const N: usize> CollectionDecode for IndexSet<T, S, N> {
    type Item = T;
    const MAX_ITEMS: usize = N;

    #[inline]
    fn for_items(_: usize) -> Self {
        Self::default()
    }

    #[inline]
    fn add_item(&mut self, item: T) -> Result<(), DecodeError> {
        unique(self.insert(item).map_err(full)?)
    }
}

impl<K: Eq + Hash, V, S: BuildHasher + Default, const N: usize> CollectionDecode for IndexMap<K, V, S, N> {
    type Item = (K, V);
    const MAX_ITEMS: usize = N;

    #[inline]
    fn for_items(_: usize) -> Self {
        Self::default()
    }

    #[inline]
    fn add_item(&mut self, (key, value): (K, V)) -> Result<(), DecodeError> {
        unique(self.insert(key, value).map_err(full)?.is_none())
    }
}

impl<K: Eq, V, const N: usize> CollectionDecode for LinearMap<K, V, N> {
    type Item = (K, V);
    const MAX_ITEMS: usize = N;

    #[inline]
    fn for_items(_: usize) -> Self {
        Self::new()
    }

    #[inline]
    fn add_item(&mut self, (key, value): (K, V)) -> Result<(), DecodeError> {
        unique(self.insert(key, value).map_err(full)?.is_none())
    }
}

impl<const N: usize, L: LenType> TextEncode for String<N, L> {
    #[inline]
    fn wire_text(&self) -> &str {
        self
    }
}

impl<const N: usize, L: LenType> TextDecode<'_> for String<N, L> {
    const MAX_BYTES: usize = N;

    #[inline]
    fn from_wire_text(text: &str) -> Result<Self, DecodeError> {
        Self::try_from(text).map_err(full)
    }
}
