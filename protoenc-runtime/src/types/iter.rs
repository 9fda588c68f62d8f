//! Lists that are encoded from an iterator.

use super::prelude::*;

/// A list that is encoded straight from an iterator, without collecting it.
///
/// The iterator is cloned for each pass, and must yield the same items every time. If it does not, encoding fails or
/// writes the last pass's items under prefixes that agree with them.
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
        let items = self.0.clone().into_iter();
        match items.size_hint() {
            (low, high) if high == Some(low) || low == usize::MAX => low,
            _ => items.count(),
        }
    }
}

impl<I: IntoIterator<Item = T> + Clone, T: Encode<E::Codec, C>, E: Elements, C: Copy> EncodeItems<E, C> for Iter<I> {
    const SHAPE: Shape = Shape { two_pass: true, ..Shape::UNKNOWN };
    const WIDTH: Option<usize> = width::<E, _>(T::NUMBER);
    const ELEMENT: Flow = T::FLOW;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_items(&self, each: E, ctx: C, end: &mut impl WriteEnd, out: &mut Output<'_, impl Pass>) -> Outcome<usize> {
        out.stop_trial()?;
        let count = needs_count(end).then(|| self.count());
        if let Some(count) = count {
            end.begin(count, out)?;
        }
        let items = self.0.clone().into_iter();
        if out.sizes() && items.size_hint().0 == usize::MAX {
            return Err(out.fail(Cause::Bare(EncodeErrorKind::Overflow)));
        }
        if const { T::SHAPE.fixed } && out.sizes() {
            let count = count.unwrap_or_else(|| self.count());
            return out.add(count.saturating_mul(T::SHAPE.min)).map(|()| count);
        }
        let written = write_each::<T, _, _, _>(items, (each, ctx), end, out)?;
        out.confirm(count.is_none_or(|count| count == written)).map(|()| written)
    }
}

plain!(Encode items [I,] Iter<I>, HasEnd);
