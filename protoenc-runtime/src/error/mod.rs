//! Errors, and how they travel.
//!
//! Inside the runtime a failure is the zero-sized [`Stop`]. The error itself waits in a [`Slot`], which only cold
//! functions touch, so the hot path never builds, moves or drops one.

mod decode;
mod encode;
mod path;

use core::cell::Cell;
use core::fmt;
use core::mem::ManuallyDrop;

pub use decode::{DecodeError, DecodeErrorKind};
pub use encode::{EncodeError, EncodeErrorKind};
pub(crate) use path::Step;
pub use path::{FieldPath, Site};

use crate::int::Wide;

/// Says that encoding or decoding has failed.
#[derive(Debug)]
pub struct Stop(pub(crate) ());

impl Stop {
    /// For a pass that keeps no error. It marks the branch that calls it as unlikely.
    #[cold]
    #[inline]
    pub(crate) fn silently() -> Self {
        Self(())
    }
}

pub(crate) const BAD_AMOUNT: &str = "an expression gave no valid size";

/// The field of an error in which a `Result` keeps its tag. Writing it anew after a cold function has made the error
/// shows the optimiser that the result is no success, so the caller's hot path does not merge with the cold one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
enum Failed {
    Yes = 1,
}

/// What the two errors share.
pub trait Fault {
    const UNKNOWN: Self;

    fn path_mut(&mut self) -> &mut FieldPath;

    /// See [`Failed`].
    fn evident(self) -> Self;
}

/// Holds the error while a [`Stop`] unwinds and collects its path.
// Whoever makes a slot takes the error out after a failure; without drop glue, success has nothing to check.
pub struct Slot<E>(ManuallyDrop<Cell<Option<E>>>);

impl<E: Fault> Slot<E> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new() -> Self {
        Self(ManuallyDrop::new(Cell::new(None)))
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn record(&self, error: E) -> Stop {
        self.0.set(Some(error));
        Stop(())
    }

    /// Adds the step that encloses the ones so far.
    #[cold]
    #[inline(never)]
    pub(crate) fn unwind(&self, step: Step) {
        let mut error = self.take();
        error.path_mut().enclose(step);
        self.record(error);
    }

    /// Forgets an error that will not be reported.
    #[cold]
    pub(crate) fn clear(&self) {
        self.0.set(None);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take(&self) -> E {
        self.take_coldly().evident()
    }

    #[cold]
    #[inline(never)]
    fn take_coldly(&self) -> E {
        self.0.take().unwrap_or(E::UNKNOWN)
    }
}

/// The particulars that follow an error's kind in its message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Detail {
    None,
    Message(&'static str),
    #[cfg(feature = "alloc")]
    Text(alloc::boxed::Box<str>),
    Number {
        negative: bool,
        magnitude: u64,
    },
    Limit {
        value: u64,
        limit: u64,
    },
    Differs {
        found: u64,
        expected: u64,
    },
    Needed {
        bytes: usize,
    },
    /// As `Needed`. The count is narrow so that the error stays small.
    Unterminated {
        bytes: u32,
        terminator: &'static [u8],
    },
}

impl Detail {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn number(value: Wide) -> Self {
        match value.get().map(|value| (value < 0, u64::try_from(value.unsigned_abs()))) {
            Some((negative, Ok(magnitude))) => Self::Number { negative, magnitude },
            _ => Self::None,
        }
    }

    /// Writes `summary`, or a message in its place, and then the figures.
    fn describe(&self, summary: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str(summary),
            Self::Message(message) => f.write_str(message),
            #[cfg(feature = "alloc")]
            Self::Text(message) => f.write_str(message),
            Self::Number { negative, magnitude } => {
                write!(f, "{summary}: {}{magnitude}", if *negative { "-" } else { "" })
            }
            Self::Limit { value, limit } => write!(f, "{summary}: {value}, and the limit is {limit}"),
            Self::Differs { found, expected } => write!(f, "{summary}: found {found}, expected {expected}"),
            Self::Unterminated { bytes, .. } => Self::Needed { bytes: *bytes as usize }.describe(summary, f),
            Self::Needed { bytes: 1 } => write!(f, "{summary}: at least 1 more byte is needed"),
            Self::Needed { bytes } => write!(f, "{summary}: at least {bytes} more bytes are needed"),
        }
    }
}
