//! The kernels against the protocol crates, which write a value at a time with code of their own.

use arrow_array::types::*;
use arrow_array::{ArrayRef, ArrowPrimitiveType, BooleanArray, PrimitiveArray, StringArray};
use arrow_buffer::i256;
use fastrand::Rng;
use protoenc::WireEncode;
use protoenc_arrow::{mysql, postgres};
use protoenc_mysql::{self as my, PaddedTime, Sequence, ToValue};
use protoenc_postgres::{self as pg, Binary, CopyData, EncodeValue, Numeric, Text};

use crate::support::*;

/// Tiles whose values have at most 1, 2 and so on up to `bits` bits, then the numbers around each power of ten.
fn words(bits: u32) -> Vec<Option<i64>> {
    let mut rng = Rng::with_seed(bits.into());
    let mut random = |most| (rng.u8(..8) != 0).then(|| rng.i64(..) >> (64 - rng.u32(1..=most)));
    let tiles: Vec<_> = (1..=bits).flat_map(|most| [(); 64].map(|()| random(most))).collect();
    let powers = (0..19).flat_map(|power| [-1, 0, 1].map(|step| 10_i64.pow(power) + step));
    // A tile for each, since its largest value chooses the kernel.
    let edges = powers.flat_map(|edge| [edge, -edge]).chain([i64::MIN >> (64 - bits), i64::MAX >> (64 - bits)]);
    let edges = edges.filter(|edge| matches!(edge >> (bits - 1), 0 | -1));
    tiles.into_iter().chain(edges.flat_map(|edge| (0..64).map(move |row| (row == 9).then_some(edge)))).collect()
}

fn column<T: ArrowPrimitiveType>(words: &[Option<i64>], native: impl Fn(i64) -> T::Native) -> PrimitiveArray<T> {
    words.iter().map(|word| word.map(&native)).collect()
}

#[track_caller]
fn same(way: Way, batch: &arrow_array::RecordBatch, rows: impl Iterator<Item = Vec<u8>>) {
    let all = way.encode(batch);
    let rest = rows.enumerate().fold(&all[..], |rest, (row, expected)| {
        assert_eq!(rest.get(..expected.len()), Some(&expected[..]), "{way:?} of {:?}", batch.column(0).slice(row, 1));
        &rest[expected.len()..]
    });
    assert!(rest.is_empty());
}

#[track_caller]
fn agree<P: EncodeValue<Text> + EncodeValue<Binary>, M: ToValue>(
    column: ArrayRef,
    words: &[Option<i64>],
    postgres: impl Fn(i64) -> P,
    mysql: impl Fn(i64) -> M,
) {
    let batch = batch([column]);
    let rows = || words.iter().map(|word| [word.map(&postgres)]);
    same(Way::PostgresText, &batch, rows().map(|row| pg::TextRow::new(&row[..]).encode_to_vec().unwrap()));
    same(Way::PostgresBinary, &batch, rows().map(|row| pg::BinaryRow::new(&row[..]).encode_to_vec().unwrap()));
    same(Way::Copy, &batch, rows().map(|row| pg::BinaryTuple::new(&row[..]).encode_to_vec().unwrap()));
    same(
        Way::CopyFrames,
        &batch,
        rows().map(|row| CopyData::of(pg::BinaryTuple::new(&row[..])).encode_to_vec().unwrap()),
    );

    let types = [mysql::RowEncoder::binary(&batch.schema()).unwrap().columns()[0].value_type()];
    for way in MYSQL {
        let mut sequence = Sequence(1);
        let packets = words.iter().map(|word| {
            let (row, mut out) = ([word.map(&mysql)], Vec::new());
            match way {
                Way::MysqlText => sequence.encode(&my::TextRow::new(row), &mut out).unwrap(),
                _ => sequence.encode(&my::BinaryRow::new(&types, row), &mut out).unwrap(),
            };
            out
        });
        same(*way, &batch, packets);
    }
}

#[test]
fn integers_and_booleans() {
    macro_rules! check {
        ($($arrow:ty: $native:ty => $postgres:expr;)*) => {$(
            let words = self::words(<$native>::BITS);
            let native = |word| word as $native;
            agree(array(column::<$arrow>(&words, native)), &words, |word| $postgres(native(word)), native);
        )*};
    }
    check! {
        Int8Type: i8 => i16::from;
        Int16Type: i16 => i16::from;
        Int32Type: i32 => i32::from;
        Int64Type: i64 => i64::from;
        UInt8Type: u8 => i16::from;
        UInt16Type: u16 => i32::from;
        UInt32Type: u32 => i64::from;
        UInt64Type: u64 => |number: u64| Numeric::new(number.into(), 0);
    }
    let (words, flag) = (words(3), |word| word < 0);
    agree(array(words.iter().map(|word| word.map(flag)).collect::<BooleanArray>()), &words, flag, flag);
}

#[test]
fn decimals_of_every_scale() {
    let words = words(64);
    for scale in [-3, 0, 1, 2, 3, 4, 7, 8, 15, 16, 23, 24, 38] {
        // At two of the scales, some values need more than 64 bits.
        let unscaled = |word| i128::from(word) * if scale % 12 == 4 { 1_000_000_007 } else { 1 };
        let decimals = column::<Decimal128Type>(&words, unscaled).with_precision_and_scale(38, scale).unwrap();
        agree(
            array(decimals),
            &words,
            |word| Numeric::new(unscaled(word), scale.into()),
            |word| my::Decimal::new(unscaled(word), scale),
        );
    }
}

#[test]
fn decimals_of_256_bits() {
    let digits = "-1234567890123456789012345678901234567890123456789012345678901234567890123456";
    for (scale, text) in
        [(6, format!("{}.123456", &digits[..71])), (76, digits.replace('-', "-0.")), (-2, format!("{digits}00"))]
    {
        let decimals = PrimitiveArray::<Decimal256Type>::from(vec![i256::from_string(digits).unwrap()]);
        let decimals = array(decimals.with_precision_and_scale(76, scale).unwrap());
        assert_eq!([postgres_text(decimals.clone()), mysql_text(decimals)], [some([&text]), some([&text])]);
    }
}

#[test]
fn floats() {
    let words = words(64);
    let double =
        |word| Some(f64::from_bits(word as u64)).filter(|float| float.is_normal()).unwrap_or(word as f64 / 100.0);
    agree(array(column::<Float64Type>(&words, double)), &words, double, double);
    let single = |word| word as f32 / 8.0;
    agree(array(column::<Float32Type>(&words, single)), &words, single, single);
}

const DAY: i64 = 86_400_000_000;

#[test]
fn dates_from_year_0_to_9999() {
    let edges = [-719_528, -719_163, -719_162, 2_932_896];
    let days: Vec<_> = (-719_528..2_932_897).step_by(367).chain(edges).map(Some).collect();
    let (postgres, mysql) =
        (|day| pg::Date::from_unix_days(day).unwrap(), |day| my::Date::from_unix_days(day).unwrap());
    agree(array(column::<Date32Type>(&days, |day| day as i32)), &days, postgres, mysql);
    agree(array(column::<Date64Type>(&days, |day| day * (DAY / 1000))), &days, postgres, mysql);
}

/// Microseconds in `range` that are multiples of `unit`, with any number of zeros at their ends.
fn moments(range: std::ops::Range<i64>, unit: i64) -> Vec<Option<i64>> {
    let mut rng = Rng::with_seed(2);
    let steps = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 60_000_000, DAY];
    let random = (0..2000).map(|index| (rng.i64(range.clone()), steps[index % steps.len()].max(unit)));
    let all = random.chain([(range.start, unit), (range.end - 1, unit), (0, 1)]);
    all.map(|(micros, step)| Some(micros - micros.rem_euclid(step)).filter(|micros| range.contains(micros))).collect()
}

#[test]
fn timestamps_in_every_unit() {
    macro_rules! check {
        ($($arrow:ty: $range:expr, $decimals:literal, $ticks:expr;)*) => {$(
            let words = moments($range, 10_i64.pow(6 - $decimals));
            let mysql = |micros| PaddedTime(my::DateTime::from_unix_micros(micros).unwrap(), $decimals);
            let plain = column::<$arrow>(&words, $ticks);
            agree(array(plain.clone()), &words, |micros| pg::Timestamp::from_unix_micros(micros).unwrap(), mysql);
            agree(array(plain.with_timezone("+05:30")), &words, |micros| pg::Timestamptz::from_unix_micros(micros).unwrap(), mysql);
        )*};
    }
    check! {
        TimestampSecondType: -719_528 * DAY..2_932_897 * DAY, 0, |micros| micros / 1_000_000;
        TimestampMillisecondType: -719_528 * DAY..-719_000 * DAY, 3, |micros| micros / 1000;
        TimestampMicrosecondType: -719_528 * DAY..2_932_897 * DAY, 6, |micros| micros;
        TimestampNanosecondType: i64::MIN / 1000..i64::MAX / 1000, 6, |micros| micros * 1000;
    }
}

#[test]
fn times_and_durations() {
    let mysql = |decimals| move |micros| PaddedTime(my::Time::from_micros(micros).unwrap(), decimals);
    let (time, interval) = (|micros| pg::Time::from_micros(micros).unwrap(), |micros| pg::Interval::new(0, 0, micros));
    let words = moments(0..DAY + 1, 1000);
    agree(array(column::<Time32MillisecondType>(&words, |micros| (micros / 1000) as i32)), &words, time, mysql(3));
    let words = moments(0..DAY + 1, 1);
    agree(array(column::<Time64NanosecondType>(&words, |micros| micros * 1000)), &words, time, mysql(6));
    let words = moments(-DAY..6 * DAY, 1);
    agree(array(column::<DurationMicrosecondType>(&words, |micros| micros)), &words, interval, mysql(6));
    let words = moments(-DAY..6 * DAY, 1_000_000);
    agree(array(column::<DurationSecondType>(&words, |micros| micros / 1_000_000)), &words, interval, mysql(0));
}

#[test]
fn strings_of_every_length() {
    let words: Vec<_> = (1..=10).flat_map(words).map(|word| word.map(i64::abs)).step_by(7).collect();
    let text = |len| (0..len).map(|index| char::from(b'a' + ((index + len) % 26) as u8)).collect::<String>();
    agree(array(words.iter().map(|word| word.map(text)).collect::<StringArray>()), &words, text, text);
}

#[test]
fn nanoseconds_round_to_even_when_asked() {
    let nanos = array(PrimitiveArray::<TimestampNanosecondType>::from(vec![499, 500, 501, 1500, -1, -501]));
    let (batch, mut out) = (batch([nanos]), Vec::new());
    postgres::RowEncoder::new(&batch.schema(), &[]).unwrap().round_nanoseconds().encode(&batch, &mut out).unwrap();
    let zero = "1970-01-01 00:00:00";
    let expected =
        [zero, zero, &format!("{zero}.000001"), &format!("{zero}.000002"), zero, "1969-12-31 23:59:59.999999"];
    assert_eq!(first_values(&out), some(expected));
}
