//! The `impl` blocks and their generic parameters.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{GenericParam, Generics, parse_quote};

use super::{Emitter, docs};
use crate::model::{Body, Codec, Kind, Part, PartKind, Tagging};
use crate::spelling::has_static_reference;

impl Emitter<'_> {
    /// The field trait with `items` in it, and what stands on it.
    pub(super) fn impls(self, items: &TokenStream) -> TokenStream {
        let bounds = self.bounds();
        let (header, shapes) = (self.header(&bounds), [self.shape_constants(), self.flow_constants()].concat());
        let shapes = (!shapes.is_empty()).then(|| {
            let Header { params, target, .. } = &header;
            quote!(impl<#params> #target { #(#shapes)* })
        });
        // An enum whose tag another field has to hold is no message by itself.
        let needs_tag = matches!(&self.layout.kind, Kind::Enum(data) if matches!(data.tagging, Tagging::External));
        let place = if needs_tag { quote!(__p::HasTag) } else { quote!(__p::Place) };
        let (field, borrowing) = (self.field_impl(&header, &place, items), self.borrowing());
        let users = (!needs_tag).then(|| {
            let (docs, calls) = (docs::table(self.layout), self.own_calls());
            let written = if self.decodes() { &self.layout.bounds.decode } else { &self.layout.bounds.encode };
            let is_inferred = !bounds.is_empty() && written.is_none();
            let users = if is_inferred { self.advised_impl(&docs) } else { self.users_impl(&header, &docs) };
            quote!(#users #calls)
        });
        quote!(#shapes #field #users #borrowing)
    }

    /// The same without any bound, so that no use of them fails.
    pub(super) fn stub_impls(self, items: &TokenStream) -> TokenStream {
        let header = self.header(&[]);
        let (field, users) = (self.field_impl(&header, &quote!(__p::Place), items), self.users_impl(&header, ""));
        let (borrowing, calls) = (self.borrowing(), self.own_calls());
        quote!(#field #users #calls #borrowing)
    }

    /// Whether a field is decoded as a `&'static`, which only such an input can give.
    fn borrows_forever(self) -> bool {
        let borrows = |body: &Body, part: &Part| match (&part.kind, part.field) {
            (PartKind::Value(codec), Some(field)) => {
                has_static_reference(&body.fields[field].ty)
                    && !codec.layers().any(|layer| matches!(layer, Codec::With(_) | Codec::Via(..)))
            }
            _ => false,
        };
        self.decodes() && self.layout.bodies().iter().any(|body| body.parts.iter().any(|part| borrows(body, part)))
    }

    fn header(self, bounds: &[TokenStream]) -> Header {
        let (ident, generics) = (&self.layout.ident, &self.layout.generics);
        let (_, arguments, clause) = generics.split_for_impl();
        let own = clause.iter().flat_map(|clause| &clause.predicates);
        let lifetimes = || generics.lifetimes().map(|param| &param.lifetime);
        let outlived = lifetimes().filter(|lifetime| self.decodes() && lifetime.ident != "de");
        let input = (self.decodes() && !lifetimes().any(|lifetime| lifetime.ident == "de")).then(|| quote!('de,));
        let (params, forever) = (without_defaults(generics), self.borrows_forever().then(|| quote!('de: 'static,)));
        let (ctx, ctx_bounds) = (self.ctx_lifetime().into_iter(), self.ctx_bounds());
        Header {
            params: quote!(#input #(#ctx,)* #(#params,)*),
            target: quote!(#ident #arguments where #(#own,)* #forever #ctx_bounds #('de: #outlived,)* #(#bounds,)*),
        }
    }

    fn field_impl(self, Header { params, target }: &Header, place: &TokenStream, items: &TokenStream) -> TokenStream {
        let field_trait = self.field_trait(&quote!(__p::Plain<__O, __F>), &quote!(__C));
        let gives = self.layout.ctx.as_ref().map(|ctx| quote!(: __p::Gives<#ctx>));
        quote! {
            #[automatically_derived]
            #[doc(hidden)]
            impl<#params __O, __F: #place, __C #gives> #field_trait for #target {
                const NAME: __p::Option<__p::Names> = __p::Some(__SITES);
                #items
            }
        }
    }

    fn users_impl(self, Header { params, target }: &Header, docs: &str) -> TokenStream {
        let name = if self.decodes() { quote!(__p::WireDecode<'de>) } else { quote!(__p::WireEncode) };
        let (ctx, target) = (self.for_users(self.ctx_type()), self.for_users(target.clone()));
        quote! {
            #[doc = #docs]
            #[automatically_derived]
            impl<#params> #name for #target {
                type Context = #ctx;
            }
        }
    }

    /// The same with the inferred bounds behind one whose error gives [advice](Self::advice).
    fn advised_impl(self, docs: &str) -> TokenStream {
        let (bound, advice) = self.advice();
        let users = self.users_impl(&self.header(&[bound]), docs);
        quote!(#advice #users)
    }

    /// Names the type with all its lifetimes changed, unless bounds on them or beside them might not carry over.
    fn borrowing(self) -> Option<TokenStream> {
        let (ident, generics) = (&self.layout.ident, &self.layout.generics);
        let may_be_bounded = generics.type_params().next().is_some() || generics.where_clause.is_some();
        if !self.decodes()
            || self.borrows_forever()
            || generics.lifetimes().any(|param| may_be_bounded || !param.bounds.is_empty())
        {
            return None;
        }
        let arguments = generics.params.iter().map(|param| match param {
            GenericParam::Lifetime(_) => quote!('__lent),
            GenericParam::Type(syn::TypeParam { ident, .. }) | GenericParam::Const(syn::ConstParam { ident, .. }) => {
                quote!(#ident)
            }
        });
        let (params, (_, own, clause)) = (without_defaults(generics), generics.split_for_impl());
        Some(quote! {
            #[automatically_derived]
            #[doc(hidden)]
            impl<'__lent, #(#params),*> __p::Borrowing<'__lent> for #ident #own #clause {
                type Message = #ident<#(#arguments),*>;
            }
        })
    }
}

/// What the `impl` blocks share.
struct Header {
    /// Each with a comma after it.
    params: TokenStream,
    /// The type, and the `where` clause.
    target: TokenStream,
}

fn without_defaults(generics: &Generics) -> Vec<GenericParam> {
    if generics.params.is_empty() {
        return Vec::new();
    }
    let (params, ..) = generics.split_for_impl();
    let params: Generics = parse_quote!(#params);
    params.params.into_iter().collect()
}
