//! The runtime of [`protoenc`](https://docs.rs/protoenc). Depend on that crate, which re-exports this one's public
//! items beside the derives.
#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

#[doc(hidden)]
mod amount;
mod checksum;
#[doc(hidden)]
mod codec;
mod custom;
mod decode;
#[doc(hidden)]
mod diagnose;
#[doc(hidden)]
mod dispatch;
mod encode;
mod error;
#[cfg(feature = "alloc")]
mod explain;
#[doc(hidden)]
mod field;

mod int;
mod order;
#[doc(hidden)]
mod probe;
#[allow(unsafe_code)]
mod raw;
#[doc(hidden)]
mod shape;
#[cfg(feature = "std")]
mod stream;
mod types;
mod validate;

pub use checksum::{Checksum, InternetChecksum, UdpChecksum};
pub use custom::{FieldDecode, FieldEncode, IntCodec};
pub use decode::{Borrowing, Reader, Source, WireDecode};
pub use encode::{WireEncode, Writer};
pub use error::{DecodeError, DecodeErrorKind, EncodeError, EncodeErrorKind, FieldPath};
#[cfg(feature = "alloc")]
pub use explain::{Explanation, explain, explain_with};
pub use int::Integer;
pub use order::Endian;
pub use raw::Sink;
#[cfg(feature = "std")]
pub use stream::io;
#[cfg(feature = "std")]
#[doc(hidden)]
pub use stream::plumbing as __plumbing;
#[cfg(feature = "tokio")]
pub use stream::tokio;
#[cfg(feature = "alloc")]
pub use types::Encoded;
pub use types::{Computed, Iter, List, ListIter};

/// What generated code names. None of it is public API: it changes with the derive, which is pinned to this version.
#[doc(hidden)]
pub mod __private {
    pub use core::default::Default;
    pub use core::marker::{Copy, PhantomData};
    pub use core::option::Option::{self, None, Some};
    pub use core::primitive::{bool, i8, i16, i32, i64, i128, u8, u16, u32, u64, u128, usize};
    pub use core::result::Result::{self, Err, Ok};

    pub use crate::amount::{Const, Constant, ConstantBytes, Dyn, Lit, Of, Operand};
    pub use crate::codec::*;
    pub use crate::decode::{Decode, DecodeAnywhere, Input, Mode, Shown, ViaDebug, ViaNothing};
    pub use crate::diagnose::*;
    pub use crate::dispatch::{Dispatch, by_tag, distinct};
    pub use crate::encode::{Encode, EncodeAnywhere, NoContext, Numbers, Output, Sizer};
    pub use crate::error::{Site, Stop};
    pub use crate::field::{outlined, read, shared, size, total, write};
    pub use crate::int::*;
    pub use crate::order::{Big, Little, Native, NoOrder};
    pub use crate::probe::{Decoding, Encoding, never};
    pub use crate::shape::{Shape, Shapes};
    pub use crate::validate::Validator;
    pub use crate::{Borrowing, Checksum, Computed, DecodeErrorKind, Endian, IntCodec, WireDecode, WireEncode};

    /// The value of a codec that has no run-time parameter.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new<K: Default>() -> K {
        K::default()
    }
}
