//! Holding bytes until they make a message.

use core::fmt;
use std::vec::Vec;

/// Bytes that were fed, of which the first `taken` are done with.
#[derive(Clone, Default)]
pub struct FeedBuffer {
    bytes: Vec<u8>,
    taken: usize,
}

impl FeedBuffer {
    /// A capacity that is never given back, so that ordinary traffic does not allocate.
    const WORKING_SIZE: usize = 1 << 20;

    /// Appends a copy of `bytes`.
    #[inline]
    pub fn push(&mut self, bytes: &[u8]) {
        self.compact();
        self.bytes.extend_from_slice(bytes);
    }

    /// The bytes that have not been taken.
    #[inline]
    pub fn waiting(&self) -> &[u8] {
        &self.bytes[self.taken..]
    }

    /// Takes `len` of the waiting bytes, of which there must be that many.
    #[inline]
    pub fn take(&mut self, len: usize) -> &mut [u8] {
        let start = self.taken;
        self.taken += len;
        &mut self.bytes[start..self.taken]
    }

    /// Drops what was taken, and the memory that a huge message needed. It moves bytes only when no fewer have been
    /// taken, which keeps the total cost linear.
    #[inline]
    pub fn compact(&mut self) {
        if self.taken == 0 || self.taken < self.waiting().len() {
            return;
        }
        if self.bytes.capacity() > Self::WORKING_SIZE.max(self.waiting().len().saturating_mul(4)) {
            self.bytes = self.waiting().to_vec();
        } else {
            self.bytes.drain(..self.taken);
        }
        self.taken = 0;
    }
}

/// Leaves out the bytes, which may be a gigabyte or a password.
impl fmt::Debug for FeedBuffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FeedBuffer").field("waiting", &self.waiting().len()).finish()
    }
}
