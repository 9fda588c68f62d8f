//! Groups of fields in which a `Computed` one describes the others.

use super::fields::Fields;
use crate::model::layout::*;

impl Fields<'_> {
    /// Keeps a place for a computed field, whose source has yet to be added, and sometimes puts a field after it.
    fn reserve(&mut self) -> usize {
        let at = self.push(Slot::default());
        if self.generator.dice.one_in(3) {
            self.attempt(Self::add_single);
        }
        at
    }

    fn compute(&mut self, at: usize, source: Source, prefix: Prefix) {
        self.slots[at] = Slot::of(Content::Computed(source, prefix));
    }

    /// Adds a few fields, and returns the first and the last.
    fn add_range(&mut self) -> (usize, usize) {
        self.reach_boundary();
        let first = self.slots.len();
        self.generator.budget = self.generator.budget.saturating_sub(1);
        if self.generator.dice.one_in(2) {
            self.add_group();
        }
        self.add_single();
        (first, self.slots.len() - 1)
    }

    pub fn add_measured(&mut self) {
        let prefix = self.generator.len(&self.place);
        let without_self = Prefix { includes_self: false, ..prefix };
        if self.generator.dice.one_in(4) {
            let ((first, last), at) = (self.add_range(), self.push(Slot::default()));
            return self.compute(at, Source::Len(first, last), without_self);
        }
        let (at, (first, mut last)) = (self.reserve(), self.add_range());
        if self.generator.dice.one_in(2) {
            // The last field takes what the length leaves.
            let mut slot = self.generator.endless(&self.place);
            self.generator.add_fillers(&mut slot, &self.place);
            if !slot.is_flags() {
                self.generator.add_zeros(&mut slot, true, &self.place);
                self.generator.add_via(&mut slot);
            }
            last = self.push(slot);
        }
        if prefix.int.is_fixed() && !prefix.int.is_loose() && self.generator.dice.one_in(3) {
            self.compute(at, Source::Len(at, last), without_self);
        } else {
            self.compute(at, Source::Len(first, last), prefix);
        }
    }

    pub fn add_counted(&mut self) {
        let (prefix, is_after) = (self.generator.count(&self.place), self.generator.dice.one_in(4));
        let before = (!is_after).then(|| self.reserve());
        let mut slot = self.generator.list(&self.place);
        // Nothing has counted the elements of a `Lazy` by the time that a later count is verified.
        if let (Content::List(holder @ "Lazy<'a, _>", _), true) = (&mut slot.content, is_after) {
            *holder = "Vec<_>";
        }
        if is_after {
            self.generator.add_ends(&mut slot, &self.place);
        } else if slot.is_lazy() {
            slot.length = Length::Prefix(self.generator.len(&self.place));
        }
        self.generator.add_fillers(&mut slot, &self.place);
        self.generator.add_via(&mut slot);
        let list = self.push(slot);
        let at = before.unwrap_or_else(|| self.push(Slot::default()));
        self.compute(at, Source::Count(list), prefix);
    }

    /// A count of the fields that are present.
    pub fn add_tallied(&mut self) {
        let (at, first) = (self.reserve(), self.slots.len());
        for _ in 0..2 {
            let mut slot = self.generator.plain_number();
            self.generator.make_conditional(&mut slot, &self.place);
            self.push(slot);
        }
        let prefix = Prefix::plain(self.generator.int_in(&self.place));
        self.compute(at, Source::Present(first, first + 1), prefix);
    }

    pub fn add_tagged(&mut self) {
        let (at, int) = (self.reserve(), self.generator.tag_int(&self.place));
        let ty = self.generator.enum_tagged_outside(int, &self.place);
        let length = self.generator.maybe(3, |it| Length::Prefix(it.len(&self.place))).unwrap_or_default();
        let ctx = self.generator.ctx_for(ty, &self.place);
        let mut slot = Slot { length, ctx, ..Slot::of(Content::Nested("_", ty)) };
        self.generator.add_padding(&mut slot, &self.place);
        let field = self.push(slot);
        self.compute(at, Source::Tag(field), Prefix::plain(int));
    }

    pub fn add_checksummed(&mut self) {
        let sum = self.generator.dice.pick(&[Sum::InternetChecksum, Sum::Rolling]);
        let before = self.generator.dice.one_in(2).then(|| self.reserve());
        let (mut first, mut last) = self.add_range();
        let at = before.unwrap_or_else(|| self.push(Slot::default()));
        if self.generator.dice.one_in(2) {
            (first, last) = (first.min(at), last.max(at));
        }
        self.compute(at, Source::Checksum(sum, first, last), Prefix::plain(Int::unsigned(16)));
    }

    /// An `Option`, and a computed flag that announces it.
    pub fn add_flagged(&mut self) {
        let at = self.reserve();
        let mut slot = self.generator.text_or_bytes();
        self.generator.add_ends(&mut slot, &self.place);
        self.generator.add_fillers(&mut slot, &self.place);
        let field = self.push(Slot { presence: Presence::SomeIf(Expr::Remainder(Operand::Field(at), 2)), ..slot });
        let prefix = Prefix::plain(self.generator.int_in(&self.place));
        self.compute(at, Source::IsSome(field), prefix);
    }

    /// A number that follows from an expression, and that a decoder may be told to ignore.
    pub fn add_value(&mut self) {
        let (expr, prefix) = (self.generator.size(&self.place), Prefix::plain(self.generator.fixed_int()));
        let source = if self.generator.dice.one_in(3) { Source::Value(expr) } else { Source::Unchecked(expr) };
        self.push(Slot::of(Content::Computed(source, prefix)));
    }

    /// Offsets and some lengths, and then the fields that they point to, which end the type.
    pub fn add_pointed(&mut self) {
        let mut pointers = Vec::new();
        for _ in 0..1 + self.generator.dice.below(3) {
            pointers.push((self.generator.dice.one_in(2).then(|| self.push(Slot::default())), self.reserve()));
        }
        self.reach_boundary();
        for (len, offset) in pointers {
            let mut slot =
                if len.is_some() { self.generator.endless(&self.place) } else { self.generator.slot(&self.place) };
            self.generator.add_fillers(&mut slot, &self.place);
            let field = self.push(slot);
            let prefix = self.generator.len(&self.place);
            let limits = Limits { max: prefix.limits.max.map(|max| max + 40), ..prefix.limits };
            self.compute(offset, Source::Offset(field), Prefix { limits, includes_self: false, ..prefix });
            if let Some(len) = len {
                let prefix = Prefix::plain(self.generator.fixed_int());
                self.compute(len, Source::Len(field, field), prefix);
            }
        }
    }
}
