//! What codecs take: integers, byte orders, amounts and constant bytes.

use std::cell::OnceCell;

use syn::Type;

use super::Flowing;
use crate::expr::Expr;

/// What the fields around a value provide for it.
#[derive(Clone)]
pub enum Place {
    /// Nothing: the value has to say where it ends.
    Closed,
    /// A length around it, so the value may take all the bytes that are left.
    Open,
    /// Its tag, which the computed `field` holds. The value may be open as well.
    External { field: usize, is_open: bool },
}

/// A byte order.
#[derive(Clone)]
pub enum Order {
    Missing,
    Big,
    Little,
    Native,
    Runtime(Box<Expr>),
    /// Any of those in a `bits` type, with whether the bits of each byte flow from the bottom.
    Flowing(Box<Order>, bool),
}

/// An integer on the wire.
#[derive(Clone)]
pub struct Int {
    pub kind: IntKind,
    pub order: Order,
    /// For a fixed width: the size of the integer, or of the bit run that it is in.
    pub bytes: u32,
    /// How many bits of that run lie below the integer.
    pub shift: u32,
    /// Set if it takes its bits from the cursor, and so has no run.
    pub flowing: Option<Flowing>,
    pub canonical: bool,
    /// The value that means `None`.
    pub null: Option<Amount>,
}

#[derive(Clone)]
pub enum IntKind {
    Fixed { signed: bool, bits: u32 },
    LenEnc,
    Leb128,
    ZigZag,
    Quic,
    ExpGolomb { signed: bool },
    Ascii(Box<Digits>),
    User(Box<Type>),
}

/// An integer as text. Its numbers are constants.
#[derive(Clone)]
pub struct Digits {
    pub end: DigitsEnd,
    pub radix: Option<syn::Expr>,
}

#[derive(Clone)]
pub enum DigitsEnd {
    Width(syn::Expr),
    /// The terminator as it is written, and once it is lowered.
    Until(syn::Expr, OnceCell<Bytes>),
}

/// How a value becomes the one that `via` sends, and back.
#[derive(Clone)]
pub struct Conversion {
    /// The value's type, as far as its spelling tells.
    pub value: Option<Type>,
    pub wire: Type,
    pub into: Option<Expr>,
    pub from: Option<Expr>,
}

/// A closure or a function that is asked about each element.
#[derive(Clone)]
pub struct Predicate {
    /// The element's type, as far as the list's spelling tells.
    pub element: Option<Type>,
    /// The types of the key and the value instead, if the list is spelt as a map.
    pub entry: Option<[Type; 2]>,
    pub function: Expr,
}

#[derive(Clone, Default)]
pub struct Limits {
    pub min: Option<Amount>,
    pub max: Option<Amount>,
}

/// How a length or count becomes its integer.
#[derive(Clone, Default)]
pub struct PrefixOptions {
    pub limits: Limits,
    pub unit: Option<Amount>,
    pub bias: Option<Amount>,
    pub includes_self: bool,
}

/// The number that an attribute gives.
#[derive(Clone)]
pub enum Amount {
    Literal(i128),
    Constant(Box<syn::Expr>),
    /// An index into [`Layout::carried`](super::Layout::carried).
    Carried(usize),
    Runtime(Box<Expr>),
    /// The count that this computed field holds.
    CountOf(usize),
}

#[derive(Clone)]
pub enum Bytes {
    Literal(Vec<u8>),
    /// An index into [`Layout::carried`](super::Layout::carried).
    Carried(usize),
}

impl Order {
    pub(super) fn expression(&self) -> Option<&Expr> {
        if let Self::Runtime(expr) = self.of_bytes() { Some(expr) } else { None }
    }

    /// The order of the bytes, wherever they start.
    pub fn of_bytes(&self) -> &Self {
        if let Self::Flowing(order, _) = self { order } else { self }
    }

    /// Whether bits that flow in this direction make a number in this order.
    pub fn flows(&self, lsb_first: bool) -> bool {
        matches!((self, lsb_first), (Self::Big, false) | (Self::Little, true))
    }
}

impl Int {
    pub fn is_fixed(&self) -> bool {
        self.kind.is_fixed()
    }

    pub fn is_varint(&self) -> bool {
        match self.kind {
            IntKind::LenEnc | IntKind::Leb128 | IntKind::ZigZag | IntKind::Quic | IntKind::ExpGolomb { .. } => true,
            IntKind::Ascii(_) => self.digits().is_none(),
            IntKind::Fixed { .. } | IntKind::User(_) => false,
        }
    }

    /// The width of an `ascii` that has one.
    pub fn digits(&self) -> Option<&syn::Expr> {
        let IntKind::Ascii(digits) = &self.kind else { return None };
        if let DigitsEnd::Width(width) = &digits.end { Some(width) } else { None }
    }

    pub(super) fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.order.expression().into_iter().chain(self.null.as_ref().and_then(Amount::expression))
    }
}

impl IntKind {
    pub fn is_fixed(&self) -> bool {
        self.bits().is_some()
    }

    /// Whether it ends inside a byte.
    pub fn is_partial(&self) -> bool {
        self.bits().is_some_and(|bits| bits % 8 != 0)
    }

    pub fn bits(&self) -> Option<u32> {
        if let Self::Fixed { bits, .. } = self { Some(*bits) } else { None }
    }

    /// Its least and greatest value. `None` for digits, a user's integer, and 128 bits, where every `i128` is accepted.
    pub fn range(&self) -> Option<(i128, i128)> {
        match *self {
            Self::Fixed { bits: 128, .. } | Self::Ascii(_) | Self::User(_) => None,
            Self::Fixed { signed: true, bits } => Some((-1 << (bits - 1), !(-1 << (bits - 1)))),
            Self::Fixed { signed: false, bits } => Some((0, !(-1 << bits))),
            Self::LenEnc | Self::Leb128 => Some((0, u64::MAX.into())),
            Self::ZigZag => Some((i64::MIN.into(), i64::MAX.into())),
            Self::Quic => Some((0, (1 << 62) - 1)),
            Self::ExpGolomb { signed: true } => Some(((-i64::MAX).into(), i64::MAX.into())),
            Self::ExpGolomb { signed: false } => Some((0, (u64::MAX - 1).into())),
        }
    }
}

impl Limits {
    pub(super) fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.min.iter().chain(&self.max).filter_map(Amount::expression)
    }
}

impl PrefixOptions {
    pub(super) fn scale(&self) -> impl Iterator<Item = &Expr> {
        self.unit.iter().chain(&self.bias).filter_map(Amount::expression)
    }
}

impl Amount {
    pub fn expression(&self) -> Option<&Expr> {
        if let Self::Runtime(expr) = self { Some(expr) } else { None }
    }
}
