//! The tags of enums.

use super::prelude::*;
use super::{FromInt, Int, Target};

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read_tag<I: Int<C>, C>(int: I, ctx: C, input: &mut Input<'_, impl Mode>) -> Outcome<Wide> {
    int.read_shown(I::Value::TARGET, "tag", ctx, input)
}

/// Looks at a tag that opens a bit run, which its variant goes on to read.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn peek_tag<I: Int<()>>(int: I, input: &mut Input<'_, impl Mode>) -> Outcome<Wide> {
    let (rest, tag) = (input.rest(), int.read(I::Value::TARGET, (), input)?);
    input.reader.rest = rest;
    Ok(tag)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn unknown_tag(start: usize, tag: Wide, input: &Input<'_, impl Mode>) -> Stop {
    input.fail(start, Cause::number(DecodeErrorKind::UnknownTag, tag))
}

/// Adapts a `match` from a tag's key to its variant's index.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn by_tag(choose: impl Fn(i128) -> usize) -> impl Fn(Option<Wide>) -> usize {
    move |tag| tag.map_or(usize::MAX, |tag| choose(tag.key()))
}

/// Whether the range at `index` has no tag in common with an earlier variant that has no `when`. Each range is its
/// first and last tag, its variant, and whether that has a `when`.
pub const fn distinct(ranges: &[(i128, i128, usize, bool)], index: usize) -> bool {
    let (own, mut earlier) = (ranges[index], 0);
    while earlier < index {
        let (first, last, variant, is_guarded) = ranges[earlier];
        if first <= own.1 && own.0 <= last && variant != own.2 && !is_guarded {
            return false;
        }
        earlier += 1;
    }
    true
}

/// Bytes as the big-endian number that stands for them as a tag. There have to be `len`, if that is known.
#[track_caller]
#[cfg_attr(not(debug_assertions), inline(always))]
pub const fn byte_key(mut bytes: &[u8], len: Option<usize>) -> i128 {
    let is_right = if let Some(len) = len { bytes.len() == len } else { bytes.len() <= 16 };
    assert!(is_right, "a tag must have as many bytes as the `tag_type`, or as the other tags");
    let mut key = 0;
    while let [byte, rest @ ..] = bytes {
        (key, bytes) = (key << 8 | *byte as i128, rest);
    }
    key
}

/// The field that holds a tag of bytes. An array by itself is no number, so that `repr` on a list stays an error.
pub struct ByteTag<const N: usize>(pub [u8; N]);

#[diagnostic::do_not_recommend]
impl<const N: usize> ToInt for ByteTag<N> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn to_int(&self) -> Option<Wide> {
        const { assert!(N <= 16, "a tag has at most 16 bytes") };
        Some(Wide::unsigned(byte_key(&self.0, None) as u128))
    }
}

#[diagnostic::do_not_recommend]
impl<const N: usize> FromInt for ByteTag<N> {
    const TARGET: Target = Target { bits: 8 * N as u32, signed: false, is_small: false };

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_int(value: Wide) -> Option<Self> {
        value.bits().to_be_bytes().last_chunk().copied().filter(|_| value.fits(Self::TARGET.bits, false)).map(Self)
    }
}

impl<P: Pass> Output<'_, P> {
    /// Refuses a variant with `tags` whose field holds another tag.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn tag_matches(&self, tag: Option<Wide>, matches: impl FnOnce(i128) -> bool) -> Outcome {
        if self.sizes() || tag.is_some_and(|tag| matches(tag.key())) {
            return Ok(());
        }
        Err(self.refuse(EncodeErrorKind::OutOfRange, "the tag is not one of this variant's `tags`"))
    }

    /// The tag of a variant. An `other` without fields has none.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn tag(&self, tag: Option<Wide>) -> Outcome<Wide> {
        let Some(tag) = tag else {
            return Err(self.refuse(EncodeErrorKind::Invalid, "the `other` variant has not kept its tag"));
        };
        Ok(tag)
    }
}
