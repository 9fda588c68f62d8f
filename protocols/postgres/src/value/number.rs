//! Numbers and `bool`. Printing floats and reading text have modules of their own.

use protoenc::{DecodeError, EncodeError, WireEncode, Writer};

use crate::{Binary, DecodeValue, EncodeValue, Text};

#[derive(WireEncode)]
struct Digits<T>(#[wire(decimal, rest)] T);

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl EncodeValue<Binary> for $type {
            const ONE_PASS: bool = true;
            const VALUE_LEN: Option<usize> = Some(size_of::<Self>());

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn value_len(&self) -> Result<usize, EncodeError> {
                Ok(size_of::<Self>())
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn encode_value(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                writer.put_array(self.to_be_bytes())
            }
        }

        impl DecodeValue<'_, Binary> for $type {
            #[inline]
            fn decode_value(bytes: &[u8]) -> Result<Self, DecodeError> {
                let error = concat!("the value does not have the size of `", stringify!($type), "`");
                bytes.try_into().map(Self::from_be_bytes).map_err(|_| DecodeError::custom(error))
            }
        }
    )*};
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl EncodeValue<Text> for $type {
            const ONE_PASS: bool = true;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn value_len(&self) -> Result<usize, EncodeError> {
                Digits(*self).encoded_len()
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn encode_value(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                writer.put(&Digits(*self))
            }
        }
    )*};
}

numbers!(i16, i32, i64, u32, u64, f32, f64);
integers!(i16, i32, i64, u32, u64);

macro_rules! bools {
    ($($format:ty: $no:literal, $yes:literal;)*) => {$(
        impl EncodeValue<$format> for bool {
            const ONE_PASS: bool = true;
            const VALUE_LEN: Option<usize> = Some(1);

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn value_len(&self) -> Result<usize, EncodeError> {
                Ok(1)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn encode_value(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                writer.put_u8(if *self { $yes } else { $no })
            }
        }
    )*};
}

bools! {
    Text: b'f', b't';
    Binary: 0, 1;
}

/// As on the server, any byte but zero is true.
impl DecodeValue<'_, Binary> for bool {
    #[inline]
    fn decode_value(bytes: &[u8]) -> Result<Self, DecodeError> {
        match bytes {
            [byte] => Ok(*byte != 0),
            _ => Err(DecodeError::custom("the value does not have the size of `bool`")),
        }
    }
}
