//! From the model's codecs to the runtime's.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::code::Code;
use super::constants::{as_i128, as_integer};
use super::fields::Fields;
use super::{inline, local};
use crate::expr::{Expr, Name};
use crate::model::{
    Amount, Bytes, Codec, DigitsEnd, Flowing, Int, IntKind, Limits, Order, Parameter, Place, PrefixOptions,
};
use crate::tokens::with_lifetime;

/// The Rust integer for a built-in wire integer.
pub fn natural(kind: &IntKind) -> Option<TokenStream> {
    let name = match *kind {
        IntKind::Fixed { signed, bits } => {
            format_ident!("{}{}", if signed { 'i' } else { 'u' }, bits.next_power_of_two().max(8))
        }
        IntKind::LenEnc | IntKind::Leb128 | IntKind::Quic | IntKind::ExpGolomb { signed: false } => {
            format_ident!("u64")
        }
        IntKind::ZigZag | IntKind::Ascii(_) | IntKind::ExpGolomb { signed: true } => format_ident!("i64"),
        IntKind::User(_) => return None,
    };
    Some(quote!(__p::#name))
}

impl Fields<'_> {
    pub fn amount(self, amount: &Amount) -> Code {
        let runtime = |value| Code::runtime(quote!(__p::Dyn), value);
        match amount {
            Amount::Literal(value) => {
                let value = Literal::i128_unsuffixed(*value);
                Code::constant(quote!(__p::Const<#value>))
            }
            Amount::Constant(value) => {
                let value = as_i128(value);
                Code::constant(quote!(__p::Const<{ #value }>))
            }
            Amount::Carried(index) => self.emitter.carried(*index),
            Amount::Runtime(expr) if self.is_pending(expr) => runtime(quote!(__p::Dyn::DEFERRED)),
            Amount::Runtime(expr) => {
                let value = self.operand(expr);
                runtime(quote!(__p::Dyn::new(#value)))
            }
            Amount::CountOf(_) if self.pending.is_some() || self.is_probe => runtime(quote!(__p::Dyn::DEFERRED)),
            Amount::CountOf(field) => {
                let count = local("len", *field);
                runtime(quote!(__p::Dyn::new(#count)))
            }
        }
    }

    fn order(self, order: &Order) -> Code {
        Code::constant(match order {
            Order::Missing if !self.emitter.layout.order_reported => quote!(__p::NoOrder),
            Order::Missing | Order::Big => quote!(__p::Big),
            Order::Little => quote!(__p::Little),
            Order::Native => quote!(__p::Native),
            Order::Runtime(expr) => return Code::runtime(quote!(__p::Endian), self.typed(expr, "ChosenOrder")),
            Order::Flowing(order, lsb_first) => return self.order(order).within("Flowing", &quote!(#lsb_first)),
        })
    }

    fn place(self, place: &Place) -> Code {
        match place {
            Place::Closed => Code::constant(quote!(__p::Closed)),
            Place::Open => Code::constant(quote!(__p::Open)),
            Place::External { field, is_open } => {
                let inner = if *is_open { quote!(__p::Open) } else { quote!(__p::Closed) };
                let value = local("value", *field);
                // An encoder only needs to know that the tag is written elsewhere, so any value will do.
                let is_read = self.emitter.decodes() && !self.is_probe;
                let tag = if is_read { quote!(__p::Widen::wide(#value)) } else { quote!(__p::Wide::signed(0)) };
                Code::runtime(quote!(__p::External<#inner>), quote!(__p::External(#tag, #inner)))
            }
        }
    }

    pub fn int(self, int: &Int) -> Code {
        let mut code = match &int.kind {
            IntKind::Fixed { bits, .. } => {
                let (natural, order) = (natural(&int.kind), self.order(&int.order));
                let ([bytes, bits, shift], order_type) =
                    ([int.bytes, *bits, int.shift].map(Literal::u32_unsuffixed), &order.ty);
                let ty = match int.flowing {
                    Some(Flowing { lsb_first, crosses }) => {
                        quote!(__p::BitInt<#natural, #order_type, #lsb_first, #bits, #crosses>)
                    }
                    None => quote!(__p::Fixed<#natural, #order_type, #bytes, #bits, #shift>),
                };
                if order.is_constant() {
                    Code::constant(ty)
                } else {
                    let order = order.typed_value();
                    Code::runtime(ty.clone(), quote!(<#ty>::new(#order)))
                }
            }
            IntKind::LenEnc => Code::constant(quote!(__p::LenEnc)),
            IntKind::Leb128 => Code::constant(quote!(__p::Leb128)),
            IntKind::ZigZag => Code::constant(quote!(__p::ZigZag)),
            IntKind::ExpGolomb { .. } => {
                let natural = natural(&int.kind);
                Code::constant(quote!(__p::ExpGolomb<#natural>))
            }
            IntKind::Quic => Code::constant(quote!(__p::Quic)),
            IntKind::Ascii(digits) => {
                let radix = digits.radix.as_ref().map_or_else(|| quote!(10), |radix| as_integer(radix, &quote!(u32)));
                let (end, width) = match &digits.end {
                    DigitsEnd::Width(width) => (None, as_integer(width, &quote!(usize))),
                    DigitsEnd::Until(_, end) => (end.get(), quote!(0)),
                };
                let end = self.emitter.bytes(end.unwrap_or(&Bytes::Literal(Vec::new()))).ty;
                Code::constant(quote!(__p::Ascii<#end, { #width }, { #radix }>))
            }
            IntKind::User(codec) => Code::constant(quote!(__p::UserInt<#codec>)),
        };
        if int.canonical {
            code = Code::node("Canonical", &[code]);
        }
        match &int.null {
            Some(null) => Code::node("Except", &[code, self.amount(null)]),
            None => code,
        }
    }

    fn amount_or(self, amount: Option<&Amount>, otherwise: i128) -> Code {
        self.amount(amount.unwrap_or(&Amount::Literal(otherwise)))
    }

    fn limits(self, limits: &Limits) -> Code {
        if limits.min.is_none() && limits.max.is_none() {
            return Code::constant(quote!(()));
        }
        Code::node(
            "Limits",
            &[self.amount_or(limits.min.as_ref(), 0), self.amount_or(limits.max.as_ref(), u64::MAX.into())],
        )
    }

    fn scale(self, options: &PrefixOptions) -> Code {
        if options.unit.is_none() && options.bias.is_none() && !options.includes_self {
            return Code::constant(quote!(()));
        }
        let (unit, bias) = (self.amount_or(options.unit.as_ref(), 1), self.amount_or(options.bias.as_ref(), 0));
        let (unit_type, bias_type, includes_self) = (&unit.ty, &bias.ty, options.includes_self);
        let ty = quote!(__p::Scale<#unit_type, #bias_type, #includes_self>);
        if unit.is_constant() && bias.is_constant() {
            return Code::constant(ty);
        }
        let (unit, bias) = (unit.typed_value(), bias.typed_value());
        Code::runtime(ty, quote!(__p::Scale::<_, _, #includes_self>(#unit, #bias)))
    }

    pub fn prefix(self, int: &Int, options: &PrefixOptions) -> Code {
        Code::node("Prefix", &[self.int(int), self.limits(&options.limits), self.scale(options)])
    }

    /// `field` is the one that the codec belongs to, unless it is an element's.
    pub fn codec(self, codec: &Codec, field: Option<usize>) -> Code {
        let description = codec.describe();
        let parameters: Vec<_> = description.parameters.iter().map(|own| self.parameter(own, field)).collect();
        // Two codecs need more than their parameters: the element's index, and the position where the type starts.
        if let Codec::Each(element) = codec {
            if element.expressions().iter().any(|(expr, _)| expr.uses(Name::Index)) {
                if let Some(code) = field.and_then(|field| self.by_index(field, element, &parameters[0])) {
                    return code;
                }
                let (value, inline) = (parameters[0].typed_value(), inline());
                return Code::inferred(quote!(__p::Indexed::new(#inline move |__index| #value)), None);
            }
            if element.contains(&|codec| self.may_borrow(codec)) {
                return Code::node("EachUnnamed", &parameters);
            }
        } else if let Codec::Align(_) = codec {
            let (ty, value) = (&parameters[0].ty, parameters[0].typed_value());
            return Code::runtime(quote!(__p::Align<#ty>), quote!(__p::Align(#value, __start)));
        }
        match (codec, self.emitter.layout.bits) {
            (Codec::Magic(_), Some(lsb_first)) => parameters[0].clone().within("BitMagic", &quote!(#lsb_first)),
            (Codec::Pad(_), Some(lsb_first)) => parameters[0].clone().within("BitPad", &quote!(8, #lsb_first)),
            _ => Code::node(description.name, &parameters),
        }
    }

    fn parameter(self, parameter: &Parameter<'_>, field: Option<usize>) -> Code {
        match *parameter {
            Parameter::Order(order) => self.order(order),
            Parameter::Place(place) => self.place(place),
            Parameter::Int(int) | Parameter::Peeked(int) => self.int(int),
            Parameter::Prefix(int, options) => self.prefix(int, options),
            Parameter::Amount(amount) | Parameter::Expected(amount) => self.amount(amount),
            Parameter::Limits(limits) => self.limits(limits),
            Parameter::Bytes(bytes) => self.emitter.bytes(bytes),
            Parameter::Number(value) => Code::constant(quote!(#value)),
            Parameter::Bool(value) => Code::constant(quote!(#value)),
            Parameter::Type(ty) => Code::constant(quote!(#ty)),
            Parameter::Kept(start, end) => self.kept(start..end),
            Parameter::Ctx(ctx) => {
                Code::inferred(self.expr(ctx), self.borrowed_type(ctx).or_else(|| self.guess_type(ctx)))
            }
            Parameter::Fallback(default) => self.fallback(default),
            Parameter::Conversion(conversion) => self.conversion(conversion),
            Parameter::Predicate(predicate) => self.predicate(predicate),
            Parameter::IsList(ty) => {
                self.emitter.ask(&with_lifetime(ty, "static").unwrap_or_else(|| quote!(#ty)), &quote!(IS_LIST))
            }
            Parameter::Room(len) => {
                let is_parameter =
                    self.emitter.layout.generics.const_params().any(|own| own.ident == quote!(#len).to_string());
                let len = if is_parameter { quote!(#len) } else { as_integer(len, &quote!(usize)) };
                Code::constant(quote!(__p::Room<{ #len }>))
            }
            Parameter::Filler(codec) | Parameter::Inner(codec) => self.codec(codec, field),
            Parameter::Element(codec) => self.codec(codec, None),
            Parameter::When(condition, codec) => self.codec(codec, field).only_if(&self.condition(condition)),
            Parameter::SomeIf(condition, codec) => self.codec(codec, field).only_if(&self.presence(condition, field)),
        }
    }

    /// The condition of a `some_if`. While a part is measured before that can be evaluated, the field's own value stands in.
    fn presence(self, condition: &Expr, field: Option<usize>) -> TokenStream {
        let Some(field) = field.filter(|_| self.is_pending(condition)) else { return self.condition(condition) };
        let own = self.gated_reference(field, self.reference(field));
        quote!(__p::is_some(#own))
    }

    /// The function that gives a decoder the value of an element that `when` leaves out.
    fn fallback(self, default: Option<&Expr>) -> Code {
        match default.filter(|_| self.emitter.decodes()).map(|default| self.expr(default)) {
            Some(default) => Code::inferred(quote!(move || #default), None),
            None => Code::runtime(quote!(__p::UseDefault), quote!(__p::UseDefault)),
        }
    }
}
