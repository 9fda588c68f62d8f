//! `ascii(...)`: wire integers that are digits.

use core::marker::PhantomData;

use super::{Int, Target};
use crate::codec::prelude::*;
use crate::encode::Gap;

/// The most characters that a number can have: a sign, and 128 binary digits.
const LONGEST: usize = 129;

/// Digits in a radix, filled up with zeros to `WIDTH` characters; or, if that is 0, followed by the bytes `B`.
pub struct Ascii<B, const WIDTH: usize, const RADIX: u32>(PhantomData<B>);

always_copy!([B, const WIDTH: usize, const RADIX: u32] Ascii<B, WIDTH, RADIX> = Self(PhantomData));

#[cfg_attr(not(debug_assertions), inline(always))]
fn magnitude(value: Wide) -> u128 {
    value.get().map_or(value.bits(), i128::unsigned_abs)
}

impl<B: Literal, const WIDTH: usize, const RADIX: u32> Ascii<B, WIDTH, RADIX> {
    /// Leading zeros count too. A stream reads the digits again whenever more arrive, so they cannot go on for ever.
    const MOST_DIGITS: usize = u128::MAX.ilog(RADIX as u128) as usize + 1;

    /// The characters that a value needs.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn needs(value: Wide) -> usize {
        let digits = match u64::try_from(magnitude(value)) {
            Ok(small) if RADIX == 10 => small.checked_ilog10(),
            Ok(small) => small.checked_ilog(RADIX.into()),
            Err(_) => magnitude(value).checked_ilog(RADIX.into()),
        };
        usize::from(value.is_negative()) + digits.unwrap_or(0) as usize + 1
    }

    /// Fills all of `text` with a value that it has room for.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn spell(value: Wide, text: &mut [u8]) {
        let mut left = magnitude(value);
        for place in text.iter_mut().rev() {
            let digit;
            (left, digit) = match u64::try_from(left) {
                Ok(small) => ((small / u64::from(RADIX)).into(), (small % u64::from(RADIX)) as u8),
                Err(_) => (left / u128::from(RADIX), (left % u128::from(RADIX)) as u8),
            };
            *place = digit + if digit < 10 { b'0' } else { b'a' - 10 };
        }
        if let (true, Some(sign)) = (value.is_negative(), text.first_mut()) {
            *sign = b'-';
        }
    }

    /// Fills in a computed field of a fixed width.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn merge<'w>(self, gap: &Gap<'w>, value: &impl ToInt, out: &mut Output<'w, impl Pass>) -> Outcome {
        if out.sizes() { Ok(()) } else { self.fill(gap, Int::<()>::checked(self, value, out)?, (), out) }
    }
}

impl<B: Literal, C, const WIDTH: usize, const RADIX: u32> Int<C> for Ascii<B, WIDTH, RADIX> {
    type Value = i64;
    const SHAPE: Shape = match B::BYTES {
        [] => {
            assert!(WIDTH > 0 && WIDTH <= LONGEST, "`ascii` needs a `width` of 1 to 129, or bytes for `until`");
            Shape::exactly(WIDTH)
        }
        [first, ..] => {
            assert!((*first as char).to_digit(RADIX).is_none(), "the `until` of `ascii` cannot start with a digit");
            Shape::at_least(1 + B::BYTES.len())
        }
    };
    const MAX: u128 = match (RADIX as u128).checked_pow(WIDTH as u32) {
        Some(limit) if WIDTH > 0 => limit - 1,
        _ => u128::MAX,
    };

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn accepts(self, value: Wide) -> bool {
        match value.is_negative() {
            true => WIDTH == 0 || Self::needs(value) <= WIDTH,
            false => value.bits() <= <Self as Int<C>>::MAX,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn width(self, value: Wide, _: C) -> Option<usize> {
        Some(if WIDTH > 0 { WIDTH } else { Self::needs(value) + B::BYTES.len() })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(self, value: Wide, _: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        let gap = out.gap(if const { <Self as Int<C>>::SHAPE.fixed } { WIDTH } else { Self::needs(value) })?;
        Self::spell(value, out.revisit(&gap));
        out.put_block(B::BYTES)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(self, _: Target, _: C, input: &mut Input<'_, impl Mode>) -> Outcome<Wide> {
        let (start, rest) = (input.mark(), input.rest());
        let sign = usize::from(rest.first() == Some(&b'-'));
        let most = if const { <Self as Int<C>>::SHAPE.fixed } { WIDTH } else { sign + Self::MOST_DIGITS + 1 };
        let (mut len, mut magnitude) = (sign, Some(0u128));
        while let Some(digit) = rest.get(len).filter(|_| len < most).and_then(|byte| char::from(*byte).to_digit(RADIX))
        {
            magnitude = match magnitude {
                Some(small @ ..0x400_0000_0000_0000) => {
                    Some((small as u64 * u64::from(RADIX) + u64::from(digit)).into())
                }
                large => large.and_then(|large| large.checked_mul(RADIX.into())?.checked_add(digit.into())),
            };
            len += 1;
        }
        let value = match magnitude.filter(|_| WIDTH > 0 || len < most) {
            Some(magnitude) if sign == 1 => 0i128.checked_sub_unsigned(magnitude).map(Wide::signed),
            magnitude => magnitude.map(Wide::unsigned),
        };
        let Some(value) = value else {
            return Err(input.refuse(start, DecodeErrorKind::OutOfRange, "the number has too many digits"));
        };
        let (after, total) = (rest.get(len..).unwrap_or_default(), len.max(sign + 1).max(WIDTH) + B::BYTES.len());
        if len > sign && len >= WIDTH && after.starts_with(B::BYTES) {
            return input.take(total).map(|_| value);
        }
        if (after.is_empty() && len < most) || (len > sign && !B::BYTES.is_empty() && B::BYTES.starts_with(after)) {
            return Err(input.short(total));
        }
        Err(input.refuse(start + len, DecodeErrorKind::InvalidValue, "the number has a character that is no digit"))
    }
}
