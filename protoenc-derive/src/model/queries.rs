//! Questions about a codec, answered from its description.

use super::codec::{Codec, Parameter, Size};
use super::{Amount, Int, Place};
use crate::expr::Expr;

impl Codec {
    pub fn inner(&self) -> Option<&Self> {
        self.describe().parameters.into_iter().find_map(Parameter::inner)
    }

    /// This codec and those inside it, from the outside in.
    pub fn layers(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |codec| codec.inner())
    }

    /// The layers that apply to the value itself, and not to its elements.
    pub fn own_layers(&self) -> impl Iterator<Item = &Self> {
        self.layers().take_while(|layer| !matches!(layer, Self::Each(_)))
    }

    /// The integer that it starts with.
    pub fn int(&self) -> Option<&Int> {
        let first = *self.describe().parameters.first()?;
        if let Parameter::Int(int) | Parameter::Prefix(int, _) = first { Some(int) } else { None }
    }

    /// Whether its value has to show where it ends.
    pub fn is_closed(&self) -> bool {
        self.describe().parameters.iter().any(|parameter| matches!(parameter, Parameter::Place(Place::Closed)))
    }

    /// Whether this codec, one inside it or a filler of theirs is `wanted`.
    pub fn contains(&self, wanted: &dyn Fn(&Self) -> bool) -> bool {
        let has_it = |parameter: &Parameter<'_>| parameter.codec().is_some_and(|codec| codec.contains(wanted));
        wanted(self) || self.describe().parameters.iter().any(has_it)
    }

    /// Every expression, each with whether an encoder only checks the value against it, so it cannot change the size.
    pub fn expressions(&self) -> Vec<(&Expr, bool)> {
        let mut all = Vec::new();
        self.add_expressions(&mut all);
        all
    }

    fn add_expressions<'c>(&'c self, all: &mut Vec<(&'c Expr, bool)>) {
        let parameters = self.describe().parameters;
        for parameter in &parameters {
            parameter.add_expressions(all);
        }
        if let Some(inner) = parameters.into_iter().find_map(Parameter::inner) {
            inner.add_expressions(all);
        }
    }

    /// Its size, if an expression gives that at run time.
    pub fn stated_size(&self) -> Option<&Amount> {
        if let Self::WithCtx(_, inner) | Self::Via(_, inner) = self {
            return inner.stated_size();
        }
        match self.describe().size {
            Size::Stated(size) => size.expression().map(|_| size),
            Size::Varies | Size::Sum => None,
        }
    }

    /// Whether it can start inside a byte if its inner codec can.
    pub fn starts_anywhere(&self) -> bool {
        use Codec::*;
        let is_clear = matches!(self, Plain(..) | Items(..) | CountIs(..) | Each(_) | Entry(..) | Last(..) | Via(..));
        let is_optional = matches!(self, SomeIf(..) | When(..) | Null(..) | WithCtx(..));
        let flows = self.int().is_some_and(|int| int.flowing.is_some());
        is_clear
            || is_optional
            || flows
            || matches!(self, Before(filler, _) | After(filler, _) if matches!(**filler, PadBits(..)))
    }

    /// Whether its size varies whatever the field's type is.
    pub fn varies(&self) -> bool {
        let description = self.describe();
        match description.size {
            Size::Varies => true,
            Size::Stated(size) => size.expression().is_some(),
            Size::Sum => {
                let has_varying = description.parameters.iter().any(|parameter| {
                    matches!(parameter, Parameter::Inner(codec) | Parameter::Filler(codec) if codec.varies())
                });
                has_varying || self.int().is_some_and(Int::is_varint)
            }
        }
    }
}

impl<'c> Parameter<'c> {
    /// The codec that it holds, for the value or for a filler.
    fn codec(self) -> Option<&'c Codec> {
        match self {
            Self::Filler(codec)
            | Self::Inner(codec)
            | Self::Element(codec)
            | Self::When(_, codec)
            | Self::SomeIf(_, codec) => Some(codec),
            Self::Order(_)
            | Self::Place(_)
            | Self::Int(_)
            | Self::Peeked(_)
            | Self::Prefix(..)
            | Self::Amount(_)
            | Self::Expected(_)
            | Self::Limits(_)
            | Self::Bytes(_)
            | Self::Bool(_)
            | Self::Number(_)
            | Self::Type(_)
            | Self::Kept(..)
            | Self::Ctx(_)
            | Self::Conversion(_)
            | Self::Predicate(_)
            | Self::IsList(_)
            | Self::Room(_)
            | Self::Fallback(_) => None,
        }
    }

    fn inner(self) -> Option<&'c Codec> {
        if let Self::Filler(_) = self { None } else { self.codec() }
    }

    /// Adds its own expressions, without those of an inner codec.
    fn add_expressions(self, all: &mut Vec<(&'c Expr, bool)>) {
        let mut add = |only_checks: bool, exprs: &mut dyn Iterator<Item = &'c Expr>| {
            all.extend(exprs.map(|expr| (expr, only_checks)));
        };
        match self {
            Self::Order(order) => add(false, &mut order.expression().into_iter()),
            Self::Int(int) => add(false, &mut int.expressions()),
            Self::Prefix(int, options) => {
                add(false, &mut int.expressions().chain(options.scale()));
                add(true, &mut options.limits.expressions());
            }
            Self::Amount(amount) => add(false, &mut amount.expression().into_iter()),
            Self::Expected(amount) => add(true, &mut amount.expression().into_iter()),
            Self::Limits(limits) => add(true, &mut limits.expressions()),
            Self::Ctx(expr) | Self::When(expr, _) => all.push((expr, false)),
            Self::SomeIf(condition, _) => all.push((condition, true)),
            Self::Fallback(default) => add(false, &mut default.into_iter()),
            Self::Conversion(conversion) => add(false, &mut conversion.into.iter().chain(&conversion.from)),
            Self::Predicate(predicate) => all.push((&predicate.function, false)),
            Self::Filler(filler) => filler.add_expressions(all),
            // The size pass can ask a field whether it is `Some`, but it has to evaluate an element's `some_if`.
            Self::Element(element) if element.contains(&|codec| matches!(codec, Codec::SomeIf(..))) => {
                add(false, &mut element.expressions().into_iter().map(|(expr, _)| expr));
            }
            Self::Place(_)
            | Self::Peeked(_)
            | Self::IsList(_)
            | Self::Room(_)
            | Self::Bytes(_)
            | Self::Bool(_)
            | Self::Number(_)
            | Self::Type(_)
            | Self::Kept(..)
            | Self::Inner(_)
            | Self::Element(_) => {}
        }
    }
}
