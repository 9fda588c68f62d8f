//! From the layout model to code. Nothing here can fail.
//!
//! Generated names start with two underscores. For the field or part with the index `N`:
//!
//! | Name | Holds |
//! |---|---|
//! | `__refN` | a reference to the field that is being encoded |
//! | `__valueN` | the decoded field, or the integer of a computed one |
//! | `__seenN` | the reference that expressions see |
//! | `__lenN`, `__endN` | the length or count that a computed field stands for, and where its range ends |
//! | `__markN`, `__sizeN`, `__bitsN` | where a part starts, its size, and its bit run |
//! | `__atN` | where a part starts, to the bit |
//! | `__gapN`, `__spanN` | the zeros that a part is at first, and the bytes that a length is of |

mod advice;
mod ahead;
mod aliases;
mod assertions;
mod bounds;
mod calls;
mod code;
mod codec;
mod constants;
mod contexts;
mod conversions;
mod docs;
mod enums;
mod expressions;
mod fields;
mod findings;
mod flows;
mod impls;
mod integers;
mod methods;
mod offsets;
mod read;
mod runs;
mod shape;
mod shuffle;
mod tags;
mod write;

#[cfg(test)]
pub use docs::table;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};

use self::aliases::Aliases;
use crate::model::{Kind, Layout};
use crate::tokens;

/// A type with more parts than this is not forced inline.
const LARGE_PARTS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Encode,
    Decode,
}

#[derive(Clone, Copy)]
struct Emitter<'l> {
    layout: &'l Layout,
    direction: Direction,
    aliases: &'l Aliases,
    /// Whether it gets a function of its own. So does each variant of a large enum, and those share the code for fields
    /// of a varying size: in one function it would be large, and take the optimiser minutes.
    is_large: bool,
}

pub fn emit(layout: &Layout, direction: Direction) -> TokenStream {
    let aliases = Aliases::of(Emitter::new(layout, direction, &Aliases::default()));
    let emitter = Emitter::new(layout, direction, &aliases);
    let (shape, magic) = match &layout.kind {
        Kind::Struct(body) => (emitter.over(body).struct_shape(), emitter.over(body).magic()),
        Kind::Enum(data) => (emitter.enum_shape(data), emitter.enum_magic(data)),
    };
    let methods = match direction {
        Direction::Encode => emitter.encode_method(&emitter.write()),
        Direction::Decode => emitter.decode_method(&emitter.read()),
    };
    let magic = magic.map(|magic| quote!(const MAGIC: &'static [__p::u8] = #magic;));
    let flow = emitter.flow_item();
    let items = emitter.scoped([
        emitter.carriers(),
        aliases.declarations(),
        emitter.findings(),
        emitter.assertions(),
        emitter.impls(&quote!(const SHAPE: __p::Shape = #shape; #flow #magic #methods)),
        emitter.integer_impls(),
    ]);
    [items]
        .into_iter()
        .chain(layout.warnings.iter().map(|(at, message)| assertions::warning(at, message)))
        .flatten()
        .collect()
}

/// Implementations that do nothing, so that a type with a mistake causes no errors where it is used. The fields that
/// had no mistake are still examined.
pub fn stubs(layout: &Layout, direction: Direction) -> TokenStream {
    let aliases = Aliases::default();
    let (emitter, never) = (Emitter::new(layout, direction, &aliases), quote!(__p::never()));
    let methods = match direction {
        Direction::Encode => emitter.encode_method(&never),
        Direction::Decode => emitter.decode_method(&never),
    };
    let items = quote! {
        const SHAPE: __p::Shape = __p::Shape::EMPTY;
        const FLOW: __p::Flow = __p::Flow::REPORTED;
        const MAGIC: &'static [__p::u8] = __p::UNKNOWN_MAGIC;
        #methods
    };
    emitter.scoped([
        emitter.carriers(),
        aliases.declarations(),
        emitter.findings(),
        emitter.stub_impls(&items),
        emitter.integer_stubs(),
    ])
}

fn local(name: &str, index: usize) -> Ident {
    Ident::new(&format!("__{name}{index}"), Span::call_site())
}

/// Inlines a function or a closure, except in a debug build, whose stack frames would grow too large to recurse.
fn inline() -> TokenStream {
    quote!(#[cfg_attr(not(debug_assertions), inline(always))])
}

/// Where the first of `tokens` stands, for generated code: errors point there, but lints know it is not the user's.
fn located(tokens: &dyn ToTokens) -> Span {
    Span::call_site().located_at(tokens::outer_spans(tokens).0)
}

impl<'l> Emitter<'l> {
    fn new(layout: &'l Layout, direction: Direction, aliases: &'l Aliases) -> Self {
        Self { layout, direction, aliases, is_large: layout.weight() > LARGE_PARTS }
    }

    fn scoped<const N: usize>(self, items: [TokenStream; N]) -> TokenStream {
        let krate = self.layout.krate.as_ref().map_or_else(|| quote!(::protoenc), ToTokens::to_token_stream);
        // An enum never gets past its `match` if it has no variants, or if each returns from a function of its own.
        let unreachable =
            (self.layout.bodies().is_empty() || self.outlines_variants()).then(|| quote!(#[allow(unreachable_code)]));
        // Users' names for tuple fields start with an underscore, and they may have deprecated a field.
        quote! {
            #[allow(deprecated, clippy::used_underscore_binding, clippy::just_underscores_and_digits)]
            #unreachable
            const _: () = {
                use #krate::__private as __p;
                #(#items)*
            };
        }
    }

    /// The context that the type's fields get.
    fn ctx_type(self) -> TokenStream {
        self.layout.ctx.as_ref().map_or_else(|| quote!(()), ToTokens::to_token_stream)
    }

    /// `Encode<K, C>` or `Decode<'de, K, C>`.
    fn field_trait(self, codec: &TokenStream, ctx: &TokenStream) -> TokenStream {
        match self.direction {
            Direction::Encode => quote!(__p::Encode<#codec, #ctx>),
            Direction::Decode => quote!(__p::Decode<'de, #codec, #ctx>),
        }
    }

    fn outlines_variants(self) -> bool {
        self.is_large && matches!(self.layout.kind, Kind::Enum(_))
    }

    fn cursor(self) -> TokenStream {
        if self.decodes() { quote!(__input) } else { quote!(__out) }
    }

    fn decodes(self) -> bool {
        self.direction == Direction::Decode
    }

    fn name(self) -> String {
        syn::ext::IdentExt::unraw(&self.layout.ident).to_string()
    }
}
