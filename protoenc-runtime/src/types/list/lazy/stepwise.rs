//! Walking a counted [`Lazy`] whose layout the iterator's own type gives, for the rows of the protocol crates.

use super::{Contents, Lazy};
use crate::error::{DecodeError, Fault};

impl<'a, T> Lazy<'a, T> {
    /// The `count` elements that fill `bytes`. `open` decodes a list from a count and bytes, and `blame` may replace the
    /// error that ends it.
    ///
    /// A [`LazyIter`](super::LazyIter) costs a call for each element in a loop that has not seen its list being decoded.
    /// This opens what is left at every step, which optimises to nothing, so that every loop has.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn stepwise<O, B>(count: usize, bytes: &'a [u8], open: O, blame: B) -> Stepwise<'a, O, B>
    where
        O: Fn(usize, &'a [u8]) -> Option<Self>,
        B: Fn(DecodeError) -> DecodeError,
    {
        Stepwise { count, bytes, open, blame }
    }
}

#[derive(Clone)]
pub struct Stepwise<'a, O, B> {
    count: usize,
    bytes: &'a [u8],
    open: O,
    blame: B,
}

impl<'a, T: 'a, O, B> Iterator for Stepwise<'a, O, B>
where
    O: Fn(usize, &'a [u8]) -> Option<Lazy<'a, T>>,
    B: Fn(DecodeError) -> DecodeError,
{
    type Item = Result<T, DecodeError>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<Self::Item> {
        let Lazy(Contents::Unread(unread)) = (self.open)(self.count, self.bytes)? else { return None };
        let mut error = None;
        let Some((item, bytes)) = unread.split_first(&mut error) else {
            let error = error?;
            (self.count, self.bytes) = (0, &[]);
            return Some(Err((self.blame)(error).marked()));
        };
        (self.count, self.bytes) = (self.count.wrapping_sub(1), bytes);
        Some(Ok(item))
    }
}
