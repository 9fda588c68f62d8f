//! Tuples: their elements in order.

use super::prelude::*;

macro_rules! tuple {
    ($($T:ident $index:tt)*) => {
        impl<$($T: Encode<Plain<O, Closed>, C>,)* O: Copy, F, C: Copy> Encode<Plain<O, F>, C> for ($($T,)*) {
            const SHAPE: Shape = Shapes([$($T::SHAPE),*]).sum();
            const FLOW: Flow = Flows([$($T::FLOW),*]).from(0);

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write(&self, Plain(order, _): Plain<O, F>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
                out.require_here(<Self as Encode<Plain<O, F>, C>>::SHAPE.min)?;
                $(self.$index.write(Plain(order, Closed), ctx, out)?;)*
                Ok(())
            }
        }

        impl<'de, $($T: Decode<'de, Plain<O, Closed>, C>,)* O: Copy, F, C: Copy> Decode<'de, Plain<O, F>, C> for ($($T,)*) {
            const SHAPE: Shape = Shapes([$($T::SHAPE),*]).sum();
            const FLOW: Flow = Flows([$($T::FLOW),*]).from(0);

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read(Plain(order, _): Plain<O, F>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
                input.require(<Self as Decode<'de, Plain<O, F>, C>>::SHAPE.min)?;
                Ok(($($T::read(Plain(order, Closed), ctx, input)?,)*))
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($T: WireEncode<Context = C>,)* C: Copy> WireEncode for ($($T,)*) {
            type Context = C;
        }

        #[diagnostic::do_not_recommend]
        impl<'de, $($T: WireDecode<'de, Context = C>,)* C: Copy> WireDecode<'de> for ($($T,)*) {
            type Context = C;
        }
    };
}

/// Implements every tuple from the elements in brackets up to all of them.
macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($done:tt)*] $T:ident $index:tt $($rest:tt)*) => {
        tuple!($($done)* $T $index);
        tuples!([$($done)* $T $index] $($rest)*);
    };
}

tuples!([] T0 0 T1 1 T2 2 T3 3 T4 4 T5 5 T6 6 T7 7 T8 8 T9 9 T10 10 T11 11);
