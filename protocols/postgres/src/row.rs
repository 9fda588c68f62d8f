//! The rows of a result.

use protoenc::{List, WireDecode, WireEncode};

use crate::{Binary, Text};

/// The values of a decoded row or parameter list: a view of the input, which iterates without allocating.
pub type Values<'a> = List<'a, Option<&'a [u8]>>;

/// One row, from values that are in their wire format already.
///
/// `V` is any list of optional byte strings or strings: a slice, a `Vec`, a [`protoenc::Iter`] or [`Values`].
/// For typed values see [`TextRow`], [`BinaryRow`], [`MixedRow`](crate::MixedRow) and [`Text`].
///
/// ```
/// use protoenc::{Iter, WireDecode, WireEncode};
/// use protoenc_postgres::{DataRow, Values};
///
/// let cells = "7,,pen".split(',').map(|cell| (!cell.is_empty()).then_some(cell));
/// let bytes = DataRow::new(Iter(cells)).encode_to_vec()?;
///
/// let row = DataRow::<Values>::decode_exact(&bytes)?;
/// assert!(row.values.iter().eq([Some(&b"7"[..]), None, Some(b"pen")]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"D", len = i32, includes_self)]
pub struct DataRow<V> {
    /// One for each column, with `None` for NULL.
    #[wire(count = u16, each(len = i32, null = -1))]
    pub values: V,
}

impl<V> DataRow<V> {
    /// The row of these values.
    #[inline]
    pub const fn new(values: V) -> Self {
        Self { values }
    }
}

/// A [`DataRow`] in text format, from any list of values of one type.
///
/// ```
/// use protoenc::WireEncode;
/// use protoenc_postgres::TextRow;
///
/// let row = TextRow::new(&[Some(-1.5), None][..]);
/// assert_eq!(row.encode_to_vec()?, b"D\0\0\0\x12\0\x02\0\0\0\x04-1.5\xff\xff\xff\xff");
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"D", len = i32, includes_self)]
#[wire(__advice = "a cell of your own type needs `EncodeValue<Text>`, and to be decoded `DecodeValue<Text>`")]
pub struct TextRow<V> {
    /// One for each column.
    #[wire(count = u16, each(with = Text))]
    pub values: V,
}

impl<V> TextRow<V> {
    /// The row of these values.
    #[inline]
    pub const fn new(values: V) -> Self {
        Self { values }
    }
}

/// A [`DataRow`] in binary format, from any list of values of one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"D", len = i32, includes_self)]
#[wire(__advice = "a cell of your own type needs `EncodeValue<Binary>`, and to be decoded `DecodeValue<Binary>`")]
pub struct BinaryRow<V> {
    /// One for each column.
    #[wire(count = u16, each(with = Binary))]
    pub values: V,
}

impl<V> BinaryRow<V> {
    /// The row of these values.
    #[inline]
    pub const fn new(values: V) -> Self {
        Self { values }
    }
}
