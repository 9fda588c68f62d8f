//! Lists, sets and maps, and their elements.

use super::{Generator, Place};
use crate::model::layout::*;

const LISTS: &[&str] = &["Vec<_>", "Vec<_>", "Box<[_]>", "List<'a, _>", "List<'a, _>", "List<'a, _>"];
const OTHER_LISTS: &[&str] =
    &["VecDeque<_>", "heapless::Vec<_, 6>", "ArrayVec<_, 6>", "SmallVec<[_; 2]>", "Lazy<'a, _>", "Lazy<'a, _>"];
const SETS: &[&str] = &["BTreeSet<_>", "HashSet<_, Colliding>"];
const MAPS: &[&str] = &["BTreeMap<_>", "HashMap<_, Colliding>"];

impl Generator {
    pub(super) fn list(&mut self, place: &Place) -> Slot {
        let holder = if place.is_loose { self.dice.pick(&LISTS[..4]) } else { self.dice.pick(LISTS) };
        let list = |holder, element: Slot| Slot::of(Content::List(holder, element.into()));
        let counted = |element, int| Slot { end: End::Count(Prefix::plain(int)), ..list(holder, element) };
        match self.dice.below(20) {
            0 => counted(Slot::default(), Int::unsigned(16)),
            1 if !place.cannot_recurse => counted(Slot::of(Content::Nested("_", place.owner)), Int::unsigned(8)),
            2 | 3 => list(self.dice.pick(SETS), self.key(place)),
            4..=6 => {
                let mut place = Place { lists: place.lists + 1, ..place.clone() };
                place.operands.retain(|operand| *operand != Operand::Index);
                let entry = Content::Entry([self.key(&place), self.slot(&place)].into());
                list(self.dice.pick(MAPS), Slot::of(entry))
            }
            7..=11 => {
                let holder = self.dice.pick(OTHER_LISTS);
                let element = self.element(place, is_lazy(holder));
                // The reference does not say how a `Lazy` counts towards the limit on elements without bytes.
                let is_unsaid = is_lazy(holder) && self.layout.holds_units(&element, place.owner);
                list(if is_unsaid { "Vec<_>" } else { holder }, element)
            }
            _ => list(holder, self.element(place, is_borrowed(holder))),
        }
    }

    /// An integer or text. Nothing leaves it out, which would make it equal to another.
    fn key(&mut self, place: &Place) -> Slot {
        let place = Place { operands: Vec::new(), ..place.clone() };
        let mut key = match self.dice.below(3) {
            0 => Slot::of(Content::Text(self.dice.pick(&["&'a str", "String"]))),
            1 => self.plain_number(),
            _ => {
                let int = self.int_in(&place);
                self.integer(int)
            }
        };
        self.add_ends(&mut key, &place);
        self.add_fillers(&mut key, &place);
        key
    }

    pub(super) fn element(&mut self, place: &Place, is_view: bool) -> Slot {
        let mut place = Place { lists: place.lists + 1, is_in_view: place.is_in_view || is_view, ..place.clone() };
        place.operands.retain(|operand| *operand != Operand::Index);
        // A `List` cannot keep both the index and an earlier field.
        if !place.is_in_view {
            place.operands.push(Operand::Index);
        } else if place.lists == 1 && self.dice.one_in(3) {
            place.operands.retain(|operand| *operand == Operand::Ctx);
            place.operands.push(Operand::Index);
        }
        // Bare elements are the ones that a decoded `List` copies, and that numbers are written in bulk for.
        match self.dice.below(6) {
            0 | 3 if place.is_loose => {
                let int = self.loose_int(&place);
                self.bit_field(int)
            }
            0 => self.plain_number(),
            1 | 2 if self.budget > 0 => self.nested(&place),
            _ => self.slot(&place),
        }
    }
}
