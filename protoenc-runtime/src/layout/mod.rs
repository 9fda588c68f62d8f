//! Plain types that describe layouts. Nothing here imports from the rest of the crate.

mod amount;
mod bit_cursor;
mod empties;
mod flow;
mod flows;
mod jumps;
mod order;
mod place;
mod rivals;
mod shape;
mod wide;

pub use amount::{Amount, Const, Constant, ConstantBytes, Dyn, Lit, Literal, Of, Operand};
pub use bit_cursor::BitMark;
pub(crate) use bit_cursor::{BitCursor, PIECE, Spare, Word, lowest};
pub(crate) use empties::Empties;
pub use flow::Flow;
pub use flows::{Flows, check_flows};
pub(crate) use jumps::Jumps;
pub use order::{Big, ByteOrder, Endian, Flowing, Little, Native, NoOrder, Order};
pub use place::{Closed, External, HasEnd, HasTag, Open, Place, Plain, Whole};
pub(crate) use rivals::{Rivals, shared_len};
pub use shape::{Shape, Shapes};
pub use wide::{ToInt, Wide};

/// Whether the profile asks for small code. All passes then share one copy of each field's code.
pub const SMALL: bool = cfg!(small);

/// The context of a type that takes none.
#[diagnostic::on_unimplemented(
    message = "this type needs a context of type `{Self}`",
    label = "no context given",
    note = "use the call that ends in `_with`, and pass the context first"
)]
#[doc(hidden)]
pub trait NoContext {
    const NONE: Self;
}

#[diagnostic::do_not_recommend]
impl NoContext for () {
    const NONE: Self = ();
}

/// Implements `Clone` and `Copy` without the bounds that deriving would add. With `= value`, also `Default`.
macro_rules! always_copy {
    ([$($generics:tt)*] $type:ty $(= $default:expr)?) => {
        impl<$($generics)*> Clone for $type {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<$($generics)*> Copy for $type {}

        always_copy!(@default [$($generics)*] $type $(= $default)?);
    };
    (@default $generics:tt $type:ty) => {};
    (@default [$($generics:tt)*] $type:ty = $default:expr) => {
        impl<$($generics)*> Default for $type {
            #[inline]
            fn default() -> Self {
                $default
            }
        }
    };
}
pub(crate) use always_copy;
