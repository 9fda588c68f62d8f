//! The traits for users' codecs. All are safe to implement: a codec that breaks its word causes an error.

mod checksum;
#[doc(hidden)]
mod codecs;
mod formatted;
mod ones_complement;

pub use checksum::{Checksum, InternetChecksum, UdpChecksum};
pub use codecs::{UserInt, With};
pub use formatted::Formatted;

use crate::codec::Integer;
use crate::decode::Reader;
use crate::encode::Writer;
use crate::error::{DecodeError, EncodeError};

/// The encoding half of a field codec, which `#[wire(with = Type)]` names.
///
/// `T` is the field's type and `C` its context; implement it for every `C` if the codec ignores the context.
///
/// ```
/// use core::time::Duration;
/// use protoenc::{DecodeError, EncodeError, FieldDecode, FieldEncode, Reader, WireDecode, WireEncode, Writer};
///
/// struct Millis;
///
/// impl<C> FieldEncode<Duration, C> for Millis {
///     const FIXED_LEN: Option<usize> = Some(2);
///
///     fn encoded_len(_: &Duration, _: C) -> Result<usize, EncodeError> {
///         Ok(2)
///     }
///
///     fn encode(value: &Duration, _: C, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
///         let millis = u16::try_from(value.as_millis()).map_err(|_| EncodeError::custom("too long a time"))?;
///         writer.put_array(millis.to_be_bytes())
///     }
/// }
///
/// impl<'de, C> FieldDecode<'de, Duration, C> for Millis {
///     const FIXED_LEN: Option<usize> = Some(2);
///
///     fn decode(_: C, reader: &mut Reader<'de>) -> Result<Duration, DecodeError> {
///         Ok(Duration::from_millis(u16::from_be_bytes(reader.take_array()?).into()))
///     }
/// }
///
/// #[derive(WireEncode, WireDecode)]
/// struct Wait(#[wire(with = Millis)] Duration);
///
/// assert_eq!(Wait(Duration::from_secs(1)).encode_to_vec()?, [0x03, 0xe8]);
/// assert_eq!(Wait::decode_exact(&[0x03, 0xe8])?.0, Duration::from_secs(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a codec that encodes `{T}` under the context `{C}`",
    note = "implement `FieldEncode<{T}, C>` for it, for every `C` if it ignores the context"
)]
pub trait FieldEncode<T: ?Sized, C = ()> {
    /// The size of every value, if there is one. It puts the field into the run of its fixed-size neighbours.
    const FIXED_LEN: Option<usize> = None;

    /// Whether [`encode`](Self::encode) refuses all that [`encoded_len`](Self::encoded_len) does. If so, a message that
    /// fits the room which its output has already is written without being sized, which is faster.
    ///
    /// If it does not fit, `encode` gets an error from the writer, and is called again after `encoded_len`. Only then
    /// can a wrong `encoded_len` be noticed. It is also called again if it has asked for its
    /// [`position`](Writer::position), and a varint length before it turns out wider than was expected.
    const ONE_PASS: bool = false;

    /// How many bytes [`encode`](Self::encode) will write. It may be called any number of times. A codec that has to do
    /// all the work to find out can call [`Writer::measure`].
    fn encoded_len(value: &T, ctx: C) -> Result<usize, EncodeError>;

    /// Writes the value.
    fn encode(value: &T, ctx: C, writer: &mut Writer<'_>) -> Result<(), EncodeError>;
}

/// The decoding half of a field codec; [`FieldEncode`] has an example of both.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a codec that decodes `{T}` under the context `{C}`",
    note = "implement `FieldDecode<'de, {T}, C>` for it, for every `C` if it ignores the context"
)]
pub trait FieldDecode<'de, T, C = ()> {
    /// The size of every value, if there is one. A field after a `rest` field needs it.
    const FIXED_LEN: Option<usize> = None;

    /// Reads a value. The same bytes should give the same result: a `List` decodes its elements again as it is walked,
    /// and a message that fails is read a second time to describe the error.
    fn decode(ctx: C, reader: &mut Reader<'de>) -> Result<T, DecodeError>;
}

/// A wire integer of your own, usable wherever `u16` or `leb128` is: in `repr`, `len`, `count` and `tag_type`.
///
/// ```
/// use protoenc::{DecodeError, EncodeError, IntCodec, Reader, WireEncode, Writer};
///
/// /// One byte in version 1, two from then on.
/// struct Size;
///
/// impl IntCodec<u8> for Size {
///     type Value = u16;
///
///     fn encoded_len(_: u16, version: u8) -> Result<usize, EncodeError> {
///         Ok(if version == 1 { 1 } else { 2 })
///     }
///
///     fn encode(value: u16, version: u8, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
///         match version {
///             1 => writer.put_u8(u8::try_from(value).map_err(|_| EncodeError::custom("too large for version 1"))?),
///             _ => writer.put_array(value.to_be_bytes()),
///         }
///     }
///
///     fn decode(version: u8, reader: &mut Reader<'_>) -> Result<u16, DecodeError> {
///         if version == 1 { reader.take_u8().map(u16::from) } else { reader.take_array().map(u16::from_be_bytes) }
///     }
/// }
///
/// #[derive(WireEncode)]
/// #[wire(ctx = u8)]
/// struct Name<'a>(#[wire(len = Size)] &'a str);
///
/// assert_eq!(Name("hi").encode_to_vec_with(1)?, b"\x02hi");
/// assert_eq!(Name("hi").encode_to_vec_with(2)?, b"\x00\x02hi");
/// # Ok::<(), EncodeError>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a wire integer under the context `{C}`",
    note = "use `u1` to `u128`, `i2` to `i128`, `lenenc`, `leb128`, `zigzag` or `quic`, or implement `IntCodec<{C}>`"
)]
pub trait IntCodec<C = ()> {
    /// The integer that the codec carries. Numbers outside its range are refused before they get to the codec.
    type Value: Integer;

    /// The size of every value, if there is one. It lets a prefix be filled in after its payload, and its
    /// [`position`](Writer::position) then counts from the prefix.
    const FIXED_LEN: Option<usize> = None;

    /// As [`FieldEncode::ONE_PASS`].
    const ONE_PASS: bool = false;

    /// How many bytes [`encode`](Self::encode) will write. Refuse a value here to have it refused before reserving.
    fn encoded_len(value: Self::Value, ctx: C) -> Result<usize, EncodeError>;

    /// Writes the value.
    fn encode(value: Self::Value, ctx: C, writer: &mut Writer<'_>) -> Result<(), EncodeError>;

    /// Reads a value.
    fn decode(ctx: C, reader: &mut Reader<'_>) -> Result<Self::Value, DecodeError>;
}
