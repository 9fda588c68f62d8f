//! The wrappers around a value: conversions, flags, fill and UTF-16. From the outside in.

use syn::Type;

use super::Lowering;
use super::around::Around;
use crate::expr::{self, Expr, Scope};
use crate::model::{Amount, Codec, Conversion, Int, Order, Predicate, PrefixOptions};
use crate::syntax::Attrs;
use crate::syntax::attrs::{EACHES, ENDS, FLAG, NULL, PRESENCES, UTF16};
use crate::{spelling, tokens};

/// How many `Option`s the attributes describe, one inside the other.
fn options(attrs: &Attrs) -> u32 {
    attrs.given(PRESENCES | FLAG | NULL).count()
}

/// The type that `via` names, if that is the `Option` which other attributes describe. Any other goes inside it.
fn optional_wire(attrs: &Attrs) -> Option<&Type> {
    attrs.via.as_ref().map(|via| &via.value).filter(|wire| options(attrs) > 0 && spelling::option_of(wire).is_some())
}

/// Whether `None` is a number. The fill then follows that number too.
fn has_null_number(attrs: &Attrs) -> bool {
    attrs.null.as_ref().is_some_and(|null| expr::byte_string(&null.value).is_none())
}

/// The `len`, `count` or `repr` that a value starts with.
pub fn leading_int(codec: &mut Codec) -> Option<&mut Int> {
    if let Codec::Via(_, inner) | Codec::PadTo(_, inner) | Codec::Utf16(inner) = codec {
        return leading_int(inner);
    }
    if let Codec::Len(int, ..) | Codec::Counted(int, ..) | Codec::Repr(int) = codec { Some(int) } else { None }
}

/// Whether it is a closure that does not name the type of its argument.
fn is_untyped_closure(written: &syn::Expr) -> bool {
    let syn::Expr::Closure(closure) = expr::bare(written) else { return false };
    !matches!(closure.inputs.first(), Some(syn::Pat::Type(_)))
}

impl Lowering<'_> {
    /// A closure, which sees what any expression does, or the path of a function.
    fn function(&self, written: &syn::Expr, scope: Scope<'_>) -> Expr {
        if matches!(expr::bare(written), syn::Expr::Path(_)) {
            return Expr { written: written.clone(), names: Vec::new(), has_macro: false, calls: false };
        }
        // It is asked about the value, so the trial need not fear that it asks a global.
        Expr { calls: false, ..self.expr(written, scope) }
    }

    pub(super) fn predicate(&self, written: &syn::Expr, around: &Around<'_>) -> Predicate {
        let list = around.ty.as_ref();
        let entry = list.and_then(spelling::likely_entry_of).map(|types| types.map(Type::clone));
        let spelt = list.and_then(spelling::likely_element_of).cloned();
        let element = spelt.or_else(|| self.item_of(list.filter(|_| is_untyped_closure(written))?));
        Predicate { element, entry, function: self.function(written, around.scope) }
    }

    /// Asks a collection for the type of its elements. An `Iter` or a bare parameter could not answer.
    fn item_of(&self, list: &Type) -> Option<Type> {
        let is_parameter = spelling::word(list).is_some() && tokens::is_generic(list, self.generics);
        let can_answer = !is_parameter && !spelling::is_named(list, &["Iter"]);
        can_answer.then(|| syn::parse_quote!(<#list as __p::CollectionEncode>::Item))
    }

    fn via(&self, wire: &Type, attrs: &Attrs, around: &Around<'_>, inner: Codec) -> Codec {
        let [into, from] =
            [&attrs.into, &attrs.from].map(|own| Some(self.function(&own.as_ref()?.value, around.scope)));
        Codec::Via(Conversion { value: around.ty.clone(), wire: wire.clone(), into, from }.into(), inner.into())
    }

    pub(super) fn with_outer_via(&self, attrs: &Attrs, around: &Around<'_>, codec: Codec) -> Codec {
        match optional_wire(attrs) {
            Some(wire) => self.via(wire, attrs, around, codec),
            None => codec,
        }
    }

    pub(super) fn with_flag(&self, attrs: &Attrs, around: &Around<'_>) -> Codec {
        let outermost = optional_wire(attrs).or(around.ty.as_ref());
        let ty = (0..options(attrs)).fold(outermost, |ty, _| ty.and_then(spelling::option_of)).cloned();
        let reserved = if attrs.flag.is_some() { (0, 0) } else { around.reserved };
        let value = self.with_null(attrs, &Around { ty, reserved, ..around.clone() });
        let Some(flag) = &attrs.flag else { return value };
        Codec::Flagged(self.int(&flag.value, attrs, around), value.into())
    }

    pub(super) fn with_inner_via(&self, attrs: &Attrs, around: &Around<'_>) -> Codec {
        let wire = attrs.via.as_ref().map(|via| &via.value).filter(|_| optional_wire(attrs).is_none());
        let mut inside = Around { ty: wire.or(around.ty.as_ref()).cloned(), ..around.clone() };
        if attrs.padded.is_some() {
            let fill = self.errors.muted_if(true, || self.fill(attrs, around.scope));
            (inside.open, inside.is_last, inside.fill) = (false, false, Some(Codec::Fill(fill, Amount::Literal(0))));
        }
        let mut codec = self.with_length(attrs, &inside);
        if !has_null_number(attrs) {
            codec = self.with_padding(attrs, around.scope, codec);
        }
        match wire {
            Some(wire) => self.via(wire, attrs, around, codec),
            None => codec,
        }
    }

    fn fill(&self, attrs: &Attrs, scope: Scope<'_>) -> Amount {
        attrs.fill.as_ref().map_or(Amount::Literal(0), |fill| self.amount(&fill.value, scope))
    }

    /// `padded`, which goes around a length.
    pub(super) fn with_padding(&self, attrs: &Attrs, scope: Scope<'_>, codec: Codec) -> Codec {
        let Some(room) = &attrs.padded else { return codec };
        Codec::Padded(self.size(&room.value, 0, scope), self.fill(attrs, scope), codec.into())
    }

    /// `pad_to` and `trim_zeros`, which go inside one.
    pub(super) fn with_zeros(&self, attrs: &Attrs, options: PrefixOptions, around: Around<'_>) -> Codec {
        let (scope, zero) = (around.scope, || Amount::Literal(0));
        if let Some(multiple) = &attrs.pad_to {
            let multiple = self.size(&multiple.value, 1, scope);
            let fill = around.open.then(|| Codec::Fill(zero(), multiple.clone()));
            let value = self.with_text(attrs, options, &Around { open: false, is_last: false, fill, ..around });
            return Codec::PadTo(multiple, value.into());
        }
        let Some(room) = &attrs.trim_zeros else { return self.with_text(attrs, options, &around) };
        let size = self.size(&room.value, 1, scope);
        if !around.open {
            self.errors.at(&room.name, "a value without its zeros must say how it ends: add `len = INT` or `rest`");
        } else if size.expression().is_some() {
            self.errors.at(&room.value, "`trim_zeros` takes a constant: the most bytes that the value has");
        }
        let inside = Around { open: false, is_last: false, fill: Some(Codec::Fill(zero(), zero())), ..around };
        let value = self.with_text(attrs, options, &inside);
        if value.contains(&|codec| matches!(codec, Codec::Align(_))) {
            self.errors.at(&room.name, "nothing can be aligned inside `trim_zeros`: give it a type of its own");
        }
        Codec::Trimmed(room.value.clone().into(), Codec::Padded(size, zero(), value.into()).into())
    }

    fn with_text(&self, attrs: &Attrs, options: PrefixOptions, around: &Around<'_>) -> Codec {
        let codec = self.with_end(attrs, options, around);
        let Some(utf16) = &attrs.utf16 else { return codec };
        if !(around.open || around.fill.is_some() || around.counted_by.is_some() || attrs.has(ENDS)) {
            let ends = "`len = INT`, `count = INT`, `cstr`, `padded = N` or `rest`";
            self.errors.at(&utf16.name, format!("text must say how it ends: add {ends}"));
        } else if matches!(around.order, Order::Missing) {
            self.missing_order(&utf16.name);
        }
        Codec::Utf16(codec.into())
    }

    /// A value that has no end but the `fill` after it. Only digits and lists need one.
    pub(super) fn before_fill(
        &self,
        fill: &Codec,
        attrs: &Attrs,
        around: &Around<'_>,
        form: Option<Codec>,
        elements: &dyn Fn() -> Box<Codec>,
    ) -> Codec {
        let list = || Codec::UpToFill(fill.clone().into(), elements());
        let plain = around.plain();
        match (form, &around.ty) {
            (Some(digits @ Codec::Decimal { .. }), _) => Codec::BeforeFill(fill.clone().into(), digits.into()),
            (Some(form), _) => form,
            _ if attrs.has(EACHES | UTF16) => list(),
            _ if around.entry.is_some() => plain,
            (_, Some(ty)) if spelling::is_fixed(ty) || spelling::is_array(ty) || around.tagged_by.is_some() => plain,
            (_, Some(ty)) if spelling::is_text(ty) || spelling::likely_element_of(ty).is_some() => list(),
            (_, Some(ty)) if !tokens::is_generic(ty, self.generics) => {
                Codec::Either(ty.clone(), list().into(), plain.into())
            }
            (_, Some(ty)) if spelling::is_named(ty, &["String", "ArrayString"]) => list(),
            _ => plain,
        }
    }
}
