//! From one field to its parts, in a body that takes its bits from the cursor.

use quote::ToTokens;

use super::Lowering;
use super::around::Around;
use super::builder::{Builder, FieldParts, Subject};
use super::claims::Claims;
use super::packing::NO_DIRECTION;
use crate::model::{Across, Codec, Flowing, Int, IntKind, Mode, Order, Packing, PartKind};
use crate::spelling;
use crate::syntax::attrs::{ALIGN, SOURCES, UTF16};
use crate::syntax::{Attrs, IntName};

impl Lowering<'_> {
    /// An integer that takes the next bits, or else one of whole bytes that needs a boundary: `is_placed` says that
    /// something has to know which bytes it is in.
    pub(super) fn int_at_cursor(&self, name: &IntName, order: &Order, packing: Packing, is_placed: bool) -> Int {
        let (lsb_first, bits) = (packing.lsb_first, name.kind.bits().unwrap_or(0));
        let agrees = order.flows(lsb_first);
        let is_golomb = matches!(name.kind, IntKind::ExpGolomb { .. });
        if !is_golomb && !name.kind.is_partial() {
            let flows = bits > 0 && !is_placed && (agrees || packing.across == Across::Flows);
            let flowing = flows.then_some(Flowing { lsb_first, crosses: true });
            return Int { flowing, ..self.int_in_run(name, 0, bits, order, false) };
        }
        let at = name.written.to_token_stream();
        if is_placed {
            self.errors.at(at, "a length that includes itself must be whole bytes");
        } else if is_golomb && (!agrees || lsb_first) {
            self.errors
                .at(at, "an Exp-Golomb code is read from the top bit down: make the type `big`, without `lsb_first`");
        } else if bits > 8 && matches!(order, Order::Missing) {
            self.missing_order(at);
        } else if (bits > 8 || packing.across == Across::Flows) && !agrees && !self.order_reported.get() {
            self.errors.at(at, format!("the place of this integer is not known until run time, and {NO_DIRECTION}"));
        }
        let flowing = Some(Flowing { lsb_first, crosses: agrees });
        Int { flowing, ..self.int_in_run(name, 0, 0, order, false) }
    }
}

impl Builder<'_> {
    pub(super) fn field_at_cursor(&mut self, index: usize, attrs: &Attrs, mut around: Around<'_>, claims: &Claims) {
        let (start, own) = (self.body.parts.len(), &self.body.fields[index]);
        // Bytes that are sure to be on a boundary, or that have to be, keep the code that handles them in bulk.
        let is_aligned = attrs.has(ALIGN) || matches!(self.body.parts.last(), Some(last) if self.always_aligns(last));
        let is_bulk = (is_aligned && spelling::is_text(&own.ty)) || spelling::borrows_text(&own.ty) || attrs.has(UTF16);
        around.flows &= !is_bulk;
        let mut before = self.lowering.fillers_before(attrs, &around);
        let mut after = self.lowering.fillers_after(attrs, &Around { scope: self.scope(index + 1), ..around.clone() });
        // A field's reserved bits belong to the byte that it ends in, and so to a range that ends with it.
        let own_bits = after.iter().take_while(|filler| matches!(filler, Codec::PadBits(..) | Codec::FillByte)).count();
        let mut inside: Vec<_> = after.drain(..own_bits).collect();
        if !own.optional {
            before.drain(..).for_each(|filler| self.push(Some(index), PartKind::Filler(filler)));
        }
        match &attrs.repr {
            Some(int) if attrs.has(SOURCES) => self.integer(index, &int.value, attrs, &around, false),
            _ => {
                let inside = if self.body.fields[index].optional { std::mem::take(&mut inside) } else { Vec::new() };
                self.push(Some(index), PartKind::Value(self.lowering.codec(attrs, &around, before, inside)));
            }
        }
        inside.into_iter().for_each(|filler| self.push(Some(index), PartKind::Filler(filler)));
        if claims.subjects.iter().any(|(_, subject)| matches!(subject, Subject::Len(fields) if fields.end == index + 1))
        {
            self.fill_length();
        }
        self.field_parts[index] = FieldParts { parts: start..self.body.parts.len(), ..FieldParts::default() };
        after.into_iter().for_each(|filler| self.push(Some(index), PartKind::Filler(filler)));
    }

    fn always_aligns(&self, part: &crate::model::Part) -> bool {
        let is_present = self.body.when_of(part.field).is_none() && !self.body.is_optional(part.field);
        is_present && matches!(part.kind, PartKind::Filler(Codec::FillByte | Codec::Align(_)))
    }

    /// Ends the payload of a length, which is whole bytes.
    pub(super) fn fill_length(&mut self) {
        let is_filled = self.body.parts.last().is_some_and(|last| {
            self.always_aligns(last) || last.codec().is_some_and(|codec| matches!(codec, Codec::Rest(..)))
        });
        if self.body.packing.mode != Mode::Runs && !is_filled {
            self.push(None, PartKind::Filler(Codec::FillByte));
        }
    }
}
