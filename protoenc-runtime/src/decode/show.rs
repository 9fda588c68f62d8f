//! What codecs tell `explain`. In any other mode these calls are nothing.

use core::fmt::{self, Debug};
use core::ops::Range;

use super::{Input, Mode};

/// One stretch of the input, as `explain` shows it.
#[cfg_attr(not(feature = "alloc"), allow(dead_code))]
pub struct Line<'v> {
    pub(crate) bytes: Range<usize>,
    /// For a bit field, which bits of those bytes are its own.
    pub(crate) mask: Option<&'v [u8]>,
    /// Whether those bits are counted from the bottom.
    pub(crate) lsb_first: bool,
    /// What the bytes are to their field, if not its value.
    pub(crate) role: &'static str,
    pub(crate) value: Option<&'v dyn Debug>,
}

impl<M: Mode> Input<'_, M> {
    /// Says what the bytes from `start` to here are.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn show(&self, start: usize, role: &'static str, value: Option<&dyn Debug>) {
        if M::TRACED {
            self.mode.show(Line { bytes: start..self.mark(), mask: None, lsb_first: false, role, value });
        }
    }

    /// Shows the bytes that have just been read as a byte string.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn show_bytes(&self, role: &'static str, bytes: &[u8]) {
        struct Escaped<'b>(&'b [u8]);

        impl Debug for Escaped<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "b\"{}\"", self.0.escape_ascii())
            }
        }
        self.show(self.mark() - bytes.len(), role, Some(&Escaped(bytes)));
    }

    /// Says what the number that was shown last means.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn describe(&self, value: Option<&dyn Debug>) {
        if let (true, Some(value)) = (M::TRACED, value) {
            self.mode.describe(value);
        }
    }

    /// Says what the number that was shown last is to its field or type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn label(&self, role: &'static str) {
        if M::TRACED {
            self.mode.label(role);
        }
    }

    /// Says which variant the tag that was shown last has chosen.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn chosen(&self, variant: &'static str) {
        if M::TRACED {
            self.mode.describe(&format_args!("{variant}"));
        }
    }
}

/// `(&Shown(value)).shown()` gives the value if its type is `Debug`, without requiring that: method lookup tries
/// [`ViaDebug`] before it adds the reference that [`ViaNothing`] needs.
pub struct Shown<'v, T>(pub &'v T);

pub trait ViaDebug {
    fn shown(&self) -> Option<&dyn Debug>;
}

impl<T: Debug> ViaDebug for Shown<'_, T> {
    fn shown(&self) -> Option<&dyn Debug> {
        Some(self.0)
    }
}

pub trait ViaNothing {
    fn shown(&self) -> Option<&dyn Debug> {
        None
    }
}

impl<T> ViaNothing for &Shown<'_, T> {}
