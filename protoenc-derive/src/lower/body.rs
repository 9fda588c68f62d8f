//! From the fields of a struct or a variant to its parts.

use std::ops::Range;

use super::Lowering;
use super::bits::Run;
use super::claims::{Claims, Pending};
use super::codec::Around;
use super::computed::Draft;
use crate::check::{self, has_own_layout};
use crate::errors::Errors;
use crate::expr::{Expr, Scope};
use crate::model::{Amount, Body, Codec, Field, Order, Part, PartKind};
use crate::spelling;
use crate::syntax::{self, Attrs, IntName, Slot};

/// What a variant's enum has put before its fields.
#[derive(Default)]
pub struct Head<'h> {
    /// A tag that opens a bit run, and the variant to point at.
    pub tag_bits: Option<(&'h IntName, &'h syn::Ident)>,
    /// Whether the first field is the tag of an `other` variant.
    pub holds_tag: bool,
    /// Whether errors call a lone tuple field by the variant's name.
    pub is_variant: bool,
}

/// Where a field lies among the parts.
#[derive(Clone, Default)]
pub struct Extent {
    /// With the fillers before it, without those after it.
    pub parts: Range<usize>,
    /// Whether it shares its first or last byte with a neighbour.
    pub starts_in_run: bool,
    pub ends_in_run: bool,
}

pub struct Builder<'b> {
    pub(super) lowering: &'b Lowering<'b>,
    pub errors: &'b Errors,
    pub body: Body,
    pub names: &'b [String],
    pub extents: Vec<Extent>,
    pub drafts: Vec<Draft>,
    container: &'b Attrs,
    pub run: Run,
    /// Fields that were skipped in the middle of the open run.
    pub skipped_in_run: Vec<usize>,
}

impl Lowering<'_> {
    pub(super) fn body(&self, site: String, container: &Attrs, fields: &[syntax::Field<'_>], head: &Head<'_>) -> Body {
        let names: Vec<_> = fields.iter().map(syntax::Field::binding).collect();
        let attrs: Vec<_> = fields
            .iter()
            .enumerate()
            .map(|(index, field)| effective(field, container, head.holds_tag && index == 0))
            .collect();
        let before = self.errors.count();
        let sound: Vec<_> = attrs.iter().map(|attrs| check::field(attrs, self.errors) && !container.broken).collect();
        let is_newtype = head.is_variant && matches!(fields, [syntax::Field { member: syn::Member::Unnamed(_), .. }]);
        let mut builder = Builder {
            lowering: self,
            errors: self.errors,
            body: Body { site, ..Body::default() },
            names: &names,
            extents: vec![Extent::default(); fields.len()],
            drafts: Vec::new(),
            container,
            run: Run::default(),
            skipped_in_run: Vec::new(),
        };
        for (index, field) in fields.iter().enumerate() {
            self.errors.muted_if(!sound[index], || builder.declare(field, &attrs[index], is_newtype));
        }
        self.errors.muted_if(container.broken, || builder.head(head));
        let claims = self.errors.muted_if(container.broken, || builder.claims(&attrs, &sound));
        let lowered = builder.fields(&attrs, &sound, &claims, head.holds_tag);
        let is_whole = sound.iter().all(|sound| *sound) && self.errors.count() == before;
        if is_whole {
            builder.finish(fields, &attrs, &claims);
        }
        let is_whole = is_whole && self.errors.count() == before;
        self.suspect(&mut builder.body, &lowered, is_whole);
        builder.body
    }
}

/// A field's attributes with those that its type's `each(...)` gives it.
fn effective(field: &syntax::Field<'_>, container: &Attrs, holds_tag: bool) -> Attrs {
    let mut attrs = field.attrs.clone();
    if let Some(each) = container.each.as_ref().filter(|_| !holds_tag && !has_own_layout(&attrs)) {
        let mut shared = (*each.value).clone();

        if attrs.decimal.is_some() {
            (shared.repr, shared.with) = (None, None);
        }
        attrs.inherit(shared);
    }
    attrs
}

impl<'b> Builder<'b> {
    pub fn scope(&self, visible: usize) -> Scope<'b> {
        self.lowering.scope(self.names, visible)
    }

    fn declare(&mut self, field: &syntax::Field<'_>, attrs: &Attrs, is_newtype: bool) {
        let scope = self.scope(self.body.fields.len());
        let resolve = |slot: &Option<Slot<syn::Expr>>| slot.as_ref().map(|slot| self.lowering.expr(&slot.value, scope));
        self.body.fields.push(Field {
            member: Some(field.member.clone()),
            site: if is_newtype { self.body.site.clone() } else { format!("{}.{}", self.body.site, field.name()) },
            ty: field.ty.clone(),
            bitflags: attrs
                .bitflags
                .as_ref()
                .map(|flags| flags.value.clone())
                .or_else(|| spelling::bitflags_primitive(field.ty)),
            when: resolve(&attrs.when),
            default: resolve(&attrs.default),
            skipped: attrs.skip.is_some(),
            optional: attrs.has(&["some_if", "trailing"]),
            suspicions: Vec::new(),
        });
    }

    /// The type's byte order at a field. One that fields choose applies only after them.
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
            lsb_first: self.container.lsb_first.is_some(),

            open: false,
            counted_by: None,
            tagged_by: None,
            reserved: (0, 0),
        }
    }

    pub(super) fn push(&mut self, field: Option<usize>, kind: PartKind) {
        self.end_run();
        self.body.parts.push(Part { field, kind });
    }

    fn end_run(&mut self) {
        if self.run.is_open() {
            self.lowering.unfinished(&std::mem::take(&mut self.run));
        }
    }

    /// Turns the run into a part if it has reached a byte boundary.
    pub(super) fn settle_run(&mut self, owner: Option<usize>) {
        if !self.run.is_open() || self.run.bits % 8 != 0 {
            return;
        }
        let (run, lsb_first) = (std::mem::take(&mut self.run), self.container.lsb_first.is_some());
        let bytes = run.bits / 8;
        let members = self.lowering.close_run(run, lsb_first);
        match members.first() {
            Some(first) => self.push(first.field, PartKind::Bits(members)),
            None => self.push(owner, PartKind::Filler(Codec::Pad(Amount::Literal(bytes.into())))),
        }
        for field in std::mem::take(&mut self.skipped_in_run) {
            self.push(Some(field), PartKind::Skip);
        }
    }

    fn head(&mut self, head: &Head<'_>) {
        let (attrs, around) = (self.container, self.around(0, &Attrs::default()));
        if let Some((tag, variant)) = head.tag_bits {
            self.run.add(None, tag, &around.order, variant);
        }
        if let Some(magic) = &attrs.magic {
            self.push(None, PartKind::Filler(Codec::Magic(self.lowering.bytes(&magic.value))));
        }
        if let Some(len) = &attrs.len {
            self.prefix(self.body.site.clone(), &len.value, attrs, &around, Pending::Everything);
        }
    }

    /// Adds the fields' parts. Returns the fields that hold values of their own and have no mistake so far.
    fn fields(&mut self, all: &[Attrs], sound: &[bool], claims: &Claims, holds_tag: bool) -> Vec<usize> {
        let (errors, all_sound, mut lowered) = (self.errors, sound.iter().all(|sound| *sound), Vec::new());
        for (index, attrs) in all.iter().enumerate() {
            if holds_tag && index == 0 {
                self.tag_holder(attrs);
                continue;
            }
            // A field with a mistake may have been meant to finish a run, to start one, or to give this one its end.
            let doubtful =
                !sound[index] || (!all_sound && self.run.is_open()) || (claims.failed && !has_own_layout(attrs));
            let before = errors.count();
            errors.muted_if(doubtful, || self.field(index, attrs.clone(), claims));
            if !doubtful && !errors.is_muted() && errors.count() == before && !attrs.has(check::SOURCES) {
                lowered.push(index);
            }
        }
        errors.muted_if(!all_sound, || self.end_run());
        lowered
    }

    fn tag_holder(&mut self, attrs: &Attrs) {
        if let Some(name) = attrs.names().first().map(|(_, name)| name) {
            self.errors
                .at(name, "this field holds the tag, whose form is the enum's `tag_type`: remove its attributes");
        }
        self.extents[0].parts = self.body.parts.len()..self.body.parts.len();
    }
}
