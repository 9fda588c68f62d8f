//! The table of attributes: what each takes and where it may stand.

use proc_macro2::TokenTree;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Attribute, Expr, Ident, Path, Token, Type};

use super::values::{FieldRange, IntName, Padding, Value};
use crate::errors::Errors;
use crate::model::Bounds;

#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    Struct,
    Enum,
    Variant,
    Field,
    /// Inside a field's `each(...)`.
    Element,
}

impl Position {
    pub fn name(self) -> &'static str {
        match self {
            Self::Struct => "a struct",
            Self::Enum => "an enum",
            Self::Variant => "a variant",
            Self::Field => "a field",
            Self::Element => "a list's element",
        }
    }
}

/// An attribute that has been given, with the name to point at.
#[derive(Clone)]
pub struct Slot<T> {
    pub name: Ident,
    pub value: T,
}

macro_rules! attributes {
    ($($slot:ident $name:literal: $value:ty, $($position:ident)|+;)*) => {
        #[derive(Clone, Default)]
        pub struct Attrs {
            $(pub $slot: Option<Slot<$value>>,)*
            /// Whether something could not be parsed, so that what seems to be missing may only be misspelt.
            pub broken: bool,
        }

        pub const TABLE: &[(&str, &[Position])] = &[$(($name, &[$(Position::$position),+])),*];

        impl Attrs {
            /// Parses the value of the attribute `name`. `false` if there is no such attribute in this position.
            fn set(
                &mut self,
                name: &Ident,
                position: Position,
                input: ParseStream<'_>,
                errors: &Errors,
            ) -> syn::Result<bool> {
                let word = name.to_string();
                $(if word == $name && matches!(position, $(Position::$position)|+) {
                    let value = <$value>::parse(name, position, input, errors)?;
                    if self.$slot.is_some() {
                        errors.at(name, format!("`{name}` is given twice: remove one"));
                    }
                    self.$slot = Some(Slot { name: name.clone(), value });
                    return Ok(true);
                })*
                Ok(false)
            }

            /// The attributes that have been given, each with its token.
            pub fn names(&self) -> Vec<(&'static str, &Ident)> {
                let mut names = Vec::new();
                $(if let Some(slot) = &self.$slot {
                    names.push(($name, &slot.name));
                })*
                names
            }

            fn fill(&mut self, other: Self) {
                $(if self.$slot.is_none() {
                    self.$slot = other.$slot;
                })*
                self.broken |= other.broken;
            }
        }
    };
}

attributes! {
    big "big": (), Struct | Enum | Variant | Field | Element;
    little "little": (), Struct | Enum | Variant | Field | Element;
    native "native": (), Struct | Enum | Variant | Field | Element;
    endian "endian": Expr, Struct | Enum | Variant | Field | Element;
    lsb_first "lsb_first": (), Struct | Enum | Variant;
    magic "magic": Expr, Struct | Enum | Variant | Field | Element;
    tag_type "tag_type": IntName, Enum;
    tag "tag": Expr, Variant;
    other "other": (), Variant;
    each "each": Box<Attrs>, Struct | Enum | Variant | Field | Element;
    ctx_type "ctx": Type, Struct | Enum;
    specialize "specialize": Vec<Expr>, Struct | Enum | Variant;
    validate "validate": Expr, Struct | Enum | Variant;
    krate "crate": Path, Struct | Enum;
    bound "bound": Bounds, Struct | Enum | Variant;

    repr "repr": IntName, Field | Element;
    decimal "decimal": (), Field | Element;
    with "with": Type, Field | Element;
    bitflags "bitflags": Type, Field;
    canonical "canonical": (), Struct | Enum | Variant | Field | Element;
    len "len": IntName, Struct | Enum | Variant | Field | Element;
    len_is "len_is": Expr, Field | Element;
    count "count": IntName, Field | Element;
    count_is "count_is": Expr, Field | Element;
    cstr "cstr": (), Field | Element;
    until "until": Expr, Field | Element;
    nul_padded "nul_padded": Expr, Field | Element;
    rest "rest": (), Field | Element;
    null "null": Expr, Field | Element;
    some_if "some_if": Expr, Field | Element;
    trailing "trailing": (), Field | Element;
    when "when": Expr, Variant | Field | Element;
    skip "skip": (), Field;
    default "default": Expr, Field | Element;
    pad "pad": Padding, Field | Element;
    align "align": Expr, Field | Element;
    magic_after "magic_after": Expr, Field | Element;
    pad_after "pad_after": Padding, Field | Element;
    align_after "align_after": Expr, Field | Element;
    ctx "ctx": Expr, Field | Element;

    includes_self "includes_self": (), Struct | Enum | Variant | Field | Element;
    unit "unit": Expr, Struct | Enum | Variant | Field | Element;
    bias "bias": Expr, Struct | Enum | Variant | Field | Element;
    min "min": Expr, Struct | Enum | Variant | Field | Element;
    max "max": Expr, Struct | Enum | Variant | Field | Element;

    len_of "len_of": FieldRange, Field;
    count_of "count_of": FieldRange, Field;
    tag_of "tag_of": FieldRange, Field;
    checksum "checksum": Type, Field;
    over "over": FieldRange, Field;
    value "value": Expr, Field;
}

impl Attrs {
    pub fn parse(attributes: &[Attribute], position: Position, errors: &Errors) -> Self {
        let mut attrs = Self::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("wire")) {
            let parsed = attribute.parse_args_with(|input: ParseStream<'_>| {
                attrs.parse_list(input, position, errors);
                Ok(())
            });
            if let Err(error) = parsed {
                attrs.broken = true;
                errors.push(error);
            }
        }
        attrs
    }

    pub(super) fn parse_list(&mut self, input: ParseStream<'_>, position: Position, errors: &Errors) {
        while !input.is_empty() {
            let before = errors.count();
            if let Err(error) = self.parse_one(input, position, errors) {
                errors.push(error);
                while input.parse::<TokenTree>().is_ok_and(|token| token.to_string() != ",") {}
            }
            self.broken |= errors.count() > before;
        }
    }

    fn parse_one(&mut self, input: ParseStream<'_>, position: Position, errors: &Errors) -> syn::Result<()> {
        let name = input.call(Ident::parse_any).map_err(|_| input.error("expected the name of an attribute"))?;
        if !self.set(&name, position, input, errors)? {
            return Err(syn::Error::new(name.span(), super::unknown::message(&name.to_string(), position)));
        }
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
        Ok(())
    }

    /// Those of `names` that have been given.
    pub fn given<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = &'a Ident> {
        self.names().into_iter().filter(|(given, _)| names.contains(given)).map(|(_, token)| token)
    }

    pub fn has(&self, names: &[&str]) -> bool {
        self.given(names).next().is_some()
    }

    /// Adds the attributes of `other` that are not given here. A byte order here replaces any of the four there.
    pub fn inherit(&mut self, mut other: Self) {
        if self.has(&["big", "little", "native", "endian"]) {
            (other.big, other.little, other.native, other.endian) = (None, None, None, None);
        }
        self.fill(other);
    }

    /// Removes what goes with a length or a count.
    pub fn clear_rules(&mut self) {
        (self.includes_self, self.unit, self.bias, self.min, self.max) = (None, None, None, None, None);
    }
}
