//! Searching and rewriting users' tokens.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Generics, Ident};

/// The lifetime of a context that borrows for none of its type's lifetimes.
pub const CTX_LIFETIME: &str = "__context";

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
        let is_declared = || {
            ident == "de" || ident == CTX_LIFETIME || generics.lifetimes().any(|param| param.lifetime.ident == ident)
        };
        if is_lifetime && is_declared() { Ident::new("static", ident.span()) } else { ident }
    })
}

/// The tokens with the lifetime `name` for each that `is_replaced`.
pub fn replace_lifetimes(tokens: TokenStream, name: &str, is_replaced: &dyn Fn(&Ident) -> bool) -> TokenStream {
    map_idents(tokens, &|ident, is_lifetime| {
        if is_lifetime && is_replaced(&ident) { Ident::new(name, ident.span()) } else { ident }
    })
}

/// The type with the lifetime `name` for each that it leaves out, as `&str` and `Name<'_>` do. `None` if there is none.
pub fn with_lifetime(ty: &syn::Type, name: &str) -> Option<TokenStream> {
    with_one_lifetime(ty, name, &|_| true)
}

/// The same, also for the named ones but those that `is_kept`.
pub fn with_one_lifetime(ty: &syn::Type, name: &str, is_kept: &dyn Fn(&Ident) -> bool) -> Option<TokenStream> {
    let tokens = ty.to_token_stream();
    // The signature of a function binds its own lifetimes, so only a reference to one is left.
    let binds = mentions(ty, &|ident| ["fn", "Fn", "FnMut", "FnOnce", "for"].iter().any(|word| ident == word));
    let (open, bound): (TokenStream, TokenStream) = if binds {
        let syn::Type::Reference(syn::TypeReference { and_token, lifetime, elem, .. }) = ty else { return None };
        (quote::quote!(#and_token #lifetime), elem.to_token_stream())
    } else {
        (tokens.clone(), TokenStream::new())
    };
    let named = replace_lifetimes(spell_out_lifetimes(open), name, &|ident| ident == "_" || !is_kept(ident));
    let named = quote::quote!(#named #bound);
    let bare = |tokens: &TokenStream| tokens.to_string().replace(' ', "");
    (bare(&named) != bare(&tokens)).then_some(named)
}

/// Gives each `&` that has no lifetime a `'_`.
fn spell_out_lifetimes(tokens: TokenStream) -> TokenStream {
    let (mut spelt, mut tokens) = (TokenStream::new(), tokens.into_iter().peekable());
    let is = |token: &TokenTree, wanted| matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted);
    while let Some(token) = tokens.next() {
        if let TokenTree::Group(group) = &token {
            Group::new(group.delimiter(), spell_out_lifetimes(group.stream())).to_tokens(&mut spelt);
            continue;
        }
        token.to_tokens(&mut spelt);
        if is(&token, '&') && !tokens.peek().is_some_and(|next| is(next, '\'')) {
            syn::Lifetime::new("'_", Span::call_site()).to_tokens(&mut spelt);
        }
    }
    spelt
}

/// The spans of the first and the last token.
pub fn outer_spans(tokens: &dyn ToTokens) -> (Span, Span) {
    let mut spans = tokens.to_token_stream().into_iter().map(|token| token.span());
    let first = spans.next().unwrap_or_else(Span::call_site);
    (first, spans.last().unwrap_or(first))
}
