//! The encoders without a server. `conformance/tests/arrow` compares them with real ones.
#![cfg(all(feature = "mysql", feature = "postgres"))]

mod errors;
mod layouts;
mod lists;
mod sizes;
mod support;
mod values;
