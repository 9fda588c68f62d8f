//! `cargo bench --bench ratios`: every workload with its contenders alternating, as tables, a summary and a chart.

mod chart;
mod comparisons;
mod summary;
mod tables;
#[path = "../workloads/mod.rs"]
mod workloads;

use std::fs;

use protoenc_benches::{Options, Outcome, Page, repository};

fn main() {
    let options = Options::from_args();
    let outcomes = options.run(&workloads::all());
    for direction in ["encode", "decode", "arrow"] {
        let part: Vec<&Outcome> =
            outcomes.iter().filter(|(name, _)| name.starts_with(direction)).map(|(_, outcome)| outcome).collect();
        if !part.is_empty() {
            println!("{}", tables::with_floors(&part, options.unit()));
        }
        if options.save {
            Page::PERFORMANCE.replace(direction, &tables::plain(&part, options.unit()));
        }
    }

    let comparisons = comparisons::select(&outcomes);
    let path = if options.save {
        let summary = summary::write(&comparisons);
        println!("{summary}");
        Page::README.replace("speed", &summary);
        repository().join("docs/speed.svg")
    } else {
        concat!(env!("CARGO_TARGET_TMPDIR"), "/speed.svg").into()
    };
    fs::write(&path, chart::draw(&comparisons)).expect("the chart can be written");
    eprintln!("chart: {}", path.display());
}
