//! Intervals, in all four of the server's styles.

use super::super::time::{DAY, HOUR, MINUTE, SECOND};
use super::{Parsed, Scanner, fraction_of, parsed, value_of};
use crate::{Interval, ValueError};

const MALFORMED: ValueError = ValueError("the value is not an `interval` like `1 day 02:03:04` or `P1DT2H3M4S`");

#[derive(Clone, Copy)]
enum Unit {
    Microsecond,
    Millisecond,
    Second,
    Minute,
    Hour,
    Day,
    Week,
    Month,
    Year,
    Decade,
    Century,
    Millennium,
}

const WORDS: [(Unit, &[&str]); 12] = [
    (Unit::Day, &["days", "day", "d"]),
    (Unit::Month, &["mons", "mon", "months", "month"]),
    (Unit::Year, &["years", "year", "yrs", "yr", "y"]),
    (Unit::Hour, &["hours", "hour", "hrs", "hr", "h"]),
    (Unit::Minute, &["mins", "min", "minutes", "minute", "m"]),
    (Unit::Second, &["secs", "sec", "seconds", "second", "s"]),
    (Unit::Week, &["weeks", "week", "w"]),
    (Unit::Millisecond, &["milliseconds", "millisecond", "mseconds", "msecond", "msecs", "msec", "ms"]),
    (Unit::Microsecond, &["microseconds", "microsecond", "useconds", "usecond", "usecs", "usec", "us"]),
    (Unit::Decade, &["decades", "decade", "decs", "dec"]),
    (Unit::Century, &["centuries", "century", "cent", "c"]),
    (Unit::Millennium, &["millennia", "millennium", "mils", "mil"]),
];

#[derive(Clone, Copy)]
struct Amount<'a> {
    negative: bool,
    whole: u64,
    fraction: &'a [u8],
}

impl<'a> Amount<'a> {
    /// Digits with or without a fraction, once the sign has been read.
    fn read(negative: bool, text: &mut Scanner<'a>) -> Parsed<Self> {
        match (text.digits(), text.fraction()) {
            ([], None) | (_, Some([])) => Err(MALFORMED),
            (whole, fraction) => Ok(Self { negative, whole: value_of(whole), fraction: fraction.unwrap_or_default() }),
        }
    }

    /// The months of `1-2`, or the minutes or seconds of `1:02:03`, which have the sign of the first number.
    fn part(self, below: u64, text: &mut Scanner<'a>) -> Parsed<Self> {
        let has_digit = text.peek().is_some_and(|byte| byte.is_ascii_digit());
        Self::read(self.negative, text).ok().filter(|part| has_digit && part.whole < below).ok_or(MALFORMED)
    }

    fn integer(self) -> Parsed<Self> {
        if self.fraction.is_empty() { Ok(self) } else { Err(MALFORMED) }
    }
}

/// No sum of twelve `u64`s of any unit overflows these.
#[derive(Default)]
struct Sum {
    months: i128,
    days: i128,
    micros: i128,
    /// A bit for each unit that has been given.
    units: u16,
}

impl Sum {
    /// A fraction spills into the smaller parts as on the server, where a month has 30 days and a day 24 hours.
    fn add(&mut self, amount: Amount<'_>, unit: Unit) -> Parsed<()> {
        self.claim(unit)?;
        let sign = if amount.negative { -1 } else { 1 };
        let whole = sign * i128::from(amount.whole);
        let fraction = |size: i64| fraction_of(amount.fraction, size).map(|part| sign * i128::from(part));
        let (part, size, spill) = match unit {
            Unit::Microsecond => (&mut self.micros, 1, 1),
            Unit::Millisecond => (&mut self.micros, 1000, 1000),
            Unit::Second => (&mut self.micros, SECOND, SECOND),
            Unit::Minute => (&mut self.micros, MINUTE, MINUTE),
            Unit::Hour => (&mut self.micros, HOUR, HOUR),
            Unit::Day => (&mut self.days, 1, DAY),
            Unit::Week => (&mut self.days, 7, 7 * DAY),
            Unit::Month => (&mut self.months, 1, 30 * DAY),
            Unit::Year | Unit::Decade | Unit::Century | Unit::Millennium => {
                let size = 12 * 10_i64.pow(unit as u32 - Unit::Year as u32);
                let months = fraction(size).ok_or(ValueError("the years are not a whole number of months"))?;
                self.months += whole * i128::from(size) + months;
                return Ok(());
            }
        };
        *part += whole * i128::from(size);
        let micros = fraction(spill).ok_or(ValueError::TOO_PRECISE)?;
        self.days += micros / i128::from(DAY);
        self.micros += micros % i128::from(DAY);
        Ok(())
    }

    /// Outside ISO 8601, a fraction of a second stands for the smaller units.
    fn add_field(&mut self, amount: Amount<'_>, unit: Unit) -> Parsed<()> {
        if matches!(unit, Unit::Second) && !amount.fraction.is_empty() {
            self.claim_subseconds()?;
        }
        self.add(amount, unit)
    }

    fn claim_subseconds(&mut self) -> Parsed<()> {
        self.claim(Unit::Millisecond).and(self.claim(Unit::Microsecond))
    }

    fn claim(&mut self, unit: Unit) -> Parsed<()> {
        let is_new = self.units & 1 << unit as u16 == 0;
        self.units |= 1 << unit as u16;
        if is_new { Ok(()) } else { Err(ValueError("the `interval` has a unit twice")) }
    }

    /// What follows the first colon of `1:02` or `1:02:03.4`.
    fn add_clock<'a>(&mut self, hours: Amount<'a>, text: &mut Scanner<'a>) -> Parsed<()> {
        self.add(hours.integer()?, Unit::Hour)?;
        self.add(hours.part(60, text)?.integer()?, Unit::Minute)?;
        if text.byte(b':') { self.add(hours.part(60, text)?, Unit::Second) } else { self.claim(Unit::Second) }?;
        self.claim_subseconds()
    }

    fn finish(self, sign: i128) -> Parsed<Interval> {
        match ((sign * self.months).try_into(), (sign * self.days).try_into(), (sign * self.micros).try_into()) {
            _ if self.units == 0 => Err(MALFORMED),
            (Ok(months), Ok(days), Ok(micros)) => Ok(Interval::new(months, days, micros)),
            _ => Err(Interval::OUT_OF_RANGE),
        }
    }
}

/// What follows the `P` of `P1Y2M3W4DT5H6M7S`.
fn iso_8601(text: &mut Scanner<'_>) -> Parsed<Interval> {
    const DATE: &[(u8, Unit)] = &[(b'Y', Unit::Year), (b'M', Unit::Month), (b'W', Unit::Week), (b'D', Unit::Day)];
    const TIME: &[(u8, Unit)] = &[(b'H', Unit::Hour), (b'M', Unit::Minute), (b'S', Unit::Second)];
    let (mut sum, mut letters) = (Sum::default(), DATE);
    while text.peek().is_some() {
        if text.byte(b'T') {
            letters = TIME;
        }
        let amount = Amount::read(text.byte(b'-'), text)?;
        match letters.iter().find(|(letter, _)| text.byte(*letter)).ok_or(MALFORMED)? {
            // The server goes through a float here, and makes 5 days and 24 hours of the fraction in `P1.2M`.
            (_, Unit::Month) => sum.add(amount.integer()?, Unit::Month)?,
            &(_, unit) => sum.add(amount, unit)?,
        }
    }
    sum.finish(1)
}

/// The unit behind a number, with what sets it off from the next field.
fn unit(text: &mut Scanner<'_>) -> Option<Unit> {
    let mut ahead = *text;
    ahead.spaces();
    // As in `1h30m`.
    let is_joined = matches!(ahead.0, [b'y' | b'd' | b'h' | b'm' | b's', b'0'..=b'9', ..]);
    let (unit, _) = WORDS.iter().find(|(_, words)| ahead.word(words))?;
    // Python puts a comma behind the days.
    (is_joined || ahead.byte(b',') || ahead.spaces() || ahead.is_done()).then(|| {
        *text = ahead;
        *unit
    })
}

/// `1 year -2 days +03:04:05`, `@ 1 year 2 secs ago` and `+1-2 -3 +4:05:06`.
fn fields(text: &mut Scanner<'_>) -> Parsed<Interval> {
    let mut sum = Sum::default();
    // A number without a unit is days before a clock, and seconds at the end.
    let mut bare = None;
    let (mut has_clock, mut has_words, mut signed, mut unsigned) = (false, false, 0, 0);
    text.byte(b'@');
    text.spaces();
    let starts_with_minus = text.peek() == Some(b'-');
    while !has_clock && text.peek().is_some_and(|byte| !byte.is_ascii_alphabetic()) {
        let sign = text.sign();
        if sign.is_some() && text.peek() == Some(b'.') {
            return Err(MALFORMED);
        }
        signed += u8::from(sign.is_some());
        unsigned += u8::from(sign.is_none());
        let amount = Amount::read(sign == Some(true), text)?;
        if text.byte(b':') {
            bare.take().map_or(Ok(()), |days| sum.add(days, Unit::Day))?;
            sum.add_clock(amount, text)?;
            has_clock = true;
        } else if bare.is_some() {
            return Err(MALFORMED);
        } else if text.byte(b'-') {
            sum.add(amount.integer()?, Unit::Year)?;
            sum.add(amount.part(12, text)?.integer()?, Unit::Month)?;
        } else if let Some(unit) = unit(text) {
            sum.add_field(amount, unit)?;
            has_words = true;
            text.spaces();
            continue;
        } else {
            bare = Some(amount);
        }
        if !text.spaces() && !text.is_done() {
            return Err(MALFORMED);
        }
    }
    let is_ago = bare.is_none() && text.word(&["ago"]);
    if !text.is_done() {
        return Err(MALFORMED);
    }
    // The style `sql_standard` prints a lone minus for all fields. The others read it as that of the first.
    if starts_with_minus && signed == 1 && unsigned > 0 && !has_words {
        return Err(ValueError("the minus may be that of one field or of all: give each field a sign"));
    }
    bare.map_or(Ok(()), |seconds| sum.add_field(seconds, Unit::Second))?;
    sum.finish(if is_ago { -1 } else { 1 })
}

fn interval(bytes: &[u8]) -> Parsed<Interval> {
    let text = &mut Scanner(bytes);
    if text.byte(b'P') {
        return iso_8601(text);
    }
    text.spaces();
    match text.signed_word(&["infinity"]) {
        Some(negative) => Ok(if negative { Interval::NEG_INFINITY } else { Interval::INFINITY }),
        None => fields(text),
    }
}

parsed!(Interval, interval);
