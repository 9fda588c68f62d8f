//! Small types that are a few bytes in one fixed order, or none.

use core::marker::PhantomData;
use core::net::{Ipv4Addr, Ipv6Addr};

use super::prelude::*;

/// The type of a field whose value is derived from other fields: a length, a count, a tag or a checksum that does not
/// sit directly before its payload. It holds nothing, so it cannot go stale.
///
/// ```
/// use protoenc::{Computed, WireEncode};
///
/// #[derive(WireEncode)]
/// struct Frame<'a> {
///     #[wire(len_of = payload, repr = u8)]
///     length: Computed,
///     kind: u8,
///     payload: &'a [u8],
/// }
///
/// assert_eq!(Frame { length: Computed, kind: 7, payload: b"hi" }.encode_to_vec()?, b"\x02\x07hi");
/// # Ok::<(), protoenc::EncodeError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Computed;

macro_rules! scalar {
    ([$($generics:tt)*] $type:ty, $len:literal, |$value:pat_param| $bytes:expr, |$read:pat_param, $start:pat_param, $input:ident| $make:expr) => {
        impl<$($generics)* O: Order, F, C> Encode<Plain<O, F>, C> for $type {
            const SHAPE: Shape = Shape::of_bytes(O::LSB_FIRST, $len);
            const FLOW: Flow = Flow::of_bytes(O::LSB_FIRST, $len);

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write(&self, Plain(order, _): Plain<O, F>, _: C, out: &mut Output<'_, impl Pass>) -> Outcome {
                let $value = self;
                out.put_in::<O, $len>(order, $bytes)
            }
        }

        impl<'de, $($generics)* O: Order, F, C> Decode<'de, Plain<O, F>, C> for $type {
            const SHAPE: Shape = Shape::of_bytes(O::LSB_FIRST, $len);
            const FLOW: Flow = Flow::of_bytes(O::LSB_FIRST, $len);

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read(Plain(order, _): Plain<O, F>, _: C, $input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
                let start = $input.bit_mark();
                let ($start, $read) = (start.bytes, $input.take_in::<O, $len>(order)?);
                let value: Outcome<Self> = $make;
                if let (true, Ok(value)) = ($len > 0, &value) {
                    $input.show_bits(start, "", Some(value));
                }
                value
            }
        }

        standalone!([$($generics)*] $type);
    };
}

scalar!([] bool, 1, |value| [u8::from(*value)], |[byte], start, input| convert(start, byte.wide(), input));
scalar!([] Ipv4Addr, 4, |address| address.octets(), |octets, _, input| Ok(octets.into()));
scalar!([] Ipv6Addr, 16, |address| address.octets(), |octets, _, input| Ok(octets.into()));
scalar!([](), 0, |_| [], |_, _, input| Ok(()));
scalar!([T: ?Sized,] PhantomData<T>, 0, |_| [], |_, _, input| Ok(PhantomData));
