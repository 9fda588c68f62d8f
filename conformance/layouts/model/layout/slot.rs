//! A field or an element as plain data.

use super::{Expr, Int, Limits, Magic, Prefix, Scalar};

/// A field or an element, with its attributes in wire order.
#[derive(Clone, Default)]
pub struct Slot {
    pub presence: Presence,
    pub order: Option<Order>,
    pub ctx: Option<Expr>,
    pub canonical: bool,
    pub via: Option<Via>,
    pub before: Vec<Filler>,
    pub null: Option<Null>,
    /// The size and the fill.
    pub padded: Option<(Expr, u8)>,
    pub length: Length,
    /// Whether the length comes from the type's `each(...)`.
    pub inherits_length: bool,
    pub zeros: Option<Zeros>,
    pub end: End,
    pub content: Content,
    pub after: Vec<Filler>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Presence {
    #[default]
    Always,
    /// With the `default` of a number.
    When(Expr, Option<i128>),
    Skip(Option<i128>),
    SomeIf(Expr),
    Trailing,
}

#[derive(Clone, Copy, Default)]
pub enum Order {
    #[default]
    Big,
    Little,
    Native,
    BigIf(Expr),
}

#[derive(Clone)]
pub enum Filler {
    Pad(Expr),
    Bits(u32),
    Align(usize),
    AlignOrEnd(usize),
    Magic(Magic),
}

#[derive(Clone)]
pub enum Null {
    Raw(i128),
    Bytes(Vec<u8>),
    Flag(Int),
}

/// How a field's own type differs from the one that its other attributes describe.
#[derive(Clone, Copy, PartialEq)]
pub enum Via {
    /// It is in a newtype, inside any `Option`.
    Wrapped,
    /// It is in a newtype, together with its `Option`.
    WrappedOption,
    /// It is this integer, converted by `TryFrom`.
    Try(Scalar),
    /// It is this integer, converted by `as`.
    Cast(Scalar),
    /// It is one less, by conversions that return an `Option` and a `Result`.
    Shifted,
}

/// What happens to the end of a value inside its length.
#[derive(Clone, Copy, PartialEq)]
pub enum Zeros {
    PadTo(usize),
    Trim(usize),
}

/// What ends a value from the outside.
#[derive(Clone, Copy, Default)]
pub enum Length {
    #[default]
    None,
    Prefix(Prefix),
    Is(Expr),
    Rest(Limits),
}

/// What ends a value from the inside.
#[derive(Clone, Default)]
pub enum End {
    #[default]
    None,
    Count(Prefix),
    CountIs(Expr),
    Cstr(Limits),
    Until(Vec<u8>, Limits),
    NulPadded(Expr),
    /// The last element is odd, or this field of it is.
    Last(Option<usize>, Limits),
}

#[derive(Clone, Default)]
pub enum Content {
    #[default]
    Unit,
    Number(Scalar, Form),
    /// With its Rust type.
    Text(&'static str),
    Utf16(&'static str),
    /// With its Rust type, in which `_` stands for the element's.
    List(&'static str, Box<Slot>),
    Array(usize, Box<Slot>),
    /// The element of a map: a key and a value.
    Entry(Box<[Slot; 2]>),
    /// One of the layout's types, in a Rust type such as `Box<_>`.
    Nested(&'static str, usize),
    /// The first field of a variant with `other` or `tags`.
    UnknownTag(Scalar),
    Computed(Source, Prefix),
}

/// What a `Computed` field holds. Ranges of fields include both ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Len(usize, usize),
    Count(usize),
    Present(usize, usize),
    Tag(usize),
    Offset(usize),
    Checksum(Sum, usize, usize),
    Value(Expr),
    Unchecked(Expr),
    IsSome(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sum {
    InternetChecksum,
    /// One of the user's own, which depends on the order of the bytes.
    Rolling,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Natural,
    Repr(Int),
    Decimal,
    /// `with` a codec that writes the complement of a `u16`, high byte first.
    Inverted,
}
