//! Codecs and their parameters in words.

use quote::ToTokens;
use syn::Type;

use crate::expr::Expr;
use crate::model::{
    Amount, Bytes, Codec, DigitsEnd, Int, IntKind, Layout, Limits, Order, Parameter, PrefixOptions, Takes,
};
use crate::{printing, spelling};

pub struct Phrases<'l> {
    pub layout: &'l Layout,
}

/// Code in a cell of a table.
fn quoted(text: &str) -> String {
    format!("`{}`", text.replace('`', "\\x60").replace('|', "\\|").replace('\n', " "))
}

pub fn expression(tokens: &dyn ToTokens) -> String {
    quoted(&printing::expression(tokens))
}

fn function(written: &syn::Expr) -> String {
    let syn::Expr::Closure(closure) = written else { return expression(written) };
    quoted(&format!("|{}| {}", printing::expression(&closure.inputs), printing::expression(&closure.body)))
}

pub fn type_name(ty: &Type) -> String {
    quoted(&printing::text(ty))
}

pub fn conditional(text: String, when: Option<&Expr>) -> String {
    match when {
        Some(when) if text.is_empty() => format!("if {}", expression(&when.written)),
        Some(when) => format!("{text}; only if {}", expression(&when.written)),
        None => text,
    }
}

fn order(order: &Order, number: &str) -> String {
    match order {
        Order::Missing => number.into(),
        Order::Big => format!("big-endian {number}"),
        Order::Little => format!("little-endian {number}"),
        Order::Flowing(own, _) => self::order(own, number),
        Order::Native => format!("native-endian {number}"),
        Order::Runtime(expr) => format!("{number} in the byte order {}", expression(&expr.written)),
    }
}

pub fn int(int: &Int) -> String {
    match &int.kind {
        IntKind::Fixed { signed, bits } if int.flowing.is_some() && bits % 8 != 0 => {
            format!("`{}{bits}`", if *signed { 'i' } else { 'u' })
        }
        IntKind::ExpGolomb { signed } => if *signed { "`signed_exp_golomb`" } else { "`exp_golomb`" }.into(),
        IntKind::Fixed { signed, bits } => {
            let (name, run) = (format!("`{}{bits}`", if *signed { 'i' } else { 'u' }), 8 * int.bytes);
            let position = match bits {
                1 => format!("bit {}", int.shift),
                _ => format!("bits {} to {}", int.shift + bits - 1, int.shift),
            };
            match (*bits == run, run) {
                (true, 8) => name,
                (true, _) => order(&int.order, &name),
                (false, 8) => format!("{name} in {position} of a byte"),
                (false, _) => format!("{name} in {position} of a {}", order(&int.order, &format!("`u{run}`"))),
            }
        }
        IntKind::LenEnc => "`lenenc`".into(),
        IntKind::Leb128 => "`leb128`".into(),
        IntKind::ZigZag => "`zigzag`".into(),
        IntKind::Quic => "`quic`".into(),
        IntKind::Ascii(digits) => {
            let radix =
                digits.radix.as_ref().map(|radix| format!(" in radix {}", expression(radix))).unwrap_or_default();
            match &digits.end {
                DigitsEnd::Width(width) => format!("{} ASCII digits{radix}", expression(width)),
                DigitsEnd::Until(end, _) => format!("ASCII digits{radix} up to {}", expression(end)),
            }
        }
        IntKind::User(codec) => type_name(codec),
    }
}

fn plain(own: &Order, ty: Option<&Type>) -> String {
    match ty {
        Some(ty) if spelling::has_wide_numbers(ty) => order(own, &type_name(ty)),
        Some(ty) => type_name(ty),
        None => "a value".into(),
    }
}

impl Phrases<'_> {
    fn bytes(&self, bytes: &Bytes) -> String {
        match bytes {
            Bytes::Literal(bytes) => expression(&proc_macro2::Literal::byte_string(bytes)),
            Bytes::Carried(index) => expression(&self.layout.carried[*index].value),
        }
    }

    fn amount(&self, amount: &Amount) -> String {
        match amount {
            Amount::Literal(value) => value.to_string(),
            Amount::Constant(value) => expression(value),
            Amount::Carried(index) => expression(&self.layout.carried[*index].value),
            Amount::Runtime(expr) => expression(&expr.written),
            Amount::CountOf(_) => "that many".into(),
        }
    }

    fn notes(&self, amounts: &[(&str, &Option<Amount>)], includes_self: bool) -> String {
        let notes =
            amounts.iter().filter_map(|(label, amount)| Some(format!("{label} {}", self.amount(amount.as_ref()?))));
        let notes: Vec<_> = includes_self.then(|| "including itself".into()).into_iter().chain(notes).collect();
        if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) }
    }

    fn limits(&self, limits: &Limits) -> String {
        self.notes(&[("at least", &limits.min), ("at most", &limits.max)], false)
    }

    pub fn options(&self, options: &PrefixOptions) -> String {
        self.notes(&[("in units of", &options.unit), ("plus", &options.bias)], options.includes_self)
            + &self.limits(&options.limits)
    }

    /// Fills in the codec's wording. `ty` is the type of the value, where that is known.
    pub fn codec(&self, codec: &Codec, ty: Option<&Type>) -> String {
        let description = codec.describe();
        let ty = if matches!(description.takes, Takes::Option) { ty.and_then(spelling::option_of) } else { ty };
        let sent = codec.converts_to();
        let ty = sent.as_ref().or(ty);
        let (mut text, mut rest, mut is_one) = (String::new(), description.wording, false);
        while let Some((before, (key, after))) =
            rest.split_once('{').and_then(|(before, tail)| Some((before, tail.split_once('}')?)))
        {
            let filled = match key {
                "text" => ty.map_or("text".into(), type_name),
                "s" => if is_one { "" } else { "s" }.into(),
                index => {
                    let index: usize = index.parse().expect("a wording names parameters by their index");
                    self.parameter(&description.parameters[index], ty)
                }
            };
            text.extend([before, &filled]);
            (rest, is_one) = (after, filled == "1");
        }
        text + rest
    }

    fn parameter(&self, parameter: &Parameter<'_>, ty: Option<&Type>) -> String {
        match *parameter {
            Parameter::Order(own) => plain(own, ty),
            Parameter::Int(own) | Parameter::Peeked(own) => int(own),
            Parameter::Prefix(own, options) => format!("{} as {}", self.options(options), int(own)),
            Parameter::Amount(amount) | Parameter::Expected(amount) => self.amount(amount),
            Parameter::Number(number) => number.to_string(),
            Parameter::Limits(limits) => self.limits(limits),
            Parameter::Bytes(bytes) => self.bytes(bytes),
            Parameter::Type(ty) => type_name(ty),
            Parameter::Ctx(ctx) => expression(&ctx.written),
            Parameter::Conversion(via) => via.value.as_ref().map(|ty| type_name(ty) + ", ").unwrap_or_default(),
            Parameter::Predicate(predicate) => function(&predicate.function.written),
            Parameter::Filler(codec) | Parameter::Inner(codec) => self.codec(codec, ty),
            Parameter::Element(Codec::Plain(..)) if ty.is_some_and(spelling::is_text) => "bytes".into(),
            Parameter::Element(codec) => {
                format!("elements (each: {})", self.codec(codec, ty.and_then(spelling::likely_element_of)))
            }
            Parameter::When(condition, codec) | Parameter::SomeIf(condition, codec) => {
                conditional(self.codec(codec, ty), Some(condition))
            }
            Parameter::Place(_)
            | Parameter::IsList(_)
            | Parameter::Room(_)
            | Parameter::Bool(_)
            | Parameter::Kept(..)
            | Parameter::Fallback(_) => String::new(),
        }
    }
}
