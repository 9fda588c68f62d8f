//! The calls that users make.

use super::{DecodeAnywhere, Source};
use crate::error::DecodeError;
use crate::layout::NoContext;

/// A type with a wire layout, which can be read from input that lives for `'de`. Derive it; for a field that needs
/// code of its own, write a [`FieldDecode`](crate::FieldDecode).
///
/// ```
/// use protoenc::WireDecode;
///
/// #[derive(WireDecode)]
/// #[wire(big, magic = b"Q", len = i32, includes_self)]
/// struct Query<'a> {
///     #[wire(cstr)]
///     text: &'a str,
/// }
///
/// let (query, rest) = Query::decode(b"Q\0\0\0\x08end\0X")?;
/// assert_eq!((query.text, rest), ("end", &b"X"[..]));
/// # Ok::<(), protoenc::DecodeError>(())
/// ```
///
/// Generic code asks for `T: WireDecode<'de, Context = ()>`, or for `T: for<'de> WireDecode<'de, Context = ()>` if the
/// value must own its data. [`Source`] has the same calls with settings.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no wire layout to decode",
    note = "add `#[derive(WireDecode)]`; an enum with tags also needs `tag_type = ...` to stand alone"
)]
pub trait WireDecode<'de>: Sized + DecodeAnywhere<'de, <Self as WireDecode<'de>>::Context> {
    /// The type named by `#[wire(ctx = ...)]`, or `()`.
    type Context: Copy;

    /// Reads a value from the start of `bytes`, and returns it with what follows it.
    #[inline]
    fn decode(bytes: &'de [u8]) -> Result<(Self, &'de [u8]), DecodeError>
    where
        Self::Context: NoContext,
    {
        Self::decode_with(NoContext::NONE, bytes)
    }

    /// Reads a value that takes up all of `bytes`.
    #[inline]
    fn decode_exact(bytes: &'de [u8]) -> Result<Self, DecodeError>
    where
        Self::Context: NoContext,
    {
        Self::decode_exact_with(NoContext::NONE, bytes)
    }

    /// As [`decode`](Self::decode), but fields of type `Bytes` share `bytes` instead of copying from it.
    #[cfg(feature = "bytes")]
    #[inline]
    fn decode_shared(bytes: &'de bytes::Bytes) -> Result<(Self, bytes::Bytes), DecodeError>
    where
        Self::Context: NoContext,
    {
        Self::decode_shared_with(NoContext::NONE, bytes)
    }

    /// [`decode`](Self::decode) with a context.
    #[inline]
    fn decode_with(ctx: Self::Context, bytes: &'de [u8]) -> Result<(Self, &'de [u8]), DecodeError> {
        Source::new(bytes).decode_with(ctx)
    }

    /// [`decode_exact`](Self::decode_exact) with a context.
    #[inline]
    fn decode_exact_with(ctx: Self::Context, bytes: &'de [u8]) -> Result<Self, DecodeError> {
        Source::new(bytes).decode_exact_with(ctx)
    }

    /// [`decode_shared`](Self::decode_shared) with a context.
    #[cfg(feature = "bytes")]
    #[inline]
    fn decode_shared_with(ctx: Self::Context, bytes: &'de bytes::Bytes) -> Result<(Self, bytes::Bytes), DecodeError> {
        let (value, rest) = Source::shared(bytes).decode_with(ctx)?;
        Ok((value, bytes.slice(bytes.len() - rest.len()..)))
    }
}

/// Names a message type for every lifetime, so that a reader can lend it from a buffer that it reuses.
///
/// `#[derive(WireDecode)]` implements it, except for a type with both a lifetime and a type parameter.
pub trait Borrowing<'de> {
    /// The type, borrowing for `'de`.
    type Message;
}
