//! Lists that borrow.

/// Makes a list from each type that holds a slice.
macro_rules! from_slices {
    ($list:ident) => {
        from_slices!($list: [] [T], [const N: usize] [T; N]);
        #[cfg(feature = "alloc")]
        from_slices!($list: [] alloc::vec::Vec<T>);
    };
    ($list:ident: $([$($generics:tt)*] $holder:ty),*) => {$(
        impl<'a, T, $($generics)*> From<&'a $holder> for $list<'a, T> {
            fn from(items: &'a $holder) -> Self {
                Self::new(items)
            }
        }
    )*};
}

/// Lets a `for` loop take a list, or a reference to one.
macro_rules! into_iterator {
    ($list:ident, $iter:ident, $item:ty) => {
        into_iterator!(@for $list<'a, T>, $iter, $item);
        into_iterator!(@for &$list<'a, T>, $iter, $item);
    };
    (@for $list:ty, $iter:ident, $item:ty) => {
        impl<'a, T: Clone> IntoIterator for $list {
            type Item = $item;
            type IntoIter = $iter<'a, T>;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn into_iter(self) -> $iter<'a, T> {
                self.iter()
            }
        }
    };
}

mod iter;
mod lazy;
mod view;

use core::fmt;

pub use iter::ListIter;
pub use lazy::{Lazy, LazyIter};

use self::view::View;
use super::prelude::*;

/// A list that allocates nothing: a slice on the way out, and a checked view of the input on the way in.
///
/// Decoding checks every element, and iterating decodes them again; a [`Lazy`] does both in one pass.
/// A decoded list is encoded as one copy if the
/// field has the same `each(...)` as the one that it came from, and neither has a context or a run-time expression.
///
/// ```
/// use protoenc::{List, WireDecode, WireEncode};
///
/// #[derive(WireEncode, WireDecode)]
/// struct Names<'a>(#[wire(count = u8, each(cstr))] List<'a, &'a str>);
///
/// assert_eq!(Names(List::new(&["a", "bc"])).encode_to_vec()?, b"\x02a\0bc\0");
/// assert!(Names::decode_exact(b"\x02a\0bc\0")?.0.iter().eq(["a", "bc"]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// The view keeps its context, which must be `Send + Sync` and at most 32 bytes large. Where an element's layout
/// depends on both `index` and an earlier field, decode into a `Vec`.
pub struct List<'a, T>(Contents<'a, T>);

enum Contents<'a, T> {
    Slice(&'a [T]),
    View(View<'a, T>),
}

always_copy!([T] List<'_, T> = Self::new(&[]));
always_copy!([T] Contents<'_, T>);
always_copy!([T] View<'_, T>);
from_slices!(List);

impl<'a, T> List<'a, T> {
    /// A list of the elements of a slice.
    #[inline]
    pub const fn new(items: &'a [T]) -> Self {
        Self(Contents::Slice(items))
    }

    /// The number of elements.
    #[inline]
    pub const fn len(&self) -> usize {
        match &self.0 {
            Contents::Slice(items) => items.len(),
            Contents::View(view) => view.len,
        }
    }

    /// Whether there are no elements.
    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<T: fmt::Debug> fmt::Debug for List<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Contents::Slice(items) => items.fmt(f),
            Contents::View(view) => f.debug_list().entries(view.items()).finish(),
        }
    }
}

impl<T: PartialEq> PartialEq for List<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len()
            && match (&self.0, &other.0) {
                (Contents::Slice(left), Contents::Slice(right)) => left == right,
                (Contents::View(left), Contents::View(right)) => left.items().eq(right.items()),
                (Contents::Slice(items), Contents::View(view)) | (Contents::View(view), Contents::Slice(items)) => {
                    view.items().zip(*items).all(|(left, right)| left == *right)
                }
            }
    }
}

impl<T: Eq> Eq for List<'_, T> {}

impl<T: core::hash::Hash + Clone> core::hash::Hash for List<'_, T> {
    fn hash<H: core::hash::Hasher>(&self, state: &mut H) {
        self.len().hash(state);
        self.iter().for_each(|item| item.hash(state));
    }
}

impl<T> Count for List<'_, T> {
    #[inline]
    fn count(&self) -> usize {
        self.len()
    }
}

impl<T: Encode<E::Codec, C>, E: Identified, C: Copy> EncodeItems<E, C> for List<'_, T> {
    const WIDTH: Option<usize> = <[T] as EncodeItems<E, C>>::WIDTH;
    const ELEMENT: Flow = T::FLOW;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_items(&self, each: E, ctx: C, end: &mut impl WriteEnd, out: &mut Output<'_, impl Pass>) -> Outcome<usize> {
        match &self.0 {
            Contents::Slice(items) => items.write_items(each, ctx, end, out),
            Contents::View(view) => view.write((each, ctx), end, out),
        }
    }
}

plain!(Encode items ['a, T,] List<'a, T>, HasEnd);
plain!(Decode items ['a, T,] List<'a, T>, HasEnd);
