//! Reading a text row in one pass. `TextValues` take two: one to check them all, and one to iterate.

use std::{fmt, iter};

use protoenc::__plumbing::Escaped;
use protoenc::DecodeError;

use super::text;
use crate::Text;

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
        let (row, mut left, mut unread) = (*self, self.columns, self.payload);
        iter::from_fn(
            #[cfg_attr(not(debug_assertions), inline(always))]
            move || {
                if left > 0 {
                    if let Some((value, rest)) = Text::split(unread) {
                        (left, unread) = (left - 1, rest);
                        return Some(Ok(value));
                    }
                } else if unread.is_empty() {
                    return None;
                }
                (left, unread) = (0, &[]);
                row.fault().map(Err)
            },
        )
    }

    #[cold]
    fn fault(self) -> Option<DecodeError> {
        text::decode_counted(self.columns, self.payload).err()
    }
}

impl fmt::Debug for LazyRow<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LazyRow").field("columns", &self.columns).field("payload", &Escaped(self.payload)).finish()
    }
}
