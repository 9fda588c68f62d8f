//! Random values, most of which suit their layout.

use super::layout::*;
use super::scope::Scope;
use super::{Dice, Value};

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
        if ty.bodies[variant].when.is_some_and(|when| !scope.holds(when)) && !self.slips() {
            variant = ty.bodies.iter().rposition(|body| body.when.is_none()).unwrap_or(variant);
        }
        let (mut values, mut numbers) = (Vec::new(), Vec::new());
        for slot in &ty.bodies[variant].fields {
            let scope = Scope { fields: &numbers, ..scope };
            let value = match (&slot.content, ty.kind) {
                (Content::UnknownTag(_), Kind::Tagged(int)) => Value::Int(self.dice.number(int.range())),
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
            (_, End::CountIs(count)) | (Length::Is(count), End::None) => scope.get(*count),
            (_, End::NulPadded(room)) => self.dice.below(scope.get(*room) + 1),
            _ if !edges.is_empty() && self.dice.one_in(12) => self.dice.pick(edges) + self.dice.below(5) - 2,
            (_, End::Count(prefix)) | (Length::Prefix(prefix), _) => self.dice.below(4) * prefix.unit,
            _ => self.dice.below(5),
        };
        count + usize::from(self.slips())
    }

    fn byte(&mut self, slot: &Slot) -> u8 {
        let byte = self.dice.byte();
        let is_terminated = matches!(slot.end, End::Cstr(_) | End::NulPadded(_) | End::Until(..));
        if is_terminated && !self.dice.one_in(16) && !self.slips() { byte | 0x40 } else { byte }
    }

    fn content(&mut self, slot: &Slot, scope: Scope<'_>) -> Value {
        const BYTE_EDGES: &[usize] = &[8, 16, 32, 63, 127, 250, 255];
        match &slot.content {
            Content::Unit | Content::Computed(..) => Value::Unit,
            Content::UnknownTag(scalar) => Value::Int(self.dice.number(scalar.range())),
            Content::Number(scalar, form) => {
                let (mut min, mut max) = scalar.range();
                if let Form::Repr(int) = form {
                    let slack = i128::from(self.slips());
                    (min, max) = (min.max(int.range().0 - slack), max.min(int.range().1 + slack));
                }
                Value::Int(Some(self.dice.number((min, max))).filter(|number| scalar.holds(*number)).unwrap_or(1))
            }
            Content::Text(_) => {
                let edges = if self.dice.one_in(20) { &[16_383, 65_535] } else { BYTE_EDGES };
                let len = self.count(slot, edges, scope);
                let mut text = String::from(if len >= 2 && self.dice.one_in(4) { "é" } else { "" });
                while text.len() < len {
                    text.push(if text.len() < 8 { char::from(self.byte(slot) % 128) } else { 'x' });
                }
                Value::Text(text)
            }
            Content::List(_, element) if element.is_plain_byte() => {
                let len = self.count(slot, BYTE_EDGES, scope);
                Value::List((0..len).map(|at| Value::Int(if at < 8 { self.byte(slot).into() } else { 0x55 })).collect())
            }
            Content::List(_, element) => {
                let count = match element.content {
                    Content::Unit if self.dice.one_in(3) => self.count(slot, &[], scope) + 900,
                    Content::Number(..) if self.budget > 0 => self.count(slot, &[8, 16, 33], scope),
                    _ => self.count(slot, &[], scope).min(self.budget),
                };
                self.budget = self.budget.saturating_sub(count.min(20));
                self.elements(element, count, scope)
            }
            Content::Array(len, element) => self.elements(element, *len, scope),
            Content::Nested(_, ty) => self.nested(*ty, scope.ctx_for(slot)),
        }
    }

    fn elements(&mut self, element: &Slot, count: usize, scope: Scope<'_>) -> Value {
        Value::List((0..count).map(|index| self.slot(element, Scope { index, ..scope })).collect())
    }
}
