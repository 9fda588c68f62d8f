//! PostgreSQL: the protocol crate and the examples against independent implementations, real clients and a real server.
//!
//! `PROTOENC_POSTGRES_BIN` names a folder of PostgreSQL programs to use in place of the installed ones.

mod arrays;
mod arrays_input;
mod catalog;
mod copy;
mod encoders;
mod endings;
mod limits;
mod login;
mod programs;
mod proxy;
mod replay;
mod replication;
mod server;
mod spellings;
mod sql;
mod typed;
mod values;
mod wire;
