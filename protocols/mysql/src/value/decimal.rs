//! `DECIMAL`, which is text in both formats, and so is kept as text.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::{self, FromStr};

use protoenc::{DecodeError, DecodeErrorKind};

use super::computed::Refusal;
use super::parse::Numeral;
use super::{ToValue, Value, eight_characters};

/// What the servers calculate with. A column has at most 65, but an expression can have them all.
const MAX_DIGITS: usize = 81;

/// With a sign and `0.` before the digits.
const MAX_LEN: usize = MAX_DIGITS + 3;

/// A `DECIMAL`: an exact number with a fixed count of digits after its point. It displays as the servers print it.
///
/// It holds 81 digits: the 65 of a column, and the rest that an expression can give. Numbers are compared by value, so
/// `1.5` equals `1.50`. There is no arithmetic.
///
/// ```
/// use protoenc::WireEncode;
/// use protoenc_mysql::{Decimal, FromValue, TextRow, Value};
///
/// let price = Decimal::new(-1250, 2);
/// assert_eq!(TextRow::new([price]).encode_to_vec()?, b"\x06-12.50");
///
/// let read = Decimal::from_value(Value::Bytes(b"-12.50"))?;
/// assert_eq!((read.unscaled(), read.scale()), (Some(-1250), 2));
/// assert_eq!("-1.25e1".parse::<Decimal>()?, price);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Decimal {
    text: [u8; MAX_LEN],
    len: u8,
    scale: i8,
    /// Whether the scale would take the text over its limit. The text is then the unscaled number.
    is_too_long: bool,
}

impl Decimal {
    /// The number `unscaled` × 10<sup>-`scale`</sup>. A negative scale adds zeroes, and the result has the scale 0.
    ///
    /// If that makes more than 81 digits, the number displays with an exponent, and encoding it is an error.
    pub fn new(unscaled: i128, scale: i8) -> Self {
        let mut room = [0; 40];
        let digits = digits_of(unscaled.unsigned_abs(), &mut room);
        if Self::fits(digits, scale.into()) {
            return Self::spell(unscaled < 0, digits, scale.into());
        }
        Self { scale, is_too_long: true, ..Self::spell(unscaled < 0, digits, 0) }
    }

    /// How many digits follow the point.
    pub const fn scale(&self) -> i8 {
        self.scale
    }

    /// The number without its point, or `None` if that is too large. Any 38 digits fit.
    pub fn unscaled(&self) -> Option<i128> {
        let sign = if self.is_negative() { -1 } else { 1 };
        self.digits()
            .try_fold(0_i128, |number, digit| number.checked_mul(10)?.checked_add(sign * i128::from(digit - b'0')))
    }

    /// The same number with `scale` digits after its point, as a column of that scale has it. `None` if that would drop
    /// a digit other than zero, or make more than 81.
    ///
    /// ```
    /// use protoenc_mysql::Decimal;
    ///
    /// assert_eq!(Decimal::new(15, 1).with_scale(3).unwrap().to_string(), "1.500");
    /// assert_eq!(Decimal::new(15, 1).with_scale(0), None);
    /// ```
    pub fn with_scale(&self, scale: u8) -> Option<Self> {
        let added = i64::from(scale) - i64::from(self.scale);
        let kept = self.digits().count().saturating_sub(added.min(0).unsigned_abs() as usize);
        if self.digits().skip(kept).any(|digit| digit != b'0') {
            return None;
        }
        let digits = self.digits().take(kept).chain((0..added).map(|_| b'0'));
        Self::collect(self.is_negative(), digits, scale.into())
    }

    /// Reads any spelling that a server takes for a number.
    pub(super) fn parse(text: &[u8]) -> Result<Self, DecodeError> {
        let Some(Numeral { is_negative, whole, fraction, exponent }) = Numeral::split(text) else {
            return Err(DecodeError::new(DecodeErrorKind::InvalidValue));
        };
        Self::collect(is_negative, whole.iter().chain(fraction).copied(), fraction.len() as i64 - i64::from(exponent))
            .ok_or_else(|| DecodeError::new(DecodeErrorKind::OutOfRange))
    }

    fn collect(is_negative: bool, digits: impl Iterator<Item = u8>, scale: i64) -> Option<Self> {
        let (mut room, mut len) = ([0; MAX_DIGITS], 0);
        for digit in digits.skip_while(|&digit| digit == b'0') {
            *room.get_mut(len)? = digit;
            len += 1;
        }
        Self::fits(&room[..len], scale).then(|| Self::spell(is_negative, &room[..len], scale))
    }

    #[inline]
    fn fits(digits: &[u8], scale: i64) -> bool {
        let zeroes = if digits.is_empty() { 0 } else { (-scale).max(0) };
        scale.max(digits.len() as i64 + zeroes) <= MAX_DIGITS as i64
    }

    /// Places the point. The `digits` fit, and have no leading zero, so zero itself has none.
    #[inline]
    fn spell(is_negative: bool, digits: &[u8], scale: i64) -> Self {
        let (places, zeroes) = (scale.max(0) as usize, if digits.is_empty() { 0 } else { (-scale).max(0) as usize });
        let (whole, fraction) = digits.split_at(digits.len().saturating_sub(places));
        let start = usize::from(is_negative && !digits.is_empty());
        let point = start + (whole.len() + zeroes).max(1);
        let len = if places == 0 { point } else { point + 1 + places };

        let mut text = [b'0'; MAX_LEN];
        text[0] = if start == 1 { b'-' } else { b'0' };
        text[start..][..whole.len()].copy_from_slice(whole);
        text[point] = b'.';
        text[len - fraction.len()..len].copy_from_slice(fraction);
        Self { text, len: len as u8, scale: places as i8, is_too_long: false }
    }

    #[inline]
    pub(super) fn text(&self) -> &[u8] {
        &self.text[..self.len.into()]
    }

    fn is_negative(&self) -> bool {
        self.text[0] == b'-'
    }

    /// Those of the unscaled number, without leading zeroes.
    fn digits(&self) -> impl Iterator<Item = u8> {
        self.text().iter().copied().filter(u8::is_ascii_digit).skip_while(|&digit| digit == b'0')
    }

    /// What equal numbers share: the place of the first digit, and the digits filled up with zeroes. Zero has none.
    fn magnitude(&self) -> Option<(isize, [u8; MAX_DIGITS])> {
        let mut digits = [b'0'; MAX_DIGITS];
        let count = digits.iter_mut().zip(self.digits()).map(|(slot, digit)| *slot = digit).count();
        (count > 0).then_some((count as isize - isize::from(self.scale), digits))
    }
}

/// Without leading zeroes.
#[inline]
fn digits_of(mut number: u128, room: &mut [u8; 40]) -> &[u8] {
    const GROUP: u64 = 100_000_000;
    let mut start = room.len();
    while number != 0 {
        // Dividing 128 bits is a call, which most numbers do not need.
        let (rest, group) = match u64::try_from(number) {
            Ok(small) => ((small / GROUP).into(), small % GROUP),
            Err(_) => (number / u128::from(GROUP), (number % u128::from(GROUP)) as u64),
        };
        room[start - 8..start].copy_from_slice(&eight_characters(group));
        start -= if rest == 0 { group.ilog10() as usize + 1 } else { 8 };
        number = rest;
    }
    &room[start..]
}

impl ToValue for Decimal {
    #[inline]
    fn to_value(&self) -> Value<'_> {
        if self.is_too_long {
            return Value::Computed(&Refusal("a DECIMAL has at most 81 digits"));
        }
        Value::Bytes(self.text())
    }
}

/// Zero, with no digit after the point.
impl Default for Decimal {
    fn default() -> Self {
        Self::new(0, 0)
    }
}

/// Takes a sign, an exponent and spaces around the number, as the servers do.
impl FromStr for Decimal {
    type Err = DecodeError;

    fn from_str(text: &str) -> Result<Self, DecodeError> {
        Self::parse(text.as_bytes())
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = str::from_utf8(self.text()).map_err(|_| fmt::Error)?;
        if self.is_too_long {
            return write!(f, "{text}e{}", -i16::from(self.scale));
        }
        f.pad_integral(!self.is_negative(), "", text.trim_start_matches('-'))
    }
}

impl fmt::Debug for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.is_negative(), other.is_negative()) {
            (false, false) => self.magnitude().cmp(&other.magnitude()),
            (true, true) => other.magnitude().cmp(&self.magnitude()),
            (ours, theirs) => theirs.cmp(&ours),
        }
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Decimal {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Decimal {}

impl Hash for Decimal {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.is_negative(), self.magnitude()).hash(state);
    }
}
