//! Tags as values and as patterns.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::constants::as_i128;
use super::local;
use crate::model::{Enum, Int, IntKind, Key, Tag, TagForm, Variant};

impl Enum {
    /// A tag as an `i128`.
    pub(super) fn key(&self, key: &Key) -> TokenStream {
        match key {
            Key::Literal(value) => Literal::i128_unsuffixed(*value).into_token_stream(),
            Key::Constant(value, 0) => as_i128(value),
            Key::Constant(value, offset) => {
                let value = as_i128(value);
                quote!((#value) + #offset)
            }
            Key::Discriminant(base, offset) => {
                let (ty, offset) = (&self.discriminant_type, Literal::i128_unsuffixed(*offset));
                quote!({ let __base: ::core::primitive::#ty = #base; __base as __p::i128 + #offset })
            }
        }
    }

    /// The first and the last key of a range.
    pub(super) fn ends(&self, [first, last]: [Option<&Key>; 2]) -> [TokenStream; 2] {
        [(first, quote!(__p::i128::MIN)), (last, quote!(__p::i128::MAX))]
            .map(|(key, open)| key.map_or(open, |key| self.key(key)))
    }

    /// What picks a variant in a `match` on `__key`: a pattern, and a condition if the tags are not all literals.
    pub(super) fn test(&self, variant: &Variant) -> Option<(TokenStream, Option<TokenStream>)> {
        match &variant.tag {
            Tag::None | Tag::Other => None,
            Tag::One(key @ Key::Literal(_)) => Some((self.key(key), None)),
            Tag::One(key) => {
                let key = self.key(key);
                Some((quote!(_), Some(quote!(__key == (#key)))))
            }
            Tag::Pattern(_) => {
                let ranges = variant.tag.ranges();
                let (firsts, lasts): (Vec<_>, Vec<_>) = ranges.iter().map(|range| self.ends(*range).into()).unzip();
                Some(if ranges.into_iter().all(|range| Key::literals(range).is_some()) {
                    (quote!(#(#firsts..=#lasts)|*), None)
                } else {
                    (quote!(_), Some(quote!((#(((#firsts)..=(#lasts)).contains(&__key))||*))))
                })
            }
        }
    }

    /// A variant's tag as a `Wide`, if it has exactly one.
    pub(super) fn wide(&self, variant: &Variant) -> Option<TokenStream> {
        let Tag::One(key) = &variant.tag else { return None };
        let key = self.key(key);
        let is_u128 = matches!(self.tag_type(), Some(Int { kind: IntKind::Fixed { signed: false, bits: 128 }, .. }));
        Some(if is_u128 || self.form != TagForm::Number {
            quote!(__p::Wide::unsigned(__p::Wide::signed(#key).key() as __p::u128))
        } else {
            quote!(__p::Wide::signed(#key))
        })
    }

    /// The type that stands for a field of bytes, if the tags are bytes.
    pub(super) fn byte_tag(&self) -> Option<TokenStream> {
        let TagForm::Bytes(len) = self.form else { return None };
        let len = len.map(|len| quote!(::<#len>));
        Some(quote!(__p::ByteTag #len))
    }

    /// A reference to a number, for a reference to the field that holds a tag.
    pub(super) fn held(&self, reference: &dyn ToTokens) -> TokenStream {
        self.byte_tag().map_or_else(|| quote!(#reference), |tag| quote!(&#tag(*#reference)))
    }

    /// That field, from an expression that converts a tag to any type.
    pub(super) fn holder(&self, converted: &TokenStream) -> TokenStream {
        self.byte_tag().map_or_else(|| converted.clone(), |tag| quote!({ let #tag(__bytes) = #converted; __bytes }))
    }

    /// A reference to the tag of the variant that is being encoded. An `other` without fields is refused before that.
    pub(super) fn tag_value(&self, variant: &Variant) -> TokenStream {
        match self.wide(variant) {
            Some(wide) => quote!(&#wide),
            None if variant.holds_tag() => self.held(&local("ref", 0)),
            None => quote!(&__p::Wide::signed(0)),
        }
    }
}
