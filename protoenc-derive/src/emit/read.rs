//! Decoding.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::fields::Fields;
use super::{Emitter, local, located};
use crate::model::{BitField, Codec, Computed, Hooks, Kind, PartKind, Source, Timing};

impl Emitter<'_> {
    pub(super) fn read(self) -> TokenStream {
        let value = match &self.layout.kind {
            Kind::Struct(body) => self.over(body).read(&quote!(Self), None),
            Kind::Enum(data) => self.enum_read(data),
        };
        let value = self.hooked(&self.layout.hooks, &Literal::usize_unsuffixed(0), value);
        let needs_start = match &self.layout.kind {
            Kind::Struct(body) => body.needs_start() || self.layout.hooks.validate.is_some(),
            Kind::Enum(_) => true,
        };
        let (assertions, start) =
            (self.generic_assertions(), needs_start.then(|| quote!(let __start = __input.mark();)));
        quote!(#assertions #start __p::Ok({ #value }))
    }

    /// Specializes and validates the statements that give a decoded value.
    pub(super) fn hooked(self, hooks: &Hooks, site: &Literal, value: TokenStream) -> TokenStream {
        let value = self.specialized(hooks, value);
        let Some(check) = &hooks.validate else { return value };
        let verdict = Self::verdict(check, &quote!(&__decoded));
        quote! {
            let __decoded: Self = { #value };
            __input.at(#site).validate(__start, #verdict)?;
            __decoded
        }
    }
}

impl Fields<'_> {
    /// Statements that end in the value. `variant` is the name of a variant whose tag opens a bit run.
    pub fn read(self, path: &TokenStream, variant: Option<&str>) -> TokenStream {
        let (runs, checks) = self.checks();
        let has_ranges = self.body.prefix().is_none() && self.body.computed.iter().any(|own| own.enclosed().is_some());
        let scope = has_ranges.then(|| quote!(let __scope = __input.scope();));
        let mut code = quote!(#scope #runs);
        for (index, check) in checks.into_iter().enumerate() {
            let is_enclosed = self.body.prefix().is_some_and(|(_, payload)| payload.contains(&index));
            let method = if is_enclosed { quote!(require_enclosed) } else { quote!(require) };
            let check = check.map(|len| quote!(__input.#method(#len)?;)).unwrap_or_default();
            let bits = self.expect_bits(index).or_else(|| self.fill_before(index)).unwrap_or_default();
            code.extend([self.read_boundary(index), check, bits, self.read_part(index, variant)]);
        }
        code.extend(self.read_boundary(self.body.parts.len()));
        code.extend(self.body.computed.iter().map(|computed| self.verify(computed)));
        if self.emitter.layout.is_converted {
            return quote!(#code __value0);
        }
        let fields = self.body.fields.iter().enumerate().filter_map(|(index, field)| {
            let member = field.member.as_ref()?;
            let value = self
                .body
                .computed(index)
                .map_or_else(|| local("value", index).into_token_stream(), |_| self.placeholder(index));
            Some(quote!(#member: #value))
        });
        quote!(#code #path { #(#fields),* })
    }

    /// Declares a decoded field, and what expressions see of it.
    pub fn declare(self, field: usize, value: &TokenStream) -> TokenStream {
        let (name, seen, ty) = (local("value", field), local("seen", field), self.seen_type(field));
        let seen = self.body.is_seen(field).then(|| quote!(let #seen = &#name;));
        quote!(let #name: #ty = #value; #seen)
    }

    /// Declares a field from the expression that reads its wire type.
    fn declare_read(self, field: usize, mut value: TokenStream, describes: bool) -> TokenStream {
        let own = &self.body.fields[field];
        if own.bitflags.is_some() {
            let ty = &own.ty;
            value = quote!(<#ty>::from_bits_retain(#value));
        }
        if own.member.is_none() {
            let is_count =
                self.body.computed(field).is_some_and(|computed| matches!(computed.source, Source::Count { .. }));
            let role = if is_count { "count" } else { "length" };
            value = quote!({ let __read = #value; __input.label(#role); __read });
        } else if describes
            && self.body.computed(field).is_none()
            && (self.is_converted(field) || !crate::spelling::is_fixed(&own.ty))
        {
            let ty = &own.ty;
            value = quote!({
                let __read: #ty = #value;
                use __p::{ViaDebug as _, ViaNothing as _};
                __input.describe((&__p::Shown(&__read)).shown());
                __read
            });
        }
        let absent = own.when.as_ref().map(|_| self.default(field));
        self.declare(field, &self.if_present(Some(field), value, absent))
    }

    fn read_part(self, index: usize, variant: Option<&str>) -> TokenStream {
        if let Some((computed, payload)) = self.body.prefix().filter(|(computed, _)| computed.part == index) {
            let (prefix, ctx, shape) = (self.prefix_of(computed), self.computed_ctx(computed), self.sum(payload));
            let (own, site) = (&self.body.fields[computed.field], self.site(Some(computed.field)));
            let role = if own.member.is_some() { "" } else { "length" };
            return quote!(let __after = #prefix.enter(#role, #shape.size(), #ctx, __input.at(#site))?;);
        }
        let part = &self.body.parts[index];
        if let PartKind::Filler(Codec::Seek) = part.kind {
            return self.seek(index);
        }
        let call = self.decode_part(index);
        match (&part.kind, part.field) {
            (PartKind::Value(codec), Some(field)) => {
                self.declare_read(field, call.unwrap_or_default(), is_opaque(codec))
            }
            (PartKind::Skip, Some(field)) => self.declare(field, &self.default(field)),
            (PartKind::Bits(run), _) => self.read_bit_run(index, run, variant),
            _ => self.if_filled(part.field, quote!(#call;)),
        }
    }

    fn read_bit_run(self, index: usize, run: &[BitField], variant: Option<&str>) -> TokenStream {
        let (field, bits, int) =
            (self.body.parts[index].field, local("bits", index), self.int(&run[0].int).typed_value());
        let site = self.site(field);
        if let (Some(field), Some(_)) = (field, run[0].int.flowing) {
            return self.declare_read(field, quote!(#int.take(__input.at(#site))?), false);
        }
        let load = match self.shift(index) {
            Some(shift) => quote!(#int.load_in(#shift, __input.at(#site))?),
            None => quote!(#int.load(__input.at(#site))?),
        };
        let load = self.if_present(field, load, Some(quote!(0)));
        let members = run.iter().map(|member| {
            let (int, site) = (self.int(&member.int).typed_value(), self.site(member.field));
            let Some(field) = member.field else {
                return quote! {
                    #int.unpack::<__p::i128, _>(#bits, __input.at(#site))?;
                    __input.label("tag");
                    __input.chosen(#variant);
                };
            };
            let ty = self.wire_type(field);
            let unpack = |ty| quote!(#int.unpack::<#ty, _>(#bits, __input.at(#site))?);
            let value = if self.is_gated(field) {
                let gated = unpack(quote!(__p::Gated<__Gate, #ty>));
                quote!(<__Gate as __p::Through<#ty>>::back(#gated))
            } else {
                unpack(ty)
            };
            self.declare_read(field, value, true)
        });
        quote!(let #bits = #load; #(#members)*)
    }

    /// Before a part: works out the lengths and counts that have just been read, and moves the end of the input.
    fn read_boundary(self, index: usize) -> TokenStream {
        let mut code = self.mark(index, &quote!(__input)).unwrap_or_default();
        if self.body.packing.has_cursor() && self.body.computed.iter().any(|computed| computed.part == index) {
            let at = local("at", index);
            code.extend(quote!(let #at = __input.bit_mark();));
        }
        // These come first: a length that is wrong by itself is an error even if the input ends early as well.
        let just_read = self.body.computed.iter().filter(|own| own.part + 1 == index && own.timing != Timing::Prefix);
        code.extend(just_read.filter_map(|computed| self.decode_amount(computed)));
        if let Some((computed, payload)) = self.body.prefix() {
            let site = self.site(Some(computed.field));
            code.extend((payload.end == index).then(|| quote!(__input.at(#site).leave(__after)?;)));
            return code;
        }
        let (mut moved, mut ends) = (false, Vec::new());
        for computed in &self.body.computed {
            let (Some(enclosed), Source::Len { parts, .. }) = (computed.enclosed(), &computed.source) else { continue };
            let (field, end) = (Some(computed.field), local("end", computed.field));
            let site = self.site(field);
            if enclosed.start == index {
                let (own, start) = (local("mark", computed.part), local("mark", parts.start));
                let (len, unread) = (local("len", computed.field), self.sum(enclosed.clone()));
                let found = quote!(__p::Some(__input.at(#site).end_of(__scope, #own, #start, #len, #unread)?));
                let found = self.if_present(field, found, Some(quote!(__p::None)));
                code.extend(quote!(let #end = #found;));
            }
            if enclosed.end == index {
                code.extend(quote!(__input.at(#site).reached(#end)?;));
            }
            moved |= enclosed.start == index || enclosed.end == index;
            ends.extend(enclosed.contains(&index).then_some(end));
        }
        code.extend(moved.then(|| quote!(__input.limit(__scope, [#(#ends),*])?;)));
        code
    }

    /// Declares the length or count that a computed field stands for, if it is one of those.
    fn decode_amount(self, computed: &Computed) -> Option<TokenStream> {
        let (field, prefix) = (computed.field, self.prefix_of(computed)?);
        let (site, value, len) = (self.site(Some(field)), local("value", field), local("len", field));
        let (own, after) = (local("mark", computed.part), local("mark", computed.part + 1));
        let decoded =
            self.locate(&local("at", computed.part), quote!(#prefix.decode(#value, [#own, #after], __input.at(#site))));
        let decoded = self.if_present(Some(field), quote!(#decoded?), Some(quote!(0)));
        Some(quote!(let #len = #decoded;))
    }

    /// Checks a computed field that has not already steered the reading.
    fn verify(self, computed: &Computed) -> TokenStream {
        let (field, own) = (computed.field, local("mark", computed.part));
        let (site, value, len) = (self.site(Some(field)), local("value", field), local("len", field));
        let input = quote!(__input.at(#site));
        let check = match &computed.source {
            Source::Tag(_) | Source::Offset { .. } | Source::Value { is_checked: false, .. } => {
                return TokenStream::new();
            }
            Source::Count { list, .. } if self.is_converted(*list) => return TokenStream::new(),
            Source::Len { .. } if computed.enclosed().is_some() => return TokenStream::new(),
            Source::Len { parts, .. } => {
                let (start, end) = (local("mark", parts.start), local("mark", parts.end));
                quote!(__p::agrees(#own, #len, #end - #start, #input))
            }
            Source::Count { .. } | Source::Fields { .. } => {
                let count = self.count(computed, &|list| quote!(__p::Count::count(#list)));
                quote!(__p::agrees(#own, #len, #count, #input))
            }
            Source::Value { expr, .. } => {
                let expected = self.operand(expr);
                quote!(__p::agrees(#own, #value, #expected, #input))
            }
            Source::Checksum { ty, parts } => {
                let (start, end, after) =
                    (local("mark", parts.start), local("mark", parts.end), local("mark", computed.part + 1));
                let (int, ctx) = (self.int(&computed.int).typed_value(), self.computed_ctx(computed));
                quote_spanned!(located(ty)=> __p::verify::<#ty, _, _>(#ctx, ([#start, #end], [#own, #after]), (#int, #value), #input))
            }
        };
        let check = self.locate(&local("at", computed.part), check);
        self.if_present(Some(field), quote!(#check?;), None)
    }
}

/// Whether `explain` shows the value as one line of raw bytes or a raw number, to which its `Debug` text can be added.
fn is_opaque(codec: &Codec) -> bool {
    use Codec::{Delimited, Each, Flagged, NulPadded, PadTo, Padded, Repr, SomeIf, Trailing, Via, With};
    let is_number = |layer: &Codec| matches!(layer, Via(via, _) if crate::spelling::width(&via.wire).is_some());
    codec.layers().any(|layer| matches!(layer, With(_) | Repr(_)) || is_number(layer))
        && !codec.layers().any(|layer| {
            matches!(
                layer,
                Each(_)
                    | Delimited(..)
                    | NulPadded(..)
                    | Padded(..)
                    | PadTo(..)
                    | Flagged(..)
                    | SomeIf(..)
                    | Trailing(_)
            )
        })
}
