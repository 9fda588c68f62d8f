//! The stores. Each checks its own bounds, and moves the cursor only over bytes that it has initialised.

use core::marker::PhantomData;
use core::slice;

use super::Window;
use crate::layout::SMALL;
use crate::raw::Number;
use crate::raw::copy::copy;

// "They fit" below means that `after` has accepted their length. By the window's invariants, that many bytes at
// `next_byte()` are then writable. No argument can overlap them, since only a borrow of `self` reaches a window's memory.
impl Window<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_array<const N: usize>(&mut self, bytes: [u8; N]) -> Option<()> {
        let next = self.after(N)?;
        // SAFETY: they fit, and an array of bytes needs no alignment.
        unsafe { self.next_byte().cast::<[u8; N]>().write(bytes) };
        self.cursor = next;
        Some(())
    }

    /// Writes the first `len` of `bytes` as one store of them all, since whatever is written next replaces the surplus.
    /// `None` if they do not all fit.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_leading<const N: usize>(&mut self, bytes: [u8; N], len: usize) -> Option<()> {
        let start = self.cursor;
        self.put_array(bytes)?;
        self.cursor = start + len.min(N) as isize;
        Some(())
    }

    /// Writes the lowest `len` bytes of `word` and touches no others, as two or three stores that overlap. `None`
    /// unless `len` is 1 to 8.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_exactly(&mut self, word: u64, len: usize) -> Option<()> {
        let next = self.after(len).filter(|_| matches!(len, 1..=8))?;
        let (start, from) = (self.next_byte(), |offset: usize| word >> (8 * offset));
        if len >= 4 {
            for offset in [0, len - 4] {
                // SAFETY: `len` bytes fit. Of 4 to 8, the first 4 and the last 4 are inside, and meet.
                unsafe { start.wrapping_add(offset).cast::<[u8; 4]>().write((from(offset) as u32).to_le_bytes()) };
            }
        } else {
            for offset in [0, len / 2, len - 1] {
                // SAFETY: `len` bytes fit. Each offset is below `len`, and as that is 1 to 3 they are all of its offsets.
                unsafe { start.wrapping_add(offset).write(from(offset) as u8) };
            }
        }
        self.cursor = next;
        Some(())
    }

    /// For a length that varies, and is often short.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_bytes(&mut self, bytes: &[u8]) -> Option<()> {
        let next = self.after(bytes.len())?;
        // SAFETY: they fit.
        unsafe { copy::<false>(bytes, self.next_byte()) };
        self.cursor = next;
        Some(())
    }

    /// For a length that the optimiser knows, or one that is seldom short.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_block(&mut self, bytes: &[u8]) -> Option<()> {
        let next = self.after(bytes.len())?;
        // SAFETY: they fit.
        unsafe { self.next_byte().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        self.cursor = next;
        Some(())
    }

    /// Writes `text` and a NUL, and says whether `text` has a NUL of its own.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_cstr(&mut self, text: &[u8]) -> Option<bool> {
        let nul = self.after(text.len()).filter(|nul| *nul < 0)?;
        // SAFETY: they fit.
        let has_nul = unsafe { copy::<true>(text, self.next_byte()) };
        self.cursor = nul;
        self.put_array([0]).map(|()| has_nul)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_zeros(&mut self, len: usize) -> Option<()> {
        let next = self.after(len)?;
        // SAFETY: they fit.
        unsafe { self.next_byte().write_bytes(0, len) };
        self.cursor = next;
        Some(())
    }

    /// Moves the bytes from `position` on by `len`. Those that they leave hold any initialised value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn insert(&mut self, position: usize, len: usize) -> Option<()> {
        let moved = self.position().checked_sub(position)?;
        if len == 1 { self.put_array([0]) } else { self.put_zeros(len) }?;
        let bytes = self.written().get_mut(position..)?;
        if SMALL {
            // Two reversals take far less flash than `memmove`.
            bytes.get_mut(..moved)?.reverse();
            bytes.reverse();
        } else {
            let start = bytes.as_mut_ptr();
            // SAFETY: `bytes` is the `moved` bytes and the `len` that have just been put, so both ranges are inside it.
            unsafe { start.wrapping_add(len).copy_from(start, moved) };
        }
        Some(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_numbers<T, K>(&mut self, number: Number<T, K>, codec: K, numbers: &[T]) -> Option<()> {
        let bytes = number.memory(numbers);
        let next = self.after(bytes.len())?;
        // SAFETY: they fit, and the slice is the only access to them while it lives. `convert` initialises them all.
        number.convert(codec, bytes, unsafe { slice::from_raw_parts_mut(self.next_byte().cast(), bytes.len()) });
        self.cursor = next;
        Some(())
    }

    /// Runs `write` for each item on a window that ends `size` bytes further on, under one bounds check. If `size` is a
    /// constant, so is the room in each. Stops with the index of an item that fails or leaves room.
    ///
    /// Those windows are opened as in `open.rs`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_records<T, X>(
        &mut self,
        items: &[T],
        size: usize,
        extra: &X,
        mut write: impl for<'v> FnMut(usize, &T, Window<'v>, &'v X) -> (Window<'v>, bool),
    ) -> Option<Result<(), usize>> {
        let next = self.after(items.len().checked_mul(size)?)?;
        let (mut end, mut len, shuffles) = (self.next_byte(), self.position(), self.shuffles);
        for (index, item) in items.iter().enumerate() {
            // SAFETY: `size` bytes fit for each item, so the pointer stays in this window or at its end.
            end = unsafe { end.add(size) };
            len += size;
            // All that is before this item is initialised, since the loop ends at the first one that is not full. The
            // position proves that, because the window that comes back is the one that went in (4).
            let window = Window { end, cursor: -(size as isize), len, shuffles, brand: PhantomData };
            let (window, is_ok) = write(index, item, window, extra);
            if !is_ok || window.position() != len {
                return Some(Err(index));
            }
        }
        self.cursor = next;
        Some(Ok(()))
    }
}
