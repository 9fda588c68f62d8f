//! The rules of lowering, for the constants and sizes that only the compiler knows.
//!
//! Both derives emit the same assertions, which it then reports once.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Type;

use super::Emitter;
use crate::errors::{AFTER_REST, UNREACHABLE};
use crate::model::{Codec, Enum, Key, Kind, PartKind, Tagging};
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
        let flows = if self.is_generic() { Vec::new() } else { self.flow_checks(&self.layout.ident.to_token_stream()) };
        quote!(#variants #(const _: () = #after_rest;)* #(const _: () = #flows;)*)
    }

    fn is_generic(self) -> bool {
        self.layout.generics.params.len() > self.layout.generics.lifetimes().count()
    }

    /// The others, as statements that are evaluated for each instantiation.
    pub(super) fn generic_assertions(self) -> TokenStream {
        let after_rest = self.after_rest().into_iter().filter(|(_, holds)| self.outside(holds.clone()).is_none());
        let checks = after_rest.map(|(ty, holds)| check(ty, &holds, AFTER_REST));
        let flows = if self.is_generic() { self.flow_checks(&quote!(Self)) } else { Vec::new() };
        quote!(#(const { #checks };)* #(const { #flows };)*)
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
                    all.push((
                        &body.fields[field].ty,
                        if body.may_have_bits() { quote!(#shape.aligned_start().fixed) } else { quote!(#shape.fixed) },
                    ));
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
        let ranges = || {
            data.variants
                .iter()
                .enumerate()
                .flat_map(|(index, variant)| variant.tag.ranges().into_iter().map(move |range| (index, range)))
        };
        if ranges().all(|(_, range)| Key::literals(range).is_some()) {
            return None;
        }
        let known = ranges().filter_map(|(index, range)| {
            let ([first, last], is_guarded) = (data.ends(range), data.variants[index].when.is_some());
            Some(((index, range), self.outside(quote!((#first, #last, #index, #is_guarded)))?))
        });
        let (ranges, rows): (Vec<_>, Vec<_>) = known.unzip();
        let fitting = data.tag_type().and_then(|int| int.kind.range());
        let checks = ranges.iter().enumerate().map(|(row, (index, range))| {
            let variant = &data.variants[*index];
            let at: &dyn ToTokens = variant.written_tag.as_ref().map_or(&variant.ident, |tag| tag);
            let fits = fitting.iter().map(|(min, max)| {
                let fix = "change the tag, or widen the `tag_type`";
                let message = format!("this tag does not fit the `tag_type`, which holds {min} to {max}: {fix}");
                let ends = [(range[0], quote!(#min <= __TAGS[#row].0)), (range[1], quote!(__TAGS[#row].1 <= #max))];
                let holds = ends.into_iter().filter_map(|(end, holds)| end.map(|_| holds));
                check(at, &quote!(true #(&& #holds)*), &message)
            });
            let message = "this tag already belongs to an earlier variant: give each variant its own";
            let distinct = check(at, &quote!(__p::distinct(__TAGS, #row)), message);
            quote!(const _: () = { #(#fits;)* #distinct; };)
        });
        Some(quote!(const __TAGS: &[(__p::i128, __p::i128, __p::usize, __p::bool)] = &[#(#rows),*]; #(#checks)*))
    }
}

/// A macro can warn only by using something deprecated.
pub fn warning(at: &TokenStream, message: &str) -> TokenStream {
    let name = Ident::new("tag", tokens::outer_spans(at).0);
    quote!(const _: () = { #[deprecated = #message] const fn tag() {} #name() };)
}
