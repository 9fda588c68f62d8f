//! Reads `#[wire(...)]` lists into slots, and carries on after a mistake.

use proc_macro2::TokenTree;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Attribute, Ident, Token};

use super::attrs::{Attrs, TABLE};
use super::roles::Position;
use super::unknown;
use super::values::{Key, Value, listed};
use crate::errors::Errors;

impl Attrs {
    pub fn parse(attributes: &[Attribute], position: Position, errors: &Errors) -> Self {
        let mut attrs = Self::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("wire")) {
            let parsed = attribute.parse_args_with(|input: ParseStream<'_>| {
                attrs.parse_list(input, position, errors);
                Ok(())
            });
            if let Err(error) = parsed {
                attrs.broken = true;
                errors.push(error);
            }
        }
        attrs
    }

    fn parse_list(&mut self, input: ParseStream<'_>, position: Position, errors: &Errors) {
        while !input.is_empty() {
            let before = errors.count();
            if let Err(error) = self.parse_one(input, position, errors) {
                errors.push(error);
                while input.parse::<TokenTree>().is_ok_and(|token| token.to_string() != ",") {}
            }
            self.broken |= errors.count() > before;
        }
    }

    fn parse_one(&mut self, input: ParseStream<'_>, position: Position, errors: &Errors) -> syn::Result<()> {
        let name = input.call(Ident::parse_any).map_err(|_| input.error("expected the name of an attribute"))?;
        let word = name.to_string();
        let Some(row) = TABLE.iter().find(|row| row.name == word && row.goes_on(position)) else {
            return Err(syn::Error::new(name.span(), unknown::message(&word, position)));
        };
        self.set(row, &name, position, input, errors)?;
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
        Ok(())
    }
}

/// `each(...)`, which describes the fields of a type or a variant, or the elements of a list.
impl Value for Box<Attrs> {
    fn parse(key: Key<'_>, input: ParseStream<'_>) -> syn::Result<Self> {
        let inner = match key.position {
            Position::Struct | Position::Enum | Position::Variant => Position::Field,
            Position::Field | Position::Element | Position::Converted => Position::Element,
        };
        listed(key.name, input, |content| {
            let mut attrs = Self::default();
            attrs.parse_list(content, inner, key.errors);
            Ok(attrs)
        })
    }
}
