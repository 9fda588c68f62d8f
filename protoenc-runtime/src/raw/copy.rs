//! Short copies as a few overlapping moves, since a call to `memcpy` costs more than a short field does.

use super::rarely;
use super::vector::any_nul;
use crate::layout::SMALL;

/// Copies the `N` bytes at each offset, and returns them.
///
/// # Safety
///
/// `offset + N <= from.len()` for each offset, and `to` is as for [`copy`].
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn moves<const N: usize, const K: usize>(from: &[u8], to: *mut u8, offsets: [usize; K]) -> [[u8; N]; K] {
    let mut chunks = [[0; N]; K];
    for index in 0..K {
        let offset = offsets[index];
        debug_assert!(offset + N <= from.len());
        // SAFETY: the caller promises that the range is inside `from`, and an array of bytes needs no alignment.
        chunks[index] = unsafe { from.as_ptr().wrapping_add(offset).cast::<[u8; N]>().read() };
        // SAFETY: `to` is valid for writing as many bytes as `from` has, so it is for the same range.
        unsafe { to.wrapping_add(offset).cast::<[u8; N]>().write(chunks[index]) };
    }
    chunks
}

/// Copies `from` to `to`. It initialises every one of those bytes, and touches no other. With `TEST`, it says whether
/// one of them is NUL, judging by the registers that did the copy.
///
/// # Safety
///
/// `to` is valid for writing `from.len()` bytes, which do not overlap `from`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) unsafe fn copy<const TEST: bool>(from: &[u8], to: *mut u8) -> bool {
    let len = from.len();
    if SMALL {
        // SAFETY: this function's own conditions are those of the call.
        unsafe { to.copy_from_nonoverlapping(from.as_ptr(), len) };
        TEST && from.contains(&0)
    } else if len < 16 {
        if len >= 4 {
            let inset = (len & 8) >> 1;
            // SAFETY: below 8 bytes `inset` is 0, and the words are the first and the last 4 bytes. From 8 to 15 it is
            // 4, and they are the first and the last 8. Either way each is inside, and the two ends meet.
            let words = unsafe { moves::<4, 4>(from, to, [0, inset, len - 4 - inset, len - 4]) };
            let mut chunk = [0; 16];
            chunk.copy_from_slice(words.as_flattened());
            TEST && any_nul([chunk])
        } else if len > 0 {
            // SAFETY: each offset is below `len`, and as `len <= 3` they are all of its offsets.
            let [[first], [middle], [last]] = unsafe { moves::<1, 3>(from, to, [0, len / 2, len - 1]) };
            TEST && u32::from(first) * u32::from(middle) * u32::from(last) == 0
        } else {
            false
        }
    } else if len <= 32 {
        // SAFETY: of 16 to 32 bytes, the first 16 and the last 16 are inside, and meet.
        let chunks = unsafe { moves::<16, 2>(from, to, [0, len - 16]) };
        TEST && any_nul(chunks)
    } else if len <= 64 {
        // SAFETY: of 33 to 64 bytes, the first 32 and the last 32 are inside, and meet.
        let chunks = unsafe { moves::<16, 4>(from, to, [0, 16, len - 32, len - 16]) };
        TEST && any_nul(chunks)
    } else {
        // Next to the call, a jump costs nothing; and the short copies get the registers.
        rarely();
        if TEST {
            // SAFETY: `len > 64`, and the other conditions are this function's own.
            return unsafe { copy_long_text(from, to) };
        }
        // SAFETY: this function's own conditions are those of the call.
        unsafe { to.copy_from_nonoverlapping(from.as_ptr(), len) };
        false
    }
}

/// # Safety
///
/// As for [`copy`], and `from.len() >= 64`.
#[inline(never)]
unsafe fn copy_long_text(from: &[u8], to: *mut u8) -> bool {
    let (last, mut offset, mut has_nul) = (from.len() - 64, 0, false);
    loop {
        // SAFETY: `offset <= last`, so the 64 bytes are inside. It grows by at most 64 until it is `last`, so no byte
        // is passed over.
        has_nul |= any_nul(unsafe { moves::<16, 4>(from, to, [offset, offset + 16, offset + 32, offset + 48]) });
        if offset == last {
            return has_nul;
        }
        offset = last.min(offset + 64);
    }
}
