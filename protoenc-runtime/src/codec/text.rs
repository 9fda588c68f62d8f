//! Text and bytes as one piece, `cstr` and `nul_padded`.

use super::length::{read_enclosed, unvetted_len, write_enclosed};
use super::limits::Limit;
use super::prelude::*;
use super::until::Terminator;
use crate::raw::Text;

pub(super) const CONTAINS_NUL: &str = "the text contains a NUL byte, which would end it early";

#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither text nor bytes",
    note = "`cstr` and `nul_padded` take text or bytes; for a list of them, write `each(cstr)`",
    note = "an `Option` also needs `null = ...`, `some_if = ...` or `trailing`"
)]
pub trait AsText {
    fn as_text(&self) -> &[u8];
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither text nor bytes",
    note = "`cstr` and `nul_padded` take text or bytes; for a list of them, write `each(cstr)`",
    note = "an `Option` also needs `null = ...`, `some_if = ...` or `trailing`"
)]
pub trait FromText<'de>: Sized {
    const BORROWS_NUL: bool = false;
    /// The most bytes that the type has room for. It acts as a `max`.
    const CAPACITY: usize = usize::MAX;

    /// Converts the text that has just been read.
    fn from_text(text: Text<'de>, input: &Input<'de, impl Mode>) -> Outcome<Self>;
}

/// All that is left, as text.
#[derive(Clone, Copy, Default)]
pub struct Raw;

impl<T: AsText + ?Sized, C> Encode<Raw, C> for T {
    const SHAPE: Shape = Shape::UNKNOWN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, _: Raw, _: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        out.put_bytes(self.as_text())
    }

    #[inline]
    fn as_bytes(&self, _: Raw) -> Option<&[u8]> {
        Some(self.as_text())
    }
}

impl<'de, T: FromText<'de>, C> Decode<'de, Raw, C> for T {
    const SHAPE: Shape = Shape::UNKNOWN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(_: Raw, _: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        const { assert!(!T::BORROWS_NUL, "`nul_padded` text may have no NUL for a `&CStr` to borrow: use a `CString`") };
        T::from_text(Text::new(input.take(input.rest().len())?), input)
    }
}

/// `cstr`.
#[derive(Clone, Copy, Default)]
pub struct NulTerminated<L>(pub L);

impl<T: AsText + ?Sized, L: Limit, C> Encode<NulTerminated<L>, C> for T {
    const SHAPE: Shape = Shape::at_least(1);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, NulTerminated(limits): NulTerminated<L>, _: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        let text = self.as_text();
        limits.check(text.len() as u64, out)?;
        let has_nul = out.put_cstr(text)?;
        out.unambiguous(!has_nul, CONTAINS_NUL)
    }
}

impl<'de, T: FromText<'de>, L: Limit, C> Decode<'de, NulTerminated<L>, C> for T {
    const SHAPE: Shape = Shape::at_least(1);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(NulTerminated(limits): NulTerminated<L>, _: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        let nul = Terminator { bytes: &[0], max: limits.max().min(T::CAPACITY) };
        let (start, rest) = (input.mark(), input.rest());
        let searched = rest.get(..=nul.max).unwrap_or(rest);
        let Some(text) = Text::before_nul(searched) else { return Err(nul.missing(input)) };
        limits.verify(text.bytes().len() as u64, start, input)?;
        input.take(text.bytes().len())?;
        let value = T::from_text(text, input)?;
        nul.take(input).map(|()| value)
    }
}

/// `nul_padded = N`.
#[derive(Clone, Copy, Default)]
pub struct NulPadded<A, K>(pub A, pub K);

/// The padding that `len` bytes leave.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn padding(room: impl Amount, len: usize, out: &Output<'_, impl Pass>) -> Outcome<usize> {
    let size = out.amount(room.size())?;
    let Some(padding) = room.saturated().checked_sub(len) else {
        return Err(out.fail(Cause::Limit(EncodeErrorKind::TooLong, len as u64, size)));
    };
    Ok(padding)
}

impl<T: Encode<K, C> + ?Sized, A: Amount, K: Copy, C: Copy> Encode<NulPadded<A, K>, C> for T {
    const SHAPE: Shape = Shape::of(A::SIZE);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, NulPadded(room, inner): NulPadded<A, K>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        if let Some(len) = unvetted_len::<A, _, _, _>(self, (inner, ctx), out)? {
            padding(room, len, out)?;
        }
        let (start, len) = (out.mark(), write_enclosed(self, (inner, ctx), room.saturated(), out)?);
        let has_nul = Text::before_nul(out.since(start)).is_some();
        out.unambiguous(!has_nul, CONTAINS_NUL)?;
        out.put_zeros(padding(room, len, out)?)
    }
}

impl<'de, T: Decode<'de, K, C>, A: Amount, K, C> Decode<'de, NulPadded<A, K>, C> for T {
    const SHAPE: Shape = Shape::of(A::SIZE);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(NulPadded(room, inner): NulPadded<A, K>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        let room = ().read_given(room, input)?;
        let Some(bytes) = input.rest().get(..room) else { return Err(input.short(room)) };
        let len = Text::before_nul(bytes).map_or(room, |text| text.bytes().len());
        let value = read_enclosed((inner, ctx), len, input)?;
        super::filler::skip(room - len, input).map(|()| value)
    }
}
