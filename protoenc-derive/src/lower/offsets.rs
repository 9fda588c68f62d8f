//! `offset_of`, and the fields that it points at.

use std::ops::Range;

use proc_macro2::TokenStream;

use super::builder::{Builder, Subject};
use super::claims::Claims;
use crate::model::{Codec, PartKind};
use crate::syntax::Attrs;

impl Builder<'_> {
    /// Adds the jump before a field that an offset points at.
    pub(super) fn seek(&mut self, field: usize, attrs: &Attrs, claims: &Claims) {
        let is_own = |(_, subject): &&(usize, Subject)| matches!(subject, Subject::Offset(target) if *target == field);
        let (ty, name) = (&self.body.fields[field].ty, &self.names[field]);
        match claims.subjects.iter().filter(is_own).count() {
            0 if attrs.skip.is_some() || claims.failed || self.body.pointed().is_none() => {}
            0 => self.errors.at(ty, "the fields that offsets point at come last: move this one before them"),
            1 => self.push(Some(field), PartKind::Filler(Codec::Seek)),
            _ => self
                .errors
                .at(ty, format!("two offsets point at `{name}`: let the second repeat the first with `value`")),
        }
    }

    /// Adds the jump to the end of the type, if there have been others.
    pub(super) fn rejoin(&mut self) {
        if self.body.pointed().is_some() {
            self.push(None, PartKind::Filler(Codec::Seek));
        }
    }

    /// The part that jumps to a field.
    pub(super) fn seek_to(&self, field: usize) -> Option<usize> {
        let mut parts = self.body.parts.iter();
        parts.position(|part| part.field == Some(field) && matches!(part.kind, PartKind::Filler(Codec::Seek)))
    }

    /// The `parts` of a range of `fields`. Several that offsets point at may lie in any order, so a range that has one
    /// of them beside another field runs to the end of the type.
    pub(super) fn with_pointed(&self, fields: &Range<usize>, parts: Range<usize>, at: &TokenStream) -> Range<usize> {
        let Some(pointed) = self.body.pointed().filter(|pointed| fields.len() > 1 && parts.end > pointed.start) else {
            return parts;
        };
        if (0..self.names.len()).any(|field| self.seek_to(field).is_some() && !fields.contains(&field)) {
            self.errors.at(at, "offsets can point anywhere, so a range covers one of their fields alone, or them all");
        }
        parts.start.min(pointed.start)..pointed.end
    }
}
