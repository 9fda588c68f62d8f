//! From one field to its parts: fillers, bit runs, prefixes and the value.

use quote::ToTokens;

use super::around::Around;
use super::bits::{first_int, take_reserved};
use super::builder::{Builder, Draft, FieldParts, Subject};
use super::claims::Claims;
use crate::model::{BitField, Codec, Field, PartKind};
use crate::syntax::attrs::{COUNT, ENDS, FILLINGS, LEN, LENGTHS, PADDED, PREFIX_OPTIONS, SOURCES};
use crate::syntax::{Attrs, IntName, Padding, Slot};

impl Builder<'_> {
    pub(super) fn field(&mut self, index: usize, mut attrs: Attrs, claims: &Claims) {
        let (start, starts_in_run) = (self.body.parts.len(), self.run.has_field());
        if attrs.skip.is_some() {
            if self.run.is_unfinished() {
                self.skipped_in_run.push(index)
            } else {
                self.push(Some(index), PartKind::Skip)
            }
            self.field_parts[index] =
                FieldParts { parts: start..start, starts_in_run, ends_in_run: self.run.is_unfinished() };
            return;
        }
        let mut around = claims.apply(index, &attrs, self.around(index, &attrs));
        let own = &self.body.fields[index];
        around.ty = Some(own.bitflags.as_ref().unwrap_or(&own.ty).clone());
        if self.body.packing.has_cursor() {
            return self.field_at_cursor(index, &attrs, around, claims);
        }
        let after = Around { scope: self.scope(index + 1), ..around.clone() };

        let reserved = if self.run.is_unfinished() { None } else { take_reserved(&mut attrs) };
        let shares_bytes = reserved.is_none();
        around.reserved = reserved.unwrap_or_default();

        self.reserve_bits(index, &mut attrs.pad);
        let mut before = self.lowering.fillers_before(&attrs, &around);
        if !self.body.fields[index].optional {
            before.drain(..).for_each(|filler| self.push(Some(index), PartKind::Filler(filler)));
        }
        self.value(index, &mut attrs, around, before, shares_bytes);
        let end = self.body.parts.len();
        if attrs.magic_after.is_some() {
            let magic = Attrs { magic_after: attrs.magic_after.take(), ..Attrs::default() };
            self.fillers_after(index, &magic, &after);
        }
        self.reserve_bits(index, &mut attrs.pad_after);
        // A field's own reserved bits belong to the byte that it ends in.
        let finished_run = self.body.parts.get(end).is_some_and(|part| matches!(part.kind, PartKind::Bits(_)));
        self.field_parts[index] = FieldParts {
            parts: start..end + usize::from(finished_run),
            starts_in_run,
            ends_in_run: self.run.is_unfinished(),
        };
        self.fillers_after(index, &attrs, &after);
    }

    fn fillers_after(&mut self, index: usize, attrs: &Attrs, around: &Around<'_>) {
        for filler in self.lowering.fillers_after(attrs, around) {
            self.push(Some(index), PartKind::Filler(filler));
        }
    }

    /// Adds the value itself. A length or count that shares its bytes with other fields becomes a separate prefix.
    fn value(
        &mut self,
        index: usize,
        attrs: &mut Attrs,
        mut around: Around<'_>,
        before: Vec<Codec>,
        shares_bytes: bool,
    ) {
        let first = first_int(attrs).cloned();
        let in_run = shares_bytes
            && first
                .as_ref()
                .and_then(|int| int.kind.bits())
                .is_some_and(|bits| self.run.is_unfinished() || bits % 8 != 0);
        let only_an_int = !attrs.has(LENGTHS | ENDS);
        if let Some(name) = attrs.first(if only_an_int { FILLINGS } else { PADDED }).filter(|_| in_run) {
            self.errors.at(name, format!("`{name}` cannot go on a field that shares its bytes with others"));
        }
        match first {
            Some(int) if attrs.has(SOURCES) || (in_run && only_an_int) => {
                return self.integer(index, &int, attrs, &around, in_run);
            }
            Some(int) if in_run && attrs.has(LEN | COUNT) => {
                let is_len = attrs.len.is_some();
                let subject = if is_len { Subject::NextPart } else { Subject::Count(index) };
                let prefix = self.prefix(self.body.fields[index].site.clone(), &int, attrs, &around, subject);
                if is_len {
                    around.open = true;
                } else {
                    around.counted_by = Some(prefix);
                }
                attrs.remove(PREFIX_OPTIONS | if is_len { LEN } else { COUNT });
            }
            _ => {}
        }
        let codec = self.lowering.codec(attrs, &around, before, Vec::new());
        self.push(Some(index), PartKind::Value(codec));
    }

    /// Adds a prefix as a computed field without a name.
    pub(super) fn prefix(
        &mut self,
        site: String,
        int: &IntName,
        attrs: &Attrs,
        around: &Around<'_>,
        subject: Subject,
    ) -> usize {
        let field = self.body.fields.len();
        self.body.fields.push(Field::prefix(site));
        let own = Attrs { ctx: None, len: None, ..attrs.clone() };
        self.integer(
            field,
            int,
            &own,
            around,
            !self.body.packing.has_cursor() && (self.run.is_unfinished() || int.kind.is_partial()),
        );
        self.drafts.push(Draft {
            field,
            subject,
            attrs: own,
            visible: around.scope.visible,
            at: int.written.to_token_stream(),
        });
        field
    }

    /// Adds a field that is nothing but an integer.
    pub(super) fn integer(&mut self, field: usize, int: &IntName, attrs: &Attrs, around: &Around<'_>, in_run: bool) {
        if in_run && int.kind.is_fixed() {
            self.run.add(Some(field), int, &around.order, &int.written);
            return self.settle_run(Some(field));
        }
        let int = self.lowering.int(int, attrs, around);
        let kind = match &attrs.ctx {
            _ if int.is_fixed() => PartKind::Bits(vec![BitField { field: Some(field), int }]),
            Some(ctx) => {
                PartKind::Value(Codec::WithCtx(self.lowering.expr(&ctx.value, around.scope), Codec::Repr(int).into()))
            }
            None => PartKind::Value(Codec::Repr(int)),
        };
        self.push(Some(field), kind);
    }

    /// Moves reserved bits from `padding` into the bit run. Whole bytes outside a run stay, and become a filler.
    fn reserve_bits(&mut self, field: usize, padding: &mut Option<Slot<Padding>>) {
        let in_run = self.run.is_unfinished();
        if let Some(Slot { name, value: Padding::Bits(bits) }) =
            padding.take_if(|padding| matches!(padding.value, Padding::Bits(bits) if in_run || bits % 8 != 0))
        {
            self.run.reserve(bits, name);
            self.settle_run(Some(field));
        }
    }
}
