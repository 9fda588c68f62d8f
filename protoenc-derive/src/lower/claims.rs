//! Which fields each `Computed` field describes. Those fields then get their length, count or tag from it.

use std::ops::Range;

use quote::ToTokens;

use super::around::Around;
use super::builder::{Builder, Subject};
use crate::errors::nearest;
use crate::syntax::attrs::{EACHES, ENDS, FORMS, SKIP, SOURCES, UTF16};
use crate::syntax::{self, Attrs, FieldRange, Slot};

/// What the declared computed fields say about the others.
#[derive(Default)]
pub struct Claims {
    pub subjects: Vec<(usize, Subject)>,
    /// The fields that are last in an earlier length's range, and so end where it ends.
    open: Vec<usize>,
    /// The field with which the type's own length ends.
    last: Option<usize>,
    /// Whether one has a mistake, so that some other field may lack the length, count or tag meant for it.
    pub failed: bool,
}

impl Claims {
    /// Gives a field what earlier computed fields provide.
    pub fn apply<'a>(&self, field: usize, attrs: &Attrs, mut around: Around<'a>) -> Around<'a> {
        around.open |= self.open.contains(&field);
        around.is_last = self.last == Some(field);
        for (computed, subject) in self.subjects.iter().filter(|(computed, _)| *computed < field) {
            match subject {
                Subject::Count(list) if *list == field && !attrs.has(ENDS) => around.counted_by = Some(*computed),
                Subject::Tag(tagged) if *tagged == field => around.tagged_by = Some(*computed),
                Subject::Everything
                | Subject::NextPart
                | Subject::Len(_)
                | Subject::Count(_)
                | Subject::Fields(_)
                | Subject::Tag(_)
                | Subject::Checksum(_)
                | Subject::Offset(_)
                | Subject::Value => {}
            }
        }
        around
    }
}

impl Builder<'_> {
    fn index_of(&self, member: &syn::Member) -> Option<usize> {
        let name = syntax::binding(member);
        let index = self.names.iter().position(|known| *known == name);
        if index.is_none() {
            let hint =
                nearest(&name, self.names.iter().map(String::as_str)).map(|near| format!(": did you mean `{near}`?"));
            self.errors.at(member, format!("there is no field `{name}`{}", hint.unwrap_or_default()));
        }
        index
    }

    fn fields_in(&self, range: &Slot<FieldRange>) -> Option<Range<usize>> {
        let start = range.value.first.as_ref().map_or(Some(0), |first| self.index_of(first))?;
        let end = match &range.value.end {
            None => start + 1,
            Some((_, None)) => self.names.len(),
            Some((inclusive, Some(last))) => self.index_of(last)? + usize::from(*inclusive),
        };
        if start >= end {
            self.errors.at(&range.name, "this range holds no field: a range runs from an earlier field to a later one");
        }
        (start < end).then_some(start..end)
    }

    fn subject(&self, field: usize, all: &[Attrs]) -> Option<Subject> {
        let attrs = &all[field];
        if let Some(range) = &attrs.len_of {
            return self.fields_in(range).map(Subject::Len);
        }
        if let Some(range) = &attrs.over {
            return self.fields_in(range).map(Subject::Checksum);
        }
        if let Some(range) = &attrs.count_of {
            let fields = self.fields_in(range)?;
            return Some(if range.value.end.is_some() {
                Subject::Fields(fields)
            } else {
                Subject::Count(fields.start)
            });
        }
        if let Some(range) = &attrs.offset_of {
            let target = self.fields_in(range)?.start;
            if range.value.end.is_some() || target <= field || all[target].has(SKIP) {
                self.errors.at(&range.name, "`offset_of` names one field further on that is on the wire");
                return None;
            }
            return Some(Subject::Offset(target));
        }
        let Some(range) = &attrs.tag_of else { return Some(Subject::Value) };
        let tagged = self.fields_in(range)?.start;
        if range.value.end.is_some() || tagged <= field {
            self.errors.at(&range.name, "`tag_of` names one enum field further on");
        } else if let Some(name) = all[tagged].first(FORMS | UTF16 | ENDS | EACHES | SKIP) {
            self.errors.at(name, format!("`{name}` has no meaning on an enum whose tag is in a `tag_of` field"));
        }
        Some(Subject::Tag(tagged))
    }

    pub fn claims(&self, attrs: &[Attrs], sound: &[bool]) -> Claims {
        let has_filler =
            |own: &Attrs| own.magic_after.is_some() || own.pad_after.is_some() || own.align_after.is_some();
        let last = attrs.iter().rposition(|own| own.skip.is_none());
        let last = last.filter(|last| self.container.len.is_some() && !has_filler(&attrs[*last]));
        let mut claims = Claims { last, ..Claims::default() };
        for field in (0..attrs.len()).filter(|field| attrs[*field].has(SOURCES) || attrs[*field].broken) {
            match self.errors.muted_if(!sound[field], || self.subject(field, attrs)) {
                Some(subject) if attrs[field].has(SOURCES) => {
                    if let Subject::Len(fields) = &subject {
                        let last = fields.end - 1;
                        claims.open.extend((last > field && can_rely_on(&attrs[last], &attrs[field])).then_some(last));
                    }
                    claims.subjects.push((field, subject));
                }
                Some(_) => claims.failed |= crate::spelling::is_named(&self.body.fields[field].ty, &["Computed"]),
                None => claims.failed = true,
            }
        }
        claims
    }
}

/// Whether `dependent` is on the wire only if `computed` is, and so can take its end or its tag from there.
pub fn can_rely_on(dependent: &Attrs, computed: &Attrs) -> bool {
    let when = |attrs: &Attrs| attrs.when.as_ref().map(|when| when.value.to_token_stream().to_string());
    computed.when.is_none() || when(computed) == when(dependent)
}
