//! Contexts that a bound or `WireEncode::Context` cannot simply name.
//!
//! A context may borrow for a lifetime that its type does not have. As a field, such a type takes any lifetime.
//! `WireDecode::Context` can name only the input's, and
//! `WireEncode::Context` only `'static`, so the type gets the encoding calls as methods of its own.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::Lifetime;

use super::code::Code;
use super::fields::Fields;
use super::{Emitter, inline};
use crate::expr::{self, Expr, Name};
use crate::model::Codec;
use crate::spelling;
use crate::tokens::{CTX_LIFETIME, mentions, replace_lifetimes, with_lifetime};

/// Whether the guess at its type cannot be wrong.
fn has_sure_type(ctx: &Expr) -> bool {
    let is_whole = |ty| with_lifetime(ty, "static").is_none() && !mentions(ty, &|ident| ident == "_");
    matches!(expr::bare(&ctx.written), syn::Expr::Index(_))
        || matches!(expr::bare(&ctx.written), syn::Expr::Cast(cast) if is_whole(&cast.ty))
}

impl Fields<'_> {
    /// The type of a `ctx = field`, which borrows for `'__field`.
    pub fn borrowed_type(self, ctx: &Expr) -> Option<TokenStream> {
        let ([(_, Name::Field(field))], syn::Expr::Path(_)) = (&ctx.names[..], expr::bare(&ctx.written)) else {
            return None;
        };
        let ty = self.seen_type(*field);
        Some(quote!(&'__field #ty))
    }

    /// The codecs of a generic list's elements, in a form that its bound can name. That takes expressions which use only
    /// `ctx` and `index`, and whose types can be guessed.
    pub fn by_index(self, field: usize, element: &Codec, code: &Code) -> Option<Code> {
        let (layout, ty) = (self.emitter.layout, &self.body.fields[field].ty);
        let written = if self.emitter.decodes() { &layout.bounds.decode } else { &layout.bounds.encode };
        let is_generic = mentions(ty, &|ident| layout.generics.type_params().any(|param| param.ident == *ident));
        let captures = element.expressions().iter().any(|(expr, _)| expr.fields().next().is_some())
            || element.contains(&|codec| matches!(codec, Codec::Align(_)));
        let keeps_ctx = !self.body.codec_of(field)?.own_layers().any(|layer| matches!(layer, Codec::WithCtx(..)));
        // Any other codec asks the same of an element whatever its index, which a bound on the element says.
        let has_own_ctx = element.contains(&|codec| matches!(codec, Codec::WithCtx(ctx, _) if has_sure_type(ctx)));
        let needs_name = is_generic && written.is_none() && (has_own_ctx || spelling::word(ty).is_some());
        let codec = code.bound().filter(|_| needs_name && keeps_ctx && !captures)?;
        let (ctx, value, inline) = (self.emitter.ctx_type(), code.typed_value(), inline());
        let ty = quote!(__p::ByIndex<#ctx, #codec>);
        Some(Code::runtime(ty, quote!(__p::ByIndex::<#ctx, #codec>(#inline |__ctx, __index| #value))))
    }
}

impl Emitter<'_> {
    pub(super) fn ctx_lifetime(self) -> Option<Lifetime> {
        let borrows = mentions(&self.layout.ctx, &|ident| ident == CTX_LIFETIME);
        borrows.then(|| Lifetime::new(&format!("'{CTX_LIFETIME}"), Span::call_site()))
    }

    /// What the context's type needs to be one, each with a comma after it.
    pub(super) fn ctx_bounds(self) -> Option<TokenStream> {
        let (lifetime, generics) = (self.ctx_lifetime()?, &self.layout.generics);
        let is_in_ctx = |name: &syn::Ident| mentions(&self.layout.ctx, &|ident| ident == name);
        let types = generics.type_params().map(|param| &param.ident).filter(|name| is_in_ctx(name));
        let lifetimes = generics.lifetimes().map(|param| &param.lifetime).filter(|own| is_in_ctx(&own.ident));
        // A decoded `List` or `Lazy` keeps its context.
        let fields = self.layout.bodies().into_iter().flat_map(|body| &body.fields).filter(|_| self.decodes());
        let lists: Vec<_> =
            fields.filter(|field| mentions(&field.ty, &|name| name == "List" || name == "Lazy")).collect();
        let is_kept = |own: &&Lifetime| lists.iter().any(|list| mentions(&list.ty, &|name| *name == own.ident));
        let kept = generics.lifetimes().map(|param| &param.lifetime).filter(is_kept);
        Some(quote!(#(#types: #lifetime,)* #(#lifetimes: #lifetime,)* #(#lifetime: #kept,)*))
    }

    /// The tokens with the lifetime that the users' trait can name.
    pub(super) fn for_users(self, tokens: TokenStream) -> TokenStream {
        if self.ctx_lifetime().is_none() {
            return tokens;
        }
        replace_lifetimes(tokens, if self.decodes() { "de" } else { "static" }, &|ident| ident == CTX_LIFETIME)
    }

    pub(super) fn own_calls(self) -> Option<TokenStream> {
        let (lifetime, ctx) = (self.ctx_lifetime().filter(|_| !self.decodes())?, self.ctx_type());
        let (ident, (generics, arguments, clause)) = (&self.layout.ident, self.layout.generics.split_for_impl());
        Some(quote!(impl #generics #ident #arguments #clause { __p::calls_with!(#lifetime, #ctx); }))
    }
}
