//! Writes a module with a test for each layout. `PROTOENC_LAYOUTS=FIRST..END` chooses them by number.

#[allow(dead_code, unused_imports, reason = "the laws use the rest")]
mod model;

use std::ops::Range;
use std::path::Path;
use std::{env, fs};

use model::Layout;

const USUAL: Range<u64> = 0..48;

/// Each number has many seeds to itself, and takes the first that gives a usable layout.
fn seed_of(number: u64) -> u64 {
    (number << 16..).find(|seed| Layout::generate(*seed).is_usable()).unwrap()
}

fn parse(range: &str) -> Option<Range<u64>> {
    let (first, end) = range.split_once("..")?;
    Some(first.parse().ok()?..end.parse().ok()?).filter(|range| !range.is_empty())
}

fn main() {
    println!("cargo::rerun-if-env-changed=PROTOENC_LAYOUTS");
    let chosen = env::var("PROTOENC_LAYOUTS").map(|range| parse(&range).expect("PROTOENC_LAYOUTS is like 100..150"));
    let mut source = format!("pub const USUAL_SEEDS: &[u64] = &{:?};\n", Vec::from_iter(USUAL.map(seed_of)));
    for number in chosen.unwrap_or(USUAL) {
        let seed = seed_of(number);
        let layout = Layout::generate(seed);
        let check = format!("crate::check::layout::<{}, _>({seed})", layout.name(0, "'static"));
        source += &format!("mod layout_{number} {{\nuse crate::prelude::*;\n\n{layout}");
        source += &format!("#[test]\nfn keeps_the_laws() {{ {check} }}\n}}\n\n");
    }
    fs::write(Path::new(&env::var("OUT_DIR").unwrap()).join("layouts.rs"), source).unwrap();
}
