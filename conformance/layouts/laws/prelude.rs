//! What generated layouts name, and the codecs and types that a user might have written for them.

pub use std::borrow::Cow;
pub use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasherDefault, Hasher};
pub use std::net::Ipv4Addr;
pub use std::num::NonZeroU16;
pub use std::sync::Arc;

pub use arrayvec::{ArrayString, ArrayVec};
pub use bytes::Bytes;
pub use protoenc::*;
pub use smallvec::SmallVec;

pub(crate) use crate::mirror::mirror;

#[derive(WireEncode, WireDecode, Clone, Copy, Debug)]
pub enum Color {
    Red = 1,
    Green,
    Blue,
}

#[derive(WireEncode, WireDecode, Clone, Copy, Debug)]
#[wire(big)]
pub struct Id(pub u16);

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug)]
    pub struct Flags: u16 { const KNOWN = 1; }
}

/// A type that protoenc knows nothing of, and that has to be sent `via` what it holds.
#[derive(Clone, Debug, Default)]
pub struct Wrapped<T>(pub T);

impl<T: Clone> Wrapped<T> {
    pub fn get(&self) -> T {
        self.0.clone()
    }
}

/// Gives every key the same hash, so that a small table lists its keys in the order in which they came.
pub type Colliding = BuildHasherDefault<Constant>;

#[derive(Default)]
pub struct Constant;

impl Hasher for Constant {
    fn write(&mut self, _: &[u8]) {}

    fn finish(&self) -> u64 {
        0
    }
}

/// Leaves `ONE_PASS` unset, so that a message with it is always measured first.
pub struct Inverted;

impl<C> FieldEncode<u16, C> for Inverted {
    fn encoded_len(_: &u16, _: C) -> Result<usize, EncodeError> {
        Ok(2)
    }

    fn encode(value: &u16, _: C, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.put_array((!value).to_be_bytes())
    }
}

impl<'de, C> FieldDecode<'de, u16, C> for Inverted {
    fn decode(_: C, reader: &mut Reader<'de>) -> Result<u16, DecodeError> {
        Ok(!u16::from_be_bytes(reader.take_array()?))
    }
}

pub struct Escaped;

impl<C> IntCodec<C> for Escaped {
    type Value = u16;

    const ONE_PASS: bool = true;

    fn encoded_len(value: u16, _: C) -> Result<usize, EncodeError> {
        Ok(if value < 255 { 1 } else { 3 })
    }

    fn encode(value: u16, _: C, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.put_u8(value.min(255) as u8)?;
        if value < 255 { Ok(()) } else { writer.put_array(value.to_be_bytes()) }
    }

    fn decode(_: C, reader: &mut Reader<'_>) -> Result<u16, DecodeError> {
        match reader.take_u8()? {
            255 => reader.take_array().map(u16::from_be_bytes),
            byte => Ok(byte.into()),
        }
    }
}

pub struct Rolling(u16);

impl<C> Checksum<C> for Rolling {
    type Value = u16;

    fn new(_: C) -> Self {
        Self(7)
    }

    fn update(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |sum, byte| sum.wrapping_mul(31).wrapping_add((*byte).into()));
    }

    fn finish(self) -> u16 {
        self.0
    }
}
