//! Field codecs for the ends of messages, which peers cut short or add to.
//!
//! Each reads what servers and drivers read, and writes the usual form.

use std::marker::PhantomData;

use protoenc::{
    DecodeError, EncodeError, EncodeErrorKind, FieldDecode, FieldEncode, List, Reader, WireDecode, WireEncode, Writer,
};

use crate::value::string;
use crate::{ConnectAttribute, Status};

/// A field that is always written, but before which a message may end. Its context is its value in that case.
pub(crate) struct OrElse;

macro_rules! or_else {
    ($($type:ty: $len:literal, |$value:ident| $bytes:expr, |$reader:ident| $read:expr;)*) => {$(
        impl FieldEncode<$type, $type> for OrElse {
            const ONE_PASS: bool = true;

            #[inline]
            fn encoded_len(_: &$type, _: $type) -> Result<usize, EncodeError> {
                Ok($len)
            }

            #[inline]
            fn encode($value: &$type, _: $type, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                writer.put_array::<$len>($bytes)
            }
        }

        impl FieldDecode<'_, $type, $type> for OrElse {
            fn decode(absent: $type, $reader: &mut Reader<'_>) -> Result<$type, DecodeError> {
                if $reader.remaining().is_empty() { Ok(absent) } else { $read }
            }
        }
    )*};
}

or_else! {
    bool: 1, |flag| [u8::from(*flag)], |reader| reader.take();
    u8: 1, |number| [*number], |reader| reader.take_u8();
    u16: 2, |number| number.to_le_bytes(), |reader| reader.take_array().map(u16::from_le_bytes);
    u32: 4, |number| number.to_le_bytes(), |reader| reader.take_array().map(u32::from_le_bytes);
    [u8; 6]: 6, |bytes| *bytes, |reader| reader.take_array();
    Status: 2, |status| status.bits().to_le_bytes(), |reader| reader.take();
}

/// The greeting's collation, which opens 16 bytes that are there either all or not at all.
pub(crate) struct OpensTail;

impl<C> FieldEncode<u8, C> for OpensTail {
    const ONE_PASS: bool = true;

    #[inline]
    fn encoded_len(_: &u8, _: C) -> Result<usize, EncodeError> {
        Ok(1)
    }

    #[inline]
    fn encode(collation: &u8, _: C, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.put_u8(*collation)
    }
}

impl<C> FieldDecode<'_, u8, C> for OpensTail {
    fn decode(_: C, reader: &mut Reader<'_>) -> Result<u8, DecodeError> {
        if reader.remaining().is_empty() {
            return Ok(0);
        }
        reader.clone().take_bytes(16)?;
        reader.take_u8()
    }
}

/// The second part of a scramble. Its context is the greeting's `scramble_len` and `capabilities_high`, which are both
/// zero in a greeting that is too old to have this part.
pub(crate) struct ScrambleEnd;

impl ScrambleEnd {
    fn len((scramble_len, capabilities_high): (u8, u16), is_absent: bool) -> usize {
        if is_absent && scramble_len == 0 && capabilities_high == 0 {
            return 0;
        }
        scramble_len.saturating_sub(8).max(13).into()
    }
}

impl FieldEncode<&[u8], (u8, u16)> for ScrambleEnd {
    #[inline]
    fn encoded_len(scramble: &&[u8], ctx: (u8, u16)) -> Result<usize, EncodeError> {
        let fits = scramble.len() == Self::len(ctx, scramble.is_empty());
        if fits { Ok(scramble.len()) } else { Err(EncodeError::new(EncodeErrorKind::Mismatch)) }
    }

    #[inline]
    fn encode(scramble: &&[u8], _: (u8, u16), writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.put_bytes(scramble)
    }
}

impl<'de: 'a, 'a> FieldDecode<'de, &'a [u8], (u8, u16)> for ScrambleEnd {
    fn decode(ctx: (u8, u16), reader: &mut Reader<'de>) -> Result<&'a [u8], DecodeError> {
        reader.take_bytes(Self::len(ctx, reader.remaining().is_empty()))
    }
}

/// A name and a NUL, which may be missing at the end of the message.
pub(crate) struct Name;

impl<C> FieldEncode<&[u8], C> for Name {
    const ONE_PASS: bool = true;

    #[inline]
    fn encoded_len(name: &&[u8], _: C) -> Result<usize, EncodeError> {
        if name.contains(&0) { Err(EncodeError::new(EncodeErrorKind::Ambiguous)) } else { Ok(name.len() + 1) }
    }

    #[inline]
    fn encode(name: &&[u8], _: C, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        Self::encoded_len(name, ())?;
        writer.put_bytes(name)?;
        writer.put_u8(0)
    }
}

impl<'de: 'a, 'a, C> FieldDecode<'de, &'a [u8], C> for Name {
    fn decode(_: C, reader: &mut Reader<'de>) -> Result<&'a [u8], DecodeError> {
        match reader.remaining().iter().position(|&byte| byte == 0) {
            Some(len) => Ok(&reader.take_bytes(len + 1)?[..len]),
            None => Ok(reader.take_rest()),
        }
    }
}

/// Connection attributes, after their size.
pub(crate) struct Attributes;

#[derive(WireEncode, WireDecode)]
struct SizedAttributes<'a>(#[wire(len = lenenc)] List<'a, ConnectAttribute<'a>>);

impl<'a, C> FieldEncode<List<'a, ConnectAttribute<'a>>, C> for Attributes {
    const ONE_PASS: bool = true;

    #[inline]
    fn encoded_len(list: &List<'a, ConnectAttribute<'a>>, _: C) -> Result<usize, EncodeError> {
        SizedAttributes(*list).encoded_len()
    }

    #[inline]
    fn encode(list: &List<'a, ConnectAttribute<'a>>, _: C, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.put(&SizedAttributes(*list))
    }
}

impl<'de: 'a, 'a, C> FieldDecode<'de, List<'a, ConnectAttribute<'a>>, C> for Attributes {
    fn decode(_: C, reader: &mut Reader<'de>) -> Result<List<'a, ConnectAttribute<'a>>, DecodeError> {
        reader.take().map(|SizedAttributes(list)| list)
    }
}

/// A field of the codec `F` that may be the last of a greeting or a login, after which peers ignore any bytes. Its
/// context is whether the capabilities call for a later field, and then the context of `F`.
pub(crate) struct MayEnd<F>(PhantomData<F>);

impl<T, C: Copy, F: FieldEncode<T, C>> FieldEncode<T, (bool, C)> for MayEnd<F> {
    const ONE_PASS: bool = F::ONE_PASS;

    #[inline]
    fn encoded_len(value: &T, (_, ctx): (bool, C)) -> Result<usize, EncodeError> {
        F::encoded_len(value, ctx)
    }

    #[inline]
    fn encode(value: &T, (_, ctx): (bool, C), writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        F::encode(value, ctx, writer)
    }
}

impl<'de, T, C: Copy, F: FieldDecode<'de, T, C>> FieldDecode<'de, T, (bool, C)> for MayEnd<F> {
    fn decode((goes_on, ctx): (bool, C), reader: &mut Reader<'de>) -> Result<T, DecodeError> {
        let value = F::decode(ctx, reader)?;
        if !goes_on {
            reader.take_rest();
        }
        Ok(value)
    }
}

/// The text of an OK. Its context is whether session tracking is on. Without that the manuals give the text no length,
/// and servers that were written from them send none.
pub(crate) struct Info;

impl FieldEncode<&[u8], bool> for Info {
    const ONE_PASS: bool = true;

    #[inline]
    fn encoded_len(info: &&[u8], _: bool) -> Result<usize, EncodeError> {
        Ok(string::encoded_len(info))
    }

    #[inline]
    fn encode(info: &&[u8], _: bool, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        string::encode(info, writer)
    }
}

impl<'de: 'a, 'a> FieldDecode<'de, &'a [u8], bool> for Info {
    fn decode(tracks_session: bool, reader: &mut Reader<'de>) -> Result<&'a [u8], DecodeError> {
        if tracks_session || matches!(string::split(reader.remaining()), Some((_, []))) {
            return reader.take().map(|string::LengthEncoded { bytes }| bytes);
        }
        Ok(reader.take_rest())
    }
}
