//! Reads any string type, and any vector of bytes as text.

use crate::collections::{TextDecode, check_capacity};
use crate::raw::Text;
use crate::types::prelude::*;

/// As [`FromText::from_text`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn from_text<'de, T: TextDecode<'de>>(text: Text<'de>, input: &Input<'de, impl Mode>) -> Outcome<T> {
    let start = input.mark() - text.bytes().len();
    check_capacity(text.bytes().len(), T::MAX_BYTES, start, input)?;
    // The text is complete, so no more input could change the type's mind.
    T::from_wire_text(<&str>::from_text(text, input)?).map_err(|error| input.report(start, true, error))
}

/// As [`DecodeItems::read_items`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read_text<'de, T: TextDecode<'de>>(end: impl ReadEnd, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
    let len = end.byte_len(input)?;
    check_capacity(len, T::MAX_BYTES, input.mark(), input)?;
    from_text(Text::new(input.take(len)?), input)
}
