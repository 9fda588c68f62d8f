//! Text input: what the server prints, and the spellings that drivers send.

mod address;
mod calendar;
mod interval;
pub(super) mod json;

use super::ValueError;

pub(super) type Parsed<T> = Result<T, ValueError>;

/// Implements `DecodeValue<Text>` and `FromStr` with a function from bytes to a [`Parsed`] value.
macro_rules! parsed {
    ($type:ty, $parse:expr) => {
        impl $crate::DecodeValue<'_, $crate::Text> for $type {
            fn decode_value(bytes: &[u8]) -> Result<Self, protoenc::DecodeError> {
                $parse(bytes).map_err($crate::ValueError::decoding)
            }
        }

        /// As in text format.
        impl std::str::FromStr for $type {
            type Err = $crate::ValueError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                $parse(text.as_bytes())
            }
        }
    };
}

pub(super) use parsed;

/// The text that is still to be read. Each method takes what it names, if that comes next.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a>(pub(super) &'a [u8]);

impl<'a> Scanner<'a> {
    pub(super) fn peek(&self) -> Option<u8> {
        self.0.first().copied()
    }

    pub(super) fn byte(&mut self, byte: u8) -> bool {
        self.0.strip_prefix(&[byte]).map(|rest| self.0 = rest).is_some()
    }

    pub(super) fn run(&mut self, belongs: impl Fn(&u8) -> bool) -> &'a [u8] {
        let (run, rest) = self.0.split_at(self.0.iter().position(|byte| !belongs(byte)).unwrap_or(self.0.len()));
        self.0 = rest;
        run
    }

    pub(super) fn digits(&mut self) -> &'a [u8] {
        self.run(u8::is_ascii_digit)
    }

    /// The digits behind a point, if there is one.
    pub(super) fn fraction(&mut self) -> Option<&'a [u8]> {
        self.byte(b'.').then(|| self.digits())
    }

    /// White space as C has it, which includes the vertical tab.
    pub(super) fn spaces(&mut self) -> bool {
        !self.run(|byte| matches!(byte, b' ' | b'\t'..=b'\r')).is_empty()
    }

    /// Whether the sign is a minus, if there is one.
    pub(super) fn sign(&mut self) -> Option<bool> {
        if self.byte(b'-') { Some(true) } else { self.byte(b'+').then_some(false) }
    }

    /// A whole run of letters that is one of `words`, in any case.
    pub(super) fn word(&mut self, words: &[&str]) -> bool {
        let mut ahead = *self;
        let letters = ahead.run(u8::is_ascii_alphabetic);
        let is_found = words.iter().any(|word| letters.eq_ignore_ascii_case(word.as_bytes()));
        if is_found {
            *self = ahead;
        }
        is_found
    }

    /// Whether no more than white space is left.
    pub(super) fn is_done(mut self) -> bool {
        self.spaces();
        self.0.is_empty()
    }

    /// If all that is left is one of `words` with or without a sign, whether that is a minus.
    pub(super) fn signed_word(mut self, words: &[&str]) -> Option<bool> {
        let negative = self.sign() == Some(true);
        (self.word(words) && self.is_done()).then_some(negative)
    }
}

/// The value of some digits, or `u64::MAX` if it is larger, which no range here includes.
pub(super) fn value_of(digits: &[u8]) -> u64 {
    digits.iter().fold(0, |value: u64, digit| value.saturating_mul(10).saturating_add((digit - b'0').into()))
}

/// `0.DIGITS` times `unit`, if that is whole.
fn fraction_of(digits: &[u8], unit: i64) -> Option<i64> {
    // From the last digit on, each step has to divide evenly if the whole does.
    digits.iter().rev().try_fold(0, |later, digit| {
        let tenfold = i64::from(digit - b'0') * unit + later;
        (tenfold % 10 == 0).then_some(tenfold / 10)
    })
}
