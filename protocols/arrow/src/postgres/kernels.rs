//! The kernels for each kind of number, in each format.

use protoenc::WireEncode;
use protoenc_postgres::{EncodeValue, Text, Type};

use super::types::element_type;
use crate::cell::MICROS_IN_DAY;
use crate::column::UNFIT;
use crate::kind::Kind;
use crate::tile::{ALL_LATE, Clock, DAYS, Late, MICROS, Tile, UNDER_100_HOURS, bound, put};

/// The binary format counts from 2000.
const EPOCH_DAY: i64 = 10_957;

pub(super) fn text(kind: &Kind, words: &[i64], tile: &mut Tile) -> Late {
    let clock = Clock { decimals: 0, has_zone: false };
    match *kind {
        Kind::Bool => fixed(words, tile, |word| Some([if word == 0 { b'f' } else { b't' }])),
        Kind::Int { is_signed, .. } => tile.numbers::<4>(words, is_signed, 0),
        Kind::Decimal { scale, .. } => tile.numbers::<4>(words, true, scale),
        Kind::Float32 => floats(words, tile, |word| f32::from_bits(word as u32)),
        Kind::Float64 => floats(words, tile, |word| f64::from_bits(word as u64)),
        Kind::Date { .. } => tile.dates::<4>(words),
        Kind::Time(_) => tile.times::<4>(words, MICROS_IN_DAY, clock),
        Kind::Duration(_) => tile.times::<4>(words, UNDER_100_HOURS, clock),
        Kind::Timestamp { has_zone, .. } => tile.timestamps::<4>(words, Clock { has_zone, ..clock }),
        _ => ALL_LATE,
    }
}

fn floats<F: EncodeValue<Text>>(words: &[i64], tile: &mut Tile, float: impl Fn(i64) -> F) -> Late {
    #[derive(WireEncode)]
    struct Printed<F>(#[wire(with = Text)] F);

    tile.append::<32, _>(words, |&word, room| Printed(float(word)).encode_to_slice(room).ok())
}

pub(super) fn binary(kind: &Kind, words: &[i64], tile: &mut Tile) -> Late {
    match (kind, element_type(kind)) {
        (&Kind::Decimal { scale, .. }, _) => numerics(words, true, scale, tile),
        (_, Type::NUMERIC) => numerics(words, false, 0, tile),
        (_, Type::BOOL) => fixed(words, tile, |word| Some([word as u8])),
        (_, Type::INT2) => fixed(words, tile, |word| Some((word as i16).to_be_bytes())),
        (_, Type::INT4 | Type::FLOAT4) => fixed(words, tile, |word| Some((word as i32).to_be_bytes())),
        (_, Type::INT8 | Type::FLOAT8) => fixed(words, tile, |word| Some(word.to_be_bytes())),
        (_, Type::DATE) => {
            fixed(words, tile, |days| DAYS.contains(&days).then(|| ((days - EPOCH_DAY) as i32).to_be_bytes()))
        }
        (_, Type::TIME) => {
            fixed(words, tile, |micros| (0..=MICROS_IN_DAY).contains(&micros).then(|| micros.to_be_bytes()))
        }
        (_, Type::TIMESTAMP | Type::TIMESTAMPTZ) => fixed(words, tile, |micros| {
            MICROS.contains(&micros).then(|| (micros - EPOCH_DAY * MICROS_IN_DAY).to_be_bytes())
        }),
        // No days and no months follow.
        (_, Type::INTERVAL) => {
            fixed(words, tile, |micros| (micros != UNFIT).then(|| (i128::from(micros) << 64).to_be_bytes()))
        }
        _ => ALL_LATE,
    }
}

#[inline(always)]
fn fixed<const N: usize>(words: &[i64], tile: &mut Tile, bytes: impl Fn(i64) -> Option<[u8; N]>) -> Late {
    tile.append::<20, _>(words, |&word, room| {
        put(room, 0, (N as u32).to_be_bytes());
        put(room, 4, bytes(word)?);
        Some(4 + N)
    })
}

/// A `numeric` is its number of digits, the weight of the first, its sign and its scale, and then those digits. Each is
/// from 0 to 9,999, the point falls between two, and neither the first nor the last is zero.
fn numerics(words: &[i64], is_signed: bool, scale: i8, tile: &mut Tile) -> Late {
    let Ok(scale) = u16::try_from(scale) else { return ALL_LATE };
    let padding = 10_u64.pow(u32::from(scale.next_multiple_of(4) - scale));
    if bound(words, is_signed) < E16 / padding {
        numerics_of::<false>(words, true, scale, padding, tile)
    } else {
        numerics_of::<true>(words, is_signed, scale, padding, tile)
    }
}

const E16: u64 = 10_u64.pow(16);

/// `padding` moves the point to between two digits. Unless `FIVE`, there are at most four.
#[inline(always)]
fn numerics_of<const FIVE: bool>(words: &[i64], is_signed: bool, scale: u16, padding: u64, tile: &mut Tile) -> Late {
    let most = if is_signed { (u64::MAX / padding).min(i64::MAX as u64) } else { u64::MAX };
    tile.append::<32, _>(words, |&word, room| {
        let magnitude = if is_signed { word.unsigned_abs() } else { word as u64 };
        let padded = (!FIVE || magnitude <= most).then(|| magnitude * padding)?;
        let (fifth, lanes) = if FIVE { (padded / E16, four_digits(padded % E16)) } else { (0, four_digits(padded)) };
        let has_fifth = u32::from(fifth != 0);
        // Zero has its digits skipped at the front, and then has the weight 0.
        let skipped = (lanes.swap_bytes().trailing_zeros() / 16) * (1 - has_fifth);
        let first = 4 + has_fifth - skipped;
        let count = first.saturating_sub(lanes.trailing_zeros() / 16);
        let weight = (first as u16).wrapping_sub(1 + scale.div_ceil(4)) * u16::from(padded != 0);
        let sign = u32::from(is_signed && word < 0) << 30;
        put(room, 0, (u64::from(8 + 2 * count) << 32 | u64::from(count << 16 | u32::from(weight))).to_be_bytes());
        put(room, 8, (sign | u32::from(scale)).to_be_bytes());
        put(room, 12, (fifth as u16).to_be_bytes());
        put(room, 12 + 2 * has_fifth as usize, lanes.wrapping_shl(16 * skipped).to_be_bytes());
        Some(12 + 2 * count as usize)
    })
}

/// The four digits, to the base 10,000, of a number below 10^16, with the first in the highest 16 bits.
#[inline(always)]
fn four_digits(value: u64) -> u64 {
    let two_digits = |half: u32| u64::from(half + half / 10_000 * (0x1_0000 - 10_000));
    two_digits((value / 100_000_000) as u32) << 32 | two_digits((value % 100_000_000) as u32)
}
