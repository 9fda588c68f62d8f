//! Checks that have to wait for the bytes which follow a value, because a reader will look at those too.
//!
//! They are made at the end of the enclosing length, past which a reader does not look.

use super::{Output, Pass};
use crate::error::{Cause, EncodeError, EncodeErrorKind, Names, Outcome, Site, Slot, Stop};
use crate::layout::Rivals;

const SWALLOWED: &str = "more bytes follow this field, which has no end of its own: they would read back as part of it";

/// The checks that are waiting.
///
/// It has no padding and no `Option`, whose unused bytes the optimiser would copy through memory at each length.
#[derive(Clone, Copy)]
pub struct Lookahead {
    /// Where the enclosing length has to end, because a reader will take everything up to there for one field.
    pub(crate) end: usize,
    /// The parts of [`rivals`](Self::rivals). Without magics there are none.
    magics: &'static [&'static [u8]],
    start: usize,
    ruled_out: u32,
    /// The parts of the site to blame.
    number: u32,
    names: Names,
    /// [`objection`](Self::objection), once anything waits. A small build calls it through here, so that a program
    /// whose layouts never leave a check waiting has none of its code.
    #[cfg(small)]
    judge: Option<fn(&Self, &[u8]) -> Option<&'static str>>,
}

impl Lookahead {
    pub(crate) const EARLIER_VARIANT: &str = "the bytes would read back as an earlier variant";

    /// A constant would be copied as a block, and keep the fields out of registers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn none() -> Self {
        Self {
            end: usize::MAX,
            magics: &[],
            start: 0,
            ruled_out: 0,
            number: Site::NONE.number.into(),
            names: Site::NONE.names,
            #[cfg(small)]
            judge: None,
        }
    }

    /// A variant that the bytes after it must not turn into an earlier one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn rivals(&self) -> Option<Rivals> {
        let Self { start, magics, ruled_out, .. } = *self;
        (!magics.is_empty()).then_some(Rivals { start, magics, ruled_out })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn site(&self) -> Site {
        Site { names: self.names, number: self.number as u16 }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_waiting(&self) -> bool {
        self.end != usize::MAX || !self.magics.is_empty()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn noted_at(self, site: Site) -> Self {
        Self {
            names: site.names,
            number: site.number.into(),
            #[cfg(small)]
            judge: Some(Self::objection),
            ..self
        }
    }

    /// What is wrong with the `message` so far, if the enclosing length ends here.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn objection(&self, message: &[u8]) -> Option<&'static str> {
        match self.rivals() {
            _ if self.end < message.len() => Some(SWALLOWED),
            Some(rivals) if rivals.win(message) => Some(Self::EARLIER_VARIANT),
            _ => None,
        }
    }
}

impl<P: Pass> Output<'_, P> {
    /// Notes that a reader will take everything but the last `kept` bytes of the enclosing length for this field.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn leave_open(&mut self, kept: usize) {
        self.note_end(self.mark().saturating_add(kept), self.state.site);
    }

    /// Notes that the variant which has just been written is the beginning of a rival's magic.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn leave_undecided(&mut self, rivals: Rivals) -> Outcome {
        self.note_rivals(rivals, self.state.site)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn note_end(&mut self, end: usize, site: Site) {
        if !self.sizes() && end < self.state.lookahead.end {
            self.state.lookahead = Lookahead { end, ..self.state.lookahead }.noted_at(site);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn note_rivals(&mut self, rivals: Rivals, site: Site) -> Outcome {
        if self.sizes() {
            return Ok(());
        }
        if let Some(earlier) = self.state.lookahead.rivals() {
            if earlier.win(self.window.written()) {
                return Err(self.blame(Lookahead::EARLIER_VARIANT));
            }
            // There is room to remember one. An earlier one that is still undecided lets nothing more follow.
            if earlier.reach(self.window.written()) > self.mark() {
                self.note_end(self.mark(), site);
            }
        }
        let Rivals { start, magics, ruled_out } = rivals;
        self.state.lookahead = Lookahead { start, magics, ruled_out, ..self.state.lookahead }.noted_at(site);
        Ok(())
    }

    /// Takes over what was noted, starting from nothing, for the bytes that have just been written.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn adopt(&mut self, later: Lookahead) -> Outcome {
        let site = if later.names.is_empty() { self.state.site } else { later.site() };
        if let Some(rivals) = later.rivals() {
            self.note_rivals(rivals, site)?;
        }
        self.note_end(later.end, site);
        Ok(())
    }

    /// Sets the rivals aside, before a gap whose zeros would mislead until it is filled in.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn hold(&mut self) -> Lookahead {
        Lookahead { end: usize::MAX, magics: core::mem::take(&mut self.state.lookahead.magics), ..self.state.lookahead }
    }

    /// Takes them up again.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn resume(&mut self, held: Lookahead) -> Outcome {
        if held.magics.is_empty() {
            return Ok(());
        }
        let later = core::mem::replace(&mut self.state.lookahead, held);
        self.adopt(later)
    }

    /// Makes the checks, at the end of a length or of the message.
    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    pub(super) fn check_lookahead(&mut self) -> Outcome {
        #[cfg(small)]
        let Some(judge) = self.state.lookahead.judge else { return Ok(()) };
        #[cfg(not(small))]
        let judge = Lookahead::objection;
        let objection = if self.sizes() { None } else { judge(&self.state.lookahead, self.window.written()) };
        let Some(objection) = objection else { return Ok(()) };
        Err(self.blame(objection))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn blame(&self, message: &'static str) -> Stop {
        #[cold]
        #[inline(never)]
        fn record(error: &Slot<EncodeError>, message: &'static str, site: Site) -> Stop {
            let stop = error.record(EncodeError::from_cause(Cause::Message(EncodeErrorKind::Ambiguous, message)));
            error.unwind_site(site);
            stop
        }
        if self.is_trial() { Stop::now() } else { record(&self.ledger.error, message, self.state.lookahead.site()) }
    }
}
