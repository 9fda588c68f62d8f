//! Questions about a layout that do not involve a value.

use super::*;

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

    /// Whether it has `bitflags`, which goes with few other attributes.
    pub fn is_flags(&self) -> bool {
        matches!(self.content, Content::Number(Scalar { name: "Flags", .. }, _))
    }

    pub fn is_lazy(&self) -> bool {
        matches!(self.content, Content::List(holder, _) if is_lazy(holder))
    }

    /// Every wire integer that its own attributes name.
    pub fn ints(&self) -> Vec<Int> {
        let flag = if let Some(Null::Flag(int)) = self.null { Some(int) } else { None };
        let len = if let Length::Prefix(prefix) = self.length { Some(prefix.int) } else { None };
        let count = if let End::Count(prefix) = self.end { Some(prefix.int) } else { None };
        let repr = match self.content {
            Content::Number(_, Form::Repr(int)) | Content::Computed(_, Prefix { int, .. }) => Some(int),
            _ => None,
        };
        [flag, len, count, repr].into_iter().flatten().collect()
    }

    /// The slots of its elements, or of its key and its value.
    pub fn inner(&self) -> &[Self] {
        match &self.content {
            Content::List(_, element) | Content::Array(_, element) => std::slice::from_ref(element),
            Content::Entry(pair) => &pair[..],
            _ => &[],
        }
    }

    /// Whether its Rust type is a number that an expression can cast, and is on the wire whatever it holds.
    pub fn is_bare_number(&self) -> bool {
        self.presence == Presence::Always && self.is_castable()
    }

    pub fn is_castable(&self) -> bool {
        let is_wrapped = matches!(self.via, Some(Via::Wrapped | Via::WrappedOption));
        let is_number = matches!(self.content, Content::Number(scalar, _) if scalar.is_castable());
        is_number && !is_wrapped && self.null.is_none() && !self.is_optional()
    }
}

impl Tag {
    pub fn takes(&self, tag: i128) -> bool {
        match self {
            Self::Is(own) => *own == tag,
            Self::Among(ranges) => ranges.iter().any(|(first, last)| (*first..=*last).contains(&tag)),
            Self::None | Self::Other => true,
        }
    }
}

impl Layout {
    /// Whether a type has a lifetime.
    pub fn borrows(&self, ty: usize) -> bool {
        self.types[ty].bodies.iter().flat_map(|body| &body.fields).any(|slot| self.slot_borrows(slot, ty))
    }

    pub fn slot_borrows(&self, slot: &Slot, owner: usize) -> bool {
        match &slot.content {
            Content::Text(holder) | Content::Utf16(holder) | Content::List(holder, _) if holder.contains("'a") => true,
            Content::Nested(_, ty) => *ty != owner && self.borrows(*ty),
            _ => slot.inner().iter().any(|inner| self.slot_borrows(inner, owner)),
        }
    }

    /// Whether there is a list of `()` anywhere inside it.
    pub fn holds_units(&self, slot: &Slot, owner: usize) -> bool {
        match slot.content {
            Content::Unit => true,
            Content::Nested(_, ty) if ty != owner => {
                self.types[ty].bodies.iter().flat_map(|body| &body.fields).any(|field| self.holds_units(field, ty))
            }
            _ => slot.inner().iter().any(|inner| self.holds_units(inner, owner)),
        }
    }

    /// The least width in bits of a number, or of a struct or a map's entry that is made of numbers alone.
    pub fn least_bits(&self, slot: &Slot) -> Option<usize> {
        let is_bare = slot.presence == Presence::Always && slot.null.is_none() && slot.padded.is_none();
        let has_more = slot.zeros.is_some() || !slot.before.is_empty() || !slot.after.is_empty();
        if !is_bare || has_more || !matches!(slot.length, Length::None) {
            return None;
        }
        let sum = |slots: &[Slot]| slots.iter().map(|slot| self.least_bits(slot)).sum();
        match &slot.content {
            Content::Number(scalar, Form::Natural) => Some(scalar.bits as usize),
            Content::Number(_, Form::Repr(Int::Fixed { bits, .. })) => Some(*bits as usize),
            Content::Number(_, Form::Repr(Int::Golomb | Int::SignedGolomb)) => Some(1),
            Content::Entry(pair) => sum(&pair[..]),
            Content::Nested(_, ty) => match &self.types[*ty] {
                Type { is_bits: true, kind: Kind::Struct, bodies, .. } => {
                    sum(&bodies.first().filter(|body| body.magic.bytes.is_empty())?.fields)
                }
                _ => None,
            },
            _ => None,
        }
    }
}
