//! The jumps that a decoder makes for `offset_of`.

use proc_macro2::TokenStream;
use quote::quote;

use super::fields::Fields;
use super::local;
use crate::model::{Codec, Source};

impl Fields<'_> {
    /// The statements for a [`Codec::Seek`]. The offset of a field that is absent is not followed.
    pub fn seek(self, index: usize) -> TokenStream {
        let is_first = self.body.pointed().is_some_and(|pointed| pointed.start == index);
        let offsets = is_first.then(|| quote!(let mut __offsets = __p::Offsets::new(__start);));
        let mut all = self.body.computed.iter();
        let pointer = all.find(|computed| matches!(computed.source, Source::Offset { seek, .. } if seek == index));
        let (Some(pointer), Some(target)) = (pointer, self.body.parts[index].field) else {
            let site = self.site(None);
            return quote!(__input.at(#site).rejoin(__offsets)?;);
        };
        let (site, own, offset) =
            (self.site(Some(pointer.field)), local("mark", pointer.part), local("len", pointer.field));
        let mut jump = quote!(__input.at(#site).seek(&mut __offsets, #own, #offset)?;);
        for layer in self.body.codec_of(target).into_iter().flat_map(Codec::own_layers) {
            if let Codec::SomeIf(condition, _) = layer {
                let condition = self.condition(condition);
                jump = quote!(if #condition { #jump });
            }
        }
        let jump = self.if_present(Some(target), jump, None);
        quote!(#offsets #jump)
    }
}
