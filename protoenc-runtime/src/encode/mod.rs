//! Encoding: add up the size, reserve once, write once, commit. Where there is room already, just write and commit.
//!
//! A layout has one `write`. The size pass runs it on an [`Output`] that adds up lengths instead of storing bytes.

#[doc(hidden)]
mod bits;
mod calls;
mod foresight;
#[doc(hidden)]
mod lookahead;
#[doc(hidden)]
mod moves;
#[doc(hidden)]
mod outline;
#[doc(hidden)]
mod output;
mod passes;
#[doc(hidden)]
mod put;
#[doc(hidden)]
mod span;
mod writer;

pub use calls::WireEncode;
pub(crate) use foresight::Plan;
pub use lookahead::Lookahead;
pub(crate) use moves::Glimpse;
pub use output::{Output, Pass, Sizing};
pub(crate) use passes::TRIAL_ROOM;
#[cfg(feature = "tokio")]
pub(crate) use passes::encode_at_most;
#[cfg(feature = "alloc")]
pub(crate) use passes::to_vec;
pub use span::{Gap, Span};
pub use writer::Writer;

use crate::error::{Names, Outcome};
use crate::layout::{Big, Closed, Endian, Flow, Little, NoOrder, Open, Plain, Shape};
use crate::raw::Number;

/// A value that can be written in the layout `K` under the context `C`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be encoded with this layout",
    label = "no wire form",
    note = "a type of your own needs `#[derive(WireEncode)]`; any other type needs a codec, named by `with = ...`",
    note = "an `Option` needs `null = ...`, `some_if = ...` or `trailing`"
)]
#[doc(hidden)]
pub trait Encode<K, C> {
    const SHAPE: Shape;
    /// A codec that holds another passes this on, unless it fills its last byte as [`Flow::needs_fill`] says.
    const FLOW: Flow = Flow::BYTES;
    // These three are not part of the shape, since a recursive type asks for them while it works out its own.
    /// The constant bytes that every value starts with.
    const MAGIC: &'static [u8] = &[];
    /// The name of a derived type.
    const NAME: Option<Names> = None;
    /// Present for an integer or a float in its own width, whose slices are written in bulk.
    const NUMBER: Option<Number<Self, K>> = None;

    fn write(&self, codec: K, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome;

    /// What `write` would write, if that is just bytes of the value. Their length can then go first without a gap.
    #[inline]
    fn as_bytes(&self, _codec: K) -> Option<&[u8]> {
        None
    }
}

/// Lets `T: WireEncode` imply that `T` can be a field of any derived type.
#[diagnostic::on_unimplemented(message = "`{Self}` does not derive `WireEncode`")]
pub trait EncodeAnywhere<C>:
    Encode<Plain<NoOrder, Closed>, C>
    + Encode<Plain<NoOrder, Open>, C>
    + Encode<Plain<Big, Closed>, C>
    + Encode<Plain<Big, Open>, C>
    + Encode<Plain<Little, Closed>, C>
    + Encode<Plain<Little, Open>, C>
    + Encode<Plain<Endian, Closed>, C>
    + Encode<Plain<Endian, Open>, C>
{
}

impl<T: ?Sized, C> EncodeAnywhere<C> for T where
    T: Encode<Plain<NoOrder, Closed>, C>
        + Encode<Plain<NoOrder, Open>, C>
        + Encode<Plain<Big, Closed>, C>
        + Encode<Plain<Big, Open>, C>
        + Encode<Plain<Little, Closed>, C>
        + Encode<Plain<Little, Open>, C>
        + Encode<Plain<Endian, Closed>, C>
        + Encode<Plain<Endian, Open>, C>
{
}
