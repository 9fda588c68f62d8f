//! Users' expressions, with the names that they use bound.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::fields::Fields;
use super::local;
use crate::expr::{self, Expr, Name};
use crate::{spelling, tokens};

impl Fields<'_> {
    /// The reference that expressions see of a field.
    fn seen(self, field: usize) -> Ident {
        let is_plain = !self.emitter.decodes() && !self.is_probe && !self.body.needs_step(field);
        local(if is_plain { "ref" } else { "seen" }, field)
    }

    /// `value` in a block that gives it the names of `expr`.
    pub fn with_names(self, expr: &Expr, value: &dyn ToTokens) -> TokenStream {
        let bindings = expr.names.iter().map(|(ident, name)| {
            let source = match name {
                Name::Ctx => format_ident!("__ctx"),
                Name::Index => format_ident!("__index"),
                Name::Field(field) => self.seen(*field),
            };
            let used = expr.has_macro.then(|| quote!(let _ = &#ident;));
            quote!(let #ident = #source; #used)
        });
        quote!({ #(#bindings)* #value })
    }

    pub fn expr(self, expr: &Expr) -> TokenStream {
        self.with_names(expr, &expr.written)
    }

    // Under the user's span, an expression of the wrong type is the same error in both derives, which is shown once.

    /// An expression that gives the runtime's type `name`.
    pub fn typed(self, expr: &Expr, name: &str) -> TokenStream {
        let (written, span) = (&expr.written, tokens::outer_spans(&expr.written).0);
        let ty = Ident::new(name, span);
        self.with_names(expr, &quote_spanned!(span=> let __result: __p::#ty = #written; __result))
    }

    pub fn condition(self, expr: &Expr) -> TokenStream {
        self.typed(expr, "Condition")
    }

    /// An expression that gives a number.
    pub fn operand(self, expr: &Expr) -> TokenStream {
        let written = &expr.written;
        if expr::is_untyped(written) {
            return quote!(__p::Wide::signed(#written));
        }
        self.with_names(expr, &quote_spanned!(tokens::outer_spans(written).0=> __p::Operand::to_operand(#written)))
    }

    /// Binds the names of `exprs` for code that is never run.
    pub fn imagined_bindings(self, exprs: &[(&Expr, bool)]) -> TokenStream {
        let is_used = |field: &usize| exprs.iter().any(|(expr, _)| expr.uses(Name::Field(*field)));
        let used = (0..self.body.fields.len()).filter(is_used);
        let (names, types): (Vec<_>, Vec<_>) = used.map(|field| (local("seen", field), self.seen_type(field))).unzip();
        let ctx = self.emitter.ctx_type();
        quote!(let (__ctx, __start, #(#names),*): (#ctx, __p::usize, #(&#types),*) = __p::never();)
    }

    pub fn is_pending(self, expr: &Expr) -> bool {
        self.pending.is_some_and(|pending| expr.fields().any(|field| pending.contains(&field)))
    }

    /// The type of a `ctx = expr`, where its form gives that away. Only a generic field's bound needs it.
    #[allow(clippy::wildcard_enum_match_arm, reason = "it matches on an enum of syn")]
    pub fn guess_type(self, ctx: &Expr) -> Option<TokenStream> {
        let named = |expr: &syn::Expr| {
            ctx.names.iter().find(|(ident, _)| *ident == expr.to_token_stream().to_string()).map(|(_, name)| *name)
        };
        let owner = |path: &syn::Path| {
            let segments: Vec<_> = path.segments.iter().collect();
            let (_, owner) = segments.split_last()?;
            let colons = path.leading_colon;
            owner.last()?.ident.to_string().starts_with(char::is_uppercase).then(|| quote!(#colons #(#owner)::*))
        };
        match expr::bare(&ctx.written) {
            syn::Expr::Tuple(unit) if unit.elems.is_empty() => Some(quote!(())),
            syn::Expr::Cast(cast) => Some(cast.ty.to_token_stream()),
            syn::Expr::Struct(literal) => Some(literal.path.to_token_stream()),
            syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Bool(_), .. }) => Some(quote!(__p::bool)),
            syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(int), .. }) if !int.suffix().is_empty() => {
                int.suffix().parse().ok()
            }
            path if named(path) == Some(Name::Ctx) => Some(self.emitter.ctx_type()),
            syn::Expr::Index(item) if !matches!(expr::bare(&item.index), syn::Expr::Range(_)) => {
                let list = match named(&item.expr)? {
                    Name::Ctx => self.emitter.layout.ctx.as_ref()?,
                    Name::Field(field) => &self.body.fields[field].ty,
                    Name::Index => return None,
                };
                spelling::element_of(list).map(ToTokens::to_token_stream)
            }
            syn::Expr::Path(path) => owner(&path.path),
            syn::Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr, .. }) => match named(expr)? {
                Name::Field(field) => Some(self.seen_type(field)),
                Name::Ctx | Name::Index => None,
            },
            _ => None,
        }
    }
}
