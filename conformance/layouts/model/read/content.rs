//! Reads what is inside a slot's length: its count or terminator, and its text, elements or nested type.

use super::{FREE_EMPTY_ELEMENTS, Filling, Given, Read, Reader, require};
use crate::model::Value;
use crate::model::layout::*;
use crate::model::scope::Scope;

impl Reader<'_> {
    pub(super) fn ended(&mut self, slot: &Slot, given: Given, scope: Scope<'_>) -> Read {
        let counted = |count| Given { count: Some(count), ..given };
        let whole = Given { filling: None, ..given };
        let nul: &[u8] = if let Content::Utf16(_) = slot.content { &[0, 0] } else { &[0] };
        let (terminator, limits) = match &slot.end {
            End::None | End::Last(..) => return self.content(slot, given, scope),
            End::Count(prefix) => {
                let count = self.prefix(*prefix, scope)?;
                return self.content(slot, counted(count), scope);
            }
            End::CountIs(count) => return self.content(slot, counted(scope.get(*count)), scope),
            End::NulPadded(room) => {
                let room = scope.get(*room);
                require(room <= self.bytes_left(), self.short())?;
                let len = self.peek(room).chunks(nul.len()).position(|unit| unit == nul);
                let len = len.map_or(room, |units| units * nul.len());
                let value = self.within(len, |reader| reader.content(slot, whole, scope))?;
                return self.take(room - len).map(|_| value);
            }
            End::Cstr(limits) => (nul, limits),
            End::Until(terminator, limits) => (&terminator[..], limits),
        };
        let read = |reader: &mut Self| {
            let value = if let Content::List(..) | Content::Utf16(_) = slot.content {
                reader.list(slot, *limits, false, scope, |reader, _| reader.sees(terminator))?
            } else {
                let len = reader.find(terminator)?;
                limits.check(len)?;
                reader.within(len, |reader| reader.content(slot, whole, scope))?
            };
            reader.take(terminator.len()).map(|_| value)
        };
        if slot.is_lazy() { Ok(self.lazy(read)) } else { read(self) }
    }

    fn content(&mut self, slot: &Slot, given: Given, scope: Scope<'_>) -> Read {
        match &slot.content {
            Content::Unit => Ok(Value::Unit),
            Content::UnknownTag(holder) => Ok(Value::of_tag(given.tag.unwrap(), *holder)),
            Content::Computed(_, prefix) => self.int(prefix.int, 64, scope).map(Value::Int),
            Content::Number(scalar, Form::Decimal) if given.filling.is_some() => self
                .within(self.before_filling(given), |reader| reader.number(*scalar, Form::Decimal, scope))
                .map(Value::Int),
            Content::Number(scalar, form) => self.number(*scalar, *form, scope).map(Value::Int),
            Content::Nested("Encoded<_>", ty) => self.encoded(*ty),
            Content::Nested(_, ty) => self.nested(*ty, scope.ctx_for(slot), given.tag),
            Content::Text(holder) => {
                let bytes = self.take(given.count.unwrap_or(self.before_filling(given)))?;
                require(bytes.len() <= capacity(holder), "TooLong")?;
                String::from_utf8(bytes.into_owned()).map(Value::Text).map_err(|_| "InvalidUtf8")
            }
            Content::Array(len, element) => (0..*len)
                .map(|index| self.element(element, Scope { index, ..scope }))
                .collect::<Read<_>>()
                .map(Value::List),
            Content::Entry(pair) => {
                Ok(Value::Fields(0, vec![self.element(&pair[0], scope)?, self.element(&pair[1], scope)?]))
            }
            Content::List(holder, _) if is_lazy(holder) => {
                Ok(self.lazy(|reader| reader.unterminated(slot, given, scope)))
            }
            Content::List(..) | Content::Utf16(_) => self.unterminated(slot, given, scope),
        }
    }

    /// How many of the bytes that are left cannot be filling.
    fn before_filling(&self, given: Given) -> usize {
        let Some(Filling { byte, most }) = given.filling else { return self.bytes_left() };
        self.bytes_left() - self.rest().iter().rev().take(most).take_while(|found| **found == byte).count()
    }

    fn unterminated(&mut self, slot: &Slot, given: Given, scope: Scope<'_>) -> Read {
        if let End::Last(field, limits) = slot.end {
            let is_over = |_: &Self, items: &[Value]| Ok(items.last().is_some_and(|item| item.is_last(field)));
            return self.list(slot, limits, false, scope, is_over);
        }
        if let Some(count) = given.count {
            return self.list(slot, Limits::default(), true, scope, |_, items| Ok(items.len() == count));
        }
        let least = slot.inner().first().and_then(|element| self.layout.least_bits(element)).unwrap_or(8).clamp(1, 8);
        let filling = 8 * (self.bytes_left() - self.before_filling(given));
        self.list(slot, Limits::default(), false, scope, |reader, _| Ok(reader.bits_left() < filling + least))
    }

    /// Reads elements or UTF-16 units until `is_over`, which sees those so far.
    fn list(
        &mut self,
        slot: &Slot,
        limits: Limits,
        is_counted: bool,
        scope: Scope<'_>,
        is_over: impl Fn(&Self, &[Value]) -> Read<bool>,
    ) -> Read {
        let unit = Slot::of(Content::Number(Scalar::new("u16", 16), Form::Natural));
        let (holder, element) =
            if let Content::List(holder, element) = &slot.content { (*holder, &**element) } else { ("", &unit) };
        let (mut items, capacity, is_keyed) = (Vec::new(), capacity(holder), is_keyed(holder));
        while !is_over(self, &items)? {
            Limits { min: None, ..limits }.check(items.len() + 1)?;
            require(items.len() < capacity, "TooLong")?;
            let (start, item) = (self.at, self.element(element, Scope { index: items.len(), ..scope })?);
            if self.at == start {
                require(is_counted, "Leftover")?;
                self.empty_elements += 1;
                require(self.empty_elements <= FREE_EMPTY_ELEMENTS + 8 * (self.at / 8), "TooLong")?;
            }
            require(!is_keyed || items.iter().all(|seen| seen.key() != item.key()), "RepeatedKey")?;
            items.push(item);
        }
        limits.check(items.len())?;
        if let Content::Utf16(_) = slot.content {
            let units = Vec::from_iter(items.iter().map(|unit| unit.number() as u16));
            return String::from_utf16(&units).map(Value::Text).map_err(|_| "InvalidValue");
        }
        if is_keyed {
            items.sort();
        }
        Ok(Value::List(items))
    }

    /// A `Lazy` takes the rest of its length unseen, so whatever is wrong there is no error of the message.
    fn lazy(&mut self, read: impl FnOnce(&mut Self) -> Read) -> Value {
        let (at, lsb_first, depth) = (self.at, self.lsb_first, self.depth);
        let mut alone = Reader { at, lsb_first, depth, ..Reader::new(self.layout, self.bytes) };
        let items = alone.within(self.bytes_left(), read);
        self.at = self.end();
        let value = alone.finish(items).unwrap_or(Value::Broken);
        self.has_passed_an_error |= value.is_broken();
        value
    }

    /// An `Encoded` keeps only bytes, so its value is what they mean without those that follow.
    fn encoded(&mut self, ty: usize) -> Read {
        let (start, value) = (self.at, self.nested(ty, 0, None)?);
        let mut alone = Reader { at: start, ..Reader::new(self.layout, self.bytes) };
        Ok(alone.within((self.at - start) / 8, |reader| reader.nested(ty, 0, None)).unwrap_or(value))
    }
}
