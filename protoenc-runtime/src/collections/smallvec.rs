//! The vector of smallvec. It moves to the heap when it is full, so its inline size is no limit.

use smallvec::{Array, SmallVec};

use super::CollectionDecode;
use super::walks::walk;
use crate::error::DecodeError;
use crate::raw::Number;

walk!(slice [A: Array] SmallVec<A>, A::Item);

impl<T, A: Array<Item = T>> CollectionDecode for SmallVec<A> {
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
        number.collect(codec, bytes)
    }
}
