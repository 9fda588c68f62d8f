//! Writes and reads the elements of any collection or map.

use core::borrow::Borrow;

use crate::collections::{CollectionDecode, CollectionEncode, Filling, MapEncode, check_capacity};
use crate::types::prelude::*;

/// As [`EncodeItems::write_items`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn write_collection<L: CollectionEncode<Item: Encode<E::Codec, C>>, E: Elements, C: Copy>(
    list: &L,
    (each, ctx): (E, C),
    end: &mut impl WriteEnd,
    out: &mut Output<'_, impl Pass>,
) -> Outcome<usize> {
    match list.contiguous_items() {
        Some(items) => items.write_items(each, ctx, end, out),
        None => write_counted::<L::Item, _, _>(list.items(), list.item_count(), (each, ctx), end, out),
    }
}

/// As [`EncodeItems::write_items`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn write_map<'m, L: MapEncode, E: Elements, C: Copy>(
    map: &'m L,
    codec: (E, C),
    end: &mut impl WriteEnd,
    out: &mut Output<'_, impl Pass>,
) -> Outcome<usize>
where
    Pair<'m, L::Key, L::Value>: Encode<E::Codec, C>,
{
    let entries = map.entries().map(|(key, value)| Pair(key, value));
    write_counted::<Pair<'m, _, _>, _, _>(entries, map.entry_count(), codec, end, out)
}

/// As [`EncodeItems::ELEMENT`].
pub const fn entry_flow<'m, L: MapEncode + 'm, K, C>() -> Flow
where
    Pair<'m, L::Key, L::Value>: Encode<K, C>,
{
    <Pair<'m, L::Key, L::Value> as Encode<K, C>>::FLOW
}

/// Writes `items`, which have to be as many as `count` says.
#[cfg_attr(not(debug_assertions), inline(always))]
fn write_counted<T: Encode<E::Codec, C>, E: Elements, C: Copy>(
    mut items: impl Iterator<Item: Borrow<T>>,
    count: usize,
    codec: (E, C),
    end: &mut impl WriteEnd,
    out: &mut Output<'_, impl Pass>,
) -> Outcome<usize> {
    end.begin(count, out)?;
    if const { T::SHAPE.fixed } && out.sizes() {
        return out.add(count.saturating_mul(T::SHAPE.min)).map(|()| count);
    }
    if out.is_glance() {
        return Ok(count);
    }
    let written = write_each::<T, _, _, _>(items.by_ref().take(count), codec, end, out)?;
    out.confirm_always(written == count && items.next().is_none()).map(|()| count)
}

/// As [`DecodeItems::MAX_LEN`], for `capacity` elements of this shape.
pub const fn max_len(capacity: usize, element: Shape) -> usize {
    if capacity < usize::MAX && element.fixed { capacity.saturating_mul(element.min) } else { usize::MAX }
}

/// As [`DecodeItems::WIDTH`].
pub const fn decoded_width<'de, T: Decode<'de, E::Codec, C>, E: Elements, C>() -> Option<usize> {
    width::<E, _>(T::NUMBER)
}

/// As [`DecodeItems::read_items`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read_collection<'de, L, T, E: Elements, C: Copy, R: ReadEnd>(
    (each, ctx): (E, C),
    end: R,
    input: &mut Input<'de, impl Mode>,
) -> Outcome<L>
where
    L: CollectionDecode<Item = T> + Count,
    T: Decode<'de, E::Codec, C>,
{
    let start = input.mark();
    let count = match end.count() {
        None if R::IS_OPEN && T::SHAPE.fixed && T::SHAPE.min > 0 => Some(input.rest().len().div_ceil(T::SHAPE.min)),
        count => count,
    };
    check_capacity(count.unwrap_or(0), L::MAX_ITEMS, start, input)?;
    if let Some(number) = const { uniform::<E, _>(T::NUMBER) } {
        if let Some(bytes) = end.take_numbers(number.width, input)? {
            return from_numbers(number, each.at(0), bytes, start, input);
        }
    }
    // Bytes have always been taken by now.
    if const { matches!(width::<E, _>(T::NUMBER), Some(1)) } {
        return Err(Stop::now());
    }
    input.require(end.count().unwrap_or(0).saturating_mul(T::SHAPE.min))?;
    // An element whose least size is unknown is taken to need a byte.
    let paid = count.filter(|count| count.saturating_mul(T::SHAPE.min.max(1)) <= input.rest().len());
    let mut list = L::begin_filling(paid.unwrap_or(0));
    let count = try_walk(
        (each, ctx),
        end,
        input,
        #[cfg_attr(not(debug_assertions), inline(always))]
        |index, item, start, input| list.fill(index, item, start, input),
    )?;
    check_kept(&list, count, start, input).map(|()| list)
}

/// The collection of the numbers in `bytes`, which were read from the offset `start`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn from_numbers<L: CollectionDecode + Count, K: Copy>(
    number: Number<L::Item, K>,
    codec: K,
    bytes: &[u8],
    start: usize,
    input: &Input<'_, impl Mode>,
) -> Outcome<L> {
    let count = bytes.len() / number.width;
    check_capacity(count, L::MAX_ITEMS, start, input)?;
    if let Some(list) = L::from_numbers(number, codec, bytes) {
        return Ok(list);
    }
    let mut list = L::begin_filling(count);
    for (index, bytes) in bytes.chunks_exact(number.width).enumerate() {
        let [item] = number.array(codec, bytes).ok_or_else(Stop::now)?;
        input.begin_element(index);
        let result = list.fill(index, item, start + index * number.width, input);
        input.end_element(index, result.is_err());
        result?;
    }
    check_kept(&list, count, start, input).map(|()| list)
}

/// Refuses a collection that has lost or gained elements without saying so: it would encode as other bytes.
#[cfg_attr(not(debug_assertions), inline(always))]
fn check_kept(list: &impl Count, count: usize, start: usize, input: &Input<'_, impl Mode>) -> Outcome {
    if list.count() == count {
        return Ok(());
    }
    Err(input.refuse(start, DecodeErrorKind::Invalid, "the collection does not hold as many elements as it was given"))
}

/// The elements' codec in a list's plain layout.
pub type EachPlain<O> = Each<Plain<O, Closed>>;

/// What a list's plain layout stands for.
#[inline]
pub fn plain_items<O>(order: O) -> Items<EachPlain<O>, Open> {
    Items(Each(Plain(order, Closed)), Open)
}
