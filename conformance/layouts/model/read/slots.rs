//! Reads a field or an element, from its outermost attribute in to its length.

use super::{Filling, Given, Read, Reader, require};
use crate::model::Value;
use crate::model::layout::*;
use crate::model::scope::Scope;

impl Reader<'_> {
    pub(super) fn element(&mut self, element: &Slot, scope: Scope<'_>) -> Read {
        // A `()` has no attributes, and comes by the thousand.
        if let Content::Unit = element.content {
            return Ok(Value::Unit);
        }
        let scope = scope.enter(element);
        let (value, is_present) = self.up_to_fillers(element, Given::default(), scope)?;
        if is_present {
            self.fill(&element.after, scope)?;
        }
        Ok(value)
    }

    /// The value of a slot that is not on the wire.
    pub(super) fn absent(&self, slot: &Slot, scope: Scope<'_>) -> Option<Value> {
        match slot.presence {
            Presence::Always => None,
            Presence::When(condition, _) if scope.holds(condition) => None,
            Presence::When(_, default) | Presence::Skip(default) => Some(self.layout.left_out(slot, default)),
            Presence::SomeIf(condition) => (!scope.holds(condition)).then_some(Value::Option(None)),
            Presence::Trailing => (self.bits_left() == 0).then_some(Value::Option(None)),
        }
    }

    /// Reads a slot without the fillers after it, and says whether it is on the wire.
    pub(super) fn up_to_fillers(&mut self, slot: &Slot, given: Given, scope: Scope<'_>) -> Read<(Value, bool)> {
        if let Some(value) = self.absent(slot, scope) {
            return Ok((value, false));
        }
        self.fill(&slot.before, scope)?;
        let value = self.nullable(slot, given, scope)?.map(|wire| slot.to_own(wire).ok_or("Invalid")).transpose()?;
        let value = if slot.null.is_some() { Value::Option(value.map(Box::new)) } else { value.unwrap() };
        Ok((if slot.is_optional() { value.some() } else { value }, true))
    }

    fn nullable(&mut self, slot: &Slot, given: Given, scope: Scope<'_>) -> Read<Option<Value>> {
        let is_null = match &slot.null {
            Some(Null::Bytes(bytes)) => self.sees(bytes)? && self.take(bytes.len()).is_ok(),
            Some(Null::Flag(int)) => {
                let flag = self.int(*int, 64, scope)?;
                require(flag == 0 || flag == 1, "InvalidValue").map(|()| flag == 0)?
            }
            Some(Null::Raw(_)) | None => false,
        };
        if is_null {
            return Ok(None);
        }
        let Some((room, byte)) = slot.padded else { return self.unless_raw_null(slot, given, scope) };
        let filling = matches!(slot.length, Length::None).then_some(Filling { byte, most: usize::MAX });
        self.within(scope.get(room), |reader| {
            let value = reader.unless_raw_null(slot, Given { filling, ..given }, scope)?;
            reader.at = reader.end();
            Ok(value)
        })
    }

    fn unless_raw_null(&mut self, slot: &Slot, given: Given, scope: Scope<'_>) -> Read<Option<Value>> {
        let start = self.at;
        if let Some(Null::Raw(raw)) = slot.null {
            if self.int(slot.first_int().unwrap(), 119, scope)? == raw {
                return Ok(None);
            }
            self.at = start;
        }
        self.sized(slot, given, scope).map(Some)
    }

    fn sized(&mut self, slot: &Slot, given: Given, scope: Scope<'_>) -> Read {
        let len = match slot.length {
            Length::None => return self.with_zeros(slot, given, scope),
            Length::Prefix(prefix) => self.prefix(prefix, scope)?,
            Length::Is(len) => scope.get(len),
            Length::Rest(limits) => {
                let len = self.bytes_left().checked_sub(given.kept).ok_or(self.short())?;
                require(self.is_in_a_length() || len >= limits.min.unwrap_or(0), "Incomplete")?;
                limits.check(len)?;
                self.rests += 1;
                let value = self.within(len, |reader| reader.with_zeros(slot, given, scope));
                self.rests -= 1;
                return value;
            }
        };
        self.within(len, |reader| reader.with_zeros(slot, given, scope))
    }

    fn with_zeros(&mut self, slot: &Slot, given: Given, scope: Scope<'_>) -> Read {
        let filled = |most| Given { filling: Some(Filling { byte: 0, most }), ..given };
        match slot.zeros {
            None => self.ended(slot, given, scope),
            Some(Zeros::PadTo(unit)) => {
                let (start, value) = (self.at, self.ended(slot, filled(unit - 1), scope)?);
                self.skip(start + (self.at - start).next_multiple_of(8 * unit) - self.at).map(|()| value)
            }
            Some(Zeros::Trim(room)) => {
                require(self.bytes_left() <= room, "TooLong")?;
                let mut restored = self.take(self.bytes_left())?.into_owned();
                restored.resize(room, 0);
                let (lsb_first, depth) = (self.lsb_first, self.depth);
                let mut inner = Reader { lsb_first, depth, ..Reader::new(self.layout, &restored) };
                inner.open(room)?;
                let value = inner.ended(slot, filled(usize::MAX), scope);
                self.complaints.extend(inner.complaints);
                value
            }
        }
    }
}
