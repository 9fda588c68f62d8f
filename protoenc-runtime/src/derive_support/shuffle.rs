//! Neighbouring big-endian numbers, swapped and put in order by one vector shuffle.

use crate::codec::prelude::*;

type BigEndian = Plain<Big, Closed>;

/// How to get `N` numbers of 16 bytes in all onto the wire.
struct Shuffle<const N: usize> {
    /// Where each goes among the 16 bytes that are shuffled: widest first. The compiler lays a struct's fields out like
    /// that too, and then the loads merge. In any other layout they only stay apart.
    offsets: [usize; N],
    /// For each byte on the wire, which of those it is.
    indexes: [u8; 16],
}

impl<const N: usize> Shuffle<N> {
    /// `None` unless the fields are plain numbers that suit one.
    const fn of(widths: [Option<usize>; N]) -> Option<Self> {
        let (mut offsets, mut indexes, mut len, mut field) = ([0; N], [0; 16], 0, 0);
        while field < N {
            let Some(width @ (1 | 2 | 4 | 8)) = widths[field] else { return None };
            let mut other = 0;
            while other < N {
                match widths[other] {
                    Some(its) if its > width || (its == width && other < field) => offsets[field] += its,
                    _ => {}
                }
                other += 1;
            }
            if len + width > 16 {
                return None;
            }
            let mut byte = width;
            while byte > 0 {
                byte -= 1;
                indexes[len] = (offsets[field] + byte) as u8;
                len += 1;
            }
            field += 1;
        }
        if len == 16 { Some(Self { offsets, indexes }) } else { None }
    }

    /// `None` if the processor has no shuffle.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, numbers: [u64; N], out: &mut Output<'_, impl Pass>) -> Option<Outcome> {
        let (mut words, mut field) = ([0; 2], 0);
        while field < N {
            words[self.offsets[field] / 8] |= numbers[field] << (self.offsets[field] % 8 * 8);
            field += 1;
        }
        let bytes = out.shuffle(words, self.indexes)?;
        Some(out.put_array(bytes))
    }
}

const fn width<T>(number: Option<Number<T, BigEndian>>) -> Option<usize> {
    if number.is_some() && !SMALL { Some(size_of::<T>()) } else { None }
}

/// A number as the unsigned integer with the same bits. The processors that shuffle are little-endian.
#[cfg_attr(not(debug_assertions), inline(always))]
fn bits<T>(number: Option<Number<T, BigEndian>>, value: &T) -> u64 {
    let mut word = [0; 8];
    if let (Some(number), Some(own)) = (number, word.get_mut(..size_of::<T>())) {
        own.copy_from_slice(number.memory(core::slice::from_ref(value)));
    }
    u64::from_le_bytes(word)
}

/// References to fields that are spelt as numbers. If an alias makes one something else, they are written one by one.
pub trait Numbers<const N: usize, C> {
    fn write(self, sites: [u16; N], ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome;
}

macro_rules! numbers {
    ($($count:literal: $($T:ident $index:tt)*;)*) => {$(
        impl<$($T: Encode<BigEndian, C>,)* C: Copy> Numbers<$count, C> for ($(&$T,)*) {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write(self, sites: [u16; $count], ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
                if let (Some(shuffle), true) = (const { Shuffle::of([$(width($T::NUMBER)),*]) }, !out.sizes()) {
                    if let Some(result) = shuffle.write([$(bits($T::NUMBER, self.$index)),*], out.at(sites[0])) {
                        return result;
                    }
                }
                $(super::write::<_, BigEndian, C>(sites[$index], self.$index, ctx, out)?;)*
                Ok(())
            }
        }
    )*};
}

numbers! {
    4: T0 0 T1 1 T2 2 T3 3;
    5: T0 0 T1 1 T2 2 T3 3 T4 4;
    6: T0 0 T1 1 T2 2 T3 3 T4 4 T5 5;
    7: T0 0 T1 1 T2 2 T3 3 T4 4 T5 5 T6 6;
    8: T0 0 T1 1 T2 2 T3 3 T4 4 T5 5 T6 6 T7 7;
}
