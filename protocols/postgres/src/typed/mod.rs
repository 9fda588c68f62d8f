//! Rows and parameters of mixed types, each value in the format that the other side has chosen.

mod bind;
mod cell;
mod columns;
mod macros;
mod read;
mod write;

pub use self::bind::TypedBind;
pub use self::columns::Columns;
pub use self::read::{FromRow, RowReader};
pub use self::write::{MixedRow, MixedTuple, Row};
use crate::Format;

/// What [`row!`](crate::row!) expands to. It is no part of the API.
#[doc(hidden)]
pub mod __private {
    pub use protoenc::__plumbing::sites;
    pub use protoenc::{Computed, DecodeError, EncodeError};

    pub use super::cell::{DecodeCell, EncodeCell, is_one_pass};
    pub use super::columns::{Field, in_layout_order};
    pub use super::read::Cells;
    pub use super::write::Visit;
}

const MISCOUNTED_FORMATS: &str = "the number of formats is not 0, 1 or that of the values";

/// The format of the value at `index`, from a list as Bind has it. Past the list's end, any will do.
#[cfg_attr(not(debug_assertions), inline(always))]
fn format_at(formats: &[Format], index: usize) -> Format {
    formats.get(index).or(formats.first()).copied().unwrap_or(Format::TEXT)
}

/// Whether a list as Bind has it suits `count` values.
#[inline]
fn covers(formats: &[Format], count: usize) -> bool {
    formats.len() <= 1 || formats.len() == count
}
