//! A layout as plain data.

mod holders;
mod numbers;
mod queries;
mod slot;

pub use holders::*;
pub use numbers::*;
pub use slot::*;

/// Some derived types. The first is the message, and holds the others.
pub struct Layout {
    pub types: Vec<Type>,
}

#[derive(Clone, Default)]
pub struct Type {
    /// The context is always a `u8`.
    pub has_ctx: bool,
    pub is_specialized: bool,
    pub order: Order,
    pub lsb_first: bool,
    pub is_bits: bool,
    /// For a struct of one field: the type is sent `via` the field's type, and has the field's attributes.
    pub conversion: Option<Conversion>,
    pub canonical: bool,
    /// An enum's own. That of a struct is in its body.
    pub magic: Magic,
    pub kind: Kind,
    /// Whether the variants' `len` is written once, on the enum.
    pub shares_len: bool,
    /// A struct has one.
    pub bodies: Vec<Body>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Conversion {
    Traits,
    Closures,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Struct,
    Tagged(Int),
    /// An enum whose tag is in a `tag_of` field.
    TaggedOutside(Int),
    Untagged,
}

/// A struct or a variant.
#[derive(Clone, Default)]
pub struct Body {
    pub tag: Tag,
    pub when: Option<Expr>,
    pub magic: Magic,
    pub len: Option<Prefix>,
    /// The `len` in the type's `each(...)`.
    pub each_len: Option<Int>,
    /// A field in which `validate` refuses the low byte [`INVALID`].
    pub validated: Option<usize>,
    pub fields: Vec<Slot>,
}

pub const INVALID: u8 = b'\r';

#[derive(Clone, Default, PartialEq)]
pub enum Tag {
    #[default]
    None,
    Is(i128),
    /// Ranges that include both ends.
    Among(Vec<(i128, i128)>),
    Other,
}

#[derive(Clone, Default)]
pub struct Magic {
    pub bytes: Vec<u8>,
    /// Whether it is written as a number, of which these are the big-endian bytes.
    pub is_number: bool,
}
