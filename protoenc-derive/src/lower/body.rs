//! From the fields of a struct or a variant to its parts.

use super::Lowering;
use super::bits::BitRun;
use super::builder::{Builder, FieldParts, Subject};
use super::claims::Claims;
use super::packing::{is_opaque, packing};
use crate::check::{self, has_own_layout};
use crate::model::{Body, Field, Mode, Packing, PartKind};
use crate::spelling;
use crate::syntax::attrs::{PRESENCES, SOURCES};
use crate::syntax::{self, AttrSet, Attrs, IntName, Slot};

/// What a variant's enum has put before its fields.
#[derive(Default)]
pub struct Head<'h> {
    /// A tag that opens a bit run, and the variant to point at.
    pub tag_bits: Option<(&'h IntName, &'h syn::Ident)>,
    /// Whether the enum takes its tag from the cursor, so that every variant has one.
    pub has_cursor: bool,
    /// Whether the first field holds the tag.
    pub holds_tag: bool,
    /// Whether the body is a variant's, or a type's with `via`. Errors then name a lone tuple field by that alone.
    pub is_variant: bool,
}

impl Head<'_> {
    /// The attributes that apply to each field, and how the fields share bytes.
    pub fn plan(&self, container: &Attrs, fields: &[syntax::Field<'_>]) -> (Vec<Attrs>, Packing) {
        let own = |(index, field)| effective(field, container, self.holds_tag && index == 0);
        let (attrs, first): (Vec<_>, _) = (fields.iter().enumerate().map(own).collect(), usize::from(self.holds_tag));
        let mut packing = packing(container, self.tag_bits.map(|(tag, _)| tag), &fields[first..], &attrs[first..]);
        if self.has_cursor && !packing.has_cursor() {
            packing.mode = Mode::Cursor;
        }
        (attrs, packing)
    }
}

impl Lowering<'_> {
    pub(super) fn body(&self, site: String, container: &Attrs, fields: &[syntax::Field<'_>], head: &Head<'_>) -> Body {
        let names: Vec<_> = fields.iter().map(syntax::Field::binding).collect();
        let (attrs, packing) = head.plan(container, fields);
        let before = self.errors.count();
        let sound: Vec<_> = attrs.iter().map(|attrs| check::field(attrs, self.errors) && !container.broken).collect();
        let is_newtype = head.is_variant && matches!(fields, [syntax::Field { member: syn::Member::Unnamed(_), .. }]);
        let mut builder = Builder {
            lowering: self,
            errors: self.errors,
            body: Body { site, packing, ..Body::default() },
            names: &names,
            field_parts: vec![FieldParts::default(); fields.len()],
            drafts: Vec::new(),
            container,
            run: BitRun::default(),
            skipped_in_run: Vec::new(),
        };
        for (index, field) in fields.iter().enumerate() {
            self.errors.muted_if(!sound[index], || builder.declare(field, &attrs[index], is_newtype));
        }
        self.errors.muted_if(container.broken, || builder.head(head));
        let claims = self.errors.muted_if(container.broken, || builder.claims(&attrs, &sound));
        let lowered = builder.fields(&attrs, &sound, &claims, head.holds_tag);
        let is_sound = sound.iter().all(|sound| *sound) && self.errors.count() == before;
        if is_sound {
            builder.finish(fields, &attrs, &claims);
        }
        let is_sound = is_sound && self.errors.count() == before;
        self.suspect(&mut builder.body, &lowered, is_sound);
        builder.body
    }
}

/// A field's attributes with those that its type's `each(...)` gives it.
fn effective(field: &syntax::Field<'_>, container: &Attrs, holds_tag: bool) -> Attrs {
    let mut attrs = field.attrs.clone();
    if let Some(each) = container.each.as_ref().filter(|_| !holds_tag && !has_own_layout(&attrs)) {
        let mut shared = (*each.value).clone();
        if attrs.decimal.is_some() || attrs.utf16.is_some() {
            (shared.repr, shared.with) = (None, None);
        }
        attrs.inherit(shared);
    }
    attrs
}

impl Builder<'_> {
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
            optional: attrs.has(PRESENCES),
            is_opaque: is_opaque(attrs, field.ty) && spelling::bitflags_primitive(field.ty).is_none(),
            suspicions: Vec::new(),
        });
    }

    /// Adds what comes before the fields: a tag in a bit run, the type's magic and its length.
    fn head(&mut self, head: &Head<'_>) {
        let (attrs, around) = (self.container, self.around(0, &Attrs::default()));
        if let Some((tag, variant)) = head.tag_bits {
            self.run.add(None, tag, &around.order, variant);
        }
        if let Some(magic) = &attrs.magic {
            self.push(None, PartKind::Filler(self.lowering.magic(&magic.value, &around.order)));
        }
        if let Some(len) = &attrs.len {
            self.prefix(self.body.site.clone(), &len.value, attrs, &around, Subject::Everything);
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
            // Errors here may only follow from a mistake in another field, which was meant to start or finish a bit
            // run, or to hold this field's length.
            let is_muted =
                !sound[index] || (!all_sound && self.run.is_unfinished()) || (claims.failed && !has_own_layout(attrs));
            let before = errors.count();
            errors.muted_if(is_muted, || {
                self.seek(index, attrs, claims);
                self.field(index, attrs.clone(), claims);
            });
            if !is_muted && !errors.is_muted() && errors.count() == before && !attrs.has(SOURCES) {
                lowered.push(index);
            }
        }
        errors.muted_if(!all_sound, || self.end_run());
        self.rejoin();
        if self.container.len.is_some() {
            self.fill_length();
        }
        lowered
    }

    fn tag_holder(&mut self, attrs: &Attrs) {
        self.body.fields[0].is_opaque = false;
        if let Some(name) = attrs.first(AttrSet::ALL) {
            self.errors
                .at(name, "this field holds the tag, whose form is the enum's `tag_type`: remove its attributes");
        }
        self.field_parts[0].parts = self.body.parts.len()..self.body.parts.len();
    }
}
