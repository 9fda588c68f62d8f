//! Text and bytes that go out as they are.

use super::{ALL_LATE, Late, STRING_ROOM, Tile, prefix};
use crate::column::{INLINE, Padded, Rows, Strings, TILE};

/// The longest string whose length is one byte in MySQL. A longer one is late, and so is copied only once.
pub(super) const LONGEST: usize = 250;

impl Tile {
    /// With `refuses_nul`, all are late if one may have a NUL.
    pub(crate) fn strings<const P: usize>(&mut self, strings: Strings<'_>, rows: Rows<'_>, refuses_nul: bool) -> Late {
        if let (Strings::Small(offsets, bytes), Rows::Run { first, len }) = (strings, rows) {
            let (starts, ends) = (&offsets[first..][..len], &offsets[first + 1..][..len]);
            let all = Padded::between(bytes, starts[0] as usize, ends[len - 1] as usize);
            if all.len > len * LONGEST * 2 || refuses_nul && has_nul(all.exact()) {
                return ALL_LATE;
            }
            let spans = starts.iter().zip(ends);
            let bound = spans.clone().fold(0, |all, (start, end)| all | (end - start));
            let cells = spans.map(|(&start, &end)| (bytes, start as u32 as usize, (end - start) as u32 as usize));
            return self.copy_within::<P>(cells, bound as usize);
        }
        if let (Strings::Views(views), Rows::Run { first, len }) = (strings, rows) {
            let (heads, bytes) = (&views.views[first..][..len], &views.bytes[16 * first..]);
            if heads.iter().fold(true, |all, &view| all & (view as u32 <= INLINE)) {
                if refuses_nul && has_inline_nul(heads, &bytes[..16 * len]) {
                    return ALL_LATE;
                }
                let cells = heads.iter().enumerate().map(|(row, &view)| (bytes, 16 * row + 4, view as u32 as usize));
                return self.copy::<P, 16>(cells);
            }
        }
        let mut loaded = [Padded::EMPTY; TILE];
        let cells = strings.load(rows, &mut loaded);
        let bound = cells.iter().fold(0, |all, cell| all | cell.len);
        let any_nul = match bound {
            _ if !refuses_nul => false,
            ..16 => any_nul::<16>(cells),
            16..32 => any_nul::<32>(cells),
            _ => any_nul::<64>(cells),
        };
        if any_nul { ALL_LATE } else { self.copy_within::<P>(cells.iter().map(|cell| (cell.from, 0, cell.len)), bound) }
    }

    /// No string is longer than `bound`.
    #[inline(always)]
    fn copy_within<'a, const P: usize>(&mut self, cells: impl Iterator<Item = Span<'a>>, bound: usize) -> Late {
        match bound {
            ..16 => self.copy::<P, 16>(cells),
            16..32 => self.copy::<P, 32>(cells),
            _ => self.copy::<P, 64>(cells),
        }
    }

    /// Copies `W` bytes for each string that has no more.
    #[inline(always)]
    fn copy<'a, const P: usize, const W: usize>(&mut self, cells: impl Iterator<Item = Span<'a>>) -> Late {
        self.append::<STRING_ROOM, _>(cells, |(bytes, start, len), room| {
            match bytes.get(start..start + W) {
                Some(chunk) if W < 64 || len <= W => room[P..][..W].copy_from_slice(chunk),
                _ => room[P..P + LONGEST].get_mut(..len)?.copy_from_slice(&bytes[start..][..len]),
            }
            prefix::<P>(room, len)
        })
    }
}

/// A buffer, and the start and the length of a string in it.
type Span<'a> = (&'a [u8], usize, usize);

/// It does not stop at the first, so that the loop is vectorised.
#[inline]
pub(crate) fn has_nul(text: &[u8]) -> bool {
    text.iter().fold(u8::MAX, |least, &byte| least.min(byte)) == 0
}

/// Beside its string, such a view has only zeros and the low byte of its length. So counting the other bytes is enough.
fn has_inline_nul(views: &[u128], bytes: &[u8]) -> bool {
    let expected: u32 = views.iter().map(|&view| view as u32 + u32::from(view as u32 != 0)).sum();
    let count = |block: &[u8]| block.iter().fold(0_u8, |count, &byte| count + u8::from(byte != 0));
    let blocks = bytes.chunks_exact(128);
    u32::from(count(blocks.remainder())) + blocks.map(|block| u32::from(count(block))).sum::<u32>() != expected
}

/// Whether a string that is not late has a NUL. It reads `W` bytes of each, and masks those beyond its end.
fn any_nul<const W: usize>(cells: &[Padded<'_>]) -> bool {
    const MASKS: &[[u8; 64]; 2] = &[[0; 64], [u8::MAX; 64]];
    let (mut least, mut found) = ([u8::MAX; W], false);
    for cell in cells {
        match cell.from.first_chunk::<W>() {
            Some(chunk) if cell.len <= W => {
                let mask = &MASKS.as_flattened()[64 - cell.len..][..W];
                least = std::array::from_fn(|index| least[index].min(chunk[index] | mask[index]));
            }
            _ => found |= cell.len <= LONGEST && has_nul(cell.exact()),
        }
    }
    found || has_nul(&least)
}
