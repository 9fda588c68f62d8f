//! A layout as Rust source. Its types are `T0`, `T1` and so on, and their fields are `_0`, `_1` and so on.

use std::fmt::{self, Display, Formatter};

use super::layout::*;

type Attributes = Vec<String>;

impl Display for Layout {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        (0..self.types.len()).try_for_each(|index| self.print_type(index, f))
    }
}

impl Layout {
    /// The name of a type, with `lifetime` if it borrows.
    pub fn name(&self, ty: usize, lifetime: &str) -> String {
        if self.borrows(ty) { format!("T{ty}<{lifetime}>") } else { format!("T{ty}") }
    }

    fn borrows(&self, ty: usize) -> bool {
        self.types[ty].bodies.iter().flat_map(|body| &body.fields).any(|slot| self.slot_borrows(slot, ty))
    }

    fn slot_borrows(&self, slot: &Slot, owner: usize) -> bool {
        match &slot.content {
            Content::Text(holder) => holder.contains("'a"),
            Content::List(holder, element) => holder.contains("'a") || self.slot_borrows(element, owner),
            Content::Array(_, element) => self.slot_borrows(element, owner),
            Content::Nested(_, ty) => *ty != owner && self.borrows(*ty),
            Content::Unit | Content::Number(..) | Content::UnknownTag(_) | Content::Computed(..) => false,
        }
    }

    fn rust_type(&self, slot: &Slot) -> String {
        let name = match &slot.content {
            Content::Unit => "()".into(),
            Content::Number(scalar, _) | Content::UnknownTag(scalar) => scalar.name.into(),
            Content::Text(holder) => (*holder).into(),
            Content::List(holder, element) => holder.replace('_', &self.rust_type(element)),
            Content::Array(len, element) => format!("[{}; {len}]", self.rust_type(element)),
            Content::Nested(holder, ty) => holder.replace('_', &self.name(*ty, "'a")),
            Content::Computed(..) => "Computed".into(),
        };
        let options = usize::from(slot.null.is_some()) + usize::from(slot.is_optional());
        format!("{}{name}{}", "Option<".repeat(options), ">".repeat(options))
    }

    fn print_type(&self, index: usize, f: &mut Formatter<'_>) -> fmt::Result {
        let (ty, name) = (&self.types[index], self.name(index, "'a"));
        let default = if self.blank_struct(index).is_some() { ", Default" } else { "" };
        writeln!(f, "#[derive(WireEncode, WireDecode, Clone, Debug{default})]\n{}", wire(&ty.attributes()))?;
        let field = |slot| format!("{} ", wire(&Slot::attributes(slot)));
        let mut shapes = String::new();
        writeln!(f, "{} {name} {{", if ty.kind == Kind::Struct { "struct" } else { "enum" })?;
        for (variant, body) in ty.bodies.iter().enumerate() {
            let names = (0..body.fields.len()).map(|at| format!("_{at}")).collect::<Vec<_>>().join(", ");
            if ty.kind == Kind::Struct {
                for (at, slot) in body.fields.iter().enumerate() {
                    writeln!(f, "    {}_{at}: {},", field(slot).trim_start(), self.rust_type(slot))?;
                }
                shapes += &format!(", 0 => (Self {{ {names} }}) [{names}]");
            } else {
                writeln!(f, "    {}\n    V{variant}(", wire(&body.variant_attributes(ty)))?;
                for slot in &body.fields {
                    writeln!(f, "        {}{},", field(slot).trim_start(), self.rust_type(slot))?;
                }
                writeln!(f, "    ),")?;
                shapes += &format!(", {variant} => (Self::V{variant}({names})) [{names}]");
            }
        }
        writeln!(f, "}}\nmirror!({}{shapes});", self.name(index, "'static"))?;
        if let Some(field) = ty.bodies[0].validated {
            let check = format!("fn is_valid(&self) -> bool {{ self._{field} as u8 != {INVALID} }}");
            writeln!(f, "impl {} {{ {check} }}", self.name(index, "'_"))?;
        }
        writeln!(f)
    }
}

fn wire(attributes: &[String]) -> String {
    if attributes.is_empty() { String::new() } else { format!("#[wire({})]", attributes.join(", ")) }
}

fn flag(name: &str, is_set: bool) -> Option<String> {
    is_set.then(|| name.into())
}

fn bytes(name: &str, bytes: &[u8]) -> Option<String> {
    (!bytes.is_empty()).then(|| format!("{name} = b\"{}\"", bytes.escape_ascii()))
}

impl Type {
    fn attributes(&self) -> Attributes {
        let mut all = vec![self.order.to_string()];
        all.extend(flag("lsb_first", self.lsb_first));
        all.extend(flag("canonical", self.canonical));
        all.extend(flag("ctx = u8", self.has_ctx));
        all.extend(flag("specialize(1, 2)", self.is_specialized));
        all.extend(bytes("magic", &self.magic));
        match self.kind {
            Kind::Struct => all.extend(self.bodies[0].attributes(true)),
            Kind::Tagged(int) => all.push(format!("tag_type = {int}")),
            Kind::TaggedOutside | Kind::Untagged => {}
        }
        all.extend(self.bodies[0].len.filter(|_| self.shares_len).into_iter().flat_map(|len| len.attributes("len")));
        all
    }
}

impl Body {
    fn attributes(&self, with_len: bool) -> Attributes {
        let mut all = Vec::from_iter(bytes("magic", &self.magic));
        all.extend(self.len.filter(|_| with_len).into_iter().flat_map(|len| len.attributes("len")));
        all.extend(self.each_len.map(|int| format!("each(len = {int})")));
        all.extend(flag("validate = Self::is_valid", self.validated.is_some()));
        all
    }

    fn variant_attributes(&self, ty: &Type) -> Attributes {
        let mut all = self.attributes(!ty.shares_len);
        all.extend(self.when.map(|when| format!("when = {when} != 0")));
        all.extend(self.tag.map(|tag| format!("tag = {tag}")).or(flag("other", ty.kind != Kind::Untagged)));
        all
    }
}

impl Slot {
    /// Whether it is a `u8` without attributes, so that a list of it is bytes.
    pub fn is_plain_byte(&self) -> bool {
        matches!(self.content, Content::Number(Scalar { name: "u8", .. }, _)) && self.has_no_attributes()
    }

    pub fn has_no_attributes(&self) -> bool {
        self.attributes().is_empty()
    }

    fn attributes(&self) -> Attributes {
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
        }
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
        }
        match &self.content {
            Content::Number(Scalar { name: "Flags", .. }, _) => all.push("bitflags = u16".into()),
            Content::Number(_, Form::Natural) => {}
            Content::Number(_, Form::Repr(int)) => all.extend(int.attributes("repr")),
            Content::Number(_, Form::Decimal) => all.push("decimal".into()),
            Content::Number(_, Form::Inverted) => all.push("with = Inverted".into()),
            Content::List(_, element) | Content::Array(_, element) => {
                let each = Some(element.attributes()).filter(|each| !each.is_empty());
                all.extend(each.map(|each| format!("each({})", each.join(", "))));
            }
            Content::Computed(source, prefix) => {
                all.push(source.to_string());
                all.extend(prefix.attributes("repr"));
            }
            Content::Unit | Content::Text(_) | Content::Nested(..) | Content::UnknownTag(_) => {}
        }
        all.extend(self.after.iter().filter_map(|filler| filler.attribute("_after")));
        all
    }
}

impl Filler {
    fn attribute(&self, suffix: &str) -> Option<String> {
        match self {
            Self::Pad(len) => Some(format!("pad{suffix} = {len}")),
            Self::Align(unit) => Some(format!("align{suffix} = {unit}")),
            Self::Magic(magic) => bytes(&format!("magic{suffix}"), magic),
        }
    }
}

impl Int {
    fn attributes(self, name: &str) -> Attributes {
        let mut all = vec![format!("{name} = {self}")];
        if let Self::Fixed { run, .. } = self {
            all.extend(flag(&format!("pad = u{}", run.pad), run.pad > 0));
            all.extend(flag(&format!("pad_after = u{}", run.pad_after), run.pad_after > 0));
        }
        all
    }
}

impl Prefix {
    fn attributes(self, name: &str) -> Attributes {
        let mut all = self.limits.beside(self.int.attributes(name).join(", "));
        all.extend(flag("includes_self", self.includes_self));
        all.extend(flag(&format!("unit = {}", self.unit), self.unit != 1));
        all.extend(flag(&format!("bias = {}", self.bias), self.bias != 0));
        all
    }
}

impl Limits {
    fn beside(self, owner: String) -> Attributes {
        let (min, max) = (self.min.map(|min| format!("min = {min}")), self.max.map(|max| format!("max = {max}")));
        [Some(owner), min, max].into_iter().flatten().collect()
    }
}

impl Display for Int {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed { bits, signed, .. } => write!(f, "{}{bits}", if *signed { 'i' } else { 'u' }),
            Self::Leb128 => f.write_str("leb128"),
            Self::Zigzag => f.write_str("zigzag"),
            Self::Lenenc => f.write_str("lenenc"),
            Self::Quic => f.write_str("quic"),
            Self::Escaped => f.write_str("Escaped"),
        }
    }
}

impl Display for Order {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Big => f.write_str("big"),
            Self::Little => f.write_str("little"),
            Self::Native => f.write_str("native"),
            Self::BigIf(condition) => {
                write!(f, "endian = if {condition} != 0 {{ Endian::Big }} else {{ Endian::Little }}")
            }
        }
    }
}

impl Display for Source {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Len(first, last) if first == last => write!(f, "len_of = _{first}"),
            Self::Len(first, last) => write!(f, "len_of = _{first}..=_{last}"),
            Self::Count(list) => write!(f, "count_of = _{list}"),
            Self::Present(first, last) => write!(f, "count_of = _{first}..=_{last}"),
            Self::Tag(field) => write!(f, "tag_of = _{field}"),
            Self::Checksum(sum, first, last) => write!(f, "checksum = {sum:?}, over = _{first}..=_{last}"),
            Self::Value(expr) => write!(f, "value = {expr}"),
            Self::IsSome(field) => write!(f, "value = _{field}.is_some()"),
        }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(number) => write!(f, "{number}"),
            Self::Remainder(Operand::Field(field), modulus) => write!(f, "*_{field} as u8 % {modulus}"),
            Self::Remainder(Operand::Ctx, modulus) => write!(f, "ctx % {modulus}"),
            Self::Remainder(Operand::Index, modulus) => write!(f, "index as u8 % {modulus}"),
        }
    }
}
