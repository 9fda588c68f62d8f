//! The call that writes or reads one part.

use proc_macro2::TokenStream;
use quote::quote;

use super::code::Code;
use super::fields::Fields;
use crate::model::{Codec, PartKind};
use crate::tokens::{mentions, replace_lifetimes};

impl Fields<'_> {
    /// `<Type as Trait<Codec, Ctx>>`.
    pub fn qualified(self, ty: &TokenStream, code: &Code) -> TokenStream {
        let path = self.emitter.field_trait(&code.ty, &self.emitter.ctx_type());
        quote!(<#ty as #path>)
    }

    /// The field's wire type. For a user's decoder its lifetimes are inferred, since one that gives a `&'de str` will
    /// do for a `&'a str`.
    fn read_type(self, field: usize) -> TokenStream {
        let (ty, generics) = (self.wire_type(field), &self.emitter.layout.generics);
        let user = self.body.codec_of(field).and_then(|codec| codec.layers().last());
        let Some(Codec::With(user)) = user.filter(|_| self.emitter.decodes()) else { return ty };
        if mentions(&quote!(#ty #user), &|ident| generics.type_params().any(|param| param.ident == *ident)) {
            return ty;
        }
        replace_lifetimes(ty, "_", &|ident| generics.lifetimes().any(|param| param.lifetime.ident == *ident))
    }

    /// The type and the codec of a part that has one.
    pub fn typed_codec(self, index: usize) -> Option<(TokenStream, Code)> {
        let part = &self.body.parts[index];
        let code = self.emitter.aliases.codec(part).or_else(|| Some(self.codec(part.codec()?, part.field)))?;
        match (&part.kind, part.field) {
            (PartKind::Value(_), Some(field)) if self.is_gated(field) => Some((self.read_type(field), code.gated())),
            (PartKind::Value(_), Some(field)) => Some((self.read_type(field), code)),
            _ => Some((quote!(()), code)),
        }
    }

    /// The call for a part that has a codec.
    fn call(self, index: usize, value: Option<&TokenStream>) -> Option<TokenStream> {
        let (ty, code) = self.typed_codec(index)?;
        let (site, cursor) = (self.site(self.body.parts[index].field), self.emitter.cursor());
        let method = if self.emitter.decodes() { quote!(read) } else { quote!(write) };
        let value = value.into_iter();
        if code.is_constant() {
            let (codec, outlined) = (
                code.ty,
                (self.emitter.outlines_variants() && !self.is_surely_fixed(index)).then(|| quote!(outlined::)),
            );
            return Some(quote!(__p::#outlined #method::<#ty, #codec, _>(#site, #(#value,)* __ctx, #cursor)));
        }
        let (path, codec) = (self.qualified(&ty, &code), code.typed_value());
        Some(quote!(#path::#method(#(#value,)* #codec, __ctx, #cursor.at(#site))))
    }

    /// The statement that writes a part that has a codec, if it is present.
    pub fn encode_part(self, index: usize) -> Option<TokenStream> {
        let part = &self.body.parts[index];
        let own = part.field.filter(|_| matches!(part.kind, PartKind::Value(_)));
        let call = self.call(index, Some(&own.map_or_else(|| quote!(&()), |field| self.wire_value(field))))?;
        let statement = quote!(#call?;);
        Some(if own.is_some() { self.if_present(own, statement, None) } else { self.if_filled(part.field, statement) })
    }

    /// The expression that reads a part that has a codec.
    pub fn decode_part(self, index: usize) -> Option<TokenStream> {
        let (call, mark) = (self.call(index, None)?, quote!(__input.bit_mark()));
        let call = self.locate(&mark, call);
        // `?` would copy the value twice more in a debug build, and take as long to check as the call itself.
        Some(quote!(match #call { __p::Ok(__read) => __read, __p::Err(__stop) => return __p::Err(__stop) }))
    }
}
