//! Random values, most of which suit their layout.

use super::layout::*;
use super::scope::Scope;
use super::{Dice, Value};

/// A hash table whose keys all collide lists this many in the order in which they came.
const MOST_KEYS: usize = 7;

impl Layout {
    pub fn draw(&self, ctx: u8, dice: &mut Dice) -> Value {
        // One careless choice refuses the whole value, so most values get none.
        let is_careless = dice.one_in(3);
        Drawing { layout: self, dice, is_careless, budget: 24 }.nested(0, ctx)
    }
}

struct Drawing<'a> {
    layout: &'a Layout,
    dice: &'a mut Dice,
    is_careless: bool,
    /// How many more elements there may be, so that recursion ends.
    budget: usize,
}

impl Drawing<'_> {
    fn slips(&mut self) -> bool {
        self.is_careless && self.dice.one_in(8)
    }

    fn nested(&mut self, ty: usize, ctx: u8) -> Value {
        let ty = &self.layout.types[ty];
        let scope = Scope::of(ty, ctx, 0);
        let mut variant = self.dice.below(ty.bodies.len());
        let is_sent = |body: &Body| body.tag != Tag::Other || !body.fields.is_empty();
        let body = &ty.bodies[variant];
        if (body.when.is_some_and(|when| !scope.holds(when)) || !is_sent(body)) && !self.slips() {
            variant = ty.bodies.iter().rposition(|body| body.when.is_none() && is_sent(body)).unwrap_or(variant);
        }
        let (mut values, mut numbers) = (Vec::new(), Vec::new());
        for slot in &ty.bodies[variant].fields {
            let scope = Scope { fields: &numbers, ..scope };
            let value = match (&slot.content, ty.kind) {
                (Content::UnknownTag(holder), Kind::Tagged(int) | Kind::TaggedOutside(int)) => {
                    self.tag(&ty.bodies[variant].tag, int, *holder)
                }
                _ => self.slot(slot, scope),
            };
            numbers.push(match (slot.presence, slot.source()) {
                (Presence::When(condition, default), _) if !scope.holds(condition) => default.unwrap_or(0),
                (_, Some(_)) => self.dice.below(2) as i128,
                _ => value.number(),
            });
            values.push(value);
        }
        Value::Fields(variant, values)
    }

    fn tag(&mut self, tag: &Tag, int: Int, holder: Scalar) -> Value {
        let range = match tag {
            _ if self.slips() => holder.range(),
            Tag::Among(ranges) => self.dice.pick(ranges),
            _ => int.range(),
        };
        Value::of_tag(self.dice.number(range), holder)
    }

    fn slot(&mut self, slot: &Slot, scope: Scope<'_>) -> Value {
        let is_some = match slot.presence {
            Presence::SomeIf(condition) => scope.holds(condition) != self.slips(),
            Presence::Trailing => !self.dice.one_in(3),
            Presence::Always | Presence::When(..) | Presence::Skip(_) => true,
        };
        if !is_some {
            return Value::Option(None);
        }
        let value = match slot.null {
            Some(_) if self.dice.one_in(3) => Value::Option(None),
            Some(_) => self.content(slot, scope).some(),
            None => self.content(slot, scope),
        };
        if slot.is_optional() { value.some() } else { value }
    }

    /// `edges` are sizes at which a prefix grows or overflows, or a limit is met.
    fn count(&mut self, slot: &Slot, edges: &[usize], scope: Scope<'_>) -> usize {
        let count = match (&slot.length, &slot.end) {
            (_, End::Last(..)) if !self.slips() => 1 + self.dice.below(3),
            (_, End::CountIs(count)) | (Length::Is(count), End::None) => scope.get(*count),
            (_, End::NulPadded(room)) => self.dice.below(scope.get(*room) + 1),
            _ if !edges.is_empty() && self.dice.one_in(12) => self.dice.pick(edges) + self.dice.below(5) - 2,
            (_, End::Count(prefix)) | (Length::Prefix(prefix), _) => self.dice.below(4) * prefix.unit,
            _ => self.dice.below(5),
        };
        let room = slot.padded.map_or(usize::MAX, |(room, _)| scope.get(room));
        count.min(room) + usize::from(self.slips())
    }

    fn byte(&mut self, slot: &Slot) -> u8 {
        let byte = self.dice.byte();
        let is_terminated = matches!(slot.end, End::Cstr(_) | End::NulPadded(_) | End::Until(..));
        let is_terminated = is_terminated || slot.padded.is_some() || slot.zeros.is_some();
        if is_terminated && !self.dice.one_in(16) && !self.slips() { byte | 0x40 } else { byte }
    }

    fn content(&mut self, slot: &Slot, scope: Scope<'_>) -> Value {
        const BYTE_EDGES: &[usize] = &[8, 16, 32, 63, 127, 250, 255];
        match &slot.content {
            Content::Unit | Content::Computed(..) => Value::Unit,
            Content::UnknownTag(_) => panic!("only its enum knows which tags suit it"),
            Content::Number(scalar, form) => self.number(slot, *scalar, *form),
            Content::Text(holder) | Content::Utf16(holder) => {
                let edges = if self.dice.one_in(20) { &[16_383, 65_535] } else { BYTE_EDGES };
                // One has two bytes, and the other two UTF-16 units.
                let (edges, wide) =
                    if let Content::Utf16(_) = slot.content { (BYTE_EDGES, "𝄞") } else { (edges, "é") };
                let len = self.count(slot, edges, scope).min(capacity(holder));
                let start = if len >= 2 && self.dice.one_in(4) { wide } else { "" };
                let others = if start.is_empty() { 0..len } else { 2..len };
                let others = others.map(|at| if at < 8 { char::from(self.byte(slot) % 128) } else { 'x' });
                Value::Text(start.chars().chain(others).collect())
            }
            Content::List(holder, element) => {
                let mut items = if element.is_plain_byte() && !matches!(slot.end, End::Last(..)) {
                    let len = self.count(slot, BYTE_EDGES, scope).min(capacity(holder));
                    (0..len).map(|at| Value::Int(if at < 8 { self.byte(slot).into() } else { 0x55 })).collect()
                } else {
                    self.items(slot, element, capacity(holder), scope)
                };
                if is_keyed(holder) {
                    items.sort();
                    items.dedup_by(|one, other| one.key() == other.key());
                    items.truncate(MOST_KEYS);
                }
                Value::List(items)
            }
            Content::Entry(pair) => Value::Fields(0, pair.iter().map(|slot| self.slot(slot, scope)).collect()),
            Content::Array(len, element) => {
                Value::List((0..*len).map(|index| self.slot(element, Scope { index, ..scope })).collect())
            }
            Content::Nested(_, ty) => self.nested(*ty, scope.ctx_for(slot)),
        }
    }

    fn number(&mut self, slot: &Slot, scalar: Scalar, form: Form) -> Value {
        let (mut min, mut max) = scalar.range();
        if let Form::Repr(int) = form {
            let slack = i128::from(self.slips());
            (min, max) = (min.max(int.range().0 - slack), max.min(int.range().1 + slack));
        }
        let wire = Some(self.dice.number((min, max))).filter(|number| scalar.holds(*number)).unwrap_or(1);
        match slot.via {
            Some(via @ (Via::Try(_) | Via::Shifted)) if self.slips() => {
                Value::Int(self.dice.number(via.own(scalar).range()))
            }
            _ => slot.to_own(Value::Int(wire)).unwrap_or(Value::Int(0)),
        }
    }

    fn items(&mut self, list: &Slot, element: &Slot, capacity: usize, scope: Scope<'_>) -> Vec<Value> {
        let count = match element.content {
            Content::Unit if self.dice.one_in(5) => self.count(list, &[], scope) + 900,
            Content::Number(..) if self.budget > 0 => self.count(list, &[8, 16, 33], scope),
            _ => self.count(list, &[], scope).min(self.budget),
        };
        let count = count.min(capacity);
        self.budget = self.budget.saturating_sub(count.min(20));
        let item = |index| {
            let mut tries = if self.slips() { 0 } else { 10 };
            loop {
                let item = self.slot(element, Scope { index, ..scope });
                match list.end {
                    End::Last(field, _) if tries > 0 && item.is_last(field) != (index + 1 == count) => tries -= 1,
                    _ => return item,
                }
            }
        };
        (0..count).map(item).collect()
    }
}
