//! The table of attributes: what each takes, where it may stand, and which rules apply to it.

use syn::parse::ParseStream;
use syn::{Expr, Ident, Pat, Path, Type};

use super::roles::{Position, Role};
use super::set::AttrSet;
use super::values::{FieldRange, IntName, Key, Padding, Value};
use crate::errors::Errors;
use crate::model::Bounds;

/// An attribute that has been given, with the name to point at.
#[derive(Clone)]
pub struct Slot<T> {
    pub name: Ident,
    pub value: T,
}

pub(super) struct Row {
    pub attr: AttrSet,
    pub name: &'static str,
    pub positions: &'static [Position],
    roles: &'static [Role],
}

/// Each row has the constant that rules name the attribute by, its slot in [`Attrs`], its name as users write it, the
/// type of its value, its positions and its roles.
macro_rules! attributes {
    ($(
        $attr:ident $slot:ident $name:literal: $value:ty, $($position:ident)|+ $(, $role:ident $(+ $more:ident)*)?;
    )*) => {
        #[allow(non_camel_case_types)]
        enum RowNumber {
            $($slot,)*
        }

        $(pub const $attr: AttrSet = AttrSet::of_row(RowNumber::$slot as usize);)*

        pub(super) const TABLE: &[Row] = &[$(Row {
            attr: $attr,
            name: $name,
            positions: &[$(Position::$position),+],
            roles: &[$(Role::$role $(, Role::$more)*)?],
        }),*];

        /// The attributes of one type, variant, field or element.
        #[derive(Clone, Default)]
        pub struct Attrs {
            $(pub $slot: Option<Slot<$value>>,)*
            /// Whether something could not be parsed, so that what seems to be missing may only be misspelt.
            pub broken: bool,
        }

        impl Attrs {
            /// Parses the value of the row's attribute into its slot.
            pub(super) fn set(
                &mut self,
                row: &Row,
                name: &Ident,
                position: Position,
                input: ParseStream<'_>,
                errors: &Errors,
            ) -> syn::Result<()> {
                let key = Key { name, position, roles: row.roles, errors };
                $(if row.attr == $attr {
                    return parse_into(&mut self.$slot, key, input);
                })*
                Ok(())
            }

            /// Those of `attrs` that have been given.
            pub fn given(&self, attrs: AttrSet) -> AttrSet {
                let mut given = AttrSet::NONE;
                $(if self.$slot.is_some() && attrs.intersects($attr) {
                    given = given | $attr;
                })*
                given
            }

            /// The name of the first of `attrs` that has been given, in the order of the table.
            pub fn first(&self, attrs: AttrSet) -> Option<&Ident> {
                $(if let Some(slot) = &self.$slot {
                    if attrs.intersects($attr) {
                        return Some(&slot.name);
                    }
                })*
                None
            }

            pub fn remove(&mut self, attrs: AttrSet) {
                $(if attrs.intersects($attr) {
                    self.$slot = None;
                })*
            }

            /// Takes from `other` each attribute that is not given here.
            fn take_missing(&mut self, other: Self) {
                $(if self.$slot.is_none() {
                    self.$slot = other.$slot;
                })*
                self.broken |= other.broken;
            }
        }
    };
}

attributes! {
    BIG big "big": (), Struct | Enum | Variant | Field | Element, Order;
    LITTLE little "little": (), Struct | Enum | Variant | Field | Element, Order;
    NATIVE native "native": (), Struct | Enum | Variant | Field | Element, Order;
    ENDIAN endian "endian": Expr, Struct | Enum | Variant | Field | Element, Order;
    LSB_FIRST lsb_first "lsb_first": (), Struct | Enum | Variant;
    BITS bits "bits": (), Struct | Enum;
    MAGIC magic "magic": Expr, Struct | Enum | Variant | Field | Element, Filler + TakesBytes;
    TAG_TYPE tag_type "tag_type": IntName, Enum;
    TAG tag "tag": Expr, Variant;
    TAGS tags "tags": Pat, Variant;
    OTHER other "other": (), Variant;
    EACH each "each": Box<Attrs>, Struct | Enum | Variant | Field | Element;
    EACH_KEY each_key "each_key": Box<Attrs>, Field | Element;
    EACH_VALUE each_value "each_value": Box<Attrs>, Field | Element;
    CTX_TYPE ctx_type "ctx": Type, Struct | Enum, KeepsStrings;
    SPECIALIZE specialize "specialize": Vec<Expr>, Struct | Enum | Variant;
    VALIDATE validate "validate": Expr, Struct | Enum | Variant;
    CRATE krate "crate": Path, Struct | Enum;
    BOUND bound "bound": Bounds, Struct | Enum | Variant;
    // For the protocol crates: the first note of the error about a type argument that does not suit.
    ADVICE advice "__advice": Expr, Struct | Enum, KeepsStrings;

    REPR repr "repr": IntName, Field | Element, Form;
    DECIMAL decimal "decimal": (), Field | Element, Form;
    WITH with "with": Type, Field | Element, Form;
    UTF16 utf16 "utf16": (), Field | Element;
    VIA via "via": Type, Struct | Enum | Field | Element;
    INTO into "into": Expr, Struct | Enum | Field | Element;
    FROM from "from": Expr, Struct | Enum | Field | Element;
    BITFLAGS bitflags "bitflags": Type, Field;
    CANONICAL canonical "canonical": (), Struct | Enum | Variant | Field | Element;
    LEN len "len": IntName, Struct | Enum | Variant | Field | Element, Length + Prefix;
    LEN_IS len_is "len_is": Expr, Field | Element, Length + Limited;
    COUNT count "count": IntName, Field | Element, End + Prefix;
    COUNT_IS count_is "count_is": Expr, Field | Element, End + Limited;
    CSTR cstr "cstr": (), Field | Element, End + Limited;
    UNTIL until "until": Expr, Field | Element, End + Limited + TakesBytes;
    LAST last "last": Expr, Field | Element, End + Limited;
    NUL_PADDED nul_padded "nul_padded": Expr, Field | Element, End;
    REST rest "rest": (), Field | Element, Length + Limited;
    PADDED padded "padded": Expr, Field | Element, Filling;
    FILL fill "fill": Expr, Field | Element;
    PAD_TO pad_to "pad_to": Expr, Field | Element, Filling;
    TRIM_ZEROS trim_zeros "trim_zeros": Expr, Field | Element, Filling;
    FLAG flag "flag": IntName, Field | Element;
    NULL null "null": Expr, Field | Element, TakesBytes;
    SOME_IF some_if "some_if": Expr, Field | Element, Presence;
    TRAILING trailing "trailing": (), Field | Element, Presence;
    WHEN when "when": Expr, Variant | Field | Element;
    SKIP skip "skip": (), Field;
    DEFAULT default "default": Expr, Field | Element, KeepsStrings;
    PAD pad "pad": Padding, Field | Element, Filler;
    ALIGN align "align": Expr, Field | Element, Filler;
    MAGIC_AFTER magic_after "magic_after": Expr, Field | Element, Filler + TakesBytes;
    PAD_AFTER pad_after "pad_after": Padding, Field | Element, Filler;
    ALIGN_AFTER align_after "align_after": Expr, Field | Element, Filler;
    OR_END or_end "or_end": (), Field | Element, Filler;
    CTX ctx "ctx": Expr, Field | Element, KeepsStrings;

    INCLUDES_SELF includes_self "includes_self": (), Struct | Enum | Variant | Field | Element, PrefixOption;
    UNIT unit "unit": Expr, Struct | Enum | Variant | Field | Element, PrefixOption;
    BIAS bias "bias": Expr, Struct | Enum | Variant | Field | Element, PrefixOption;
    MIN min "min": Expr, Struct | Enum | Variant | Field | Element, PrefixOption;
    MAX max "max": Expr, Struct | Enum | Variant | Field | Element, PrefixOption;

    LEN_OF len_of "len_of": FieldRange, Field, Prefix + Source;
    COUNT_OF count_of "count_of": FieldRange, Field, Prefix + Source;
    OFFSET_OF offset_of "offset_of": FieldRange, Field, Prefix + Source;
    TAG_OF tag_of "tag_of": FieldRange, Field, Source;
    CHECKSUM checksum "checksum": Type, Field, Source;
    OVER over "over": FieldRange, Field;
    VALUE value "value": Expr, Field, Source;
    UNCHECKED unchecked "unchecked": (), Field;
}

/// What describes the elements of a list.
pub const EACHES: AttrSet = EACH.union(EACH_KEY).union(EACH_VALUE);
pub const ORDERS: AttrSet = with_role(Role::Order);
pub const FORMS: AttrSet = with_role(Role::Form);
pub const LENGTHS: AttrSet = with_role(Role::Length);
pub const ENDS: AttrSet = with_role(Role::End);
pub const PREFIXES: AttrSet = with_role(Role::Prefix);
pub const PREFIX_OPTIONS: AttrSet = with_role(Role::PrefixOption);
pub const LIMITED: AttrSet = with_role(Role::Limited);
pub const PRESENCES: AttrSet = with_role(Role::Presence);
pub const FILLERS: AttrSet = with_role(Role::Filler);
pub const FILLINGS: AttrSet = with_role(Role::Filling);
pub const SOURCES: AttrSet = with_role(Role::Source);

const fn with_role(wanted: Role) -> AttrSet {
    let (mut attrs, mut rows) = (AttrSet::NONE, TABLE);
    while let [row, later_rows @ ..] = rows {
        let mut roles = row.roles;
        while let [role, later_roles @ ..] = roles {
            if *role as u8 == wanted as u8 {
                attrs = attrs.union(row.attr);
            }
            roles = later_roles;
        }
        rows = later_rows;
    }
    attrs
}

/// The names that users write for `attrs`, in the order of the table.
pub fn names(attrs: AttrSet) -> impl Iterator<Item = &'static str> {
    TABLE.iter().filter(move |row| attrs.intersects(row.attr)).map(|row| row.name)
}

fn parse_into<T: Value>(slot: &mut Option<Slot<T>>, key: Key<'_>, input: ParseStream<'_>) -> syn::Result<()> {
    let (name, value) = (key.name, T::parse(key, input)?);
    if slot.replace(Slot { name: name.clone(), value }).is_some() {
        key.errors.at(name, format!("`{name}` is given twice: remove one"));
    }
    Ok(())
}

impl Attrs {
    /// Whether any of `attrs` has been given.
    pub fn has(&self, attrs: AttrSet) -> bool {
        self.first(attrs).is_some()
    }

    /// Adds the attributes of `other` that are not given here. A byte order here replaces any there.
    pub fn inherit(&mut self, mut other: Self) {
        if self.has(ORDERS) {
            other.remove(ORDERS);
        }
        self.take_missing(other);
    }
}
