//! The write pass.

use std::cmp::Reverse;

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};

use super::calls::Pass;
use super::fields::Fields;
use super::{Emitter, inline, local, located};
use crate::model::{BitField, Computed, Hooks, IntKind, Kind, PartKind, PrefixOptions, Source};

impl Emitter<'_> {
    pub(super) fn write(self) -> TokenStream {
        let body = match &self.layout.kind {
            Kind::Struct(body) => {
                let (fields, write) = (self.bind_fields(body), self.over(body).write(None));
                quote!(#fields #write)
            }
            Kind::Enum(data) => self.enum_write(data),
        };
        let (validation, body) =
            (Self::validate_in_write(&self.layout.hooks), self.specialized(&self.layout.hooks, body));
        let start = self.start(&quote!(__out));
        let assertions = self.generic_assertions();
        quote!(#assertions #start #validation #body __p::Ok(()))
    }

    /// The size pass may not have come by: a trial has none, and a list of values of a fixed size is sized unvisited.
    pub(super) fn validate_in_write(hooks: &Hooks) -> Option<TokenStream> {
        let (check, inline) = (Self::validate_in_size(hooks)?, inline());
        Some(quote!(__out.measure(#inline |__sizer| { #check __p::Ok(()) })?;))
    }
}

impl Fields<'_> {
    /// `tag` is a reference to the variant's tag, if that opens a bit run.
    pub fn write(self, tag: Option<&TokenStream>) -> TokenStream {
        let (head, ahead) = (self.head(&quote!(__out)), self.steps(&self.body.steps_before_writing(), true));
        let (runs, checks) = self.checks();
        let declared = self.body.computed.iter().filter(|computed| self.body.fields[computed.field].member.is_some());
        let placeholders = declared.map(|computed| self.placeholder(computed.field));
        let guard = self.two_pass(&quote!(__out));
        let mut code = quote!(#guard #(let _ = #placeholders;)* #head #ahead #runs);
        let joins = |index: usize| checks[index].is_none() && self.boundary(index).is_empty();
        let mut index = 0;
        while let Some(check) = checks.get(index) {
            let site = self.body.site_of(self.body.parts[index].field);
            let check = check.as_ref().map(|check| quote!(__out.at(&#site).#check?;));
            let (part, next) = match (&self.body.parts[index].kind, self.numbers(index, &joins)) {
                (_, Some(parts)) => (Some(self.write_numbers(parts.clone())), parts.end),
                (PartKind::Bits(run), None) => (Some(self.run(index, run, tag)), index + 1),
                (_, None) => (self.encode_part(index, Pass::Write), index + 1),
            };
            code.extend([Some(self.boundary(index)), check, part].into_iter().flatten());
            index = next;
        }
        code.extend(self.boundary(self.body.parts.len()));
        code.extend(self.body.computed.iter().map(|computed| self.complete(computed)));
        let held = (0..self.body.parts.len()).rev().filter(|index| self.is_patched(*index));
        code.extend(held.map(|index| local("held", index)).map(|held| quote!(__out.release(#held)?;)));
        code
    }

    /// Declares the position before a part, if a computed field needs it.
    pub fn mark(self, index: usize, cursor: &TokenStream) -> Option<TokenStream> {
        let needs = |computed: &Computed| match &computed.source {
            _ if computed.part == index || computed.part + 1 == index => true,
            Source::Len { parts, .. } | Source::Checksum { parts, .. } => parts.start == index || parts.end == index,
            _ => false,
        };
        let mark = local("mark", index);
        self.body.computed.iter().any(needs).then(|| quote!(let #mark = #cursor.mark();))
    }

    fn boundary(self, index: usize) -> TokenStream {
        let enclosed = |computed: &Computed| Some((computed.enclosed()?, computed.field));
        let mut lengths: Vec<_> =
            self.body.computed.iter().filter_map(enclosed).filter(|(parts, _)| !parts.is_empty()).collect();
        // Innermost first, since closing one brings back what was noted before it.
        lengths.sort_by_key(|(parts, _)| Reverse(parts.start));
        let closes = lengths.iter().filter(|(parts, _)| parts.end == index).map(|(_, field)| {
            let (site, outer) = (self.body.site_of(Some(*field)), local("outer", *field));
            self.if_present(Some(*field), quote!(__out.at(&#site).close(#outer)?;), None)
        });
        let outers = lengths.iter().filter(|(parts, _)| parts.start == index).map(|(_, field)| local("outer", *field));
        let mark = self.mark(index, &quote!(__out));
        let held = self.is_patched(index).then(|| local("held", index)).into_iter();
        quote!(#mark #(#closes)* #(let #outers = __out.ends();)* #(let #held = __out.hold();)*)
    }

    /// Whether a part is written as zeroes first, and filled in later.
    fn is_patched(self, index: usize) -> bool {
        self.body.computed.iter().any(|computed| computed.patched && computed.part == index)
    }

    fn run(self, index: usize, run: &[BitField], tag: Option<&TokenStream>) -> TokenStream {
        let is_patched = |member: &&BitField| {
            member.field.and_then(|field| self.body.computed(field)).is_some_and(|computed| computed.patched)
        };
        let shares = run.iter().filter(|member| !is_patched(member)).map(|member| {
            let (int, site) = (self.int(&member.int).typed_value(), self.body.site_of(member.field));
            let value =
                member.field.map_or_else(|| quote!(#tag), |field| self.gated_reference(field, self.wire_value(field)));
            quote!(#int.pack(#value, __out.at(&#site))?)
        });
        let (bits, int, field) =
            (local("bits", index), self.int(&run[0].int).typed_value(), self.body.parts[index].field);
        let (value, site) =
            (self.if_present(field, quote!(0 #(| #shares)*), Some(quote!(0))), self.body.site_of(field));
        let store = self.if_present(field, quote!(#int.store(#bits, __out.at(&#site))?;), None);
        quote!(let #bits: __p::u128 = #value; #store)
    }

    /// Checks a length that was written ahead of its range against the bytes that have been `written` there.
    fn confirm(self, computed: &Computed, options: &PrefixOptions, written: &TokenStream) -> TokenStream {
        let (site, len) = (self.body.site_of(Some(computed.field)), local("len", computed.field));
        let (own, after) = (local("mark", computed.part), local("mark", computed.part + 1));
        let own_size = computed.spans_itself().then(|| quote!(+ (#after - #own)));
        let check = quote!(__out.at(&#site).confirm(#written == #len #own_size)?;);
        let counts_own = options.includes_self || computed.spans_itself();
        if !counts_own || !matches!(computed.int.kind, IntKind::User(_)) {
            return check;
        }
        // A user's integer may write another width than the one that went into its value.
        let (int, ctx) = (self.int(&computed.int).typed_value(), self.computed_ctx(computed));
        let (value, inline) = (local("value", computed.field), inline());
        quote! {
            #check
            let __width = __out.measure(#inline |__sizer| {
                let __from = __sizer.mark();
                __p::Encode::size(&#value, __p::Repr(#int), #ctx, __sizer).map(|()| __sizer.mark() - __from)
            })?;
            __out.confirm(#after - #own == __width)?;
        }
    }

    /// Fills a computed field in, or checks the one that was written against what followed it.
    fn complete(self, computed: &Computed) -> TokenStream {
        let (field, inline) = (computed.field, inline());
        let (site, own) = (self.body.site_of(Some(field)), local("mark", computed.part));
        let value = match &computed.source {
            Source::Len { parts, options } => {
                let (start, end) = (local("mark", parts.start), local("mark", parts.end));
                if !computed.patched {
                    return self.if_present(Some(field), self.confirm(computed, options, &quote!(#end - #start)), None);
                }
                let value = self.prefixed(computed, options, &quote!(#end - #start));
                quote!(__out.at(&#site).measure(#inline |__sizer| #value)?)
            }
            Source::Checksum { ty, parts } => {
                let (start, end, ctx) =
                    (local("mark", parts.start), local("mark", parts.end), self.computed_ctx(computed));
                quote_spanned!(located(ty)=> __out.at(&#site).checksum::<#ty, _>(#ctx, #start, #end))
            }
            _ => return TokenStream::new(),
        };
        let (bits, int, bytes) = (
            local("bits", computed.part),
            self.int(&computed.int).typed_value(),
            Literal::u32_unsuffixed(computed.int.bytes),
        );
        let filled = self.if_present(Some(field), quote!(#bits | #int.pack(&#value, __out)?), Some(quote!(0)));
        let patch = self.if_present(
            Some(field),
            quote!(__out.patch(#own, #bytes, #inline |__out| #int.store(#bits, __out))?;),
            None,
        );
        quote!(let #bits = #filled; #patch)
    }
}
