//! Varints whose first byte gives their width.

use super::{Int, Target};
use crate::codec::prelude::*;
use crate::raw::rarely;

pub(super) const VARINT: Shape = Shape { may_shuffle: false, ..Shape::at_least(1) };

/// MySQL's length-encoded integer.
#[derive(Clone, Copy, Default)]
pub struct LenEnc;

impl<C> Int<C> for LenEnc {
    type Value = u64;
    const SHAPE: Shape = Shape { never_first: Some(0xfb), ..VARINT };
    const IS_UNSIGNED_VARINT: bool = true;
    const MAX: u128 = u64::MAX as u128;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn accepts(self, value: Wide) -> bool {
        value.fits(64, false)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn width(self, value: Wide, _: C) -> Option<usize> {
        let value = value.bits() as u64;
        if value < 251 {
            return Some(1);
        }
        rarely();
        Some(match value {
            ..0x1_0000 => 3,
            0x1_0000..0x100_0000 => 4,
            _ => 9,
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(self, value: Wide, _: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        let value = value.bits() as u64;
        let [a, b, c, d, e, f, g, h] = value.to_le_bytes();
        if value < 251 {
            return out.put_array([a]);
        }
        match value {
            ..0x1_0000 if SMALL => out.put_array([0xfc, a, b]),
            // As one array, the three bytes would be shifted together and then taken apart.
            ..0x1_0000 => {
                out.require_here(3)?;
                out.put_array([0xfc])?;
                out.put_array((value as u16).to_le_bytes())
            }
            0x1_0000..0x100_0000 => out.put_array((0xfd | (value as u32) << 8).to_le_bytes()),
            _ => out.put_array([0xfe, a, b, c, d, e, f, g, h]),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_small(self, value: Wide, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        if value.bits() >= 251 {
            rarely();
        }
        self.write(value, ctx, out)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(self, target: Target, _: C, input: &mut Input<'_, impl Mode>) -> Outcome<Wide> {
        let (start, [first]) = (input.mark(), *input.take_array()?);
        if first < 251 {
            return Ok(Wide::unsigned(first.into()));
        }
        if target.is_small {
            rarely();
        }
        let value = match first {
            0xfc => u16::from_le_bytes(*input.take_array()?).into(),
            0xfd => input.take_array().map(|&[a, b, c]| u32::from_le_bytes([a, b, c, 0]).into())?,
            0xfe => u64::from_le_bytes(*input.take_array()?),
            _ => return Err(input.refuse(start, DecodeErrorKind::InvalidValue, "no `lenenc` starts with this byte")),
        };
        Ok(Wide::unsigned(value.into()))
    }
}

/// The variable-length integer of RFC 9000: the top two bits give the width.
#[derive(Clone, Copy, Default)]
pub struct Quic;

impl<C> Int<C> for Quic {
    type Value = u64;
    const SHAPE: Shape = VARINT;
    const IS_UNSIGNED_VARINT: bool = true;
    const MAX: u128 = (1 << 62) - 1;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn accepts(self, value: Wide) -> bool {
        value.fits(62, false)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn width(self, value: Wide, _: C) -> Option<usize> {
        Some(match value.bits() as u64 {
            ..0x40 => 1,
            0x40..0x4000 => 2,
            0x4000..0x4000_0000 => 4,
            _ => 8,
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(self, value: Wide, _: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        match value.bits() as u64 {
            value @ ..0x40 => out.put_array([value as u8]),
            value @ 0x40..0x4000 => out.put_array((value as u16 | 1 << 14).to_be_bytes()),
            value @ 0x4000..0x4000_0000 => out.put_array((value as u32 | 2 << 30).to_be_bytes()),
            value => out.put_array((value | 3 << 62).to_be_bytes()),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(self, _: Target, _: C, input: &mut Input<'_, impl Mode>) -> Outcome<Wide> {
        Ok(Wide::unsigned(match input.rest().first().map_or(0, |first| first >> 6) {
            0 => u8::from_be_bytes(*input.take_array()?).into(),
            1 => (u16::from_be_bytes(*input.take_array()?) & u16::MAX >> 2).into(),
            2 => (u32::from_be_bytes(*input.take_array()?) & u32::MAX >> 2).into(),
            _ => (u64::from_be_bytes(*input.take_array()?) & u64::MAX >> 2).into(),
        }))
    }
}
