//! What generated code names. None of it is public API: it changes with the derive, which is pinned to this version.

mod bits;
mod computed;
mod contexts;
mod diagnose;
mod field;
mod offsets;
mod probe;
mod ranges;
mod shuffle;
mod validate;
mod via;

pub use core::convert::TryFrom;
pub use core::default::Default;
pub use core::marker::{Copy, PhantomData};
pub use core::matches;
pub use core::option::Option::{self, None, Some};
pub use core::primitive::{bool, i8, i16, i32, i64, i128, str, u8, u16, u32, u64, u128, usize};
pub use core::result::Result::{self, Err, Ok};

pub use bits::{located, total_bits, whole_bytes};
pub use computed::{agrees, checksum, computed, count, tag_of, verify};
pub use contexts::*;
pub use diagnose::*;
pub use field::{check, new, outlined, read, total, write};
pub use offsets::{Offsets, Seek};
pub use probe::{Decoding, Encoding, never};
pub use shuffle::Numbers;
pub use validate::Validator;
pub use via::{
    Converted, Custom, EachUnnamed, Failure, FromWire, IntoOwned, IntoWire, Lend, Standard, Via, Wordless, apply,
};

pub use crate::__advice as advice;
pub use crate::__calls_with as calls_with;
pub use crate::codec::*;
pub use crate::collections::CollectionEncode;
pub use crate::custom::{Checksum, IntCodec, UserInt, With};
pub use crate::decode::{Borrowing, Decode, DecodeAnywhere, Input, Mode, Shown, ViaDebug, ViaNothing, WireDecode};
pub use crate::encode::{Encode, EncodeAnywhere, Output, Pass, WireEncode};
pub use crate::error::{DecodeErrorKind, Names, Outcome, Stop};
pub use crate::layout::*;
pub use crate::types::Computed;
