//! Integers and decimals as text, which is the same in both protocols.

use super::digits::{Digits, E8, ZEROS};
use super::{ALL_LATE, Late, Tile, prefix};
use crate::column::UNFIT;

impl Tile {
    /// Each value divided by ten to the `scale`. The tile's largest one decides how many digits are made for all.
    pub(crate) fn numbers<const P: usize>(&mut self, values: &[i64], is_signed: bool, scale: i8) -> Late {
        let signs = -i64::from(is_signed);
        // The bits of all the magnitudes, or of one less for the negative ones.
        let all = values.iter().fold(0, |all, &value| all | (value ^ (value >> 63 & signs)) as u64);
        match scale {
            0..8 if all < E8 - 1 => self.digits::<P, 1>(values, signs, scale as usize),
            0..16 if all < E8 * E8 - 1 => self.digits::<P, 2>(values, signs, scale as usize),
            0..24 => self.digits::<P, 3>(values, signs, scale as usize),
            _ => ALL_LATE,
        }
    }

    #[inline(always)]
    fn digits<const P: usize, const G: usize>(&mut self, values: &[i64], signs: i64, scale: usize) -> Late {
        let digits = Digits::<G>::new(values, |value| {
            let sign = value >> 63 & signs;
            let mut rest = (value ^ sign).wrapping_sub(sign) as u64;
            let mut groups = [0; G];
            for group in groups[1..].iter_mut().rev() {
                (*group, rest) = ((rest % E8) as u32, rest / E8);
            }
            groups[0] = rest as u32;
            groups
        });
        let (width, text) = (8 * G, digits.0.as_flattened().as_flattened());
        let cells = values.iter().zip(&digits.0).enumerate();
        self.append::<64, _>(cells, |(row, (&value, groups)), room| {
            if G == 3 && value == UNFIT {
                return None;
            }
            let text = &text[row * width..][..2 * width];
            let whole = width - scale;
            let zeros = leading_zeros(groups).min(whole - 1);
            let sign = usize::from(value & signs < 0);
            room[P] = b'-';
            room[P + sign..][..width].copy_from_slice(&text[zeros..][..width]);
            let len = sign + whole - zeros;
            if scale == 0 {
                return prefix::<P>(room, len);
            }
            room[P + len] = b'.';
            room[P + len + 1..][..width].copy_from_slice(&text[whole..][..width]);
            prefix::<P>(room, len + 1 + scale)
        })
    }
}

/// The last digit does not count.
#[inline(always)]
fn leading_zeros<const G: usize>(groups: &[[u8; 8]; G]) -> usize {
    let values = groups.map(|group| u64::from_le_bytes(group) ^ ZEROS);
    let (mut first, mut before) = (values[G - 1] | 1 << 56, 8 * (G - 1));
    for index in (0..G - 1).rev() {
        (first, before) = if values[index] == 0 { (first, before) } else { (values[index], 8 * index) };
    }
    before + first.trailing_zeros() as usize / 8
}
