//! The methods' signatures, and what surrounds the fields in each.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::{Emitter, inline, local};
use crate::expr::is_pattern;
use crate::model::{Body, Hooks};
use crate::tokens;

impl Emitter<'_> {
    pub(super) fn encode_method(self, write: &TokenStream) -> TokenStream {
        let (write, inline) = (self.recorded(write), inline());
        quote! {
            #inline
            fn write(
                &self,
                _: __p::Plain<__O, __F>,
                __outer: __C,
                __out: &mut __p::Output<'_, impl __p::Pass>,
            ) -> __p::Outcome {
                #write
            }
        }
    }

    pub(super) fn decode_method(self, read: &TokenStream) -> TokenStream {
        let (read, inline) = (self.recorded(read), inline());
        quote! {
            #inline
            fn read(
                __plain: __p::Plain<__O, __F>,
                __outer: __C,
                __input: &mut __p::Input<'de, impl __p::Mode>,
            ) -> __p::Outcome<Self> {
                #read
            }
        }
    }

    /// A method's body: it names the type in errors, and binds `__ctx`.
    fn recorded(self, body: &TokenStream) -> TokenStream {
        let (cursor, inline) = (self.cursor(), inline());
        let ctx = match &self.layout.ctx {
            Some(ctx) => quote!(let __ctx: #ctx = __p::Gives::<#ctx>::give(__outer);),
            None => quote!(let __ctx = ();),
        };
        let call = quote!(#cursor.record(__SITES, #inline |#cursor| { #body }));
        let outline = if self.layout.bits.is_some() { quote!(outline_bits) } else { quote!(outline) };
        let call = if self.is_large { quote!(#cursor.#outline(#inline |#cursor| #call)) } else { call };
        if self.layout.bits.is_some() && self.decodes() {
            quote!(#ctx __p::located(__input.bit_mark(), #call, __input))
        } else if self.layout.bits.is_none() && self.layout.bodies().iter().any(|body| body.packing.has_cursor()) {
            quote!(#ctx #cursor.start_bits(); #call)
        } else {
            quote!(#ctx #call)
        }
    }

    /// A variant's `code`, which is statements, or else ends in the decoded value.
    pub(super) fn variant_code(self, code: TokenStream) -> TokenStream {
        if !self.outlines_variants() {
            return code;
        }
        let (cursor, inline) = (self.cursor(), inline());
        let call = quote!(__p::outlined::variant(#cursor, #inline |#cursor| __p::Ok({ #code })));
        // Returning at once saves each arm a copy of the decoded value, unless the enum has yet to validate it.
        if self.decodes() && self.layout.hooks.validate.is_some() { quote!(#call?) } else { quote!(return #call) }
    }

    /// One copy of `body` for each value that `specialize` lists, in which the context is a constant.
    pub(super) fn specialized(self, hooks: &Hooks, body: TokenStream) -> TokenStream {
        if hooks.specialize.is_empty() {
            return body;
        }
        let ctx = self.ctx_type();
        let copies = hooks.specialize.iter().map(|value| {
            // A pattern needs no `PartialEq`.
            let test = if is_pattern(value) {
                quote!(match __ctx { #value => true, _ => false })
            } else {
                quote!(__ctx == (#value))
            };
            quote!(if #test { let __ctx: #ctx = #value; #body })
        });
        quote!(#(#copies else)* { #body })
    }

    /// What `check` says of `value`. Under the user's span, a wrong function is the same error in both derives.
    pub(super) fn verdict(check: &syn::Expr, value: &TokenStream) -> TokenStream {
        let arguments = quote!(#value, __ctx);
        quote_spanned!(tokens::outer_spans(check).0=> __p::Validator::run(#check, #arguments))
    }

    /// The pattern that binds a body's fields.
    pub(super) fn pattern(path: &TokenStream, body: &Body) -> TokenStream {
        let fields = body.fields.iter().enumerate().filter_map(|(index, field)| {
            let (member, name) = (field.member.as_ref()?, local("ref", index));
            Some(quote!(#member: #name))
        });
        quote!(#path { #(#fields),* })
    }

    /// Binds a reference to each field of a struct, or to a copy of it if it may be unaligned.
    pub(super) fn bind_fields(self, body: &Body) -> TokenStream {
        if self.layout.is_converted {
            return quote!(let __ref0 = self;);
        }
        let pattern = Self::pattern(&quote!(Self), body);
        if !self.layout.is_packed {
            return quote!(let #pattern = self;);
        }
        let declared = body.fields.iter().enumerate().filter(|(_, field)| field.member.is_some());
        let names = declared.map(|(index, _)| local("ref", index));
        quote!(let #pattern = *self; #(let #names = &#names;)*)
    }
}
