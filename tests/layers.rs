//! Imports point one way, in the runtime and in the derive.

use std::fs;
use std::path::Path;

/// From the ground up. A module may import from the layers before its own.
const RUNTIME: &[&[&str]] = &[
    &["layout"],
    &["error", "raw"],
    &["decode", "encode"],
    &["collections"],
    &["codec"],
    &["custom", "types"],
    &["derive_support", "explain", "logging", "stream"],
];

/// `emit` is as low as it can be: it reads the model, and nothing that builds one.
const DERIVE: &[&[&str]] = &[
    &["errors", "printing", "spelling", "tokens"],
    &["expr"],
    &["model"],
    &["emit", "syntax"],
    &["check"],
    &["lower"],
];

/// The first name of each path that starts at the crate's root. Exported macros, which live there, do not count.
fn imports(source: &str) -> Vec<String> {
    let lines = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    let code = lines.collect::<String>().replace("$crate", "").replace("crate::__", "").replace("crate::impl_wire", "");
    let first = |path: &str| path.trim().chars().take_while(|next| next.is_alphanumeric() || *next == '_').collect();
    let names = code.split("crate::").skip(1).flat_map(|path| match path.strip_prefix('{') {
        Some(group) => group.split('}').next().unwrap().split(',').map(first).collect(),
        None => vec![first(path)],
    });
    names.collect()
}

fn sources(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(folder) => folder.map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path.with_extension("rs")).unwrap(),
    }
}

fn upward_imports(package: &str, layers: &[&[&str]]) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(package).join("src");
    let mut found = Vec::new();
    for (height, layer) in layers.iter().enumerate() {
        let below = layers[..height].concat();
        for module in *layer {
            let names = imports(&sources(&root.join(module)));
            let upward = names.iter().filter(|name| name != module && !below.contains(&name.as_str()));
            found.extend(upward.map(|name| format!("{module} imports {name}")));
        }
    }
    found
}

#[test]
fn each_module_imports_only_from_below() {
    assert_eq!(upward_imports("protoenc-runtime", RUNTIME), [""; 0]);
    assert_eq!(upward_imports("protoenc-derive", DERIVE), [""; 0]);
}

#[test]
fn layers_in_the_wrong_order_are_seen() {
    let found = upward_imports("protoenc-runtime", &[&["codec"], &["encode"]]);
    assert!(found.contains(&"codec imports encode".into()), "{found:?}");
    assert_eq!(imports("use crate::{codec, types::List};\n// crate::raw"), ["codec", "types"]);
}
