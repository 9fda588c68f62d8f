//! What attributes can see while a value is drawn, written or read.

use super::Value;
use super::layout::{Expr, Filler, Operand, Order, Presence, Slot, Type};

#[derive(Clone, Copy, Default)]
pub struct Scope<'a> {
    pub ctx: u8,
    /// The number in each field so far.
    pub fields: &'a [i128],
    pub index: usize,
    /// Where the declaring type starts.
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

    /// The bytes of a filler that starts at the offset `at`.
    pub fn fill(self, filler: &Filler, at: usize) -> Vec<u8> {
        match filler {
            Filler::Pad(len) => vec![0; self.get(*len)],
            Filler::Align(unit) => vec![0; (unit - (at - self.origin) % unit) % unit],
            Filler::Magic(magic) => magic.clone(),
        }
    }
}
