//! Giving back the memory that a huge message added to one of `Framed`'s buffers.

use bytes::{Bytes, BytesMut};

use crate::stream::KEPT_CAPACITY;

/// Watches one buffer, and returns it to the capacity that its owner gave it once a huge message has passed.
///
/// `Framed` reads as much at a time as its buffer has room for, so a buffer that is cut down further stays slow. A
/// codec is never told the owner's capacity. It takes it to be the largest that the traffic does not explain.
#[derive(Clone, Copy, Debug)]
pub struct Trimmer {
    own_capacity: usize,
    /// The most that the buffer has had to hold since it was last replaced.
    peak: usize,
}

impl Default for Trimmer {
    fn default() -> Self {
        Self::new()
    }
}

impl Trimmer {
    /// For a buffer with `Framed`'s default capacity, until it shows a larger one.
    pub const fn new() -> Self {
        Self { own_capacity: 8 << 10, peak: 0 }
    }

    /// For a decoder that has found no whole message in `input`.
    #[inline]
    pub fn wait(&mut self, input: &mut BytesMut) {
        self.learn(input);
        self.peak = self.peak.max(input.len());
        self.trim(input);
    }

    /// Takes a message of `len` bytes from the front of `input`, with `take`.
    #[inline]
    pub fn take<T>(&mut self, input: &mut BytesMut, len: usize, take: impl FnOnce(&mut BytesMut, usize) -> T) -> T {
        // A caller who fills the buffer by hand may have grown it for this very message.
        if len <= input.capacity() / 2 {
            self.learn(input);
        }
        self.peak = self.peak.max(len);
        let message = take(input, len);
        // This leaves the message as the only owner of its memory.
        if len > KEPT_CAPACITY && len > self.own_capacity && input.len() <= len {
            self.replace(input);
        }
        message
    }

    /// Takes a message of `len` bytes from the front of `input`, without a copy.
    #[inline]
    pub fn split(&mut self, input: &mut BytesMut, len: usize) -> Bytes {
        self.take(input, len, BytesMut::split_to).freeze()
    }

    /// Appends a message to `output`, with `write`.
    #[inline]
    pub fn append<T>(&mut self, output: &mut BytesMut, write: impl FnOnce(&mut BytesMut) -> T) -> T {
        self.peak = self.peak.max(output.len());
        self.learn(output);
        self.trim(output);
        let capacity = output.capacity();
        let outcome = write(output);
        // The length would miss a message that was refused after it had been written.
        if output.capacity() > capacity {
            self.peak = self.peak.max(output.capacity());
        }
        outcome
    }

    /// Gives memory back if there is too much, and little is left in it.
    #[inline]
    pub(crate) fn trim(&mut self, buffer: &mut BytesMut) {
        // `capacity` does not count what has been consumed, but `try_reclaim` does.
        if buffer.len() <= KEPT_CAPACITY / 4 && buffer.try_reclaim(KEPT_CAPACITY.max(self.own_capacity + 1)) {
            self.replace(buffer);
        }
    }

    /// A buffer that doubles when it is over half full stays below four times its contents.
    #[inline]
    fn learn(&mut self, buffer: &mut BytesMut) {
        let capacity = buffer.capacity();
        if capacity > self.own_capacity && capacity / 4 > self.peak {
            if buffer.try_reclaim(capacity + KEPT_CAPACITY) {
                // Much has been consumed that the codec never saw: the owner wrote it into the buffer directly.
                self.peak = buffer.capacity();
            } else {
                self.own_capacity = capacity;
            }
        }
    }

    #[cold]
    fn replace(&mut self, buffer: &mut BytesMut) {
        let mut smaller = BytesMut::with_capacity(self.own_capacity);
        smaller.extend_from_slice(buffer);
        (self.peak, *buffer) = (smaller.len(), smaller);
    }
}
