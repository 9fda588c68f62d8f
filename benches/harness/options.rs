//! The command line that the benchmarks outside criterion share.

use std::{env, process};

use crate::{Outcome, Page, Plan, callgrind, contest};

const USAGE: &str = "\
Options, after `--`:
  NAME...         run only the work whose name contains one of these; `$` matches the end
  --save          write the figures into the docs (needs a timed run, and a whole one except in build_cost)
  --rounds N      how many turns each contender gets
  --instructions  count instructions per message with callgrind, in place of nanoseconds
  --passes N      make N passes over each contender's messages and measure nothing, for a profiler";

#[derive(Default)]
pub struct Options {
    filters: Vec<String>,
    pub save: bool,
    pub rounds: Option<usize>,
    instructions: bool,
    passes: Option<u64>,
}

impl Options {
    pub fn from_args() -> Self {
        let options = Self::from_args_saving_parts();
        if options.save && !options.filters.is_empty() {
            refuse("--save needs a whole run");
        }
        options
    }

    /// For a benchmark that keeps the saved figures of the work that it does not run.
    pub fn from_args_saving_parts() -> Self {
        let mut options = Self::default();
        let mut args = env::args().skip(1);
        while let Some(arg) = args.next() {
            let mut number = || {
                let number = args.next().and_then(|text| text.parse().ok()).filter(|&n: &usize| n > 0);
                number.unwrap_or_else(|| refuse(&format!("{arg} takes a positive number")))
            };
            match arg.as_str() {
                // Cargo passes this to every benchmark.
                "--bench" => {}
                "--save" => options.save = true,
                "--rounds" => options.rounds = Some(number()),
                "--instructions" => options.instructions = true,
                "--passes" => options.passes = Some(number() as u64),
                _ if arg.starts_with('-') => refuse(&format!("unknown option {arg}")),
                _ => options.filters.push(arg),
            }
        }
        if options.save && (options.instructions || options.passes.is_some()) {
            refuse("--save needs a timed run");
        }
        options
    }

    pub fn selects(&self, name: &str) -> bool {
        let name = format!("{name}$");
        self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter))
    }

    /// What [`run`](Self::run) counts.
    pub fn unit(&self) -> &'static str {
        if self.instructions { "instructions" } else { "ns" }
    }

    /// Runs the selected contests, and returns each outcome with its name.
    pub fn run(&self, plans: &[Plan]) -> Vec<(&'static str, Outcome)> {
        let selected: Vec<Plan> = plans.iter().copied().filter(|(name, _)| self.selects(name)).collect();
        if selected.is_empty() {
            let names: Vec<&str> = plans.iter().map(|(name, _)| *name).collect();
            refuse(&format!("no such work; the names are {}", names.join(", ")));
        }
        if let Some(passes) = self.passes {
            for mut contender in selected.iter().flat_map(|(_, set_up)| set_up().contenders) {
                callgrind::counted_passes(&mut contender, passes);
            }
            process::exit(0);
        }
        let (names, contests): (Vec<_>, Vec<_>) = selected.into_iter().map(|(name, set_up)| (name, set_up())).unzip();
        let outcomes = if self.instructions {
            names.iter().zip(contests).map(|(name, contest)| callgrind::count(name, contest)).collect()
        } else {
            contest::measure(contests, self.rounds.unwrap_or(200))
        };
        names.into_iter().zip(outcomes).collect()
    }

    /// Prints `text`, and under `--save` puts it between `docs/performance.md`'s two markers for `section`.
    pub fn publish(&self, section: &str, text: &str) {
        println!("{text}");
        if self.save {
            Page::PERFORMANCE.replace(section, text);
        }
    }
}

fn refuse(reason: &str) -> ! {
    eprintln!("error: {reason}\n\n{USAGE}");
    process::exit(2)
}
