//! Integers and decimals as text, which is the same in both protocols.

use super::digits::{E8, ZEROS, spell};
use super::{ALL_LATE, Late, Tile, prefix};
use crate::column::{TILE, UNFIT};

/// A number that no magnitude exceeds, and that is at most twice the largest.
#[inline]
pub(crate) fn bound(values: &[i64], is_signed: bool) -> u64 {
    if !is_signed {
        return values.iter().fold(0, |all, &value| all | value as u64);
    }
    // The highest bit that differs from the one below it is where the sign begins.
    let edges = values.iter().fold(1, |all, &value| all | (value ^ value << 1) as u64);
    1 << edges.ilog2()
}

impl Tile {
    /// Each value divided by ten to the `scale`. The tile's largest one decides how many digits are made for all.
    pub(crate) fn numbers<const P: usize>(&mut self, values: &[i64], is_signed: bool, scale: i8) -> Late {
        let bound = bound(values, is_signed);
        match scale {
            0..8 if bound < E8 => self.digits::<P, 1>(values, is_signed, scale as usize),
            0..16 if bound < E8 * E8 => self.digits::<P, 2>(values, is_signed, scale as usize),
            0..24 => self.digits::<P, 3>(values, is_signed, scale as usize),
            _ => ALL_LATE,
        }
    }

    #[inline(always)]
    fn digits<const P: usize, const G: usize>(&mut self, values: &[i64], is_signed: bool, scale: usize) -> Late {
        let mut digits = [[[0; 8]; G]; TILE + 1];
        spell(values, &mut digits, move |value| {
            let mut rest = match G {
                1 => (value as i32).unsigned_abs().into(),
                _ if G == 2 || is_signed => value.unsigned_abs(),
                _ => value as u64,
            };
            let mut groups = [0; G];
            for group in groups[1..].iter_mut().rev() {
                (*group, rest) = ((rest % E8) as u32, rest / E8);
            }
            groups[0] = rest as u32;
            groups
        });
        let width = 8 * G;
        // Stores the sign and the first `whole` digits without the zeros before them, and returns their size.
        let put_whole = |value: i64, text: &[[[u8; 8]; G]], whole: usize, room: &mut [u8; 64]| {
            let (sign, zeros) = (usize::from((G < 3 || is_signed) && value < 0), leading_zeros(&text[0], whole));
            room[P] = b'-';
            room[P + sign..][..width].copy_from_slice(&text.as_flattened().as_flattened()[zeros..][..width]);
            (G < 3 || value != UNFIT).then_some((sign + whole - zeros) % 32)
        };
        let cells = values.iter().zip(digits.windows(2));
        if scale == 0 {
            return self.append(cells, |(&value, text), room| {
                put_whole(value, text, width, room).and_then(|len| prefix::<P>(room, len))
            });
        }
        let whole = width - scale;
        self.append(cells, |(&value, text), room| {
            let len = put_whole(value, text, whole, room)?;
            room[P + len] = b'.';
            room[P + len + 1..][..width].copy_from_slice(&text.as_flattened().as_flattened()[whole..][..width]);
            prefix::<P>(room, len + 1 + scale)
        })
    }
}

/// How many of the first `whole` digits are zeros in front. The last of them does not count.
#[inline(always)]
fn leading_zeros<const G: usize>(groups: &[[u8; 8]; G], whole: usize) -> usize {
    let values = groups.map(|group| u64::from_le_bytes(group) ^ ZEROS);
    if G == 1 {
        return (values[0] | 1 << (8 * (whole - 1))).trailing_zeros() as usize / 8;
    }
    // Arithmetic, since the sizes of numbers are too irregular for branches.
    let zeros = values.map(|value| value.trailing_zeros() as usize / 8);
    zeros.iter().rev().fold(0, |later, &zeros| zeros + zeros / 8 * later).min(whole - 1)
}
