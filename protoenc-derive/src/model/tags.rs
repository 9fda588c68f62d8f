//! The tags of variants.

#[allow(clippy::large_enum_variant, reason = "most variants have one tag")]
pub enum Tag {
    None,
    /// The variant takes every unknown tag.
    Other,
    One(Key),
    /// The first and the last tag of each range of a pattern. An open end has none.
    Pattern(Vec<[Option<Key>; 2]>),
}

/// One value of a tag. Bytes count as a big-endian number.
#[derive(Clone)]
pub enum Key {
    Literal(i128),
    /// With a number to add.
    Constant(syn::Expr, i128),
    /// The last explicit discriminant, which is not a literal, plus the number of variants since then.
    Discriminant(syn::Expr, i128),
}

impl Tag {
    /// The first and the last tag of each range that it names.
    pub fn ranges(&self) -> Vec<[Option<&Key>; 2]> {
        match self {
            Self::None | Self::Other => Vec::new(),
            Self::One(key) => vec![[Some(key); 2]],
            Self::Pattern(ranges) => ranges.iter().map(|range| range.each_ref().map(Option::as_ref)).collect(),
        }
    }
}

impl Key {
    /// The ends of a range, if both are literals or open.
    pub fn literals([first, last]: [Option<&Self>; 2]) -> Option<[i128; 2]> {
        let value = |key: Option<&Self>, open| match key {
            None => Some(open),
            Some(Self::Literal(value)) => Some(*value),
            Some(Self::Constant(..) | Self::Discriminant(..)) => None,
        };
        Some([value(first, i128::MIN)?, value(last, i128::MAX)?])
    }
}
