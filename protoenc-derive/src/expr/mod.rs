//! Users' expressions, and the names that they use.

mod form;
mod names;

pub use form::{bare, byte_string, integer, is_constant, is_pattern, is_untyped};

use syn::Ident;
use syn::ext::IdentExt;
use syn::visit::Visit;

use self::names::FreeNames;
use crate::errors::{Errors, nearest};

/// What a name in an expression stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Name {
    Ctx,
    Index,
    Field(usize),
}

#[derive(Clone)]
pub struct Expr {
    pub written: syn::Expr,
    /// With the identifiers as written, so that binding them works across `macro_rules!` hygiene.
    pub names: Vec<(Ident, Name)>,
    /// A name among a macro's arguments may turn out not to be used.
    pub has_macro: bool,
    /// Whether it calls a macro, or anything but a constructor, `size_of` or a method of the context.
    pub calls: bool,
}

/// What an expression can see.
#[derive(Clone, Copy)]
pub struct Scope<'s> {
    pub fields: &'s [String],
    /// How many of the fields come before it.
    pub visible: usize,
    pub has_ctx: bool,
    pub has_index: bool,
}

impl Expr {
    pub fn resolve(written: &syn::Expr, scope: Scope<'_>, errors: &Errors) -> Self {
        let mut found = FreeNames::default();
        found.visit_expr(written);
        let mut names = Vec::new();
        for (ident, is_argument) in found.used.iter().filter(|(ident, _)| !found.bound.contains(ident)) {
            let word = ident.unraw().to_string();
            let name = match scope.fields.iter().position(|field| *field == word) {
                _ if word == "ctx" && scope.has_ctx => Name::Ctx,
                _ if word == "index" && scope.has_index => Name::Index,
                Some(field) if field < scope.visible => Name::Field(field),
                field => {
                    if let Some(message) = mistake(&word, field, *is_argument, scope) {
                        errors.at(ident, message);
                    }
                    continue;
                }
            };
            if !names.iter().any(|(_, known)| *known == name) {
                names.push((ident.clone(), name));
            }
        }
        Self { written: written.clone(), names, has_macro: found.has_macro, calls: found.has_macro || found.has_call }
    }

    pub fn fields(&self) -> impl Iterator<Item = usize> {
        self.names.iter().filter_map(|(_, name)| if let Name::Field(field) = name { Some(*field) } else { None })
    }

    pub fn uses(&self, wanted: Name) -> bool {
        self.names.iter().any(|(_, name)| *name == wanted)
    }
}

/// Why a name that is not in scope is a mistake. `None` if it may be an item, which only the compiler can tell.
fn mistake(word: &str, field: Option<usize>, is_argument: bool, scope: Scope<'_>) -> Option<String> {
    const WHY: &str = "an expression sees only the earlier fields, since a decoder has read no others";
    match (word, field) {
        (_, Some(field)) if field == scope.visible => Some(format!("`{word}` is this field itself: {WHY}")),
        (_, Some(_)) => Some(format!("`{word}` is a later field: {WHY}")),
        ("ctx", _) => Some("this type has no context: add `#[wire(ctx = Type)]` to it".into()),
        ("self", _) => Some("an expression has no `self`: it sees the earlier fields by name, as references".into()),
        ("index", _) => Some("`index` exists only inside a field's `each(...)`".into()),
        _ if is_argument || !word.starts_with(|first: char| first.is_lowercase() || first == '_') => None,
        _ => nearest(word, scope.fields.iter().map(String::as_str))
            .map(|field| format!("there is no field `{word}`: did you mean `{field}`?")),
    }
}
