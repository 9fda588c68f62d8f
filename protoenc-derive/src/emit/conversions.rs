//! Users' conversions and predicates, and the questions about types that go with them.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::Type;

use super::code::Code;
use super::fields::Fields;
use super::{Emitter, inline, located};
use crate::expr::{self, Expr};
use crate::model::{Codec, Conversion, Predicate, Takes};
use crate::tokens::{is_generic, with_lifetime, with_static_lifetimes};

fn or_inferred(ty: Option<&Type>) -> TokenStream {
    ty.map_or_else(|| quote!(_), ToTokens::to_token_stream)
}

/// Calls a closure so that it knows the type of its argument, and a path so that its argument can be coerced.
fn call(function: &Expr, argument: &TokenStream) -> TokenStream {
    let (written, span) = (&function.written, located(&function.written));
    if matches!(expr::bare(written), syn::Expr::Path(_)) {
        quote_spanned!(span=> #written(#argument))
    } else {
        quote_spanned!(span=> __p::apply(#argument, #written))
    }
}

impl Emitter<'_> {
    /// What a conversion between the two types implements.
    pub(super) fn conversion_trait(self, value: &Type, wire: &Type) -> TokenStream {
        if self.decodes() { quote!(__p::FromWire<#value, Wire = #wire>) } else { quote!(__p::IntoOwned<#value, #wire>) }
    }

    /// The compiler's answer to a `question` about a type, as a type. It is no for a type that is generic.
    pub(super) fn ask(self, ty: &TokenStream, question: &TokenStream) -> Code {
        let generics = &self.layout.generics;
        if is_generic(ty, generics) {
            return Code::constant(quote!(__p::Is<false>));
        }
        let ty = with_static_lifetimes(ty.clone(), generics);
        Code::constant(quote!(__p::Is<{ use __p::Otherwise as _; <__p::Ask<#ty>>::#question }>))
    }
}

impl Fields<'_> {
    pub fn conversion(self, conversion: &Conversion) -> Code {
        let (Conversion { wire, into, from, .. }, decodes) = (conversion, self.emitter.decodes());
        let (value, function) = (or_inferred(conversion.value.as_ref()), if decodes { from } else { into });
        let lent = with_lifetime(wire, if decodes { "de" } else { "__lent" });
        let (source, target) = if decodes { (quote!(#wire), value.clone()) } else { (value.clone(), quote!(#wire)) };
        let result = match function {
            Some(function) => {
                let call = call(function, &quote!(__source));
                let result =
                    quote_spanned!(located(&function.written)=> __p::Converted::<#target, _>::into_result(#call));
                self.with_names(function, &result)
            }
            // A clone could not be borrowed from, so this converts the reference.
            None if lent.is_some() => quote_spanned!(located(wire)=> <#target as __p::TryFrom<_>>::try_from(__source)),
            None => {
                let says_why = match conversion.value {
                    Some(_) => self.emitter.ask(&quote!(fn(#source) -> #target), &quote!(SAYS_WHY)).ty,
                    None => quote!(__p::Is<false>),
                };
                return Code::constant(quote!(__p::Standard<#wire, #says_why>));
            }
        };
        let (wire, inline) = (lent.unwrap_or_else(|| quote!(#wire)), inline());
        let closure = quote! {
            #inline move |__source| #result.map_err(|__error| { use __p::Wordless as _; __p::Failure(__error).refusal() })
        };
        let made = if decodes {
            quote!(__p::Custom::<#wire, _>::decoding::<#value>(#closure))
        } else {
            quote!(__p::Custom::<dyn for<'__lent> __p::Lend<'__lent, Wire = #wire>, _>::encoding::<#value>(#closure))
        };
        Code::inferred(made, None)
    }

    pub fn predicate(self, Predicate { element, entry, function }: &Predicate) -> Code {
        let (element, answer) =
            (or_inferred(element.as_ref()), self.with_names(function, &call(function, &quote!(__element))));
        let predicate = match entry {
            Some([key, value]) if self.emitter.decodes() => quote!(pair_predicate::<#key, #value>),
            Some([key, value]) => quote!(entry_predicate::<#key, #value>),
            None => quote!(predicate::<#element, _>),
        };
        Code::inferred(quote!(__p::#predicate(move |__element| #answer)), None)
    }

    /// `ask` of a reference to what is sent for a field: the value inside its options and after its conversions, which
    /// an encoder runs for this. `absent` stands for the answer if there is none.
    pub fn ask_sent(self, field: usize, ask: &dyn Fn(TokenStream) -> TokenStream, absent: &TokenStream) -> TokenStream {
        let layers: Vec<_> = self.body.codec_of(field).into_iter().flat_map(Codec::own_layers).collect();
        let own = self.gated_reference(field, self.reference(field));
        if layers.iter().all(|layer| layer.converts_to().is_none()) {
            return ask(own);
        }
        let answer = layers.into_iter().rfold(ask(quote!(__sent)), |answer, layer| {
            if let Codec::Via(conversion, _) = layer {
                let (conversion, site) = (self.conversion(conversion).typed_value(), self.site(Some(field)));
                return quote!({ let __sent = &__p::IntoWire::convert(#conversion, __sent, __out.at(#site))?; #answer });
            }
            match layer.describe().takes {
                Takes::Converted => quote!({ let __sent = &__p::Units::of(__sent); #answer }),
                Takes::Option => {
                    quote!(match __p::Optional::as_option(__sent) { __p::Some(__sent) => #answer, __p::None => #absent })
                }
                Takes::Any | Takes::Text | Takes::Integer | Takes::List => answer,
            }
        });
        let own = self.reference(field);
        quote!({ let __sent = #own; #answer })
    }

    /// Whether the codec's own type may have a lifetime.
    pub fn may_borrow(self, codec: &Codec) -> bool {
        let Codec::Via(via, _) = codec else { return matches!(codec, Codec::Last(..)) };
        let (generics, is_custom) = (&self.emitter.layout.generics, via.into.is_some() || via.from.is_some());
        is_custom || is_generic(&via.wire, generics) || via.wire.to_token_stream().to_string().contains(['&', '\''])
    }

    pub fn is_converted(self, field: usize) -> bool {
        self.body.codec_of(field).is_some_and(|codec| codec.own_layers().any(|layer| matches!(layer, Codec::Via(..))))
    }
}
