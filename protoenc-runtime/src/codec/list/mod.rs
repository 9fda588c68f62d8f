//! `each(...)`, and what every list has in common.

mod read;
mod write;

use core::any::TypeId;

pub use read::{DecodeItems, Eagerly, Lazily, Locates, ReadEnd, Reads};
pub(crate) use read::{read_element, try_walk, walk};
pub use write::{EncodeItems, WriteEnd};
pub(crate) use write::{count_of, write_each};

use super::prelude::*;

const EMPTY_ELEMENT: &str = "an element takes no bytes, so the list cannot show how many it has";

const FILL_IS_ELEMENT: &str = "the zeros that fill the list's last byte would read back as another element";

/// Gives each element its codec.
pub trait Elements: Copy {
    type Codec: Copy;
    /// Whether all elements have the same codec.
    const UNIFORM: bool;

    fn at(self, index: usize) -> Self::Codec;
}

/// One codec for all elements.
#[derive(Clone, Copy, Default)]
pub struct Each<K>(pub K);

/// A codec that depends on `index`.
#[derive(Clone, Copy)]
pub struct Indexed<F>(F);

impl<F> Indexed<F> {
    #[inline]
    pub fn new<K>(codec: F) -> Self
    where
        F: Fn(usize) -> K,
    {
        Self(codec)
    }
}

impl<K: Copy> Elements for Each<K> {
    type Codec = K;
    const UNIFORM: bool = true;

    #[inline]
    fn at(self, _: usize) -> K {
        self.0
    }
}

impl<K: Copy, F: Fn(usize) -> K + Copy> Elements for Indexed<F> {
    type Codec = K;
    const UNIFORM: bool = false;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn at(self, index: usize) -> K {
        self.0(index)
    }
}

/// The proof that elements are plain numbers, if they all have the same codec too.
pub(crate) const fn uniform<E: Elements, T>(number: Option<Number<T, E::Codec>>) -> Option<Number<T, E::Codec>> {
    if E::UNIFORM { number } else { None }
}

/// The size of such a number.
pub(crate) const fn width<E: Elements, T>(number: Option<Number<T, E::Codec>>) -> Option<usize> {
    if uniform::<E, T>(number).is_some() { Some(size_of::<T>()) } else { None }
}

/// Names a layout, where its type alone determines the bytes.
pub trait Identified: Elements {
    const ID: Option<fn() -> TypeId>;
}

impl<K: Copy + 'static> Identified for Each<K> {
    const ID: Option<fn() -> TypeId> = if size_of::<K>() == 0 { Some(TypeId::of::<K>) } else { None };
}

impl<K: Copy, F: Fn(usize) -> K + Copy> Identified for Indexed<F> {
    const ID: Option<fn() -> TypeId> = None;
}

#[diagnostic::on_unimplemented(message = "`{Self}` is not a list, so it has no count")]
pub trait Count {
    /// The count, if the type fixes it as an array's does.
    const LEN: Option<usize> = None;

    /// Whether counting runs a user's code, which a trial must not.
    const RUNS_USER_CODE: bool = false;

    fn count(&self) -> usize;
}

/// Whether a list that ends in this way is written after its count.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) const fn needs_count<W: WriteEnd>(_: &W) -> bool {
    W::NEEDS_COUNT
}

/// The elements of an array, or of a list that takes all that is left.
#[derive(Clone, Copy, Default)]
pub struct Items<E, F>(pub E, pub F);

/// Whether a list in this place can show where it ends.
#[diagnostic::on_unimplemented(
    message = "a list must say how it ends",
    label = "this field has no end",
    note = "add one of `len = INT`, `count = INT`, `len_is = expr`, `count_is = expr`, `until = b\"..\"` or `rest`"
)]
pub trait EndsList<T: ?Sized> {}

#[diagnostic::do_not_recommend]
impl<T: ?Sized> EndsList<T> for Open {}

#[diagnostic::do_not_recommend]
impl<T: Array + ?Sized> EndsList<T> for Closed {}

/// An array, or a pointer to one.
pub trait Array {}

impl<T: EncodeItems<E, C> + ?Sized, E, F: EndsList<T>, C> Encode<Items<E, F>, C> for T {
    const SHAPE: Shape = T::SHAPE;
    const FLOW: Flow = if T::LEN.is_some() { T::ELEMENT.list(T::LEN) } else { T::ELEMENT.open_list() };

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, Items(each, _): Items<E, F>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        if const { T::LEN.is_some() } {
            return self.write_items(each, ctx, &mut Closed, out).map(drop);
        }
        self.write_items(each, ctx, &mut Open, out)?;
        if const { T::ELEMENT.least() < 8 } {
            out.unambiguous(out.spare_bits() < T::ELEMENT.least(), FILL_IS_ELEMENT)?;
        }
        Ok(())
    }

    #[inline]
    fn as_bytes(&self, _: Items<E, F>) -> Option<&[u8]> {
        self.items_as_bytes()
    }
}

impl<'de, T: DecodeItems<'de, E, C>, E, F: EndsList<T>, C> Decode<'de, Items<E, F>, C> for T {
    const SHAPE: Shape = T::SHAPE;
    const FLOW: Flow = if T::LEN.is_some() { T::ELEMENT.list(T::LEN) } else { T::ELEMENT.open_list() };
    const MAX_LEN: usize = T::MAX_LEN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(Items(each, _): Items<E, F>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        T::read_items(each, ctx, Open, input)
    }

    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_boxed(
        Items(each, _): Items<E, F>,
        ctx: C,
        input: &mut Input<'de, impl Mode>,
    ) -> Outcome<alloc::boxed::Box<T>> {
        T::read_items_boxed(each, ctx, Open, input)
    }
}
