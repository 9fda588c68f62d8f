//! Fields that end with their enclosing length, and what may follow them.

use std::ops::Range;

use super::builder::Builder;
use crate::errors::AFTER_REST;
use crate::expr::Expr;
use crate::model::{Amount, Body, Codec, Computed, Part, PartKind};
use crate::syntax;

const AFTER_TRAILING: &str = "only `trailing` fields can follow a `trailing` field, which is `None` when no bytes \
                              remain: move this one before it, or make it `trailing` too";

impl Builder<'_> {
    /// Checks what follows each `rest` and `trailing` field within its length, and tells `rest` what to leave.
    pub(super) fn open_ends(&self, fields: &[syntax::Field<'_>]) {
        for index in 0..self.body.parts.len() {
            let lengths =
                self.body.computed.iter().filter_map(Computed::enclosed).filter(|parts| parts.contains(&index));
            let following = index + 1..lengths.map(|parts| parts.end).min().unwrap_or(self.body.parts.len());
            let Part { kind: PartKind::Value(codec), field: Some(owner) } = &self.body.parts[index] else {
                continue;
            };
            let (is_trailing, is_rest) = (matches!(codec, Codec::Trailing(_)), keep_for(codec, following.clone()));
            let (owner, body) = (*owner, &self.body);
            let is_always_there = |field| body.when_of(field).is_none();
            let offends = |part: &&Part| {
                let after_none = is_trailing && is_always_there(Some(owner)) && is_always_there(part.field);
                !matches!(part.kind, PartKind::Skip)
                    && ((is_rest && !is_known_before(body, part, owner))
                        || (after_none && !body.is_optional(part.field)))
            };
            if let Some(field) = body.parts[following].iter().find(offends).and_then(|part| fields.get(part.field?)) {
                return self.errors.at(field.ty, if is_rest { AFTER_REST } else { AFTER_TRAILING });
            }
        }
    }
}

/// Tells a field's own `rest` which parts follow it, and says whether it has one.
fn keep_for(codec: &Codec, following: Range<usize>) -> bool {
    let mut own = codec.layers().take_while(|layer| !matches!(layer, Codec::Each(_)));
    own.any(|layer| matches!(layer, Codec::Rest(kept, ..) if kept.set(following.clone()).is_ok()))
}

/// Whether a decoder can know the size of `part` before it reads `field`, as far as the attributes tell.
fn is_known_before(body: &Body, part: &Part, field: usize) -> bool {
    let is_early = |expr: &Expr| expr.fields().all(|used| used < field);
    let has_size = match part.codec() {
        Some(codec) => codec.stated_size().and_then(Amount::expression).map_or(!codec.varies(), is_early),
        None => true,
    };
    has_size && !body.is_optional(part.field) && body.when_of(part.field).is_none_or(is_early)
}
