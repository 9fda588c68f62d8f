//! Asks the compiler whether the fields' types suit their codecs, and reports each that does not.
//!
//! Both derives give the same error for the same mistake, and the compiler shows it once. `__Gate` then keeps the
//! fields' uses from adding more.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::assertions::call_at;
use super::fields::Fields;
use crate::model::Suspicion;
use crate::tokens::{is_generic, with_static_lifetimes};

impl Emitter<'_> {
    pub(super) fn findings(self) -> TokenStream {
        let (mut questions, mut reports, mut has_gate) = (Vec::new(), Vec::new(), false);
        for body in self.layout.bodies() {
            for field in &body.fields {
                let first = questions.len();
                has_gate |= !field.suspicions.is_empty();
                for suspicion in &field.suspicions {
                    let Some(question) = self.over(body).probe().question(suspicion) else { continue };
                    let (index, advice) = (questions.len(), &suspicion.advice);
                    reports.push(call_at(&suspicion.culprit, "report", &quote!(&__FINDINGS, #first, #index, #advice)));
                    questions.push(question);
                }
            }
        }
        if !has_gate {
            return TokenStream::new();
        }
        let count = questions.len();
        quote! {
            const __FINDINGS: __p::Findings<#count> = __p::Findings([#(#questions),*]);
            #(const _: () = #reports;)*
            type __Gate = __p::Gate<{ __FINDINGS.are_sound() }>;
        }
    }
}

impl Fields<'_> {
    /// The finding, unless it depends on generic parameters.
    fn question(self, suspicion: &Suspicion) -> Option<TokenStream> {
        let (Suspicion { ty, codec, culprit, .. }, ctx) = (suspicion, self.emitter.ctx_type());
        let innermost = match suspicion.innermost.as_ref().map(|innermost| self.codec(innermost, None).ty) {
            Some(innermost) => quote!((#innermost, *const #culprit)),
            None => quote!((__p::Whole, *const ())),
        };
        let code = self.codec(codec, None);
        let (bindings, value) = if code.is_inferred() {
            (Some(self.imagined_bindings(&codec.expressions())), code.typed_value())
        } else {
            (None, quote!(__p::never()))
        };
        let (codec, ask) = (code.ty, if self.emitter.decodes() { quote!(decodes) } else { quote!(encodes) });
        let examined = quote!(__p::Examined::<#ty, #codec, #ctx, #innermost>::new(#value));
        let question = quote!(__p::finding(&|| { #bindings #examined.#ask().why() }));
        let generics = &self.emitter.layout.generics;
        (!is_generic(&question, generics)).then(|| with_static_lifetimes(question, generics))
    }

    pub fn is_gated(self, field: usize) -> bool {
        !self.body.fields[field].suspicions.is_empty()
    }

    /// A reference to a field, for a use whose bound the field's finding covers.
    pub fn gated_reference(self, field: usize, reference: TokenStream) -> TokenStream {
        if self.is_gated(field) { quote!(&<__Gate as __p::Through<_>>::pass(#reference)) } else { reference }
    }
}
