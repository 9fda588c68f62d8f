//! The wire integer `ascii(...)`.

use std::cell::OnceCell;

use syn::parse::ParseStream;
use syn::{Error, Expr, Ident, Token};

use super::values::{IntName, listed};
use crate::expr;
use crate::model::{Digits, DigitsEnd, IntKind};

const USAGE: &str = "write `ascii(width = 6)` or `ascii(until = b\"\\r\\n\")`, and for another radix than ten add \
                     `radix = 16`";

/// Whether `= ascii` comes next.
pub(super) fn is_next(input: ParseStream<'_>) -> bool {
    let ahead = input.fork();
    ahead.parse::<Token![=]>().is_ok()
        && ahead.parse::<Ident>().is_ok_and(|word| word == "ascii")
        && !ahead.peek(Token![::])
}

pub(super) fn parse(input: ParseStream<'_>) -> syn::Result<IntName> {
    input.parse::<Token![=]>()?;
    let word: Ident = input.parse()?;
    if !input.peek(syn::token::Paren) {
        return Err(Error::new(word.span(), USAGE));
    }
    let (mut end, mut radix) = (None, None);
    listed(&word, input, |content| {
        while !content.is_empty() {
            let name: Ident = content.parse()?;
            content.parse::<Token![=]>().map_err(|_| Error::new(name.span(), USAGE))?;
            let value: Expr = content.parse()?;
            let is_first = match name.to_string().as_str() {
                "width" => end.replace(DigitsEnd::Width(within(value, 1, 129)?)).is_none(),
                "until" => end.replace(DigitsEnd::Until(value, OnceCell::new())).is_none(),
                "radix" => radix.replace(within(value, 2, 36)?).is_none(),
                _ => false,
            };
            if !is_first {
                return Err(Error::new(name.span(), USAGE));
            }
            content.parse::<Option<Token![,]>>()?;
        }
        Ok(())
    })?;
    let end = end.ok_or_else(|| Error::new(word.span(), USAGE))?;
    if let DigitsEnd::Until(until, _) = &end {
        let base = radix.as_ref().map_or(Some(10), expr::integer).unwrap_or(2) as u32;
        let is_digit = |bytes: Vec<u8>| bytes.first().is_none_or(|first| char::from(*first).is_digit(base));
        if expr::byte_string(until).is_some_and(is_digit) {
            return Err(Error::new_spanned(until, "a terminator for digits starts with a byte that is no digit"));
        }
    }
    Ok(IntName { written: syn::parse_quote!(#word), kind: IntKind::Ascii(Box::new(Digits { end, radix })) })
}

/// A constant, which is in the range as far as can be seen here.
fn within(value: Expr, least: i128, most: i128) -> syn::Result<Expr> {
    let is_literal = matches!(expr::bare(&value), Expr::Lit(_));
    match expr::integer(&value).map_or(!is_literal, |value| (least..=most).contains(&value)) {
        true => Ok(value),
        false => Err(Error::new_spanned(value, format!("this must be a constant from {least} to {most}"))),
    }
}
