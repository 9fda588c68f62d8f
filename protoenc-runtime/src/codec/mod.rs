//! Codecs: what attributes lower to.
//!
//! `#[wire(count = u16, each(cstr))]` becomes `Counted<Prefix<..>, Each<NulTerminated<..>>>`, and the field's type
//! implements `Encode` and `Decode` for that. A codec is a value only so that it can carry the results of expressions;
//! most are zero-sized.

mod bits;
mod context;
mod count;
mod decimal;
mod dispatch;
mod entry;
mod filler;
mod int;
mod length;
mod limits;
mod list;
mod optional;
mod prefix;
mod repr;
mod text;
mod until;

pub use bits::{BitInt, BitLen, BitMagic, BitPad, ExpGolomb, Located};
pub use context::{Gives, WithCtx};
pub use count::{CountIs, Counted};
pub use decimal::Decimal;
pub use dispatch::{Dispatch, UNKNOWN_MAGIC, by_tag, distinct, peek_tag, read_tag, unknown_tag};
pub use entry::{Entry, Pair};
pub use filler::{After, Align, Before, Magic, Pad};
pub use int::{
    Canonical, Except, Fixed, FromInt, Int, Integer, Leb128, LenEnc, Quic, Tagged, Target, Widen, ZigZag, convert,
};
pub use length::{Len, LenIs, Rest};
pub use limits::Limits;
pub(crate) use list::{
    Array, Identified, count_of, needs_count, read_element, try_walk, uniform, walk, width, write_each,
};
pub use list::{Count, DecodeItems, Each, Eagerly, Elements, EncodeItems, Indexed, Items, Lazily, ReadEnd, WriteEnd};
pub use optional::{Null, NullBytes, Optional, SomeIf, Trailing, UseDefault, When, is_some};
pub use prefix::{Prefix, Scale};
pub use repr::Repr;
pub use text::{AsText, FromText, NulPadded, NulTerminated, Raw};
pub use until::{Delimited, Until};

/// What every codec's file uses.
pub(crate) mod prelude {
    pub(crate) use crate::decode::{Decode, Input, Mode};
    pub(crate) use crate::encode::{Encode, Output, Pass};
    pub(crate) use crate::error::{Cause, DecodeErrorKind, EncodeErrorKind, Names, Outcome, Step, Stop};
    pub(crate) use crate::layout::*;
    pub(crate) use crate::raw::Number;
}
