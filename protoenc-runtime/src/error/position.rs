//! Where in the input an error is.

use core::fmt;

/// An offset, and perhaps a bit of the byte there, in one word.
///
/// No offset has its top bit set, so that marks a count of bits. An error thus grows no larger for having a bit, and
/// one without costs no more code to make.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Position(usize);

const IN_BITS: usize = 1 << (usize::BITS - 1);

impl Position {
    /// That of a codec's own error, until the field that it passes through gives it one.
    pub(super) const UNKNOWN: Self = Self(usize::MAX);

    #[inline]
    pub(super) const fn byte(offset: usize) -> Self {
        Self(offset)
    }

    /// Where the count of bits does not fit, which on a 32-bit target is from 256 MiB on, it keeps only the byte.
    pub(super) fn bit(offset: usize, bit: u32) -> Self {
        let offset = offset.saturating_add(bit as usize / 8).min(IN_BITS - 1);
        if offset < IN_BITS / 8 - 1 { Self(IN_BITS | (offset << 3) | (bit as usize % 8)) } else { Self(offset) }
    }

    #[inline]
    pub(crate) fn get(self) -> Option<(usize, Option<u8>)> {
        match self.0 {
            usize::MAX => None,
            offset @ ..IN_BITS => Some((offset, None)),
            bits => Some(((bits - IN_BITS) / 8, Some(bits as u8 % 8))),
        }
    }

    /// Ends an error message.
    pub(super) fn conclude(self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((offset, bit)) = self.get() else { return Ok(()) };
        write!(f, ", at byte {offset}")?;
        // As a `usize`, it needs no formatting code of its own.
        bit.map_or(Ok(()), |bit| write!(f, ", bit {}", usize::from(bit)))
    }
}

#[cfg(test)]
mod tests {
    use std::string::ToString;

    use super::{IN_BITS, Position};
    use crate::error::DecodeError;

    #[test]
    fn a_bit_is_kept_beside_its_offset() {
        let error = DecodeError::custom("no").at_bit(3, 11).locate(9, false);
        assert_eq!((error.offset(), error.bit()), (4, Some(3)));
        assert_eq!(error.to_string(), "no, at byte 4, bit 3");
        assert_eq!(DecodeError::custom("no").locate(9, false).bit(), None);
    }

    #[test]
    fn a_huge_offset_keeps_its_byte() {
        let last = IN_BITS / 8 - 2;
        assert_eq!(Position::bit(last, 7).get(), Some((last, Some(7))));
        assert_eq!(Position::bit(last + 1, 7).get(), Some((last + 1, None)));
        assert_eq!(Position::byte(IN_BITS - 1).get(), Some((IN_BITS - 1, None)));
    }
}
