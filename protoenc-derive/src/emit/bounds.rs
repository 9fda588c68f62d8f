//! The bounds that generic fields need.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Ident, TypeParamBound, WherePredicate};

use super::Emitter;
use super::fields::Fields;
use crate::model::{Codec, Conversion, Enum, Kind, PartKind, Place, Source};
use crate::tokens::{mentions, with_lifetime};

impl Emitter<'_> {
    fn is_type_parameter(self, ident: &Ident) -> bool {
        self.layout.generics.type_params().any(|param| param.ident == *ident)
    }

    fn has_type_parameter(self, tokens: &dyn ToTokens) -> bool {
        mentions(tokens, &|ident| self.is_type_parameter(ident))
    }

    fn integer_trait(self) -> TokenStream {
        if self.decodes() { quote!(__p::FromInt) } else { quote!(__p::ToInt) }
    }

    fn field_bound(self, ty: &dyn ToTokens, codec: &TokenStream) -> TokenStream {
        let needed = self.field_trait(codec, &self.ctx_type());
        let borrows = mentions(codec, &|ident| ident == "__field").then(|| quote!(for<'__field>));
        quote!(#ty: #borrows #needed)
    }

    pub(super) fn tag_holder_bounds(self, data: &Enum) -> Vec<TokenStream> {
        let (integer, holders) = (self.integer_trait(), data.variants.iter().filter(|variant| variant.holds_tag()));
        let types = holders.map(|variant| &variant.body.fields[0].ty).filter(|ty| self.has_type_parameter(ty));
        types.map(|ty| quote!(#ty: #integer)).collect()
    }

    /// What a user means by `T: WireEncode` with no word on its context: that `T` can be a field here.
    fn implied_by(self, predicate: &WherePredicate) -> Option<TokenStream> {
        let WherePredicate::Type(predicate) = predicate else { return None };
        let name = if self.decodes() { "WireDecode" } else { "WireEncode" };
        let is_bare = |bound: &TypeParamBound| {
            let TypeParamBound::Trait(bound) = bound else { return false };
            bound.path.segments.last().is_some_and(|last| last.ident == name)
                && !mentions(bound, &|ident| ident == "Context")
        };
        let (ty, ctx) = (&predicate.bounded_ty, self.ctx_type());
        let anywhere = if self.decodes() { quote!(DecodeAnywhere<'de, #ctx>) } else { quote!(EncodeAnywhere<#ctx>) };
        let flowing = self.layout.bits.map(|lsb_first| {
            let order = if lsb_first { quote!(__p::Little) } else { quote!(__p::Big) };
            let own = self.field_trait(&quote!(__p::Plain<__p::Flowing<#order, #lsb_first>, __p::Closed>), &ctx);
            quote!(+ #own)
        });
        (predicate.lifetimes.is_none() && predicate.bounds.iter().any(is_bare))
            .then(|| quote!(#ty: __p::#anywhere #flowing))
    }

    /// Exactly what each generic field needs. Where that cannot be written or would be circular, the field's type
    /// parameters have to have a layout of their own.
    pub(super) fn bounds(self) -> Vec<TokenStream> {
        let written = if self.decodes() { &self.layout.bounds.decode } else { &self.layout.bounds.encode };
        if let Some(written) = written {
            let implied = written.iter().filter_map(|predicate| self.implied_by(predicate));
            return written.iter().map(ToTokens::to_token_stream).chain(implied).collect();
        }
        if self.layout.generics.type_params().next().is_none() {
            return Vec::new();
        }
        let (mut bounds, mut inexact) = (Vec::new(), Vec::new());
        for body in self.layout.bodies() {
            self.over(body).bounds(&mut bounds, &mut inexact);
        }
        if let Kind::Enum(data) = &self.layout.kind {
            bounds.extend(self.tag_holder_bounds(data));
        }
        for param in self.layout.generics.type_params().map(|param| &param.ident) {
            let names_it = |tokens: &TokenStream| mentions(tokens, &|ident| ident == param);
            if let (false, Some((_, fallback))) =
                (bounds.iter().any(names_it), inexact.iter().find(|(ty, _)| names_it(ty)))
            {
                bounds.push(quote!(#param: #fallback));
            }
        }
        bounds
    }
}

impl Fields<'_> {
    /// Adds to `inexact` the types that get no bound, each with one for its parameters.
    fn bounds(self, bounds: &mut Vec<TokenStream>, inexact: &mut Vec<(TokenStream, TokenStream)>) {
        let (emitter, probe) = (self.emitter, self.probe());
        let is_recursive = |ty: &TokenStream| mentions(ty, &|ident| ident == "Self" || *ident == emitter.layout.ident);
        let mut bound = |field: usize, needed: TokenStream| {
            let ty = self.wire_type(field);
            bounds.extend((emitter.has_type_parameter(&ty) && !is_recursive(&ty)).then(|| quote!(#ty: #needed)));
        };
        for (index, field) in self.body.fields.iter().enumerate().filter(|(_, field)| field.default.is_none()) {
            let is_made =
                if emitter.decodes() { field.skipped || field.when.is_some() } else { self.body.is_substituted(index) };
            if is_made {
                bound(index, quote!(__p::Default));
            }
        }
        for computed in &self.body.computed {
            match computed.source {
                Source::Count { list: field, .. } | Source::Tag(field) if self.is_converted(field) => {}
                Source::Count { list, .. } => bound(list, quote!(__p::Count)),
                Source::Tag(tagged) if !emitter.decodes() => bound(tagged, quote!(__p::Tagged)),
                Source::Tag(_)
                | Source::Len { .. }
                | Source::Fields { .. }
                | Source::Checksum { .. }
                | Source::Offset { .. }
                | Source::Value { .. } => {}
            }
        }
        for part in &self.body.parts {
            if let PartKind::Bits(run) = &part.kind {
                run.iter().filter_map(|member| member.field).for_each(|field| bound(field, emitter.integer_trait()));
            }
        }
        for part in &self.body.parts {
            let (PartKind::Value(codec), Some(field)) = (&part.kind, part.field) else { continue };
            let (ty, code) = (self.wire_type(field), probe.codec(codec, part.field));
            let via = codec
                .layers()
                .find_map(|layer| if let Codec::Via(via, inner) = layer { Some((via, inner)) } else { None });
            let wire = via.map(|(via, _)| via.wire.to_token_stream());
            match code.bound().filter(|_| !is_recursive(&quote!(#ty #wire))) {
                Some(codec) if emitter.has_type_parameter(&quote!(#ty #codec)) => {
                    bounds.push(emitter.field_bound(&ty, codec));
                }
                Some(_) => {}
                None => match via {
                    Some((via, inner)) => probe.conversion_bounds(via, inner, bounds, inexact),
                    None => inexact.push((ty, probe.innermost_bound(codec))),
                },
            }
        }
    }

    /// The bounds for a `via` whose whole codec cannot be named.
    fn conversion_bounds(
        self,
        via: &Conversion,
        inner: &Codec,
        bounds: &mut Vec<TokenStream>,
        inexact: &mut Vec<(TokenStream, TokenStream)>,
    ) {
        let (emitter, wire, conversion) = (self.emitter, &via.wire, self.conversion(via));
        if let (Some(value), true) = (&via.value, conversion.is_constant()) {
            let (conversion, needed) = (conversion.ty, emitter.conversion_trait(value, wire));
            bounds.extend(emitter.has_type_parameter(&quote!(#value #wire)).then(|| quote!(#conversion: #needed)));
        }
        let is_recursive = mentions(wire, &|ident| ident == "Self" || *ident == emitter.layout.ident);
        let code = self.codec(inner, None);
        match code.bound().filter(|_| !is_recursive && with_lifetime(wire, "static").is_none()) {
            Some(codec) if emitter.has_type_parameter(wire) => bounds.push(emitter.field_bound(wire, codec)),
            Some(_) => {}
            None => inexact.push((wire.to_token_stream(), self.innermost_bound(inner))),
        }
    }

    /// What the innermost value of a codec needs.
    fn innermost_bound(self, codec: &Codec) -> TokenStream {
        let emitter = self.emitter;
        if codec.contains(&|codec| matches!(codec, Codec::WithCtx(..))) {
            // The context's type is unknown, so the parameter's own declaration has to name it.
            return quote!();
        }
        let innermost = codec.layers().last().unwrap_or(codec);
        if let Codec::With(_) = innermost {
            return quote!();
        }
        let closed = if let Codec::Plain(order, _) = innermost {
            Some(Codec::Plain(order.clone(), Place::Closed))
        } else {
            None
        };
        let code = self.codec(closed.as_ref().unwrap_or(innermost), None);
        emitter.field_trait(&code.ty, &emitter.ctx_type())
    }
}
