//! One field or element, and what it holds.

use super::parts::{BOOL, INTEGERS, U8, holder_of};
use super::{Generator, Place};
use crate::model::layout::*;

const TEXTS: &[&str] = &["&'a str", "&'a str", "String", "Box<str>", "Cow<'a, str>", "Arc<str>"];
pub const BYTES: &[&str] = &["&'a [_]", "&'a [_]", "Vec<_>", "Cow<'a, [_]>", "Bytes", "List<'a, _>"];
const SMALL_TEXTS: &[&str] = &["heapless::String<6>", "ArrayString<6>"];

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
        match self.dice.below(if is_simple { 6 } else { 14 + 4 * place.lists }) {
            0..=3 => self.number(place),
            4 if place.is_loose => self.number(place),
            5 if place.is_loose && self.dice.one_in(2) => Slot::of(Content::Text("String")),
            4 | 5 => self.text_or_bytes(),
            6..=9 => self.list(place),
            10 => {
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
            1..=3 | 6..=9 if place.is_loose => {
                let int = self.loose_int(place);
                return self.bit_field(int);
            }
            0..=3 => return self.plain_number(),
            4 => {
                let others = [("bool", 8), ("f32", 32), ("f64", 64), ("Ipv4Addr", 32), ("NonZeroU16", 16)];
                let (name, bits) = self.dice.pick(&others);
                (Scalar::new(name, bits), Form::Natural)
            }
            5 => {
                let others = [("bool", 8), ("char", 32), ("Color", 8), ("Id", 16), ("NonZeroU16", 16)];
                let (name, bits) = self.dice.pick(&others);
                (Scalar::new(name, bits), Form::Repr(if place.is_loose { self.narrow_int() } else { self.fixed_int() }))
            }
            6 => (self.dice.pick(&INTEGERS[..8]), Form::Decimal),
            // `bitflags` does not go on an element.
            7 if place.lists > 0 || self.dice.one_in(2) => (INTEGERS[1], Form::Inverted),
            7 => (Scalar::new("Flags", 16), Form::Natural),
            _ => {
                let int = self.int();
                return self.integer(int);
            }
        };
        Slot::of(Content::Number(scalar, form))
    }

    /// An integer with this `repr`.
    pub(super) fn integer(&mut self, int: Int) -> Slot {
        let scalars = match int {
            Int::Zigzag | Int::SignedGolomb => &INTEGERS[4..8],
            Int::Ascii(..) => &[INTEGERS[0], INTEGERS[2], INTEGERS[5], INTEGERS[7]],
            _ if int.is_fixed() => &INTEGERS[..],
            _ => &INTEGERS[..4],
        };
        Slot::of(Content::Number(self.dice.pick(scalars), Form::Repr(int)))
    }

    /// A member of a bit run.
    pub(super) fn bit_field(&mut self, int: Int) -> Slot {
        let scalar = match self.dice.below(6) {
            _ if int.range() == (0, 1) => BOOL,
            0 => return self.integer(int),
            _ => holder_of(int),
        };
        Slot::of(Content::Number(scalar, Form::Repr(int)))
    }

    pub(super) fn text_or_bytes(&mut self) -> Slot {
        Slot::of(match self.dice.below(12) {
            0..=3 => Content::Text(self.dice.pick(TEXTS)),
            4 => Content::Text(self.dice.pick(SMALL_TEXTS)),
            5 | 6 => Content::Utf16(self.dice.pick(&["String", "String", "Box<str>", "Cow<'a, str>", "Arc<str>"])),
            _ => Content::List(self.dice.pick(BYTES), Slot::of(Content::Number(U8, Form::Natural)).into()),
        })
    }

    pub(super) fn nested(&mut self, place: &Place) -> Slot {
        let ty = if !self.reusable.is_empty() && self.dice.one_in(3) {
            self.dice.pick(&self.reusable)
        } else {
            let has_ctx = self.dice.one_in(if place.has_ctx { 2 } else { 5 });
            self.any_type(has_ctx, Some(place))
        };
        let holder = match self.dice.pick(&["_", "_", "_", "Box<_>", "Arc<_>", "Encoded<_>", "Encoded<_>"]) {
            "Encoded<_>" if self.layout.types[ty].has_ctx || self.layout.types[ty].is_bits => "_",
            holder => holder,
        };
        Slot { ctx: self.ctx_for(ty, place), ..Slot::of(Content::Nested(holder, ty)) }
    }

    pub(super) fn ctx_for(&mut self, ty: usize, place: &Place) -> Option<Expr> {
        (self.layout.types[ty].has_ctx && (!place.has_ctx || self.dice.one_in(3))).then(|| self.size(place))
    }
}
