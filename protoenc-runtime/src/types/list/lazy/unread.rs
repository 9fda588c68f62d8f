//! A decoded [`Lazy`]: unchecked bytes, and the way to read them.

use core::mem::ManuallyDrop;

use super::{Contents, Lazy};
use crate::decode::{Bookmark, Careful, Fast, Report, reconcile};
use crate::error::{DecodeError, Fault};
use crate::raw::Erased;
use crate::types::list::view::{LIST_WORDS, Layout, NO_LAYOUT, View, can_move, layout};
use crate::types::prelude::*;

/// Room for what a `List` keeps, the list's start, and a terminator with its limits.
const WORDS: usize = LIST_WORDS + 5;

pub(super) struct Unread<'a, T> {
    /// Its function gives nothing both at the end and after a failure, whose error it leaves in the [`Findings`].
    elements: Erased<'a, T, Findings, WORDS>,
    pub(super) count: Option<usize>,
    layout: Layout,
}

always_copy!([T] Unread<'_, T>);

/// What one element leaves for the next.
#[derive(Clone, Copy)]
struct Progress {
    /// How many elements have taken no bytes, at any depth.
    empties: isize,
    /// Whether the bytes so far mean the same anywhere.
    can_move: bool,
}

pub(super) struct Findings {
    progress: Progress,
    error: Option<DecodeError>,
}

impl Default for Findings {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn default() -> Self {
        Self { progress: Progress { empties: 0, can_move: true }, error: None }
    }
}

impl<'a, T> Unread<'a, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn items(&self) -> Reading<'a, T> {
        let position = Position { index: 0, progress: Findings::default().progress, has_failed: false };
        Reading { unread: *self, position }
    }

    /// The first element and the bytes after it. If there is none, any error is left in `error`, apart from the result:
    /// the optimiser would go on copying the unused part of a `Result` for each element.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn split_first(mut self, error: &mut Option<DecodeError>) -> Option<(T, &'a [u8])> {
        let mut findings = Findings::default();
        let Some(item) = self.elements.take(0, &mut findings) else {
            *error = findings.error;
            return None;
        };
        Some((item, self.elements.rest()))
    }

    /// Reads all the elements for an encoder, which may copy only what it knows to be sound.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn checked(&self, out: &Output<'_, impl Pass>) -> Outcome<View<'a, T, Findings, WORDS>> {
        self.view().map_err(|index| {
            let stop = out.refuse(EncodeErrorKind::Invalid, "the list was decoded from bytes that are malformed here");
            out.unwind(Step::Index(index));
            stop
        })
    }

    /// Fails with the number of sound elements.
    fn view(&self) -> Result<View<'a, T, Findings, WORDS>, usize> {
        let mut items = self.items();
        if items.any(|item| item.is_err()) {
            return Err(items.position.index);
        }
        let byte_len = self.elements.rest().len() - items.unread.elements.rest().len();
        let layout = if items.position.progress.can_move { self.layout } else { NO_LAYOUT };
        Ok(View { elements: self.elements, len: items.position.index, byte_len, layout })
    }
}

/// The elements of an unread list.
pub(super) struct Reading<'a, T> {
    unread: Unread<'a, T>,
    position: Position,
}

#[derive(Clone, Copy)]
struct Position {
    index: usize,
    progress: Progress,
    has_failed: bool,
}

impl Position {
    /// The next item, given the way to `take` an element.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next<T>(&mut self, take: impl FnOnce(usize, &mut Findings) -> Option<T>) -> Option<Result<T, DecodeError>> {
        if self.has_failed {
            return None;
        }
        let mut findings = Findings { progress: self.progress, error: None };
        let Some(item) = take(self.index, &mut findings) else {
            self.has_failed = findings.error.is_some();
            return findings.error.map(|error| Err(error.marked()));
        };
        (self.index, self.progress) = (self.index + 1, findings.progress);
        // It holds no error, which the optimiser cannot see behind a call.
        let _ = ManuallyDrop::new(findings);
        Some(Ok(item))
    }
}

impl<T> Clone for Reading<'_, T> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<T> Iterator for Reading<'_, T> {
    type Item = Result<T, DecodeError>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<Self::Item> {
        self.position.next(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |index, findings| self.unread.elements.take(index, findings),
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, mut folded: B, mut fold: F) -> B {
        let (elements, mut position) = (self.unread.elements, self.position);
        let mut elements = elements.lend();
        while let Some(item) = position.next(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |index, findings| elements.take(index, findings),
        ) {
            folded = fold(folded, item);
        }
        folded
    }

    /// Any element may be the last, and an error may follow them all.
    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let most = self.unread.count.and_then(|count| (count - self.position.index).checked_add(1));
        (0, if self.position.has_failed { Some(0) } else { most })
    }
}

/// How to read the elements of one list.
#[derive(Clone, Copy)]
struct Plan<'de, E, C, R> {
    bookmark: Bookmark<'de>,
    start: usize,
    codec: (E, C),
    end: R,
}

/// An element and the bytes after it, or `None` at the end of the list.
type Next<'de, T> = Option<(T, &'de [u8])>;

impl<'de, E: Elements, C: Copy, R: ReadEnd> Plan<'de, E, C, R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next<T: Decode<'de, E::Codec, C>>(&self, rest: &'de [u8], index: usize, found: &mut Findings) -> Next<'de, T> {
        let error = if SMALL {
            match self.careful(rest, index, &mut found.progress) {
                Ok(next) => return next,
                Err(error) => error,
            }
        } else {
            let mut input = self.bookmark.resume(rest, Fast);
            match self.step(index, &mut found.progress, &mut input) {
                Ok(next) => return next,
                // In a tuple it is a copy, so that only this path has to put it in memory.
                Err(_) => Self::diagnose::<T>((*self, found.progress), rest, index, input.reader.notes.is_too_deep),
            }
        };
        // There was none before, so no code is needed to drop it.
        let _ = ManuallyDrop::new(found.error.replace(error.marked()));
        None
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step<T: Decode<'de, E::Codec, C>>(
        &self,
        index: usize,
        progress: &mut Progress,
        input: &mut Input<'de, impl Mode>,
    ) -> Outcome<Next<'de, T>> {
        if self.end.is_at(index, input)? {
            self.end.finish(index, self.start, input)?;
            return input.nothing_left(input.rest().len()).map(|()| None);
        }
        // No list can know what its neighbours have spent, so each has an allowance of its own for elements without
        // bytes. Its own count has been paid for when it was decoded.
        let prepaid = if T::SHAPE.min == 0 { self.end.count().unwrap_or(0) } else { 0 };
        let mut before = Empties::apart(self.start, prepaid);
        before.count = before.count.wrapping_add(progress.empties);
        input.reader.notes.empties = before;
        let mut item = None;
        read_element(self.codec, (self.end, index), input, &mut |_, element, _, _| {
            item = Some(element);
            Ok(())
        })?;
        let spent = input.reader.notes.empties.count.wrapping_sub(before.count);
        progress.empties = progress.empties.wrapping_add(spent);
        progress.can_move &= can_move(before, input);
        Ok(item.map(|item| (item, input.rest())))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn careful<T: Decode<'de, E::Codec, C>>(
        &self,
        rest: &'de [u8],
        index: usize,
        progress: &mut Progress,
    ) -> Result<Next<'de, T>, DecodeError> {
        let report = Report::new();
        let next = self.step(index, progress, &mut self.bookmark.resume(rest, Careful::<true>(&report)));
        next.map_err(|_| self.bookmark.enclose(report.error(0)))
    }

    /// Says why the fast pass has failed.
    #[cold]
    #[inline(never)]
    fn diagnose<T: Decode<'de, E::Codec, C>>(
        (plan, mut progress): (Self, Progress),
        rest: &'de [u8],
        index: usize,
        was_too_deep: bool,
    ) -> DecodeError {
        let found = plan.careful::<T>(rest, index, &mut progress).err();
        reconcile(found, was_too_deep).unwrap_or_else(|error| plan.bookmark.enclose(error.at_index(index)))
    }
}

impl<'de: 'a, 'a, T, E, C> DecodeItems<'de, E, C> for Lazy<'a, T>
where
    T: Decode<'de, E::Codec, C> + 'a,
    E: Identified + Send + Sync + 'a,
    C: Copy + Send + Sync + 'a,
{
    type Reads = Lazily;
    // A width would give the field a fixed size, for which a count has to be checked at once.
    const WIDTH: Option<usize> = None;
    const ELEMENT: Flow = T::FLOW.bytewise();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_items(each: E, ctx: C, end: impl ReadEnd, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
        let plan = Plan { bookmark: input.bookmark(), start: input.mark(), codec: (each, ctx), end };
        let rest = input.rest();
        pass_over::<T, _, _, _, _>(plan, input)?;
        let layout = layout::<E, C>().unwrap_or(NO_LAYOUT);
        Ok(Self(Contents::Unread(Unread { elements: erase(rest, plan), count: end.count(), layout })))
    }
}

/// Takes all the bytes that are left. Only `explain` looks at them.
#[cfg_attr(not(debug_assertions), inline(always))]
fn pass_over<'de, T: Decode<'de, E::Codec, C>, E: Elements, C: Copy, R: ReadEnd, M: Mode>(
    Plan { start, codec, end, .. }: Plan<'de, E, C, R>,
    input: &mut Input<'de, M>,
) -> Outcome {
    if M::TRACED {
        let count = walk::<T, _, _>(codec, end, input, |_, _| {})?;
        return end.finish(count, start, input);
    }
    let len = input.take(input.rest().len())?.len();
    // There is no telling what the elements will look at.
    input.reader.anchored.set(true);
    match end.count() {
        Some(count) if T::SHAPE.min == 0 && count > len => input.count_empties(Empties::many(count - len)),
        _ => Ok(()),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn erase<'de: 'a, 'a, T, E, C, R>(rest: &'de [u8], plan: Plan<'de, E, C, R>) -> Erased<'a, T, Findings, WORDS>
where
    T: Decode<'de, E::Codec, C> + 'a,
    E: Elements + Send + Sync + 'a,
    C: Copy + Send + Sync + 'a,
    R: ReadEnd,
{
    Erased::new(
        rest,
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |rest, index, findings: &mut Findings| plan.next(rest, index, findings),
    )
}
