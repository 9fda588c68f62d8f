//! Fills a collection while decoding, and holds it to its capacity.

use super::CollectionDecode;
use crate::decode::{Input, Mode};
use crate::error::{Cause, DecodeErrorKind, Outcome};

/// Room that is taken on a count's word alone. Nested lists can each claim the same bytes.
const TRUSTED_BYTES: usize = 1 << 16;

/// Refuses more elements or bytes than a type has room for, as `max` would.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn check_capacity(found: usize, capacity: usize, start: usize, input: &Input<'_, impl Mode>) -> Outcome {
    if found <= capacity {
        return Ok(());
    }
    Err(input.fail(start, Cause::Limit(DecodeErrorKind::TooLong, found as u64, capacity as u64)))
}

/// The steps of filling any collection. They work on the collection where it is, since it may be large.
pub(crate) trait Filling: CollectionDecode {
    /// An empty collection. The input that is present has to be enough for `paid` elements.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin_filling(paid: usize) -> Self {
        Self::for_items(paid.min(Self::MAX_ITEMS).min(TRUSTED_BYTES / size_of::<Self::Item>().max(1)))
    }

    /// Adds the element with this index, which was read from the offset `start`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill(&mut self, index: usize, item: Self::Item, start: usize, input: &Input<'_, impl Mode>) -> Outcome {
        check_capacity(index.saturating_add(1), Self::MAX_ITEMS, start, input)?;
        // The element is complete, so no more input could change the collection's mind.
        self.add_item(item).map_err(|error| input.report(start, true, error))
    }
}

impl<L: CollectionDecode> Filling for L {}
