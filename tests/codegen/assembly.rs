//! Builds the probes, and follows the control flow of their assembly.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

static ASSEMBLY: LazyLock<String> = LazyLock::new(|| {
    let (root, folder) = (
        Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap(),
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("codegen"),
    );
    let probes = root.join("tests/codegen/probes.rs");
    let manifest = format!(
        "[workspace]\n[package]\nname = 'probes'\nedition = '2024'\n[lib]\npath = {probes:?}\n\
         [dependencies]\nprotoenc = {{ path = {root:?} }}\n"
    );
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::copy(root.join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    let built = Command::new(env!("CARGO"))
        .args(["rustc", "--release", "--offline", "--target-dir=target", "--", "--emit=asm=probes.s"])
        .args(["-Ccodegen-units=1", "-Cllvm-args=-x86-asm-syntax=intel"])
        .env_remove("RUSTFLAGS")
        .current_dir(&folder)
        .output()
        .unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    fs::read_to_string(folder.join("probes.s")).unwrap()
});

/// The labels and instructions of one function.
#[derive(Debug)]
pub struct Function(pub Vec<&'static str>);

pub fn is_branch(line: &str) -> bool {
    line.starts_with('j') && !line.starts_with("jmp")
}

impl Function {
    pub fn named(name: &str) -> Self {
        Self::find(name).unwrap_or_else(|| panic!("no function {name}"))
    }

    fn find(name: &str) -> Option<Self> {
        let (_, body) = ASSEMBLY.split_once(&format!("\n{name}:\n"))?;
        let lines = body.lines().map(str::trim).take_while(|line| *line != ".cfi_endproc");
        Some(Self(lines.filter(|line| line.starts_with(".LBB") || !line.starts_with(['.', '#'])).collect()))
    }

    /// From the entry to the first return. Cold code is placed after it.
    pub fn hot_path(&self) -> &[&'static str] {
        &self.0[..self.0.iter().position(|line| *line == "ret").unwrap()]
    }

    /// The functions that panic and that it can reach, also through those that were compiled with it but not inlined.
    pub fn panics(&self) -> Vec<&'static str> {
        let (mut reached, mut pending) = (BTreeSet::new(), self.0.clone());
        while let Some(line) = pending.pop() {
            let symbols =
                line.split([' ', '\t', '@', ']']).filter(|word| word.starts_with("_ZN") || word.starts_with("_R"));
            for symbol in symbols.filter(|symbol| reached.insert(*symbol)) {
                pending.extend(Self::find(symbol).into_iter().flat_map(|function| function.0));
            }
        }
        // The two that end the process run only once something else has panicked.
        let aborts = |name: &str| name.contains("panic_in_cleanup") || name.contains("panic_cannot_unwind");
        reached.into_iter().filter(|name| (name.contains("panic") || name.contains("_fail")) && !aborts(name)).collect()
    }

    pub fn branches(&self) -> usize {
        self.0.iter().filter(|line| is_branch(line)).count()
    }

    fn successors(&self, at: usize) -> impl Iterator<Item = usize> {
        let line = self.0[at];
        let label = line.split_whitespace().nth(1).filter(|_| line.starts_with('j'));
        let target = label.and_then(|label| self.0.iter().position(|line| line.strip_suffix(':') == Some(label)));
        let falls_through = !(line.starts_with("jmp") || line == "ret" || line == "ud2") && at + 1 < self.0.len();
        target.into_iter().chain(falls_through.then_some(at + 1))
    }

    pub fn is_in_a_loop(&self, at: usize) -> bool {
        let (mut seen, mut pending) = (vec![false; self.0.len()], Vec::from_iter(self.successors(at)));
        while let Some(next) = pending.pop() {
            if !std::mem::replace(&mut seen[next], true) {
                pending.extend(self.successors(next));
            }
        }
        seen[at]
    }
}
