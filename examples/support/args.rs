//! The command lines of the servers and the proxies.

use std::{env, process};

/// `--port N`
pub struct ServerArgs {
    /// The loopback port to listen on; 0 picks a free one.
    pub port: u16,
}

/// `--port N --upstream HOST:PORT`
pub struct ProxyArgs {
    /// The loopback port to listen on; 0 picks a free one.
    pub port: u16,
    /// The server that connections are passed to.
    pub upstream: String,
}

/// An option like `--max-message N`, with which a program limits what a peer can make it hold.
pub struct LimitOption {
    /// With its dashes.
    pub name: &'static str,
    pub default: usize,
    /// What it counts, for the usage.
    pub meaning: &'static str,
}

impl ServerArgs {
    /// Reads the process's arguments, or prints the usage and exits.
    pub fn from_env(program: &str, default_port: u16) -> Self {
        Self::with_limits(program, default_port, []).0
    }

    /// The same, with the value of each of `limits`.
    pub fn with_limits<const N: usize>(
        program: &str,
        default_port: u16,
        limits: [LimitOption; N],
    ) -> (Self, [usize; N]) {
        let parsed = options(["--port"], &limits)
            .and_then(|([port], limits)| Ok((Self { port: parse_port(port, default_port)? }, limits)));
        or_exit(parsed, &format!("{program} [--port N]"), default_port, &limits)
    }
}

impl ProxyArgs {
    /// Reads the process's arguments, or prints the usage and exits.
    pub fn from_env(program: &str, default_port: u16) -> Self {
        Self::with_limits(program, default_port, []).0
    }

    /// The same, with the value of each of `limits`.
    pub fn with_limits<const N: usize>(
        program: &str,
        default_port: u16,
        limits: [LimitOption; N],
    ) -> (Self, [usize; N]) {
        let parsed = options(["--port", "--upstream"], &limits).and_then(|([port, upstream], limits)| {
            Ok((Self { port: parse_port(port, default_port)?, upstream: parse_upstream(upstream)? }, limits))
        });
        or_exit(parsed, &format!("{program} [--port N] --upstream HOST:PORT"), default_port, &limits)
    }
}

/// Why a program does not start.
pub enum Stop {
    Help,
    Mistake(String),
}

/// The value given for each of `names` and of `limits`, as `--name value` or `--name=value`.
fn options<const N: usize, const L: usize>(
    names: [&str; N],
    limits: &[LimitOption; L],
) -> Result<([Option<String>; N], [usize; L]), Stop> {
    let (mut values, mut numbers) = ([const { None }; N], limits.each_ref().map(|limit| limit.default));
    let mut args = env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned());
    while let Some(arg) = args.next() {
        if arg == "--help" || arg == "-h" {
            return Err(Stop::Help);
        }
        let (name, attached) = arg.split_once('=').map_or((&*arg, None), |(name, value)| (name, Some(value)));
        let Some(slot) = names.into_iter().chain(limits.iter().map(|limit| limit.name)).position(|known| known == name)
        else {
            return Err(Stop::Mistake(format!("unknown argument `{arg}`")));
        };
        let value = attached.map(str::to_owned).or_else(|| args.next());
        let value = value.ok_or_else(|| Stop::Mistake(format!("{name} needs a value")))?;
        if slot < N {
            values[slot] = Some(value);
        } else {
            let mistake = |_| Stop::Mistake(format!("{name} takes a whole number, not `{value}`"));
            numbers[slot - N] = value.parse().map_err(mistake)?;
        }
    }
    Ok((values, numbers))
}

pub fn parse_port(value: Option<String>, default: u16) -> Result<u16, Stop> {
    let Some(value) = value else { return Ok(default) };
    value.parse().map_err(|_| Stop::Mistake(format!("--port takes a number from 0 to 65535, not `{value}`")))
}

fn parse_upstream(value: Option<String>) -> Result<String, Stop> {
    let value = value.ok_or_else(|| Stop::Mistake("--upstream is required".into()))?;
    match value.rsplit_once(':') {
        Some((host, port)) if !host.is_empty() && port.parse::<u16>().is_ok() => Ok(value),
        _ => Err(Stop::Mistake(format!("--upstream takes HOST:PORT, not `{value}`"))),
    }
}

/// The parsed arguments; or else prints the usage and exits.
pub fn or_exit<T>(parsed: Result<T, Stop>, synopsis: &str, default_port: u16, limits: &[LimitOption]) -> T {
    let mut usage =
        format!("usage: {synopsis}\nListens on 127.0.0.1, by default on port {default_port}; 0 picks a free port.");
    for LimitOption { name, default, meaning } in limits {
        usage += &format!("\n  {name} N: {meaning}; {default} by default");
    }
    match parsed {
        Ok(args) => args,
        Err(Stop::Help) => {
            println!("{usage}");
            process::exit(0)
        }
        Err(Stop::Mistake(mistake)) => {
            eprintln!("error: {mistake}\n{usage}");
            process::exit(2)
        }
    }
}
