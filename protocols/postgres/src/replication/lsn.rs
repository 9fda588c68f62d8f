//! Places in the write-ahead log.

use std::fmt;
use std::str::{self, FromStr};

use protoenc::{DecodeError, EncodeError, WireDecode, WireEncode, Writer};

use crate::{Binary, DecodeValue, EncodeValue, Text, Type, Typed, ValueError};

/// A log sequence number: the place of a byte in the write-ahead log. 0 stands for none.
///
/// It is also a value of the type `pg_lsn`.
///
/// ```
/// use protoenc_postgres::replication::Lsn;
///
/// assert_eq!("16/B374D848".parse(), Ok(Lsn(0x16_b374_d848)));
/// assert_eq!(Lsn(0x16_b374_d848).to_string(), "16/B374D848");
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, WireEncode, WireDecode)]
#[wire(big)]
pub struct Lsn(pub u64);

const SPELLING: &str = "an LSN is two hexadecimal numbers of 1 to 8 digits with a `/` between them";

impl Lsn {
    fn parse(text: &str) -> Option<Self> {
        let half = |digits: &str| {
            // `from_str_radix` alone would take a sign, and any number of leading zeros.
            let is_plain = digits.len() <= 8 && !digits.starts_with('+');
            u64::from_str_radix(digits, 16).ok().filter(|_| is_plain)
        };
        let (high, low) = text.split_once('/')?;
        Some(Self(half(high)? << 32 | half(low)?))
    }
}

impl FromStr for Lsn {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        Self::parse(text).ok_or(ValueError(SPELLING))
    }
}

impl fmt::Display for Lsn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (high, low) = (self.0 >> 32, self.0 as u32);
        match f.width() {
            None => write!(f, "{high:X}/{low:X}"),
            Some(_) => f.pad(&format!("{high:X}/{low:X}")),
        }
    }
}

impl fmt::Debug for Lsn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Typed for Lsn {
    const TYPE: Type = Type::PG_LSN;
}

impl EncodeValue<Text> for Lsn {
    const ONE_PASS: bool = true;

    fn value_len(&self) -> Result<usize, EncodeError> {
        Writer::measure(|writer| EncodeValue::<Text>::encode_value(self, writer))
    }

    fn encode_value(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.put_fmt(format_args!("{self}"))
    }
}

impl EncodeValue<Binary> for Lsn {
    const ONE_PASS: bool = true;
    const VALUE_LEN: Option<usize> = Some(8);

    #[inline]
    fn value_len(&self) -> Result<usize, EncodeError> {
        self.encoded_len()
    }

    #[inline]
    fn encode_value(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.put(self)
    }
}

impl DecodeValue<'_, Text> for Lsn {
    fn decode_value(bytes: &[u8]) -> Result<Self, DecodeError> {
        str::from_utf8(bytes).ok().and_then(Self::parse).ok_or(DecodeError::custom(SPELLING))
    }
}

impl DecodeValue<'_, Binary> for Lsn {
    #[inline]
    fn decode_value(bytes: &[u8]) -> Result<Self, DecodeError> {
        <u64 as DecodeValue<Binary>>::decode_value(bytes).map(Self)
    }
}
