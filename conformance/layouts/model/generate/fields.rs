//! The fields of a struct or a variant. They are added in groups, such as a `Computed` length with what it measures.

use super::boundaries::Phases;
use super::parts::BOOL;
use super::{Generator, Place};
use crate::model::layout::*;

pub struct Fields<'g> {
    pub(super) generator: &'g mut Generator,
    pub(super) place: Place,
    pub(super) start: Phases,
    pub(super) slots: Vec<Slot>,
}

impl Fields<'_> {
    /// Returns the field's index.
    pub fn push(&mut self, slot: Slot) -> usize {
        if slot.is_castable() && !matches!(slot.presence, Presence::Skip(_)) {
            self.place.operands.push(Operand::Field(self.slots.len()));
        }
        self.slots.push(slot);
        self.slots.len() - 1
    }

    pub fn add_group(&mut self) {
        (0..10).find(|_| self.attempt(Self::add_any_group));
    }

    fn add_any_group(&mut self) {
        self.place.is_loose =
            self.place.flow.is_some() && !self.generator.dice.one_in(if self.place.is_bits { 6 } else { 3 });
        if !self.place.is_loose {
            self.reach_boundary();
        }
        let choices = if self.generator.budget == 0 { 12 } else { 26 };
        match self.generator.dice.below(choices) {
            0..=9 => self.add_single(),
            10 => self.add_skipped(),
            11..=13 if self.place.flow.is_some() => self.add_loose_run(),
            11..=13 => {
                let total = 8 * self.generator.dice.pick(&[1, 1, 1, 2, 2, 3, 4, 8, 9, 16]);
                self.add_word(0, total);
            }
            14 | 15 => self.add_measured(),
            16 => self.add_counted(),
            17 => self.add_tagged(),
            18 | 19 => self.add_checksummed(),
            20 => self.add_flagged(),
            21 => self.add_tallied(),
            22 => self.add_numbers(),
            23 => self.add_value(),
            _ => self.add_copies(),
        }
    }

    pub fn add_single(&mut self) {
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
        let marked = Body {
            magic: Magic { bytes: vec![self.generator.dice.pick(&[0, 1]); 2], is_number: false },
            ..Body::default()
        };
        let other = Body { fields: vec![byte.clone()], ..Body::default() };
        let ty = self.generator.small_type(Kind::Untagged, vec![marked, other]);
        let token = |holder| Slot::of(Content::Nested(holder, ty));
        let slot = self.generator.dice.pick(&[counted(token("_")), counted(token("_")), token("Encoded<_>")]);
        // A `List` is copied only where there is no context, so it gets a type without one.
        let ty = self.generator.small_type(Kind::Struct, vec![Body { fields: vec![slot, byte], ..Body::default() }]);
        self.push(Slot::of(Content::Nested("_", ty)));
    }

    /// A `rest` field, and numbers whose size is known before it is read.
    pub fn add_rest(&mut self) {
        self.reach_boundary();
        let mut slot = self.generator.endless(&self.place);
        if !matches!(slot.end, End::None) {
            self.push(slot);
            return;
        }
        let place = Place { aligns: false, is_loose: false, ..self.place.clone() };
        slot.length = Length::Rest(self.generator.limits());
        if matches!(slot.content, Content::List(..) | Content::Text(_)) && self.generator.dice.one_in(5) {
            let end = self
                .generator
                .dice
                .pick(&[End::Count(Prefix::plain(Int::unsigned(8))), End::Until(vec![0], Limits::default())]);
            (slot.length, slot.end) = (Length::Rest(Limits::default()), end);
        }
        self.generator.add_zeros(&mut slot, false, &self.place);
        if !slot.is_flags() {
            slot.null = self.generator.maybe(8, |it| Null::Flag(it.int()));
            self.generator.add_via(&mut slot);
        }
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
        let count = 1 + self.generator.dice.below(2);
        self.reach_boundary();
        for _ in 0..count {
            let mut slot = self.generator.slot(&self.place);
            if !slot.is_flags() {
                slot.presence = Presence::Trailing;
                self.push(slot);
            }
        }
    }
}
