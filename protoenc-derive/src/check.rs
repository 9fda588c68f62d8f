//! The rules between the attributes on one type, variant, field or element.

use crate::errors::{Errors, choices};
use crate::expr::{bare, byte_string, integer};
use crate::syntax::AttrSet;
use crate::syntax::attrs::*;

/// Checks a field's or an element's attributes, and says whether they have no mistake.
pub fn field(attrs: &Attrs, errors: &Errors) -> bool {
    if !attrs.has(AttrSet::ALL) {
        return !attrs.broken;
    }
    let before = errors.count();
    // Once one of these fails, the other rules would only report the same mistake again.
    for rule in [alternatives, skipped_is_nothing_else, computed_has_only_a_repr, forms_are_not_lists] {
        if errors.count() == before {
            rule(attrs, errors);
        }
    }
    let sound = errors.count() == before && !attrs.broken;
    errors.muted_if(!sound, || {
        companions(attrs, errors);
        options_have_one_owner(attrs, errors);
        limits_leave_room(attrs, errors);
        null_has_a_prefix(attrs, errors);
        canonical_has_a_varint(attrs, errors);
        values_are_of_their_kind(attrs, errors);
    });
    sound && errors.count() == before
}

/// Checks the attributes of a struct, an enum or a variant.
pub fn container(attrs: &Attrs, errors: &Errors) {
    alternatives(attrs, errors);
    limits_leave_room(attrs, errors);
    errors.muted_if(attrs.broken, || {
        needs(attrs, PREFIX_OPTIONS, &[LEN], errors);
        needs(attrs, INTO | FROM, &[VIA], errors);
        values_are_of_their_kind(attrs, errors);
    });
}

/// None of `these` may stand beside another attribute that is one of `those`.
fn conflict(attrs: &Attrs, these: AttrSet, those: AttrSet, errors: &Errors) {
    let Some(first) = attrs.first(these) else { return };
    if let Some(second) = attrs.first(those.without(attrs.given(these).first())) {
        errors.at(second, format!("`{second}` conflicts with `{first}`: remove one of them"));
    }
}

/// Each of `these` needs one of the `companions`, which the message lists in the order given.
fn needs(attrs: &Attrs, these: AttrSet, companions: &[AttrSet], errors: &Errors) {
    let Some(name) = attrs.first(these) else { return };
    if !companions.iter().any(|companion| attrs.has(*companion)) {
        let names = companions.iter().copied().flat_map(names).map(|name| format!("`{name}`"));
        errors.at(name, format!("`{name}` means nothing alone: add {}", choices(names)));
    }
}

/// Beside one of the `owners`, only the `allowed` attributes may stand.
fn only(attrs: &Attrs, owners: AttrSet, allowed: AttrSet, errors: &Errors) {
    let Some(owner) = attrs.first(owners) else { return };
    if let Some(name) = attrs.first(AttrSet::ALL.without(owners | allowed)) {
        errors.at(name, format!("`{name}` has no meaning beside `{owner}`: remove it"));
    }
}

/// Attributes that answer the same question exclude each other.
fn alternatives(attrs: &Attrs, errors: &Errors) {
    for group in [ORDERS, SOURCES, ENDS, LENGTHS, FORMS, PRESENCES, FILLINGS, TAG | TAGS | OTHER] {
        conflict(attrs, group, group, errors);
    }
    conflict(attrs, REST, CSTR | NUL_PADDED, errors);
    conflict(attrs, LEN | LEN_IS, NUL_PADDED, errors);
    conflict(attrs, OTHER, WHEN, errors);
    conflict(attrs, BITFLAGS, NULL | FLAG | PRESENCES | VIA, errors);
    conflict(attrs, PADDED, REST | NUL_PADDED, errors);
    conflict(attrs, UTF16, FORMS | EACHES | LAST, errors);
}

fn skipped_is_nothing_else(attrs: &Attrs, errors: &Errors) {
    only(attrs, SKIP, DEFAULT, errors);
}

fn computed_has_only_a_repr(attrs: &Attrs, errors: &Errors) {
    only(attrs, SOURCES, ORDERS | PREFIX_OPTIONS | FILLERS | REPR | OVER | UNCHECKED | CANONICAL | WHEN | CTX, errors);
}

fn forms_are_not_lists(attrs: &Attrs, errors: &Errors) {
    if let (Some(form), Some(list)) = (attrs.first(FORMS), attrs.first(COUNT | COUNT_IS | LAST | EACHES)) {
        errors.at(form, format!("`{form}` would apply to the whole list beside `{list}`: move it into `each(...)`"));
    }
    conflict(attrs, CSTR | NUL_PADDED, EACHES, errors);
}

fn companions(attrs: &Attrs, errors: &Errors) {
    needs(attrs, DEFAULT, &[WHEN, SKIP], errors);
    needs(attrs, CHECKSUM, &[OVER], errors);
    needs(attrs, OVER, &[CHECKSUM], errors);
    needs(attrs, UNCHECKED, &[VALUE], errors);
    needs(attrs, INTO | FROM, &[VIA], errors);
    needs(attrs, FILL, &[PADDED], errors);
    needs(attrs, OR_END, &[ALIGN_AFTER], errors);
    if let (Some(source), None) = (attrs.first(SOURCES), &attrs.repr) {
        errors.at(source, format!("`{source}` needs the integer that holds it: add `repr = INT`"));
    }
}

fn options_have_one_owner(attrs: &Attrs, errors: &Errors) {
    needs(attrs, INCLUDES_SELF, &[LEN, LEN_OF], errors);
    needs(attrs, UNIT | BIAS, &[PREFIXES], errors);
    needs(attrs, MIN | MAX, &[PREFIXES, LIMITED], errors);
    if let (Some(option), 2) = (attrs.first(UNIT | BIAS | MIN | MAX), attrs.given(PREFIXES).count()) {
        let fix = "move one of them to a type of its own";
        errors.at(option, format!("`{option}` could mean the `len` or the `count`: {fix}"));
    }
}

fn limits_leave_room(attrs: &Attrs, errors: &Errors) {
    let (Some(min), Some(max)) = (&attrs.min, &attrs.max) else { return };
    if integer(&min.value).zip(integer(&max.value)).is_some_and(|(min, max)| min > max) {
        errors.at(&max.value, "`max` is less than `min`, so no value would be valid: swap them");
    }
}

fn null_has_a_prefix(attrs: &Attrs, errors: &Errors) {
    match attrs.null.as_ref().map(|null| (null, byte_string(&null.value))) {
        Some((_, None)) => needs(attrs, NULL, &[LEN, COUNT, REPR], errors),
        Some((null, Some(bytes))) if bytes.is_empty() => errors.at(&null.value, "`null` needs at least one byte"),
        _ => {}
    }
}

fn canonical_has_a_varint(attrs: &Attrs, errors: &Errors) {
    let mut ints = [&attrs.repr, &attrs.len, &attrs.count, &attrs.flag].into_iter().flatten();
    let has_forms = attrs.decimal.is_some() || ints.any(|int| !int.value.kind.is_fixed());
    if let (Some(canonical), false) = (&attrs.canonical, has_forms) {
        errors.at(&canonical.name, "`canonical` goes with a varint or `decimal`, which have longer forms to refuse");
    }
}

/// Refuses what another library's attribute of the same name takes.
fn values_are_of_their_kind(attrs: &Attrs, errors: &Errors) {
    if let Some(until) = attrs.until.as_ref().filter(|until| matches!(bare(&until.value), syn::Expr::Closure(_))) {
        errors.at(
            &until.name,
            "`until` takes the bytes of a terminator: for a list whose last element says so, use `last`",
        );
    }
    if let Some(fill) = attrs.fill.as_ref().map(|fill| &fill.value) {
        if byte_string(fill).is_some() || integer(fill).is_some_and(|fill| u8::try_from(fill).is_err()) {
            errors.at(fill, "`fill` is one byte, such as `b' '` or `0xff`");
        }
    }
}

/// Whether a field describes its own layout, so that its type's `each(...)` does not apply. `decimal` or `utf16`
/// alone does not count: they need a length or a terminator, and can take that from the type.
pub fn has_own_layout(attrs: &Attrs) -> bool {
    attrs.has(ENDS | LENGTHS | PADDED | SOURCES | REPR | WITH | EACHES | SKIP)
}
