//! Wire integers: the `INT` of `repr`, `len`, `count` and `tag_type`.

#[doc(hidden)]
mod adapters;
#[doc(hidden)]
mod ascii;
#[doc(hidden)]
mod fixed;
#[doc(hidden)]
mod leb128;
mod rust;
#[doc(hidden)]
mod varint;

pub use adapters::{Canonical, Except};
pub use ascii::Ascii;
pub use fixed::Fixed;
pub use leb128::{Leb128, ZigZag};
pub use rust::{FromInt, Integer, Tagged, Target, Widen};
pub use varint::{LenEnc, Quic};

use super::prelude::*;
use crate::decode::Line;
use crate::encode::Gap;

const NEGATIVE: &str = "the number is negative, and this varint has no sign: use `repr = zigzag`, or for two's \
                        complement `via` an unsigned type, as in `via = u32, into = |v| *v as u32, from = |w| w as i32`";

#[doc(hidden)]
pub trait Int<C>: Copy {
    /// The Rust integer that stands for it in expressions.
    type Value: Integer;
    const SHAPE: Shape;
    const FLOW: Flow = Flow::BYTES;
    /// The largest value.
    const MAX: u128;
    /// Whether it is a varint without a sign, which is easily taken for one that has a form for negative numbers.
    const IS_UNSIGNED_VARINT: bool = false;

    fn accepts(self, value: Wide) -> bool;

    /// Writes an accepted value.
    fn write(self, value: Wide, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome;

    /// The same for a length or a count, which seldom takes more than two bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_small(self, value: Wide, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        self.write(value, ctx, out)
    }

    /// Reads a value. A varint may be as long as `target` needs.
    fn read(self, target: Target, ctx: C, input: &mut Input<'_, impl Mode>) -> Outcome<Wide>;

    /// The size of an accepted value. Only a user's integer can refuse to say.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn width(self, _value: Wide, _ctx: C) -> Option<usize> {
        Self::SHAPE.fixed_len()
    }

    /// The same while encoding, where a refusal has its error.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn len(self, value: Wide, ctx: C, _out: &Output<'_, impl Pass>) -> Outcome<usize> {
        Ok(self.width(value, ctx).unwrap_or(0))
    }

    /// Writes an accepted value into a gap of its own width.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill<'w>(self, gap: &Gap<'w>, value: Wide, ctx: C, out: &mut Output<'w, impl Pass>) -> Outcome {
        out.fill(
            gap,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |out| self.write(value, ctx, out),
        )
    }

    /// Whether the value is the one that stands for `None`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_null(self, _value: Wide) -> bool {
        false
    }

    /// Which bits of its bytes are its own, and not those of its neighbours in a bit run.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn mask(self) -> [u8; 16] {
        [0xff; 16]
    }

    /// Whether the bits of its mask are counted from the bottom of each byte.
    fn is_little(self) -> bool {
        false
    }

    /// A field's value as a number that it accepts.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn checked<T: ToInt + ?Sized>(self, value: &T, out: &Output<'_, impl Pass>) -> Outcome<Wide> {
        match number(value, out)? {
            value if Self::IS_UNSIGNED_VARINT && value.is_negative() => {
                Err(out.refuse(EncodeErrorKind::OutOfRange, NEGATIVE))
            }
            value if !self.accepts(value) => Err(out.fail(Cause::number(EncodeErrorKind::OutOfRange, value))),
            value if self.is_null(value) => {
                Err(out.refuse(EncodeErrorKind::Ambiguous, "the value is the one that means `None`"))
            }
            value => Ok(value),
        }
    }

    /// Reads a value, and tells `explain` what it is to its field.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_shown<M: Mode>(
        self,
        target: Target,
        role: &'static str,
        ctx: C,
        input: &mut Input<'_, M>,
    ) -> Outcome<Wide> {
        let (start, value) = (input.bit_mark(), self.read(target, ctx, input)?);
        if const { M::TRACED && Self::FLOW.has_bits } {
            input.show_bits(start, role, Some(&value));
        } else if M::TRACED {
            let (bytes, mask) = (start.bytes..input.mark(), self.mask());
            let mask = mask.get(..bytes.len()).filter(|mask| mask.iter().any(|bits| *bits != 0xff));
            input.mode.show(Line { bytes, mask, lsb_first: self.is_little(), role, value: Some(&value) });
        }
        Ok(value)
    }
}

/// A field's value as a number.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn number<T: ToInt + ?Sized>(value: &T, out: &Output<'_, impl Pass>) -> Outcome<Wide> {
    let Some(number) = value.to_int() else {
        if T::IS_CONVERTED {
            return Err(out.refuse(EncodeErrorKind::Invalid, "the conversion refuses this value"));
        }
        return Err(out.refuse(EncodeErrorKind::Ambiguous, "the variant holds no tag, or one that is not its own"));
    };
    Ok(number)
}

/// The number that was read at `start`, as the field's type.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn convert<T: FromInt>(start: usize, value: Wide, input: &Input<'_, impl Mode>) -> Outcome<T> {
    let Some(converted) = T::from_int(value) else { return Err(input.fail(start, Cause::number(T::OTHERWISE, value))) };
    Ok(converted)
}
