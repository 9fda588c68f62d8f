//! Decoding: one fast pass that only succeeds or fails, and after a failure a careful one that says why.

#[doc(hidden)]
mod bits;
mod bookmark;
mod calls;
mod extended;
#[doc(hidden)]
mod input;
#[doc(hidden)]
mod mode;
#[doc(hidden)]
mod nesting;
mod reader;
#[doc(hidden)]
mod show;
mod source;

pub(crate) use bookmark::{Bookmark, Element};
pub use calls::{Borrowing, WireDecode};
pub use input::Input;
pub use mode::Mode;
pub(crate) use mode::{Careful, Fast, Report};
pub(crate) use nesting::Stack;
pub use reader::Reader;
pub(crate) use show::Line;
pub use show::{Shown, ViaDebug, ViaNothing};
pub use source::Source;
#[cfg(feature = "alloc")]
pub(crate) use source::read;
pub(crate) use source::reconcile;

use crate::error::{Names, Outcome};
use crate::layout::{Big, Closed, Endian, Flow, Little, NoOrder, Open, Plain, Shape};
use crate::raw::Number;

/// A value that can be read in the layout `K` under the context `C`. The constants are as for `Encode`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be decoded with this layout",
    label = "no wire form",
    note = "a type of your own needs `#[derive(WireDecode)]`; any other type needs a codec, named by `with = ...`",
    note = "an `Option` needs `null = ...`, `some_if = ...` or `trailing`"
)]
#[doc(hidden)]
pub trait Decode<'de, K, C>: Sized {
    const SHAPE: Shape;
    const FLOW: Flow = Flow::BYTES;
    const MAGIC: &'static [u8] = &[];
    const NAME: Option<Names> = None;
    const NUMBER: Option<Number<Self, K>> = None;
    /// The most bytes that a type of a fixed capacity has room for, so that a longer length is refused before its
    /// payload has come. It is not part of the shape, which a recursive list could then not work out.
    const MAX_LEN: usize = usize::MAX;

    fn read(codec: K, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<Self>;

    /// Reads a large value for a pointer. An array goes straight to the heap.
    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_boxed(codec: K, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<alloc::boxed::Box<Self>> {
        Self::read(codec, ctx, input).map(alloc::boxed::Box::new)
    }
}

/// Lets `T: WireDecode` imply that `T` can be a field of any derived type.
#[diagnostic::on_unimplemented(message = "`{Self}` does not derive `WireDecode`")]
pub trait DecodeAnywhere<'de, C>:
    Decode<'de, Plain<NoOrder, Closed>, C>
    + Decode<'de, Plain<NoOrder, Open>, C>
    + Decode<'de, Plain<Big, Closed>, C>
    + Decode<'de, Plain<Big, Open>, C>
    + Decode<'de, Plain<Little, Closed>, C>
    + Decode<'de, Plain<Little, Open>, C>
    + Decode<'de, Plain<Endian, Closed>, C>
    + Decode<'de, Plain<Endian, Open>, C>
{
}

impl<'de, T, C> DecodeAnywhere<'de, C> for T where
    T: Decode<'de, Plain<NoOrder, Closed>, C>
        + Decode<'de, Plain<NoOrder, Open>, C>
        + Decode<'de, Plain<Big, Closed>, C>
        + Decode<'de, Plain<Big, Open>, C>
        + Decode<'de, Plain<Little, Closed>, C>
        + Decode<'de, Plain<Little, Open>, C>
        + Decode<'de, Plain<Endian, Closed>, C>
        + Decode<'de, Plain<Endian, Open>, C>
{
}
