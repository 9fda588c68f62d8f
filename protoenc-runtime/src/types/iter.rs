//! Lists that are encoded from an iterator.

use super::prelude::*;

/// A list that is encoded straight from an iterator, without collecting it.
///
/// The iterator is cloned for each pass, and must yield the same items every time. If it does not, encoding fails or
/// writes the last pass's items under prefixes that agree with them. [`OnePassIter`] spares the size pass.
///
/// ```
/// use protoenc::{Iter, WireEncode};
///
/// #[derive(WireEncode)]
/// struct Words<I> {
///     #[wire(count = u8, each(cstr))]
///     words: Iter<I>,
/// }
///
/// assert_eq!(Words { words: Iter("a bc".split(' ')) }.encode_to_vec()?, b"\x02a\0bc\0");
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Iter<I>(pub I);

impl<I: IntoIterator + Clone> Count for Iter<I> {
    const RUNS_USER_CODE: bool = true;

    #[inline]
    fn count(&self) -> usize {
        count(&self.0)
    }
}

#[inline]
fn count(items: &(impl IntoIterator + Clone)) -> usize {
    let items = items.clone().into_iter();
    match items.size_hint() {
        (low, high) if high == Some(low) || low == usize::MAX => low,
        _ => items.count(),
    }
}

impl<I: IntoIterator<Item = T> + Clone, T: Encode<E::Codec, C>, E: Elements, C: Copy> EncodeItems<E, C> for Iter<I> {
    const SHAPE: Shape = Shape { two_pass: true, ..Shape::UNKNOWN };
    const WIDTH: Option<usize> = width::<E, _>(T::NUMBER);
    const ELEMENT: Flow = T::FLOW;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_items(&self, each: E, ctx: C, end: &mut impl WriteEnd, out: &mut Output<'_, impl Pass>) -> Outcome<usize> {
        if out.is_glance() {
            return Ok(0);
        }
        out.stop_trial()?;
        write_counted(&self.0, (each, ctx), end, out)
    }
}

/// Counts the items first, if their list needs that.
#[cfg_attr(not(debug_assertions), inline(always))]
fn write_counted<T: Encode<E::Codec, C>, E: Elements, C: Copy>(
    source: &(impl IntoIterator<Item = T> + Clone),
    (each, ctx): (E, C),
    end: &mut impl WriteEnd,
    out: &mut Output<'_, impl Pass>,
) -> Outcome<usize> {
    let known = needs_count(end).then(|| count(source));
    if let Some(count) = known {
        end.begin(count, out)?;
    }
    let items = source.clone().into_iter();
    if out.sizes() && items.size_hint().0 == usize::MAX {
        return Err(out.fail(Cause::Bare(EncodeErrorKind::Overflow)));
    }
    if const { T::SHAPE.fixed } && out.sizes() {
        let count = known.unwrap_or_else(|| count(source));
        return out.add(count.saturating_mul(T::SHAPE.min)).map(|()| count);
    }
    let written = write_each::<T, _, _, _>(items, (each, ctx), end, out)?;
    out.confirm(known.is_none_or(|count| count == written)).map(|()| written)
}

plain!(Encode items [I,] Iter<I>, HasEnd);

/// An [`Iter`] that is walked only once if its output has room for the message.
///
/// Its length or count is filled in after its items, so the iterator need not know how many it has. If the room runs
/// out, or anything else in the message needs a size pass, the walk is abandoned and it goes on as an `Iter` does.
/// An iterator without an exact size is still counted first if its count or its items are measured in bits, or if
/// `each(...)` has an `align` or a run-time expression.
///
/// ```
/// use protoenc::{Formatted, OnePassIter, WireEncode};
///
/// #[derive(WireEncode)]
/// struct Row<L> {
///     #[wire(count = u8, each(len = u8))]
///     cells: L,
/// }
///
/// let cells = [0.5, f64::NAN, 12.0].into_iter().filter(|cell| cell.is_finite()).map(Formatted);
/// let mut out = Vec::with_capacity(64);
/// Row { cells: OnePassIter(cells) }.encode(&mut out)?;
/// assert_eq!(out, b"\x02\x030.5\x0212");
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct OnePassIter<I>(pub I);

impl<I: IntoIterator + Clone> Count for OnePassIter<I> {
    #[inline]
    fn count(&self) -> usize {
        count(&self.0)
    }
}

impl<I, T: Encode<E::Codec, C>, E: Elements, C: Copy> EncodeItems<E, C> for OnePassIter<I>
where
    I: IntoIterator<Item = T> + Clone,
{
    const ELEMENT: Flow = T::FLOW;
    const WIDTH: Option<usize> = width::<E, _>(T::NUMBER);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_items(&self, each: E, ctx: C, end: &mut impl WriteEnd, out: &mut Output<'_, impl Pass>) -> Outcome<usize> {
        if out.is_glance() {
            return Ok(0);
        }
        if !out.is_trial() || out.sizes() {
            return write_counted(&self.0, (each, ctx), end, out);
        }
        let (mut items, start) = (self.0.clone().into_iter(), out.mark());
        let (least, most) = items.size_hint();
        let mut known = (most == Some(least)).then_some(least);
        // Only stored bytes can change places. A codec that holds a value may be an `align`, with its type's start.
        let can_move = !T::FLOW.has_bits && out.is_settled() && size_of::<E>() == 0;
        if needs_count(end) && known.is_none() && !can_move {
            known = Some(if least == usize::MAX { least } else { items.count() });
            items = self.0.clone().into_iter();
        }
        if let (true, Some(count)) = (needs_count(end), known) {
            end.begin(count, out)?;
        }
        let written = write_each::<T, _, _, _>(items, (each, ctx), end, out)?;
        if needs_count(end) && known.is_none() {
            // The count is written after the items, and the two change places.
            let mark = out.mark();
            end.begin(written, out)?;
            out.move_before(start, mark)?;
        }
        out.confirm(known.is_none_or(|count| count == written)).map(|()| written)
    }
}

plain!(Encode items [I,] OnePassIter<I>, HasEnd);
