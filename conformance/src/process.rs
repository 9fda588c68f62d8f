//! Finding, starting and stopping the programs that tests talk to.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{env, thread};

use tempfile::TempDir;

/// Reports that the calling test cannot run, where the test harness does not hide it.
///
/// # Panics
///
/// If `PROTOENC_NO_SKIP` is set to anything but `0`.
pub fn skip(reason: &str) {
    let forbidden = env::var_os("PROTOENC_NO_SKIP").is_some_and(|value| !value.is_empty() && value != "0");
    assert!(!forbidden, "{reason}, and PROTOENC_NO_SKIP is set");
    // The harness captures `eprintln!`, but not the stream itself.
    let _ = writeln!(io::stderr(), "SKIPPED {}: {reason}", thread::current().name().unwrap_or("test"));
}

/// Looks for a program in `folders` and then on the `PATH`. If it is missing, [`skip`]s and returns `None`.
///
/// Where the environment variable `variable` is set, it names the only folder to look in.
///
/// # Panics
///
/// If that folder lacks the program: whoever chose it does not want another version tested, or none.
pub fn find_program(name: &str, variable: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    if let Some(folder) = env::var_os(variable) {
        let path = Path::new(&folder).join(file);
        assert!(path.is_file(), "{variable} is set, but there is no {}", path.display());
        return Some(path);
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let candidates = folders.iter().cloned().chain(env::split_paths(&path));
    let found = candidates.map(|folder| folder.join(&file)).find(|path| path.is_file());
    if found.is_none() {
        skip(&format!("`{name}` is not installed"));
    }
    found
}

/// Runs a command to its end with `input` as its standard input, whatever its exit status.
pub fn output(command: &mut Command, input: &[u8]) -> Output {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let mut stdin = child.stdin.take().expect("standard input is piped");
    thread::scope(|scope| {
        // A program may exit without reading everything; its status and output then tell why.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().expect("the output can be read")
    })
}

/// Runs a command to its end and returns what it printed.
///
/// # Panics
///
/// If it fails, with all that it printed.
pub fn run(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = output(command, b"");
    let stdout = String::from_utf8_lossy(&stdout).into_owned();
    assert!(status.success(), "{command:?}: {status}\n{stdout}\n{}", String::from_utf8_lossy(&stderr));
    stdout
}

/// A child process that is killed when this is dropped.
#[derive(Debug)]
pub struct Process(Child);

impl Process {
    /// Starts a command with nothing on its standard input.
    pub fn spawn(command: &mut Command) -> Self {
        Self(command.stdin(Stdio::null()).spawn().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}")))
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.0.id()
    }

    /// Whether it has not exited yet.
    pub fn is_running(&mut self) -> bool {
        matches!(self.0.try_wait(), Ok(None))
    }

    /// Polls until `ready` holds. Returns `false` if the process exits first, or if two minutes pass.
    #[must_use]
    pub fn wait_until(&mut self, mut ready: impl FnMut() -> bool) -> bool {
        let deadline = Instant::now() + Duration::from_secs(120);
        while self.is_running() && Instant::now() < deadline {
            if ready() {
                return true;
            }
            thread::sleep(Duration::from_millis(25));
        }
        false
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if the process is gone already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Builds one of the workspace's examples, once for each test binary, and returns the path of the program.
pub fn build_example(name: &str) -> PathBuf {
    static BUILT: Mutex<BTreeMap<String, PathBuf>> = Mutex::new(BTreeMap::new());
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    let build = || {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
        // These describe the running test's package. Build scripts that watch them would all run again.
        for (variable, _) in env::vars_os().filter(|(variable, _)| describes_package(&variable.to_string_lossy())) {
            cargo.env_remove(variable);
        }
        cargo.args(["build", "--message-format=json-render-diagnostics", "--example", name]);
        if !cfg!(debug_assertions) {
            cargo.arg("--release");
        }
        let messages = run(&mut cargo);
        let path = messages.rsplit_once(r#""executable":""#).and_then(|(_, rest)| rest.split_once('"'));
        PathBuf::from(path.expect("cargo names the program that it built").0.replace(r"\\", r"\"))
    };
    built.entry(name.to_owned()).or_insert_with(build).clone()
}

fn describes_package(variable: &str) -> bool {
    variable.starts_with("CARGO_PKG_") || variable.starts_with("CARGO_MANIFEST_") || variable == "OUT_DIR"
}

/// An example server or proxy, listening on a free loopback port until this is dropped.
#[derive(Debug)]
pub struct Example {
    /// The running program.
    pub process: Process,
    /// Where it listens.
    pub address: SocketAddr,
    log: tempfile::NamedTempFile,
}

impl Example {
    /// Builds the example, starts it with `--port 0` and `args`, and waits until it listens.
    pub fn start(name: &str, args: &[&str]) -> Self {
        Self::start_with_env(name, args, &[])
    }

    /// The same, with more environment variables.
    pub fn start_with_env(name: &str, args: &[&str], variables: &[(&str, &str)]) -> Self {
        let log = tempfile::NamedTempFile::new().expect("a log file can be made");
        let mut command = Command::new(build_example(name));
        command.args(["--port", "0"]).args(args).stdout(Stdio::piped()).stderr(log.reopen().expect("the log exists"));
        let mut process = Process::spawn(command.envs(variables.iter().copied()));
        let mut line = String::new();
        let stdout = process.0.stdout.as_mut().expect("standard output is piped");
        BufReader::new(stdout).read_line(&mut line).expect("the first line is text");
        match line.trim_end().strip_prefix("listening on ").and_then(|address| address.parse().ok()) {
            Some(address) => Self { process, address, log },
            None => panic!("{name} printed {line:?} in place of its address\n{}", read_log(log.path())),
        }
    }

    /// The port that it listens on.
    pub fn port(&self) -> u16 {
        self.address.port()
    }

    /// What it has written to standard error so far.
    pub fn log(&self) -> String {
        read_log(self.log.path())
    }

    /// Checks that it still runs and that none of its tasks has panicked.
    pub fn assert_healthy(&mut self) {
        let log = self.log();
        assert!(self.process.is_running() && !log.contains("panicked"), "the example crashed:\n{log}");
    }
}

/// The text of a log file, or why there is none.
pub fn read_log(path: &Path) -> String {
    std::fs::read(path).map_or_else(|error| error.to_string(), |log| String::from_utf8_lossy(&log).into_owned())
}

/// A loopback port that was free a moment ago, for servers that cannot pick their own.
pub fn free_port() -> u16 {
    TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|socket| socket.local_addr()).expect("a port is free").port()
}

/// A temporary folder for a database server. Such servers refuse to run as root, so under root the folder and the
/// commands made here belong to `nobody`.
#[derive(Debug)]
pub struct ServerFolder {
    folder: TempDir,
    #[cfg(unix)]
    owner: Option<u32>,
}

impl ServerFolder {
    /// Makes the folder, which is removed when this is dropped.
    pub fn create() -> Self {
        let folder = tempfile::Builder::new().prefix("protoenc-").tempdir().expect("a temporary folder can be made");
        #[cfg(unix)]
        let owner = {
            use std::os::unix::fs::{MetadataExt, chown};
            const NOBODY: u32 = 65534;
            let is_root = folder.path().metadata().expect("the folder exists").uid() == 0;
            is_root.then(|| {
                chown(folder.path(), Some(NOBODY), Some(NOBODY)).expect("root can give a folder away");
                NOBODY
            })
        };
        Self {
            folder,
            #[cfg(unix)]
            owner,
        }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// A command that runs in the folder, as its owner.
    pub fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path());
        #[cfg(unix)]
        if let Some(owner) = self.owner {
            use std::os::unix::process::CommandExt;
            command.uid(owner).gid(owner);
        }
        command
    }
}
