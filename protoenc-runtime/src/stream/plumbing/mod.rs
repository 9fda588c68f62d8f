//! What the protocol crates and the codecs here share. None of it is public API.

mod calendar;
mod debug;
mod feed;
#[doc(hidden)]
pub mod sites;
#[cfg(feature = "tokio")]
mod trim;

use core::fmt::Display;
use std::{format, io};

pub use self::calendar::{MARCH_OF_YEAR_0, civil_from_days, civil_from_march, days_from_civil};
pub use self::debug::{Escaped, Redacted};
pub use self::feed::FeedBuffer;
#[cfg(feature = "tokio")]
pub use self::trim::Trimmer;
pub use crate::__error_conversions as error_conversions;
pub use crate::codec::eight_digits;
pub use crate::raw::widest;

/// The error for a `peer` that closed its stream inside a message.
#[cold]
pub fn hung_up(peer: impl Display, unread: usize) -> io::Error {
    io::Error::new(io::ErrorKind::UnexpectedEof, format!("the {peer} hung up {unread} bytes into a message"))
}

/// Makes an enum with the variants `Encode(EncodeError)` and `Io(io::Error)` an error into which `?` converts both.
#[doc(hidden)]
#[macro_export]
macro_rules! __error_conversions {
    ($error:ty) => {
        impl ::std::error::Error for $error {}

        impl From<$crate::EncodeError> for $error {
            fn from(error: $crate::EncodeError) -> Self {
                Self::Encode(error)
            }
        }

        impl From<::std::io::Error> for $error {
            fn from(error: ::std::io::Error) -> Self {
                Self::Io(error)
            }
        }
    };
}
