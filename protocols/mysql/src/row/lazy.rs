//! Reading a text row in one pass. `TextValues` take two: one to check them all, and one to iterate.

use std::fmt;

use protoenc::__plumbing::Escaped;
use protoenc::{DecodeError, Lazy, WireDecode};

use super::text;

#[derive(WireDecode)]
#[wire(ctx = usize)]
struct Cells<'a>(#[wire(rest, count_is = ctx, each(len = lenenc, null = b"\xfb"))] Lazy<'a, Option<&'a [u8]>>);

/// A [`TextRow`](crate::TextRow) whose values are checked only as they are reached: the fastest way to read a row once.
///
/// ```
/// use protoenc_mysql::LazyRow;
///
/// let values: Vec<_> = LazyRow::new(2, b"\x017\xfb").iter().collect::<Result<_, _>>()?;
/// assert_eq!(values, [Some(&b"7"[..]), None]);
/// assert!(LazyRow::new(3, b"\x017\xfb").iter().last().unwrap().is_err());
/// # Ok::<(), protoenc::DecodeError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LazyRow<'a> {
    columns: usize,
    payload: &'a [u8],
}

impl<'a> LazyRow<'a> {
    /// The payload of a row of a result that has this many `columns`.
    #[inline]
    pub const fn new(columns: usize, payload: &'a [u8]) -> Self {
        Self { columns, payload }
    }

    /// How many values the row should have.
    #[inline]
    pub const fn len(&self) -> usize {
        self.columns
    }

    /// Whether it should have none.
    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.columns == 0
    }

    /// The values, with `None` for NULL. A bad length, or too few or too many values, come as the last item.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Result<Option<&'a [u8]>, DecodeError>> + Clone + use<'a> {
        // A larger count would not decode, and no payload can meet this one either.
        let (row, most) = (*self, isize::MAX as usize - 1);
        Lazy::stepwise(
            self.columns.min(most),
            self.payload,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |count, bytes| Some(Cells::decode_exact_with(count, bytes).ok()?.0),
            move |error| row.blame(error),
        )
    }

    /// The error that decoding a `TextRow` gives.
    #[cold]
    fn blame(self, error: DecodeError) -> DecodeError {
        text::decode_counted(self.columns, self.payload).err().unwrap_or(error)
    }
}

impl fmt::Debug for LazyRow<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LazyRow").field("columns", &self.columns).field("payload", &Escaped(self.payload)).finish()
    }
}
