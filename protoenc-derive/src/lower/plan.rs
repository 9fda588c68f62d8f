//! Orders the size pass, and the filling in of computed fields.

use super::builder::{Builder, Draft};
use super::codec::ALIGN_IN_VARINT;
use crate::model::{Source, Step, ordered};

impl Builder<'_> {
    pub(super) fn plan(&mut self, drafts: &[Draft]) {
        let at = |field| origin(drafts, field);
        for index in 0..self.body.computed.len() {
            let computed = &self.body.computed[index];
            let (is_seen, is_checksum) =
                (self.body.is_seen(computed.field), matches!(computed.source, Source::Checksum { .. }));
            if is_seen && is_checksum {
                return self
                    .errors
                    .at(at(computed.field), "an expression uses this checksum, which is not known until last");
            }
            let is_len = matches!(computed.source, Source::Len { .. });
            self.body.computed[index].patched = is_checksum || (is_len && computed.int.is_fixed() && !is_seen);
        }
        let body = &self.body;
        let sizes = (0..body.parts.len()).map(Step::Size);
        let views = (0..body.fields.len()).filter(|field| body.needs_step(*field)).map(Step::See);
        // Counts and tags come first, so that they are refused before a long list is walked.
        let early = views.clone().filter(|step| body.needs(*step).is_empty());
        match ordered(early.chain(sizes).chain(views), &|step| body.needs(step)) {
            Ok(plan) => self.body.plan = plan,
            Err(cycle) => {
                let aligns = cycle.iter().any(|step| matches!(step, Step::Size(part) if body.parts[*part].aligns()));
                let circular = "this field and the size of what it describes depend on each other: \
                                only `len_is`, `count_is`, `some_if`, `min` and `max` can use it there";
                let field = cycle.iter().find_map(|step| if let Step::See(field) = step { at(*field) } else { None });
                return self.errors.at(field, if aligns { ALIGN_IN_VARINT } else { circular });
            }
        }
        self.order_checksums(drafts);
    }

    /// A checksum is filled in after every other field that it covers.
    fn order_checksums(&mut self, drafts: &[Draft]) {
        let all = &self.body.computed;
        let covered = |outer: usize| match &all[outer].source {
            Source::Checksum { parts, .. } => {
                (0..all.len()).filter(|inner| *inner != outer && parts.contains(&all[*inner].part)).collect()
            }
            Source::Len { .. } | Source::Count { .. } | Source::Fields { .. } | Source::Tag(_) | Source::Value(_) => {
                Vec::new()
            }
        };
        match ordered(0..all.len(), &covered) {
            Ok(order) => {
                let mut all: Vec<_> = std::mem::take(&mut self.body.computed).into_iter().map(Some).collect();
                self.body.computed = order.into_iter().filter_map(|index| all[index].take()).collect();
            }
            Err(cycle) => {
                self.errors.at(origin(drafts, all[cycle[0]].field), "two checksums cover each other: narrow one `over`")
            }
        }
    }
}

/// The attribute that made a field a computed one.
fn origin(drafts: &[Draft], field: usize) -> Option<&proc_macro2::TokenStream> {
    drafts.iter().find(|draft| draft.field == field).map(|draft| &draft.at)
}
