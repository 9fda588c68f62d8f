//! The model's encoder. It writes whatever it is given, and finds an ambiguous value by reading it back.

use std::cell::RefCell;
use std::collections::HashMap;

use super::layout::*;
use super::scope::Scope;
use super::{Value, read};

/// What protoenc has to do with a value.
#[derive(Debug)]
pub enum Verdict {
    /// `decoded` is the value without what `when` and `skip` leave out. If `may_refuse`, whether it reads back depends
    /// on the bytes after some part of it, and an encoder need not wait for those.
    Encodes { bytes: Vec<u8>, decoded: Value, may_refuse: bool },
    /// With one of these kinds of error.
    Refused(Vec<&'static str>),
    /// It fits its layout, but does not read back.
    Misread(Vec<&'static str>),
}

impl Layout {
    pub fn write(&self, ctx: u8, value: &Value) -> Verdict {
        let known = RefCell::default();
        let mut writer = Writer { layout: self, known: &known, out: Output::default() };
        let decoded = writer.nested(0, value, ctx);
        let Output { bytes, refusals, may_refuse } = writer.out;
        // An encoder may meet these before any of the refusals.
        let mut kinds = vec!["Ambiguous"];
        kinds.extend((elements_in(value) > read::FREE_EMPTY_ELEMENTS).then_some("TooLong"));
        if !refusals.is_empty() {
            Verdict::Refused([refusals, kinds].concat())
        } else if self.read_within_a_length(ctx, &bytes).as_ref() == Ok(&decoded) {
            Verdict::Encodes { bytes, decoded, may_refuse }
        } else {
            Verdict::Misread(kinds)
        }
    }
}

fn elements_in(value: &Value) -> usize {
    match value {
        Value::List(items) => items.len() + items.iter().map(elements_in).sum::<usize>(),
        Value::Fields(_, fields) => fields.iter().map(elements_in).sum(),
        Value::Option(inner) => inner.as_deref().map_or(0, elements_in),
        Value::Unit | Value::Int(_) | Value::Text(_) => 0,
    }
}

#[derive(Clone, Default)]
struct Output {
    bytes: Vec<u8>,
    refusals: Vec<&'static str>,
    may_refuse: bool,
}

/// What nested values gave, by their address and context. Without it, each level would repeat those inside it.
type Known = RefCell<HashMap<(*const Value, u8), (Output, Value)>>;

/// Each method that takes a value returns the one that a decoder should find.
struct Writer<'a> {
    layout: &'a Layout,
    known: &'a Known,
    out: Output,
}

impl Writer<'_> {
    fn require(&mut self, holds: bool, kind: &'static str) {
        self.out.refusals.extend((!holds).then_some(kind));
    }

    fn limit(&mut self, limits: Limits, amount: usize) {
        self.out.refusals.extend(limits.check(amount).err());
    }

    fn int(&mut self, int: Int, number: i128, scope: Scope<'_>) {
        self.require(int.holds(number), "OutOfRange");
        self.out.bytes.extend(int.bytes(number));
        int.merge(number, &mut self.out.bytes, scope);
    }

    /// The number that stands for a length or a count.
    fn raw(&mut self, prefix: Prefix, amount: usize) -> i128 {
        let raw = |amount: usize| (amount / prefix.unit) as i128 + prefix.bias;
        let width = |own: &usize| prefix.int.bytes(raw(amount + own)).len();
        let amount = amount + if prefix.includes_self { (1..).find(|own| width(own) <= *own).unwrap() } else { 0 };
        self.limit(prefix.limits, amount);
        self.require(amount.is_multiple_of(prefix.unit), "Mismatch");
        self.require(raw(amount) >= 0, "TooShort");
        self.require(raw(amount) <= prefix.int.range().1, "TooLong");
        raw(amount).clamp(0, prefix.int.range().1)
    }

    fn with_len<T>(&mut self, prefix: Prefix, scope: Scope<'_>, payload: impl FnOnce(&mut Self) -> T) -> T {
        let at = self.out.bytes.len();
        self.int(prefix.int, 0, scope);
        let start = self.out.bytes.len();
        let result = payload(self);
        let raw = self.raw(prefix, self.out.bytes.len() - start);
        if prefix.int.is_fixed() {
            prefix.int.merge(raw, &mut self.out.bytes[..start], scope);
        } else {
            self.out.bytes.splice(at..start, prefix.int.bytes(raw));
        }
        result
    }

    fn fill(&mut self, fillers: &[Filler], scope: Scope<'_>) {
        for filler in fillers {
            self.out.bytes.extend(scope.fill(filler, self.out.bytes.len()));
        }
    }

    fn nested(&mut self, ty: usize, value: &Value, ctx: u8) -> Value {
        let key = (std::ptr::from_ref(value), ctx);
        let known = self.known.borrow().get(&key).cloned();
        let (out, decoded) = known.unwrap_or_else(|| {
            let mut writer = Writer { out: Output::default(), ..*self };
            let decoded = writer.message(ty, value, ctx);
            self.known.borrow_mut().entry(key).or_insert((writer.out, decoded)).clone()
        });
        self.out.bytes.extend(out.bytes);
        self.out.refusals.extend(out.refusals);
        self.out.may_refuse |= out.may_refuse;
        decoded
    }

    fn message(&mut self, ty: usize, value: &Value, ctx: u8) -> Value {
        let (ty, (variant, fields)) = (&self.layout.types[ty], value.fields());
        let (scope, body) = (Scope::of(ty, ctx, self.out.bytes.len()), &ty.bodies[variant]);
        self.require(body.when.is_none_or(|when| scope.holds(when)), "Mismatch");
        self.require(body.validated.is_none_or(|field| fields[field].number() as u8 != INVALID), "Invalid");
        self.out.bytes.extend(&ty.magic);
        if let Kind::Tagged(int) = ty.kind {
            self.int(int, tag_of(ty, value), scope);
        }
        let start = self.out.bytes.len();
        self.out.bytes.extend(&body.magic);
        let fields = match body.len {
            Some(prefix) => self.with_len(prefix, scope, |writer| writer.fields(body, fields, scope)),
            None => self.fields(body, fields, scope),
        };
        let begins = |earlier| self.layout.leading_magic(earlier).starts_with(&self.out.bytes[start..]);
        self.out.may_refuse |= ty.kind == Kind::Untagged && ty.bodies[..variant].iter().any(begins);
        Value::Fields(variant, fields)
    }

    /// Writes the fields again and again, until the computed ones are what the last attempt called for.
    fn fields(&mut self, body: &Body, values: &[Value], scope: Scope<'_>) -> Vec<Value> {
        let (before, mut computed) = (self.out.clone(), vec![0; values.len()]);
        for _ in 0..20 {
            let (mut decoded, mut numbers, mut extents) = (Vec::new(), Vec::new(), Vec::new());
            for ((slot, value), computed) in body.fields.iter().zip(values).zip(&computed) {
                let (start, computed) = (self.out.bytes.len(), Value::Int(*computed));
                let value = if slot.source().is_some() { &computed } else { value };
                let (value, end) = self.slot(slot, value, Scope { fields: &numbers, ..scope });
                numbers.push(value.number());
                decoded.push(if slot.source().is_some() { Value::Unit } else { value });
                extents.push((start, end));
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
            Source::Len(first, last) => self.raw(prefix, extents[last].1 - extents[first].0),
            Source::Count(list) => self.raw(prefix, values[list].count()),
            Source::Present(first, last) => {
                self.raw(prefix, (first..=last).filter(|at| scope.is_present(&body.fields[*at], &values[*at])).count())
            }
            Source::Tag(field) => {
                let Content::Nested(_, ty) = body.fields[field].content else { panic!("only an enum has a tag") };
                tag_of(&self.layout.types[ty], &values[field])
            }
            Source::Checksum(sum, first, last) => {
                let own = (extents[at].1 - 2, extents[at].1);
                sum.of(&self.out.bytes, (extents[first].0, extents[last].1), own)
            }
            Source::Value(expr) => scope.get(expr) as i128,
            Source::IsSome(field) => values[field].inner().is_some().into(),
        }
    }

    /// Also returns where the value ends, before the fillers after it.
    fn slot(&mut self, slot: &Slot, value: &Value, scope: Scope<'_>) -> (Value, usize) {
        let scope = scope.enter(slot);
        let present = match slot.presence {
            Presence::When(condition, _) if scope.holds(condition) => Ok(value),
            Presence::When(_, default) | Presence::Skip(default) => Err(self.layout.left_out(slot, default)),
            Presence::Always => Ok(value),
            Presence::SomeIf(condition) => {
                self.require(scope.holds(condition) == value.inner().is_some(), "Mismatch");
                value.inner().ok_or(Value::Option(None))
            }
            Presence::Trailing => value.inner().ok_or(Value::Option(None)),
        };
        let value = match present {
            Ok(value) => value,
            Err(absent) => return (absent, self.out.bytes.len()),
        };
        let start = self.out.bytes.len();
        self.fill(&slot.before, scope);
        let (decoded, end) = (self.nullable(slot, value, scope), self.out.bytes.len());
        self.fill(&slot.after, scope);
        self.out.may_refuse |= slot.presence == Presence::Trailing && end == start;
        (if slot.is_optional() { decoded.some() } else { decoded }, end)
    }

    fn nullable(&mut self, slot: &Slot, value: &Value, scope: Scope<'_>) -> Value {
        let Some(null) = &slot.null else { return self.sized(slot, value, scope) };
        match (null, value.inner()) {
            (Null::Raw(raw), None) => self.int(slot.first_int().unwrap(), *raw, scope),
            (Null::Bytes(bytes), None) => self.out.bytes.extend(bytes),
            (_, Some(value)) => {
                let (start, decoded) = (self.out.bytes.len(), self.sized(slot, value, scope));
                self.out.may_refuse |=
                    matches!(null, Null::Bytes(bytes) if bytes.starts_with(&self.out.bytes[start..]));
                return decoded.some();
            }
        }
        Value::Option(None)
    }

    fn sized(&mut self, slot: &Slot, value: &Value, scope: Scope<'_>) -> Value {
        if let Length::Prefix(prefix) = slot.length {
            return self.with_len(prefix, scope, |writer| writer.ended(slot, value, scope));
        }
        let (start, decoded) = (self.out.bytes.len(), self.ended(slot, value, scope));
        match slot.length {
            Length::Is(len) => self.require(self.out.bytes.len() - start == scope.get(len), "Mismatch"),
            Length::Rest(limits) => self.limit(limits, self.out.bytes.len() - start),
            Length::None | Length::Prefix(_) => {}
        }
        decoded
    }

    fn ended(&mut self, slot: &Slot, value: &Value, scope: Scope<'_>) -> Value {
        if let End::Count(prefix) = slot.end {
            let raw = self.raw(prefix, value.count());
            self.int(prefix.int, raw, scope);
        }
        let (start, decoded) = (self.out.bytes.len(), self.content(slot, value, scope));
        let len = self.out.bytes.len() - start;
        match &slot.end {
            End::None | End::Count(_) => {}
            End::CountIs(count) => self.require(value.count() == scope.get(*count), "Mismatch"),
            End::Cstr(limits) => {
                self.limit(*limits, len);
                self.out.bytes.push(0);
            }
            End::Until(terminator, limits) => {
                self.limit(*limits, if let Value::List(items) = value { items.len() } else { len });
                self.out.bytes.extend(terminator);
            }
            End::NulPadded(room) => {
                self.require(len <= scope.get(*room), "TooLong");
                self.out.bytes.resize(start + scope.get(*room), 0);
            }
        }
        decoded
    }

    fn content(&mut self, slot: &Slot, value: &Value, scope: Scope<'_>) -> Value {
        let number = value.number();
        match &slot.content {
            Content::Unit | Content::UnknownTag(_) => {}
            Content::Number(scalar, Form::Natural) => self.int(scalar.natural(), number, scalar.scope(scope)),
            Content::Number(_, Form::Repr(int)) | Content::Computed(_, Prefix { int, .. }) => {
                self.int(*int, number, scope);
            }
            Content::Number(_, Form::Decimal) => self.out.bytes.extend(number.to_string().bytes()),
            Content::Number(_, Form::Inverted) => {
                self.out.bytes.extend([255 - (number / 256) as u8, 255 - number as u8])
            }
            Content::Text(_) => {
                let Value::Text(text) = value else { panic!("{value:?} is not text") };
                self.out.bytes.extend(text.bytes());
            }
            Content::List(_, element) | Content::Array(_, element) => {
                let write = |(index, item)| self.slot(element, item, Scope { index, ..scope }).0;
                return Value::List(value.items().iter().enumerate().map(write).collect());
            }
            Content::Nested(_, ty) => return self.nested(*ty, value, scope.ctx_for(slot)),
        }
        value.clone()
    }
}

fn tag_of(ty: &Type, value: &Value) -> i128 {
    let (variant, fields) = value.fields();
    ty.bodies[variant].tag.unwrap_or_else(|| fields[0].number())
}
