//! The input as written: items, fields and their attributes.

pub mod attrs;
mod converted;
mod digits;
mod parse;
mod roles;
mod set;
mod unknown;
mod values;

pub use attrs::{Attrs, Slot};
pub use converted::own_type;
pub use set::AttrSet;
pub use values::{FieldRange, IntName, Padding};

use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Expr, Ident, Member, Type};

use self::roles::Position;
use crate::errors::Errors;

pub struct Item<'i> {
    pub input: &'i DeriveInput,
    pub attrs: Attrs,
    pub members: Members<'i>,
    /// Whether it has `via`, so that its one field stands for the whole value.
    pub is_converted: bool,
}

/// A struct's fields or an enum's variants.
pub enum Members<'i> {
    Struct(Vec<Field<'i>>),
    Enum(Vec<Variant<'i>>),
}

pub struct Variant<'i> {
    pub ident: &'i Ident,
    pub discriminant: Option<&'i Expr>,
    pub attrs: Attrs,
    pub fields: Vec<Field<'i>>,
}

pub struct Field<'i> {
    pub member: Member,
    pub ty: &'i Type,
    pub attrs: Attrs,
}

impl<'i> Item<'i> {
    /// `own` is the input's [`own_type`].
    pub fn parse(input: &'i DeriveInput, own: &'i Type, errors: &Errors) -> Self {
        if converted::has_via(input) {
            return Self::converted(input, own, errors);
        }
        let position = if matches!(input.data, Data::Enum(_)) { Position::Enum } else { Position::Struct };
        let attrs = Attrs::parse(&input.attrs, position, errors);
        let members = match &input.data {
            Data::Struct(data) => Members::Struct(fields(&data.fields, errors)),
            Data::Enum(data) => {
                Members::Enum(data.variants.iter().map(|variant| Variant::parse(variant, errors)).collect())
            }
            Data::Union(data) => {
                errors.at(data.union_token, "a union does not know which field it holds: use an enum");
                Members::Struct(Vec::new())
            }
        };
        Self { input, attrs, members, is_converted: false }
    }

    /// The words in its `#[repr(...)]` attributes.
    pub fn reprs(&self) -> impl Iterator<Item = Ident> {
        let reprs = self.input.attrs.iter().filter(|attribute| attribute.path().is_ident("repr"));
        let tokens = reprs.filter_map(|repr| repr.meta.require_list().ok()).flat_map(|list| list.tokens.clone());
        tokens.filter_map(|token| syn::parse2(token.into()).ok())
    }
}

impl<'i> Variant<'i> {
    fn parse(variant: &'i syn::Variant, errors: &Errors) -> Self {
        Self {
            ident: &variant.ident,
            discriminant: variant.discriminant.as_ref().map(|(_, value)| value),
            attrs: Attrs::parse(&variant.attrs, Position::Variant, errors),
            fields: fields(&variant.fields, errors),
        }
    }
}

fn fields<'i>(fields: &'i syn::Fields, errors: &Errors) -> Vec<Field<'i>> {
    let parse = |(field, member): (&'i syn::Field, _)| Field {
        member,
        ty: &field.ty,
        attrs: Attrs::parse(&field.attrs, Position::Field, errors),
    };
    fields.iter().zip(fields.members()).map(parse).collect()
}

impl Field<'_> {
    /// What expressions and ranges call it.
    pub fn binding(&self) -> String {
        binding(&self.member)
    }

    /// What errors call it.
    pub fn name(&self) -> String {
        match &self.member {
            Member::Named(ident) => ident.unraw().to_string(),
            Member::Unnamed(index) => index.index.to_string(),
        }
    }
}

pub fn binding(member: &Member) -> String {
    match member {
        Member::Named(ident) => ident.unraw().to_string(),
        Member::Unnamed(index) => format!("_{}", index.index),
    }
}
