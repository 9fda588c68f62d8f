//! Decides when an encoder works out each computed field, and in what order.

use super::builder::{Builder, Draft};
use super::codec::ALIGN_IN_VARINT;
use crate::model::{Body, Computed, PartKind, Source, Step, Timing, ordered};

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
            self.body.computed[index].timing = if is_seen { Timing::Ahead } else { timing(&self.body, computed) };
        }
        let body = &self.body;
        let sizes = (0..body.parts.len()).map(Step::Size);
        let views = (0..body.fields.len()).filter(|field| body.needs_step(*field)).map(Step::See);
        // Counts and tags come first, so that they are refused before a long list is walked.
        let early = views.clone().filter(|step| body.needs(*step).is_empty());
        match ordered(early.chain(sizes).chain(views), &|step| body.needs(step)) {
            Ok(plan) => {
                let is_ahead = |step: &Step| match *step {
                    Step::See(field) => body.computed(field).is_none_or(|computed| computed.timing == Timing::Ahead),
                    Step::Size(_) => false,
                };
                let needed =
                    ordered(plan.iter().copied().filter(is_ahead), &|step| body.needs(step)).unwrap_or_default();
                self.body.ahead = plan.into_iter().filter(|step| needed.contains(step)).collect();
            }
            Err(cycle) => {
                let aligns = cycle.iter().any(|step| matches!(step, Step::Size(part) if body.parts[*part].aligns()));
                let circular = "this field and the size of what it describes depend on each other: \
                                only `len_is`, `count_is`, `some_if`, `min` and `max` can use it there";
                let is_offset = |step: &Step| {
                    let computed = if let Step::See(field) = step { body.computed(*field) } else { None };
                    computed.is_some_and(|own| {
                        matches!(own.source, Source::Offset { .. }) && !own.int.is_fixed() && own.int.digits().is_none()
                    })
                };
                let varying = "an offset counts its own bytes too, so its `repr` must have a fixed width";
                let circular = if cycle.iter().any(is_offset) { varying } else { circular };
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
            Source::Len { .. }
            | Source::Count { .. }
            | Source::Fields { .. }
            | Source::Tag(_)
            | Source::Value { .. }
            | Source::Offset { .. } => Vec::new(),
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

/// For a field that no expression uses.
fn timing(body: &Body, computed: &Computed) -> Timing {
    let parts = match &computed.source {
        Source::Len { parts, .. } => parts,
        Source::Checksum { .. } => return Timing::Afterwards,
        Source::Offset { .. } if computed.int.is_fixed() || computed.int.digits().is_some() => {
            return Timing::Afterwards;
        }
        Source::Offset { .. }
        | Source::Count { .. }
        | Source::Fields { .. }
        | Source::Tag(_)
        | Source::Value { .. } => return Timing::Ahead,
    };
    let shares_part = matches!(&body.parts[computed.part].kind, PartKind::Bits(run) if run.len() > 1)
        || computed.int.flowing.is_some();
    // A prefix may move its payload, which would leave the positions that another range needs wrong.
    let is_only_range = body.computed.iter().filter(|other| other.source.parts().is_some()).count() == 1;
    if parts.start == computed.part + 1 && is_only_range && !shares_part && body.when_of(Some(computed.field)).is_none()
    {
        Timing::Prefix
    } else if computed.int.is_fixed() {
        Timing::Afterwards
    } else {
        Timing::Ahead
    }
}

/// The attribute that made a field a computed one.
fn origin(drafts: &[Draft], field: usize) -> Option<&proc_macro2::TokenStream> {
    drafts.iter().find(|draft| draft.field == field).map(|draft| &draft.at)
}
