//! Support for the tests in this package, which check protoenc against independent implementations, real clients
//! and real servers.

pub mod process;

// The other pages run in `protoenc-tests`. This one needs Arrow and pgwire, which the examples there should not build.
#[cfg(doctest)]
#[doc = include_str!("../../docs/engines.md")]
mod engines {}
