//! What attributes can see while a value is drawn, written or read.

use super::Value;
use super::layout::{Body, Content, Expr, Filler, Layout, Magic, Operand, Order, Presence, Slot, Type};

#[derive(Clone, Copy, Default)]
pub struct Scope<'a> {
    pub ctx: u8,
    /// The number in each field so far.
    pub fields: &'a [i128],
    pub index: usize,
    /// Where the declaring type starts, in bits.
    pub origin: usize,
    pub is_big: bool,
    pub lsb_first: bool,
    pub canonical: bool,
}

impl Scope<'_> {
    pub fn of(ty: &Type, ctx: u8, origin: usize) -> Self {
        let scope = Self { ctx, origin, lsb_first: ty.lsb_first, canonical: ty.canonical, ..Self::default() };
        Self { is_big: scope.is_big(ty.order), ..scope }
    }

    pub fn enter(self, slot: &Slot) -> Self {
        Self { is_big: slot.order.map_or(self.is_big, |order| self.is_big(order)), canonical: slot.canonical, ..self }
    }

    fn is_big(self, order: Order) -> bool {
        match order {
            Order::Big => true,
            Order::Little => false,
            Order::Native => cfg!(target_endian = "big"),
            Order::BigIf(condition) => self.holds(condition),
        }
    }

    pub fn get(self, expr: Expr) -> usize {
        let low_byte = |operand| match operand {
            Operand::Field(field) => self.fields[field] as u8,
            Operand::Ctx => self.ctx,
            Operand::Index => self.index as u8,
        };
        match expr {
            Expr::Constant(number) => number,
            Expr::Remainder(operand, modulus) => (low_byte(operand) % modulus).into(),
        }
    }

    pub fn holds(self, condition: Expr) -> bool {
        self.get(condition) != 0
    }

    /// Whether a `count_of` range counts this field.
    pub fn is_present(self, slot: &Slot, value: &Value) -> bool {
        match slot.presence {
            Presence::Always => true,
            Presence::When(condition, _) => self.holds(condition),
            Presence::Skip(_) => false,
            Presence::SomeIf(_) | Presence::Trailing => value.inner().is_some(),
        }
    }

    /// The context of the type that is nested in `slot`.
    pub fn ctx_for(self, slot: &Slot) -> u8 {
        slot.ctx.map_or(self.ctx, |ctx| self.get(ctx) as u8)
    }

    /// Puts big-endian bytes into the byte order, or back.
    pub fn ordered(self, bytes: &[u8]) -> Vec<u8> {
        if self.is_big { bytes.to_vec() } else { bytes.iter().rev().copied().collect() }
    }

    pub fn magic(self, magic: &Magic) -> Vec<u8> {
        if magic.is_number { self.ordered(&magic.bytes) } else { magic.bytes.clone() }
    }

    /// The bits that a filler takes if it starts at the bit `at`.
    pub fn width(self, filler: &Filler, at: usize) -> usize {
        match filler {
            Filler::Pad(len) => 8 * self.get(*len),
            Filler::Bits(bits) => *bits as usize,
            Filler::Align(1) => at.next_multiple_of(8) - at,
            Filler::Align(unit) | Filler::AlignOrEnd(unit) => {
                self.origin + (at - self.origin).next_multiple_of(8 * unit) - at
            }
            Filler::Magic(magic) => 8 * magic.bytes.len(),
        }
    }
}

impl Layout {
    /// The bytes by which an untagged variant is recognised: its own magic, or that of the one type that it wraps.
    pub fn leading_magic(&self, variant: &Body, scope: Scope<'_>) -> Vec<u8> {
        match &variant.fields[..] {
            [Slot { content: Content::Nested(_, inner), .. }] if variant.magic.bytes.is_empty() => {
                let inner = &self.types[*inner];
                Scope::of(inner, scope.ctx, 0).magic(&inner.bodies[0].magic)
            }
            _ => scope.magic(&variant.magic),
        }
    }
}
