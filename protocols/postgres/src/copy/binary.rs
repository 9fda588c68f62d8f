//! The binary format of `COPY`: a header, tuples and a trailer.

use protoenc::{WireDecode, WireEncode};

use crate::Binary;

/// The start of a binary copy. The default is the one that the server writes.
///
/// ```
/// use protoenc::WireEncode;
/// use protoenc_postgres::CopyHeader;
///
/// assert_eq!(CopyHeader::default().encode_to_vec()?, b"PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0");
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"PGCOPY\n\xff\r\n\0")]
pub struct CopyHeader<'a> {
    /// A reader may ignore bits 0 to 15. The others change the format, and the server refuses them all: bit 16 put an
    /// OID in each tuple before PostgreSQL 12.
    pub flags: u32,
    /// Room for later versions of the format, which a reader skips.
    #[wire(len = i32)]
    pub extension: &'a [u8],
}

/// One row of a binary copy, from values that are in binary format already.
///
/// `V` is any list of optional byte strings, as in a [`DataRow`](crate::DataRow). For typed values see [`BinaryTuple`].
///
/// ```
/// use protoenc::WireDecode;
/// use protoenc_postgres::{CopyTuple, Values};
///
/// let tuple = CopyTuple::<Values>::decode_exact(b"\0\x02\0\0\0\x03pen\xff\xff\xff\xff")?;
/// assert!(tuple.values.iter().eq([Some(&b"pen"[..]), None]));
/// # Ok::<(), protoenc::DecodeError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big)]
pub struct CopyTuple<V> {
    /// One for each column, with `None` for NULL.
    #[wire(count = i16, each(len = i32, null = -1))]
    pub values: V,
}

impl<V> CopyTuple<V> {
    /// The tuple of these values.
    #[inline]
    pub const fn new(values: V) -> Self {
        Self { values }
    }
}

/// A [`CopyTuple`] from any list of values of one type. For columns of several types, derive a struct:
///
/// ```
/// use protoenc::{Computed, WireEncode};
/// use protoenc_postgres::{Binary, BinaryTuple};
///
/// #[derive(WireEncode)]
/// #[wire(big, each(with = Binary))]
/// struct Item<'a> {
///     #[wire(count_of = id.., repr = i16)]
///     columns: Computed,
///     id: i16,
///     name: Option<&'a str>,
/// }
///
/// let bytes = b"\0\x02\0\0\0\x02\0\x07\xff\xff\xff\xff";
/// assert_eq!(Item { columns: Computed, id: 7, name: None }.encode_to_vec()?, bytes);
/// assert_eq!(BinaryTuple::new([Some(7_i16), None]).encode_to_vec()?, bytes);
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big)]
#[wire(__advice = "a cell of your own type needs `EncodeValue<Binary>`, and to be decoded `DecodeValue<Binary>`")]
pub struct BinaryTuple<V> {
    /// One for each column.
    #[wire(count = i16, each(with = Binary))]
    pub values: V,
}

impl<V> BinaryTuple<V> {
    /// The tuple of these values.
    #[inline]
    pub const fn new(values: V) -> Self {
        Self { values }
    }
}

/// The end of a binary copy: -1 in place of a tuple's count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(magic = b"\xff\xff")]
pub struct CopyTrailer;
