//! Structs and enums.

use super::fields::Fields;
use super::parts::{U8, holder_of};
use super::{Generator, Place};
use crate::model::layout::*;

impl Generator {
    /// Returns the new type's index.
    pub(super) fn any_type(&mut self, has_ctx: bool) -> usize {
        let is_root = self.layout.types.is_empty();
        let (mut ty, place) = self.begin(has_ctx);
        match self.dice.below(if is_root { 12 } else { 4 }) {
            0 => self.tagged(&mut ty, &place),
            1 => self.untagged(&mut ty, &place),
            _ => self.structure(&mut ty, &place, if is_root { 4 } else { 2 }),
        }
        self.reusable.push(place.owner);
        self.finish(ty, &place)
    }

    pub(super) fn enum_tagged_outside(&mut self, int: Int, has_ctx: bool) -> usize {
        let (mut ty, place) = self.begin(has_ctx);
        ty.kind = Kind::TaggedOutside;
        let place = Place { is_tagged_outside: true, ..place };
        self.variants_with_tags(&mut ty, int, &place);
        self.finish(ty, &place)
    }

    pub(super) fn small_type(&mut self, kind: Kind, bodies: Vec<Body>) -> usize {
        self.layout.types.push(Type { kind, bodies, ..Type::default() });
        self.reusable.push(self.layout.types.len() - 1);
        self.layout.types.len() - 1
    }

    fn begin(&mut self, has_ctx: bool) -> (Type, Place) {
        let operands = Vec::from_iter(has_ctx.then_some(Operand::Ctx));
        let (owner, aligns) = (self.layout.types.len(), self.dice.one_in(4));
        let place = Place { owner, has_ctx, operands, aligns, ..Place::default() };
        let (order, lsb_first, is_specialized) = (self.order(&place), self.dice.one_in(4), self.dice.one_in(4));
        self.layout.types.push(Type::default());
        (Type { has_ctx, is_specialized: has_ctx && is_specialized, order, lsb_first, ..Type::default() }, place)
    }

    fn finish(&mut self, mut ty: Type, place: &Place) -> usize {
        let tag = if let Kind::Tagged(int) = ty.kind { Some(int) } else { None };
        let ints: Vec<_> = ty.bodies.iter().filter_map(|body| Some(body.len?.int)).chain(tag).collect();
        ty.canonical = ints.iter().any(|int| !int.is_fixed()) && !ints.contains(&Int::Escaped) && self.dice.one_in(2);
        self.layout.types[place.owner] = ty;
        place.owner
    }

    /// Up to `groups` groups of fields, after those that `start` adds.
    fn body(&mut self, place: &Place, groups: usize, start: impl FnOnce(&mut Fields<'_>)) -> Body {
        let mut fields = Fields { generator: self, place: place.clone(), slots: Vec::new() };
        start(&mut fields);
        for _ in 0..groups - fields.generator.dice.below(groups / 2 + 1) {
            fields.add_group();
        }
        match fields.generator.dice.below(12) {
            0 | 1 if groups > 0 => fields.add_rest(),
            2 if groups > 0 => fields.add_trailing(),
            _ => {}
        }
        Body { fields: fields.slots, ..Body::default() }
    }

    fn structure(&mut self, ty: &mut Type, place: &Place, groups: usize) {
        let mut body = self.body(place, groups, |_| {});
        body.magic = self.maybe(3, |it| it.dice.marker()).unwrap_or_default();
        body.len = self.maybe(3, |it| it.len(place.aligns));
        let is_number = |slot: &Slot| {
            let is_plain = slot.presence == Presence::Always && slot.null.is_none();
            is_plain && matches!(slot.content, Content::Number(scalar, _) if scalar.is_integer())
        };
        body.validated = body.fields.iter().position(is_number).filter(|_| self.dice.one_in(5));
        if self.dice.one_in(4) {
            self.share_len(&mut body);
        }
        ty.bodies.push(body);
    }

    /// Puts a `len` in the type's `each(...)`, for the fields that have no layout of their own.
    fn share_len(&mut self, body: &mut Body) {
        // Fields that follow `rest`, or that a computed field describes, were chosen without a length.
        if body.fields.iter().any(|slot| slot.source().is_some() || matches!(slot.length, Length::Rest(_))) {
            return;
        }
        let inherits = |slot: &Slot| match &slot.content {
            _ if !matches!((slot.length, &slot.end), (Length::None, End::None)) => false,
            _ if matches!(slot.presence, Presence::Skip(_)) => false,
            Content::Number(_, form) => *form == Form::Natural,
            Content::Array(_, element) => element.has_no_attributes(),
            _ => true,
        };
        let int = self.fixed_int();
        for slot in body.fields.iter_mut().filter(|slot| inherits(slot)) {
            (slot.length, slot.inherits_length, body.each_len) = (Length::Prefix(Prefix::plain(int)), true, Some(int));
        }
    }

    fn tagged(&mut self, ty: &mut Type, place: &Place) {
        let (bits, total) = (self.dice.pick(&[2, 3, 4, 5]), self.dice.pick(&[8, 8, 16, 32]));
        let opens_run = Int::Fixed { bits, signed: false, run: Run { after: total - bits, ..Run::default() } };
        let int = if self.dice.one_in(4) { opens_run } else { self.int() };
        ty.kind = Kind::Tagged(int);
        ty.magic = self.maybe(5, |it| it.dice.marker()).unwrap_or_default();
        self.variants_with_tags(ty, int, place);
    }

    fn variants_with_tags(&mut self, ty: &mut Type, int: Int, place: &Place) {
        let open_run = match int {
            Int::Fixed { bits, run, .. } if run.after > 0 => Some((bits, bits + run.after)),
            _ => None,
        };
        let shared_len = self.maybe(3, |it| it.len(place.aligns)).filter(|_| open_run.is_none());
        ty.shares_len = shared_len.is_some();
        let (count, has_other) = (1 + self.dice.below(3), self.dice.one_in(2));
        for variant in 0..count + usize::from(has_other) {
            let (is_other, groups) = (variant == count, self.dice.below(2));
            let mut body = self.body(place, groups, |fields| {
                if is_other {
                    fields.push(Slot::of(Content::UnknownTag(holder_of(int))));
                }
                if let Some((start, total)) = open_run {
                    fields.add_run(start, total);
                }
            });
            if open_run.is_none() {
                body.magic = self.maybe(6, |it| it.dice.marker()).unwrap_or_default();
                body.len = shared_len.or_else(|| self.maybe(5, |it| it.len(place.aligns)));
            }
            if !is_other {
                // A variant with a `when` may share its tag with later ones.
                let is_taken = |tag| ty.bodies.iter().any(|body| body.tag == Some(tag) && body.when.is_none());
                let (min, max) = int.range();
                let mut tags = std::iter::repeat_with(|| self.dice.number((min.max(-300), max.min(70_000))));
                body.tag = tags.find(|tag| !is_taken(*tag));
                body.when = self.maybe(3, |it| it.condition(place)).flatten();
            }
            ty.bodies.push(body);
        }
    }

    fn untagged(&mut self, ty: &mut Type, place: &Place) {
        ty.kind = Kind::Untagged;
        for _ in 0..1 + self.dice.below(3) {
            let is_recognisable = |ty: &&usize| {
                let ty = &self.layout.types[**ty];
                ty.kind == Kind::Struct && !ty.bodies[0].magic.is_empty() && (place.has_ctx || !ty.has_ctx)
            };
            let mut body = match self.reusable.iter().find(is_recognisable).copied() {
                Some(inner) if self.dice.one_in(2) => {
                    Body { fields: vec![Slot::of(Content::Nested("_", inner))], ..Body::default() }
                }
                _ => {
                    let (groups, len) = (self.dice.below(2), self.maybe(5, |it| it.len(place.aligns)));
                    Body { magic: self.dice.marker(), len, ..self.body(place, groups, |_| {}) }
                }
            };
            body.when = self.maybe(3, |it| it.condition(place)).flatten();
            let magic = self.layout.leading_magic(&body);
            let hides =
                |earlier: &Body| earlier.when.is_none() && magic.starts_with(self.layout.leading_magic(earlier));
            if !ty.bodies.iter().any(hides) {
                ty.bodies.push(body);
            }
        }
        // A last variant that takes everything else. A short one can be the start of an earlier one's magic.
        let byte = Slot::of(Content::Number(U8, Form::Natural));
        match self.dice.below(5) {
            0 => ty.bodies.push(Body::default()),
            1 | 2 => ty.bodies.push(Body { fields: vec![byte], ..Body::default() }),
            3 => ty.bodies.push(self.body(place, 1, |fields| _ = fields.push(byte))),
            _ => {}
        }
    }
}
