//! Choosing the variant of an enum without tags.

use super::prelude::*;
use crate::encode::Lookahead;

/// Stands for the magic of a type whose derive has reported a mistake.
pub const UNKNOWN_MAGIC: &[u8] = b"\xff a mistake has been reported \xff";

/// A small build searches the magics in turn instead of keeping a jump table.
const JUMPS: usize = if SMALL { 0 } else { 256 };
const NONE: usize = usize::MAX;

/// The leading magics of `N` variants. It is built at compile time, since only the compiler knows the magic of a
/// wrapped type. The compiler gives up on long evaluations, so nothing here compares each magic with every other.
pub struct Dispatch<const N: usize> {
    magics: [&'static [u8]; N],
    /// Whether the variant has a `when`.
    guarded: [bool; N],
    /// Whether an earlier variant can match some of this one's values.
    shadowed: [bool; N],
    /// Whether an earlier variant matches them all.
    unreachable: [bool; N],
    /// The offset of the first byte in which the magics differ.
    key: usize,
    /// For each value of that byte, the first variant that can match.
    first: [u16; JUMPS],
    longest: usize,
}

const fn min(a: usize, b: usize) -> usize {
    if a < b { a } else { b }
}

/// The indexes in the order of their magics, by a stable merge sort.
const fn sorted<const N: usize>(magics: &[&[u8]; N]) -> [usize; N] {
    let (mut order, mut index) = ([0; N], 0);
    while index < N {
        (order[index], index) = (index, index + 1);
    }
    let mut run = 1;
    while run < N {
        let (from, mut to, mut left, mut right) = (order, 0, 0, 0);
        while to < N {
            let start = to - to % (2 * run);
            if to == start {
                (left, right) = (start, start + run);
            }
            let takes_right = right < N
                && right < start + 2 * run
                && (left == start + run || {
                    let (a, b) = (magics[from[left]], magics[from[right]]);
                    let shared = shared_len(a, b);
                    shared < a.len() && (shared == b.len() || b[shared] < a[shared])
                });
            if takes_right {
                (order[to], right) = (from[right], right + 1);
            } else {
                (order[to], left) = (from[left], left + 1);
            }
            to += 1;
        }
        run *= 2;
    }
    order
}

impl<const N: usize> Dispatch<N> {
    pub const fn new(magics: [&'static [u8]; N], guarded: [bool; N]) -> Self {
        let (shadowed, unreachable, first) = ([false; N], [false; N], [N as u16; JUMPS]);
        let mut table = Self { magics, guarded, shadowed, unreachable, key: NONE, first, longest: 0 };
        // The magics form a tree, in which each one's parent is the nearest before it in order that it starts with.
        // For each, these are the first variant above it that always matches, and the first above and below that may.
        let (order, mut parent) = (sorted(&magics), [NONE; N]);
        let (mut always, mut above, mut below) = ([NONE; N], [NONE; N], [NONE; N]);
        let mut at = 0;
        while at < N {
            let (index, mut up) = (order[at], if at > 0 { order[at - 1] } else { NONE });
            let magic = magics[index];
            if up != NONE && !magics[up].is_empty() {
                table.key = min(table.key, shared_len(magics[up], magic));
            }
            while up != NONE && shared_len(magics[up], magic) < magics[up].len() {
                up = parent[up];
            }
            if up != NONE {
                let is_certain = !guarded[up] && shared_len(magics[up], UNKNOWN_MAGIC) < UNKNOWN_MAGIC.len();
                always[index] = min(always[up], if is_certain { up } else { NONE });
                (parent[index], above[index]) = (up, min(above[up], table.claimant(up)));
            }
            table.key = min(table.key, magic.len().wrapping_sub(1));
            table.longest = table.longest + magic.len() - min(table.longest, magic.len());
            at += 1;
        }
        while at > 0 {
            at -= 1;
            let (index, up) = (order[at], parent[order[at]]);
            if up != NONE {
                below[up] = min(below[up], min(below[index], table.claimant(index)));
            }
            table.shadowed[index] = min(above[index], below[index]) < index;
            table.unreachable[index] = always[index] < index;
            match magics[at] {
                _ if SMALL => {}
                [] => table.first = [at as u16; JUMPS],
                magic => table.first[magic[table.key] as usize] = at as u16,
            }
        }
        table
    }

    /// The index of a variant that a reader tests for. One with neither magic nor `when` is only ever the last resort.
    const fn claimant(&self, index: usize) -> usize {
        if self.guarded[index] || !self.magics[index].is_empty() { index } else { NONE }
    }

    pub const fn is_reachable(&self, index: usize) -> bool {
        !self.unreachable[index]
    }

    /// Makes a variant that can never be chosen a compile error.
    pub const fn decodable(self) -> Self {
        let mut index = 0;
        while index < N {
            assert!(
                self.is_reachable(index),
                "a variant can never be decoded, because an earlier one without `when` matches all of its bytes \
                 (as one does that wraps an enum without a magic of its own)"
            );
            index += 1;
        }
        self
    }

    /// See [`Rivals::ruled_out`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ruled_out(&self, index: usize, when: impl Fn(usize) -> bool) -> u32 {
        (0..index.min(32)).fold(0, |bits, earlier| bits | u32::from(!when(earlier)) << earlier)
    }

    /// The first variant whose magic comes next and whose `when` holds.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn select(&'static self, input: &mut Input<'_, impl Mode>, when: impl Fn(usize) -> bool) -> Outcome<usize> {
        let byte = input.rest().get(self.key).filter(|_| self.longest > 0);
        let first = byte.and_then(|byte| self.first.get(usize::from(*byte)));
        let (is_exact, mut index) =
            (first.is_some() && self.longest == 1, first.map_or(0, |first| usize::from(*first)));
        if !(is_exact && index < N && when(index)) {
            index += usize::from(is_exact);
            while index < N && !(when(index) && input.starts_with(self.magics[index])?) {
                index += 1;
            }
        }
        if index < N {
            if self.shadowed[index] {
                input.note_rivals(&self.magics[..index], self.ruled_out(index, when));
            }
            return Ok(index);
        }
        let kind = DecodeErrorKind::UnknownTag;
        Err(match input.rest().first() {
            _ if self.longest == 0 => input.refuse(input.mark(), kind, "no variant's `when` holds"),
            Some(&byte) => input.fail(input.mark(), Cause::Number(kind, false, byte.into())),
            None if input.is_bounded() => input.short(1),
            None => input.fail(input.mark(), Cause::Bare(kind)),
        })
    }

    /// Refuses the bytes of variant `index`, written from `start` on, if they would be read as an earlier variant.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn check(
        &'static self,
        index: usize,
        start: usize,
        out: &mut Output<'_, impl Pass>,
        when: impl Fn(usize) -> bool,
    ) -> Outcome {
        if out.sizes() {
            return Ok(());
        }
        if self.guarded[index] {
            out.variant_applies(when(index))?;
        }
        if !self.shadowed[index] {
            return Ok(());
        }
        let (magics, bytes) = (&self.magics[..index], out.since(start));
        let (mut is_claimed, mut is_undecided) = (false, false);
        for (earlier, magic) in magics.iter().enumerate() {
            let shared = shared_len(magic, bytes);
            if self.claimant(earlier) != NONE && shared == magic.len().min(bytes.len()) && when(earlier) {
                *(if shared == magic.len() { &mut is_claimed } else { &mut is_undecided }) = true;
            }
        }
        out.unambiguous(!is_claimed, Lookahead::EARLIER_VARIANT)?;
        if is_undecided {
            out.leave_undecided(Rivals { start, magics, ruled_out: self.ruled_out(index, when) })
        } else {
            Ok(())
        }
    }
}
