//! The length or NULL in front of each value.

use std::marker::PhantomData;

use protoenc::{DecodeError, EncodeError, FieldDecode, FieldEncode, Reader, WireDecode, WireEncode, Writer};

use crate::{Binary, ByFormat, DecodeValue, EncodeValue, Format, Text};

const NULL: [u8; 4] = (-1_i32).to_be_bytes();

#[derive(WireEncode)]
#[wire(big)]
struct Prefixed<V>(#[wire(len = i32, with = Payload)] V);

#[derive(WireDecode)]
#[wire(big)]
pub(crate) struct Raw<'a>(#[wire(len = i32, null = -1)] pub Option<&'a [u8]>);

/// A value without a length. Put in a writer, it gets one of its own, and so sees none of the bytes before it.
#[derive(WireEncode)]
pub(crate) struct Bare<V>(#[wire(with = Payload)] V);

impl<'a, T: ?Sized> Bare<InFormat<'a, Text, T>> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn text(value: &'a T) -> Self {
        Self(InFormat(value, PhantomData))
    }
}

/// A value with the format to write it in.
pub(crate) struct InFormat<'a, F, T: ?Sized>(&'a T, PhantomData<F>);

pub(crate) struct Payload;

impl<F, T: EncodeValue<F> + ?Sized, C> FieldEncode<InFormat<'_, F, T>, C> for Payload {
    const ONE_PASS: bool = T::ONE_PASS;
    const FIXED_LEN: Option<usize> = T::VALUE_LEN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encoded_len(value: &InFormat<'_, F, T>, _: C) -> Result<usize, EncodeError> {
        value.0.value_len()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode(value: &InFormat<'_, F, T>, _: C, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        value.0.encode_value(writer)
    }
}

macro_rules! field_codecs {
    ($($format:ty),*) => {$(
        impl<T: EncodeValue<$format> + ?Sized, C> FieldEncode<T, C> for $format {
            const ONE_PASS: bool = T::ONE_PASS;
            const FIXED_LEN: Option<usize> = match T::VALUE_LEN {
                Some(len) => len.checked_add(NULL.len()),
                None => None,
            };

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn encoded_len(value: &T, _: C) -> Result<usize, EncodeError> {
                if value.is_null() {
                    return Ok(NULL.len());
                }
                Prefixed(InFormat(value, PhantomData::<Self>)).encoded_len()
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn encode(value: &T, _: C, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                if value.is_null() {
                    return writer.put_array(NULL);
                }
                writer.put(&Prefixed(InFormat(value, PhantomData::<Self>)))
            }
        }

        impl<'de, T: DecodeValue<'de, $format>, C> FieldDecode<'de, T, C> for $format {
            #[inline]
            fn decode(_: C, reader: &mut Reader<'de>) -> Result<T, DecodeError> {
                reader.take::<Raw<'de>>()?.0.map_or_else(T::decode_null, T::decode_value)
            }
        }
    )*};
}

field_codecs!(Text, Binary);

pub(crate) const UNKNOWN_FORMAT: &str = "the format code is neither 0 (text) nor 1 (binary)";

impl<T: EncodeValue<Text> + EncodeValue<Binary> + ?Sized> FieldEncode<T, Format> for ByFormat {
    const ONE_PASS: bool = <T as EncodeValue<Text>>::ONE_PASS && <T as EncodeValue<Binary>>::ONE_PASS;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encoded_len(value: &T, format: Format) -> Result<usize, EncodeError> {
        match format {
            Format::TEXT => <Text as FieldEncode<T>>::encoded_len(value, ()),
            Format::BINARY => <Binary as FieldEncode<T>>::encoded_len(value, ()),
            _ => Err(EncodeError::custom(UNKNOWN_FORMAT)),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode(value: &T, format: Format, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        match format {
            Format::TEXT => <Text as FieldEncode<T>>::encode(value, (), writer),
            Format::BINARY => <Binary as FieldEncode<T>>::encode(value, (), writer),
            _ => Err(EncodeError::custom(UNKNOWN_FORMAT)),
        }
    }
}

impl<'de, T: DecodeValue<'de, Text> + DecodeValue<'de, Binary>> FieldDecode<'de, T, Format> for ByFormat {
    #[inline]
    fn decode(format: Format, reader: &mut Reader<'de>) -> Result<T, DecodeError> {
        match format {
            Format::TEXT => <Text as FieldDecode<T>>::decode((), reader),
            Format::BINARY => <Binary as FieldDecode<T>>::decode((), reader),
            _ => Err(DecodeError::custom(UNKNOWN_FORMAT)),
        }
    }
}
