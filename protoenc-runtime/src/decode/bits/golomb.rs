//! Finding an Exp-Golomb code in the fast pass, with no branch on its width.

use core::num::NonZeroU64;

use super::big_endian;
use crate::layout::BitCursor;

pub(super) struct Found {
    pub(super) code: NonZeroU64,
    /// How many bytes have to be taken for it. The caller checks that they are there.
    pub(super) taken: u8,
    /// The byte in which it ends, and how many bits of that follow it.
    pub(super) last: u8,
    pub(super) spare: u8,
}

/// The code that starts at the unread bits and goes on in `rest`, unless it has more than 64 bits.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn find(BitCursor { word, len, .. }: BitCursor, rest: &[u8]) -> Option<Found> {
    // Only a code's first bit is ever fetched early, so at most one byte is unread.
    debug_assert!(len <= 8);
    let (unread, len) = (word as u8, u32::from(len));
    if let Some(next) = rest.first_chunk() {
        let window = u64::from(unread) << 56 << (8 - len) | u64::from_be_bytes(*next) >> len;
        if let width @ ..=55 = 2 * NonZeroU64::new(window).map_or(64, NonZeroU64::leading_zeros) + 1 {
            let (taken, spare) = extent(len, width);
            let last = window >> (64 - width - spare);
            return Some(Found { code: NonZeroU64::new(last >> spare)?, taken, last: last as u8, spare: spare as u8 });
        }
    }
    find_anywhere(unread, len, rest)
}

/// The same for a long code, or near the end of the input.
#[inline(never)]
fn find_anywhere(unread: u8, len: u32, rest: &[u8]) -> Option<Found> {
    let next = match rest.split_at_checked(8) {
        Some((first, second)) => u128::from(leading(first)) << 64 | u128::from(leading(&second[..second.len().min(8)])),
        None => u128::from(leading(rest)) << 64,
    };
    let window = u128::from(unread) << 120 << (8 - len) | next >> len;
    let width = 2 * NonZeroU64::new((window >> 64) as u64)?.leading_zeros() + 1;
    let (taken, spare) = extent(len, width);
    let last = if taken == 0 { unread } else { *rest.get(usize::from(taken) - 1)? };
    Some(Found { code: NonZeroU64::new((window >> (128 - width)) as u64)?, taken, last, spare: spare as u8 })
}

/// The bytes that `width` bits take after `len` unread ones, and the bits that they leave.
#[cfg_attr(not(debug_assertions), inline(always))]
fn extent(len: u32, width: u32) -> (u8, u32) {
    (((width + 7 - len) / 8) as u8, len.wrapping_sub(width) % 8)
}

/// Up to eight bytes at the top of a word.
#[cfg_attr(not(debug_assertions), inline(always))]
fn leading(bytes: &[u8]) -> u64 {
    big_endian(bytes).wrapping_shl(64 - 8 * bytes.len() as u32)
}
