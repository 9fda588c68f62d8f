//! Encoding. The same code serves the size pass and the write pass.

use std::cmp::Reverse;
use std::ops::Range;

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};

use super::fields::Fields;
use super::{Emitter, inline, local, located};
use crate::model::{BitField, Computed, Hooks, Kind, PartKind, Source, Step, Timing};

impl Emitter<'_> {
    pub(super) fn write(self) -> TokenStream {
        let body = match &self.layout.kind {
            Kind::Struct(body) => {
                let (fields, write) = (self.bind_fields(body), self.over(body).write(None));
                quote!(#fields #write)
            }
            Kind::Enum(data) => self.enum_write(data),
        };
        let (validation, body) = (Self::validate(&self.layout.hooks), self.specialized(&self.layout.hooks, body));
        let aligns = self.layout.bodies().iter().any(|body| body.needs_start());
        let (assertions, start) = (self.generic_assertions(), aligns.then(|| quote!(let __start = __out.mark();)));
        quote!(#assertions #start #validation #body __p::Ok(()))
    }

    pub(super) fn validate(hooks: &Hooks) -> Option<TokenStream> {
        let verdict = Self::verdict(hooks.validate.as_ref()?, &quote!(self));
        Some(quote!(__out.validate(#verdict)?;))
    }
}

impl Fields<'_> {
    /// `tag` is a reference to the variant's tag, if that opens a bit run.
    pub fn write(self, tag: Option<&TokenStream>) -> TokenStream {
        let (ahead, (runs, checks)) = (self.ahead(), self.checks());
        let declared = self.body.computed.iter().filter(|computed| self.body.fields[computed.field].member.is_some());
        let placeholders = declared.map(|computed| self.placeholder(computed.field));
        // With both passes, a size that changes between them is always an error.
        let may_vary =
            self.body.expressions().iter().any(|(expr, only_checks)| self.body.may_vary(expr) && !only_checks);
        let guard = may_vary.then(|| quote!(__out.stop_trial()?;));
        let mut code = quote!(#guard #(let _ = #placeholders;)* #ahead #runs);
        let joins = |index: usize| checks[index].is_none() && self.boundary(index).is_empty();
        let mut index = 0;
        while let Some(check) = checks.get(index) {
            let site = self.site(self.body.parts[index].field);
            let check = check.as_ref().map(|len| quote!(__out.require(#site, #len)?;));
            let (part, next) = match self.shuffled(index, &joins) {
                Some(parts) => (Some(self.write_shuffled(parts.clone())), parts.end),
                None => (self.write_part(index, tag), index + 1),
            };
            code.extend([Some(self.boundary(index)), check, self.expect_bits(index), part].into_iter().flatten());
            index = next;
        }
        code.extend(self.boundary(self.body.parts.len()));
        code.extend(self.body.computed.iter().filter_map(|computed| self.complete(computed)));
        let gaps = (0..self.body.parts.len()).rev().filter(|index| self.is_gap(*index));
        code.extend(gaps.map(|index| local("held", index)).map(|held| quote!(__out.resume(#held)?;)));
        code
    }

    fn write_part(self, index: usize, tag: Option<&TokenStream>) -> Option<TokenStream> {
        if let Some((computed, payload)) = self.body.prefix().filter(|(computed, _)| computed.part == index) {
            return Some(self.open(computed, payload));
        }
        if let PartKind::Bits(run) = &self.body.parts[index].kind {
            return Some(self.bit_run(index, run, tag));
        }
        if let (Some(bytes), true) = (self.digits_at(index), self.is_gap(index)) {
            let (field, gap, held) = (self.body.parts[index].field, local("gap", index), local("held", index));
            let (site, bytes) = (self.site(field), self.if_present(field, bytes, Some(quote!(0))));
            return Some(quote!(let (#held, #gap) = (__out.hold(), __out.at(#site).gap(#bytes)?);));
        }
        let write = self
            .fill_before(index)
            .into_iter()
            .chain(self.encode_part(index))
            .reduce(|fill, write| quote!(#fill #write))?;
        if !self.body.ahead.contains(&Step::Size(index)) {
            return Some(write);
        }
        // Walking it again would double the size pass at each level of nesting.
        let (site, size) = (self.site(self.body.parts[index].field), local("size", index));
        let add = if self.body.packing.has_cursor() { quote!(add_bits) } else { quote!(add) };
        Some(quote!(if __out.sizes() { __out.at(#site).#add(#size)?; } else { #write }))
    }

    /// Starts the payload of a length that comes directly before it.
    fn open(self, computed: &Computed, payload: Range<usize>) -> TokenStream {
        let (prefix, ctx) = (self.prefix_of(computed), self.computed_ctx(computed));
        let site = self.site(Some(computed.field));
        if computed.int.is_fixed() {
            return quote!(let __prefix = #prefix; let __length = __prefix.open(#ctx, __out.at(#site)); __p::check(&__length)?;);
        }
        let (parts, inline) = (payload.map(|index| self.write_part(index, None)), inline());
        let measure = quote!(#inline |__out| { #(#parts)* __p::Ok(()) });
        quote!(let __prefix = #prefix; let __length = __prefix.open_measured(#ctx, __out.at(#site), #measure); __p::check(&__length)?;)
    }

    /// The `Prefix` of a length or count.
    pub fn prefix_of(self, computed: &Computed) -> Option<TokenStream> {
        let options = computed.source.options()?;
        Some(self.emitter.aliases.codec(computed).unwrap_or_else(|| self.prefix(&computed.int, options)).typed_value())
    }

    /// Declares the position before a part, if a computed field needs it.
    pub fn mark(self, index: usize, cursor: &TokenStream) -> Option<TokenStream> {
        let needs = |computed: &Computed| {
            let range = computed.source.parts();
            let is_own =
                (computed.part..=computed.part + 1).contains(&index) && (range.is_some() || self.emitter.decodes());
            computed.timing != Timing::Prefix
                && (is_own || range.is_some_and(|parts| [parts.start, parts.end].contains(&index)))
        };
        let mark = local("mark", index);
        self.body.computed.iter().any(needs).then(|| quote!(let #mark = #cursor.mark();))
    }

    /// Before a part: ends the spans of lengths that end here, and begins those that begin here.
    fn boundary(self, index: usize) -> TokenStream {
        if let Some((computed, payload)) = self.body.prefix() {
            let (site, ctx) = (self.site(Some(computed.field)), self.computed_ctx(computed));
            let close = (payload.end == index).then(|| quote!(__prefix.close(__length, #ctx, __out.at(#site))?;));
            return close.unwrap_or_default();
        }
        let lengths = self.body.computed.iter().filter(|computed| matches!(computed.source, Source::Len { .. }));
        let spans = lengths.filter_map(|computed| Some((computed.enclosed().or(computed.source.parts())?, computed)));
        let mut spans: Vec<_> = spans.filter(|(parts, _)| !parts.is_empty()).collect();
        // Innermost first, since ending one brings back what was noted before it.
        spans.sort_by_key(|(parts, _)| Reverse(parts.start));
        let ends = spans.iter().filter(|(parts, _)| parts.end == index).map(|(_, computed)| {
            let (site, span) = (self.site(Some(computed.field)), local("span", computed.field));
            let (end, enclose) = (quote!(__out.end(#span);), quote!(__out.at(#site).enclose(#span)?;));
            if computed.enclosed().is_some() { self.if_present(Some(computed.field), enclose, Some(end)) } else { end }
        });
        let begins = spans.iter().filter(|(parts, _)| parts.start == index).map(|(_, computed)| {
            let (span, prefix, ctx) =
                (local("span", computed.field), self.prefix_of(computed), self.computed_ctx(computed));
            let most = self.if_present(Some(computed.field), quote!(#prefix.most(#ctx)), Some(quote!(__p::usize::MAX)));
            quote!(let #span = __out.begin(#most);)
        });
        let mark = self.mark(index, &quote!(__out));
        quote!(#mark #(#ends)* #(#begins)*)
    }

    /// Whether a part is written as zeros first, and filled in later.
    fn is_gap(self, index: usize) -> bool {
        self.body.computed.iter().any(|computed| computed.timing == Timing::Afterwards && computed.part == index)
    }

    fn bit_run(self, index: usize, run: &[BitField], tag: Option<&TokenStream>) -> TokenStream {
        let is_known = |member: &&BitField| {
            member.field.and_then(|field| self.body.computed(field)).is_none_or(|own| own.timing == Timing::Ahead)
        };
        let (gap, is_gap, field) = (local("gap", index), self.is_gap(index), self.body.parts[index].field);
        let shares = run.iter().filter(is_known).map(|member| {
            let (int, site) = (self.int(&member.int).typed_value(), self.site(member.field));
            let value =
                member.field.map_or_else(|| quote!(#tag), |field| self.gated_reference(field, self.wire_value(field)));
            if is_gap {
                quote!(#int.merge(&#gap, #value, __out.at(#site))?;)
            } else {
                quote!(#int.pack(#value, __out.at(#site))?)
            }
        });
        let (int, site) = (self.int(&run[0].int).typed_value(), self.site(field));
        if !is_gap {
            let store = self.shift(index).map_or_else(|| quote!(store), |_| quote!(store_in));
            let shift = self.shift(index).into_iter();
            return self.if_present(field, quote!(#int.#store(#(#shift,)* #(#shares)|*, __out.at(#site))?;), None);
        }
        let held = local("held", index);
        if run[0].int.flowing.is_some() {
            let zeros = self.if_present(field, quote!(#int.gap(__out.at(#site))?), Some(quote!(__out.bit_mark())));
            return quote!(let (#held, #gap) = (__out.hold(), #zeros););
        }
        let bytes = Literal::u32_unsuffixed(run[0].int.bytes);
        let (bytes, shares) = (
            self.if_present(field, quote!(#bytes), Some(quote!(0))),
            self.if_present(field, quote!(#(#shares)*), None),
        );
        quote!(let (#held, #gap) = (__out.hold(), __out.at(#site).gap(#bytes)?); #shares)
    }

    /// Fills a computed field in, or checks a length that was written ahead against what followed it.
    fn complete(self, computed: &Computed) -> Option<TokenStream> {
        let (field, parts) = (computed.field, computed.source.parts().filter(|_| computed.timing != Timing::Prefix)?);
        let (site, start, end) = (self.site(Some(field)), local("mark", parts.start), local("mark", parts.end));
        let start = if matches!(computed.source, Source::Offset { .. }) { quote!(__start) } else { quote!(#start) };
        if computed.timing == Timing::Ahead {
            let (own, after) = (local("mark", computed.part), local("mark", computed.part + 1));
            let (prefix, value) = (self.prefix_of(computed), local("value", field));
            let confirm = quote!(#prefix.confirm(#value, #after - #own, #end - #start, __out.at(#site))?;);
            return Some(self.if_present(Some(field), confirm, None));
        }
        let value = if let Source::Checksum { ty, .. } = &computed.source {
            let ctx = self.computed_ctx(computed);
            quote_spanned!(located(ty)=> __p::checksum::<#ty, _>(#ctx, [#start, #end], __out))
        } else {
            self.prefixed(computed, computed.source.options()?, &quote!(#end - #start))
        };
        let (gap, int) = (local("gap", computed.part), self.int(&computed.int).typed_value());
        Some(self.if_present(Some(field), quote!(#int.merge(&#gap, &#value, __out.at(#site))?;), None))
    }
}
