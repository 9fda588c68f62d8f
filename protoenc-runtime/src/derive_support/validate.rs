//! `validate = path`.

use core::any::Any;
use core::fmt::Display;

use crate::codec::prelude::*;
use crate::error::{DecodeError, EncodeError, Reason};

/// Why a function has refused a value.
pub enum Refusal {
    Silent,
    Message(&'static str),
    #[cfg(feature = "alloc")]
    Text(alloc::boxed::Box<str>),
}

impl Refusal {
    #[inline]
    fn reason<K>(self, kind: K) -> Reason<K> {
        match self {
            Self::Silent => Reason::Cause(Cause::Bare(kind)),
            Self::Message(message) => Reason::Cause(Cause::Message(kind, message)),
            #[cfg(feature = "alloc")]
            Self::Text(text) => Reason::Text(kind, text),
        }
    }
}

impl<P: Pass> Output<'_, P> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn validate(&self, verdict: Result<(), Refusal>) -> Outcome {
        let Err(refusal) = verdict else { return Ok(()) };
        Err(self.refused(refusal))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn refused(&self, refusal: Refusal) -> Stop {
        self.report(EncodeError::from_reason(refusal.reason(EncodeErrorKind::Invalid)))
    }
}

impl<M: Mode> Input<'_, M> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn validate(&self, start: usize, verdict: Result<(), Refusal>) -> Outcome {
        let Err(refusal) = verdict else { return Ok(()) };
        Err(self.refused(start, refusal))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn refused(&self, start: usize, refusal: Refusal) -> Stop {
        self.report(start, false, DecodeError::from_reason(refusal.reason(DecodeErrorKind::Invalid)))
    }
}

/// `Args` only keeps the two implementations apart.
#[diagnostic::on_unimplemented(
    message = "this function cannot validate the type",
    label = "wrong signature",
    note = "it takes `&Self`, or `&Self` and the context, and returns `bool` or `Result<(), impl Display>`"
)]
pub trait Validator<T, C, Args> {
    fn run(self, value: &T, ctx: C) -> Result<(), Refusal>;
}

#[diagnostic::do_not_recommend]
impl<T, C, V: Verdict, F: FnOnce(&T) -> V> Validator<T, C, (V,)> for F {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, value: &T, _: C) -> Result<(), Refusal> {
        self(value).verdict()
    }
}

#[diagnostic::do_not_recommend]
impl<T, C, V: Verdict, F: FnOnce(&T, C) -> V> Validator<T, C, (V, C)> for F {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, value: &T, ctx: C) -> Result<(), Refusal> {
        self(value, ctx).verdict()
    }
}

#[diagnostic::on_unimplemented(message = "`validate` must return `bool` or `Result<(), impl Display>`, not `{Self}`")]
pub trait Verdict {
    fn verdict(self) -> Result<(), Refusal>;
}

impl Verdict for bool {
    #[inline]
    fn verdict(self) -> Result<(), Refusal> {
        if self { Ok(()) } else { Err(Refusal::Silent) }
    }
}

impl<E: Display + 'static> Verdict for Result<(), E> {
    #[inline]
    fn verdict(self) -> Result<(), Refusal> {
        self.map_err(refusal)
    }
}

#[cold]
pub(super) fn refusal<E: Display + 'static>(error: E) -> Refusal {
    match (&error as &dyn Any).downcast_ref::<&'static str>() {
        Some(message) => Refusal::Message(message),
        #[cfg(feature = "alloc")]
        None => Refusal::Text(alloc::string::ToString::to_string(&error).into()),
        #[cfg(not(feature = "alloc"))]
        None => Refusal::Silent,
    }
}
