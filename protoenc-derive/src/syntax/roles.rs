//! What the table says about an attribute besides its value: where it may stand, and which rules apply to it.

#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    Struct,
    Enum,
    Variant,
    Field,
    /// Inside a field's `each(...)`.
    Element,
    /// A type with `via`, which takes a struct's attributes and a field's.
    Converted,
}

impl Position {
    pub fn name(self) -> &'static str {
        match self {
            Self::Struct => "a struct",
            Self::Enum => "an enum",
            Self::Variant => "a variant",
            Self::Field => "a field",
            Self::Element => "a list's element",
            Self::Converted => "a type with `via`",
        }
    }
}

/// Something that several attributes have in common. A rule about a role covers every row of the table that names it.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It gives the byte order.
    Order,
    /// It replaces the value's own layout.
    Form,
    /// It gives the number of bytes that any value takes.
    Length,
    /// It says where a list or text stops, by a count or by what follows the last element.
    End,
    /// It writes a length or a count.
    Prefix,
    /// It adjusts or limits a length or a count.
    PrefixOption,
    /// It writes no length or count, but `min` and `max` still apply to it.
    Limited,
    /// It makes the field an `Option` that leaves nothing on the wire for `None`.
    Presence,
    /// It adds bytes beside the value.
    Filler,
    /// It fills the value up behind, so a list needs no end of its own.
    Filling,
    /// It says what a `Computed` field holds.
    Source,
    /// Its value can be a byte string, so a string is probably a mistake for one.
    TakesBytes,
    /// A string as its value is passed on, not taken for code in quotes.
    KeepsStrings,
}
