//! Arrays, in both formats.

mod dimension;
mod write;

pub use self::dimension::Dimension;
pub use self::write::ArrayWriter;
use crate::Type;

/// What stands between elements in text format. The text of a `box` has commas of its own.
#[inline]
fn delimiter(element: Type) -> u8 {
    if element.oid == Type::BOX.oid { b';' } else { b',' }
}

/// White space as the server has it, which unlike `is_ascii_whitespace` includes the vertical tab.
#[inline]
const fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}
