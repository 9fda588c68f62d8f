//! Codecs that start and end anywhere in a byte.
//!
//! A `bits` type gives its fields the byte order `Flowing`, in which numbers do that too. The other codecs hold these
//! as they would any others, and pass on their `Flow`.

mod filler;
mod int;
mod length;

pub use filler::{BitMagic, BitPad, FillByte};
pub use int::{BitInt, ExpGolomb};
pub use length::BitLen;
