//! The rules of lowering, for the constants and sizes that only the compiler knows.
//!
//! Both derives emit the same assertions, which it then reports once.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Type;

use super::Emitter;
use crate::errors::{AFTER_REST, UNREACHABLE};
use crate::model::{Codec, Enum, Kind, PartKind, Tag, Tagging};
use crate::tokens::{self, is_generic, replace_self, with_static_lifetimes};

/// A call of the runtime's `function`, whose panic the compiler reports at the user's tokens `at`.
pub fn call_at(at: &dyn ToTokens, function: &str, arguments: &TokenStream) -> TokenStream {
    // A call that starts on the first token and ends on the last one underlines them all.
    let (first, last) = tokens::outer_spans(at);
    let function = Ident::new(function, first);
    let (path, arguments) = (quote_spanned!(first=> __p::#function), quote_spanned!(last=> (#arguments)));
    quote!(#path #arguments)
}

fn check(at: &dyn ToTokens, holds: &TokenStream, message: &str) -> TokenStream {
    call_at(at, "ensure", &quote!(#holds, #message))
}

impl Emitter<'_> {
    /// The assertions that do not depend on generic parameters, which `cargo check` evaluates.
    pub(super) fn assertions(self) -> TokenStream {
        let variants = match &self.layout.kind {
            Kind::Enum(data) if matches!(data.tagging, Tagging::None) => self.reachable_variants(data),
            Kind::Enum(data) => self.distinct_tags(data),
            Kind::Struct(_) => None,
        };
        let after_rest =
            self.after_rest().into_iter().filter_map(|(ty, holds)| Some(check(ty, &self.outside(holds)?, AFTER_REST)));
        quote!(#variants #(const _: () = #after_rest;)*)
    }

    /// The others, as statements that are evaluated for each instantiation.
    pub(super) fn generic_assertions(self) -> TokenStream {
        let after_rest = self.after_rest().into_iter().filter(|(_, holds)| self.outside(holds.clone()).is_none());
        let checks = after_rest.map(|(ty, holds)| check(ty, &holds, AFTER_REST));
        quote!(#(const { #checks };)*)
    }

    /// The same constant for use outside the `impl`, if it means anything there.
    fn outside(self, mut constant: TokenStream) -> Option<TokenStream> {
        let generics = &self.layout.generics;
        if generics.params.is_empty() {
            constant = replace_self(constant, &self.layout.ident);
        }
        (!is_generic(&constant, generics)).then(|| with_static_lifetimes(constant, generics))
    }

    /// The type of each field that follows a `rest` field and states no size, and whether its size is fixed.
    fn after_rest(&self) -> Vec<(&Type, TokenStream)> {
        let mut all = Vec::new();
        for body in self.layout.bodies() {
            let layers = body.codecs().flat_map(Codec::layers);
            for index in layers.flat_map(Codec::kept) {
                let (PartKind::Value(codec), Some(field)) = (&body.parts[index].kind, body.parts[index].field) else {
                    continue;
                };
                if codec.stated_size().is_none() {
                    let shape = self.over(body).own_shape(index);
                    all.push((&body.fields[field].ty, quote!(#shape.fixed)));
                }
            }
        }
        all
    }

    /// One assertion for them all, since a missing `tag_type` would fail most.
    fn reachable_variants(self, data: &Enum) -> Option<TokenStream> {
        if !self.decodes() || data.variants.len() < 2 {
            return None;
        }
        let known =
            data.variants.iter().filter_map(|variant| Some((variant, self.outside(self.variant_magic(variant))?)));
        let (variants, magics): (Vec<_>, Vec<_>) = known.unzip();
        let guarded = variants.iter().map(|variant| variant.when.is_some());
        let checks = variants
            .iter()
            .enumerate()
            .skip(1)
            .map(|(index, variant)| check(&variant.ident, &quote!(__magics.is_reachable(#index)), UNREACHABLE));
        Some(quote! {
            const _: () = {
                let __magics = __p::Dispatch::new([#(#magics),*], [#(#guarded),*]);
                #(#checks;)*
            };
        })
    }

    fn distinct_tags(self, data: &Enum) -> Option<TokenStream> {
        if data.variants.iter().all(|variant| matches!(variant.tag, Tag::Literal(_) | Tag::Other)) {
            return None;
        }
        let known = data.variants.iter().filter_map(|variant| Some((variant, self.outside(data.key(variant)?)?)));
        let (variants, keys): (Vec<_>, Vec<_>) = known.unzip();
        let (range, guarded) =
            (data.tag_type().and_then(|int| int.kind.range()), variants.iter().map(|variant| variant.when.is_some()));
        let checks = variants.iter().enumerate().map(|(index, variant)| {
            let at: &dyn ToTokens = variant.written_tag.as_ref().map_or(&variant.ident, |tag| tag);
            let fits = range.iter().map(|(min, max)| {
                let fix = "change the tag, or widen the `tag_type`";
                let message = format!("this tag does not fit the `tag_type`, which holds {min} to {max}: {fix}");
                check(at, &quote!(#min <= __TAGS[#index].0 && __TAGS[#index].0 <= #max), &message)
            });
            let message = "this tag already belongs to an earlier variant: give each variant its own";
            let distinct = check(at, &quote!(__p::distinct(__TAGS, #index)), message);
            quote!(const _: () = { #(#fits;)* #distinct; };)
        });
        Some(quote!(const __TAGS: &[(__p::i128, __p::bool)] = &[#((#keys, #guarded)),*]; #(#checks)*))
    }
}
