//! The table of a type's layout for its documentation.

mod phrases;

use std::ops::Range;

use syn::ext::IdentExt;

use self::phrases::{Phrases, conditional, expression, int, type_name};
use crate::model::{Body, Codec, Enum, Key, Kind, Layout, PartKind, Source, Tag, Tagging};

pub fn table(layout: &Layout) -> String {
    let mut table = Table { phrases: Phrases { layout }, rows: Vec::new() };
    match &layout.kind {
        Kind::Struct(body) => table.body(body),
        Kind::Enum(data) => table.variants(data),
    }
    if table.rows.is_empty() {
        return "Nothing is on the wire.".into();
    }
    let unit = match layout.bits {
        Some(lsb_first) => {
            format!(" and from any bit, the {} of each byte first", if lsb_first { "bottom" } else { "top" })
        }
        None => String::new(),
    };
    format!("The layout on the wire, in order{unit}:\n\n| Field | Layout |\n|---|---|\n{}", table.rows.join("\n"))
}

struct Table<'l> {
    phrases: Phrases<'l>,
    rows: Vec<String>,
}

/// The name of a declared field.
fn name(body: &Body, field: usize) -> Option<String> {
    body.fields[field].member.as_ref().map(|member| match member {
        syn::Member::Named(ident) => format!("`{}`", ident.unraw()),
        syn::Member::Unnamed(index) => format!("`{}`", index.index),
    })
}

/// Names some neighbouring fields, as "`a` to `c`".
fn name_range(body: &Body, fields: impl Iterator<Item = usize>) -> String {
    let names: Vec<_> = fields.filter_map(|field| name(body, field)).collect();
    match (names.first(), names.last()) {
        (Some(first), Some(last)) if first != last => format!("{first} to {last}"),
        (only, _) => only.map_or("nothing".into(), String::clone),
    }
}

fn name_range_of_parts(body: &Body, parts: &Range<usize>) -> String {
    let fields = body.parts[parts.clone()].iter().flat_map(|part| match &part.kind {
        PartKind::Bits(run) => run.iter().map(|member| member.field).collect(),
        PartKind::Skip => Vec::new(),
        PartKind::Filler(_) | PartKind::Value(_) => vec![part.field],
    });
    name_range(body, fields.flatten())
}

impl Table<'_> {
    fn row(&mut self, field: &str, layout: &str) {
        self.rows.push(format!("| {field} | {layout} |"));
    }

    fn variants(&mut self, data: &Enum) {
        if let Some(magic) = &data.magic {
            self.row("*magic*", &self.phrases.codec(magic, None));
        }
        if let Tagging::Own(tag) = &data.tagging {
            self.row("*tag*", &int(tag));
        }
        for variant in &data.variants {
            let tag = match (&variant.tag, &variant.written_tag) {
                (Tag::None, _) => String::new(),
                (Tag::Other, _) => "any other tag".into(),
                (Tag::One(Key::Literal(value)), None) => format!("tag `{value}`"),
                (Tag::One(Key::Discriminant(base, offset) | Key::Constant(base, offset)), None) => {
                    format!("tag {} + {offset}", expression(base))
                }
                (Tag::One(_), Some(tag)) => format!("tag {}", expression(tag)),
                (Tag::Pattern(_), tags) => format!("tags {}", expression(tags)),
            };
            self.row(&format!("**`{}`**", variant.ident.unraw()), &conditional(tag, variant.when.as_ref()));
            if variant.holds_tag() {
                self.row(&name(&variant.body, 0).unwrap_or_default(), "the tag");
            }
            self.body(&variant.body);
        }
    }

    fn body(&mut self, body: &Body) {
        for part in &body.parts {
            match (&part.kind, part.field) {
                (PartKind::Filler(Codec::Seek), _) => {}
                (PartKind::Filler(codec), _) => {
                    let role = if matches!(codec, Codec::Magic(_) | Codec::OrderedMagic(..)) {
                        "*magic*"
                    } else {
                        "*padding*"
                    };
                    self.row(role, &conditional(self.phrases.codec(codec, None), body.when_of(part.field)));
                }
                (PartKind::Value(codec), Some(field)) => {
                    let own = &body.fields[field];
                    let text = match &own.bitflags {
                        Some(flags) => format!("flags, as {}", self.phrases.codec(codec, Some(flags))),
                        None => self.phrases.codec(codec, Some(&own.ty)),
                    };
                    self.field(body, field, text);
                }
                (PartKind::Bits(run), _) => {
                    for member in run {
                        match member.field {
                            Some(field) => self.field(body, field, int(&member.int)),
                            None => self.row("*tag*", &int(&member.int)),
                        }
                    }
                }
                (PartKind::Value(_) | PartKind::Skip, _) => {}
            }
        }
    }

    fn field(&mut self, body: &Body, field: usize, form: String) {
        let source = body.computed(field).map(|computed| &computed.source);
        let role = if matches!(source, Some(Source::Count { .. })) { "*count*" } else { "*length*" };
        let text = match source {
            Some(source) => format!("{}, as {form}", self.source(body, source)),
            None => form,
        };
        let is_whole = self.phrases.layout.is_converted && field == 0;
        let name = if is_whole { Some("*value*".into()) } else { name(body, field) };
        self.row(&name.unwrap_or(role.into()), &conditional(text, body.when_of(Some(field))));
    }

    fn source(&self, body: &Body, source: &Source) -> String {
        let one = |field: &usize| name_range(body, std::iter::once(*field));
        let what = match source {
            Source::Len { parts, .. } => format!("length of {}", name_range_of_parts(body, parts)),
            Source::Count { list, .. } => format!("count of {}", one(list)),
            Source::Fields { fields, .. } => {
                format!("number of fields in {}", name_range(body, fields.iter().copied()))
            }
            Source::Tag(tagged) => format!("tag of {}", one(tagged)),
            Source::Checksum { ty, parts } => format!("{} over {}", type_name(ty), name_range_of_parts(body, parts)),
            Source::Value { expr, is_checked: true } => expression(&expr.written),
            Source::Value { expr, is_checked: false } => format!("{} (ignored on decode)", expression(&expr.written)),
            Source::Offset { seek, .. } => format!("offset of {}", name_range_of_parts(body, &(*seek..seek + 1))),
        };
        what + &source.options().map(|options| self.phrases.options(options)).unwrap_or_default()
    }
}
