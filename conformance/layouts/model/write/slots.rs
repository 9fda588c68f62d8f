//! Writes a field or an element, from its outermost attribute inwards.

use super::Writer;
use crate::model::Value;
use crate::model::layout::*;
use crate::model::scope::Scope;

impl Writer<'_> {
    fn element(&mut self, slot: &Slot, value: &Value, scope: Scope<'_>) -> Value {
        // A `()` has no attributes, and comes by the thousand.
        if let Content::Unit = slot.content {
            return Value::Unit;
        }
        let scope = scope.enter(slot);
        let (decoded, is_present) = self.up_to_fillers(slot, value, scope);
        if is_present {
            self.fill(&slot.after, scope);
        }
        decoded
    }

    /// Writes a slot without the fillers after it, and says whether it is on the wire.
    pub(super) fn up_to_fillers(&mut self, slot: &Slot, value: &Value, scope: Scope<'_>) -> (Value, bool) {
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
            Err(absent) => return (absent, false),
        };
        let start = self.at();
        self.fill(&slot.before, scope);
        let decoded = self.nullable(slot, value, scope);
        self.out.may_refuse |= slot.presence == Presence::Trailing && self.at() == start;
        (if slot.is_optional() { decoded.some() } else { decoded }, true)
    }

    fn nullable(&mut self, slot: &Slot, value: &Value, scope: Scope<'_>) -> Value {
        let Some(null) = &slot.null else { return self.converted(slot, value, scope) };
        if let Null::Flag(int) = null {
            self.int(*int, value.inner().is_some().into(), scope);
        }
        match (null, value.inner()) {
            (Null::Raw(raw), None) => self.padded(slot, scope, |it| it.int(slot.first_int().unwrap(), *raw, scope)),
            (Null::Bytes(bytes), None) => self.out.bits.put(bytes),
            (Null::Flag(_), None) => {}
            (_, Some(value)) => {
                let (start, decoded) = (self.at(), self.converted(slot, value, scope));
                self.out.may_refuse |=
                    matches!(null, Null::Bytes(bytes) if bytes.starts_with(&self.out.bits.since(start)));
                return decoded.some();
            }
        }
        Value::Option(None)
    }

    fn converted(&mut self, slot: &Slot, value: &Value, scope: Scope<'_>) -> Value {
        if slot.via.is_none() || !matches!(slot.content, Content::Number(..)) {
            return self.padded(slot, scope, |writer| writer.sized(slot, value, scope));
        }
        let wire = slot.to_wire(value);
        self.require(wire.is_some(), "Invalid");
        let wire = self.padded(slot, scope, |writer| writer.sized(slot, &wire.unwrap_or(Value::Int(0)), scope));
        slot.to_own(wire).unwrap_or(Value::Unit)
    }

    fn padded<T>(&mut self, slot: &Slot, scope: Scope<'_>, payload: impl FnOnce(&mut Self) -> T) -> T {
        let (start, result) = (self.at(), payload(self));
        if let Some((room, fill)) = slot.padded {
            self.fill_room(start, scope.get(room), fill);
        }
        result
    }

    /// Makes `room` bytes of what starts at the bit `start`.
    fn fill_room(&mut self, start: usize, room: usize, fill: u8) {
        let len = self.out.bits.fill_up(start, 1);
        self.require(len <= room, "TooLong");
        self.out.bits.put(&vec![fill; room.saturating_sub(len)]);
    }

    fn sized(&mut self, slot: &Slot, value: &Value, scope: Scope<'_>) -> Value {
        if let Length::Prefix(prefix) = slot.length {
            return self.with_len(prefix, scope, |writer| writer.with_zeros(slot, value, scope));
        }
        let (start, decoded) = (self.at(), self.with_zeros(slot, value, scope));
        match slot.length {
            Length::Is(expected) => {
                let len = self.out.bits.fill_up(start, 1);
                self.require(len == scope.get(expected), "Mismatch");
            }
            Length::Rest(limits) => {
                let len = self.out.bits.fill_up(start, 1);
                self.limit(limits, len);
            }
            Length::None | Length::Prefix(_) => {}
        }
        decoded
    }

    fn with_zeros(&mut self, slot: &Slot, value: &Value, scope: Scope<'_>) -> Value {
        let (start, decoded) = (self.at(), self.ended(slot, value, scope));
        match slot.zeros {
            None => {}
            Some(Zeros::PadTo(unit)) => _ = self.out.bits.fill_up(start, unit),
            Some(Zeros::Trim(room)) => {
                self.fill_room(start, room, 0);
                let last = self.out.bits.since(start).iter().rposition(|byte| *byte != 0).unwrap_or(0);
                self.out.bits.truncate(start + 8 * (last + 1));
            }
        }
        decoded
    }

    fn ended(&mut self, slot: &Slot, value: &Value, scope: Scope<'_>) -> Value {
        if let End::Count(prefix) = slot.end {
            let raw = self.raw(prefix, value.count(slot));
            self.int(prefix.int, raw, scope);
        }
        let (start, decoded) = (self.at(), self.content(slot, value, scope));
        let digits = (self.at() - start) / 8;
        let count = || if let Value::Int(_) = value { digits } else { value.count(slot) };
        match &slot.end {
            End::None | End::Count(_) => {}
            End::CountIs(expected) => self.require(count() == scope.get(*expected), "Mismatch"),
            End::Cstr(limits) => {
                self.limit(*limits, count());
                self.out.bits.zeros(if let Content::Utf16(_) = slot.content { 16 } else { 8 });
            }
            End::Until(terminator, limits) => {
                self.limit(*limits, count());
                self.out.bits.put(terminator);
            }
            End::NulPadded(room) => self.fill_room(start, scope.get(*room), 0),
            End::Last(field, limits) => {
                self.limit(*limits, count());
                self.require(count() > 0, "TooShort");
                for (index, item) in value.items().iter().enumerate() {
                    self.require(item.is_last(*field) == (index + 1 == count()), "Mismatch");
                }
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
            Content::Number(_, Form::Decimal) => self.out.bits.put(number.to_string().as_bytes()),
            Content::Number(_, Form::Inverted) => self.out.bits.put(&[255 - (number / 256) as u8, 255 - number as u8]),
            Content::Text(_) => self.out.bits.put(value.text().as_bytes()),
            Content::Utf16(_) => {
                value.text().encode_utf16().for_each(|unit| self.out.bits.put(&scope.ordered(&unit.to_be_bytes())));
            }
            Content::List(_, element) | Content::Array(_, element) => {
                let write = |(index, item)| self.element(element, item, Scope { index, ..scope });
                return Value::List(value.items().iter().enumerate().map(write).collect());
            }
            Content::Entry(pair) => {
                let write = |(slot, item)| self.element(slot, item, scope);
                return Value::Fields(0, pair.iter().zip(value.fields().1).map(write).collect());
            }
            Content::Nested(_, ty) => return self.nested(*ty, value, scope.ctx_for(slot)),
        }
        value.clone()
    }
}
