//! Decides whether a body's bits can be laid out as runs, or need the cursor.
//!
//! Runs are what a body gets unless they cannot express it, since they cost the least flash and build time.

use syn::Type;

use super::Lowering;
use super::bits::{first_int, padding_bits, take_reserved};
use crate::expr;
use crate::model::{Across, IntKind, Mode, Packing};
use crate::spelling;
use crate::syntax::attrs::*;
use crate::syntax::{self, IntName, Slot};

pub const NO_DIRECTION: &str = "bits flow from one byte to the next only under `big`, or under `little, lsb_first`";

/// What a struct's or a variant's own attributes say.
fn stated(container: &Attrs) -> Packing {
    let lsb_first = container.lsb_first.is_some();
    let across = match container.has(if lsb_first { LITTLE } else { BIG }) {
        true => Across::Flows,
        false if container.has(ORDERS) => Across::Never,
        false => Across::Unstated,
    };
    Packing { mode: if container.bits.is_some() { Mode::Anywhere } else { Mode::Runs }, lsb_first, across }
}

impl Lowering<'_> {
    /// For a `bits` type: whether its bits flow from the bottom.
    pub(super) fn direction(&self, attrs: &Attrs) -> Option<bool> {
        let (bits, packing) = (attrs.bits.as_ref()?, stated(attrs));
        if packing.across != Across::Flows && !attrs.broken {
            self.errors.at(&bits.name, format!("{NO_DIRECTION}: give this type one of those orders"));
            self.order_reported.set(true);
        }
        Some(packing.lsb_first)
    }
}

/// `tag` is the integer that a variant's enum puts before it, unless that is whole bytes.
pub fn packing(container: &Attrs, tag: Option<&IntName>, fields: &[syntax::Field<'_>], all: &[Attrs]) -> Packing {
    let packing = stated(container);
    let mut run = Run { bits: 0, follows_opaque: false, joins: packing.across != Across::Never };
    let head = tag.into_iter().chain(container.len.as_ref().map(|len| &len.value)).any(|int| run.add(int));
    let needs_cursor = head
        || fields.iter().zip(all).any(|(field, attrs)| run.field(attrs, field.ty))
        || (run.is_open() && run.follows_opaque);
    if packing.mode == Mode::Runs && needs_cursor { Packing { mode: Mode::Cursor, ..packing } } else { packing }
}

/// Follows a body's runs. Each method says whether it has met something that they cannot express.
struct Run {
    /// The bits since the last boundary, if no field so far is a `bits` type.
    bits: u32,
    /// Whether one may be.
    follows_opaque: bool,
    /// Whether the order lets one share a byte.
    joins: bool,
}

impl Run {
    fn is_open(&self) -> bool {
        self.bits > 0
    }

    fn advance(&mut self, bits: u32) -> bool {
        let total = self.bits + bits;
        self.bits = if total % 8 == 0 { 0 } else { total };
        total > 128
    }

    fn add(&mut self, int: &IntName) -> bool {
        matches!(int.kind, IntKind::ExpGolomb { .. }) || self.advance(int.kind.bits().unwrap_or(0))
    }

    fn field(&mut self, attrs: &Attrs, ty: &Type) -> bool {
        if attrs.has(SKIP) {
            return false;
        }
        let opaque = self.joins && is_opaque(attrs, ty);
        let shares_bytes = self.is_open() || take_reserved(&mut attrs.clone()).is_none();
        let needs_more = attrs.has(WHEN | PRESENCES | NULL | FLAG) || (attrs.has(VIA) && !attrs.has(LEN | COUNT));
        if has_loose_bits(attrs)
            || (shares_bytes && needs_more)
            || (aligns_to_one(attrs) && (opaque || self.follows_opaque))
        {
            return true;
        }
        if self.advance(padding_bits(attrs.pad.as_ref())) || (self.is_open() && attrs.has(ALIGN)) {
            return true;
        }
        if first_int(attrs).is_some_and(|int| self.add(int)) {
            return true;
        }
        let is_only_an_int = attrs.has(REPR) && !attrs.has(LENGTHS | ENDS);
        let has_ints = elements(attrs).any(|element| first_int(element).is_some());
        let may_be_bits = attrs.has(COUNT | REPR) || (self.joins && !spelling::is_built_in(ty));
        if self.is_open()
            && !is_only_an_int
            && (opaque || self.follows_opaque || has_ints || attrs.has(LEN) && may_be_bits)
        {
            return true;
        }
        self.follows_opaque |= opaque;
        self.advance(padding_bits(attrs.pad_after.as_ref())) || (self.is_open() && attrs.has(ALIGN_AFTER))
    }
}

/// The attributes of a list's elements, or of a map's keys and values.
fn elements(attrs: &Attrs) -> impl Iterator<Item = &Attrs> {
    [&attrs.each, &attrs.each_key, &attrs.each_value].into_iter().flatten().map(|each| &*each.value)
}

pub fn is_one(align: &Slot<syn::Expr>) -> bool {
    expr::integer(&align.value) == Some(1)
}

fn aligns_to_one(attrs: &Attrs) -> bool {
    attrs.align.iter().chain(&attrs.align_after).any(is_one) || elements(attrs).any(aligns_to_one)
}

/// Whether it has bits that no run could hold: a code of varying width, a second integer that is not whole bytes, or
/// elements that are not.
fn has_loose_bits(attrs: &Attrs) -> bool {
    let ints = [&attrs.flag, &attrs.len, &attrs.count, &attrs.repr].into_iter().flatten().map(|int| &int.value.kind);
    let is_loose = |(index, kind): (usize, &IntKind)| {
        matches!(kind, IntKind::ExpGolomb { .. }) || (index > 0 && kind.is_partial())
    };
    ints.enumerate().any(is_loose)
        || (attrs.has(REPR)
            && attrs.has(LEN_IS | REST | PADDED | FILLINGS)
            && first_int(attrs).is_some_and(|int| int.kind.is_partial())
            && take_reserved(&mut attrs.clone()).is_none())
        || elements(attrs).any(|element| has_loose_bits(element) || take_reserved(&mut element.clone()).is_none())
}

/// Whether a field may be of a `bits` type that nothing fills up to whole bytes. Only the compiler can tell if it is.
pub fn is_opaque(attrs: &Attrs, ty: &Type) -> bool {
    if attrs.has(LENGTHS | PADDED | FILLINGS | FORMS | UTF16 | CSTR | NUL_PADDED | SOURCES | SKIP | BITFLAGS) {
        return false;
    }
    let ty = attrs.via.as_ref().map_or(ty, |via| &via.value);
    match &attrs.each {
        Some(each) => is_opaque(&each.value, ty),
        None => !spelling::is_built_in(ty) || elements(attrs).any(|element| element.has(VIA)),
    }
}
