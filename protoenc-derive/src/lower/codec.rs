//! From one field's or element's attributes to its codec.

use std::cell::OnceCell;

use super::Lowering;
use super::around::Around;
use super::bits::take_reserved;
use super::packing::is_one;
use super::values::leading_int;
use crate::check;
use crate::expr::{self, Scope};
use crate::model::{Amount, Bytes, Codec, PrefixOptions};
use crate::syntax::attrs::{EACH_KEY, EACH_VALUE, EACHES, ENDS, FORMS, LENGTHS, UTF16, VIA};
use crate::syntax::{Attrs, Padding, Slot};

impl Lowering<'_> {
    fn padding(&self, padding: &Padding, around: &Around<'_>) -> Codec {
        match padding {
            Padding::Bytes(len) => Codec::Pad(self.size(len, 0, around.scope)),
            Padding::Bits(bits) if around.packing.has_cursor() => Codec::PadBits(*bits, around.packing.lsb_first),
            Padding::Bits(bits) => Codec::Pad(Amount::Literal((bits / 8).into())),
        }
    }

    /// With a cursor, the rest of a byte is filled first.
    fn alignment(&self, align: Option<&Slot<syn::Expr>>, around: &Around<'_>) -> [Option<Codec>; 2] {
        let has_cursor = around.packing.has_cursor();
        let bytes = align.filter(|align| !(has_cursor && is_one(align)));
        [
            align.filter(|_| has_cursor).map(|_| Codec::FillByte),
            bytes.map(|align| Codec::Align(self.size(&align.value, 1, around.scope))),
        ]
    }

    /// The fillers before a value, in wire order.
    pub(super) fn fillers_before(&self, attrs: &Attrs, around: &Around<'_>) -> Vec<Codec> {
        let pad = attrs.pad.as_ref().map(|pad| self.padding(&pad.value, around));
        let [fill, align] = self.alignment(attrs.align.as_ref(), around);
        let magic = attrs.magic.as_ref().map(|magic| self.magic(&magic.value, &around.order));
        [pad, fill, align, magic].into_iter().flatten().collect()
    }

    pub(super) fn fillers_after(&self, attrs: &Attrs, around: &Around<'_>) -> Vec<Codec> {
        let magic = attrs.magic_after.as_ref().map(|magic| self.magic(&magic.value, &around.order));
        let pad = attrs.pad_after.as_ref().map(|pad| self.padding(&pad.value, around));
        let [fill, align] = self.alignment(attrs.align_after.as_ref(), around);
        let align = align.map(|align| if attrs.or_end.is_some() { Codec::OrEnd(align.into()) } else { align });
        [magic, pad, fill, align].into_iter().flatten().collect()
    }

    /// The codec for everything in `attrs` but `when`. The fillers are left out with the value if that is `None`.
    pub(super) fn codec(&self, attrs: &Attrs, around: &Around<'_>, before: Vec<Codec>, after: Vec<Codec>) -> Codec {
        let scope = around.scope;
        let mut codec = self.with_flag(attrs, around);
        codec = after.into_iter().fold(codec, |inner, filler| Codec::After(filler.into(), inner.into()));
        codec = before.into_iter().rfold(codec, |inner, filler| Codec::Before(filler.into(), inner.into()));
        if let Some(ctx) = &attrs.ctx {
            codec = Codec::WithCtx(self.expr(&ctx.value, scope), codec.into());
        }
        codec = match &attrs.some_if {
            Some(condition) => Codec::SomeIf(self.expr(&condition.value, scope), codec.into()),
            None if attrs.trailing.is_some() => Codec::Trailing(codec.into()),
            None => codec,
        };
        self.with_outer_via(attrs, around, codec)
    }

    /// The value with what stands for `None`, if it has that.
    pub(super) fn with_null(&self, attrs: &Attrs, around: &Around<'_>) -> Codec {
        let mut codec = self.with_inner_via(attrs, around);
        let Some(null) = &attrs.null else { return codec };
        if expr::byte_string(&null.value).is_some() {
            return Codec::NullBytes(self.bytes(&null.value), codec.into());
        }
        let Some(int) = leading_int(&mut codec) else {
            self.errors
                .at(&null.name, "a number for `null` needs the value to start with its `len`, `count` or `repr`");
            return codec;
        };
        if let Some((value, (min, max))) = expr::integer(&null.value).zip(int.kind.range()) {
            if value < min || value > max {
                self.errors
                    .at(&null.value, format!("`null` is the raw value of the integer, which holds {min} to {max}"));
            }
        }
        let (plain, null) = (int.clone(), self.amount(&null.value, around.scope));
        int.null = Some(null.clone());
        self.with_padding(attrs, around.scope, Codec::Null(plain, null, codec.into()))
    }

    /// The value with its length, if it has one.
    pub(super) fn with_length(&self, attrs: &Attrs, around: &Around<'_>) -> Codec {
        let mut options = self.options(attrs, around.scope);
        // The options belong to a prefix if there is one, and otherwise to the outermost end.
        let own = if attrs.len.is_some() || (attrs.has(LENGTHS) && attrs.count.is_none()) {
            std::mem::take(&mut options)
        } else {
            PrefixOptions::default()
        };
        let inside = Around {
            open: around.open || attrs.has(LENGTHS),
            reserved: if attrs.len.is_some() { (0, 0) } else { around.reserved },
            fill: around.fill.clone().filter(|_| !attrs.has(LENGTHS)),
            ..around.clone()
        };
        let inner = Box::new(self.with_zeros(attrs, options, inside));
        if let Some(len) = &attrs.len {
            let int = self.int(&len.value, attrs, around);
            if !int.is_fixed() && int.digits().is_none() && inner.contains(&|codec| matches!(codec, Codec::Align(_))) {
                self.errors.at(&len.name, ALIGN_IN_VARINT);
            }
            Codec::Len(int, own, inner)
        } else if let Some(len) = &attrs.len_is {
            Codec::LenIs(self.size(&len.value, 0, around.scope), own.limits, inner)
        } else if attrs.rest.is_some() {
            Codec::Rest(OnceCell::new(), own.limits, inner)
        } else {
            *inner
        }
    }

    /// The value with its count or terminator, if it has one.
    pub(super) fn with_end(&self, attrs: &Attrs, options: PrefixOptions, around: &Around<'_>) -> Codec {
        let terminator = match &attrs.until {
            Some(until) if expr::byte_string(&until.value).is_some_and(|bytes| bytes.is_empty()) => {
                self.errors.at(&until.value, "a terminator needs at least one byte");
                None
            }
            Some(until) => Some(self.bytes(&until.value)),
            None => attrs.cstr.as_ref().map(|_| Bytes::Literal(vec![0; 1 + usize::from(attrs.utf16.is_some())])),
        };
        let (form, elements) = (self.form(attrs, around), || Box::new(self.elements(attrs, around)));
        if let Some(count) = &attrs.count {
            return Codec::Counted(self.int(&count.value, attrs, around), options, elements(), around.end());
        }
        if let Some(count) = &attrs.count_is {
            return Codec::CountIs(self.size(&count.value, 0, around.scope), options.limits, elements(), around.end());
        }
        if let Some(is_last) = &attrs.last {
            return Codec::Last(self.predicate(&is_last.value, around).into(), options.limits, elements());
        }
        if let Some(room) = &attrs.nul_padded {
            let room = self.size(&room.value, 0, around.scope);
            return match attrs.utf16 {
                Some(_) => Codec::Padded(room, Amount::Literal(0), Codec::UpToNul(elements()).into()),
                None => Codec::NulPadded(room, form.unwrap_or(Codec::Raw).into()),
            };
        }
        if let (Some(fill), None, None) = (&around.fill, &terminator, around.counted_by) {
            return self.before_fill(fill, attrs, around, form, &elements);
        }
        match (terminator, form, around.counted_by) {
            (Some(terminator), Some(form), _) => Codec::Delimited(terminator, options.limits, form.into()),
            (Some(_), None, _) if attrs.cstr.is_some() && attrs.utf16.is_none() => Codec::NulTerminated(options.limits),
            (Some(terminator), None, _) => Codec::Until(terminator, options.limits, elements(), around.end()),
            (None, Some(form), _) => form,
            (None, None, Some(field)) => {
                Codec::CountIs(Amount::CountOf(field), options.limits, elements(), around.end())
            }
            (None, None, None) if attrs.has(EACHES | UTF16) => Codec::Items(elements(), around.place()),
            (None, None, None) => around.plain(),
        }
    }

    /// The codec that replaces the value's own layout, if there is one.
    fn form(&self, attrs: &Attrs, around: &Around<'_>) -> Option<Codec> {
        if let Some(decimal) = &attrs.decimal {
            if !around.open && around.fill.is_none() && !attrs.has(ENDS) {
                self.errors.at(
                    &decimal.name,
                    "digits must say how they end: add `len = INT`, `cstr`, `until = b\"..\"` or `rest`",
                );
            }
            return Some(Codec::Decimal { canonical: attrs.canonical.is_some() });
        }
        let with = attrs.with.as_ref().map(|with| Codec::With(with.value.clone()));
        with.or_else(|| attrs.repr.as_ref().map(|repr| Codec::Repr(self.int(&repr.value, attrs, around))))
    }

    /// The codec of a list's elements, from its `each(...)`, `each_key(...)` and `each_value(...)`.
    fn elements(&self, list: &Attrs, around: &Around<'_>) -> Codec {
        let [mut each, key, value] = [&list.each, &list.each_key, &list.each_value]
            .map(|own| own.as_ref().map(|own| (*own.value).clone()).unwrap_or_default());
        let element = around.ty.as_ref().and_then(crate::spelling::likely_element_of);
        if !list.has(EACH_KEY | EACH_VALUE) {
            return Codec::Each(self.element(each, element, around, None).into());
        }
        if let Some(name) = each.first(FORMS | ENDS | EACHES | VIA | UTF16) {
            self.errors.at(
                name,
                format!("`{name}` would apply to a whole entry: move it into `each_key(...)` or `each_value(...)`"),
            );
            each = Attrs::default();
        }
        let inside = Around {
            order: self.errors.muted_if(true, || self.order(&each, around.scope, &around.order)),
            ..around.clone()
        };
        let [key_type, value_type] =
            around.ty.as_ref().and_then(crate::spelling::entry_of).map_or([None; 2], |pair| pair.map(Some));
        let entry = Codec::Entry(
            self.element(key, key_type, &inside, None).into(),
            self.element(value, value_type, &inside, None).into(),
        );
        Codec::Each(self.element(each, None, around, Some(entry)).into())
    }

    /// The codec of one element. An `entry` stands for its own layout.
    fn element(&self, mut attrs: Attrs, ty: Option<&syn::Type>, list: &Around<'_>, entry: Option<Codec>) -> Codec {
        let sound = check::field(&attrs, self.errors);
        self.errors.muted_if(!sound, || {
            let scope = Scope { has_index: true, ..list.scope };
            // A body has a cursor if any of its elements is not whole bytes.
            let reserved = if list.packing.has_cursor() { None } else { take_reserved(&mut attrs) };
            let around = Around {
                scope,
                order: self.order(&attrs, scope, &list.order),
                flows: list.flows && !attrs.has(UTF16) && !ty.is_some_and(crate::spelling::borrows_text),
                open: false,
                is_last: false,
                counted_by: None,
                tagged_by: None,
                reserved: reserved.unwrap_or_default(),
                ty: ty.cloned(),
                fill: None,
                entry,
                ..list.clone()
            };
            let codec =
                self.codec(&attrs, &around, self.fillers_before(&attrs, &around), self.fillers_after(&attrs, &around));
            let Some(when) = &attrs.when else { return codec };
            let default = attrs.default.as_ref().map(|default| self.expr(&default.value, scope));
            Codec::When(self.expr(&when.value, scope), default, codec.into())
        })
    }
}

pub const ALIGN_IN_VARINT: &str = "alignment inside a length of variable width has no one meaning, since each \
                                   depends on the other: give the aligned fields a type of their own";
