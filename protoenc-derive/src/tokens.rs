//! Searching and rewriting users' tokens.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Generics, Ident};

/// Whether any identifier in `tokens` is `wanted`.
pub fn mentions(tokens: &dyn ToTokens, wanted: &dyn Fn(&Ident) -> bool) -> bool {
    tokens.to_token_stream().into_iter().any(|token| match token {
        TokenTree::Ident(ident) => wanted(&ident),
        TokenTree::Group(group) => mentions(&group.stream(), wanted),
        TokenTree::Punct(_) | TokenTree::Literal(_) => false,
    })
}

/// Whether the tokens use `Self` or a type or const parameter, and so mean nothing outside the `impl`.
pub fn is_generic(tokens: &dyn ToTokens, generics: &Generics) -> bool {
    let is_parameter = |ident: &Ident| {
        generics.type_params().any(|param| param.ident == *ident)
            || generics.const_params().any(|param| param.ident == *ident)
    };
    mentions(tokens, &|ident| ident == "Self" || is_parameter(ident))
}

/// Whether the tokens may use one of the type's lifetimes.
pub fn mentions_lifetime(tokens: &dyn ToTokens, generics: &Generics) -> bool {
    generics.lifetimes().any(|param| mentions(tokens, &|ident| *ident == param.lifetime.ident))
}

/// Replaces identifiers. The second argument of `replace` says whether the identifier names a lifetime.
fn map_idents(tokens: TokenStream, replace: &dyn Fn(Ident, bool) -> Ident) -> TokenStream {
    let mut after_tick = false;
    let convert = |token| {
        let is_tick = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '\'');
        match (token, std::mem::replace(&mut after_tick, is_tick)) {
            (TokenTree::Ident(ident), is_lifetime) => replace(ident, is_lifetime).into(),
            (TokenTree::Group(group), _) => {
                let mut converted = Group::new(group.delimiter(), map_idents(group.stream(), replace));
                converted.set_span(group.span());
                converted.into()
            }
            (token, _) => token,
        }
    };
    tokens.into_iter().map(convert).collect()
}

/// The tokens with `name` for `Self`, for use outside the `impl`.
pub fn replace_self(tokens: TokenStream, name: &Ident) -> TokenStream {
    map_idents(tokens, &|ident, _| if ident == "Self" { name.clone() } else { ident })
}

/// The tokens with the lifetimes of the `impl` made `'static`, for use outside it.
pub fn with_static_lifetimes(tokens: TokenStream, generics: &Generics) -> TokenStream {
    map_idents(tokens, &|ident, is_lifetime| {
        let is_declared = || ident == "de" || generics.lifetimes().any(|param| param.lifetime.ident == ident);
        if is_lifetime && is_declared() { Ident::new("static", ident.span()) } else { ident }
    })
}

/// The type with `name` for each lifetime that it leaves out, as `&str` and `Name<'_>` do. `None` if there is none.
pub fn with_lifetime(ty: &syn::Type, name: &str) -> Option<TokenStream> {
    fn fill(tokens: TokenStream, lifetime: &syn::Lifetime, found: &mut bool) -> TokenStream {
        let (mut filled, mut tokens) = (TokenStream::new(), tokens.into_iter().peekable());
        let is = |token: &TokenTree, wanted| matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted);
        while let Some(token) = tokens.next() {
            if let TokenTree::Group(group) = &token {
                Group::new(group.delimiter(), fill(group.stream(), lifetime, found)).to_tokens(&mut filled);
                continue;
            }
            let is_unnamed = is(&token, '\'') && tokens.next_if(|next| next.to_string() == "_").is_some();
            if !is_unnamed {
                token.to_tokens(&mut filled);
            }
            if is_unnamed || (is(&token, '&') && !tokens.peek().is_some_and(|next| is(next, '\''))) {
                lifetime.to_tokens(&mut filled);
                *found = true;
            }
        }
        filled
    }
    let mut found = false;
    let filled = fill(ty.to_token_stream(), &syn::Lifetime::new(name, Span::call_site()), &mut found);
    found.then_some(filled)
}

/// The spans of the first and the last token.
pub fn outer_spans(tokens: &dyn ToTokens) -> (Span, Span) {
    let mut spans = tokens.to_token_stream().into_iter().map(|token| token.span());
    let first = spans.next().unwrap_or_else(Span::call_site);
    (first, spans.last().unwrap_or(first))
}
