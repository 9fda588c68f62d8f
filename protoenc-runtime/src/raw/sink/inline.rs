//! The vectors of heapless, arrayvec and smallvec: as outputs, and filled with numbers in bulk.

use core::mem::MaybeUninit;
use core::slice;

use super::Sink;
use crate::raw::Number;

/// A vector with room after its elements.
///
/// # Safety
///
/// [`room`](Self::room) returns memory that directly follows the elements and is visible in no other way, and
/// [`extend_over`](Self::extend_over) appends the first elements of that same memory.
pub(crate) unsafe trait Vector<T> {
    /// All the room that there is, after growing to at least `count` elements of it if the vector can.
    fn room(&mut self, count: usize) -> &mut [MaybeUninit<T>];

    /// # Safety
    ///
    /// The last use of the vector was a call of `room`, and the first `count` elements of its result are initialised.
    unsafe fn extend_over(&mut self, count: usize);
}

impl<T, K> Number<T, K> {
    /// The whole numbers that `bytes` hold, if the vector has room for them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn collect<V: Vector<T> + Default>(self, codec: K, bytes: &[u8]) -> Option<V> {
        let (mut vector, count) = (V::default(), bytes.len() / size_of::<T>());
        let (room, bytes) = (vector.room(count).get_mut(..count)?, &bytes[..count * size_of::<T>()]);
        // SAFETY: `room` is `count` elements, which is exactly that many bytes. They need no alignment and no value, and
        // `room` is not used while the new slice lives.
        self.convert(codec, bytes, unsafe { slice::from_raw_parts_mut(room.as_mut_ptr().cast(), bytes.len()) });
        // SAFETY:
        // - The last use of the vector was `room`.
        // - `convert` has initialised every byte of its first `count` elements.
        // - `self` proves that `T` is a primitive, for which every bit pattern is a value.
        unsafe { vector.extend_over(count) };
        Some(vector)
    }
}

/// Makes a sink of a [`Vector`] of bytes.
macro_rules! sink {
    ([$($generics:tt)*] $type:ty) => {
        // SAFETY: `Vector` promises of `room` and `extend_over` what `Sink` asks of these calls.
        unsafe impl<$($generics)*> Sink for $type {
            #[inline]
            fn reserve(&mut self, len: usize) -> Option<&mut [MaybeUninit<u8>]> {
                Some(self.room(len)).filter(|room| room.len() >= len)
            }

            #[inline]
            fn spare(&mut self) -> Option<&mut [MaybeUninit<u8>]> {
                Some(self.room(0))
            }

            #[inline]
            unsafe fn commit(&mut self, len: usize) {
                // SAFETY: the last use was `reserve` or `spare`, and so `room`. The caller initialised `len` bytes of it.
                unsafe { self.extend_over(len) }
            }
        }
    };
}

#[cfg(feature = "heapless")]
// SAFETY: the spare capacity follows the elements, and only `set_len` makes it visible.
unsafe impl<T, L: heapless::LenType, S: heapless::vec::VecStorage<T> + ?Sized> Vector<T>
    for heapless::vec::VecInner<T, L, S>
{
    #[inline]
    fn room(&mut self, _: usize) -> &mut [MaybeUninit<T>] {
        self.spare_capacity_mut()
    }

    #[inline]
    unsafe fn extend_over(&mut self, count: usize) {
        // SAFETY: the caller initialised `count` elements of the spare capacity. The sum is within the capacity, which
        // heapless checks against `L` at compile time.
        unsafe { self.set_len(self.len() + count) }
    }
}

#[cfg(feature = "heapless")]
sink!([L: heapless::LenType, S: heapless::vec::VecStorage<u8> + ?Sized] heapless::vec::VecInner<u8, L, S>);

#[cfg(feature = "arrayvec")]
// SAFETY: the spare capacity follows the elements, and only `set_len` makes it visible.
unsafe impl<T, const N: usize> Vector<T> for arrayvec::ArrayVec<T, N> {
    #[inline]
    fn room(&mut self, _: usize) -> &mut [MaybeUninit<T>] {
        self.spare_capacity_mut()
    }

    #[inline]
    unsafe fn extend_over(&mut self, count: usize) {
        // SAFETY: the caller initialised `count` elements of the spare capacity.
        unsafe { self.set_len(self.len() + count) }
    }
}

#[cfg(feature = "arrayvec")]
sink!([const N: usize] arrayvec::ArrayVec<u8, N>);

#[cfg(feature = "smallvec")]
// SAFETY: `room` is the capacity beyond the elements, and only `set_len` makes it visible.
unsafe impl<A: smallvec::Array> Vector<A::Item> for smallvec::SmallVec<A> {
    #[inline]
    fn room(&mut self, count: usize) -> &mut [MaybeUninit<A::Item>] {
        if self.try_reserve(count).is_err() {
            return &mut [];
        }
        let (len, spare) = (self.len(), self.capacity() - self.len());
        // SAFETY:
        // - `as_mut_ptr` is smallvec's own, which points to the whole capacity, inline or on the heap. `len` is within that.
        // - The `spare` elements after the first `len` are aligned, need no value, and belong to nothing else.
        // - The slice borrows the vector mutably, so it neither moves nor grows while the slice lives.
        unsafe { slice::from_raw_parts_mut(self.as_mut_ptr().wrapping_add(len).cast(), spare) }
    }

    #[inline]
    unsafe fn extend_over(&mut self, count: usize) {
        // SAFETY: the caller initialised `count` elements of the spare capacity.
        unsafe { self.set_len(self.len() + count) }
    }
}

#[cfg(feature = "smallvec")]
sink!([A: smallvec::Array<Item = u8>] smallvec::SmallVec<A>);
