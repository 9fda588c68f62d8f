//! Makes field types of collections, maps and strings that implement the public traits.
//!
//! A blanket implementation would overlap with those for `&T` and `Box<T>`, so a macro writes a few for each type. They
//! only call the functions here.

mod items;
mod known;
mod macros;
mod text;

pub use items::*;
pub use text::*;

pub use crate::codec::{AsText, FromText, ReadEnd, WriteEnd};
pub use crate::raw::Text;
pub use crate::types::text::PlainBytes;
