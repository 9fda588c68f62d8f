//! Arrays of booleans and numbers, read as 64-bit integers.

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, ArrowPrimitiveType};
use arrow_buffer::{BooleanBuffer, i256};
use arrow_schema::{DataType, TimeUnit};

use super::{Rows, TILE};

/// Stands in a tile for a value that 64 bits cannot hold. No kernel that may meet it takes it, so its cell is written
/// late, from the array. The same does no harm to a value that really is this number.
pub(crate) const UNFIT: i64 = i64::MIN;

#[derive(Clone, Copy)]
pub(crate) enum Numbers<'a> {
    Bool(&'a BooleanBuffer),
    I8(&'a [i8]),
    I16(&'a [i16]),
    I32(&'a [i32]),
    I64(&'a [i64]),
    I128(&'a [i128]),
    I256(&'a [i256]),
    U8(&'a [u8]),
    U16(&'a [u16]),
    U32(&'a [u32]),
    U64(&'a [u64]),
    F16(&'a [<Float16Type as ArrowPrimitiveType>::Native]),
    F32(&'a [f32]),
    F64(&'a [f64]),
}

/// Evaluates `$body` with `$values` as the slice, and `$widen` as what makes a word of one of them.
macro_rules! with_slice {
    ($numbers:expr, |$values:ident, $widen:ident| $body:expr, |$bits:ident| $otherwise:expr) => {
        with_slice!(@arms $numbers, $values, $widen, $body, $bits, $otherwise;
            I8 => i64::from, I16 => i64::from, I32 => i64::from, I64 => i64::from,
            U8 => i64::from, U16 => i64::from, U32 => i64::from, U64 => |value: u64| value as i64,
            I128 => narrow, I256 => |value: i256| value.to_i128().map_or(UNFIT, narrow),
            F16 => |value| i64::from(f32::from(value).to_bits()), F32 => |value: f32| i64::from(value.to_bits()),
            F64 => |value: f64| value.to_bits() as i64)
    };
    (@arms $numbers:expr, $values:ident, $widen:ident, $body:expr, $bits:ident, $otherwise:expr; $($variant:ident => $function:expr),*) => {
        match $numbers {
            Numbers::Bool($bits) => $otherwise,
            $(Numbers::$variant($values) => {
                let $widen = $function;
                $body
            })*
        }
    };
}

#[inline]
fn narrow(value: i128) -> i64 {
    value.try_into().unwrap_or(UNFIT)
}

impl<'a> Numbers<'a> {
    pub(super) fn new(array: &'a dyn Array) -> Option<Self> {
        use TimeUnit::*;
        macro_rules! by_type {
            ($($pattern:pat => $variant:ident($type:ty),)*) => {{
                use DataType::*;
                match array.data_type() {
                    Boolean => Self::Bool(array.as_boolean_opt()?.values()),
                    $($pattern => Self::$variant(array.as_primitive_opt::<$type>()?.values()),)*
                    _ => return None,
                }
            }};
        }
        Some(by_type! {
            Int8 => I8(Int8Type),
            Int16 => I16(Int16Type),
            Int32 => I32(Int32Type),
            Int64 => I64(Int64Type),
            UInt8 => U8(UInt8Type),
            UInt16 => U16(UInt16Type),
            UInt32 => U32(UInt32Type),
            UInt64 => U64(UInt64Type),
            Float16 => F16(Float16Type),
            Float32 => F32(Float32Type),
            Float64 => F64(Float64Type),
            Decimal32(..) => I32(Decimal32Type),
            Decimal64(..) => I64(Decimal64Type),
            Decimal128(..) => I128(Decimal128Type),
            Decimal256(..) => I256(Decimal256Type),
            Date32 => I32(Date32Type),
            Date64 => I64(Date64Type),
            Time32(Second) => I32(Time32SecondType),
            Time32(Millisecond) => I32(Time32MillisecondType),
            Time64(Microsecond) => I64(Time64MicrosecondType),
            Time64(Nanosecond) => I64(Time64NanosecondType),
            Timestamp(Second, _) => I64(TimestampSecondType),
            Timestamp(Millisecond, _) => I64(TimestampMillisecondType),
            Timestamp(Microsecond, _) => I64(TimestampMicrosecondType),
            Timestamp(Nanosecond, _) => I64(TimestampNanosecondType),
            Duration(Second) => I64(DurationSecondType),
            Duration(Millisecond) => I64(DurationMillisecondType),
            Duration(Microsecond) => I64(DurationMicrosecondType),
            Duration(Nanosecond) => I64(DurationNanosecondType),
        })
    }

    /// One value as a word. A `u64` and a float keep their bits, and a half float has those of an `f32`.
    #[inline]
    pub(crate) fn word(&self, row: usize) -> i64 {
        with_slice!(*self, |values, widen| widen(values[row]), |bits| bits.value(row).into())
    }

    /// An offset or a key, which Arrow has checked.
    #[inline]
    pub(super) fn index(&self, row: usize) -> usize {
        self.word(row) as usize
    }

    /// The words of a tile.
    pub(crate) fn load<'b>(&self, rows: Rows<'_>, into: &'b mut [i64; TILE]) -> &'b mut [i64] {
        with_slice!(*self, |values, widen| gather(values, rows, into, widen), |bits| {
            rows.map(into, |row| bits.value(row).into())
        })
    }
}

#[inline]
fn gather<'b, T: Copy>(
    values: &[T],
    rows: Rows<'_>,
    into: &'b mut [i64; TILE],
    widen: impl Fn(T) -> i64,
) -> &'b mut [i64] {
    let into = &mut into[..rows.len()];
    match rows {
        Rows::Run { first, len } => {
            into.iter_mut().zip(&values[first..][..len]).for_each(|(slot, &value)| *slot = widen(value))
        }
        Rows::Picked(rows) => into.iter_mut().zip(rows).for_each(|(slot, &row)| *slot = widen(values[row])),
    }
    into
}
