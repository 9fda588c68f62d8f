//! Raw pointer writes for the baselines: what encoding costs with no bounds check at all.
//!
//! A baseline makes the same checks on values as the derived encoder (limits on lengths and counts, no NUL in a C
//! string). It is free to reserve more than it needs and to scribble past its end, which protoenc is not.

// Every method has the one precondition, stated on `Cursor`, and is nothing but unsafe operations.
#![allow(unsafe_op_in_unsafe_fn)]

use std::ptr;

/// How far a write may reach past the bytes that it keeps.
const SLACK: usize = 32;

/// Whether [`Cursor::shuffled`] may run.
pub fn has_shuffles() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("ssse3");
    #[cfg(not(target_arch = "x86_64"))]
    true
}

/// Appends what `write` writes, unless it returns false.
///
/// # Safety
///
/// `write` must advance the cursor by at most `at_most` bytes, and fill in every prefix that it skips.
#[inline(always)]
pub unsafe fn append(out: &mut Vec<u8>, at_most: usize, write: impl FnOnce(&mut Cursor) -> bool) {
    out.reserve(at_most + SLACK);
    let base = out.as_mut_ptr();
    let mut cursor = Cursor(base.add(out.len()));
    assert!(write(&mut cursor), "a value cannot be encoded");
    out.set_len(cursor.0.offset_from(base) as usize);
}

/// Every method needs room for what it writes, plus [`SLACK`].
#[derive(Clone, Copy)]
pub struct Cursor(*mut u8);

impl Cursor {
    #[inline(always)]
    pub unsafe fn put<const N: usize>(&mut self, bytes: [u8; N]) {
        self.0.cast::<[u8; N]>().write(bytes);
        self.0 = self.0.add(N);
    }

    /// Writes the bytes of the little-endian `words` in the order of `indexes`. Needs [`has_shuffles`].
    #[inline(always)]
    pub unsafe fn shuffled(&mut self, words: [u64; 2], indexes: [u8; 16]) {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::x86_64::_mm_loadu_si128 as load;
            let (mut bytes, indexes) = (load(words.as_ptr().cast()), load(indexes.as_ptr().cast()));
            std::arch::asm!("pshufb {}, {}", inout(xmm_reg) bytes, in(xmm_reg) indexes, options(pure, nomem, nostack));
            self.put::<16>(std::mem::transmute_copy(&bytes));
        }
        #[cfg(not(target_arch = "x86_64"))]
        self.put(indexes.map(|index| words[usize::from(index / 8)].to_le_bytes()[usize::from(index % 8)]));
    }

    /// How many bytes there are up to the next multiple of `align`.
    #[inline(always)]
    pub fn misalignment(self, align: usize) -> usize {
        self.0.addr().wrapping_neg() % align
    }

    /// Moves past `len` bytes, and returns a cursor for filling them in.
    #[inline(always)]
    pub unsafe fn skip(&mut self, len: usize) -> Self {
        let skipped = *self;
        self.0 = self.0.add(len);
        skipped
    }

    #[inline(always)]
    pub unsafe fn or(self, offset: usize, bits: u8) {
        *self.0.add(offset) |= bits;
    }

    #[inline(always)]
    pub unsafe fn since(self, earlier: Self) -> usize {
        self.0.offset_from(earlier.0) as usize
    }

    #[inline(always)]
    pub unsafe fn bytes(&mut self, bytes: &[u8]) {
        let (from, to, len) = (bytes.as_ptr(), self.0, bytes.len());
        if len < 16 {
            if len >= 4 {
                copy_quarters(from, to, len);
            } else if len > 0 {
                copy_tiny(from, to, len);
            }
        } else if len <= 32 {
            copy_ends::<16>(from, to, len);
        } else if len <= 64 {
            copy_ends::<32>(from, to, len);
        } else {
            ptr::copy_nonoverlapping(from, to, len);
        }
        self.0 = to.add(len);
    }

    /// Writes `text` and a NUL. Returns false if `text` holds a NUL of its own.
    #[inline(always)]
    pub unsafe fn cstr(&mut self, text: &[u8]) -> bool {
        let (from, to, len) = (text.as_ptr(), self.0, text.len());
        let nul = if len < 4 {
            len > 0 && copy_tiny(from, to, len).iter().fold(false, |nul, &byte| nul | (byte == 0))
        } else if len < 16 {
            has_nul([copy_quarters(from, to, len)])
        } else if len <= 32 {
            has_nul(copy_ends::<16>(from, to, len))
        } else if len <= 64 {
            let [a, b] = copy_ends::<16>(from, to, 32);
            let [c, d] = copy_ends::<16>(from.add(len - 32), to.add(len - 32), 32);
            has_nul([a, b, c, d])
        } else {
            ptr::copy_nonoverlapping(from, to, len);
            text.contains(&0)
        };
        self.0 = to.add(len);
        self.put([0]);
        !nul
    }

    /// A PostgreSQL value: its length or -1, then its bytes.
    #[inline(always)]
    pub unsafe fn cell(&mut self, cell: Option<&[u8]>) {
        match cell {
            Some(bytes) => {
                self.put((bytes.len() as u32).to_be_bytes());
                self.bytes(bytes);
            }
            None => self.put([0xff; 4]),
        }
    }

    /// A MySQL length-encoded string. The prefix takes at most 9 bytes.
    #[inline(always)]
    pub unsafe fn lenenc_bytes(&mut self, bytes: &[u8]) {
        let len = bytes.len() as u64;
        if len < 251 {
            self.put([len as u8]);
        } else {
            let (marker, width) = match len {
                ..0x1_0000 => (0xfc, 2),
                0x1_0000..0x100_0000 => (0xfd, 3),
                _ => (0xfe, 8),
            };
            self.put([marker]);
            self.skip(width).put(len.to_le_bytes());
        }
        self.bytes(bytes);
    }

    /// At most 10 bytes.
    #[inline(always)]
    pub unsafe fn leb128(&mut self, mut value: usize) {
        while value >= 0x80 {
            self.put([value as u8 | 0x80]);
            value >>= 7;
        }
        self.put([value as u8]);
    }

    /// At most 20 bytes. Digits are made eight at a time in one word, with no branch on how many there are.
    #[inline(always)]
    pub unsafe fn decimal(&mut self, value: i64) {
        const E8: u64 = 100_000_000;
        self.skip(usize::from(value < 0)).put([b'-']);
        let value = value.unsigned_abs();
        if value < E8 {
            self.leading_digits(value);
            return;
        }
        if value < E8 * E8 {
            self.leading_digits(value / E8);
        } else {
            self.leading_digits(value / (E8 * E8));
            self.put((eight_digits(value / E8 % E8) | ASCII_ZEROS).to_le_bytes());
        }
        self.put((eight_digits(value % E8) | ASCII_ZEROS).to_le_bytes());
    }

    #[inline(always)]
    unsafe fn leading_digits(&mut self, value: u64) {
        let digits = eight_digits(value);
        let zeros = (digits | 1 << 56).trailing_zeros() / 8;
        self.skip(8 - zeros as usize).put(((digits | ASCII_ZEROS) >> (8 * zeros)).to_le_bytes());
    }
}

const ASCII_ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// One digit a byte, the first in the lowest: each step halves every lane, dividing by a multiplication.
#[inline(always)]
fn eight_digits(value: u64) -> u64 {
    let fours = (value / 10_000) | ((value % 10_000) << 32);
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007f_0000_007f;
    let pairs = hundreds | ((fours - hundreds * 100) << 16);
    let tens = ((pairs * 103) >> 10) & 0x000f_000f_000f_000f;
    tens | ((pairs - tens * 10) << 8)
}

#[inline(always)]
unsafe fn copy_at<const N: usize>(from: *const u8, to: *mut u8, offset: usize) -> [u8; N] {
    let block = from.add(offset).cast::<[u8; N]>().read();
    to.add(offset).cast::<[u8; N]>().write(block);
    block
}

/// Copies 1 to 3 bytes.
#[inline(always)]
unsafe fn copy_tiny(from: *const u8, to: *mut u8, len: usize) -> [u8; 3] {
    [copy_at::<1>(from, to, 0)[0], copy_at::<1>(from, to, len / 2)[0], copy_at::<1>(from, to, len - 1)[0]]
}

/// Copies 4 to 15 bytes as four overlapping words, which spares a branch at 8.
#[inline(always)]
unsafe fn copy_quarters(from: *const u8, to: *mut u8, len: usize) -> [u8; 16] {
    let step = (len & 8) / 2;
    let word = |offset| u32::from_ne_bytes(copy_at(from, to, offset));
    std::mem::transmute([word(0), word(step), word(len - 4 - step), word(len - 4)])
}

/// Copies `N` to `2 * N` bytes.
#[inline(always)]
unsafe fn copy_ends<const N: usize>(from: *const u8, to: *mut u8, len: usize) -> [[u8; N]; 2] {
    [copy_at(from, to, 0), copy_at(from, to, len - N)]
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
unsafe fn has_nul<const N: usize>(blocks: [[u8; 16]; N]) -> bool {
    use std::arch::x86_64::*;
    let mut least = _mm_set1_epi8(-1);
    for block in blocks {
        least = _mm_min_epu8(least, _mm_loadu_si128(block.as_ptr().cast()));
    }
    _mm_movemask_epi8(_mm_cmpeq_epi8(least, _mm_setzero_si128())) != 0
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
unsafe fn has_nul<const N: usize>(blocks: [[u8; 16]; N]) -> bool {
    blocks.as_flattened().iter().fold(false, |nul, &byte| nul | (byte == 0))
}
