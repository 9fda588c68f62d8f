//! The digits of a whole tile at once.

use protoenc::__plumbing::eight_digits;

use crate::column::TILE;

pub(super) const E8: u64 = 100_000_000;
pub(super) const ZEROS: u64 = u64::from_ne_bytes([b'0'; 8]);

/// `G` groups of eight digits for each row. A spare row lets a copy of a fixed size start anywhere in the last.
pub(super) struct Digits<const G: usize>(pub(super) [[[u8; 8]; G]; TILE + 1]);

impl<const G: usize> Digits<G> {
    /// `split` makes numbers below 10^8 of a value.
    #[inline(always)]
    pub(super) fn new(values: &[i64], split: impl Fn(i64) -> [u32; G]) -> Self {
        let mut groups = [[0; G]; TILE];
        groups.iter_mut().zip(values).for_each(|(groups, &value)| *groups = split(value));
        let mut digits = Self([[[0; 8]; G]; TILE + 1]);
        spell(groups[..values.len()].as_flattened(), digits.0.as_flattened_mut());
        digits
    }
}

#[inline(never)]
fn spell(groups: &[u32], digits: &mut [[u8; 8]]) {
    for (digits, &group) in digits.iter_mut().zip(groups) {
        *digits = (eight_digits(group.into()) | ZEROS).to_le_bytes();
    }
}
