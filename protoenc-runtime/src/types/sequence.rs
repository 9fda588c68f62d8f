//! Slices, and the owned lists that hold one.

use super::prelude::*;

impl<T> Count for [T] {
    #[inline]
    fn count(&self) -> usize {
        crate::raw::len_of(self)
    }
}

impl<T: Encode<E::Codec, C>, E: Elements, C: Copy> EncodeItems<E, C> for [T] {
    const WIDTH: Option<usize> = width::<E, _>(T::NUMBER);
    const ELEMENT: Flow = T::FLOW;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_items(&self, each: E, ctx: C, end: &mut impl WriteEnd, out: &mut Output<'_, impl Pass>) -> Outcome<usize> {
        end.begin(self.count(), out)?;
        write_slice(self, (each, ctx), end, out).map(|()| self.len())
    }

    #[inline]
    fn items_as_bytes(&self) -> Option<&[u8]> {
        T::NUMBER.filter(|number| number.width == 1).map(|number| number.memory(self))
    }
}

/// Takes the quickest way that the elements and the end of their list allow.
#[cfg_attr(not(debug_assertions), inline(always))]
fn write_slice<T: Encode<E::Codec, C>, E: Elements, C: Copy, W: WriteEnd>(
    items: &[T],
    (each, ctx): (E, C),
    end: &mut W,
    out: &mut Output<'_, impl Pass>,
) -> Outcome {
    if const { W::IS_LAX && E::UNIFORM && T::NUMBER.is_some() } {
        let Some(number) = T::NUMBER else { return Ok(()) };
        if const { size_of::<T>() == 1 } {
            out.put_bytes(number.memory(items))
        } else {
            out.put_numbers(number, each.at(0), items)
        }
    } else if const { T::SHAPE.fixed } && out.sizes() {
        out.add(items.len().saturating_mul(T::SHAPE.min))
    } else if const { W::IS_LAX && T::SHAPE.fixed && T::SHAPE.min > 0 && !SMALL } {
        out.put_records(
            items,
            T::SHAPE.min,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |index, item, out| item.write(each.at(index), ctx, out),
        )
    } else {
        write_each::<T, _, _, _>(items.iter(), (each, ctx), end, out).map(drop)
    }
}

plain!(Encode items [T,] [T], HasEnd);

/// Encodes a type as the slice that `$slice` gets from it.
macro_rules! as_slice {
    ([$($generics:tt)*] $type:ty, $item:ty, $slice:expr) => {
        impl<$($generics)*> Count for $type {
            #[inline]
            fn count(&self) -> usize {
                self.len()
            }
        }

        impl<$($generics)* E: Elements, C: Copy> EncodeItems<E, C> for $type
        where
            $item: Encode<E::Codec, C>,
        {
            const WIDTH: Option<usize> = <[$item] as EncodeItems<E, C>>::WIDTH;
            const ELEMENT: Flow = <$item as Encode<E::Codec, C>>::FLOW;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write_items(&self, each: E, ctx: C, end: &mut impl WriteEnd, out: &mut Output<'_, impl Pass>) -> Outcome<usize> {
                <[$item]>::write_items($slice(self), each, ctx, end, out)
            }

            #[inline]
            fn items_as_bytes(&self) -> Option<&[u8]> {
                <[$item] as EncodeItems<E, C>>::items_as_bytes($slice(self))
            }
        }

        plain!(Encode items [$($generics)*] $type, HasEnd);
    };
}
pub(super) use as_slice;

#[cfg(feature = "alloc")]
mod owned {
    use alloc::{borrow::Cow, boxed::Box, rc::Rc, vec::Vec};

    use crate::types::prelude::*;

    /// Room that is taken on a count's word alone. Nested lists can each claim the same bytes.
    const TRUSTED_BYTES: usize = 1 << 16;

    as_slice!([T,] Vec<T>, T, Vec::as_slice);

    impl<'de, T: Decode<'de, E::Codec, C>, E: Elements, C: Copy> DecodeItems<'de, E, C> for Vec<T> {
        type Reads = Eagerly;
        const WIDTH: Option<usize> = width::<E, _>(T::NUMBER);
        const ELEMENT: Flow = T::FLOW;

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read_items(each: E, ctx: C, end: impl ReadEnd, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
            if let Some(number) = const { uniform::<E, _>(T::NUMBER) } {
                if let Some(bytes) = end.take_numbers(number.width, input)? {
                    return Ok(number.vec(each.at(0), bytes));
                }
            }
            // Bytes have always been taken by now.
            if const { matches!(width::<E, _>(T::NUMBER), Some(1)) } {
                Err(Stop::now())
            } else {
                collect((each, ctx), end, input)
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn collect<'de, T: Decode<'de, E::Codec, C>, E: Elements, C: Copy, R: ReadEnd>(
        codec: (E, C),
        end: R,
        input: &mut Input<'de, impl Mode>,
    ) -> Outcome<Vec<T>> {
        let expected = match end.count() {
            Some(count) => {
                input.require(count.saturating_mul(T::SHAPE.min))?;
                // An element whose least size is unknown is taken to need a byte.
                if count.saturating_mul(T::SHAPE.min.max(1)) <= input.rest().len() { count } else { 0 }
            }
            None if R::IS_OPEN && T::SHAPE.fixed => input.rest().len().checked_div(T::SHAPE.min).unwrap_or(0),
            None => 0,
        };
        let mut items = Vec::with_capacity(expected.min(TRUSTED_BYTES / size_of::<T>().max(1)));
        walk(
            codec,
            end,
            input,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |_, item| {
                // `Vec::push` grows before it stores, and that call would keep the list and the item on the stack.
                if items.len() < items.capacity() {
                    items.push(item);
                } else {
                    items = grown(core::mem::take(&mut items), item);
                }
            },
        )?;
        Ok(items)
    }

    #[cold]
    #[inline(never)]
    fn grown<T>(mut items: Vec<T>, item: T) -> Vec<T> {
        items.push(item);
        items
    }

    plain!(Decode items [T,] Vec<T>, HasEnd);

    /// Decodes a type by way of a `Vec`.
    macro_rules! from_vec {
        ($($type:ty),*) => {$(
            impl<'de, T: Decode<'de, E::Codec, C>, E: Elements, C: Copy> DecodeItems<'de, E, C> for $type {
                type Reads = Eagerly;
                const WIDTH: Option<usize> = width::<E, _>(T::NUMBER);
                const ELEMENT: Flow = T::FLOW;

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn read_items(each: E, ctx: C, end: impl ReadEnd, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
                    Vec::read_items(each, ctx, end, input).map(Self::from)
                }
            }

            plain!(Decode items [T,] $type, HasEnd);
        )*};
    }

    from_vec!(Box<[T]>, Rc<[T]>);
    #[cfg(target_has_atomic = "ptr")]
    from_vec!(alloc::sync::Arc<[T]>);

    /// Borrows bytes, and owns any other elements.
    impl<'de: 'a, 'a, T: Decode<'de, E::Codec, C> + Clone, E: Elements, C: Copy> DecodeItems<'de, E, C> for Cow<'a, [T]> {
        type Reads = Eagerly;
        const WIDTH: Option<usize> = width::<E, _>(T::NUMBER);
        const ELEMENT: Flow = T::FLOW;

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read_items(each: E, ctx: C, end: impl ReadEnd, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
            let Some(byte) = T::NUMBER.filter(|number| number.width == 1) else {
                return Vec::read_items(each, ctx, end, input).map(Cow::Owned);
            };
            Ok(Cow::Borrowed(end.take_numbers(1, input)?.and_then(|bytes| byte.borrow(bytes)).unwrap_or_default()))
        }
    }

    plain!(Decode items ['a, T: Clone,] Cow<'a, [T]>, HasEnd);
}
