//! One's-complement sums of 16-bit words.
//!
//! Such a sum is a remainder modulo 65,535, which divides 2^32 - 1 and 2^64 - 1. So it can be kept in a wider word and
//! in either byte order, and turning that word by a byte is the same as swapping the bytes of all that went into it.

use crate::layout::SMALL;

/// A sum of little-endian words. It is zero only if they all are.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sum(u64);

impl Sum {
    pub(super) const ZERO: Self = Self(0);

    #[inline]
    pub(super) fn plus(self, Self(other): Self) -> Self {
        let (sum, carry) = self.0.overflowing_add(other);
        Self(sum + u64::from(carry))
    }

    /// The sum of the same bytes, one place further on.
    #[inline]
    pub(super) fn shifted(self) -> Self {
        Self(self.0.rotate_left(8))
    }

    /// As the sum of big-endian words.
    #[inline]
    pub(super) fn folded(self) -> u16 {
        // Adding a word to itself with its halves swapped leaves their sum, with its carry, in the upper half.
        let half = (self.0.wrapping_add(self.0.rotate_left(32)) >> 32) as u32;
        ((half.wrapping_add(half.rotate_left(16)) >> 16) as u16).swap_bytes()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn of(mut bytes: &[u8]) -> Self {
        if SMALL {
            return bytes.iter().rev().fold(Self::ZERO, |sum, byte| sum.shifted().plus(Self((*byte).into())));
        }
        let mut sum = Self::ZERO;
        if bytes.len() >= 4 * BLOCK {
            // Next to the call a jump costs nothing, and a header's sum keeps its registers.
            crate::raw::rarely();
            let (blocks, rest) = bytes.split_at(bytes.len() / BLOCK * BLOCK);
            (sum, bytes) = (Self::of_blocks(blocks), rest);
        }
        while let Some((words, rest)) = bytes.split_first_chunk() {
            let words = u128::from_le_bytes(*words);
            (sum, bytes) = (sum.plus(Self(words as u64)).plus(Self((words >> 64) as u64)), rest);
        }
        if let Some((word, rest)) = bytes.split_first_chunk() {
            (sum, bytes) = (sum.plus(Self(u64::from_le_bytes(*word))), rest);
        }
        if let Some((word, rest)) = bytes.split_first_chunk() {
            (sum, bytes) = (sum.plus(Self(u32::from_le_bytes(*word).into())), rest);
        }
        match *bytes {
            [] => sum,
            [first] => sum.plus(Self(first.into())),
            [first, second] => sum.plus(Self(u16::from_le_bytes([first, second]).into())),
            [first, second, third, ..] => sum.plus(Self(u32::from_le_bytes([first, second, third, 0]).into())),
        }
    }

    /// The same for bytes that have just been stored. A load that spans several recent stores has to wait until they
    /// reach the cache, so a header is read back a byte at a time.
    ///
    /// If they `are_last`, no other store is in the way, and the optimiser finds the bytes in registers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn of_written(mut bytes: &[u8], are_last: bool) -> Self {
        if SMALL || bytes.len() > 64 {
            return Self::of(bytes);
        }
        let (mut even, mut odd) = (0u32, 0u32);
        if are_last {
            while let Some((word, rest)) = bytes.split_first_chunk::<4>() {
                // In their own order, the four loads would be merged before they are matched with the stores.
                let byte = |index: usize| u32::from(word[index]) << (8 * index);
                let (sum, carry) = even.overflowing_add((byte(0) | byte(2)) | (byte(1) | byte(3)));
                (even, bytes) = (sum + u32::from(carry), rest);
            }
        } else {
            while let Some((&[a, b, c, d], rest)) = bytes.split_first_chunk() {
                (even, odd, bytes) = (even + u32::from(a) + u32::from(c), odd + u32::from(b) + u32::from(d), rest);
            }
        }
        let words = Self((even + (odd << 8)).into());
        if bytes.is_empty() { words } else { words.plus(Self::of(bytes)) }
    }

    /// The optimiser makes vector instructions of the inner loop.
    #[inline(never)]
    fn of_blocks(blocks: &[u8]) -> Self {
        let mut sum = Self::ZERO;
        crate::raw::widest(
            blocks.len(),
            #[cfg_attr(not(debug_assertions), inline(always))]
            || {
                // So few words cannot overflow the sum of their halves.
                for part in blocks.chunks(1 << 15) {
                    let (mut whole, mut upper) = (0u32, 0u32);
                    for word in part.chunks_exact(4) {
                        let word = word.try_into().map_or(0, u32::from_le_bytes);
                        (whole, upper) = (whole.wrapping_add(word), upper + (word >> 16));
                    }
                    let lower = whole.wrapping_sub(upper << 16);
                    sum = sum.plus(Self(u64::from(lower) + u64::from(upper)));
                }
            },
        );
        sum
    }
}

/// The bytes of one vector.
const BLOCK: usize = 32;
