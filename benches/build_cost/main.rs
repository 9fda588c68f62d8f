//! `cargo bench --bench build_cost`: compile time and code size of the same types under three derives.

mod sources;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use protoenc_benches::{Options, Page, Table, figure, repository};
use sources::Library;

const SECTION: &str = "build_cost";
const HEADS: [&str; 4] =
    ["`cargo check`, 200 structs", "Release build, 300 variants", "Code size, 30 variants", "Code size, 300 variants"];

fn main() {
    let options = Options::from_args_saving_parts();
    let names = Library::ALL.map(Library::name);
    assert!(names.iter().any(|name| options.selects(name)), "no such library; the names are {}", names.join(", "));
    let mut table = Table::new(&["Derive"], &HEADS);
    for library in Library::ALL {
        if options.selects(library.name()) {
            table.row(measure(library, options.rounds.unwrap_or(3)));
        } else if options.save
            && let Some(saved) = Page::PERFORMANCE.row(SECTION, library.name())
        {
            table.row(saved);
        }
    }
    options.publish(SECTION, &table.to_string());
}

fn measure(library: Library, rounds: usize) -> [String; 5] {
    eprintln!("{}", library.name());
    let package = Package::new(library);
    let check = package.seconds(&["check"], &sources::structs(library, 200), rounds);
    package.cargo(&["build", "--release"], sources::EMPTY_PROGRAM);
    let empty = package.program_size();
    let code_size = || figure((package.program_size() - empty) as f64 / 1024.0) + " KiB";
    package.cargo(&["build", "--release"], &sources::enum_program(library, 30));
    let small = code_size();
    let build = package.seconds(&["build", "--release"], &sources::enum_program(library, 300), 1);
    [library.name().into(), format!("{check:.1} s"), format!("{build:.1} s"), small, code_size()]
}

/// A generated package that depends on one library.
struct Package {
    folder: PathBuf,
    target: PathBuf,
}

impl Package {
    fn new(library: Library) -> Self {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("build_cost");
        let folder = root.join(library.name());
        fs::create_dir_all(folder.join("src")).unwrap();
        let manifest = format!(
            "[workspace]\n[package]\nname = 'probe'\nedition = '2024'\n[dependencies]\n{}\n[profile.release]\nstrip = true\n",
            library.dependency()
        );
        fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        // The same versions as in the other benchmarks.
        fs::copy(repository().join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
        Self { folder, target: root.join("target") }
    }

    /// Writing the source anew is what makes Cargo compile it again.
    fn cargo(&self, args: &[&str], source: &str) {
        fs::write(self.folder.join("src/main.rs"), source).unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(args).arg("--quiet").arg("--target-dir").arg(&self.target);
        let status = cargo.env("CARGO_INCREMENTAL", "0").current_dir(&self.folder).status().unwrap();
        assert!(status.success(), "cargo failed in {}", self.folder.display());
    }

    /// The shortest of `rounds` compilations of `source`, with the dependencies already built.
    fn seconds(&self, args: &[&str], source: &str, rounds: usize) -> f64 {
        self.cargo(args, sources::EMPTY_PROGRAM);
        let round = |_| {
            let start = Instant::now();
            self.cargo(args, source);
            start.elapsed().as_secs_f64()
        };
        (0..rounds).map(round).fold(f64::INFINITY, f64::min)
    }

    fn program_size(&self) -> u64 {
        fs::metadata(self.target.join(format!("release/probe{}", env::consts::EXE_SUFFIX))).unwrap().len()
    }
}
