//! A server process, and the PostgreSQL clients that are run against it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

/// The unit of the times in `/proc`, which Linux fixes at a hundredth of a second.
const TICK: f64 = 0.01;

pub struct Server {
    process: Child,
    pub port: u16,
}

impl Server {
    /// `command` must print `listening on 127.0.0.1:PORT` first.
    pub fn start(command: &mut Command) -> Self {
        let process = command.stdout(Stdio::piped()).spawn().expect("the server starts");
        let mut server = Self { process, port: 0 };
        let mut line = String::new();
        BufReader::new(server.process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let port = line.trim().strip_prefix("listening on 127.0.0.1:").expect("the server names its port");
        server.port = port.parse().unwrap();
        server
    }

    pub fn psql(&self, query: &str) -> String {
        self.client(Command::new("psql").args(["--no-psqlrc", "--no-align", "--pset=null=NULL", "--command", query]))
    }

    /// Queries per second, and per second of the server's CPU time.
    pub fn pgbench(&self, query: &str, args: &[&str]) -> [f64; 2] {
        let script = concat!(env!("CARGO_TARGET_TMPDIR"), "/end_to_end.sql");
        fs::write(script, query).unwrap();
        let before = self.cpu_seconds();
        let report = self
            .client(Command::new("pgbench").args(["--no-vacuum", "--protocol=simple", "--file", script]).args(args));
        let cpu_seconds = self.cpu_seconds() - before;
        let number = |label: &str| {
            let number =
                report.split_once(label).and_then(|(_, rest)| rest.split([' ', '/', '\n']).next()?.parse().ok());
            number.unwrap_or_else(|| panic!("no `{label}` in pgbench's report:\n{report}"))
        };
        let (per_second, queries): (f64, f64) = (number("tps = "), number("actually processed: "));
        [per_second, queries / cpu_seconds]
    }

    fn client(&self, command: &mut Command) -> String {
        let name = command.get_program().display().to_string();
        // Everything is spelled out, so that no `PG` variable in the environment can send a client elsewhere.
        let connection = format!(
            "host=127.0.0.1 hostaddr=127.0.0.1 port={} user=bench dbname=bench sslmode=disable gssencmode=disable",
            self.port
        );
        let output = command.arg(connection).env("LC_ALL", "C").output();
        let output = output.unwrap_or_else(|error| panic!("cannot run {name}: {error}"));
        assert!(output.status.success(), "{name} failed:\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into()
    }

    /// User and system time, over all threads.
    fn cpu_seconds(&self) -> f64 {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.process.id())).expect("CPU time comes from /proc");
        let after_name = stat.rsplit_once(") ").unwrap().1;
        after_name.split(' ').skip(11).take(2).map(|ticks| ticks.parse::<f64>().unwrap() * TICK).sum()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
