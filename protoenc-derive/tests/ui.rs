//! Compile errors. Each file in `ui/` holds one kind of mistake, and marks with `// error` the lines that get one.

use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

/// The compiler that the expected output is from. Others word their parts of it differently.
const COMPILER: &str = "rustc 1.95.";

#[test]
fn errors_are_as_expected() {
    let version = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into())).arg("--version").output().unwrap();
    if version.stdout.starts_with(COMPILER.as_bytes()) {
        return trybuild::TestCases::new().compile_fail("tests/ui/**/*.rs");
    }
    assert!(env::var_os("PROTOENC_NO_SKIP").is_none(), "the expected compile errors need {COMPILER}x");
    // Not `eprintln!`, which the test harness would capture.
    io::stderr().write_all(format!("skipped: the expected compile errors need {COMPILER}x\n").as_bytes()).unwrap();
}

/// Holds the expected output to the rules, so that overwriting it cannot hide a cascade.
#[test]
fn each_mistake_gives_one_error_on_its_own_line() {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ui")).unwrap();
    for path in files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|end| end == "rs")) {
        let (source, output) =
            (fs::read_to_string(&path).unwrap(), fs::read_to_string(path.with_extension("stderr")).unwrap());
        let marked: Vec<_> = (1..)
            .zip(source.lines())
            .filter(|(_, line)| line.ends_with("// error"))
            .map(|(number, _)| number)
            .collect();
        let headed = output.lines().zip(output.lines().skip(1)).filter(|(head, _)| head.starts_with("error"));
        let mut reported: Vec<usize> =
            headed.map(|(_, place)| place.split(':').nth(1).unwrap().parse().unwrap()).collect();
        reported.sort_unstable();
        assert_eq!(reported, marked, "{}", path.display());
        for internal in ["__p::", "Plain<", "required by a bound", "required for", "derive macro"] {
            assert!(!output.contains(internal), "{} shows `{internal}`", path.display());
        }
    }
}
