//! `null`, `some_if`, `trailing` and `when`: values that may be absent.

use super::prelude::*;
use super::{Count, FromInt, Int, Repr};

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an `Option`",
    note = "`null`, `some_if` and `trailing` go on an `Option`; for a list of them, write `each(...)`",
    note = "to leave out a field of another type, use `when = expr`"
)]
pub trait Optional {
    type Inner;

    fn as_option(&self) -> Option<&Self::Inner>;
}

#[diagnostic::do_not_recommend]
impl<T> Optional for Option<T> {
    type Inner = T;

    #[inline]
    fn as_option(&self) -> Option<&T> {
        self.as_ref()
    }
}

impl<T: Count> Count for Option<T> {
    const RUNS_USER_CODE: bool = T::RUNS_USER_CODE;

    #[inline]
    fn count(&self) -> usize {
        self.as_ref().map_or(0, T::count)
    }
}

#[inline]
pub fn is_some<T: Optional>(value: &T) -> bool {
    value.as_option().is_some()
}

/// `null = N`: `None` is that value of the integer `I`, with which `K` starts.
#[derive(Clone, Copy, Default)]
pub struct Null<I, N, K>(pub I, pub N, pub K);

impl<T: Optional<Inner: Encode<K, C>> + ?Sized, I: Int<C>, N: Amount, K, C: Copy> Encode<Null<I, N, K>, C> for T {
    const FLOW: Flow = I::FLOW.or(<T::Inner as Encode<K, C>>::FLOW);
    const SHAPE: Shape = I::SHAPE.or(<T::Inner as Encode<K, C>>::SHAPE);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, codec: Null<I, N, K>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        match self.as_option() {
            Some(value) => value.write(codec.2, ctx, out),
            None => out.amount(codec.1.get())?.write(Repr(codec.0), ctx, out),
        }
    }
}

impl<'de, T: Decode<'de, K, C>, I: Int<C>, N: Amount, K, C: Copy> Decode<'de, Null<I, N, K>, C> for Option<T> {
    const FLOW: Flow = I::FLOW.or(T::FLOW);
    const SHAPE: Shape = I::SHAPE.or(T::SHAPE);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(Null(int, null, inner): Null<I, N, K>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
        let (start, rest, bits) = (input.bit_mark(), input.rest(), input.bits);
        // A `repr` may be wider than the integer's own type; `inner` applies the true limit when it reads again.
        let target = if I::SHAPE.fixed { I::Value::TARGET } else { u128::TARGET };
        let raw = int.read(target.small(), ctx, input)?;
        if raw == Wide::signed(input.amount(null.get())?) {
            input.show_bits(start, "", Some(&None::<()>));
            return Ok(None);
        }
        input.reader.rest = rest;
        if const { I::FLOW.has_bits } {
            input.bits = bits;
        }
        T::read(inner, ctx, input).map(Some)
    }
}

/// `null = b".."`: `None` is these bytes.
#[derive(Clone, Copy, Default)]
pub struct NullBytes<B, K>(pub B, pub K);

impl<T: Optional<Inner: Encode<K, C>> + ?Sized, B: Literal, K, C> Encode<NullBytes<B, K>, C> for T {
    const FLOW: Flow = Flow::BYTES.or(<T::Inner as Encode<K, C>>::FLOW);
    const SHAPE: Shape = Shape::exactly(B::BYTES.len()).or(<T::Inner as Encode<K, C>>::SHAPE);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, NullBytes(_, inner): NullBytes<B, K>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        let Some(value) = self.as_option() else { return out.put_block(B::BYTES) };
        let start = out.mark();
        value.write(inner, ctx, out)?;
        if <T::Inner as Encode<K, C>>::SHAPE.never_first == B::BYTES.first().copied() {
            return Ok(());
        }
        // A value that is a mere start of the null could be completed by what follows it.
        let collides = out.since(start).iter().zip(B::BYTES).all(|(byte, null)| byte == null);
        out.unambiguous(!collides, "the value starts like the bytes that mean `None`")
    }
}

impl<'de, T: Decode<'de, K, C>, B: Literal, K, C> Decode<'de, NullBytes<B, K>, C> for Option<T> {
    const FLOW: Flow = Flow::BYTES.or(T::FLOW);
    const SHAPE: Shape = Shape::exactly(B::BYTES.len()).or(T::SHAPE);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(NullBytes(_, inner): NullBytes<B, K>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
        if !input.starts_with(B::BYTES)? {
            if const { T::SHAPE.min < B::BYTES.len() } {
                input.note_rivals(const { &[B::BYTES] }, 0);
            }
            return T::read(inner, ctx, input).map(Some);
        }
        let start = input.mark();
        input.take(B::BYTES.len())?;
        input.show(start, "", Some(&None::<()>));
        Ok(None)
    }
}

/// `some_if = expr`. It has a codec only if the condition holds, since the codec's own expressions may rely on that.
#[derive(Clone, Copy)]
pub struct SomeIf<K>(pub Option<K>);

impl<T: Optional<Inner: Encode<K, C>> + ?Sized, K, C> Encode<SomeIf<K>, C> for T {
    const FLOW: Flow = <T::Inner as Encode<K, C>>::FLOW.optional();
    const SHAPE: Shape = Shape::UNKNOWN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, codec: SomeIf<K>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        match (self.as_option(), codec.0) {
            (Some(value), Some(inner)) => value.write(inner, ctx, out),
            (Some(_), None) => Err(out.refuse(EncodeErrorKind::Mismatch, "it is `Some`, but its `some_if` is false")),
            (None, Some(_)) => Err(out.refuse(EncodeErrorKind::Mismatch, "it is `None`, but its `some_if` is true")),
            (None, None) => Ok(()),
        }
    }
}

impl<'de, T: Decode<'de, K, C>, K, C> Decode<'de, SomeIf<K>, C> for Option<T> {
    const FLOW: Flow = T::FLOW.optional();
    const SHAPE: Shape = Shape::UNKNOWN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(SomeIf(inner): SomeIf<K>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
        let Some(inner) = inner else { return Ok(None) };
        T::read(inner, ctx, input).map(Some)
    }
}

/// `trailing`.
#[derive(Clone, Copy, Default)]
pub struct Trailing<K>(pub K);

impl<T: Optional<Inner: Encode<K, C>> + ?Sized, K, C> Encode<Trailing<K>, C> for T {
    const FLOW: Flow = Flow::BYTES.or(<T::Inner as Encode<K, C>>::FLOW);
    const SHAPE: Shape = Shape::UNKNOWN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, Trailing(inner): Trailing<K>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        let Some(value) = self.as_option() else {
            out.leave_open(0);
            return Ok(());
        };
        let start = out.mark();
        value.write(inner, ctx, out)?;
        let has_bits = const { <T::Inner as Encode<K, C>>::FLOW.has_bits } && out.spare_bits() > 0;
        out.unambiguous(out.mark() != start || has_bits, "a `Some` that takes no bytes would read back as `None`")
    }
}

impl<'de, T: Decode<'de, K, C>, K, C> Decode<'de, Trailing<K>, C> for Option<T> {
    const FLOW: Flow = Flow::BYTES.or(T::FLOW);
    const SHAPE: Shape = Shape::UNKNOWN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(Trailing(inner): Trailing<K>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
        if input.rest().is_empty() {
            input.reader.notes.open(input.reader.lengths);
            return Ok(None);
        }
        T::read(inner, ctx, input).map(Some)
    }
}

/// `when = expr` on the elements of a list. On a field it is a plain `if`.
#[derive(Clone, Copy)]
pub struct When<K, D>(pub Option<K>, pub D);

/// Makes the value of an absent element.
pub trait Fallback<T> {
    fn make(self) -> T;
}

#[derive(Clone, Copy)]
pub struct UseDefault;

impl<T: Default> Fallback<T> for UseDefault {
    #[inline]
    fn make(self) -> T {
        T::default()
    }
}

impl<T, F: FnOnce() -> T> Fallback<T> for F {
    #[inline]
    fn make(self) -> T {
        self()
    }
}

impl<T: Encode<K, C> + ?Sized, K, D, C> Encode<When<K, D>, C> for T {
    const FLOW: Flow = T::FLOW.optional();
    const SHAPE: Shape = Shape::UNKNOWN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, When(inner, _): When<K, D>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        let Some(inner) = inner else { return Ok(()) };
        self.write(inner, ctx, out)
    }
}

impl<'de, T: Decode<'de, K, C>, K, D: Fallback<T>, C> Decode<'de, When<K, D>, C> for T {
    const FLOW: Flow = T::FLOW.optional();
    const SHAPE: Shape = Shape::UNKNOWN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(When(inner, fallback): When<K, D>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        let Some(inner) = inner else { return Ok(fallback.make()) };
        T::read(inner, ctx, input)
    }
}
