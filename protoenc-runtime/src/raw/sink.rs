//! Outputs that grow.

#[cfg(any(feature = "arrayvec", feature = "heapless", feature = "smallvec"))]
mod inline;

use core::mem::MaybeUninit;

/// A contiguous buffer that [`encode`](crate::WireEncode::encode) can append to.
///
/// `Vec<u8>` and `BytesMut` are sinks, and so are the byte vectors of heapless, arrayvec and smallvec. One that is too full
/// for a message gives [`OutOfMemory`](crate::EncodeErrorKind::OutOfMemory).
///
/// # Safety
///
/// [`reserve`](Self::reserve) and [`spare`](Self::spare) must return the memory that directly follows the contents, and
/// [`commit`](Self::commit) must append the first bytes of that same memory. Whoever gets it may leave
/// anything there, uninitialised bytes included, so it must not be visible in any other way.
///
/// ```
/// use core::mem::MaybeUninit;
/// use protoenc::{Sink, WireEncode};
///
/// struct Stack {
///     bytes: [MaybeUninit<u8>; 64],
///     len: usize,
/// }
///
/// // SAFETY: `reserve` returns the bytes after the first `len`, and `commit` moves `len` over them.
/// unsafe impl Sink for Stack {
///     fn reserve(&mut self, len: usize) -> Option<&mut [MaybeUninit<u8>]> {
///         self.bytes[self.len..].get_mut(..len)
///     }
///
///     unsafe fn commit(&mut self, len: usize) {
///         self.len += len;
///     }
/// }
///
/// let mut stack = Stack { bytes: [MaybeUninit::uninit(); 64], len: 0 };
/// assert_eq!([1u8; 40].encode(&mut stack)?, 40);
/// assert!([1u8; 40].encode(&mut stack).is_err());
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an output that can grow",
    note = "`encode` takes a `Vec<u8>`, or a byte vector of `bytes`, `heapless`, `arrayvec` or `smallvec` with the feature of that name",
    note = "for a slice, call `encode_to_slice`"
)]
pub unsafe trait Sink {
    /// Makes room for at least `len` more bytes and returns it, or `None` if there cannot be that much.
    fn reserve(&mut self, len: usize) -> Option<&mut [MaybeUninit<u8>]>;

    /// The room that there is already. A message that fits it is written without being sized first, which is faster;
    /// with `None`, every message is sized and calls [`reserve`](Self::reserve).
    #[inline]
    fn spare(&mut self) -> Option<&mut [MaybeUninit<u8>]> {
        None
    }

    /// Appends the first `len` bytes of the room that `reserve` or `spare` returned.
    ///
    /// # Safety
    ///
    /// The last use of the sink was a call of one of those, and the first `len` bytes of its result are initialised.
    unsafe fn commit(&mut self, len: usize);
}

// SAFETY: all calls go to the same sink.
unsafe impl<S: Sink + ?Sized> Sink for &mut S {
    #[inline]
    fn reserve(&mut self, len: usize) -> Option<&mut [MaybeUninit<u8>]> {
        S::reserve(self, len)
    }

    #[inline]
    fn spare(&mut self) -> Option<&mut [MaybeUninit<u8>]> {
        S::spare(self)
    }

    #[inline]
    unsafe fn commit(&mut self, len: usize) {
        // SAFETY: the caller's promise is about the sink behind the reference.
        unsafe { S::commit(self, len) }
    }
}

#[cfg(feature = "alloc")]
// SAFETY: the spare capacity follows the contents, and only `set_len` makes it visible.
unsafe impl Sink for alloc::vec::Vec<u8> {
    #[inline]
    fn reserve(&mut self, len: usize) -> Option<&mut [MaybeUninit<u8>]> {
        if self.capacity() - self.len() < len {
            grow(self, len)?;
        }
        self.spare()
    }

    #[inline]
    fn spare(&mut self) -> Option<&mut [MaybeUninit<u8>]> {
        Some(self.spare_capacity_mut())
    }

    #[inline]
    unsafe fn commit(&mut self, len: usize) {
        // SAFETY: the caller initialised `len` bytes of the spare capacity.
        unsafe { self.set_len(self.len() + len) }
    }
}

#[cfg(feature = "alloc")]
#[cold]
#[inline(never)]
fn grow(vec: &mut alloc::vec::Vec<u8>, len: usize) -> Option<()> {
    vec.try_reserve(len).ok()
}

#[cfg(feature = "bytes")]
// SAFETY: the spare capacity follows the contents, and only `set_len` makes it visible.
unsafe impl Sink for bytes::BytesMut {
    #[inline]
    fn reserve(&mut self, len: usize) -> Option<&mut [MaybeUninit<u8>]> {
        if self.capacity() - self.len() < len {
            grow_shared(self, len)?;
        }
        self.spare()
    }

    #[inline]
    fn spare(&mut self) -> Option<&mut [MaybeUninit<u8>]> {
        Some(self.spare_capacity_mut())
    }

    #[inline]
    unsafe fn commit(&mut self, len: usize) {
        // SAFETY: the caller initialised `len` bytes of the spare capacity.
        unsafe { self.set_len(self.len() + len) }
    }
}

/// `BytesMut::reserve` aborts when memory is refused, so a large buffer is first allocated as a `Vec`, which can fail.
#[cfg(feature = "bytes")]
#[cold]
#[inline(never)]
fn grow_shared(buffer: &mut bytes::BytesMut, len: usize) -> Option<()> {
    const LARGE: usize = 1 << 26;
    if len < LARGE {
        buffer.reserve(len);
    } else if !buffer.try_reclaim(len) {
        let mut grown = alloc::vec::Vec::new();
        grown.try_reserve_exact(buffer.len().checked_add(len.max(buffer.len()))?).ok()?;
        grown.extend_from_slice(buffer);
        *buffer = bytes::Bytes::from(grown).into();
        buffer.reserve(len);
    }
    Some(())
}
