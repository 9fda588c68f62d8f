//! A codec as a Rust type and a Rust value.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

/// A codec, or one of its parameters.
#[derive(Clone)]
pub struct Code {
    /// With `_` in place of a type that only the compiler can infer.
    pub ty: TokenStream,
    knowledge: Knowledge,
    /// `None` for a zero-sized codec, which can be made from its type alone.
    value: Option<TokenStream>,
}

/// How much of the type the derive knows.
#[derive(Clone)]
enum Knowledge {
    /// `ty` is complete.
    Exact,
    /// `ty` has a `_`. This is the whole type, with each expression's type guessed from how it is written.
    Guessed(TokenStream),
    /// `ty` has a `_`, and there is no guess.
    Partial,
}

impl Code {
    pub fn constant(ty: TokenStream) -> Self {
        Self { ty, knowledge: Knowledge::Exact, value: None }
    }

    pub fn runtime(ty: TokenStream, value: TokenStream) -> Self {
        Self { value: Some(value), ..Self::constant(ty) }
    }

    pub fn inferred(value: TokenStream, guess: Option<TokenStream>) -> Self {
        Self { ty: quote!(_), knowledge: guess.map_or(Knowledge::Partial, Knowledge::Guessed), value: Some(value) }
    }

    /// The runtime's tuple struct `name` of the given parameters.
    pub fn node(name: &str, parameters: &[Self]) -> Self {
        let name = Ident::new(name, Span::call_site());
        if parameters.is_empty() {
            return Self::constant(quote!(__p::#name));
        }
        let (types, values) =
            (parameters.iter().map(|parameter| &parameter.ty), parameters.iter().map(Self::typed_value));
        let knowledge = if parameters.iter().any(Self::is_inferred) {
            let guesses: Option<Vec<_>> = parameters.iter().map(Self::bound).collect();
            guesses.map_or(Knowledge::Partial, |guesses| Knowledge::Guessed(quote!(__p::#name<#(#guesses),*>)))
        } else {
            Knowledge::Exact
        };
        let value = (!parameters.iter().all(Self::is_constant)).then(|| quote!(__p::#name(#(#values),*)));
        Self { ty: quote!(__p::#name<#(#types),*>), knowledge, value }
    }

    /// The runtime's tuple struct `name` of this, whose further generic arguments are `constants`.
    pub fn within(self, name: &str, constants: &TokenStream) -> Self {
        let (name, ty) = (Ident::new(name, Span::call_site()), &self.ty);
        let value = self.value.map(|value| quote!(__p::#name::<_, #constants>(#value)));
        Self { ty: quote!(__p::#name<#ty, #constants>), value, ..self }
    }

    pub fn is_constant(&self) -> bool {
        self.value.is_none()
    }

    pub fn is_inferred(&self) -> bool {
        !matches!(self.knowledge, Knowledge::Exact)
    }

    /// The type for a `where` clause, if it can be written or guessed.
    pub fn bound(&self) -> Option<&TokenStream> {
        match &self.knowledge {
            Knowledge::Exact => Some(&self.ty),
            Knowledge::Guessed(guess) => Some(guess),
            Knowledge::Partial => None,
        }
    }

    pub fn typed_value(&self) -> TokenStream {
        let ty = &self.ty;
        self.value.clone().unwrap_or_else(|| quote!(__p::new::<#ty>()))
    }

    /// Makes the codec only if `condition` holds, since its expressions may rely on that.
    pub fn only_if(self, condition: &TokenStream) -> Self {
        let value = self.typed_value();
        Self { value: Some(quote!(if #condition { __p::Some(#value) } else { __p::None })), ..self }
    }

    /// If the type has a reported mistake, swaps the codec for one that suits every field, so no more errors follow.
    pub fn gated(self) -> Self {
        let ty = &self.ty;
        let gated = if self.is_inferred() { quote!(_) } else { quote!(__p::Gated<__Gate, #ty>) };
        let value = self.value.map(|value| quote!(<__Gate as __p::Through<#ty>>::pass(#value)));
        Self { ty: gated, value, knowledge: self.knowledge }
    }
}
