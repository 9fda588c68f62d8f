//! Reading a row or a description in one pass. A `List` takes two: one to check all of it, and one to iterate.

use protoenc::{DecodeError, Lazy, WireDecode, WireEncode};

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
        #[derive(WireDecode)]
        #[wire(big, ctx = u16)]
        struct Cells<'a>(#[wire(rest, count_is = ctx, each(len = i32, null = -1))] Lazy<'a, Option<&'a [u8]>>);

        let row = *self;
        Lazy::stepwise(
            self.len(),
            self.values.elements,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |count, bytes| Some(Cells::decode_exact_with(count as u16, bytes).ok()?.0),
            move |error| blame(row, |bytes| DataRow::<Values<'_>>::decode_exact(bytes).err(), error),
        )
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
        #[derive(WireDecode)]
        #[wire(ctx = u16)]
        struct Columns<'a>(
            #[wire(rest, count_is = ctx, each(ctx = ProtocolVersion::V3_0))] Lazy<'a, FieldDescription<'a>>,
        );

        let description = *self;
        Lazy::stepwise(
            self.len(),
            self.fields.elements,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |count, bytes| Some(Columns::decode_exact_with(count as u16, bytes).ok()?.0),
            move |error| blame(description, |bytes| RowDescription::<Fields<'_>>::decode_exact(bytes).err(), error),
        )
    }
}

/// A counted list as bytes. Unlike a [`Lazy`], it is encoded and compared without being read, even if it is malformed.
#[derive(Clone, Copy, PartialEq, Eq, WireEncode, WireDecode)]
#[wire(big)]
struct Unread<'a> {
    count: u16,
    #[wire(rest)]
    elements: &'a [u8],
}

/// The elements' own `error` knows nothing of their frame, so `check` is asked about the whole `message`.
#[cold]
#[inline(never)]
fn blame(
    message: impl WireEncode<Context = ()>,
    check: fn(&[u8]) -> Option<DecodeError>,
    error: DecodeError,
) -> DecodeError {
    message.encode_to_vec().ok().and_then(|bytes| check(&bytes)).unwrap_or(error)
}
