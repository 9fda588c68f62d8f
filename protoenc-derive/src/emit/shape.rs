//! What is known at compile time: sizes and leading magics.

use std::ops::Range;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::code::Code;
use super::fields::Fields;
use crate::model::{Codec, PartKind};

impl super::Emitter<'_> {
    /// What turns the bits in the shape of a type without `bits` into bytes.
    pub(super) fn filled(self, may_have_bits: bool) -> Option<TokenStream> {
        (may_have_bits && self.layout.bits.is_none()).then(|| quote!(.filled()))
    }
}

impl Fields<'_> {
    /// The `SHAPE`, the `MAGIC` or the `FLOW` of a part that has a codec.
    pub fn constant(self, index: usize, name: &str) -> Option<TokenStream> {
        let (ty, code) = self.probe().typed_codec(index)?;
        if !code.is_inferred() {
            let (path, name) = (self.qualified(&ty, &code), quote::format_ident!("{name}"));
            return Some(quote!(#path::#name));
        }
        let (ctx, bindings) = (self.emitter.ctx_type(), self.imagined_bindings(&self.body.parts[index].expressions()));
        let (value, which) = (code.typed_value(), quote::format_ident!("{}", name.to_lowercase()));
        let asker = if self.emitter.decodes() {
            quote!(__p::Decoding<'de, #ty, #ctx>)
        } else {
            quote!(__p::Encoding<#ty, #ctx>)
        };
        Some(quote!(<#asker>::of(&|| { #bindings #value }).#which))
    }

    /// The shape of a part while it is present.
    pub fn own_shape(self, index: usize) -> TokenStream {
        let part = &self.body.parts[index];
        match &part.kind {
            PartKind::Skip => quote!(__p::Shape::EMPTY),
            // Such parts may overlap, and lie wherever their offsets say.
            _ if self.body.pointed().is_some_and(|pointed| pointed.contains(&index)) => quote!(__p::Shape::UNKNOWN),
            _ if self.body.is_optional(part.field) => quote!(__p::Shape::UNKNOWN),
            PartKind::Bits(run) if run[0].int.flowing.is_some() => {
                let bits = run[0].int.kind.bits().map(Literal::u32_unsuffixed);
                quote!(__p::Shape::of_bits(#bits))
            }
            PartKind::Bits(run) => {
                let bytes = Literal::u32_unsuffixed(run[0].int.bytes);
                quote!(__p::Shape::exactly(#bytes))
            }
            PartKind::Filler(_) | PartKind::Value(_) => self.constant(index, "SHAPE").unwrap_or_default(),
        }
    }

    /// Whether the part's `when` can be evaluated ahead of the fields before it.
    pub fn hangs_on_ctx(self, index: usize) -> bool {
        self.body.when_of(self.body.parts[index].field).is_some_and(|when| when.fields().next().is_none())
    }

    pub fn constant_shape(self, index: usize) -> TokenStream {
        if self.body.when_of(self.body.parts[index].field).is_some() {
            quote!(__p::Shape::UNKNOWN)
        } else {
            self.own_shape(index)
        }
    }

    /// `Shapes(..).method()`: a constant, unless some of the parts hang on the context. Then `specialize` makes it one.
    pub fn combined(
        self,
        parts: Range<usize>,
        method: &TokenStream,
        adjust: &dyn Fn(usize, TokenStream) -> TokenStream,
    ) -> TokenStream {
        if !parts.clone().any(|index| self.hangs_on_ctx(index)) {
            let shapes = parts.map(|index| adjust(index, self.constant_shape(index)));
            return quote!((const { __p::Shapes([#(#shapes),*]).#method() }));
        }
        let shapes = parts.map(|index| match self.body.when_of(self.body.parts[index].field) {
            Some(when) if self.hangs_on_ctx(index) => {
                let (shape, when) = (self.own_shape(index), self.condition(when));
                adjust(index, quote!((const { #shape }).when(#when)))
            }
            _ => {
                let shape = self.constant_shape(index);
                adjust(index, quote!((const { #shape })))
            }
        });
        quote!(__p::Shapes([#(#shapes),*]).#method())
    }

    /// The shape of some parts together, inside a method.
    pub fn sum(self, parts: Range<usize>) -> TokenStream {
        self.combined(parts, &quote!(sum), &|_, shape| shape)
    }

    /// The shapes of all parts, as a constant.
    pub fn shapes(self) -> TokenStream {
        let shapes = (0..self.body.parts.len()).map(|index| self.constant_shape(index));
        quote!(__p::Shapes([#(#shapes),*]))
    }

    /// The shape of the whole body.
    pub fn shape(self) -> TokenStream {
        let shapes = self.shared_shapes().map_or_else(|| self.shapes(), |name| quote!(Self::#name));
        quote!(#shapes.sum())
    }

    /// The shape of a struct. Its body starts where the type does, so alignment after a fixed size is fixed too.
    pub fn struct_shape(self) -> TokenStream {
        let filled = self.emitter.filled(self.body.may_have_bits());
        let fills = self.body.codecs().any(|codec| matches!(codec, Codec::FillByte));
        if !(self.body.aligns() || fills) || self.emitter.layout.bits.is_some() {
            let shape = self.shape();
            return quote!(#shape #filled);
        }
        let steps = self.body.parts.iter().enumerate().map(|(index, part)| {
            let is_present = self.body.when_of(part.field).is_none() && !self.body.is_optional(part.field);
            match &part.kind {
                PartKind::Filler(Codec::FillByte) if is_present => quote!(.filled()),
                PartKind::Filler(Codec::Align(align)) if is_present => {
                    let align = self.probe().amount(align).ty;
                    quote!(.aligned::<#align>())
                }
                PartKind::Filler(_) | PartKind::Value(_) | PartKind::Bits(_) | PartKind::Skip => {
                    let shape = self.constant_shape(index);
                    quote!(.then(#shape))
                }
            }
        });
        quote!(__p::Shape::EMPTY #(#steps)* #filled)
    }

    /// How many bytes a `rest` field leaves to the parts that follow it.
    pub fn kept(self, parts: Range<usize>) -> Code {
        if parts.is_empty() {
            return Code::constant(quote!(__p::Const<0>));
        }
        if self.is_probe || self.pending.is_some() {
            return Code::runtime(quote!(__p::Dyn), quote!(__p::Dyn::DEFERRED));
        }
        let filled = self.body.may_have_bits().then(|| quote!(.filled()));
        let sizes = parts.map(|index| {
            let part = &self.body.parts[index];
            let size = match part.codec().and_then(Codec::stated_size) {
                Some(size) => self.amount(size).typed_value(),
                None => {
                    let shape = self.own_shape(index);
                    quote!(__p::Dyn::new(const { #shape #filled.min }))
                }
            };
            self.if_present(part.field, size, Some(quote!(__p::Dyn::new(0u8))))
        });
        Code::runtime(quote!(__p::Dyn), quote!(__p::total([#(#sizes),*])))
    }

    /// The constant bytes that the body starts with, if it can have any.
    pub fn magic(self) -> Option<TokenStream> {
        let index = self.body.parts.iter().position(|part| !matches!(part.kind, PartKind::Skip))?;
        let part = &self.body.parts[index];
        let codec = part.codec().map(|codec| if let Codec::WithCtx(_, inner) = codec { &**inner } else { codec })?;
        let sent = if let Codec::Via(_, inner) = codec { inner } else { codec };
        let leads = matches!(sent, Codec::Magic(_) | Codec::Plain(..)) && self.body.when_of(part.field).is_none();
        if leads { self.constant(index, "MAGIC") } else { None }
    }
}
