//! What lengths and checksums are made of: spans of bytes, and gaps that are filled in once those are written.

use super::output::{Total, saturated};
use super::put::stored;
use super::{Lookahead, Output, Pass, TRIAL_ROOM};
use crate::error::{Outcome, Stop};
use crate::raw::{self, Excess, Zeros};

/// Bytes that are being written, and whose length matters.
pub struct Span<'w> {
    start: Total,
    excess: Excess<'w>,
    outer: Lookahead,
}

/// Zeros that stand in for a value which is not known yet.
pub struct Gap<'w> {
    /// In the size pass there are none.
    zeros: Zeros<'w>,
}

impl<'w, P: Pass> Output<'w, P> {
    /// Starts a span. A trial gives up as soon as it has more than `most` bytes, instead of writing them all first.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn begin(&mut self, most: usize) -> Span<'w> {
        // Without `alloc`, no output has so much room to spare that this would repay its code.
        let narrows = cfg!(feature = "alloc") && most < TRIAL_ROOM && self.is_trial() && !self.sizes();
        let excess = if narrows { self.window.narrow(most) } else { Excess::NONE };
        Span { start: self.total(), excess, outer: self.state.lookahead }
    }

    /// Starts a span that no other overlaps, so that the checks from before it can be set aside.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn begin_nested(&mut self, most: usize) -> Span<'w> {
        let span = self.begin(most);
        self.state.lookahead = Lookahead::NONE;
        span
    }

    /// Ends a span, and returns its length.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn end(&mut self, span: Span<'w>) -> usize {
        if cfg!(feature = "alloc") {
            self.window.widen(span.excess);
        }
        saturated(self.total() - span.start)
    }

    /// Ends a span that a reader will not look past. What was noted before it waits for the length around it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn enclose(&mut self, span: Span<'w>) -> Outcome<usize> {
        self.check_lookahead()?;
        self.state.lookahead = span.outer;
        Ok(self.end(span))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn gap(&mut self, len: usize) -> Outcome<Gap<'w>> {
        let zeros = if self.sizes() {
            self.add_small(len).map(|()| Zeros::NONE)?
        } else {
            stored(self.window.leave_zeros(len))?
        };
        Ok(Gap { zeros })
    }

    /// The bytes of a gap as they are now.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn revisit(&mut self, gap: &Gap<'w>) -> &mut [u8] {
        self.window.revisit(&gap.zeros)
    }

    /// Has `body` write all the bytes of a gap.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn fill(&mut self, gap: &Gap<'w>, body: impl FnOnce(&mut Output<'_, P>) -> Outcome) -> Outcome {
        if self.sizes() {
            return Ok(());
        }
        let (ledger, state) = (self.ledger, self.state);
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
        result?;
        self.confirm(is_full)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn may_move(&self) -> bool {
        self.state.rules.may_move
    }

    /// Goes before a codec without `ONE_PASS`, which expects to be sized and then to write once, at its final position.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn require_both_passes(&self) -> Outcome {
        self.stop_trial()?;
        if self.may_move() && !self.sizes() {
            self.ledger.anchored.set(true);
            return Err(Stop::now());
        }
        Ok(())
    }

    /// Moves the bytes from `mark` on to before the `len` that precede them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn move_back(&mut self, mark: usize, len: usize) {
        #[inline(never)]
        fn rotate(bytes: &mut [u8], len: usize) {
            // Three reversals make far less code than `rotate_left`.
            if let Some((first, second)) = bytes.split_at_mut_checked(len) {
                first.reverse();
                second.reverse();
                bytes.reverse();
            }
        }
        if !self.sizes() {
            rotate(self.window.written().get_mut(mark - len..).unwrap_or_default(), len);
        }
    }

    /// Runs `body` so that lengths of varying width move their payloads, for values that cost too much to measure at
    /// every level. If anything needs its position, which a move would make wrong, it starts again without.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn moving(&mut self, mut body: impl FnMut(&mut Self) -> Outcome) -> Outcome {
        let (start, state, empties) = (self.mark(), self.state, self.ledger.empties.get());
        // After one such value, all that follows is measured. So no value is written more than twice.
        let mut moves = !self.sizes() && !state.rules.may_move && !self.ledger.anchored.get();
        loop {
            self.state.rules.may_move |= moves;
            let result = body(self);
            self.state.rules = state.rules;
            // A trial that has failed may have left the window narrowed.
            if !(moves && self.ledger.anchored.get()) || (result.is_err() && self.is_trial()) {
                return result;
            }
            if result.is_err() {
                self.ledger.error.take();
            }
            self.window.rewind(start);
            self.ledger.empties.set(empties);
            (self.state, moves) = (state, false);
        }
    }
}
