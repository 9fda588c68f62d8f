//! Text and bytes that go out as they are.

use super::{ALL_LATE, Late, STRING_ROOM, Tile, prefix};
use crate::column::{Padded, Rows, Strings, TILE};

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
            let longest = spans.clone().fold(0, |longest, (start, end)| longest.max(end - start));
            let cells = spans.map(|(&start, &end)| Padded::between(bytes, start as usize, end as usize));
            return self.copy_by_longest::<P>(cells, longest as usize);
        }
        let mut loaded = [Padded::EMPTY; TILE];
        let cells = strings.load(rows, &mut loaded);
        let longest = cells.iter().fold(0, |longest, cell| cell.len.max(longest));
        let any_nul = match longest {
            _ if !refuses_nul => false,
            ..=16 => any_nul::<16>(cells),
            17..=32 => any_nul::<32>(cells),
            _ => any_nul::<64>(cells),
        };
        if any_nul { ALL_LATE } else { self.copy_by_longest::<P>(cells.iter().copied(), longest) }
    }

    #[inline(always)]
    fn copy_by_longest<'a, const P: usize>(&mut self, cells: impl Iterator<Item = Padded<'a>>, longest: usize) -> Late {
        match longest {
            ..=16 => self.copy::<P, 16>(cells),
            17..=32 => self.copy::<P, 32>(cells),
            _ => self.copy::<P, 64>(cells),
        }
    }

    /// Copies `W` bytes for each string that has no more.
    #[inline(always)]
    fn copy<'a, const P: usize, const W: usize>(&mut self, cells: impl Iterator<Item = Padded<'a>>) -> Late {
        self.append::<STRING_ROOM, _>(cells, |cell, room| {
            match cell.from.first_chunk::<W>() {
                Some(chunk) if W < 64 || cell.len <= W => room[P..][..W].copy_from_slice(chunk),
                _ => copy_exactly(cell, &mut room[P..P + LONGEST])?,
            }
            prefix::<P>(room, cell.len)
        })
    }
}

#[inline(never)]
fn copy_exactly(cell: Padded<'_>, room: &mut [u8]) -> Option<()> {
    room.get_mut(..cell.len).map(|room| room.copy_from_slice(cell.exact()))
}

/// It does not stop at the first, so that the loop is vectorised.
#[inline]
pub(crate) fn has_nul(text: &[u8]) -> bool {
    text.iter().fold(u8::MAX, |least, &byte| least.min(byte)) == 0
}

/// Whether a string that is not late has a NUL. It reads `W` bytes of each, and masks those beyond its end.
fn any_nul<const W: usize>(cells: &[Padded<'_>]) -> bool {
    const MASKS: &[u8] = [[0; 64], [u8::MAX; 64]].as_flattened();
    let (mut least, mut found) = ([u8::MAX; W], false);
    for cell in cells {
        match cell.from.first_chunk::<W>() {
            Some(chunk) if cell.len <= W => {
                let mask = &MASKS[64 - cell.len..][..W];
                least = std::array::from_fn(|index| least[index].min(chunk[index] | mask[index]));
            }
            _ => found |= cell.len <= LONGEST && has_nul(cell.exact()),
        }
    }
    found || has_nul(&least)
}
