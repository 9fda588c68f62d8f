//! The loop that writes a list's elements.

use super::{Count, EMPTY_ELEMENT, Elements};
use crate::codec::prelude::*;

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list that can be encoded",
    note = "`count`, `until` and `each` take a slice, an array, a `Vec`, a `List` or an `Iter`",
    note = "an `Option` of one also needs `null = ...`, `some_if = ...` or `trailing`"
)]
pub trait EncodeItems<E, C>: Count {
    /// Of all the elements together.
    const SHAPE: Shape = Shape::UNKNOWN;
    const ELEMENT: Flow = Flow::BYTES;
    /// Of one element, if it is a plain number.
    const WIDTH: Option<usize>;

    /// Tells `end` the count, writes the elements, and returns how many there were.
    fn write_items(&self, each: E, ctx: C, end: &mut impl WriteEnd, out: &mut Output<'_, impl Pass>) -> Outcome<usize>;

    /// As [`Encode::as_bytes`].
    #[inline]
    fn items_as_bytes(&self) -> Option<&[u8]> {
        None
    }
}

/// What the way in which a list ends asks of its writer.
pub trait WriteEnd: Copy {
    /// Whether [`begin`](Self::begin) has to be called even where counting costs a pass.
    /// A trial may then call it after the elements, and move what it writes to before them.
    const NEEDS_COUNT: bool = false;
    /// Whether any element that takes bytes will do, so that such elements can be written in bulk.
    const IS_LAX: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin(&mut self, _count: usize, _out: &mut Output<'_, impl Pass>) -> Outcome {
        Ok(())
    }

    /// Checks the element that has been written from `start` on.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn element(&mut self, start: usize, out: &mut Output<'_, impl Pass>) -> Outcome {
        out.unambiguous(out.mark() != start, EMPTY_ELEMENT)
    }
}

impl WriteEnd for Open {}

/// For an array, whose type gives the count.
impl WriteEnd for Closed {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn element(&mut self, _: usize, _: &mut Output<'_, impl Pass>) -> Outcome {
        Ok(())
    }
}

/// Counts a list.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn count_of<T: Count + ?Sized>(list: &T, out: &Output<'_, impl Pass>) -> Outcome<usize> {
    if T::RUNS_USER_CODE {
        out.stop_trial()?;
    }
    Ok(list.count())
}

/// Writes the elements one by one, and returns their count.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write_each<T: Encode<E::Codec, C>, E: Elements, C: Copy, W: WriteEnd>(
    items: impl Iterator<Item: core::borrow::Borrow<T>>,
    (each, ctx): (E, C),
    end: &mut W,
    out: &mut Output<'_, impl Pass>,
) -> Outcome<usize> {
    let mut index = 0;
    if out.is_glance() {
        return Ok(index);
    }
    let narrowed = out.narrow();
    for item in items {
        let start = out.bit_mark();
        let mut result = T::write(core::borrow::Borrow::borrow(&item), each.at(index), ctx, out);
        if const { !W::IS_LAX || T::SHAPE.min == 0 } && result.is_ok() && !out.sizes() {
            if const { !W::IS_LAX || !T::FLOW.has_bits } {
                result = end.element(start.bytes, out);
            } else if out.bits_since(start) == 0 {
                // Bits move the mark only once they are stored.
                result = out.store_bits().and_then(|()| end.element(out.mark(), out));
            }
        }
        if const { W::NEEDS_COUNT && T::SHAPE.min == 0 } && out.sizes() && out.mark() == start.bytes {
            // The limit on elements without bytes grows with their position.
            out.pin();
        }
        if let Err(stop) = result {
            out.unwind(Step::Index(index));
            return Err(stop);
        }
        index += 1;
    }
    out.restore(narrowed);
    Ok(index)
}
