//! `last = predicate`: a list whose last element says so.

use core::any::TypeId;

use super::limits::Limit;
use super::prelude::*;
use super::{DecodeItems, Eagerly, Elements, EncodeItems, Identified, Pair, ReadEnd, count_of};

/// Gives a closure the type of its argument.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn predicate<T: ?Sized, F: Fn(&T) -> bool + Copy>(is_last: F) -> F {
    is_last
}

/// The same for a map that is encoded. The closure gets a key and a value as a map's iterator gives them.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn entry_predicate<A, B>(is_last: impl Fn((&A, &B)) -> bool + Copy) -> impl Fn(&Pair<'_, A, B>) -> bool + Copy {
    move |entry| is_last((entry.0, entry.1))
}

/// The same for a map that is decoded.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn pair_predicate<A, B>(is_last: impl Fn((&A, &B)) -> bool + Copy) -> impl Fn(&(A, B)) -> bool + Copy {
    move |(key, value)| is_last((key, value))
}

/// A list that ends with the first element for which `F` holds.
#[derive(Clone, Copy)]
pub struct Last<F, L, E>(pub F, pub L, pub E);

/// The codecs `E`, each of which also asks its element whether it is the last.
#[derive(Clone, Copy)]
pub struct Asking<F, E> {
    is_last: F,
    each: E,
    /// Only an encoder knows it.
    count: usize,
}

/// One of those, with the answer that an encoder expects.
#[derive(Clone, Copy)]
pub struct Asked<F, K>(F, K, bool);

impl<F: Copy, E: Elements> Elements for Asking<F, E> {
    type Codec = Asked<F, E::Codec>;
    const UNIFORM: bool = false;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn at(self, index: usize) -> Self::Codec {
        Asked(self.is_last, self.each.at(index), index + 1 == self.count)
    }
}

impl<F: Copy, E: Elements> Identified for Asking<F, E> {
    const ID: Option<fn() -> TypeId> = None;
}

impl<T: Encode<K, C> + ?Sized, F: Fn(&T) -> bool, K, C> Encode<Asked<F, K>, C> for T {
    const SHAPE: Shape = T::SHAPE;
    const FLOW: Flow = T::FLOW;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, Asked(says, inner, is_last): Asked<F, K>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        if out.sizes() || says(self) == is_last {
            return self.write(inner, ctx, out);
        }
        let message = match is_last {
            true => "the last element does not say that it is the last",
            false => "an element says that it is the last, but more follow",
        };
        Err(out.refuse(EncodeErrorKind::Mismatch, message))
    }
}

impl<'de, T: Decode<'de, K, C>, F: Fn(&T) -> bool, K, C> Decode<'de, Asked<F, K>, C> for T {
    const SHAPE: Shape = T::SHAPE;
    const FLOW: Flow = T::FLOW;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(Asked(says, inner, _): Asked<F, K>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        let element = T::read(inner, ctx, input)?;
        input.reader.notes.was_last = says(&element);
        Ok(element)
    }
}

/// The end of a list of at most this many elements, which comes when one has said so.
#[derive(Clone, Copy)]
struct AfterLast(usize);

impl ReadEnd for AfterLast {
    /// Elements that are asked are never read in bulk.
    fn byte_len(self, input: &Input<'_, impl Mode>) -> Outcome<usize> {
        Err(input.fail(input.mark(), Cause::Bare(DecodeErrorKind::Invalid)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_at(self, index: usize, input: &Input<'_, impl Mode>) -> Outcome<bool> {
        match index > 0 && input.reader.notes.was_last {
            false if index == self.0 => {
                Err(input.fail(input.mark(), Cause::Limit(DecodeErrorKind::TooLong, index as u64 + 1, index as u64)))
            }
            is_at => Ok(is_at),
        }
    }
}

impl<T: EncodeItems<Asking<F, E>, C> + ?Sized, F, L: Limit, E, C> Encode<Last<F, L, E>, C> for T {
    const SHAPE: Shape = T::SHAPE;
    const FLOW: Flow = T::ELEMENT.then(T::ELEMENT.list(None));

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, Last(is_last, limits, each): Last<F, L, E>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        let count = count_of(self, out)?;
        if count == 0 {
            return Err(out.refuse(EncodeErrorKind::TooShort, "the list is empty, so no element can say that it ends"));
        }
        limits.check(count as u64, out)?;
        let written = self.write_items(Asking { is_last, each, count }, ctx, &mut Open, out)?;
        out.confirm(written == count)
    }
}

impl<'de, T: DecodeItems<'de, Asking<F, E>, C, Reads = Eagerly>, F, L: Limit, E, C> Decode<'de, Last<F, L, E>, C>
    for T
{
    const SHAPE: Shape = T::SHAPE;
    const FLOW: Flow = T::ELEMENT.then(T::ELEMENT.list(None));

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(Last(is_last, limits, each): Last<F, L, E>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        let start = input.mark();
        let list =
            T::read_items(Asking { is_last, each, count: 0 }, ctx, AfterLast(limits.max().min(T::CAPACITY)), input)?;
        limits.verify(list.count() as u64, start, input).map(|()| list)
    }
}
