//! Dates and times. Their fields need not be in any calendar: servers send zero months and days.

use std::fmt;

use protoenc::{WireDecode, WireEncode};

/// A `DATE`. It displays as the text format has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, WireEncode, WireDecode)]
#[wire(little)]
pub struct Date {
    /// 0 to 9999.
    pub year: u16,
    /// 1 to 12, or 0.
    pub month: u8,
    /// 1 to 31, or 0.
    pub day: u8,
}

/// A `DATETIME` or a `TIMESTAMP`. It displays as the text format has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DateTime {
    /// The day.
    pub date: Date,
    /// 0 to 23.
    pub hour: u8,
    /// 0 to 59.
    pub minute: u8,
    /// 0 to 59.
    pub second: u8,
    /// 0 to 999,999.
    pub microsecond: u32,
    /// Minutes east of UTC, which only a client's parameter to MySQL may have.
    pub zone_offset: Option<i16>,
}

/// A `TIME`: a span of up to 838 hours either way. It displays as the text format has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Time {
    /// Whether it is below zero.
    pub negative: bool,
    /// 0 to 34.
    pub days: u32,
    /// 0 to 23.
    pub hours: u8,
    /// 0 to 59.
    pub minutes: u8,
    /// 0 to 59.
    pub seconds: u8,
    /// 0 to 999,999.
    pub microseconds: u32,
}

impl From<Date> for DateTime {
    fn from(date: Date) -> Self {
        Self { date, ..Self::default() }
    }
}

/// `Some` if the value is not zero, or if a later field needs it as a placeholder.
fn needed<T: Default + PartialEq>(value: T, later: bool) -> Option<T> {
    (later || value != T::default()).then_some(value)
}

/// The binary form of a date, which leaves out the zeroes at its end: 0, 4, 7, 11 or 13 bytes.
#[derive(WireEncode, WireDecode)]
#[wire(little, len = u8, each(trailing))]
pub(super) struct BinaryDateTime {
    date: Option<Date>,
    clock: Option<[u8; 3]>,
    microsecond: Option<u32>,
    zone_offset: Option<i16>,
}

impl From<DateTime> for BinaryDateTime {
    #[inline]
    fn from(DateTime { date, hour, minute, second, microsecond, zone_offset }: DateTime) -> Self {
        let microsecond = needed(microsecond, zone_offset.is_some());
        let clock = needed([hour, minute, second], microsecond.is_some());
        Self { date: needed(date, clock.is_some()), clock, microsecond, zone_offset }
    }
}

impl From<BinaryDateTime> for DateTime {
    #[inline]
    fn from(BinaryDateTime { date, clock, microsecond, zone_offset }: BinaryDateTime) -> Self {
        let [hour, minute, second] = clock.unwrap_or_default();
        Self {
            date: date.unwrap_or_default(),
            hour,
            minute,
            second,
            microsecond: microsecond.unwrap_or(0),
            zone_offset,
        }
    }
}

/// The binary form of a time, which leaves out the zeroes at its end: 0, 8 or 12 bytes.
#[derive(WireEncode, WireDecode)]
#[wire(little, len = u8, each(trailing))]
pub(super) struct BinaryTime {
    span: Option<Span>,
    microseconds: Option<u32>,
}

#[derive(Default, PartialEq, WireEncode, WireDecode)]
#[wire(little)]
struct Span {
    negative: bool,
    days: u32,
    clock: [u8; 3],
}

impl From<Time> for BinaryTime {
    #[inline]
    fn from(Time { negative, days, hours, minutes, seconds, microseconds }: Time) -> Self {
        let microseconds = needed(microseconds, false);
        let span = Span { negative, days, clock: [hours, minutes, seconds] };
        Self { span: needed(span, microseconds.is_some()), microseconds }
    }
}

impl From<BinaryTime> for Time {
    #[inline]
    fn from(BinaryTime { span, microseconds }: BinaryTime) -> Self {
        let Span { negative, days, clock: [hours, minutes, seconds] } = span.unwrap_or_default();
        Self { negative, days, hours, minutes, seconds, microseconds: microseconds.unwrap_or(0) }
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}-{:02}-{:02}", self.year, self.month, self.day)
    }
}

impl fmt::Display for DateTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.date)?;
        write_clock(f, self.hour.into(), self.minute, self.second, self.microsecond)?;
        let Some(offset) = self.zone_offset else { return Ok(()) };
        let (sign, minutes) = (if offset < 0 { '-' } else { '+' }, offset.unsigned_abs());
        write!(f, "{sign}{:02}:{:02}", minutes / 60, minutes % 60)
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.negative { "-" } else { "" })?;
        let hours = u64::from(self.days) * 24 + u64::from(self.hours);
        write_clock(f, hours, self.minutes, self.seconds, self.microseconds)
    }
}

fn write_clock(f: &mut fmt::Formatter<'_>, hours: u64, minutes: u8, seconds: u8, microseconds: u32) -> fmt::Result {
    write!(f, "{hours:02}:{minutes:02}:{seconds:02}")?;
    if microseconds == 0 { Ok(()) } else { write!(f, ".{microseconds:06}") }
}
