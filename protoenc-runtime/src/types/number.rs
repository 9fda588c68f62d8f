//! Integers and floats in their own width.

use core::num::NonZero;

use super::prelude::*;

/// `$order` is the bound on the byte order, and `$is_big` asks it.
macro_rules! numbers {
    ($order:path, $is_big:expr; $($number:ty)*) => {$(
        impl<O: $order, F, C> Encode<Plain<O, F>, C> for $number {
            const SHAPE: Shape = Shape::of_bytes(O::LSB_FIRST, size_of::<$number>());
            const FLOW: Flow = Flow::of_bytes(O::LSB_FIRST, size_of::<$number>());
            const NUMBER: Option<Number<Self, Plain<O, F>>> =
                if O::LSB_FIRST.is_some() { None } else { Some(Number::new(|Plain(order, _)| $is_big(order))) };

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write(&self, Plain(order, _): Plain<O, F>, _: C, out: &mut Output<'_, impl Pass>) -> Outcome {
                out.put_in(order, if $is_big(order) { self.to_be_bytes() } else { self.to_le_bytes() })
            }
        }

        impl<'de, O: $order, F, C> Decode<'de, Plain<O, F>, C> for $number {
            const SHAPE: Shape = Shape::of_bytes(O::LSB_FIRST, size_of::<$number>());
            const FLOW: Flow = Flow::of_bytes(O::LSB_FIRST, size_of::<$number>());
            const NUMBER: Option<Number<Self, Plain<O, F>>> = <Self as Encode<Plain<O, F>, C>>::NUMBER;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read(Plain(order, _): Plain<O, F>, _: C, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
                let (start, bytes) = (input.bit_mark(), input.take_in(order)?);
                let value = if $is_big(order) { Self::from_be_bytes(bytes) } else { Self::from_le_bytes(bytes) };
                input.show_bits(start, "", Some(&value));
                Ok(value)
            }
        }
    )*};
}

numbers!(Order, |_| true; u8 i8);
numbers!(ByteOrder, O::is_big; u16 u32 u64 u128 i16 i32 i64 i128 f32 f64);
standalone!([] u8, [] i8);

macro_rules! non_zero {
    ($order:path: $($int:ty)*) => {$(
        impl<O: $order, F, C> Encode<Plain<O, F>, C> for NonZero<$int> {
            const SHAPE: Shape = Shape::of_bytes(O::LSB_FIRST, size_of::<$int>());
            const FLOW: Flow = Flow::of_bytes(O::LSB_FIRST, size_of::<$int>());

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write(&self, codec: Plain<O, F>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
                self.get().write(codec, ctx, out)
            }
        }

        impl<'de, O: $order, F, C> Decode<'de, Plain<O, F>, C> for NonZero<$int> {
            const SHAPE: Shape = Shape::of_bytes(O::LSB_FIRST, size_of::<$int>());
            const FLOW: Flow = Flow::of_bytes(O::LSB_FIRST, size_of::<$int>());

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read(codec: Plain<O, F>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
                convert(input.mark(), <$int>::read(codec, ctx, input)?.wide(), input)
            }
        }
    )*};
}

non_zero!(Order: u8 i8);
non_zero!(ByteOrder: u16 u32 u64 u128 i16 i32 i64 i128);
