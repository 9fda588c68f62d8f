//! Writes the enum that `many_magics.rs` tests, which is too long to keep as source.

use std::path::Path;
use std::{env, fs};

const VARIANTS: usize = 2000;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // The magics share a start, differ in length, and come in no order.
    let variant = |index| format!("#[wire(magic = b\"COMMAND {};\")] V{index},\n", index * 7 % VARIANTS);
    let variants: String = (0..VARIANTS).map(variant).collect();
    let source = format!("#[derive(Debug, PartialEq, WireEncode, WireDecode)]\nenum Command {{\n{variants}}}\n");
    fs::write(Path::new(&env::var("OUT_DIR").unwrap()).join("command.rs"), source).unwrap();
}
