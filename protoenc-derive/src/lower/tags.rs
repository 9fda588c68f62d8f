//! The tags of an enum's variants, and the rules between them.

use quote::ToTokens;
use syn::{Pat, parse_quote};

use super::Lowering;
use crate::expr;
use crate::model::{Key, Tag, TagForm, Variant};
use crate::spelling;
use crate::syntax::{self, IntName};

const NOT_A_PATTERN: &str = "`tags` takes numbers, constants and ranges of them, joined by `|`, as in `9..=18 | 20`";
const IS_A_NUMBER: &str = "in `tag`, `|` makes one number of the two: for a variant with either tag, use `tags`";

/// Whether the tags are bytes. Without a `tag_type`, the variants show it.
pub fn form(tag_type: Option<&IntName>, variants: &[syntax::Variant<'_>]) -> TagForm {
    if let Some(int) = tag_type {
        return int.array_len().map_or(TagForm::Number, |len| TagForm::Bytes(Some(len)));
    }
    let written = variants.iter().flat_map(|variant| {
        let patterns = variant.attrs.tags.iter().flat_map(|tags| cases(&tags.value));
        variant.attrs.tag.iter().map(|tag| tag.value.clone()).chain(patterns.filter_map(single))
    });
    let holders = variants.iter().filter(|variant| variant.attrs.other.is_some() || variant.attrs.tags.is_some());
    match written.into_iter().find_map(|tag| expr::byte_string(&tag)) {
        Some(bytes) => TagForm::Bytes(Some(bytes.len())),
        None if holders.filter_map(|variant| variant.fields.first()).any(|field| spelling::is_array(field.ty)) => {
            TagForm::Bytes(None)
        }
        None => TagForm::Number,
    }
}

/// The alternatives of a pattern.
#[allow(clippy::wildcard_enum_match_arm, reason = "it matches on an enum of syn")]
fn cases(pattern: &Pat) -> Vec<&Pat> {
    match pattern {
        Pat::Or(any) => any.cases.iter().flat_map(cases).collect(),
        Pat::Paren(paren) => cases(&paren.pat),
        single => vec![single],
    }
}

/// The value that a pattern stands for, if that is only one.
fn single(pattern: &Pat) -> Option<syn::Expr> {
    let is_one = matches!(pattern, Pat::Lit(_) | Pat::Path(_) | Pat::Ident(_) | Pat::Const(_) | Pat::Macro(_));
    syn::parse2(pattern.to_token_stream()).ok().filter(|_| is_one)
}

/// Whether it is bare literals with `|` between them.
fn is_either(tag: &syn::Expr) -> bool {
    let syn::Expr::Binary(syn::ExprBinary { left, op: syn::BinOp::BitOr(_), right, .. }) = tag else { return false };
    (matches!(**left, syn::Expr::Lit(_)) || is_either(left)) && matches!(**right, syn::Expr::Lit(_))
}

impl Lowering<'_> {
    /// `discriminant` is the last explicit one that is not a literal, and what the next variant adds to it.
    pub(super) fn tag<'v>(
        &self,
        variant: &syntax::Variant<'v>,
        form: Option<TagForm>,
        discriminant: &mut (Option<&'v syn::Expr>, i128),
    ) -> Tag {
        if let Some(written) = variant.discriminant {
            *discriminant = expr::integer(written).map_or((Some(written), 0), |value| (None, value));
        }
        let ((base, offset), attrs) = (*discriminant, &variant.attrs);
        discriminant.1 = offset.wrapping_add(1);
        let Some(form) = form else { return Tag::None };
        let tag = match (&attrs.tags, &attrs.tag) {
            _ if attrs.other.is_some() => Some(Tag::Other),
            (Some(tags), _) if variant.fields.is_empty() => {
                let message = "a variant with `tags` needs a first field to keep its tag in, as in `Name(u8)`";
                self.errors.at(&tags.name, message);
                None
            }
            (Some(tags), _) => cases(&tags.value)
                .into_iter()
                .map(|case| self.range(case, form))
                .collect::<Option<_>>()
                .map(Tag::Pattern),
            (None, Some(tag)) => {
                if is_either(&tag.value) {
                    self.warnings.borrow_mut().push((tag.value.to_token_stream(), IS_A_NUMBER));
                }
                self.key(&tag.value, form).map(Tag::One)
            }
            (None, None) if form != TagForm::Number => {
                self.errors.at(variant.ident, "the tags are bytes, so this variant needs its own: add `tag = b\"..\"`");
                None
            }
            (None, None) => {
                Some(Tag::One(base.map_or(Key::Literal(offset), |base| Key::Discriminant(base.clone(), offset))))
            }
        };
        tag.unwrap_or(Tag::None)
    }

    fn key(&self, written: &syn::Expr, form: TagForm) -> Option<Key> {
        let mistake = match (expr::bare(written), expr::byte_string(written), expr::integer(written), form) {
            (syn::Expr::Range(_), ..) => {
                let pattern = crate::printing::expression(written);
                format!("`tag` is one value: write `tags = {pattern}`, and keep the tag in the variant's first field")
            }
            (_, Some(bytes), _, TagForm::Number) => {
                format!("this tag is bytes, and the `tag_type` a number: use `tag_type = [u8; {}]`", bytes.len())
            }
            (_, Some(bytes), _, TagForm::Bytes(len)) if len == Some(bytes.len()) && (1..=16).contains(&bytes.len()) => {
                return Some(Key::Literal(bytes.iter().fold(0, |key, byte| key << 8 | i128::from(*byte))));
            }
            (_, Some(_), _, TagForm::Bytes(_)) => {
                "all the tags must have the same number of bytes, from 1 to 16".into()
            }
            (_, _, Some(_), TagForm::Bytes(_)) => "the tags are bytes: write this one as `b\"..\"`".into(),
            (_, _, Some(value), TagForm::Number) => return Some(Key::Literal(value)),
            (_, _, None, TagForm::Number) => return Some(Key::Constant(written.clone(), 0)),
            (_, _, None, TagForm::Bytes(len)) => {
                let len: syn::Expr = len.map_or_else(|| parse_quote!(__p::None), |len| parse_quote!(__p::Some(#len)));
                let key = syn::parse_quote_spanned!(syn::spanned::Spanned::span(written)=> __p::byte_key((#written).split_at(0).1, #len));
                return Some(Key::Constant(key, 0));
            }
        };
        self.errors.at(written, mistake);
        None
    }

    fn range(&self, case: &Pat, form: TagForm) -> Option<[Option<Key>; 2]> {
        let Pat::Range(range) = case else {
            let Some(value) = single(case) else {
                self.errors.at(case, NOT_A_PATTERN);
                return None;
            };
            return self.key(&value, form).map(|key| [Some(key.clone()), Some(key)]);
        };
        let [first, last] =
            [&range.start, &range.end].map(|end| end.as_ref().map_or(Some(None), |end| self.key(end, form).map(Some)));
        let excluded = i128::from(matches!(range.limits, syn::RangeLimits::HalfOpen(_)));
        let last = last?.map(|last| match last {
            Key::Literal(value) => Key::Literal(value.wrapping_sub(excluded)),
            Key::Constant(value, _) | Key::Discriminant(value, _) => Key::Constant(value, -excluded),
        });
        let keys = [first?, last];
        if Key::literals(keys.each_ref().map(Option::as_ref)).is_some_and(|[first, last]| first > last) {
            self.errors.at(case, "this range holds no tag: a range runs from a lower number to a higher one");
        }
        Some(keys)
    }

    /// Checks the tags that are literals. A generated assertion covers the others.
    pub(super) fn check_tags(&self, tag_type: Option<&IntName>, written: &[syntax::Variant<'_>], variants: &[Variant]) {
        let (mut other, mut taken) = (None, Vec::<([i128; 2], &Variant)>::new());
        let fitting = tag_type.and_then(|int| int.kind.range());
        for (variant, declared) in variants.iter().zip(written).filter(|(_, declared)| !declared.attrs.broken) {
            if let (Some(own), true) = (&declared.attrs.other, variant.is_other()) {
                if let Some(first) = other {
                    self.errors
                        .at(&own.name, format!("`{first}` is already the `other` variant: give this one a `tag`"));
                }
                other = other.or(Some(&variant.ident));
            }
            let ranges: Vec<_> = variant.tag.ranges().into_iter().filter_map(Key::literals).collect();
            let at = variant.written_tag.clone().unwrap_or_else(|| variant.ident.to_token_stream());
            let misfit = ranges.iter().flatten().find_map(|tag| {
                let is_open = matches!(variant.tag, Tag::Pattern(_)) && [i128::MIN, i128::MAX].contains(tag);
                fitting.filter(|(min, max)| !is_open && (tag < min || tag > max)).map(|range| (tag, range))
            });
            let overlap = ranges.iter().find_map(|own| {
                let (range, owner) = taken.iter().find(|(range, _)| range[0] <= own[1] && own[0] <= range[1])?;
                let lowest = range[0].max(own[0]);
                Some((if lowest == i128::MIN { range[1].min(own[1]) } else { lowest }, &owner.ident))
            });
            if let Some((tag, (min, max))) = misfit {
                let fix = "change the tag, or widen the `tag_type`";
                self.errors
                    .at(at, format!("the tag {tag} does not fit the `tag_type`, which holds {min} to {max}: {fix}"));
            } else if let Some((tag, owner)) = overlap {
                let is_bytes = at.to_string().starts_with("b\"");
                let tag = if is_bytes { "this tag".into() } else { format!("the tag {tag}") };
                self.errors.at(at, format!("{tag} already belongs to `{owner}`: give each variant its own"));
            }
            taken.extend(ranges.into_iter().filter(|_| variant.when.is_none()).map(|range| (range, variant)));
        }
    }
}
