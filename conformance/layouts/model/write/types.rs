//! Writes structs and enums, with their computed fields.

use super::{Output, Writer};
use crate::model::Value;
use crate::model::layout::*;
use crate::model::scope::Scope;

impl Writer<'_> {
    pub(super) fn nested(&mut self, ty: usize, value: &Value, ctx: u8) -> Value {
        let key = (std::ptr::from_ref(value), ctx, self.at() % 8);
        let known = self.known.borrow().get(&key).cloned();
        let (out, decoded) = known.unwrap_or_else(|| {
            let mut writer = Writer { out: Output::default(), ..*self };
            writer.out.bits.lsb_first = self.layout.types[ty].lsb_first;
            writer.out.bits.zeros(self.at() % 8);
            let decoded = writer.message(ty, value, ctx);
            self.known.borrow_mut().entry(key).or_insert((writer.out, decoded)).clone()
        });
        self.out.bits.join(&out.bits);
        self.out.refusals.extend(out.refusals);
        self.out.may_refuse |= out.may_refuse;
        decoded
    }

    fn message(&mut self, ty: usize, value: &Value, ctx: u8) -> Value {
        let (ty, (variant, fields)) = (&self.layout.types[ty], value.fields());
        let (scope, body) = (Scope::of(ty, ctx, self.at()), &ty.bodies[variant]);
        self.require(body.when.is_none_or(|when| scope.holds(when)), "Mismatch");
        self.require(body.validated.is_none_or(|field| fields[field].number() as u8 != INVALID), "Invalid");
        self.require(body.tag != Tag::Other || !fields.is_empty(), "Invalid");
        self.require(body.tag.takes(tag_of(ty, value)), "OutOfRange");
        self.out.bits.put(&scope.magic(&ty.magic));
        if let Kind::Tagged(int) = ty.kind {
            self.int(int, tag_of(ty, value), scope);
        }
        let start = self.at();
        self.out.bits.put(&scope.magic(&body.magic));
        let fields = match body.len {
            Some(prefix) => self.with_len(prefix, scope, |writer| writer.fields(body, fields, scope)),
            None => self.fields(body, fields, scope),
        };
        let begins = |earlier| self.layout.leading_magic(earlier, scope).starts_with(&self.out.bits.since(start));
        self.out.may_refuse |= ty.kind == Kind::Untagged && ty.bodies[..variant].iter().any(begins);
        Value::Fields(variant, fields)
    }

    /// Writes the fields again and again, until the computed ones are what the last attempt called for.
    fn fields(&mut self, body: &Body, values: &[Value], scope: Scope<'_>) -> Vec<Value> {
        let (before, mut computed) = (self.out.clone(), vec![0; values.len()]);
        for _ in 0..20 {
            let (mut decoded, mut numbers, mut extents) = (Vec::new(), Vec::new(), Vec::new());
            for (index, (slot, value)) in body.fields.iter().zip(values).enumerate() {
                let (start, computed) = (self.at(), Value::Int(computed[index]));
                let value = if slot.source().is_some() { &computed } else { value };
                let scope = Scope { fields: &numbers, ..scope }.enter(slot);
                let (value, is_present) = self.up_to_fillers(slot, value, scope);
                if body.fields.iter().any(|it| matches!(it.source(), Some(Source::Len(_, last)) if last == index)) {
                    self.out.bits.fill_up(0, 1);
                }
                extents.push((start, self.at()));
                if is_present {
                    self.fill(&slot.after, scope);
                }
                numbers.push(value.number());
                decoded.push(if slot.source().is_some() { Value::Unit } else { value });
            }
            let scope = Scope { fields: &numbers, ..scope };
            let wanted: Vec<_> = (0..values.len()).map(|at| self.computed(body, at, values, &extents, scope)).collect();
            if wanted == computed {
                return decoded;
            }
            (self.out, computed) = (before.clone(), wanted);
        }
        panic!("the computed fields do not settle");
    }

    fn computed(&mut self, body: &Body, at: usize, values: &[Value], extents: &[(usize, usize)], scope: Scope) -> i128 {
        let Content::Computed(source, prefix) = body.fields[at].content else { return 0 };
        match source {
            Source::Len(first, last) => self.raw(prefix, (extents[last].1 - extents[first].0) / 8),
            Source::Count(list) => self.raw(prefix, values[list].count(&body.fields[list])),
            Source::Offset(field) => self.raw(prefix, (extents[field].0 - scope.origin) / 8),
            Source::Present(first, last) => {
                self.raw(prefix, (first..=last).filter(|at| scope.is_present(&body.fields[*at], &values[*at])).count())
            }
            Source::Tag(field) => {
                let Content::Nested(_, ty) = body.fields[field].content else { panic!("only an enum has a tag") };
                tag_of(&self.layout.types[ty], &values[field])
            }
            Source::Checksum(sum, first, last) => {
                let own = (extents[at].1 - 16, extents[at].1);
                sum.of(&self.out.bits.bytes, (extents[first].0, extents[last].1), own)
            }
            Source::Value(expr) | Source::Unchecked(expr) => scope.get(expr) as i128,
            Source::IsSome(field) => values[field].inner().is_some().into(),
        }
    }
}

fn tag_of(ty: &Type, value: &Value) -> i128 {
    let (variant, fields) = value.fields();
    match ty.bodies[variant].tag {
        Tag::Is(tag) => tag,
        Tag::Among(_) | Tag::Other => fields.first().map_or(0, Value::tag),
        Tag::None => 0,
    }
}
