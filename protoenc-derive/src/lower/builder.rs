//! The state that lowering keeps while it turns a body's fields into parts.

use std::ops::Range;

use proc_macro2::TokenStream;

use super::Lowering;
use super::around::Around;
use super::bits::BitRun;
use crate::errors::Errors;
use crate::expr::{Expr, Scope};
use crate::model::{Amount, Body, Codec, Mode, Order, Part, PartKind};
use crate::syntax::Attrs;

/// Where a field lies among the parts.
#[derive(Clone, Default)]
pub struct FieldParts {
    /// With the fillers before it, without those after it.
    pub parts: Range<usize>,
    /// Whether it shares its first or last byte with a neighbour.
    pub starts_in_run: bool,
    pub ends_in_run: bool,
}

/// A body whose fields are being lowered, in order.
pub struct Builder<'b> {
    pub(super) lowering: &'b Lowering<'b>,
    pub errors: &'b Errors,
    pub body: Body,
    pub names: &'b [String],
    pub field_parts: Vec<FieldParts>,
    pub drafts: Vec<Draft>,
    pub container: &'b Attrs,
    pub run: BitRun,
    /// Fields that were skipped in the middle of the unfinished run.
    pub skipped_in_run: Vec<usize>,
}

/// A computed field that cannot be resolved until all parts are known.
pub struct Draft {
    pub field: usize,
    pub subject: Subject,
    pub attrs: Attrs,
    /// How many fields its expressions see.
    pub visible: usize,
    /// Where its errors point.
    pub at: TokenStream,
}

/// What a computed field describes. Its numbers are those of fields, which the model's `Source` turns into parts.
#[derive(Clone)]
pub enum Subject {
    /// The length of all the fields.
    Everything,
    /// The length of the value that follows.
    NextPart,
    Len(Range<usize>),
    Count(usize),
    /// How many of these fields are present.
    Fields(Range<usize>),
    Tag(usize),
    Checksum(Range<usize>),
    Offset(usize),
    Value,
}

impl<'b> Builder<'b> {
    pub fn scope(&self, visible: usize) -> Scope<'b> {
        self.lowering.scope(self.names, visible)
    }

    /// The type's byte order at a field. An `endian` that uses fields applies only to those after them.
    fn type_order(&self, visible: usize) -> Order {
        let order = self.lowering.order(self.container, self.scope(self.names.len()), &Order::Missing);
        let too_early = |expr: &Expr| expr.fields().any(|field| field >= visible);
        if matches!(&order, Order::Runtime(expr) if too_early(expr)) { Order::Missing } else { order }
    }

    pub(super) fn around(&self, visible: usize, attrs: &Attrs) -> Around<'b> {
        let scope = self.scope(visible);
        Around {
            scope,
            order: self.lowering.order(attrs, scope, &self.type_order(visible)),
            packing: self.body.packing,
            flows: self.body.packing.mode == Mode::Anywhere,
            open: false,
            is_last: false,
            counted_by: None,
            tagged_by: None,
            reserved: (0, 0),
            ty: None,
            fill: None,
            entry: None,
        }
    }

    pub(super) fn push(&mut self, field: Option<usize>, kind: PartKind) {
        self.end_run();
        self.body.parts.push(Part { field, kind });
    }

    pub(super) fn end_run(&mut self) {
        if self.run.is_unfinished() {
            self.lowering.report_unfinished(&std::mem::take(&mut self.run));
        }
    }

    /// Turns the run into a part if it has reached a byte boundary.
    pub(super) fn settle_run(&mut self, owner: Option<usize>) {
        if !self.run.is_unfinished() || self.run.bits % 8 != 0 {
            return;
        }
        let (run, lsb_first) = (std::mem::take(&mut self.run), self.container.lsb_first.is_some());
        let bytes = run.bits / 8;
        let members = self.lowering.finish_run(run, lsb_first);
        match members.first() {
            Some(first) => self.push(first.field, PartKind::Bits(members)),
            None => self.push(owner, PartKind::Filler(Codec::Pad(Amount::Literal(bytes.into())))),
        }
        for field in std::mem::take(&mut self.skipped_in_run) {
            self.push(Some(field), PartKind::Skip);
        }
    }
}
