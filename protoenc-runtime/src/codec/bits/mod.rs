//! Codecs that start and end anywhere in a byte.
//!
//! A `bits` type gives its fields the byte order [`Flowing`], in which numbers do that too. The other codecs hold these
//! as they would any others, and pass on their [`Flow`].

mod filler;
mod int;
mod length;

pub use filler::{BitMagic, BitPad};
pub use int::{BitInt, ExpGolomb};
pub use length::BitLen;

use super::prelude::*;

/// Gives the errors at the start of a value their bit.
#[derive(Clone, Copy, Default)]
pub struct Located<K>(pub K);

impl<'de, T: Decode<'de, K, C>, K, C> Decode<'de, Located<K>, C> for T {
    const SHAPE: Shape = T::SHAPE;
    const FLOW: Flow = T::FLOW;
    const MAGIC: &'static [u8] = T::MAGIC;
    const MAX_LEN: usize = T::MAX_LEN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(Located(inner): Located<K>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        let (start, result) = (input.bit_mark(), T::read(inner, ctx, input));
        if const { T::FLOW.has_bits } { input.locate(start, result) } else { result }
    }
}
