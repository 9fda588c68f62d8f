//! Dates, times and timestamps.
//!
//! Drivers have one spelling for a moment, whatever the parameter's type. So, as on the server, a `date` may come with
//! a time, and any of them with an offset. What the type has no room for is checked and dropped.

use protoenc::__plumbing::days_from_civil;

use super::super::date::EPOCH_DAYS;
use super::super::time::{DAY, SECOND};
use super::super::timestamp::MAX_OFFSET;
use super::{Parsed, Scanner, fraction_of, parsed, value_of};
use crate::{Date, Time, Timestamp, Timestamptz, ValueError};

const NOT_A_DATE: ValueError = ValueError("the value is not a `date` like `2024-12-31`");
const NOT_A_TIME: ValueError = ValueError("the value is not a `time` like `23:59:59.5`");
const NOT_A_TIMESTAMP: ValueError = ValueError("the value is not a `timestamp` like `2024-12-31 23:59:59.5`");
const NOT_A_TIMESTAMPTZ: ValueError = ValueError("the value is not a `timestamptz` like `2024-12-31 23:59:59.5+01`");
const BAD_OFFSET: ValueError = ValueError("the offset from UTC is out of range");

/// One or two digits.
fn small(digits: &[u8]) -> Option<u8> {
    matches!(digits.len(), 1 | 2).then(|| value_of(digits) as u8)
}

/// `YYYY-MM-DD` or `YYYYMMDD`.
fn day(text: &mut Scanner<'_>) -> Option<(u64, u8, u8)> {
    let first = text.digits();
    let (year, month, day) = if first.len() >= 4 && text.byte(b'-') {
        (first, text.digits(), text.byte(b'-').then(|| text.digits())?)
    } else {
        (first.len() == 8).then(|| (&first[..4], &first[4..6], &first[6..]))?
    };
    Some((value_of(year), small(month)?, small(day)?))
}

/// `HH:MM`, `HH:MM:SS.F` or `HHMMSS.F`.
fn clock(text: &mut Scanner<'_>, malformed: &ValueError) -> Parsed<Time> {
    let first = text.digits();
    let (hour, minute, second) = if text.byte(b':') {
        (first, text.digits(), text.byte(b':').then(|| text.digits()))
    } else if first.len() == 6 {
        (&first[..2], &first[2..4], Some(&first[4..]))
    } else {
        return Err(malformed.clone());
    };
    let fraction = second.and_then(|_| text.fraction());
    let (Some(hour), Some(minute), Some(second), None | Some([_, ..])) =
        (small(hour), small(minute), second.map_or(Some(0), small), fraction)
    else {
        return Err(malformed.clone());
    };
    let micros = fraction.map_or(Some(0), rounded).ok_or(ValueError("the time has a fraction of a nanosecond"))?;
    let time = Time::from_hms_micro(hour, minute, second, 0).and_then(|time| Time::from_micros(time.micros() + micros));
    time.ok_or(ValueError("a day has no such time"))
}

/// The microseconds of a fraction. Some drivers send nanoseconds, which the server rounds by way of a float.
fn rounded(fraction: &[u8]) -> Option<i64> {
    let nanos = fraction_of(fraction, 1000 * SECOND)?;
    Some((nanos as f64 / 1e9 * 1e6).round_ties_even() as i64)
}

/// The seconds east of UTC, if an offset comes next.
fn offset(text: &mut Scanner<'_>, malformed: &ValueError) -> Parsed<Option<i32>> {
    let Some(negative) = text.sign() else { return Ok(text.word(&["z", "utc", "gmt"]).then_some(0)) };
    let first = text.digits();
    let mut next = || if text.byte(b':') { small(text.digits()) } else { Some(0) };
    let parts = match first.len() {
        4 => [small(&first[..2]), small(&first[2..]), Some(0)],
        _ => [small(first), next(), next()],
    };
    let [Some(hours), Some(minutes), Some(seconds)] = parts.map(|part| part.map(i32::from)) else {
        return Err(malformed.clone());
    };
    let total = (hours * 60 + minutes) * 60 + seconds;
    if minutes >= 60 || seconds >= 60 || total as u32 > MAX_OFFSET {
        return Err(BAD_OFFSET);
    }
    Ok(Some(if negative { -total } else { total }))
}

enum Moment {
    Infinite {
        negative: bool,
    },
    /// The day may be out of any type's range.
    Finite {
        unix_days: i64,
        time: Time,
        offset: Option<i32>,
    },
}

fn moment(bytes: &[u8], malformed: &ValueError) -> Parsed<Moment> {
    let text = &mut Scanner(bytes);
    text.spaces();
    if let Some(negative) = text.signed_word(&["infinity"]) {
        return Ok(Moment::Infinite { negative });
    }
    let (year, month, day) = day(text).ok_or_else(|| malformed.clone())?;
    let mut is_apart = text.spaces();
    let mut time = Time::MIN;
    if text.word(&["t"]) || text.peek().is_some_and(|byte| byte.is_ascii_digit()) {
        time = clock(text, malformed)?;
        text.spaces();
        is_apart = true;
    }
    // The server prints the era last, and JDBC puts a date's offset behind it.
    let (mut is_bc, mut zone) = (None, None);
    while text.peek().is_some() {
        let is_new = match () {
            () if !is_apart => false,
            () if text.word(&["bc"]) => is_bc.replace(true).is_none(),
            () if text.word(&["ad"]) => is_bc.replace(false).is_none(),
            () => offset(text, malformed)?.is_some_and(|offset| zone.replace(offset).is_none()),
        };
        if !is_new {
            return Err(malformed.clone());
        }
        is_apart = text.spaces();
    }
    let year = i32::try_from(year).ok().filter(|&year| year > 0);
    let unix_days =
        year.and_then(|year| days_from_civil(if is_bc == Some(true) { 1 - year } else { year }, month, day));
    Ok(Moment::Finite { unix_days: unix_days.ok_or(ValueError("the calendar has no such date"))?, time, offset: zone })
}

fn micros_since_2000(unix_days: i64, time: Time) -> i128 {
    i128::from(unix_days - EPOCH_DAYS) * i128::from(DAY) + i128::from(time.micros())
}

fn date(bytes: &[u8]) -> Parsed<Date> {
    match moment(bytes, &NOT_A_DATE)? {
        Moment::Infinite { negative } => Ok(if negative { Date::NEG_INFINITY } else { Date::INFINITY }),
        Moment::Finite { unix_days, .. } => Date::from_unix_days(unix_days).ok_or(Date::OUT_OF_RANGE),
    }
}

fn time(bytes: &[u8]) -> Parsed<Time> {
    let text = &mut Scanner(bytes);
    text.spaces();
    let time = clock(text, &NOT_A_TIME)?;
    text.spaces();
    offset(text, &NOT_A_TIME)?;
    if text.is_done() { Ok(time) } else { Err(NOT_A_TIME) }
}

fn timestamp(bytes: &[u8]) -> Parsed<Timestamp> {
    match moment(bytes, &NOT_A_TIMESTAMP)? {
        Moment::Infinite { negative } => Ok(if negative { Timestamp::NEG_INFINITY } else { Timestamp::INFINITY }),
        Moment::Finite { unix_days, time, .. } => {
            Timestamp::finite(micros_since_2000(unix_days, time)).ok_or(Timestamp::OUT_OF_RANGE)
        }
    }
}

/// `zone` gives the offset of a local time that has none.
fn timestamptz(bytes: &[u8], zone: impl FnOnce(i128) -> Parsed<i32>) -> Parsed<Timestamptz> {
    match moment(bytes, &NOT_A_TIMESTAMPTZ)? {
        Moment::Infinite { negative } => Ok(if negative { Timestamptz::NEG_INFINITY } else { Timestamptz::INFINITY }),
        Moment::Finite { unix_days, time, offset } => {
            let local = micros_since_2000(unix_days, time);
            let offset = offset.map_or_else(|| zone(local), Ok)?;
            Timestamptz::finite(local - i128::from(i64::from(offset) * SECOND)).ok_or(Timestamptz::OUT_OF_RANGE)
        }
    }
}

impl Timestamptz {
    /// Reads text as a session in another zone than UTC does. If the text has no offset, `zone` is given the local
    /// time, and says how many seconds east of UTC the session is then.
    ///
    /// ```
    /// use protoenc_postgres::Timestamptz;
    ///
    /// let noon_in_tokyo = Timestamptz::parse_in_zone("2024-06-01 12:00", |_| 9 * 3600)?;
    /// assert_eq!(noon_in_tokyo.to_string(), "2024-06-01 03:00:00+00");
    /// # Ok::<(), protoenc_postgres::ValueError>(())
    /// ```
    pub fn parse_in_zone(text: &str, zone: impl FnOnce(Timestamp) -> i32) -> Result<Self, ValueError> {
        timestamptz(text.as_bytes(), |local| Timestamp::finite(local).map(zone).ok_or(Self::OUT_OF_RANGE))
    }
}

parsed!(Date, date);
parsed!(Time, time);
parsed!(Timestamp, timestamp);
parsed!(Timestamptz, |bytes| timestamptz(bytes, |_| Ok(0)));
