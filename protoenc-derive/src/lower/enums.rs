//! Enums: how their variants are told apart.

use quote::ToTokens;
use syn::ext::IdentExt;

use super::body::Head;
use super::{Lowering, tags};
use crate::check;
use crate::errors::UNREACHABLE;
use crate::model::{Bytes, Codec, Enum, Int, IntKind, Order, PartKind, TagForm, Tagging, Variant};
use crate::syntax::attrs::{BITS, LSB_FIRST, MAGIC, ORDERS, OTHER, PREFIX_OPTIONS, TAG, TAGS, WHEN};
use crate::syntax::{self, Attrs, IntName, Item};

impl Lowering<'_> {
    pub(super) fn enumeration(&self, name: &str, item: &Item<'_>, written: &[syntax::Variant<'_>]) -> Enum {
        let (attrs, before) = (&item.attrs, self.errors.count());
        let tag_type = attrs.tag_type.as_ref().map(|tag_type| &tag_type.value);
        let tagged = tag_type.is_some() || has_tags(written);
        let form = tagged.then(|| tags::form(tag_type, written));
        let is_loose = |int: &&IntName| int.kind.is_partial() || matches!(int.kind, IntKind::ExpGolomb { .. });
        let holds_tag =
            |variant: &syntax::Variant<'_>| tagged && variant.attrs.has(OTHER | TAGS) && !variant.fields.is_empty();
        // If a tag opens a run that one variant cannot finish by itself, the cursor takes over in them all.
        let cursors = written.iter().filter_map(|variant| {
            let tag = tag_type.filter(|int| is_loose(int) || attrs.has(BITS))?;
            let head = Head { tag_bits: Some((tag, variant.ident)), holds_tag: holds_tag(variant), ..Head::default() };
            Some(head.plan(&inherited(&variant.attrs, attrs), &variant.fields).1).filter(|own| own.has_cursor())
        });
        let cursor = cursors.into_iter().next();
        let tag_bits = tag_type.filter(|int| is_loose(int) && cursor.is_none());
        let mut discriminant = (None, 0);
        let mut variants = Vec::new();
        for variant in written {
            let mut own = inherited(&variant.attrs, attrs);
            check::container(&own, self.errors);
            if let Some(name) = variant.attrs.first(ORDERS | LSB_FIRST).filter(|_| attrs.has(BITS)) {
                self.errors.at(
                    name,
                    format!("all the bits of a `bits` enum flow one way: move `{name}` to the fields that need it"),
                );
            }
            // If the tag leaves a bit run unfinished, every variant has that mistake, so only the first reports it.
            own.broken |= tag_bits.is_some() && self.errors.count() > before;
            let tag = self.tag(variant, form, &mut discriminant);
            let head = Head {
                tag_bits: tag_bits.map(|int| (int, variant.ident)),
                has_cursor: cursor.is_some(),
                holds_tag: holds_tag(variant),
                is_variant: true,
            };
            variants.push(Variant {
                ident: variant.ident.clone(),
                written_tag: written_tag(variant),
                when: variant.attrs.when.as_ref().map(|when| self.expr(&when.value, self.scope(&[], 0))),
                hooks: self.hooks(&variant.attrs),
                body: self.errors.muted_if(own.broken, || {
                    self.body(format!("{name}::{}", variant.ident.unraw()), &own, &variant.fields, &head)
                }),
                tag,
            });
        }
        let sound =
            self.errors.count() == before && !attrs.broken && !written.iter().any(|variant| variant.attrs.broken);
        let tagging = match tag_type {
            Some(int) if tag_bits.is_some() => {
                Tagging::Bits(self.errors.muted_if(!sound, || self.peeking_int(int, &variants)))
            }
            Some(int) => {
                let order =
                    self.errors.muted_if(attrs.broken, || self.order(attrs, self.scope(&[], 0), &Order::Missing));
                let int = match cursor {
                    Some(packing) => self.errors.muted_if(!sound, || self.int_at_cursor(int, &order, packing, false)),
                    None => self.int_in_run(int, 0, int.kind.bits().unwrap_or(0), &order, false),
                };
                Tagging::Own(Int {
                    canonical: attrs.canonical.is_some() && !int.is_fixed() && int.flowing.is_none(),
                    ..int
                })
            }
            None if tagged => Tagging::External,
            None => Tagging::None,
        };
        if tagged {
            self.check_tags(tag_type, written, &variants);
        } else if self.decodes && sound {
            self.check_reachable(written, &variants);
        }
        let magic = attrs.magic.as_ref().map(|magic| {
            let order = self.errors.muted_if(true, || self.order(attrs, self.scope(&[], 0), &Order::Missing));
            Box::new(self.magic(&magic.value, &order))
        });
        let repr = item.reprs().find(|word| word.to_string().starts_with(['u', 'i']));
        Enum {
            magic,
            tagging,
            form: form.unwrap_or(TagForm::Number),
            variants,
            discriminant_type: repr.unwrap_or_else(|| quote::format_ident!("isize")),
        }
    }

    /// Refuses a variant whose bytes an earlier one always matches. A generated assertion covers magic inside a field's
    /// type, which cannot be seen here.
    fn check_reachable(&self, written: &[syntax::Variant<'_>], variants: &[Variant]) {
        let magic = |variant: &Variant| match variant.body.parts.first().map(|part| &part.kind) {
            Some(PartKind::Filler(Codec::Magic(Bytes::Literal(bytes)))) => Some(bytes.clone()),
            Some(PartKind::Filler(_) | PartKind::Value(_) | PartKind::Skip) => None,
            Some(PartKind::Bits(_)) | None => Some(Vec::new()),
        };
        for (index, variant) in variants.iter().enumerate() {
            let is_ordered = matches!(variant.body.codecs().next(), Some(Codec::OrderedMagic(..)));
            if is_ordered && variant.when.is_none() && index + 1 < variants.len() {
                let message = "a magic whose bytes follow a run-time byte order cannot pick a variant: give the enum a \
                               `tag_type`, and each variant its number as a `tag`";
                return self.errors.at(written[index].ident, message);
            }
            let own = magic(variant).unwrap_or_default();
            let takes = |earlier: &Variant| {
                earlier.when.is_none() && magic(earlier).is_some_and(|earlier| own.starts_with(&earlier))
            };
            if variants[..index].iter().any(takes) {
                return self.errors.at(written[index].ident, UNREACHABLE);
            }
        }
    }

    /// The integer that finds a tag in the bit run that it opens, before the variant is known.
    fn peeking_int(&self, name: &IntName, variants: &[Variant]) -> Int {
        let ints: Vec<Int> = (variants.iter())
            .filter_map(|variant| {
                if let PartKind::Bits(run) = &variant.body.parts.first()?.kind {
                    Some(run.first()?.int.clone())
                } else {
                    None
                }
            })
            .map(|int| {
                // If the tag is in the run's first bytes, only those are read, and the run's length does not matter.
                let (bits, total) = (name.kind.bits().unwrap_or(0), int.bytes * 8);
                let bytes = bits.div_ceil(8);
                match int.order {
                    Order::Big if int.shift + bits == total => Int { bytes, shift: bytes * 8 - bits, ..int },
                    Order::Little if int.shift == 0 => Int { bytes, ..int },
                    Order::Missing
                    | Order::Big
                    | Order::Little
                    | Order::Native
                    | Order::Runtime(_)
                    | Order::Flowing(..) => int,
                }
            })
            .collect();
        let location = |int: &Int| (int.bytes, int.shift, int.bytes > 1 && matches!(int.order, Order::Big));
        if ints.iter().any(|int| location(int) != location(&ints[0])) {
            let message = "in this byte and bit order, the tag's place depends on the length of its bit run: \
                           make the first run equally long in all variants";
            self.errors.at(&name.written, message);
        }
        ints.into_iter().next().unwrap_or_else(|| self.int_in_run(name, 0, 128, &Order::Big, false))
    }
}

fn written_tag(variant: &syntax::Variant<'_>) -> Option<proc_macro2::TokenStream> {
    let tag = variant.attrs.tag.as_ref().map(|tag| &tag.value).or(variant.discriminant).map(ToTokens::to_token_stream);
    variant.attrs.tags.as_ref().map(|tags| tags.value.to_token_stream()).or(tag)
}

/// Whether an enum without `tag_type` is meant for `repr` or `tag_of`, and not to be told apart by its bytes.
fn has_tags(variants: &[syntax::Variant<'_>]) -> bool {
    let any = |attrs| variants.iter().any(|variant| variant.attrs.has(attrs));
    let is_bare = |variant: &syntax::Variant<'_>| variant.fields.is_empty() || variant.attrs.other.is_some();
    let numbered = variants.iter().any(|variant| variant.discriminant.is_some())
        || (variants.len() > 1 && variants.iter().all(is_bare));
    any(TAG | TAGS) || (numbered && !any(MAGIC | WHEN))
}

/// A variant's attributes, with its enum's filling in for those that it does not give.
fn inherited(variant: &Attrs, enumeration: &Attrs) -> Attrs {
    let mut shared = Attrs { magic: None, ..enumeration.clone() };
    if variant.len.is_some() || enumeration.len.is_none() {
        shared.remove(PREFIX_OPTIONS);
    }
    let mut attrs = variant.clone();
    attrs.inherit(shared);
    attrs
}
