//! Fields that are narrower than a byte, and the way back to a byte boundary.

use super::boundaries::{BOUNDARY, Phases, Walk};
use super::fields::Fields;
use crate::model::layout::*;

impl Fields<'_> {
    fn walk(&self) -> Result<Phases, usize> {
        Walk::new(&self.generator.layout, &self.place).fields(&self.slots, self.start)
    }

    /// Keeps what `add` adds if it returns true, and otherwise forgets it together with its types.
    fn keep_if(&mut self, add: impl FnOnce(&mut Self) -> bool) -> bool {
        let (slots, place, budget) = (self.slots.clone(), self.place.clone(), self.generator.budget);
        let types = self.generator.layout.types.len();
        let is_kept = add(self);
        if !is_kept {
            (self.slots, self.place, self.generator.budget) = (slots, place, budget);
            self.generator.forget_types(types);
        }
        is_kept
    }

    /// Keeps the fields that `add` adds if each can lie where it does, or can after an `align = 1`.
    pub fn attempt(&mut self, add: impl FnOnce(&mut Self)) -> bool {
        self.keep_if(|fields| {
            let first = fields.slots.len();
            add(fields);
            while let Err(index) = fields.walk() {
                if index < first || fields.place.flow.is_none() || !fields.slots[index].align_before() {
                    return false;
                }
            }
            true
        })
    }

    /// The same for fields that must be the last, and so end on a boundary by themselves.
    pub fn attempt_to_end(&mut self, add: impl FnOnce(&mut Self)) {
        self.keep_if(|fields| fields.attempt(add) && fields.walk() == Ok(BOUNDARY));
    }

    /// The same for a type's only field, which gets no alignment.
    pub fn attempt_as_is(&mut self, make: impl FnOnce(&mut Self) -> Option<Slot>) {
        self.keep_if(|fields| {
            let Some(slot) = make(fields) else { return false };
            fields.push(slot);
            fields.walk().is_ok_and(|end| fields.place.is_bits || end == BOUNDARY)
        });
    }

    /// Ends the current byte with reserved bits, with a field or with `align = 1`.
    pub fn reach_boundary(&mut self) {
        let Some(at) = self.walk().ok().filter(|at| *at != BOUNDARY) else { return };
        let missing = Some(8 - at.ilog2()).filter(|_| at.is_power_of_two() && !self.generator.dice.one_in(4));
        let ends_range = self.slots.iter().filter_map(Slot::source).any(|source| {
 matches!(source, Source::Len(_, last) | Source::Checksum(_, _, last) if last + 1 == self.slots.len()) });
        let is_open = |last: &&mut Slot| {
            last.presence == Presence::Always
                && last.after.is_empty()
                && !matches!(last.content, Content::UnknownTag(_))
        };
        let last = self.slots.last_mut().filter(is_open).filter(|last| last.order.is_none() && !last.is_reserved());
        match (last, missing) {
            (Some(last), None) => last.after.push(Filler::Align(1)),
            (Some(last), Some(bits)) if !ends_range && self.generator.dice.one_in(2) => {
                last.after.push(Filler::Bits(bits))
            }
            (_, Some(bits)) => {
                let slot = self.generator.bit_field(Int::unsigned(bits));
                self.push(slot);
            }
            (None, None) => {
                let slot = self.generator.plain_number();
                self.push(Slot { before: vec![Filler::Align(1)], ..slot });
            }
        }
    }

    /// Bit fields in a row, whose offsets are constants. Together they may be wider than any integer.
    pub fn add_loose_run(&mut self) {
        let widest = self.generator.dice.pick(&[7, 7, 20, 63, 100]);
        for _ in 0..2 + self.generator.dice.below(4) {
            let bits = 1 + self.generator.dice.below(widest) as u32;
            let signed = bits > 1 && self.generator.dice.one_in(4);
            let slot = self.generator.bit_field(Int::Fixed { bits, signed, run: Run::default() });
            let before = Vec::from_iter(self.generator.maybe(6, |it| Filler::Bits(1 + it.dice.below(11) as u32)));
            self.push(Slot { before, ..slot });
        }
    }

    /// Finishes a bit run that is one word of `total` bits, of which `start` are taken.
    pub fn add_word(&mut self, start: u32, total: u32) {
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
}

impl Slot {
    /// Adds `align = 1` before it, unless it is aligned already.
    fn align_before(&mut self) -> bool {
        if self.before.iter().any(|filler| matches!(filler, Filler::Align(_))) || self.is_reserved() {
            return false;
        }
        self.before.retain(|filler| !matches!(filler, Filler::Pad(_)));
        let pads = self.before.iter().filter(|filler| matches!(filler, Filler::Bits(_))).count();
        self.before.insert(pads, Filler::Align(1));
        true
    }

    /// Whether it takes no attributes: it is skipped, or keeps the place of a computed field.
    fn is_reserved(&self) -> bool {
        matches!(self.content, Content::Unit) || matches!(self.presence, Presence::Skip(_))
    }
}
