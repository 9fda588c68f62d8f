//! The calls that users make.

use super::{Encode, EncodeAnywhere, passes};
use crate::error::EncodeError;
use crate::layout::{NoContext, Whole};
use crate::raw::Sink;

/// A type with a wire layout, which can be measured and written. Derive it; for a field that needs code of its own,
/// write a [`FieldEncode`](crate::FieldEncode).
///
/// ```
/// use protoenc::WireEncode;
///
/// #[derive(WireEncode)]
/// #[wire(big, magic = b"Q", len = i32, includes_self)]
/// struct Query<'a> {
///     #[wire(cstr)]
///     text: &'a str,
/// }
///
/// let mut out = Vec::new();
/// assert_eq!(Query { text: "end" }.encode(&mut out)?, 9);
/// assert_eq!(out, b"Q\0\0\0\x08end\0");
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
///
/// Generic code asks for `T: WireEncode<Context = ()>`, or names the context that it will pass.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no wire layout to encode",
    note = "add `#[derive(WireEncode)]`; an enum with tags also needs `tag_type = ...` to stand alone"
)]
pub trait WireEncode: EncodeAnywhere<<Self as WireEncode>::Context> {
    /// The type named by `#[wire(ctx = ...)]`, or `()`.
    type Context: Copy;

    /// The size of every value, if the layout fixes it. A field behind a pointer or under `when` does not count as
    /// fixed.
    const FIXED_LEN: Option<usize> = <Self as Encode<Whole, Self::Context>>::SHAPE.filled().fixed_len();

    /// The exact size. This checks lengths, counts and limits, but not the contents of text.
    #[inline]
    fn encoded_len(&self) -> Result<usize, EncodeError>
    where
        Self::Context: NoContext,
    {
        self.encoded_len_with(NoContext::NONE)
    }

    /// Appends the value to `out`, and returns its size. On an error `out` keeps its contents.
    ///
    /// It reserves at most once. Reusing an output is fastest, since a value that fits its spare capacity need not be
    /// sized first.
    #[inline]
    fn encode<S: Sink + ?Sized>(&self, out: &mut S) -> Result<usize, EncodeError>
    where
        Self::Context: NoContext,
    {
        self.encode_with(NoContext::NONE, out)
    }

    /// Writes the value at the start of `buffer` and returns its size. On an error `buffer` may be scribbled on.
    #[inline]
    fn encode_to_slice(&self, buffer: &mut [u8]) -> Result<usize, EncodeError>
    where
        Self::Context: NoContext,
    {
        self.encode_to_slice_with(NoContext::NONE, buffer)
    }

    /// The value's bytes, in one allocation of the exact size.
    #[cfg(feature = "alloc")]
    #[inline]
    fn encode_to_vec(&self) -> Result<alloc::vec::Vec<u8>, EncodeError>
    where
        Self::Context: NoContext,
    {
        self.encode_to_vec_with(NoContext::NONE)
    }

    /// [`encoded_len`](Self::encoded_len) with a context.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encoded_len_with(&self, ctx: Self::Context) -> Result<usize, EncodeError> {
        passes::size(self, ctx)
    }

    /// [`encode`](Self::encode) with a context.
    #[inline]
    fn encode_with<S: Sink + ?Sized>(&self, ctx: Self::Context, out: &mut S) -> Result<usize, EncodeError> {
        passes::encode_at_most(self, ctx, usize::MAX, out)
    }

    /// [`encode_to_slice`](Self::encode_to_slice) with a context.
    #[inline]
    fn encode_to_slice_with(&self, ctx: Self::Context, buffer: &mut [u8]) -> Result<usize, EncodeError> {
        passes::to_slice(self, ctx, buffer)
    }

    /// [`encode_to_vec`](Self::encode_to_vec) with a context.
    #[cfg(feature = "alloc")]
    #[inline]
    fn encode_to_vec_with(&self, ctx: Self::Context) -> Result<alloc::vec::Vec<u8>, EncodeError> {
        passes::to_vec(self, ctx).map(|(bytes, ..)| bytes)
    }
}
