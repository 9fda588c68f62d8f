//! Text that is formatted straight into the message.

use core::fmt::{self, Display};

use super::{FieldEncode, With};
use crate::codec::prelude::*;
use crate::encode::Writer;
use crate::error::EncodeError;
use crate::layout::HasEnd;

/// Encodes a value as the text that its `Display` gives, with no `String` in between.
///
/// It needs an end, as other text does: `len`, `len_is` or `rest`. The value is formatted once if the output has room
/// for the message. If not, it is formatted again to count the bytes, and has to give as many each time.
///
/// ```
/// use std::net::Ipv4Addr;
///
/// use protoenc::{Formatted, WireEncode};
///
/// #[derive(WireEncode)]
/// struct Host(#[wire(len = u8)] Formatted<Ipv4Addr>);
///
/// assert_eq!(Host(Formatted(Ipv4Addr::LOCALHOST)).encode_to_vec()?, b"\x09127.0.0.1");
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Formatted<T>(pub T);

struct AsDisplay;

struct Counter(usize);

impl fmt::Write for Counter {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = self.0.saturating_add(text.len());
        Ok(())
    }
}

impl<T: Display> FieldEncode<T> for AsDisplay {
    const ONE_PASS: bool = true;

    #[inline]
    fn encoded_len(value: &T, (): ()) -> Result<usize, EncodeError> {
        let mut counter = Counter(0);
        let result = fmt::write(&mut counter, format_args!("{value}"));
        result.map(|()| counter.0).map_err(|_| EncodeError::custom(Writer::UNFORMATTED))
    }

    #[inline]
    fn encode(value: &T, (): (), writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.put_fmt(format_args!("{value}"))
    }
}

impl<T: Display, O, F: HasEnd, C> Encode<Plain<O, F>, C> for Formatted<T> {
    const SHAPE: Shape = Shape::UNKNOWN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, _: Plain<O, F>, _: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        self.0.write(With::<AsDisplay>::default(), (), out)
    }
}
