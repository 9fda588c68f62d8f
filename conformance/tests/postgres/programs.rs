//! PostgreSQL's own programs.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use protoenc_conformance::process::{self, Process, ServerFolder};

pub const PASSWORD: &str = "made-up";

/// `None` after saying that the test is skipped.
pub fn find(name: &str) -> Option<PathBuf> {
    // Debian keeps most of the programs off the PATH, in a folder for each version.
    let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let mut folders: Vec<_> = versions.map(|version| version.path().join("bin")).collect();
    folders.sort_by(|a, b| b.cmp(a));
    process::find_program(name, "PROTOENC_POSTGRES_BIN", &folders)
}

/// Removes the caller's own PostgreSQL settings, which could send a program to another server.
fn isolated(mut command: Command) -> Command {
    for (variable, _) in std::env::vars_os().filter(|(variable, _)| variable.as_encoded_bytes().starts_with(b"PG")) {
        command.env_remove(variable);
    }
    command.env("LC_ALL", "C");
    command
}

/// A libpq program, aimed at a loopback port.
pub fn client(name: &str, port: u16) -> Option<Command> {
    let mut command = isolated(Command::new(find(name)?));
    command.envs([
        ("PGHOST", "127.0.0.1"),
        ("PGUSER", "postgres"),
        ("PGDATABASE", "postgres"),
        ("PGPASSWORD", PASSWORD),
    ]);
    command.env("PGPORT", port.to_string()).env("PGCLIENTENCODING", "UTF8").env("PGGSSENCMODE", "disable");
    // Only libpq 18 and later know this, and then ask for protocol 3.2.
    command.env("PGMAXPROTOCOLVERSION", "latest");
    Some(command)
}

/// `psql` with plain output and without the user's start-up file.
pub fn psql(port: u16) -> Option<Command> {
    let mut command = client("psql", port)?;
    command.args(["--no-psqlrc", "--no-align", "--pset=null=NULL"]);
    Some(command)
}

/// Runs `pgbench` and checks that all of `transactions` succeeded.
pub fn assert_pgbench(pgbench: &mut Command, script: &str, transactions: u32) {
    let output = process::output(pgbench, script.as_bytes());
    let report = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap()).concat();
    let processed = format!("actually processed: {transactions}/{transactions}\n");
    assert!(output.status.success() && report.contains(&processed) && !report.contains("error"), "{report}");
}

/// A real server with a new data folder. The user `trusted` needs no password; `plain` sends it in clear text;
/// `postgres` uses SCRAM.
pub struct Postgres {
    pub port: u16,
    stop: Command,
    _process: Process,
    _folder: ServerFolder,
}

impl Postgres {
    pub fn start() -> Option<Self> {
        Self::start_with(&[])
    }

    /// Each of the `settings` is like `wal_level=logical`.
    pub fn start_with(settings: &[&str]) -> Option<Self> {
        let (initdb, postgres, pg_ctl) = (find("initdb")?, find("postgres")?, find("pg_ctl")?);
        let folder = ServerFolder::create();
        let command = |program| {
            let mut command = isolated(folder.command(program));
            command.args(["-D", "data"]);
            command
        };
        process::run(command(&initdb).args(["--username=postgres", "--encoding=UTF8", "--locale=C", "--no-sync"]));
        let rules = [("trusted", "trust"), ("plain", "password"), ("postgres", "scram-sha-256")];
        let rules = rules.map(|(user, method)| format!("host all,replication {user} 127.0.0.1/32 {method}\n"));
        fs::write(folder.path().join("data/pg_hba.conf"), rules.concat()).unwrap();
        let roles = format!(
            "set password_encryption = 'scram-sha-256'; alter role postgres password '{PASSWORD}'; \
             create role plain login password '{PASSWORD}'; create role trusted login superuser;\n"
        );
        let mut single = isolated(folder.command(&postgres));
        let output = process::output(single.args(["--single", "-F", "-D", "data", "postgres"]), roles.as_bytes());
        assert!(output.status.success(), "{output:?}");

        // Another test may take the port before the server does.
        let log = folder.path().join("log");
        for _ in 0..3 {
            let port = process::free_port();
            let mut server = command(&postgres);
            server
                .args(["-F", "-h", "127.0.0.1", "-k", "", "-p", &port.to_string()])
                .args(settings.iter().flat_map(|setting| ["-c", setting]))
                .stderr(File::create(&log).unwrap());
            let mut process = Process::spawn(&mut server);
            if process.wait_until(|| process::read_log(&log).contains("ready to accept connections")) {
                let mut stop = command(&pg_ctl);
                stop.args(["stop", "--mode=immediate"]);
                return Some(Self { port, stop, _process: process, _folder: folder });
            }
        }
        panic!("PostgreSQL did not start:\n{}", process::read_log(&log));
    }
}

/// Killing the server outright would leave its shared memory behind.
impl Drop for Postgres {
    fn drop(&mut self) {
        process::output(&mut self.stop, b"");
    }
}
