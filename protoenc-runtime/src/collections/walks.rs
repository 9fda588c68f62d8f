//! The ways in which the collections that we know are walked.

/// Walks a type with its `iter` and counts it with its `len`. A list may say how to get its elements as a slice.
macro_rules! walk {
    (map [$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> $crate::collections::MapEncode for $type {
            type Key = K;
            type Value = V;

            #[inline]
            fn entries(&self) -> impl Iterator<Item = (&K, &V)> {
                self.iter()
            }

            #[inline]
            fn entry_count(&self) -> usize {
                self.len()
            }
        }
    };
    (slice [$($generics:tt)*] $type:ty, $item:ty) => {
        walk!(list [$($generics)*] $type, $item, |list| Some(list));
    };
    (deque [$($generics:tt)*] $type:ty) => {
        walk!(list [$($generics)*] $type, T, |deque| {
            let (front, back) = deque.as_slices();
            back.is_empty().then_some(front)
        });
    };
    (list [$($generics:tt)*] $type:ty, $item:ty $(, |$list:ident| $slice:expr)?) => {
        impl<$($generics)*> $crate::collections::CollectionEncode for $type {
            type Item = $item;

            #[inline]
            fn items(&self) -> impl Iterator<Item = impl core::borrow::Borrow<$item>> {
                self.iter()
            }

            #[inline]
            fn item_count(&self) -> usize {
                self.len()
            }

            $(#[inline]
            fn contiguous_items(&self) -> Option<&[$item]> {
                let $list = self;
                $slice
            })?
        }
    };
}

pub(super) use walk;
