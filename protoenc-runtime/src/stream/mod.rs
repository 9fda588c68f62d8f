//! Messages on byte streams.

pub mod io;
pub mod plumbing;
mod progress;
#[cfg(feature = "tokio")]
pub mod tokio;

/// The room that a buffer may keep between messages.
const KEPT_CAPACITY: usize = 256 << 10;
