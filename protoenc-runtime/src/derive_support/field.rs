//! What generated code calls for a field.
//!
//! `write` and `read` serve a codec that is all in its type. Generated code consists mostly of these, and the compiler
//! checks one call much faster than the three that it stands for.

use crate::codec::prelude::*;

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn write<T: Encode<K, C> + ?Sized, K: Default, C>(
    site: u16,
    value: &T,
    ctx: C,
    out: &mut Output<'_, impl Pass>,
) -> Outcome {
    if SMALL { outlined::write::<T, K, C>(site, value, ctx, out) } else { value.write(K::default(), ctx, out.at(site)) }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read<'de, T: Decode<'de, K, C>, K: Default, C>(
    site: u16,
    ctx: C,
    input: &mut Input<'de, impl Mode>,
) -> Outcome<T> {
    input.field(site, ctx)
}

/// The value of a codec that has no run-time parameter.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn new<K: Default>() -> K {
    K::default()
}

/// `result?`, without moving its value.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn check<T>(result: &Outcome<T>) -> Outcome {
    if result.is_ok() { Ok(()) } else { Err(Stop::now()) }
}

/// The bytes that a `rest` field leaves to those after it. One invalid size makes the total invalid.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn total<const N: usize>(sizes: [Dyn; N]) -> Dyn {
    Dyn::new(sizes.iter().try_fold(0u64, |total, size| Some(total.saturating_add(Amount::size(*size)?))))
}

/// For a large enum: a function for each variant, and one for all the fields that have the same type and layout.
pub mod outlined {
    use crate::codec::prelude::*;

    #[cfg_attr(not(small), inline(never))]
    pub fn variant<Cursor, T>(cursor: &mut Cursor, body: impl FnOnce(&mut Cursor) -> Outcome<T>) -> Outcome<T> {
        body(cursor)
    }

    #[inline(never)]
    pub fn write<T: Encode<K, C> + ?Sized, K: Default, C>(
        site: u16,
        value: &T,
        ctx: C,
        out: &mut Output<'_, impl Pass>,
    ) -> Outcome {
        value.write(K::default(), ctx, out.at(site))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read<'de, T: Decode<'de, K, C>, K: Default, C>(
        site: u16,
        ctx: C,
        input: &mut Input<'de, impl Mode>,
    ) -> Outcome<T> {
        input.outlined_field(site, ctx)
    }
}
