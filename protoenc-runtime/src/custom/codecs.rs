//! Users' codecs, as the runtime's.

use core::marker::PhantomData;

use super::{FieldDecode, FieldEncode, IntCodec};
use crate::codec::prelude::*;
use crate::codec::{FromInt, Int, Target, Widen};
use crate::error::EncodeError;

/// Takes the size that a user's codec gave.
#[cfg_attr(not(debug_assertions), inline(always))]
fn size(given: Result<usize, EncodeError>, fixed_len: Option<usize>, out: &Output<'_, impl Pass>) -> Outcome<usize> {
    match given {
        Ok(len) => out.confirm_always(fixed_len.is_none_or(|fixed| fixed == len)).map(|()| fixed_len.unwrap_or(len)),
        Err(error) => Err(out.report(error)),
    }
}

/// `with = W`.
pub struct With<W>(PhantomData<fn() -> W>);

always_copy!([W] With<W> = Self(PhantomData));

impl<T: ?Sized, W: FieldEncode<T, C>, C> Encode<With<W>, C> for T {
    const SHAPE: Shape = Shape { two_pass: !W::ONE_PASS, ..Shape::of(W::FIXED_LEN) };

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, _: With<W>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        if out.is_glance() {
            return out.add_small(W::FIXED_LEN.unwrap_or(0));
        }
        if !W::ONE_PASS {
            out.require_both_passes()?;
        }
        if out.sizes() {
            out.pin();
            let len = size(W::encoded_len(self, ctx), W::FIXED_LEN, out)?;
            return if W::FIXED_LEN.is_some() { out.add_small(len) } else { out.add(len) };
        }
        out.custom(
            W::FIXED_LEN,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |writer| W::encode(self, ctx, writer),
        )
    }
}

impl<'de, T, W: FieldDecode<'de, T, C>, C> Decode<'de, With<W>, C> for T {
    const SHAPE: Shape = Shape::of(W::FIXED_LEN);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(_: With<W>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        let start = input.mark();
        let value = input.custom(
            W::FIXED_LEN,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |reader| W::decode(ctx, reader),
        )?;
        input.show(start, "", None);
        Ok(value)
    }
}

/// An [`IntCodec`].
pub struct UserInt<W>(PhantomData<fn() -> W>);

always_copy!([W] UserInt<W> = Self(PhantomData));

impl<W: IntCodec<C>, C> Int<C> for UserInt<W> {
    type Value = W::Value;
    const SHAPE: Shape = Shape { two_pass: !W::ONE_PASS, ..Shape::of(W::FIXED_LEN) };
    const MAX: u128 = <W::Value as Widen>::MAX;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn accepts(self, value: Wide) -> bool {
        W::Value::from_int(value).is_some()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn width(self, value: Wide, ctx: C) -> Option<usize> {
        W::encoded_len(W::Value::from_int(value)?, ctx).ok()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn len(self, value: Wide, ctx: C, out: &Output<'_, impl Pass>) -> Outcome<usize> {
        if !W::ONE_PASS {
            out.require_both_passes()?;
        }
        size(W::encoded_len(W::Value::from_int(value).unwrap_or_default(), ctx), W::FIXED_LEN, out)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(self, value: Wide, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        if out.is_glance() {
            return Ok(());
        }
        if out.sizes() {
            out.pin();
            return out.add_small(self.len(value, ctx, out)?);
        }
        if !W::ONE_PASS {
            out.require_both_passes()?;
        }
        out.custom(
            W::FIXED_LEN,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |writer| W::encode(W::Value::from_int(value).unwrap_or_default(), ctx, writer),
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(self, _: Target, ctx: C, input: &mut Input<'_, impl Mode>) -> Outcome<Wide> {
        let value = input.custom(
            W::FIXED_LEN,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |reader| W::decode(ctx, reader),
        );
        value.map(Widen::wide)
    }
}
