//! A type with `via`, which is laid out as a struct whose one field is the type itself.

use proc_macro2::TokenTree;
use syn::{DeriveInput, Type, parse_quote};

use super::attrs::{self, Attrs, Row, TABLE};
use super::roles::Position;
use super::{AttrSet, Field, Item, Members};
use crate::errors::Errors;

impl Row {
    pub(super) fn goes_on(&self, position: Position) -> bool {
        if position != Position::Converted {
            return self.positions.contains(&position);
        }
        // A type is always there, and its `ctx` is the one that names a type.
        let of_fields = attrs::WHEN | attrs::SKIP | attrs::DEFAULT | attrs::BITFLAGS | attrs::CTX;
        let of_computed = attrs::SOURCES | attrs::OVER | attrs::UNCHECKED;
        (self.goes_on(Position::Struct) || self.goes_on(Position::Field))
            && !self.attr.intersects(of_fields | of_computed)
    }
}

/// The deriving type, as a field would name it.
pub fn own_type(input: &DeriveInput) -> Type {
    let (ident, (_, arguments, _)) = (&input.ident, input.generics.split_for_impl());
    parse_quote!(#ident #arguments)
}

fn is_wire(attribute: &&syn::Attribute) -> bool {
    attribute.path().is_ident("wire")
}

pub(super) fn has_via(input: &DeriveInput) -> bool {
    input.attrs.iter().filter(is_wire).filter_map(|attribute| attribute.meta.require_list().ok()).any(|list| {
        let tokens: Vec<_> = list.tokens.clone().into_iter().collect();
        let mut items = tokens.split(|token| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ','));
        items.any(|item| matches!(item.first(), Some(TokenTree::Ident(name)) if name == "via"))
    })
}

impl<'i> Item<'i> {
    pub(super) fn converted(input: &'i DeriveInput, own: &'i Type, errors: &Errors) -> Self {
        let inner: Vec<_> = match &input.data {
            syn::Data::Struct(data) => data.fields.iter().flat_map(|field| &field.attrs).collect(),
            syn::Data::Enum(data) => (data.variants.iter())
                .flat_map(|variant| variant.attrs.iter().chain(variant.fields.iter().flat_map(|field| &field.attrs)))
                .collect(),
            syn::Data::Union(data) => data.fields.named.iter().flat_map(|field| &field.attrs).collect(),
        };
        if let Some(attribute) = inner.into_iter().find(is_wire) {
            errors.at(attribute, "a type with `via` is sent as that other type, so this has no meaning: remove it");
        }
        let only_on_types = TABLE.iter().filter(|row| row.goes_on(Position::Struct) && !row.goes_on(Position::Field));
        let of_type = only_on_types.fold(attrs::ORDERS | attrs::MAGIC, |set, row| set | row.attr);
        let mut attrs = Attrs::parse(&input.attrs, Position::Converted, errors);
        let mut field = Field { member: 0.into(), ty: own, attrs: attrs.clone() };
        field.attrs.remove(of_type);
        attrs.remove(AttrSet::ALL.without(of_type));
        Self { input, attrs, members: Members::Struct(vec![field]), is_converted: true }
    }
}
