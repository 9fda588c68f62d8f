//! `numeric` in binary format: the number of groups, the weight, the sign, the scale and the groups, in 16 bits each.

use protoenc::{DecodeError, EncodeError, Writer};

use super::groups::{BASE, Groups, POWERS, Scratch};
use super::{MAX_SCALE, Numeric, Repr, Special, TOO_MANY_DIGITS};
use crate::{Binary, DecodeValue, EncodeValue};

const HEADER_LEN: usize = 8;
const POSITIVE: u16 = 0;
const NEGATIVE: u16 = 0x4000;

/// The scale that the server sends with an infinity. It means nothing.
const INFINITE_SCALE: u16 = 32;

impl EncodeValue<Binary> for Numeric {
    const ONE_PASS: bool = true;

    #[inline]
    fn value_len(&self) -> Result<usize, EncodeError> {
        self.check_scale()?;
        Ok(HEADER_LEN + self.groups(&mut Scratch::default()).map_or(0, |groups| 2 * groups.digits.len()))
    }

    #[inline]
    fn encode_value(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        self.check_scale()?;
        let mut scratch = Scratch::default();
        let (weight, sign, scale, digits) = match self.groups(&mut scratch) {
            Ok(Groups { negative, weight, scale, digits }) => {
                (weight, if negative { NEGATIVE } else { POSITIVE }, scale, digits)
            }
            Err(special) => (0, special as u16, if special == Special::NaN { 0 } else { INFINITE_SCALE }, &[][..]),
        };
        let header = [digits.len() as u16, weight as u16, sign, scale];
        writer.put_array(header.into_iter().fold(0, |bits, field| bits << 16 | u64::from(field)).to_be_bytes())?;
        digits.iter().try_for_each(|group| writer.put_array(group.to_be_bytes()))
    }
}

impl DecodeValue<'_, Binary> for Numeric {
    fn decode_value(bytes: &[u8]) -> Result<Self, DecodeError> {
        let mut words = bytes.chunks_exact(2).map(|word| u16::from_be_bytes([word[0], word[1]]));
        let [count, weight, sign, scale] = [(); 4].map(|()| words.next().unwrap_or(0));
        if bytes.len() != HEADER_LEN + 2 * usize::from(count) {
            return Err(DecodeError::custom(
                "the value does not have the size of a `numeric` with its count of digits",
            ));
        }
        if scale > MAX_SCALE {
            return Err(TOO_MANY_DIGITS.decoding());
        }
        if words.clone().any(|group| group >= BASE) {
            return Err(DecodeError::custom("a group of digits in the `numeric` is over 9999"));
        }
        if sign != POSITIVE && sign != NEGATIVE {
            let specials = [Special::NaN, Special::Infinity, Special::NegInfinity];
            let special = specials.into_iter().find(|&special| special as u16 == sign);
            let special = special.ok_or_else(|| DecodeError::custom("the sign of the `numeric` is unknown"))?;
            return Ok(Self(Repr::Special(special)));
        }

        // Drivers may send zeros at either end.
        let is_significant = |group| group != 0;
        let (Some(first), Some(last)) =
            (words.clone().position(is_significant), words.clone().rposition(is_significant))
        else {
            return Ok(Self::new(0, scale as i16));
        };
        let (weight, digits) = (i32::from(weight as i16), words.take(last + 1).skip(first));
        // The server drops the digits that the scale hides.
        let hidden = 4 * (last as i32 - weight) - i32::from(scale);
        let last_group = digits.clone().next_back().map_or(0, u64::from);
        if last_group % POWERS[hidden.clamp(0, 4) as usize] != 0 {
            return Err(DecodeError::custom("the `numeric` has more digits behind the point than its scale"));
        }

        let head = Groups { negative: sign == NEGATIVE, weight: (weight - first as i32) as i16, scale, digits: () };
        let mut scratch = Scratch::default();
        let small = scratch.get_mut(..digits.len()).and_then(|room| {
            room.iter_mut().zip(digits.clone()).for_each(|(slot, group)| *slot = group);
            head.with(&*room).to_unscaled(scale as i16)
        });
        Ok(match small {
            Some(unscaled) => Self::new(unscaled, scale as i16),
            None => Self(Repr::Large(head.with(digits.collect()))),
        })
    }
}
