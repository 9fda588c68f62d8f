//! Integers and floats in bulk: a slice of them is its bytes in memory, with each number reversed or not.

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::slice;

use super::{cpu, rarely};
use crate::layout::{SMALL, always_copy};

/// Implemented only below, for types that have no padding and for which every bit pattern is a value. Their sizes are
/// 1, 2, 4, 8 and 16.
pub(crate) trait Primitive {}

macro_rules! primitives {
    ($($number:ty)*) => { $(impl Primitive for $number {})* };
}

primitives!(u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 f32 f64);

/// Proof that `T` is a [`Primitive`], for code that is generic over all types. `K` is its codec.
pub struct Number<T: ?Sized, K> {
    pub(crate) width: usize,
    is_big: fn(K) -> bool,
    number: PhantomData<fn(&T) -> &T>,
}

always_copy!([T: ?Sized, K] Number<T, K>);

impl<T, K> Number<T, K> {
    pub(crate) const fn new(is_big: fn(K) -> bool) -> Self
    where
        T: Primitive,
    {
        Self { width: size_of::<T>(), is_big, number: PhantomData }
    }

    /// The numbers as they are in memory.
    #[inline]
    pub(crate) fn memory(self, numbers: &[T]) -> &[u8] {
        // SAFETY: a primitive has no padding, so all these bytes are initialised. They are borrowed for as long as the
        // numbers are, and need no alignment.
        unsafe { slice::from_raw_parts(numbers.as_ptr().cast(), size_of_val(numbers)) }
    }

    /// Whether the wire has the bytes of each number in the other order than memory does.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn swaps(self, codec: K) -> bool {
        (self.is_big)(codec) != cfg!(target_endian = "big")
    }

    /// Fills `to`, which is as long as `from`, with the same numbers in the other order: the wire's or the memory's.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn convert(self, codec: K, from: &[u8], to: &mut [MaybeUninit<u8>]) {
        let swaps = self.swaps(codec);
        macro_rules! as_unsigned {
            ($($width:literal $int:ty),*) => {
                match size_of::<T>() {
                    $($width if !swaps => convert_each::<$width>(from, to, |bytes| bytes),
                    $width => convert_each(from, to, |bytes| <$int>::from_be_bytes(bytes).to_le_bytes()),)*
                    _ => convert_each::<1>(from, to, |bytes| bytes),
                }
            };
        }
        as_unsigned!(2 u16, 4 u32, 8 u64, 16 u128);
    }

    /// The numbers that `bytes` hold, if there are exactly `N`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn array<const N: usize>(self, codec: K, bytes: &[u8]) -> Option<[T; N]> {
        let mut array = MaybeUninit::<[T; N]>::uninit();
        let bytes = (bytes.len() == size_of::<[T; N]>()).then_some(bytes)?;
        // SAFETY: the array has exactly that many bytes, and nothing else uses it while the slice lives.
        self.convert(codec, bytes, unsafe { slice::from_raw_parts_mut(array.as_mut_ptr().cast(), bytes.len()) });
        // SAFETY: `convert` has initialised every byte, and every bit pattern is a primitive.
        Some(unsafe { array.assume_init() })
    }

    /// The whole numbers that `bytes` hold.
    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn vec(self, codec: K, bytes: &[u8]) -> alloc::vec::Vec<T> {
        let count = bytes.len() / size_of::<T>();
        let (mut vec, bytes) = (alloc::vec::Vec::<T>::with_capacity(count), &bytes[..count * size_of::<T>()]);
        // SAFETY: the capacity is at least that many bytes, and nothing else uses it while the slice lives.
        self.convert(codec, bytes, unsafe { slice::from_raw_parts_mut(vec.as_mut_ptr().cast(), bytes.len()) });
        // SAFETY: `convert` has initialised every byte of `count` numbers, and every bit pattern is a primitive.
        unsafe { vec.set_len(count) };
        vec
    }

    /// `bytes` themselves, for a number of one byte.
    #[cfg(feature = "alloc")]
    #[inline]
    pub(crate) fn borrow(self, bytes: &[u8]) -> Option<&[T]> {
        // SAFETY: a primitive of one byte has the size and alignment of `u8`, and every bit pattern is one.
        (size_of::<T>() == 1).then(|| unsafe { slice::from_raw_parts(bytes.as_ptr().cast(), bytes.len()) })
    }
}

/// Writes every byte of `to`, provided that it is as long as `from` and that this is a multiple of `N`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn convert_each<const N: usize>(from: &[u8], to: &mut [MaybeUninit<u8>], convert: impl Fn([u8; N]) -> [u8; N]) {
    let count = from.len().min(to.len()) / N;
    // SAFETY: `from` has at least `count` arrays, which need no alignment.
    let from = unsafe { slice::from_raw_parts(from.as_ptr().cast::<[u8; N]>(), count) };
    // SAFETY: so has `to`, which is not used again.
    let to = unsafe { slice::from_raw_parts_mut(to.as_mut_ptr().cast::<MaybeUninit<[u8; N]>>(), count) };
    if N == 1 || SMALL {
        return write_each(from, to, &convert);
    }
    // A vector loop takes longer to set up than a few numbers take to write.
    if count <= 4 {
        for index in 0..4 {
            let (Some(slot), Some(number)) = (to.get_mut(index), from.get(index)) else { break };
            slot.write(convert(*number));
        }
        return;
    }
    rarely();
    cpu::widest(
        count * N,
        #[cfg_attr(not(debug_assertions), inline(always))]
        move || {
            // A wide store that crosses a cache line costs two, so the first few numbers go ahead by themselves.
            let ahead = (to.as_ptr().addr().wrapping_neg() % 32 / N).min(from.len()).min(to.len());
            write_each(&from[..ahead], &mut to[..ahead], &convert);
            write_each(&from[ahead..], &mut to[ahead..], &convert);
        },
    );
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn write_each<T: Copy>(from: &[T], to: &mut [MaybeUninit<T>], convert: &impl Fn(T) -> T) {
    for (slot, number) in to.iter_mut().zip(from) {
        slot.write(convert(*number));
    }
}
