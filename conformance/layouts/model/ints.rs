//! The arithmetic of numbers, wire integers and checksums.

use super::layout::{Digits, Int, Limits, Run, Scalar, Sum};
use super::scope::Scope;

fn range(bits: u32, signed: bool) -> (i128, i128) {
    let unused = 128 - bits;
    if signed { (i128::MIN >> unused, i128::MAX >> unused) } else { (0, (u128::MAX >> unused) as i128) }
}

impl Scalar {
    pub const fn new(name: &'static str, bits: u32) -> Self {
        Self { name, bits, signed: name.as_bytes()[0] == b'i' }
    }

    pub fn range(self) -> (i128, i128) {
        match self.name {
            "bool" => (0, 1),
            "char" => (0, 0x10_ffff),
            "Color" => (1, 3),
            "NonZeroU16" => (1, 0xffff),
            _ => range(self.bits, self.signed),
        }
    }

    pub fn holds(self, number: i128) -> bool {
        let (min, max) = self.range();
        (min..=max).contains(&number) && !(self.name == "char" && (0xd800..0xe000).contains(&number))
    }

    pub fn is_integer(self) -> bool {
        self.name.starts_with(['u', 'i'])
    }

    /// Whether an expression can take its low byte with `as`.
    pub fn is_castable(self) -> bool {
        self.is_integer() || self.name == "bool"
    }

    /// Its form without a `repr`.
    pub fn natural(self) -> Int {
        Int::Fixed { bits: self.bits, signed: self.signed, run: Run::default() }
    }

    pub fn scope(self, scope: Scope<'_>) -> Scope<'_> {
        Scope { is_big: scope.is_big || self.name == "Ipv4Addr", ..scope }
    }
}

impl Int {
    pub fn unsigned(bits: u32) -> Self {
        Self::Fixed { bits, signed: false, run: Run::default() }
    }

    pub fn is_fixed(self) -> bool {
        matches!(self, Self::Fixed { .. } | Self::Ascii(Digits::Width(_), _) | Self::Bytes(_))
    }

    /// Whether it has longer forms that `canonical` refuses.
    pub fn is_varint(self) -> bool {
        matches!(self, Self::Leb128 | Self::Zigzag | Self::Lenenc | Self::Quic | Self::Ascii(Digits::Until(_), _))
    }

    /// Whether it is part of a bit run that is one word.
    pub fn is_in_word(self) -> bool {
        matches!(self, Self::Fixed { run, .. } if run != Run::default())
    }

    /// Whether it takes the next bits, and may end inside a byte.
    pub fn is_loose(self) -> bool {
        match self {
            Self::Fixed { bits, .. } => bits % 8 != 0 && !self.is_in_word(),
            _ => matches!(self, Self::Golomb | Self::SignedGolomb),
        }
    }

    pub fn range(self) -> (i128, i128) {
        match self {
            Self::Fixed { bits, signed, .. } => range(bits, signed),
            Self::Leb128 | Self::Lenenc => range(64, false),
            Self::Zigzag => range(64, true),
            Self::Quic => range(62, false),
            Self::Escaped => range(16, false),
            Self::Golomb => (0, i128::from(u64::MAX) - 1),
            Self::SignedGolomb => (-i128::from(i64::MAX), i64::MAX.into()),
            Self::Ascii(Digits::Width(width), radix) => {
                let below = |digits| i128::from(radix).pow(digits as u32) - 1;
                (-below(width - 1), below(width))
            }
            Self::Ascii(Digits::Until(_), _) => range(64, true),
            Self::Bytes(len) => range(8 * len as u32, false),
        }
    }

    pub fn holds(self, number: i128) -> bool {
        (self.range().0..=self.range().1).contains(&number)
    }

    /// The bytes that writing `number` appends, big-endian if it has an order. Those of a word are zeros for
    /// [`merge`](Self::merge) to fill in, and belong to its first member.
    pub fn bytes(self, number: i128) -> Vec<u8> {
        let (little, big) = (number.to_le_bytes(), number.to_be_bytes());
        match self {
            Self::Fixed { bits, .. } if !self.is_in_word() => big[16 - bits as usize / 8..].to_vec(),
            Self::Fixed { bits, run, .. } if run.before == run.pad => vec![0; run.bytes(bits)],
            Self::Fixed { .. } => Vec::new(),
            Self::Leb128 if number < 128 => vec![little[0]],
            Self::Leb128 => [vec![little[0] | 128], self.bytes(number / 128)].concat(),
            Self::Zigzag => Self::Leb128.bytes(if number < 0 { -2 * number - 1 } else { 2 * number }),
            Self::Lenenc => match number {
                ..=250 => vec![little[0]],
                251..=0xffff => [&[0xfc], &little[..2]].concat(),
                0x1_0000..=0xff_ffff => [&[0xfd], &little[..3]].concat(),
                _ => [&[0xfe], &little[..8]].concat(),
            },
            Self::Quic => {
                let class = (0..3).find(|class| number < 1 << ((8 << class) - 2)).unwrap_or(3);
                let mut bytes = big[16 - (1 << class)..].to_vec();
                bytes[0] |= class << 6;
                bytes
            }
            Self::Escaped if number < 255 => vec![little[0]],
            Self::Escaped => [&[255], &big[14..]].concat(),
            Self::Ascii(digits, radix) => {
                let (mut text, mut left) = (Vec::new(), number.unsigned_abs());
                let (width, end) = match digits {
                    Digits::Width(width) => (width - usize::from(number < 0), &[][..]),
                    Digits::Until(end) => (1, end),
                };
                while left > 0 || text.len() < width {
                    text.push(char::from_digit((left % u128::from(radix)) as u32, radix).unwrap() as u8);
                    left /= u128::from(radix);
                }
                text.extend((number < 0).then_some(b'-'));
                text.iter().rev().chain(end).copied().collect()
            }
            Self::Bytes(len) => big[16 - len..].to_vec(),
            Self::Golomb | Self::SignedGolomb => panic!("an Exp-Golomb code is not made of bytes"),
        }
    }

    /// The bits of a [loose](Self::is_loose) integer, in the order in which they are sent.
    pub fn bits(self, number: i128, lsb_first: bool) -> Vec<bool> {
        let digit = |place| (number >> place) & 1 == 1;
        match self {
            Self::Fixed { bits, .. } if lsb_first => (0..bits).map(digit).collect(),
            Self::Fixed { bits, .. } => (0..bits).rev().map(digit).collect(),
            Self::SignedGolomb => Self::Golomb.bits(if number > 0 { 2 * number - 1 } else { -2 * number }, false),
            _ => Self::unsigned(2 * (number + 1).ilog2() + 1).bits(number + 1, false),
        }
    }

    /// Gives a fixed integer's bits their sign.
    pub fn signed(self, number: i128) -> i128 {
        let Self::Fixed { bits, signed: true, .. } = self else { return number };
        (number << (128 - bits)) >> (128 - bits)
    }

    /// The byte and the bit of each binary digit, lowest first, in a run that ends at the offset `end`.
    fn places(self, end: usize, scope: Scope<'_>) -> Vec<(usize, usize)> {
        let Self::Fixed { bits, run, .. } = self else { return Vec::new() };
        let lowest = if scope.lsb_first { run.before } else { run.after } as usize;
        let byte = |bit: usize| if scope.is_big { end - 1 - bit / 8 } else { end - run.bytes(bits) + bit / 8 };
        (lowest..lowest + bits as usize).map(|bit| (byte(bit), bit % 8)).collect()
    }

    /// Stores an integer in the word that `bytes` end with.
    pub fn merge(self, number: i128, bytes: &mut [u8], scope: Scope<'_>) {
        for (digit, (byte, bit)) in self.places(bytes.len(), scope).into_iter().enumerate() {
            bytes[byte] |= (((number >> digit) & 1) as u8) << bit;
        }
    }

    /// The reverse of [`merge`](Self::merge).
    pub fn extract(self, bytes: &[u8], scope: Scope<'_>) -> i128 {
        let places = self.places(bytes.len(), scope);
        let number =
            places.iter().rfold(0, |number, (byte, bit)| (number << 1) | i128::from((bytes[*byte] >> bit) & 1));
        self.signed(number)
    }
}

impl Run {
    fn bytes(self, bits: u32) -> usize {
        (self.before + bits + self.after) as usize / 8
    }
}

impl Limits {
    /// The kind of the error, which has the same name in both directions.
    pub fn check(self, amount: usize) -> Result<(), &'static str> {
        if self.max.is_some_and(|max| amount > max) {
            return Err("TooLong");
        }
        if self.min.is_some_and(|min| amount < min) { Err("TooShort") } else { Ok(()) }
    }
}

impl Sum {
    /// The checksum of the bytes in `over`, with those of its own `field` as zeros. Both are given in bits.
    pub fn of(self, bytes: &[u8], over: (usize, usize), field: (usize, usize)) -> i128 {
        let byte = |at| if (field.0..field.1).contains(&at) { 0 } else { i128::from(bytes[at / 8]) };
        let bytes = (over.0..over.1).step_by(8).map(byte);
        match self {
            Self::Rolling => bytes.fold(7, |sum, byte| (sum * 31 + byte) % 0x1_0000),
            Self::InternetChecksum => {
                let sum: i128 = bytes.zip([256, 1].into_iter().cycle()).map(|(byte, weight)| byte * weight).sum();
                // An end-around carry is a remainder, except that only nothing at all adds up to zero.
                0xffff - if sum == 0 { 0 } else { (sum - 1) % 0xffff + 1 }
            }
        }
    }

    pub fn accepts(self, stored: i128, computed: i128) -> bool {
        stored == computed || (self == Self::InternetChecksum && (stored, computed) == (0xffff, 0))
    }
}
