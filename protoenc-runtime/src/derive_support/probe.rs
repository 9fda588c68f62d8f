//! Questions that generated code asks the compiler, because a macro cannot see types.

use core::marker::PhantomData;

use crate::decode::Decode;
use crate::encode::Encode;
use crate::layout::{Flow, Shape};

pub struct Constants {
    pub shape: Shape,
    pub magic: &'static [u8],
    pub flow: Flow,
}

/// The constants of a codec whose type cannot be written, inferred from a closure that would make one.
pub struct Encoding<T: ?Sized, C>(PhantomData<C>, PhantomData<T>);

impl<T: ?Sized, C> Encoding<T, C> {
    pub const fn of<K>(_codec: &impl FnOnce() -> K) -> Constants
    where
        T: Encode<K, C>,
    {
        Constants { shape: T::SHAPE, magic: T::MAGIC, flow: T::FLOW }
    }
}

/// As [`Encoding`].
pub struct Decoding<'de, T, C>(PhantomData<(&'de (), T, C)>);

impl<'de, T, C> Decoding<'de, T, C> {
    pub const fn of<K>(_codec: &impl FnOnce() -> K) -> Constants
    where
        T: Decode<'de, K, C>,
    {
        Constants { shape: T::SHAPE, magic: T::MAGIC, flow: T::FLOW }
    }
}

/// A value for those closures, which are never called.
pub fn never<T>() -> T {
    unreachable!()
}
