#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
// With one protocol off, some of what the two share has no user.
#![cfg_attr(not(all(feature = "mysql", feature = "postgres")), allow(dead_code, unused_imports))]

mod batch;
mod cell;
mod column;
mod error;
mod forecast;
mod kind;
#[cfg(feature = "mysql")]
pub mod mysql;
mod plan;
#[cfg(feature = "postgres")]
pub mod postgres;
mod tile;

pub use error::{Error, ErrorKind};
