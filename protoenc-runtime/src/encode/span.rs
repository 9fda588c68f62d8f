//! What lengths and checksums are made of: spans of bytes, and gaps that are filled in once those are written.

use super::output::{Total, saturated};
use super::put::stored;
use super::{Lookahead, Output, Pass, TRIAL_ROOM};
use crate::error::Outcome;
use crate::raw::{self, Excess, Zeros};

/// Without `alloc`, no output has so much room to spare that narrowing it would repay its code.
const NARROWS: bool = cfg!(feature = "alloc");

/// Room that a trial may not use for now, and the cap that it stands for.
pub(crate) struct Narrowed<'w>(Excess<'w>, usize);

/// Bytes that are being written, and whose length matters.
pub struct Span {
    start: Total,
    cap: usize,
    outer: Lookahead,
}

/// Bytes that stand in for a value which is not known yet. In the size pass there are none.
pub struct Gap<'w>(pub(super) Zeros<'w>);

impl<'w, P: Pass> Output<'w, P> {
    /// Starts a span. A trial gives up on a list that takes it past `most` bytes, instead of writing it all first.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn begin(&mut self, most: usize) -> Span {
        let cap = self.state.cap;
        if NARROWS && most < TRIAL_ROOM && self.is_trial() && !self.sizes() {
            self.state.cap = cap.min(self.mark() + most);
        }
        Span { start: self.total(), cap, outer: self.state.lookahead }
    }

    /// Goes before what may take long: takes away the room that the enclosing spans cannot have.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn narrow(&mut self) -> Narrowed<'w> {
        let cap = self.state.cap;
        if !NARROWS || cap == usize::MAX {
            return Narrowed(Excess::NONE, usize::MAX);
        }
        self.state.cap = usize::MAX;
        Narrowed(self.window.narrow(cap.saturating_sub(self.mark())), cap)
    }

    /// Gives that room back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn restore(&mut self, Narrowed(excess, cap): Narrowed<'w>) {
        if NARROWS {
            self.window.widen(excess);
            self.state.cap = cap;
        }
    }

    /// Starts a span that no other overlaps, so that the checks from before it can be set aside.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn begin_nested(&mut self, most: usize) -> Span {
        let span = self.begin(most);
        self.state.lookahead = Lookahead::none();
        span
    }

    /// Ends a span, and returns its length.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn end(&mut self, span: Span) -> usize {
        if NARROWS {
            // Spans may overlap without nesting, so the one before may have ended already.
            self.state.cap = self.state.cap.max(span.cap);
        }
        saturated(self.total() - span.start)
    }

    /// Ends a span that a reader will not look past. What was noted before it waits for the length around it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn enclose(&mut self, span: Span) -> Outcome<usize> {
        self.check_lookahead()?;
        self.state.lookahead = span.outer;
        Ok(self.end(span))
    }

    /// Writes `len` zeros, to be filled in later.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn gap(&mut self, len: usize) -> Outcome<Gap<'w>> {
        let zeros = if self.sizes() {
            self.add_small(len).map(|()| Zeros::NONE)?
        } else {
            stored(self.window.leave_zeros(len))?
        };
        Ok(Gap(zeros))
    }

    /// The bytes of a gap as they are now.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn revisit(&mut self, gap: &Gap<'w>) -> &mut [u8] {
        self.window.revisit(&gap.0)
    }

    /// Has `body` write all the bytes of a gap.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn fill(&mut self, gap: &Gap<'w>, body: impl FnOnce(&mut Output<'_, P>) -> Outcome) -> Outcome {
        if self.sizes() { Ok(()) } else { self.fill_asking(gap, body).map(drop) }
    }

    /// The same in the write pass. It says whether `body` has asked for its position, and got that in the gap.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn fill_asking(
        &mut self,
        gap: &Gap<'w>,
        body: impl FnOnce(&mut Output<'_, P>) -> Outcome,
    ) -> Outcome<bool> {
        let (ledger, state, anchor) = (self.ledger, self.state, self.ledger.anchor.replace(0));
        let (is_full, result) = raw::overwrite(
            self.revisit(gap),
            ledger,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |window, ledger| {
                let mut out = Output::new(window, ledger, state);
                let result = body(&mut out);
                (out.window, result)
            },
        );
        let has_asked = ledger.anchor.replace(anchor) > 0;
        result?;
        self.confirm(is_full).map(|()| has_asked)
    }
}
