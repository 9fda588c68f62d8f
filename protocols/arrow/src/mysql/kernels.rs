//! The kernels for each kind of number, in each format.

use protoenc::WireEncode;
use protoenc_mysql::{Text, ToValue};

use crate::cell::{MICROS_IN_DAY, MICROS_IN_SECOND};
use crate::kind::{Kind, decimals};
use crate::tile::{ALL_LATE, Clock, DAYS, Late, MICROS, Tile, UNDER_100_HOURS, civil, put};

pub(super) fn text(kind: &Kind, words: &[i64], tile: &mut Tile) -> Late {
    let clock = |unit| Clock { decimals: decimals(unit), has_zone: false };
    match *kind {
        Kind::Bool => fixed(words, tile, |word| Some([1, b'0' + word as u8])),
        Kind::Int { is_signed, .. } => tile.numbers::<1>(words, is_signed, 0),
        Kind::Decimal { scale, .. } => tile.numbers::<1>(words, true, scale),
        Kind::Float32 => floats(words, tile, |word| f32::from_bits(word as u32)),
        Kind::Float64 => floats(words, tile, |word| f64::from_bits(word as u64)),
        Kind::Date { .. } => tile.dates::<1>(words),
        Kind::Time(unit) => tile.times::<1>(words, MICROS_IN_DAY, clock(unit)),
        Kind::Duration(unit) => tile.times::<1>(words, UNDER_100_HOURS, clock(unit)),
        Kind::Timestamp { unit, .. } => tile.timestamps::<1>(words, clock(unit)),
        _ => ALL_LATE,
    }
}

fn floats<F: ToValue>(words: &[i64], tile: &mut Tile, float: impl Fn(i64) -> F) -> Late {
    #[derive(WireEncode)]
    struct Printed<F>(#[wire(with = Text)] F);

    tile.append::<40, _>(words, |&word, room| Printed(float(word)).encode_to_slice(room).ok())
}

pub(super) fn binary(kind: &Kind, words: &[i64], tile: &mut Tile) -> Late {
    match *kind {
        Kind::Bool => integers(words, 1, tile),
        Kind::Int { bytes, .. } => integers(words, bytes.into(), tile),
        Kind::Decimal { .. } => text(kind, words, tile),
        Kind::Float32 => {
            fixed(words, tile, |word| f32::from_bits(word as u32).is_finite().then_some((word as u32).to_le_bytes()))
        }
        Kind::Float64 => {
            fixed(words, tile, |word| f64::from_bits(word as u64).is_finite().then_some(word.to_le_bytes()))
        }
        Kind::Date { .. } => {
            tile.append::<8, _>(words, |&days, room| DAYS.contains(&days).then(|| put_date(days, 4, room)))
        }
        Kind::Timestamp { .. } => tile.append::<12, _>(words, |&micros, room| {
            let since_year_1 = MICROS.contains(&micros).then(|| (micros - MICROS.start) as u64)?;
            let len = 4 + put_clock(since_year_1 % MICROS_IN_DAY as u64, 3, &mut room[5..]);
            Some(put_date((since_year_1 / MICROS_IN_DAY as u64) as i64 + DAYS.start, len, room))
        }),
        // The sign and the days are zero.
        Kind::Time(_) | Kind::Duration(_) => tile.append::<13, _>(words, |&micros, room| {
            let len = (0..MICROS_IN_DAY).contains(&micros).then(|| put_clock(micros as u64, 8, &mut room[6..]))?;
            put(room, 0, [len, 0, 0, 0, 0, 0]);
            Some(1 + usize::from(len))
        }),
        _ => ALL_LATE,
    }
}

fn integers(words: &[i64], len: usize, tile: &mut Tile) -> Late {
    tile.append(words, |word, room| {
        *room = word.to_le_bytes();
        Some(len)
    })
}

#[inline(always)]
fn fixed<const N: usize>(words: &[i64], tile: &mut Tile, bytes: impl Fn(i64) -> Option<[u8; N]>) -> Late {
    tile.append(words, |&word, room| {
        *room = bytes(word)?;
        Some(N)
    })
}

/// Stores the length and the date, and returns the size of the whole value.
#[inline(always)]
fn put_date(days: i64, len: u8, room: &mut [u8]) -> usize {
    let (year, month, day) = civil(days);
    put(room, 0, [len, year as u8, (year >> 8) as u8, month as u8, day as u8]);
    1 + usize::from(len)
}

/// Stores a time of day, and returns what it adds to the length: nothing for midnight, `whole` for whole seconds, and
/// four more with a fraction.
#[inline(always)]
fn put_clock(micros: u64, whole: u8, room: &mut [u8]) -> u8 {
    let (seconds, fraction) = ((micros / MICROS_IN_SECOND as u64) as u32, (micros % MICROS_IN_SECOND as u64) as u32);
    put(room, 0, [seconds / 3600, seconds / 60 % 60, seconds % 60].map(|part| part as u8));
    put(room, 3, fraction.to_le_bytes());
    whole * u8::from(micros != 0) + 4 * u8::from(fraction != 0)
}
