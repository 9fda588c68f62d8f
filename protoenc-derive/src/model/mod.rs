//! The layout model: plain data that says what is on the wire, in order. Emitters read only this.

mod body;
mod codec;
mod packing;
mod parameters;
mod queries;
mod steps;
mod tags;

pub use body::{BitField, Body, Computed, Field, Part, PartKind, Source, Step, Suspicion, Timing};
pub use codec::{Codec, Parameter, Takes};
pub use packing::{Across, Flowing, Mode, Packing};
pub use parameters::{
    Amount, Bytes, Conversion, Digits, DigitsEnd, Int, IntKind, Limits, Order, Place, Predicate, PrefixOptions,
};
pub use steps::ordered;
pub use tags::{Key, Tag};

use proc_macro2::TokenStream;
use syn::{Generics, Ident, Path, Type, WherePredicate};

use crate::expr::Expr;

/// Everything that the derives know about one type.
pub struct Layout {
    pub ident: Ident,
    pub generics: Generics,
    pub krate: Option<Path>,
    pub ctx: Option<Type>,
    pub bounds: Bounds,
    /// What to say first about type arguments that do not meet those.
    pub advice: Option<String>,
    pub hooks: Hooks,
    pub kind: Kind,
    /// For a `bits` type: whether its bits flow from the bottom of a byte.
    pub bits: Option<bool>,
    /// What compiles but is probably a mistake, with the tokens to point at.
    pub warnings: Vec<(TokenStream, &'static str)>,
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
    pub form: TagForm,
    pub variants: Vec<Variant>,
    /// The integer type of the discriminants.
    pub discriminant_type: Ident,
}

pub enum Tagging {
    /// Variants are told apart by `when` and by their leading magic.
    None,
    /// Variants have tags, but there is no `tag_type`: a `tag_of` field or a `repr` has to say how a tag is written.
    External,
    /// The tag comes before the variant, in whole bytes or from the cursor.
    Own(Int),
    /// The tag is the first member of a bit run in each variant. A decoder peeks at it through this integer.
    Bits(Int),
}

#[derive(Clone, Copy, PartialEq)]
pub enum TagForm {
    Number,
    /// With how many, if the attributes show that.
    Bytes(Option<usize>),
}

pub struct Variant {
    pub ident: Ident,
    pub tag: Tag,
    /// Its `tag`, its `tags` or its discriminant.
    pub written_tag: Option<TokenStream>,
    pub when: Option<Expr>,
    pub hooks: Hooks,
    pub body: Body,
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

    /// Whether its first field holds its tag.
    pub fn holds_tag(&self) -> bool {
        matches!(self.tag, Tag::Other | Tag::Pattern(_))
            && self.body.fields.first().is_some_and(|field| field.member.is_some())
    }
}
