//! The fields of a struct or a variant. They are added in groups, such as a `Computed` length with what it measures.

use super::parts::BOOL;
use super::{Generator, Place};
use crate::model::layout::*;

pub struct Fields<'g> {
    pub(super) generator: &'g mut Generator,
    pub(super) place: Place,
    pub(super) slots: Vec<Slot>,
}

impl Fields<'_> {
    /// Returns the field's index.
    pub fn push(&mut self, slot: Slot) -> usize {
        let is_number = matches!(slot.content, Content::Number(scalar, _) if scalar.is_castable());
        if is_number && slot.null.is_none() && matches!(slot.presence, Presence::Always | Presence::When(..)) {
            self.place.operands.push(Operand::Field(self.slots.len()));
        }
        self.slots.push(slot);
        self.slots.len() - 1
    }

    pub fn add_group(&mut self) {
        let choices = if self.generator.budget == 0 { 12 } else { 25 };
        match self.generator.dice.below(choices) {
            0..=9 => self.add_single(),
            10 => self.add_skipped(),
            11..=13 => {
                let total = 8 * self.generator.dice.pick(&[1, 1, 1, 2, 2, 3, 4, 8, 9, 16]);
                self.add_run(0, total);
            }
            14 | 15 => self.add_measured(),
            16 => self.add_counted(),
            17 => self.add_tagged(),
            18 | 19 => self.add_checksummed(),
            20 => self.add_flagged(),
            21 => self.add_tallied(),
            22 => self.add_numbers(),
            _ => self.add_copies(),
        }
    }

    fn add_single(&mut self) {
        let slot = self.generator.slot(&self.place);
        self.push(slot);
    }

    fn add_skipped(&mut self) {
        let slot = self.generator.plain_number();
        let presence = Presence::Skip(self.generator.default_of(&slot));
        self.push(Slot { presence, ..slot });
    }

    /// Plain numbers in a row, which are written together.
    fn add_numbers(&mut self) {
        for _ in 0..3 + self.generator.dice.below(5) {
            let slot = self.generator.plain_number();
            self.push(slot);
        }
    }

    /// Values that are sent as one copy, of types whose checks reach past their own bytes. Chance alone rarely brings
    /// the two together.
    fn add_copies(&mut self) {
        let counted = |element: Slot| Slot {
            end: End::Count(Prefix::plain(Int::unsigned(16))),
            ..Slot::of(Content::List("List<'a, _>", element.into()))
        };
        if self.generator.dice.one_in(3) {
            let units = Body { fields: vec![counted(Slot::default())], ..Body::default() };
            let ty = self.generator.small_type(Kind::Struct, vec![units]);
            self.push(Slot::of(Content::Array(2, Slot::of(Content::Nested("Encoded<_>", ty)).into())));
            return;
        }
        // Two `bool`s spell this magic one time in four.
        let byte = Slot::of(Content::Number(BOOL, Form::Natural));
        let marked = Body { magic: vec![self.generator.dice.pick(&[0, 1]); 2], ..Body::default() };
        let other = Body { fields: vec![byte.clone()], ..Body::default() };
        let ty = self.generator.small_type(Kind::Untagged, vec![marked, other]);
        let token = |holder| Slot::of(Content::Nested(holder, ty));
        let slot = self.generator.dice.pick(&[counted(token("_")), counted(token("_")), token("Encoded<_>")]);
        // A `List` is copied only where there is no context, so it gets a type without one.
        let ty = self.generator.small_type(Kind::Struct, vec![Body { fields: vec![slot, byte], ..Body::default() }]);
        self.push(Slot::of(Content::Nested("_", ty)));
    }

    /// Finishes a bit run of `total` bits, of which `start` are taken.
    pub fn add_run(&mut self, start: u32, total: u32) {
        let ints = self.generator.run(start, total);
        for int in ints {
            let Int::Fixed { bits, run, .. } = int else { unreachable!() };
            let can_be_prefix = run.after == 0 && (3..=32).contains(&bits);
            let slot = match self.generator.dice.below(6) {
                0 if can_be_prefix => {
                    Slot { length: Length::Prefix(Prefix::plain(int)), ..self.generator.text_or_bytes() }
                }
                1 if can_be_prefix => Slot { end: End::Count(Prefix::plain(int)), ..self.generator.text_or_bytes() },
                2 if (6..=64).contains(&bits) => {
                    Slot::of(Content::Computed(Source::Value(self.generator.size(&self.place)), Prefix::plain(int)))
                }
                _ => self.generator.bit_field(int),
            };
            self.push(slot);
        }
    }

    /// Keeps a place for a computed field, whose source has yet to be added, and sometimes puts a field after it.
    fn reserve(&mut self) -> usize {
        let at = self.push(Slot::default());
        if self.generator.dice.one_in(3) {
            self.add_single();
        }
        at
    }

    fn compute(&mut self, at: usize, source: Source, prefix: Prefix) {
        self.slots[at] = Slot::of(Content::Computed(source, prefix));
    }

    /// Adds a few fields, and returns the first and the last.
    fn add_range(&mut self) -> (usize, usize) {
        let first = self.slots.len();
        self.generator.budget = self.generator.budget.saturating_sub(1);
        if self.generator.dice.one_in(2) {
            self.add_group();
        }
        self.add_single();
        (first, self.slots.len() - 1)
    }

    fn add_measured(&mut self) {
        let prefix = self.generator.len(self.place.aligns);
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
            last = self.push(slot);
        }
        if prefix.int.is_fixed() && self.generator.dice.one_in(3) {
            self.compute(at, Source::Len(at, last), without_self);
        } else {
            self.compute(at, Source::Len(first, last), prefix);
        }
    }

    fn add_counted(&mut self) {
        let (prefix, is_after) = (self.generator.count(), self.generator.dice.one_in(4));
        let before = (!is_after).then(|| self.reserve());
        let mut slot = self.generator.list(&self.place);
        if is_after {
            self.generator.add_ends(&mut slot, &self.place);
        }
        self.generator.add_fillers(&mut slot, &self.place);
        let list = self.push(slot);
        let at = before.unwrap_or_else(|| self.push(Slot::default()));
        self.compute(at, Source::Count(list), prefix);
    }

    /// A count of the fields that are present.
    fn add_tallied(&mut self) {
        let (at, first) = (self.reserve(), self.slots.len());
        for _ in 0..2 {
            let mut slot = self.generator.plain_number();
            self.generator.make_conditional(&mut slot, &self.place);
            self.push(slot);
        }
        let prefix = Prefix::plain(self.generator.int());
        self.compute(at, Source::Present(first, first + 1), prefix);
    }

    fn add_tagged(&mut self) {
        let (at, int) = (self.reserve(), self.generator.int());
        let ty = self.generator.enum_tagged_outside(int, self.place.has_ctx);
        let length = self.generator.maybe(3, |it| Length::Prefix(it.len(self.place.aligns))).unwrap_or_default();
        let ctx = self.generator.ctx_for(ty, &self.place);
        let field = self.push(Slot { length, ctx, ..Slot::of(Content::Nested("_", ty)) });
        self.compute(at, Source::Tag(field), Prefix::plain(int));
    }

    fn add_checksummed(&mut self) {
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
    fn add_flagged(&mut self) {
        let at = self.reserve();
        let mut slot = self.generator.text_or_bytes();
        self.generator.add_ends(&mut slot, &self.place);
        self.generator.add_fillers(&mut slot, &self.place);
        let field = self.push(Slot { presence: Presence::SomeIf(Expr::Remainder(Operand::Field(at), 2)), ..slot });
        let prefix = Prefix::plain(self.generator.int());
        self.compute(at, Source::IsSome(field), prefix);
    }

    /// A `rest` field, and numbers whose size is known before it is read.
    pub fn add_rest(&mut self) {
        let mut slot = self.generator.endless(&self.place);
        if !matches!(slot.end, End::None) {
            self.push(slot);
            return;
        }
        let place = Place { aligns: false, ..self.place.clone() };
        slot.length = Length::Rest(self.generator.limits());
        self.generator.add_fillers(&mut slot, &place);
        self.push(slot);
        for _ in 0..self.generator.dice.below(3) {
            let mut slot = self.generator.plain_number();
            self.generator.add_fillers(&mut slot, &place);
            if let Some(condition) = self.generator.maybe(3, |it| it.condition(&place)).flatten() {
                slot.presence = Presence::When(condition, None);
            }
            self.push(slot);
        }
    }

    pub fn add_trailing(&mut self) {
        for _ in 0..1 + self.generator.dice.below(2) {
            let mut slot = self.generator.slot(&self.place);
            if !matches!(slot.content, Content::Number(Scalar { name: "Flags", .. }, _)) {
                slot.presence = Presence::Trailing;
                self.push(slot);
            }
        }
    }
}
