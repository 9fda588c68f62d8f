//! Enums: tags and dispatch around the variants' bodies.

use proc_macro2::TokenStream;
use quote::quote;

use super::fields::Fields;
use super::{Emitter, inline};
use crate::model::{Body, Enum, Tagging, Variant};

impl Variant {
    pub(super) fn path(&self) -> TokenStream {
        let ident = &self.ident;
        quote!(Self::#ident)
    }
}

impl Emitter<'_> {
    /// Emits what belongs to no field.
    fn fieldless<R>(self, emit: impl FnOnce(Fields<'_>) -> R) -> R {
        emit(self.over(&Body::default()))
    }

    /// `<() as Trait<Magic<..>, Ctx>>`.
    pub(super) fn magic_path(self, data: &Enum) -> Option<TokenStream> {
        let magic = data.magic.as_ref()?;
        Some(self.fieldless(|fields| fields.qualified(&quote!(()), &fields.codec(magic, None))))
    }

    /// The same, with the codec's value.
    fn magic_call(self, data: &Enum) -> Option<(TokenStream, TokenStream)> {
        let magic = data.magic.as_ref()?;
        Some((self.magic_path(data)?, self.fieldless(|fields| fields.codec(magic, None).typed_value())))
    }

    fn when(self, variant: &Variant) -> Option<TokenStream> {
        variant.when.as_ref().map(|when| self.fieldless(|fields| fields.condition(when)))
    }

    pub(super) fn variant_magic(self, variant: &Variant) -> TokenStream {
        self.over(&variant.body).magic().unwrap_or_else(|| quote!(&[]))
    }

    pub(super) fn enum_magic(self, data: &Enum) -> Option<TokenStream> {
        self.magic_path(data).map(|path| quote!(#path::MAGIC))
    }

    pub(super) fn enum_shape(self, data: &Enum) -> TokenStream {
        let magic = self.magic_path(data).map(|path| quote!(#path::SHAPE,));
        let has_tag = self.has_tag(data);
        let tag = self.own_tag_type(data).map(|int| quote!(#int::SHAPE.when(!#has_tag),));
        let variants = data.variants.iter().map(|variant| self.over(&variant.body).shape());
        let filled = self.filled(data.variants.iter().any(|variant| variant.body.may_have_bits()));
        // Each variant is filled up by itself, so that they are compared in bytes.
        if self.layout.bits.is_none() && data.tag_type().is_none_or(|int| int.flowing.is_none()) {
            return quote!(__p::Shapes([#magic #tag __p::Shapes([#(#variants #filled),*]).any()]).sum());
        }
        quote!(__p::Shapes([#magic #tag __p::Shapes([#(#variants),*]).any()]).sum() #filled)
    }

    /// `<Int as Trait<Ctx>>` for a tag that comes before the variant.
    pub(super) fn own_tag_type(self, data: &Enum) -> Option<TokenStream> {
        let Tagging::Own(int) = &data.tagging else { return None };
        let (int, ctx) = (self.fieldless(|fields| fields.int(int).ty), self.ctx_type());
        Some(quote!(<#int as __p::Int<#ctx>>))
    }

    /// Whether the variants are whole bytes only together with their tag, which no other field can then hold.
    pub(super) fn keeps_tag(self, data: &Enum) -> bool {
        self.layout.bits.is_none() && data.tag_type().is_some_and(|int| int.flowing.is_some())
    }

    /// A constant that says whether another field holds the tag.
    pub(super) fn has_tag(self, data: &Enum) -> TokenStream {
        if self.keeps_tag(data) { quote!(false) } else { quote!(__F::HAS_TAG) }
    }

    /// A `match` on the key `__key`, with `arm` for each variant and `otherwise` for an unknown tag.
    pub(super) fn match_tag(
        self,
        data: &Enum,
        arm: &dyn Fn(usize, &Variant) -> TokenStream,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let known = data.variants.iter().enumerate().filter_map(|(index, variant)| {
            let ((pattern, condition), body) = (data.test(variant)?, arm(index, variant));
            let mut conditions = condition.into_iter().chain(self.when(variant).map(|when| quote!((#when))));
            let guard = conditions.next().map(|first| quote!(if #first #(&& #conditions)*));
            Some(quote!(#pattern #guard => { #body }))
        });
        let otherwise = data.other().map_or_else(|| otherwise.clone(), |(index, variant)| arm(index, variant));
        quote!(match __key { #(#known)* _ => { #otherwise } })
    }

    /// Declares `__dispatch` and `__when` for an enum without tags.
    fn dispatch(self, data: &Enum) -> TokenStream {
        let magics = data.variants.iter().map(|variant| self.variant_magic(variant));
        let guarded = data.variants.iter().map(|variant| variant.when.is_some());
        let whens = data.variants.iter().enumerate().filter_map(|(index, variant)| {
            let when = self.when(variant)?;
            Some(quote!(#index => #when,))
        });
        let decodable = self.decodes().then(|| quote!(.decodable()));
        quote! {
            let __dispatch = const { &__p::Dispatch::new([#(#magics),*], [#(#guarded),*]) #decodable };
            let __when = |__variant: __p::usize| -> __p::bool { match __variant { #(#whens)* _ => true } };
        }
    }

    /// A `match` on `self` that runs `arm` with each variant's fields bound.
    fn match_self(self, data: &Enum, arm: &dyn Fn(usize, &Variant) -> TokenStream) -> TokenStream {
        if data.variants.is_empty() {
            return quote!(match *self {});
        }
        let arms = data.variants.iter().enumerate().map(|(index, variant)| {
            let (pattern, site) = (Self::pattern(&variant.path(), &variant.body), self.over(&variant.body).site(None));
            let body = arm(index, variant);
            if self.outlines_variants() {
                // Bound inside the function, the fields cost its caller nothing.
                let (path, code) = (
                    variant.path(),
                    quote!(#[allow(irrefutable_let_patterns)] if let #pattern = self { __out.at(#site); #body }),
                );
                let call = self.variant_code(code);
                quote!(#path { .. } => { #call })
            } else {
                quote!(#pattern => { __out.at(#site); #body })
            }
        });
        quote!(match self { #(#arms)* })
    }

    /// Writes a tag that is whole bytes, unless another field holds it.
    fn own_tag(self, data: &Enum, variant: &Variant) -> Option<TokenStream> {
        let Tagging::Own(int) = &data.tagging else { return None };
        let (code, is_fixed) = (self.fieldless(|fields| fields.int(int)), int.is_fixed());
        let (ty, tag, ctx) = (&code.ty, data.tag_value(variant), self.ctx_type());
        // A varint can be written from a wider number than it is read into.
        let fits = (variant.holds_tag() && !is_fixed)
            .then(|| quote!(__p::computed::<<#ty as __p::Int<#ctx>>::Value>(#tag, __out)?;));
        let (int, has_tag) = (code.typed_value(), self.has_tag(data));
        Some(quote!(if !#has_tag { #fits __p::Encode::write(#tag, __p::Repr(#int), __ctx, __out)?; }))
    }

    pub(super) fn enum_write(self, data: &Enum) -> TokenStream {
        let magic = self.magic_call(data).map(|(path, codec)| quote!(#path::write(&(), #codec, __ctx, __out)?;));
        let is_untagged = matches!(data.tagging, Tagging::None);
        // Whether a reader could take this variant's tag for another's.
        let is_contested = |index: usize| {
            (data.variants[index].is_other() && data.variants[index].holds_tag())
                || data.variants[..=index].iter().any(|variant| variant.when.is_some())
        };
        let choice = if is_untagged {
            let dispatch = self.dispatch(data);
            quote!(#dispatch let __begin = __out.mark();)
        } else if (0..data.variants.len()).any(is_contested) {
            let (choice, inline) =
                (self.match_tag(data, &|index, _| quote!(#index), &quote!(__p::usize::MAX)), inline());
            quote!(let __chosen = __p::by_tag(#inline |__key| #choice);)
        } else {
            TokenStream::new()
        };
        let variants = self.match_self(data, &|index, variant| {
            let (validation, own_tag) = (Self::validate(&variant.hooks), self.own_tag(data, variant));
            let (tag, site) = (data.tag_value(variant), self.over(&variant.body).site(None));
            let body = self.specialized(&variant.hooks, self.over(&variant.body).write(Some(&tag)));
            if is_untagged {
                return quote!(#validation #body __dispatch.check(#index, __begin, __out.at(#site), __when)?;);
            }
            if variant.is_other() && !variant.holds_tag() {
                return quote!(__out.tag(__p::None)?;);
            }
            let matches = data.test(variant).filter(|_| variant.holds_tag()).map(|(pattern, condition)| {
                let condition = condition.unwrap_or_else(|| quote!(__p::matches!(__key, #pattern)));
                quote!(__out.tag_matches(__p::ToInt::to_int(#tag), |__key| #condition)?;)
            });
            let applies = self.when(variant).map(|when| quote!(__out.variant_applies(#when)?;));
            let uncontested = is_contested(index).then(|| {
                let is_chosen = quote!(__chosen(__p::ToInt::to_int(#tag)) == #index);
                quote!(__out.unambiguous(#is_chosen, "the tag belongs to another variant")?;)
            });
            quote!(#validation #matches #applies #uncontested #own_tag #body)
        });
        quote!(#magic #choice #variants)
    }

    pub(super) fn enum_read(self, data: &Enum) -> TokenStream {
        let magic = self.magic_call(data).map(|(path, codec)| quote!(#path::read(#codec, __ctx, __input)?;));
        let arm = |_: usize, variant: &Variant| {
            let (fields, name, site) =
                (self.over(&variant.body), variant.ident.to_string(), self.over(&variant.body).site(None));
            let has_tag = self.has_tag(data);
            let chosen =
                matches!(data.tagging, Tagging::Own(_)).then(|| quote!(if !#has_tag { __input.chosen(#name); }));
            let tag = data.holder(&quote!(__p::convert(__begin, __tag, __input.at(#site))?));
            let other = variant.holds_tag().then(|| fields.declare(0, &tag));
            let body = self.hooked(&variant.hooks, &site, fields.read(&variant.path(), Some(&name)));
            self.variant_code(quote!(#chosen #other #body))
        };
        let int = data.tag_type().map(|int| self.fieldless(|fields| fields.int(int).typed_value()));
        let given = quote!(__p::Place::tag(__plain.1));
        let tag = match data.tagging {
            Tagging::None => {
                let dispatch = self.dispatch(data);
                let arms = data.variants.iter().enumerate().map(|(index, variant)| {
                    let body = arm(index, variant);
                    quote!(#index => { #body })
                });
                let unknown = quote!(return __p::Err(__p::unknown_tag(__start, __p::Wide::signed(0), __input.at(0))));
                return quote!(#magic #dispatch match __dispatch.select(__input, __when)? { #(#arms)* _ => #unknown });
            }
            Tagging::External => quote!(#given.unwrap_or(__p::Wide::signed(0))),
            Tagging::Own(_) if self.keeps_tag(data) => quote!(__p::read_tag(#int, __ctx, __input)?),
            Tagging::Own(_) => {
                quote!(match #given { __p::Some(__tag) => __tag, __p::None => __p::read_tag(#int, __ctx, __input)? })
            }
            Tagging::Bits(_) => quote!(__p::peek_tag(#int, __input)?),
        };
        let (expect, mut unknown) =
            (self.expect_variant(data), quote!(__p::Err(__p::unknown_tag(__begin, __tag, __input))));
        let at = expect.as_ref().map(|_| quote!(let __at = __input.bit_mark();));
        if at.is_some() {
            unknown = quote!(__p::located(__at, #unknown, __input));
        }
        let variants = self.match_tag(data, &arm, &quote!(return #unknown));
        quote!(#expect #magic #at let __begin = __input.mark(); let __tag = #tag; let __key = __tag.key(); #variants)
    }
}
