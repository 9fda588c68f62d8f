//! Choices between codecs that depend on a type, which only the compiler can make.

use core::marker::PhantomData;

use super::Count;
use super::prelude::*;

/// The compiler's answer to a question.
#[derive(Clone, Copy, Default)]
pub struct Is<const TRUE: bool>;

/// Asks about `T`. An inherent constant whose bounds are met comes before the one of [`Otherwise`].
pub struct Ask<T: ?Sized>(PhantomData<T>);

impl<T: Count + ?Sized> Ask<T> {
    pub const IS_LIST: bool = true;
}

impl<Source, Target: TryFrom<Source, Error: core::fmt::Display>> Ask<fn(Source) -> Target> {
    pub const SAYS_WHY: bool = true;
}

pub trait Otherwise {
    const IS_LIST: bool = false;
    /// Whether the error of a conversion can be shown.
    const SAYS_WHY: bool = false;
}

impl<T: ?Sized> Otherwise for Ask<T> {}

/// The codec `A` if the answer `Q` is yes, and otherwise `B`.
#[derive(Clone, Copy, Default)]
pub struct Either<Q, A, B>(pub Q, pub A, pub B);

macro_rules! either {
    ($answer:literal, $Chosen:ident, $index:tt) => {
        impl<T: Encode<$Chosen, C> + ?Sized, A, B, C> Encode<Either<Is<$answer>, A, B>, C> for T {
            const SHAPE: Shape = T::SHAPE;
            const FLOW: Flow = T::FLOW;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write(&self, codec: Either<Is<$answer>, A, B>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
                self.write(codec.$index, ctx, out)
            }
        }

        impl<'de, T: Decode<'de, $Chosen, C>, A, B, C> Decode<'de, Either<Is<$answer>, A, B>, C> for T {
            const SHAPE: Shape = T::SHAPE;
            const FLOW: Flow = T::FLOW;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read(codec: Either<Is<$answer>, A, B>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
                T::read(codec.$index, ctx, input)
            }
        }
    };
}

either!(true, A, 1);
either!(false, B, 2);
