//! Parts of a pass that get a function of their own.

use super::output::{Ledger, Rules, State, Total};
use super::{Lookahead, Output, Pass};
use crate::error::Outcome;
use crate::layout::SMALL;
use crate::raw::Window;

/// What the function needs of the state, and what it adds to it. Copying all of the state in and out would cost more
/// than the call: wide loads stall on the narrow stores just before them.
struct Exchange {
    total: Total,
    limit: usize,
    pinned: Total,
    waiting: Option<Lookahead>,
}

#[inline]
fn run<P: Pass>(
    window: &mut Window<'_>,
    ledger: &Ledger,
    rules: Rules,
    exchange: &mut Exchange,
    body: impl FnOnce(&mut Output<'_, P>) -> Outcome,
) -> Outcome {
    let mut state = State::new(Rules { is_glance: false, ..rules });
    if P::SIZES {
        (state.total, state.limit, state.pinned) = (exchange.total, exchange.limit, exchange.pinned);
    }
    let (result, state) = Output::lend(window, ledger, state, body);
    if P::SIZES {
        (exchange.total, exchange.pinned) = (state.total, state.pinned);
    } else if state.lookahead.is_waiting() {
        exchange.waiting = Some(state.lookahead);
    }
    result
}

impl<P: Pass> Output<'_, P> {
    /// Runs `body` in a function that the compiler is free not to inline.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn outline(&mut self, body: impl FnOnce(&mut Output<'_, P>) -> Outcome) -> Outcome {
        self.outline_as::<false>(body)
    }

    /// With `SELDOM_WAITS`, a trial gives up if `body` leaves a check waiting. The code around it then has none to make.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn outline_as<const SELDOM_WAITS: bool>(
        &mut self,
        body: impl FnOnce(&mut Output<'_, P>) -> Outcome,
    ) -> Outcome {
        if SMALL {
            return body(self);
        }
        if self.is_glance() {
            return Ok(());
        }
        let State { rules, total, limit, pinned, .. } = self.state;
        let mut exchange = Exchange { total, limit, pinned, waiting: None };
        let narrowed = self.narrow();
        self.window.lend(
            self.ledger,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |mut window, ledger| {
                let result = run(&mut window, ledger, rules, &mut exchange, body);
                (window, result)
            },
        )?;
        self.restore(narrowed);
        if P::SIZES {
            (self.state.total, self.state.pinned) = (exchange.total, exchange.pinned);
        } else if let Some(waiting) = exchange.waiting {
            if SELDOM_WAITS {
                self.stop_trial()?;
            }
            self.adopt(waiting)?;
        }
        Ok(())
    }
}
