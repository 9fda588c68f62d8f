//! The one way to walk a collection and the one way to fill it, whoever wrote it.
//!
//! Nothing here knows a codec. `types/collection/` makes field types of these.

#[cfg(feature = "arrayvec")]
mod arrayvec;
mod filling;
#[cfg(feature = "heapless")]
mod heapless;
#[cfg(feature = "smallvec")]
mod smallvec;
mod standard;
mod walks;

use core::borrow::Borrow;

pub(crate) use filling::{Filling, check_capacity};

use crate::error::DecodeError;
use crate::raw::Number;

/// A collection whose elements can be encoded as a list. [`impl_wire!`](crate::impl_wire) then makes it a field type,
/// and has an example.
///
/// Encoding may walk it more than once. If it yields other elements the second time, or another number than it has
/// stated, encoding fails or writes the last walk's elements under prefixes that agree with them.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a collection that can be encoded",
    note = "implement `protoenc::CollectionEncode` for it, and call `protoenc::impl_wire!`"
)]
pub trait CollectionEncode {
    /// The type of an element.
    type Item;

    /// The elements, by reference or by value, in the order in which they are sent.
    fn items(&self) -> impl Iterator<Item = impl Borrow<Self::Item>>;

    /// How many elements there are. The default walks them.
    #[inline]
    fn item_count(&self) -> usize {
        self.items().count()
    }

    /// All the elements, if they lie side by side. Bytes and numbers are then copied in bulk.
    #[inline]
    fn contiguous_items(&self) -> Option<&[Self::Item]> {
        None
    }
}

/// A map whose entries can be encoded as a list, each as its key and then its value. It is decoded as a
/// [`CollectionDecode`] of pairs. [`impl_wire!`](crate::impl_wire) makes it a field type.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a map that can be encoded",
    note = "implement `protoenc::MapEncode` for it, and call `protoenc::impl_wire!`"
)]
pub trait MapEncode {
    /// The type of a key.
    type Key;
    /// The type of a value.
    type Value;

    /// The entries, in the order in which they are sent.
    fn entries(&self) -> impl Iterator<Item = (&Self::Key, &Self::Value)>;

    /// How many entries there are. The default walks them.
    #[inline]
    fn entry_count(&self) -> usize {
        self.entries().count()
    }
}

/// A collection or a map that a decoder can fill. [`impl_wire!`](crate::impl_wire) then makes it a field type, and has
/// an example.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a collection that can be decoded",
    note = "implement `protoenc::CollectionDecode` for it, and call `protoenc::impl_wire!`"
)]
pub trait CollectionDecode: Sized {
    /// The type of an element. For a map it is `(Key, Value)`.
    type Item;

    /// The most elements that it can hold. This acts as a `max`, so [`add_item`](Self::add_item) never gets more.
    const MAX_ITEMS: usize = usize::MAX;

    /// An empty collection. `expected` is a hint that is safe to reserve room for: the input has the bytes for that
    /// many elements, and they take at most 64 KiB of memory.
    fn for_items(expected: usize) -> Self;

    /// Adds the next element.
    ///
    /// # Errors
    ///
    /// Whatever says why it does not belong, such as [`RepeatedKey`](crate::DecodeErrorKind::RepeatedKey). The decoder
    /// adds the element's path and offset. To drop an element silently is an error too.
    fn add_item(&mut self, item: Self::Item) -> Result<(), DecodeError>;

    /// The numbers that `bytes` hold, if it can take them all in one step.
    #[doc(hidden)]
    #[inline]
    fn from_numbers<K>(_number: Number<Self::Item, K>, _codec: K, _bytes: &[u8]) -> Option<Self> {
        None
    }
}

/// A string type that can be encoded as text. [`impl_wire!`](crate::impl_wire) then makes it a field type, and has an
/// example.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not text that can be encoded",
    note = "implement `protoenc::TextEncode` for it, and call `protoenc::impl_wire!`"
)]
pub trait TextEncode {
    /// The text to send.
    fn wire_text(&self) -> &str;
}

/// A string type that can be made from text in an input that lives for `'de`. [`impl_wire!`](crate::impl_wire) then
/// makes it a field type, and has an example.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not text that can be decoded",
    note = "implement `protoenc::TextDecode` for it, and call `protoenc::impl_wire!`"
)]
pub trait TextDecode<'de>: Sized {
    /// The most bytes that it can hold. This acts as a `max`, so [`from_wire_text`](Self::from_wire_text) never gets
    /// more.
    const MAX_BYTES: usize = usize::MAX;

    /// Copies or borrows the text.
    ///
    /// # Errors
    ///
    /// Whatever says why the type cannot hold it. The decoder adds the field's path and offset.
    fn from_wire_text(text: &'de str) -> Result<Self, DecodeError>;
}

/// What a set or a map says about a key that it has been given.
#[cfg(any(feature = "alloc", feature = "heapless"))]
#[inline]
fn unique(is_new: bool) -> Result<(), DecodeError> {
    if is_new { Ok(()) } else { Err(DecodeError::new(crate::error::DecodeErrorKind::RepeatedKey)) }
}

/// What a collection of a fixed capacity says when it has no room.
#[cfg(any(feature = "arrayvec", feature = "heapless"))]
#[inline]
fn full<T>(_refused: T) -> DecodeError {
    DecodeError::new(crate::error::DecodeErrorKind::TooLong)
}
