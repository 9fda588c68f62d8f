//! The attributes around a value: its ends, its padding, its absence and its conversion.

use super::parts::INTEGERS;
use super::slots::BYTES;
use super::{Generator, Place};
use crate::model::layout::*;

impl Generator {
    pub(super) fn add_ends(&mut self, slot: &mut Slot, place: &Place) {
        if !matches!(slot.end, End::None) {
            return;
        }
        let (is_list, is_text) = match &slot.content {
            Content::List(..) if slot.is_lazy() => return self.end_lazy(slot, place),
            Content::Text(_) | Content::Utf16(_) => (true, true),
            Content::List(holder, element) => (true, element.is_plain_byte() && BYTES[..5].contains(holder)),
            Content::Number(_, Form::Decimal) => (false, true),
            Content::Nested(..) | Content::Array(..) | Content::Number(..) => {
                let one_in = if matches!(slot.content, Content::Nested(..)) { 4 } else { 12 };
                slot.length = self.maybe(one_in, |it| Length::Prefix(it.len(place))).unwrap_or_default();
                return;
            }
            Content::Unit | Content::UnknownTag(_) | Content::Computed(..) | Content::Entry(_) => return,
        };
        let is_wide = matches!(slot.content, Content::Utf16(_));
        let last = self.last_of(slot).filter(|_| self.dice.one_in(3));
        slot.end = match self.dice.below(10) {
            _ if last.is_some() => End::Last(last.flatten(), self.limits()),
            4..=7 if is_list && place.is_loose => End::Count(self.count(place)),
            0..=2 if is_list => End::Count(self.count(place)),
            3 if is_list => End::CountIs(self.size(place)),
            4 | 5 => End::Until(self.dice.marker(), self.limits()),
            6 if is_text => End::Cstr(self.limits()),
            7 if is_wide => return slot.end = End::NulPadded(Expr::Constant(self.dice.pick(&[2, 8, 20]))),
            7 if is_text => return slot.end = End::NulPadded(self.size(place)),
            8 if is_text && is_list => return slot.length = Length::Is(self.size(place)),
            _ => return slot.length = Length::Prefix(self.len(place)),
        };
        if self.dice.one_in(6) {
            // Rules would belong to the length, and beside a count they do not compile.
            let len = self.len(place);
            slot.length = Length::Prefix(Prefix { includes_self: len.includes_self, ..Prefix::plain(len.int) });
            match &mut slot.end {
                End::Count(prefix) => *prefix = Prefix::plain(prefix.int),
                End::Until(_, limits) | End::Cstr(limits) | End::Last(_, limits) => *limits = Limits::default(),
                End::None | End::CountIs(_) | End::NulPadded(_) => {}
            }
        }
    }

    /// A `Lazy` needs a length, and may have an end inside it.
    fn end_lazy(&mut self, slot: &mut Slot, place: &Place) {
        let len = self.len(place);
        (slot.length, slot.end) = match self.dice.below(4) {
            0 => (Length::Prefix(Prefix::plain(len.int)), End::Count(Prefix::plain(self.int()))),
            1 => (Length::Prefix(len), End::CountIs(self.size(place))),
            2 => (Length::Prefix(Prefix::plain(len.int)), End::Until(self.dice.marker(), Limits::default())),
            _ => (Length::Prefix(len), End::None),
        };
    }

    /// What can say that an element of this list is the last: the element itself, or one of its fields.
    fn last_of(&self, slot: &Slot) -> Option<Option<usize>> {
        let Content::List(holder, element) = &slot.content else { return None };
        let is_bare = element.presence == Presence::Always && element.null.is_none() && element.via.is_none();
        match element.content {
            _ if is_keyed(holder) || (is_borrowed(holder) && !holder.starts_with("List")) => None,
            Content::Nested(holder, ty) if is_bare && holder != "Encoded<_>" => {
                let ty = Some(&self.layout.types[ty]).filter(|ty| ty.kind == Kind::Struct)?;
                ty.bodies.first()?.fields.iter().position(Slot::is_bare_number).map(Some)
            }
            _ => element.is_bare_number().then_some(None),
        }
    }

    /// Sometimes puts the value in a room of a given size, where text or a list needs no other end.
    pub(super) fn add_padding(&mut self, slot: &mut Slot, place: &Place) {
        let has_size = matches!(slot.length, Length::Is(_)) || matches!(slot.end, End::NulPadded(_));
        if has_size || slot.is_lazy() || place.is_loose || !self.dice.one_in(10) {
            return self.add_zeros(slot, false, place);
        }
        let is_short = matches!(slot.content, Content::Text(_) | Content::Utf16(_));
        let room = if is_short && self.dice.one_in(2) {
            self.size(place)
        } else {
            Expr::Constant(self.dice.pick(&[8, 17, 40]))
        };
        slot.padded = Some((room, self.dice.pick(&[0, 0, b' ', 1])));
        if self.dice.one_in(2) && !self.layout.holds_units(slot, place.owner) {
            (slot.length, slot.end) = (Length::None, End::None);
        }
    }

    /// `is_measured` says that a `len_of` range ends with the slot.
    pub(super) fn add_zeros(&mut self, slot: &mut Slot, is_measured: bool, place: &Place) {
        let is_unsuited =
            matches!(slot.end, End::NulPadded(_)) || matches!(slot.content, Content::Number(_, Form::Decimal));
        if is_unsuited || slot.is_lazy() || place.is_loose || self.layout.holds_units(slot, place.owner) {
            return;
        }
        let has_length = is_measured || !matches!(slot.length, Length::None);
        // What is restored is not in the input, so nothing can point to it or be aligned in it.
        let is_owned = !self.layout.slot_borrows(slot, place.owner) && !slot.holds(place.owner) && !place.aligns;
        slot.zeros = match self.dice.below(if has_length { 10 } else { 24 }) {
            0 => Some(Zeros::PadTo(self.dice.pick(&[2, 3, 4, 8]))),
            1 if has_length && is_owned => Some(Zeros::Trim(self.dice.pick(&[8, 20, 64]))),
            _ => None,
        };
    }

    pub(super) fn add_via(&mut self, slot: &mut Slot) {
        let is_integer = matches!(slot.content, Content::Number(scalar, _) if scalar.is_integer() && scalar.bits <= 64);
        let own = self.dice.pick(&INTEGERS[..8]);
        slot.via = match self.dice.below(20) {
            0 => Some(Via::Wrapped),
            1 if slot.null.is_some() => Some(Via::WrappedOption),
            2 | 3 if is_integer => Some(Via::Try(own)),
            4 if is_integer => Some(Via::Cast(own)),
            5 if is_integer => Some(Via::Shifted),
            _ => None,
        };
    }

    /// Adds what goes with nearly anything.
    pub(super) fn decorate(&mut self, slot: &mut Slot, place: &Place) {
        self.add_fillers(slot, place);
        // Elements would inherit an order that an earlier field chooses, which a `List` cannot always keep.
        let is_list = matches!(slot.content, Content::List(..) | Content::Array(..));
        slot.order = self.maybe(8, |it| if is_list { it.order(&Place::default()) } else { it.order(place) });
        if slot.is_flags() {
            return;
        }
        self.add_padding(slot, place);
        let first_int = slot.first_int().filter(|_| slot.zeros.is_none() || !matches!(slot.length, Length::None));
        slot.null = self.maybe(5, |it| match first_int.filter(|_| it.dice.one_in(2)) {
            Some(int) => Null::Raw(it.dice.pick(&[0, int.range().0.max(-1), int.range().1.min(255)])),
            None if place.is_loose && it.dice.one_in(2) => Null::Flag(Int::unsigned(1)),
            None if place.is_loose || it.dice.one_in(2) => Null::Flag(it.int_in(place)),
            None => Null::Bytes(it.dice.marker()),
        });
        // What `canonical` means for an `IntCodec` is up to the codec.
        let is_described = slot.ints().iter().all(|int| int.is_varint() || matches!(int, Int::Fixed { .. }));
        let has_digits = matches!(slot.content, Content::Number(_, Form::Decimal));
        let has_forms = has_digits || slot.first_int().is_some_and(Int::is_varint);
        slot.canonical = has_forms && is_described && self.dice.one_in(2);
        self.add_via(slot);
        if self.dice.one_in(4) {
            self.make_conditional(slot, place);
        }
    }

    pub(super) fn make_conditional(&mut self, slot: &mut Slot, place: &Place) {
        let Some(condition) = self.condition(place) else { return };
        slot.presence = match self.layout.blank(slot) {
            Some(_) if !self.dice.one_in(3) => Presence::When(condition, self.default_of(slot)),
            _ => Presence::SomeIf(condition),
        };
    }

    pub(super) fn default_of(&mut self, slot: &Slot) -> Option<i128> {
        let is_integer = matches!(slot.content, Content::Number(scalar, _) if scalar.is_integer());
        self.maybe(2, |it| it.dice.below(100) as i128).filter(|_| is_integer && slot.is_castable())
    }
}

impl Slot {
    /// Whether it holds the type `ty`, other than through another type.
    fn holds(&self, ty: usize) -> bool {
        matches!(self.content, Content::Nested(_, inner) if inner == ty) || self.inner().iter().any(|it| it.holds(ty))
    }
}
