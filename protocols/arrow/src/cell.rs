//! One value at a time: the way for any value that a tile's kernels leave, and the only one that can fail.

use std::ops::Range;

use arrow_array::types::{Decimal256Type, DecimalType};
use arrow_schema::TimeUnit;

use crate::column::{Column, Data, Numbers};
use crate::kind::Kind;

pub(crate) const MICROS_IN_SECOND: i64 = 1_000_000;
pub(crate) const MICROS_IN_DAY: i64 = 86_400 * MICROS_IN_SECOND;
pub(crate) const MILLIS_IN_DAY: i64 = 86_400_000;

#[derive(Clone, Copy)]
pub(crate) struct Cell<'a> {
    pub(crate) column: &'a Column<'a>,
    pub(crate) row: usize,
    pub(crate) rounds: bool,
}

/// A value in the units of both protocols.
pub(crate) enum Scalar<'a> {
    Null,
    Bool(bool),
    Int(i64),
    UInt(u64),
    Float32(f32),
    Float64(f64),
    Decimal {
        unscaled: i128,
        scale: i8,
    },
    /// One of more than 128 bits, as text.
    LongDecimal(String),
    Date {
        days: i64,
    },
    Time {
        micros: i64,
    },
    Timestamp {
        seconds: i64,
        micros: u32,
    },
    Duration {
        micros: i64,
    },
    Interval {
        months: i32,
        days: i32,
        micros: i64,
    },
    Text(&'a [u8]),
    Bytes(&'a [u8]),
    Uuid([u8; 16]),
    List(Items<'a>),
}

/// The elements of a list.
#[derive(Clone)]
pub(crate) struct Items<'a> {
    pub(crate) column: &'a Column<'a>,
    rows: Range<usize>,
    rounds: bool,
}

impl<'a> Items<'a> {
    /// The elements, where `values` are those of their column.
    #[inline]
    pub(crate) fn of<T: Copy>(&self, values: &'a [T]) -> impl Iterator<Item = Option<T>> + Clone + use<'a, T> {
        let column = self.column;
        self.rows.clone().map(move |row| column.is_valid(row).then(|| values[row]))
    }

    #[inline]
    pub(crate) fn are_lists(&self) -> bool {
        matches!(self.column.kind, Kind::List(_))
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Cell<'a>;

    #[inline]
    fn next(&mut self) -> Option<Cell<'a>> {
        self.rows.next().map(|row| Cell { rounds: self.rounds, column: self.column, row })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.rows.size_hint()
    }
}

impl ExactSizeIterator for Items<'_> {}

impl<'a> Cell<'a> {
    /// The elements, if this is a list and not NULL.
    pub(crate) fn items(self) -> Option<Items<'a>> {
        match self.column.find(self.row)? {
            (Data::Lists(spans, column), row) => Some(Items { rounds: self.rounds, column, rows: spans.get(row) }),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn get(self) -> Result<Scalar<'a>, &'static str> {
        let Some((data, row)) = self.column.find(self.row) else { return Ok(Scalar::Null) };
        Ok(match data {
            Data::Null | Data::Dictionary(..) => Scalar::Null,
            Data::Numbers(numbers) => self.number(numbers, row)?,
            Data::Strings(strings) => match (self.column.kind, strings.get(row).exact()) {
                (Kind::Text | Kind::Json, text) => Scalar::Text(text),
                (Kind::Uuid, bytes) => bytes.try_into().map_or(Scalar::Bytes(bytes), Scalar::Uuid),
                (_, bytes) => Scalar::Bytes(bytes),
            },
            Data::Months(months) => Scalar::Interval { months: months[row], days: 0, micros: 0 },
            Data::DayTimes(spans) => {
                Scalar::Interval { months: 0, days: spans[row].days, micros: i64::from(spans[row].milliseconds) * 1000 }
            }
            Data::MonthDayNanos(spans) => {
                let span = spans[row];
                Scalar::Interval {
                    months: span.months,
                    days: span.days,
                    micros: self.micros(span.nanoseconds, TimeUnit::Nanosecond)?,
                }
            }
            Data::Lists(spans, column) => Scalar::List(Items { rounds: self.rounds, column, rows: spans.get(row) }),
        })
    }

    #[inline]
    fn number(self, numbers: &Numbers<'_>, row: usize) -> Result<Scalar<'a>, &'static str> {
        let word = numbers.word(row);
        Ok(match *self.column.kind {
            Kind::Bool => Scalar::Bool(word != 0),
            Kind::Float32 => Scalar::Float32(f32::from_bits(word as u32)),
            Kind::Float64 => Scalar::Float64(f64::from_bits(word as u64)),
            Kind::Decimal { scale, .. } => match numbers {
                Numbers::I128(values) => Scalar::Decimal { unscaled: values[row], scale },
                Numbers::I256(values) => match values[row].to_i128() {
                    Some(unscaled) => Scalar::Decimal { unscaled, scale },
                    None => Scalar::LongDecimal(Decimal256Type::format_decimal(values[row], u8::MAX, scale)),
                },
                _ => Scalar::Decimal { unscaled: word.into(), scale },
            },
            Kind::Date { in_millis: false } => Scalar::Date { days: word },
            Kind::Date { in_millis: true } => {
                Scalar::Date { days: whole_days(word).ok_or("the date has a time of day")? }
            }
            Kind::Time(unit) => match self.micros(word, unit)? {
                micros @ 0..=MICROS_IN_DAY => Scalar::Time { micros },
                _ => return Err("the time is not between 00:00:00 and 24:00:00"),
            },
            Kind::Timestamp { unit, .. } => {
                // PostgreSQL's range ends 30 years after that of 64 bits of microseconds from 1970.
                let (ticks, in_second) = match unit {
                    TimeUnit::Second => (word, 1),
                    TimeUnit::Millisecond => (word, 1000),
                    _ => (self.micros(word, unit)?, MICROS_IN_SECOND),
                };
                let micros = ticks.rem_euclid(in_second) * (MICROS_IN_SECOND / in_second);
                Scalar::Timestamp { seconds: ticks.div_euclid(in_second), micros: micros as u32 }
            }
            Kind::Duration(unit) => Scalar::Duration { micros: self.micros(word, unit)? },
            Kind::Int { is_signed: false, .. } => Scalar::UInt(word as u64),
            _ => Scalar::Int(word),
        })
    }

    fn micros(self, ticks: i64, unit: TimeUnit) -> Result<i64, &'static str> {
        micros(ticks, unit, self.rounds).ok_or(match unit {
            TimeUnit::Nanosecond => {
                "the protocol holds only whole microseconds, and the encoder does not round nanoseconds"
            }
            _ => "the time is more than 64 bits of microseconds",
        })
    }
}

/// `None` if the result overflows, or would lose nanoseconds without leave to round. A half goes to the even side.
#[inline]
pub(crate) fn micros(ticks: i64, unit: TimeUnit, rounds: bool) -> Option<i64> {
    match unit {
        TimeUnit::Second => ticks.checked_mul(MICROS_IN_SECOND),
        TimeUnit::Millisecond => ticks.checked_mul(1000),
        TimeUnit::Microsecond => Some(ticks),
        TimeUnit::Nanosecond => {
            let (whole, rest) = (ticks.div_euclid(1000), ticks.rem_euclid(1000));
            (rounds || rest == 0).then_some(whole + i64::from(rest + (whole & 1) > 500))
        }
    }
}

#[inline]
pub(crate) fn whole_days(millis: i64) -> Option<i64> {
    (millis % MILLIS_IN_DAY == 0).then_some(millis / MILLIS_IN_DAY)
}
