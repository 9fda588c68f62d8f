//! Up to 64 rows, which are built a column at a time.
//!
//! Each row has a lane of its own, long enough for all its cells. A **kernel** appends one column's cells to all the
//! lanes, in a loop that knows the type. It may store more than a cell takes, which spares it the branches on lengths.
//!
//! Kernels cannot fail. One leaves out any cell that is long, unusual or wrong, and that **late** cell is written when
//! its row is copied to the output.

mod digits;
mod numbers;
mod strings;
mod times;

pub(crate) use self::numbers::bound;
pub(crate) use self::strings::has_nul;
pub(crate) use self::times::{Clock, DAYS, MICROS, UNDER_100_HOURS, civil};
use crate::cell::{micros, whole_days};
use crate::column::{Numbers, Rows, TILE, UNFIT};
use crate::kind::Kind;

/// The most that a kernel appends for a string, and for any other cell, with the length before it.
const STRING_ROOM: usize = 4 + strings::LONGEST;
const ROOM: usize = 44;

/// How far a kernel may store beyond the room for its cell.
const SLACK: usize = 64;

/// A table so wide that 64 lanes would take more than this gets fewer.
const BUDGET: usize = 1 << 20;

/// A bit for each row of a tile whose cell is late.
pub(crate) type Late = u64;

pub(crate) const ALL_LATE: Late = Late::MAX;

pub(crate) struct Tile {
    bytes: Vec<u8>,
    stride: usize,
    /// What each row starts with, and whether some lane has anything else there.
    head: Vec<u8>,
    is_marked: bool,
    /// Where each row has got to in `bytes`.
    pub(crate) ends: [u32; TILE],
}

impl Tile {
    /// Room for a `head` and cells of these kinds, in at most `rows` rows. There are at most 65,535 columns, so
    /// offsets fit 32 bits.
    pub(crate) fn new(head: Vec<u8>, kinds: &[Kind], rows: usize) -> Self {
        let room = |kind: &Kind| if matches!(kind, Kind::Text | Kind::Json | Kind::Bytes) { STRING_ROOM } else { ROOM };
        // An odd number of cache lines spreads the lanes over all the cache's sets.
        let stride = (head.len() + kinds.iter().map(room).sum::<usize>() + SLACK).next_multiple_of(64) | 64;
        Self {
            bytes: vec![0; stride * (BUDGET / stride).min(rows).clamp(1, TILE)],
            stride,
            head,
            is_marked: true,
            ends: [0; TILE],
        }
    }

    pub(crate) fn head_len(&self) -> usize {
        self.head.len()
    }

    pub(crate) fn height(&self) -> usize {
        self.bytes.len() / self.stride
    }

    /// Starts every row anew.
    pub(crate) fn restart(&mut self) {
        self.ends.iter_mut().zip(0..).for_each(|(end, row)| *end = row * self.stride as u32 + self.head.len() as u32);
        if std::mem::take(&mut self.is_marked) {
            self.bytes.chunks_mut(self.stride).for_each(|lane| lane[..self.head.len()].copy_from_slice(&self.head));
        }
    }

    /// Sets a bit of a row's head, counting from the lowest of its first byte.
    #[inline]
    pub(crate) fn mark(&mut self, row: usize, bit: usize) {
        self.bytes[row * self.stride + bit / 8] |= 1 << (bit % 8);
        self.is_marked = true;
    }

    #[inline]
    pub(crate) fn start(&self, row: usize) -> usize {
        row * self.stride
    }

    /// What a row has so far.
    #[inline]
    pub(crate) fn row(&self, row: usize) -> &[u8] {
        &self.bytes[row * self.stride..self.ends[row] as usize]
    }

    #[inline]
    pub(crate) fn push<const N: usize>(&mut self, row: usize, bytes: [u8; N]) {
        self.bytes[self.ends[row] as usize..][..N].copy_from_slice(&bytes);
        self.ends[row] += N as u32;
    }

    /// The loop of every kernel. `write` gets a value and the `N` bytes at its row's end, and says how many it has
    /// used, or that the cell is late.
    #[inline(always)]
    pub(crate) fn append<const N: usize, T>(
        &mut self,
        values: impl IntoIterator<Item = T>,
        mut write: impl FnMut(T, &mut [u8; N]) -> Option<usize>,
    ) -> Late {
        let (bytes, mut late) = (self.bytes.as_mut_slice(), 0);
        for (row, (end, value)) in self.ends.iter_mut().zip(values).enumerate() {
            let at = *end as usize;
            match bytes.get_mut(at..at + N).and_then(|room| write(value, room.try_into().ok()?)) {
                Some(len) => *end = (at + len) as u32,
                None => late |= left_out(row),
            }
        }
        late
    }
}

#[cold]
fn left_out(row: usize) -> Late {
    1 << row
}

/// Stores `bytes` at `at`.
#[inline(always)]
pub(crate) fn put<const N: usize>(room: &mut [u8], at: usize, bytes: [u8; N]) {
    room[at..at + N].copy_from_slice(&bytes);
}

/// Stores a length below 251 before its cell, and returns the size of both. It takes `P` bytes: four for PostgreSQL,
/// and one for MySQL.
#[inline(always)]
fn prefix<const P: usize>(room: &mut [u8], len: usize) -> Option<usize> {
    room[..P].copy_from_slice(&(len as u32).to_be_bytes()[4 - P..]);
    Some(P + len)
}

/// A tile of numbers as the kernels take them: dates as days, and times as microseconds.
pub(crate) fn load<'b>(
    kind: &Kind,
    numbers: &Numbers<'_>,
    rows: Rows<'_>,
    rounds: bool,
    into: &'b mut [i64; TILE],
) -> &'b [i64] {
    let words = numbers.load(rows, into);
    match *kind {
        Kind::Date { in_millis: true } => words.iter_mut().for_each(|word| *word = whole_days(*word).unwrap_or(UNFIT)),
        Kind::Time(unit) | Kind::Timestamp { unit, .. } | Kind::Duration(unit) => {
            words.iter_mut().for_each(|word| *word = micros(*word, unit, rounds).unwrap_or(UNFIT));
        }
        _ => {}
    }
    words
}
