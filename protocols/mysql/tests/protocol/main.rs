//! Tests that need no other program. Expected bytes come from the captures or from the servers' protocol manuals.

mod captures;
#[cfg(feature = "tokio")]
mod codec;
mod computed;
mod conversation;
mod debug;
mod decimals;
mod endings;
mod faults;
mod framing;
mod interruptions;
mod layouts;
#[cfg(all(feature = "chrono", feature = "jiff", feature = "rust_decimal", feature = "uuid"))]
mod libraries;
mod limits;
mod memory;
mod parameters;
mod server_error;
mod spellings;
mod support;
mod times;
mod values;
mod wrapping;
