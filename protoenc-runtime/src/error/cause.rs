//! An error's kind, with the particulars that follow it in the message.

use core::fmt;

use crate::layout::Wide;

// Each variant holds the kind, where it shares a word with the variant's tag.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause<K> {
    Bare(K),
    Message(K, &'static str),
    /// Whether the number is negative, and its magnitude.
    Number(K, bool, u64),
    /// A value, and the limit that it breaks.
    Limit(K, u64, u64),
    /// What was found, and what was expected.
    Differs(K, u64, u64),
    /// How many more bytes are needed.
    Needed(K, usize),
    /// The same, and the terminator that they must end in. Only a stream has a use for that.
    #[cfg(feature = "std")]
    Awaited(K, u32, &'static [u8]),
}

impl<K: Copy> Cause<K> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn number(kind: K, value: Wide) -> Self {
        match value.get().map(|value| (value < 0, u64::try_from(value.unsigned_abs()))) {
            Some((negative, Ok(magnitude))) => Self::Number(kind, negative, magnitude),
            _ => Self::Bare(kind),
        }
    }

    fn kind(&self) -> K {
        match self {
            Self::Bare(kind) | Self::Message(kind, _) | Self::Number(kind, ..) => *kind,
            Self::Limit(kind, ..) | Self::Differs(kind, ..) | Self::Needed(kind, _) => *kind,
            #[cfg(feature = "std")]
            Self::Awaited(kind, ..) => *kind,
        }
    }

    /// Writes `summary`, or a message in its place, and then the figures.
    fn describe(&self, summary: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let needed = |bytes: usize, f: &mut fmt::Formatter<'_>| {
            write!(f, "{summary}: at least {bytes} more {} needed", if bytes == 1 { "byte is" } else { "bytes are" })
        };
        match self {
            Self::Bare(_) => f.write_str(summary),
            Self::Message(_, message) => f.write_str(message),
            Self::Number(_, negative, magnitude) => {
                write!(f, "{summary}: {}{magnitude}", if *negative { "-" } else { "" })
            }
            Self::Limit(_, value, limit) => write!(f, "{summary}: {value}, and the limit is {limit}"),
            Self::Differs(_, found, expected) => write!(f, "{summary}: found {found}, expected {expected}"),
            Self::Needed(_, bytes) => needed(*bytes, f),
            #[cfg(feature = "std")]
            Self::Awaited(_, bytes, _) => needed(*bytes as usize, f),
        }
    }
}

/// What an error keeps: a cause, or a message that was made at run time. It is a separate type so that a cause, which
/// every check makes, needs no code to drop it.
#[derive(Clone, PartialEq, Eq)]
pub enum Reason<K> {
    Cause(Cause<K>),
    #[cfg(feature = "alloc")]
    Text(K, alloc::boxed::Box<str>),
}

impl<K: Copy> Reason<K> {
    #[inline]
    pub(super) fn kind(&self) -> K {
        match self {
            Self::Cause(cause) => cause.kind(),
            #[cfg(feature = "alloc")]
            Self::Text(kind, _) => *kind,
        }
    }

    pub(super) fn describe(&self, summary: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cause(cause) => cause.describe(summary, f),
            #[cfg(feature = "alloc")]
            Self::Text(_, message) => f.write_str(message),
        }
    }
}
