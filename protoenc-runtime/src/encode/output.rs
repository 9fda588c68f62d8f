//! The cursor that codecs write to, and its ways to fail.

use core::cell::Cell;
use core::marker::PhantomData;

use super::Lookahead;
use super::foresight::Foresight;
use crate::error::{BAD_AMOUNT, Cause, EncodeError, EncodeErrorKind, Names, Outcome, Site, Slot, Step, Stop};
use crate::layout::{BitCursor, Empties, SMALL};
use crate::raw::Window;

/// No message is longer, since no allocation is.
pub(super) const NO_LIMIT: usize = isize::MAX as usize;

/// A sum of sizes. With 64 bits on every target, a payload that no memory could hold is still blamed on its prefix. A
/// small build saves that flash, and calls such a message an overflow.
#[cfg(not(small))]
pub(super) type Total = u64;
#[cfg(small)]
pub(super) type Total = usize;

/// Whether a total can be more than a `usize` holds.
pub(super) const WIDE_TOTALS: bool = Total::BITS > usize::BITS;

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn saturated(total: Total) -> usize {
    total.min(usize::MAX as Total) as usize
}

/// What an [`Output`] does with its bytes. It is a type, so that each pass is compiled without the other's code.
pub trait Pass {
    const SIZES: bool;
}

pub struct Writing;

impl Pass for Writing {
    const SIZES: bool = false;
}

/// A small build has one copy of the code for both passes, which it tells apart at run time.
#[cfg(small)]
pub type Sizing = Writing;

#[cfg(not(small))]
pub struct Sizing;

#[cfg(not(small))]
impl Pass for Sizing {
    const SIZES: bool = true;
}

/// What all the outputs of one message share. Only rare paths touch it.
pub(crate) struct Ledger<'f> {
    pub(super) error: Slot<EncodeError>,
    pub(crate) empties: Cell<Empties>,
    /// One more than the last position that anything has depended on, or 0.
    pub(super) anchor: Cell<usize>,
    /// How many bytes a trial has moved as part of large payloads.
    pub(super) moved: Cell<usize>,
    /// What the two passes share, if this is one of them.
    pub(super) foresight: Option<&'f Foresight>,
}

// A `Writer` refers to it, and may cross `catch_unwind`. Each cell changes in one store, so a panic leaves none half done.
impl core::panic::RefUnwindSafe for Ledger<'_> {}

impl<'f> Ledger<'f> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(foresight: Option<&'f Foresight>) -> Self {
        let (anchor, moved) = (Cell::new(0), Cell::new(0));
        Self { error: Slot::new(), empties: Cell::new(Empties::NONE), anchor, moved, foresight }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn anchor_at(&self, position: usize) {
        self.anchor.set(self.anchor.get().max(position + 1));
    }
}

/// How a pass behaves. These are constants wherever the code is inlined.
#[derive(Clone, Copy, Default)]
pub(super) struct Rules {
    pub(super) sizes: bool,
    /// A trial is a write pass with no size pass before it. It records no errors: if it fails, the two passes follow.
    pub(super) is_trial: bool,
    /// Whether the bytes after the message have to stay as they are, as a slice's do.
    pub(super) keeps_tail: bool,
    /// Whether a trial may have more room than [`TRIAL_ROOM`](super::TRIAL_ROOM).
    pub(super) is_uncapped: bool,
    /// A glance is a size pass that finds only a lower bound.
    pub(super) is_glance: bool,
    /// Whether a glance has passed over anything.
    pub(super) has_skipped: bool,
    /// Whether the message's own size pass does not visit these bytes, or not at their position.
    pub(super) is_aside: bool,
    /// Whether a length of varying width moves its payload, whatever the plan would be.
    pub(super) must_move: bool,
}

/// All of an output that is plain data.
#[derive(Clone, Copy)]
pub(super) struct State {
    pub(super) rules: Rules,
    pub(super) site: Site,
    pub(super) lookahead: Lookahead,
    pub(super) bits: BitCursor,
    /// In a size pass: the size so far, and the most that it may come to.
    pub(super) total: Total,
    pub(super) limit: usize,
    /// In a size pass: the total before the last value that may depend on its position.
    pub(super) pinned: Total,
    /// In a trial: the position that the enclosing spans have to end by.
    pub(super) cap: usize,
}

impl State {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(rules: Rules) -> Self {
        Self {
            rules,
            site: Site::NONE,
            lookahead: Lookahead::none(),
            bits: BitCursor::EMPTY,
            total: 0,
            limit: NO_LIMIT,
            pinned: 0,
            cap: usize::MAX,
        }
    }
}

/// Stores bytes in the write pass, and adds up their lengths in the size pass.
///
/// Each primitive checks its own bounds; [`require`](Self::require) lets the optimiser drop those checks.
pub struct Output<'w, P> {
    pub(super) window: Window<'w>,
    pub(crate) ledger: &'w Ledger<'w>,
    pub(super) state: State,
    pass: PhantomData<P>,
}

impl<'w, P: Pass> Output<'w, P> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(window: Window<'w>, ledger: &'w Ledger<'w>, state: State) -> Self {
        Self { window, ledger, state, pass: PhantomData }
    }

    /// Runs `body` on an output that goes on from where `window` is. Also returns the state that it ends in.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn lend(
        window: &mut Window<'_>,
        ledger: &Ledger,
        state: State,
        body: impl FnOnce(&mut Output<'_, P>) -> Outcome,
    ) -> (Outcome, State) {
        window.lend(
            ledger,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |window, ledger| {
                let mut out = Output::new(window, ledger, state);
                let result = body(&mut out);
                (out.window, (result, out.state))
            },
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn sizes(&self) -> bool {
        if SMALL { self.state.rules.sizes } else { P::SIZES }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_trial(&self) -> bool {
        self.state.rules.is_trial
    }

    /// Whether this writes, and no length that fits can be above [`TRIAL_ROOM`](super::TRIAL_ROOM).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_capped(&self) -> bool {
        self.is_trial() && !self.sizes() && !self.state.rules.is_uncapped
    }

    /// Ends a trial, before a user's code that expects both passes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn stop_trial(&self) -> Outcome {
        self.confirm_always(!self.is_trial())
    }

    /// The number of bytes so far.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn mark(&self) -> usize {
        saturated(self.total())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn total(&self) -> Total {
        if self.sizes() { self.state.total } else { self.window.position() as Total }
    }

    /// A length for a prefix to judge. One that has saturated gives way to the total, which is at least as large.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn widen(&self, len: usize) -> u64 {
        if WIDE_TOTALS && len == usize::MAX { self.total().max(1 << (Total::BITS / 2)) as _ } else { len as u64 }
    }

    /// Names the field that comes next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn at(&mut self, site: u16) -> &mut Self {
        self.state.site.number = site;
        self
    }

    /// Writes a derived type, and adds its current field to the path of an error.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn record(&mut self, names: Names, body: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let outer = core::mem::replace(&mut self.state.site, Site::first(names));
        let result = body(self);
        if result.is_err() && !self.is_trial() {
            self.ledger.error.unwind_site(self.state.site);
        }
        self.state.site = outer;
        result
    }

    /// The size of what `body` would write here, for a length that has to go before it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn measure(&mut self, body: impl FnOnce(&mut Output<'_, Sizing>) -> Outcome) -> Outcome<usize> {
        // An expression could make anything of a size that is too small.
        if self.is_glance() {
            return Err(Stop::now());
        }
        // Nothing has vetted the sizes that a trial meets, so it gives up on those that cannot fit.
        let limit =
            if self.is_trial() && !self.sizes() { self.window.len().min(self.state.cap) } else { self.state.limit };
        let (total, rules) = (self.total(), Rules { sizes: true, is_aside: true, ..self.state.rules });
        let state = State { total, limit, rules, cap: usize::MAX, ..self.state };
        let (result, after) = Output::lend(&mut self.window, self.ledger, state, body);
        if result.is_err() {
            self.state.site.number = after.site.number;
        }
        result.map(|()| saturated(after.total - total))
    }

    /// Adds the step that encloses the ones so far to the path of an error.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn unwind(&self, step: Step) {
        if !self.is_trial() {
            self.ledger.error.unwind(step);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn report(&self, error: EncodeError) -> Stop {
        if self.is_trial() { Stop::now() } else { self.ledger.error.record(error) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn fail(&self, cause: Cause<EncodeErrorKind>) -> Stop {
        #[cold]
        #[inline(never)]
        fn record(ledger: &Ledger, cause: Cause<EncodeErrorKind>) -> Stop {
            ledger.error.record(EncodeError::from_cause(cause))
        }
        if self.is_trial() { Stop::now() } else { record(self.ledger, cause) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn refuse(&self, kind: EncodeErrorKind, message: &'static str) -> Stop {
        self.fail(Cause::Message(kind, message))
    }

    /// What an expression gave, if that is valid.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn amount<T>(&self, amount: Option<T>) -> Outcome<T> {
        let Some(amount) = amount else { return Err(self.refuse(EncodeErrorKind::OutOfRange, BAD_AMOUNT)) };
        Ok(amount)
    }

    /// Fails with `SizeChanged` unless something `holds` that only a fickle codec, iterator or expression can break.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn confirm_always(&self, holds: bool) -> Outcome {
        if holds { Ok(()) } else { Err(Stop::now()) }
    }

    // The size pass checks lengths, counts and limits. It leaves the rest to the write pass, which has the bytes.

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn confirm(&self, holds: bool) -> Outcome {
        self.confirm_always(self.sizes() || holds)
    }

    /// Refuses a value that would read back as another.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn unambiguous(&self, holds: bool, otherwise: &'static str) -> Outcome {
        if self.sizes() || holds { Ok(()) } else { Err(self.refuse(EncodeErrorKind::Ambiguous, otherwise)) }
    }

    /// Refuses a variant whose `when` is false.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn variant_applies(&self, holds: bool) -> Outcome {
        let message = "this variant's `when` is false";
        if self.sizes() || holds { Ok(()) } else { Err(self.refuse(EncodeErrorKind::Mismatch, message)) }
    }

    /// Counts the elements without bytes of the value at `start` against what a reader will accept.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn count_empties(&self, empties: Empties, start: usize) -> Outcome {
        if self.sizes() || empties.count == 0 {
            return Ok(());
        }
        if self.state.rules.must_move {
            self.ledger.anchor_at(start);
        }
        let all = self.ledger.empties.get().then(empties, start);
        self.ledger.empties.set(all);
        if all.are_allowed() { Ok(()) } else { Err(self.refuse(EncodeErrorKind::TooLong, Empties::TOO_MANY)) }
    }
}
