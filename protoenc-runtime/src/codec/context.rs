//! `ctx = expr`.

use super::prelude::*;

/// The context that a derived type gets is the one that it declares. A bound, so that a mismatch can be explained.
#[diagnostic::on_unimplemented(
    message = "this field needs a context of type `{Needed}`, but gets `{Self}`",
    label = "missing or wrong context",
    note = "add `#[wire(ctx = {Needed})]` to the enclosing type, or give this field `#[wire(ctx = expr)]`"
)]
pub trait Gives<Needed> {
    fn give(self) -> Needed;
}

#[diagnostic::do_not_recommend]
impl<C> Gives<C> for C {
    #[inline]
    fn give(self) -> C {
        self
    }
}

/// A layout under a context of its own.
#[derive(Clone, Copy)]
pub struct WithCtx<D, K>(pub D, pub K);

impl<T: Encode<K, D> + ?Sized, D, K, C> Encode<WithCtx<D, K>, C> for T {
    const SHAPE: Shape = T::SHAPE;
    const FLOW: Flow = T::FLOW;
    const MAGIC: &'static [u8] = T::MAGIC;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, WithCtx(ctx, inner): WithCtx<D, K>, _: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        self.write(inner, ctx, out)
    }

    #[inline]
    fn as_bytes(&self, WithCtx(_, inner): WithCtx<D, K>) -> Option<&[u8]> {
        self.as_bytes(inner)
    }
}

impl<'de, T: Decode<'de, K, D>, D, K, C> Decode<'de, WithCtx<D, K>, C> for T {
    const SHAPE: Shape = T::SHAPE;
    const FLOW: Flow = T::FLOW;
    const MAGIC: &'static [u8] = T::MAGIC;
    const MAX_LEN: usize = T::MAX_LEN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(WithCtx(ctx, inner): WithCtx<D, K>, _: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        T::read(inner, ctx, input)
    }
}
