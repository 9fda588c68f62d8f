//! Reads structs and enums, and verifies their computed fields.

use super::{Given, MAX_DEPTH, Read, Reader, require};
use crate::model::Value;
use crate::model::layout::*;
use crate::model::scope::Scope;

impl Reader<'_> {
    pub(super) fn nested(&mut self, ty: usize, ctx: u8, mut tag: Option<i128>) -> Read {
        let ty = &self.layout.types[ty];
        let scope = Scope::of(ty, ctx, self.at);
        let outer_flow = std::mem::replace(&mut self.lsb_first, ty.lsb_first);
        self.depth += 1;
        require(self.depth <= MAX_DEPTH, "TooDeep")?;
        self.magic(&ty.magic, scope)?;
        if let Kind::Tagged(int) = ty.kind {
            tag = Some(self.int(int, 64, scope)?);
        }
        let variant = self.variant(ty, tag, scope)?;
        let body = &ty.bodies[variant];
        self.magic(&body.magic, scope)?;
        let fields = match body.len {
            Some(prefix) => {
                let len = self.prefix(prefix, scope)?;
                self.within(len, |reader| reader.fields(body, tag, scope))?
            }
            None => self.fields(body, tag, scope)?,
        };
        require(body.validated.is_none_or(|field| fields[field].number() as u8 != INVALID), "Invalid")?;
        self.depth -= 1;
        self.lsb_first = outer_flow;
        Ok(Value::Fields(variant, fields))
    }

    fn variant(&self, ty: &Type, tag: Option<i128>, scope: Scope<'_>) -> Read<usize> {
        for (index, body) in ty.bodies.iter().enumerate() {
            let applies = body.when.is_none_or(|when| scope.holds(when))
                && match ty.kind {
                    Kind::Struct => true,
                    // The `other` variant is always the last.
                    Kind::Tagged(_) | Kind::TaggedOutside(_) => body.tag.takes(tag.unwrap()),
                    Kind::Untagged => self.sees(&self.layout.leading_magic(body, scope))?,
                };
            if applies {
                return Ok(index);
            }
        }
        Err("UnknownTag")
    }

    fn fields(&mut self, body: &Body, tag: Option<i128>, outer: Scope<'_>) -> Read<Vec<Value>> {
        let (mut seen, mut furthest) = (Seen::default(), self.at);
        for (index, slot) in body.fields.iter().enumerate() {
            let scope = Scope { fields: &seen.numbers, ..outer }.enter(slot);
            let earlier = || body.fields[..=index].iter().enumerate().filter_map(|(at, it)| Some((at, it.source()?)));
            let pointer = earlier().find(|(_, source)| *source == Source::Offset(index));
            if let Some((at, _)) = pointer.filter(|_| self.absent(slot, scope).is_none()) {
                self.at = outer.origin;
                self.skip(seen.amounts[at].saturating_mul(8))?;
            }
            let (start, mut given) = (self.at, Given { tag: tag.filter(|_| index == 0), ..Given::default() });
            for (at, source) in earlier() {
                match source {
                    Source::Len(first, _) if first == index && at < index => self.open(seen.amounts[at])?,
                    Source::Count(list) if list == index => given.count = Some(seen.amounts[at]),
                    Source::Tag(field) if field == index => given.tag = Some(seen.numbers[at]),
                    _ => {}
                }
            }
            if let Length::Rest(_) = slot.length {
                given.kept = kept_after(&body.fields[index..], scope);
            }
            let (value, is_present) = self.up_to_fillers(slot, given, scope)?;
            let (mut amount, width) = (0, (self.at - start) / 8);
            if let Content::Computed(source, prefix) = slot.content {
                if matches!(source, Source::Len(..) | Source::Count(_) | Source::Present(..) | Source::Offset(_)) {
                    amount = Self::amount(prefix, value.number(), width)?;
                }
                if matches!(source, Source::Len(first, _) if first == index) {
                    self.open(amount.checked_sub(width).ok_or("InvalidLength")?)?;
                }
            }
            for _ in earlier().filter(|(_, source)| matches!(source, Source::Len(_, last) if *last == index)) {
                self.close()?;
            }
            let end = self.at;
            if is_present {
                self.fill(&slot.after, scope)?;
            }
            furthest = furthest.max(self.at);
            seen.amounts.push(amount);
            seen.extents.push((start, end));
            seen.numbers.push(value.number());
            seen.values.push(if slot.source().is_some() { Value::Unit } else { value });
            for (at, source) in earlier().filter(|(at, source)| source.last_field().max(*at) == index) {
                let kind = if matches!(source, Source::Checksum(..)) { "WrongChecksum" } else { "Mismatch" };
                self.complaints.extend((!self.is_right(body, at, source, &seen, outer)).then_some(kind));
            }
        }
        self.at = furthest;
        Ok(seen.values)
    }

    /// Verifies the computed field `at`.
    fn is_right(&self, body: &Body, at: usize, source: Source, seen: &Seen, scope: Scope<'_>) -> bool {
        let Seen { values, numbers, extents, amounts } = seen;
        let scope = Scope { fields: numbers, ..scope };
        let span = |first: usize, last: usize| (extents[first].0, extents[last].1);
        match source {
            Source::Len(first, last) => amounts[at] == (span(first, last).1 - span(first, last).0) / 8,
            Source::Count(list) => {
                values[list] == Value::Broken || amounts[at] == values[list].count(&body.fields[list])
            }
            Source::Present(first, last) => {
                let is_present = |at: &usize| scope.is_present(&body.fields[*at], &values[*at]);
                amounts[at] == (first..=last).filter(is_present).count()
            }
            Source::Tag(_) | Source::Offset(_) | Source::Unchecked(_) => true,
            Source::Checksum(sum, first, last) => {
                let computed = sum.of(self.bytes, span(first, last), (extents[at].1 - 16, extents[at].1));
                sum.accepts(numbers[at], computed)
            }
            Source::Value(expr) => numbers[at] == scope.get(expr) as i128,
            Source::IsSome(field) => numbers[at] == values[field].inner().is_some().into(),
        }
    }
}

/// For each field so far: its value, what expressions see of it, its bits, and the amount that it stands for.
#[derive(Default)]
struct Seen {
    values: Vec<Value>,
    numbers: Vec<i128>,
    extents: Vec<(usize, usize)>,
    amounts: Vec<usize>,
}

/// The size of what follows the value of the `rest` field that `fields` start with: fillers and plain numbers.
fn kept_after(fields: &[Slot], scope: Scope<'_>) -> usize {
    let size = |fillers: &[Filler]| fillers.iter().map(|filler| scope.width(filler, 0) / 8).sum::<usize>();
    let present = fields[1..].iter().filter(|slot| scope.is_present(slot, &Value::Unit));
    let sizes = present.map(|slot| match slot.content {
        Content::Number(scalar, Form::Natural) => size(&slot.before) + scalar.bits as usize / 8 + size(&slot.after),
        _ => panic!("only plain numbers follow a `rest` field"),
    });
    size(&fields[0].after) + sizes.sum::<usize>()
}

impl Source {
    /// The last field that has to be read before it can be verified.
    fn last_field(self) -> usize {
        match self {
            Self::Len(_, last) | Self::Present(_, last) | Self::Checksum(_, _, last) => last,
            Self::Count(field) | Self::Tag(field) | Self::IsSome(field) => field,
            Self::Offset(_) | Self::Value(_) | Self::Unchecked(_) => 0,
        }
    }
}
