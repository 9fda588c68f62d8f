//! Asks whether a bound is met, without requiring it: method lookup passes over an `impl` whose bounds fail, and goes
//! on through `Deref`. The answer is the type of `examined.encodes().why()`. Nothing here is ever called.

use core::marker::PhantomData;
use core::ops::Deref;

use super::super::never;
use super::Finding;
use crate::codec::Optional;
use crate::decode::{Decode, WireDecode};
use crate::encode::{Encode, WireEncode};
use crate::layout::{Big, Closed, External, Open, Plain, ToInt};

/// The finding in the type that `question` would return.
pub const fn finding<A: Answer>(_question: &impl FnOnce() -> A) -> Finding {
    A::FINDING
}

pub trait Answer {
    const FINDING: Finding;
}

/// A field of type `T` in the layout `K` under the context `C`. `Inner` is its innermost type, with that one's layout.
pub struct Examined<T: ?Sized, K, C, Inner>(PhantomData<(K, C, Inner, T)>);

impl<T: ?Sized, K, C, Inner> Examined<T, K, C, Inner> {
    pub fn new(_codec: K) -> Self {
        never()
    }
}

impl<T: Encode<K, C> + ?Sized, K, C, Inner> Examined<T, K, C, Inner> {
    pub fn encodes(&self) -> Sound {
        never()
    }
}

impl<T: Decode<'static, K, C>, K, C, Inner> Examined<T, K, C, Inner> {
    pub fn decodes(&self) -> Sound {
        never()
    }
}

impl<T: ?Sized, K, C, Inner> Deref for Examined<T, K, C, Inner> {
    type Target = Unsound<C, Inner>;

    fn deref(&self) -> &Self::Target {
        never()
    }
}

pub struct Sound;

impl Sound {
    pub fn why(self) -> Self {
        self
    }
}

impl Answer for Sound {
    const FINDING: Finding = Finding::Sound;
}

/// Leads to the suspects in a second call, so that a sound field does not pay for looking through them.
pub struct Unsound<C, Inner>(PhantomData<(C, Inner)>);

impl<C, O, F, T: ?Sized> Unsound<C, (Plain<O, F>, *const T)> {
    pub fn encodes(&self) -> Suspect<0, false, T, O, F, C> {
        never()
    }

    pub fn decodes(&self) -> Suspect<0, true, T, O, F, C> {
        never()
    }
}

/// The `RANK`th thing that may be wrong with the type `T` in the layout `Plain<O, F>`.
pub struct Suspect<const RANK: u8, const DECODES: bool, T: ?Sized, O, F, C>(PhantomData<(O, F, C, T)>);

/// Each suspect has the bound that shows it when encoding, and the one that shows it when decoding.
macro_rules! suspects {
    ($($rank:literal: [$($encoding:tt)*] [$($decoding:tt)*] => $finding:expr;)*) => {$(
        impl<T: ?Sized + $($encoding)*, O, F, C> Suspect<$rank, false, T, O, F, C> {
            pub fn why(&self) -> Self {
                never()
            }
        }

        impl<T: ?Sized + $($decoding)*, O, F, C> Suspect<$rank, true, T, O, F, C> {
            pub fn why(&self) -> Self {
                never()
            }
        }

        impl<const DECODES: bool, T: ?Sized, O, F, C> Answer for Suspect<$rank, DECODES, T, O, F, C> {
            const FINDING: Finding = $finding;
        }

        impl<const DECODES: bool, T: ?Sized, O, F, C> Deref for Suspect<$rank, DECODES, T, O, F, C> {
            type Target = Suspect<{ $rank + 1 }, DECODES, T, O, F, C>;

            fn deref(&self) -> &Self::Target {
                never()
            }
        }
    )*};
}

suspects! {
    0: [Encode<Plain<O, F>, C>] [Decode<'static, Plain<O, F>, C>] => Finding::Outer;
    1: [WireEncode] [WireDecode<'static>] => Finding::Because(
        "this type needs a context that it does not get here: give the enclosing type the same `#[wire(ctx = Type)]`, \
         or give this field `#[wire(ctx = expr)]` with a value of that type"
    );
    2: [Encode<Plain<Big, F>, C>] [Decode<'static, Plain<Big, F>, C>] => Finding::NoOrder;
    3: [Encode<Plain<Big, Open>, C>] [Decode<'static, Plain<Big, Open>, C>] => Finding::Because(
        "text, bytes and lists must say how they end: add `len = INT`, `count = INT`, `len_is = expr`, \
         `count_is = expr`, `cstr`, `until = b\"..\"`, `nul_padded = N` or `rest`"
    );
    4: [Encode<Plain<O, External<Closed>>, C>] [Decode<'static, Plain<O, External<Closed>>, C>] => Finding::Because(
        "this enum does not say how its tag is written: add `#[wire(tag_type = INT)]` to it, give this field \
         `repr = INT`, or name this field in a `tag_of`"
    );
    5: [Optional] [Optional] => Finding::Because(
        "an `Option` must say when it is `None`: add `null = ...`, `flag = INT`, `some_if = expr` or `trailing`"
    );
    6: [WireDecode<'static>] [WireEncode] => Finding::Because(if DECODES {
        "this type can be encoded but not decoded: add `#[derive(WireDecode)]` to it"
    } else {
        "this type can be decoded but not encoded: add `#[derive(WireEncode)]` to it"
    });
    8: [ToInt] [ToInt] => Finding::Because("this type has no width of its own on the wire: add `repr = INT`");
    9: [] [] => Finding::Because(
        "this type has no wire layout: add `#[derive(WireEncode, WireDecode)]` to it, or name a codec for it with \
         `#[wire(with = Type)]`, or send it as another with `via`; for a collection, implement `CollectionEncode` and \
         `CollectionDecode` and call `impl_wire!`"
    );
}

/// A type that derives its layout, but only for type arguments that suit its fields.
pub trait Generic<const DECODES: bool> {
    const ADVICE: &'static str;
}

// The suspect of rank 7 words its own finding.

impl<const DECODES: bool, T: Generic<DECODES> + ?Sized, O, F, C> Suspect<7, DECODES, T, O, F, C> {
    pub fn why(&self) -> Self {
        never()
    }
}

impl<const DECODES: bool, T: Generic<DECODES> + ?Sized, O, F, C> Answer for Suspect<7, DECODES, T, O, F, C> {
    const FINDING: Finding = Finding::Because(T::ADVICE);
}

impl<const DECODES: bool, T: ?Sized, O, F, C> Deref for Suspect<7, DECODES, T, O, F, C> {
    type Target = Suspect<8, DECODES, T, O, F, C>;

    fn deref(&self) -> &Self::Target {
        never()
    }
}
