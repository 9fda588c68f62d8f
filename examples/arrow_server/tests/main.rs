//! The `arrow_server` example with real clients: `cargo test --test arrow_server`.

mod columns;
mod errors;
mod files;
#[cfg(target_os = "linux")]
mod memory;
mod options;
mod parts;
mod support;
mod types;

// What the tests of the two protocol crates use.
#[allow(dead_code, reason = "only cursors need it")]
#[path = "../../../conformance/tests/mysql/driver.rs"]
mod driver;
#[allow(dead_code, reason = "only the clients are needed")]
#[path = "../../../conformance/tests/mysql/programs.rs"]
mod mysql_programs;
#[allow(dead_code, reason = "pgbench is not needed")]
#[path = "../../../conformance/tests/postgres/programs.rs"]
mod postgres_programs;
