//! What generated code calls in a body that has bits.

use crate::codec::prelude::*;

/// The `result` of reading from `start`. An error there gets its bit.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn located<T>(start: BitMark, result: Outcome<T>, input: &Input<'_, impl Mode>) -> Outcome<T> {
    input.locate(start, result)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn total_bits<const N: usize>(sizes: [u64; N]) -> u64 {
    sizes.into_iter().fold(0, u64::saturating_add)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn whole_bytes<const N: usize>(sizes: [u64; N]) -> usize {
    usize::try_from(total_bits(sizes) / 8).unwrap_or(usize::MAX)
}
