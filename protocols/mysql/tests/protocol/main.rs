//! Tests that need no other program. Expected bytes come from the captures or from the servers' protocol manuals.

mod captures;
#[cfg(feature = "tokio")]
mod codec;
mod conversation;
mod debug;
mod endings;
mod faults;
mod framing;
mod interruptions;
mod layouts;
mod limits;
mod memory;
mod parameters;
mod spellings;
mod support;
mod values;
mod wrapping;
