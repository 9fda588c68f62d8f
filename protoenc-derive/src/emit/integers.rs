//! What lets a type stand for an integer: under `repr`, and as the tag of a `tag_of` field.

use proc_macro2::TokenStream;
use quote::quote;

use super::codec::natural;
use super::{Direction, Emitter};
use crate::model::{Body, Codec, Conversion, Enum, Kind, PartKind, Tagging, Variant};
use crate::tokens::{mentions, with_lifetime};

impl Emitter<'_> {
    fn implement(self, name: &TokenStream, bounds: &[TokenStream], items: &TokenStream) -> TokenStream {
        let (ident, (generics, arguments, clause)) = (&self.layout.ident, self.layout.generics.split_for_impl());
        let own = clause.iter().flat_map(|clause| &clause.predicates);
        quote! {
            #[automatically_derived]
            #[doc(hidden)]
            impl #generics __p::#name for #ident #arguments where #(#own,)* #(#bounds,)* { #items }
        }
    }

    fn to_int(self, bounds: &[TokenStream], body: &TokenStream) -> TokenStream {
        self.implement(&quote!(ToInt), bounds, &quote!(#[inline] fn to_int(&self) -> __p::Option<__p::Wide> { #body }))
    }

    fn tagged(self, bounds: &[TokenStream], body: &TokenStream) -> TokenStream {
        self.implement(&quote!(Tagged), bounds, &quote!(#[inline] fn tag(&self) -> __p::Option<__p::Wide> { #body }))
    }

    /// `like` is the integer whose width the type has.
    fn of_int(
        self,
        bounds: &[TokenStream],
        like: &TokenStream,
        otherwise: &TokenStream,
        body: &TokenStream,
    ) -> TokenStream {
        let items = quote! {
            const TARGET: __p::Target = <#like as __p::FromInt>::TARGET;
            const OTHERWISE: __p::DecodeErrorKind = #otherwise;

            #[inline]
            fn from_int(__tag: __p::Wide) -> __p::Option<Self> { #body }
        };
        self.implement(&quote!(FromInt), bounds, &items)
    }

    pub(super) fn integer_stubs(self) -> TokenStream {
        let never = quote!(__p::never());
        match self.direction {
            Direction::Encode => [self.to_int(&[], &never), self.tagged(&[], &never)].into_iter().collect(),
            Direction::Decode => self.of_int(&[], &quote!(__p::u8), &quote!(__p::DecodeErrorKind::Invalid), &never),
        }
    }

    pub(super) fn integer_impls(self) -> TokenStream {
        match &self.layout.kind {
            Kind::Struct(body) => self.newtype(body).unwrap_or_default(),
            Kind::Enum(data) if self.keeps_tag(data) => TokenStream::new(),
            Kind::Enum(data) if matches!(data.tagging, Tagging::Own(_) | Tagging::External) => self.tags(data),
            Kind::Enum(_) => TokenStream::new(),
        }
    }

    /// A struct that is one field and nothing else is an integer if that field is.
    fn newtype(self, body: &Body) -> Option<TokenStream> {
        let ([part], [field], None) = (&body.parts[..], &body.fields[..], &self.layout.hooks.validate) else {
            return None;
        };
        if let (PartKind::Value(Codec::Via(via, inner)), None) = (&part.kind, &field.when) {
            return self.converted_newtype(body, via).filter(|_| matches!(**inner, Codec::Plain(..) | Codec::Repr(_)));
        }
        let is_bare = matches!(part.kind, PartKind::Value(Codec::Plain(..) | Codec::Repr(_))) && field.when.is_none();
        let is_recursive = mentions(&field.ty, &|ident| ident == "Self" || *ident == self.layout.ident);
        if !is_bare || body.computed(0).is_some() || (field.bitflags.is_none() && is_recursive) {
            return None;
        }
        let (fields, member, ty) = (self.over(body), &field.member, &field.ty);
        let wire = fields.wire_type(0);
        // `for<>` puts off a bound that may be false until the implementation is used.
        Some(match self.direction {
            Direction::Encode => {
                let (binding, value) = (self.bind_fields(body), fields.wire_value(0));
                self.to_int(&[quote!(for<'__any> #wire: __p::ToInt)], &quote!(#binding __p::ToInt::to_int(#value)))
            }
            Direction::Decode => {
                let value = quote!(<#wire as __p::FromInt>::from_int(__tag)?);
                let value = if field.bitflags.is_some() { quote!(<#ty>::from_bits_retain(#value)) } else { value };
                let (bound, otherwise) =
                    (quote!(for<'__any> #wire: __p::FromInt), quote!(<#wire as __p::FromInt>::OTHERWISE));
                self.of_int(&[bound], &wire, &otherwise, &quote!(__p::Some(Self { #member: #value })))
            }
        })
    }

    /// The same for one that `via` converts to an integer, or for a type that is itself converted to one.
    fn converted_newtype(self, body: &Body, via: &Conversion) -> Option<TokenStream> {
        let (field, wire) = (&body.fields[0], &via.wire);
        let uses_names = via.into.iter().chain(&via.from).any(|function| !function.names.is_empty());
        let is_recursive = mentions(wire, &|ident| ident == "Self" || *ident == self.layout.ident);
        if uses_names || is_recursive || with_lifetime(wire, "static").is_some() {
            return None;
        }
        let (code, needed) = (self.over(body).conversion(via), self.conversion_trait(&field.ty, wire));
        let (ty, conversion) = (&code.ty, code.typed_value());
        let mut bounds = Vec::from_iter(code.is_constant().then(|| quote!(for<'__any> #ty: #needed)));
        Some(match self.direction {
            Direction::Encode => {
                let binding = self.bind_fields(body);
                bounds.push(quote!(for<'__any> #wire: __p::ToInt));
                let items = quote! {
                    const IS_CONVERTED: __p::bool = true;

                    #[inline]
                    fn to_int(&self) -> __p::Option<__p::Wide> {
                        #binding
                        <#wire as __p::ToInt>::to_int(&__p::IntoWire::into_wire(#conversion, __ref0).ok()?)
                    }
                };
                self.implement(&quote!(ToInt), &bounds, &items)
            }
            Direction::Decode => {
                bounds.push(quote!(for<'__any> #wire: __p::FromInt));
                let (member, int) = (&field.member, quote!(<#wire as __p::FromInt>::from_int(__tag)?));
                let value = quote!(__p::FromWire::into_value(#conversion, #int).ok());
                let value = if self.layout.is_converted { value } else { quote!(__p::Some(Self { #member: #value? })) };
                self.of_int(&bounds, &quote!(#wire), &quote!(__p::DecodeErrorKind::Invalid), &value)
            }
        })
    }

    fn tags(self, data: &Enum) -> TokenStream {
        let is_only_a_tag = |variant: &Variant| {
            let is_empty =
                variant.body.parts.is_empty() && variant.body.fields.len() == usize::from(variant.holds_tag());
            is_empty && variant.when.is_none() && variant.hooks.validate.is_none()
        };
        let is_integer =
            data.magic.is_none() && self.layout.hooks.validate.is_none() && data.variants.iter().all(is_only_a_tag);
        let bounds = self.tag_holder_bounds(data);
        match (self.direction, is_integer) {
            (Direction::Encode, true) => {
                [self.tag_of(data, &bounds), self.enum_to_int(data, &bounds)].into_iter().collect()
            }
            (Direction::Encode, false) => self.tag_of(data, &bounds),
            (Direction::Decode, true) => self.enum_of_int(data, &bounds),
            (Direction::Decode, false) => TokenStream::new(),
        }
    }

    fn tag_of(self, data: &Enum, bounds: &[TokenStream]) -> TokenStream {
        let arms = data.variants.iter().map(|variant| {
            let (path, holder) = (variant.path(), variant.body.fields.first().map(|field| &field.member));
            let held = data.held(&quote!(__tag));
            match data.wide(variant) {
                Some(tag) => quote!(#path { .. } => __p::Some(#tag),),
                None if variant.holds_tag() => quote!(#path { #holder: ref __tag, .. } => __p::ToInt::to_int(#held),),
                None => quote!(#path { .. } => __p::None,),
            }
        });
        self.tagged(bounds, &quote!(match *self { #(#arms)* }))
    }

    /// The tag, unless a field holds one that would read back as another variant.
    fn enum_to_int(self, data: &Enum, bounds: &[TokenStream]) -> TokenStream {
        let holders = data.variants.iter().enumerate().filter(|(_, variant)| variant.holds_tag());
        let (indexes, paths): (Vec<_>, Vec<_>) = holders.map(|(index, variant)| (index, variant.path())).unzip();
        let unless_stray = (!paths.is_empty()).then(|| {
            let chosen = self.match_tag(data, &|index, _| quote!(#index), &quote!(__p::usize::MAX));
            quote!(.filter(|__tag| {
                let __key = __tag.key();
                let __chosen = #chosen;
                #[allow(unreachable_patterns)]
                match self { #(#paths { .. } => __chosen == #indexes,)* _ => true }
            }))
        });
        self.to_int(bounds, &quote!(__p::Tagged::tag(self) #unless_stray))
    }

    fn enum_of_int(self, data: &Enum, bounds: &[TokenStream]) -> TokenStream {
        let arm = |_, variant: &Variant| {
            let (path, holder) = (variant.path(), variant.body.fields.iter().map(|field| &field.member));
            let tag = data.holder(&quote!(__p::FromInt::from_int(__tag)?));
            quote!(__p::Some(#path { #(#holder: #tag)* }))
        };
        let like = data.tag_type().and_then(|int| natural(&int.kind)).unwrap_or_else(|| quote!(__p::u128));
        let (value, otherwise) =
            (self.match_tag(data, &arm, &quote!(__p::None)), quote!(__p::DecodeErrorKind::UnknownTag));
        self.of_int(bounds, &like, &otherwise, &quote!(let __key = __tag.key(); #value))
    }
}
