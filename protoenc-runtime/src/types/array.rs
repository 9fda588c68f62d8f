//! Arrays.

use super::prelude::*;

impl<T, const N: usize> Array for [T; N] {}

impl<T, const N: usize> Count for [T; N] {
    const LEN: Option<usize> = Some(N);

    #[inline]
    fn count(&self) -> usize {
        N
    }
}

impl<T: Encode<E::Codec, C>, E: Elements, C: Copy, const N: usize> EncodeItems<E, C> for [T; N] {
    const SHAPE: Shape = T::SHAPE.times(N);
    const ELEMENT: Flow = T::FLOW;
    const WIDTH: Option<usize> = <[T] as EncodeItems<E, C>>::WIDTH;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_items(&self, each: E, ctx: C, end: &mut impl WriteEnd, out: &mut Output<'_, impl Pass>) -> Outcome<usize> {
        let bytes = <[T] as EncodeItems<E, C>>::items_as_bytes(self).filter(|_| is_lax(end));
        let Some(bytes) = bytes else { return self.as_slice().write_items(each, ctx, end, out) };
        end.begin(N, out)?;
        out.put_block(bytes).map(|()| N)
    }

    #[inline]
    fn items_as_bytes(&self) -> Option<&[u8]> {
        <[T] as EncodeItems<E, C>>::items_as_bytes(self)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
const fn is_lax<W: WriteEnd>(_: &W) -> bool {
    W::IS_LAX
}

plain!(Encode items [T, const N: usize,] [T; N], Place);

#[diagnostic::do_not_recommend]
impl<T: WireEncode, const N: usize> WireEncode for [T; N] {
    type Context = T::Context;
}

#[diagnostic::do_not_recommend]
impl<'de, T: WireDecode<'de>, const N: usize> WireDecode<'de> for [T; N] {
    type Context = T::Context;
}

/// Refuses a count other than an array's own.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn check_count(count: usize, own: usize, start: usize, input: &Input<'_, impl Mode>) -> Outcome {
    if count == own {
        return Ok(());
    }
    Err(input.fail(start, Cause::Differs(DecodeErrorKind::InvalidLength, count as u64, own as u64)))
}

/// The end of an array of `N` elements. Only a terminator `R` has to be looked for as well.
#[derive(Clone, Copy)]
struct Full<R, const N: usize>(R);

impl<R: ReadEnd, const N: usize> Full<R, N> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(end: R, input: &Input<'_, impl Mode>) -> Outcome<Self> {
        check_count(end.count().unwrap_or(N), N, input.mark(), input).map(|()| Self(end))
    }
}

impl<R: ReadEnd, const N: usize> ReadEnd for Full<R, N> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn count(self) -> Option<usize> {
        (R::IS_OPEN || self.0.count().is_some()).then_some(N)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn byte_len(self, input: &Input<'_, impl Mode>) -> Outcome<usize> {
        if self.count().is_some() { Ok(N) } else { self.0.byte_len(input) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_at(self, index: usize, input: &Input<'_, impl Mode>) -> Outcome<bool> {
        if self.count().is_some() {
            return Ok(index == N);
        }
        match self.0.is_at(index, input)? {
            false if index == N => {
                Err(input.fail(input.mark(), Cause::Limit(DecodeErrorKind::TooLong, N as u64 + 1, N as u64)))
            }
            is_at => Ok(is_at),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty_element(self, input: &mut Input<'_, impl Mode>) -> Outcome {
        if self.count().is_some() { Ok(()) } else { self.0.empty_element(input) }
    }
}

impl<'de, T: Decode<'de, E::Codec, C>, E: Elements, C: Copy, const N: usize> DecodeItems<'de, E, C> for [T; N] {
    type Reads = Eagerly;
    const SHAPE: Shape = T::SHAPE.times(N);
    const ELEMENT: Flow = T::FLOW;
    const WIDTH: Option<usize> = width::<E, _>(T::NUMBER);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_items(each: E, ctx: C, end: impl ReadEnd, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
        let (start, end) = (input.mark(), Full::<_, N>::new(end, input)?);
        if let (Some(number), true) = (const { uniform::<E, _>(T::NUMBER) }, end.count().is_some()) {
            if let Some(bytes) = end.take_numbers(number.width, input)? {
                return number.array(each.at(0), bytes).ok_or_else(Stop::now);
            }
        }
        read_each((each, ctx), end, start, input)
    }

    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_items_boxed(
        each: E,
        ctx: C,
        end: impl ReadEnd,
        input: &mut Input<'de, impl Mode>,
    ) -> Outcome<alloc::boxed::Box<Self>> {
        let (start, end) = (input.mark(), Full::<_, N>::new(end, input)?);
        let items = alloc::vec::Vec::read_items(each, ctx, end, input)?;
        check_count(items.len(), N, start, input)?;
        items.try_into().map_err(|_| Stop::now())
    }
}

/// A function of its own, so that in a debug build an array of numbers does not pay for the stack that this takes.
#[cfg_attr(not(debug_assertions), inline(always))]
fn read_each<'de, T: Decode<'de, E::Codec, C>, E: Elements, C: Copy, const N: usize>(
    codec: (E, C),
    end: Full<impl ReadEnd, N>,
    start: usize,
    input: &mut Input<'de, impl Mode>,
) -> Outcome<[T; N]> {
    let mut slots = [const { None }; N];
    if end.count().is_some() {
        input.require(const { T::SHAPE.times(N).min })?;
    }
    let count = walk(
        codec,
        end,
        input,
        #[cfg_attr(not(debug_assertions), inline(always))]
        |index, item| {
            if let Some(slot) = slots.get_mut(index) {
                *slot = Some(item);
            }
        },
    )?;
    check_count(count, N, start, input)?;
    Ok(slots.map(|slot| slot.unwrap_or_else(|| unreachable!("every slot has been filled"))))
}

plain!(Decode items [T, const N: usize,] [T; N], Place);

impl<'de: 'a, 'a, O, F, C, const N: usize> Decode<'de, Plain<O, F>, C> for &'a [u8; N] {
    const SHAPE: Shape = Shape::exactly(N);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(_: Plain<O, F>, _: C, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
        let bytes = input.take_array()?;
        input.show_bytes("", bytes);
        Ok(bytes)
    }
}
