//! `until`: values that end with constant bytes.

use super::length::{read_enclosed, write_enclosed};
use super::limits::Limit;
use super::list::{Locates, Reads};
use super::prelude::*;
use super::{DecodeItems, EncodeItems, ReadEnd, WriteEnd};
use crate::raw::Text;

/// The bytes that end a value of at most `max` elements.
#[derive(Clone, Copy)]
pub(super) struct Terminator {
    pub(super) bytes: &'static [u8],
    pub(super) max: usize,
}

const fn shape(terminator: &[u8]) -> Shape {
    assert!(!terminator.is_empty() && terminator.len() <= 128, "a terminator has 1 to 128 bytes");
    Shape::at_least(terminator.len())
}

impl Terminator {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn of<B: Literal>(limits: impl Limit) -> Self {
        const { shape(B::BYTES) };
        Self { bytes: B::BYTES, max: limits.max() }
    }

    /// The same for a type that has room for only `capacity` elements.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn within(self, capacity: usize) -> Self {
        Self { max: self.max.min(capacity), ..self }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn find(self, bytes: &[u8]) -> Option<usize> {
        match self.bytes {
            [0] => Text::before_nul(bytes).map(|text| text.bytes().len()),
            _ => bytes.windows(self.bytes.len()).position(|window| window == self.bytes),
        }
    }

    /// Writes it after the bytes from `start` on, which must not contain it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_after(self, start: usize, out: &mut Output<'_, impl Pass>) -> Outcome {
        let len = out.mark() - start;
        out.put_block(self.bytes)?;
        let first = self.find(out.since(start));
        out.unambiguous(first == Some(len), "the value contains its terminator, which would end it early")
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn take(self, input: &mut Input<'_, impl Mode>) -> Outcome {
        let start = input.mark();
        input.take(self.bytes.len())?;
        input.show(start, "end", None);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn too_long(self, input: &Input<'_, impl Mode>) -> Stop {
        input.fail(input.mark(), Cause::Limit(DecodeErrorKind::TooLong, self.max as u64 + 1, self.max as u64))
    }

    /// Fails because it does not come in time.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn missing(self, input: &Input<'_, impl Mode>) -> Stop {
        let (Self { bytes, max }, rest) = (self, input.rest());
        // The end of the input may be the start of the terminator.
        let begun = (0..bytes.len()).rev().find(|len| rest.ends_with(&bytes[..*len])).unwrap_or(0);
        if rest.len() - begun > max {
            return self.too_long(input);
        }
        #[cfg(feature = "std")]
        let cause = Cause::Awaited(DecodeErrorKind::Incomplete, (bytes.len() - begun) as u32, bytes);
        #[cfg(not(feature = "std"))]
        let cause = Cause::Needed(DecodeErrorKind::Incomplete, bytes.len() - begun);
        input.fail(input.mark(), cause)
    }
}

impl ReadEnd for Terminator {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn byte_len(self, input: &Input<'_, impl Mode>) -> Outcome<usize> {
        let searched = input.rest().get(..self.max.saturating_add(self.bytes.len())).unwrap_or(input.rest());
        let Some(len) = self.find(searched) else { return Err(self.missing(input)) };
        Ok(len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_at(self, index: usize, input: &Input<'_, impl Mode>) -> Outcome<bool> {
        match input.starts_with(self.bytes)? {
            false if index == self.max => Err(self.too_long(input)),
            is_at => Ok(is_at),
        }
    }
}

/// The end of a list that is read later, which then has to check its least count and take its terminator.
#[derive(Clone, Copy)]
struct Pending {
    terminator: Terminator,
    min: u64,
}

impl ReadEnd for Pending {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn byte_len(self, input: &Input<'_, impl Mode>) -> Outcome<usize> {
        self.terminator.byte_len(input)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_at(self, index: usize, input: &Input<'_, impl Mode>) -> Outcome<bool> {
        self.terminator.is_at(index, input)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self, count: usize, start: usize, input: &mut Input<'_, impl Mode>) -> Outcome {
        if (count as u64) < self.min {
            return Err(input.fail(start, Cause::Limit(DecodeErrorKind::TooShort, count as u64, self.min)));
        }
        self.terminator.take(input)
    }
}

/// Refuses an element at whose start a reader would see the terminator. For an element shorter than the terminator,
/// that depends on what follows it. Bytes need no such care, as they are searched in one go.
#[derive(Clone, Copy)]
struct Guard<L, const OF_BYTES: bool> {
    terminator: &'static [u8],
    limits: L,
    /// The starts that are too near the end to judge: bit `n` stands for the one `n` bytes back.
    undecided: u128,
}

impl<L, const OF_BYTES: bool> Guard<L, OF_BYTES> {
    /// Judges the starts that the bytes written from `start` on have decided. These begin an element if `is_element`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn judge(&mut self, start: usize, is_element: bool, out: &mut Output<'_, impl Pass>) -> Outcome {
        let (len, mut starts) = (out.mark() - start, core::mem::take(&mut self.undecided) | u128::from(is_element));
        while starts != 0 {
            let back = len + starts.trailing_zeros() as usize;
            starts &= starts - 1;
            if back < self.terminator.len() {
                self.undecided |= 1 << back;
            } else {
                let collides = out.since(out.mark() - back).starts_with(self.terminator);
                out.unambiguous(!collides, "an element starts with the list's terminator, which would end it early")?;
            }
        }
        Ok(())
    }
}

impl<L: Limit, const OF_BYTES: bool> WriteEnd for Guard<L, OF_BYTES> {
    const IS_LAX: bool = OF_BYTES;

    /// Refuses too long a list before it is written. An `Iter` is checked only afterwards.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin(&mut self, count: usize, out: &mut Output<'_, impl Pass>) -> Outcome {
        self.limits.check(count as u64, out)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn element(&mut self, start: usize, out: &mut Output<'_, impl Pass>) -> Outcome {
        Open.element(start, out)?;
        self.judge(start, true, out)
    }
}

/// `until = b".."` on a list. Its limits count elements.
#[derive(Clone, Copy, Default)]
pub struct Until<B, L, E, F>(pub B, pub L, pub E, pub F);

impl<T: EncodeItems<E, C> + ?Sized, B: Literal, L: Limit, E, F, C> Encode<Until<B, L, E, F>, C> for T {
    const FLOW: Flow = T::ELEMENT.bytewise();
    const SHAPE: Shape = shape(B::BYTES);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, Until(_, limits, each, _): Until<B, L, E, F>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        let (start, terminator) = (out.mark(), Terminator::of::<B>(limits));
        if const { matches!(T::WIDTH, Some(1)) } {
            let mut guard = Guard::<L, true> { terminator: B::BYTES, limits, undecided: 0 };
            limits.check(self.write_items(each, ctx, &mut guard, out)? as u64, out)?;
            return terminator.put_after(start, out);
        }
        let mut guard = Guard::<L, false> { terminator: B::BYTES, limits, undecided: 0 };
        limits.check(self.write_items(each, ctx, &mut guard, out)? as u64, out)?;
        let end = out.mark();
        out.put_block(B::BYTES)?;
        guard.judge(end, false, out)
    }
}

impl<'de, T: DecodeItems<'de, E, C>, B: Literal, L: Limit, E, F: Locates<T::Reads>, C> Decode<'de, Until<B, L, E, F>, C>
    for T
{
    const FLOW: Flow = T::ELEMENT.bytewise();
    const SHAPE: Shape = shape(B::BYTES);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(Until(_, limits, each, _): Until<B, L, E, F>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        let (start, terminator) = (input.mark(), Terminator::of::<B>(limits).within(T::CAPACITY));
        if const { T::Reads::IS_LAZY } {
            let (min, _) = input.amount(limits.range())?;
            return T::read_items(each, ctx, Pending { terminator, min }, input);
        }
        let list = T::read_items(each, ctx, terminator, input)?;
        limits.verify(list.count() as u64, start, input)?;
        terminator.take(input).map(|()| list)
    }
}

/// `cstr` or `until` on a value that is not a list, such as a `decimal`.
#[derive(Clone, Copy, Default)]
pub struct Delimited<B, L, K>(pub B, pub L, pub K);

impl<T: Encode<K, C> + ?Sized, B: Literal, L: Limit, K, C> Encode<Delimited<B, L, K>, C> for T {
    const SHAPE: Shape = shape(B::BYTES);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(
        &self,
        Delimited(_, limits, inner): Delimited<B, L, K>,
        ctx: C,
        out: &mut Output<'_, impl Pass>,
    ) -> Outcome {
        let start = out.mark();
        limits.check(write_enclosed(self, (inner, ctx), limits.max(), out)? as u64, out)?;
        Terminator::of::<B>(limits).put_after(start, out)
    }
}

impl<'de, T: Decode<'de, K, C>, B: Literal, L: Limit, K, C> Decode<'de, Delimited<B, L, K>, C> for T {
    const SHAPE: Shape = shape(B::BYTES);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(Delimited(_, limits, inner): Delimited<B, L, K>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        let terminator = Terminator::of::<B>(limits);
        let len = terminator.byte_len(input)?;
        limits.verify(len as u64, input.mark(), input)?;
        let value = read_enclosed((inner, ctx), len, input)?;
        terminator.take(input).map(|()| value)
    }
}
