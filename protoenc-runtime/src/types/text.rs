//! Text and bytes.

#[cfg(feature = "alloc")]
use alloc::{borrow::Cow, boxed::Box, ffi::CString, rc::Rc, string::String, vec::Vec};
use core::ffi::CStr;

use super::prelude::*;
use super::sequence::as_slice;
use crate::raw::Text;

macro_rules! as_text {
    ($([$($generics:tt)*] $type:ty, |$value:ident| $bytes:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> AsText for $type {
            #[inline]
            fn as_text(&self) -> &[u8] {
                let $value = self;
                $bytes
            }
        }
    )*};
}

as_text! {
    [] [u8], |bytes| bytes;
    [const N: usize] [u8; N], |bytes| bytes;
    [] str, |text| text.as_bytes();
    [] CStr, |text| text.to_bytes();
}
#[cfg(feature = "alloc")]
as_text! {
    [] Vec<u8>, |bytes| bytes;
    [] String, |text| text.as_bytes();
    [] CString, |text| text.as_bytes();
}
#[cfg(feature = "bytes")]
as_text! {
    [] bytes::Bytes, |bytes| bytes;
    [] bytes::BytesMut, |bytes| bytes;
}

as_slice!([] str, u8, Self::as_bytes);
#[cfg(feature = "alloc")]
as_slice!([] String, u8, Self::as_bytes);
#[cfg(feature = "bytes")]
as_slice!([] bytes::Bytes, u8, core::ops::Deref::deref);
#[cfg(feature = "bytes")]
as_slice!([] bytes::BytesMut, u8, core::ops::Deref::deref);

/// The element of the only slice that can be borrowed from the input.
#[diagnostic::on_unimplemented(
    message = "a slice of `{Self}` cannot be borrowed from the input: only bytes can",
    label = "cannot be decoded",
    note = "use `protoenc::List<'a, {Self}>`, which borrows the input and is made from a slice, or a `Vec<{Self}>`"
)]
pub trait Byte: Sized {
    fn slice(bytes: &[u8]) -> &[Self];
}

#[diagnostic::do_not_recommend]
impl Byte for u8 {
    #[inline]
    fn slice(bytes: &[u8]) -> &[u8] {
        bytes
    }
}

impl<'de: 'a, 'a, T: Byte> FromText<'de> for &'a [T] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_text(text: Text<'de>, input: &Input<'de, impl Mode>) -> Outcome<Self> {
        input.show_bytes("", text.bytes());
        Ok(T::slice(text.bytes()))
    }
}

#[diagnostic::do_not_recommend]
impl<'de: 'a, 'a> FromText<'de> for &'a str {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_text(text: Text<'de>, input: &Input<'de, impl Mode>) -> Outcome<Self> {
        let start = input.mark() - text.bytes().len();
        match text.to_str(input.reader.whole) {
            Ok(text) => {
                input.show(start, "", Some(&text));
                Ok(text)
            }
            Err(valid) => Err(input.fail(start + valid, Cause::Bare(DecodeErrorKind::InvalidUtf8))),
        }
    }
}

/// The NUL has not been read yet, so it is borrowed from beyond the text.
#[diagnostic::do_not_recommend]
impl<'de: 'a, 'a> FromText<'de> for &'a CStr {
    const BORROWS_NUL: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_text(text: Text<'de>, input: &Input<'de, impl Mode>) -> Outcome<Self> {
        let end = input.mark();
        let start = end - text.bytes().len();
        input.show_bytes("", text.bytes());
        let with_nul = input.reader.whole.get(start..=end).and_then(|bytes| CStr::from_bytes_with_nul(bytes).ok());
        with_nul.ok_or_else(|| input.refuse(start, DecodeErrorKind::InvalidValue, "no NUL follows the text"))
    }
}

#[diagnostic::do_not_recommend]
impl<'de, const N: usize> FromText<'de> for [u8; N] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_text(text: Text<'de>, input: &Input<'de, impl Mode>) -> Outcome<Self> {
        let bytes = <&[u8]>::from_text(text, input)?;
        super::array::check_count(bytes.len(), N, input.mark() - bytes.len(), input)?;
        Ok(bytes.try_into().unwrap_or([0; N]))
    }
}

/// Decodes each type by converting the borrowed form.
#[cfg(feature = "alloc")]
macro_rules! converted {
    ($borrowed:ty: $([$($generics:tt)*] $type:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> FromText<'de> for $type {
            const BORROWS_NUL: bool = <&$borrowed as FromText<'de>>::BORROWS_NUL;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_text(text: Text<'de>, input: &Input<'de, impl Mode>) -> Outcome<Self> {
                <&$borrowed>::from_text(text, input).map(Self::from)
            }
        }
    )*};
}

#[cfg(feature = "alloc")]
converted!([u8]: ['de] Vec<u8>, ['de] Box<[u8]>, ['de] Rc<[u8]>, ['de: 'a, 'a] Cow<'a, [u8]>);
#[cfg(feature = "alloc")]
converted!(str: ['de] String, ['de] Box<str>, ['de] Rc<str>, ['de: 'a, 'a] Cow<'a, str>);
#[cfg(feature = "alloc")]
converted!(CStr: ['de] Box<CStr>, ['de: 'a, 'a] Cow<'a, CStr>);
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
converted!([u8]: ['de] alloc::sync::Arc<[u8]>);
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
converted!(str: ['de] alloc::sync::Arc<str>);
#[cfg(feature = "bytes")]
converted!([u8]: ['de] bytes::BytesMut);

/// Unlike a borrowed one, it needs no NUL in the input, so it can fill a `nul_padded` field.
#[cfg(feature = "alloc")]
#[diagnostic::do_not_recommend]
impl<'de> FromText<'de> for CString {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_text(text: Text<'de>, input: &Input<'de, impl Mode>) -> Outcome<Self> {
        let bytes = <&[u8]>::from_text(text, input)?;
        Self::new(bytes).map_err(|_| input.fail(input.mark() - bytes.len(), Cause::Bare(DecodeErrorKind::InvalidValue)))
    }
}

#[cfg(feature = "bytes")]
#[diagnostic::do_not_recommend]
impl<'de> FromText<'de> for bytes::Bytes {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_text(text: Text<'de>, input: &Input<'de, impl Mode>) -> Outcome<Self> {
        let bytes = <&[u8]>::from_text(text, input)?;
        Ok(input.reader.owner.map_or_else(|| Self::copy_from_slice(bytes), |owner| owner.slice_ref(bytes)))
    }
}

/// The elements of text are plain bytes.
#[diagnostic::on_unimplemented(message = "borrowed bytes and text take no `each(...)`: use a `protoenc::List`")]
pub trait PlainBytes {
    /// As [`Order::LSB_FIRST`].
    const LSB_FIRST: Option<bool>;
}

#[diagnostic::do_not_recommend]
impl<O: Order> PlainBytes for Each<Plain<O, Closed>> {
    const LSB_FIRST: Option<bool> = O::LSB_FIRST;
}

/// Decodes each type as a list of bytes.
macro_rules! byte_lists {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<'de, $($generics)* E: PlainBytes, C> DecodeItems<'de, E, C> for $type
        where
            Self: FromText<'de>,
        {
            type Reads = Eagerly;
            const WIDTH: Option<usize> = Some(1);

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read_items(_: E, _: C, end: impl ReadEnd, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
                Self::from_text(Text::new(input.take(end.byte_len(input)?)?), input)
            }
        }

        plain!(Decode items [$($generics)*] $type, HasEnd);
    )*};
}

byte_lists!(['a, T,] &'a [T], ['a,] &'a str);
#[cfg(feature = "alloc")]
byte_lists!(['a,] Cow<'a, str>);
#[cfg(feature = "bytes")]
byte_lists!([] bytes::Bytes, [] bytes::BytesMut);

/// The same for text that is owned, and so can be copied from among bits.
#[cfg(feature = "alloc")]
macro_rules! owned_text {
    ($($type:ty),*) => {$(
        impl<'de, E: PlainBytes, C> DecodeItems<'de, E, C> for $type {
            type Reads = Eagerly;
            const WIDTH: Option<usize> = if E::LSB_FIRST.is_none() { Some(1) } else { None };
            const ELEMENT: Flow = Flow::of_bytes(E::LSB_FIRST, 1);

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read_items(each: E, ctx: C, end: impl ReadEnd, input: &mut Input<'de, impl Mode>) -> Outcome<Self> {
                if const { E::LSB_FIRST.is_none() } {
                    <&str>::read_items(each, ctx, end, input).map(Self::from)
                } else if const { matches!(E::LSB_FIRST, Some(true)) } {
                    flowing_text::<true>(end, input).map(Self::from)
                } else {
                    flowing_text::<false>(end, input).map(Self::from)
                }
            }
        }

        plain!(Decode items [] $type, HasEnd);
    )*};
}

#[cfg(feature = "alloc")]
owned_text!(String, Box<str>, Rc<str>);
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
owned_text!(alloc::sync::Arc<str>);

#[cfg(feature = "alloc")]
#[cfg_attr(not(debug_assertions), inline(always))]
fn flowing_text<const LSB_FIRST: bool>(end: impl ReadEnd, input: &mut Input<'_, impl Mode>) -> Outcome<String> {
    let (start, each) = (input.bit_mark(), Each(Plain(Flowing::<_, LSB_FIRST>(NoOrder), Closed)));
    String::from_utf8(Vec::read_items(each, (), end, input)?).or_else(|error| {
        let start = BitMark { bytes: start.bytes + error.utf8_error().valid_up_to(), ..start };
        input.locate(start, Err(input.fail(start.bytes, Cause::Bare(DecodeErrorKind::InvalidUtf8))))
    })
}

/// A C string shows where it ends, so it needs no attribute.
macro_rules! c_strings {
    ($direction:ident: $([$($generics:tt)*] $type:ty),*) => {$(
        plain!($direction [$($generics)*] $type, Place, |_order| -> NulTerminated<()> { NulTerminated(()) });
    )*};
}

c_strings!(Encode: [] CStr);
c_strings!(Decode: ['a,] &'a CStr);
#[cfg(feature = "alloc")]
c_strings!(Encode: [] CString);
#[cfg(feature = "alloc")]
c_strings!(Decode: [] CString, [] Box<CStr>, ['a,] Cow<'a, CStr>);
