//! Dates and times as text, in the years that have four digits.

use std::ops::Range;

use protoenc::__plumbing::{MARCH_OF_YEAR_0, civil_from_march};

use super::digits::{ZEROS, spell};
use super::{Late, Tile, prefix, put};
use crate::cell::{MICROS_IN_DAY, MICROS_IN_SECOND};
use crate::column::TILE;

/// The years 1 to 9999, from 1970.
pub(crate) const DAYS: Range<i64> = -719_162..2_932_897;
pub(crate) const MICROS: Range<i64> = DAYS.start * MICROS_IN_DAY..DAYS.end * MICROS_IN_DAY;

/// The latest time whose hours have two digits.
pub(crate) const UNDER_100_HOURS: i64 = 100 * 3600 * MICROS_IN_SECOND - 1;

/// How a time of day ends.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    /// The digits of the fraction that are kept even if they are zeros.
    pub(crate) decimals: u8,
    /// Whether `+00` follows.
    pub(crate) has_zone: bool,
}

impl Tile {
    pub(crate) fn dates<const P: usize>(&mut self, days: &[i64]) -> Late {
        let mut digits = [[[0; 8]; 1]; TILE + 1];
        spell(days, &mut digits, |day| [date_group(day)]);
        self.append::<16, _>(days.iter().zip(&digits), |(day, &[date]), room| {
            put_date(&mut room[P..], date);
            prefix::<P>(room, 10).filter(|_| DAYS.contains(day))
        })
    }

    /// Times up to `latest`, which is below 100 hours.
    pub(crate) fn times<const P: usize>(&mut self, micros: &[i64], latest: i64, clock: Clock) -> Late {
        let mut digits = [[[0; 8]; 2]; TILE + 1];
        spell(micros, &mut digits, |micros| clock_groups(micros.clamp(0, latest) as u64));
        self.append::<32, _>(micros.iter().zip(&digits), |(micros, &[time, fraction]), room| {
            let len = clock.put(&mut room[P..], time, fraction);
            prefix::<P>(room, len).filter(|_| (0..=latest).contains(micros))
        })
    }

    pub(crate) fn timestamps<const P: usize>(&mut self, micros: &[i64], clock: Clock) -> Late {
        let mut digits = [[[0; 8]; 3]; TILE + 1];
        spell(micros, &mut digits, |micros| {
            let since_year_1 = (micros.clamp(MICROS.start, MICROS.end - 1) - MICROS.start) as u64;
            let [time, fraction] = clock_groups(since_year_1 % MICROS_IN_DAY as u64);
            [date_group((since_year_1 / MICROS_IN_DAY as u64) as i64 + DAYS.start), time, fraction]
        });
        self.append::<48, _>(micros.iter().zip(&digits), |(micros, &[date, time, fraction]), room| {
            put_date(&mut room[P..], date);
            room[P + 10] = b' ';
            let len = 11 + clock.put(&mut room[P + 11..], time, fraction);
            prefix::<P>(room, len).filter(|_| MICROS.contains(micros))
        })
    }
}

/// The year, the month and the day. For a day outside [`DAYS`] they are wrong, but the year still has four digits.
#[inline(always)]
pub(crate) fn civil(days: i64) -> (u32, u32, u32) {
    civil_from_march((days.wrapping_sub(MARCH_OF_YEAR_0) as u32).min((DAYS.end - 1 - MARCH_OF_YEAR_0) as u32))
}

/// `YYYYMMDD`.
#[inline(always)]
fn date_group(days: i64) -> u32 {
    let (year, month, day) = civil(days);
    year * 10_000 + month * 100 + day
}

/// `HHMMSS`, and the microseconds.
#[inline(always)]
fn clock_groups(micros: u64) -> [u32; 2] {
    let seconds = (micros / MICROS_IN_SECOND as u64) as u32;
    // Each minute counts as 100, not 60, and each hour as 10,000, not 6,000.
    [seconds + seconds / 60 * 40 + seconds / 3600 * 4000, (micros % MICROS_IN_SECOND as u64) as u32]
}

#[inline(always)]
fn put_date(room: &mut [u8], date: [u8; 8]) {
    let word = u64::from_le_bytes(date);
    let dashes = u64::from_le_bytes(*b"\0\0\0\0-\0\0-");
    put(room, 0, (word & 0xffff_ffff | (word & 0xffff << 32) << 8 | dashes).to_le_bytes());
    put(room, 8, [date[6], date[7]]);
}

impl Clock {
    #[inline(always)]
    fn put(self, room: &mut [u8], time: [u8; 8], fraction: [u8; 8]) -> usize {
        let (time, fraction) = (u64::from_le_bytes(time), u64::from_le_bytes(fraction));
        let colons = u64::from_le_bytes(*b"\0\0:\0\0:\0\0");
        put(room, 0, (time >> 16 & 0xffff | (time & 0xffff << 32) >> 8 | time & 0xffff << 48 | colons).to_le_bytes());
        put(room, 8, (fraction >> 16 << 8 | u64::from(b'.')).to_le_bytes());
        // The point goes if no digit stays.
        let kept = (fraction ^ ZEROS).swap_bytes() | 1 << (8 * (6 - self.decimals));
        let digits = 6 - (kept.trailing_zeros() as usize / 8).min(6);
        let len = 8 + digits + usize::from(digits != 0);
        put(room, len, *b"+00\0");
        len + 3 * usize::from(self.has_zone)
    }
}
