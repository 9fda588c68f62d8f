//! What follows an attribute's name.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Error, Expr, Ident, LitStr, Member, Pat, Path, Token, Type, parenthesized, token};

use super::roles::{Position, Role};
use crate::errors::{Errors, nearest};
use crate::model::{Bounds, IntKind};
use crate::spelling;

/// The attribute whose value is being parsed.
#[derive(Clone, Copy)]
pub struct Key<'k> {
    pub name: &'k Ident,
    pub position: Position,
    pub roles: &'k [Role],
    pub errors: &'k Errors,
}

/// A type that an attribute's value can have.
pub trait Value: Sized {
    fn parse(key: Key<'_>, input: ParseStream<'_>) -> syn::Result<Self>;
}

/// Parses `= value`.
fn assigned<T: Parse>(key: Key<'_>, example: &str, input: ParseStream<'_>) -> syn::Result<T> {
    let name = key.name;
    if input.parse::<Option<Token![=]>>()?.is_none() || input.is_empty() || input.peek(Token![,]) {
        return Err(Error::new(name.span(), format!("`{name}` needs a value: `{name} = {example}`")));
    }
    if let Ok(text) = input.fork().parse::<LitStr>() {
        let ahead = input.fork();
        let is_all = ahead.parse::<LitStr>().is_ok() && (ahead.is_empty() || ahead.peek(Token![,]));
        if is_all && !key.roles.contains(&Role::KeepsStrings) {
            return Err(Error::new(text.span(), unquoted(key, &text.value())));
        }
    }
    input.parse()
}

/// What to write in place of a value in quotes.
fn unquoted(key: Key<'_>, text: &str) -> String {
    let name = key.name.to_string();
    let is_field = |text: &str| syn::parse_str::<Ident>(text).is_ok() && text.starts_with(char::is_lowercase);
    let is_int = width(text).is_some() || ["lenenc", "leb128", "zigzag", "quic"].contains(&text);
    let fix = match (name.as_str(), text) {
        ("endian", "big" | "little" | "native") => text.into(),
        ("until", _) if syn::parse_str::<syn::ExprClosure>(text).is_ok() => format!("last = {text}"),
        ("fill", _) if text.len() == 1 => format!("fill = b'{}'", text.as_bytes().escape_ascii()),
        ("len" | "count", _) if !is_int && is_field(text) => format!("{name}_is = *{text}"),
        ("len" | "count", _) if syn::parse_str::<Type>(text).is_err() => format!("{name}_is = {text}"),
        _ if key.roles.contains(&Role::TakesBytes) => {
            return format!("write the bytes as `{}`", proc_macro2::Literal::byte_string(text.as_bytes()));
        }
        _ => format!("{name} = {text}"),
    };
    format!("values are Rust syntax, not strings: write `{fix}`")
}

/// Parses `(...)` with `inside`.
pub fn listed<T>(
    name: &Ident,
    input: ParseStream<'_>,
    inside: impl FnOnce(ParseStream<'_>) -> syn::Result<T>,
) -> syn::Result<T> {
    if !input.peek(token::Paren) {
        return Err(Error::new(name.span(), format!("`{name}` takes a list in parentheses: `{name}(...)`")));
    }
    let content;
    parenthesized!(content in input);
    let value = inside(&content);
    content.parse::<TokenStream>()?;
    value
}

impl Value for () {
    fn parse(key: Key<'_>, input: ParseStream<'_>) -> syn::Result<Self> {
        if input.peek(Token![=]) || input.peek(token::Paren) {
            return Err(Error::new(key.name.span(), format!("`{}` takes no value", key.name)));
        }
        Ok(())
    }
}

impl Value for Expr {
    fn parse(key: Key<'_>, input: ParseStream<'_>) -> syn::Result<Self> {
        assigned(key, "...", input)
    }
}

impl Value for Type {
    fn parse(key: Key<'_>, input: ParseStream<'_>) -> syn::Result<Self> {
        assigned(key, "Type", input)
    }
}

impl Value for Path {
    fn parse(key: Key<'_>, input: ParseStream<'_>) -> syn::Result<Self> {
        assigned(key, "path", input)
    }
}

impl Value for Pat {
    fn parse(key: Key<'_>, input: ParseStream<'_>) -> syn::Result<Self> {
        struct Alternatives(Pat);
        impl Parse for Alternatives {
            fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
                Pat::parse_multi_with_leading_vert(input).map(Self)
            }
        }
        assigned(key, "1..=5 | 9", input).map(|Alternatives(pattern)| pattern)
    }
}

impl Value for Vec<Expr> {
    fn parse(key: Key<'_>, input: ParseStream<'_>) -> syn::Result<Self> {
        listed(key.name, input, comma_separated)
    }
}

fn comma_separated<T: Parse>(input: ParseStream<'_>) -> syn::Result<Vec<T>> {
    Ok(Punctuated::<T, Token![,]>::parse_terminated(input)?.into_iter().collect())
}

/// The name of a wire integer, such as `u24` or `leb128`.
#[derive(Clone)]
pub struct IntName {
    pub written: Type,
    pub kind: IntKind,
}

impl IntName {
    /// The `N` of a `[u8; N]`, which is that many bytes of a big-endian number.
    pub fn array_len(&self) -> Option<usize> {
        self.kind.bits().filter(|_| spelling::is_array(&self.written)).map(|bits| bits as usize / 8)
    }
}

/// The sign and width of a name like `u24`.
fn width(name: &str) -> Option<(bool, u32)> {
    let digits = name.strip_prefix(['u', 'i'])?;
    Some((name.starts_with('i'), digits.parse().ok()?))
}

impl Value for IntName {
    fn parse(key: Key<'_>, input: ParseStream<'_>) -> syn::Result<Self> {
        if super::digits::is_next(input) {
            return super::digits::parse(input);
        }
        const VARINTS: [&str; 6] = ["lenenc", "leb128", "zigzag", "quic", "exp_golomb", "signed_exp_golomb"];
        const CHOICES: &str = "`u1` to `u128`, `i2` to `i128`, `lenenc`, `leb128`, `zigzag`, `quic` or an `IntCodec`";
        let (name, is_prefix, start) = (key.name, key.roles.contains(&Role::Prefix), input.fork());
        let has_value = start.parse::<Token![=]>().is_ok() && !start.is_empty() && !start.peek(Token![,]);
        let not_an_int = |instead: String| start.error(format!("`{name}` takes a wire integer: {CHOICES}{instead}"));
        let written: Type = match assigned::<Type>(key, "u16", input) {
            Ok(written) => written,
            Err(error) if !has_value || start.peek(LitStr) => return Err(error),
            Err(_) if is_prefix => {
                return Err(not_an_int(format!("; for a known size use `{name}_is`")));
            }
            Err(_) => return Err(not_an_int(String::new())),
        };
        let word = spelling::word(&written).map(Ident::to_string).unwrap_or_default();
        let refuse = |message: String| Err(Error::new_spanned(&written, message));
        let kind = match (word.as_str(), width(&word)) {
            (_, Some((signed, bits))) if (1 + u32::from(signed)..=128).contains(&bits) => {
                IntKind::Fixed { signed, bits }
            }
            (_, Some(_)) | ("usize" | "isize" | "bool" | "f32" | "f64", _) => {
                return refuse(format!("`{word}` is not a wire integer: use {CHOICES}"));
            }
            ("lenenc", _) => IntKind::LenEnc,
            ("leb128", _) => IntKind::Leb128,
            ("zigzag", _) => IntKind::ZigZag,
            ("quic", _) => IntKind::Quic,
            ("exp_golomb" | "signed_exp_golomb", _) => IntKind::ExpGolomb { signed: word.starts_with('s') },
            _ if spelling::is_array(&written) => match spelling::byte_array_len(&written) {
                Some(len @ 1..=16) if !is_prefix => IntKind::Fixed { signed: false, bits: 8 * len as u32 },
                _ => return refuse("only a tag can be bytes, as `[u8; 1]` to `[u8; 16]`".into()),
            },
            _ if !word.starts_with(char::is_lowercase) => IntKind::User(Box::new(written.clone())),
            _ => match nearest(&word, VARINTS) {
                Some(varint) => return refuse(format!("unknown wire integer `{word}`: did you mean `{varint}`?")),
                None if is_prefix => {
                    return refuse(format!(
                        "`{name}` takes the type of a prefix: {CHOICES}; \
                         for a size that a field holds use `{name}_is = *{word}`"
                    ));
                }
                None => return refuse(format!("unknown wire integer `{word}`: use {CHOICES}")),
            },
        };
        Ok(Self { written, kind })
    }
}

/// `pad = 2` or `pad = u3`.
#[derive(Clone)]
pub enum Padding {
    Bytes(Box<Expr>),
    Bits(u32),
}

impl Value for Padding {
    fn parse(key: Key<'_>, input: ParseStream<'_>) -> syn::Result<Self> {
        let value: Expr = assigned(key, "N", input)?;
        match width(&value.to_token_stream().to_string()) {
            Some((false, bits @ 1..=128)) => Ok(Self::Bits(bits)),
            Some(_) => Err(Error::new_spanned(value, "reserved bits are `u1` to `u128`")),
            None => Ok(Self::Bytes(Box::new(value))),
        }
    }
}

/// `a`, `a..b`, `a..=b`, `a..`, `..=b` or `..`.
#[derive(Clone)]
pub struct FieldRange {
    pub first: Option<Member>,
    /// `None` for a single field; otherwise whether the end is included, and the end.
    pub end: Option<(bool, Option<Member>)>,
}

impl Parse for FieldRange {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let member = |input: ParseStream<'_>| {
            input.parse().map_err(|_| input.error("expected a field, or a range of fields like `a..=b`"))
        };
        let first = if input.peek(Token![..]) { None } else { Some(member(input)?) };
        let end = if input.parse::<Option<Token![..=]>>()?.is_some() {
            Some((true, Some(member(input)?)))
        } else if input.parse::<Option<Token![..]>>()?.is_some() {
            Some((false, if input.is_empty() || input.peek(Token![,]) { None } else { Some(member(input)?) }))
        } else {
            None
        };
        Ok(Self { first, end })
    }
}

impl Value for FieldRange {
    fn parse(key: Key<'_>, input: ParseStream<'_>) -> syn::Result<Self> {
        assigned(key, "field", input)
    }
}

/// `bound(...)` for both derives, or `bound(encode(...), decode(...))`.
impl Value for Bounds {
    fn parse(key: Key<'_>, input: ParseStream<'_>) -> syn::Result<Self> {
        listed(key.name, input, |content| {
            if !(content.peek(Ident) && content.peek2(token::Paren)) {
                let both = comma_separated(content)?;
                return Ok(Self { encode: Some(both.clone()), decode: Some(both) });
            }
            let mut bounds = Self::default();
            while !content.is_empty() {
                let direction: Ident = content.parse()?;
                let slot = match direction.to_string().as_str() {
                    "encode" => &mut bounds.encode,
                    "decode" => &mut bounds.decode,
                    _ => return Err(Error::new(direction.span(), "expected `encode(...)` or `decode(...)`")),
                };
                slot.get_or_insert_default().extend(listed(&direction, content, comma_separated)?);
                content.parse::<Option<Token![,]>>()?;
            }
            Ok(bounds)
        })
    }
}
