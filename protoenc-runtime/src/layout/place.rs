//! The layout that a type has by itself, and the places where such a value can stand.

use super::{NoOrder, Wide};

/// The layout that a type has by itself: numbers in the byte order `O`, derived types as they declare. `F` is the
/// value's [`Place`].
#[derive(Clone, Copy, Default)]
pub struct Plain<O, F>(pub O, pub F);

/// The layout of a whole message.
pub type Whole = Plain<NoOrder, Closed>;

/// What surrounds a value: [`Closed`], [`Open`] or [`External`].
pub trait Place: Copy {
    const HAS_TAG: bool = false;

    #[inline]
    fn tag(self) -> Option<Wide> {
        None
    }
}

/// The value has to show where it ends.
#[derive(Clone, Copy, Default)]
pub struct Closed;

/// The value may take all that is left of the enclosing length.
#[derive(Clone, Copy, Default)]
pub struct Open;

/// An enum whose tag another field holds.
#[derive(Clone, Copy)]
pub struct External<F>(pub Wide, pub F);

impl Place for Closed {}

impl Place for Open {}

impl<F: Copy> Place for External<F> {
    const HAS_TAG: bool = true;

    #[inline]
    fn tag(self) -> Option<Wide> {
        Some(self.0)
    }
}

#[diagnostic::on_unimplemented(
    message = "text, bytes and lists must say how they end",
    label = "this field has no end",
    note = "add one of `len = INT`, `count = INT`, `len_is = expr`, `count_is = expr`, `cstr`, `until = b\"..\"`, \
            `nul_padded = N` or `rest`"
)]
pub trait HasEnd: Place {}

#[diagnostic::do_not_recommend]
impl HasEnd for Open {}

#[diagnostic::on_unimplemented(
    message = "this enum does not say how its tag is written",
    label = "no tag type",
    note = "add `#[wire(tag_type = INT)]` to the enum, or give this field `repr = INT`, or name it in a `tag_of`"
)]
pub trait HasTag: Place {}

#[diagnostic::do_not_recommend]
impl<F: Copy> HasTag for External<F> {}
