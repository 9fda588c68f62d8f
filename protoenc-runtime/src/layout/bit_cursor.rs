//! The bits between a cursor's last whole byte and its true position.

/// What holds them. A small build keeps two bytes, and so moves one at a time.
#[cfg(not(small))]
pub(crate) type Word = u64;
#[cfg(small)]
pub(crate) type Word = u16;

/// The most bits that always fit into a word beside those of an unfinished byte.
pub(crate) const PIECE: u32 = Word::BITS - 8;

/// Bits that an encoder has yet to store, or that a decoder has fetched and has yet to use.
///
/// Where offsets are known at compile time, inlining makes `len` a constant, and leaves only the shifts. It is zero
/// wherever whole bytes are handled, which [`Flow`](super::Flow) proves.
#[derive(Clone, Copy)]
pub(crate) struct BitCursor {
    pub(crate) word: Word,
    pub(crate) len: u8,
    pub(crate) lsb_first: bool,
    /// How many of the next bits are sure to pass through the word, so that a decoder can fetch them early and an
    /// encoder can store late. Unlike a count of bytes, this is a constant even where `len` is not.
    #[cfg(not(small))]
    pub(crate) ahead: u32,
}

impl BitCursor {
    pub(crate) const EMPTY: Self = Self {
        word: 0,
        len: 0,
        lsb_first: false,
        #[cfg(not(small))]
        ahead: 0,
    };

    /// A small build looks ahead at nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn ahead(&self) -> u32 {
        #[cfg(not(small))]
        return self.ahead;
        #[cfg(small)]
        0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn set_ahead(&mut self, _width: u32) {
        #[cfg(not(small))]
        (self.ahead = _width);
    }

    /// Notes that the next `width` bits pass through the word.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn expect(&mut self, width: u32) {
        self.set_ahead(self.ahead().max(width));
    }

    /// Notes that `width` bits have been read or written.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn pass(&mut self, width: u64) {
        self.set_ahead(u64::from(self.ahead()).saturating_sub(width) as u32);
    }
}

/// A position to the bit: a cursor's mark, and the length of its `BitCursor`.
#[derive(Clone, Copy)]
pub struct BitMark {
    pub(crate) bytes: usize,
    pub(crate) bits: u8,
}

impl BitMark {
    /// For a decoder: how many bits come before it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn offset(self) -> u64 {
        (self.bytes as u64).wrapping_mul(8).wrapping_sub(self.bits.into())
    }
}

/// The unread bits of a decoder's current byte, in the least room: their direction, their number and their byte.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spare(u16);

impl Spare {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn of(BitCursor { word, len, lsb_first, .. }: BitCursor) -> Self {
        let byte = (if lsb_first { word >> PIECE } else { word }) as u8;
        Self(u16::from_be_bytes([byte, len << 1 | u8::from(lsb_first)]))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn cursor(self) -> BitCursor {
        let [byte, rest] = self.0.to_be_bytes();
        let word = Word::from_ne_bytes([byte; size_of::<Word>()]);
        BitCursor { word, len: rest >> 1 & 7, lsb_first: rest & 1 == 1, ..BitCursor::EMPTY }
    }
}

/// The lowest `width` bits of `value`, for a width below that of a word.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn lowest(value: Word, width: u32) -> Word {
    value & !(Word::MAX << width)
}
