//! Batches of 8,192 rows. Each call gives other values, from fastrand's generator for the thread.

use std::ops::RangeInclusive;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Int32Type, Int64Type};
use arrow_array::{
    Array, ArrayRef, Date32Array, Decimal128Array, Float32Array, Float64Array, Int16Array, Int32Array, Int64Array,
    ListArray, RecordBatch, StringArray, TimestampMicrosecondArray,
};

pub const ROWS: usize = 8192;

fn column<A: FromIterator<Option<T>> + Array + 'static, T>(mut value: impl FnMut() -> Option<T>) -> ArrayRef {
    Arc::new((0..ROWS).map(|_| value()).collect::<A>())
}

fn decimals(precision: u8, scale: i8, mut value: impl FnMut() -> i64) -> ArrayRef {
    let values: Decimal128Array = (0..ROWS).map(|_| i128::from(value())).collect();
    Arc::new(values.with_precision_and_scale(precision, scale).unwrap())
}

fn one_of(words: &[&str]) -> ArrayRef {
    column::<StringArray, _>(|| fastrand::choice(words))
}

fn text(len: RangeInclusive<usize>) -> String {
    (0..fastrand::usize(len)).map(|_| fastrand::lowercase()).collect()
}

/// The columns and the ranges of TPC-H's largest table, at a scale of ten.
pub fn lineitem() -> RecordBatch {
    let mut order = fastrand::i64(1..60_000_000);
    let mut next_order = || {
        order += i64::from(fastrand::u8(..4) == 0);
        Some(order)
    };
    let date = || column::<Date32Array, _>(|| Some(fastrand::i32(8036..10_592)));
    RecordBatch::try_from_iter([
        ("l_orderkey", column::<Int64Array, _>(&mut next_order)),
        ("l_partkey", column::<Int64Array, _>(|| Some(fastrand::i64(1..=2_000_000)))),
        ("l_suppkey", column::<Int64Array, _>(|| Some(fastrand::i64(1..=100_000)))),
        ("l_linenumber", column::<Int32Array, _>(|| Some(fastrand::i32(1..=7)))),
        ("l_quantity", decimals(15, 2, || 100 * fastrand::i64(1..=50))),
        ("l_extendedprice", decimals(15, 2, || fastrand::i64(1..=50) * fastrand::i64(90_000..210_000))),
        ("l_discount", decimals(15, 2, || fastrand::i64(0..=10))),
        ("l_tax", decimals(15, 2, || fastrand::i64(0..=8))),
        ("l_returnflag", one_of(&["A", "N", "R"])),
        ("l_linestatus", one_of(&["F", "O"])),
        ("l_shipdate", date()),
        ("l_commitdate", date()),
        ("l_receiptdate", date()),
        ("l_shipinstruct", one_of(&["COLLECT COD", "DELIVER IN PERSON", "NONE", "TAKE BACK RETURN"])),
        ("l_shipmode", one_of(&["AIR", "FOB", "MAIL", "RAIL", "REG AIR", "SHIP", "TRUCK"])),
        ("l_comment", column::<StringArray, _>(|| Some(text(10..=43)))),
    ])
    .unwrap()
}

/// The same with its decimals as integers.
pub fn lineitem_in_cents() -> RecordBatch {
    with_decimals(|decimals| Arc::new(decimals.unary::<_, Int64Type>(|cents| cents as i64)))
}

/// The same with a cent more where a decimal is whole. The peers send those in binary with a zero that the server omits.
pub fn lineitem_with_fractions() -> RecordBatch {
    with_decimals(|decimals| {
        let moved = decimals.unary::<_, Decimal128Type>(|cents| cents + i128::from(cents % 100 == 0));
        Arc::new(moved.with_data_type(decimals.data_type().clone()))
    })
}

fn with_decimals(change: impl Fn(&Decimal128Array) -> ArrayRef) -> RecordBatch {
    changed(&lineitem(), |array| array.as_primitive_opt().map(&change))
}

/// The batch with other columns where `change` gives one.
pub fn changed(batch: &RecordBatch, change: impl Fn(&ArrayRef) -> Option<ArrayRef>) -> RecordBatch {
    let columns = batch.schema_ref().fields().iter().zip(batch.columns());
    let columns = columns.map(|(field, array)| (field.name(), change(array).unwrap_or_else(|| array.clone())));
    RecordBatch::try_from_iter(columns).unwrap()
}

/// Three integers and three strings. All but the first are NULL in one row of ten.
pub fn with_nulls() -> RecordBatch {
    let is_known = || fastrand::u8(..10) != 0;
    RecordBatch::try_from_iter([
        ("id", column::<Int64Array, _>(|| Some(fastrand::i64(1..1_000_000_000)))),
        ("account", column::<Int32Array, _>(|| is_known().then(|| fastrand::i32(1..1_000_000)))),
        ("change", column::<Int32Array, _>(|| is_known().then(|| fastrand::i32(-5000..5000)))),
        ("name", column::<StringArray, _>(|| is_known().then(|| text(3..=16)))),
        ("email", column::<StringArray, _>(|| is_known().then(|| text(12..=32)))),
        ("country", column::<StringArray, _>(|| is_known().then(|| text(2..=2)))),
    ])
    .unwrap()
}

/// Values that go to the output one at a time: a list of one to seven integers, and a long string. arrow-pg gives an
/// empty list a dimension, which the server does not.
pub fn lists_and_long_text() -> RecordBatch {
    let list = |_| Some((0..fastrand::u8(1..8)).map(|_| Some(fastrand::i32(0..100_000))));
    RecordBatch::try_from_iter([
        ("tags", Arc::new(ListArray::from_iter_primitive::<Int32Type, _, _>((0..ROWS).map(list))) as ArrayRef),
        ("body", column::<StringArray, _>(|| Some(text(100..=600)))),
    ])
    .unwrap()
}

/// A number of either sign, with each count of bits up to `bits` as likely as the others.
fn any_size(bits: u32) -> i64 {
    fastrand::i64(..) >> fastrand::u32(64 - bits..64)
}

/// Timestamps, floats, and numbers of every size and sign.
///
/// arrow-pg does not print all values as the server does, so these are left out: a timestamp whose fraction ends in a
/// zero, a whole float, and one with an exponent.
pub fn mixed() -> RecordBatch {
    let moment = || Some(fastrand::i64(0..200_000_000_000_000) * 10 + fastrand::i64(1..10));
    let float = |most: i32| {
        (1.0 + fastrand::f64()) * 2_f64.powi(fastrand::i32(-10..most)) * if fastrand::bool() { 1.0 } else { -1.0 }
    };
    let with_fraction = |most| {
        std::iter::repeat_with(|| float(most))
            .find(|&float| float.fract() != 0.0 && (most > 20 || (float as f32).fract() != 0.0))
    };
    let zoned: TimestampMicrosecondArray = (0..ROWS).map(|_| moment()).collect();
    RecordBatch::try_from_iter([
        ("at", column::<TimestampMicrosecondArray, _>(moment)),
        ("at_utc", Arc::new(zoned.with_timezone("+00:00")) as ArrayRef),
        ("double", column::<Float64Array, _>(|| with_fraction(40))),
        ("single", column::<Float32Array, _>(|| with_fraction(16).map(|float| float as f32))),
        ("small", column::<Int16Array, _>(|| Some(any_size(16) as i16))),
        ("medium", column::<Int32Array, _>(|| Some(any_size(32) as i32))),
        ("large", column::<Int64Array, _>(|| Some(any_size(64)))),
        ("amount", decimals(28, 6, || any_size(64))),
    ])
    .unwrap()
}
