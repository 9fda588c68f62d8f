//! Values that are computed while they are written.

use std::fmt::{self, Display};

use protoenc::__plumbing::Escaped;
use protoenc::{EncodeError, EncodeErrorKind, Formatted, Writer};

use super::{ToValue, Value, string, sum};

/// A type that writes its own text or bytes straight into the message, as [`Value::Computed`].
///
/// For a type that has `Display` already, [`Formatted`] is enough. The length is filled in afterwards, so the value is
/// written once if the output has room for the message. If not, it is also written to be counted, and has to give as
/// many bytes each time. It has to be `Sync` because [`Value`] is.
///
/// ```
/// use protoenc::{EncodeError, WireEncode};
/// use protoenc_mysql::{TextRow, ToValue, Value, ValueWriter, WriteValue};
///
/// struct Point(f64, f64);
///
/// impl WriteValue for Point {
///     fn write_value(&self, out: &mut ValueWriter<'_>) -> Result<(), EncodeError> {
///         write!(out, "POINT({} {})", self.0, self.1)
///     }
/// }
///
/// impl ToValue for Point {
///     fn to_value(&self) -> Value<'_> {
///         Value::Computed(self)
///     }
/// }
///
/// assert_eq!(TextRow::new([Point(1.5, -2.0)]).encode_to_vec()?, b"\x0dPOINT(1.5 -2)");
/// # Ok::<(), EncodeError>(())
/// ```
pub trait WriteValue: Sync {
    /// Writes the value, without its length: for the text format, and for the types that are strings in the binary one.
    ///
    /// # Errors
    ///
    /// Any that `out` returns, or one that refuses the value.
    fn write_value(&self, out: &mut ValueWriter<'_>) -> Result<(), EncodeError>;

    /// The number, date or time to send where the binary format wants one. Without it, such a type is an error.
    fn binary_value(&self) -> Option<Value<'_>> {
        None
    }
}

/// Where a [`WriteValue`] writes. It takes `write!`, and is a [`fmt::Write`] for code that wants one.
pub struct ValueWriter<'a> {
    sink: &'a mut dyn FnMut(&[u8]) -> Result<(), EncodeError>,
    /// The sink's error, kept because `fmt::Error` cannot carry it and a `Display` may pass over it.
    failure: Option<EncodeError>,
}

impl ValueWriter<'_> {
    /// Writes bytes, which need not be text.
    ///
    /// # Errors
    ///
    /// If the output has no room for them.
    pub fn put_bytes(&mut self, bytes: &[u8]) -> Result<(), EncodeError> {
        (self.sink)(bytes).inspect_err(|error| self.failure = Some(error.clone()))
    }

    /// Writes the text of `format_args!`. It is what `write!` calls.
    ///
    /// # Errors
    ///
    /// If the output has no room for it, or if a value's own formatting fails.
    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> Result<(), EncodeError> {
        fmt::write(self, text).map_err(|_| EncodeError::custom("the value's formatting has failed"))
    }
}

impl fmt::Write for ValueWriter<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.put_bytes(text.as_bytes()).map_err(|_| fmt::Error)
    }
}

impl fmt::Debug for ValueWriter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ValueWriter").finish_non_exhaustive()
    }
}

fn write(value: &dyn WriteValue, sink: &mut dyn FnMut(&[u8]) -> Result<(), EncodeError>) -> Result<(), EncodeError> {
    let mut out = ValueWriter { sink, failure: None };
    let result = value.write_value(&mut out);
    out.failure.map_or(result, Err)
}

/// The size of the value as a length-encoded string.
#[cold]
#[inline(never)]
pub(super) fn encoded_len(value: &dyn WriteValue) -> Result<usize, EncodeError> {
    let mut len = 0;
    write(value, &mut |bytes| sum(len, bytes.len()).map(|total| len = total))?;
    sum(len, string::prefix_len(len))
}

/// Writes the value behind a length of one byte, and moves it if its length turns out to need more.
#[cold]
#[inline(never)]
pub(super) fn encode(value: &dyn WriteValue, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
    let start = writer.written_mut().len();
    writer.put_u8(0)?;
    write(value, &mut |bytes| writer.put_bytes(bytes))?;
    let len = writer.written_mut().len() - start - 1;
    if len < string::NULL.into() {
        writer.written_mut()[start] = len as u8;
        return Ok(());
    }
    let prefix_len = string::prefix_len(len);
    writer.put_zeros(prefix_len - 1)?;
    let field = &mut writer.written_mut()[start..];
    field.copy_within(1..=len, prefix_len);
    string::put_prefix(len, &mut field[..prefix_len])
}

/// The bytes that the value writes, for the rare callers that are not encoding it.
pub(super) fn to_vec(value: &dyn WriteValue) -> Result<Vec<u8>, EncodeError> {
    let mut all = Vec::new();
    write(value, &mut |bytes| {
        all.try_reserve(bytes.len()).map_err(|_| EncodeError::new(EncodeErrorKind::OutOfMemory))?;
        all.extend_from_slice(bytes);
        Ok(())
    })?;
    Ok(all)
}

/// Two are equal if they write the same bytes, or fail alike.
impl PartialEq for dyn WriteValue + '_ {
    fn eq(&self, other: &Self) -> bool {
        to_vec(self) == to_vec(other)
    }
}

/// Shows the bytes that it writes, or its error.
impl fmt::Debug for dyn WriteValue + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match to_vec(self) {
            Ok(bytes) => fmt::Debug::fmt(&Escaped(&bytes), f),
            Err(error) => fmt::Debug::fmt(&error, f),
        }
    }
}

impl<T: Display + Sync> WriteValue for Formatted<T> {
    fn write_value(&self, out: &mut ValueWriter<'_>) -> Result<(), EncodeError> {
        write!(out, "{}", self.0)
    }
}

/// The text that `Display` gives, with no `String` in between.
impl<T: Display + Sync> ToValue for Formatted<T> {
    #[inline]
    fn to_value(&self) -> Value<'_> {
        Value::Computed(self)
    }
}

/// Stands in for a value that MySQL cannot hold, and fails with this message where it is written.
pub(super) struct Refusal(pub(super) &'static str);

impl WriteValue for Refusal {
    fn write_value(&self, _: &mut ValueWriter<'_>) -> Result<(), EncodeError> {
        Err(EncodeError::custom(self.0))
    }
}
