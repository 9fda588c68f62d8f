//! Lengths and counts as wire integers, with `unit`, `bias` and `includes_self`.

use super::limits::Limit;
use super::prelude::*;
use super::{FromInt, Int, Widen, convert};
use crate::encode::TRIAL_ROOM;

#[derive(Clone, Copy, Default)]
pub struct Scale<Unit, Bias, const INCLUDES_SELF: bool>(pub Unit, pub Bias);

/// [`Scale`], or `()` for none.
pub trait Scaling: Copy {
    const NONE: bool = false;
    const INCLUDES_SELF: bool = false;

    /// The unit and the bias, or `None` if an expression gave none that is valid.
    fn get(self) -> Option<(u64, i64)>;
}

impl Scaling for () {
    const NONE: bool = true;

    #[inline]
    fn get(self) -> Option<(u64, i64)> {
        Some((1, 0))
    }
}

impl<Unit: Amount, Bias: Amount, const INCLUDES_SELF: bool> Scaling for Scale<Unit, Bias, INCLUDES_SELF> {
    const INCLUDES_SELF: bool = INCLUDES_SELF;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get(self) -> Option<(u64, i64)> {
        Some((self.0.size().filter(|unit| *unit > 0)?, self.1.get()?.try_into().ok()?))
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn scaled(value: u64, (unit, bias): (u64, i64)) -> Wide {
    Wide::signed(i128::from(value / unit) + i128::from(bias))
}

/// A length or count, held as `value / unit + bias` in the integer `I`.
#[derive(Clone, Copy, Default)]
pub struct Prefix<I, L, S>(pub I, pub L, pub S);

impl<I, L: Limit, S: Scaling> Prefix<I, L, S> {
    /// The number that stands for `len`, and its size.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn encode<C: Copy>(self, len: usize, ctx: C, out: &Output<'_, impl Pass>) -> Outcome<(Wide, usize)>
    where
        I: Int<C>,
    {
        let (Self(int, limits, _), scale) = (self, out.amount(self.2.get())?);
        let len = out.widen(len);
        let mut own = if S::INCLUDES_SELF { I::SHAPE.min } else { 0 };
        if const { S::INCLUDES_SELF && !I::SHAPE.fixed } {
            // A wider prefix makes a larger value, which may need a wider prefix.
            for _ in 0..32 {
                let guess = scaled(len.saturating_add(own as u64), scale);
                match if int.accepts(guess) { int.len(guess, ctx, out)? } else { own } {
                    wider if wider > own => own = wider,
                    _ => break,
                }
            }
        }
        // A length is below 2^63, and only an `includes_self` width is added to it.
        let value = len.wrapping_add(own as u64);
        limits.check(value, out)?;
        if value % scale.0 != 0 {
            return Err(out.refuse(EncodeErrorKind::Mismatch, "the length or count is not a multiple of its `unit`"));
        }
        let raw = scaled(value, scale);
        if !int.accepts(raw) || raw.is_negative() || I::Value::from_int(raw).is_none() {
            return Err(out.fail(misfit(value, I::MAX, scale)));
        }
        if int.is_null(raw) {
            return Err(out.refuse(EncodeErrorKind::Ambiguous, "the length or count is the one that means `None`"));
        }
        let width = int.len(raw, ctx, out)?;
        out.confirm_always(!S::INCLUDES_SELF || width == own).map(|()| (raw, width))
    }

    /// As [`encode`](Self::encode), for the length of bytes that have to pass a bounds check as well. In a trial, that
    /// is the stricter check for a plain prefix of 32 bits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn encode_len<C: Copy>(self, len: usize, ctx: C, out: &Output<'_, impl Pass>) -> Outcome<(Wide, usize)>
    where
        I: Int<C>,
    {
        let is_plain = const { I::SHAPE.fixed && I::MAX >= TRIAL_ROOM as u128 && L::NONE && S::NONE && !SMALL };
        if is_plain && out.is_capped() && !self.0.is_null(len.wide()) {
            return Ok((len.wide(), self.0.len(len.wide(), ctx, out)?));
        }
        self.encode(len, ctx, out)
    }

    /// The number that stands for `len` and its size, if that is more than the least. It checks nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn wide_guess<C: Copy>(self, len: usize, ctx: C, out: &Output<'_, impl Pass>) -> Option<(Wide, usize)>
    where
        I: Int<C>,
    {
        let raw = scaled(len as u64, self.2.get()?);
        let width = (self.0.accepts(raw) && !raw.is_negative()).then(|| self.0.len(raw, ctx, out))?.ok()?;
        (width > I::SHAPE.min).then_some((raw, width))
    }

    /// Writes what [`encode`](Self::encode) gave.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put<C>(self, (raw, width): (Wide, usize), ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome
    where
        I: Int<C>,
    {
        if const { !I::SHAPE.fixed && !I::FLOW.has_bits } && out.sizes() {
            // Only a user's integer has no least size.
            if const { I::SHAPE.min == 0 } {
                out.pin();
            }
            return out.add_small(width);
        }
        let start = out.mark();
        self.0.write_small(raw, ctx, out)?;
        // A user's integer may write another width than the one that went into its value.
        out.confirm(!S::INCLUDES_SELF || out.mark() - start == width)
    }

    /// About the longest length that it can stand for.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn most<C>(self, _ctx: C) -> usize
    where
        I: Int<C>,
    {
        let unit = self.2.get().and_then(|(unit, _)| usize::try_from(unit).ok()).unwrap_or(usize::MAX);
        usize::try_from(I::MAX).unwrap_or(usize::MAX).saturating_mul(unit).min(self.1.max())
    }

    /// The value of a computed field that stands for `len`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn value<C: Copy>(self, len: usize, ctx: C, out: &Output<'_, impl Pass>) -> Outcome<I::Value>
    where
        I: Int<C>,
    {
        Ok(I::Value::from_int(self.encode(len, ctx, out)?.0).unwrap_or_default())
    }

    /// Confirms that `raw`, which was written in `width` bytes, stands for the `len` bytes that were written after all.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn confirm(self, raw: impl Widen, width: usize, len: usize, out: &Output<'_, impl Pass>) -> Outcome {
        let (value, scale) = ((len + if S::INCLUDES_SELF { width } else { 0 }) as u64, out.amount(self.2.get())?);
        out.confirm(value % scale.0 == 0 && scaled(value, scale) == raw.wide())
    }

    /// The length or count that `raw`, read from the bytes `field`, stands for.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn decode(self, raw: impl Widen, field: [usize; 2], input: &Input<'_, impl Mode>) -> Outcome<usize> {
        let (raw, (unit, bias)) = (raw.wide(), input.amount(self.2.get())?);
        let units = match raw.get().and_then(|raw| u64::try_from(raw).ok()) {
            Some(raw) if bias < 0 => raw.checked_add(bias.unsigned_abs()),
            Some(raw) => raw.checked_sub(bias.unsigned_abs()),
            None => None,
        };
        let value = units.and_then(|units| units.checked_mul(unit));
        if let Some(value) = value {
            self.1.verify(value, field[0], input)?;
        }
        let own = if S::INCLUDES_SELF { field[1] - field[0] } else { 0 };
        let cause = match value.and_then(|value| value.checked_sub(own as u64)) {
            // No input is longer than this, so no more of it could help.
            Some(len) if len <= isize::MAX as u64 => return Ok(len as usize),
            Some(len) => Cause::Limit(DecodeErrorKind::TooLong, len + own as u64, isize::MAX as u64),
            None => Cause::number(DecodeErrorKind::InvalidLength, raw),
        };
        Err(input.fail(field[0], cause))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read<C>(self, role: &'static str, ctx: C, input: &mut Input<'_, impl Mode>) -> Outcome<usize>
    where
        I: Int<C>,
    {
        let start = input.mark();
        let raw = self.0.read_shown(I::Value::TARGET.small(), role, ctx, input)?;
        self.decode(convert::<I::Value>(start, raw, input)?, [start, input.mark()], input)
    }
}

/// Says which end of the prefix's range `value` is beyond.
#[cfg_attr(not(debug_assertions), inline(always))]
fn misfit(value: u64, max: u128, (unit, bias): (u64, i64)) -> Cause<EncodeErrorKind> {
    let [least, most] = [i128::from(bias).wrapping_neg(), max.min(u64::MAX.into()) as i128 - i128::from(bias)];
    let least = (least.max(0) as u64).saturating_mul(unit);
    if value < least {
        return Cause::Limit(EncodeErrorKind::TooShort, value, least);
    }
    Cause::Limit(EncodeErrorKind::TooLong, value, (most.clamp(0, u64::MAX.into()) as u64).saturating_mul(unit))
}
