//! Numbers, dates and times from text: as servers print them, and as clients may spell a parameter.
//!
//! What a server would round or cut is refused.

use std::str::{self, FromStr};

use super::{Date, DateTime, Time};

/// The parts of a number in any spelling, such as ` +5`, `5.00` or `1e3`.
pub(super) struct Numeral<'a> {
    pub(super) is_negative: bool,
    pub(super) whole: &'a [u8],
    pub(super) fraction: &'a [u8],
    pub(super) exponent: i32,
}

impl<'a> Numeral<'a> {
    pub(super) fn split(text: &'a [u8]) -> Option<Self> {
        let leading_digits =
            |text: &'a [u8]| text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
        let (is_negative, text) = match text.trim_ascii() {
            [sign @ (b'+' | b'-'), rest @ ..] => (*sign == b'-', rest),
            text => (false, text),
        };
        let (whole, text) = leading_digits(text);
        let (fraction, text) = text.strip_prefix(b".").map_or((&[][..], text), leading_digits);
        let exponent = match text {
            [] => 0,
            [b'e' | b'E', exponent @ ..] => plain(exponent)?,
            _ => return None,
        };
        (!whole.is_empty() || !fraction.is_empty()).then_some(Self { is_negative, whole, fraction, exponent })
    }
}

/// Any spelling of a whole number.
pub(super) fn whole_number(text: &[u8]) -> Option<i128> {
    let Numeral { is_negative, whole, mut fraction, exponent } = Numeral::split(text)?;
    // A `DECIMAL` can have more of these zeroes than an integer has room for.
    while let [rest @ .., b'0'] = fraction {
        fraction = rest;
    }
    let digits = whole
        .iter()
        .chain(fraction)
        .try_fold(0_i128, |number, &digit| number.checked_mul(10)?.checked_add((digit - b'0').into()))?;
    let shift = exponent.checked_sub(fraction.len().try_into().ok()?)?;
    let scale = 10_i128.checked_pow(shift.unsigned_abs())?;
    let magnitude =
        if shift < 0 { (digits % scale == 0).then(|| digits / scale)? } else { digits.checked_mul(scale)? };
    Some(if is_negative { -magnitude } else { magnitude })
}

/// As Rust spells it, which covers all that servers print.
#[inline]
pub(super) fn plain<T: FromStr>(text: &[u8]) -> Option<T> {
    str::from_utf8(text).ok()?.parse().ok()
}

pub(super) fn date_time(text: &[u8]) -> Option<DateTime> {
    let text = text.trim_ascii();
    let Some((day, text)) = split(text, b" T") else {
        return date(text).map(DateTime::from).or_else(|| unpunctuated_date_time(text));
    };
    let (text, zone) = text.split_at(text.iter().position(|byte| b"+-".contains(byte)).unwrap_or(text.len()));
    let zone_offset = match zone {
        [] => None,
        [sign, zone @ ..] => {
            let (hours, minutes) = split(zone, b":")?;
            let minutes = i32::from(number::<u16>(hours)?) * 60 + i32::from(number::<u8>(minutes)?);
            Some(if *sign == b'-' { -minutes } else { minutes }.try_into().ok()?)
        }
    };
    let (hour, minute, second, microsecond) = clock(text)?;
    Some(DateTime { date: date(day)?, hour, minute, second, microsecond, zone_offset })
}

fn date(text: &[u8]) -> Option<Date> {
    const SEPARATORS: &[u8] = b"-/.";
    let (year, text) = split(text, SEPARATORS)?;
    let (month, day) = split(text, SEPARATORS)?;
    date_of(year, month, day)
}

/// A year of two digits is from 1970 to 2069, except in the date that is all zeroes.
fn date_of(year: &[u8], month: &[u8], day: &[u8]) -> Option<Date> {
    let mut date = Date { year: number(year)?, month: number(month)?, day: number(day)? };
    if year.len() == 2 && date != Date::default() {
        date.year += if date.year < 70 { 2000 } else { 1900 };
    }
    Some(date)
}

/// `[YY]YYMMDD`, perhaps followed by `hhmmss[.ffffff]`.
#[cold]
fn unpunctuated_date_time(text: &[u8]) -> Option<DateTime> {
    let year_len = match text.iter().take_while(|byte| byte.is_ascii_digit()).count() {
        6 | 12 => 2,
        8 | 14 => 4,
        _ => return None,
    };
    let (year, text) = text.split_at(year_len);
    let (hour, minute, second, microsecond) = match &text[4..] {
        [] => Default::default(),
        text => unpunctuated_clock(text)?,
    };
    let date = date_of(year, &text[..2], &text[2..4])?;
    // Without punctuation, only the ranges tell a date from any other number.
    let is_date = date.month <= 12 && date.day <= 31 && hour <= 23;
    is_date.then_some(DateTime { date, hour: hour as u8, minute, second, microsecond, zone_offset: None })
}

pub(super) fn time(text: &[u8]) -> Option<Time> {
    let text = text.trim_ascii();
    let magnitude = text.strip_prefix(b"-");
    let text = magnitude.unwrap_or(text);
    let (hours, minutes, seconds, microseconds) = clock(text).or_else(|| rarer_span(text))?;
    let (days, hours) = (u32::try_from(hours / 24).ok()?, (hours % 24) as u8);
    Some(Time { negative: magnitude.is_some(), days, hours, minutes, seconds, microseconds })
}

/// Hours, minutes, seconds and microseconds.
type Clock<Hours = u64> = (Hours, u8, u8, u32);

/// `D hh:mm:ss`, `D hh:mm`, `D hh`, `hh:mm` or `hhmmss`.
#[cold]
fn rarer_span(text: &[u8]) -> Option<Clock> {
    let without_seconds = |text: &[u8]| {
        let (hours, minutes) = split(text, b":").unwrap_or((text, b"0"));
        Some((number(hours)?, number(minutes)?, 0, 0))
    };
    let Some((days, text)) = split(text, b" ") else {
        return if text.contains(&b':') { without_seconds(text) } else { unpunctuated_clock(text) };
    };
    let (hours, minutes, seconds, microseconds) = clock(text).or_else(|| without_seconds(text))?;
    Some(((u64::from(number::<u32>(days)?) * 24).checked_add(hours)?, minutes, seconds, microseconds))
}

fn clock<Hours: FromStr>(text: &[u8]) -> Option<Clock<Hours>> {
    let (hours, text) = split(text, b":")?;
    let (minutes, text) = split(text, b":")?;
    let (seconds, microseconds) = with_fraction(text)?;
    Some((number(hours)?, number(minutes)?, seconds, microseconds))
}

fn unpunctuated_clock(text: &[u8]) -> Option<Clock> {
    let (digits, microseconds) = with_fraction::<u64>(text)?;
    let (minutes, seconds) = ((digits / 100 % 100) as u8, (digits % 100) as u8);
    (minutes < 60 && seconds < 60).then_some((digits / 10_000, minutes, seconds, microseconds))
}

/// A number, and its fraction in millionths.
fn with_fraction<T: FromStr>(text: &[u8]) -> Option<(T, u32)> {
    let (whole, fraction) = split(text, b".").unwrap_or((text, b"0"));
    let scale = 10_u32.pow(6_usize.checked_sub(fraction.len())? as u32);
    Some((number(whole)?, number::<u32>(fraction)? * scale))
}

/// What is before and after the first of any `separators`.
#[inline]
fn split<'a>(text: &'a [u8], separators: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let at = text.iter().position(|byte| separators.iter().any(|separator| separator == byte))?;
    Some((&text[..at], &text[at + 1..]))
}

fn number<T: FromStr>(digits: &[u8]) -> Option<T> {
    digits.first().filter(|first| first.is_ascii_digit())?;
    plain(digits)
}
