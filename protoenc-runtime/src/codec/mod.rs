//! Codecs: what attributes lower to.
//!
//! `#[wire(count = u16, each(cstr))]` becomes `Counted<Prefix<..>, Each<NulTerminated<..>>>`, and the field's type
//! implements `Encode` and `Decode` for that. A codec is a value only so that it can carry the results of expressions;
//! most are zero-sized.

mod bits;
mod choice;
mod context;
mod count;
mod decimal;
mod dispatch;
mod enclose;
mod entry;
mod filler;
mod flag;
mod int;
mod last;
mod length;
mod limits;
mod list;
mod optional;
mod padded;
mod prefix;
mod repr;
mod tags;
mod text;
mod trimmed;
mod until;
mod utf16;

pub use bits::{BitInt, BitLen, BitMagic, BitPad, ExpGolomb, FillByte};
pub use choice::{Ask, Either, Is, Otherwise};
pub use context::{Gives, WithCtx};
pub use count::{CountIs, Counted};
pub use decimal::Decimal;
#[cfg(feature = "std")]
pub use decimal::eight_digits;
pub use dispatch::{Dispatch, UNKNOWN_MAGIC};
pub use entry::{Entry, Pair};
pub use filler::{After, Align, Before, Magic, OrEnd, OrderedMagic, Pad};
pub use flag::Flagged;
pub use int::{
    Ascii, Canonical, Except, Fixed, FromInt, Int, Integer, Leb128, LenEnc, Quic, Tagged, Target, Widen, ZigZag,
    convert,
};
pub use last::{Last, entry_predicate, pair_predicate, predicate};
pub use length::{Len, LenIs, Rest};
pub use limits::Limits;
pub(crate) use list::{
    Array, Identified, count_of, needs_count, read_element, try_walk, uniform, walk, width, write_each,
};
pub use list::{Count, DecodeItems, Each, Eagerly, Elements, EncodeItems, Indexed, Items, Lazily, ReadEnd, WriteEnd};
pub use optional::{Null, NullBytes, Optional, SomeIf, Trailing, UseDefault, When, is_some};
pub use padded::{BeforeFill, Fill, PadTo, Padded, UpToFill};
pub use prefix::{Prefix, Scale};
pub use repr::Repr;
pub use tags::{ByteTag, by_tag, byte_key, distinct, peek_tag, read_tag, unknown_tag};
pub use text::{AsText, FromText, NulPadded, NulTerminated, Raw};
pub use trimmed::{Room, Trimmed};
pub use until::{Delimited, Until};
pub use utf16::{Units, UpToNul, Utf16};

/// What every codec's file uses.
pub(crate) mod prelude {
    pub(crate) use crate::decode::{Decode, Input, Mode};
    pub(crate) use crate::encode::{Encode, Output, Pass};
    pub(crate) use crate::error::{Cause, DecodeErrorKind, EncodeErrorKind, Names, Outcome, Step, Stop};
    pub(crate) use crate::layout::*;
    pub(crate) use crate::raw::Number;
}
