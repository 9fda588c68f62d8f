//! The limit on reading bytes again, which keeps offsets from buying work that no input has paid for.

/// A message may read this many bytes for each that it spans.
const PER_BYTE: isize = 4;
/// And this many more.
const FREE: isize = 64;

/// What a message has read since its first type with offsets began.
#[derive(Clone, Copy)]
pub(crate) struct Jumps {
    /// The furthest that it has got. Zero until it has jumped.
    furthest: usize,
    /// The position up to which reading straight on is paid for.
    paid: isize,
    /// Whether no byte may be read twice.
    is_strict: bool,
}

impl Jumps {
    pub(crate) const NONE: Self = Self { furthest: 0, paid: 0, is_strict: false };
    pub(crate) const TOO_MANY: &str = "offsets point at the same bytes too often";

    /// Whether what is read from here on may be read again, through another offset.
    #[inline]
    pub(crate) fn may_repeat(self) -> bool {
        self.furthest != 0 || self.is_strict
    }

    /// For bytes that have passed the limit as part of a larger message.
    #[inline]
    pub(crate) fn checked(may_repeat: bool) -> Self {
        Self { furthest: may_repeat.into(), paid: isize::MAX, ..Self::NONE }
    }

    /// For bytes that a message has passed over. If it may have done that more than once, they get no allowance, which
    /// would multiply at each level.
    #[inline]
    pub(crate) fn deferred(may_repeat: bool) -> Self {
        Self { is_strict: may_repeat, ..Self::NONE }
    }

    /// Notes a jump in a type that spans `start` to `end` so far, for which `skipped` bytes count as read. Returns
    /// whether all that has been read is paid for.
    #[inline]
    pub(crate) fn jump(&mut self, [start, end]: [usize; 2], [from, to]: [usize; 2], skipped: usize) -> bool {
        let (free, per_byte) = if self.is_strict { (0, 1) } else { (FREE, PER_BYTE) };
        if self.furthest == 0 {
            (self.furthest, self.paid) = (start, free.saturating_add_unsigned(start).max(self.paid));
        }
        let earned = (end.saturating_sub(self.furthest) as isize).saturating_mul(per_byte);
        let left = self.paid.saturating_add(earned).saturating_sub_unsigned(from).saturating_sub_unsigned(skipped);
        (self.furthest, self.paid) = (self.furthest.max(end), left.saturating_add_unsigned(to));
        left >= 0
    }
}
