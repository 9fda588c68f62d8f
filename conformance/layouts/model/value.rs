//! Values of any layout.

use super::Dice;
use super::layout::{Content, Kind, Layout, Slot};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Unit,
    Int(i128),
    Text(String),
    Option(Option<Box<Value>>),
    List(Vec<Value>),
    /// The index of a variant, which is 0 for a struct, and its fields.
    Fields(usize, Vec<Value>),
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

    pub fn count(&self) -> usize {
        if let Self::Text(text) = self { text.len() } else { self.items().len() }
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
            Content::Text(_) => Some(Value::Text(String::new())),
            Content::List(..) => Some(Value::List(Vec::new())),
            Content::Array(len, element) => Some(Value::List(vec![self.blank(element)?; *len])),
            Content::Nested("Encoded<_>", _) => None,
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
