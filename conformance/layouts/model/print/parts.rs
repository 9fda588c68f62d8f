//! The small parts of attributes as Rust source.

use std::fmt::{self, Display, Formatter};

use super::{Attributes, bytes, flag};
use crate::model::layout::*;

impl Filler {
    pub(super) fn attribute(&self, suffix: &str) -> Option<String> {
        match self {
            Self::Pad(len) => Some(format!("pad{suffix} = {len}")),
            Self::Align(unit) => Some(format!("align{suffix} = {unit}")),
            Self::AlignOrEnd(unit) => Some(format!("align{suffix} = {unit}, or_end")),
            Self::Bits(bits) => Some(format!("pad{suffix} = u{bits}")),
            Self::Magic(magic) => magic.attribute(&format!("magic{suffix}")),
        }
    }
}

impl Magic {
    pub(super) fn attribute(&self, name: &str) -> Option<String> {
        if !self.is_number {
            return bytes(name, &self.bytes);
        }
        let digits: String = self.bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        Some(format!("{name} = 0x{digits}u{}", 8 * self.bytes.len()))
    }
}

impl Tag {
    pub(super) fn attribute(&self, int: Int) -> Option<String> {
        let pattern =
            |(first, last): &(i128, i128)| if first == last { first.to_string() } else { format!("{first}..={last}") };
        match (self, int) {
            (Self::None, _) => None,
            (Self::Is(tag), Int::Bytes(_)) => bytes("tag", &int.bytes(*tag)),
            (Self::Is(tag), _) => Some(format!("tag = {tag}")),
            (Self::Among(ranges), _) => {
                Some(format!("tags = {}", Vec::from_iter(ranges.iter().map(pattern)).join(" | ")))
            }
            (Self::Other, _) => Some("other".into()),
        }
    }
}

impl Int {
    pub(super) fn attributes(self, name: &str) -> Attributes {
        let mut all = vec![format!("{name} = {self}")];
        if let Self::Fixed { run, .. } = self {
            all.extend(flag(&format!("pad = u{}", run.pad), run.pad > 0));
            all.extend(flag(&format!("pad_after = u{}", run.pad_after), run.pad_after > 0));
        }
        all
    }
}

impl Prefix {
    pub(super) fn attributes(self, name: &str) -> Attributes {
        let mut all = self.limits.beside(self.int.attributes(name).join(", "));
        all.extend(flag("includes_self", self.includes_self));
        all.extend(flag(&format!("unit = {}", self.unit), self.unit != 1));
        all.extend(flag(&format!("bias = {}", self.bias), self.bias != 0));
        all
    }
}

impl Limits {
    pub(super) fn beside(self, owner: String) -> Attributes {
        let (min, max) = (self.min.map(|min| format!("min = {min}")), self.max.map(|max| format!("max = {max}")));
        [Some(owner), min, max].into_iter().flatten().collect()
    }
}

impl Display for Int {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed { bits, signed, .. } => write!(f, "{}{bits}", if *signed { 'i' } else { 'u' }),
            Self::Leb128 => f.write_str("leb128"),
            Self::Zigzag => f.write_str("zigzag"),
            Self::Lenenc => f.write_str("lenenc"),
            Self::Quic => f.write_str("quic"),
            Self::Escaped => f.write_str("Escaped"),
            Self::Golomb => f.write_str("exp_golomb"),
            Self::SignedGolomb => f.write_str("signed_exp_golomb"),
            Self::Ascii(digits, radix) => {
                let mut all = Vec::from_iter(match digits {
                    Digits::Width(width) => Some(format!("width = {width}")),
                    Digits::Until(end) => bytes("until", end),
                });
                all.extend(flag(&format!("radix = {radix}"), *radix != 10));
                write!(f, "ascii({})", all.join(", "))
            }
            Self::Bytes(len) => write!(f, "[u8; {len}]"),
        }
    }
}

impl Display for Order {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Big => f.write_str("big"),
            Self::Little => f.write_str("little"),
            Self::Native => f.write_str("native"),
            Self::BigIf(condition) => {
                write!(f, "endian = if {condition} != 0 {{ Endian::Big }} else {{ Endian::Little }}")
            }
        }
    }
}

impl Display for Source {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Len(first, last) if first == last => write!(f, "len_of = _{first}"),
            Self::Len(first, last) => write!(f, "len_of = _{first}..=_{last}"),
            Self::Count(list) => write!(f, "count_of = _{list}"),
            Self::Present(first, last) => write!(f, "count_of = _{first}..=_{last}"),
            Self::Tag(field) => write!(f, "tag_of = _{field}"),
            Self::Checksum(sum, first, last) => write!(f, "checksum = {sum:?}, over = _{first}..=_{last}"),
            Self::Value(expr) => write!(f, "value = {expr}"),
            Self::Unchecked(expr) => write!(f, "value = {expr}, unchecked"),
            Self::Offset(field) => write!(f, "offset_of = _{field}"),
            Self::IsSome(field) => write!(f, "value = _{field}.is_some()"),
        }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(number) => write!(f, "{number}"),
            Self::Remainder(Operand::Field(field), modulus) => write!(f, "*_{field} as u8 % {modulus}"),
            Self::Remainder(Operand::Ctx, modulus) => write!(f, "ctx % {modulus}"),
            Self::Remainder(Operand::Index, modulus) => write!(f, "index as u8 % {modulus}"),
        }
    }
}
