//! Neighbouring big-endian numbers, which the runtime can write with one vector shuffle.

use std::ops::Range;

use proc_macro2::TokenStream;
use quote::quote;

use super::fields::Fields;
use crate::model::{Codec, Order, PartKind, Place};
use crate::spelling;

const VECTOR_BYTES: usize = 16;
const MOST_FIELDS: usize = 8;
/// Fewer swaps than this are as quick one by one.
const LEAST_SWAPS: usize = 4;

impl Fields<'_> {
    /// The size of a part that is spelt as a big-endian number, and whose presence does not depend on a field.
    fn number_width(self, index: usize) -> Option<usize> {
        let part = &self.body.parts[index];
        let field = part.field.filter(|field| !self.is_gated(*field))?;
        let is_big = matches!(part.kind, PartKind::Value(Codec::Plain(Order::Big, Place::Closed)));
        // A condition is evaluated once more here, which only one that cannot change its mind will bear.
        let is_steady = self.body.when_of(part.field).is_none_or(|when| !self.body.may_vary(when));
        let is_steady = is_steady && self.body.computed(field).is_none();
        spelling::width(&self.body.fields[field].ty).filter(|_| is_big && is_steady && self.is_surely_fixed(index))
    }

    /// The numbers from the part `start` on, if they fill a vector: part of one is no gain. Only a part that `joins`
    /// can follow another.
    pub fn shuffled(self, start: usize, joins: &dyn Fn(usize) -> bool) -> Option<Range<usize>> {
        let (mut end, mut bytes, mut swaps) = (start, 0, 0);
        while end < self.body.parts.len().min(start + MOST_FIELDS) && (end == start || joins(end)) {
            let Some(width) = self.number_width(end).filter(|width| bytes + width <= VECTOR_BYTES) else { break };
            (end, bytes, swaps) = (end + 1, bytes + width, swaps + usize::from(width > 1));
        }
        (bytes == VECTOR_BYTES && swaps >= LEAST_SWAPS).then_some(start..end)
    }

    /// Writes them together if all are present.
    pub fn write_shuffled(self, parts: Range<usize>) -> TokenStream {
        let fields: Vec<_> = parts.clone().filter_map(|index| self.body.parts[index].field).collect();
        let values = fields.iter().map(|field| self.wire_value(*field));
        let sites = fields.iter().map(|field| self.site(Some(*field)));
        let together = quote!(__p::Numbers::write((#(#values),*), [#(#sites),*], __ctx, __out)?;);
        let whens = fields.iter().filter_map(|field| self.body.when_of(Some(*field)));
        let conditions: Vec<_> = whens.map(|when| self.condition(when)).collect();
        if conditions.is_empty() {
            return together;
        }
        let singly = parts.map(|index| self.encode_part(index));
        quote!(if #((#conditions))&&* { #together } else { #(#singly)* })
    }
}
