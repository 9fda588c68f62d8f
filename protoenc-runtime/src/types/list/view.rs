//! A decoded [`List`]: checked bytes, and the way to read them again.

use core::any::{TypeId, type_name};

use super::{Contents, List};
use crate::decode::{Careful, Element, Fast, Reader, Report};
use crate::raw::Erased;
use crate::types::prelude::*;

/// Room for a bookmark, and for 32 bytes of context.
pub(super) const LIST_WORDS: usize = 10;

/// Names the codec of a list's elements.
pub(super) type Layout = fn() -> TypeId;

/// No codec is this type. It stands in for `None`, which a `List` needs in order to stay within 128 bytes.
pub(super) const NO_LAYOUT: Layout = TypeId::of::<core::convert::Infallible>;

/// Elements that are known to decode. `S` is what their reader keeps from one to the next.
pub(super) struct View<'a, T, S = Spare, const WORDS: usize = LIST_WORDS> {
    /// Its bytes go on to the end of the enclosing length, since an element may look ahead.
    pub(super) elements: Erased<'a, T, S, WORDS>,
    pub(super) len: usize,
    pub(super) byte_len: usize,
    /// The layout in which the bytes can be copied to any place.
    pub(super) layout: Layout,
}

impl<'a, T, S: Default, const WORDS: usize> View<'a, T, S, WORDS> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn items(&self) -> Decoded<'a, T, S, WORDS> {
        Decoded { elements: self.elements, state: S::default(), indexes: 0..self.len }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn write<E: Identified, C: Copy, W: WriteEnd>(
        &self,
        (each, ctx): (E, C),
        end: &mut W,
        out: &mut Output<'_, impl Pass>,
    ) -> Outcome<usize>
    where
        T: Encode<E::Codec, C>,
    {
        end.begin(self.len, out)?;
        let is_copied = layout::<E, C>().is_some_and(|wanted| (self.layout)() == wanted());
        if is_copied && (W::IS_LAX || out.sizes()) {
            out.put_block(self.elements.rest().get(..self.byte_len).unwrap_or_default())?;
            return Ok(self.len);
        }
        if const { T::FLOW.has_bits } {
            let written = out.outline_bits(|out| {
                write_each::<T, _, _, _>(self.items(), (each, ctx), end, out)
                    .and_then(|written| out.confirm(written == self.len))
            });
            return written.map(|()| self.len);
        }
        out.outline_as::<true>(move |out| {
            if is_copied && !W::IS_LAX {
                return self.copy_each(end, out);
            }
            // Each walk over a view decodes all that is nested in it, so measuring at every level would cost too much.
            let before = *end;
            out.moving(|out| {
                *end = before;
                let written = write_each::<T, _, _, _>(self.items(), (each, ctx), end, out)?;
                out.confirm(written == self.len)
            })
        })?;
        Ok(self.len)
    }

    /// Copies the elements one by one, for a list whose end has to see where each starts.
    fn copy_each(&self, end: &mut impl WriteEnd, out: &mut Output<'_, impl Pass>) -> Outcome {
        let mut items = self.items();
        for index in 0..self.len {
            let (unread, start) = (items.elements.rest(), out.mark());
            let own = items.next().and_then(|_| unread.get(..unread.len() - items.elements.rest().len()));
            out.put_bytes(own.ok_or_else(Stop::now)?)?;
            end.element(start, out).inspect_err(|_| out.unwind(Step::Index(index)))?;
        }
        Ok(())
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn layout<E: Identified, C>() -> Option<Layout> {
    // `TypeId` would need the context to be `'static`.
    E::ID.filter(|_| size_of::<C>() == 0 && type_name::<C>() == type_name::<()>())
}

/// Whether the bytes that have just been read mean the same anywhere, given the count of empty elements before them.
/// A copy is not checked again, so nothing in it may depend on its place or on the bytes after it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn can_move(before: Empties, input: &Input<'_, impl Mode>) -> bool {
    let Reader { whole, notes, .. } = input.reader;
    let reach = if let Some(rivals) = input.reader.open_rivals() { rivals.reach(whole) } else { 0 };
    !input.reader.anchored.get()
        && notes.open_within.is_none()
        && reach.max(notes.reach) <= input.mark()
        && notes.empties.count == before.count
}

/// The elements of a view.
pub(super) struct Decoded<'a, T, S = Spare, const WORDS: usize = LIST_WORDS> {
    elements: Erased<'a, T, S, WORDS>,
    state: S,
    pub(super) indexes: core::ops::Range<usize>,
}

impl<T, S: Default, const WORDS: usize> Iterator for Decoded<'_, T, S, WORDS> {
    type Item = T;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<T> {
        // The call gets the address of a local, so that `self` can stay in registers.
        let (index, mut state) = (self.indexes.next()?, core::mem::take(&mut self.state));
        let item = self.elements.take(index, &mut state);
        self.state = state;
        if item.is_none() {
            // Only a codec that changes its mind gets here.
            self.indexes.start = self.indexes.end;
        }
        item
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fold<B, F: FnMut(B, T) -> B>(self, mut folded: B, mut fold: F) -> B {
        let Self { elements, mut state, indexes } = self;
        let mut elements = elements.lend();
        for index in indexes {
            let Some(item) = elements.take(index, &mut state) else { break };
            folded = fold(folded, item);
        }
        folded
    }
}

impl<T> Clone for Decoded<'_, T> {
    fn clone(&self) -> Self {
        Self { indexes: self.indexes.clone(), ..*self }
    }
}

impl<'de: 'a, 'a, T, E, C> DecodeItems<'de, E, C> for List<'a, T>
where
    T: Decode<'de, E::Codec, C> + 'a,
    E: Identified + Send + Sync + 'a,
    C: Copy + Send + Sync + 'a,
{
    type Reads = Eagerly;
    const WIDTH: Option<usize> = width::<E, _>(T::NUMBER);
    // A bookmark keeps one byte, so none may be fetched early.
    const ELEMENT: Flow = T::FLOW.apart();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_items(each: E, ctx: C, end: impl ReadEnd, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
        let (mut bookmark, rest, empties) = (input.bookmark(), input.rest(), input.reader.notes.empties);
        if const { T::FLOW.has_bits } {
            bookmark.bits = Spare::of(input.bits);
        }
        let was_anchored = input.reader.anchored.replace(false);
        let numbers = match const { width::<E, _>(T::NUMBER) } {
            Some(width) => end.take_numbers(width, input)?.map(|bytes| bytes.len() / width),
            None => None,
        };
        let len = match numbers {
            Some(len) => len,
            None => walk::<T, _, _>((each, ctx), end, input, |_, _| {})?,
        };
        let is_movable = !T::FLOW.has_bits && can_move(empties, input);
        let layout = if is_movable { layout::<E, C>().unwrap_or(NO_LAYOUT) } else { NO_LAYOUT };
        input.reader.anchored.set(input.reader.anchored.get() || was_anchored);
        let elements = match const { uniform::<E, _>(T::NUMBER) } {
            Some(number) => Erased::numbers(rest, number, each.at(0)),
            None => Erased::new(
                rest,
                #[cfg_attr(not(debug_assertions), inline(always))]
                move |rest, index, bits: &mut Spare| {
                    if const { T::FLOW.has_bits } && index == 0 {
                        *bits = bookmark.bits;
                    }
                    if SMALL {
                        let report = Report::new();
                        let input = bookmark.reread(rest, Careful::<true>(&report));
                        read_again((each, ctx), (index, bits), input).map_err(|_| report.error(0)).ok()
                    } else {
                        read_again((each, ctx), (index, bits), bookmark.reread(rest, Fast)).ok()
                    }
                },
            ),
        };
        Ok(Self(Contents::View(View { elements, len, byte_len: rest.len() - input.rest().len(), layout })))
    }
}

/// An element, and the bytes that follow it.
#[cfg_attr(not(debug_assertions), inline(always))]
fn read_again<'de, T: Decode<'de, E::Codec, C>, E: Elements, C>(
    (each, ctx): (E, C),
    (index, bits): (usize, &mut Spare),
    mut input: Input<'de, impl Mode>,
) -> Outcome<(T, &'de [u8])> {
    input.element = Element::at(index);
    if const { !T::FLOW.has_bits } {
        return Ok((T::read(each.at(index), ctx, &mut input)?, input.rest()));
    }
    input.bits = bits.cursor();
    let element = T::read(each.at(index), ctx, &mut input)?;
    *bits = Spare::of(input.bits);
    Ok((element, input.rest()))
}
