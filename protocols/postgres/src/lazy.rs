//! Reading a row or a description in one pass. A `List` takes two: one to check all of it, and one to iterate.

use protoenc::{DecodeError, WireDecode, WireEncode};

use crate::value::Raw;
use crate::{DataRow, FieldDescription, Fields, ProtocolVersion, RowDescription, Values};

/// A [`DataRow`] whose frame has been checked, but whose values are checked only as they are reached: the fastest way
/// to read a row once. It encodes to the bytes that it was decoded from.
///
/// ```
/// use protoenc::WireDecode;
/// use protoenc_postgres::LazyRow;
///
/// let row = LazyRow::decode_exact(b"D\0\0\0\x0f\0\x02\0\0\0\x017\xff\xff\xff\xff")?;
/// assert_eq!(row.iter().collect::<Result<Vec<_>, _>>()?, [Some(&b"7"[..]), None]);
/// # Ok::<(), protoenc::DecodeError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"D", len = i32, includes_self)]
pub struct LazyRow<'a> {
    values: Unread<'a>,
}

impl<'a> LazyRow<'a> {
    /// How many values the row claims to have.
    #[inline]
    pub fn len(&self) -> usize {
        self.values.count.into()
    }

    /// Whether it claims to have none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The values, with `None` for NULL. A bad length, a wrong count or leftover bytes come as the last item, and are
    /// the error that decoding a [`DataRow`] would give.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Result<Option<&'a [u8]>, DecodeError>> + Clone + use<'a> {
        Walk { message: *self, unread: self.values }
    }
}

/// A [`RowDescription`] that is read in one pass, like a [`LazyRow`].
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big, magic = b"T", len = i32, includes_self)]
pub struct LazyRowDescription<'a> {
    fields: Unread<'a>,
}

impl<'a> LazyRowDescription<'a> {
    /// How many columns the description claims to have.
    #[inline]
    pub fn len(&self) -> usize {
        self.fields.count.into()
    }

    /// Whether it claims to have none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The columns. A fault comes as the last item, and is the error that decoding a [`RowDescription`] would give.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Result<FieldDescription<'a>, DecodeError>> + Clone + use<'a> {
        Walk { message: *self, unread: self.fields }
    }
}

/// A counted list, with its elements left undecoded.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big)]
struct Unread<'a> {
    count: u16,
    #[wire(rest)]
    elements: &'a [u8],
}

trait Lazy<'a>: WireEncode<Context = ()> + Copy {
    type Element;

    fn element(input: &'a [u8]) -> Option<(Self::Element, &'a [u8])>;

    /// What decoding all of the message at once finds wrong with it.
    fn check(message: &[u8]) -> Option<DecodeError>;
}

impl<'a> Lazy<'a> for LazyRow<'a> {
    type Element = Option<&'a [u8]>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn element(input: &'a [u8]) -> Option<(Self::Element, &'a [u8])> {
        Raw::decode(input).ok().map(|(Raw(value), rest)| (value, rest))
    }

    fn check(message: &[u8]) -> Option<DecodeError> {
        DataRow::<Values<'_>>::decode_exact(message).err()
    }
}

impl<'a> Lazy<'a> for LazyRowDescription<'a> {
    type Element = FieldDescription<'a>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn element(input: &'a [u8]) -> Option<(Self::Element, &'a [u8])> {
        FieldDescription::decode_with(ProtocolVersion::V3_0, input).map_err(drop).ok()
    }

    fn check(message: &[u8]) -> Option<DecodeError> {
        RowDescription::<Fields<'_>>::decode_exact(message).err()
    }
}

#[derive(Clone)]
struct Walk<'a, M> {
    message: M,
    unread: Unread<'a>,
}

impl<'a, M: Lazy<'a>> Iterator for Walk<'a, M> {
    type Item = Result<M::Element, DecodeError>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<Self::Item> {
        if let Some(count) = self.unread.count.checked_sub(1) {
            if let Some((element, elements)) = M::element(self.unread.elements) {
                self.unread = Unread { count, elements };
                return Some(Ok(element));
            }
        } else if self.unread.elements.is_empty() {
            return None;
        }
        self.unread = Unread { count: 0, elements: &[] };
        Some(Err(fault(self.message)))
    }
}

/// An element's own error knows neither its index nor that no more bytes will come, so this asks the whole message.
#[cold]
#[inline(never)]
fn fault<'a, M: Lazy<'a>>(message: M) -> DecodeError {
    let error = message.encode_to_vec().ok().and_then(|bytes| M::check(&bytes));
    error.unwrap_or_else(|| DecodeError::custom("the message's elements do not fill it exactly"))
}
