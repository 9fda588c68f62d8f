//! `utf16`: text as a list of 16-bit code units, which ends as any other list does.

use core::char::decode_utf16;
use core::fmt::{self, Write};

use super::prelude::*;
use super::{Count, DecodeItems, Each, EncodeItems, ReadEnd, WriteEnd, write_each};

type UnitsIn<O> = Each<Plain<O, Closed>>;

/// Text in the list codec `K`.
#[derive(Clone, Copy, Default)]
pub struct Utf16<K>(pub K);

/// The code units of some text.
pub struct Units<'t>(&'t str);

impl<'t> Units<'t> {
    #[inline]
    pub fn of(text: &'t (impl AsRef<str> + ?Sized)) -> Self {
        Self(text.as_ref())
    }
}

impl Count for Units<'_> {
    /// A character has one byte that continues no other, and two units if that byte starts four.
    #[inline]
    fn count(&self) -> usize {
        self.0.bytes().map(|byte| usize::from(byte & 0xc0 != 0x80) + usize::from(byte >= 0xf0)).sum()
    }
}

impl<O: ByteOrder, C: Copy> EncodeItems<UnitsIn<O>, C> for Units<'_> {
    const WIDTH: Option<usize> = Some(2);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_items(
        &self,
        each: UnitsIn<O>,
        ctx: C,
        end: &mut impl WriteEnd,
        out: &mut Output<'_, impl Pass>,
    ) -> Outcome<usize> {
        let count = self.count();
        end.begin(count, out)?;
        if out.sizes() {
            return out.add(count.saturating_mul(2)).map(|()| count);
        }
        write_each::<u16, _, _, _>(self.0.encode_utf16(), (each, ctx), end, out)
    }
}

impl<T: AsRef<str> + ?Sized, K, C> Encode<Utf16<K>, C> for T
where
    for<'t> Units<'t>: Encode<K, C>,
{
    const SHAPE: Shape = <Units<'_> as Encode<K, C>>::SHAPE;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, Utf16(list): Utf16<K>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        Units::of(self).write(list, ctx, out)
    }
}

/// Text that owns its bytes.
#[diagnostic::on_unimplemented(message = "`utf16` cannot decode into `{Self}`: use a `String`")]
pub trait FromChars: Sized {
    /// `None` if there is no room for them. They take at least `least` bytes.
    fn from_chars(chars: impl Iterator<Item = char>, least: usize) -> Option<Self>;
}

#[cfg(feature = "alloc")]
mod owned {
    use alloc::{borrow::Cow, boxed::Box, rc::Rc, string::String};

    macro_rules! from_string {
        ($($type:ty),*) => {$(
            #[diagnostic::do_not_recommend]
            impl super::FromChars for $type {
                #[inline]
                fn from_chars(chars: impl Iterator<Item = char>, least: usize) -> Option<Self> {
                    let mut text = String::with_capacity(least);
                    text.extend(chars);
                    Some(text.into())
                }
            }
        )*};
    }

    from_string!(String, Box<str>, Rc<str>, Cow<'_, str>);
    #[cfg(target_has_atomic = "ptr")]
    from_string!(alloc::sync::Arc<str>);
}

#[cfg(feature = "heapless")]
#[diagnostic::do_not_recommend]
impl<const N: usize, L: heapless::LenType> FromChars for heapless::String<N, L> {
    #[inline]
    fn from_chars(mut chars: impl Iterator<Item = char>, _: usize) -> Option<Self> {
        let mut text = Self::new();
        chars.try_for_each(|char| text.push(char)).ok().map(|()| text)
    }
}

#[cfg(feature = "arrayvec")]
#[diagnostic::do_not_recommend]
impl<const N: usize> FromChars for arrayvec::ArrayString<N> {
    #[inline]
    fn from_chars(mut chars: impl Iterator<Item = char>, _: usize) -> Option<Self> {
        let mut text = Self::new();
        chars.try_for_each(|char| text.try_push(char)).ok().map(|()| text)
    }
}

/// Code units in the input.
#[derive(Clone, Copy)]
struct Sent<'de> {
    bytes: &'de [u8],
    is_big: bool,
}

impl Sent<'_> {
    /// Up to the first lone surrogate, with `len` raised by the bytes of each.
    #[inline]
    fn chars(self, len: &mut usize) -> impl Iterator<Item = char> {
        let units = self.bytes.chunks_exact(2).map(move |unit| match [unit[0], unit[1]] {
            unit if self.is_big => u16::from_be_bytes(unit),
            unit => u16::from_le_bytes(unit),
        });
        decode_utf16(units).map_while(Result::ok).inspect(move |char| *len += 2 * char.len_utf16())
    }
}

impl fmt::Debug for Sent<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        self.chars(&mut 0).flat_map(char::escape_debug).try_for_each(|char| f.write_char(char))?;
        f.write_char('"')
    }
}

/// Text that has been decoded from this many code units.
pub struct Transcoded<T>(T, usize);

impl<T> Count for Transcoded<T> {
    #[inline]
    fn count(&self) -> usize {
        self.1
    }
}

impl<'de, T: FromChars, O: ByteOrder, C> DecodeItems<'de, UnitsIn<O>, C> for Transcoded<T> {
    type Reads = super::Eagerly;
    const WIDTH: Option<usize> = Some(2);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_items(each: UnitsIn<O>, _: C, end: impl ReadEnd, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
        let (start, rest, mut count) = (input.mark(), input.rest(), end.count().unwrap_or(0));
        input.take(count.saturating_mul(2))?;
        while !end.is_at(count, input)? {
            input.take(2)?;
            count += 1;
        }
        let (sent, mut len) = (Sent { bytes: rest.get(..2 * count).unwrap_or_default(), is_big: each.0.0.is_big() }, 0);
        let Some(text) = T::from_chars(sent.chars(&mut len), count) else {
            return Err(input.refuse(start, DecodeErrorKind::TooLong, "the text is too long for its type"));
        };
        if len < sent.bytes.len() {
            return Err(input.refuse(
                start + len,
                DecodeErrorKind::InvalidValue,
                "the text has a lone UTF-16 surrogate",
            ));
        }
        input.show(start, "", Some(&sent));
        Ok(Self(text, count))
    }
}

impl<'de, T: FromChars, K, C> Decode<'de, Utf16<K>, C> for T
where
    Transcoded<T>: Decode<'de, K, C>,
{
    const SHAPE: Shape = <Transcoded<T> as Decode<'de, K, C>>::SHAPE;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(Utf16(list): Utf16<K>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<T> {
        Transcoded::read(list, ctx, input).map(|text| text.0)
    }
}

/// `nul_padded` for code units: up to the first zero, or to the end of their room.
#[derive(Clone, Copy, Default)]
pub struct UpToNul<E>(pub E);

impl ReadEnd for UpToNul<()> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn byte_len(self, input: &Input<'_, impl Mode>) -> Outcome<usize> {
        Ok(input.rest().iter().take_while(|byte| **byte != 0).count())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_at(self, _: usize, input: &Input<'_, impl Mode>) -> Outcome<bool> {
        Ok(input.rest().first_chunk().is_none_or(|unit| *unit == [0; 2]))
    }
}

impl<O: ByteOrder, C: Copy> Encode<UpToNul<UnitsIn<O>>, C> for Units<'_> {
    const SHAPE: Shape = Shape::UNKNOWN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, UpToNul(each): UpToNul<UnitsIn<O>>, ctx: C, out: &mut Output<'_, impl Pass>) -> Outcome {
        out.unambiguous(out.sizes() || !self.0.as_bytes().contains(&0), super::text::CONTAINS_NUL)?;
        self.write_items(each, ctx, &mut Open, out).map(drop)
    }
}

impl<'de, T: FromChars, O: ByteOrder, C> Decode<'de, UpToNul<UnitsIn<O>>, C> for Transcoded<T> {
    const SHAPE: Shape = Shape::UNKNOWN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(UpToNul(each): UpToNul<UnitsIn<O>>, ctx: C, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
        Self::read_items(each, ctx, UpToNul(()), input)
    }
}
