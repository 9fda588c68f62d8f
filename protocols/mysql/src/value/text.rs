//! The text format: every value is a length-encoded string, or the byte for NULL.

use protoenc::{DecodeError, EncodeError, FieldDecode, FieldEncode, Reader, WireEncode, Writer};

use super::string::{self, LengthEncoded, NULL};
use super::{FromValue, ToValue, Value, complaint, computed, float, temporal_text};

/// The field codec for one value in the text format, of any type that is [`ToValue`] or [`FromValue`].
///
/// A text row is nothing but its values, so a struct of such fields is one. Integers are written as digits straight
/// into the output, and floats in the servers' notation, with the fewest digits that read back the same. NaN and the
/// infinities, which SQL cannot express, are refused. Read a `BIT` column as [`Bits`](crate::Bits).
///
/// ```
/// use protoenc::{WireDecode, WireEncode};
/// use protoenc_mysql::Text;
///
/// #[derive(Debug, PartialEq, WireEncode, WireDecode)]
/// #[wire(each(with = Text))]
/// struct Item<'a> {
///     id: u32,
///     name: &'a str,
///     price: Option<f64>,
/// }
///
/// let item = Item { id: 42, name: "pen", price: None };
/// assert_eq!(item.encode_to_vec()?, b"\x0242\x03pen\xfb");
/// assert_eq!(Item::decode_exact(b"\x0242\x03pen\xfb")?, item);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Text;

/// No integer has 251 digits, so its length-encoded length is a plain byte.
#[derive(WireEncode)]
struct Digits<T>(#[wire(len = u8, decimal)] T);

/// Room to spell a value that is neither an integer nor a string already.
struct Scratch {
    float: zmij::Buffer,
    rarer: Option<float::Room>,
}

impl Scratch {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new() -> Self {
        Self { float: zmij::Buffer::new(), rarer: None }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn spell(&mut self, value: Value<'_>) -> Result<&[u8], EncodeError> {
        // In these ranges `zmij` uses no exponent, and neither do the servers.
        let (text, is_plain) = match value {
            Value::Float(number) if number.is_finite() => {
                (self.float.format_finite(number), (1e-4..1e7).contains(&number.abs()) || number == 0.0)
            }
            Value::Double(number) if number.is_finite() => {
                (self.float.format_finite(number), (1e-4..1e15).contains(&number.abs()) || number == 0.0)
            }
            Value::Date(date) => return temporal_text::date(&date, self.rarer.insert([0; 64])),
            Value::DateTime(moment) => return temporal_text::date_time(&moment, self.rarer.insert([0; 64])),
            Value::Time(time) => return temporal_text::time(&time, self.rarer.insert([0; 64])),
            _ => return Err(EncodeError::custom("SQL has no NaN and no infinity")),
        };
        if !is_plain {
            return Ok(float::respell(text, self.rarer.insert([0; 64])));
        }
        Ok(text.as_bytes().strip_suffix(b".0").unwrap_or(text.as_bytes()))
    }
}

impl<T: ToValue + ?Sized, C> FieldEncode<T, C> for Text {
    const ONE_PASS: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encoded_len(value: &T, _: C) -> Result<usize, EncodeError> {
        match value.to_value() {
            Value::Null => Ok(1),
            Value::Bytes(bytes) => Ok(string::encoded_len(bytes)),
            Value::Int(number) => Digits(number).encoded_len(),
            Value::UInt(number) => Digits(number).encoded_len(),
            Value::Computed(value) => computed::encoded_len(value),
            other => Ok(1 + Scratch::new().spell(other)?.len()),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode(value: &T, _: C, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        match value.to_value() {
            Value::Null => writer.put_u8(NULL),
            Value::Bytes(bytes) => string::encode(bytes, writer),
            Value::Int(number) => writer.put(&Digits(number)),
            Value::UInt(number) => writer.put(&Digits(number)),
            other => match Scratch::new().spell(other) {
                Ok(text) => {
                    writer.put_u8(text.len() as u8)?;
                    writer.put_bytes(text)
                }
                // An arm of its own for a computed value would cost a row of the others 1% more instructions.
                Err(error) => {
                    let value = if let Value::Computed(value) = other { Some(value) } else { None };
                    writer.__put_outlined(move |writer| computed::encode(value.ok_or(error)?, writer))
                }
            },
        }
    }
}

impl Text {
    /// The value at the start of `input`, and what follows it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn split(input: &[u8]) -> Option<(Option<&[u8]>, &[u8])> {
        match input {
            [NULL, rest @ ..] => Some((None, rest)),
            _ => string::split(input).map(|(text, rest)| (Some(text), rest)),
        }
    }
}

impl<'a, T: FromValue<'a>, C> FieldDecode<'a, T, C> for Text {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode(_: C, reader: &mut Reader<'a>) -> Result<T, DecodeError> {
        let input = reader.remaining();
        let Some((text, rest)) = Self::split(input) else { return Err(complaint::<LengthEncoded<'a>>(reader.clone())) };
        reader.take_bytes(input.len() - rest.len())?;
        T::from_value(text.map_or(Value::Null, Value::Bytes))
    }
}
