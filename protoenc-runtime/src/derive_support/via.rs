//! `via = Wire`: a value that is sent as another.

use core::fmt::Display;
use core::marker::PhantomData;

use super::validate::{Refusal, refusal};
use crate::codec::prelude::*;
use crate::codec::{Elements, Identified, Is};

const REFUSED: &str = "the conversion refuses this value";

/// A value that the conversion `V` turns into one with the layout `K`.
#[derive(Clone, Copy, Default)]
pub struct Via<V, K>(pub V, pub K);

/// One codec for all elements, like `Each`, but one that may have a lifetime. A `List` cannot recognise it then.
#[derive(Clone, Copy, Default)]
pub struct EachUnnamed<K>(pub K);

impl<K: Copy> Elements for EachUnnamed<K> {
    type Codec = K;
    const UNIFORM: bool = true;

    #[inline]
    fn at(self, _: usize) -> K {
        self.0
    }
}

impl<K: Copy> Identified for EachUnnamed<K> {
    const ID: Option<fn() -> core::any::TypeId> = None;
}

/// Names a wire type that may borrow from its value for `'v`.
pub trait Lend<'v> {
    type Wire;
}

#[diagnostic::on_unimplemented(message = "`{T}` does not convert into the type that `via` names")]
pub trait IntoWire<T: ?Sized>: for<'v> Lend<'v> {
    fn into_wire<'v>(self, value: &'v T) -> Result<<Self as Lend<'v>>::Wire, Refusal>;

    /// The same, with a failure reported.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn convert<'v>(self, value: &'v T, out: &Output<'_, impl Pass>) -> Outcome<<Self as Lend<'v>>::Wire>
    where
        Self: Sized,
    {
        self.into_wire(value).map_err(|refusal| out.refused(refusal))
    }
}

/// The same as one bound, for a wire type that does not borrow.
pub trait IntoOwned<T: ?Sized, W>: IntoWire<T> + for<'v> Lend<'v, Wire = W> {}

impl<V: IntoWire<T> + for<'v> Lend<'v, Wire = W>, T: ?Sized, W> IntoOwned<T, W> for V {}

#[diagnostic::on_unimplemented(message = "the type that `via` names does not convert into `{T}`")]
pub trait FromWire<T> {
    type Wire;

    fn into_value(self, wire: Self::Wire) -> Result<T, Refusal>;
}

impl<T: ?Sized, V: IntoWire<T>, K, C> Encode<Via<V, K>, C> for T
where
    for<'v> <V as Lend<'v>>::Wire: Encode<K, C>,
{
    const SHAPE: Shape = <<V as Lend<'_>>::Wire as Encode<K, C>>::SHAPE;
    const FLOW: Flow = <<V as Lend<'_>>::Wire as Encode<K, C>>::FLOW;
    const MAGIC: &'static [u8] = <<V as Lend<'_>>::Wire as Encode<K, C>>::MAGIC;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, Via(conversion, inner): Via<V, K>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        if out.is_glance() {
            return Ok(());
        }
        conversion.convert(self, out)?.write(inner, ctx, out)
    }
}

impl<'de, T, V: FromWire<T, Wire: Decode<'de, K, C>>, K, C> Decode<'de, Via<V, K>, C> for T {
    const SHAPE: Shape = <V::Wire as Decode<'de, K, C>>::SHAPE;
    const FLOW: Flow = <V::Wire as Decode<'de, K, C>>::FLOW;
    const MAGIC: &'static [u8] = <V::Wire as Decode<'de, K, C>>::MAGIC;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(Via(conversion, inner): Via<V, K>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        let start = input.mark();
        conversion.into_value(Decode::read(inner, ctx, input)?).map_err(|refusal| input.refused(start, refusal))
    }
}

/// Converts with `TryFrom`, which covers `From`. The answer `Q` says whether its error can be shown.
pub struct Standard<W, Q>(PhantomData<fn() -> (W, Q)>);

always_copy!([W, Q] Standard<W, Q> = Self(PhantomData));

/// Turns the error `E` into a message.
pub trait Words<E> {
    fn refusal(error: E) -> Refusal;
}

impl<E: Display + 'static> Words<E> for Is<true> {
    #[inline]
    fn refusal(error: E) -> Refusal {
        refusal(error)
    }
}

impl<E> Words<E> for Is<false> {
    #[inline]
    fn refusal(_: E) -> Refusal {
        Refusal::Message(REFUSED)
    }
}

impl<W, Q> Lend<'_> for Standard<W, Q> {
    type Wire = W;
}

impl<T: Clone, W: TryFrom<T>, Q: Words<W::Error>> IntoWire<T> for Standard<W, Q> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn into_wire(self, value: &T) -> Result<W, Refusal> {
        W::try_from(value.clone()).map_err(Q::refusal)
    }
}

impl<T: TryFrom<W>, W, Q: Words<T::Error>> FromWire<T> for Standard<W, Q> {
    type Wire = W;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn into_value(self, wire: W) -> Result<T, Refusal> {
        T::try_from(wire).map_err(Q::refusal)
    }
}

/// Converts with the closure `F`. To decode, `W` is the wire type. To encode it is a `dyn Lend`, which is a way to write
/// a type with a lifetime left open.
pub struct Custom<W: ?Sized, F>(F, PhantomData<fn(&W)>);

always_copy!([W: ?Sized, F: Copy] Custom<W, F>);

impl<W: ?Sized, F> Custom<W, F> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn encoding<T: ?Sized>(convert: F) -> Self
    where
        W: for<'v> Lend<'v>,
        F: for<'v> Fn(&'v T) -> Result<<W as Lend<'v>>::Wire, Refusal>,
    {
        Self(convert, PhantomData)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn decoding<T>(convert: F) -> Self
    where
        W: Sized,
        F: Fn(W) -> Result<T, Refusal>,
    {
        Self(convert, PhantomData)
    }
}

impl<'v, W: Lend<'v> + ?Sized, F> Lend<'v> for Custom<W, F> {
    type Wire = W::Wire;
}

impl<T: ?Sized, W: for<'v> Lend<'v> + ?Sized, F> IntoWire<T> for Custom<W, F>
where
    F: for<'v> Fn(&'v T) -> Result<<W as Lend<'v>>::Wire, Refusal>,
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn into_wire<'v>(self, value: &'v T) -> Result<<Self as Lend<'v>>::Wire, Refusal> {
        self.0(value)
    }
}

impl<T, W, F: Fn(W) -> Result<T, Refusal>> FromWire<T> for Custom<W, F> {
    type Wire = W;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn into_value(self, wire: W) -> Result<T, Refusal> {
        self.0(wire)
    }
}

/// Calls a user's closure, which so learns the type of its argument.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn apply<A, R>(argument: A, function: impl FnOnce(A) -> R) -> R {
    function(argument)
}

/// What `into` and `from` may return for a `T`. `Form` only keeps the implementations apart.
#[diagnostic::on_unimplemented(
    message = "this conversion gives `{Self}`, but must give `{T}`, or an `Option` or a `Result` of it",
    label = "wrong result"
)]
pub trait Converted<T, Form> {
    type Error;

    fn into_result(self) -> Result<T, Self::Error>;
}

#[diagnostic::do_not_recommend]
impl<T> Converted<T, [(); 0]> for T {
    type Error = core::convert::Infallible;

    #[inline]
    fn into_result(self) -> Result<T, Self::Error> {
        Ok(self)
    }
}

#[diagnostic::do_not_recommend]
impl<T> Converted<T, [(); 1]> for Option<T> {
    type Error = &'static str;

    #[inline]
    fn into_result(self) -> Result<T, Self::Error> {
        self.ok_or(REFUSED)
    }
}

#[diagnostic::do_not_recommend]
impl<T, E> Converted<T, [(); 2]> for Result<T, E> {
    type Error = E;

    #[inline]
    fn into_result(self) -> Self {
        self
    }
}

/// `Failure(error).refusal()` has the error's message if it is `Display`, without requiring that: an inherent method
/// comes before the one of [`Wordless`].
pub struct Failure<E>(pub E);

impl<E: Display + 'static> Failure<E> {
    #[inline]
    pub fn refusal(self) -> Refusal {
        refusal(self.0)
    }
}

pub trait Wordless: Sized {
    #[inline]
    fn refusal(self) -> Refusal {
        Refusal::Message(REFUSED)
    }
}

impl<E> Wordless for Failure<E> {}
