//! Values that the bytes after them could turn into something else.

/// A value, and the magics that a reader looks for at its start before it settles for that value.
///
/// If the value is only the beginning of one of them, as `\r` is of `\r\n`, the bytes that follow it decide.
#[derive(Clone, Copy)]
pub(crate) struct Rivals {
    pub(crate) start: usize,
    pub(crate) magics: &'static [&'static [u8]],
    /// A bit for each of the first magics whose variant is ruled out by its `when`.
    pub(crate) ruled_out: u32,
}

impl Rivals {
    /// The offset up to which a reader has to look at `message` to judge all the magics. It may be past the end.
    pub(crate) fn reach(self, message: &[u8]) -> usize {
        let bytes = message.get(self.start..).unwrap_or_default();
        let looks = self.applying().map(|magic| magic.len().min(shared_len(magic, bytes) + 1));
        self.start + looks.max().unwrap_or(0)
    }

    /// Whether a reader of `message` would find one of the magics.
    pub(crate) fn win(self, message: &[u8]) -> bool {
        let bytes = message.get(self.start..).unwrap_or_default();
        self.applying().any(|magic| !magic.is_empty() && bytes.starts_with(magic))
    }

    /// The magics whose variants are not ruled out.
    #[inline]
    fn applying(self) -> impl Iterator<Item = &'static [u8]> {
        let applies = move |(index, _): &(usize, _)| *index >= 32 || self.ruled_out >> index & 1 == 0;
        self.magics.iter().copied().enumerate().filter(applies).map(|(_, magic)| magic)
    }
}

/// How many leading bytes the two have in common.
#[inline]
pub(crate) const fn shared_len(a: &[u8], b: &[u8]) -> usize {
    let mut len = 0;
    while len < a.len() && len < b.len() && a[len] == b[len] {
        len += 1;
    }
    len
}
