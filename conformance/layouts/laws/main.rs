//! Holds the layouts that `build.rs` has generated to the laws. The README beside it explains.

mod check;
mod holders;
mod mirror;
#[path = "../model/mod.rs"]
#[allow(dead_code, reason = "`build.rs` uses the rest")]
mod model;
#[allow(dead_code, unused_imports, reason = "not every range of layouts uses all of it")]
mod prelude;
mod subject;

#[allow(clippy::all, reason = "the expressions are written without regard to their operands' types")]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/layouts.rs"));
}

/// An attribute that joins the reference fails here until it has joined the generator.
#[test]
fn the_usual_layouts_use_every_attribute_of_the_reference() {
    const WITHOUT_BYTES: [&str; 2] = ["bound", "crate"];
    let table = include_str!("../../../docs/attributes.md").lines().filter(|line| line.starts_with("| ["));
    let attributes: Vec<_> =
        table.flat_map(|row| row.split_once(") |").unwrap().1.split('`').skip(1).step_by(2)).collect();
    assert!(attributes.contains(&"len"), "the reference's first table has moved");

    let source: String = generated::USUAL_SEEDS.iter().map(|seed| model::Layout::generate(*seed).to_string()).collect();
    let written = source.lines().filter_map(|line| Some(line.split_once("#[wire(")?.1));
    let words: Vec<_> = written.flat_map(|line| line.split([' ', ',', '(', ')'])).collect();
    let is_written =
        |name: &str| words.windows(name.split(' ').count()).any(|words| words.iter().copied().eq(name.split(' ')));
    let is_missing = |name: &&&str| !is_written(name) && !WITHOUT_BYTES.contains(name);
    assert_eq!(attributes.iter().filter(is_missing).collect::<Vec<_>>(), [&""; 0]);
}
