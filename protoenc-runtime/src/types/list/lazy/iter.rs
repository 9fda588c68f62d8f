//! Walking a [`Lazy`].

use core::fmt;
use core::iter::FusedIterator;

use super::unread::Reading;
use super::{Contents, Lazy};
use crate::error::DecodeError;

impl<'a, T> Lazy<'a, T> {
    /// The elements, by value: cloned from the slice, or decoded from the input.
    ///
    /// A bad element, a wrong count or leftover bytes come as an error, which is the last item. Its path starts at the
    /// type that has this field, and its offset counts from the start of the input.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn iter(&self) -> LazyIter<'a, T> {
        LazyIter(match self.0 {
            Contents::Slice(items) => Walk::Slice(items.iter()),
            Contents::Unread(unread) => Walk::Unread(unread.items()),
        })
    }
}

enum Walk<'a, T> {
    Slice(core::slice::Iter<'a, T>),
    Unread(Reading<'a, T>),
}

/// The iterator over a [`Lazy`].
pub struct LazyIter<'a, T>(Walk<'a, T>);

impl<T> Clone for LazyIter<'_, T> {
    fn clone(&self) -> Self {
        Self(match &self.0 {
            Walk::Slice(items) => Walk::Slice(items.clone()),
            Walk::Unread(items) => Walk::Unread(items.clone()),
        })
    }
}

impl<T: Clone + fmt::Debug> fmt::Debug for LazyIter<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

impl<T: Clone> Iterator for LazyIter<'_, T> {
    type Item = Result<T, DecodeError>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.0 {
            Walk::Slice(items) => items.next().cloned().map(Ok),
            Walk::Unread(items) => items.next(),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, first: B, fold: F) -> B {
        match self.0 {
            Walk::Slice(items) => items.cloned().map(Ok).fold(first, fold),
            Walk::Unread(items) => items.fold(first, fold),
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        match &self.0 {
            Walk::Slice(items) => items.size_hint(),
            Walk::Unread(items) => items.size_hint(),
        }
    }
}

impl<T: Clone> FusedIterator for LazyIter<'_, T> {}

into_iterator!(Lazy, LazyIter, Result<T, DecodeError>);
