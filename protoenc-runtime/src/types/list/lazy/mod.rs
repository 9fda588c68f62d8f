//! Lists that are read in one pass.

mod iter;
mod stepwise;
mod unread;

use core::fmt;
use core::hash::{Hash, Hasher};

pub use iter::LazyIter;

use self::unread::Unread;
use crate::types::prelude::*;

/// A list that allocates nothing and is read in one pass: decoding only finds its end, and iterating checks each
/// element as it is reached. On the way out it is a slice, like a [`List`](crate::List).
///
/// Its end must be known without reading it. So it has a length of its own (`len`, `len_is` or `rest`), or it is the
/// last field in one: that of its type, or the range of a `len_of`. It may have a count or a terminator as well.
///
/// ```
/// use protoenc::{Lazy, WireDecode, WireEncode};
///
/// #[derive(WireEncode, WireDecode)]
/// #[wire(len = u8)]
/// struct Names<'a> {
///     #[wire(count = u8, each(cstr))]
///     names: Lazy<'a, &'a str>,
/// }
///
/// assert_eq!(Names { names: Lazy::new(&["a", "bc"]) }.encode_to_vec()?, b"\x06\x02a\0bc\0");
///
/// let mut names = Names::decode_exact(b"\x06\x02a\0b\xff\0")?.names.iter();
/// assert_eq!(names.next(), Some(Ok("a")));
/// assert_eq!(names.next().unwrap().unwrap_err().to_string(), "Names.names[1]: the text is not UTF-8, at byte 5");
/// assert_eq!(names.next(), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Anywhere else it does not compile:
///
/// ```compile_fail,E0277
/// use protoenc::{Lazy, WireDecode};
///
/// #[derive(WireDecode)]
/// struct Counted<L>(#[wire(count = u8)] L);
///
/// protoenc::Source::new(&[0]).decode::<Counted<Lazy<u8>>>();
/// ```
///
/// Encoding a decoded one checks its elements, and fails if any is bad. Otherwise it goes as for a `List`, whose limits
/// on contexts apply too.
pub struct Lazy<'a, T>(Contents<'a, T>);

enum Contents<'a, T> {
    Slice(&'a [T]),
    Unread(Unread<'a, T>),
}

always_copy!([T] Lazy<'_, T> = Self::new(&[]));
always_copy!([T] Contents<'_, T>);
from_slices!(Lazy);

impl<'a, T> Lazy<'a, T> {
    /// A list of the elements of a slice.
    #[inline]
    pub const fn new(items: &'a [T]) -> Self {
        Self(Contents::Slice(items))
    }

    /// The number of elements. For a decoded list this is what its count claims, so do not allocate by it. One without
    /// a count is read up to its end or its first error.
    #[inline]
    pub fn len(&self) -> usize {
        match &self.0 {
            Contents::Slice(items) => items.len(),
            Contents::Unread(unread) => unread.count.unwrap_or_else(|| unread.items().flatten().count()),
        }
    }

    /// Whether [`len`](Self::len) is zero. This reads at most one element.
    #[inline]
    pub fn is_empty(&self) -> bool {
        match &self.0 {
            Contents::Unread(unread @ Unread { count: None, .. }) => !matches!(unread.items().next(), Some(Ok(_))),
            Contents::Slice(_) | Contents::Unread(_) => self.len() == 0,
        }
    }
}

/// Shows the elements, and then the error that ends them, if any.
impl<T: fmt::Debug> fmt::Debug for Lazy<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unread = match &self.0 {
            Contents::Slice(items) => return items.fmt(f),
            Contents::Unread(unread) => unread,
        };
        let mut list = f.debug_list();
        for item in unread.items() {
            match &item {
                Ok(item) => list.entry(item),
                Err(error) => list.entry(error),
            };
        }
        list.finish()
    }
}

/// Two lists are equal if iterating gives the same elements, and the same error or none.
impl<T: PartialEq> PartialEq for Lazy<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Contents::Slice(left), Contents::Slice(right)) => left == right,
            (Contents::Unread(left), Contents::Unread(right)) => left.items().eq(right.items()),
            (Contents::Slice(items), Contents::Unread(unread)) | (Contents::Unread(unread), Contents::Slice(items)) => {
                let mut decoded = unread.items();
                items.iter().all(|item| matches!(decoded.next(), Some(Ok(next)) if next == *item))
                    && decoded.next().is_none()
            }
        }
    }
}

impl<T: Eq> Eq for Lazy<'_, T> {}

impl<T: Hash + Clone> Hash for Lazy<'_, T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.iter().flatten().inspect(|item| item.hash(state)).count().hash(state);
    }
}

impl<T> Count for Lazy<'_, T> {
    #[inline]
    fn count(&self) -> usize {
        self.len()
    }
}

impl<T: Encode<E::Codec, C>, E: Identified, C: Copy> EncodeItems<E, C> for Lazy<'_, T> {
    const WIDTH: Option<usize> = <[T] as EncodeItems<E, C>>::WIDTH;
    const ELEMENT: Flow = T::FLOW.bytewise();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_items(&self, each: E, ctx: C, end: &mut impl WriteEnd, out: &mut Output<'_, impl Pass>) -> Outcome<usize> {
        let (start, before) = (out.mark(), out.ledger.empties.get());
        out.ledger.empties.set(before.restarted());
        let written = match &self.0 {
            Contents::Slice(items) => items.write_items(each, ctx, end, out),
            Contents::Unread(unread) => unread.checked(out)?.write((each, ctx), end, out),
        }?;
        // A reader gives the list an allowance of its own for elements without bytes.
        let own = out.ledger.empties.get().since(before, start);
        out.ledger.empties.set(before.then(own, start));
        let prepaid = if T::SHAPE.min == 0 && needs_count(end) { written } else { 0 };
        if own.count > 0 && !Empties::apart(0, prepaid).then(own, 0).are_allowed() {
            return Err(out.refuse(EncodeErrorKind::TooLong, Empties::TOO_MANY));
        }
        Ok(written)
    }
}

plain!(Encode items ['a, T,] Lazy<'a, T>, HasEnd);
plain!(Decode items ['a, T,] Lazy<'a, T>, HasEnd);
