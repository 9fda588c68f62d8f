//! Why bytes cannot be decoded.

use core::fmt;

use super::position::Position;
use super::{Cause, FieldPath, Reason, Site, Step};

/// Input that is malformed, or that only ends too early: [`needed`](Self::needed) tells which.
///
/// ```
/// use protoenc::WireDecode;
///
/// #[derive(WireDecode, Debug)]
/// #[wire(big, magic = b"P")]
/// struct Ping {
///     token: u32,
/// }
///
/// assert_eq!(Ping::decode(b"P\0").unwrap_err().needed(), Some(3));
///
/// let error = Ping::decode(b"Q\0").unwrap_err();
/// assert_eq!(error.needed(), None);
/// assert_eq!(error.to_string(), "Ping: the magic bytes are wrong, at byte 0");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct DecodeError {
    pub(crate) reason: Reason<DecodeErrorKind>,
    path: FieldPath,
    pub(crate) position: Position,
}

/// What kind of mistake a [`DecodeError`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum DecodeErrorKind {
    /// The input ends early; more of it may help.
    Incomplete,
    /// A value runs past the end of the length that encloses it.
    Truncated,
    /// Bytes are left over inside a length, or after the message.
    Leftover,
    /// A length or count is above its `max`, or above what the input could hold.
    TooLong,
    /// A length or count is below its `min`.
    TooShort,
    /// A number does not fit its field, a varint overflows, or an expression gave no valid size.
    OutOfRange,
    /// A length or count is negative, or impossible for what it measures.
    InvalidLength,
    /// Text is not UTF-8.
    InvalidUtf8,
    /// The bytes are no value of the field's type, such as 2 for a `bool`.
    InvalidValue,
    /// No variant has this tag or magic.
    UnknownTag,
    /// Constant bytes differ from the layout's.
    WrongMagic,
    /// A checksum differs from that of the bytes which it covers.
    WrongChecksum,
    /// A `canonical` field is not in its shortest form.
    NotCanonical,
    /// A computed field disagrees with the fields that it describes.
    Mismatch,
    /// Types nest deeper than the limit on their depth, or on the stack that they take.
    TooDeep,
    /// `validate` or a codec refused the value.
    Invalid,
    /// A set or a map has the same key twice.
    RepeatedKey,
}

impl DecodeErrorKind {
    fn summary(self) -> &'static str {
        match self {
            Self::Incomplete => "the input ends early",
            Self::Truncated => "the enclosing length ends early",
            Self::Leftover => "bytes are left over",
            Self::TooLong => "the length or count is too large",
            Self::TooShort => "the length or count is too small",
            Self::OutOfRange => "the value is out of range",
            Self::InvalidLength => "the length or count is impossible",
            Self::InvalidUtf8 => "the text is not UTF-8",
            Self::InvalidValue => "the value is not one of its type",
            Self::UnknownTag => "the tag is unknown",
            Self::WrongMagic => "the magic bytes are wrong",
            Self::WrongChecksum => "the checksum is wrong",
            Self::NotCanonical => "the number is not in its shortest form",
            Self::Mismatch => "the value disagrees with the fields that it describes",
            Self::TooDeep => "types nest deeper than the limit",
            Self::Invalid => "the value is invalid",
            Self::RepeatedKey => "the key is repeated",
        }
    }
}

impl DecodeError {
    /// An error for a codec to return. The derived types around the codec add the path and the offset.
    pub const fn new(kind: DecodeErrorKind) -> Self {
        Self::from_cause(Cause::Bare(kind))
    }

    /// An error of the kind [`Invalid`](DecodeErrorKind::Invalid) with its own message.
    pub const fn custom(message: &'static str) -> Self {
        Self::from_cause(Cause::Message(DecodeErrorKind::Invalid, message))
    }

    /// The same with a message that is made at run time, such as a `String` or another error.
    ///
    /// ```
    /// let error = protoenc::DecodeError::custom_owned(format!("version {} is too old", 2));
    /// assert_eq!(error.to_string(), "version 2 is too old");
    /// ```
    #[cfg(feature = "alloc")]
    #[cold]
    pub fn custom_owned(message: impl fmt::Display) -> Self {
        Self::from_reason(Reason::Text(DecodeErrorKind::Invalid, alloc::string::ToString::to_string(&message).into()))
    }

    /// Says that at least `needed` more bytes must follow. Inside a complete length it becomes
    /// [`Truncated`](DecodeErrorKind::Truncated).
    pub const fn incomplete(needed: usize) -> Self {
        Self::from_cause(Cause::Needed(DecodeErrorKind::Incomplete, needed))
    }

    pub(crate) const fn from_cause(cause: Cause<DecodeErrorKind>) -> Self {
        Self::from_reason(Reason::Cause(cause))
    }

    pub(crate) const fn from_reason(reason: Reason<DecodeErrorKind>) -> Self {
        Self { reason, path: FieldPath::EMPTY, position: Position::UNKNOWN }
    }

    /// Gives the error its offset, unless it has one. No more input can help inside a `bounded` region.
    #[cold]
    pub(crate) fn locate(mut self, offset: usize, bounded: bool) -> Self {
        if self.position == Position::UNKNOWN {
            self.position = Position::byte(offset);
        }
        if bounded && self.kind() == DecodeErrorKind::Incomplete {
            self.reason = Reason::Cause(Cause::Bare(DecodeErrorKind::Truncated));
        }
        self
    }

    /// Puts the error at a bit of the byte at `offset`, wherever it was. Eight bits and more carry into the offset.
    #[cold]
    pub(crate) fn at_bit(self, offset: usize, bit: u32) -> Self {
        Self { position: Position::bit(offset, bit), ..self }
    }

    /// An error in a longer copy of the `len` bytes at `start`, as one in those bytes.
    #[cold]
    pub(crate) fn moved(self, start: usize, len: usize) -> Self {
        let offset = start + self.offset().min(len);
        match self.bit() {
            Some(bit) => self.at_bit(offset, bit.into()),
            None => Self { position: Position::byte(offset), ..self },
        }
    }

    /// Raises what an incomplete input needs to `floor`.
    pub(crate) fn need_at_least(mut self, floor: usize) -> Self {
        match &mut self.reason {
            Reason::Cause(Cause::Needed(_, bytes)) => *bytes = floor.max(*bytes),
            #[cfg(feature = "std")]
            Reason::Cause(Cause::Awaited(_, bytes, _)) => *bytes = u32::try_from(floor).unwrap_or(u32::MAX).max(*bytes),
            _ => {}
        }
        self
    }

    /// Another error at the same place.
    #[cfg(feature = "std")]
    pub(crate) fn restate(self, cause: Cause<DecodeErrorKind>) -> Self {
        Self { reason: Reason::Cause(cause), ..self }
    }

    /// A terminator that has to arrive before decoding can get any further.
    #[cfg(feature = "std")]
    pub(crate) fn awaited_terminator(&self) -> Option<&'static [u8]> {
        if let Reason::Cause(Cause::Awaited(.., terminator)) = self.reason { Some(terminator) } else { None }
    }

    /// Says that the error is in this element of what the codec handles.
    #[cold]
    #[must_use]
    pub fn at_index(mut self, index: usize) -> Self {
        self.path.enclose(Step::Index(index));
        self
    }

    /// Says that the error is in this field, written like `&"Order.price"`, of what the codec handles.
    #[cold]
    #[must_use]
    pub fn in_field(mut self, field: &'static &'static str) -> Self {
        self.path.enclose(Step::Site(Site::whole(field)));
        self
    }

    /// What went wrong.
    pub fn kind(&self) -> DecodeErrorKind {
        self.reason.kind()
    }

    /// The field in which it went wrong.
    pub fn path(&self) -> &FieldPath {
        &self.path
    }

    /// Where the offending bytes start, counted from the start of the input.
    pub fn offset(&self) -> usize {
        self.position.get().map_or(0, |(offset, _)| offset)
    }

    /// For a field that is measured in bits, the bit of the byte at [`offset`](Self::offset) where it starts: 0 to 7, in
    /// the order in which the bits flow. `None` for an error about whole bytes.
    pub fn bit(&self) -> Option<u8> {
        self.position.get()?.1
    }

    /// `Some(n)` if the input only ends early and at least `n` more bytes are needed; `None` if no more input can help.
    pub fn needed(&self) -> Option<usize> {
        match self.reason {
            Reason::Cause(Cause::Needed(_, bytes)) => Some(bytes.max(1)),
            #[cfg(feature = "std")]
            Reason::Cause(Cause::Awaited(_, bytes, _)) => Some(bytes as usize),
            _ => (self.kind() == DecodeErrorKind::Incomplete).then_some(1),
        }
    }
}

impl super::Slot<DecodeError> {
    /// Moves the recorded error to the bit `start`: from anywhere, or else only from the whole byte after that bit.
    #[cold]
    #[inline(never)]
    pub(crate) fn place_at_bit(&self, start: crate::layout::BitMark, is_anywhere: bool) {
        let (error, back) = (self.take(), start.bits.div_ceil(8));
        let is_there = is_anywhere || (error.bit().is_none() && error.offset() == start.bytes);
        let (offset, bit) = (start.bytes.saturating_sub(back.into()), 8 * back - start.bits);
        self.record(if is_there { error.at_bit(offset, bit.into()) } else { error });
    }
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.introduce(f)?;
        self.reason.describe(self.kind().summary(), f)?;
        self.position.conclude(f)
    }
}

impl fmt::Debug for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("DecodeError").field(&self.kind()).field(&format_args!("{self}")).finish()
    }
}

impl core::error::Error for DecodeError {}

impl super::Fault for DecodeError {
    const UNRECORDED: Self = Self::new(DecodeErrorKind::Invalid);

    #[inline]
    fn path_mut(&mut self) -> &mut FieldPath {
        &mut self.path
    }
}

#[cfg(feature = "std")]
impl From<DecodeError> for std::io::Error {
    fn from(error: DecodeError) -> Self {
        use std::io::ErrorKind::{InvalidData, UnexpectedEof};
        Self::new(if error.needed().is_some() { UnexpectedEof } else { InvalidData }, error)
    }
}
