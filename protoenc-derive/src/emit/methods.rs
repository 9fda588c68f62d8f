//! The methods' signatures, and what surrounds the fields in each.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::calls::Pass;
use super::{Emitter, inline, local};
use crate::expr::is_pattern;
use crate::model::{Body, Hooks};
use crate::tokens;

/// A type with more parts than this is not forced inline.
const INLINE_PARTS: usize = 64;

impl Emitter<'_> {
    pub(super) fn encode_methods(self, size: &TokenStream, write: &TokenStream) -> TokenStream {
        let (size, write, inline) =
            (self.recorded(&quote!(__sizer), size), self.recorded(&quote!(__out), write), inline());
        quote! {
            #inline
            fn size(
                &self,
                _: __p::Plain<__O, __F>,
                __outer: __C,
                __sizer: &mut __p::Sizer<'_>,
            ) -> __p::Result<(), __p::Stop> {
                #size
            }

            #inline
            fn write(
                &self,
                _: __p::Plain<__O, __F>,
                __outer: __C,
                __out: &mut __p::Output<'_>,
            ) -> __p::Result<(), __p::Stop> {
                #write
            }
        }
    }

    pub(super) fn decode_method(self, read: &TokenStream) -> TokenStream {
        let (read, inline) = (self.recorded(&quote!(__input), read), inline());
        quote! {
            #inline
            fn read<__M: __p::Mode>(
                __plain: __p::Plain<__O, __F>,
                __outer: __C,
                __input: &mut __p::Input<'de, __M>,
            ) -> __p::Result<Self, __p::Stop> {
                #read
            }
        }
    }

    /// A method's body: it names the type in errors, and binds `__ctx`.
    fn recorded(self, cursor: &TokenStream, body: &TokenStream) -> TokenStream {
        let (inline, name) = (inline(), self.name());
        let ctx = match &self.layout.ctx {
            Some(ctx) => quote!(let __ctx: #ctx = __p::Gives::<#ctx>::give(__outer);),
            None => quote!(let __ctx = ();),
        };
        let call = quote!(#cursor.record(&#name, #inline |#cursor| { #body }));
        if self.layout.weight() > INLINE_PARTS {
            quote!(#ctx #cursor.apart(#inline |#cursor| #call))
        } else {
            quote!(#ctx #call)
        }
    }

    /// A variant's `code`, which is statements, or else ends in the decoded value.
    pub(super) fn variant_code(self, pass: Pass, code: TokenStream) -> TokenStream {
        if !self.is_huge {
            return code;
        }
        let (cursor, inline) = (pass.cursor(), inline());
        quote!(__p::outlined(#cursor, #inline |#cursor| __p::Ok({ #code }))?)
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

    /// The arguments that validate `value`. Under the user's span, a wrong function is the same error in both derives.
    pub(super) fn validation(check: &syn::Expr, value: &TokenStream) -> TokenStream {
        let arguments = quote!(#value, __ctx);
        let outcome = quote_spanned!(tokens::outer_spans(check).0=> __p::Validator::run(#check, #arguments));
        quote!(#arguments, __p::Outcome(#outcome))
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
        let pattern = Self::pattern(&quote!(Self), body);
        if !self.layout.is_packed {
            return quote!(let #pattern = self;);
        }
        let declared = body.fields.iter().enumerate().filter(|(_, field)| field.member.is_some());
        let names = declared.map(|(index, _)| local("ref", index));
        quote!(let #pattern = *self; #(let #names = &#names;)*)
    }
}
