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
}

impl Jumps {
    pub(crate) const NONE: Self = Self { furthest: 0, paid: 0 };
    /// For bytes that have passed the limit as part of a larger message.
    pub(crate) const CHECKED: Self = Self { furthest: 1, paid: isize::MAX };
    pub(crate) const TOO_MANY: &str = "offsets point at the same bytes too often";

    /// Notes a jump in a type that spans `start` to `end` so far, for which `skipped` bytes count as read. Returns
    /// whether all that has been read is paid for.
    #[inline]
    pub(crate) fn jump(&mut self, [start, end]: [usize; 2], [from, to]: [usize; 2], skipped: usize) -> bool {
        if self.furthest == 0 {
            (self.furthest, self.paid) = (start, FREE.saturating_add_unsigned(start));
        }
        let earned = (end.saturating_sub(self.furthest) as isize).saturating_mul(PER_BYTE);
        let left = self.paid.saturating_add(earned).saturating_sub_unsigned(from).saturating_sub_unsigned(skipped);
        (self.furthest, self.paid) = (self.furthest.max(end), left.saturating_add_unsigned(to));
        left >= 0
    }
}
