//! The digits of a whole tile at once, in loops that the compiler vectorises.

use protoenc::__plumbing::widest;

use crate::column::TILE;

pub(super) const E8: u64 = 100_000_000;
pub(super) const ZEROS: u64 = u64::from_ne_bytes([b'0'; 8]);

/// `G` groups of eight digits for each row. A spare row lets a copy of a fixed size start anywhere in the last.
pub(super) type Digits<const G: usize> = [[[u8; 8]; G]; TILE + 1];

/// Fills `digits`, where `split` makes numbers below 10^8 of a value.
#[inline(always)]
pub(super) fn spell<const G: usize>(values: &[i64], digits: &mut Digits<G>, split: impl Fn(i64) -> [u32; G]) {
    let mut groups = [[[[0; 2]; 2]; G]; TILE];
    let groups = &mut groups[..values.len()];
    let unwritten = &mut *groups;
    widest(
        size_of_val(values),
        #[inline(always)]
        move || {
            for (groups, &value) in unwritten.iter_mut().zip(values) {
                *groups = split(value).map(halves);
            }
        },
    );
    spell_groups(groups.as_flattened_mut(), digits.as_flattened_mut().as_flattened_mut());
}

/// As bytes, the same memory can be read in lanes of 32, 16 and 8 bits.
#[inline(always)]
fn halves(group: u32) -> [[u8; 2]; 2] {
    let mut halves = [[0; 2]; 2];
    halves.as_flattened_mut().copy_from_slice(&group.to_le_bytes());
    halves
}

/// Each loop splits every number in two. They stay apart so that each has lanes no wider than it needs.
#[inline(never)]
fn spell_groups(groups: &mut [[[u8; 2]; 2]], digits: &mut [u8]) {
    widest(
        size_of_val(groups),
        #[inline(always)]
        move || {
            for group in groups.iter_mut() {
                let eight = u32::from_le_bytes(group.as_flattened().try_into().unwrap_or_default());
                group.as_flattened_mut().copy_from_slice(&((eight / 10_000) | (eight % 10_000) << 16).to_le_bytes());
            }
            for half in groups.as_flattened_mut() {
                let four = u16::from_le_bytes(*half);
                *half = ((four / 100) | (four % 100) << 8).to_le_bytes();
            }
            for (pair, &two) in digits.chunks_exact_mut(2).zip(groups.as_flattened().as_flattened()) {
                let tens = (u16::from(two) * 103) >> 10;
                pair.copy_from_slice(&((u16::from(two) << 8).wrapping_sub(tens * 2559) | ZEROS as u16).to_le_bytes());
            }
        },
    );
}
