//! Where the bounds checks go.
//!
//! Only the compiler knows which fields have a fixed size, so a check goes wherever a run might start. Those in the
//! middle of a run follow from the first, and the optimiser drops them with those of the primitives.

use std::ops::Range;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::fields::Fields;
use super::{Emitter, local};
use crate::model::{Amount, Codec, Computed, PartKind};
use crate::spelling;

impl Emitter<'_> {
    /// The constants that [`Fields::shared_shapes`] names.
    pub(super) fn shape_constants(self) -> Vec<TokenStream> {
        let declare = |body| {
            let fields = self.over(body);
            let (name, count, shapes) = (fields.shared_shapes()?, body.parts.len(), fields.shapes());
            Some(quote!(const #name: __p::Shapes<#count> = #shapes;))
        };
        self.layout.bodies().into_iter().filter_map(declare).collect()
    }
}

impl Fields<'_> {
    pub fn is_surely_fixed(self, index: usize) -> bool {
        let part = &self.body.parts[index];
        let field = part.field.map(|field| &self.body.fields[field]);
        let by_kind = match &part.kind {
            PartKind::Skip | PartKind::Bits(_) | PartKind::Filler(Codec::Magic(_)) => true,
            PartKind::Filler(Codec::Pad(len)) => !matches!(len, Amount::Runtime(_)),
            PartKind::Value(Codec::Repr(int)) => int.is_fixed(),
            PartKind::Value(Codec::Plain(..)) => {
                field.is_some_and(|field| field.bitflags.is_some() || spelling::is_fixed(&field.ty))
            }
            PartKind::Filler(_) | PartKind::Value(_) => false,
        };
        by_kind
            && !self.body.packing.has_cursor()
            && field.is_none_or(|field| !field.optional && (field.when.is_none() || self.hangs_on_ctx(index)))
    }

    /// The ranges of parts that a decoder reads inside a length. No check may reach across their ends.
    fn lengths(self) -> Vec<Range<usize>> {
        self.body.computed.iter().filter_map(Computed::enclosed).filter(|_| self.emitter.decodes()).collect()
    }

    /// Whether a run of more than one part may go on from this part.
    fn may_continue(self, index: usize) -> bool {
        let part = &self.body.parts[index];
        let is_dynamic = self.body.when_of(part.field).is_some() && !self.hangs_on_ctx(index);
        index + 1 < self.body.parts.len() && !is_dynamic && !part.codec().is_some_and(Codec::varies)
    }

    /// The name of a constant with the parts' shapes, if the body's shape and its runs both follow from those.
    pub fn shared_shapes(self) -> Option<Ident> {
        let parts = 0..self.body.parts.len();
        let is_constant = self.lengths().is_empty() && !parts.clone().any(|index| self.hangs_on_ctx(index));
        if !is_constant || !parts.into_iter().any(|index| self.may_continue(index)) {
            return None;
        }
        let body = self.emitter.layout.bodies().iter().position(|body| std::ptr::eq(*body, self.body))?;
        Some(local(if self.emitter.decodes() { "READ_PARTS" } else { "WRITE_PARTS" }, body))
    }

    /// The declaration of `__runs`, and for each part the length to check before it, if any.
    pub fn checks(self) -> (Option<TokenStream>, Vec<Option<TokenStream>>) {
        let (parts, bounds) = (0..self.body.parts.len(), self.lengths());
        let ends_bound = |index: usize| bounds.iter().any(|bound| bound.end == index + 1);
        let may_start = |index: usize| {
            index == 0
                || !self.is_surely_fixed(index - 1)
                || bounds.iter().any(|bound| bound.start == index || bound.end == index)
        };
        let check = |index| {
            let position = Literal::usize_unsuffixed(index);
            // A decoder's prefix checks for its own bytes and its payload's.
            let is_prefix = self.emitter.decodes() && self.body.prefix().is_some_and(|(own, _)| own.part == index);
            (self.may_continue(index) && !ends_bound(index) && may_start(index) && !is_prefix)
                .then(|| quote!(__runs[#position]))
        };
        let checks: Vec<_> = parts.clone().map(check).collect();
        let stop_at_bounds = |index, shape| if ends_bound(index) { quote!(#shape.or_more()) } else { shape };
        let runs = checks.iter().any(Option::is_some).then(|| match self.shared_shapes() {
            Some(name) => quote!(const { Self::#name.runs() }),
            None => self.combined(parts, &quote!(runs), &stop_at_bounds),
        });
        (runs.map(|runs| quote!(let __runs = #runs;)), checks)
    }
}
