//! One field or element, with the attributes that concern it alone.

use super::parts::{BOOL, INTEGERS, U8, holder_of};
use super::{Generator, Place};
use crate::model::layout::*;

const TEXTS: &[&str] = &["&'a str", "&'a str", "String", "Box<str>", "Cow<'a, str>", "Arc<str>"];
const BYTES: &[&str] = &["&'a [_]", "&'a [_]", "Vec<_>", "Cow<'a, [_]>", "Bytes", "List<'a, _>"];
const LISTS: &[&str] = &["Vec<_>", "Vec<_>", "Box<[_]>", "List<'a, _>", "List<'a, _>", "List<'a, _>"];

impl Generator {
    /// A slot that says where it ends.
    pub(super) fn slot(&mut self, place: &Place) -> Slot {
        let mut slot = self.endless(place);
        self.add_ends(&mut slot, place);
        self.decorate(&mut slot, place);
        slot
    }

    /// Something that may still need an end.
    pub(super) fn endless(&mut self, place: &Place) -> Slot {
        self.budget = self.budget.saturating_sub(1);
        let is_simple = self.budget == 0 || place.lists >= 2;
        match self.dice.below(if is_simple { 6 } else { 13 + 4 * place.lists }) {
            0..=3 => self.number(place),
            4 | 5 => self.text_or_bytes(),
            6..=8 => self.list(place),
            9 => {
                let element = self.element(place, false);
                Slot::of(Content::Array(self.dice.pick(&[0, 1, 2, 3, 5]), element.into()))
            }
            _ => self.nested(place),
        }
    }

    pub(super) fn plain_number(&mut self) -> Slot {
        Slot::of(Content::Number(self.dice.pick(&INTEGERS), Form::Natural))
    }

    fn number(&mut self, place: &Place) -> Slot {
        let (scalar, form) = match self.dice.below(12) {
            0..=3 => return self.plain_number(),
            4 => {
                let others = [("bool", 8), ("f32", 32), ("f64", 64), ("Ipv4Addr", 32), ("NonZeroU16", 16)];
                let (name, bits) = self.dice.pick(&others);
                (Scalar::new(name, bits), Form::Natural)
            }
            5 => {
                let others = [("bool", 8), ("char", 32), ("Color", 8), ("Id", 16), ("NonZeroU16", 16)];
                let (name, bits) = self.dice.pick(&others);
                (Scalar::new(name, bits), Form::Repr(self.fixed_int()))
            }
            6 => (self.dice.pick(&INTEGERS[..8]), Form::Decimal),
            // `bitflags` does not go on an element.
            7 if place.lists > 0 || self.dice.one_in(2) => (INTEGERS[1], Form::Inverted),
            7 => (Scalar::new("Flags", 16), Form::Natural),
            _ => match self.int() {
                Int::Zigzag => (self.dice.pick(&INTEGERS[4..8]), Form::Repr(Int::Zigzag)),
                int if int.is_fixed() => (self.dice.pick(&INTEGERS), Form::Repr(int)),
                int => (self.dice.pick(&INTEGERS[..4]), Form::Repr(int)),
            },
        };
        Slot::of(Content::Number(scalar, form))
    }

    /// A member of a bit run.
    pub(super) fn bit_field(&mut self, int: Int) -> Slot {
        let scalar = match self.dice.below(6) {
            _ if int.range() == (0, 1) => BOOL,
            0 => self.dice.pick(&INTEGERS),
            _ => holder_of(int),
        };
        Slot::of(Content::Number(scalar, Form::Repr(int)))
    }

    pub(super) fn text_or_bytes(&mut self) -> Slot {
        if self.dice.one_in(2) {
            return Slot::of(Content::Text(self.dice.pick(TEXTS)));
        }
        Slot::of(Content::List(self.dice.pick(BYTES), Slot::of(Content::Number(U8, Form::Natural)).into()))
    }

    pub(super) fn list(&mut self, place: &Place) -> Slot {
        let holder = self.dice.pick(LISTS);
        let counted =
            |element, int| Slot { end: End::Count(Prefix::plain(int)), ..Slot::of(Content::List(holder, element)) };
        match self.dice.below(12) {
            0 => counted(Slot::default().into(), Int::unsigned(16)),
            1 if !place.is_tagged_outside => {
                counted(Slot::of(Content::Nested("_", place.owner)).into(), Int::unsigned(8))
            }
            _ => Slot::of(Content::List(holder, self.element(place, holder.starts_with("List")).into())),
        }
    }

    fn element(&mut self, place: &Place, is_view: bool) -> Slot {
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
            0 => self.plain_number(),
            1 | 2 if self.budget > 0 => self.nested(&place),
            _ => self.slot(&place),
        }
    }

    pub(super) fn nested(&mut self, place: &Place) -> Slot {
        let ty = if !self.reusable.is_empty() && self.dice.one_in(3) {
            self.dice.pick(&self.reusable)
        } else {
            let has_ctx = self.dice.one_in(if place.has_ctx { 2 } else { 5 });
            self.any_type(has_ctx)
        };
        let holder = match self.dice.pick(&["_", "_", "_", "Box<_>", "Arc<_>", "Encoded<_>", "Encoded<_>"]) {
            "Encoded<_>" if self.layout.types[ty].has_ctx => "_",
            holder => holder,
        };
        Slot { ctx: self.ctx_for(ty, place), ..Slot::of(Content::Nested(holder, ty)) }
    }

    pub(super) fn ctx_for(&mut self, ty: usize, place: &Place) -> Option<Expr> {
        (self.layout.types[ty].has_ctx && (!place.has_ctx || self.dice.one_in(3))).then(|| self.size(place))
    }

    pub(super) fn add_ends(&mut self, slot: &mut Slot, place: &Place) {
        if !matches!(slot.end, End::None) {
            return;
        }
        let (is_list, is_text) = match &slot.content {
            Content::Text(_) => (true, true),
            Content::List(holder, element) => (true, element.is_plain_byte() && BYTES[..5].contains(holder)),
            Content::Number(_, Form::Decimal) => (false, true),
            Content::Nested(..) | Content::Array(..) | Content::Number(..) => {
                let one_in = if matches!(slot.content, Content::Nested(..)) { 4 } else { 12 };
                slot.length = self.maybe(one_in, |it| Length::Prefix(it.len(place.aligns))).unwrap_or_default();
                return;
            }
            Content::Unit | Content::UnknownTag(_) | Content::Computed(..) => return,
        };
        slot.end = match self.dice.below(10) {
            0..=2 if is_list => End::Count(self.count()),
            3 if is_list => End::CountIs(self.size(place)),
            4 | 5 => End::Until(self.dice.marker(), self.limits()),
            6 if is_text => End::Cstr(self.limits()),
            7 if is_text => return slot.end = End::NulPadded(self.size(place)),
            8 if is_text && is_list => return slot.length = Length::Is(self.size(place)),
            _ => return slot.length = Length::Prefix(self.len(place.aligns)),
        };
        if self.dice.one_in(6) {
            // Rules would belong to the length, and beside a count they do not compile.
            let len = self.len(place.aligns);
            slot.length = Length::Prefix(Prefix { includes_self: len.includes_self, ..Prefix::plain(len.int) });
            match &mut slot.end {
                End::Count(prefix) => *prefix = Prefix::plain(prefix.int),
                End::Until(_, limits) | End::Cstr(limits) => *limits = Limits::default(),
                End::None | End::CountIs(_) | End::NulPadded(_) => {}
            }
        }
    }

    /// Adds what goes with nearly anything.
    pub(super) fn decorate(&mut self, slot: &mut Slot, place: &Place) {
        self.add_fillers(slot, place);
        // Elements would inherit an order that an earlier field chooses, which a `List` cannot always keep.
        let is_list = matches!(slot.content, Content::List(..) | Content::Array(..));
        slot.order = self.maybe(8, |it| if is_list { it.order(&Place::default()) } else { it.order(place) });
        let has_varint = slot.first_int().is_some_and(|int| !int.is_fixed());
        let has_digits = matches!(slot.content, Content::Number(_, Form::Decimal));
        slot.canonical = (has_varint || has_digits) && !slot.uses_own_int() && self.dice.one_in(2);
        if matches!(slot.content, Content::Number(Scalar { name: "Flags", .. }, _)) {
            return;
        }
        slot.null = self.maybe(6, |it| match slot.first_int().filter(|_| !it.dice.one_in(3)) {
            Some(int) => Null::Raw(it.dice.pick(&[0, int.range().0.max(-1), int.range().1.min(255)])),
            None => Null::Bytes(it.dice.marker()),
        });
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
        self.maybe(2, |it| it.dice.below(100) as i128).filter(|_| is_integer && slot.null.is_none())
    }
}

impl Slot {
    /// What `canonical` means for an `IntCodec` is up to the codec.
    fn uses_own_int(&self) -> bool {
        self.first_int() == Some(Int::Escaped)
            || matches!(self.end, End::Count(Prefix { int: Int::Escaped, .. }))
            || matches!(self.content, Content::Number(_, Form::Repr(Int::Escaped)))
    }
}
