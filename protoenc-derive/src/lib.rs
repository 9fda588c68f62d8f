//! The derives of [`protoenc`](https://docs.rs/protoenc). Depend on that crate, which re-exports them.
//!
//! ```text
//! attributes --syntax--> slots --check, lower--> layout model --emit--> write | read
//! ```
#![forbid(unsafe_code)]
// A new variant of one of our enums must be a compile error wherever it needs a decision.
#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod check;
mod emit;
mod errors;
#[allow(clippy::wildcard_enum_match_arm, reason = "it matches on the enums of syn")]
mod expr;
mod lower;
mod model;
mod printing;
#[cfg(test)]
mod snapshots;
#[allow(clippy::wildcard_enum_match_arm, reason = "it matches on the enums of syn")]
mod spelling;
mod syntax;
mod tokens;

use proc_macro::TokenStream;

use crate::emit::Direction;

/// Derives `WireEncode`: the exact size and the encoder of the layout that the `#[wire(...)]` attributes describe.
#[proc_macro_derive(WireEncode, attributes(wire))]
pub fn derive_wire_encode(input: TokenStream) -> TokenStream {
    expand(input.into(), Direction::Encode).into()
}

/// Derives `WireDecode`: the decoder of the layout that the `#[wire(...)]` attributes describe.
#[proc_macro_derive(WireDecode, attributes(wire))]
pub fn derive_wire_decode(input: TokenStream) -> TokenStream {
    expand(input.into(), Direction::Decode).into()
}

fn expand(input: proc_macro2::TokenStream, direction: Direction) -> proc_macro2::TokenStream {
    let input = match syn::parse2(input) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let (errors, own) = (errors::Errors::default(), syntax::own_type(&input));
    let layout = lower::lower(&syntax::Item::parse(&input, &own, &errors), direction == Direction::Decode, &errors);
    match errors.into_tokens() {
        None => emit::emit(&layout, direction),
        Some(errors) => errors.into_iter().chain(emit::stubs(&layout, direction)).collect(),
    }
}
