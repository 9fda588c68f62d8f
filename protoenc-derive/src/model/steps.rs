//! How sizes, computed fields and expressions depend on each other when encoding.

use std::collections::HashSet;

use super::{Body, Codec, PartKind, Source, Step};
use crate::expr::Expr;

impl Body {
    /// Whether an encoder has to work out what expressions see of the field.
    pub fn needs_step(&self, field: usize) -> bool {
        self.computed(field)
            .map_or_else(|| self.is_substituted(field), |computed| !matches!(computed.source, Source::Checksum { .. }))
    }

    /// What has to be done before `step`.
    pub fn needs(&self, step: Step) -> Vec<Step> {
        let (mut sizes, mut exprs, mut own) = (Vec::new(), Vec::new(), None);
        match step {
            Step::Size(index) => {
                let part = &self.parts[index];
                if matches!(part.kind, PartKind::Skip) {
                    return Vec::new();
                }
                // A check that uses a length is left to the write pass, since the length may need this very size.
                let waits = |expr: &Expr| expr.fields().any(|field| self.depends_on_a_size(field, 0));
                let used = part.expressions().into_iter().filter(|(expr, only_checks)| !only_checks || !waits(expr));
                exprs.extend(used.map(|(expr, _)| expr).chain(self.when_of(part.field)));
                sizes.extend(self.measured_before(index).0);
                let varies = matches!(part.kind, PartKind::Value(_)) && self.digits_at(index).is_none();
                own = part.field.filter(|field| varies && self.computed(*field).is_some());
            }
            Step::See(field) => {
                exprs.extend(self.fields[field].when.iter().chain(&self.fields[field].default));
                if let Some(computed) = self.computed(field) {
                    exprs.extend(computed.expressions());
                    if let Source::Count { list: field, .. } | Source::Tag(field) = computed.source {
                        for layer in self.codec_of(field).into_iter().flat_map(Codec::own_layers) {
                            exprs.extend(if let Codec::Via(via, _) = layer { via.into.as_ref() } else { None });
                        }
                    }
                    match &computed.source {
                        Source::Len { .. } => sizes.extend(computed.summed()),
                        Source::Offset { seek, .. } => sizes.extend(0..*seek),
                        Source::Count { list, counts_absent: false, .. } => exprs.extend(&self.fields[*list].when),
                        Source::Fields { fields, .. } => {
                            exprs.extend(fields.iter().flat_map(|field| &self.fields[*field].when))
                        }
                        Source::Count { .. } | Source::Tag(_) | Source::Checksum { .. } | Source::Value { .. } => {}
                    }
                }
            }
        }
        let seen = exprs.into_iter().flat_map(|expr| expr.fields()).chain(own).filter(|field| self.needs_step(*field));
        sizes.into_iter().map(Step::Size).chain(seen.map(Step::See)).collect()
    }

    /// The parts whose sizes say where one starts, as far as its own size depends on that. With `true` they count from
    /// the start of the body, and otherwise from a byte boundary.
    pub fn measured_before(&self, index: usize) -> (Vec<usize>, bool) {
        let has_cursor = self.packing.has_cursor();
        let lengths = self.computed.iter().filter(|own| has_cursor && own.summed().any(|part| part == index));
        match lengths.max_by_key(|own| own.summed().next()) {
            _ if self.parts[index].aligns() => ((0..index).collect(), true),
            Some(innermost) => (innermost.summed().take_while(|part| *part < index).collect(), false),
            None if has_cursor && self.needs_start() => ((0..index).collect(), true),
            None => (Vec::new(), false),
        }
    }

    fn depends_on_a_size(&self, field: usize, depth: usize) -> bool {
        let deeper = |step| match step {
            Step::Size(_) => true,
            Step::See(field) => depth > self.fields.len() || self.depends_on_a_size(field, depth + 1),
        };
        self.needs_step(field) && self.needs(Step::See(field)).into_iter().any(deeper)
    }
}

/// The goals and all that they need, each after its needs; or else a cycle.
pub fn ordered<T: Copy + Eq + std::hash::Hash>(
    goals: impl Iterator<Item = T>,
    needs: &dyn Fn(T) -> Vec<T>,
) -> Result<Vec<T>, Vec<T>> {
    let (mut order, mut done) = (Vec::new(), HashSet::new());
    for goal in goals {
        let mut path = vec![goal];
        while let Some(&step) = path.last() {
            match needs(step).into_iter().find(|need| !done.contains(need)) {
                Some(need) if path.contains(&need) => {
                    return Err(path.into_iter().skip_while(|step| *step != need).collect());
                }
                Some(need) => path.push(need),
                None => order.extend(path.pop().filter(|step| done.insert(*step))),
            }
        }
    }
    Ok(order)
}
