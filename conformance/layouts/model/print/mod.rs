//! A layout as Rust source. Its types are `T0`, `T1` and so on, and their fields are `_0`, `_1` and so on.

mod parts;
mod slots;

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

    fn print_type(&self, index: usize, f: &mut Formatter<'_>) -> fmt::Result {
        let (ty, name) = (&self.types[index], self.name(index, "'a"));
        let default = if self.blank_struct(index).is_some() { ", Default" } else { "" };
        writeln!(
            f,
            "#[derive(WireEncode, WireDecode, Clone, Debug{default})]\n{}",
            wire(&self.type_attributes(index))
        )?;
        let field = |slot| if ty.conversion.is_some() { String::new() } else { wire(&self.attributes(slot)) + " " };
        let mut shapes = String::new();
        writeln!(f, "{} {name} {{", if ty.kind == Kind::Struct { "struct" } else { "enum" })?;
        for (variant, body) in ty.bodies.iter().enumerate() {
            let names = (0..body.fields.len()).map(|at| format!("_{at}")).collect::<Vec<_>>().join(", ");
            if ty.kind == Kind::Struct {
                for (at, slot) in body.fields.iter().enumerate() {
                    writeln!(f, "    {}_{at}: {},", field(slot).trim_start(), self.rust_type(slot))?;
                }
                shapes += &format!(", 0 => (Self {{ {names} }}) [{names}]");
            } else if body.fields.is_empty() {
                writeln!(f, "    {}\n    V{variant},", wire(&body.variant_attributes(ty)))?;
                shapes += &format!(", {variant} => (Self::V{variant}) []");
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
        if ty.conversion == Some(Conversion::Traits) {
            let (wire, lifetime) =
                (self.rust_type(&ty.bodies[0].fields[0]), if self.borrows(index) { "<'a>" } else { "" });
            writeln!(
                f,
                "impl{lifetime} From<{wire}> for {name} {{ fn from(_0: {wire}) -> Self {{ Self {{ _0 }} }} }}"
            )?;
            writeln!(f, "impl{lifetime} From<{name}> for {wire} {{ fn from(own: {name}) -> Self {{ own._0 }} }}")?;
        }
        writeln!(f)
    }

    fn type_attributes(&self, index: usize) -> Attributes {
        let (ty, mut all) = (&self.types[index], self.types[index].attributes());
        if let Some(conversion) = ty.conversion {
            let field = &ty.bodies[0].fields[0];
            let closures = format!("into = |own| own._0.clone(), from = |_0| T{index} {{ _0 }}");
            all.push(format!("via = {}", self.rust_type(field)));
            all.extend(flag(&closures, conversion == Conversion::Closures));
            all.extend(self.attributes(field));
        }
        all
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
        all.extend(flag("bits", self.is_bits));
        all.extend(flag("canonical", self.canonical));
        all.extend(flag("ctx = u8", self.has_ctx));
        all.extend(flag("specialize(1, 2)", self.is_specialized));
        all.extend(self.magic.attribute("magic"));
        match self.kind {
            Kind::Struct => all.extend(self.bodies[0].attributes(true)),
            Kind::Tagged(int) => all.push(format!("tag_type = {int}")),
            Kind::TaggedOutside(_) | Kind::Untagged => {}
        }
        all.extend(self.bodies[0].len.filter(|_| self.shares_len).into_iter().flat_map(|len| len.attributes("len")));
        all
    }
}

impl Body {
    fn attributes(&self, with_len: bool) -> Attributes {
        let mut all = Vec::from_iter(self.magic.attribute("magic"));
        all.extend(self.len.filter(|_| with_len).into_iter().flat_map(|len| len.attributes("len")));
        all.extend(self.each_len.map(|int| format!("each(len = {int})")));
        all.extend(flag("validate = Self::is_valid", self.validated.is_some()));
        all
    }

    fn variant_attributes(&self, ty: &Type) -> Attributes {
        let mut all = self.attributes(!ty.shares_len);
        all.extend(self.when.map(|when| format!("when = {when} != 0")));
        if let Kind::Tagged(int) | Kind::TaggedOutside(int) = ty.kind {
            all.extend(self.tag.attribute(int));
        }
        all
    }
}
