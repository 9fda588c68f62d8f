//! `defmt::Format`. None of it uses `core::fmt`, and an error is logged by its kind, so its sentences take no flash.
//!
//! Everything is generic or inline, so a program that has the feature on but logs nothing needs no logger.

use defmt::{Format, Formatter, write};

use crate::error::{Cause, DecodeError, EncodeError, FieldPath, Reason};
use crate::layout::Endian;
use crate::types::{Computed, Iter, Lazy, List};

impl Format for FieldPath {
    #[inline]
    fn format(&self, f: Formatter<'_>) {
        self.parts().for_each(|part| match part {
            Ok(name) => write!(f, "{=str}", name),
            Err(index) => write!(f, "[{=usize}]", index),
        });
    }
}

/// What both errors start with: the path, the kind and the particulars.
fn describe<K: Format>(path: &FieldPath, reason: &Reason<K>, f: Formatter<'_>) {
    if path.parts().next().is_some() {
        write!(f, "{}: ", path);
    }
    match reason {
        Reason::Cause(Cause::Bare(kind)) => write!(f, "{}", kind),
        Reason::Cause(Cause::Message(kind, message)) => write!(f, "{} ({=str})", kind, message),
        Reason::Cause(Cause::Number(kind, false, number)) => write!(f, "{} ({=u64})", kind, number),
        Reason::Cause(Cause::Number(kind, true, number)) => write!(f, "{} (-{=u64})", kind, number),
        Reason::Cause(Cause::Limit(kind, value, limit)) => write!(f, "{} ({=u64}, limit {=u64})", kind, value, limit),
        Reason::Cause(Cause::Differs(kind, found, expected)) => {
            write!(f, "{} (found {=u64}, expected {=u64})", kind, found, expected);
        }
        Reason::Cause(Cause::Needed(kind, bytes)) => write!(f, "{} ({=usize} more needed)", kind, bytes),
        #[cfg(feature = "std")]
        Reason::Cause(Cause::Awaited(kind, bytes, _)) => write!(f, "{} ({=u32} more needed)", kind, bytes),
        #[cfg(feature = "alloc")]
        Reason::Text(kind, message) => write!(f, "{} ({=str})", kind, &**message),
    }
}

impl Format for EncodeError {
    #[inline]
    fn format(&self, f: Formatter<'_>) {
        describe(self.path(), &self.reason, f);
    }
}

impl Format for DecodeError {
    #[inline]
    fn format(&self, f: Formatter<'_>) {
        describe(self.path(), &self.reason, f);
        match self.position.get() {
            Some((offset, None)) => write!(f, ", at byte {=usize}", offset),
            Some((offset, Some(bit))) => write!(f, ", at byte {=usize}, bit {=u8}", offset, bit),
            None => {}
        }
    }
}

impl Format for Computed {
    #[inline]
    fn format(&self, f: Formatter<'_>) {
        write!(f, "Computed");
    }
}

impl Format for Endian {
    #[inline]
    fn format(&self, f: Formatter<'_>) {
        match self {
            Self::Big => write!(f, "Big"),
            Self::Little => write!(f, "Little"),
        }
    }
}

fn list(items: impl Iterator<Item: Format>, f: Formatter<'_>) {
    write!(f, "[");
    for (index, item) in items.enumerate() {
        if index > 0 {
            write!(f, ", ");
        }
        write!(f, "{}", item);
    }
    write!(f, "]");
}

impl<T: Format + Clone> Format for List<'_, T> {
    fn format(&self, f: Formatter<'_>) {
        list(self.iter(), f);
    }
}

/// Logs each element as a `Result`, since the last may be the error that ends them.
impl<T: Format + Clone> Format for Lazy<'_, T> {
    fn format(&self, f: Formatter<'_>) {
        list(self.iter(), f);
    }
}

/// Logs the elements, from a clone of the iterator.
impl<I: IntoIterator<Item: Format> + Clone> Format for Iter<I> {
    fn format(&self, f: Formatter<'_>) {
        list(self.0.clone().into_iter(), f);
    }
}

#[cfg(feature = "alloc")]
impl<T: ?Sized> Format for crate::types::Encoded<T> {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "Encoded({=[u8]:02x})", self.as_bytes());
    }
}
