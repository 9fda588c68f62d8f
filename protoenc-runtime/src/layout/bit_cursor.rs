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
    /// For a decoder: how many more bytes are sure to hold only bits, so that they can be fetched early.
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
}

/// A position to the bit: a cursor's mark, and the length of its [`BitCursor`].
#[derive(Clone, Copy)]
pub struct BitMark {
    pub(crate) bytes: usize,
    pub(crate) bits: u8,
}

/// The lowest `width` bits of `value`, for a width below that of a word.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn lowest(value: Word, width: u32) -> Word {
    value & !(Word::MAX << width)
}
