//! Where in a byte each part starts and ends. Only the compiler knows which fields are of `bits` types, so it works
//! that out, and refuses a part that needs a boundary where none is sure.

use std::ops::Range;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote};

use super::assertions::call_at;
use super::fields::Fields;
use super::{Emitter, local};
use crate::model::{Across, Body, Codec, Enum, Kind, Mode, PartKind, Source, Step, Tagging};
use crate::tokens::mentions;

/// Parts that are all there or all absent, or else the edge of a range, which has none.
struct Stretch {
    parts: Range<usize>,
    field: Option<usize>,
    edge: Option<TokenStream>,
}

impl Emitter<'_> {
    /// The constants that [`Fields::flows`] names.
    pub(super) fn flow_constants(self) -> Vec<TokenStream> {
        let declare = |body| {
            let fields = self.over(body);
            let (name, (count, flows)) = (fields.flows_name()?, fields.flow_list());
            Some(quote!(const #name: __p::Flows<#count> = #flows;))
        };
        let whole = self.is_recursive().then(|| {
            let (name, flow) = (self.whole_name(), self.flow(&quote!(false)));
            quote!(const #name: __p::Flow = #flow;)
        });
        self.layout.bodies().into_iter().filter_map(declare).chain(whole).collect()
    }

    fn whole_name(self) -> Ident {
        local(if self.decodes() { "READ_FLOW" } else { "WRITE_FLOW" }, 0)
    }

    fn is_recursive(self) -> bool {
        let recurs = |body: &&Body| (0..body.parts.len()).any(|index| self.over(body).is_recursive(index));
        self.layout.bits.is_some() && self.layout.bodies().iter().any(recurs)
    }

    /// The field trait's constant. Any other type is whole bytes, as its check proves.
    pub(super) fn flow_item(self) -> Option<TokenStream> {
        let flow = self.layout.bits.map(|_| self.flow(&quote!(__F::HAS_TAG)))?;
        Some(quote!(const FLOW: __p::Flow = #flow;))
    }

    /// The calls that check them, for a type whose path is `own`.
    pub(super) fn flow_checks(self, own: &TokenStream) -> Vec<TokenStream> {
        let idents: Vec<_> = match &self.layout.kind {
            Kind::Struct(_) => vec![&self.layout.ident],
            Kind::Enum(data) => data.variants.iter().map(|variant| &variant.ident).collect(),
        };
        let check = |(body, at): (&Body, &Ident)| {
            let (fields, packing) = (self.over(body), body.packing);
            let name = fields.flows_name()?;
            let sites = fields
                .stretches()
                .into_iter()
                .map(|own| own.field.map_or(&body.site, |field| &body.fields[field].site));
            let names: String = [&body.site].into_iter().chain(sites).flat_map(|site| [site.as_str(), " "]).collect();
            let (is_bits, is_free) =
                (self.layout.bits.is_some(), packing.across == Across::Unstated && !packing.has_cursor());
            let (top, bottom) = (!packing.lsb_first, packing.lsb_first || is_free);
            Some(call_at(at, "check_flows", &quote!(&#own::#name, #is_bits, [#top, #bottom], #names)))
        };
        let mut checks: Vec<_> = self.layout.bodies().into_iter().zip(idents).filter_map(check).collect();
        if let (Some(lsb_first), true) = (self.layout.bits, self.is_recursive()) {
            let flow = self.whole_name();
            checks.push(call_at(
                &self.layout.ident,
                "ensure",
                &quote!(#own::#flow.starts_anywhere(#lsb_first), #RECURSIVE),
            ));
        }
        checks
    }

    /// The flow of a type that has a cursor in all its bodies. `has_tag` says whether another field holds its tag.
    fn flow(self, has_tag: &TokenStream) -> TokenStream {
        let names = self.layout.bodies().into_iter().filter_map(|body| self.over(body).flows_name());
        let (bodies, head) = (names.map(|name| quote!(Self::#name.from(1))), self.head_flow(has_tag));
        let dispatch = match &self.layout.kind {
            Kind::Enum(data) if matches!(data.tagging, Tagging::None) => {
                let magics = data.variants.iter().map(|variant| self.variant_magic(variant));
                Some(quote!(.then(__p::Flow::of_dispatch(&[#(#magics),*]))))
            }
            Kind::Enum(_) | Kind::Struct(_) => None,
        };
        quote!(#head #dispatch.then(__p::Flows([#(#bodies),*]).any()))
    }

    /// What comes before a body: the boundary that `align` and offsets count from, and an enum's magic and tag.
    fn head_flow(self, has_tag: &TokenStream) -> TokenStream {
        let is_counted = self.layout.bodies().iter().any(|body| body.needs_start());
        let start = if is_counted { quote!(__p::Flow::BYTES) } else { quote!(__p::Flow::EMPTY) };
        let Kind::Enum(data) = &self.layout.kind else { return start };
        let magic = self.magic_path(data).map(|path| quote!(.then(#path::FLOW)));
        let tag =
            self.own_tag_type(data).map(|int| quote!(.then(if #has_tag { __p::Flow::EMPTY } else { #int::FLOW })));
        quote!(#start #magic #tag)
    }

    /// For an enum whose tag is bits: lets a decoder fetch those that every variant starts with.
    pub(super) fn expect_variant(self, data: &Enum) -> Option<TokenStream> {
        let Tagging::Own(int) = &data.tagging else { return None };
        let flow = int.flowing.map(|_| self.flow(&self.has_tag(data)))?;
        Some(quote!(__input.expect_bits(const { #flow.lead })?;))
    }
}

const RECURSIVE: &str = "a `bits` type that contains itself must be able to start anywhere in a byte: move the fields that \
                         need a boundary out of it";

impl Fields<'_> {
    fn flows_name(self) -> Option<Ident> {
        let bodies = self.body.may_have_bits().then(|| self.emitter.layout.bodies())?;
        let body = bodies.iter().position(|body| std::ptr::eq(*body, self.body))?;
        Some(local(if self.emitter.decodes() { "READ_FLOWS" } else { "WRITE_FLOWS" }, body))
    }

    /// The constant with the body's flows, and the index in it of the stretch that has this part.
    fn flows(self, part: usize) -> Option<(Ident, Literal, bool)> {
        let name = self.flows_name()?;
        let (index, own) = self.stretches().into_iter().enumerate().find(|(_, own)| own.parts.contains(&part))?;
        Some((name, Literal::usize_unsuffixed(index + 1), own.parts.start == part))
    }

    fn stretches(self) -> Vec<Stretch> {
        let (body, mut all) = (self.body, Vec::<Stretch>::new());
        let mut ranges: Vec<_> = body.computed.iter().filter_map(|computed| computed.source.parts()).collect();
        // Without a cursor, a part that is measured by itself is measured in bytes.
        let measured =
            body.ahead.iter().filter_map(|step| if let Step::Size(part) = step { Some(*part..part + 1) } else { None });
        ranges.extend(measured.filter(|parts| !body.packing.has_cursor() && self.is_opaque(parts.start)));
        let condition = |field| {
            body.when_of(field)
                .filter(|when| !body.may_vary(when))
                .map(|when| when.written.to_token_stream().to_string())
        };
        for index in 0..=body.parts.len() {
            let owner = |parts: &[crate::model::Part]| parts.iter().rev().find_map(|part| part.field);
            if ranges.iter().any(|range| range.end == index) {
                all.push(Stretch {
                    parts: index..index,
                    field: owner(&body.parts[..index]),
                    edge: Some(quote!(RANGE_END)),
                });
            }
            let Some(part) = body.parts.get(index) else { break };
            if ranges.iter().any(|range| range.start == index) {
                all.push(Stretch { parts: index..index, field: part.field, edge: Some(quote!(RANGE_START)) });
            }
            let joins = |last: &&mut Stretch| {
                let is_tied = last.field == part.field
                    || condition(part.field).is_some_and(|own| Some(own) == condition(last.field));
                last.edge.is_none() && body.packing.has_cursor() && body.when_of(part.field).is_some() && is_tied
            };
            match all.last_mut().filter(joins) {
                Some(last) => last.parts.end += 1,
                None => all.push(Stretch { parts: index..index + 1, field: part.field, edge: None }),
            }
        }
        all
    }

    /// The `Flows` of what comes before the body and of each stretch, and their number.
    fn flow_list(self) -> (Literal, TokenStream) {
        let flow = |Stretch { parts, field, edge }| {
            if let Some(edge) = edge {
                return quote!(__p::Flow::#edge);
            }
            let is_filler = matches!(self.body.parts[parts.start].kind, PartKind::Filler(_));
            let is_optional = self.body.when_of(field).is_some() || (is_filler && self.body.is_optional(field));
            let (mut flows, optional) =
                (parts.map(|index| self.part_flow(index)), is_optional.then(|| quote!(.optional())));
            let first = flows.next();
            quote!(#first #(.then(#flows))* #optional)
        };
        let flows: Vec<_> = self.stretches().into_iter().map(flow).collect();
        let head = if self.body.packing.has_cursor() {
            self.emitter.head_flow(&quote!(false))
        } else {
            quote!(__p::Flow::BYTES)
        };
        (Literal::usize_unsuffixed(1 + flows.len()), quote!(__p::Flows([#head, #(#flows),*])))
    }

    fn is_opaque(self, index: usize) -> bool {
        let part = &self.body.parts[index];
        matches!(part.kind, PartKind::Value(_)) && part.field.is_some_and(|field| self.body.fields[field].is_opaque)
    }

    /// Whether the part is of a type that mentions the `bits` type itself, whose flow cannot be asked for.
    fn is_recursive(self, index: usize) -> bool {
        let (part, layout) = (&self.body.parts[index], self.emitter.layout);
        let (PartKind::Value(codec), Some(field), Some(_)) = (&part.kind, part.field, layout.bits) else {
            return false;
        };
        let (wires, ty) = (codec.layers().filter_map(Codec::converts_to), &self.body.fields[field].ty);
        let types = if layout.is_converted { quote!(#(#wires)*) } else { quote!(#ty #(#wires)*) };
        mentions(&types, &|ident| ident == "Self" || *ident == layout.ident)
            && !codec.layers().any(|layer| matches!(layer, Codec::With(_) | Codec::Repr(_)))
    }

    fn part_flow(self, index: usize) -> TokenStream {
        let (packing, bytes) = (self.body.packing, quote!(__p::Flow::BYTES));
        let lsb_first = packing.lsb_first;
        match &self.body.parts[index].kind {
            PartKind::Skip => quote!(__p::Flow::EMPTY),
            PartKind::Filler(Codec::Seek) => bytes,
            PartKind::Bits(run) if run[0].int.flowing.is_some() => {
                let int = self.probe().int(&run[0].int).ty;
                quote!(<#int as __p::Int<()>>::FLOW)
            }
            PartKind::Bits(run) if self.may_shift(index) => {
                let bits = 8 * run[0].int.bytes;
                quote!(__p::Flow::bits(#lsb_first, #bits, true))
            }
            PartKind::Filler(Codec::Align(_)) if self.may_shift(index) => quote!(__p::Flow::FILL),
            PartKind::Value(codec) if self.is_recursive(index) => {
                let any = quote!(__p::Flow::any(#lsb_first));
                if codec.layers().all(Codec::starts_anywhere) { any } else { quote!(#bytes.then(#any)) }
            }
            PartKind::Value(_) if self.is_opaque(index) && packing.across == Across::Never => {
                let own = self.constant(index, "FLOW");
                quote!(#own.alone())
            }
            PartKind::Filler(_) | PartKind::Value(_) if packing.has_cursor() || self.is_opaque(index) => {
                self.constant(index, "FLOW").unwrap_or(bytes)
            }
            PartKind::Bits(_) | PartKind::Filler(_) | PartKind::Value(_) => bytes,
        }
    }

    /// In a body without a cursor: whether a `bits` type may leave a run or an `align` inside a byte, and the part
    /// can go on from there.
    fn may_shift(self, index: usize) -> bool {
        let (body, aligns) =
            (self.body, |index: usize| matches!(self.body.parts[index].kind, PartKind::Filler(Codec::Align(_))));
        if body.packing.mode != Mode::Runs
            || !(0..index).any(|earlier| self.is_opaque(earlier))
            || body.ahead.contains(&Step::Size(index))
        {
            return false;
        }
        let PartKind::Bits(run) = &body.parts[index].kind else { return aligns(index) };
        let is_placed = body.computed.iter().any(|own| {
            own.part == index
                && matches!(own.source, Source::Len { .. } | Source::Checksum { .. } | Source::Offset { .. })
        });
        let agrees = run[0].int.bytes == 1 || run[0].int.order.flows(body.packing.lsb_first);
        let can_end = (index + 1..body.parts.len()).any(|later| self.is_opaque(later) || aligns(later));
        body.packing.across == Across::Flows && agrees && can_end && !is_placed
    }

    /// For such a part: a constant that is the direction of the bits if it may start inside a byte, and else `None`.
    pub fn shift(self, index: usize) -> Option<TokenStream> {
        let ((name, stretch, _), lsb_first) =
            (self.may_shift(index).then(|| self.flows(index))??, self.body.packing.lsb_first);
        Some(quote!(const { Self::#name.shift(#stretch, #lsb_first) }))
    }

    /// Before an `align`: passes over the rest of a byte that a `bits` type has left unfinished.
    pub fn fill_before(self, index: usize) -> Option<TokenStream> {
        let shift = self.shift(index).filter(|_| matches!(self.body.parts[index].kind, PartKind::Filler(_)))?;
        let fill = if self.emitter.decodes() { quote!(__input.skip_fill();) } else { quote!(__out.fill_byte()?;) };
        Some(self.if_filled(self.body.parts[index].field, quote!(if #shift.is_some() { #fill })))
    }

    /// Lets the cursor fetch or store the bits from this part on together, unless it does with those before.
    pub fn expect_bits(self, index: usize) -> Option<TokenStream> {
        let (name, stretch, is_first) = self.body.packing.has_cursor().then(|| self.flows(index))??;
        let starts_range = self
            .body
            .computed
            .iter()
            .filter_map(|own| own.source.parts())
            .any(|parts| [parts.start, parts.end].contains(&index));
        let follows = index.checked_sub(1).is_some_and(|before| self.is_surely_bits(before)) && !starts_range;
        let cursor = if self.emitter.decodes() { quote!(__input) } else { quote!(__out) };
        (is_first && !follows).then(|| quote!(#cursor.expect_bits(const { Self::#name.lead(#stretch) })?;))
    }

    /// Whether the attributes show that a part is always the same number of bits.
    fn is_surely_bits(self, index: usize) -> bool {
        let part = &self.body.parts[index];
        let int = if let PartKind::Value(Codec::Repr(int)) = &part.kind { Some(int) } else { None };
        let is_exact = int.is_some_and(|int| int.flowing.is_some() && int.is_fixed())
            || matches!(part.kind, PartKind::Filler(Codec::PadBits(..)));
        is_exact && self.body.when_of(part.field).is_none() && !self.body.is_optional(part.field)
    }

    /// A decoder's `call`, with an error at the position `at` given its bit.
    pub fn locate(self, at: &dyn ToTokens, call: TokenStream) -> TokenStream {
        if !self.body.packing.has_cursor() {
            return call;
        }
        quote!(__p::located(#at, #call, __input))
    }
}
