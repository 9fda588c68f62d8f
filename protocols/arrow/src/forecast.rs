//! Room for the next batch, from the size of the last.
//!
//! A batch that does not fit its output's spare capacity is formatted twice. That would be nearly every batch for a new
//! buffer, and for a `BytesMut` that has been flushed or split, which takes its memory back only when asked for room.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use protoenc::Sink;

/// Threads that share an encoder may mix up their figures, which costs at most that second pass.
#[derive(Debug, Default)]
pub(crate) struct Forecast {
    bytes: AtomicUsize,
    rows: AtomicUsize,
}

impl Forecast {
    /// It never asks for more than an eighth beyond what the last batch took, however many rows this one has.
    pub(crate) fn prepare(&self, rows: usize, out: &mut dyn Sink) {
        let (bytes, last_rows) = (self.bytes.load(Relaxed), self.rows.load(Relaxed));
        let expected = if rows < last_rows { bytes / last_rows * rows } else { bytes };
        if out.spare().is_some_and(|spare| spare.len() < expected) {
            // If there is not that much, there may still be enough.
            out.reserve(expected.saturating_add(expected / 8));
        }
    }

    pub(crate) fn note(&self, rows: usize, bytes: usize) {
        if rows > 0 {
            self.bytes.store(bytes, Relaxed);
            self.rows.store(rows, Relaxed);
        }
    }
}

impl Clone for Forecast {
    fn clone(&self) -> Self {
        Self { bytes: self.bytes.load(Relaxed).into(), rows: self.rows.load(Relaxed).into() }
    }
}
