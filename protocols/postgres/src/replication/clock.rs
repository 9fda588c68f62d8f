//! The times in replication messages.

use protoenc::{DecodeError, EncodeError, FieldDecode, FieldEncode, Reader, Writer};

use crate::{Binary, DecodeValue, EncodeValue, Timestamptz};

/// A field codec for a `timestamptz` in binary format, without a length.
pub(super) struct Clock;

const LEN: usize = 8;

impl<C> FieldEncode<Timestamptz, C> for Clock {
    const ONE_PASS: bool = true;
    const FIXED_LEN: Option<usize> = Some(LEN);

    #[inline]
    fn encoded_len(_: &Timestamptz, _: C) -> Result<usize, EncodeError> {
        Ok(LEN)
    }

    #[inline]
    fn encode(time: &Timestamptz, _: C, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        EncodeValue::<Binary>::encode_value(time, writer)
    }
}

impl<'de, C> FieldDecode<'de, Timestamptz, C> for Clock {
    #[inline]
    fn decode(_: C, reader: &mut Reader<'de>) -> Result<Timestamptz, DecodeError> {
        DecodeValue::<Binary>::decode_value(reader.take_bytes(LEN)?)
    }
}
