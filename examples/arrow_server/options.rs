//! The command line.

use std::env;
use std::path::PathBuf;

use crate::support::args::{Stop, or_exit, parse_port};

const DEFAULT_PORT: u16 = 5433;

const SYNOPSIS: &str = "\
arrow_server [--port N] [--protocol postgres|mysql] [--round-nanoseconds] FILE...
Serves each Parquet, CSV or Arrow file as a table, named after the file without its extension.
  --protocol NAME: speak only this one; by default a client that is silent for a quarter of a second gets MySQL's
  --round-nanoseconds: round times to microseconds; by default a finer time is an error";

#[derive(Clone, Copy)]
pub enum Protocol {
    Postgres,
    Mysql,
}

pub struct Options {
    pub port: u16,
    /// `None` serves both.
    pub protocol: Option<Protocol>,
    pub round_nanoseconds: bool,
    pub files: Vec<PathBuf>,
}

impl Options {
    /// Reads the process's arguments, or prints the usage and exits.
    pub fn from_env() -> Self {
        or_exit(Self::parse(), SYNOPSIS, DEFAULT_PORT, &[])
    }

    fn parse() -> Result<Self, Stop> {
        let mut options = Self { port: DEFAULT_PORT, protocol: None, round_nanoseconds: false, files: Vec::new() };
        let mut args = env::args_os().skip(1);
        while let Some(arg) = args.next() {
            let Some(option) = arg.to_str().filter(|arg| arg.starts_with('-')) else {
                options.files.push(arg.into());
                continue;
            };
            let (name, attached) = option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value)));
            let mut value = || {
                let value = attached.map(str::to_owned).or_else(|| Some(args.next()?.to_string_lossy().into_owned()));
                value.ok_or_else(|| Stop::Mistake(format!("{name} needs a value")))
            };
            match name {
                "--help" | "-h" => return Err(Stop::Help),
                "--port" => options.port = parse_port(Some(value()?), DEFAULT_PORT)?,
                "--protocol" => options.protocol = Some(parse_protocol(&value()?)?),
                "--round-nanoseconds" if attached.is_none() => options.round_nanoseconds = true,
                _ => return Err(Stop::Mistake(format!("unknown argument `{option}`"))),
            }
        }
        if options.files.is_empty() {
            return Err(Stop::Mistake("there is no file to serve".into()));
        }
        Ok(options)
    }
}

fn parse_protocol(name: &str) -> Result<Protocol, Stop> {
    match name {
        "postgres" => Ok(Protocol::Postgres),
        "mysql" => Ok(Protocol::Mysql),
        _ => Err(Stop::Mistake(format!("--protocol takes `postgres` or `mysql`, not `{name}`"))),
    }
}
