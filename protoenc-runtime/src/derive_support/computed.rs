//! The values of `Computed` fields, and their checks on the way in. Lengths and counts go through their `Prefix`.

use crate::codec::prelude::*;
use crate::codec::{Count, FromInt, Int, Integer, Tagged, Widen, count_of};
use crate::custom::Checksum;

/// A number, as a computed field's integer.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn computed<T: Integer>(value: impl Operand, out: &Output<'_, impl Pass>) -> Outcome<T> {
    let value = out.amount(value.to_operand())?;
    let Some(computed) = T::from_int(value) else {
        return Err(out.fail(Cause::number(EncodeErrorKind::OutOfRange, value)));
    };
    Ok(computed)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn tag_of<T: Integer>(value: &impl Tagged, out: &Output<'_, impl Pass>) -> Outcome<T> {
    computed(out.tag(value.tag())?, out)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn count(list: &(impl Count + ?Sized), out: &Output<'_, impl Pass>) -> Outcome<usize> {
    count_of(list, out)
}

/// The checksum of the bytes that have been written `over` a range. The size pass has none, and asks for none.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn checksum<K: Checksum<C>, C>(ctx: C, over: [usize; 2], out: &mut Output<'_, impl Pass>) -> K::Value {
    if out.sizes() {
        return K::Value::default();
    }
    let mut sum = K::new(ctx);
    let are_last = over[1] == out.mark();
    sum.__update_written(out.since(over[0]).get(..over[1] - over[0]).unwrap_or_default(), are_last);
    sum.finish()
}

/// Checks the computed field at `start` against what it should hold.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn agrees(start: usize, found: impl Widen, expected: impl Operand, input: &Input<'_, impl Mode>) -> Outcome {
    let (found, expected) = (found.wide(), input.amount(expected.to_operand())?);
    if found == expected { Ok(()) } else { Err(input.fail(start, differs(DecodeErrorKind::Mismatch, found, expected))) }
}

/// Checks the checksum that is stored in the bytes `field`, as `int`, against the bytes `over`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn verify<K: Checksum<C>, C, I: Int<C>>(
    ctx: C,
    (over, field): ([usize; 2], [usize; 2]),
    (int, stored): (I, I::Value),
    input: &Input<'_, impl Mode>,
) -> Outcome {
    let bytes = |start: usize, end: usize| input.reader.whole.get(start..end).unwrap_or_default();
    let is_inside = over[0] <= field[0] && field[1] <= over[1];
    let is_word = u16::from_int(stored.wide()).is_some_and(|stored| bytes(field[0], field[1]) == stored.to_be_bytes());
    if !SMALL && is_inside && is_word && (field[0] - over[0]) % 2 == 0 && K::__is_intact(bytes(over[0], over[1])) {
        return Ok(());
    }
    let mut sum = K::new(ctx);
    if is_inside {
        // Its own bits count as zeros, as they were when the sender summed them.
        sum.update(bytes(over[0], field[0]));
        for (byte, own) in bytes(field[0], field[1]).iter().zip(int.mask()) {
            sum.update(&[byte & !own]);
        }
        sum.update(bytes(field[1], over[1]));
    } else {
        sum.update(bytes(over[0], over[1]));
    }
    let computed = sum.finish();
    if K::Value::from_int(stored.wide()).is_some_and(|stored| K::accepts(stored, computed)) {
        return Ok(());
    }
    Err(input.fail(field[0], differs(DecodeErrorKind::WrongChecksum, stored.wide(), computed.wide())))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn differs(kind: DecodeErrorKind, found: Wide, expected: Wide) -> Cause<DecodeErrorKind> {
    match (u64::from_int(found), u64::from_int(expected)) {
        (Some(found), Some(expected)) => Cause::Differs(kind, found, expected),
        _ => Cause::number(kind, found),
    }
}
