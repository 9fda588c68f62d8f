//! What is known about a size at compile time.

use super::Amount;

/// The least size of a value on the wire, and whether every value has exactly that size.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub min: usize,
    pub fixed: bool,
    /// Unless it is zero, every value has exactly `min` bytes and this many bits more. Such a size is not `fixed`, since
    /// the bytes that the bits touch depend on where they start.
    pub(crate) bits: usize,
    /// A byte that no value starts with.
    pub never_first: Option<u8>,
    /// Whether every value is known to stop a trial, so that none need be started.
    pub two_pass: bool,
    /// Whether a value may hold enough numbers for a shuffle. If not, the processor is not asked whether it has one.
    pub may_shuffle: bool,
}

impl Shape {
    pub const EMPTY: Self = Self::exactly(0);
    pub const UNKNOWN: Self = Self::at_least(0);

    #[inline]
    pub const fn exactly(len: usize) -> Self {
        Self { min: len, fixed: true, bits: 0, never_first: None, two_pass: false, may_shuffle: len >= 16 }
    }

    #[inline]
    pub const fn at_least(min: usize) -> Self {
        Self { min, fixed: false, bits: 0, never_first: None, two_pass: false, may_shuffle: true }
    }

    pub const fn of_bits(bits: usize) -> Self {
        Self { bits, may_shuffle: false, ..Self::UNKNOWN }
    }

    /// `len` bytes, which flow as bits if an [`Order`](super::Order) says so.
    pub(crate) const fn of_bytes(lsb_first: Option<bool>, len: usize) -> Self {
        if lsb_first.is_some() && len > 0 { Self::of_bits(8 * len) } else { Self::exactly(len) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) const fn is_exact(self) -> bool {
        self.fixed || self.bits > 0
    }

    /// This value from a byte boundary, and zeros up to the next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn filled(self) -> Self {
        if self.bits == 0 { self } else { Self { min: self.min + self.bits.div_ceil(8), fixed: true, bits: 0, ..self } }
    }

    /// This value from a byte boundary. It is fixed only if it ends on one.
    pub const fn aligned_start(self) -> Self {
        if self.bits % 8 == 0 { self.filled() } else { self }
    }

    /// This value, where its size cannot be relied on.
    #[inline]
    pub const fn or_more(self) -> Self {
        Self { fixed: false, bits: 0, ..self }
    }

    #[inline]
    pub const fn of(len: Option<usize>) -> Self {
        match len {
            Some(len) => Self::exactly(len),
            None => Self::UNKNOWN,
        }
    }

    #[inline]
    pub const fn fixed_len(self) -> Option<usize> {
        if self.fixed { Some(self.min) } else { None }
    }

    /// The two fields that a length is checked against, in a form that is passed in registers.
    #[inline]
    pub const fn size(self) -> (usize, bool) {
        (self.min, self.fixed)
    }

    /// This value and then `next`. A sum that overflows is not fixed, so the size pass gets to refuse it.
    #[inline]
    pub const fn then(self, next: Self) -> Self {
        match self.min.checked_add(next.min) {
            Some(min) => {
                let bits = if self.is_exact() && next.is_exact() { self.bits.wrapping_add(next.bits) } else { 0 };
                let may_shuffle = self.may_shuffle || next.may_shuffle || min >= 16;
                Self {
                    min,
                    fixed: self.fixed && next.fixed,
                    two_pass: self.two_pass || next.two_pass,
                    may_shuffle,
                    bits,
                    ..self
                }
            }
            None => Self::at_least(usize::MAX),
        }
    }

    /// This value, from the start of its type, and then padding up to a multiple of `A`.
    pub const fn aligned<A: Amount>(self) -> Self {
        let whole = self.filled();
        let (Some(align), true) = (A::SIZE, whole.fixed) else { return self.or_more() };
        match whole.min.checked_next_multiple_of(align) {
            Some(min) => Self { min, ..whole },
            None => self.or_more(),
        }
    }

    /// This value or `other`.
    pub const fn or(self, other: Self) -> Self {
        let min = if self.min < other.min { self.min } else { other.min };
        Self {
            min,
            fixed: self.fixed && other.fixed && self.min == other.min,
            bits: if self.min == other.min && self.bits == other.bits { self.bits } else { 0 },
            never_first: None,
            two_pass: self.two_pass && other.two_pass,
            may_shuffle: self.may_shuffle || other.may_shuffle,
        }
    }

    pub const fn times(self, count: usize) -> Self {
        match (self.min.checked_mul(count), self.bits.checked_mul(count)) {
            _ if count == 0 && self.bits > 0 => Self::EMPTY,
            (Some(min), Some(bits)) => Self { min, bits, never_first: None, ..self },
            _ => Self::at_least(usize::MAX),
        }
    }

    /// This value if `present`, otherwise nothing.
    #[inline]
    pub const fn when(self, present: bool) -> Self {
        if present { self } else { Self::EMPTY }
    }

    /// Whether a value can be `len` bytes long.
    #[inline]
    pub const fn allows(self, len: usize) -> bool {
        if self.fixed { len == self.min } else { len >= self.min }
    }
}

/// The shapes of a type's parts, or of an enum's variants, in order.
pub struct Shapes<const N: usize>(pub [Shape; N]);

impl<const N: usize> Shapes<N> {
    /// All of them, one after the other.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn sum(self) -> Shape {
        let (mut sum, mut index) = (Shape::EMPTY, 0);
        while index < N {
            sum = sum.then(self.0[index]);
            index += 1;
        }
        sum
    }

    /// Any one of them.
    pub const fn any(self) -> Shape {
        let (mut any, mut index) = (if N == 0 { Shape::UNKNOWN } else { self.0[0] }, 1);
        while index < N {
            any = any.or(self.0[index]);
            index += 1;
        }
        any
    }

    /// For each part, the bytes that one bounds check before it can cover: the run of fixed-size parts from there on,
    /// and the least size of the part that ends the run. Any other part makes its own check.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn runs(self) -> [usize; N] {
        let (mut runs, mut run, mut index) = ([0; N], 0usize, N);
        while index > 0 {
            index -= 1;
            let shape = self.0[index];
            run = if shape.fixed { run.saturating_add(shape.min) } else { shape.min };
            runs[index] = if shape.fixed { run } else { 0 };
        }
        runs
    }
}
