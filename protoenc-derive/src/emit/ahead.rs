//! What an encoder works out before it writes a body: computed values, and the sizes that those need.

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};

use super::fields::Fields;
use super::{inline, local, located};
use crate::model::{Computed, PartKind, PrefixOptions, Source, Step};

impl Fields<'_> {
    pub fn ahead(self) -> TokenStream {
        let mut pending: Vec<_> = (0..self.body.fields.len()).filter(|field| self.body.needs_step(*field)).collect();
        let mut code = TokenStream::new();
        let needs_head = |step: &Step| match *step {
            Step::Size(index) => self.body.measured_before(index).1,
            Step::See(field) => {
                self.body.computed(field).is_some_and(|own| matches!(own.source, Source::Offset { .. }))
            }
        };
        if self.body.ahead.iter().any(needs_head) {
            // What an enum's magic and tag take before the body.
            let head = if self.body.packing.has_cursor() {
                quote!(__out.bits_from(__start))
            } else {
                quote!(__out.mark() - __start)
            };
            code.extend(quote!(let __head = #head;));
        }
        for step in &self.body.ahead {
            let fields = Fields { pending: Some(&pending), ..self };
            code.extend(match *step {
                Step::Size(index) => fields.measure(index),
                Step::See(field) => match self.body.computed(field) {
                    Some(computed) => fields.compute(computed),
                    None => fields.substitute(field),
                },
            });
            pending.retain(|field| *step != Step::See(*field));
        }
        code
    }

    /// Declares the size of one part, which in a body with a cursor is in bits.
    fn measure(self, index: usize) -> TokenStream {
        let (part, size, inline) = (&self.body.parts[index], local("size", index), inline());
        let add = match &part.kind {
            PartKind::Bits(run) if run[0].int.flowing.is_some() => {
                let bits = run[0].int.kind.bits().map(Literal::u32_unsuffixed);
                Some(self.if_present(part.field, quote!(__out.add_bits(#bits)?;), None))
            }
            PartKind::Bits(run) => {
                let bytes = Literal::u32_unsuffixed(run[0].int.bytes);
                Some(self.if_present(part.field, quote!(__out.put_zeros(#bytes)?;), None))
            }
            PartKind::Value(_) if self.body.digits_at(index).is_some() => {
                let bytes = self.digits_at(index);
                Some(self.if_present(part.field, quote!(__out.put_zeros(#bytes)?;), None))
            }
            PartKind::Filler(_) | PartKind::Value(_) | PartKind::Skip => self.encode_part(index),
        };
        // Parts are measured out of order, so the type's start is worked out from the sizes of those before this one.
        let ((earlier, from_start), site) = (self.body.measured_before(index), self.site(part.field));
        let (head, earlier) = (
            if from_start { quote!(__head) } else { quote!(0) },
            earlier.into_iter().map(|earlier| local("size", earlier)),
        );
        if !self.body.packing.has_cursor() {
            let start = part.aligns().then(|| quote!(let __start = __out.mark().wrapping_sub(#head #(+ #earlier)*);));
            return quote!(let #size = __out.at(#site).measure(#inline |__out| { #start #add __p::Ok(()) })?;);
        }
        let start =
            part.aligns().then(|| quote!(let __start = __out.mark().wrapping_sub(__p::whole_bytes([__before]));));
        quote! {
            let __before = __p::total_bits([#head #(, #earlier)*]);
            let #size = __out.at(#site).measure_bits(__before, #inline |__out| { #start #add __p::Ok(()) })?;
        }
    }

    /// The sum of `first` and the sizes of some parts, as a number of bytes.
    fn in_bytes(self, first: Option<TokenStream>, sizes: impl Iterator<Item = proc_macro2::Ident>) -> TokenStream {
        if self.body.packing.has_cursor() {
            let first = first.into_iter();
            return quote!(__p::whole_bytes([#(#first,)* #(#sizes),*]));
        }
        let first = first.unwrap_or_else(|| quote!(0usize));
        quote!(#first #(.saturating_add(#sizes))*)
    }

    /// As [`Body::digits_at`](crate::model::Body::digits_at), as a `usize`.
    pub fn digits_at(self, index: usize) -> Option<TokenStream> {
        self.body.digits_at(index).map(|width| super::constants::as_integer(width, &quote!(usize)))
    }

    /// Lets expressions see the default of a field that is left out, as a decoder's will.
    fn substitute(self, field: usize) -> TokenStream {
        let (own, seen, fallback) = (local("ref", field), local("seen", field), local("value", field));
        let (ty, default) = (self.seen_type(field), self.default(field));
        let absent = quote!({ #fallback = #default; &#fallback });
        let value = if self.body.fields[field].skipped {
            absent
        } else {
            self.if_present(Some(field), quote!(#own), Some(absent))
        };
        quote!(let #fallback: #ty; let #seen = #value;)
    }

    /// The integer that stands for a length or count.
    pub fn prefixed(self, computed: &Computed, options: &PrefixOptions, len: &TokenStream) -> TokenStream {
        let options =
            PrefixOptions { includes_self: options.includes_self || computed.spans_itself(), ..options.clone() };
        let (prefix, ctx) = (self.prefix(&computed.int, &options).typed_value(), self.computed_ctx(computed));
        let site = self.site(Some(computed.field));
        quote!(#prefix.value(#len, #ctx, __out.at(#site))?)
    }

    /// The count that a `count_of` field stands for, where `count` counts a list.
    pub fn count(self, computed: &Computed, count: &dyn Fn(TokenStream) -> TokenStream) -> TokenStream {
        match &computed.source {
            Source::Fields { fields, .. } => self.count_present(fields),
            Source::Count { list, counts_absent, .. } => {
                let count = self.ask_sent(*list, count, &quote!(0));
                if *counts_absent { count } else { self.if_present(Some(*list), count, Some(quote!(0))) }
            }
            Source::Len { .. }
            | Source::Tag(_)
            | Source::Checksum { .. }
            | Source::Value { .. }
            | Source::Offset { .. } => TokenStream::new(),
        }
    }

    fn compute(self, computed: &Computed) -> TokenStream {
        let (field, ty, site) = (computed.field, self.seen_type(computed.field), self.site(Some(computed.field)));
        let (value, seen, len) = (local("value", field), local("seen", field), local("len", field));
        let (declaration, result) = match &computed.source {
            Source::Len { options, .. } => {
                let sizes = computed.summed().map(|part| local("size", part));
                (None, self.prefixed(computed, options, &self.in_bytes(None, sizes)))
            }
            Source::Count { options, .. } | Source::Fields { options, .. } => {
                let count = self.count(computed, &|list| quote!(__p::count(#list, __out)?));
                let count = self.if_present(Some(field), count, Some(quote!(0)));
                (Some(quote!(let #len: __p::usize = #count;)), self.prefixed(computed, options, &quote!(#len)))
            }
            Source::Tag(tagged) => {
                let span = located(&self.body.fields[*tagged].ty);
                let tag = |value| quote_spanned!(span=> __p::tag_of(#value, __out.at(#site))?);
                (None, self.ask_sent(*tagged, &tag, &quote!(0)))
            }
            Source::Offset { seek, options } => {
                let sizes = (0..*seek).map(|part| local("size", part));
                (None, self.prefixed(computed, options, &self.in_bytes(Some(quote!(__head)), sizes)))
            }
            Source::Value { expr, .. } => {
                let value = self.operand(expr);
                (None, quote!(__p::computed(#value, __out.at(#site))?))
            }
            Source::Checksum { .. } => return TokenStream::new(),
        };
        let result = self.if_present(Some(field), result, Some(quote!(0)));
        quote!(#declaration let #value: #ty = #result; let #seen = &#value;)
    }
}
