//! A field or an element as Rust source: its type and its attributes.

use super::{Attributes, bytes, flag};
use crate::model::layout::*;

impl Layout {
    pub(super) fn rust_type(&self, slot: &Slot) -> String {
        let name = match slot.via {
            Some(Via::WrappedOption) => return format!("Wrapped<{}>", slot.in_options(self.wire_type(slot))),
            Some(Via::Wrapped) => format!("Wrapped<{}>", self.wire_type(slot)),
            Some(Via::Try(own) | Via::Cast(own)) => own.name.into(),
            Some(Via::Shifted) | None => self.wire_type(slot),
        };
        slot.in_options(name)
    }

    /// The type that the attributes describe, without any `Option`.
    fn wire_type(&self, slot: &Slot) -> String {
        match &slot.content {
            Content::Unit => "()".into(),
            Content::Number(scalar, _) | Content::UnknownTag(scalar) => scalar.name.into(),
            Content::Text(holder) | Content::Utf16(holder) => (*holder).into(),
            Content::List(holder, element) => holder.replace('_', &self.rust_type(element)),
            Content::Array(len, element) => format!("[{}; {len}]", self.rust_type(element)),
            Content::Entry(pair) => format!("{}, {}", self.rust_type(&pair[0]), self.rust_type(&pair[1])),
            Content::Nested(holder, ty) => holder.replace('_', &self.name(*ty, "'a")),
            Content::Computed(..) => "Computed".into(),
        }
    }

    pub(super) fn attributes(&self, slot: &Slot) -> Attributes {
        let mut all = Vec::from_iter(slot.via.map(|via| self.via(slot, via)));
        all.extend(slot.own_attributes());
        let mut each = |name, inner| {
            let attributes = self.attributes(inner);
            all.extend(flag(&format!("{name}({})", attributes.join(", ")), !attributes.is_empty()));
        };
        match slot.inner() {
            [Slot { content: Content::Entry(pair), .. }] => {
                each("each_key", &pair[0]);
                each("each_value", &pair[1]);
            }
            [element] => each("each", element),
            _ => {}
        }
        all
    }

    fn via(&self, slot: &Slot, via: Via) -> String {
        let wire = self.wire_type(slot);
        match via {
            Via::Wrapped => format!("via = {wire}, into = Wrapped::get, from = Wrapped"),
            Via::WrappedOption => {
                format!("via = {}, into = |own| own.0.clone(), from = Wrapped", slot.in_options(wire))
            }
            Via::Try(_) => format!("via = {wire}"),
            Via::Cast(own) => format!("via = {wire}, into = |own| *own as {wire}, from = |wire| wire as {}", own.name),
            Via::Shifted => {
                format!(
                    "via = {wire}, into = |own| own.checked_add(1), from = |wire| wire.checked_sub(1).ok_or(\"low\")"
                )
            }
        }
    }
}

impl Slot {
    /// Whether it is a `u8` without attributes, so that a list of it is bytes.
    pub fn is_plain_byte(&self) -> bool {
        matches!(self.content, Content::Number(Scalar { name: "u8", .. }, _)) && self.has_no_attributes()
    }

    pub fn has_no_attributes(&self) -> bool {
        self.via.is_none() && self.own_attributes().is_empty() && self.inner().iter().all(Self::has_no_attributes)
    }

    fn in_options(&self, name: String) -> String {
        let options = usize::from(self.null.is_some()) + usize::from(self.is_optional());
        format!("{}{name}{}", "Option<".repeat(options), ">".repeat(options))
    }

    /// All but `via` and those of its elements.
    fn own_attributes(&self) -> Attributes {
        let mut all = Vec::from_iter(self.order.map(|order| order.to_string()));
        let default = |default: Option<i128>| default.map(|number| format!("default = {number}"));
        match self.presence {
            Presence::Always => {}
            Presence::When(when, number) => {
                all.extend([format!("when = {when} != 0")].into_iter().chain(default(number)))
            }
            Presence::Skip(number) => all.extend(["skip".into()].into_iter().chain(default(number))),
            Presence::SomeIf(condition) => all.push(format!("some_if = {condition} != 0")),
            Presence::Trailing => all.push("trailing".into()),
        }
        all.extend(self.ctx.map(|ctx| format!("ctx = {ctx}")));
        all.extend(flag("canonical", self.canonical));
        all.extend(self.before.iter().filter_map(|filler| filler.attribute("")));
        match &self.null {
            None => {}
            Some(Null::Raw(raw)) => all.push(format!("null = {raw}")),
            Some(Null::Bytes(null)) => all.extend(bytes("null", null)),
            Some(Null::Flag(int)) => all.push(format!("flag = {int}")),
        }
        if let Some((room, fill)) = self.padded {
            all.push(format!("padded = {room}"));
            all.extend(flag(&format!("fill = b'{}'", fill.escape_ascii()), fill != 0));
        }
        all.extend(self.zeros.map(|zeros| match zeros {
            Zeros::PadTo(unit) => format!("pad_to = {unit}"),
            Zeros::Trim(room) => format!("trim_zeros = {room}"),
        }));
        match self.length {
            Length::None => {}
            Length::Prefix(_) if self.inherits_length => {}
            Length::Prefix(prefix) => all.extend(prefix.attributes("len")),
            Length::Is(len) => all.push(format!("len_is = {len}")),
            Length::Rest(limits) => all.extend(limits.beside("rest".into())),
        }
        match &self.end {
            End::None => {}
            End::Count(prefix) => all.extend(prefix.attributes("count")),
            End::CountIs(count) => all.push(format!("count_is = {count}")),
            End::Cstr(limits) => all.extend(limits.beside("cstr".into())),
            End::Until(terminator, limits) => all.extend(limits.beside(bytes("until", terminator).unwrap())),
            End::NulPadded(room) => all.push(format!("nul_padded = {room}")),
            End::Last(None, limits) => all.extend(limits.beside("last = |it| *it as u8 % 2 != 0".into())),
            End::Last(Some(at), limits) => all.extend(limits.beside(format!("last = |it| it._{at} as u8 % 2 != 0"))),
        }
        match &self.content {
            Content::Number(Scalar { name: "Flags", .. }, _) => all.push("bitflags = u16".into()),
            Content::Number(_, Form::Natural) => {}
            Content::Number(_, Form::Repr(int)) => all.extend(int.attributes("repr")),
            Content::Number(_, Form::Decimal) => all.push("decimal".into()),
            Content::Number(_, Form::Inverted) => all.push("with = Inverted".into()),
            Content::Utf16(_) => all.push("utf16".into()),
            Content::Computed(source, prefix) => {
                all.push(source.to_string());
                all.extend(prefix.attributes("repr"));
            }
            Content::Unit | Content::Text(_) | Content::Nested(..) | Content::UnknownTag(_) => {}
            Content::List(..) | Content::Array(..) | Content::Entry(_) => {}
        }
        all.extend(self.after.iter().filter_map(|filler| filler.attribute("_after")));
        all
    }
}
