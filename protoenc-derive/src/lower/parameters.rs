//! From the values of attributes to what codecs take.

use quote::ToTokens;

use super::Lowering;
use super::around::Around;
use crate::expr::{self, Scope};
use crate::model::{Amount, Bytes, Carried, DigitsEnd, Int, IntKind, Limits, Order, PrefixOptions};
use crate::syntax::{Attrs, IntName, Slot};
use crate::tokens::is_generic;

const NO_ORDER: &str =
    "a number of more than one byte needs a byte order: add `#[wire(big)]` or `#[wire(little)]` to the type";

impl Lowering<'_> {
    pub(super) fn carry(&self, value: &syn::Expr, is_bytes: bool) -> usize {
        let mut carried = self.carried.borrow_mut();
        carried.push(Carried { value: value.clone(), is_bytes, is_generic: is_generic(value, self.generics) });
        carried.len() - 1
    }

    pub(super) fn amount(&self, written: &syn::Expr, scope: Scope<'_>) -> Amount {
        let resolved = self.expr(written, scope);
        match expr::integer(written) {
            Some(value) => Amount::Literal(value),
            None if matches!(expr::bare(written), syn::Expr::Lit(_)) => {
                self.errors.at(written, "expected an integer");
                Amount::Literal(1)
            }
            None if !resolved.names.is_empty() || !expr::is_constant(written) => Amount::Runtime(Box::new(resolved)),
            None if is_generic(written, self.generics) => Amount::Carried(self.carry(written, false)),
            None => Amount::Constant(Box::new(written.clone())),
        }
    }

    /// An amount that is at least `least`.
    pub(super) fn size(&self, written: &syn::Expr, least: i128, scope: Scope<'_>) -> Amount {
        if expr::integer(written).is_some_and(|value| value < least) {
            self.errors.at(written, format!("this must be at least {least}"));
        }
        self.amount(written, scope)
    }

    pub(super) fn bytes(&self, written: &syn::Expr) -> Bytes {
        match expr::byte_string(written) {
            Some(bytes) if bytes.len() <= 16 => return Bytes::Literal(bytes),
            None if matches!(expr::bare(written), syn::Expr::Lit(_) | syn::Expr::Closure(_)) => {
                self.errors.at(written, "expected bytes, such as `b\"\\xca\\xfe\"`, or a constant that holds them");
                return Bytes::Literal(Vec::new());
            }
            _ => {}
        }
        Bytes::Carried(self.carry(written, true))
    }

    pub(super) fn missing_order(&self, at: impl ToTokens) {
        if !self.errors.is_muted() && !self.order_reported.replace(true) {
            self.errors.at(at, NO_ORDER);
        }
    }

    /// The byte order that `attrs` state, or else `inherited`.
    pub(super) fn order(&self, attrs: &Attrs, scope: Scope<'_>, inherited: &Order) -> Order {
        match &attrs.endian {
            Some(endian) => Order::Runtime(Box::new(self.expr(&endian.value, scope))),
            None if attrs.big.is_some() => Order::Big,
            None if attrs.little.is_some() => Order::Little,
            None if attrs.native.is_some() => Order::Native,
            None => inherited.clone(),
        }
    }

    /// An integer that is `offset` bits into a run of `total` bits.
    pub(super) fn int_in_run(&self, name: &IntName, offset: u32, total: u32, order: &Order, lsb_first: bool) -> Int {
        let bits = name.kind.bits().unwrap_or(0);
        let order = match order {
            _ if total <= 8 || (name.array_len().is_some() && total == bits) => Order::Big,
            Order::Missing => {
                self.missing_order(&name.written);
                Order::Big
            }
            Order::Big | Order::Little | Order::Native | Order::Runtime(_) | Order::Flowing(..) => order.clone(),
        };
        let shift = if lsb_first { offset } else { total.saturating_sub(offset + bits) };
        let kind = name.kind.clone();
        if let IntKind::Ascii(digits) = &kind {
            if let DigitsEnd::Until(written, lowered) = &digits.end {
                lowered.get_or_init(|| self.bytes(written));
            }
        }
        Int { kind, order, bytes: total / 8, shift, flowing: None, canonical: false, null: None }
    }

    pub(super) fn int(&self, name: &IntName, attrs: &Attrs, around: &Around<'_>) -> Int {
        let canonical = attrs.canonical.is_some() && !name.kind.is_fixed();
        if around.packing.has_cursor() {
            let is_length = attrs.len.as_ref().is_none_or(|len| std::ptr::eq(&len.value, name));
            let is_placed =
                (is_length && attrs.includes_self.is_some()) || (attrs.checksum.is_some() && !name.kind.is_partial());
            let int = self.int_at_cursor(name, &around.order, around.packing, is_placed);
            return Int { canonical: canonical && int.flowing.is_none(), ..int };
        }
        let (before, after) = around.reserved;
        let total = name.kind.bits().map_or(0, |bits| before + bits + after);
        if total % 8 != 0 {
            self.errors.at(
                &name.written,
                "this integer ends inside a byte, and nothing here can finish its bit run: use whole bytes",
            );
        }
        let int = self.int_in_run(name, before, total, &around.order, around.packing.lsb_first);
        Int { canonical, ..int }
    }

    pub(super) fn options(&self, attrs: &Attrs, scope: Scope<'_>) -> PrefixOptions {
        let size =
            |slot: &Option<Slot<syn::Expr>>, least| slot.as_ref().map(|slot| self.size(&slot.value, least, scope));
        PrefixOptions {
            limits: Limits { min: size(&attrs.min, 0), max: size(&attrs.max, 0) },
            unit: size(&attrs.unit, 1),
            bias: size(&attrs.bias, i64::MIN.into()),
            includes_self: attrs.includes_self.is_some(),
        }
    }
}
