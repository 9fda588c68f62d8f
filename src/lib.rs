//! Speak existing binary protocols: write a packet as a struct, and derive its exact size, its encoder and its decoder.
//!
//! ```
//! use protoenc::{WireDecode, WireEncode};
//!
//! #[derive(WireEncode, WireDecode, Debug, PartialEq)]
//! #[wire(big, magic = b"D", len = i32, includes_self)]
//! struct DataRow<'a> {
//!     #[wire(count = u16, each(len = i32, null = -1))]
//!     values: Vec<Option<&'a str>>,
//! }
//!
//! let row = DataRow { values: vec![Some("7"), None] };
//! let mut out = Vec::new();
//! row.encode(&mut out)?; // reserves at most once
//! assert_eq!(out, b"D\0\0\0\x0f\0\x02\0\0\0\x017\xff\xff\xff\xff");
//! assert_eq!(DataRow::decode_exact(&out)?, row); // borrows from `out`
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Lengths, counts, tags and checksums are computed, never stored. A value that does not fit is an error that names its
//! field and leaves the output as it was, and so is any bad input.
//!
//! | To | See |
//! |---|---|
//! | build a first protocol | [`manual::guide`] |
//! | look up `#[wire(...)]` | [`manual::attributes`] |
//! | encode and decode | [`WireEncode`], [`WireDecode`], [`Source`] |
//! | handle lists without allocating | [`List`], [`Lazy`], [`Iter`] |
//! | write each value once under a length | [`OnePassIter`], [`Formatted`] |
//! | use maps, sets, heapless types or your own collection | [`manual::collections`] |
//! | write a codec | [`FieldEncode`], [`FieldDecode`], [`IntCodec`], [`Checksum`] |
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | `alloc`, the `io` module, and run-time detection of SSSE3 and AVX2 |
//! | `alloc` | `Vec`, `String` and the other owned types, `encode_to_vec`, `Encoded` and `explain` |
//! | `bytes` | `alloc`, `BytesMut` as an output, and `Bytes` fields that share their input |
//! | `tokio` | `std`, `bytes`, and the `tokio` module with codecs for tokio-util |
//! | `heapless`, `arrayvec` | those crates' collections and strings as fields, and their byte vectors as outputs. heapless needs Rust 1.87 |
//! | `smallvec` | `alloc`, and the same for `SmallVec` |
//! | `defmt` | `defmt::Format` for the errors, `Computed`, `Endian` and the list types |
#![no_std]
#![forbid(unsafe_code)]

pub use protoenc_derive::{WireDecode, WireEncode};
#[doc(inline)]
pub use protoenc_runtime::*;

/// The manual. These modules hold no code.
// `tests/pages.rs` runs their examples, which need more crates than this one has.
#[cfg(not(doctest))]
pub mod manual {
    #[doc = include_str!("../docs/guide.md")]
    pub mod guide {}
    #[doc = include_str!("../docs/attributes.md")]
    pub mod attributes {}
    #[doc = include_str!("../docs/collections.md")]
    pub mod collections {}
    #[doc = include_str!("../docs/migrating.md")]
    pub mod migrating {}
}
