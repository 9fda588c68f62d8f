//! Drawing values.

use arrow_array::ArrowPrimitiveType;
use arrow_array::types::Float16Type;
use arrow_buffer::i256;
use arrow_schema::{DataType, Field, IntervalUnit, TimeUnit};
use fastrand::Rng;

type Half = <Float16Type as ArrowPrimitiveType>::Native;

pub const MICROS_IN_DAY: i128 = 86_400_000_000;

/// A value, whatever its layout.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Null,
    /// The integer that Arrow stores, which for a float is its bits.
    Number(i256),
    /// Months, days, and the milliseconds or nanoseconds of its type.
    Interval(i32, i32, i64),
    Bytes(Vec<u8>),
    List(Vec<Cell>),
}

impl Cell {
    pub fn of(number: i128) -> Self {
        Self::Number(i256::from_i128(number))
    }
}

/// The type of a field's values, behind any dictionaries.
pub fn value_type(mut data_type: &DataType) -> &DataType {
    while let DataType::Dictionary(_, values) = data_type {
        data_type = values;
    }
    data_type
}

/// The field of a list's elements.
pub fn item(field: &Field) -> Option<&Field> {
    use DataType::*;
    match value_type(field.data_type()) {
        List(item) | LargeList(item) | ListView(item) | LargeListView(item) | FixedSizeList(item, _) => Some(item),
        _ => None,
    }
}

pub fn float(data_type: &DataType, bits: i256) -> f64 {
    match data_type {
        DataType::Float16 => Half::from_bits(bits.as_i128() as u16).to_f64(),
        DataType::Float32 => f32::from_bits(bits.as_i128() as u32).into(),
        _ => f64::from_bits(bits.as_i128() as u64),
    }
}

/// To the nearest microsecond.
pub fn micros(ticks: i128, unit: TimeUnit) -> i128 {
    (ticks * nanos_in(unit) + 500).div_euclid(1000)
}

fn nanos_in(unit: TimeUnit) -> i128 {
    match unit {
        TimeUnit::Second => 1_000_000_000,
        TimeUnit::Millisecond => 1_000_000,
        TimeUnit::Microsecond => 1000,
        TimeUnit::Nanosecond => 1,
    }
}

/// What a server can hold.
#[derive(Clone, Copy)]
pub struct Domain {
    /// The first and the last day of a date, from 1970.
    pub dates: (i128, i128),
    pub last_timestamp_day: i128,
    pub longest_micros: i128,
    /// NaN, the infinities and -0.
    pub has_odd_floats: bool,
    pub has_nul_in_text: bool,
    pub has_ragged_lists: bool,
}

/// Draws the values of one column. An encoder may choose its way by what a run of rows holds, so the largest size and
/// the share of NULLs hold for a while, and then change.
pub struct Dice<'a> {
    pub rng: &'a mut Rng,
    pub domain: Domain,
    /// Whether times may fall between two microseconds. None falls halfway.
    pub has_nanos: bool,
    pub bits: u8,
    pub longest: usize,
    pub nulls_in_100: u8,
}

impl Dice<'_> {
    pub fn column(&mut self, field: &Field, rows: usize) -> Vec<Cell> {
        let draw = |row| {
            if row == 0 || self.rng.u8(..100) == 0 {
                self.bits = self.pick([4, 13, 26, 27, 40, 53, 54, 63, 64, 127, 255, 255]);
                self.longest = self.pick([3, 16, 17, 32, 33, 64, 65, 250, 251, 600]);
                self.nulls_in_100 = self.pick([0, 0, 0, 10, 10, 50, 100]);
            }
            let shape = [0; 6].map(|_| self.pick([0, 1, 1, 2, 2, 2, 3]));
            if field.is_nullable() && self.is_null() { Cell::Null } else { self.value(field, &shape) }
        };
        (0..rows).map(draw).collect()
    }

    fn pick<T, const N: usize>(&mut self, choices: [T; N]) -> T {
        self.rng.choice(choices).unwrap()
    }

    fn is_null(&mut self) -> bool {
        self.rng.u8(..100) < self.nulls_in_100
    }

    fn value(&mut self, field: &Field, shape: &[usize]) -> Cell {
        use DataType::*;
        let Domain { dates, last_timestamp_day, longest_micros, .. } = self.domain;
        let data_type = value_type(field.data_type());
        match *data_type {
            Null => Cell::Null,
            Boolean => Cell::of(self.rng.bool().into()),
            Int8 | Int16 | Int32 | Int64 | UInt8 | UInt16 | UInt32 | UInt64 => {
                let count = 1_i128 << (8 * data_type.primitive_width().unwrap());
                let min = if data_type.is_signed_integer() { -count / 2 } else { 0 };
                Cell::of(self.between(min, min + count - 1))
            }
            Float16 | Float32 | Float64 => self.float(data_type),
            Decimal32(digits, _) | Decimal64(digits, _) | Decimal128(digits, _) | Decimal256(digits, _) => {
                let max = ten_to(digits.into()) - i256::ONE;
                Cell::Number(self.number(-max, max))
            }
            Date32 => Cell::of(self.day(dates.0, dates.1)),
            Date64 => Cell::of(self.day(dates.0, dates.1) * 86_400_000),
            Time32(unit) | Time64(unit) => Cell::of(self.ticks(unit, 0, 0, MICROS_IN_DAY)),
            Timestamp(unit, _) => {
                let day = self.day(dates.0, last_timestamp_day) * MICROS_IN_DAY;
                Cell::of(self.ticks(unit, day, dates.0 * MICROS_IN_DAY, (last_timestamp_day + 1) * MICROS_IN_DAY - 1))
            }
            Duration(unit) => Cell::of(self.ticks(unit, 0, -longest_micros, longest_micros)),
            Interval(unit) => {
                let [months, days, millis] = [0; 3].map(|_| self.between(i32::MIN.into(), i32::MAX.into()) as i32);
                let nanos = self.ticks(TimeUnit::Nanosecond, 0, i64::MIN.into(), i64::MAX.into()) as i64;
                match unit {
                    IntervalUnit::YearMonth => Cell::Interval(months, 0, 0),
                    IntervalUnit::DayTime => Cell::Interval(0, days, millis.into()),
                    IntervalUnit::MonthDayNano => Cell::Interval(months, days, nanos),
                }
            }
            _ if field.extension_type_name() == Some("arrow.json") => {
                Cell::Bytes(self.pick(["null", "1.50", r#""a\"\\é""#, r#"{"b": [1, {}],  "a":"x y"}"#, "[]"]).into())
            }
            Utf8 | LargeUtf8 | Utf8View => Cell::Bytes(self.text().into_bytes()),
            Binary | LargeBinary | BinaryView => Cell::Bytes((0..self.len()).map(|_| self.rng.u8(..)).collect()),
            FixedSizeBinary(len) => Cell::Bytes((0..len).map(|_| self.rng.u8(..)).collect()),
            _ => {
                let (item, is_ragged) = (item(field).unwrap(), self.domain.has_ragged_lists);
                let len = match data_type {
                    FixedSizeList(_, len) => *len as usize,
                    _ if is_ragged => self.rng.usize(..4),
                    _ => shape[0],
                };
                let may_be_null = is_ragged || self::item(item).is_none();
                let mut draw =
                    || if may_be_null && self.is_null() { Cell::Null } else { self.value(item, &shape[1..]) };
                Cell::List((0..len).map(|_| draw()).collect())
            }
        }
    }

    /// Any magnitude up to the run's, and often a limit, a neighbour of a power of 2 or 10, or a round number.
    fn number(&mut self, min: i256, max: i256) -> i256 {
        let widest = (0..255).find(|bits| max.max(-min) >> *bits == i256::ZERO).unwrap_or(254);
        let bits = self.rng.u8(..=self.bits.min(widest));
        let any = i256::from_parts(self.rng.u128(..), self.rng.i128(0..)) >> (255 - bits);
        let (power, step) = (ten_to(u32::from(bits) * 3 / 10), i256::from(self.rng.i8(-1..=1)));
        let magnitude = match self.rng.u8(..16) {
            0 if self.bits >= widest => return self.pick([min, max]),
            1 => i256::ZERO,
            2 | 3 => power + step,
            4 => (i256::ONE << bits) + step,
            5 | 6 => any - any % ten_to(self.rng.u32(..=u32::from(bits) * 3 / 10)),
            _ => any,
        };
        (if min.is_negative() && self.rng.bool() { -magnitude } else { magnitude }).clamp(min, max)
    }

    fn between(&mut self, min: i128, max: i128) -> i128 {
        self.number(i256::from_i128(min), i256::from_i128(max)).as_i128()
    }

    fn day(&mut self, first: i128, last: i128) -> i128 {
        // The starts of the years 1, 1000, 2000 and 10000, and of March in 1900 and 2000.
        let landmark = self.pick([-719_162, -354_285, 10_957, 2_932_897, -25_508, 11_017]) - self.rng.i128(0..2);
        if self.bits > 20 && self.rng.u8(..4) == 0 { landmark.clamp(first, last) } else { self.between(first, last) }
    }

    /// A time some way from `base`, all three arguments being microseconds.
    fn ticks(&mut self, unit: TimeUnit, base: i128, min: i128, max: i128) -> i128 {
        let hours = self.pick([1, 24, 100]) * 3_600_000_000 - self.rng.i128(0..2);
        let in_day = self.rng.i128(0..MICROS_IN_DAY);
        let any = self.between(min, max);
        let micros = (base
            + self.pick([any, any, any, in_day, in_day / 1000 * 1000, in_day / 1_000_000 * 1_000_000, hours]))
        .clamp(min, max);
        let ticks = (micros * 1000 / nanos_in(unit)).clamp(i64::MIN.into(), i64::MAX.into());
        match unit {
            TimeUnit::Nanosecond if self.has_nanos && ticks != 0 => ticks / 1000 * 1000 + self.rng.i128(-499..500),
            TimeUnit::Nanosecond => ticks / 1000 * 1000,
            _ => ticks,
        }
    }

    fn float(&mut self, data_type: &DataType) -> Cell {
        let decimal = format!("{}e{}", self.between(-999_999_999, 999_999_999), self.rng.i8(-20..20)).parse().unwrap();
        let edge = self.pick([
            0.0,
            -0.0,
            5e-324,
            f64::MIN_POSITIVE,
            f64::MAX,
            f32::MIN.into(),
            f64::INFINITY,
            f64::NEG_INFINITY,
            f64::NAN,
        ]);
        let any = match data_type {
            DataType::Float16 => Half::from_bits(self.rng.u16(..)).to_f64(),
            DataType::Float32 => f32::from_bits(self.rng.u32(..)).into(),
            _ => f64::from_bits(self.rng.u64(..)),
        };
        // SQL has no spelling for a NaN's payload.
        let value = self.pick([decimal, decimal, edge, if any.is_nan() { f64::NAN } else { any }]);
        let bits = i256::from_i128(match data_type {
            DataType::Float16 => Half::from_f64(value).to_bits().into(),
            DataType::Float32 => (value as f32).to_bits().into(),
            _ => value.to_bits().into(),
        });
        let value = float(data_type, bits);
        let is_odd = !value.is_finite() || value == 0.0 && value.is_sign_negative();
        if is_odd && !self.domain.has_odd_floats { Cell::of(1) } else { Cell::Number(bits) }
    }

    fn len(&mut self) -> usize {
        let any = self.rng.usize(..=self.longest);
        self.pick([any, any, any % 14, any % 14, self.longest])
    }

    fn text(&mut self) -> String {
        if self.rng.u8(..8) == 0 {
            return self.pick(["", "NULL", "null", " ", "{}", "a,b", "\"", "\\", "\\N", "\u{b}"]).to_owned();
        }
        let (len, is_plain, mut text) = (self.len(), self.rng.bool(), String::new());
        while text.len() < len {
            let nul = if self.domain.has_nul_in_text { '\0' } else { '\x01' };
            let odd = self.pick([' ', '\t', '\n', '"', '\'', '\\', ',', '{', '}', '\x7f', 'é', '語', '🦀', nul]);
            let fits = text.len() + odd.len_utf8() <= len;
            text.push(if is_plain || !fits || self.rng.bool() { self.rng.alphanumeric() } else { odd });
        }
        text
    }
}

fn ten_to(exponent: u32) -> i256 {
    i256::from_i128(10).wrapping_pow(exponent)
}
