//! Contenders that do the same work, timed in turn.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// Short enough that a busy neighbour or a change of clock speed falls on all contenders alike.
const SLICE: Duration = Duration::from_micros(500);

/// The name of a contest, and how to set it up if it is selected.
pub type Plan = (&'static str, fn() -> Contest);

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Protoenc,
    /// Another library, or plain code on top of one, that reads or writes the same bytes.
    Peer,
    /// A library that writes the same fields in a format of its own.
    OwnFormat,
    /// Code that marks a limit rather than an alternative.
    Baseline,
    /// A baseline without bounds checks.
    Unchecked,
}

/// Who a contender is.
#[derive(Clone, Copy)]
pub struct Entry {
    pub name: &'static str,
    pub kind: Kind,
    /// How many times as fast as this one the contest's first contender has to be.
    pub floor: Option<f64>,
}

impl Entry {
    pub const PROTOENC: Self = Self::protoenc("protoenc");
    pub const UNCHECKED: Self = Self { name: "unchecked pointers", kind: Kind::Unchecked, ..Self::MEMCPY };
    pub const MEMCPY: Self = Self::baseline("memcpy").floor(1.0 / 1.1);

    pub const fn protoenc(name: &'static str) -> Self {
        Self { name, kind: Kind::Protoenc, floor: None }
    }

    pub const fn peer(name: &'static str) -> Self {
        Self { name, kind: Kind::Peer, floor: Some(1.0) }
    }

    pub const fn own_format(name: &'static str) -> Self {
        Self { name, kind: Kind::OwnFormat, floor: None }
    }

    pub const fn baseline(name: &'static str) -> Self {
        Self { name, kind: Kind::Baseline, floor: None }
    }

    pub const fn floor(self, floor: f64) -> Self {
        Self { floor: Some(floor), ..self }
    }
}

pub struct Contender {
    pub entry: Entry,
    /// How many messages one pass handles.
    pub messages: usize,
    run: Box<dyn FnMut(u64) -> Duration>,
    /// How many passes make a turn.
    passes: u64,
    /// Nanoseconds per message in each turn so far.
    turns: Vec<f64>,
}

impl Contender {
    /// A contender that is timed for all of `pass`.
    pub fn new(entry: Entry, messages: usize, mut pass: impl FnMut() + 'static) -> Self {
        Self::self_timed(entry, messages, move |passes| {
            let start = Instant::now();
            for _ in 0..black_box(passes) {
                pass();
            }
            start.elapsed()
        })
    }

    /// A contender that makes a given number of passes and says how long they took, so as to leave set-up out.
    pub fn self_timed(entry: Entry, messages: usize, run: impl FnMut(u64) -> Duration + 'static) -> Self {
        Self { entry, messages, run: Box::new(run), passes: 1, turns: Vec::new() }
    }

    pub fn time(&mut self, passes: u64) -> Duration {
        (self.run)(passes)
    }

    fn take_turn(&mut self) {
        // The previous contender has pushed this one's data out of the cache.
        self.time(1);
        let nanos = self.time(self.passes).as_nanos() as f64;
        self.turns.push(nanos / self.passes as f64 / self.messages as f64);
    }

    fn passes_per_slice(&mut self) -> u64 {
        let mut passes = 1;
        loop {
            let best = self.time(passes).min(self.time(passes));
            if best >= SLICE / 8 {
                return (passes as f64 * SLICE.div_duration_f64(best)).ceil() as u64;
            }
            passes *= 4;
        }
    }
}

pub struct Contest {
    pub title: String,
    pub contenders: Vec<Contender>,
}

/// Each contender of one contest, in order, with its cost per message.
pub struct Outcome {
    pub title: String,
    pub costs: Vec<(Entry, f64)>,
}

/// How many times a run comes back to each contest. A machine's slow spells last for seconds, and would otherwise
/// cover all the turns of some contests.
const SWEEPS: usize = 20;

/// Nanoseconds per message: the lower quartile of each contender's turns, since noise only ever adds time.
pub(crate) fn measure(mut contests: Vec<Contest>, rounds: usize) -> Vec<Outcome> {
    for contender in contests.iter_mut().flat_map(|contest| &mut contest.contenders) {
        contender.passes = contender.passes_per_slice();
    }
    for _ in 0..SWEEPS.min(rounds) {
        for contest in &mut contests {
            for _ in 0..rounds.div_ceil(SWEEPS) {
                contest.contenders.iter_mut().for_each(Contender::take_turn);
            }
        }
    }
    let cost = |mut contender: Contender| {
        contender.turns.sort_by(f64::total_cmp);
        (contender.entry, contender.turns[contender.turns.len() / 4])
    };
    let outcome = |Contest { title, contenders }| Outcome { title, costs: contenders.into_iter().map(cost).collect() };
    contests.into_iter().map(outcome).collect()
}
