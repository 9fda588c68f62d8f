//! `Computed` fields, and the prefixes that act like them.

use std::ops::Range;

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::builder::{Builder, Draft, Subject};
use super::claims::{Claims, can_rely_on};
use crate::model::{Codec, Computed, Int, PartKind, Source, Timing};
use crate::syntax::attrs::SOURCES;
use crate::syntax::{self, Attrs};

impl Builder<'_> {
    /// Once all parts are known: resolves the computed fields, checks `rest` and `trailing`, and makes the plan.
    pub fn finish(&mut self, fields: &[syntax::Field<'_>], attrs: &[Attrs], claims: &Claims) {
        for (field, subject) in claims.subjects.iter().cloned() {
            let at = attrs[field].first(SOURCES).into_token_stream();
            self.drafts.push(Draft { field, subject, attrs: attrs[field].clone(), visible: field, at });
        }
        let (drafts, before) = (std::mem::take(&mut self.drafts), self.errors.count());
        for draft in &drafts {
            let computed = self.computed(draft, attrs);
            self.body.computed.extend(computed);
        }
        self.errors.muted_if(self.errors.count() > before, || {
            self.open_ends(fields);
            self.plan(&drafts);
        });
    }

    /// The part that holds a computed field, and its integer.
    fn holder(&self, field: usize) -> Option<(usize, Int)> {
        self.body.parts.iter().enumerate().find_map(|(index, part)| match &part.kind {
            PartKind::Bits(run) => Some((index, run.iter().find(|member| member.field == Some(field))?.int.clone())),
            PartKind::Value(codec) if part.field == Some(field) => {
                Some((index, codec.layers().find_map(Codec::int)?.clone()))
            }
            PartKind::Value(_) | PartKind::Filler(_) | PartKind::Skip => None,
        })
    }

    fn parts_of(&self, fields: &Range<usize>, at: &TokenStream) -> Range<usize> {
        let (first, last) = (&self.field_parts[fields.start], &self.field_parts[fields.end - 1]);
        if first.starts_in_run || last.ends_in_run {
            self.errors.at(at, "this range starts or ends inside a bit run: it must cover whole bytes");
        }
        self.with_pointed(fields, first.parts.start..last.parts.end, at)
    }

    fn computed(&self, draft: &Draft, all: &[Attrs]) -> Option<Computed> {
        let (Draft { field, attrs, at, .. }, scope) = (draft, self.scope(draft.visible));
        let (part, int) = self.holder(*field)?;
        let options = self.lowering.options(attrs, scope);
        let source = match &draft.subject {
            Subject::Everything => {
                let shares_run =
                    matches!(&self.body.parts[part].kind, PartKind::Bits(run) if run.last()?.field != Some(*field));
                if shares_run {
                    self.errors
                        .at(at, "a type's `len` must end on a byte boundary: use a `Computed` field with `len_of`");
                }
                Source::Len { parts: part + 1..self.body.parts.len(), options }
            }
            Subject::NextPart => {
                let value =
                    self.body.parts[part + 1..].iter().position(|part| matches!(part.kind, PartKind::Value(_)))?;
                Source::Len { parts: part + 1..part + 2 + value, options }
            }
            Subject::Len(fields) => Source::Len { parts: self.parts_of(fields, at), options },
            Subject::Count(list) => {
                let mut used = self.body.fields[*list].when.iter().flat_map(|when| when.fields());
                if self.lowering.decodes && *list < *field && all[*list].via.is_some() {
                    self.errors.at(at, "a list with `via` is converted as soon as it is read: put its count before it");
                }
                Source::Count { list: *list, options, counts_absent: used.any(|used| used == *field) }
            }
            Subject::Fields(fields) => Source::Fields {
                fields: fields.clone().filter(|field| !self.body.fields[*field].skipped).collect(),
                options,
            },
            Subject::Tag(target) | Subject::Offset(target) => {
                if !can_rely_on(&all[*target], attrs) {
                    let name = &self.names[*target];
                    self.errors.at(
                        at,
                        format!("`{name}` cannot be read while this field is left out: give it the same `when`"),
                    );
                }
                match attrs.offset_of {
                    Some(_) => Source::Offset { seek: self.seek_to(*target)?, options },
                    None => Source::Tag(*target),
                }
            }
            Subject::Checksum(fields) => {
                if !int.is_fixed() && int.digits().is_none() {
                    self.errors.at(at, "a checksum is filled in last, so its `repr` must have a fixed width");
                }
                if int.flowing.is_some() && fields.contains(field) {
                    self.errors.at(at, "among bits that flow, a checksum inside its own range must be whole bytes");
                }
                Source::Checksum { ty: attrs.checksum.as_ref()?.value.clone(), parts: self.parts_of(fields, at) }
            }
            Subject::Value => {
                let expr = self.lowering.expr(&attrs.value.as_ref()?.value, self.scope(self.names.len()));
                Source::Value { expr, is_checked: attrs.unchecked.is_none() }
            }
        };
        if let (Some(includes_self), Source::Len { parts, .. }) = (&attrs.includes_self, &source) {
            if parts.contains(&part) {
                self.errors.at(&includes_self.name, "the range already includes this field: remove `includes_self`");
            }
        }
        if int.flowing.is_some() && !int.is_fixed() && source.parts().is_some_and(|parts| parts.contains(&part)) {
            self.errors.at(at, "a length that includes itself must be whole bytes");
        }
        let ctx = attrs.ctx.as_ref().map(|ctx| self.lowering.expr(&ctx.value, scope));
        Some(Computed { field: *field, part, int, ctx, source, timing: Timing::Ahead })
    }
}
