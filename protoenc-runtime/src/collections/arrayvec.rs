//! The vector and the string of arrayvec.

use arrayvec::{ArrayString, ArrayVec};

use super::walks::walk;
use super::{CollectionDecode, TextDecode, TextEncode, full};
use crate::error::DecodeError;
use crate::raw::Number;

walk!(slice [T, const N: usize] ArrayVec<T, N>, T);

impl<T, const N: usize> CollectionDecode for ArrayVec<T, N> {
    type Item = T;
    const MAX_ITEMS: usize = N;

    #[inline]
    fn for_items(_: usize) -> Self {
        Self::new()
    }

    #[inline]
    fn add_item(&mut self, item: T) -> Result<(), DecodeError> {
        self.try_push(item).map_err(full)
    }

    #[inline]
    fn from_numbers<K>(number: Number<T, K>, codec: K, bytes: &[u8]) -> Option<Self> {
        number.collect(codec, bytes)
    }
}

impl<const N: usize> TextEncode for ArrayString<N> {
    #[inline]
    fn wire_text(&self) -> &str {
        self
    }
}

impl<const N: usize> TextDecode<'_> for ArrayString<N> {
    const MAX_BYTES: usize = N;

    #[inline]
    fn from_wire_text(text: &str) -> Result<Self, DecodeError> {
        Self::from(text).map_err(full)
    }
}
