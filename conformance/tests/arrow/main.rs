//! Arrow batches against real servers, which get the same values as SQL that none of our code has written.
//!
//! `PROTOENC_ARROW_ROUNDS` says how often each type is drawn, and `PROTOENC_ARROW_SEED` where the draws start.

mod arrays;
mod cells;
mod mariadb;
mod mariadb_sql;
mod postgres;
mod postgres_sql;
mod spelt;
mod tables;

#[allow(dead_code, reason = "the MySQL tests use the rest")]
#[path = "../mysql/driver.rs"]
mod mysql_driver;
#[allow(dead_code, reason = "the MySQL tests use the rest")]
#[path = "../mysql/programs.rs"]
mod mysql_programs;
#[allow(dead_code, reason = "the PostgreSQL tests use the rest")]
#[path = "../postgres/programs.rs"]
mod postgres_programs;
#[allow(dead_code, reason = "the PostgreSQL tests use the rest")]
#[path = "../postgres/wire.rs"]
mod postgres_wire;
