//! What to say where a generic type is used with arguments that do not suit its fields.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use crate::model::{Codec, Field, Order, Takes};
use crate::tokens::mentions;
use crate::{printing, spelling};

const MOST_NOTES: usize = 6;

impl Emitter<'_> {
    /// What a generic field asks of its type.
    fn needs(self, field: &Field, codec: Option<&Codec>) -> Vec<String> {
        let (name, mut needs) = (self.name(), Vec::new());
        let layers: Vec<_> = codec.into_iter().flat_map(Codec::layers).collect();
        let is_list = layers.iter().any(|layer| matches!(layer.describe().takes, Takes::List));
        if spelling::element_of(&field.ty).is_none() && is_list {
            needs.push(
                "be a collection: for one that protoenc does not know, implement `CollectionEncode` and \
                 `CollectionDecode` and call `impl_wire!`"
                    .into(),
            );
        }
        if layers.iter().any(|layer| matches!(layer, Codec::Via(..))) {
            needs.push("convert to and from the type that `via` names".into());
        }
        let hold = if is_list { "have elements that" } else { "be a type whose values" };
        needs.push(match layers.last() {
            Some(Codec::With(user)) => {
                format!("{hold} `{}` is a codec for, with `FieldEncode` and `FieldDecode`", printing::text(user))
            }
            Some(Codec::Plain(Order::Missing, _)) => format!(
                "{hold} have a layout and an end of their own: for numbers of more than one byte, give `{name}` a byte \
                 order with `#[wire(big)]` or `#[wire(little)]`"
            ),
            Some(Codec::Plain(..)) => format!("{hold} have a layout, and the end and the context that it needs"),
            Some(Codec::Repr(_) | Codec::Decimal { .. }) | None => format!("{hold} are integers"),
            Some(_) => format!("{hold} are text or bytes"),
        });
        needs.into_iter().map(|need| format!("`{}` must {need}", field.site)).collect()
    }

    fn notes(self) -> Vec<String> {
        let is_parameter = |ident: &syn::Ident| self.layout.generics.type_params().any(|param| param.ident == *ident);
        let mut notes = Vec::from_iter(self.layout.advice.clone());
        for body in self.layout.bodies() {
            for (index, field) in body.fields.iter().enumerate().filter(|(_, field)| mentions(&field.ty, &is_parameter))
            {
                if field.default.is_none() && (field.skipped || field.when.is_some()) {
                    notes.push(format!("`{}` must implement `Default` to be decoded", field.site));
                }
                if !field.skipped {
                    notes.extend(self.needs(field, body.codec_of(index)));
                }
            }
        }
        notes.truncate(MOST_NOTES);
        notes
    }

    /// The one bound that stands for the inferred ones on the users' trait, and the items that go with it.
    pub(super) fn advice(self) -> (TokenStream, TokenStream) {
        let (ident, (generics, arguments, clause)) = (&self.layout.ident, self.layout.generics.split_for_impl());
        let (decodes, ctx, input) = (self.decodes(), self.ctx_type(), self.decodes().then(|| quote!('de)));
        let finding = format!("this type's arguments do not suit its fields: {}", self.notes().join("; "));
        let (suits, inner, anywhere) = match decodes {
            true => (quote!(HasDecodableFields), quote!(DecodableArguments), quote!(DecodeAnywhere)),
            false => (quote!(HasEncodableFields), quote!(EncodableArguments), quote!(EncodeAnywhere)),
        };
        let own =
            self.layout.advice.as_ref().map(|note| quote!(__p::advice!(#suits, #inner, #anywhere[#input], #note);));
        let (home, input) = (own.is_none().then(|| quote!(__p::)), input.into_iter());
        let items = quote! {
            #own
            #[automatically_derived]
            #[doc(hidden)]
            impl #generics __p::Generic<#decodes> for #ident #arguments #clause {
                const ADVICE: &'static __p::str = #finding;
            }
        };
        (quote!(Self: #home #suits<#(#input,)* #ctx>), items)
    }
}
