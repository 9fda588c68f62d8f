//! What both directions know about a body's fields: their types, their values and whether they are present.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Type;

use super::codec::natural;
use super::{Emitter, local, located};
use crate::model::{Body, Computed};

/// Emits code for the fields of one body.
#[derive(Clone, Copy)]
pub struct Fields<'l> {
    pub(super) emitter: Emitter<'l>,
    pub body: &'l Body,
    /// While values are worked out ahead: the fields that expressions cannot see yet.
    pub pending: Option<&'l [usize]>,
    /// Whether the code is only there to have its type inferred.
    pub is_probe: bool,
}

impl<'l> Emitter<'l> {
    pub(super) fn over(self, body: &'l Body) -> Fields<'l> {
        Fields { emitter: self, body, pending: None, is_probe: false }
    }
}

impl Fields<'_> {
    pub fn probe(self) -> Self {
        Self { is_probe: true, pending: None, ..self }
    }

    /// The number by which errors name a field, or else the body.
    pub fn site(self, field: Option<usize>) -> Literal {
        self.emitter.aliases.site(field.map_or(&self.body.site, |field| &self.body.fields[field].site))
    }

    /// The type that expressions see a reference to.
    pub fn seen_type(self, field: usize) -> TokenStream {
        match self.body.computed(field) {
            Some(computed) => self.computed_type(computed),
            None => self.body.fields[field].ty.to_token_stream(),
        }
    }

    fn computed_type(self, computed: &Computed) -> TokenStream {
        natural(&computed.int.kind).unwrap_or_else(|| {
            let (int, own) = (self.int(&computed.int).ty, computed.ctx.as_ref());
            let ctx =
                own.map_or_else(|| self.emitter.ctx_type(), |ctx| self.guess_type(ctx).unwrap_or_else(|| quote!(_)));
            quote!(<#int as __p::Int<#ctx>>::Value)
        })
    }

    /// The type that a field's codec works on.
    pub fn wire_type(self, field: usize) -> TokenStream {
        self.body.fields[field].bitflags.as_ref().map_or_else(|| self.seen_type(field), Type::to_token_stream)
    }

    /// A reference to that, when encoding.
    pub fn wire_value(self, field: usize) -> TokenStream {
        let (value, reference) = (local("value", field), local("ref", field));
        match &self.body.fields[field].bitflags {
            _ if self.body.computed(field).is_some() => quote!(&#value),
            Some(_) => quote!(&#reference.bits()),
            None => quote!(#reference),
        }
    }

    /// The context of a computed field's integer and checksum.
    pub fn computed_ctx(self, computed: &Computed) -> TokenStream {
        computed.ctx.as_ref().map_or_else(|| quote!(__ctx), |ctx| self.expr(ctx))
    }

    /// What a field is when it is left out.
    pub fn default(self, field: usize) -> TokenStream {
        let (own, ty) = (&self.body.fields[field], self.seen_type(field));
        own.default.as_ref().map_or_else(
            || quote_spanned!(located(&ty)=> <#ty as __p::Default>::default()),
            |default| self.expr(default),
        )
    }

    /// `present` if the field's `when` holds, otherwise `absent`.
    pub fn if_present(self, field: Option<usize>, present: TokenStream, absent: Option<TokenStream>) -> TokenStream {
        let Some(when) = self.body.when_of(field).map(|when| self.condition(when)) else { return present };
        let absent = absent.map(|absent| quote!(else { #absent }));
        quote!(if #when { #present } #absent)
    }

    /// How many of `fields` are on the wire.
    pub fn count_present(self, fields: &[usize]) -> TokenStream {
        let counts = fields.iter().map(|field| {
            let own = self.is_some(*field).map_or_else(|| quote!(1usize), |is_some| quote!(#is_some as __p::usize));
            self.if_present(Some(*field), own, Some(quote!(0)))
        });
        quote!(0usize #(+ (#counts))*)
    }

    /// A reference to the field itself, in either direction.
    pub fn reference(self, field: usize) -> TokenStream {
        let (value, reference) = (local("value", field), local("ref", field));
        if self.emitter.decodes() { quote!(&#value) } else { quote!(#reference) }
    }

    /// Whether an optional field is `Some`.
    fn is_some(self, field: usize) -> Option<TokenStream> {
        let value = self.body.fields[field].optional.then(|| self.gated_reference(field, self.reference(field)))?;
        Some(quote!(__p::is_some(#value)))
    }

    /// The statement for a filler, under its field's presence.
    pub fn if_filled(self, field: Option<usize>, statement: TokenStream) -> TokenStream {
        let statement = match field.and_then(|field| self.is_some(field)) {
            Some(is_some) => quote!(if #is_some { #statement }),
            None => statement,
        };
        self.if_present(field, statement, None)
    }

    /// The value of a computed field, which the compiler refuses unless its type is `Computed`.
    pub fn placeholder(self, field: usize) -> TokenStream {
        let ty = &self.body.fields[field].ty;
        quote!(<#ty as __p::IsComputed>::VALUE)
    }
}
