//! A layout as plain data.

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
    pub canonical: bool,
    /// An enum's own. That of a struct is in its body.
    pub magic: Vec<u8>,
    pub kind: Kind,
    /// Whether the variants' `len` is written once, on the enum.
    pub shares_len: bool,
    /// A struct has one.
    pub bodies: Vec<Body>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Struct,
    Tagged(Int),
    /// An enum whose tag is in a `tag_of` field.
    TaggedOutside,
    Untagged,
}

/// A struct or a variant.
#[derive(Clone, Default)]
pub struct Body {
    /// `None` in a tagged enum is the `other` variant.
    pub tag: Option<i128>,
    pub when: Option<Expr>,
    pub magic: Vec<u8>,
    pub len: Option<Prefix>,
    /// The `len` in the type's `each(...)`.
    pub each_len: Option<Int>,
    /// A field in which `validate` refuses the low byte [`INVALID`].
    pub validated: Option<usize>,
    pub fields: Vec<Slot>,
}

pub const INVALID: u8 = b'\r';

/// A field or an element, with its attributes in wire order.
#[derive(Clone, Default)]
pub struct Slot {
    pub presence: Presence,
    pub order: Option<Order>,
    pub ctx: Option<Expr>,
    pub canonical: bool,
    pub before: Vec<Filler>,
    pub null: Option<Null>,
    pub length: Length,
    /// Whether the length comes from the type's `each(...)`.
    pub inherits_length: bool,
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
    Align(usize),
    Magic(Vec<u8>),
}

#[derive(Clone)]
pub enum Null {
    Raw(i128),
    Bytes(Vec<u8>),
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
}

#[derive(Clone, Default)]
pub enum Content {
    #[default]
    Unit,
    Number(Scalar, Form),
    /// With its Rust type.
    Text(&'static str),
    /// With its Rust type, in which `_` stands for the element's.
    List(&'static str, Box<Slot>),
    Array(usize, Box<Slot>),
    /// One of the layout's types, in a Rust type such as `Box<_>`.
    Nested(&'static str, usize),
    /// The first field of an `other` variant.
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
    Checksum(Sum, usize, usize),
    Value(Expr),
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

/// A Rust type that stands for a number. A float stands for its bits.
#[derive(Clone, Copy, PartialEq)]
pub struct Scalar {
    pub name: &'static str,
    pub bits: u32,
    pub signed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Int {
    Fixed {
        bits: u32,
        signed: bool,
        run: Run,
    },
    Leb128,
    Zigzag,
    Lenenc,
    Quic,
    /// An `IntCodec`: one byte below 255, or else 255 and a big-endian `u16`.
    Escaped,
}

/// Where an integer lies in its bit run. All is zero for one that has its bytes to itself.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Run {
    pub before: u32,
    pub after: u32,
    /// How many of those bits are this field's own reserved ones.
    pub pad: u32,
    pub pad_after: u32,
}

/// An integer that holds a length or a count.
#[derive(Clone, Copy)]
pub struct Prefix {
    pub int: Int,
    pub includes_self: bool,
    pub unit: usize,
    pub bias: i128,
    pub limits: Limits,
}

#[derive(Clone, Copy, Default)]
pub struct Limits {
    pub min: Option<usize>,
    pub max: Option<usize>,
}

/// A small number. As a condition it holds unless it is zero.
#[derive(Clone, Copy, PartialEq)]
pub enum Expr {
    Constant(usize),
    /// The low byte of an operand, modulo a number.
    Remainder(Operand, u8),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    Field(usize),
    Ctx,
    Index,
}

impl Slot {
    pub fn of(content: Content) -> Self {
        Self { content, ..Self::default() }
    }

    /// The integer that the value starts with, which a `null` number replaces.
    pub fn first_int(&self) -> Option<Int> {
        match (&self.length, &self.end, &self.content) {
            (Length::Prefix(prefix), ..) | (Length::None, End::Count(prefix), _) => Some(prefix.int),
            (Length::None, End::None, Content::Number(_, Form::Repr(int))) => Some(*int),
            _ => None,
        }
    }

    pub fn is_optional(&self) -> bool {
        matches!(self.presence, Presence::SomeIf(_) | Presence::Trailing)
    }

    pub fn source(&self) -> Option<Source> {
        if let Content::Computed(source, _) = self.content { Some(source) } else { None }
    }
}

impl Prefix {
    pub fn plain(int: Int) -> Self {
        Self { int, includes_self: false, unit: 1, bias: 0, limits: Limits::default() }
    }
}

impl Layout {
    /// The bytes by which an untagged variant is recognised: its own magic, or that of the one type that it wraps.
    pub fn leading_magic<'a>(&'a self, variant: &'a Body) -> &'a [u8] {
        match &variant.fields[..] {
            [Slot { content: Content::Nested(_, inner), .. }] if variant.magic.is_empty() => {
                &self.types[*inner].bodies[0].magic
            }
            _ => &variant.magic,
        }
    }
}
