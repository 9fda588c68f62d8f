//! `trim_zeros = N`: a value whose trailing zeros are not sent.

use super::prelude::*;
use crate::encode::WireEncode;
use crate::error::EncodeError;

/// The `N` bytes of stack in which a value has all its zeros.
#[derive(Clone, Copy, Default)]
pub struct Room<const N: usize>;

/// `K` fills the room `R` exactly.
#[derive(Clone, Copy, Default)]
pub struct Trimmed<R, K>(pub R, pub K);

/// A field as a message of its own. Its size follows from its bytes, so the size pass has to write it too.
struct Alone<'v, T: ?Sized, K, C>(&'v T, K, C);

impl<T: Encode<K, C> + ?Sized, K: Copy, C: Copy, O, F> Encode<Plain<O, F>, ()> for Alone<'_, T, K, C> {
    const SHAPE: Shape = T::SHAPE;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, _: Plain<O, F>, (): (), out: &mut Output<'_, impl Pass>) -> Outcome {
        self.0.write(self.1, self.2, out)
    }
}

impl<T: Encode<K, C> + ?Sized, K: Copy, C: Copy> WireEncode for Alone<'_, T, K, C> {
    type Context = ();
}

impl<T: Encode<K, C> + ?Sized, K: Copy, C: Copy, const N: usize> Encode<Trimmed<Room<N>, K>, C> for T {
    const SHAPE: Shape = Shape { two_pass: T::SHAPE.two_pass, ..Shape::UNKNOWN };

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, Trimmed(_, inner): Trimmed<Room<N>, K>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        #[inline(never)]
        fn write_trimmed(value: &impl WireEncode<Context = ()>, room: &mut [u8]) -> Result<usize, EncodeError> {
            value.encode_to_slice(room)?;
            // Most of the room is usually zeros, so they are passed a word at a time.
            let zeros = 8 * room.rchunks_exact(8).take_while(|word| **word == [0; 8]).count();
            let last = room.get(..room.len() - zeros).and_then(|head| head.iter().rposition(|byte| *byte != 0));
            Ok(last.unwrap_or(0) + 1)
        }
        if out.is_glance() {
            return Ok(());
        }
        let mut room = [0; N];
        match write_trimmed(&Alone(self, inner, ctx), &mut room) {
            Ok(len) => out.put_bytes(room.get(..len).unwrap_or_default()),
            Err(error) => Err(out.report(error)),
        }
    }
}

impl<'de, T: for<'copy> Decode<'copy, K, C>, K, C, const N: usize> Decode<'de, Trimmed<Room<N>, K>, C> for T {
    const SHAPE: Shape = Shape::UNKNOWN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(Trimmed(_, inner): Trimmed<Room<N>, K>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        let (mut room, len) = ([0; N], input.rest().len());
        let Some(sent) = room.get_mut(..len) else {
            return Err(input.fail(input.mark(), Cause::Limit(DecodeErrorKind::TooLong, len as u64, N as u64)));
        };
        sent.copy_from_slice(input.take(len)?);
        input.read_extended((inner, ctx), &room, len)
    }
}
