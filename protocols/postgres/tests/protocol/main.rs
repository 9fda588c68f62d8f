//! Tests that need no other program. Expected bytes come from the captures or from the PostgreSQL manual.

mod arrays;
mod captures;
#[cfg(feature = "tokio")]
mod codec;
mod conversation;
mod copy;
mod debug;
mod endings;
mod faults;
mod layouts;
mod lazy;
mod memory;
mod replication;
mod sql;
mod stalls;
mod support;
mod typed;
mod values;
