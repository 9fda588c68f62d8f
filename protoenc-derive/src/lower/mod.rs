//! From attributes to the layout model.

mod around;
mod bits;
mod body;
mod builder;
mod claims;
mod codec;
mod computed;
mod cursor;
mod enums;
mod field;
#[allow(clippy::wildcard_enum_match_arm, reason = "it matches on the enums of syn")]
mod magic;
mod offsets;
mod open_ends;
mod packing;
mod parameters;
mod plan;
mod suspicions;
mod tags;
mod values;

use std::cell::{Cell, RefCell};

use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Generics, Type};

use crate::check;
use crate::errors::Errors;
use crate::expr::{Expr, Name, Scope};
use crate::model::{Body, Bounds, Carried, Hooks, Kind, Layout};
use crate::syntax::{Attrs, Item, Members};
use crate::tokens::{self, CTX_LIFETIME};

/// What lowering one type accumulates.
struct Lowering<'l> {
    errors: &'l Errors,
    generics: &'l Generics,
    has_ctx: bool,
    carried: RefCell<Vec<Carried>>,
    warnings: RefCell<Vec<(proc_macro2::TokenStream, &'static str)>>,
    /// Whether the layout must also be one that can be read.
    decodes: bool,
    /// A missing byte order is reported once, however many fields need it.
    order_reported: Cell<bool>,
}

pub fn lower(item: &Item<'_>, decodes: bool, errors: &Errors) -> Layout {
    let (input, attrs) = (item.input, &item.attrs);
    let lowering = Lowering {
        errors,
        generics: &input.generics,
        has_ctx: attrs.ctx_type.is_some() || attrs.broken,
        carried: RefCell::default(),
        warnings: RefCell::default(),
        decodes,
        order_reported: Cell::new(attrs.broken),
    };
    check::container(attrs, errors);
    let bits = lowering.direction(attrs);
    let name = input.ident.unraw().to_string();
    let kind = match &item.members {
        Members::Struct(fields) => Kind::Struct(lowering.body(
            name,
            attrs,
            fields,
            &body::Head { is_variant: item.is_converted, ..Default::default() },
        )),
        Members::Enum(variants) => Kind::Enum(lowering.enumeration(&name, item, variants)),
    };
    let layout = Layout {
        ident: input.ident.clone(),
        generics: input.generics.clone(),
        krate: attrs.krate.as_ref().map(|krate| krate.value.clone()),
        ctx: attrs.ctx_type.as_ref().map(|ctx| ctx_type(&ctx.value, &input.generics, decodes)),
        bounds: bounds(item),
        advice: (attrs.advice.as_ref())
            .and_then(|advice| Some(syn::parse2::<syn::LitStr>(advice.value.to_token_stream()).ok()?.value())),
        hooks: lowering.hooks(attrs),
        kind,
        bits,
        is_packed: item.reprs().any(|word| word == "packed"),
        is_converted: item.is_converted,
        order_reported: lowering.order_reported.get(),
        carried: lowering.carried.into_inner(),
        warnings: lowering.warnings.into_inner(),
    };
    if decodes {
        layout.bodies().into_iter().for_each(|body| refuse_unsent(body, errors));
    }
    layout
}

/// Refuses an expression that uses a `skip` field without a `default`. The encoder would see the field's real value
/// and the decoder `Default::default()`, so the two would disagree about the layout.
fn refuse_unsent(body: &Body, errors: &Errors) {
    let mut reported = Vec::new();
    for (ident, name) in body.expressions().into_iter().flat_map(|(expr, _)| &expr.names) {
        let Name::Field(index) = *name else { continue };
        if body.fields[index].skipped && body.fields[index].default.is_none() && !reported.contains(&index) {
            reported.push(index);
            let fix = "pass it as `ctx`, or give it a `default = ...` for both directions to see";
            errors.at(ident, format!("`{ident}` is not on the wire, so a decoder cannot know it: {fix}"));
        }
    }
}

/// The context's type, with [`CTX_LIFETIME`] for each lifetime that the deriving type does not declare.
fn ctx_type(written: &Type, generics: &Generics, decodes: bool) -> Type {
    let is_known = |name: &syn::Ident| {
        name == "static" || (decodes && name == "de") || generics.lifetimes().any(|own| own.lifetime.ident == *name)
    };
    tokens::with_one_lifetime(written, CTX_LIFETIME, &is_known)
        .map_or_else(|| written.clone(), |ty| syn::parse_quote!(#ty))
}

/// The `bound(...)` of the type, together with those of its variants.
fn bounds(item: &Item<'_>) -> Bounds {
    let variants = if let Members::Enum(variants) = &item.members { &variants[..] } else { &[] };
    let mut all = Bounds::default();
    for own in item.attrs.bound.iter().chain(variants.iter().flat_map(|variant| &variant.attrs.bound)) {
        for (all, own) in [(&mut all.encode, &own.value.encode), (&mut all.decode, &own.value.decode)] {
            if let Some(own) = own {
                all.get_or_insert_default().extend(own.iter().cloned());
            }
        }
    }
    all
}

impl Lowering<'_> {
    fn hooks(&self, attrs: &Attrs) -> Hooks {
        if let (Some(specialize), false) = (&attrs.specialize, self.has_ctx) {
            self.errors.at(&specialize.name, "`specialize` lists values of the context: add `ctx = Type` to the type");
        }
        Hooks {
            specialize: attrs.specialize.as_ref().map(|values| values.value.clone()).unwrap_or_default(),
            validate: attrs.validate.as_ref().map(|check| check.value.clone()),
        }
    }

    fn scope<'s>(&self, fields: &'s [String], visible: usize) -> Scope<'s> {
        Scope { fields, visible, has_ctx: self.has_ctx, has_index: false }
    }

    fn expr(&self, written: &syn::Expr, scope: Scope<'_>) -> Expr {
        Expr::resolve(written, scope, self.errors)
    }
}
