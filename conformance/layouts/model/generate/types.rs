//! Structs, and what they share with enums.

use super::boundaries::{ANYWHERE, BOUNDARY, Flow, Walk};
use super::fields::Fields;
use super::{Generator, Place};
use crate::model::layout::*;

impl Generator {
    /// Returns the index of a new type, which is the message unless it goes in an `outer` place.
    pub(super) fn any_type(&mut self, has_ctx: bool, outer: Option<&Place>) -> usize {
        let (mut ty, place) = self.begin(has_ctx, outer);
        match self.dice.below(if outer.is_none() { 24 } else { 9 }) {
            0..=2 => self.tagged(&mut ty, &place),
            3 | 4 => self.untagged(&mut ty, &Place { cannot_recurse: place.is_bits, ..place.clone() }),
            5 => self.converted(&mut ty, &place),
            _ => self.structure(&mut ty, &place, if outer.is_none() { 4 } else { 2 }),
        }
        self.reusable.push(place.owner);
        self.finish(ty, &place)
    }

    pub(super) fn enum_tagged_outside(&mut self, int: Int, outer: &Place) -> usize {
        let (mut ty, place) = self.begin(outer.has_ctx, Some(outer));
        ty.kind = Kind::TaggedOutside(int);
        let place = Place { cannot_recurse: true, ..place };
        self.variants_with_tags(&mut ty, int, &place);
        self.finish(ty, &place)
    }

    pub(super) fn small_type(&mut self, kind: Kind, bodies: Vec<Body>) -> usize {
        self.layout.types.push(Type { kind, bodies, ..Type::default() });
        self.reusable.push(self.layout.types.len() - 1);
        self.layout.types.len() - 1
    }

    /// Drops the types from this index on, which nothing holds any more.
    pub(super) fn forget_types(&mut self, first: usize) {
        self.layout.types.truncate(first);
        self.reusable.retain(|ty| *ty < first);
    }

    fn begin(&mut self, has_ctx: bool, outer: Option<&Place>) -> (Type, Place) {
        let any_flow = self.dice.pick(&[Flow::FromTop, Flow::FromTop, Flow::FromBottom]);
        let (flow, is_bits) = match outer {
            Some(outer) if outer.is_loose && !self.dice.one_in(8) => (outer.flow, true),
            Some(_) => (self.maybe(5, |_| any_flow), false),
            None if self.dice.below(5) < 2 => (Some(any_flow), self.dice.one_in(2)),
            None => (None, false),
        };
        let operands = Vec::from_iter(has_ctx.then_some(Operand::Ctx));
        let (owner, aligns) = (self.layout.types.len(), !is_bits && self.dice.one_in(4));
        let is_loose = is_bits || (flow.is_some() && self.dice.one_in(2));
        let cannot_recurse = is_bits && !self.dice.one_in(5);
        let place =
            Place { owner, has_ctx, operands, aligns, is_bits, flow, is_loose, cannot_recurse, ..Place::default() };
        let (order, lsb_first) = match flow {
            Some(Flow::FromTop) => (Order::Big, false),
            Some(Flow::FromBottom) => (Order::Little, true),
            None => (self.order(&place), self.dice.one_in(4)),
        };
        let is_specialized = has_ctx && self.dice.one_in(4);
        let ty = Type { has_ctx, is_specialized, order, lsb_first, is_bits, ..Type::default() };
        self.layout.types.push(ty.clone());
        (ty, place)
    }

    fn finish(&mut self, mut ty: Type, place: &Place) -> usize {
        let tag = if let Kind::Tagged(int) = ty.kind { Some(int) } else { None };
        let ints: Vec<_> = ty.bodies.iter().filter_map(|body| Some(body.len?.int)).chain(tag).collect();
        let is_described = ints.iter().all(|int| int.is_varint() || matches!(int, Int::Fixed { .. }));
        ty.canonical = ints.iter().any(|int| int.is_varint()) && is_described && self.dice.one_in(2);
        self.layout.types[place.owner] = ty;
        place.owner
    }

    /// Up to `groups` groups of fields, after those that `start` adds.
    pub(super) fn body(
        &mut self,
        ty: &Type,
        place: &Place,
        groups: usize,
        start: impl FnOnce(&mut Fields<'_>),
    ) -> Body {
        let mut fields = self.fields(ty, place);
        start(&mut fields);
        for _ in 0..groups - fields.generator.dice.below(groups / 2 + 1) {
            fields.add_group();
        }
        let last: Option<fn(&mut Fields<'_>)> = match fields.generator.dice.below(12) {
            _ if groups == 0 => None,
            0 | 1 => Some(|fields| fields.add_rest()),
            2 => Some(|fields| fields.add_trailing()),
            // An offset depends on the widths of the lengths around it, as alignment does.
            3..=5 if place.aligns => Some(|fields| fields.add_pointed()),
            _ => None,
        };
        if let Some(add) = last {
            fields.attempt_to_end(add);
        }
        if !place.is_bits {
            fields.reach_boundary();
        }
        Body { fields: fields.slots, ..Body::default() }
    }

    fn fields(&mut self, ty: &Type, place: &Place) -> Fields<'_> {
        let mut start = if place.is_bits { ANYWHERE } else { BOUNDARY };
        if let Kind::Tagged(int) = ty.kind {
            start = Walk::new(&self.layout, place).int(int, start).expect("a tag suits its place");
        }
        Fields { generator: self, place: place.clone(), start, slots: Vec::new() }
    }

    /// The `len` of a struct or a variant, which starts on a byte boundary and is whole bytes.
    pub(super) fn own_len(&mut self, one_in: usize, place: &Place) -> Option<Prefix> {
        self.maybe(one_in, |it| it.len(&Place { is_loose: false, ..place.clone() })).filter(|_| !place.is_bits)
    }

    /// A struct that is sent `via` the type of its one field.
    fn converted(&mut self, ty: &mut Type, place: &Place) {
        let mut fields = self.fields(ty, &Place { aligns: false, cannot_recurse: true, ..place.clone() });
        while fields.slots.is_empty() {
            fields.attempt_as_is(|fields| {
                let mut slot = fields.generator.endless(&fields.place);
                fields.generator.add_ends(&mut slot, &fields.place);
                fields.generator.add_padding(&mut slot, &fields.place);
                // On a type, `ctx` declares the context.
                let is_suited = slot.ctx.is_none() && !slot.is_flags();
                is_suited.then_some(slot)
            });
        }
        ty.bodies.push(Body { fields: fields.slots, ..Body::default() });
        let is_own = matches!(ty.bodies[0].fields[0].content, Content::Nested(..));
        ty.conversion = Some(if is_own || self.dice.one_in(2) { Conversion::Closures } else { Conversion::Traits });
    }

    fn structure(&mut self, ty: &mut Type, place: &Place, groups: usize) {
        let mut body = self.body(ty, place, groups, |_| {});
        body.magic = self.maybe(if place.is_bits { 6 } else { 3 }, |it| it.magic()).unwrap_or_default();
        body.len = self.own_len(3, place);
        let is_number = |slot: &Slot| {
            slot.is_bare_number() && !matches!(slot.content, Content::Number(Scalar { name: "bool", .. }, _))
        };
        body.validated = body.fields.iter().position(is_number).filter(|_| self.dice.one_in(5));
        if place.flow.is_none() && self.dice.one_in(3) {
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
        // The reference does not say whether `pad_to` is a layout of a field's own.
        if body.fields.iter().any(|slot| slot.zeros.is_some()) {
            return;
        }
        let inherits = |slot: &Slot| match &slot.content {
            _ if !matches!((slot.length, &slot.end), (Length::None, End::None)) => false,
            _ if matches!(slot.presence, Presence::Skip(_)) || slot.padded.is_some() => false,
            Content::Number(_, form) => *form == Form::Natural,
            Content::Array(_, element) => element.has_no_attributes(),
            _ => true,
        };
        let int = self.fixed_int();
        for slot in body.fields.iter_mut().filter(|slot| inherits(slot)) {
            (slot.length, slot.inherits_length, body.each_len) = (Length::Prefix(Prefix::plain(int)), true, Some(int));
        }
    }
}
