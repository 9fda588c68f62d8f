//! Other crates' types as values, each behind the feature of that name.

#[cfg(feature = "chrono")]
mod chrono;
#[cfg(feature = "jiff")]
mod jiff;
#[cfg(feature = "rust_decimal")]
mod rust_decimal;
#[cfg(any(feature = "chrono", feature = "jiff"))]
mod times;
#[cfg(feature = "uuid")]
mod uuid;
