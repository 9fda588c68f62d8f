//! The variants of enums.

use super::parts::{U8, holder_of};
use super::{Generator, Place};
use crate::model::layout::*;
use crate::model::scope::Scope;

impl Generator {
    pub(super) fn tagged(&mut self, ty: &mut Type, place: &Place) {
        let (bits, total) = (self.dice.pick(&[2, 3, 4, 5]), self.dice.pick(&[8, 8, 16, 32]));
        let opens_run = Int::Fixed { bits, signed: false, run: Run { after: total - bits, ..Run::default() } };
        let int = if place.flow.is_none() && self.dice.one_in(4) { opens_run } else { self.tag_int(place) };
        ty.kind = Kind::Tagged(int);
        ty.magic = self.maybe(5, |it| it.magic()).unwrap_or_default();
        self.variants_with_tags(ty, int, place);
    }

    pub(super) fn variants_with_tags(&mut self, ty: &mut Type, int: Int, place: &Place) {
        let open_run = match int {
            Int::Fixed { bits, run, .. } if run.after > 0 => Some((bits, bits + run.after)),
            _ => None,
        };
        // A variant's magic and its length need a byte boundary, except for magic in a `bits` type.
        let is_whole = !place.is_bits && open_run.is_none() && !(int.is_loose() && ty.kind == Kind::Tagged(int));
        let shared_len = self.own_len(3, place).filter(|_| is_whole);
        ty.shares_len = shared_len.is_some();
        let (count, has_other) = (1 + self.dice.below(3), self.dice.one_in(2));
        for variant in 0..count + usize::from(has_other) {
            let tag = if variant == count { Tag::Other } else { self.free_tag(ty, int) };
            if tag == Tag::Other && (is_whole || place.is_bits) && self.dice.one_in(3) {
                ty.bodies.push(Body { tag, len: shared_len, ..Body::default() });
                break;
            }
            let groups = self.dice.below(2);
            let mut body = self.body(ty, place, groups, |fields| {
                if !matches!(tag, Tag::Is(_)) {
                    fields.push(Slot::of(Content::UnknownTag(holder_of(int))));
                }
                if let Some((start, total)) = open_run {
                    fields.add_word(start, total);
                }
            });
            body.magic = self.maybe(6, |it| it.magic()).filter(|_| is_whole || place.is_bits).unwrap_or_default();
            body.len = shared_len.or_else(|| self.own_len(5, place)).filter(|_| is_whole);
            body.when = self.maybe(3, |it| it.condition(place)).flatten().filter(|_| tag != Tag::Other);
            ty.bodies.push(Body { tag, ..body });
        }
    }

    /// A tag or a pattern that no variant has yet. One with a `when` may share its single tag with later ones.
    fn free_tag(&mut self, ty: &Type, int: Int) -> Tag {
        let is_bytes = matches!(int, Int::Bytes(_));
        let (min, max) = if is_bytes { int.range() } else { (int.range().0.max(-300), int.range().1.min(70_000)) };
        let owners = |tag| ty.bodies.iter().filter(move |body| body.tag.takes(tag));
        if !is_bytes && max >= 15 && self.dice.one_in(3) {
            let mut ranges: Vec<(i128, i128)> = Vec::new();
            for _ in 0..1 + self.dice.below(2) {
                let first = self.dice.number((min, max));
                let last = max.min(first + self.dice.pick(&[0, 1, 2, max.min(300) / 8]));
                let is_apart = ranges.iter().all(|other| other.1 < first || last < other.0);
                ranges
                    .extend((is_apart && (first..=last).all(|tag| owners(tag).count() == 0)).then_some((first, last)));
            }
            if !ranges.is_empty() {
                return Tag::Among(ranges);
            }
        }
        let is_free = |tag: &i128| owners(*tag).all(|body| body.when.is_some() && body.tag == Tag::Is(*tag));
        Tag::Is(std::iter::repeat_with(|| self.dice.number((min, max))).find(is_free).unwrap())
    }

    pub(super) fn untagged(&mut self, ty: &mut Type, place: &Place) {
        ty.kind = Kind::Untagged;
        for _ in 0..1 + self.dice.below(3) {
            let first_new = self.layout.types.len();
            let is_recognisable = |ty: &&usize| {
                let ty = &self.layout.types[**ty];
                let magic = &ty.bodies[0].magic;
                let varies = magic.is_number && matches!(ty.order, Order::BigIf(_));
                let is_whole = ty.kind == Kind::Struct && !ty.is_bits && !place.is_bits;
                is_whole && !varies && !magic.bytes.is_empty() && (place.has_ctx || !ty.has_ctx)
            };
            let mut body = match self.reusable.iter().find(is_recognisable).copied() {
                Some(inner) if self.dice.one_in(2) => {
                    Body { fields: vec![Slot::of(Content::Nested("_", inner))], ..Body::default() }
                }
                _ => {
                    let (groups, len) = (self.dice.below(2), self.own_len(5, place));
                    let mut magic = self.magic();
                    // A number whose order is chosen at run time cannot pick a variant.
                    magic.is_number &= !matches!(ty.order, Order::BigIf(_));
                    Body { magic, len, ..self.body(ty, place, groups, |_| {}) }
                }
            };
            body.when = self.maybe(3, |it| it.condition(place)).flatten();
            let hides = |earlier: &Body| {
                let magic = |body, ctx| self.layout.leading_magic(body, Scope::of(ty, ctx, 0));
                earlier.when.is_none() && (0..2).any(|ctx| magic(&body, ctx).starts_with(&magic(earlier, ctx)))
            };
            if ty.bodies.iter().any(hides) {
                self.forget_types(first_new);
            } else {
                ty.bodies.push(body);
            }
        }
        // A last variant that takes everything else. A short one can be the start of an earlier one's magic.
        let byte = Slot::of(Content::Number(U8, Form::Natural));
        match self.dice.below(5) {
            0 => ty.bodies.push(Body::default()),
            1 | 2 => ty.bodies.push(Body { fields: vec![byte], ..Body::default() }),
            3 => ty.bodies.push(self.body(ty, place, 1, |fields| _ = fields.push(byte))),
            _ => {}
        }
    }
}
