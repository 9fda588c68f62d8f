//! Arrays of text and of bytes.

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::{BinaryType, BinaryViewType, LargeBinaryType, LargeUtf8Type, StringViewType, Utf8Type};
use arrow_buffer::Buffer;
use arrow_schema::DataType;

use super::{Rows, TILE};

/// The longest string that a view holds itself.
pub(crate) const INLINE: u32 = 12;

/// A string and the rest of its buffer, which lets a copy take a fixed number of bytes.
#[derive(Clone, Copy)]
pub(crate) struct Padded<'a> {
    pub(crate) from: &'a [u8],
    pub(crate) len: usize,
}

impl<'a> Padded<'a> {
    pub(crate) const EMPTY: Self = Self { from: &[], len: 0 };

    #[inline]
    pub(crate) fn between(bytes: &'a [u8], start: usize, end: usize) -> Self {
        Self { from: &bytes[start..], len: end - start }
    }

    #[inline]
    pub(crate) fn exact(self) -> &'a [u8] {
        &self.from[..self.len]
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Strings<'a> {
    Small(&'a [i32], &'a [u8]),
    Large(&'a [i64], &'a [u8]),
    Views(Views<'a>),
    Fixed(usize, &'a [u8]),
}

#[derive(Clone, Copy)]
pub(crate) struct Views<'a> {
    pub(crate) views: &'a [u128],
    /// The same as bytes, since a short string is inside its view.
    pub(crate) bytes: &'a [u8],
    buffers: &'a [Buffer],
}

impl<'a> Views<'a> {
    #[inline]
    fn get(self, row: usize) -> Padded<'a> {
        let view = self.views[row];
        let len = view as u32 as usize;
        let (bytes, start) = match view as u32 {
            ..=INLINE => (self.bytes, row * 16 + 4),
            _ => (self.buffers[(view >> 64) as u32 as usize].as_slice(), (view >> 96) as usize),
        };
        Padded { from: &bytes[start..], len }
    }
}

impl<'a> Strings<'a> {
    pub(super) fn new(array: &'a dyn Array) -> Option<Self> {
        macro_rules! offsets {
            ($variant:ident, $type:ty) => {
                array.as_bytes_opt::<$type>().map(|array| Self::$variant(array.value_offsets(), array.value_data()))
            };
        }
        macro_rules! views {
            ($type:ty) => {
                array.as_byte_view_opt::<$type>().map(|array| {
                    Self::Views(Views {
                        views: array.views(),
                        bytes: array.views().inner(),
                        buffers: array.data_buffers(),
                    })
                })
            };
        }
        match array.data_type() {
            DataType::Utf8 => offsets!(Small, Utf8Type),
            DataType::Binary => offsets!(Small, BinaryType),
            DataType::LargeUtf8 => offsets!(Large, LargeUtf8Type),
            DataType::LargeBinary => offsets!(Large, LargeBinaryType),
            DataType::Utf8View => views!(StringViewType),
            DataType::BinaryView => views!(BinaryViewType),
            _ => array.as_fixed_size_binary_opt().map(|array| Self::Fixed(array.value_size(), array.value_data())),
        }
    }

    #[inline(always)]
    pub(crate) fn get(self, row: usize) -> Padded<'a> {
        match self {
            Self::Small(offsets, bytes) => Padded::between(bytes, offsets[row] as usize, offsets[row + 1] as usize),
            Self::Large(offsets, bytes) => Padded::between(bytes, offsets[row] as usize, offsets[row + 1] as usize),
            Self::Views(views) => views.get(row),
            Self::Fixed(len, bytes) => Padded { from: &bytes[row * len..], len },
        }
    }

    /// The strings of a tile.
    pub(crate) fn load<'b>(self, rows: Rows<'_>, into: &'b mut [Padded<'a>; TILE]) -> &'b [Padded<'a>] {
        // Each arm is a loop in which `get` knows the layout.
        match self {
            Self::Small(..) => rows.map(into, |row| self.get(row)),
            Self::Large(..) => rows.map(into, |row| self.get(row)),
            Self::Views(views) => rows.map(into, |row| views.get(row)),
            Self::Fixed(..) => rows.map(into, |row| self.get(row)),
        }
    }
}
