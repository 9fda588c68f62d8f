//! Compile errors about types, which a macro cannot see.
//!
//! An unmet bound would be reported by each derive, in terms of codecs. So generated code first asks whether the bound
//! is met, and reports a [`Finding`] from a constant. A [`Gate`] then keeps the bound from being reported as well.

mod arguments;
mod examine;
mod gate;

pub use arguments::*;
pub use examine::{Examined, Generic, finding};
pub use gate::{Gate, Gated, Reported, Through};

/// What is wrong with a field's type.
#[derive(Clone, Copy)]
pub enum Finding {
    Sound,
    /// The innermost type is sound, so the derive knows best what is wrong with those around it.
    Outer,
    NoOrder,
    Because(&'static str),
}

/// The findings of a type's fields, in order.
pub struct Findings<const N: usize>(pub [Finding; N]);

impl<const N: usize> Findings<N> {
    pub const fn are_sound(&self) -> bool {
        let mut index = 0;
        while index < N && matches!(self.0[index], Finding::Sound) {
            index += 1;
        }
        index == N
    }

    /// What to say about finding `index`. Those from `first` on are about the same field, which gets one message.
    const fn message(&self, first: usize, index: usize, outer: &'static str) -> Option<&'static str> {
        let mut earlier = if matches!(self.0[index], Finding::Sound) { index } else { 0 };
        while earlier < index {
            // A missing byte order is one mistake, however many fields miss it.
            let is_repeated = matches!((self.0[earlier], self.0[index]), (Finding::NoOrder, Finding::NoOrder));
            if is_repeated || (earlier >= first && !matches!(self.0[earlier], Finding::Sound)) {
                return None;
            }
            earlier += 1;
        }
        match self.0[index] {
            Finding::Sound => None,
            Finding::Outer => Some(outer),
            Finding::NoOrder => Some(
                "a number of more than one byte needs a byte order: add `#[wire(big)]` or `#[wire(little)]` to the type",
            ),
            Finding::Because(message) => Some(message),
        }
    }
}

// A panic in these two is reported at the call. Unlike one in a macro, it is then the same error in both derives.

#[track_caller]
pub const fn ensure(holds: bool, message: &str) {
    assert!(holds, "{}", message);
}

#[track_caller]
pub const fn report<const N: usize>(findings: &Findings<N>, first: usize, index: usize, outer: &'static str) {
    if let Some(message) = findings.message(first, index, outer) {
        panic!("{}", message);
    }
}

// These stand under users' spans, where a path to `bool` or `Endian` itself would be linted as needlessly long.
pub type Condition = bool;
pub type ChosenOrder = crate::layout::Endian;

/// The type of a field that has one of `len_of`, `count_of`, `tag_of`, `checksum` and `value`.
#[diagnostic::on_unimplemented(
    message = "a field that is computed from others holds no value, so its type cannot be `{Self}`",
    label = "change this to `protoenc::Computed`"
)]
pub trait IsComputed {
    const VALUE: Self;
}

#[diagnostic::do_not_recommend]
impl IsComputed for crate::types::Computed {
    const VALUE: Self = Self;
}
