//! Finding text in the input, and turning it into `&str` without a call when it is ASCII.

use core::str;

use super::rarely;
use super::vector::{ascii_len, scan};
use crate::layout::SMALL;

/// Bytes of the input. Invariant: if `is_ascii` is `Some(true)`, they are all ASCII.
#[derive(Clone, Copy)]
pub struct Text<'de> {
    bytes: &'de [u8],
    /// `None` if they have not been looked at.
    is_ascii: Option<bool>,
}

impl<'de> Text<'de> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(bytes: &'de [u8]) -> Self {
        Self { bytes, is_ascii: None }
    }

    /// The bytes before the first NUL.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn before_nul(input: &'de [u8]) -> Option<Self> {
        let text = |nul: usize, is_ascii| Some(Self { bytes: input.get(..nul)?, is_ascii: Some(is_ascii) });
        if let Some([first]) = chunks(input) {
            // Most text ends in its first chunk. The next field waits for this scan, so a wider one would be slower.
            let (nul, is_ascii) = scan(first);
            match nul {
                // As constants, they let the usual case go straight past the check in `to_str`.
                Some(nul) if is_ascii => return text(nul, true),
                Some(nul) => return text(nul, false),
                None => rarely(),
            }
            if let Some((Some(nul), is_also_ascii)) = chunks(input).map(|[_, second]| scan(second)) {
                return text(16 + nul, is_ascii & is_also_ascii);
            }
            let (nul, is_ascii) = search(input, is_ascii);
            return if nul < input.len() { text(nul, is_ascii) } else { None };
        }
        rarely();
        let mut seen = 0;
        let nul = input.iter().inspect(|byte| seen |= **byte).position(|byte| *byte == 0)?;
        text(nul, seen.is_ascii())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn bytes(self) -> &'de [u8] {
        self.bytes
    }

    /// The text, or how many of its bytes are UTF-8. It is quicker if the text is a part of `input`, whose next bytes can
    /// then be looked at with it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn to_str(self, input: &[u8]) -> Result<&'de str, usize> {
        let is_ascii =
            !SMALL && if let Some(is_ascii) = self.is_ascii { is_ascii } else { is_ascii(self.bytes, input) };
        if !is_ascii {
            rarely();
            if let Err(error) = str::from_utf8(self.bytes) {
                return Err(error.valid_up_to());
            }
        }
        // SAFETY: the bytes have just been checked, or they are ASCII, which is UTF-8.
        Ok(unsafe { str::from_utf8_unchecked(self.bytes) })
    }
}

/// The first `K` times 16 bytes. A small build goes byte by byte.
#[cfg_attr(not(debug_assertions), inline(always))]
fn chunks<const K: usize>(bytes: &[u8]) -> Option<[[u8; 16]; K]> {
    let mut chunks = [[0; 16]; K];
    chunks.as_flattened_mut().copy_from_slice(bytes.get(..16 * K).filter(|_| !SMALL)?);
    Some(chunks)
}

/// Goes on after a first chunk that has no NUL. Gives the index of the first NUL or the length, and whether all bytes
/// before it are ASCII.
#[inline(never)]
fn search(input: &[u8], mut is_ascii: bool) -> (usize, bool) {
    let last = input.len().saturating_sub(16);
    let mut start = last.min(16);
    while let Some([chunk]) = input.get(start..).and_then(chunks) {
        let (nul, is_also_ascii) = scan(chunk);
        is_ascii &= is_also_ascii;
        if nul.is_some() || start == last {
            return (start + nul.unwrap_or(16), is_ascii);
        }
        // The last step overlaps the one before.
        start = last.min(start + 16);
    }
    (input.len(), false)
}

/// Whether 16 bytes or more are ASCII. It gives up at the first 64 that are not, which the full check has to read again.
#[inline(never)]
fn is_long_ascii(bytes: &[u8]) -> bool {
    let word = |chunk: &[u8]| chunk.first_chunk().map_or(0, |chunk| u128::from_ne_bytes(*chunk));
    let has_ascii = |block: &[u8]| {
        let seen = block.chunks_exact(16).fold(0, |seen, chunk| seen | word(chunk));
        seen & (u128::MAX / 0xff * 0x80) == 0
    };
    let mut blocks = bytes.chunks_exact(64);
    blocks.all(has_ascii)
        && has_ascii(blocks.remainder())
        && bytes.last_chunk::<16>().is_some_and(|last| has_ascii(last))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn is_ascii(bytes: &[u8], input: &[u8]) -> bool {
    // One look at 32 bytes spares short text the branches on its length, which vary too much to be predicted.
    // Whatever is at the text's address in `input` is the text itself, so this needs no promise from the caller.
    let ahead = input.get(bytes.as_ptr().addr().wrapping_sub(input.as_ptr().addr())..).and_then(chunks::<2>);
    if matches!(ahead, Some(ahead) if bytes.len() <= ascii_len(ahead)) {
        return true;
    }
    let seen = if bytes.len() > 16 {
        return is_long_ascii(bytes);
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u64::from_ne_bytes(*first) | u64::from_ne_bytes(*last)
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u64::from(u32::from_ne_bytes(*first) | u32::from_ne_bytes(*last))
    } else if let (Some(first), Some(last)) = (bytes.first(), bytes.last()) {
        u64::from(first | bytes[bytes.len() / 2] | last)
    } else {
        0
    };
    seen & 0x8080_8080_8080_8080 == 0
}
