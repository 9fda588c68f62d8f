//! Prefixes whose width varies: the payload is written first, and moved if the prefix needs more room than it was left.
//!
//! Some payloads must not move, since a user's codec in them may ask for its position; and a large one had better not.
//! The size pass notes their lengths in the [`Foresight`](super::foresight::Foresight). A trial gives up instead.

use super::foresight::{LARGE, Plan};
use super::output::{Rules, State, Total, saturated};
use super::put::stored;
use super::{Gap, Output, Pass, Sizing};
use crate::error::{Outcome, Stop};
use crate::layout::SMALL;

/// The size that a glance has found.
pub(crate) enum Glimpse {
    Exactly(usize),
    AtLeast(usize),
}

impl<'w, P: Pass> Output<'w, P> {
    /// In the write pass: how to find the length for the prefix that starts here.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn plan(&self) -> Plan {
        let rules = self.state.rules;
        // Measuring takes less flash than moving.
        match self.ledger.foresight {
            _ if rules.must_move || (rules.is_trial && !SMALL) => Plan::Move,
            Some(foresight) if !rules.is_aside && !SMALL => foresight.plan(self.mark()),
            _ => Plan::Measure,
        }
    }

    /// What `body` would write here, from a size pass that passes over whatever takes time.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn glance(&mut self, body: impl FnOnce(&mut Output<'_, Sizing>) -> Outcome) -> Outcome<Glimpse> {
        let state = State::new(Rules { sizes: true, is_trial: true, is_glance: true, ..Rules::default() });
        match Output::lend(&mut self.window, self.ledger, state, body) {
            (Ok(()), after) if after.rules.has_skipped => Ok(Glimpse::AtLeast(saturated(after.total))),
            (Ok(()), after) => Ok(Glimpse::Exactly(saturated(after.total))),
            // A trial would stop at the same place.
            (Err(stop), after) if self.is_trial() && !after.rules.has_skipped => Err(stop),
            (Err(_), _) => Ok(Glimpse::AtLeast(0)),
        }
    }

    /// As [`is_glance`](Self::is_glance), for a caller that still adds all of its size.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn glances(&self) -> bool {
        !SMALL && P::SIZES && self.state.rules.is_glance
    }

    /// Whether this is a glance, in which the caller may add less than its size. The glance then counts as a lower bound.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_glance(&mut self) -> bool {
        self.state.rules.has_skipped |= self.glances();
        self.glances()
    }

    /// In the size pass: notes that what comes next may depend on its position.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn pin(&mut self) {
        if P::SIZES {
            self.state.pinned = self.state.total;
        }
    }

    /// In the size pass: gives the rest of its `width` to a prefix that has had `room`, before its payload of `len`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn add_prefix(&mut self, room: usize, width: usize, len: usize) -> Outcome {
        let start = self.state.total.wrapping_sub(len as Total);
        // A user's integer is left no room, and may ask for its own position.
        let stays = room == 0 || (width > room && (self.state.pinned >= start || len >= LARGE));
        if let (false, true, Some(foresight)) = (SMALL, stays, self.ledger.foresight) {
            if self.state.rules.is_aside {
                foresight.give_up();
            } else {
                foresight.note([saturated(start).wrapping_sub(room), saturated(start)], width, len);
            }
        }
        if room == 0 {
            self.pin();
        }
        self.add_small(width.saturating_sub(room))
    }

    /// Has `body` write a prefix of `width` bytes before the last `len`, which move along if it was left less `room`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn fill_wider(
        &mut self,
        (room, width, len): (usize, usize, usize),
        body: impl FnOnce(&mut Output<'_, P>) -> Outcome,
    ) -> Outcome {
        let payload = self.mark() - len;
        let Some(lack) = width.checked_sub(room) else { return Err(Stop::now()) };
        if lack > 0 {
            self.may_move(payload)?;
            stored(self.window.insert(payload, lack))?;
        }
        let gap = Gap(stored(self.window.written_at(payload - room, width))?);
        if self.fill_asking(&gap, body)? {
            self.ledger.anchor_at(payload);
            return Err(Stop::now());
        }
        Ok(())
    }

    /// Moves the bytes from `mark` on to before those from `start` on. For a trial only.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn move_before(&mut self, start: usize, mark: usize) -> Outcome {
        #[inline(never)]
        fn rotate(bytes: &mut [u8], len: usize) {
            bytes.rotate_left(len.min(bytes.len()));
        }
        self.may_move(start)?;
        self.confirm(!self.state.lookahead.is_waiting() && self.is_settled())?;
        rotate(self.window.written().get_mut(start..).unwrap_or_default(), mark - start);
        Ok(())
    }

    /// Fails if the bytes from `start` on have to stay.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn may_move(&self, start: usize) -> Outcome {
        let len = self.mark() - start;
        if !SMALL && len >= LARGE && self.is_trial() {
            // Deep nesting would move the same bytes again at each level.
            let moved = self.ledger.moved.get().saturating_add(len);
            self.ledger.moved.set(moved);
            self.confirm(moved / 4 <= self.mark())?;
        }
        self.confirm(self.ledger.anchor.get() <= start)
    }

    /// Goes before a codec without `ONE_PASS`, which expects to be sized and then to write once, at its final position.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn require_both_passes(&self) -> Outcome {
        self.stop_trial()?;
        if self.state.rules.must_move && !self.sizes() {
            self.ledger.anchor_at(self.mark());
            return Err(Stop::now());
        }
        Ok(())
    }

    /// Runs `body` so that it moves its payloads even where the plan is to measure, for values that cost too much to
    /// measure at every level. If anything needs its position, which a move would make wrong, it starts again without.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn moving(&mut self, mut body: impl FnMut(&mut Self) -> Outcome) -> Outcome {
        let (start, state, empties) = (self.mark(), self.state, self.ledger.empties.get());
        let is_anchored = |out: &Self| out.ledger.anchor.get() > 0;
        // After one such value, all that follows is measured. So no value is written more than twice.
        let mut moves = !self.sizes() && matches!(self.plan(), Plan::Measure) && !is_anchored(self);
        loop {
            self.state.rules.must_move |= moves;
            let result = body(self);
            self.state.rules.must_move = state.rules.must_move;
            // A trial that has failed may have left the window narrowed.
            if !(moves && is_anchored(self)) || (result.is_err() && self.is_trial()) {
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
