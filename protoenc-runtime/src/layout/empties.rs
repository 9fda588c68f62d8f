//! The limit on list elements that take no bytes, which keeps a count from buying work that no input has paid for.

/// A message may have this many such elements for free.
const FREE: isize = 1024;
/// And this many more for each byte before them: as many as a bitmap could describe.
const PER_BYTE: isize = 8;

/// The elements without bytes that a message has had so far.
#[derive(Clone, Copy)]
pub(crate) struct Empties {
    pub(crate) count: isize,
    /// The most by which the count has ever exceeded what the bytes before it pay for.
    unpaid: isize,
}

impl Empties {
    pub(crate) const NONE: Self = Self { count: 0, unpaid: isize::MIN };
    pub(crate) const ONE: Self = Self { count: 1, unpaid: 1 };
    pub(crate) const TOO_MANY: &str = "too many elements take no bytes";

    /// These, and then those of a value that starts at `offset`.
    #[inline]
    pub(crate) fn then(self, later: Self, offset: usize) -> Self {
        let unpaid = later.unpaid.saturating_add(self.balance(offset));
        Self { count: self.count.saturating_add(later.count), unpaid: self.unpaid.max(unpaid) }
    }

    #[inline]
    pub(crate) fn are_allowed(self) -> bool {
        self.unpaid <= FREE
    }

    #[inline]
    fn balance(self, offset: usize) -> isize {
        self.count.saturating_sub((offset as isize).saturating_mul(PER_BYTE))
    }

    /// This many in one place.
    #[inline]
    pub(crate) fn many(count: usize) -> Self {
        let count = isize::try_from(count).unwrap_or(isize::MAX);
        Self { count, unpaid: count }
    }

    /// A start at `offset`, where the bytes before pay for nothing, and this many elements have been paid for.
    #[inline]
    pub(crate) fn apart(offset: usize, prepaid: usize) -> Self {
        Self { count: (offset as isize).saturating_mul(PER_BYTE).saturating_sub_unsigned(prepaid), ..Self::NONE }
    }

    /// The same count with no history, so that [`since`](Self::since) sees only what comes next.
    #[inline]
    pub(crate) fn restarted(self) -> Self {
        Self { count: self.count, ..Self::NONE }
    }

    /// The reverse of [`then`](Self::then): those of the value that started at `offset`, after `earlier`.
    #[inline]
    pub(crate) fn since(self, earlier: Self, offset: usize) -> Self {
        Self { count: self.count - earlier.count, unpaid: self.unpaid.saturating_sub(earlier.balance(offset)) }
    }
}
