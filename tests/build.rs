//! Writes the enum that `many_magics.rs` tests, which is too long to keep as source.

use std::path::Path;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-env-changed=PROTOENC_MAGICS");
    let count: usize = env::var("PROTOENC_MAGICS").map_or(400, |count| count.parse().unwrap());
    // The magics share a start, differ in length, and come in no order.
    let variant = |index| format!("#[wire(magic = b\"COMMAND {};\")] V{index},\n", index * 7 % count);
    let variants: String = (0..count).map(variant).collect();
    let source = format!(
        "const COUNT: usize = {count};\n#[derive(Debug, WireEncode, WireDecode)]\nenum Command {{\n{variants}}}\n"
    );
    fs::write(Path::new(&env::var("OUT_DIR").unwrap()).join("command.rs"), source).unwrap();
}
