//! Tests on 16 bytes at a time: SSE2 on x86-64, word operations elsewhere.

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
pub(super) use portable::{any_nul, ascii_len, scan};
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(super) use sse2::{any_nul, ascii_len, scan};

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod sse2 {
    use core::arch::x86_64::{__m128i, _mm_cmpeq_epi8, _mm_min_epu8, _mm_movemask_epi8};

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn vector(chunk: [u8; 16]) -> __m128i {
        // SAFETY: any 16 bytes are a vector.
        unsafe { core::mem::transmute::<[u8; 16], __m128i>(chunk) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn top_bits(bytes: __m128i) -> u32 {
        // SAFETY: this module is compiled only with SSE2 enabled.
        unsafe { _mm_movemask_epi8(bytes) as u32 }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn nuls(bytes: __m128i) -> u32 {
        // SAFETY: this module is compiled only with SSE2 enabled.
        top_bits(unsafe { _mm_cmpeq_epi8(bytes, vector([0; 16])) })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::raw) fn any_nul<const K: usize>(chunks: [[u8; 16]; K]) -> bool {
        let mut least = vector(chunks[0]);
        for chunk in &chunks[1..] {
            // SAFETY: this module is compiled only with SSE2 enabled.
            least = unsafe { _mm_min_epu8(least, vector(*chunk)) };
        }
        nuls(least) != 0
    }

    /// The index of the first NUL, and whether all bytes before it are ASCII.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::raw) fn scan(chunk: [u8; 16]) -> (Option<usize>, bool) {
        let nuls = nuls(vector(chunk));
        // This takes in the NUL itself, whose top bit is clear.
        let before = nuls.wrapping_sub(1) ^ nuls;
        ((nuls != 0).then_some(nuls.trailing_zeros() as usize), top_bits(vector(chunk)) & before == 0)
    }

    /// How many of the first bytes are ASCII.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::raw) fn ascii_len([first, second]: [[u8; 16]; 2]) -> usize {
        (top_bits(vector(first)) | top_bits(vector(second)) << 16).trailing_zeros() as usize
    }
}

#[cfg(any(test, not(all(target_arch = "x86_64", target_feature = "sse2"))))]
mod portable {
    const ONES: u128 = u128::MAX / 0xff;
    const TOPS: u128 = ONES << 7;

    /// The lowest bit set is the top bit of the first NUL; bits above it may be false alarms.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn nuls(word: u128) -> u128 {
        word.wrapping_sub(ONES) & !word & TOPS
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::raw) fn any_nul<const K: usize>(chunks: [[u8; 16]; K]) -> bool {
        chunks.iter().fold(0, |found, chunk| found | nuls(u128::from_ne_bytes(*chunk))) != 0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::raw) fn scan(chunk: [u8; 16]) -> (Option<usize>, bool) {
        let word = u128::from_le_bytes(chunk);
        let nuls = nuls(word);
        let before = nuls.wrapping_sub(1) & !nuls;
        ((nuls != 0).then_some(nuls.trailing_zeros() as usize / 8), word & TOPS & before == 0)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::raw) fn ascii_len(chunks: [[u8; 16]; 2]) -> usize {
        let [first, second] = chunks.map(|chunk| (u128::from_le_bytes(chunk) & TOPS).trailing_zeros() as usize / 8);
        if first < 16 { first } else { 16 + second }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn both_paths_agree_with_a_byte_loop() {
        let notable = [0x00, 0x01, 0x7f, 0x80, 0xff];
        for (first, second) in (0..16).flat_map(|first| (0..16).map(move |second| (first, second))) {
            for (a, b) in notable.into_iter().flat_map(|a| notable.map(|b| (a, b))) {
                let mut chunk = [1; 16];
                (chunk[first], chunk[second]) = (a, b);
                let nul = chunk.iter().position(|byte| *byte == 0);
                let expected = (nul, chunk[..nul.unwrap_or(16)].is_ascii());
                assert_eq!(super::scan(chunk), expected, "{chunk:?}");
                assert_eq!(super::portable::scan(chunk), expected, "{chunk:?}");
                for chunks in [[chunk, [0; 16]], [chunk, [0x80; 16]], [[1; 16], chunk]] {
                    let expected = chunks.as_flattened().iter().take_while(|byte| byte.is_ascii()).count();
                    assert_eq!([super::ascii_len(chunks), super::portable::ascii_len(chunks)], [expected; 2]);
                }
                assert_eq!(super::any_nul([[1; 16], chunk]), nul.is_some(), "{chunk:?}");
                assert_eq!(super::portable::any_nul([[1; 16], chunk]), nul.is_some(), "{chunk:?}");
            }
        }
    }
}
