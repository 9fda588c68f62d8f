//! A number as the server keeps it: in groups of four decimal digits, counted from the point.

pub(super) const BASE: u16 = 10_000;

/// `POWERS[n]` is 10^n.
pub(super) const POWERS: [u64; 17] = {
    let (mut powers, mut index) = ([1; 17], 1);
    while index < powers.len() {
        powers[index] = powers[index - 1] * 10;
        index += 1;
    }
    powers
};

/// Room for the 39 digits of an `i128`, and three zeros that fill their last group.
pub(super) type Scratch = [u16; 11];

/// Zero has no groups, no sign and the weight 0. In any other number, neither the first group nor the last is zero.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Groups<D> {
    pub(super) negative: bool,
    /// The power of 10,000 that the first group stands for.
    pub(super) weight: i16,
    /// How many digits are printed behind the point. All later ones are zero.
    pub(super) scale: u16,
    pub(super) digits: D,
}

impl<D> Groups<D> {
    #[inline]
    pub(super) fn with<E>(&self, digits: E) -> Groups<E> {
        Groups { negative: self.negative, weight: self.weight, scale: self.scale, digits }
    }
}

impl<'a> Groups<&'a [u16]> {
    #[inline]
    pub(super) fn split(unscaled: i128, scale: i16, scratch: &'a mut Scratch) -> Self {
        let shown = scale.max(0) as u16;
        if unscaled == 0 {
            return Self { negative: false, weight: 0, scale: shown, digits: &[] };
        }
        let filling = -i32::from(scale) & 3;
        let (mut start, mut end) = (scratch.len(), scratch.len());
        let mut push = |group: u64| {
            start -= 1;
            scratch[start] = group as u16;
        };
        // Dividing 128 bits is slow, so that is done for sixteen digits at a time, and only while it has to be.
        let (mut wide, mut factor) = (unscaled.unsigned_abs(), POWERS[filling as usize]);
        while wide >= POWERS[16].into() {
            let divisor = u128::from(POWERS[16] / factor);
            let high = wide / divisor;
            let low = (wide - high * divisor) as u64 * factor;
            [0, 4, 8, 12].into_iter().for_each(|place| push(low / POWERS[place] % u64::from(BASE)));
            (wide, factor) = (high, 1);
        }
        let mut rest = wide as u64 * factor;
        while rest != 0 {
            push(rest % u64::from(BASE));
            rest /= u64::from(BASE);
        }
        let weight = (end - start) as i32 - 1 - (i32::from(scale) + filling) / 4;
        while scratch[end - 1] == 0 {
            end -= 1;
        }
        Self { negative: unscaled < 0, weight: weight as i16, scale: shown, digits: &scratch[start..end] }
    }

    /// The number times 10^`scale`, if that is whole and fits.
    pub(super) fn to_unscaled(self, scale: i16) -> Option<i128> {
        let mut magnitude = 0_u128;
        for (index, &group) in (0..).zip(self.digits).filter(|&(_, &group)| group != 0) {
            let exponent = 4 * (i32::from(self.weight) - index) + i32::from(scale);
            let (group, power) = (u128::from(group), 10_u128.checked_pow(exponent.unsigned_abs())?);
            let part =
                if exponent >= 0 { group.checked_mul(power) } else { (group % power == 0).then(|| group / power) };
            magnitude = magnitude.checked_add(part?)?;
        }
        if self.negative { 0_i128.checked_sub_unsigned(magnitude) } else { magnitude.try_into().ok() }
    }
}
