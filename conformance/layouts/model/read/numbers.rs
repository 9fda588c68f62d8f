//! Reads wire integers, prefixes and numbers.

use super::{Read, Reader, require};
use crate::model::layout::*;
use crate::model::scope::Scope;

fn big(bytes: &[u8]) -> i128 {
    bytes.iter().fold(0, |number, byte| (number << 8) | i128::from(*byte))
}

fn little(bytes: &[u8]) -> i128 {
    bytes.iter().rfold(0, |number, byte| (number << 8) | i128::from(*byte))
}

fn parse(text: &[u8], radix: u32) -> Read<i128> {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    require(!digits.is_empty() && digits.iter().all(|byte| char::from(*byte).is_digit(radix)), "InvalidValue")?;
    i128::from_str_radix(&String::from_utf8_lossy(text), radix).map_err(|_| "OutOfRange")
}

impl Reader<'_> {
    /// `width` is that of the Rust integer which it goes into, in bits.
    pub(super) fn int(&mut self, int: Int, width: u32, scope: Scope<'_>) -> Read<i128> {
        let start = self.at;
        let number = match int {
            Int::Fixed { .. } if int.is_in_word() => {
                self.take(int.bytes(0).len())?;
                int.extract(&self.bytes[..self.at / 8], scope)
            }
            Int::Fixed { bits, .. } if int.is_loose() => int.signed(self.digits(bits, scope.lsb_first)?),
            Int::Fixed { bits, .. } => int.signed(big(&scope.ordered(&self.take(bits as usize / 8)?))),
            Int::Leb128 | Int::Zigzag => {
                let mut number = 0;
                for shift in (0..).step_by(7) {
                    require(shift < width, "OutOfRange")?;
                    let byte = self.take(1)?[0];
                    number += i128::from(byte % 128) << shift;
                    if byte < 128 {
                        break;
                    }
                }
                require(number >> width == 0, "OutOfRange")?;
                if int == Int::Zigzag { (number / 2) ^ -(number % 2) } else { number }
            }
            Int::Lenenc => match self.take(1)?[0] {
                0xfb | 0xff => return Err("InvalidValue"),
                0xfc => little(&self.take(2)?),
                0xfd => little(&self.take(3)?),
                0xfe => little(&self.take(8)?),
                byte => byte.into(),
            },
            Int::Quic => {
                let len = 1 << (self.peek(1).first().ok_or(self.short())? >> 6);
                big(&self.take(len)?) % (1 << (8 * len - 2))
            }
            Int::Escaped => match self.take(1)?[0] {
                255 => big(&self.take(2)?),
                byte => byte.into(),
            },
            Int::Golomb | Int::SignedGolomb => {
                let mut zeros = 0;
                while !self.bit()? {
                    zeros += 1;
                    require(zeros < 64, "OutOfRange")?;
                }
                match (1 << zeros) + self.digits(zeros, false)? - 1 {
                    code if int == Int::Golomb => code,
                    code if code % 2 == 1 => (code + 1) / 2,
                    code => -code / 2,
                }
            }
            Int::Ascii(Digits::Width(len), radix) => parse(&self.take(len)?, radix)?,
            Int::Ascii(Digits::Until(end), radix) => {
                let len = self.find(end)?;
                let digits = len - usize::from(*self.peek(1) == *b"-");
                let number = parse(&self.take(len + end.len())?[..len], radix)?;
                require(int.holds(number) && digits <= u128::MAX.ilog(radix.into()) as usize + 1, "OutOfRange")
                    .map(|()| number)?
            }
            Int::Bytes(len) => big(&self.take(len)?),
        };
        let is_shortest = || 8 * int.bytes(number).len() == self.at - start;
        require(!scope.canonical || !int.is_varint() || is_shortest(), "NotCanonical").map(|()| number)
    }

    fn digits(&mut self, count: u32, lsb_first: bool) -> Read<i128> {
        let mut number = 0;
        for index in 0..count {
            number |= i128::from(self.bit()?) << if lsb_first { index } else { count - 1 - index };
        }
        Ok(number)
    }

    /// How many bytes come before `marker`.
    pub(super) fn find(&self, marker: &[u8]) -> Read<usize> {
        self.rest().windows(marker.len()).position(|window| window == marker).ok_or(self.short())
    }

    /// The length, count or offset that `raw`, which took `width` bytes, stands for.
    pub(super) fn amount(prefix: Prefix, raw: i128, width: usize) -> Read<usize> {
        require(raw >= 0, "InvalidLength")?;
        let amount = usize::try_from((raw - prefix.bias) * prefix.unit as i128).map_err(|_| "InvalidLength")?;
        prefix.limits.check(amount)?;
        let amount = amount.checked_sub(if prefix.includes_self { width } else { 0 }).ok_or("InvalidLength")?;
        require(isize::try_from(amount).is_ok(), "TooLong").map(|()| amount)
    }

    pub(super) fn prefix(&mut self, prefix: Prefix, scope: Scope<'_>) -> Read<usize> {
        let (start, raw) = (self.at, self.int(prefix.int, 64, scope)?);
        Self::amount(prefix, raw, (self.at - start) / 8)
    }

    pub(super) fn number(&mut self, scalar: Scalar, form: Form, scope: Scope<'_>) -> Read<i128> {
        let number = match form {
            Form::Natural => self.int(scalar.natural(), scalar.bits, scalar.scope(scope))?,
            Form::Repr(int) => self.int(int, scalar.bits, scope)?,
            Form::Inverted => 0xffff - self.int(Int::unsigned(16), 16, Scope { is_big: true, ..scope })?,
            Form::Decimal => {
                let text = self.take(self.bytes_left())?;
                let number = parse(&text, 10)?;
                require(!scope.canonical || *number.to_string().as_bytes() == *text, "NotCanonical").map(|()| number)?
            }
        };
        let kind = if scalar.is_integer() || scalar.name == "Id" { "OutOfRange" } else { "InvalidValue" };
        require(scalar.holds(number), if scalar.name == "Color" { "UnknownTag" } else { kind }).map(|()| number)
    }
}
