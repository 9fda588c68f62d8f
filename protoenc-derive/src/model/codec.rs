//! How one value is laid out. Each codec is described once here, and code, documentation and errors follow from that.

use std::cell::OnceCell;
use std::ops::Range;

use syn::Type;

use super::{Amount, Bytes, Conversion, Int, Limits, Order, Place, Predicate, PrefixOptions};
use crate::expr::Expr;

/// Mirrors the runtime's codec types.
#[derive(Clone)]
pub enum Codec {
    Plain(Order, Place),
    Items(Box<Codec>, Place),
    Raw,
    Repr(Int),
    Decimal {
        canonical: bool,
    },
    With(Type),
    Len(Int, PrefixOptions, Box<Codec>),
    LenIs(Amount, Limits, Box<Codec>),
    /// With the later parts that it has to leave bytes for, which are set once the whole body is lowered.
    Rest(OnceCell<Range<usize>>, Limits, Box<Codec>),
    Counted(Int, PrefixOptions, Box<Codec>, Place),
    CountIs(Amount, Limits, Box<Codec>, Place),
    NulTerminated(Limits),
    Until(Bytes, Limits, Box<Codec>, Place),
    Delimited(Bytes, Limits, Box<Codec>),
    NulPadded(Amount, Box<Codec>),
    Last(Box<Predicate>, Limits, Box<Codec>),
    /// The size, the fill and the value.
    Padded(Amount, Amount, Box<Codec>),
    PadTo(Amount, Box<Codec>),
    Trimmed(Box<syn::Expr>, Box<Codec>),
    /// The byte that ends a value, and the multiple that it fills up to, or 0 for any number of them.
    Fill(Amount, Amount),
    /// Each of these two starts with a [`Codec::Fill`].
    UpToFill(Box<Codec>, Box<Codec>),
    BeforeFill(Box<Codec>, Box<Codec>),
    /// The first codec if the type is a list, and otherwise the second.
    Either(Type, Box<Codec>, Box<Codec>),
    /// Text in a list codec for its code units.
    Utf16(Box<Codec>),
    UpToNul(Box<Codec>),
    Via(Box<Conversion>, Box<Codec>),
    Flagged(Int, Box<Codec>),
    /// A number as a magic: its bytes in either order, and the order.
    OrderedMagic(Bytes, Bytes, Order),
    OrEnd(Box<Codec>),
    /// Where a reader goes to the offset of the part's field. Without a field, it goes to the end of the type.
    Seek,
    /// Gives each element of the enclosing list this codec.
    Each(Box<Codec>),
    /// A key and a value.
    Entry(Box<Codec>, Box<Codec>),
    Null(Int, Amount, Box<Codec>),
    NullBytes(Bytes, Box<Codec>),
    SomeIf(Expr, Box<Codec>),
    Trailing(Box<Codec>),
    When(Expr, Option<Expr>, Box<Codec>),
    WithCtx(Expr, Box<Codec>),
    Magic(Bytes),
    Pad(Amount),
    /// This many reserved bits from the cursor, with whether they flow from the bottom of a byte.
    PadBits(u32, bool),
    FillByte,
    Align(Amount),
    Before(Box<Codec>, Box<Codec>),
    After(Box<Codec>, Box<Codec>),
}

/// All that the rest of the derive needs to know about a codec.
pub struct Description<'c> {
    /// The runtime's tuple struct.
    pub name: &'static str,
    /// That struct's generic arguments and fields, in order.
    pub parameters: Vec<Parameter<'c>>,
    pub takes: Takes,
    pub size: Size<'c>,
    /// Its entry in the table for rustdoc. `{0}` stands for the first parameter, `{text}` for the type of the text, and
    /// `{s}` for the plural ending that the number before it needs.
    pub wording: &'static str,
}

/// One parameter of a codec.
#[derive(Clone, Copy)]
pub enum Parameter<'c> {
    Order(&'c Order),
    Place(&'c Place),
    Int(&'c Int),
    /// A copy of the integer that the inner codec starts with, for looking at it first.
    Peeked(&'c Int),
    Prefix(&'c Int, &'c PrefixOptions),
    /// A number that decides which bytes are written.
    Amount(&'c Amount),
    /// A length or a count that an encoder only checks the value against.
    Expected(&'c Amount),
    Limits(&'c Limits),
    Bytes(&'c Bytes),
    Bool(bool),
    Number(u32),
    Type(&'c Type),
    /// The start and the end of the parts whose bytes are left unread.
    Kept(usize, usize),
    Ctx(&'c Expr),
    /// The value of an element that is left out, unless that is its `Default`.
    Fallback(Option<&'c Expr>),
    Conversion(&'c Conversion),
    Predicate(&'c Predicate),
    /// Whether the type is a list, which only the compiler knows.
    IsList(&'c Type),
    /// A constant number of bytes on the stack.
    Room(&'c syn::Expr),
    /// A codec beside the inner one, such as magic or padding.
    Filler(&'c Codec),
    Inner(&'c Codec),
    /// The inner codec, which applies to each element of a list.
    Element(&'c Codec),
    /// The inner codec, which applies only if the condition holds.
    When(&'c Expr, &'c Codec),
    /// The same for an `Option`. An encoder only checks that the condition agrees with the value.
    SomeIf(&'c Expr, &'c Codec),
}

/// The types that a codec suits, which picks the advice for one that it does not suit.
#[derive(Clone, Copy)]
pub enum Takes {
    /// It asks nothing of the type itself, though its inner codec may.
    Any,
    Text,
    Integer,
    /// Its inner codec is a [`Codec::Each`].
    List,
    /// Its inner codec gets the value inside the `Option`.
    Option,
    /// Its inner codec gets another type.
    Converted,
}

/// What the attributes alone tell about a codec's size.
#[derive(Clone, Copy)]
pub enum Size<'c> {
    /// It varies, whatever the type is.
    Varies,
    /// It is this many bytes.
    Stated(&'c Amount),
    /// It varies if that of its integer, its filler or its inner codec does. Otherwise the type decides.
    Sum,
}

impl Codec {
    #[rustfmt::skip]
    pub fn describe(&self) -> Description<'_> {
        use {Parameter as P, Size::*, Takes::{Any, Integer, List, Text}};
        let (name, takes, size, wording, parameters): (_, _, _, _, &[_]) = match self {
            Self::Plain(order, place) =>
                ("Plain", Any, Sum, "{0}", &[P::Order(order), P::Place(place)]),
            Self::Items(each, place) =>
                ("Items", List, Sum, "{0}", &[P::Inner(each), P::Place(place)]),
            Self::Raw =>
                ("Raw", Text, Varies, "{text}", &[]),
            Self::Repr(int) =>
                ("Repr", Integer, Sum, "{0}", &[P::Int(int)]),
            Self::Decimal { canonical } =>
                ("Decimal", Integer, Varies, "decimal digits", &[P::Bool(*canonical)]),
            Self::With(user) =>
                ("With", Any, Sum, "whatever {0} writes", &[P::Type(user)]),
            Self::Len(int, options, inner) =>
                (if int.flowing.is_some() { "BitLen" } else { "Len" }, Any, Sum, "length{0}, then {1}", &[P::Prefix(int, options), P::Inner(inner)]),
            Self::LenIs(len, limits, inner) =>
                ("LenIs", Any, Stated(len), "{2} in {0} byte{s}{1}",
                    &[P::Expected(len), P::Limits(limits), P::Inner(inner)]),
            Self::Rest(_, limits, inner) =>
                ("Rest", Any, Varies, "{2} in the remaining bytes{1}",
                    &[P::Kept(self.kept().start, self.kept().end), P::Limits(limits), P::Inner(inner)]),
            Self::Counted(int, options, each, place) =>
                ("Counted", List, Sum, "count{0}, then {1}",
                    &[P::Prefix(int, options), P::Inner(each), P::Place(place)]),
            // A `count_of` field has a row of its own in the table.
            Self::CountIs(count, limits, each, place) =>
                ("CountIs", List, Sum, if matches!(count, Amount::CountOf(_)) { "{2}{1}" } else { "{0}{1} {2}" },
                    &[P::Expected(count), P::Limits(limits), P::Inner(each), P::Place(place)]),
            Self::NulTerminated(limits) =>
                ("NulTerminated", Text, Varies, "{text}{0}, then a NUL", &[P::Limits(limits)]),
            Self::Until(end, limits, each, place) =>
                ("Until", List, Varies, "{2}{1}, then {0}",
                    &[P::Bytes(end), P::Limits(limits), P::Inner(each), P::Place(place)]),
            Self::Delimited(end, limits, inner) =>
                ("Delimited", Any, Varies, "{2}{1}, then {0}", &[P::Bytes(end), P::Limits(limits), P::Inner(inner)]),
            Self::NulPadded(room, inner) =>
                ("NulPadded", Any, Stated(room), "{1}, padded with NULs to {0} byte{s}",
                    &[P::Amount(room), P::Inner(inner)]),
            Self::Last(is_last, limits, each) =>
                ("Last", List, Varies, "{2}{1}, up to the one for which {0} holds",
                    &[P::Predicate(is_last), P::Limits(limits), P::Inner(each)]),
            Self::Padded(room, fill, inner) =>
                ("Padded", Any, Stated(room), "{2}, filled up to {0} byte{s} with the byte {1}",
                    &[P::Amount(room), P::Amount(fill), P::Inner(inner)]),
            Self::PadTo(multiple, inner) =>
                ("PadTo", Any, if multiple.expression().is_some() { Varies } else { Sum },
                    "{1}, with zeros up to a multiple of {0} byte{s}", &[P::Amount(multiple), P::Inner(inner)]),
            Self::Trimmed(room, inner) =>
                ("Trimmed", Any, Varies, "{1}, less the trailing zeros", &[P::Room(room), P::Inner(inner)]),
            Self::Fill(fill, multiple) =>
                ("Fill", Any, Sum, "", &[P::Amount(fill), P::Amount(multiple)]),
            Self::UpToFill(fill, each) =>
                ("UpToFill", List, Sum, "{1}", &[P::Filler(fill), P::Inner(each)]),
            Self::BeforeFill(fill, inner) =>
                ("BeforeFill", Any, Varies, "{1}", &[P::Filler(fill), P::Inner(inner)]),
            Self::Either(ty, list, other) =>
                ("Either", Any, Sum, "{2}", &[P::IsList(ty), P::Filler(list), P::Inner(other)]),
            Self::Utf16(list) =>
                ("Utf16", Takes::Converted, Sum, "UTF-16 text: {0}", &[P::Inner(list)]),
            Self::UpToNul(each) =>
                ("UpToNul", List, Varies, "{0}", &[P::Inner(each)]),
            Self::Via(conversion, inner) =>
                ("Via", Takes::Converted, Sum, "{0}sent as {1}", &[P::Conversion(conversion), P::Inner(inner)]),
            Self::Flagged(int, inner) =>
                ("Flagged", Takes::Option, Varies, "{0}: 0 for `None`, or 1 and then {1}",
                    &[P::Int(int), P::Inner(inner)]),
            Self::OrderedMagic(big, little, order) =>
                ("OrderedMagic", Any, Sum, "{0} if big-endian, and otherwise {1}",
                    &[P::Bytes(big), P::Bytes(little), P::Order(order)]),
            Self::OrEnd(align) =>
                ("OrEnd", Any, Varies, "{0}, which may be missing at the end", &[P::Filler(align)]),
            Self::Seek =>
                ("Seek", Any, Varies, "", &[]),
            Self::Each(element) =>
                ("Each", Any, Sum, "{0}", &[P::Element(element)]),
            Self::Entry(key, value) =>
                ("Entry", Any, Sum, "a key: {0}; then a value: {1}", &[P::Filler(key), P::Inner(value)]),
            Self::Null(int, null, inner) =>
                ("Null", Takes::Option, Sum, "{2}; {1} for `None`",
                    &[P::Peeked(int), P::Amount(null), P::Inner(inner)]),
            Self::NullBytes(null, inner) =>
                ("NullBytes", Takes::Option, Sum, "{1}; {0} for `None`", &[P::Bytes(null), P::Inner(inner)]),
            Self::SomeIf(condition, inner) =>
                ("SomeIf", Takes::Option, Varies, "{0}", &[P::SomeIf(condition, inner)]),
            Self::Trailing(inner) =>
                ("Trailing", Takes::Option, Varies, "{0}; only if bytes remain", &[P::Inner(inner)]),
            Self::When(condition, default, inner) =>
                ("When", Any, Varies, "{0}", &[P::When(condition, inner), P::Fallback(default.as_ref())]),
            Self::WithCtx(ctx, inner) =>
                ("WithCtx", Any, Sum, "{1} under the context {0}", &[P::Ctx(ctx), P::Inner(inner)]),
            Self::Magic(magic) =>
                ("Magic", Any, Sum, "{0}", &[P::Bytes(magic)]),
            Self::Pad(len) =>
                ("Pad", Any, Stated(len), "{0} zero byte{s}", &[P::Amount(len)]),
            Self::PadBits(bits, lsb_first) =>
                ("BitPad", Any, Sum, "{1} zero bit{s}", &[P::Amount(&Amount::Literal(1)), P::Number(*bits), P::Bool(*lsb_first)]),
            Self::FillByte =>
                ("FillByte", Any, Varies, "zero bits up to a byte boundary", &[]),
            Self::Align(align) =>
                ("Align", Any, Varies, "zero bytes up to a multiple of {0}", &[P::Amount(align)]),
            Self::Before(filler, inner) =>
                ("Before", Any, Sum, "{0}, then {1}", &[P::Filler(filler), P::Inner(inner)]),
            Self::After(filler, inner) =>
                ("After", Any, Sum, "{1}, then {0}", &[P::Filler(filler), P::Inner(inner)]),
        };
        Description { name, parameters: parameters.to_vec(), takes, size, wording }
    }

    /// The type that its inner codec gets, if that is another than its own.
    pub fn converts_to(&self) -> Option<Type> {
        if let Self::Via(conversion, _) = self {
            return Some(conversion.wire.clone());
        }
        matches!(self, Self::Utf16(_)).then(|| syn::parse_quote!(Vec<u16>))
    }

    /// The later parts that a `rest` has to leave bytes for. Empty for any other codec.
    pub fn kept(&self) -> Range<usize> {
        if let Self::Rest(kept, ..) = self { kept.get().cloned().unwrap_or_default() } else { 0..0 }
    }
}
