//! Pins a few expansions, which people read when they debug, and the tables for rustdoc.
//!
//! The types are in `tests/expansions`. `SNAPSHOTS=overwrite cargo test -p protoenc-derive --lib`
//! writes the expected files anew.

use std::path::{Path, PathBuf};
use std::{env, fs};

use quote::ToTokens;

use crate::emit::{Direction, table};
use crate::errors::Errors;
use crate::{expand, lower, syntax};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/expansions")
}

fn compare(file: &str, actual: &str) {
    let path = folder().join(file);
    if env::var_os("SNAPSHOTS").is_some_and(|mode| mode == "overwrite") {
        fs::write(&path, actual).unwrap();
    }
    let expected = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(expected == actual, "{file} differs from:\n{actual}");
}

fn types(file: &str) -> Vec<syn::DeriveInput> {
    let source = syn::parse_file(&fs::read_to_string(folder().join(file)).unwrap()).unwrap();
    source.items.iter().map(|item| syn::parse2(item.to_token_stream()).unwrap()).collect()
}

#[test]
fn expansions() {
    for input in types("types.rs") {
        let is_derive = |attribute: &&syn::Attribute| attribute.path().is_ident("derive");
        let derive: syn::Ident = input.attrs.iter().find(is_derive).unwrap().parse_args().unwrap();
        let direction = if derive == "WireEncode" { Direction::Encode } else { Direction::Decode };
        let code = syn::parse2(expand(input.to_token_stream(), direction)).unwrap();
        compare(&format!("{}.expanded", input.ident), &prettyplease::unparse(&code));
    }
}

#[test]
fn tables() {
    let section = |input: &syn::DeriveInput| {
        let errors = Errors::default();
        let layout = lower::lower(&syntax::Item::parse(input, &syntax::own_type(input), &errors), true, &errors);
        assert_eq!(errors.into_tokens().map(|errors| errors.to_string()), None);
        format!("## {}\n\n{}\n", input.ident, table(&layout))
    };
    compare("documented.md", &types("documented.rs").iter().map(section).collect::<Vec<_>>().join("\n"));
}
