//! Walking a [`List`].

use core::fmt;
use core::iter::FusedIterator;

use super::view::Decoded;
use super::{Contents, List};

impl<'a, T> List<'a, T> {
    /// The elements, by value: cloned from the slice, or decoded from the input.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn iter(&self) -> ListIter<'a, T> {
        ListIter(match self.0 {
            Contents::Slice(items) => Walk::Slice(items.iter()),
            Contents::View(view) => Walk::View(view.items()),
        })
    }
}

enum Walk<'a, T> {
    Slice(core::slice::Iter<'a, T>),
    View(Decoded<'a, T>),
}

/// The iterator over a [`List`].
pub struct ListIter<'a, T>(Walk<'a, T>);

impl<T> Clone for ListIter<'_, T> {
    fn clone(&self) -> Self {
        Self(match &self.0 {
            Walk::Slice(items) => Walk::Slice(items.clone()),
            Walk::View(view) => Walk::View(view.clone()),
        })
    }
}

impl<T: Clone + fmt::Debug> fmt::Debug for ListIter<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

impl<T: Clone> Iterator for ListIter<'_, T> {
    type Item = T;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<T> {
        match &mut self.0 {
            Walk::Slice(items) => items.next().cloned(),
            Walk::View(items) => items.next(),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fold<B, F: FnMut(B, T) -> B>(self, first: B, fold: F) -> B {
        match self.0 {
            Walk::Slice(items) => items.cloned().fold(first, fold),
            Walk::View(items) => items.fold(first, fold),
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        match &self.0 {
            Walk::Slice(items) => items.size_hint(),
            Walk::View(items) => items.indexes.size_hint(),
        }
    }
}

impl<T: Clone> ExactSizeIterator for ListIter<'_, T> {}

impl<T: Clone> FusedIterator for ListIter<'_, T> {}

into_iterator!(List, ListIter, T);
