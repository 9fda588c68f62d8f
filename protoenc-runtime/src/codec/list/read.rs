//! The loop that reads a list's elements.

use super::{Count, EMPTY_ELEMENT, Elements};
use crate::codec::prelude::*;
use crate::decode::Element;

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list that can be decoded",
    note = "`count`, `until` and `each` decode into an array, a `Vec`, a `protoenc::List` or a `protoenc::Lazy`",
    note = "an `Option` of one also needs `null = ...`, `some_if = ...` or `trailing`"
)]
pub trait DecodeItems<'de, E, C>: Count + Sized {
    type Reads: Reads;
    /// Of all the elements together.
    const SHAPE: Shape = Shape::UNKNOWN;
    const ELEMENT: Flow = Flow::BYTES;
    /// Of one element, if it is a plain number.
    const WIDTH: Option<usize>;
    /// The most elements that the type has room for. It acts as a `max`.
    const CAPACITY: usize = usize::MAX;
    /// As [`Decode::MAX_LEN`].
    const MAX_LEN: usize = usize::MAX;

    fn read_items(each: E, ctx: C, end: impl ReadEnd, input: &mut Input<'de, impl Mode>) -> Outcome<Self>;

    /// As [`Decode::read_boxed`].
    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_items_boxed(
        each: E,
        ctx: C,
        end: impl ReadEnd,
        input: &mut Input<'de, impl Mode>,
    ) -> Outcome<alloc::boxed::Box<Self>> {
        Self::read_items(each, ctx, end, input).map(alloc::boxed::Box::new)
    }
}

/// When a list reads its elements: [`Eagerly`] or [`Lazily`].
pub trait Reads {
    const IS_LAZY: bool;
}

/// While its message is decoded.
pub struct Eagerly;

/// Later. It takes all that is left of the enclosing length, and calls [`ReadEnd::finish`] itself.
pub struct Lazily;

impl Reads for Eagerly {
    const IS_LAZY: bool = false;
}

impl Reads for Lazily {
    const IS_LAZY: bool = true;
}

/// Whether a list with a count or a terminator can be decoded in this place. It is [`Open`] if a length ends with it.
#[diagnostic::on_unimplemented(
    message = "the end of a `Lazy` must be known without reading it",
    label = "this field's end depends on its elements",
    note = "add `len = INT`, `len_is = expr` or `rest`, make it the last field in a length, or use a `protoenc::List`"
)]
pub trait Locates<R> {}

#[diagnostic::do_not_recommend]
impl<R> Locates<R> for Open {}

#[diagnostic::do_not_recommend]
impl Locates<Eagerly> for Closed {}

/// How a reader finds the end of a list. Any bytes that mark it are left unread. A `Lazy` keeps one.
pub trait ReadEnd: Copy + Send + Sync + 'static {
    /// Whether the list takes all that is left of the enclosing length.
    const IS_OPEN: bool = false;

    /// The count, if it is known before the elements are read.
    #[inline]
    fn count(self) -> Option<usize> {
        None
    }

    /// The count of a list of bytes.
    fn byte_len(self, input: &Input<'_, impl Mode>) -> Outcome<usize>;

    /// Whether the list ends before the element with this index.
    fn is_at(self, index: usize, input: &Input<'_, impl Mode>) -> Outcome<bool>;

    /// Takes the bytes that mark the end of the `count` elements from `start` on.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self, _count: usize, _start: usize, _input: &mut Input<'_, impl Mode>) -> Outcome {
        Ok(())
    }

    /// Judges an element that has taken no bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty_element(self, input: &mut Input<'_, impl Mode>) -> Outcome {
        Err(input.refuse(input.mark(), DecodeErrorKind::Leftover, EMPTY_ELEMENT))
    }

    /// Takes the bytes of all the elements in one step, if they are bytes, or numbers of this width that are all there.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take_numbers<'de, M: Mode>(self, width: usize, input: &mut Input<'de, M>) -> Outcome<Option<&'de [u8]>> {
        if width == 1 {
            let bytes = input.take(self.byte_len(input)?)?;
            input.show_bytes("", bytes);
            return Ok(Some(bytes));
        }
        let present = input.rest().len();
        let len = match self.count() {
            Some(count) => count.checked_mul(width),
            None if Self::IS_OPEN => Some(present).filter(|len| len % width == 0),
            None => return Ok(None),
        };
        // Only a careful pass needs the loop: to find the number that is cut short, or to show each in `explain`.
        if input.is_careful() && (M::TRACED || len.is_none_or(|len| len > present)) {
            return Ok(None);
        }
        let Some(len) = len else { return Err(Stop::now()) };
        input.take(len).map(Some)
    }
}

impl ReadEnd for Open {
    const IS_OPEN: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn byte_len(self, input: &Input<'_, impl Mode>) -> Outcome<usize> {
        Ok(input.rest().len())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_at(self, _: usize, input: &Input<'_, impl Mode>) -> Outcome<bool> {
        Ok(input.rest().is_empty())
    }
}

/// Reads the elements one by one, hands each to `keep` with its index, and returns their count.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn walk<'de, T: Decode<'de, E::Codec, C>, E: Elements, C: Copy>(
    codec: (E, C),
    end: impl ReadEnd,
    input: &mut Input<'de, impl Mode>,
    mut keep: impl FnMut(usize, T),
) -> Outcome<usize> {
    try_walk(
        codec,
        end,
        input,
        #[cfg_attr(not(debug_assertions), inline(always))]
        |index, element, _, _| {
            keep(index, element);
            Ok(())
        },
    )
}

/// The same for a `keep` that may refuse an element. It also gets the element's offset.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn try_walk<'de, T: Decode<'de, E::Codec, C>, E: Elements, C: Copy, R: ReadEnd, M: Mode>(
    (each, ctx): (E, C),
    end: R,
    input: &mut Input<'de, M>,
    mut keep: impl FnMut(usize, T, usize, &Input<'de, M>) -> Outcome,
) -> Outcome<usize> {
    // A type of a fixed size cannot be recursive.
    let outer = if const { T::SHAPE.is_exact() } { None } else { Some(input.descend()?) };
    let mut index = 0;
    // Elements narrower than a byte may be left in the last one.
    while !end.is_at(index, input)?
        || (const { R::IS_OPEN && T::FLOW.least() < 8 } && input.bits.len >= T::FLOW.least())
    {
        if let (Some(count), true) = (end.count(), input.is_careful()) {
            // This only gives a better `needed()`.
            input.require((count - index).saturating_mul(T::SHAPE.min))?;
            if const { T::FLOW.has_bits } {
                input.have_bits(((count - index) as u64).saturating_mul(T::FLOW.lead.into()))?;
            }
        }
        read_element((each, ctx), (end, index), input, &mut keep)?;
        index += 1;
    }
    if let Some(outer) = outer {
        input.ascend(outer);
    }
    Ok(index)
}

/// Reads one element. It goes to `keep`, since returning it would cost a debug build more copies on the stack.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read_element<'de, T: Decode<'de, E::Codec, C>, E: Elements, C: Copy, M: Mode>(
    (each, ctx): (E, C),
    (end, index): (impl ReadEnd, usize),
    input: &mut Input<'de, M>,
    keep: &mut impl FnMut(usize, T, usize, &Input<'de, M>) -> Outcome,
) -> Outcome {
    let start = input.bit_mark();
    input.begin_element(index);
    input.element = Element::at(index);
    let kept = match T::read(each.at(index), ctx, input) {
        Ok(element) => keep(index, element, start.bytes, input),
        Err(stop) => Err(stop),
    };
    if let Err(stop) = if const { T::FLOW.has_bits } { input.locate(start, kept) } else { kept } {
        input.end_element(index, true);
        return Err(stop);
    }
    input.end_element(index, false);
    input.element = Element::NONE;
    let is_empty = if const { T::FLOW.has_bits } { input.is_at_bit(start) } else { input.mark() == start.bytes };
    if const { T::SHAPE.min == 0 && T::FLOW.lead == 0 } && is_empty { end.empty_element(input) } else { Ok(()) }
}
