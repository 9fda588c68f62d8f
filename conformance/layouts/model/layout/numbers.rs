//! Numbers, wire integers and expressions as plain data.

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
    Golomb,
    SignedGolomb,
    /// With its radix.
    Ascii(Digits, u32),
    /// A tag of this many bytes, which stands for their big-endian number.
    Bytes(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Digits {
    Width(usize),
    Until(&'static [u8]),
}

/// Where an integer lies in a bit run that is one word, in any byte order. All is zero for an integer that takes the
/// next bits instead.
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

impl Prefix {
    pub fn plain(int: Int) -> Self {
        Self { int, includes_self: false, unit: 1, bias: 0, limits: Limits::default() }
    }
}
