//! A decoded [`List`]: checked bytes, and the way to read them again.

use core::any::{TypeId, type_name};

use super::{Contents, List};
use crate::decode::{Careful, Fast, Reader, Report, Stack};
use crate::raw::Erased;
use crate::types::prelude::*;

pub(super) struct View<'a, T> {
    bytes: &'a [u8],
    pub(super) len: usize,
    /// The layout in which `bytes` can be copied to any place.
    layout: Option<fn() -> TypeId>,
    /// Decodes the element with an index at an offset, and gives the offset after it.
    element: Erased<'a, T>,
}

impl<'a, T> View<'a, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn items(&self) -> Decoded<'a, T> {
        Decoded { element: self.element, offset: 0, indexes: 0..self.len }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn write<E: Identified, C: Copy, W: WriteEnd>(
        &self,
        (each, ctx): (E, C),
        end: &mut W,
        out: &mut Output<'_, impl Pass>,
    ) -> Outcome
    where
        T: Encode<E::Codec, C>,
    {
        let is_copied = self.layout.zip(layout::<E, C>()).is_some_and(|(own, wanted)| own() == wanted());
        if is_copied && (W::IS_LAX || out.sizes()) {
            return out.put_block(self.bytes);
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
        })
    }

    /// Copies the elements one by one, for a list whose end has to see where each starts.
    fn copy_each(&self, end: &mut impl WriteEnd, out: &mut Output<'_, impl Pass>) -> Outcome {
        let mut items = self.items();
        for index in 0..self.len {
            let (from, start) = (items.offset, out.mark());
            out.put_bytes(items.next().and_then(|_| self.bytes.get(from..items.offset)).ok_or_else(Stop::now)?)?;
            end.element(start, out).inspect_err(|_| out.unwind(Step::Index(index)))?;
        }
        Ok(())
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn layout<E: Identified, C>() -> Option<fn() -> TypeId> {
    // `TypeId` would need the context to be `'static`.
    E::ID.filter(|_| size_of::<C>() == 0 && type_name::<C>() == type_name::<()>())
}

/// The elements of a view.
pub(super) struct Decoded<'a, T> {
    element: Erased<'a, T>,
    offset: usize,
    pub(super) indexes: core::ops::Range<usize>,
}

impl<T> Iterator for Decoded<'_, T> {
    type Item = T;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<T> {
        let decoded = self.element.call(self.offset, self.indexes.next()?);
        let Some((item, offset)) = decoded else {
            // Only a codec that changes its mind gets here.
            self.indexes.start = self.indexes.end;
            return None;
        };
        self.offset = offset;
        Some(item)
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
    const WIDTH: Option<usize> = width::<E, _>(T::NUMBER);
    const ELEMENT: Flow = T::FLOW.bytewise();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_items(each: E, ctx: C, end: impl ReadEnd, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
        let Reader { rest, whole, owner, notes: before, .. } = input.reader;
        let was_anchored = input.reader.anchored.replace(false);
        let numbers = match const { width::<E, _>(T::NUMBER) } {
            Some(width) => end.take_numbers(width, input)?.map(|bytes| bytes.len() / width),
            None => None,
        };
        let len = match numbers {
            Some(len) => len,
            None => walk::<T, _, _>((each, ctx), end, input, |_, _| {})?,
        };
        // A copy is not checked again, so nothing in it may depend on its place or on the bytes after it.
        let (is_anchored, notes) = (input.reader.anchored.get(), input.reader.notes);
        input.reader.anchored.set(is_anchored || was_anchored);
        let reach = input.reader.open_rivals().map_or(0, |rivals| rivals.reach(whole)).max(notes.reach);
        let can_move = !is_anchored
            && notes.open_within.is_none()
            && reach <= input.mark()
            && notes.empties.count == before.empties.count;
        let element = Erased::new(
            #[cfg_attr(not(debug_assertions), inline(always))]
            move |offset: usize, index: usize| {
                // The nesting was checked on the first pass.
                let mut reader = Reader::new(whole, u32::MAX, Stack::new(usize::MAX), owner);
                (reader.rest, reader.lengths) = (rest.get(offset..)?, 1);
                reader.notes.jumps = Jumps::CHECKED;
                let (item, left) = if SMALL {
                    let report = Report::new();
                    read_again(each.at(index), ctx, reader, Careful::<true>(&report))
                        .map_err(|_| report.error(0))
                        .ok()?
                } else {
                    read_again(each.at(index), ctx, reader, Fast).ok()?
                };
                Some((item, rest.len() - left))
            },
        );
        let bytes = rest.get(..rest.len() - input.rest().len()).unwrap_or_default();
        Ok(Self(Contents::View(View { bytes, len, layout: layout::<E, C>().filter(|_| can_move), element })))
    }
}

/// An element, and how many bytes follow it.
#[cfg_attr(not(debug_assertions), inline(always))]
fn read_again<'de, T: Decode<'de, K, C>, K, C>(
    codec: K,
    ctx: C,
    reader: Reader<'de>,
    mode: impl Mode,
) -> Outcome<(T, usize)> {
    let mut input = Input::new(reader, mode);
    Ok((T::read(codec, ctx, &mut input)?, input.rest().len()))
}
