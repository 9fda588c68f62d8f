//! The error of parsing and converting.

use std::convert::Infallible;
use std::fmt;

use protoenc::{DecodeError, EncodeError};

/// Why text is no value of an SQL type, or why a value does not convert between an SQL type and another.
///
/// ```
/// let error = "2023-02-29".parse::<protoenc_postgres::Date>().unwrap_err();
/// assert_eq!(error.to_string(), "the calendar has no such date");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueError(pub(crate) &'static str);

impl ValueError {
    pub(super) const TOO_PRECISE: Self = Self("the value is not a whole number of microseconds");
    pub(super) const INFINITE: Self = Self("the value is an infinity, which the Rust type cannot hold");

    #[cold]
    pub(super) fn decoding(self) -> DecodeError {
        DecodeError::custom(self.0)
    }

    #[cold]
    pub(super) fn encoding(self) -> EncodeError {
        EncodeError::custom(self.0)
    }
}

impl From<Infallible> for ValueError {
    fn from(never: Infallible) -> Self {
        match never {}
    }
}

impl fmt::Display for ValueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl std::error::Error for ValueError {}
