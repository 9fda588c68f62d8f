//! Writes a module with a test for each layout. `PROTOENC_LAYOUTS=FIRST..END` chooses them by number, and
//! `PROTOENC_LAYOUTS_WITH=bits,-utf16` by what their source has and lacks.

#[allow(dead_code, unused_imports, reason = "the laws use the rest")]
mod model;

use std::ops::Range;
use std::path::Path;
use std::{env, fs};

use model::Layout;

const USUAL: Range<u64> = 0..28;

/// What chance alone could leave out of the usual layouts. Each of them has the first of these that is still missing.
const RARE: &str = "signed_exp_golomb,= exp_golomb,tag = b\",from = |_0|,trim_zeros,offset_of,or_end,last =,Lazy<,VecDeque,\
    heapless,ArrayVec,SmallVec,Set<,each_key,each_value,tags =,fill =,pad_to,utf16,unchecked,checked_add,bitflags,validate,\
    specialize,nul_padded,trailing,tag_of,checksum,count_is,len_is,with =,decimal,cstr,canonical,default,native,endian";

fn usual_seeds() -> Vec<u64> {
    let mut source = String::new();
    let next = |number| {
        let seed = seed_of(number, RARE.split(',').find(|word| !source.contains(word)).as_slice());
        source += &Layout::generate(seed).to_string();
        seed
    };
    USUAL.map(next).collect()
}

/// Each number has many seeds to itself, and takes the first that gives a usable layout with the wanted words.
fn seed_of(number: u64, words: &[&str]) -> u64 {
    let suits = |seed: &u64| {
        let layout = Layout::generate(*seed);
        let source = layout.to_string();
        let is_met = |word: &&str| word.strip_prefix('-').map_or(source.contains(word), |word| !source.contains(word));
        words.iter().all(is_met) && layout.is_usable()
    };
    (number << 16..(number + 1) << 16).find(suits).unwrap_or_else(|| panic!("no layout suits {words:?}"))
}

fn parse(range: &str) -> Option<Range<u64>> {
    let (first, end) = range.split_once("..")?;
    Some(first.parse().ok()?..end.parse().ok()?).filter(|range| !range.is_empty())
}

fn main() {
    println!("cargo::rerun-if-env-changed=PROTOENC_LAYOUTS");
    println!("cargo::rerun-if-env-changed=PROTOENC_LAYOUTS_WITH");
    let chosen = env::var("PROTOENC_LAYOUTS").map(|range| parse(&range).expect("PROTOENC_LAYOUTS is like 100..150"));
    let with = env::var("PROTOENC_LAYOUTS_WITH").unwrap_or_default();
    let words = Vec::from_iter(with.split_terminator(','));
    let usual = usual_seeds();
    let mut source = format!("pub const USUAL_SEEDS: &[u64] = &{usual:?};\n");
    for number in chosen.unwrap_or(USUAL) {
        let known = usual.get(number as usize).filter(|_| words.is_empty());
        let seed = known.copied().unwrap_or_else(|| seed_of(number, &words));
        let layout = Layout::generate(seed);
        let check = format!("crate::check::layout::<{}, _>({seed})", layout.name(0, "'static"));
        source += &format!("mod layout_{number} {{\nuse crate::prelude::*;\n\n{layout}");
        source += &format!("#[test]\nfn keeps_the_laws() {{ {check} }}\n}}\n\n");
    }
    fs::write(Path::new(&env::var("OUT_DIR").unwrap()).join("layouts.rs"), source).unwrap();
}
