//! Sets of attributes.

use std::ops::BitOr;

/// A set of attributes, with one bit for each row of the table. A single attribute is a set of one.
#[derive(Clone, Copy, PartialEq)]
pub struct AttrSet(u128);

impl AttrSet {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u128::MAX);

    pub(super) const fn of_row(row: usize) -> Self {
        Self(1 << row)
    }

    /// `|` for constants.
    pub(super) const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The member that comes first in the table, if there is any.
    pub fn first(self) -> Self {
        Self(self.0 & self.0.wrapping_neg())
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }
}

impl BitOr for AttrSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}
