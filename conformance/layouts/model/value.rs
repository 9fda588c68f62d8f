//! Values of any layout.

use super::Dice;
use super::layout::{Content, Kind, Layout, Scalar, Slot};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    Unit,
    Int(i128),
    Text(String),
    Option(Option<Box<Value>>),
    List(Vec<Value>),
    /// The index of a variant, which is 0 for a struct or a map's entry, and its fields.
    Fields(usize, Vec<Value>),
    /// A `Lazy` whose bytes turn out not to be its elements.
    Broken,
}

impl Value {
    pub fn some(self) -> Self {
        Self::Option(Some(self.into()))
    }

    /// What an expression sees of it.
    pub fn number(&self) -> i128 {
        if let Self::Int(number) = self { *number } else { 0 }
    }

    pub fn inner(&self) -> Option<&Self> {
        let Self::Option(inner) = self else { panic!("{self:?} is not an option") };
        inner.as_deref()
    }

    pub fn items(&self) -> &[Self] {
        let Self::List(items) = self else { panic!("{self:?} is not a list") };
        items
    }

    pub fn fields(&self) -> (usize, &[Self]) {
        let Self::Fields(variant, fields) = self else { panic!("{self:?} has no fields") };
        (*variant, fields)
    }

    pub fn text(&self) -> &str {
        let Self::Text(text) = self else { panic!("{self:?} is not text") };
        text
    }

    /// What a `count` of it holds.
    pub fn count(&self, slot: &Slot) -> usize {
        match slot.content {
            Content::Text(_) => self.text().len(),
            Content::Utf16(_) => self.text().encode_utf16().count(),
            _ => self.items().len(),
        }
    }

    /// What a set or a map tells its elements apart by.
    pub fn key(&self) -> &Self {
        if let Self::Fields(_, entry) = self { &entry[0] } else { self }
    }

    /// Whether an element says that it is the last, by itself or in a field.
    pub fn is_last(&self, field: Option<usize>) -> bool {
        field.map_or(self, |field| &self.fields().1[field]).number() % 2 != 0
    }

    /// The field of the type `holder` that keeps a tag.
    pub fn of_tag(tag: i128, holder: Scalar) -> Self {
        if !holder.name.starts_with('[') {
            return Self::Int(tag);
        }
        Self::List((0..holder.bits / 8).rev().map(|byte| Self::Int((tag >> (8 * byte)) % 256)).collect())
    }

    /// The reverse of [`of_tag`](Self::of_tag).
    pub fn tag(&self) -> i128 {
        let Self::List(bytes) = self else { return self.number() };
        bytes.iter().fold(0, |tag, byte| tag * 256 + byte.number())
    }

    pub fn children(&self) -> &[Self] {
        match self {
            Self::List(all) | Self::Fields(_, all) => all,
            Self::Option(Some(inner)) => std::slice::from_ref(inner),
            Self::Option(None) | Self::Unit | Self::Int(_) | Self::Text(_) | Self::Broken => &[],
        }
    }

    pub fn is_broken(&self) -> bool {
        *self == Self::Broken || self.children().iter().any(Self::is_broken)
    }

    /// Some parts of this value among some of another of the same type. Lists stay whole.
    pub fn crossed(&self, other: &Self, dice: &mut Dice) -> Self {
        match (self, other) {
            (Self::Fields(variant, ours), Self::Fields(same, theirs)) if variant == same => {
                Self::Fields(*variant, ours.iter().zip(theirs).map(|(our, their)| our.crossed(their, dice)).collect())
            }
            _ => dice.pick(&[self, other]).clone(),
        }
    }
}

impl Layout {
    /// What `Default` gives for the slot's Rust type, if that has it.
    pub fn blank(&self, slot: &Slot) -> Option<Value> {
        if slot.is_optional() || slot.null.is_some() {
            return Some(Value::Option(None));
        }
        match &slot.content {
            Content::Unit | Content::Computed(..) => Some(Value::Unit),
            Content::Number(scalar, _) | Content::UnknownTag(scalar) => scalar.is_castable().then_some(Value::Int(0)),
            Content::Text(_) | Content::Utf16(_) => Some(Value::Text(String::new())),
            Content::List(..) => Some(Value::List(Vec::new())),
            Content::Array(len, element) => Some(Value::List(vec![self.blank(element)?; *len])),
            Content::Nested("Encoded<_>", _) | Content::Entry(_) => None,
            Content::Nested(_, ty) => self.blank_struct(*ty),
        }
    }

    pub fn blank_struct(&self, ty: usize) -> Option<Value> {
        let ty = Some(&self.types[ty]).filter(|ty| ty.kind == Kind::Struct)?;
        Some(Value::Fields(0, ty.bodies[0].fields.iter().map(|field| self.blank(field)).collect::<Option<_>>()?))
    }

    /// What a slot decodes to when it is not on the wire.
    pub fn left_out(&self, slot: &Slot, default: Option<i128>) -> Value {
        default.map(Value::Int).or_else(|| self.blank(slot)).expect("only what has a default is left out")
    }
}
