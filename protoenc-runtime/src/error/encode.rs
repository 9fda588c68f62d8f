//! Why a value cannot be encoded.

use core::fmt;

use super::{Cause, FieldPath, Reason, Site, Step};

/// A value that cannot be put on the wire as its layout describes.
///
/// ```
/// use protoenc::{EncodeErrorKind, WireEncode};
///
/// #[derive(WireEncode)]
/// struct Name<'a> {
///     #[wire(len = u8)]
///     text: &'a [u8],
/// }
///
/// let error = Name { text: &[0; 256] }.encode_to_vec().unwrap_err();
/// assert_eq!(error.kind(), EncodeErrorKind::TooLong);
/// assert_eq!(error.to_string(), "Name.text: the length or count is too large: 256, and the limit is 255");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct EncodeError {
    pub(crate) reason: Reason<EncodeErrorKind>,
    path: FieldPath,
}

/// What kind of mistake an [`EncodeError`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum EncodeErrorKind {
    /// A length or count does not fit its prefix, its `max` or its `nul_padded` room.
    TooLong,
    /// A length or count is below its `min`.
    TooShort,
    /// A number does not fit its wire form, or an expression gave no valid size.
    OutOfRange,
    /// The sizes add up to more than an address can count.
    Overflow,
    /// The bytes would read back as another value, as a NUL inside a `cstr` would.
    Ambiguous,
    /// The value disagrees with `len_is`, `count_is`, `some_if`, `unit` or its variant's `when`.
    Mismatch,
    /// The slice is too short for the message.
    BufferTooSmall,
    /// The output could not reserve room for the message.
    OutOfMemory,
    /// A codec, an iterator or a cell gave one size and then wrote another.
    SizeChanged,
    /// `validate` or a codec refused the value.
    Invalid,
}

impl EncodeErrorKind {
    fn summary(self) -> &'static str {
        match self {
            Self::TooLong => "the length or count is too large",
            Self::TooShort => "the length or count is too small",
            Self::OutOfRange => "the value is out of range",
            Self::Overflow => "the size overflows",
            Self::Ambiguous => "the value would read back as something else",
            Self::Mismatch => "the value disagrees with its layout",
            Self::BufferTooSmall => "the buffer is too small for the message's length",
            Self::OutOfMemory => "the output cannot reserve this many bytes",
            Self::SizeChanged => "the size changed between measuring and writing",
            Self::Invalid => "the value is invalid",
        }
    }
}

impl EncodeError {
    /// An error for a codec to return. The derived types around the codec add the path.
    pub const fn new(kind: EncodeErrorKind) -> Self {
        Self::from_cause(Cause::Bare(kind))
    }

    /// An error of the kind [`Invalid`](EncodeErrorKind::Invalid) with its own message.
    pub const fn custom(message: &'static str) -> Self {
        Self::from_cause(Cause::Message(EncodeErrorKind::Invalid, message))
    }

    /// The same with a message that is made at run time, such as a `String` or another error.
    ///
    /// ```
    /// let error = protoenc::EncodeError::custom_owned(format!("version {} is too old", 2));
    /// assert_eq!(error.to_string(), "version 2 is too old");
    /// ```
    #[cfg(feature = "alloc")]
    #[cold]
    pub fn custom_owned(message: impl fmt::Display) -> Self {
        Self::from_reason(Reason::Text(EncodeErrorKind::Invalid, alloc::string::ToString::to_string(&message).into()))
    }

    pub(crate) const fn from_cause(cause: Cause<EncodeErrorKind>) -> Self {
        Self::from_reason(Reason::Cause(cause))
    }

    pub(crate) const fn from_reason(reason: Reason<EncodeErrorKind>) -> Self {
        Self { reason, path: FieldPath::EMPTY }
    }

    /// Another error at the same place.
    pub(crate) fn restate(self, cause: Cause<EncodeErrorKind>) -> Self {
        Self { reason: Reason::Cause(cause), ..self }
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
    pub fn kind(&self) -> EncodeErrorKind {
        self.reason.kind()
    }

    /// The field in which it went wrong.
    pub fn path(&self) -> &FieldPath {
        &self.path
    }
}

impl fmt::Display for EncodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.introduce(f)?;
        self.reason.describe(self.kind().summary(), f)
    }
}

impl fmt::Debug for EncodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("EncodeError").field(&self.kind()).field(&format_args!("{self}")).finish()
    }
}

impl core::error::Error for EncodeError {}

impl super::Fault for EncodeError {
    /// A write that finds no room records nothing, which keeps the code of each bounds check short.
    const UNRECORDED: Self = Self::new(EncodeErrorKind::SizeChanged);

    #[inline]
    fn path_mut(&mut self) -> &mut FieldPath {
        &mut self.path
    }
}

#[cfg(feature = "std")]
impl From<EncodeError> for std::io::Error {
    fn from(error: EncodeError) -> Self {
        Self::new(std::io::ErrorKind::InvalidInput, error)
    }
}
