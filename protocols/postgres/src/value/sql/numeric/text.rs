//! Printing a `numeric`.

use super::super::print::{Out, Printed, fill, printed};
use super::groups::{Groups, POWERS, Scratch};
use super::{Numeric, Repr, Special};

const ZEROS: &[u8; 8] = b"00000000";

impl Numeric {
    #[inline]
    fn print(&self, out: &mut impl Out) -> Printed {
        let Repr::Small { unscaled, scale: scale @ 0..=16 } = self.0 else { return self.print_groups(out) };
        let Ok(magnitude) = u64::try_from(unscaled.unsigned_abs()) else { return self.print_groups(out) };
        if unscaled < 0 {
            out.array(*b"-")?;
        }
        let scale = scale as usize;
        out.number(magnitude / POWERS[scale])?;
        if scale == 0 {
            return Ok(());
        }
        out.array(*b".")?;
        let fraction = magnitude % POWERS[scale];
        if scale <= 8 {
            return out.bytes(&fill(ZEROS, fraction as u32)[8 - scale..]);
        }
        out.bytes(&fill(ZEROS, (fraction / POWERS[8]) as u32)[16 - scale..])?;
        out.array(fill(ZEROS, (fraction % POWERS[8]) as u32))
    }

    #[inline(never)]
    fn print_groups(&self, out: &mut impl Out) -> Printed {
        let mut scratch = Scratch::default();
        let Groups { negative, weight, scale, digits } = match self.groups(&mut scratch) {
            Ok(groups) => groups,
            Err(Special::NaN) => return out.bytes(b"NaN"),
            Err(Special::Infinity) => return out.bytes(b"Infinity"),
            Err(Special::NegInfinity) => return out.bytes(b"-Infinity"),
        };
        let group = |power: i32| {
            let index = usize::try_from(i32::from(weight) - power).ok();
            index.and_then(|index| digits.get(index)).map_or(0, |&group| u32::from(group))
        };
        if negative {
            out.array(*b"-")?;
        }
        let first = i32::from(weight).max(0);
        out.number(group(first).into())?;
        (0..first).rev().try_for_each(|power| out.bytes(&fill(ZEROS, group(power))[4..]))?;
        if scale > 0 {
            out.array(*b".")?;
        }
        (0..i32::from(scale)).step_by(4).try_for_each(|done| {
            let len = (i32::from(scale) - done).min(4) as usize;
            out.bytes(&fill(ZEROS, group(-1 - done / 4))[4..4 + len])
        })
    }
}

printed!(Numeric, check = check_scale);
