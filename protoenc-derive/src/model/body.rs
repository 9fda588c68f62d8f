//! The fields of a struct or a variant, and the parts that they make on the wire.

use std::ops::Range;

use syn::{Member, Type};

use super::{Codec, Int, Packing, PrefixOptions};
use crate::expr::Expr;

/// The fields of a struct or a variant.
#[derive(Default)]
pub struct Body {
    /// `Type` or `Type::Variant`.
    pub site: String,
    /// The declared fields, then the prefixes that act like `Computed` fields.
    pub fields: Vec<Field>,
    pub parts: Vec<Part>,
    pub packing: Packing,
    pub computed: Vec<Computed>,
    /// What an encoder does before it writes the parts, in an order in which everything is known before it is used.
    pub ahead: Vec<Step>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    /// Measure a part.
    Size(usize),
    /// Work out what expressions see of a field: a computed value, or the default of a field that is left out.
    See(usize),
}

pub struct Field {
    /// `None` for a prefix.
    pub member: Option<Member>,
    pub site: String,
    pub ty: Type,
    /// The integer that a `bitflags` type is on the wire.
    pub bitflags: Option<Type>,
    pub when: Option<Expr>,
    pub default: Option<Expr>,
    pub skipped: bool,
    /// Whether it is an `Option` that leaves nothing on the wire for `None`.
    pub optional: bool,
    /// Whether its type may be a `bits` type, or hold one, for all that its spelling tells.
    pub is_opaque: bool,
    /// Possible mistakes in its type. Only the first that the compiler confirms is reported.
    pub suspicions: Vec<Suspicion>,
}

/// A type that may not suit its codec, which only the compiler can tell.
pub struct Suspicion {
    pub ty: Type,
    pub codec: Codec,
    /// The type that an error points at.
    pub culprit: Type,
    /// The codec of the culprit alone, if the runtime's diagnosis should word the error.
    pub innermost: Option<Codec>,
    /// The error's message where the runtime has no better one.
    pub advice: String,
}

/// A piece of a body that is written and read in one step. It is whole bytes, unless the body has a cursor or its
/// field is of a `bits` type.
pub struct Part {
    /// The field whose name, `when` and presence apply; `None` for the type's own magic and tag.
    pub field: Option<usize>,
    pub kind: PartKind,
}

pub enum PartKind {
    /// Magic, padding or alignment: bytes that hold no value.
    Filler(Codec),
    Value(Codec),
    /// Integers of fixed width that are loaded and stored as one word.
    Bits(Vec<BitField>),
    /// No bytes: the point at which a decoder gives a skipped field its default.
    Skip,
}

pub struct BitField {
    /// `None` for the variant's tag.
    pub field: Option<usize>,
    pub int: Int,
}

/// A field whose value follows from other fields.
pub struct Computed {
    pub field: usize,
    pub part: usize,
    pub int: Int,
    pub ctx: Option<Expr>,
    pub source: Source,
    pub timing: Timing,
}

/// When an encoder works out a computed field.
#[derive(Clone, Copy, PartialEq)]
pub enum Timing {
    /// Before it writes the body.
    Ahead,
    /// Once the body is written, into a gap. That saves measuring what it describes.
    Afterwards,
    /// It is a length directly before its range and has nothing else to fit in with, so the runtime treats it as it
    /// does a field's `len`.
    Prefix,
}

/// Where a computed field's value comes from.
pub enum Source {
    Len {
        parts: Range<usize>,
        options: PrefixOptions,
    },
    /// With `counts_absent`, the list's `when` uses this count, so the elements are counted without evaluating it.
    Count {
        list: usize,
        options: PrefixOptions,
        counts_absent: bool,
    },
    /// How many of these fields are present.
    Fields {
        fields: Vec<usize>,
        options: PrefixOptions,
    },
    Tag(usize),
    Checksum {
        ty: Type,
        parts: Range<usize>,
    },
    Value {
        expr: Expr,
        is_checked: bool,
    },
    /// Where the field starts whose [`Codec::Seek`] is this part.
    Offset {
        seek: usize,
        options: PrefixOptions,
    },
}

impl Body {
    pub fn computed(&self, field: usize) -> Option<&Computed> {
        self.computed.iter().find(|computed| computed.field == field)
    }

    /// The length with [`Timing::Prefix`], and its payload.
    pub fn prefix(&self) -> Option<(&Computed, Range<usize>)> {
        let computed = self.computed.iter().find(|computed| computed.timing == Timing::Prefix)?;
        Some((computed, computed.source.parts()?))
    }

    /// Whether an expression could give another result each time, as one that asks a `Cell` can. That takes a call, and
    /// something to ask that is not on the wire: a skipped field, or a global if it names no field and no context.
    pub fn may_vary(&self, expr: &Expr) -> bool {
        expr.calls && (expr.names.is_empty() || expr.fields().any(|field| self.fields[field].skipped))
    }

    pub fn when_of(&self, field: Option<usize>) -> Option<&Expr> {
        field.and_then(|field| self.fields[field].when.as_ref())
    }

    /// Every expression, each with whether an encoder only checks the value against it, so it cannot change the size.
    pub fn expressions(&self) -> Vec<(&Expr, bool)> {
        let of_fields = self.fields.iter().flat_map(|field| field.when.iter().chain(&field.default));
        let of_computed = self.computed.iter().flat_map(Computed::expressions);
        of_fields
            .chain(of_computed)
            .map(|expr| (expr, false))
            .chain(self.parts.iter().flat_map(Part::expressions))
            .collect()
    }

    /// The codecs of all parts.
    pub fn codecs(&self) -> impl Iterator<Item = &Codec> {
        self.parts.iter().filter_map(Part::codec)
    }

    pub fn may_have_bits(&self) -> bool {
        self.packing.has_cursor() || self.fields.iter().any(|field| field.is_opaque)
    }

    pub fn aligns(&self) -> bool {
        self.parts.iter().any(Part::aligns)
    }

    /// The parts that offsets point at, from the first jump to the last.
    pub fn pointed(&self) -> Option<Range<usize>> {
        let is_seek = |part: &Part| matches!(part.kind, PartKind::Filler(Codec::Seek));
        Some(self.parts.iter().position(is_seek)?..self.parts.iter().rposition(is_seek)? + 1)
    }

    /// Whether anything is counted from the start of the type.
    pub fn needs_start(&self) -> bool {
        self.aligns() || self.pointed().is_some()
    }

    /// The codec of a field's value, unless it is in a bit run.
    pub fn codec_of(&self, field: usize) -> Option<&Codec> {
        self.parts.iter().find(|part| part.field == Some(field) && matches!(part.kind, PartKind::Value(_)))?.codec()
    }

    /// The width of a part that is a computed field in digits, whose size is known before its value.
    pub fn digits_at(&self, part: usize) -> Option<&syn::Expr> {
        self.computed.iter().find(|computed| computed.part == part)?.int.digits()
    }

    pub fn is_optional(&self, field: Option<usize>) -> bool {
        field.is_some_and(|field| self.fields[field].optional)
    }

    /// Whether any expression uses the field.
    pub fn is_seen(&self, field: usize) -> bool {
        self.expressions().iter().any(|(expr, _)| expr.fields().any(|used| used == field))
    }

    /// Whether an encoder's expressions must see the field's default when it is left out, as a decoder's do.
    pub fn is_substituted(&self, field: usize) -> bool {
        let own = &self.fields[field];
        (own.when.is_some() || own.default.is_some()) && self.computed(field).is_none() && self.is_seen(field)
    }
}

impl Field {
    /// A length or count that no declared field holds.
    pub fn prefix(site: String) -> Self {
        Self {
            member: None,
            site,
            ty: syn::parse_quote!(()),
            bitflags: None,
            when: None,
            default: None,
            skipped: false,
            optional: false,
            is_opaque: false,
            suspicions: Vec::new(),
        }
    }
}

impl Source {
    /// The parts that a length or a checksum is of, or that lie before an offset.
    pub fn parts(&self) -> Option<Range<usize>> {
        match self {
            Self::Len { parts, .. } | Self::Checksum { parts, .. } => Some(parts.clone()),
            Self::Offset { seek, .. } => Some(0..*seek),
            Self::Count { .. } | Self::Fields { .. } | Self::Tag(_) | Self::Value { .. } => None,
        }
    }

    pub fn options(&self) -> Option<&PrefixOptions> {
        match self {
            Self::Len { options, .. }
            | Self::Count { options, .. }
            | Self::Fields { options, .. }
            | Self::Offset { options, .. } => Some(options),
            Self::Tag(_) | Self::Checksum { .. } | Self::Value { .. } => None,
        }
    }
}

impl Part {
    pub fn codec(&self) -> Option<&Codec> {
        match &self.kind {
            PartKind::Filler(codec) | PartKind::Value(codec) => Some(codec),
            PartKind::Bits(_) | PartKind::Skip => None,
        }
    }

    pub fn expressions(&self) -> Vec<(&Expr, bool)> {
        match &self.kind {
            PartKind::Filler(codec) | PartKind::Value(codec) => codec.expressions(),
            PartKind::Bits(run) => {
                run.iter().flat_map(|member| member.int.expressions()).map(|expr| (expr, false)).collect()
            }
            PartKind::Skip => Vec::new(),
        }
    }

    pub fn aligns(&self) -> bool {
        self.codec().is_some_and(|codec| codec.contains(&|codec| matches!(codec, Codec::Align(_))))
    }
}

impl Computed {
    pub fn expressions(&self) -> Vec<&Expr> {
        let value = if let Source::Value { expr, .. } = &self.source { Some(expr) } else { None };
        let options =
            self.source.options().into_iter().flat_map(|options| options.scale().chain(options.limits.expressions()));
        options.chain(value).chain(&self.ctx).chain(self.int.expressions()).collect()
    }

    /// For a length that is read before its range ends: the parts of the range that follow it, which it limits.
    pub fn enclosed(&self) -> Option<Range<usize>> {
        let Source::Len { parts, .. } = &self.source else { return None };
        (parts.start > self.part || parts.end > self.part + 1).then(|| parts.start.max(self.part + 1)..parts.end)
    }

    /// The parts whose sizes a length adds up. A varint inside its own range is added by the runtime.
    pub fn summed(&self) -> impl Iterator<Item = usize> {
        let parts = if let Source::Len { parts, .. } = &self.source { parts.clone() } else { 0..0 };
        parts.filter(|part| *part != self.part || !self.spans_itself())
    }

    /// Whether it is a varint inside its own range, so that its value and its size depend on each other.
    pub fn spans_itself(&self) -> bool {
        matches!(&self.source, Source::Len { parts, .. } if parts.contains(&self.part)) && !self.int.is_fixed()
    }
}
