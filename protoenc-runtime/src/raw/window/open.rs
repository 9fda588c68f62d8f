//! The functions that open a window, and commit what was written to it.
//!
//! # Why a closure gives back the window that it got
//!
//! What gets committed depends on the window that comes back, so that must be the one that went in. Each closure has
//! the type `for<'w> FnOnce(Window<'w>, &'w X) -> (Window<'w>, R)`. It has to compile for every `'w`, and `Window` is
//! invariant, so no window, `Zeros` or `Excess` from elsewhere has the type that it needs. Nor can it keep its own:
//! `R` and all that the closure captures are named outside the `for<'w>`.
//!
//! `extra: &X` is there so that a cursor can hold a window and a reference under one lifetime. It is reborrowed for
//! `'w`, so the closure may assume `X: 'w`. If `X` names the lifetime `'a` of an outer window, that gives `'a: 'w`. To
//! mix the two windows up, the closure would need `'w: 'a` as well, which nothing provides.

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::slice;

use super::Window;
use crate::raw::Sink;
use crate::raw::cpu::Shuffles;

/// Runs `write` on a window over `room`. Also says how many bytes it initialised, from the first on.
#[cfg_attr(not(debug_assertions), inline(always))]
fn fill<X, R>(
    room: &mut [MaybeUninit<u8>],
    extra: &X,
    write: impl for<'w> FnOnce(Window<'w>, &'w X) -> (Window<'w>, R),
) -> (usize, R) {
    // The slice is borrowed mutably for the whole call, and has at most `isize::MAX` bytes.
    let (end, len) = (room.as_mut_ptr_range().end.cast(), room.len());
    let window = Window { end, cursor: -(len as isize), len, shuffles: Shuffles::AT_COMPILE_TIME, brand: PhantomData };
    let (window, result) = write(window, extra);
    (window.position(), result)
}

pub(crate) enum NotAppended {
    NoRoom,
    Declined,
}

/// Runs `write` on up to `max_len` bytes of the sink's room, which it first reserves if told to. If `write` gives `true`,
/// this commits what it wrote. The result is the length of that.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn append<S: Sink + ?Sized, X>(
    sink: &mut S,
    max_len: usize,
    reserves: bool,
    extra: &X,
    write: impl for<'w> FnOnce(Window<'w>, &'w X) -> (Window<'w>, bool),
) -> Result<usize, NotAppended> {
    let room = if reserves { sink.reserve(max_len).and_then(|room| room.get_mut(..max_len)) } else { sink.spare() };
    let room = room.ok_or(NotAppended::NoRoom)?;
    let len = room.len().min(max_len);
    let (written, true) = fill(&mut room[..len], extra, write) else { return Err(NotAppended::Declined) };
    // SAFETY:
    // - The last use of the sink was `reserve` or `spare`: it has been borrowed mutably ever since.
    // - The window began at the start of that room, and its first `written` bytes are initialised.
    unsafe { sink.commit(written) };
    Ok(written)
}

/// An empty vector with room for exactly `len` bytes. `try_reserve_exact` takes some 60 instructions more.
#[cfg(feature = "alloc")]
#[inline]
pub(crate) fn allocate(len: usize) -> Option<alloc::vec::Vec<u8>> {
    if len == 0 {
        return Some(alloc::vec::Vec::new());
    }
    let layout = alloc::alloc::Layout::array::<u8>(len).ok()?;
    // SAFETY: the layout's size is not zero.
    let start = core::ptr::NonNull::new(unsafe { alloc::alloc::alloc(layout) })?;
    // SAFETY: the global allocator has just given this block, with the layout of `len` bytes, which is at most
    // `isize::MAX`. Nothing else owns it, and none of it is claimed to be initialised.
    Some(unsafe { alloc::vec::Vec::from_raw_parts(start.as_ptr(), 0, len) })
}

/// Runs `write` on a window over `bytes`. Also says whether it filled all of them.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn overwrite<X, R>(
    bytes: &mut [u8],
    extra: &X,
    write: impl for<'w> FnOnce(Window<'w>, &'w X) -> (Window<'w>, R),
) -> (bool, R) {
    // SAFETY: `MaybeUninit<u8>` has the layout of `u8`, and `bytes` is not used while the new slice lives. A window
    // stores only initialised bytes, so `bytes` is still initialised afterwards, even after a panic.
    let room = unsafe { slice::from_raw_parts_mut(bytes.as_mut_ptr().cast(), bytes.len()) };
    let (written, result) = fill(room, extra, write);
    (written == room.len(), result)
}

impl Window<'_> {
    /// Runs `write` on a copy of this window and takes over its progress. A function that is not inlined gets the
    /// copy, so that the original's address does not escape and it can stay in registers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn lend<X, R>(
        &mut self,
        extra: &X,
        write: impl for<'v> FnOnce(Window<'v>, &'v X) -> (Window<'v>, R),
    ) -> R {
        // `self` is borrowed mutably for the whole call, so the copy is the only user of the memory.
        let Self { end, cursor, len, shuffles, .. } = *self;
        let (copy, result) = write(Window { end, cursor, len, shuffles, brand: PhantomData }, extra);
        // What comes back is the copy, with the same start (4), so (3) carries over. It can regain only the room that it
        // gave up itself, so its position is within this window (2).
        self.cursor = copy.position() as isize - len as isize;
        result
    }
}
