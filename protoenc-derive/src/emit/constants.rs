//! Users' constants, as types.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::code::Code;
use super::{Emitter, located};
use crate::expr;
use crate::model::Bytes;

/// A constant integer expression as an `i128`.
pub fn as_i128(value: &syn::Expr) -> TokenStream {
    as_integer(value, &quote!(i128))
}

pub fn as_integer(value: &syn::Expr, ty: &TokenStream) -> TokenStream {
    if expr::is_untyped(value) { value.to_token_stream() } else { quote!((#value) as __p::#ty) }
}

impl Emitter<'_> {
    /// The type and the number of a carried constant. Each derive has its own numbers, since both may
    /// implement the trait for the same type.
    fn carrier(self, index: usize) -> (TokenStream, Literal) {
        let owner = if self.layout.carried[index].is_generic { quote!(Self) } else { quote!(__Constants) };
        (owner, Literal::usize_unsuffixed(2 * index + usize::from(self.decodes())))
    }

    pub(super) fn carried(self, index: usize) -> Code {
        let (owner, number) = self.carrier(index);
        Code::constant(quote!(__p::Of<#owner, #number>))
    }

    pub(super) fn carriers(self) -> TokenStream {
        let (ident, (generics, arguments, clause)) = (&self.layout.ident, self.layout.generics.split_for_impl());
        let impls = self.layout.carried.iter().enumerate().map(|(index, carried)| {
            let ((_, number), value) = (self.carrier(index), &carried.value);
            let (name, item) = if carried.is_bytes {
                // This turns an array, a reference to one and a slice alike into a slice.
                (
                    quote!(ConstantBytes),
                    quote_spanned!(located(value)=> const BYTES: &'static [__p::u8] = (#value).split_at(0).1;),
                )
            } else {
                let value = as_i128(value);
                (quote!(Constant), quote!(const VALUE: __p::i128 = #value;))
            };
            if carried.is_generic {
                quote!(impl #generics __p::#name<#number> for #ident #arguments #clause { #item })
            } else {
                quote!(impl __p::#name<#number> for __Constants { #item })
            }
        });
        let owner = self.layout.carried.iter().any(|carried| !carried.is_generic).then(|| {
            quote!(
                pub enum __Constants {}
            )
        });
        quote!(#owner #(#impls)*)
    }

    pub(super) fn bytes(self, bytes: &Bytes) -> Code {
        match bytes {
            Bytes::Carried(index) => self.carried(*index),
            Bytes::Literal(bytes) => {
                let number = bytes.iter().fold(0, |number, byte| number << 8 | u128::from(*byte));
                let value = syn::LitInt::new(&format!("{number:#x}"), Span::call_site());
                let len = Literal::usize_unsuffixed(bytes.len());
                Code::constant(quote!(__p::Lit<#value, #len>))
            }
        }
    }
}
