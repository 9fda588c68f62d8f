//! `until` and `nul_padded`: values that end with, or are filled up with, constant bytes.

use super::elements::{DecodeItems, EncodeItems, Extent, RefusesEmpty, Watch};
use super::length::{add_size, read_given, write_enclosed};
use super::prefix::Limit;
use super::prelude::*;
use crate::raw::Text;

const CONTAINS_TERMINATOR: &str = "the value contains its terminator, which would end it early";

#[cfg_attr(not(debug_assertions), inline(always))]
fn find(terminator: &[u8], bytes: &[u8]) -> Option<usize> {
    match terminator {
        [0] => Text::before_nul(bytes).map(|text| text.bytes().len()),
        _ => bytes.windows(terminator.len()).position(|window| window == terminator),
    }
}

/// Fails because no terminator comes within `max` bytes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn unterminated<M: Mode>(terminator: &'static [u8], max: usize, input: &Input<'_, M>) -> Stop {
    let rest = input.rest();
    // The end of the input may be the start of the terminator.
    let begun = (0..terminator.len()).rev().find(|len| rest.ends_with(&terminator[..*len])).unwrap_or(0);
    if rest.len() - begun > max {
        let detail = Detail::Limit { value: max as u64 + 1, limit: max as u64 };
        return input.fail(input.mark(), DecodeErrorKind::TooLong, detail);
    }
    let detail = Detail::Unterminated { bytes: (terminator.len() - begun) as u32, terminator };
    input.fail(input.mark(), DecodeErrorKind::Incomplete, detail)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn distance<M: Mode>(terminator: &'static [u8], max: usize, input: &Input<'_, M>) -> Result<usize, Stop> {
    let searched = input.rest().get(..max.saturating_add(terminator.len())).unwrap_or(input.rest());
    find(terminator, searched).ok_or_else(|| unterminated(terminator, max, input))
}

/// Takes the bytes before the terminator.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn take_until<'de, M: Mode>(
    terminator: &'static [u8],
    max: usize,
    input: &mut Input<'de, M>,
) -> Result<&'de [u8], Stop> {
    input.take(distance(terminator, max, input)?)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn take_terminator<M: Mode>(len: usize, input: &mut Input<'_, M>) -> Result<(), Stop> {
    let start = input.mark();
    input.take(len)?;
    input.show(start, "end", None);
    Ok(())
}

/// Writes the terminator of the bytes from `start` on, which must not contain it.
#[cfg_attr(not(debug_assertions), inline(always))]
fn terminate(terminator: &[u8], start: u64, out: &mut Output<'_>) -> Result<(), Stop> {
    let len = (out.mark() - start) as usize;
    out.put_plainly(terminator)?;
    let first = find(terminator, out.since(start));
    out.unambiguous(first == Some(len), CONTAINS_TERMINATOR)
}

/// Refuses an element at whose start a reader would see the terminator. For an element shorter than the terminator,
/// that depends on what follows it.
struct AvoidsTerminator {
    terminator: &'static [u8],
    /// The starts that are too near the end to judge: bit `n` stands for the one `n` bytes back.
    undecided: u128,
}

impl AvoidsTerminator {
    /// Judges the starts that the bytes written from `start` on have decided. These begin an element if `is_element`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn judge(&mut self, start: u64, is_element: bool, out: &mut Output<'_>) -> Result<(), Stop> {
        let (len, mut starts) = (out.mark() - start, core::mem::take(&mut self.undecided) | u128::from(is_element));
        while starts != 0 {
            let back = len + u64::from(starts.trailing_zeros());
            starts &= starts - 1;
            if back < self.terminator.len() as u64 {
                self.undecided |= 1 << back;
            } else {
                let mark = out.mark() - back;
                let collides = out.since(mark).starts_with(self.terminator);
                out.unambiguous(!collides, "an element starts with the list's terminator, which would end it early")?;
            }
        }
        Ok(())
    }
}

impl Watch for AvoidsTerminator {
    const LAX: bool = false;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn written(&mut self, start: u64, out: &mut Output<'_>) -> Result<(), Stop> {
        RefusesEmpty.written(start, out)?;
        self.judge(start, true, out)
    }
}

/// `until = b".."` on a list. Its limits count elements.
#[derive(Clone, Copy, Default)]
pub struct Until<B, L, E>(pub B, pub L, pub E);

const fn terminator_shape(terminator: &[u8]) -> Shape {
    assert!(!terminator.is_empty() && terminator.len() <= 128, "a terminator has 1 to 128 bytes");
    Shape::at_least(terminator.len())
}

impl<T: EncodeItems<E, C> + ?Sized, B: Literal, L: Limit, E, C> Encode<Until<B, L, E>, C> for T {
    const SHAPE: Shape = terminator_shape(B::BYTES);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn size(&self, Until(_, limits, each): Until<B, L, E>, ctx: C, sizer: &mut Sizer<'_>) -> Result<(), Stop> {
        limits.check(self.size_items(each, ctx, sizer)? as u64, sizer.trail)?;
        sizer.add_small(const { terminator_shape(B::BYTES).min })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, Until(_, limits, each): Until<B, L, E>, ctx: C, out: &mut Output<'_>) -> Result<(), Stop> {
        if T::WIDTH == Some(1) {
            let start = out.mark();
            limits.check(self.write_items(each, ctx, &mut (), out)? as u64, out.trail)?;
            return terminate(B::BYTES, start, out);
        }
        let mut watch = AvoidsTerminator { terminator: B::BYTES, undecided: 0 };
        limits.check(self.write_items(each, ctx, &mut watch, out)? as u64, out.trail)?;
        let end = out.mark();
        out.put_plainly(B::BYTES)?;
        watch.judge(end, false, out)
    }
}

impl<'de, T: DecodeItems<'de, E, C>, B: Literal, L: Limit, E, C> Decode<'de, Until<B, L, E>, C> for T {
    const SHAPE: Shape = terminator_shape(B::BYTES);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<M: Mode>(Until(_, limits, each): Until<B, L, E>, ctx: C, input: &mut Input<'de, M>) -> Result<T, Stop> {
        let start = input.mark();
        let list = T::read_items(each, ctx, Extent::Until { terminator: B::BYTES, max: limits.max() }, input)?;
        limits.verify(list.count() as u64, start, input)?;
        take_terminator(const { terminator_shape(B::BYTES).min }, input)?;
        Ok(list)
    }
}

/// `cstr` or `until` on a value that is not a list, such as a `decimal`.
#[derive(Clone, Copy, Default)]
pub struct Delimited<B, L, K>(pub B, pub L, pub K);

impl<T: Encode<K, C> + ?Sized, B: Literal, L: Limit, K, C> Encode<Delimited<B, L, K>, C> for T {
    const SHAPE: Shape = terminator_shape(B::BYTES);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn size(&self, Delimited(_, limits, inner): Delimited<B, L, K>, ctx: C, sizer: &mut Sizer<'_>) -> Result<(), Stop> {
        limits.check(add_size(self, inner, ctx, sizer)?, sizer.trail)?;
        sizer.add_small(const { terminator_shape(B::BYTES).min })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, Delimited(_, limits, inner): Delimited<B, L, K>, ctx: C, out: &mut Output<'_>) -> Result<(), Stop> {
        let start = out.mark();
        limits.check(write_enclosed(self, inner, ctx, out)?, out.trail)?;
        terminate(B::BYTES, start, out)
    }
}

impl<'de, T: Decode<'de, K, C>, B: Literal, L: Limit, K, C> Decode<'de, Delimited<B, L, K>, C> for T {
    const SHAPE: Shape = terminator_shape(B::BYTES);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<M: Mode>(
        Delimited(_, limits, inner): Delimited<B, L, K>,
        ctx: C,
        input: &mut Input<'de, M>,
    ) -> Result<T, Stop> {
        let len = distance(B::BYTES, limits.max(), input)?;
        limits.verify(len as u64, input.mark(), input)?;
        let value = input.within(
            len,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |input| T::read(inner, ctx, input),
        )?;
        take_terminator(const { terminator_shape(B::BYTES).min }, input)?;
        Ok(value)
    }
}

/// `nul_padded = N`.
#[derive(Clone, Copy, Default)]
pub struct NulPadded<A, K>(pub A, pub K);

/// The padding that `len` bytes leave.
#[cfg_attr(not(debug_assertions), inline(always))]
fn padding(room: impl Amount, len: u64, trail: Trail<'_>) -> Result<u64, Stop> {
    let room = trail.amount(room.size())?;
    if len <= room { Ok(room - len) } else { Err(trail.beyond(EncodeErrorKind::TooLong, len, room)) }
}

impl<T: Encode<K, C> + ?Sized, A: Amount, K: Copy, C: Copy> Encode<NulPadded<A, K>, C> for T {
    const SHAPE: Shape = Shape::of(A::SIZE);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn size(&self, NulPadded(room, inner): NulPadded<A, K>, ctx: C, sizer: &mut Sizer<'_>) -> Result<(), Stop> {
        let len = add_size(self, inner, ctx, sizer)?;
        sizer.add(padding(room, len, sizer.trail)?)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, NulPadded(room, inner): NulPadded<A, K>, ctx: C, out: &mut Output<'_>) -> Result<(), Stop> {
        match self.leaf(inner).len() {
            Some(len) => padding(room, len as u64, out.trail).map(drop)?,
            None => out.vet::<_, NulPadded<A, K>, _>(self, NulPadded(room, inner), ctx)?,
        }
        let start = out.mark();
        let len = write_enclosed(self, inner, ctx, out)?;
        let has_nul = Text::before_nul(out.since(start)).is_some();
        out.unambiguous(!has_nul, crate::encode::CONTAINS_NUL)?;
        out.put_zeros(usize::try_from(padding(room, len, out.trail)?).unwrap_or(usize::MAX))
    }
}

impl<'de, T: Decode<'de, K, C>, A: Amount, K, C> Decode<'de, NulPadded<A, K>, C> for T {
    const SHAPE: Shape = Shape::of(A::SIZE);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<M: Mode>(NulPadded(room, inner): NulPadded<A, K>, ctx: C, input: &mut Input<'de, M>) -> Result<T, Stop> {
        let room = read_given(room, (), input)?;
        let bytes = input.peek(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |input| input.take(room),
        )?;
        let len = find(&[0], bytes).unwrap_or(room);
        let value = input.within(
            len,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |input| T::read(inner, ctx, input),
        )?;
        super::filler::skip(room - len, input)?;
        Ok(value)
    }
}
