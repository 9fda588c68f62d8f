//! The primitives. Each adds its length in the size pass, and stores its bytes in the write pass.

use super::output::{NO_LIMIT, Total, WIDE_TOTALS};
use super::{Output, Pass};
use crate::error::{Cause, EncodeErrorKind, Outcome, Step, Stop};
use crate::layout::SMALL;
use crate::raw::{Number, rarely};

impl<P: Pass> Output<'_, P> {
    /// Adds to the size, in the size pass, for values that it does not visit. They may depend on their position.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn add(&mut self, len: usize) -> Outcome {
        self.pin();
        self.add_checked(len)
    }

    #[cfg_attr(not(any(debug_assertions, small)), inline(always))]
    fn add_checked(&mut self, len: usize) -> Outcome {
        self.reach(self.state.total.saturating_add(len as Total))
    }

    /// Adds bytes that are in memory. With 64 bits, those cannot carry the total all the way round.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add_bytes(&mut self, len: usize) -> Outcome {
        if Total::BITS < 64 { self.add_checked(len) } else { self.reach(self.state.total.wrapping_add(len as Total)) }
    }

    /// The same for a constant or a tiny size. With 64 bits it would take 2^47 small ones to wrap the total, so they go
    /// unchecked, and a run of them folds into one addition.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn add_small(&mut self, len: usize) -> Outcome {
        if Total::BITS < 64 || len > 0xffff || self.state.limit != NO_LIMIT {
            return self.add_checked(len);
        }
        self.state.total = self.state.total.wrapping_add(len as Total);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reach(&mut self, total: Total) -> Outcome {
        self.state.total = total;
        // Whoever sets a lower limit says what it means to pass it.
        let limit = match self.state.limit {
            _ if self.glances() => Total::MAX,
            NO_LIMIT if WIDE_TOTALS => Total::MAX / 2,
            limit => limit as Total,
        };
        if total <= limit { Ok(()) } else { Err(self.fail(Cause::Bare(EncodeErrorKind::Overflow))) }
    }

    /// The one bounds check for a run of `len` bytes that starts at `site`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn require(&mut self, site: u16, len: usize) -> Outcome {
        if SMALL { Ok(()) } else { self.at(site).require_here(len) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn require_here(&self, len: usize) -> Outcome {
        self.confirm(SMALL || len == 0 || self.window.fits(len))
    }

    /// The one bounds check for a prefix and its payload.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn require_both(&mut self, width: usize, len: usize) -> Outcome {
        let (Ok(width), false) = (u8::try_from(width), SMALL) else { return Ok(()) };
        self.confirm(self.window.fits_both(width, len))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_array<const N: usize>(&mut self, bytes: [u8; N]) -> Outcome {
        if SMALL {
            return if N == 1 { self.put_byte(bytes[0]) } else { self.put_outlined(&bytes) };
        }
        if self.sizes() { self.add_small(N) } else { stored(self.window.put_array(bytes)) }
    }

    /// For a length that varies, and is often short.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_bytes(&mut self, bytes: &[u8]) -> Outcome {
        if SMALL {
            return self.put_outlined(bytes);
        }
        if self.sizes() { self.add_bytes(bytes.len()) } else { stored(self.window.put_bytes(bytes)) }
    }

    /// For a length that is constant, or seldom short.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_block(&mut self, bytes: &[u8]) -> Outcome {
        if SMALL {
            return self.put_outlined(bytes);
        }
        if self.sizes() { self.add_small(bytes.len()) } else { stored(self.window.put_block(bytes)) }
    }

    /// In a small build, a tag or a length then costs its caller no more than a register.
    #[inline(never)]
    fn put_byte(&mut self, byte: u8) -> Outcome {
        self.put_outlined(&[byte])
    }

    #[inline(never)]
    fn put_outlined(&mut self, bytes: &[u8]) -> Outcome {
        if self.sizes() { self.add_checked(bytes.len()) } else { stored(self.window.put_block(bytes)) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put_zeros(&mut self, len: usize) -> Outcome {
        if self.sizes() { self.add_small(len) } else { stored(self.window.put_zeros(len)) }
    }

    /// The same for a length that a `usize` may not hold.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_padding(&mut self, len: u64) -> Outcome {
        match usize::try_from(len) {
            Err(_) if WIDE_TOTALS && self.sizes() => self.reach(self.state.total.saturating_add(len as Total)),
            len => self.put_zeros(len.unwrap_or(usize::MAX)),
        }
    }

    /// Writes the first `len` of `bytes`. What is written next has to cover the rest of them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_leading<const N: usize>(&mut self, bytes: [u8; N], len: usize) -> Outcome {
        if self.sizes() { self.add_small(len) } else { stored(self.window.put_leading(bytes, len)) }
    }

    /// Writes the lowest `len` bytes of `word`, lowest first; `len` is 1 to 8.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_word(&mut self, word: u64, len: usize) -> Outcome {
        if self.sizes() || (!self.state.rules.keeps_tail && self.window.fits(8)) {
            return self.put_leading(word.to_le_bytes(), len);
        }
        if !self.state.rules.keeps_tail {
            rarely();
        }
        stored(self.window.put_exactly(word, len))
    }

    /// Writes `text` and a NUL, and says whether `text` has a NUL of its own.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_cstr(&mut self, text: &[u8]) -> Outcome<bool> {
        if self.sizes() { self.add_bytes(text.len() + 1).map(|()| false) } else { stored(self.window.put_cstr(text)) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_numbers<T, K>(&mut self, number: Number<T, K>, codec: K, numbers: &[T]) -> Outcome {
        if self.sizes() {
            return self.add_bytes(size_of_val(numbers));
        }
        stored(self.window.put_numbers(number, codec, numbers))
    }

    /// For each of `indexes`, that byte of the little-endian `words`. `None` where swaps are quicker. The caller
    /// skips this in the size pass, which has no use for the bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn shuffle(&self, words: [u64; 2], indexes: [u8; 16]) -> Option<[u8; 16]> {
        self.window.shuffle(words, indexes)
    }

    /// Writes items of `size` bytes each, under one bounds check. The size pass does not visit them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put_records<T>(
        &mut self,
        items: &[T],
        size: usize,
        write: impl Fn(usize, &T, &mut Output<'_, P>) -> Outcome,
    ) -> Outcome {
        if self.sizes() {
            return self.add(items.len().saturating_mul(size));
        }
        self.confirm(self.mark().saturating_add(items.len().saturating_mul(size)) <= self.state.cap)?;
        let state = &mut self.state;
        let outcome = self.window.put_records(
            items,
            size,
            self.ledger,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |index, item, window, ledger| {
                let mut out = Output::new(window, ledger, *state);
                let is_ok = write(index, item, &mut out).is_ok();
                *state = out.state;
                (out.window, is_ok)
            },
        );
        let Err(index) = stored(outcome)? else { return Ok(()) };
        self.unwind(Step::Index(index));
        Err(Stop::now())
    }

    /// What has been written from `mark` on. In the size pass that is nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn since(&mut self, mark: usize) -> &[u8] {
        if self.sizes() { &[] } else { self.window.written().get(mark..).unwrap_or_default() }
    }
}

/// A store that finds no room fails with `SizeChanged`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn stored<T>(done: Option<T>) -> Outcome<T> {
    let Some(done) = done else { return Err(Stop::now()) };
    Ok(done)
}
