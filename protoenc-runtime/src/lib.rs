//! The runtime of [`protoenc`](https://docs.rs/protoenc). Depend on that crate, which re-exports this one's public
//! items beside the derives.
#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

// The layers, from the ground up. A module imports only from the groups above its own.

#[allow(missing_docs, reason = "only `Endian` is public")]
mod layout;

mod error;
#[allow(unsafe_code)]
mod raw;

mod decode;
mod encode;

mod collections;

#[allow(missing_docs, reason = "only `Integer` is public")]
mod codec;

mod custom;
mod types;

#[doc(hidden)]
#[path = "derive_support/mod.rs"]
pub mod __private;
#[cfg(feature = "alloc")]
mod explain;
#[cfg(feature = "defmt")]
mod logging;
#[cfg(feature = "std")]
mod stream;

// Compile errors name these by their shortest path.
#[doc(hidden)]
pub use __private::{DecodableArguments, EncodableArguments, HasDecodableFields, HasEncodableFields};
pub use codec::Integer;
pub use collections::{CollectionDecode, CollectionEncode, MapEncode, TextDecode, TextEncode};
pub use custom::{Checksum, FieldDecode, FieldEncode, Formatted, IntCodec, InternetChecksum, UdpChecksum};
pub use decode::{Borrowing, Reader, Source, WireDecode};
pub use encode::{WireEncode, Writer};
pub use error::{DecodeError, DecodeErrorKind, EncodeError, EncodeErrorKind, FieldPath};
#[cfg(feature = "alloc")]
pub use explain::{Explanation, ExplanationRow, explain, explain_with};
pub use layout::Endian;
pub use raw::Sink;
#[cfg(feature = "std")]
pub use stream::io;
#[cfg(feature = "std")]
#[doc(hidden)]
pub use stream::plumbing as __plumbing;
#[cfg(feature = "tokio")]
pub use stream::tokio;
#[doc(hidden)]
pub use types::__collection;
#[cfg(feature = "alloc")]
pub use types::Encoded;
pub use types::{Computed, Iter, Lazy, LazyIter, List, ListIter, OnePassIter};
