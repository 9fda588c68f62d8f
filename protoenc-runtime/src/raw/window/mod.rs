//! The write cursor.

mod open;
mod put;

use core::marker::PhantomData;
use core::slice;

#[cfg(feature = "alloc")]
pub(crate) use open::allocate;
pub(crate) use open::{NotAppended, append, overwrite};

use super::cpu::Shuffles;

/// Makes `'w` invariant, so that it cannot be lengthened or shortened to match another.
type Brand<'w> = PhantomData<fn(&'w ()) -> &'w ()>;

/// A write-only view of some memory, filled from the front.
///
/// Invariants:
///
/// 1. For `'w`, nothing else uses the memory that the window was opened on, which is writable and lies in one
///    allocation. Its first `len` bytes end at `end`, and each live [`Excess`] stands for that many more.
/// 2. `-len <= cursor <= 0`.
/// 3. The bytes from `end - len` up to `end + cursor` are initialised. A byte stays so even if the cursor or the end
///    moves back over it.
/// 4. `end - len` never changes, and no other window has the lifetime `'w`; `open.rs` has the argument.
///
/// Counting from the end makes one register both the position and the room left. A bounds check is then a comparison
/// with a constant, which the optimiser can prove from an earlier one.
pub(crate) struct Window<'w> {
    end: *mut u8,
    cursor: isize,
    len: usize,
    shuffles: Shuffles,
    brand: Brand<'w>,
}

/// Bytes that the window `'w` has written, to be filled in later. They are zeros unless they have been used before.
pub(crate) struct Zeros<'w> {
    start: *mut u8,
    len: usize,
    brand: Brand<'w>,
}

/// Room that has been taken from the end of the window `'w`. It can be given back once, as it is not `Copy`.
pub(crate) struct Excess<'w>(usize, Brand<'w>);

impl Zeros<'_> {
    pub(crate) const NONE: Self = Self { start: core::ptr::dangling_mut(), len: 0, brand: PhantomData };
}

impl Excess<'_> {
    pub(crate) const NONE: Self = Self(0, PhantomData);
}

impl<'w> Window<'w> {
    /// Finds out what the processor can do. `false` for an x86-64 one without SSSE3.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn tune(&mut self) -> bool {
        self.shuffles = Shuffles::detect();
        !self.shuffles.are_lacking()
    }

    /// For each of `indexes`, that byte of the little-endian `words`. `None` unless the processor is an x86-64
    /// one, and has been asked what it can do.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn shuffle(&self, words: [u64; 2], indexes: [u8; 16]) -> Option<[u8; 16]> {
        self.shuffles.shuffle(words, indexes)
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// How many bytes are written.
    #[inline]
    pub(crate) fn position(&self) -> usize {
        self.len.wrapping_add_signed(self.cursor)
    }

    /// The cursor after `len` more bytes, if they fit.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn after(&self, len: usize) -> Option<isize> {
        // SAFETY: the cursor is not positive (2) and the length is not negative, so their sum cannot overflow.
        let next = unsafe { self.cursor.unchecked_add(isize::try_from(len).ok()?) };
        (next <= 0).then_some(next)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn fits(&self, len: usize) -> bool {
        self.after(len).is_some()
    }

    /// Whether `head` bytes and then `tail` bytes fit. The optimiser can drop the check of each after this one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn fits_both(&self, head: u8, tail: usize) -> bool {
        let Ok(tail) = isize::try_from(tail) else { return false };
        // SAFETY: the cursor is not positive (2) and `tail` is not negative, so their sum cannot overflow.
        let fits = unsafe { self.cursor.unchecked_add(tail) } <= -isize::from(head);
        if fits {
            // SAFETY: `cursor + tail <= -head`, and `tail` is not negative.
            unsafe { core::hint::assert_unchecked(self.cursor <= -isize::from(head)) };
        }
        fits
    }

    #[inline]
    fn next_byte(&self) -> *mut u8 {
        // SAFETY: by (2) the result is in the window or at its end, so by (1) it is in the same allocation.
        unsafe { self.end.offset(self.cursor) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn written(&mut self) -> &mut [u8] {
        // SAFETY: these bytes are the window's own (1) and initialised (3). The result borrows `self` mutably, so
        // nothing else can reach them, and it can store only initialised bytes.
        unsafe { slice::from_raw_parts_mut(self.end.wrapping_sub(self.len), self.position()) }
    }

    /// Forgets what was written from `position` on.
    #[inline]
    pub(crate) fn rewind(&mut self, position: usize) {
        // It goes back by at most `position()`, so (2) holds, and (3) covers fewer bytes.
        self.cursor -= self.position().saturating_sub(position) as isize;
    }

    /// Writes zeros that can be found again without a bounds check.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn leave_zeros(&mut self, len: usize) -> Option<Zeros<'w>> {
        let start = self.next_byte();
        self.put_zeros(len).map(|()| Zeros { start, len, brand: PhantomData })
    }

    /// The `len` bytes at `position`, if they have been written.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn written_at(&mut self, position: usize, len: usize) -> Option<Zeros<'w>> {
        // The pointer comes from `end`, so that it outlasts the borrow of the slice that vouches for the range.
        let start = self.end.wrapping_sub(self.len).wrapping_add(position);
        self.written().get(position..)?.get(..len).map(|_| Zeros { start, len, brand: PhantomData })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn revisit(&mut self, zeros: &Zeros<'w>) -> &mut [u8] {
        // SAFETY: `NONE` is an empty slice. By (4) any others were before this very window's cursor, so they are in
        // its memory (1) and still initialised (3). The result borrows `self` mutably, so nothing else can reach them.
        unsafe { slice::from_raw_parts_mut(zeros.start, zeros.len) }
    }

    /// Leaves room for at most `room` more bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn narrow(&mut self, room: usize) -> Excess<'w> {
        // At most `-cursor` bytes go, so (2) still holds; the start and the position stay as they are.
        let excess = self.cursor.unsigned_abs().saturating_sub(room);
        (self.end, self.len) = (self.end.wrapping_sub(excess), self.len - excess);
        self.cursor += excess as isize;
        Excess(excess, PhantomData)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn widen(&mut self, Excess(excess, _): Excess<'w>) {
        // By (4) this very window gave those bytes up, and it gets them back once. So it stays within its memory (1).
        (self.end, self.len) = (self.end.wrapping_add(excess), self.len + excess);
        self.cursor -= excess as isize;
    }
}
