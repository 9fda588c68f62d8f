//! The layout model: plain data that says what is on the wire, in order. Emitters read only this.

mod body;
mod codec;
mod parameters;
mod queries;
mod steps;

pub use body::{BitField, Body, Computed, Field, Part, PartKind, Source, Step, Suspicion, Timing};
pub use codec::{Codec, Parameter, Takes};
pub use parameters::{
    Amount, Bytes, Conversion, Digits, DigitsEnd, Int, IntKind, Limits, Order, Place, Predicate, PrefixOptions,
};
pub use steps::ordered;

use syn::{Generics, Ident, Path, Type, WherePredicate};

use crate::expr::Expr;

/// Everything that the derives know about one type.
pub struct Layout {
    pub ident: Ident,
    pub generics: Generics,
    pub krate: Option<Path>,
    pub ctx: Option<Type>,
    pub bounds: Bounds,
    pub hooks: Hooks,
    pub kind: Kind,
    /// The constants that [`Amount::Carried`] and [`Bytes::Carried`] refer to.
    pub carried: Vec<Carried>,
    /// Whether its fields may be unaligned, so that they cannot be borrowed.
    pub is_packed: bool,
    /// Whether it has `via`. It is then a struct whose one field is the whole value.
    pub is_converted: bool,
    /// Whether there has been an error about a missing byte order, so that no other is needed.
    pub order_reported: bool,
}

/// The `where` predicates that replace the inferred ones in each derive, if the user has written any.
#[derive(Clone, Default)]
pub struct Bounds {
    pub encode: Option<Vec<WherePredicate>>,
    pub decode: Option<Vec<WherePredicate>>,
}

/// Code that runs around a type or a variant.
#[derive(Default)]
pub struct Hooks {
    pub specialize: Vec<syn::Expr>,
    pub validate: Option<syn::Expr>,
}

pub enum Kind {
    Struct(Body),
    Enum(Enum),
}

pub struct Enum {
    pub magic: Option<Box<Codec>>,
    pub tagging: Tagging,
    pub variants: Vec<Variant>,
    /// The integer type of the discriminants.
    pub discriminant_type: Ident,
}

pub enum Tagging {
    /// Variants are told apart by `when` and by their leading magic.
    None,
    /// Variants have tags, but there is no `tag_type`: a `tag_of` field or a `repr` has to say how a tag is written.
    External,
    /// The tag comes before the variant, in whole bytes.
    Own(Int),
    /// The tag is the first member of a bit run in each variant. A decoder peeks at it through this integer.
    Bits(Int),
}

pub struct Variant {
    pub ident: Ident,
    pub tag: Tag,
    /// Its `tag` or its discriminant.
    pub written_tag: Option<syn::Expr>,
    pub when: Option<Expr>,
    pub hooks: Hooks,
    pub body: Body,
}

pub enum Tag {
    None,
    /// The variant takes every unknown tag, and keeps it in its first field.
    Other,
    Literal(i128),
    Constant(syn::Expr),
    /// The last explicit discriminant, which is not a literal, plus the number of variants since then.
    Discriminant(syn::Expr, i128),
}

/// A user's constant that cannot be a const argument. A generated `impl` holds it as an associated constant instead.
pub struct Carried {
    pub value: syn::Expr,
    pub is_bytes: bool,
    /// Whether it uses `Self` or the type's parameters.
    pub is_generic: bool,
}

impl Layout {
    /// The number of bodies and parts, as an estimate of how much code the type expands to.
    pub fn weight(&self) -> usize {
        self.bodies().iter().map(|body| 1 + body.parts.len()).sum()
    }

    pub fn bodies(&self) -> Vec<&Body> {
        match &self.kind {
            Kind::Struct(body) => vec![body],
            Kind::Enum(data) => data.variants.iter().map(|variant| &variant.body).collect(),
        }
    }
}

impl Enum {
    pub fn tag_type(&self) -> Option<&Int> {
        if let Tagging::Own(int) | Tagging::Bits(int) = &self.tagging { Some(int) } else { None }
    }

    /// The `other` variant, with its index.
    pub fn other(&self) -> Option<(usize, &Variant)> {
        self.variants.iter().enumerate().find(|(_, variant)| variant.is_other())
    }
}

impl Variant {
    pub fn is_other(&self) -> bool {
        matches!(self.tag, Tag::Other)
    }
}
