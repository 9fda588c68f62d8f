//! protoenc's calls for one generated type, behind trait objects, so that the laws are compiled only once.

use std::marker::PhantomData;

use bytes::BytesMut;

use crate::mirror::{Decoded, Mirror, Value};
use crate::prelude::*;

/// A message's context. Where it has none, the model ignores the byte too.
pub trait Context: Copy + 'static {
    fn from_byte(byte: u8) -> Self;
}

impl Context for () {
    fn from_byte(_: u8) {}
}

impl Context for u8 {
    fn from_byte(byte: u8) -> Self {
        byte
    }
}

pub trait Subject {
    fn fixed_len(&self) -> Option<usize>;
    fn build(&self, ctx: u8, value: &Value, decoded: &Decoded) -> Option<Box<dyn Message>>;
    /// Also returns how many bytes it took.
    fn decode(&self, ctx: u8, bytes: &'static [u8]) -> Result<(Box<dyn Message>, usize), DecodeError>;
    fn decode_exact(&self, ctx: u8, bytes: &'static [u8]) -> Result<Box<dyn Message>, DecodeError>;
    fn explain(&self, ctx: u8, bytes: &'static [u8]) -> Explanation<'static>;
}

/// A value with its context.
pub trait Message {
    fn reflect(&self, decoded: &mut Decoded) -> Value;
    fn measure(&self) -> Result<usize, EncodeError>;
    fn to_vec(&self) -> Result<Vec<u8>, EncodeError>;
    fn append(&self, out: &mut Vec<u8>) -> Result<usize, EncodeError>;
    fn append_shared(&self, out: &mut BytesMut) -> Result<usize, EncodeError>;
    fn fill(&self, out: &mut [u8]) -> Result<usize, EncodeError>;
}

pub struct Typed<T>(pub PhantomData<T>);

impl<T, C: Context> Subject for Typed<T>
where
    T: Mirror + WireEncode<Context = C> + WireDecode<'static, Context = C>,
{
    fn fixed_len(&self) -> Option<usize> {
        T::FIXED_LEN
    }

    fn build(&self, ctx: u8, value: &Value, decoded: &Decoded) -> Option<Box<dyn Message>> {
        Some(Box::new((T::build(value, decoded)?, C::from_byte(ctx))))
    }

    fn decode(&self, ctx: u8, bytes: &'static [u8]) -> Result<(Box<dyn Message>, usize), DecodeError> {
        let (value, rest) = T::decode_with(C::from_byte(ctx), bytes)?;
        Ok((Box::new((value, C::from_byte(ctx))), bytes.len() - rest.len()))
    }

    fn decode_exact(&self, ctx: u8, bytes: &'static [u8]) -> Result<Box<dyn Message>, DecodeError> {
        Ok(Box::new((T::decode_exact_with(C::from_byte(ctx), bytes)?, C::from_byte(ctx))))
    }

    fn explain(&self, ctx: u8, bytes: &'static [u8]) -> Explanation<'static> {
        explain_with::<T>(C::from_byte(ctx), bytes)
    }
}

impl<T: Mirror + WireEncode<Context = C>, C: Context> Message for (T, C) {
    fn reflect(&self, decoded: &mut Decoded) -> Value {
        self.0.reflect(decoded)
    }

    fn measure(&self) -> Result<usize, EncodeError> {
        self.0.encoded_len_with(self.1)
    }

    fn to_vec(&self) -> Result<Vec<u8>, EncodeError> {
        self.0.encode_to_vec_with(self.1)
    }

    fn append(&self, out: &mut Vec<u8>) -> Result<usize, EncodeError> {
        self.0.encode_with(self.1, out)
    }

    fn append_shared(&self, out: &mut BytesMut) -> Result<usize, EncodeError> {
        self.0.encode_with(self.1, out)
    }

    fn fill(&self, out: &mut [u8]) -> Result<usize, EncodeError> {
        self.0.encode_to_slice_with(self.1, out)
    }
}
