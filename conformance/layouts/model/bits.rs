//! Bytes as a row of bits, which flow from the top of each byte or from its bottom.

use std::borrow::Cow;

fn mask(at: usize, lsb_first: bool) -> u8 {
    if lsb_first { 1 << (at % 8) } else { 0x80 >> (at % 8) }
}

pub fn bit_at(bytes: &[u8], at: usize, lsb_first: bool) -> bool {
    bytes[at / 8] & mask(at, lsb_first) != 0
}

/// The `len` bytes that start at the bit `at`.
pub fn bytes_at(bytes: &[u8], at: usize, len: usize, lsb_first: bool) -> Cow<'_, [u8]> {
    if at.is_multiple_of(8) {
        return bytes[at / 8..][..len].into();
    }
    let byte = |start| (0..8).filter(|bit| bit_at(bytes, start + bit, lsb_first)).map(|bit| mask(bit, lsb_first)).sum();
    (0..len).map(|index| byte(at + 8 * index)).collect()
}

/// What has been written. The unused bits of the last byte are zeros.
#[derive(Clone, Default)]
pub struct Bits {
    pub bytes: Vec<u8>,
    pub len: usize,
    pub lsb_first: bool,
}

impl Bits {
    pub fn zeros(&mut self, bits: usize) {
        self.len += bits;
        self.bytes.resize(self.len.div_ceil(8), 0);
    }

    /// Adds zeros until what starts at the bit `start` is a multiple of `unit` bytes, and returns its size in bytes.
    pub fn fill_up(&mut self, start: usize, unit: usize) -> usize {
        self.zeros(start + (self.len - start).next_multiple_of(8 * unit) - self.len);
        (self.len - start) / 8
    }

    pub fn push(&mut self, bit: bool) {
        let at = self.len;
        self.zeros(1);
        self.bytes[at / 8] |= if bit { mask(at, self.lsb_first) } else { 0 };
    }

    pub fn put(&mut self, bytes: &[u8]) {
        if self.len.is_multiple_of(8) {
            self.bytes.extend(bytes);
            self.len += 8 * bytes.len();
        } else {
            (0..8 * bytes.len()).for_each(|at| self.push(bit_at(bytes, at, self.lsb_first)));
        }
    }

    /// The whole bytes from the bit `start` on.
    pub fn since(&self, start: usize) -> Cow<'_, [u8]> {
        bytes_at(&self.bytes, start, (self.len - start) / 8, self.lsb_first)
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = len;
        self.bytes.truncate(len.div_ceil(8));
        (len..len.next_multiple_of(8)).for_each(|at| self.bytes[at / 8] &= !mask(at, self.lsb_first));
    }

    /// Appends bits that start with as many zeros as the last byte here has in use.
    pub fn join(&mut self, other: &Self) {
        let (start, shared) = (self.bytes.len(), self.len % 8);
        if shared > 0 {
            self.bytes[start - 1] |= other.bytes[0];
        }
        self.bytes.extend(&other.bytes[usize::from(shared > 0)..]);
        self.len += other.len - shared;
    }
}
